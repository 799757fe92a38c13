//! Finds a filter's events, a page at a time.
//!
//! An index gives candidates in the order of the list, and each is checked against the whole
//! filter. So a page costs what is on it, however many events there are.

mod scan;

use std::{iter, rc::Rc};

use jiff::{ZonedDateTime, tz::TimeZone};
use rusqlite::{Connection, Result};

use self::scan::ListSection;
use super::{
    Event, ListPosition,
    conditions::{Conditions, Lookup, SqlIndex, if_few},
    position::LARGEST_ID,
};
use crate::{
    filter::{Days, Filter},
    store::{columns::Instant, sites::zone_name},
};

/// Events in memory at once, when all are wanted.
const CHUNK: usize = 1000;

/// Use it within a transaction, so that every page sees the same events.
pub struct EventSearch<'a> {
    connection: &'a Connection,
    filter: &'a Filter,
    /// "Today" is each event's own, so each zone has its days. `days` spans them all.
    days_by_zone: Vec<(&'a str, Days)>,
    days: Days,
    /// An event that ends by this Unix time is left out.
    over_at: Option<i64>,
    conditions: Rc<Conditions>,
    lookup: Lookup,
}

impl<'a> EventSearch<'a> {
    /// `zones` are those of the sites, the commonest first, and `now` gives the present in one.
    pub fn new(
        connection: &'a Connection,
        filter: &'a Filter,
        zones: &'a [TimeZone],
        now: impl Fn(&TimeZone) -> ZonedDateTime,
    ) -> Result<Self> {
        let here = now(zones.first().unwrap_or(&TimeZone::UTC));
        let cutoff = |now: ZonedDateTime| {
            filter.is_upcoming(now.date()).then(|| now.timestamp().as_second())
        };
        let over_at = zones.iter().map(&now).map(cutoff).min().flatten();
        let days_by_zone: Vec<_> =
            (zones.iter()).map(|zone| (zone_name(zone), filter.days(now(zone).date()))).collect();
        let days = (days_by_zone.iter().map(|(_, days)| *days))
            .reduce(|a, b| Days { first: a.first.min(b.first), last: a.last.max(b.last) })
            .unwrap_or_else(|| filter.days(here.date()));
        let conditions = Rc::new(Conditions::new(connection, filter, &here)?);
        let lookup = conditions.lookup(connection, filter)?;
        Ok(Self { connection, filter, days_by_zone, days, over_at, conditions, lookup })
    }

    pub fn filter(&self) -> &Filter {
        self.filter
    }

    pub fn days(&self) -> Days {
        self.days
    }

    /// The same search, on those of its days that are among these.
    pub fn within(&self, days: Days) -> Self {
        let cut =
            |own: Days| Days { first: own.first.max(days.first), last: own.last.min(days.last) };
        let few = self.lookup.few.iter().filter(|it| it.days.overlaps(days)).copied().collect();
        Self {
            days_by_zone: self.days_by_zone.iter().map(|&(zone, own)| (zone, cut(own))).collect(),
            days: cut(self.days),
            conditions: Rc::clone(&self.conditions),
            lookup: Lookup { few, index: self.lookup.index.clone() },
            ..*self
        }
    }

    /// Asks the search index once for all the days, if it has few matches. For a search that is to
    /// be cut into days, since a query with many terms is slow to start.
    pub fn gather(&mut self) -> Result<()> {
        let Some(SqlIndex::Terms(terms)) = &self.lookup.index else { return Ok(()) };
        let part = |section: ListSection| [section.after.key(), section.through.key()];
        let [[a, b], [c, d]] = [self.running_part(), self.starting_part()].map(part);
        let matches = format!(
            "SELECT rowid & {LARGEST_ID} FROM search_index(?1) WHERE rowid BETWEEN ?2 AND ?3 UNION ALL
            SELECT rowid & {LARGEST_ID} FROM search_index(?1) WHERE rowid BETWEEN ?4 AND ?5"
        );
        if let Some(matches) = if_few(self.connection, &matches, (terms, a, b, c, d))? {
            self.lookup.few.extend(matches);
            self.lookup.few.sort_unstable_by_key(|candidate| candidate.id);
            self.lookup.few.dedup_by_key(|candidate| candidate.id);
            self.lookup.index = None;
        }
        Ok(())
    }

