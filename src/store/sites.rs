//! Each site's row.

use jiff::{Timestamp, civil::Date, tz::TimeZone};
use rusqlite::{Connection, OptionalExtension, Row};
use serde::{Deserialize, Serialize};

use super::{
    columns::{Instant, Json, VariantName},
    pages::Page,
};
use crate::drift::{Alerted, Ground, Health, RecordDigest, Verdict};

/// A site as its last crawl left it.
#[derive(Clone, Debug, Default)]
pub struct State {
    pub timezone: String,
    pub priority: i32,
    pub confirmed_at: Option<Timestamp>,
    pub last: Option<LastCrawl>,
    pub revision: i64,
    pub memory: Memory,
}

#[derive(Clone, Debug)]
pub struct LastCrawl {
    pub health: Health,
    pub health_since: Timestamp,
    pub verdict: Verdict,
    pub reason: Option<String>,
    pub crawled_at: Timestamp,
    pub failures: u32,
}

/// What one crawl leaves for the next. It is part of the database's format: a new field needs a
/// default, and any other change a migration.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Memory {
    pub pages: Vec<Page>,
    /// The listed sightings are just what `pages` hold, so nothing is to do while they stay so.
    pub settled: bool,
    /// Hashes of the settings, and of the examples among them, when records were last stored.
    pub settings: u64,
    pub examples: u64,
    pub listed: usize,
    /// The last day of any listed event, and when an event was last added.
    pub last_day: Option<Date>,
    pub grew_at: Option<Timestamp>,
    /// Why the site is held.
    pub ground: Option<Ground>,
    /// The host asked for no request before this.
    pub retry_at: Option<Timestamp>,
    /// When a detail page is next to be fetched.
    pub details_due_at: Option<Timestamp>,
    pub rolled_back: bool,
    pub warnings: Vec<String>,
    pub watch: Alerted,
    /// When a listing that is gone or quiet was last looked for, and where it was found.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub searched_at: Option<Timestamp>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub moved_to: Option<String>,
    /// The pages that have gone back to an older version, and when one last came forward again.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub old_copies: Vec<OldCopy>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub cache_seen_at: Option<Timestamp>,
    /// How many upcoming events the list has lately shrunk by, and when it last shrank.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub losses: Option<(usize, Timestamp)>,
    /// An earlier memory could not be read, and no crawl has been trusted since.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub was_lost: bool,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct OldCopy {
    pub page: i64,
    pub since: Timestamp,
    /// A hash of the entries that it had then.
    #[serde(default)]
    pub entries: u32,
    /// An entry of the newer version, by which its return is known.
    pub lacks: Option<RecordDigest>,
}

/// The part of a memory that tells how its site is doing, which is quicker to read.
#[derive(Default, Deserialize)]
struct Outline {
    listed: usize,
    warnings: Vec<String>,
    moved_to: Option<String>,
}

macro_rules! select {
    ($rest:literal) => {
        concat!(
            "SELECT timezone, priority, confirmed_at, revision, memory, crawled_at, verdict, reason,
                health, health_since, failures ",
            $rest
        )
    };
}

fn from_row(row: &Row, memory: Memory) -> rusqlite::Result<State> {
    let last = |Instant(crawled_at)| -> rusqlite::Result<_> {
        Ok(LastCrawl {
            crawled_at,
            verdict: row.get::<_, VariantName<_>>(6)?.0,
            reason: row.get(7)?,
            health: row.get::<_, VariantName<_>>(8)?.0,
            health_since: row.get::<_, Instant>(9)?.0,
            failures: row.get(10)?,
        })
    };
    Ok(State {
        timezone: row.get(0)?,
        priority: row.get(1)?,
        confirmed_at: row.get::<_, Option<Instant>>(2)?.map(|instant| instant.0),
        revision: row.get(3)?,
        memory,
        last: row.get::<_, Option<Instant>>(5)?.map(last).transpose()?,
    })
}

fn memory_in(row: &Row) -> rusqlite::Result<Memory> {
    // A site that was only imported has none to lose.
    let was_lost = row.get::<_, Option<Instant>>(5)?.is_some();
    Ok(row.get(4).map_or_else(|_| Memory { was_lost, ..Memory::default() }, |Json(memory)| memory))
}

pub fn load(connection: &Connection, name: &str) -> rusqlite::Result<Option<State>> {
    connection
        .prepare_cached(select!("FROM sites WHERE name = ?"))?
        .query_row([name], |row| from_row(row, memory_in(row)?))
        .optional()
}

