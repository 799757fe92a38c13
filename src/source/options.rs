//! What a site's file says about reading it.

use jiff::{Span, Timestamp, ToSpan, ZonedDateTime, civil::Date};
use schemars::JsonSchema;
use serde::Deserialize;

use super::{
    Stated,
    filters::{Fixed, RecordFilter, WrittenFilter},
};
use crate::{
    assemble::term::Range,
    event::Record,
    hedge::Hedge,
    listing::Example,
    mapping::{FieldMapping, JsonMapping},
    page,
    rules::{Rules, Selectors},
};

/// How a site's pages are read.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
#[schemars(rename = "ExtractOptions")]
pub struct Options {
    /// The language of the site's dates, such as "ja" or "en-GB". By default, the page's own.
    pub language: Option<String>,
    /// Events that are, or once were, on the page. One is enough to correct a wrong guess.
    #[serde(rename = "example")]
    pub examples: Vec<Example>,
    /// How far ahead months are followed and repeating events are listed, such as "90d" or "2y".
    /// By default, "1y", and "90d" for a schedule in words.
    #[schemars(with = "String")]
    pub horizon: DayCount,
    /// Whether an event's own page is read for the date, time or place that the listing lacks.
    pub details: bool,
    /// How long a detail page is believed before it is read again. By default, "7d".
    #[schemars(with = "String")]
    pub refresh_details: DayCount,
    /// What a feed's times mean, where it writes them wrongly: "local" whatever offset or `Z` they
    /// have, or "utc" if they have none. An `[[example]]` can show the same.
    pub clock: Option<Clock>,
    /// Events that repeat by a rule, stated by hand. With this, even as `[]`, the page's own rules
    /// are not read.
    pub recurring: Option<Vec<Stated>>,
    pub json: JsonMapping,
    pub fields: FieldMapping,
    pub fixed: Fixed,
    /// Keeps only the events that match: a list for the title, or a table of lists by field.
    #[schemars(with = "WrittenFilter")]
    include: RecordFilter,
    /// Leaves out the events that match: a list for the title, or a table of lists by field.
    #[schemars(with = "WrittenFilter")]
    exclude: RecordFilter,
    /// Rules that say where the events are, for a page that learning gets wrong.
    #[schemars(with = "Option<String>")]
    rules: Option<Box<Rules>>,
    select: Option<Box<Selectors>>,
    #[serde(skip)]
    pub page: page::Options,
    /// The site has no `url`: all its events are stated by hand.
    #[serde(skip)]
    pub has_no_source: bool,
}

impl Default for Options {
    fn default() -> Self {
        Self {
            language: None,
            examples: Vec::new(),
            horizon: DayCount { span: 1.year(), is_stated: false },
            details: true,
            clock: None,
            refresh_details: DayCount { span: 7.days(), is_stated: false },
            recurring: None,
            json: JsonMapping::default(),
            fields: FieldMapping::default(),
            fixed: Fixed::default(),
            include: RecordFilter::default(),
            exclude: RecordFilter::default(),
            rules: None,
            select: None,
            page: page::Options::default(),
            has_no_source: false,
        }
    }
}

impl Options {
    /// Sets how pages are preprocessed, keeping whatever the rules or selectors need.
    pub fn set_page(&mut self, page: page::Options) {
        self.page = page;
        if !self.is_ruled() {
            self.page.keep_emphasis();
        }
        self.rules.iter().for_each(|rules| rules.prepare(&mut self.page));
        self.select.iter().for_each(|select| select.prepare(&mut self.page));
    }

    /// Whether a record passes `include` and `exclude`.
    pub(crate) fn wants(&self, record: &Record) -> bool {
        (self.include.is_empty() || self.include.matches(record)) && !self.exclude.matches(record)
    }

    /// The operator has said where on the page the events are.
    pub(crate) fn is_taught(&self) -> bool {
        !self.examples.is_empty() || self.is_ruled()
    }

    pub(crate) fn is_ruled(&self) -> bool {
        self.rules.is_some() || self.select.is_some()
    }

    pub(crate) fn selector_misses(&self, hedge: &Hedge) -> Vec<String> {
        self.select.iter().flat_map(|select| select.misses(hedge)).collect()
    }

    /// What the site's rules or selectors find, if it has any.
    pub(crate) fn ranges(&self, hedge: &Hedge) -> Option<Vec<Range>> {
        let ruled = self.rules.as_ref().map(|rules| rules.ranges(hedge));
        ruled.or_else(|| self.select.as_ref().map(|select| select.ranges(hedge)))
    }
}

/// What a feed's times mean.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Clock {
    /// An offset or a `Z` is believed, and a time with neither is local.
    Written,
    /// Every time is local, whatever follows it.
    Local,
    /// A time with no offset is in UTC.
    Utc,
}

/// A stretch of whole days.
#[derive(Clone, Copy, Debug, Deserialize)]
#[serde(try_from = "String")]
pub struct DayCount {
    span: Span,
    /// It comes from a file, and is not the default.
    pub is_stated: bool,
}

impl DayCount {
    pub fn after(self, now: &ZonedDateTime) -> Timestamp {
        now.saturating_add(self.span).timestamp()
    }

    /// The last day within it.
    pub fn last_day(self, now: &ZonedDateTime) -> Date {
        now.date().saturating_add(self.span)
    }
}

impl TryFrom<String> for DayCount {
    type Error = &'static str;

    fn try_from(text: String) -> Result<Self, Self::Error> {
        let years_0_to_10 = Date::constant(2000, 1, 2)..=Date::constant(2010, 1, 1);
        let span = text.trim().parse::<Span>().ok();
        span.filter(|span| {
            years_0_to_10.contains(&Date::constant(2000, 1, 1).saturating_add(*span))
        })
        .map(|span| Self { span, is_stated: true })
        .ok_or("give from a day to ten years, such as \"90d\", \"6mo\" or \"1y\"")
    }
}