    pub fn position(&self, event: &Event) -> ListPosition {
        self.position_of(event.id, event.days(), event.starts_unix)
    }

    fn position_of(&self, id: i64, days: Days, starts_unix: i64) -> ListPosition {
        match days.first < self.days.first {
            true => ListPosition::Running { last_day: days.last, id },
            false => ListPosition::starting(days.first, starts_unix, id),
        }
    }

    /// Every event, with few in memory at once.
    pub fn all(&self) -> impl Iterator<Item = Result<Event>> {
        let mut next = Some(None);
        let pages = iter::from_fn(move || {
            let page = self.page(next.take()?, CHUNK);
            let last = page.as_ref().ok().and_then(|page| page.get(CHUNK - 1));
            next = last.map(|event| Some(self.position(event)));
            Some(page)
        });
        pages.flat_map(|page| match page {
            Ok(events) => events.into_iter().map(Ok).collect(),
            Err(error) => vec![Err(error)],
        })
    }

    /// A page of events, and where the next page begins if there is one.
    pub fn page_and_next(
        &self,
        after: Option<ListPosition>,
        limit: usize,
    ) -> Result<(Vec<Event>, Option<ListPosition>)> {
        let mut events = self.page(after, limit + 1)?;
        let has_more = events.len() > limit;
        events.truncate(limit);
        let next = events.last().filter(|_| has_more).map(|last| self.position(last));
        Ok((events, next))
    }

    fn page(&self, after: Option<ListPosition>, limit: usize) -> Result<Vec<Event>> {
        self.with_sources(self.rows(after, limit)?)
    }

    /// The same, without their sources and venues.
    pub fn rows(&self, after: Option<ListPosition>, limit: usize) -> Result<Vec<Event>> {
        let mut events = self.find(self.running_part().from(after, limit))?;
        events.extend(self.find(self.starting_part().from(after, limit - events.len()))?);
        Ok(events)
    }

    /// Those that began before the first day.
    pub fn running(&self, after: Option<ListPosition>, limit: usize) -> Result<Vec<Event>> {
        self.with_sources(self.find(self.running_part().from(after, limit))?)
    }

    /// Those that start on the days asked for.
    pub fn starting(&self, after: Option<ListPosition>, limit: usize) -> Result<Vec<Event>> {
        self.with_sources(self.find(self.starting_part().from(after, limit))?)
    }

    /// What the page that ends with a position comes after, unless it is the first.
    pub fn before_page(
        &self,
        through: ListPosition,
        length: usize,
    ) -> Result<Option<ListPosition>> {
        let part = if through.is_running() { self.running_part() } else { self.starting_part() };
        let through = through.min(part.through);
        let earlier =
            self.find(ListSection { through, is_backward: true, limit: length + 1, ..part })?;
        Ok(earlier.get(length).map(|event| self.position(event)))
    }

    /// Those of some events that pass the filter.
    pub fn among(&self, ids: &[i64]) -> Result<Vec<Event>> {
        self.with_sources(self.take_these(ids, usize::MAX)?)
    }

    /// For a search of changes, the ids that have since been hidden or merged away.
    pub fn removed(&self) -> Result<Option<Vec<i64>>> {
        let sql =
            "SELECT DISTINCT iif(field = 'hidden', event_id, CAST(old_value AS INTEGER)) AS gone
            FROM event_changes WHERE field IN ('hidden', 'merged') AND changed_at >= ?
            AND NOT EXISTS (SELECT 1 FROM events WHERE events.id = gone)";
        let Some(since) = self.conditions.changed_since else { return Ok(None) };
        let mut query = self.connection.prepare_cached(sql)?;
        query.query_map([Instant(since)], |row| row.get(0))?.collect::<Result<_>>().map(Some)
    }

    fn with_sources(&self, events: Vec<Event>) -> Result<Vec<Event>> {
        events.into_iter().map(|event| event.with_sources(self.connection)).collect()
    }
}
