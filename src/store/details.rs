//! What is remembered of each detail page, and of their pattern.

use jiff::Timestamp;
use rusqlite::{Connection, OptionalExtension};
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use super::columns::Json;
use crate::detail::{DetailPattern, Facts};

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct KnownDetail {
    /// A hash of what the listing said of the page when it was fetched.
    pub listed_as: u64,
    pub due_at: Timestamp,
    /// From the last time that the page was about its event.
    pub facts: Option<Facts>,
}

#[derive(Debug, Default)]
pub struct DetailChanges {
    /// None forgets the page.
    pub pages: Vec<(i64, Option<KnownDetail>)>,
    pub pattern: Option<DetailPattern>,
}

/// What another version of hedgerow wrote differently is left out, and so is read again.
pub fn load(connection: &Connection, site: &str) -> rusqlite::Result<FxHashMap<i64, KnownDetail>> {
    let mut query = connection.prepare_cached("SELECT page, detail FROM details WHERE site = ?")?;
    let rows = query.query_map([site], |row| {
        Ok(row.try_into().ok().map(|(page, Json(known))| (page, known)))
    })?;
    rows.filter_map(Result::transpose).collect()
}

pub fn pattern(connection: &Connection, site: &str) -> rusqlite::Result<Option<DetailPattern>> {
    let mut query =
        connection.prepare_cached("SELECT template FROM detail_patterns WHERE site = ?")?;
    let found = query.query_row([site], |row| Ok(row.get(0).ok())).optional()?;
    Ok(found.flatten().map(|Json(pattern)| pattern))
}

pub fn save(connection: &Connection, site: &str, changes: &DetailChanges) -> rusqlite::Result<()> {
    for (page, known) in &changes.pages {
        match known {
            Some(known) => connection
                .prepare_cached("REPLACE INTO details VALUES (?, ?, ?)")?
                .execute((site, page, Json(known)))?,
            None => connection
                .prepare_cached("DELETE FROM details WHERE site = ? AND page = ?")?
                .execute((site, page))?,
        };
    }
    if let Some(pattern) = &changes.pattern {
        connection.execute("REPLACE INTO detail_patterns VALUES (?, ?)", (site, Json(pattern)))?;
    }
    Ok(())
}
