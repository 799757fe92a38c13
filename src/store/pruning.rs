//! Deletion, which only the operator asks for.

use jiff::{Timestamp, civil::Date};
use rusqlite::{Connection, Transaction};

use super::{columns::Json, events::merge_changed, sites};
use crate::{merge, when::Moment};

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
    let mut changed = sightings.to_vec();
    for id in sightings {
        changed.extend(hand_on_decisions(transaction, *id)?);
        transaction.prepare_cached("DELETE FROM sightings WHERE id = ?")?.execute([id])?;
    }
    merge_changed(transaction, &changed, options, now)
}

/// The operator's decisions and edits are about an event, so they pass to its newest other
/// sighting. Gives that one, if it has taken any.
fn hand_on_decisions(connection: &Connection, from: i64) -> rusqlite::Result<Option<i64>> {
    let sql = "SELECT max(heir.id) FROM sightings AS old JOIN sightings AS heir USING (event_id)
        WHERE old.id = ?1 AND heir.id != ?1 AND (
            EXISTS (SELECT 1 FROM merge_decisions WHERE sighting_id = ?1)
            OR EXISTS (SELECT 1 FROM edits WHERE sighting_id = ?1))";
    let heir: Option<i64> = connection.prepare_cached(sql)?.query_row([from], |row| row.get(0))?;
    if let Some(heir) = heir {
        for sql in [
            "INSERT INTO merge_decisions (sighting_id, together, apart, hidden)
             SELECT ?2, together, apart, hidden FROM merge_decisions WHERE sighting_id = ?1
             ON CONFLICT DO UPDATE SET hidden = hidden OR excluded.hidden",
            "UPDATE OR IGNORE edits SET sighting_id = ?2 WHERE sighting_id = ?1",
        ] {
            connection.execute(sql, (from, heir))?;
        }
    }
    Ok(heir)
}

/// Deletes all that is kept of a site whose sightings have gone.
pub fn forget_site(connection: &Connection, site: &str) -> rusqlite::Result<()> {
    for table in sites::tables(connection)? {
        connection.execute(&format!("DELETE FROM {table} WHERE site = ?"), [site])?;
    }
    connection.execute("DELETE FROM sites WHERE name = ?", [site]).map(drop)
}
