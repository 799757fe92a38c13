//! A source to records.

mod cleaning;
mod dateless;
mod filters;
pub(crate) mod finish;
pub(crate) mod html;
pub mod locale;
mod options;
mod reading;
pub(crate) mod reconcile;

pub use cleaning::clean;
pub use dateless::keep_dateless;
pub use filters::{Filter, Searched, WrittenFilter};
use jiff::{Timestamp, ZonedDateTime, civil::Date};
pub use options::Options;
pub use reading::{Appearance, Kind, Reading, Undated};
use url::Url;

use crate::{event::Record, feed, listing, paging, recurring};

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
}

impl<'a> Context<'a> {
    /// For a site of which nothing is stored.
    pub fn new(options: &'a Options, now: &'a ZonedDateTime) -> Self {
        Self { options, now, pattern: None, known: &[], first_seen: &[] }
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

/// Reads a source of any kind. The kind is told from its content.
pub fn read(source: Source<'_>, context: Context<'_>) -> Result<Reading, Error> {
    let feed = match context.options.has_no_source {
        true => Some(Reading::default()),
        false => feed::read(source, context)?,
    };
    let (mut reading, base) = match feed {
        Some(reading) => (reading, source.url.clone()),
        None => html::read(source, context)?,
    };
    paging::stop_at_horizon(&mut reading, context);
    finish::finish(&mut reading, &base, context.options);
    // A feed whose every entry is bad must not pass for one that has been emptied.
    let has_entries = reading.records.len() + reading.undated.len() + reading.filtered_out > 0;
    match reading.warnings.first().filter(|_| reading.kind != Kind::Html && !has_entries) {
        Some(first) => Err(Error::Malformed {
            kind: reading.kind,
            why: format!("none of its events could be read: {first}"),
        }),
        None => Ok(recurring::with_stated(reading, &base, context)),
    }
}
