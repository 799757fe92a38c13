//! The numbers that are filed under each key.
//!
//! Keys are hashes, so in a plain table every new key would rewrite a page of its own. A small
//! database does not notice, but at a million sightings that doubles what a commit writes.
//!
//! A new key goes instead into its bucket's row of fresh pairs. When that has filled a page, it is
//! sorted into the bucket's older pairs, which are cut into parts of a page each. A look-up reads
//! two rows.

use std::collections::hash_map::Entry::{Occupied, Vacant};

use rusqlite::{Connection, OptionalExtension, Result, Row};
use rustc_hash::FxHashMap;

use super::{
    execute,
    numbers::{self, unpack},
};
use crate::merge::Key;

const PAIRS_A_PAGE: usize = 250;
/// The bits of a key that its bucket leaves open. A day's keys have eight buckets.
const BUCKET_BITS: u32 = 43;

/// A key and a number.
type Pair = [i64; 2];

pub struct Postings<'a> {
    connection: &'a Connection,
    /// Each bucket's fresh pairs as they are stored, sorted.
    fresh: FxHashMap<i64, Vec<Pair>>,
    /// In each bucket, the highest key that is known to come before any older pairs.
    before_older: FxHashMap<i64, i64>,
    lists: FxHashMap<Key, Vec<i64>>,
    added: Vec<Pair>,
    removed: Vec<Pair>,
}

impl<'a> Postings<'a> {
    pub fn new(connection: &'a Connection) -> Self {
        let (fresh, before_older, lists, added, removed) = Default::default();
        Self { connection, fresh, before_older, lists, added, removed }
    }

    pub fn get(&mut self, key: Key) -> Result<&[i64]> {
        Ok(self.list(key)?)
    }

    /// Takes out some sorted numbers that were stored, and puts in others.
    pub fn change(&mut self, key: Key, gone: &[i64], new: &[i64]) -> Result<()> {
        let list = self.list(key)?;
        list.retain(|number| gone.binary_search(number).is_err());
        list.extend(new);
        self.removed.extend(gone.iter().map(|&number| [key.0, number]));
        self.added.extend(new.iter().map(|&number| [key.0, number]));
        Ok(())
    }

    fn list(&mut self, key: Key) -> Result<&mut Vec<i64>> {
        let unknown = match self.lists.entry(key) {
            Occupied(known) => return Ok(known.into_mut()),
            Vacant(unknown) => unknown,
        };
        let fresh = match self.fresh.entry(bucket_of(key.0)) {
            Occupied(known) => known.into_mut(),
            Vacant(unknown) => unknown.insert(read_fresh(self.connection, bucket_of(key.0))?),
        };
        let before_older = self.before_older.entry(bucket_of(key.0)).or_insert(i64::MIN);
        let mut list = Vec::new();
        if key.0 > *before_older {
            let older = with_part(self.connection, key.0, |row| {
                let (pairs, _) = numbers::in_place(row, 1)?.as_chunks::<2>();
                list.extend(under(key, pairs, |pair| pair.map(i64::from_le_bytes)));
                Ok(())
            })?;
            *before_older = older.map_or(key.0, |()| *before_older);
        }
        list.extend(under(key, fresh, |&pair| pair));
        Ok(unknown.insert(list))
    }

    pub fn save(mut self) -> Result<()> {
        let connection = self.connection;
        self.removed.sort_unstable();
        let mut changed = Vec::new();
        for gone in self.removed.chunk_by(|a, b| a[0] == b[0]) {
            let bucket = bucket_of(gone[0][0]);
            let were_fresh = remove(self.fresh.entry(bucket).or_default(), gone);
            changed.extend((were_fresh > 0).then_some(bucket));
            if were_fresh < gone.len() {
                remove_older(connection, gone)?;
            }
        }
        for pair in self.added {
            self.fresh.entry(bucket_of(pair[0])).or_default().push(pair);
            changed.push(bucket_of(pair[0]));
        }
        changed.sort_unstable();
        changed.dedup();
        for bucket in changed {
            let mut fresh = self.fresh.remove(&bucket).unwrap_or_default();
            if fresh.len() > PAIRS_A_PAGE {
                sort_in(connection, bucket, std::mem::take(&mut fresh))?;
            }
            fresh.sort();
            if fresh.is_empty() {
                execute(connection, "DELETE FROM merge_fresh_keys WHERE bucket = ?", [bucket])?;
            } else {
                let sql = "INSERT INTO merge_fresh_keys VALUES (?1, ?2)
                    ON CONFLICT DO UPDATE SET pairs = ?2";
                execute(connection, sql, (bucket, pack(&fresh)))?;
            }
        }
        Ok(())
    }
}

fn bucket_of(key: i64) -> i64 {
    key >> BUCKET_BITS
}

