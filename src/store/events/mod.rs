//! Keeps `events` merged as sightings change.
//!
//! A change is first entered in the [`index`] of accounts: the distinct things that sightings say.
//! Then the groups of accounts that it touches are [`settle`]d: merged afresh, and written back
//! where they differ.

mod account_row;
mod clocks;
pub mod decisions;
pub mod edits;
mod index;
pub mod notices;
mod numbers;
mod postings;
pub mod review;
mod rows;
mod settle;
mod sighting;
pub mod snapshot;
pub mod venues;

use jiff::Timestamp;
use rusqlite::{Connection, OptionalExtension, Params, Result, Transaction};
use rustc_hash::FxHashSet;

use self::{index::MergeIndex, rows::RowWriter, settle::settle};
use crate::{
    merge::{Options, Sighting},
    when::Moment,
};

/// The most new sightings that are in memory at once.
const CHUNK: usize = 2000;
/// They are merged a day at a time, so that each group and each page is visited once. Quiet days go
/// together, up to about this many.
const SMALL_CHUNK: usize = 48;

/// Brings the events up to date with sightings that were added, edited or deleted.
pub fn merge_changed(
    transaction: &Transaction,
    sightings: &[i64],
    options: &Options,
    now: Timestamp,
) -> Result<()> {
    if !is_indexed_under(transaction, options)? {
        return rebuild(transaction, options, now);
    }
    let mut merger = Merger(RowWriter::new(transaction, options, now));
    merger.merge(sightings)?;
    merger.finish()
}

/// Does the work of [`merge_changed`] for sightings that come a batch at a time.
pub struct Merger<'a>(RowWriter<'a>);

impl<'a> Merger<'a> {
    pub fn new(transaction: &'a Transaction, options: &'a Options, now: Timestamp) -> Result<Self> {
        if !is_indexed_under(transaction, options)? {
            rebuild(transaction, options, now)?;
        }
        Ok(Self(RowWriter::new(transaction, options, now)))
    }

    pub fn merge(&mut self, sightings: &[i64]) -> Result<()> {
        let RowWriter { connection, options, .. } = self.0;
        let mut sightings = sightings.to_vec();
        sightings.sort_unstable();
        sightings.dedup();
        // Edits go in one pass, since the index no longer describes them. New sightings can wait.
        let mut index = MergeIndex::new(connection, options);
        let (mut edited, mut new) = (Vec::new(), Vec::new());
        let newest = newest_merged(connection)?;
        for id in sightings {
            if id <= newest && index.remove(id)? { &mut edited } else { &mut new }.push(id);
        }
        let mut chunks = by_days(connection, new)?.into_iter();
        edited.extend(chunks.next().unwrap_or_default());
        index.add(&edited)?;
        settle(index, &[], &mut self.0)?;
        for chunk in chunks {
            let mut index = MergeIndex::new(connection, options);
            index.add(&chunk)?;
            settle(index, &[], &mut self.0)?;
        }
        Ok(())
    }

    /// The same, for sightings that are still at hand, and in order of their days.
    pub fn merge_at_hand(&mut self, mut sightings: Vec<Sighting>) -> Result<()> {
        let RowWriter { connection, options, .. } = self.0;
        let mut newest = newest_merged(connection)?;
        // A new sighting has the highest id so far. Any other is an edit, perhaps of a new one.
        let is_edit = |sighting: &mut Sighting| {
            let is_new = sighting.id > newest;
            newest = newest.max(sighting.id);
            !is_new
        };
        let edited: Vec<_> = sightings.extract_if(.., is_edit).map(|it| it.id).collect();
        let is_edited: FxHashSet<_> = edited.iter().collect();
        sightings.retain(|sighting| !is_edited.contains(&sighting.id));
        self.merge(&edited)?;
        let day = |sighting: &Sighting| sighting.record.starts_at.date();
        let sizes = chunk_sizes(sightings.chunk_by(|a, b| day(a) == day(b)).map(<[_]>::len));
        let mut sightings = sightings.into_iter();
        for size in sizes {
            let mut index = MergeIndex::new(connection, options);
            index.add_new(sightings.by_ref().take(size))?;
            settle(index, &[], &mut self.0)?;
        }
        Ok(())
    }

    pub fn finish(self) -> Result<()> {
        self.0.venues.finish()
    }
}

