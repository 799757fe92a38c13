//! A source to records.

pub mod assemble;
pub mod feed;
pub mod listing;
mod reading;
pub mod rules;
pub mod term;

pub use reading::{Kind, Reading};
