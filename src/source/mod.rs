//! What every reader takes and gives: a source, what is known of its site, and a reading.

mod filters;
pub mod links;
mod options;
mod reading;
mod stated;
pub mod text;

pub use filters::{RecordFilter, Searched, WrittenFilter};
use jiff::{Timestamp, ZonedDateTime, civil::Date};
pub use options::{Clock, Options};
pub use reading::{Appearance, DatelessRow, FEW, Kind, Reading, Undated};
pub use stated::Stated;
use url::Url;

use crate::{event::Record, listing};

/// A page or feed, as it was fetched.
#[derive(Clone, Copy)]
pub struct Source<'a> {
    pub bytes: &'a [u8],
    /// The charset of the HTTP header.
    pub charset: Option<&'a str>,
    pub url: &'a Url,
}

/// What is known of the site.
#[derive(Clone, Copy)]
pub struct Context<'a> {
    pub options: &'a Options,
    /// The present, in the site's zone.
    pub now: &'a ZonedDateTime,
    /// The site's stored pattern, and the records of its last accepted crawl.
    pub pattern: Option<&'a listing::Pattern>,
    pub known: &'a [Record],
    /// What "today" meant in each entry of the page that said so at that crawl.
    pub first_seen: &'a [(u64, Date)],
    /// How the pattern marked the page's records then.
    pub memo: Option<&'a [u8]>,
}

impl<'a> Context<'a> {
    /// For a site of which nothing is stored.
    pub fn new(options: &'a Options, now: &'a ZonedDateTime) -> Self {
        Self { options, now, pattern: None, known: &[], first_seen: &[], memo: None }
    }

    /// When the horizon next moves.
    pub(crate) fn tomorrow(&self) -> Option<Timestamp> {
        tomorrow(self.now)
    }
}

/// The start of the next day, if the calendar has one.
pub fn tomorrow(now: &ZonedDateTime) -> Option<Timestamp> {
    Some(now.tomorrow().ok()?.start_of_day().ok()?.timestamp())
}

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("it is {0}, which cannot be read; give the address of a web page, a feed or a PDF")]
    Unsupported(&'static str),
    #[error("it is {kind}, but {why}")]
    Malformed { kind: Kind, why: String },
    #[error(transparent)]
    Page(#[from] crate::page::Error),
}
