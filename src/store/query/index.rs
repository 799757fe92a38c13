//! The search index, which trails the events.
//!
//! A search reads the events that the index has yet to take in, so it is never out of date, only
//! slower while the index is far behind.

use jiff::civil::Date;
use rusqlite::{Connection, Result, Transaction};
use xxhash_rust::xxh3::xxh3_64;

use super::{
    ListPosition,
    event::{self, Event},
    position::LARGEST_ID,
};
use crate::{
    filter::text::{self, IndexTerm},
    when::Moment,
};

/// Events in memory at once.
const BATCH: i64 = 4000;

/// The ids of the events that the index does not describe.
pub(super) const UNINDEXED: &str = "SELECT event_id FROM search_backlog
    UNION ALL SELECT id FROM events WHERE id > (SELECT event_id FROM search_progress)";

/// Whether more than so many events wait to be indexed.
pub fn is_behind_by(connection: &Connection, events: u32) -> Result<bool> {
    connection.prepare_cached(&format!("{UNINDEXED} LIMIT 1 OFFSET ?"))?.exists([events])
}

/// Notes an event that is back under its old id. A trigger for this would slow every insert.
pub(in crate::store) fn note_return(connection: &Connection, id: i64) -> Result<()> {
    let sql = "INSERT OR IGNORE INTO search_backlog SELECT id, first_day, last_day, starts_unix
        FROM events WHERE id = ? AND id <= (SELECT event_id FROM search_progress)";
    connection.prepare_cached(sql)?.execute([id]).map(drop)
}

/// Indexes one batch, and says how many events that was.
pub fn catch_up(transaction: &Transaction) -> Result<usize> {
    let mut take = transaction.prepare_cached(
        "DELETE FROM search_backlog WHERE event_id IN (SELECT event_id FROM search_backlog LIMIT ?)
         RETURNING event_id, first_day, last_day, starts_unix",
    )?;
    let changed: Vec<(i64, Moment, Moment, i64)> =
        take.query_map([BATCH], |row| row.try_into())?.collect::<Result<_>>()?;
    let mut new = transaction.prepare_cached(&format!(
        "SELECT {} FROM events WHERE id > (SELECT event_id FROM search_progress) AND id <= ?
         ORDER BY id LIMIT ?",
        event::COLUMNS
    ))?;
    let mut events: Vec<_> =
        new.query_map([LARGEST_ID, BATCH], Event::from_row)?.collect::<Result<_>>()?;
    let count = changed.len() + events.len();
    if let Some(last) = events.last() {
        transaction.execute("UPDATE search_progress SET event_id = ?", [last.id])?;
    }

    let mut writes = Vec::new();
    for (id, first, last, starts_unix) in changed {
        writes.extend(keys(id, first.date(), last.date(), starts_unix).map(|key| (key, None)));
        events.extend(event::without_sources(transaction, id)?);
    }
    for event in &events {
        let keys = keys(event.id, event.first_day, event.last_day, event.starts_unix);
        writes.extend(keys.map(|key| (key, Some(terms_of(event)))));
    }
    // FTS5 starts a new segment whenever a rowid is lower than the one before.
    writes.sort_unstable();
    let mut delete = transaction.prepare_cached("DELETE FROM search_index WHERE rowid = ?")?;
    let mut insert =
        transaction.prepare_cached("INSERT INTO search_index (rowid, terms) VALUES (?, ?)")?;
    for (key, terms) in writes {
        match terms {
            None => delete.execute([key])?,
            Some(terms) => insert.execute((key, terms))?,
        };
    }
    Ok(count)
}

fn terms_of(event: &Event) -> String {
    let tags = event.tags.iter().map(|tag| tag_term(&tag.to_lowercase()));
    let terms = tags.chain(event.venue_id.map(venue_term));
    terms.fold(text::indexed(event.texts()), |all, term| all + " " + &term)
}

/// A tag's term and a venue's are longer than any indexed word, so they are never taken for one.
pub(super) fn tag_term(lower_case: &str) -> String {
    format!("0t{:08x}", xxh3_64(lower_case.as_bytes()) >> 32)
}

pub(super) fn venue_term(id: i64) -> String {
    format!("0v{id:08}")
}

/// An event of several days is found both where it starts and while it runs.
fn keys(id: i64, first_day: Date, last_day: Date, starts_unix: i64) -> impl Iterator<Item = i64> {
    let running = (last_day > first_day).then_some(ListPosition::Running { last_day, id });
    running
        .into_iter()
        .chain([ListPosition::starting(first_day, starts_unix, id)])
        .map(ListPosition::key)
}

/// An FTS5 query for all of some terms. They hold only letters and digits, so quotes suffice.
pub(super) fn all_of<'a>(terms: impl Iterator<Item = IndexTerm<'a>>) -> Option<String> {
    let quoted = terms.map(|term| match term {
        IndexTerm::Whole(word) => format!("\"{word}\""),
        IndexTerm::Prefix(beginning) => format!("\"{beginning}\"*"),
    });
    quoted.reduce(|all, term| all + " AND " + &term)
}
