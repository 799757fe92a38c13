//! When the daemon next crawls each site.

use jiff::Timestamp;
use rusqlite::{Connection, params};
use rustc_hash::FxHashMap;

use super::columns::Instant;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct NextCrawl {
    pub due_at: Timestamp,
    /// When the run that led to this plan began.
    pub planned_at: Timestamp,
    /// Failed runs in a row.
    pub failures: u32,
    /// Of the settings that the plan was made under.
    pub fingerprint: u64,
}

pub fn plans(connection: &Connection) -> rusqlite::Result<FxHashMap<String, NextCrawl>> {
    let mut select = connection
        .prepare("SELECT site, due_at, planned_at, failures, fingerprint FROM schedule")?;
    let plans = select.query_map([], |row| {
        let (site, Instant(due_at), Instant(planned_at), failures, fingerprint) = row.try_into()?;
        Ok((
            site,
            NextCrawl {
                due_at,
                planned_at,
                failures,
                fingerprint: i64::cast_unsigned(fingerprint),
            },
        ))
    })?;
    plans.collect()
}

/// `None` forgets the site's plan.
pub fn save(connection: &Connection, site: &str, plan: Option<NextCrawl>) -> rusqlite::Result<()> {
    let Some(NextCrawl { due_at, planned_at, failures, fingerprint }) = plan else {
        let mut delete = connection.prepare_cached("DELETE FROM schedule WHERE site = ?")?;
        return delete.execute([site]).map(drop);
    };
    let mut replace = connection.prepare_cached(
        "REPLACE INTO schedule (site, due_at, planned_at, failures, fingerprint)
         VALUES (?, ?, ?, ?, ?)",
    )?;
    let row =
        params![site, Instant(due_at), Instant(planned_at), failures, fingerprint.cast_signed()];
    replace.execute(row).map(drop)
}
