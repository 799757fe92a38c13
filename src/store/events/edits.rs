//! The operator's edits of events, and the events that they add.

use jiff::{Timestamp, tz::TimeZone};
use rusqlite::{Connection, Result, Row, Transaction};

use super::{execute, ids, merge_changed, sighting};
use crate::{
    edit::{self, Edit, EventField, FieldChange, SitesSaid},
    event::Record,
    merge::Options,
    store::{
        columns::{Instant, Json, VariantName},
        sightings, sites,
    },
};

/// The site of the events that a person added. It is never confirmed, so they never look stale.
const BY_HAND: &str = "by-hand";

/// Lays the edits of an event's sightings over its merged record, and gives the fields overridden.
pub(super) fn apply(
    connection: &Connection,
    members: &[i64],
    record: &mut Record,
) -> Result<Vec<EventField>> {
    let stored = stored(connection, members)?;
    if stored.is_empty() {
        return Ok(Vec::new());
    }
    let (sightings, mut edits) = (records(connection, members)?, Vec::new());
    for (id, mut edit) in stored {
        if edit.follow(record, &sightings) {
            let sql = "UPDATE edits SET overtaken = ?, said = ? WHERE id = ?";
            execute(connection, sql, (edit.overtaken, Json(&edit.said), id))?;
            edits.push(edit);
        } else {
            execute(connection, "DELETE FROM edits WHERE id = ?", [id])?;
        }
    }
    edits.retain(|edit| !edit.overtaken);
    edit::apply(&edits, record);
    Ok(edits.iter().map(|edit| edit.field).collect())
}

/// Overrides fields of an event, which must have a row.
pub fn set(
    transaction: &Transaction,
    event: i64,
    changes: &[FieldChange],
    options: &Options,
    now: Timestamp,
) -> Result<()> {
    let members = sighting::ids_in(transaction, event)?;
    let sightings = records(transaction, &members)?;
    let mut replaced = Vec::new();
    for (field, value) in changes {
        let old = value_of(transaction, event, *field)?;
        let earlier = delete(transaction, event, *field)?;
        let is_source = |record| !field.is_news(field.of(record).as_deref(), old.as_deref());
        let source = sightings.iter().min_by_key(|(id, record)| (!is_source(record), *id));
        let sighting = earlier.or(source.map(|(id, _)| *id));
        let sql = "INSERT INTO edits (sighting_id, field, value, edited_at, said)
            VALUES (?, ?, ?, ?, ?)";
        let row = (sighting, VariantName(field), value, Instant(now), Json(SitesSaid::default()));
        execute(transaction, sql, row)?;
        replaced.extend((old != *value).then_some((*field, old)));
    }
    merge_changed(transaction, &members, options, now)?;
    replaced
        .into_iter()
        .try_for_each(|(field, old)| erase_from_history(transaction, event, field, old))
}

/// After edits have come back, as when their dropping is undone.
pub(super) fn erase_mistakes(connection: &Connection, sightings: &[i64]) -> Result<()> {
    for &id in sightings {
        let event = sighting::load(connection, id)?.and_then(|(_, event)| event);
        for Edit { field, value, overtaken, said, .. } in of_sightings(connection, &[id])? {
            if let Some(event) = event.filter(|_| !overtaken && said.merged != value) {
                erase_from_history(connection, event, field, said.merged)?;
            }
        }
    }
    Ok(())
}

/// Readers see an event's history, which must not keep a mistake on show.
fn erase_from_history(
    connection: &Connection,
    event: i64,
    field: EventField,
    mistake: Option<String>,
) -> Result<()> {
    let sql = "UPDATE event_changes
        SET old_value = nullif(old_value, ?3), new_value = nullif(new_value, ?3)
        WHERE event_id IN (SELECT ?1 UNION SELECT id FROM event_redirects WHERE event_id = ?1)
            AND field = ?2";
    execute(connection, sql, (event, VariantName(field), mistake))
}

