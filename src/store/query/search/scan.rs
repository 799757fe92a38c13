//! Reads one section of a search's list: the SQL.

use std::cmp::Reverse;

use jiff::civil::Date;
use rusqlite::{Result, Row, ToSql};

use super::EventSearch;
use crate::{
    event::Status,
    filter::Days,
    store::{
        columns::{Instant, Json},
        query::{
            ListPosition,
            conditions::{Shortlisted, SqlIndex},
            event::{COLUMNS, Event, VENUE_COLUMN},
            position::LARGEST_ID,
        },
    },
    when::Moment,
};

const IS_ON_SITES: &str = "EXISTS (SELECT 1 FROM sightings
    WHERE event_id = events.id AND +site IN (SELECT value FROM json_each(:sites)))";
const IS_INDEXED: &str = "id NOT IN (SELECT event_id FROM search_backlog)";

/// A part of the list, within which all positions are of one kind.
#[derive(Clone, Copy)]
pub(super) struct ListSection {
    pub after: ListPosition,
    pub through: ListPosition,
    pub is_backward: bool,
    pub limit: usize,
}

impl ListSection {
    pub fn from(self, after: Option<ListPosition>, limit: usize) -> Self {
        Self { after: after.map_or(self.after, |after| after.max(self.after)), limit, ..self }
    }

    fn sort<T>(self, items: &mut [T], position: impl Fn(&T) -> ListPosition) {
        items.sort_by_key(position);
        if self.is_backward {
            items.reverse();
        }
    }
}

impl EventSearch<'_> {
    /// The events that were found last, the latest first.
    pub fn newest(&self, limit: usize) -> Result<Vec<Event>> {
        let mut ids: Vec<_> = self.lookup.few.iter().map(|candidate| candidate.id).collect();
        ids.sort_unstable_by_key(|&id| Reverse(id));
        let mut events = self.take_these(&ids, limit)?;
        if let Some(index) = &self.lookup.index {
            let among = match index {
                SqlIndex::Days => "true".to_owned(),
                SqlIndex::Terms(_) => format!(
                    "id IN (SELECT rowid & {LARGEST_ID} FROM search_index(:terms)) AND {IS_INDEXED}"
                ),
            };
            let range = format!("{among} AND last_day >= :day AND first_day <= :last_day");
            let section = self.starting_part().from(None, limit);
            events.extend(self.take(
                section,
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

    pub(super) fn running_part(&self) -> ListSection {
        let after = ListPosition::Running { last_day: self.days.first, id: 0 };
        let end = ListPosition::Running { last_day: Date::MAX, id: LARGEST_ID };
        let through = if self.days.first == Days::ALL.first { after } else { end };
        ListSection { after, through, is_backward: false, limit: 0 }
    }

    pub(super) fn starting_part(&self) -> ListSection {
        let through = ListPosition::starting(self.days.last, i64::MAX, LARGEST_ID);
        ListSection {
            after: ListPosition::start_of(self.days.first),
            through,
            is_backward: false,
            limit: 0,
        }
    }

    pub(super) fn find(&self, section: ListSection) -> Result<Vec<Event>> {
        if section.after >= section.through || section.limit == 0 {
            return Ok(Vec::new());
        }
        let place = |it: &Shortlisted| (self.position_of(it.id, it.days, it.starts_unix), it.id);
        let mut few: Vec<_> = self.lookup.few.iter().map(place).collect();
        few.retain(|&(position, _)| section.after < position && position <= section.through);
        section.sort(&mut few, |&(position, _)| position);
        let ids: Vec<_> = few.into_iter().map(|(_, id)| id).collect();
        let mut events = self.take_these(&ids, section.limit)?;
        if let Some(index) = &self.lookup.index {
            events.extend(self.take_from(index, section)?);
            section.sort(&mut events, |event| self.position(event));
            events.truncate(section.limit);
        }
        Ok(events)
    }

    fn take_from(&self, index: &SqlIndex, section: ListSection) -> Result<Vec<Event>> {
        let (name, day, rest, range) = match section.after.is_running() {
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
            SqlIndex::Days if self.filter.allows(Status::Scheduled) => {
                (format!("events INDEXED BY events_{name}"), range, format!("{day}, {rest}"))
            }
            SqlIndex::Days => (
                format!("events INDEXED BY unusual_events_{name}"),
                format!("status != 'scheduled' AND {range}"),
                format!("{day}, {rest}"),
            ),
            SqlIndex::Terms(_) => (
                format!(
                    "search_index(:terms) AS hit CROSS JOIN events ON id = hit.rowid & {LARGEST_ID}"
                ),
                format!("hit.rowid BETWEEN :key AND :last_key AND {range} AND {IS_INDEXED}"),
                "hit.rowid".to_owned(),
            ),
        };
        let direction = if section.is_backward { " DESC" } else { "" };
        let columns = order.split(", ").filter(|column| *column != "0");
        let order: Vec<_> = columns.map(|column| format!("{column}{direction}")).collect();
        self.take(section, &[], &from, &range, &format!("ORDER BY {}", order.join(", ")))
    }

    /// In the order given.
    pub(super) fn take_these(&self, ids: &[i64], limit: usize) -> Result<Vec<Event>> {
        if ids.is_empty() {
            return Ok(Vec::new());
        }
        let from = "(SELECT value AS wanted FROM json_each(:ids)) CROSS JOIN events ON id = wanted";
        self.take(self.starting_part().from(None, limit), ids, from, "true", "")
    }

    /// The first rows of a query that pass the filter.
    fn take(
        &self,
        section: ListSection,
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
        let (day, minute, id) = section.after.parts();
        let (last_day, last_minute, last_id) = section.through.parts();
        let terms =
            if let Some(SqlIndex::Terms(terms)) = &self.lookup.index { &**terms } else { "" };
        let statuses = Status::ALL.into_iter().filter(|&it| self.filter.allows(it));
        let values: [(&str, &dyn ToSql); 15] = [
            (":first_day", &Moment::Day(self.days.first)),
            (":day", &Moment::Day(day)),
            (":minute", &minute),
            (":id", &id),
            (":key", &section.after.key()),
            (":last_day", &Moment::Day(last_day)),
            (":last_minute", &last_minute),
            (":last_id", &last_id),
            (":last_key", &section.through.key()),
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
        events.filter_map(Result::transpose).take(section.limit).collect()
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
}
