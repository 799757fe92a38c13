//! Finds a filter's events, a page at a time.
//!
//! An index gives candidates in the order of the list, and each is checked against the whole
//! filter. So a page costs what is on it, however many events there are.

use std::{cmp::Reverse, iter, rc::Rc};

use jiff::{ZonedDateTime, civil::Date, tz::TimeZone};
use rusqlite::{Connection, Result, Row, ToSql};

use super::{
    Position,
    conditions::{Candidate, Conditions, Index, Lookup, if_few},
    event::{COLUMNS, Event, VENUE_COLUMN},
    position::LARGEST_ID,
};
use crate::{
    event::Status,
    filter::{Days, Filter},
    store::{
        columns::{Instant, Json},
        sites::zone_name,
    },
    when::Moment,
};

/// Events in memory at once, when all are wanted.
const CHUNK: usize = 1000;

const IS_ON_SITES: &str = "EXISTS (SELECT 1 FROM sightings
    WHERE event_id = events.id AND +site IN (SELECT value FROM json_each(:sites)))";
const IS_INDEXED: &str = "id NOT IN (SELECT event_id FROM search_backlog)";

/// Use it within a transaction, so that every page sees the same events.
pub struct Search<'a> {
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

/// A part of the list, within which all positions are of one kind.
#[derive(Clone, Copy)]
struct Stretch {
    after: Position,
    through: Position,
    is_backward: bool,
    limit: usize,
}

impl<'a> Search<'a> {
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
        let Some(Index::Terms(terms)) = &self.lookup.index else { return Ok(()) };
        let part = |stretch: Stretch| [stretch.after.key(), stretch.through.key()];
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

    pub fn position(&self, event: &Event) -> Position {
        self.position_of(event.id, event.days(), event.starts_unix)
    }

