//! What a site's crawls did to its events, for the operator.

use jiff::Timestamp;
use rusqlite::{Connection, Result};

use super::columns::Instant;
use crate::when::Moment;

/// The latest are given.
const MOST_ROWS: u32 = 2000;

pub struct Changed {
    pub at: Timestamp,
    pub event: i64,
    pub title: String,
    /// A column of `events`.
    pub field: String,
    pub old: Option<String>,
    pub new: Option<String>,
}

/// A sighting that its site no longer lists.
pub struct Unlisted {
    pub last_seen_at: Timestamp,
    pub title: String,
    pub starts_at: Moment,
}

pub fn changed(connection: &Connection, site: &str) -> Result<Vec<Changed>> {
    let mut query = connection.prepare(
        "SELECT changed_at, event_id, title, field, old_value, new_value
         FROM event_changes JOIN events ON events.id = event_id
         WHERE event_id IN (SELECT event_id FROM sightings WHERE site = ?)
            AND field NOT IN ('merged', 'split', 'hidden')
            AND NOT EXISTS (SELECT 1 FROM sightings JOIN edits ON sighting_id = sightings.id
                WHERE sightings.event_id = events.id
                    AND edits.field = event_changes.field AND edited_at = changed_at)
         ORDER BY event_changes.id DESC LIMIT ?",
    )?;
    let rows = query.query_map((site, MOST_ROWS), |row| {
        let (Instant(at), event, title, field, old, new) = row.try_into()?;
        Ok(Changed { at, event, title, field, old, new })
    });
    rows?.collect()
}

/// Those that left the page before their day.
pub fn unlisted(connection: &Connection, site: &str) -> Result<Vec<Unlisted>> {
    let mut query = connection.prepare(
        "SELECT last_seen_at, title, starts_at FROM sightings
         WHERE site = ? AND listed = 0 AND starts_at > last_seen_at
         ORDER BY last_seen_at DESC, starts_at LIMIT ?",
    )?;
    let rows = query.query_map((site, MOST_ROWS), |row| {
        let (Instant(last_seen_at), title, starts_at) = row.try_into()?;
        Ok(Unlisted { last_seen_at, title, starts_at })
    });
    rows?.collect()
}