fn by_days(connection: &Connection, sightings: Vec<i64>) -> Result<Vec<Vec<i64>>> {
    if sightings.len() <= SMALL_CHUNK {
        return Ok(vec![sightings]);
    }
    let mut start_of = connection.prepare_cached("SELECT starts_at FROM sightings WHERE id = ?")?;
    let mut dated = Vec::with_capacity(sightings.len());
    for id in sightings {
        let start = start_of.query_row([id], |row| row.get(0)).optional()?;
        dated.push((start.map(Moment::date), id));
    }
    dated.sort_unstable();
    let sizes = chunk_sizes(dated.chunk_by(|a, b| a.0 == b.0).map(<[_]>::len));
    let mut ids = dated.into_iter().map(|(_, id)| id);
    Ok(sizes.into_iter().map(|size| ids.by_ref().take(size).collect()).collect())
}

/// How many sightings to merge at a time, given how many each day has.
fn chunk_sizes(days: impl Iterator<Item = usize>) -> Vec<usize> {
    let mut sizes: Vec<usize> = Vec::new();
    for size in days.flat_map(|day| (0..day).step_by(CHUNK).map(move |done| CHUNK.min(day - done)))
    {
        match sizes.last_mut().filter(|last| **last + size <= SMALL_CHUNK) {
            Some(last) => *last += size,
            None => sizes.push(size),
        }
    }
    sizes
}

/// A sighting with a higher id has never been merged.
pub(super) fn newest_merged(connection: &Connection) -> Result<i64> {
    let sql = "SELECT coalesce(max(sighting_id), 0) FROM merge_members";
    connection.prepare_cached(sql)?.query_row([], |row| row.get(0))
}

/// Merges every sighting afresh. Events that come out the same keep their ids and rows.
pub fn rebuild(transaction: &Transaction, options: &Options, now: Timestamp) -> Result<()> {
    transaction.execute_batch(
        "DELETE FROM merge_rules; DELETE FROM merge_accounts;
         DELETE FROM merge_members; DELETE FROM merge_keys; DELETE FROM merge_fresh_keys;",
    )?;
    transaction.execute("INSERT INTO merge_rules VALUES (?)", [options.fingerprint()])?;
    let mut writer = RowWriter::new(transaction, options, now);
    writer.venues.start_afresh()?;
    for chunk in ids(transaction, "SELECT id FROM sightings ORDER BY starts_at", [])?.chunks(CHUNK)
    {
        let mut index = MergeIndex::new(transaction, options);
        index.add(chunk)?;
        index.save()?;
    }
    for chunk in ids(transaction, "SELECT id FROM merge_accounts ORDER BY id", [])?.chunks(CHUNK) {
        let mut index = MergeIndex::new(transaction, options);
        index.touch_unsettled(chunk)?;
        settle(index, &[], &mut writer)?;
    }
    // The votes were kept, so that no event was split while they were being counted again.
    let voters = ids(transaction, "SELECT DISTINCT group_id FROM merge_votes", [])?;
    settle::settle_groups(&voters, &mut writer)?;
    let unseen = "SELECT id FROM events
        WHERE NOT EXISTS (SELECT 1 FROM sightings WHERE event_id = events.id)";
    ids(transaction, unseen, [])?.into_iter().try_for_each(|id| rows::erase(transaction, id))?;
    writer.venues.finish()?;
    venues::delete_unused(transaction)
}

fn is_indexed_under(connection: &Connection, options: &Options) -> Result<bool> {
    let mut statement = connection.prepare_cached("SELECT fingerprint FROM merge_rules")?;
    Ok(statement.query_row([], |row| row.get(0)).optional()? == Some(options.fingerprint()))
}

/// The event that an id stands for now: itself, or the one that it was merged into.
pub fn resolve(connection: &Connection, id: i64) -> Result<Option<i64>> {
    let sql = "SELECT event_id FROM event_redirects WHERE id = ?1
        UNION ALL SELECT event_id FROM sightings WHERE event_id = ?1 LIMIT 1";
    Ok(ids(connection, sql, [id])?.pop())
}

fn ids(connection: &Connection, sql: &str, parameters: impl Params) -> Result<Vec<i64>> {
    connection.prepare_cached(sql)?.query_map(parameters, |row| row.get(0))?.collect()
}

fn execute(connection: &Connection, sql: &str, parameters: impl Params) -> Result<()> {
    connection.prepare_cached(sql)?.execute(parameters).map(drop)
}
