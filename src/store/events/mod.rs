//! Keeps `events` merged as sightings change.

use jiff::Timestamp;
use rusqlite::Transaction;

use crate::merge::Options;

/// Brings the events up to date with sightings that were added, edited or deleted.
pub fn merge_changed(
    transaction: &Transaction,
    sightings: &[i64],
    _options: &Options,
    now: Timestamp,
) -> rusqlite::Result<()> {
    for id in sightings {
        transaction.execute(
            "REPLACE INTO events (id, title, starts_at, ends_at, place, url, description, status,
                timezone, first_day, last_day, starts_unix, created_at, updated_at)
             SELECT id, title, starts_at, ends_at, place, url, description, status, timezone,
                substr(starts_at, 1, 10), substr(coalesce(ends_at, starts_at), 1, 10),
                unixepoch(starts_at), ?2, ?2
             FROM sightings JOIN sites ON name = site WHERE id = ?1",
            (id, now.to_string()),
        )?;
        transaction.execute("UPDATE sightings SET event_id = id WHERE id = ?1", [id])?;
    }
    Ok(())
}
