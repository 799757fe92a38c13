//! Merges afresh the groups that a change touched.

use std::mem::take;

use rusqlite::Result;
use rustc_hash::FxHashSet;

use super::{
    CHUNK, clocks,
    index::MergeIndex,
    rows::{self, RowWriter},
    sighting,
};
use crate::merge::{self, ALONE, Account, CROWD, Holder, Reach};

/// Settles the accounts that the index has touched, and those of some other groups.
pub fn settle(mut index: MergeIndex, groups: &[i64], writer: &mut RowWriter) -> Result<()> {
    let (connection, touched) = (index.connection, take(&mut index.touched));
    let reach = Reach::of(&mut index, &touched, groups)?;
    reach.accounts.iter().try_for_each(|&id| index.load(id))?;
    let loaded = take(&mut index.accounts);
    let rows = take(&mut index.rows);
    let mut accounts: Vec<_> =
        reach.accounts.iter().filter_map(|id| Some(&**loaded.get(id)?)).collect();
    accounts.sort_unstable_by_key(|account| account.id);
    let candidates: Vec<_> =
        accounts.iter().map(|account| rows[&account.id].candidate(account)).collect();
    let is_crowded = |key, _| index.postings.get(key).map(|others| others.len() > CROWD);
    let groups = merge::groups(&candidates, is_crowded)?;
    index.rows = rows;

    let mut votes = Vec::new();
    for group in &groups {
        let label = match group.members[..] {
            [first, _, ..] => !accounts[first].id,
            _ => ALONE,
        };
        for (&at, matches_all) in group.members.iter().zip(group.matches_all()) {
            let row = index.row(accounts[at].id)?;
            row.is_changed |= (row.group, row.matches_all) != (Some(label), matches_all);
            (row.group, row.matches_all) = (Some(label), matches_all);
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

pub fn settle_groups(groups: &[i64], writer: &mut RowWriter) -> Result<()> {
    let (connection, options) = (writer.connection, writer.options);
    groups
        .chunks(CHUNK)
        .try_for_each(|chunk| settle(MergeIndex::new(connection, options), chunk, writer))
}

fn write_events(
    index: &mut MergeIndex,
    mut events: Vec<Vec<&Account>>,
    writer: &mut RowWriter,
) -> Result<()> {
    let connection = index.connection;
    // New events are numbered in the order that they were seen.
    events.sort_by_cached_key(|event| event.iter().map(|account| account.sighting.id).min());
    let mut holders = Vec::new();
    for (now_in, event) in events.iter().enumerate() {
        for account in event {
            let status = account.sighting.record.status;
            holders.extend(index.row(account.id)?.members.iter().filter_map(|member| {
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
        let rows = event.iter().filter_map(|account| index.rows.get(&account.id));
        let sightings: Vec<_> = rows.flat_map(|it| &it.members).map(|it| it.sighting).collect();
        let Some(id) = writer.write(event, &sightings, &ids)? else { continue };
        for account in event {
            let row = index.row(account.id)?;
            for member in row.members.iter_mut().filter(|member| member.event != Some(id)) {
                (member.event, row.is_changed) = (Some(id), true);
                sighting::assign(connection, member.sighting, id)?;
                writer.venues.note_site(&account.sighting.site);
            }
        }
    }
    Ok(())
}
