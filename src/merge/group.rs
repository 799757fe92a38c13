//! Divides accounts into groups that have no bearing on each other, and a group into events.
//!
//! Everything here depends on which accounts there are and never on their order, so merging the
//! groups that a change touches gives the same events as merging everything.

use std::cmp::Reverse;

use rustc_hash::{FxHashMap, FxHashSet};

use super::{
    Account, CROWD, Key,
    clocks::{Ballot, Vote},
    compare::{Clocks, are_decided_together, is_shifted_copy, score},
    evidence::{MATCH, PLAIN_MATCH},
    sets::Sets,
    timing::Gap,
};

/// Two accounts that match, by their positions.
#[derive(Clone, Copy, Debug)]
struct Link {
    ends: [usize; 2],
    /// None where the match was known, and so not weighed.
    score: Option<f32>,
    clocks: Clocks,
}

/// The score of two accounts that could be one event, and so belong in one group.
pub(super) fn relate(a: &Account, b: &Account) -> Option<(f32, Clocks)> {
    let attempt =
        |clocks| Some((score(a, b, clocks).total, clocks)).filter(|&(total, _)| total >= MATCH);
    let gap = a.timing.gap(b.timing);
    // Most pairs have a wide gap, which only a decision or a notice of a new time outweighs.
    let may_match = gap != Gap::Wide || are_decided_together(a, b) || a.is_retimed != b.is_retimed;
    let on_time = may_match.then(|| attempt(Clocks::Right));
    on_time.flatten().or_else(|| {
        let could_be_off = matches!(gap, Gap::Doors | Gap::Overlap | Gap::Wide)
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
pub struct Candidate<'a> {
    pub account: &'a Account,
    pub keys: &'a [Key],
    /// The group that it was in, if it has not changed since.
    pub group: Option<i64>,
    /// It matched every other account of that group.
    pub matched_all: bool,
}

impl Candidate<'_> {
    /// An event that many sites word differently has many pairs, of which one change affects few.
    fn is_known_to_match(&self, other: &Self) -> bool {
        self.group.is_some() && self.group == other.group && (self.matched_all || other.matched_all)
    }
}

/// Accounts that are linked, directly or through others.
#[derive(Debug, Default)]
pub struct Group {
    /// Positions among the accounts, in order.
    pub members: Vec<usize>,
    links: Vec<Link>,
}

/// Finds the groups among accounts that are sorted by id.
pub fn groups<E>(
    candidates: &[Candidate],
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
            links.push(Link { ends: [a, b], score, clocks });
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

    fn on_time(&self) -> impl Iterator<Item = Link> {
        self.links.iter().copied().filter(|link| link.clocks == Clocks::Right)
    }

    fn rank(&self, at: usize) -> usize {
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
    fn ballots(&self, accounts: &[&Account]) -> impl Iterator<Item = (Link, Ballot)> {
        let is_off = |link: &&Link| link.clocks == Clocks::OneIsOff;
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

    /// Whether the hours between a link's ends are one site's slip. Were there two showings, one of
    /// three or more sites would list both.
    fn is_slip(&self, link: Link, ballot: &Ballot, accounts: &[&Account]) -> bool {
        let sites = self.members.iter().take(CROWD).flat_map(|&at| &accounts[at].sites);
        ballot.counts()
            && link.score.is_some_and(|score| score >= PLAIN_MATCH)
            && sites.collect::<FxHashSet<_>>().len() >= 3
    }

    /// A run takes in a later day only if it is the only one. Where a site lists each performance,
    /// one of them must not vanish into the run.
    fn runs_with_several_showings(&self, accounts: &[&Account]) -> FxHashSet<usize> {
        let (mut first_showing, mut runs) = (FxHashMap::default(), FxHashSet::default());
        for [run, day] in self.on_time().flat_map(|Link { ends: [a, b], .. }| [[a, b], [b, a]]) {
            let timing = accounts[day].timing;
            if accounts[run].timing.later_days > 0 && timing.later_days == 0 {
                let first = first_showing.entry(run).or_insert(timing);
                runs.extend((first.gap(timing) == Gap::Wide).then_some(run));
            }
        }
        runs
    }

    /// The group's events, given the clock errors that have enough votes. The best links are
    /// followed first, and none that would put a contradiction into an event: so an account with
    /// no time joins the matinee or the evening, but does not tie them together.
    pub fn events(&self, accounts: &[&Account], clock_errors: &[i64]) -> Vec<Vec<usize>> {
        if self.matches_all().all(|matches| matches) {
            return vec![self.members.clone()];
        }
        let performed = self.runs_with_several_showings(accounts);
        let is_showing = |link: &Link| {
            let [a, b] = link.ends.map(|at| accounts[at]);
            a.timing.gap(b.timing) == Gap::During
                && (a.timing.later_days == 0 || b.timing.later_days == 0)
                && link.ends.iter().any(|at| performed.contains(at))
                && !are_decided_together(a, b)
        };
        let mut links: Vec<_> = self.on_time().filter(|link| !is_showing(link)).collect();
        for (link, ballot) in self.ballots(accounts) {
            if !ballot.is_excused(clock_errors) && !self.is_slip(link, &ballot, accounts) {
                continue;
            }
            links.push(link);
            if let Some(side) = ballot.shifted(clock_errors) {
                accounts[link.ends[side]].is_shifted.set(true);
            }
        }
        links.sort_by_cached_key(|&Link { ends: [a, b], score: known, clocks }| {
            let total = known.unwrap_or_else(|| score(accounts[a], accounts[b], clocks).total);
            // No match is negative, so the bits are in the order of the numbers.
            (clocks == Clocks::OneIsOff, Reverse(total.to_bits()), a, b)
        });

        let linked: FxHashMap<_, _> = links.iter().map(|link| (link.ends, link.clocks)).collect();
        let mut sets = Sets::new(self.members.len());
        let mut refused = FxHashSet::default();
        for link in &links {
            let [a, b] = link.ends.map(|at| sets.of[self.rank(at)]);
            if a == b || refused.contains(&(a, b)) {
                continue;
            }
            // Those who give the new time and those who still give the old do not contradict.
            let is_retimed = link.ends.iter().any(|&at| accounts[at].is_retimed);
            let clocks = if is_retimed { Clocks::OneIsOff } else { link.clocks };
            let contradicts = |this: usize, that: usize| {
                let ends = [self.members[this.min(that)], self.members[this.max(that)]];
                !linked.contains_key(&ends)
                    && score(accounts[ends[0]], accounts[ends[1]], clocks).is_contradiction()
            };
            // In a crowd the first few stand for the rest, but every decision is heard.
            let speakers = |set: usize| {
                let is_decided =
                    |rank: usize| !accounts[self.members[rank]].sighting.decisions.apart.is_empty();
                let members = sets.members[set].iter().enumerate();
                members
                    .filter(move |&(n, &rank)| n < CROWD || is_decided(rank))
                    .map(|(_, &rank)| rank)
            };
            let is_decided = are_decided_together(accounts[link.ends[0]], accounts[link.ends[1]]);
            if !is_decided
                && speakers(a).any(|this| speakers(b).any(|that| contradicts(this, that)))
            {
                refused.insert((a, b));
            } else {
                sets.join(a, b);
            }
        }
        let events = sets.members.into_iter().filter(|set| !set.is_empty());
        events.map(|set| set.into_iter().map(|rank| self.members[rank]).collect()).collect()
    }
}