/// Visits every site, with the time at which the daemon means to crawl it next. Of its memory
/// there is only the [`Outline`].
pub fn each(
    connection: &Connection,
    mut visit: impl FnMut(String, State, Option<Timestamp>),
) -> rusqlite::Result<()> {
    let sql = select!(", name, (SELECT due_at FROM schedule WHERE site = name) FROM sites");
    let mut statement = connection.prepare(sql)?;
    let mut rows = statement.query([])?;
    while let Some(row) = rows.next()? {
        let Outline { listed, warnings, moved_to } =
            row.get(4).map(|Json(outline)| outline).unwrap_or_default();
        let state = from_row(row, Memory { listed, warnings, moved_to, ..Memory::default() })?;
        visit(row.get(11)?, state, row.get::<_, Option<Instant>>(12)?.map(|due| due.0));
    }
    Ok(())
}

pub fn any_crawled(connection: &Connection) -> rusqlite::Result<bool> {
    connection.prepare("SELECT 1 FROM sites WHERE crawled_at IS NOT NULL")?.exists([])
}

/// Saves a state as a revision, unless the row has left the state's own, and says whether it did.
pub fn save(
    connection: &Connection,
    name: &str,
    state: &State,
    revision: i64,
) -> rusqlite::Result<bool> {
    let sql = "INSERT INTO sites (name, timezone, priority, confirmed_at, revision, memory,
            crawled_at, verdict, reason, health, health_since, failures)
        SELECT ?1, ?2, ?3, ?4, ?5, ?6, ?7, ?8, ?9, ?10, ?11, ?12
        WHERE ?13 = 0 OR EXISTS (SELECT 1 FROM sites WHERE name = ?1)
        ON CONFLICT DO UPDATE SET timezone = ?2, priority = ?3, confirmed_at = ?4, revision = ?5,
            memory = ?6, crawled_at = ?7, verdict = ?8, reason = ?9, health = ?10,
            health_since = ?11, failures = ?12
        WHERE revision = ?13";
    let last = state.last.as_ref();
    let written = connection.prepare_cached(sql)?.execute((
        name,
        &state.timezone,
        state.priority,
        state.confirmed_at.map(Instant),
        revision,
        Json(&state.memory),
        last.map(|last| Instant(last.crawled_at)),
        last.map(|last| VariantName(last.verdict)),
        last.and_then(|last| last.reason.as_deref()),
        last.map(|last| VariantName(last.health)),
        last.map(|last| Instant(last.health_since)),
        last.map_or(0, |last| last.failures),
        state.revision,
    ))?;
    Ok(written > 0)
}

/// Notes that records of a site are being imported. A site that has a file keeps its settings.
pub fn note_import(
    connection: &Connection,
    name: &str,
    zone: &TimeZone,
    now: Timestamp,
) -> rusqlite::Result<()> {
    connection
        .prepare_cached(
            "INSERT INTO sites (name, timezone, confirmed_at) VALUES (?1, ?2, ?3)
             ON CONFLICT DO UPDATE SET revision = revision + 1,
                timezone = iif(crawled_at IS NULL, ?2, timezone),
                confirmed_at = iif(crawled_at IS NULL, ?3, confirmed_at)",
        )?
        .execute((name, zone_name(zone), Instant(now)))?;
    Ok(())
}

/// Stores what a site's file says besides its zone and priority.
pub fn describe(
    connection: &Connection,
    name: &str,
    url_hash: i64,
    display_name: Option<&str>,
) -> rusqlite::Result<()> {
    let sql = "UPDATE sites SET url_hash = ?, display_name = ? WHERE name = ?";
    connection.prepare_cached(sql)?.execute((url_hash, display_name, name)).map(drop)
}

/// The tables that have a `site` column.
pub(super) fn tables(connection: &Connection) -> rusqlite::Result<Vec<String>> {
    // Users may keep tables of their own beside ours.
    let ours = super::migrations::ALL.concat();
    let sql = "SELECT t.name FROM sqlite_schema AS t, pragma_table_info(t.name) AS c
        WHERE t.type = 'table' AND c.name = 'site' AND instr(?, 'TABLE ' || t.name || ' (')";
    connection.prepare(sql)?.query_map([ours], |row| row.get(0))?.collect()
}

pub fn zone_name(zone: &TimeZone) -> &str {
    zone.iana_name().unwrap_or("UTC")
}
