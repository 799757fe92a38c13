//! Divides a group into events.

use std::cmp::Reverse;

use rustc_hash::{FxHashMap, FxHashSet};

use super::{
    Account, CROWD,
    clocks::Ballot,
    compare::{Clocks, are_decided_together, score},
    evidence::PLAIN_MATCH,
    group::{Group, MatchedPair},
    sets::Sets,
    timing::StartGap,
};

impl Group {
    /// Whether the hours between a link's ends are one site's mistake. With three or more sites, one
    /// of them would list both starts if there were two showings.
    fn is_slip(&self, link: MatchedPair, ballot: &Ballot, accounts: &[&Account]) -> bool {
        let sites = self.members.iter().take(CROWD).flat_map(|&at| &accounts[at].sites);
        ballot.counts()
            && link.score.is_some_and(|score| score >= PLAIN_MATCH)
            && sites.collect::<FxHashSet<_>>().len() >= 3
    }

    /// The events of several days that are linked to more than one showing. Such a run absorbs none
    /// of them: where a site lists each performance, each must stay an event.
    fn runs_with_several_showings(&self, accounts: &[&Account]) -> FxHashSet<usize> {
        let (mut first_showing, mut runs) = (FxHashMap::default(), FxHashSet::default());
        for [run, day] in
            self.on_time().flat_map(|MatchedPair { ends: [a, b], .. }| [[a, b], [b, a]])
        {
            let timing = accounts[day].timing;
            if accounts[run].timing.later_days > 0 && timing.later_days == 0 {
                let first = first_showing.entry(run).or_insert(timing);
                runs.extend((first.gap(timing) == StartGap::Wide).then_some(run));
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
        let is_showing = |link: &MatchedPair| {
            let [a, b] = link.ends.map(|at| accounts[at]);
            a.timing.gap(b.timing) == StartGap::During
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
        links.sort_by_cached_key(|&MatchedPair { ends: [a, b], score: known, clocks }| {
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
            // Of a large set, check only the first few accounts and those that the operator has split.
            let checked = |set: usize| {
                let is_decided =
                    |rank: usize| !accounts[self.members[rank]].sighting.decisions.apart.is_empty();
                let members = sets.members[set].iter().enumerate();
                members
                    .filter(move |&(n, &rank)| n < CROWD || is_decided(rank))
                    .map(|(_, &rank)| rank)
            };
            let is_decided = are_decided_together(accounts[link.ends[0]], accounts[link.ends[1]]);
            if !is_decided && checked(a).any(|this| checked(b).any(|that| contradicts(this, that)))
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
