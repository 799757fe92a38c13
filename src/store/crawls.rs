//! The log of crawls.

use jiff::Timestamp;
use rusqlite::Connection;
use serde::{Deserialize, Serialize};

use super::columns::{Instant, VariantName};
use crate::drift::Verdict;

/// For each site.
const ENTRIES_KEPT: i64 = 50;

/// How many sightings a crawl touched.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
pub struct ChangeCounts {
    pub added: u32,
    pub changed: u32,
    /// No longer listed, whether past or still to come.
    pub missing: u32,
    pub withdrawn: u32,
}

impl ChangeCounts {
    pub fn any(self) -> bool {
        self != Self::default()
    }
}

/// What read a crawl's web pages. Where they differ, the last of these is logged.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum ReadBy {
    Pattern,
    Rules,
    Discovery,
}

impl std::fmt::Display for ReadBy {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        self.serialize(f)
    }
}

#[derive(Debug, Serialize)]
pub struct LoggedCrawl {
    pub crawled_at: Timestamp,
    pub verdict: Verdict,
    pub reason: Option<String>,
    pub read_by: Option<ReadBy>,
    /// How many events the site listed afterwards.
    pub listed: u32,
    #[serde(flatten)]
    pub changes: ChangeCounts,
}

pub fn log(
    connection: &Connection,
    site: &str,
    revision: i64,
    entry: &LoggedCrawl,
) -> rusqlite::Result<()> {
    let ChangeCounts { added, changed, missing, withdrawn } = entry.changes;
    connection
        .prepare_cached("REPLACE INTO crawls VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)")?
        .execute((
            site,
            revision,
            Instant(entry.crawled_at),
            VariantName(entry.verdict),
            &entry.reason,
            entry.listed,
            added,
            changed,
            missing,
            withdrawn,
            entry.read_by.map(VariantName),
        ))?;
    if revision > ENTRIES_KEPT {
        let sql = "DELETE FROM crawls WHERE site = ?1 AND revision <= (SELECT revision FROM crawls
            WHERE site = ?1 ORDER BY revision DESC LIMIT 1 OFFSET ?2)";
        connection.prepare_cached(sql)?.execute((site, ENTRIES_KEPT))?;
    }
    Ok(())
}

/// The oldest first.
pub fn of(connection: &Connection, site: &str) -> rusqlite::Result<Vec<LoggedCrawl>> {
    let mut query = connection.prepare_cached(
        "SELECT crawled_at, verdict, reason, listed, added, changed, missing, withdrawn, read_by
         FROM crawls WHERE site = ? ORDER BY revision",
    )?;
    let entries = query.query_map([site], |row| {
        let (
            Instant(crawled_at),
            VariantName(verdict),
            reason,
            listed,
            added,
            changed,
            missing,
            withdrawn,
            read_by,
        ) = row.try_into()?;
        let changes = ChangeCounts { added, changed, missing, withdrawn };
        let read_by = Option::map(read_by, |VariantName(read_by)| read_by);
        Ok(LoggedCrawl { crawled_at, verdict, reason, read_by, listed, changes })
    });
    entries?.collect()
}
