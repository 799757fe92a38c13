//! Writes an event's row, its history, and the ids that lead to it.

use jiff::{Timestamp, civil::Time, tz::TimeZone};
use rusqlite::{Connection, OptionalExtension, Result, Row, ToSql, params_from_iter};

use super::{
    edits, execute,
    venues::{At, Finder},
};
use crate::{
    edit::EventField,
    event::Record,
    merge::{self, Account, Ids, Options, Whereabouts},
    store::query::index,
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
type ColumnValues = [Option<String>; COLUMNS.len()];

pub struct RowWriter<'a> {
    pub connection: &'a Connection,
    pub options: &'a Options,
    pub venues: Finder<'a>,
    now: String,
}

impl<'a> RowWriter<'a> {
    pub fn new(connection: &'a Connection, options: &'a Options, now: Timestamp) -> Self {
        let venues = Finder::new(connection, &options.venues);
        Self { connection, options, venues, now: format!("{now:.0}") }
    }

    /// Makes an event's row say what its accounts and its sightings' edits say, and gives its id.
    pub fn write(
        &mut self,
        accounts: &[&Account],
        sightings: &[i64],
        ids: &Ids,
    ) -> Result<Option<i64>> {
        let Some((mut record, zone)) = merge::compose(accounts) else { return Ok(None) };
        // The sightings of a new event have had no row to edit.
        let edited = match ids.id.or(ids.split_from) {
            Some(_) => edits::apply(self.connection, sightings, &mut record)?,
            None => Vec::new(),
        };
        let placed_by = if edited.contains(&EventField::Place) { &[] } else { accounts };
        if !edited.contains(&EventField::Tags) {
            self.options.tags.apply(&mut record);
        }
        let is_hidden = accounts.iter().any(|account| account.sighting.decisions.hidden);
        let at = match is_hidden {
            true => At::UNSTATED,
            false => self
                .venues
                .find(&Whereabouts { record: &record, accounts: placed_by }, sightings)?,
        };
        let derived = Derived::of(&record, zone, at);
        let values = values_of(record, zone);
        let stored = ids.id.map(|id| self.stored(id, &values)).transpose()?.flatten();
        let id = match (ids.id, stored) {
            (Some(id), Some(_)) if is_hidden => {
                self.note(id, "hidden", None, Some("yes"))?;
                id
            }
            (Some(id), None) if is_hidden => id,
            (Some(id), Some(stored)) => {
                self.update(id, &stored, &values, &derived)?;
                if stored.at != at {
                    accounts.iter().for_each(|it| self.venues.note_site(&it.sighting.site));
                }
                id
            }
            _ => self.insert(ids.id, &values, &derived)?,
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

    fn stored(&self, id: i64, values: &ColumnValues) -> Result<Option<StoredRow>> {
        let sql = "SELECT title, starts_at, ends_at, place, url, description, image, price, status,
            tags, timezone, note, links, sequence, venue_id, venue_stated FROM events WHERE id = ?";
        let read = |row: &Row| {
            let mut differences = Vec::new();
            for (column, value) in values.iter().enumerate() {
                let old = row.get_ref(column)?.as_str_or_null()?;
                if old != value.as_deref() {
                    differences.push((column, old.map(String::from)));
                }
            }
            let [sequence, venue, is_stated] = std::array::from_fn(|n| COLUMNS.len() + n);
            let at = At { venue: row.get(venue)?, is_stated: row.get(is_stated)? };
            Ok(StoredRow { differences, sequence: row.get(sequence)?, at })
        };
        self.connection.prepare_cached(sql)?.query_row([id], read).optional()
    }

    /// An id that comes back starts above its old sequence, which calendars would ignore.
    fn insert(&self, id: Option<i64>, values: &ColumnValues, derived: &Derived) -> Result<i64> {
        let sql = "SELECT count(*) + 1 FROM event_changes WHERE event_id = ?";
        let sequence = id.map(|id| super::ids(self.connection, sql, [id])).transpose()?;
        let sql = "INSERT INTO events (title, starts_at, ends_at, place, url, description, image,
                price, status, tags, timezone, note, links, first_day, last_day, starts_unix,
                venue_id, venue_stated, updated_at, sequence, id, created_at)
            VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?19)";
        self.store(
            sql,
            values,
            derived,
            sequence.and_then(|mut found| found.pop()).unwrap_or(0),
            id,
        )?;
        let Some(id) = id else { return Ok(self.connection.last_insert_rowid()) };
        index::note_return(self.connection, id).map(|()| id)
    }

    fn update(
        &self,
        id: i64,
        stored: &StoredRow,
        values: &ColumnValues,
        derived: &Derived,
    ) -> Result<()> {
        if stored.differences.is_empty() {
            // Knowing its venue better is no change to the event.
            let sql = "UPDATE events SET venue_id = ?, venue_stated = ? WHERE id = ?";
            let moved =
                (stored.at != derived.at).then_some((derived.at.venue, derived.at.is_stated, id));
            return moved.map_or(Ok(()), |values| execute(self.connection, sql, values));
        }
        let sql = "UPDATE events SET title = ?, starts_at = ?, ends_at = ?, place = ?, url = ?,
                description = ?, image = ?, price = ?, status = ?, tags = ?, timezone = ?,
                note = ?, links = ?, first_day = ?, last_day = ?, starts_unix = ?, venue_id = ?,
                venue_stated = ?, updated_at = ?, sequence = ?
            WHERE id = ?";
        let sequence = stored.sequence + 1;
        self.store(sql, values, derived, sequence, Some(id))?;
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
        values: &ColumnValues,
        derived: &Derived,
        sequence: i64,
        id: Option<i64>,
    ) -> Result<()> {
        let more: [&dyn ToSql; 8] = [
            &derived.first_day,
            &derived.last_day,
            &derived.starts_unix,
            &derived.at.venue,
            &derived.at.is_stated,
            &self.now,
            &sequence,
            &id,
        ];
        let values = values.iter().map(|value| value as &dyn ToSql);
        execute(self.connection, sql, params_from_iter(values.chain(more)))
    }

    fn note(&self, id: i64, field: &str, old: Option<&str>, new: Option<&str>) -> Result<()> {
        let sql = "INSERT INTO event_changes (event_id, changed_at, field, old_value, new_value)
            VALUES (?, ?, ?, ?, ?)";
        execute(self.connection, sql, (id, &self.now, field, old, new))
    }
}

struct StoredRow {
    /// The columns that are to change, with their old values.
    differences: Vec<(usize, Option<String>)>,
    sequence: i64,
    at: At,
}

fn values_of(record: Record, zone: &str) -> ColumnValues {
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

/// The columns that make an event's time and place easy to query.
struct Derived {
    first_day: Moment,
    last_day: Moment,
    starts_unix: i64,
    at: At,
}

impl Derived {
    fn of(record: &Record, zone: &str, at: At) -> Self {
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
            at,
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
