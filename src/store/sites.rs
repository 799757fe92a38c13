//! Each site's row.

use jiff::{Timestamp, tz::TimeZone};
use rusqlite::Connection;

use super::columns::Instant;

/// Notes that records of a site are being imported. A site that has a file keeps its settings.
pub fn note_import(
    connection: &Connection,
    name: &str,
    zone: &TimeZone,
    now: Timestamp,
) -> rusqlite::Result<()> {
    connection
        .prepare_cached(
            "INSERT INTO sites (name, timezone, confirmed_at) VALUES (?1, ?2, ?3)
             ON CONFLICT DO UPDATE SET revision = revision + 1,
                timezone = iif(crawled_at IS NULL, ?2, timezone),
                confirmed_at = iif(crawled_at IS NULL, ?3, confirmed_at)",
        )?
        .execute((name, zone_name(zone), Instant(now)))?;
    Ok(())
}

fn zone_name(zone: &TimeZone) -> &str {
    zone.iana_name().unwrap_or("UTC")
}
