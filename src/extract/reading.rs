//! What reading one source gives.

use url::Url;

use super::listing::Listing;
use crate::event::Record;

#[derive(Debug, Default)]
pub struct Reading {
    pub kind: Kind,
    pub records: Vec<Record>,
    /// Further listing pages: next links, next months and frames.
    pub next_pages: Vec<Url>,
    /// How an HTML page was read.
    pub listing: Option<Listing>,
    /// What was skipped or dropped, in words for the operator.
    pub warnings: Vec<String>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Kind {
    #[default]
    Html,
    Icalendar,
    Json,
    Rss,
    Csv,
}
