//! hedgerow turns the event pages of many sites into one deduplicated SQLite table.
//!
//! `docs/architecture.md` is the map of these modules.

mod adding;
pub mod cli;
pub mod config;
pub mod crawl;
mod daemon;
mod document;
mod drift;
mod edit;
pub mod event;
pub mod extract;
pub mod fetch;
mod filter;
mod folding;
pub mod hedge;
mod list_or_table;
pub mod merge;
pub mod page;
mod preview;
mod publish;
mod review;
pub mod store;
mod typos;
pub mod when;
mod zones;
