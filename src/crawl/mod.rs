//! One site through the pipeline.

mod clock;

pub use clock::Clock;
