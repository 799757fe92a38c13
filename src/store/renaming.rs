//! Giving a site another name, and keeping all that is stored of it.

use rusqlite::{Connection, Result};

use super::{sightings, sites};

/// Gives the site's sightings, which need merging again. The new name must be free.
pub fn rename(connection: &Connection, old: &str, new: &str) -> Result<Vec<i64>> {
    connection.pragma_update(None, "defer_foreign_keys", true)?;
    let sql = "UPDATE sites SET name = ?2, revision = revision + 1 WHERE name = ?1";
    connection.execute(sql, (old, new))?;
    for table in sites::tables(connection)? {
        let sql = format!("UPDATE OR REPLACE {table} SET site = ?2 WHERE site = ?1");
        connection.execute(&sql, (old, new))?;
    }
    sightings::ids_of(connection, new)
}

/// Some of the sites whose first `url` has this hash.
pub fn with_url(connection: &Connection, url_hash: i64) -> Result<Vec<String>> {
    let sql = "SELECT name FROM sites WHERE url_hash = ? AND confirmed_at IS NOT NULL LIMIT 20";
    connection.prepare_cached(sql)?.query_map([url_hash], |row| row.get(0))?.collect()
}
