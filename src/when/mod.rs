//! Date and time expressions.

mod moment;

pub use moment::Moment;
