//! Deletion, which only the operator asks for.

use jiff::{Timestamp, civil::Date};
use rusqlite::{Connection, Transaction};

use super::{
    columns::Json,
    events::{decisions, merge_changed},
    sites,
};
use crate::{merge, when::Moment};

/// The sightings of events that ended before a day, less those of events that one of `crawled`
/// still lists: its next crawl would bring them back under new ids.
pub fn ended_before(
    connection: &Connection,
    day: Date,
    crawled: &[String],
) -> rusqlite::Result<Vec<i64>> {
    // A hidden event has no row, so its sightings give its last day.
    let mut query = connection.prepare(
        "SELECT id FROM sightings WHERE event_id IN (
            SELECT id FROM events WHERE last_day < ?1
            UNION SELECT event_id FROM sightings WHERE event_id NOT IN (SELECT id FROM events)
                GROUP BY event_id HAVING max(coalesce(ends_at, starts_at)) < ?1
            EXCEPT SELECT event_id FROM sightings
                WHERE listed = 1 AND site IN (SELECT value FROM json_each(?2)))",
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
        changed.extend(decisions::hand_on(transaction, *id)?);
        transaction.prepare_cached("DELETE FROM sightings WHERE id = ?")?.execute([id])?;
    }
    merge_changed(transaction, &changed, options, now)
}

/// Deletes all that is kept of a site whose sightings have gone.
pub fn forget_site(connection: &Connection, site: &str) -> rusqlite::Result<()> {
    for table in sites::tables(connection)? {
        connection.execute(&format!("DELETE FROM {table} WHERE site = ?"), [site])?;
    }
    connection.execute("DELETE FROM sites WHERE name = ?", [site]).map(drop)
}
