//! Which sightings give which account, and which accounts have which key.
//!
//! A `MergeIndex` reads rows as it needs them, changes them in memory, and writes each back once.

use std::collections::hash_map::Entry::{Occupied, Vacant};

use rusqlite::{Connection, Result, Row};
use rustc_hash::{FxHashMap, FxHashSet};

use super::{
    account_row::{AccountRow, Member},
    execute, ids,
    postings::Postings,
    sighting,
};
use crate::merge::{Account, AccountReader, AccountStore, CROWD, Key, Options, Sighting};

pub struct MergeIndex<'a> {
    pub connection: &'a Connection,
    pub reader: AccountReader<'a>,
    pub rows: FxHashMap<i64, AccountRow>,
    pub accounts: FxHashMap<i64, Box<Account>>,
    pub postings: Postings<'a>,
    /// The accounts whose events may be wrong now.
    pub touched: Vec<i64>,
    /// The events that sightings were taken from.
    pub left: Vec<i64>,
    events_asked: FxHashSet<i64>,
}

impl<'a> MergeIndex<'a> {
    pub fn new(connection: &'a Connection, options: &'a Options) -> Self {
        Self {
            connection,
            reader: AccountReader::new(options),
            rows: FxHashMap::default(),
            accounts: FxHashMap::default(),
            postings: Postings::new(connection),
            touched: Vec::new(),
            left: Vec::new(),
            events_asked: FxHashSet::default(),
        }
    }

    /// Takes a sighting out, and says whether it was in. [`Self::add`] must follow.
    pub fn remove(&mut self, sighting: i64) -> Result<bool> {
        let sql = "SELECT account_id FROM merge_members WHERE sighting_id = ?";
        let Some(id) = ids(self.connection, sql, [sighting])?.pop() else { return Ok(false) };
        let row = self.row(id)?;
        let gone = row.members.extract_if(.., |member| member.sighting == sighting).next();
        // That a site gives both accounts may have been all that kept this one from another.
        (row.is_changed, row.must_search) = (true, true);
        self.left.extend(gone.and_then(|member| member.event));
        self.touched.push(id);
        Ok(true)
    }

    /// Enters sightings as they are now, if they still exist.
    pub fn add(&mut self, sightings: &[i64]) -> Result<()> {
        let connection = self.connection;
        for &id in sightings {
            if let Some((sighting, event)) = sighting::load(connection, id)? {
                self.enter(sighting, event)?;
            } else {
                execute(connection, "DELETE FROM merge_members WHERE sighting_id = ?", [id])?;
                execute(connection, "DELETE FROM merge_decisions WHERE sighting_id = ?", [id])?;
            }
        }
        self.finish_adding()
    }

    /// The same, for sightings that have just been stored and so need no reading.
    pub fn add_new(&mut self, sightings: impl IntoIterator<Item = Sighting>) -> Result<()> {
        sightings.into_iter().try_for_each(|sighting| self.enter(sighting, None))?;
        self.finish_adding()
    }

    fn finish_adding(&mut self) -> Result<()> {
        self.touched.sort_unstable();
        self.touched.dedup();
        for (id, account) in &mut self.accounts {
            account.sites = self.rows.get(id).map(AccountRow::sites).unwrap_or_default();
        }
        self.post_keys()
    }

    fn enter(&mut self, sighting: Sighting, event: Option<i64>) -> Result<()> {
        let (connection, id) = (self.connection, sighting.id);
        let account = self.reader.account(sighting);
        execute(connection, "REPLACE INTO merge_members VALUES (?, ?)", [id, account.id])?;
        let member = Member { site: account.sites[0], sighting: id, event };
        let row = self.row(account.id)?;
        let rank = row.members.partition_point(|other| *other < member);
        row.is_changed = true;
        // A new sighting that only repeats a whole event has nothing to add to it.
        if let Some(repeated) = row.own_event().filter(|_| rank > 0 && event.is_none()) {
            row.members.insert(rank, Member { event: Some(repeated), ..member });
            return sighting::assign(connection, id, repeated);
        }
        row.members.insert(rank, member);
        if row.keys.is_empty() {
            (row.keys, row.must_search) = (account.keys(), true);
        }
        self.touched.push(account.id);
        if rank == 0 {
            self.accounts.insert(account.id, Box::new(account));
        }
        Ok(())
    }

