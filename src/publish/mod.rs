//! Exports and web pages. Nothing here changes an event.

mod cell;
mod checksum;
pub mod export;
mod labels;
mod links;
pub mod notify;
pub mod standing;
pub mod web;
mod words;

pub use cell::inert_cell;
pub use web::operator::phrases::count;

/// An age in English, such as "3 days ago".
pub fn ago(age: jiff::SignedDuration) -> String {
    words::of(crate::config::Language::En).ago(age)
}