    fn position_of(&self, id: i64, days: Days, starts_unix: i64) -> Position {
        match days.first < self.days.first {
            true => Position::Running { last_day: days.last, id },
            false => Position::starting(days.first, starts_unix, id),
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

    pub fn page(&self, after: Option<Position>, limit: usize) -> Result<Vec<Event>> {
        self.with_sources(self.rows(after, limit)?)
    }

    /// The same, without their sources and venues.
    pub fn rows(&self, after: Option<Position>, limit: usize) -> Result<Vec<Event>> {
        let mut events = self.find(self.running_part().from(after, limit))?;
        events.extend(self.find(self.starting_part().from(after, limit - events.len()))?);
        Ok(events)
    }

    /// Those that began before the first day.
    pub fn running(&self, after: Option<Position>, limit: usize) -> Result<Vec<Event>> {
        self.with_sources(self.find(self.running_part().from(after, limit))?)
    }

    /// Those that start on the days asked for.
    pub fn starting(&self, after: Option<Position>, limit: usize) -> Result<Vec<Event>> {
        self.with_sources(self.find(self.starting_part().from(after, limit))?)
    }

    /// What the page that ends with a position comes after, unless it is the first.
    pub fn before_page(&self, through: Position, length: usize) -> Result<Option<Position>> {
        let part = if through.is_running() { self.running_part() } else { self.starting_part() };
        let through = through.min(part.through);
        let earlier =
            self.find(Stretch { through, is_backward: true, limit: length + 1, ..part })?;
        Ok(earlier.get(length).map(|event| self.position(event)))
    }

    /// Those of some events that pass the filter.
    pub fn among(&self, ids: &[i64]) -> Result<Vec<Event>> {
        self.with_sources(self.take_these(ids, usize::MAX)?)
    }

    /// The events that were found last, the latest first.
    pub fn newest(&self, limit: usize) -> Result<Vec<Event>> {
        let mut ids: Vec<_> = self.lookup.few.iter().map(|candidate| candidate.id).collect();
        ids.sort_unstable_by_key(|&id| Reverse(id));
        let mut events = self.take_these(&ids, limit)?;
        if let Some(index) = &self.lookup.index {
            let among = match index {
                Index::Days => "true".to_owned(),
                Index::Terms(_) => format!(
                    "id IN (SELECT rowid & {LARGEST_ID} FROM search_index(:terms)) AND {IS_INDEXED}"
                ),
            };
            let range = format!("{among} AND last_day >= :day AND first_day <= :last_day");
            let stretch = self.starting_part().from(None, limit);
            events.extend(self.take(
                stretch,
                &[],
                "events NOT INDEXED",
                &range,
                "ORDER BY id DESC",
            )?);
        }
        events.sort_by_key(|event| Reverse(event.id));
        events.truncate(limit);
        self.with_sources(events)
    }

    fn running_part(&self) -> Stretch {
        let after = Position::Running { last_day: self.days.first, id: 0 };
        let end = Position::Running { last_day: Date::MAX, id: LARGEST_ID };
        let through = if self.days.first == Days::ALL.first { after } else { end };
        Stretch { after, through, is_backward: false, limit: 0 }
    }

    fn starting_part(&self) -> Stretch {
        let through = Position::starting(self.days.last, i64::MAX, LARGEST_ID);
        Stretch {
            after: Position::start_of(self.days.first),
            through,
            is_backward: false,
            limit: 0,
        }
    }

    fn find(&self, stretch: Stretch) -> Result<Vec<Event>> {
        if stretch.after >= stretch.through || stretch.limit == 0 {
            return Ok(Vec::new());
        }
        let place = |it: &Candidate| (self.position_of(it.id, it.days, it.starts_unix), it.id);
        let mut few: Vec<_> = self.lookup.few.iter().map(place).collect();
        few.retain(|&(position, _)| stretch.after < position && position <= stretch.through);
        stretch.sort(&mut few, |&(position, _)| position);
        let ids: Vec<_> = few.into_iter().map(|(_, id)| id).collect();
        let mut events = self.take_these(&ids, stretch.limit)?;
        if let Some(index) = &self.lookup.index {
            events.extend(self.take_from(index, stretch)?);
            stretch.sort(&mut events, |event| self.position(event));
            events.truncate(stretch.limit);
        }
        Ok(events)
    }

    fn take_from(&self, index: &Index, stretch: Stretch) -> Result<Vec<Event>> {
        let (name, day, rest, range) = match stretch.after.is_running() {
            true => {
                ("running", "last_day", "0, id", "last_day > first_day AND first_day < :first_day")
            }
            false => ("by_day", "first_day", "starts_unix / 60, id", "true"),
        };
        let range = format!(
            "{range} AND {day} BETWEEN :day AND :last_day
            AND ({day} > :day OR ({rest}) > (:minute, :id))
            AND ({day} < :last_day OR ({rest}) <= (:last_minute, :last_id))"
        );
        let (from, range, order) = match index {
            Index::Days if self.filter.allows(Status::Scheduled) => {
                (format!("events INDEXED BY events_{name}"), range, format!("{day}, {rest}"))
            }
            Index::Days => (
                format!("events INDEXED BY unusual_events_{name}"),
                format!("status != 'scheduled' AND {range}"),
                format!("{day}, {rest}"),
            ),
            Index::Terms(_) => (
                format!(
                    "search_index(:terms) AS hit CROSS JOIN events ON id = hit.rowid & {LARGEST_ID}"
                ),
                format!("hit.rowid BETWEEN :key AND :last_key AND {range} AND {IS_INDEXED}"),
                "hit.rowid".to_owned(),
            ),
        };
        let direction = if stretch.is_backward { " DESC" } else { "" };
        let columns = order.split(", ").filter(|column| *column != "0");
        let order: Vec<_> = columns.map(|column| format!("{column}{direction}")).collect();
        self.take(stretch, &[], &from, &range, &format!("ORDER BY {}", order.join(", ")))
    }

    /// In the order given.
    fn take_these(&self, ids: &[i64], limit: usize) -> Result<Vec<Event>> {
        if ids.is_empty() {
            return Ok(Vec::new());
        }
        let from = "(SELECT value AS wanted FROM json_each(:ids)) CROSS JOIN events ON id = wanted";
        self.take(self.starting_part().from(None, limit), ids, from, "true", "")
    }

    /// The first rows of a query that pass the filter.
    fn take(
        &self,
        stretch: Stretch,
        ids: &[i64],
        from: &str,
        range: &str,
        order: &str,
    ) -> Result<Vec<Event>> {
        let on_sites = if self.filter.site.is_empty() { "true" } else { IS_ON_SITES };
        let mut query = self.connection.prepare_cached(&format!(
            "SELECT {COLUMNS} FROM {from} WHERE {range} AND {on_sites}
             AND coalesce(length(ends_at) = 10 OR unixepoch(ends_at) > :over_at, true)
             AND (:since IS NULL OR updated_at >= :since)
             AND status IN (SELECT value FROM json_each(:statuses)) {order}"
        ))?;
        let (day, minute, id) = stretch.after.parts();
        let (last_day, last_minute, last_id) = stretch.through.parts();
        let terms = if let Some(Index::Terms(terms)) = &self.lookup.index { &**terms } else { "" };
        let statuses = Status::ALL.into_iter().filter(|&it| self.filter.allows(it));
        let values: [(&str, &dyn ToSql); 15] = [
            (":first_day", &Moment::Day(self.days.first)),
            (":day", &Moment::Day(day)),
            (":minute", &minute),
            (":id", &id),
            (":key", &stretch.after.key()),
            (":last_day", &Moment::Day(last_day)),
            (":last_minute", &last_minute),
            (":last_id", &last_id),
            (":last_key", &stretch.through.key()),
            (":over_at", &self.over_at),
            (":since", &self.conditions.changed_since.map(Instant)),
            (":terms", &terms),
            (":ids", &Json(ids)),
            (":sites", &Json(&self.filter.site)),
            (":statuses", &Json(statuses.collect::<Vec<_>>())),
        ];
        let is_used = |name| matches!(query.parameter_index(name), Ok(Some(_)));
        let values: Vec<_> = values.into_iter().filter(|(name, _)| is_used(*name)).collect();
        let events = query.query_map(&values[..], |row| self.if_passing(row))?;
        events.filter_map(Result::transpose).take(stretch.limit).collect()
    }

    fn if_passing(&self, row: &Row) -> Result<Option<Event>> {
        if !self.conditions.allow_venue(row.get(VENUE_COLUMN)?) {
            return Ok(None);
        }
        let event = Event::from_row(row)?;
        let zone = self.days_by_zone.iter().find(|(zone, _)| *zone == event.timezone);
        let is_on = zone.map_or(self.days, |(_, days)| *days).overlaps(event.days());
        Ok((is_on && self.conditions.allow(&event)).then_some(event))
    }

    fn with_sources(&self, events: Vec<Event>) -> Result<Vec<Event>> {
        events.into_iter().map(|event| event.with_sources(self.connection)).collect()
    }
}

impl Stretch {
    fn from(self, after: Option<Position>, limit: usize) -> Self {
        Self { after: after.map_or(self.after, |after| after.max(self.after)), limit, ..self }
    }

    fn sort<T>(self, items: &mut [T], position: impl Fn(&T) -> Position) {
        items.sort_by_key(position);
        if self.is_backward {
            items.reverse();
        }
    }
}
