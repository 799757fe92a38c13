//! Sightings to events.

mod options;

pub use options::Options;
