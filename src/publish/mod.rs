//! Queries, exports and web pages.

mod cell;

pub use cell::inert_cell;
