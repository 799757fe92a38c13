//! What is remembered of each listing page.

use jiff::Timestamp;
use rusqlite::{Connection, OptionalExtension};
use serde::{Deserialize, Serialize};

use super::columns::Json;
use crate::{
    drift::{Doubt, Look},
    event::Record,
    extract::Undated,
};

/// The part that every crawl needs, which is kept in the site's row.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Page {
    /// A hash of the address, which may hold a secret.
    pub key: i64,
    /// The last version that was fetched, and why it was held, if it was.
    pub version: Option<Version>,
    pub doubt: Option<Doubt>,
    /// The rest is of the last version that was accepted.
    pub look: Option<Look>,
    pub next: Vec<String>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub undated: Vec<Undated>,
    /// A hash of its entries, if it has any.
    pub content: Option<u64>,
    pub rules_broken: bool,
    pub warnings: Vec<String>,
}

/// Ways to know a page again without reading it, the cheapest first.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Version {
    pub validators: Option<String>,
    pub bytes: u64,
    pub digest: Option<u64>,
    /// Under other settings, or from this time on, the same page must be read again.
    pub settings: u64,
    pub reread_at: Option<Timestamp>,
}

pub fn records(connection: &Connection, site: &str, page: i64) -> rusqlite::Result<Vec<Record>> {
    let mut query =
        connection.prepare_cached("SELECT records FROM pages WHERE site = ? AND page = ?")?;
    // Records that another version of hedgerow wrote differently are as good as none.
    let found = query.query_row((site, page), |row| Ok(row.get(0).ok())).optional()?;
    Ok(found.flatten().map(|Json(records)| records).unwrap_or_default())
}

pub fn save_records(
    connection: &Connection,
    site: &str,
    page: i64,
    records: &[Record],
) -> rusqlite::Result<()> {
    let sql = "INSERT INTO pages VALUES (?1, ?2, ?3) ON CONFLICT DO UPDATE SET records = ?3";
    connection.prepare_cached(sql)?.execute((site, page, Json(records))).map(drop)
}

pub fn forget(connection: &Connection, site: &str, page: i64) -> rusqlite::Result<()> {
    let sql = "DELETE FROM pages WHERE site = ? AND page = ?";
    connection.prepare_cached(sql)?.execute((site, page)).map(drop)
}
