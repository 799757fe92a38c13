//! hedgerow turns the event pages of many sites into one deduplicated SQLite table.
//!
//! `docs/architecture.md` is the map of these modules.

mod adding;
mod assemble;
pub mod cli;
pub mod config;
pub mod crawl;
mod daemon;
mod detail;
pub mod document;
mod drift;
mod edit;
pub mod event;
pub mod extract;
mod feed;
pub mod fetch;
mod filter;
mod find;
mod folding;
pub mod hedge;
mod list_or_table;
pub mod listing;
mod mapping;
pub mod merge;
pub mod page;
mod paging;
mod preview;
mod publish;
mod recurring;
mod review;
pub mod rules;
mod source;
pub mod store;
mod typos;
pub mod when;
mod zones;
