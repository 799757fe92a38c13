//! What each `[[notify]]` has been told of, and has yet to be.
//!
//! What is new is told by the ids of events and of their changes, so merging has no extra work.

use rusqlite::{Connection, OptionalExtension, Result, Row};
use serde_json::Value;

use super::{execute, ids, review::LoggedChange};
use crate::store::columns::Json;

/// For each webhook, while it is down.
const NOTICES_KEPT: u32 = 10_000;

/// The highest ids of an event, a change and a merged sighting at some moment.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct HighWater([i64; 3]);

/// Moves a target's mark to the present. Gives where it was, if anything has happened since.
pub fn advance(connection: &Connection, target: i64) -> Result<Option<HighWater>> {
    let read = |row: &Row| Ok(HighWater([row.get(0)?, row.get(1)?, row.get(2)?]));
    let sql = "SELECT coalesce((SELECT seq FROM sqlite_sequence WHERE name = 'events'), 0),
        (SELECT coalesce(max(id), 0) FROM event_changes),
        (SELECT coalesce(max(sighting_id), 0) FROM merge_members)";
    let now = connection.prepare_cached(sql)?.query_row([], read)?;
    let sql = "SELECT event_id, change_id, sighting_id FROM notice_marks WHERE target = ?";
    let before = connection.prepare_cached(sql)?.query_row([target], read).optional()?;
    if before == Some(now) {
        return Ok(None);
    }
    let HighWater([event, change, sighting]) = now;
    let sql = "REPLACE INTO notice_marks VALUES (?, ?, ?, ?)";
    execute(connection, sql, [target, event, change, sighting]).map(|()| before)
}

/// The events since a mark, but for those that only a site's first crawl has brought.
pub fn new_events(connection: &Connection, HighWater([event, ..]): HighWater) -> Result<Vec<i64>> {
    let sql = "SELECT id FROM events WHERE id > ? AND EXISTS (
        SELECT 1 FROM sightings JOIN sites ON name = site
        WHERE event_id = events.id AND sightings.id > first_crawl_end)";
    ids(connection, sql, [event])
}

/// The changes to older events since a mark, by event. A site's first crawl may reword hundreds of
/// events, so of the changes that it brings only a new status counts.
pub fn changes(connection: &Connection, HighWater(mark): HighWater) -> Result<Vec<LoggedChange>> {
    let sql =
        "SELECT event_id, changed_at, field, old_value, new_value FROM event_changes AS change
        WHERE +event_id <= ? AND id > ? AND (field = 'status' OR NOT EXISTS (
            SELECT 1 FROM sightings JOIN sites ON name = site
            WHERE event_id = change.event_id AND sightings.id BETWEEN ? + 1 AND first_crawl_end))
        ORDER BY +event_id, id";
    connection.prepare_cached(sql)?.query_map(mark, LoggedChange::from_row)?.collect()
}

pub fn add(connection: &Connection, target: i64, body: &Value) -> Result<()> {
    execute(connection, "INSERT INTO notices (target, body) VALUES (?, ?)", (target, Json(body)))
}

/// The oldest notice, unless another process is sending it. The claim of one that died runs out.
pub fn claim(connection: &Connection, target: i64) -> Result<Option<(i64, Value)>> {
    let sql = "UPDATE notices SET claimed_until = unixepoch('now', '+2 minutes')
        WHERE id = (SELECT min(id) FROM notices WHERE target = ?) AND claimed_until < unixepoch()
        RETURNING id, body";
    let read = |row: &Row| Ok((row.get(0)?, row.get::<_, Json<_>>(1)?.0));
    connection.prepare_cached(sql)?.query_row([target], read).optional()
}

pub fn release(connection: &Connection, id: i64, is_sent: bool) -> Result<()> {
    let sql = match is_sent {
        true => "DELETE FROM notices WHERE id = ?",
        false => "UPDATE notices SET claimed_until = 0 WHERE id = ?",
    };
    execute(connection, sql, [id])
}

/// Drops the oldest notices of a long queue.
pub fn shorten(connection: &Connection, target: i64) -> Result<()> {
    let sql = "DELETE FROM notices WHERE id IN
        (SELECT id FROM notices WHERE target = ? ORDER BY id DESC LIMIT -1 OFFSET ?)";
    execute(connection, sql, (target, NOTICES_KEPT))
}

/// Forgets the other targets, so that one which is put back starts from the present.
pub fn keep_only(connection: &Connection, targets: &[i64]) -> Result<()> {
    ["notice_marks", "notices"].into_iter().try_for_each(|table| {
        let sql =
            format!("DELETE FROM {table} WHERE target NOT IN (SELECT value FROM json_each(?))");
        execute(connection, &sql, [Json(targets)])
    })
}
