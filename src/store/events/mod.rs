//! Keeps `events` merged as sightings change.
