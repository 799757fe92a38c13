//! Reads events for people: the one query layer under the command, the exports and the web pages.

mod conditions;
mod event;
pub mod index;
mod position;
mod search;
pub mod summary;
mod venue;

use std::path::Path;

pub use self::{
    event::{Event, EventSource, event},
    position::ListPosition,
    search::EventSearch,
    venue::{VenueRow, named as venues_named, venue},
};
use super::{Error, Store};

/// In a large database each event of a page, and each of its sources, is on a disk page of its own.
const CACHE_KILOBYTES: i64 = 8 * 1024;

impl Store {
    /// Opens the database read-only, with a cache that holds a few web pages' worth of it.
    pub fn open_for_pages(path: &Path) -> Result<Self, Error> {
        let store = Self::open_read_only(path)?;
        store.read(|connection| connection.pragma_update(None, "cache_size", -CACHE_KILOBYTES))?;
        Ok(store)
    }
}
