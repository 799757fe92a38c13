//! A listing page to records.

use serde::{Deserialize, Serialize};

use super::term::{Range, Term};
use crate::{event::Record, hedge::Hedge};

/// An event that is, or once was, on the page.
#[derive(Clone, Debug, Default, Deserialize, Serialize, schemars::JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Example {
    /// The event's title, as the page gives it.
    pub title: Option<String>,
    /// Its start, such as "2027-07-17T19:00" or "2027-07-17".
    pub starts_at: String,
    /// Its place, as the page gives it.
    pub place: Option<String>,
}

/// What is known besides the page.
#[derive(Clone, Copy)]
pub struct Hints<'a> {
    pub url: &'a url::Url,
    /// The present, in the site's zone.
    pub now: &'a jiff::ZonedDateTime,
    /// The page's title and language.
    pub title: Option<&'a str>,
    pub language: Option<&'a str>,
    pub examples: &'a [Example],
    /// The site's stored pattern, and the records of its last accepted crawl.
    pub template: Option<&'a Template>,
    pub known: &'a [Record],
    /// What the site's rules or selectors found, if it has any.
    pub ruled: Option<&'a [Range]>,
}

/// A site's learned patterns, with their variables bound to fields. Stored as JSON.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Template {}

/// How a page's records were found.
#[derive(Debug, Default)]
pub struct Listing {
    pub method: Method,
    /// A template to store in place of the old one, if the crawl is accepted, and the reason.
    pub learned: Option<(Template, String)>,
    /// The site has rules or selectors, and they no longer read the page.
    pub rules_broken: bool,
    /// How well the pattern fits the records, from 0 to 1.
    pub fit: f32,
    /// How much the records look like the known ones, from 0 to 1; 1 where none is known.
    pub likeness: f32,
    /// How strongly the records look like events rather than other dated things, from 0 to 1.
    pub confidence: f32,
    /// Every term of every record.
    pub terms: Vec<Term>,
    /// The dates that are no events.
    pub passed_over: Vec<PassedOver>,
    pub warnings: Vec<String>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Method {
    /// No template was stored.
    #[default]
    Discovered,
    /// The stored template fits.
    Matched,
    Widened,
    Relearned,
    Rules,
}

#[derive(Debug)]
pub struct PassedOver {
    pub span: std::ops::Range<usize>,
    pub reason: &'static str,
    /// It dates a post, as on a news page.
    pub is_posting_date: bool,
}

impl Listing {
    /// An account for `extract --explain`.
    pub fn explain(&self, _hedge: &Hedge) -> String {
        format!("{:?}", self.method)
    }
}

pub fn read(_hedge: &Hedge, _hints: Hints<'_>) -> (Vec<Record>, Listing) {
    (Vec::new(), Listing::default())
}
