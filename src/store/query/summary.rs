//! Facts about the whole database.

use jiff::{Timestamp, civil::Date, tz::TimeZone};
use rusqlite::{Connection, OptionalExtension, Result};

use super::index::UNINDEXED;
use crate::{store::columns::Instant, when::Moment};

/// The zones of the sites, the commonest first.
pub fn zones(connection: &Connection) -> Result<Vec<TimeZone>> {
    let sql = "SELECT timezone FROM sites GROUP BY timezone ORDER BY count(*) DESC, timezone";
    let names: Vec<String> =
        connection.prepare_cached(sql)?.query_map([], |row| row.get(0))?.collect::<Result<_>>()?;
    Ok(names.iter().filter_map(|name| crate::zones::get(name).ok()).collect())
}

/// A random name that this database was given when it was made.
pub fn installation(connection: &Connection) -> Result<String> {
    connection.query_row("SELECT id FROM installation", [], |row| row.get(0))
}

/// Each with what readers see it called.
pub fn site_names(connection: &Connection, limit: u32) -> Result<Vec<(String, String)>> {
    let sql = "SELECT name, coalesce(display_name, name) FROM sites ORDER BY name LIMIT ?";
    connection.prepare_cached(sql)?.query_map([limit], |row| row.try_into())?.collect()
}

pub fn display_name(connection: &Connection, site: &str) -> Result<String> {
    let sql = "SELECT coalesce((SELECT display_name FROM sites WHERE name = ?1), ?1)";
    connection.prepare_cached(sql)?.query_row([site], |row| row.get(0))
}

/// A number that changes when a site is added.
pub fn newest_site(connection: &Connection) -> Result<i64> {
    let mut query = connection.prepare_cached("SELECT coalesce(max(rowid), 0) FROM sites")?;
    query.query_row([], |row| row.get(0))
}

pub fn due_at(connection: &Connection, site: &str) -> Result<Option<Timestamp>> {
    let sql = "SELECT due_at FROM schedule WHERE site = ?";
    connection.query_row(sql, [site], |row| row.get(0).map(|Instant(at)| at)).optional()
}

/// A number that changes when another connection commits.
pub fn version(connection: &Connection) -> Result<i64> {
    connection.pragma_query_value(None, "data_version", |row| row.get(0))
}

pub struct Totals {
    pub events: i64,
    pub upcoming: i64,
    pub unindexed: i64,
    pub bytes: i64,
}

pub fn totals(connection: &Connection, today: Date) -> Result<Totals> {
    let sql = format!(
        "SELECT (SELECT count(*) FROM events), (SELECT count(*) FROM events WHERE first_day >= ?),
            (SELECT count(*) FROM ({UNINDEXED})), page_count * page_size
         FROM pragma_page_count, pragma_page_size"
    );
    let (events, upcoming, unindexed, bytes) =
        connection.query_row(&sql, [Moment::Day(today)], |row| row.try_into())?;
    Ok(Totals { events, upcoming, unindexed, bytes })
}
