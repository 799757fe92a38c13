//! A request, with one moment of the database to answer it from.

use jiff::{Timestamp, civil::Date, tz::TimeZone};
use rusqlite::Connection;

use super::{WebSetup, asked::Asked, readers::KnownSites};
use crate::{filter::Filter, store::query::EventSearch};

pub(super) struct Visit<'a> {
    pub asked: &'a Asked,
    pub setup: &'a WebSetup,
    pub connection: &'a Connection,
    pub known: &'a KnownSites,
}

impl Visit<'_> {
    pub fn search<'a>(&'a self, filter: &'a Filter) -> rusqlite::Result<EventSearch<'a>> {
        let now = |zone: &TimeZone| self.setup.clock.now_in(zone);
        EventSearch::new(self.connection, filter, &self.known.zones, now)
    }

    /// For a page, on which "today" and "this weekend" are the same days in every zone.
    pub fn search_by_one_calendar<'a>(
        &'a self,
        filter: &'a Filter,
    ) -> rusqlite::Result<EventSearch<'a>> {
        let zones = &self.known.zones[..];
        let zones = if filter.when.is_some() { zones.get(..1).unwrap_or(zones) } else { zones };
        EventSearch::new(self.connection, filter, zones, |zone| self.setup.clock.now_in(zone))
    }

    pub fn today_in(&self, zone: &TimeZone) -> Date {
        self.setup.clock.now_in(zone).date()
    }

    /// Where most of the sites are.
    pub fn today(&self) -> Date {
        self.today_in(self.known.zones.first().unwrap_or(&TimeZone::UTC))
    }

    pub fn now(&self) -> Timestamp {
        self.setup.clock.now()
    }

    /// The id or name in a path such as `/events/7`.
    pub fn subject(&self) -> String {
        let segment = self.asked.path.split('/').nth(2).unwrap_or_default();
        percent_encoding::percent_decode_str(segment).decode_utf8_lossy().into_owned()
    }
}
