//! Facts about the whole database.

use jiff::tz::TimeZone;
use rusqlite::{Connection, Result};

/// The zones of the sites, the commonest first.
pub fn zones(connection: &Connection) -> Result<Vec<TimeZone>> {
    let sql = "SELECT timezone FROM sites GROUP BY timezone ORDER BY count(*) DESC, timezone";
    let names = texts(connection, sql)?;
    Ok(names.iter().filter_map(|name| TimeZone::get(name).ok()).collect())
}

/// A random name that this database was given when it was made.
pub fn installation(connection: &Connection) -> Result<String> {
    connection.query_row("SELECT id FROM installation", [], |row| row.get(0))
}

fn texts(connection: &Connection, sql: &str) -> Result<Vec<String>> {
    connection.prepare_cached(sql)?.query_map([], |row| row.get(0))?.collect()
}
