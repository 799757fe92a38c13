//! What is remembered of each listing page.

use jiff::{Timestamp, civil::Date};
use rusqlite::{Connection, OptionalExtension};
use serde::{Deserialize, Serialize};
use url::Url;

use super::columns::Json;
use crate::{
    drift::{Doubt, Fingerprint},
    event::Record,
    extract::Undated,
};

/// The part that every crawl needs, which is kept in the site's row.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Page {
    /// A hash of the address, which may hold a secret.
    pub key: i64,
    /// The last version that was fetched, and why it was held, if it was.
    pub version: Option<PageVersion>,
    pub doubt: Option<Doubt>,
    /// The rest is of the last version that was accepted.
    #[serde(rename = "look")]
    pub fingerprint: Option<Fingerprint>,
    pub next: Vec<String>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub undated: Vec<Undated>,
    /// A hash of its entries, if it has any.
    pub content: Option<u64>,
    /// What "today" meant in each entry that said so.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub first_seen: Vec<(u64, Date)>,
    /// Only its events' own pages say whether they are cancelled.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub hides_status: bool,
    pub rules_broken: bool,
    pub warnings: Vec<String>,
}

impl Page {
    pub fn next_urls(&self) -> Vec<Url> {
        self.next.iter().filter_map(|url| url.parse().ok()).collect()
    }
}

/// What is kept of a page that was read.
pub struct Read {
    pub key: i64,
    pub records: Option<Vec<Record>>,
    pub memo: Option<Vec<u8>>,
}

/// Ways to know a page again without reading it, the cheapest first.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct PageVersion {
    pub validators: Option<String>,
    pub bytes: u64,
    pub digest: Option<u64>,
    /// Under other settings, or from this time on, the same page must be read again.
    pub settings: u64,
    pub reread_at: Option<Timestamp>,
}

pub fn records(connection: &Connection, site: &str, page: i64) -> rusqlite::Result<Vec<Record>> {
    Ok(records_if_readable(connection, site, page)?.unwrap_or_default())
}

pub fn records_if_readable(
    connection: &Connection,
    site: &str,
    page: i64,
) -> rusqlite::Result<Option<Vec<Record>>> {
    let mut query =
        connection.prepare_cached("SELECT records FROM pages WHERE site = ? AND page = ?")?;
    let found = query.query_row((site, page), |row| Ok(row.get(0).ok())).optional()?;
    Ok(found.flatten().map(|Json(records)| records))
}

pub fn memo(connection: &Connection, site: &str, page: i64) -> rusqlite::Result<Option<Vec<u8>>> {
    let mut query =
        connection.prepare_cached("SELECT memo FROM pages WHERE site = ? AND page = ?")?;
    Ok(query.query_row((site, page), |row| row.get(0)).optional()?.flatten())
}

pub fn save(connection: &Connection, site: &str, page: &Read) -> rusqlite::Result<()> {
    let (records, memo) = (page.records.as_ref().map(Json), page.memo.as_ref());
    if records.is_none() && memo.is_none() {
        return forget(connection, site, page.key);
    }
    let sql = "INSERT INTO pages (site, page, records, memo) VALUES (?1, ?2, ?3, ?4)
        ON CONFLICT DO UPDATE SET records = ?3, memo = ?4";
    connection.prepare_cached(sql)?.execute((site, page.key, records, memo)).map(drop)
}

pub fn forget(connection: &Connection, site: &str, page: i64) -> rusqlite::Result<()> {
    let sql = "DELETE FROM pages WHERE site = ? AND page = ?";
    connection.prepare_cached(sql)?.execute((site, page)).map(drop)
}
