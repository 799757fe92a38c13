//! Finds a filter's events, a page at a time.
//!
//! An index gives candidates in the order of the list, and each is checked against the whole
//! filter. So a page costs what is on it, however many events there are.

use std::iter;

use jiff::{ZonedDateTime, civil::Date, tz::TimeZone};
use rusqlite::{Connection, Result, ToSql};

use super::{
    Position,
    event::{COLUMNS, Event},
    index::{self, UNINDEXED},
    position::LARGEST_ID,
};
use crate::{
    event::Status,
    filter::{Days, Filter, text::Query},
    store::{columns::Json, sites::zone_name},
    when::Moment,
};

/// So many events are quicker to sort than to look for in the agenda's order.
const FEW: u32 = 5000;
/// Events in memory at once, when all are wanted.
const CHUNK: usize = 1000;

const OF_SITES: &str =
    "SELECT event_id FROM sightings WHERE site IN (SELECT value FROM json_each(:sites))";
const IS_ON_SITES: &str = "EXISTS (SELECT 1 FROM sightings
    WHERE event_id = events.id AND +site IN (SELECT value FROM json_each(:sites)))";

/// Use it within a transaction, so that every page sees the same events.
pub struct Search<'a> {
    connection: &'a Connection,
    filter: &'a Filter,
    /// "Today" is each event's own, so each zone has its days. `days` spans them all.
    days_by_zone: Vec<(&'a str, Days)>,
    days: Days,
    /// An event that ends by this Unix time is left out.
    over_at: Option<i64>,
    words: Query,
    place: Query,
    tags: Vec<String>,
    lookup: Lookup,
}

/// What the candidates are found by.
enum Lookup {
    Day,
    Site,
    /// With the query for the search index.
    Words(String),
}

impl<'a> Search<'a> {
    /// `zones` are those of the sites, and `now` gives the present in one.
    pub fn new(
        connection: &'a Connection,
        filter: &'a Filter,
        zones: &'a [TimeZone],
        now: impl Fn(&TimeZone) -> ZonedDateTime,
    ) -> Result<Self> {
        let today = |zone: &TimeZone| now(zone).date();
        let cutoff = |now: ZonedDateTime| {
            filter.is_upcoming(now.date()).then(|| now.timestamp().as_second())
        };
        let over_at = zones.iter().map(&now).map(cutoff).min().flatten();
        let days_by_zone: Vec<_> =
            (zones.iter()).map(|zone| (zone_name(zone), filter.days(today(zone)))).collect();
        let days = (days_by_zone.iter().map(|(_, days)| *days))
            .reduce(|a, b| Days { first: a.first.min(b.first), last: a.last.max(b.last) })
            .unwrap_or_else(|| filter.days(today(&TimeZone::UTC)));
        let query = |text: &Option<String>| Query::new(text.as_deref().unwrap_or_default());
        let (words, place) = (query(&filter.search), query(&filter.place));
        let tag = if let [only] = &filter.tag[..] { Query::new(only) } else { Query::default() };
        let terms = index::all_of(words.terms().chain(place.terms()).chain(tag.terms()));
        let are_sites_small = !filter.site.is_empty() && {
            let mut beyond = connection.prepare_cached(&format!("{OF_SITES} LIMIT 1 OFFSET ?2"))?;
            !beyond.exists((Json(&filter.site), FEW))?
        };
        let lookup = match terms {
            _ if are_sites_small => Lookup::Site,
            Some(terms) if !index::is_behind_by(connection, FEW)? => Lookup::Words(terms),
            _ => Lookup::Day,
        };
        let tags = filter.tag.iter().map(|tag| tag.to_lowercase()).collect();
        Ok(Self { connection, filter, days_by_zone, days, over_at, words, place, tags, lookup })
    }

    pub fn filter(&self) -> &Filter {
        self.filter
    }

    pub fn days(&self) -> Days {
        self.days
    }