/// Drops an event's edits of some fields, and says whether it had any.
pub fn undo(
    transaction: &Transaction,
    event: i64,
    fields: &[EventField],
    options: &Options,
    now: Timestamp,
) -> Result<bool> {
    let mut changed = Vec::new();
    for &field in fields {
        changed.extend(delete(transaction, event, field)?);
    }
    merge_changed(transaction, &changed, options, now)?;
    Ok(!changed.is_empty())
}

/// Gives the sighting that had the edit.
fn delete(connection: &Connection, event: i64, field: EventField) -> Result<Option<i64>> {
    let sql = "DELETE FROM edits
        WHERE sighting_id IN (SELECT id FROM sightings WHERE event_id = ?) AND field = ?
        RETURNING sighting_id";
    Ok(ids(connection, sql, (event, VariantName(field)))?.pop())
}

/// Stores an event that no site lists, and gives its sighting, unless it was added before.
pub fn add(
    transaction: &Transaction,
    record: &Record,
    zone: &TimeZone,
    options: &Options,
    now: Timestamp,
) -> Result<Option<i64>> {
    // A sighting takes its zone from its site, so each further zone needs a site of its own.
    let zone = sites::zone_name(zone);
    let sql = "SELECT 1 FROM sites WHERE name = ? AND (timezone != ? OR crawled_at IS NOT NULL)";
    let is_taken = transaction.prepare(sql)?.exists((BY_HAND, zone))?;
    let site = if is_taken { format!("{BY_HAND} ({zone})") } else { BY_HAND.to_owned() };
    execute(
        transaction,
        "INSERT OR IGNORE INTO sites (name, timezone) VALUES (?, ?)",
        (&site, zone),
    )?;
    let added = sightings::upsert(transaction, &site, record, now)?;
    merge_changed(transaction, added.as_slice(), options, now)?;
    Ok(added)
}

/// What a field of an event's row holds.
pub fn value_of(connection: &Connection, event: i64, field: EventField) -> Result<Option<String>> {
    let sql = format!("SELECT {field} FROM events WHERE id = ?");
    connection.query_row(&sql, [event], |row| row.get(0))
}

/// The edits that are kept by some sightings, the oldest first.
pub fn of_sightings(connection: &Connection, sightings: &[i64]) -> Result<Vec<Edit>> {
    Ok(stored(connection, sightings)?.into_iter().map(|(_, edit)| edit).collect())
}

pub fn of_event(connection: &Connection, event: i64) -> Result<Vec<Edit>> {
    of_sightings(connection, &sighting::ids_in(connection, event)?)
}

/// The events not yet over that have an edit which a site has overtaken.
pub fn overtaken_events(connection: &Connection, today: jiff::civil::Date) -> Result<Vec<i64>> {
    let sql = "SELECT DISTINCT events.id FROM edits
        CROSS JOIN sightings ON sightings.id = sighting_id CROSS JOIN events ON events.id = event_id
        WHERE overtaken AND last_day >= ? ORDER BY starts_unix";
    ids(connection, sql, [today.to_string()])
}

/// Each with its id.
fn stored(connection: &Connection, sightings: &[i64]) -> Result<Vec<(i64, Edit)>> {
    let sql =
        "SELECT id, field, value, edited_at, overtaken, said FROM edits WHERE sighting_id = ?";
    let read = |row: &Row| {
        let (id, VariantName(field), value, Instant(edited_at), overtaken, Json(said)) =
            row.try_into()?;
        Ok((id, Edit { field, value, edited_at, overtaken, said }))
    };
    let (mut query, mut edits) = (connection.prepare_cached(sql)?, Vec::new());
    for sighting in sightings {
        edits.extend(query.query_map([sighting], read)?.collect::<Result<Vec<_>>>()?);
    }
    edits.sort_by_key(|(id, _)| *id);
    Ok(edits)
}

fn records(connection: &Connection, sightings: &[i64]) -> Result<Vec<(i64, Record)>> {
    let loaded = sightings.iter().filter_map(|&id| sighting::load(connection, id).transpose());
    loaded.map(|loaded| loaded.map(|(sighting, _)| (sighting.id, sighting.record))).collect()
}
