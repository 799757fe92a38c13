//! Which sightings give which account, and which accounts have which key.
//!
//! An `Index` reads rows as it needs them, changes them in memory, and writes each back once.

use std::collections::hash_map::Entry::{Occupied, Vacant};

use rusqlite::{Connection, OptionalExtension, Result, Row};
use rustc_hash::FxHashMap;

use super::{execute, ids, sighting};
use crate::merge::{Account, CROWD, Key, Options};

/// The group of an account that matches no other.
pub const ALONE: i64 = 0;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Member {
    site: i64,
    pub sighting: i64,
    pub event: Option<i64>,
}

/// An account's row.
#[derive(Default)]
pub struct Entry {
    /// Sorted, so that the first, which stands for them all, is the same in any order of crawling.
    pub members: Vec<Member>,
    pub keys: Vec<Key>,
    pub group: Option<i64>,
    /// It may match accounts outside its group.
    pub must_search: bool,
    pub is_changed: bool,
    pub is_new: bool,
}

struct Postings {
    accounts: Vec<i64>,
    is_changed: bool,
}

pub struct Index<'a> {
    pub connection: &'a Connection,
    pub options: &'a Options,
    pub entries: FxHashMap<i64, Entry>,
    pub accounts: FxHashMap<i64, Account>,
    postings: FxHashMap<Key, Postings>,
    /// The accounts whose events may be wrong now.
    pub touched: Vec<i64>,
    /// The events that sightings were taken from.
    pub left: Vec<i64>,
}

impl<'a> Index<'a> {
    pub fn new(connection: &'a Connection, options: &'a Options) -> Self {
        Self {
            connection,
            options,
            entries: FxHashMap::default(),
            accounts: FxHashMap::default(),
            postings: FxHashMap::default(),
            touched: Vec::new(),
            left: Vec::new(),
        }
    }

    /// Takes a sighting out, and says whether it was in. [`Self::add`] must follow.
    pub fn remove(&mut self, sighting: i64) -> Result<bool> {
        let sql = "SELECT account_id FROM merge_members WHERE sighting_id = ?";
        let Some(id) = ids(self.connection, sql, [sighting])?.pop() else { return Ok(false) };
        let entry = self.entry(id)?;
        let gone = entry.members.extract_if(.., |member| member.sighting == sighting).next();
        // That a site gives both accounts may have been all that kept this one from another.
        (entry.is_changed, entry.must_search) = (true, true);
        self.left.extend(gone.and_then(|member| member.event));
        self.touched.push(id);
        Ok(true)
    }

    /// Enters sightings as they are now, if they still exist.
    pub fn add(&mut self, sightings: &[i64]) -> Result<()> {
        for &id in sightings {
            let Some((sighting, event)) = sighting::load(self.connection, id)? else {
                execute(self.connection, "DELETE FROM merge_members WHERE sighting_id = ?", [id])?;
                execute(
                    self.connection,
                    "DELETE FROM merge_decisions WHERE sighting_id = ?",
                    [id],
                )?;
                continue;
            };
            let account = Account::new(sighting, self.options);
            execute(self.connection, "REPLACE INTO merge_members VALUES (?, ?)", [id, account.id])?;
            let member = Member { site: account.sites[0], sighting: id, event };
            let entry = self.entry(account.id)?;
            let rank = entry.members.partition_point(|other| *other < member);
            entry.members.insert(rank, member);
            entry.is_changed = true;
            if entry.keys.is_empty() {
                (entry.keys, entry.is_new, entry.must_search) = (account.keys(), true, true);
            }
            self.touched.push(account.id);
            if rank == 0 {
                self.accounts.insert(account.id, account);
            }
        }
        self.touched.sort_unstable();
        self.touched.dedup();
        for (id, account) in &mut self.accounts {
            account.sites = self.entries.get(id).map(Entry::sites).unwrap_or_default();
        }
        self.post_keys()
    }

    /// Lists new accounts under their keys, and unlists those that no sighting gives any more.
    fn post_keys(&mut self) -> Result<()> {
        let mut changes = Vec::new();
        for &id in &self.touched {
            let entry =
                self.entries.get(&id).filter(|entry| entry.is_new || entry.members.is_empty());
            changes.extend(
                entry
                    .iter()
                    .flat_map(|entry| entry.keys.iter().map(|&key| (key, entry.is_new, id))),
            );
        }
        changes.sort_unstable();
        self.postings.reserve(changes.len());
        for changes in changes.chunk_by(|a, b| a.0 == b.0) {
            let key = changes[0].0;
            let postings = self.postings(key)?;
            let was_crowded = postings.accounts.len() > CROWD;
            let (gone, new) = changes.split_at(changes.partition_point(|&(_, is_new, _)| !is_new));
            postings.accounts.retain(|&id| gone.binary_search(&(key, false, id)).is_err());
            let others = postings.accounts.len();
            postings.accounts.extend(new.iter().map(|&(_, _, id)| id));
            postings.is_changed = true;
            if was_crowded != (postings.accounts.len() > CROWD) {
                let affected = postings.accounts[..others].to_vec();
                for id in affected {
                    self.entry(id)?.must_search = true;
                    self.touched.push(id);
                }
            }
        }
        Ok(())
    }

