//! The versions of each site's pattern.

use std::io::{self, Read};

use flate2::{
    Compression,
    bufread::{GzDecoder, GzEncoder},
};
use jiff::Timestamp;
use rusqlite::{Connection, OptionalExtension};
use serde::Serialize;

use super::{
    columns::{Instant, Json},
    sites,
};
use crate::listing::Pattern;

/// For each `url` of a site.
const VERSIONS_KEPT: u32 = 10;

/// A pattern to store.
#[derive(Debug)]
pub struct Learned {
    /// The place of the `url` in the site's file.
    pub address: u32,
    pub pattern: Pattern,
    pub reason: String,
    /// From [`compress`].
    pub page: Vec<u8>,
}

#[derive(Debug, Serialize)]
pub struct PatternVersion {
    pub version: u32,
    /// The place of the `url` in the site's file, from 1.
    pub url: u32,
    pub learned_at: Timestamp,
    pub in_use: bool,
    pub reason: String,
}

pub fn compress(page: &[u8]) -> Vec<u8> {
    let mut packed = Vec::new();
    // Reading from memory cannot fail.
    let _ = GzEncoder::new(page, Compression::fast()).read_to_end(&mut packed);
    packed.shrink_to_fit();
    packed
}

/// The pattern in use. One that this version of hedgerow cannot read is learned again.
pub fn current(
    connection: &Connection,
    site: &str,
    address: u32,
) -> rusqlite::Result<Option<Pattern>> {
    let sql = "SELECT template FROM patterns WHERE site = ? AND address = ?
               ORDER BY version DESC LIMIT 1";
    let found =
        connection.prepare_cached(sql)?.query_row((site, address), |row| Ok(row.get(0).ok()));
    Ok(found.optional()?.flatten().map(|Json(pattern)| pattern))
}

pub fn add(
    connection: &Connection,
    site: &str,
    learned: &Learned,
    now: Timestamp,
) -> rusqlite::Result<()> {
    let Learned { address, pattern, reason, page } = learned;
    let version = next_version(connection, site)?;
    connection.prepare_cached("INSERT INTO patterns VALUES (?, ?, ?, ?, ?, ?, ?)")?.execute((
        site,
        version,
        address,
        Instant(now),
        reason,
        Json(pattern),
        page,
    ))?;
    trim(connection, site, *address, version)
}

fn next_version(connection: &Connection, site: &str) -> rusqlite::Result<u32> {
    let sql = "SELECT coalesce(max(version), 0) + 1 FROM patterns WHERE site = ?";
    connection.prepare_cached(sql)?.query_row([site], |row| row.get(0))
}

fn trim(connection: &Connection, site: &str, address: u32, newest: u32) -> rusqlite::Result<()> {
    if newest > VERSIONS_KEPT {
        let sql = "DELETE FROM patterns WHERE rowid IN (SELECT rowid FROM patterns
            WHERE site = ? AND address = ? ORDER BY version DESC LIMIT -1 OFFSET ?)";
        connection.prepare_cached(sql)?.execute((site, address, VERSIONS_KEPT))?;
    }
    Ok(())
}

/// The oldest first.
pub fn versions(connection: &Connection, site: &str) -> rusqlite::Result<Vec<PatternVersion>> {
    let mut query = connection.prepare(
        "SELECT version, address + 1, learned_at, version = max(version) OVER (PARTITION BY address),
            reason FROM patterns WHERE site = ? ORDER BY version",
    )?;
    let versions = query.query_map([site], |row| {
        let (version, url, Instant(learned_at), in_use, reason) = row.try_into()?;
        Ok(PatternVersion { version, url, learned_at, in_use, reason })
    });
    versions?.collect()
}

/// The page that a version was learned from, byte for byte.
pub fn page(
    connection: &Connection,
    site: &str,
    version: u32,
) -> rusqlite::Result<impl Read + use<>> {
    let sql = "SELECT page FROM patterns WHERE site = ? AND version = ?";
    let packed: Vec<u8> = connection.query_row(sql, (site, version), |row| row.get(0))?;
    Ok(GzDecoder::new(io::Cursor::new(packed)))
}

/// Copies an old version as the newest, and has the next crawl read every page with it.
pub fn restore(
    connection: &Connection,
    site: &str,
    version: u32,
    now: Timestamp,
) -> rusqlite::Result<()> {
    let newest = next_version(connection, site)?;
    let address = connection.query_row(
        "INSERT INTO patterns SELECT site, ?, address, ?, 'rolled back to version ' || version,
            template, page FROM patterns WHERE site = ? AND version = ? RETURNING address",
        (newest, Instant(now), site, version),
        |row| row.get(0),
    )?;
    trim(connection, site, address, newest)?;
    let mut state = sites::load(connection, site)?.unwrap_or_default();
    state.memory.rolled_back = true;
    state.memory.pages.iter_mut().for_each(|page| page.version = None);
    sites::save(connection, site, &state, state.revision + 1).map(drop)
}
