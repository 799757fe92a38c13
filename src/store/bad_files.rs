//! The site files that the daemon could not use when it last read them.

use jiff::Timestamp;
use rusqlite::{Connection, Result};

use super::columns::Instant;

#[derive(Clone, Debug)]
pub struct BadFile {
    pub site: String,
    pub reason: String,
    pub since: Option<Timestamp>,
}

pub fn all(connection: &Connection) -> Result<Vec<BadFile>> {
    let mut select = connection.prepare_cached("SELECT site, reason, since FROM bad_files")?;
    let files = select.query_map([], |row| {
        let (site, reason, Instant(since)) = row.try_into()?;
        Ok(BadFile { site, reason, since: Some(since) })
    })?;
    files.collect()
}

/// Notes a file's latest error, and says whether the webhook has been told that it has one.
pub fn note(connection: &Connection, site: &str, reason: &str, now: Timestamp) -> Result<bool> {
    let sql = "INSERT INTO bad_files (site, reason, since) VALUES (?1, ?2, ?3)
        ON CONFLICT DO UPDATE SET reason = ?2 RETURNING told";
    connection.prepare_cached(sql)?.query_row((site, reason, Instant(now)), |row| row.get(0))
}

pub fn note_told(connection: &Connection, site: &str) -> Result<()> {
    connection.execute("UPDATE bad_files SET told = 1 WHERE site = ?", [site]).map(drop)
}

/// Says whether the webhook had been told of the file.
pub fn forget(connection: &Connection, site: &str) -> Result<bool> {
    let sql = "DELETE FROM bad_files WHERE site = ? RETURNING told";
    connection.query_row(sql, [site], |row| row.get(0))
}
