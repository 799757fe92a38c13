//! Writes an event's row, its history, and the ids that lead to it.

use jiff::{Timestamp, civil::Time, tz::TimeZone};
use rusqlite::{Connection, OptionalExtension, Result, Row, ToSql, params_from_iter};

use super::{edits, execute};
use crate::{
    event::Record,
    merge::{self, Account, Ids},
    when::Moment,
};

/// A site that rewords an event at every crawl must not fill the disk.
const CHANGES_KEPT: i64 = 100;

const COLUMNS: [&str; 13] = [
    "title",
    "starts_at",
    "ends_at",
    "place",
    "url",
    "description",
    "image",
    "price",
    "status",
    "tags",
    "timezone",
    "note",
    "links",
];

/// The values of [`COLUMNS`].
type Values = [Option<String>; COLUMNS.len()];

pub struct Writer<'a> {
    connection: &'a Connection,
    now: String,
}

impl<'a> Writer<'a> {
    pub fn new(connection: &'a Connection, now: Timestamp) -> Self {
        Self { connection, now: format!("{now:.0}") }
    }

    /// Makes an event's row say what its accounts and its sightings' edits say, and gives its id.
    pub fn write(
        &self,
        accounts: &[&Account],
        sightings: &[i64],
        ids: &Ids,
    ) -> Result<Option<i64>> {
        let Some((mut record, zone)) = merge::compose(accounts) else { return Ok(None) };
        // The sightings of a new event have had no row to edit.
        if ids.id.is_some() || ids.split_from.is_some() {
            edits::apply(self.connection, sightings, &mut record)?;
        }
        let is_hidden = accounts.iter().any(|account| account.sighting.decisions.hidden);
        let span = Span::of(&record, zone);
        let values = values_of(record, zone);
        let stored = ids.id.map(|id| self.stored(id, &values)).transpose()?.flatten();
        let id = match (ids.id, stored) {
            (Some(id), Some(_)) if is_hidden => {
                self.note(id, "hidden", None, Some("yes"))?;
                id
            }
            (Some(id), None) if is_hidden => id,
            (Some(id), Some(stored)) => {
                self.update(id, &stored, &values, &span)?;
                id
            }
            _ => self.insert(ids.id, &values, &span)?,
        };
        if is_hidden {
            execute(self.connection, "DELETE FROM events WHERE id = ?", [id])?;
        }
        if let Some(whole) = ids.split_from {
            execute(self.connection, "DELETE FROM event_redirects WHERE id = ?", [id])?;
            self.note(id, "split", Some(&whole.to_string()), None)?;
        }
        for &(absorbed, sighting) in &ids.absorbed {
            execute(self.connection, "DELETE FROM events WHERE id = ?", [absorbed])?;
            let sql = "UPDATE event_redirects SET event_id = ? WHERE event_id = ?";
            execute(self.connection, sql, [id, absorbed])?;
            let sql = "REPLACE INTO event_redirects VALUES (?, ?, ?)";
            execute(self.connection, sql, [absorbed, id, sighting])?;
            self.note(id, "merged", Some(&absorbed.to_string()), None)?;
        }
        Ok(Some(id))
    }

    fn stored(&self, id: i64, values: &Values) -> Result<Option<Stored>> {
        let sql = "SELECT title, starts_at, ends_at, place, url, description, image, price, status,
            tags, timezone, note, links, sequence FROM events WHERE id = ?";
        let read = |row: &Row| {
            let mut differences = Vec::new();
            for (column, value) in values.iter().enumerate() {
                let old = row.get_ref(column)?.as_str_or_null()?;
                if old != value.as_deref() {
                    differences.push((column, old.map(String::from)));
                }
            }
            Ok(Stored { differences, sequence: row.get(COLUMNS.len())? })
        };
        self.connection.prepare_cached(sql)?.query_row([id], read).optional()
    }