    /// Lists new accounts under their keys, and unlists those that no sighting gives any more.
    fn post_keys(&mut self) -> Result<()> {
        let mut changes = Vec::new();
        for &id in &self.touched {
            let Some(row) = self.rows.get(&id) else { continue };
            if row.is_new() || row.members.is_empty() {
                changes.extend(row.keys.iter().map(|&key| (key, row.is_new(), id)));
            }
        }
        changes.sort_unstable();
        let accounts: Vec<_> = changes.iter().map(|&(.., id)| id).collect();
        let mut rest = &accounts[..];
        for changes in changes.chunk_by(|a, b| a.0 == b.0) {
            let key = changes[0].0;
            let own = rest.split_off(..changes.len()).unwrap_or_default();
            let (gone, new) = own.split_at(changes.partition_point(|&(_, is_new, _)| !is_new));
            let was_crowded = self.postings.get(key)?.len() > CROWD;
            self.postings.change(key, gone, new)?;
            let now = self.postings.get(key)?;
            if was_crowded != (now.len() > CROWD) {
                let affected = now[..now.len() - new.len()].to_vec();
                for id in affected {
                    self.row(id)?.must_search = true;
                    self.touched.push(id);
                }
            }
        }
        Ok(())
    }

    pub fn touch_unsettled(&mut self, accounts: &[i64]) -> Result<()> {
        for &id in accounts {
            if self.row(id)?.group.is_none() {
                self.touched.push(id);
            }
        }
        Ok(())
    }

    /// An account's row, which is empty if there is none.
    pub fn row(&mut self, id: i64) -> Result<&mut AccountRow> {
        match self.rows.entry(id) {
            Occupied(known) => Ok(known.into_mut()),
            Vacant(unknown) => {
                Ok(unknown.insert(AccountRow::find(self.connection, &mut self.postings, id)?))
            }
        }
    }

    pub fn account(&self, id: i64) -> Option<&Account> {
        self.accounts.get(&id).map(Box::as_ref)
    }

    /// Makes sure that `accounts` has an account, unless no sighting gives it.
    pub fn load(&mut self, id: i64) -> Result<()> {
        if self.accounts.contains_key(&id) {
            return Ok(());
        }
        let row = self.row(id)?;
        let (first, sites) = (row.members.first().copied(), row.sites());
        if let Some(first) = first
            && let Some((sighting, _)) = sighting::load(self.connection, first.sighting)?
        {
            let mut account = self.reader.account(sighting);
            (account.id, account.sites) = (id, sites);
            self.accounts.insert(id, Box::new(account));
        }
        Ok(())
    }

    /// Writes what changed.
    pub fn save(mut self) -> Result<()> {
        let mut rows: Vec<_> = self.rows.iter().filter(|(_, row)| row.is_changed).collect();
        rows.sort_unstable_by_key(|&(id, _)| id);
        for (&id, row) in rows {
            row.save(self.connection, &mut self.postings, id)?;
        }
        self.postings.save()
    }
}

impl AccountStore for MergeIndex<'_> {
    type Error = rusqlite::Error;

    fn group_of(&mut self, account: i64) -> Result<Option<i64>> {
        Ok(self.row(account)?.group)
    }

    fn in_group(&mut self, group: i64) -> Result<Vec<i64>> {
        let sql = "SELECT * FROM merge_accounts WHERE group_id = ? AND group_id < 0";
        let mut statement = self.connection.prepare_cached(sql)?;
        let read = |row: &Row| {
            let id = row.get(1)?;
            if let Vacant(unknown) = self.rows.entry(id) {
                unknown.insert(AccountRow::read(row)?);
            }
            Ok(id)
        };
        statement.query_map([group], read)?.collect()
    }

    fn in_events_of(&mut self, account: i64) -> Result<Vec<i64>> {
        let sql = "SELECT account_id FROM sightings JOIN merge_members ON sighting_id = id
            WHERE event_id = ?";
        let mut accounts = Vec::new();
        let stored = self.rows.get(&account).filter(|row| !row.is_new());
        for event in stored.iter().flat_map(|row| &row.members).filter_map(|it| it.event) {
            if self.events_asked.insert(event) {
                accounts.extend(ids(self.connection, sql, [event])?);
            }
        }
        Ok(accounts)
    }

    fn keys_to_search(&mut self, account: i64) -> Result<Vec<Key>> {
        let row = self.row(account)?;
        let must_search = (row.must_search || row.group.is_none()) && !row.members.is_empty();
        Ok(if must_search { row.keys.clone() } else { Vec::new() })
    }

    fn with_key(&mut self, key: Key) -> Result<&[i64]> {
        self.postings.get(key)
    }

    fn pair(&mut self, [a, b]: [i64; 2]) -> Result<Option<[&Account; 2]>> {
        self.load(a).and_then(|()| self.load(b))?;
        Ok(self.account(a).zip(self.account(b)).map(Into::into))
    }
}
