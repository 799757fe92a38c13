//! Deletion, which only the operator asks for.

use jiff::{Timestamp, civil::Date};
use rusqlite::{Connection, Transaction};

use super::{columns::Json, events::merge_changed};
use crate::{merge, when::Moment};

/// The tables that have a `site` column, other than `sightings`.
const SITE_TABLES: [&str; 7] =
    ["pages", "details", "detail_patterns", "patterns", "crawls", "alerts", "schedule"];

/// The sightings of events that ended before a day, less those of events that one of `crawled`
/// still lists: its next crawl would bring them back under new ids.
pub fn ended_before(
    connection: &Connection,
    day: Date,
    crawled: &[String],
) -> rusqlite::Result<Vec<i64>> {
    let mut query = connection.prepare(
        "SELECT id FROM sightings WHERE event_id IN (
            SELECT id FROM events WHERE last_day < ?
            EXCEPT SELECT event_id FROM sightings
                WHERE listed = 1 AND site IN (SELECT value FROM json_each(?)))",
    )?;
    query.query_map((Moment::Day(day), Json(crawled)), |row| row.get(0))?.collect()
}

/// Deletes sightings, and the events that rested on them alone.
pub fn delete(
    transaction: &Transaction,
    sightings: &[i64],
    options: &merge::Options,
    now: Timestamp,
) -> rusqlite::Result<()> {
    for id in sightings {
        transaction.prepare_cached("DELETE FROM sightings WHERE id = ?")?.execute([id])?;
    }
    merge_changed(transaction, sightings, options, now)
}

/// Deletes all that is kept of a site whose sightings have gone.
pub fn forget_site(connection: &Connection, site: &str) -> rusqlite::Result<()> {
    for table in SITE_TABLES {
        connection.execute(&format!("DELETE FROM {table} WHERE site = ?"), [site])?;
    }
    connection.execute("DELETE FROM sites WHERE name = ?", [site]).map(drop)
}