    /// An id that comes back starts above its old sequence, which calendars would ignore.
    fn insert(&self, id: Option<i64>, values: &Values, span: &Span) -> Result<i64> {
        let sql = "SELECT count(*) + 1 FROM event_changes WHERE event_id = ?";
        let sequence = id.map(|id| super::ids(self.connection, sql, [id])).transpose()?;
        let sql = "INSERT INTO events (title, starts_at, ends_at, place, url, description, image,
                price, status, tags, timezone, note, links, first_day, last_day, starts_unix,
                updated_at, sequence, id, created_at)
            VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?17)";
        self.store(sql, values, span, sequence.and_then(|mut found| found.pop()).unwrap_or(0), id)?;
        let Some(id) = id else { return Ok(self.connection.last_insert_rowid()) };
        crate::store::query::index::note_return(self.connection, id).map(|()| id)
    }

    fn update(&self, id: i64, stored: &Stored, values: &Values, span: &Span) -> Result<()> {
        if stored.differences.is_empty() {
            return Ok(());
        }
        let sql = "UPDATE events SET title = ?, starts_at = ?, ends_at = ?, place = ?, url = ?,
                description = ?, image = ?, price = ?, status = ?, tags = ?, timezone = ?,
                note = ?, links = ?, first_day = ?, last_day = ?, starts_unix = ?, updated_at = ?,
                sequence = ?
            WHERE id = ?";
        let sequence = stored.sequence + 1;
        self.store(sql, values, span, sequence, Some(id))?;
        for (column, old) in &stored.differences {
            self.note(id, COLUMNS[*column], old.as_deref(), values[*column].as_deref())?;
        }
        if sequence % CHANGES_KEPT == 0 {
            let sql = "DELETE FROM event_changes WHERE id IN
                (SELECT id FROM event_changes WHERE event_id = ? ORDER BY id DESC LIMIT -1 OFFSET ?)";
            execute(self.connection, sql, [id, CHANGES_KEPT])?;
        }
        Ok(())
    }

    fn store(
        &self,
        sql: &str,
        values: &Values,
        span: &Span,
        sequence: i64,
        id: Option<i64>,
    ) -> Result<()> {
        let more: [&dyn ToSql; 6] =
            [&span.first_day, &span.last_day, &span.starts_unix, &self.now, &sequence, &id];
        let values = values.iter().map(|value| value as &dyn ToSql);
        execute(self.connection, sql, params_from_iter(values.chain(more)))
    }

    fn note(&self, id: i64, field: &str, old: Option<&str>, new: Option<&str>) -> Result<()> {
        let sql = "INSERT INTO event_changes (event_id, changed_at, field, old_value, new_value)
            VALUES (?, ?, ?, ?, ?)";
        execute(self.connection, sql, (id, &self.now, field, old, new))
    }
}

struct Stored {
    /// The columns that are to change, with their old values.
    differences: Vec<(usize, Option<String>)>,
    sequence: i64,
}

fn values_of(record: Record, zone: &str) -> Values {
    [
        Some(record.title),
        Some(record.starts_at.to_string()),
        record.ends_at.map(|end| end.to_string()),
        record.place,
        record.url,
        record.description,
        record.image,
        record.price,
        Some(record.status.name().to_owned()),
        (!record.tags.is_empty()).then(|| serde_json::Value::from(record.tags).to_string()),
        Some(zone.to_owned()),
        record.note,
        serde_json::to_string(&record.links).ok().filter(|_| !record.links.is_empty()),
    ]
}

/// The columns that make an event's time easy to query.
struct Span {
    first_day: Moment,
    last_day: Moment,
    starts_unix: i64,
}

impl Span {
    fn of(record: &Record, zone: &str) -> Self {
        let first_day = record.starts_at.date();
        let last_day = record.ends_at.and_then(|end| match end.time() {
            Some(Time::MIN) => end.date().yesterday().ok(),
            _ => Some(end.date()),
        });
        let start = record.starts_at.instant().or_else(|| {
            let zone = crate::zones::get(zone).unwrap_or(TimeZone::UTC);
            Moment::local(first_day, Some(Time::MIN), &zone)?.instant()
        });
        Self {
            first_day: Moment::Day(first_day),
            last_day: Moment::Day(last_day.map_or(first_day, |day| day.max(first_day))),
            starts_unix: start.map_or(0, Timestamp::as_second),
        }
    }
}

/// The ids that were merged into an event, each with the sighting that would take it back.
pub fn absorbed_by(connection: &Connection, id: i64) -> Result<Vec<(i64, i64)>> {
    let sql = "SELECT id, sighting_id FROM event_redirects WHERE event_id = ?";
    connection.prepare_cached(sql)?.query_map([id], |row| row.try_into())?.collect()
}

/// Removes every trace of an event whose sightings were all deleted.
pub fn erase(connection: &Connection, id: i64) -> Result<()> {
    let statements = [
        "DELETE FROM events WHERE id = ?",
        "DELETE FROM event_changes
         WHERE event_id IN (SELECT ?1 UNION SELECT id FROM event_redirects WHERE event_id = ?1)",
        "DELETE FROM event_redirects WHERE event_id = ?",
    ];
    statements.into_iter().try_for_each(|sql| execute(connection, sql, [id]))
}
