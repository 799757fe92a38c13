//! Merges afresh the groups that a change touched.

use std::mem::take;

use rusqlite::Result;
use rustc_hash::FxHashSet;

use super::{
    CHUNK, clocks,
    entry::ALONE,
    ids,
    index::Index,
    rows::{self, Writer},
    sighting,
};
use crate::merge::{self, Account, CROWD, Holder, Key};

/// The touched accounts, and all that are or were linked to them.
#[derive(Default)]
struct Reach {
    accounts: FxHashSet<i64>,
    unvisited: Vec<i64>,
    groups: FxHashSet<i64>,
    events: FxHashSet<i64>,
    binding_keys: FxHashSet<Key>,
}

impl Reach {
    fn include(&mut self, accounts: impl IntoIterator<Item = i64>) {
        self.unvisited.extend(accounts.into_iter().filter(|&id| self.accounts.insert(id)));
    }

    fn include_group(&mut self, index: &mut Index, group: i64) -> Result<()> {
        if group != ALONE && self.groups.insert(group) {
            self.include(index.group(group)?);
        }
        Ok(())
    }

    fn spread(&mut self, index: &mut Index) -> Result<()> {
        let touched = take(&mut index.touched);
        self.include(touched.iter().copied());
        // With the old groups in first, a search has fewer accounts to compare.
        for id in touched {
            let group = index.entry(id)?.group;
            self.include_group(index, group.unwrap_or(ALONE))?;
        }
        while let Some(id) = self.unvisited.pop() {
            index.load(id)?;
            let entry = index.entry(id)?;
            let must_search = entry.must_search || entry.group.is_none();
            match entry.group {
                Some(group) => self.include_group(index, group)?,
                None if entry.is_new() => {}
                None => self.include_events(index, id)?,
            }
            if must_search && index.accounts.contains_key(&id) {
                self.search(index, id)?;
            }
        }
        Ok(())
    }

    /// A rebuild has forgotten the groups, but an id's holders must still be settled together.
    fn include_events(&mut self, index: &Index, id: i64) -> Result<()> {
        let sql = "SELECT account_id FROM sightings JOIN merge_members ON sighting_id = id
            WHERE event_id = ?";
        let members = index.entries.get(&id).into_iter().flat_map(|entry| &entry.members);
        for event in members.filter_map(|member| member.event) {
            if self.events.insert(event) {
                self.include(ids(index.connection, sql, [event])?);
            }
        }
        Ok(())
    }

    fn search(&mut self, index: &mut Index, id: i64) -> Result<()> {
        let mut candidates = Vec::new();
        for key in index.entry(id)?.keys.clone() {
            let others = index.postings.get(key)?;
            if key.is_binding() {
                if others.len() > 1 && self.binding_keys.insert(key) {
                    self.include(others.iter().copied());
                }
            } else if others.len() <= CROWD {
                candidates.extend(others.iter().filter(|other| !self.accounts.contains(other)));
            }
        }
        candidates.sort_unstable();
        candidates.dedup();
        for other in candidates {
            index.load(other)?;
            let pair = index.account(id).zip(index.account(other));
            if pair.is_some_and(|(this, that)| merge::are_related(this, that)) {
                self.include([other]);
            }
        }
        Ok(())
    }
}

pub fn settle(index: Index, writer: &mut Writer) -> Result<()> {
    settle_reach(index, Reach::default(), writer)
}

pub fn settle_groups(groups: &[i64], writer: &mut Writer) -> Result<()> {
    for chunk in groups.chunks(CHUNK) {
        let (mut index, mut reach) =
            (Index::new(writer.connection, writer.options), Reach::default());
        chunk.iter().try_for_each(|&group| reach.include_group(&mut index, group))?;
        settle_reach(index, reach, writer)?;
    }
    Ok(())
}

fn settle_reach(mut index: Index, mut reach: Reach, writer: &mut Writer) -> Result<()> {
    let connection = index.connection;
    reach.spread(&mut index)?;
    let loaded = take(&mut index.accounts);
    let entries = take(&mut index.entries);
    let mut accounts: Vec<_> =
        reach.accounts.iter().filter_map(|id| Some(&**loaded.get(id)?)).collect();
    accounts.sort_unstable_by_key(|account| account.id);
    let candidates: Vec<_> =
        accounts.iter().map(|account| entries[&account.id].candidate(account)).collect();
    let is_crowded = |key, _| index.postings.get(key).map(|others| others.len() > CROWD);
    let groups = merge::groups(&candidates, is_crowded)?;
    index.entries = entries;

    let mut votes = Vec::new();
    for group in &groups {
        let label = match group.members[..] {
            [first, _, ..] => !accounts[first].id,
            _ => ALONE,
        };
        for (&at, matches_all) in group.members.iter().zip(group.matches_all()) {
            let entry = index.entry(accounts[at].id)?;
            entry.is_changed |= (entry.group, entry.matches_all) != (Some(label), matches_all);
            (entry.group, entry.matches_all) = (Some(label), matches_all);
        }
        votes.extend(group.votes(&accounts).into_iter().map(|vote| (label, vote)));
    }
    let count = clocks::recount(connection, &reach.groups, votes)?;

    let events = groups.iter().flat_map(|group| group.events(&accounts, &count.errors));
    let events: Vec<Vec<_>> =
        events.map(|event| event.iter().map(|&at| accounts[at]).collect()).collect();
    write_events(&mut index, events, writer)?;
    index.save()?;
    // These groups vote as before, so this goes no deeper.
    settle_groups(&count.groups_affected, writer)
}

fn write_events(
    index: &mut Index,
    mut events: Vec<Vec<&Account>>,
    writer: &mut Writer,
) -> Result<()> {
    let connection = index.connection;
    // New events are numbered in the order that they were seen.
    events.sort_by_cached_key(|event| event.iter().map(|account| account.sighting.id).min());
    let mut holders = Vec::new();
    for (now_in, event) in events.iter().enumerate() {
        for account in event {
            let status = account.sighting.record.status;
            holders.extend(index.entry(account.id)?.members.iter().filter_map(|member| {
                Some(Holder { event: member.event?, now_in, sighting: member.sighting, status })
            }));
        }
    }
    if !index.left.is_empty() {
        let held: FxHashSet<_> = holders.iter().map(|holder| holder.event).collect();
        let mut unheld = index.left.iter().filter(|event| !held.contains(event));
        unheld.try_for_each(|&event| rows::erase(connection, event))?;
    }
    let assigned =
        merge::assign_ids(events.len(), holders, |id| rows::absorbed_by(connection, id))?;

    for (event, ids) in events.iter().zip(assigned) {
        let entries = event.iter().filter_map(|account| index.entries.get(&account.id));
        let sightings: Vec<_> = entries.flat_map(|it| &it.members).map(|it| it.sighting).collect();
        let Some(id) = writer.write(event, &sightings, &ids)? else { continue };
        for account in event {
            let entry = index.entry(account.id)?;
            for member in entry.members.iter_mut().filter(|member| member.event != Some(id)) {
                (member.event, entry.is_changed) = (Some(id), true);
                sighting::assign(connection, member.sighting, id)?;
                writer.venues.note_site(&account.sighting.site);
            }
        }
    }
    Ok(())
}
