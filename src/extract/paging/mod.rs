//! The further pages of a listing.

mod series;

pub use series::{Series, series};
