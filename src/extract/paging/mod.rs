//! The further pages of a listing.

mod links;
mod months;
mod series;

pub(super) use links::{feeds, frames, next_pages};
pub use series::{Series, series};