    pub fn position(&self, event: &Event) -> Position {
        match event.first_day < self.days.first {
            true => Position::Running { last_day: event.last_day, id: event.id },
            false => Position::starting(event.first_day, event.starts_unix, event.id),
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
        let mut events = self.running(after, limit)?;
        events.extend(self.starting(after, self.days.last, limit - events.len())?);
        Ok(events)
    }

    /// Those that began before the first day.
    pub fn running(&self, after: Option<Position>, limit: usize) -> Result<Vec<Event>> {
        let start = Position::Running { last_day: self.days.first, id: 0 };
        let after = after.map_or(start, |after| after.max(start));
        if !after.is_running() || self.days.first == Days::ALL.first {
            return Ok(Vec::new());
        }
        let range = "last_day > first_day AND last_day >= :day AND first_day < :bound
            AND (last_day > :day OR id > :id)";
        let stretch = Stretch { after, bound: self.days.first, keys_end: -1, limit };
        self.find(&stretch, "events_running", range, "last_day, id")
    }

    /// Those that start on the days asked for, up to `last_day`.
    pub fn starting(
        &self,
        after: Option<Position>,
        last_day: Date,
        limit: usize,
    ) -> Result<Vec<Event>> {
        let start = Position::start_of(self.days.first);
        let after = after.map_or(start, |after| after.max(start));
        let bound = last_day.min(self.days.last);
        let keys_end = Position::starting(bound, i64::MAX, LARGEST_ID).key();
        let range = "first_day BETWEEN :day AND :bound
            AND (first_day > :day OR (starts_unix / 60, id) > (:minute, :id))";
        let stretch = Stretch { after, bound, keys_end, limit };
        self.find(&stretch, "events_by_day", range, "first_day, starts_unix / 60, id")
    }

    /// The events that were found last, the latest first.
    pub fn newest(&self, limit: usize) -> Result<Vec<Event>> {
        let among = match self.lookup {
            Lookup::Day => "true".to_owned(),
            Lookup::Site => format!("id IN ({OF_SITES})"),
            Lookup::Words(_) => format!(
                "id IN (SELECT rowid & {LARGEST_ID} FROM search_index(:terms) UNION ALL {UNINDEXED})"
            ),
        };
        let after = Position::start_of(self.days.first);
        let stretch = Stretch { after, bound: self.days.last, keys_end: 0, limit };
        let range = format!("{among} AND last_day >= :day AND first_day <= :bound");
        self.with_sources(self.take(&stretch, "events NOT INDEXED", &range, "id DESC")?)
    }

    fn find(&self, stretch: &Stretch, index: &str, range: &str, order: &str) -> Result<Vec<Event>> {
        let among = |ids| {
            self.take(stretch, "events NOT INDEXED", &format!("id IN ({ids}) AND {range}"), order)
        };
        self.with_sources(match self.lookup {
            Lookup::Day if !self.filter.allows(Status::Scheduled) => {
                let range = format!("status != 'scheduled' AND {range}");
                self.take(stretch, &format!("events INDEXED BY unusual_{index}"), &range, order)?
            }
            Lookup::Day => {
                self.take(stretch, &format!("events INDEXED BY {index}"), range, order)?
            }
            Lookup::Site => among(OF_SITES)?,
            Lookup::Words(_) => {
                let matches = format!(
                    "search_index(:terms) AS hit CROSS JOIN events ON id = hit.rowid & {LARGEST_ID}"
                );
                let current = format!(
                    "hit.rowid > :key AND hit.rowid <= :keys_end AND {range}
                     AND id NOT IN (SELECT event_id FROM search_backlog)"
                );
                let mut events = self.take(stretch, &matches, &current, "hit.rowid")?;
                events.extend(among(UNINDEXED)?);
                events.sort_by_key(|event| self.position(event));
                events.truncate(stretch.limit);
                events
            }
        })
    }

    /// The first rows of a query that pass the filter.
    fn take(&self, stretch: &Stretch, from: &str, range: &str, order: &str) -> Result<Vec<Event>> {
        let on_sites = if self.filter.site.is_empty() { "true" } else { IS_ON_SITES };
        let mut query = self.connection.prepare_cached(&format!(
            "SELECT {COLUMNS} FROM {from} WHERE {range} AND {on_sites}
             AND coalesce(length(ends_at) = 10 OR unixepoch(ends_at) > :over_at, true)
             AND status IN (SELECT value FROM json_each(:statuses)) ORDER BY {order}"
        ))?;
        let (day, minute, id) = stretch.after.parts();
        let terms = if let Lookup::Words(terms) = &self.lookup { terms.as_str() } else { "" };
        let statuses = Status::ALL.into_iter().filter(|&it| self.filter.allows(it));
        let values: [(&str, &dyn ToSql); 10] = [
            (":day", &Moment::Day(day)),
            (":minute", &minute),
            (":id", &id),
            (":bound", &Moment::Day(stretch.bound)),
            (":key", &stretch.after.key()),
            (":keys_end", &stretch.keys_end),
            (":over_at", &self.over_at),
            (":terms", &terms),
            (":sites", &Json(&self.filter.site)),
            (":statuses", &Json(statuses.collect::<Vec<_>>())),
        ];
        let is_used = |name| matches!(query.parameter_index(name), Ok(Some(_)));
        let values: Vec<_> = values.into_iter().filter(|(name, _)| is_used(*name)).collect();
        let events = query.query_map(&values[..], Event::from_row)?;
        let passing = events.filter(|event| event.as_ref().map_or(true, |it| self.passes(it)));
        passing.take(stretch.limit).collect()
    }

    fn passes(&self, event: &Event) -> bool {
        let zone = self.days_by_zone.iter().find(|(zone, _)| *zone == event.timezone);
        let is_wanted = |tag: &String| self.tags.contains(&tag.to_lowercase());
        zone.map_or(self.days, |(_, days)| *days).overlaps(event.days())
            && (self.tags.is_empty() || event.tags.iter().any(is_wanted))
            && self.place.is_in(event.place.as_deref().into_iter())
            && self.words.is_in(event.texts())
    }

    fn with_sources(&self, events: Vec<Event>) -> Result<Vec<Event>> {
        events.into_iter().map(|event| event.with_sources(self.connection)).collect()
    }
}

/// A part of the list.
struct Stretch {
    after: Position,
    /// The day that limits the events' first days.
    bound: Date,
    /// Where it ends in the search index.
    keys_end: i64,
    limit: usize,
}