fn under<T>(key: Key, sorted: &[T], read: fn(&T) -> Pair) -> impl Iterator<Item = i64> {
    let from = sorted.partition_point(|pair| read(pair)[0] < key.0);
    sorted[from..].iter().map(read).map_while(move |[own, number]| (own == key.0).then_some(number))
}

/// Says how many were there.
fn remove(pairs: &mut Vec<Pair>, gone: &[Pair]) -> usize {
    pairs.extract_if(.., |pair| gone.binary_search(pair).is_ok()).count()
}

fn read_fresh(connection: &Connection, bucket: i64) -> Result<Vec<Pair>> {
    let sql = "SELECT pairs FROM merge_fresh_keys WHERE bucket = ?";
    let found = connection.prepare_cached(sql)?.query_row([bucket], |row| unpack(row, 0));
    Ok(found.optional()?.unwrap_or_default())
}

/// Reads the part that would have a key.
fn with_part<T>(
    connection: &Connection,
    key: i64,
    read: impl FnOnce(&Row) -> Result<T>,
) -> Result<Option<T>> {
    let sql = "SELECT * FROM merge_keys WHERE first BETWEEN ? AND ? ORDER BY first DESC";
    connection.prepare_cached(sql)?.query_row([bucket_of(key) << BUCKET_BITS, key], read).optional()
}

/// `gone` are all of one key.
fn remove_older(connection: &Connection, gone: &[Pair]) -> Result<()> {
    let read = |row: &Row| Ok((row.get::<_, i64>(0)?, unpack(row, 1)?));
    let Some((first, mut pairs)) = with_part(connection, gone[0][0], read)? else { return Ok(()) };
    remove(&mut pairs, gone);
    if pairs.is_empty() {
        return execute(connection, "DELETE FROM merge_keys WHERE first = ?", [first]);
    }
    execute(connection, "UPDATE merge_keys SET pairs = ? WHERE first = ?", (pack(&pairs), first))
}

/// Cuts a bucket into parts anew, never between two pairs of one key.
fn sort_in(connection: &Connection, bucket: i64, mut pairs: Vec<Pair>) -> Result<()> {
    let range = [bucket << BUCKET_BITS, ((bucket + 1) << BUCKET_BITS) - 1];
    let sql = "DELETE FROM merge_keys WHERE first BETWEEN ? AND ? RETURNING pairs";
    for part in connection.prepare_cached(sql)?.query_map(range, |row| unpack(row, 0))? {
        pairs.extend(part?);
    }
    pairs.sort();
    let mut rest = &pairs[..];
    while let Some(&[first, _]) = rest.first() {
        let next = rest.get(PAIRS_A_PAGE).map_or(i64::MAX, |&[key, _]| key.max(first + 1));
        let (part, after) = rest.split_at(rest.partition_point(|&[key, _]| key < next));
        execute(connection, "INSERT INTO merge_keys VALUES (?, ?)", (first, pack(part)))?;
        rest = after;
    }
    Ok(())
}

fn pack(pairs: &[Pair]) -> Vec<u8> {
    numbers::pack(pairs.as_flattened().iter().copied())
}

#[cfg(test)]
mod tests {
    use std::collections::{BTreeMap, BTreeSet};

    use xxhash_rust::xxh3::xxh3_64;

    use super::*;
    use crate::store::Store;

    #[test]
    fn gives_back_what_was_filed_and_not_taken_out() {
        let folder = tempfile::tempdir().unwrap();
        let store = Store::open(&folder.path().join("events.db")).unwrap();
        let connection = store.connection();
        let key_of = |n: i64| match xxh3_64(&n.to_le_bytes()).cast_signed() {
            hash if hash % 5 == 0 => Key(7),
            hash => Key((hash % 900) << (BUCKET_BITS - 10)),
        };
        let mut model = BTreeMap::<Key, BTreeSet<i64>>::new();
        for round in 0..40 {
            let mut postings = Postings::new(connection);
            for n in round * 100..(round + 1) * 100 {
                postings.change(key_of(n), &[], &[n]).unwrap();
                model.entry(key_of(n)).or_default().insert(n);
            }
            for n in (0..round * 100).skip(round as usize).step_by(97) {
                if model.entry(key_of(n)).or_default().remove(&n) {
                    postings.change(key_of(n), &[n], &[]).unwrap();
                }
            }
            postings.save().unwrap();
        }
        let mut postings = Postings::new(connection);
        for (key, numbers) in model {
            let mut found = postings.get(key).unwrap().to_vec();
            found.sort_unstable();
            assert_eq!(found, Vec::from_iter(numbers));
        }
        let parts = super::super::ids(connection, "SELECT first FROM merge_keys", []).unwrap();
        assert!(parts.len() > 8);
    }
}
