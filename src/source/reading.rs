//! What reading one source gives.

use std::fmt;

use jiff::{Timestamp, civil::Date, tz::TimeZone};
use serde::{Deserialize, Serialize};
use url::Url;

use crate::{event::Record, hedge::Hedge, listing::Listing, page::Charset};

/// So few dated things may be a notice or a footer, with the real listing elsewhere.
pub const FEW: usize = 2;

#[derive(Debug, Default)]
pub struct Reading {
    pub kind: Kind,
    /// With absolute links, and with the site's fixed fields and filters applied.
    pub records: Vec<Record>,
    /// How many more records the site's filters left out.
    pub filtered_out: usize,
    /// Entries whose date can only be on the page that they link to.
    pub undated: Vec<Undated>,
    /// A feed's rows that were skipped for what stands in place of their date.
    pub dateless: Vec<DatelessRow>,
    /// Further listing pages: next links, next months and frames.
    pub next_pages: Vec<Url>,
    /// Event feeds that the page advertises.
    pub feeds: Vec<Url>,
    /// How an HTML page was read.
    pub listing: Option<Listing>,
    /// Why the records may be wrong, and the next step. They wait for a person to confirm them.
    pub unsure: Option<String>,
    pub appearance: Option<Appearance>,
    /// Only an event's own page says whether it is cancelled.
    pub hides_status: bool,
    /// The language and the zone that the source declares.
    pub language: Option<String>,
    pub zone: Option<TimeZone>,
    /// The page that the listing's positions refer to.
    pub hedge: Hedge,
    /// The encoding of an HTML page.
    pub charset: Option<Charset>,
    /// From then on the same bytes give other records, because the horizon has moved.
    pub reread_at: Option<Timestamp>,
    /// What "today" meant in each entry that says so, for [`super::Context::first_seen`].
    pub first_seen: Vec<(u64, Date)>,
    /// Where the records came from, for `extract --explain`.
    pub notes: Vec<String>,
    /// What was skipped or dropped, in words for the operator.
    pub warnings: Vec<String>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Kind {
    #[default]
    Html,
    Icalendar,
    Json,
    Xml,
    Rss,
    Csv,
}

impl fmt::Display for Kind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Html => "a web page",
            Self::Icalendar => "an iCalendar feed",
            Self::Json => "JSON",
            Self::Xml => "XML",
            Self::Rss => "an RSS or Atom feed",
            Self::Csv => "CSV",
        })
    }
}

/// What an HTML page looks like, whatever records it has.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Appearance {
    pub title: Option<String>,
    pub text_bytes: usize,
    /// It has scripts and next to no text, so only a browser would show its content.
    pub is_shell: bool,
    /// The markup ends in the middle of an element.
    pub cut_off: bool,
    /// It has an end tag for the body or the document.
    pub has_end: bool,
}

/// It may be a known event, with "Sold out" or "Cancelled" where its date was.
#[derive(Debug)]
pub struct DatelessRow {
    pub title: String,
    pub written: String,
    pub source_id: Option<String>,
    pub url: Option<String>,
    /// The one among the reading's warnings that says it was skipped.
    pub warning: String,
}

/// A title and its link, from a list that gives no dates.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Undated {
    pub title: String,
    pub url: String,
}
