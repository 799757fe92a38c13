//! Sightings to events.
