//! Exports and web pages. Nothing here writes to the database.

mod cell;
mod digest;
pub mod export;
mod links;
pub mod standing;
pub mod web;
mod words;

pub use cell::inert_cell;

/// An age in English, such as "3 days ago".
pub fn ago(age: jiff::SignedDuration) -> String {
    words::of(crate::config::Language::En).ago(age)
}