    pub fn touch_unsettled(&mut self, accounts: &[i64]) -> Result<()> {
        for &id in accounts {
            if self.entry(id)?.group.is_none() {
                self.touched.push(id);
            }
        }
        Ok(())
    }

    /// An account's row, which is empty if there is none.
    pub fn entry(&mut self, id: i64) -> Result<&mut Entry> {
        match self.entries.entry(id) {
            Occupied(known) => Ok(known.into_mut()),
            Vacant(unknown) => {
                let sql = "SELECT group_id, members, keys FROM merge_accounts WHERE id = ?";
                let entry =
                    self.connection.prepare_cached(sql)?.query_row([id], Entry::read).optional()?;
                Ok(unknown.insert(entry.unwrap_or_default()))
            }
        }
    }

    /// The accounts that were in a group.
    pub fn group(&mut self, group: i64) -> Result<Vec<i64>> {
        let sql = "SELECT group_id, members, keys, id FROM merge_accounts
            WHERE group_id = ? AND group_id < 0";
        let mut statement = self.connection.prepare_cached(sql)?;
        let read = |row: &Row| {
            let id = row.get(3)?;
            if let Vacant(unknown) = self.entries.entry(id) {
                unknown.insert(Entry::read(row)?);
            }
            Ok(id)
        };
        statement.query_map([group], read)?.collect()
    }

    /// Makes sure that `accounts` has an account, unless no sighting gives it.
    pub fn load(&mut self, id: i64) -> Result<()> {
        if self.accounts.contains_key(&id) {
            return Ok(());
        }
        let entry = self.entry(id)?;
        let (first, sites) = (entry.members.first().copied(), entry.sites());
        if let Some(first) = first
            && let Some((sighting, _)) = sighting::load(self.connection, first.sighting)?
        {
            let mut account = Account::new(sighting, self.options);
            (account.id, account.sites) = (id, sites);
            self.accounts.insert(id, account);
        }
        Ok(())
    }

    pub fn accounts_with(&mut self, key: Key) -> Result<&[i64]> {
        Ok(&self.postings(key)?.accounts)
    }

    fn postings(&mut self, key: Key) -> Result<&mut Postings> {
        match self.postings.entry(key) {
            Occupied(known) => Ok(known.into_mut()),
            Vacant(unknown) => {
                let sql = "SELECT accounts FROM merge_keys WHERE key = ?";
                let mut statement = self.connection.prepare_cached(sql)?;
                let accounts = statement.query_row([key.0], |row| unpack(row, 0)).optional()?;
                Ok(unknown
                    .insert(Postings { accounts: accounts.unwrap_or_default(), is_changed: false }))
            }
        }
    }

    /// Writes what changed, in the order of the tables.
    pub fn save(self) -> Result<()> {
        let connection = self.connection;
        let mut postings: Vec<_> =
            self.postings.into_iter().filter(|(_, list)| list.is_changed).collect();
        postings.sort_unstable_by_key(|&(key, _)| key);
        let mut write_key = connection.prepare_cached("REPLACE INTO merge_keys VALUES (?, ?)")?;
        for (Key(key), Postings { accounts, .. }) in postings {
            if accounts.is_empty() {
                execute(connection, "DELETE FROM merge_keys WHERE key = ?", [key])?;
            } else {
                write_key.execute((key, pack(accounts)))?;
            }
        }
        let mut entries: Vec<_> =
            self.entries.iter().filter(|(_, entry)| entry.is_changed).collect();
        entries.sort_unstable_by_key(|&(id, _)| id);
        for (id, entry) in entries {
            if entry.members.is_empty() {
                execute(connection, "DELETE FROM merge_accounts WHERE id = ?", [id])?;
                continue;
            }
            let members = entry
                .members
                .iter()
                .flat_map(|member| [member.site, member.sighting, member.event.unwrap_or(0)]);
            let row = (id, entry.group, pack(members), pack(entry.keys.iter().map(|key| key.0)));
            execute(connection, "REPLACE INTO merge_accounts VALUES (?, ?, ?, ?)", row)?;
        }
        Ok(())
    }
}

impl Entry {
    fn read(row: &Row) -> Result<Self> {
        let member = |&[site, sighting, event]: &[i64; 3]| Member {
            site,
            sighting,
            event: (event != 0).then_some(event),
        };
        Ok(Self {
            group: row.get(0)?,
            members: unpack(row, 1)?.as_chunks().0.iter().map(member).collect(),
            keys: unpack(row, 2)?.into_iter().map(Key).collect(),
            ..Self::default()
        })
    }

    fn sites(&self) -> Vec<i64> {
        let mut sites: Vec<_> = self.members.iter().map(|member| member.site).collect();
        sites.dedup();
        sites
    }
}

fn pack(numbers: impl IntoIterator<Item = i64>) -> Vec<u8> {
    numbers.into_iter().map(i64::to_le_bytes).collect::<Vec<_>>().into_flattened()
}

fn unpack(row: &Row, column: usize) -> Result<Vec<i64>> {
    let (numbers, _) = row.get_ref(column)?.as_blob()?.as_chunks();
    Ok(numbers.iter().copied().map(i64::from_le_bytes).collect())
}
