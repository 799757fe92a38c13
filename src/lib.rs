//! hedgerow turns the event pages of many sites into one deduplicated SQLite table.
//!
//! `docs/architecture.md` is the map of these modules.

mod adding;
mod assemble;
pub mod cli;
mod daemon;
mod detail;
pub mod document;
mod drift;
mod edit;
mod feed;
mod filter;
mod find;
mod folding;
mod list_or_table;
mod mapping;
mod paging;
mod preview;
mod publish;
mod recurring;
mod review;
mod source;
mod typos;
mod zones;

// Tests, benchmarks and fuzz targets use these too. In the build for unit tests they are private,
// so that the compiler reports whatever the program itself does not use.
#[cfg(test)]
mod config;
#[cfg(not(test))]
pub mod config;
#[cfg(test)]
mod crawl;
#[cfg(not(test))]
pub mod crawl;
#[cfg(test)]
mod event;
#[cfg(not(test))]
pub mod event;
#[cfg(test)]
mod extract;
#[cfg(not(test))]
pub mod extract;
#[cfg(test)]
mod fetch;
#[cfg(not(test))]
pub mod fetch;
#[cfg(test)]
mod hedge;
#[cfg(not(test))]
pub mod hedge;
#[cfg(test)]
mod listing;
#[cfg(not(test))]
pub mod listing;
#[cfg(test)]
mod merge;
#[cfg(not(test))]
pub mod merge;
#[cfg(test)]
mod page;
#[cfg(not(test))]
pub mod page;
#[cfg(test)]
mod rules;
#[cfg(not(test))]
pub mod rules;
#[cfg(test)]
mod store;
#[cfg(not(test))]
pub mod store;
#[cfg(test)]
mod when;
#[cfg(not(test))]
pub mod when;
