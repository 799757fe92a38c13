//! Counts the votes that a site's clock is off by some hours. Days are otherwise merged apart, so
//! only a change in this count can make one day's merge affect another's.

use std::collections::BTreeSet;

use rusqlite::{Connection, Result, Row};
use rustc_hash::FxHashSet;

use super::{execute, ids};
use crate::merge::Vote;

#[derive(Default)]
pub struct VoteCount {
    /// Of the errors just voted for, those that have enough votes.
    pub errors: Vec<i64>,
    /// The other groups that voted for an error which has now won or lost.
    pub groups_affected: Vec<i64>,
}

/// Replaces the votes of some former groups with those of the groups that they became.
pub fn recount(
    connection: &Connection,
    former_groups: &FxHashSet<i64>,
    votes: Vec<(i64, Vote)>,
) -> Result<VoteCount> {
    let new = BTreeSet::from_iter(votes);
    let mut old = BTreeSet::new();
    for &group in former_groups {
        let sql = "SELECT error, title FROM merge_votes WHERE group_id = ?";
        let read = |row: &Row| Ok((group, Vote { error: row.get(0)?, title: row.get(1)? }));
        for vote in connection.prepare_cached(sql)?.query_map([group], read)? {
            old.insert(vote?);
        }
    }
    let at_stake: BTreeSet<_> = old.union(&new).map(|(_, vote)| vote.error).collect();
    let before: Vec<_> =
        at_stake.iter().map(|&error| has_won(connection, error)).collect::<Result<_>>()?;
    for &(group, Vote { error, title }) in old.difference(&new) {
        let sql = "DELETE FROM merge_votes WHERE (group_id, error, title) = (?, ?, ?)";
        execute(connection, sql, [group, error, title])?;
    }
    for &(group, Vote { error, title }) in new.difference(&old) {
        execute(connection, "REPLACE INTO merge_votes VALUES (?, ?, ?)", [group, error, title])?;
    }

    let mut count = VoteCount::default();
    for (error, had_won) in at_stake.into_iter().zip(before) {
        let has_won = has_won(connection, error)?;
        if has_won {
            count.errors.push(error);
        }
        if has_won != had_won {
            let voters =
                ids(connection, "SELECT group_id FROM merge_votes WHERE error = ?", [error])?;
            count.groups_affected.extend(voters);
        }
    }
    let counted: FxHashSet<_> = new.iter().map(|&(group, _)| group).collect();
    count.groups_affected.retain(|group| !counted.contains(group));
    Ok(count)
}

fn has_won(connection: &Connection, error: i64) -> Result<bool> {
    let sql = "SELECT DISTINCT title FROM merge_votes WHERE error = ? AND title > ?";
    let mut query = connection.prepare_cached(sql)?;
    let mut titles = query.query_map([error, Vote::ABSTAINS], |_| Ok(()))?;
    Ok(titles.nth(Vote::needed_for(error) - 1).transpose()?.is_some())
}
