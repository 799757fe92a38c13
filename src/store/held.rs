//! The page for which a site is held.

use jiff::Timestamp;
use rusqlite::{Connection, OptionalExtension, Result};

use super::columns::Instant;

#[derive(Clone, Debug)]
pub struct HeldPage {
    /// The place in the site's file of the `url` that leads here.
    pub address: u32,
    /// Its key among the site's [`super::pages`].
    pub key: i64,
    /// This and the body have no secrets, since any reader of the database can see them.
    pub url: String,
    pub charset: Option<String>,
    pub fetched_at: Timestamp,
    /// From [`super::patterns::compress`].
    pub body: Vec<u8>,
}

pub fn keep(connection: &Connection, site: &str, page: &HeldPage) -> Result<()> {
    let HeldPage { address, key, url, charset, fetched_at, body } = page;
    let row = (site, address, key, url, charset, Instant(*fetched_at), body);
    let sql = "REPLACE INTO held_pages VALUES (?, ?, ?, ?, ?, ?, ?)";
    connection.prepare_cached(sql)?.execute(row).map(drop)
}

pub fn forget(connection: &Connection, site: &str) -> Result<()> {
    connection.prepare_cached("DELETE FROM held_pages WHERE site = ?")?.execute([site]).map(drop)
}

pub fn page(connection: &Connection, site: &str) -> Result<Option<HeldPage>> {
    let sql = "SELECT address, page, url, charset, fetched_at, body FROM held_pages WHERE site = ?";
    let found = connection.query_row(sql, [site], |row| {
        let (address, key, url, charset, Instant(fetched_at), body) = row.try_into()?;
        Ok(HeldPage { address, key, url, charset, fetched_at, body })
    });
    found.optional()
}
