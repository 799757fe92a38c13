//! Divides accounts into groups that have no bearing on each other.
//!
//! Everything here depends on which accounts there are and never on their order, so merging the
//! groups that a change touches gives the same events as merging everything.

use rustc_hash::FxHashSet;

use super::{
    Account, CROWD, Key,
    clocks::{Ballot, Vote},
    compare::{Clocks, are_decided_together, is_shifted_copy, score},
    evidence::MATCH,
    sets::Sets,
    timing::StartGap,
};

/// Two accounts that match, by their positions.
#[derive(Clone, Copy, Debug)]
pub(super) struct MatchedPair {
    pub ends: [usize; 2],
    /// None where the match was known, and so not weighed.
    pub score: Option<f32>,
    pub clocks: Clocks,
}

/// The score of two accounts that could be one event, and so belong in one group.
pub(super) fn relate(a: &Account, b: &Account) -> Option<(f32, Clocks)> {
    let attempt =
        |clocks| Some((score(a, b, clocks).total, clocks)).filter(|&(total, _)| total >= MATCH);
    let gap = a.timing.gap(b.timing);
    // Most pairs have a wide gap, which only a decision or a notice of a new time outweighs.
    let may_match =
        gap != StartGap::Wide || are_decided_together(a, b) || a.is_retimed != b.is_retimed;
    let on_time = may_match.then(|| attempt(Clocks::Right));
    on_time.flatten().or_else(|| {
        let could_be_off = matches!(gap, StartGap::Doors | StartGap::Overlap | StartGap::Wide)
            && a.timing.clock_error(b.timing).is_some()
            && (!a.shares_site(b) || is_shifted_copy(a, b));
        could_be_off.then(|| attempt(Clocks::OneIsOff))?
    })
}

/// The pairs that share a key which is not crowded, each once.
pub(super) fn candidate_pairs<E>(
    keys: &[&[Key]],
    mut is_crowded: impl FnMut(Key, usize) -> Result<bool, E>,
    mut visit: impl FnMut(usize, usize),
) -> Result<(), E> {
    let entries =
        keys.iter().enumerate().flat_map(|(at, keys)| keys.iter().map(move |&key| (key, at)));
    let mut entries: Vec<_> = entries.collect();
    entries.sort_unstable();
    let mut earlier: Vec<Vec<&[(Key, usize)]>> = vec![Vec::new(); keys.len()];
    for block in entries.chunk_by(|a, b| a.0 == b.0) {
        let [(key, _), _, ..] = block else { continue };
        if !key.is_binding() && is_crowded(*key, block.len())? {
            continue;
        }
        for (rank, &(_, at)) in block.iter().enumerate().skip(1) {
            // A crowd that is one event needs only enough links to hold it together.
            let reach = if block.len() > CROWD { rank.min(2) } else { rank };
            earlier[at].push(&block[..reach]);
        }
    }
    let mut last_met = vec![usize::MAX; keys.len()];
    for (at, blocks) in earlier.iter().enumerate() {
        for &(_, other) in blocks.iter().copied().flatten() {
            if std::mem::replace(&mut last_met[other], at) != at {
                visit(other, at);
            }
        }
    }
    Ok(())
}

/// An account to be grouped.
pub struct KeyedAccount<'a> {
    pub account: &'a Account,
    pub keys: &'a [Key],
    /// The group that it was in, if it has not changed since.
    pub group: Option<i64>,
    /// It matched every other account of that group.
    pub matched_all: bool,
}

impl KeyedAccount<'_> {
    /// Saves comparing two unchanged accounts again: an event that many sites list has many pairs.
    fn is_known_to_match(&self, other: &Self) -> bool {
        self.group.is_some() && self.group == other.group && (self.matched_all || other.matched_all)
    }
}

/// Accounts that are linked, directly or through others.
#[derive(Debug, Default)]
pub struct Group {
    /// Positions among the accounts, in order.
    pub members: Vec<usize>,
    links: Vec<MatchedPair>,
}

/// Finds the groups among accounts that are sorted by id.
pub fn groups<E>(
    candidates: &[KeyedAccount],
    is_crowded: impl FnMut(Key, usize) -> Result<bool, E>,
) -> Result<Vec<Group>, E> {
    let keys: Vec<_> = candidates.iter().map(|candidate| candidate.keys).collect();
    let mut links = Vec::new();
    let mut sets = Sets::new(candidates.len());
    candidate_pairs(&keys, is_crowded, |a, b| {
        let (this, that) = (&candidates[a], &candidates[b]);
        let relation = match this.is_known_to_match(that) {
            true => Some((None, Clocks::Right)),
            false => {
                relate(this.account, that.account).map(|(score, clocks)| (Some(score), clocks))
            }
        };
        if let Some((score, clocks)) = relation {
            links.push(MatchedPair { ends: [a, b], score, clocks });
            sets.join(a, b);
        } else if this.keys.iter().any(|key| key.is_binding() && that.keys.contains(key)) {
            sets.join(a, b);
        }
    })?;
    let mut groups: Vec<_> = candidates.iter().map(|_| Group::default()).collect();
    links.into_iter().for_each(|link| groups[sets.of[link.ends[0]]].links.push(link));
    for (at, &set) in sets.of.iter().enumerate() {
        groups[set].members.push(at);
    }
    groups.retain(|group| !group.members.is_empty());
    Ok(groups)
}

impl Group {
    /// For each member, whether it matches all the others with no wrong clock.
    pub fn matches_all(&self) -> impl Iterator<Item = bool> {
        let mut matches = vec![0; self.members.len()];
        self.on_time().flat_map(|link| link.ends).for_each(|at| matches[self.rank(at)] += 1);
        matches.into_iter().map(|count| count + 1 == self.members.len())
    }

    /// The links that need no wrong clock.
    pub(super) fn on_time(&self) -> impl Iterator<Item = MatchedPair> {
        self.links.iter().copied().filter(|link| link.clocks == Clocks::Right)
    }

    /// An account's place in `members`.
    pub(super) fn rank(&self, at: usize) -> usize {
        self.members.binary_search(&at).unwrap_or_default()
    }

    /// What this group says about wrong clocks, sorted.
    pub fn votes(&self, accounts: &[&Account]) -> Vec<Vote> {
        let mut votes: Vec<_> = self.ballots(accounts).flat_map(|(_, it)| it.votes()).collect();
        votes.sort_unstable();
        votes.dedup();
        votes
    }

    /// The links that need a wrong clock.
    pub(super) fn ballots(
        &self,
        accounts: &[&Account],
    ) -> impl Iterator<Item = (MatchedPair, Ballot)> {
        let is_off = |link: &&MatchedPair| link.clocks == Clocks::OneIsOff;
        let mut starts = FxHashSet::default();
        if self.links.iter().any(|link| is_off(&link)) {
            for account in self.members.iter().map(|&at| accounts[at]) {
                starts
                    .extend(account.sites.iter().map(|&site| (site, account.timing.start_mark())));
            }
        }
        self.links.iter().filter(is_off).filter_map(move |&link| {
            let [a, b] = link.ends.map(|at| accounts[at]);
            let lists_both = |this: &Account, other: &Account| {
                this.sites.iter().any(|&site| starts.contains(&(site, other.timing.start_mark())))
            };
            Some((link, Ballot::of([a, b], [lists_both(a, b), lists_both(b, a)])?))
        })
    }
}
