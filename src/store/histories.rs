//! The recent versions of each site's pages.

use std::collections::BTreeMap;

use rusqlite::{Connection, OptionalExtension};

use super::columns::Json;
use crate::drift::History;

/// By the page's key.
pub type Histories = BTreeMap<i64, History>;

/// Histories only make hedgerow slower to withdraw an event, so unreadable ones start afresh.
pub fn load(connection: &Connection, site: &str) -> rusqlite::Result<Histories> {
    let mut query = connection.prepare_cached("SELECT pages FROM histories WHERE site = ?")?;
    let found = query.query_row([site], |row| Ok(row.get(0).ok())).optional()?;
    Ok(found.flatten().map(|Json(histories)| histories).unwrap_or_default())
}

pub fn save(connection: &Connection, site: &str, histories: &Histories) -> rusqlite::Result<()> {
    let sql = "INSERT INTO histories VALUES (?1, ?2) ON CONFLICT DO UPDATE SET pages = ?2";
    connection.prepare_cached(sql)?.execute((site, Json(histories))).map(drop)
}
