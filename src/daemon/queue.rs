//! Which site's turn it is. No site overlaps itself, and no host takes more than its share.

use std::{collections::BTreeSet, sync::Arc};

use jiff::Timestamp;
use rustc_hash::FxHashMap;

/// A host with thousands of sites, or one that hangs, holds only this many of the places.
const CRAWLS_A_HOST: usize = 4;

pub(super) type SiteName = Arc<str>;
/// A hash of a host and port.
pub(super) type HostHash = u64;
type QueuedSite = (Timestamp, SiteName);

#[derive(Default)]
pub(super) struct Queue {
    /// Every site that has a turn to come. One that is running gets it only afterwards.
    turns: FxHashMap<SiteName, (Timestamp, HostHash)>,
    waiting: BTreeSet<QueuedSite>,
    /// With the host, until the crawl has done with it.
    running: FxHashMap<SiteName, Option<HostHash>>,
    lanes: FxHashMap<HostHash, HostLane>,
}

#[derive(Default)]
struct HostLane {
    running: usize,
    /// Sites that came due while their host was busy.
    held_back: BTreeSet<QueuedSite>,
}

impl Queue {
    /// Gives a site its next turn, in place of any that it had.
    pub(super) fn set(&mut self, name: SiteName, host: HostHash, due_at: Timestamp) {
        self.cancel(&name);
        if !self.running.contains_key(&name) {
            self.waiting.insert((due_at, name.clone()));
        }
        self.turns.insert(name, (due_at, host));
    }

    pub(super) fn cancel(&mut self, name: &str) {
        let Some((name, (due_at, host))) = self.turns.remove_entry(name) else { return };
        let turn = (due_at, name);
        if self.waiting.remove(&turn) {
            // It may have been the one let through for a free place.
            self.let_through(host);
        } else if let Some(lane) = self.lanes.get_mut(&host) {
            lane.held_back.remove(&turn);
        }
    }

    pub(super) fn next_due(&self) -> Option<Timestamp> {
        self.waiting.first().map(|(due_at, _)| *due_at)
    }

    /// The site that has been due longest, of those whose host has room.
    pub(super) fn start(&mut self, now: Timestamp) -> Option<SiteName> {
        while self.next_due()? <= now {
            let (due_at, name) = self.waiting.pop_first()?;
            let host = self.turns.get(&name)?.1;
            let lane = self.lanes.entry(host).or_default();
            if lane.running < CRAWLS_A_HOST {
                lane.running += 1;
                self.turns.remove(&name);
                self.running.insert(name.clone(), Some(host));
                return Some(name);
            }
            lane.held_back.insert((due_at, name));
        }
        None
    }

    /// Gives a running site's place at its host to another.
    pub(super) fn leave_host(&mut self, name: &str) {
        let Some(host) = self.running.get_mut(name).and_then(Option::take) else { return };
        self.lanes.entry(host).and_modify(|lane| lane.running -= 1);
        self.let_through(host);
    }

    pub(super) fn finish(&mut self, name: &SiteName) {
        self.leave_host(name);
        if self.running.remove(name).is_none() {
            return;
        }
        if let Some((due_at, _)) = self.turns.get(name) {
            self.waiting.insert((*due_at, name.clone()));
        }
    }

    pub(super) fn has_turn(&self, name: &str) -> bool {
        self.turns.contains_key(name)
    }

    fn let_through(&mut self, host: HostHash) {
        let Some(lane) = self.lanes.get_mut(&host) else { return };
        self.waiting.extend(lane.held_back.pop_first());
        if lane.running == 0 && lane.held_back.is_empty() {
            self.lanes.remove(&host);
        }
    }
}

#[cfg(test)]
mod tests {
    use std::collections::{BTreeMap, btree_map::Entry};

    use proptest::{prelude::*, test_runner::RngSeed};

    use super::*;

    const NOW: Timestamp = Timestamp::UNIX_EPOCH;

    #[test]
    fn a_crowded_host_delays_no_other() {
        let mut queue = Queue::default();
        (0..1000).for_each(|site| queue.set(format!("a{site}").into(), 1, NOW));
        queue.set("b".into(), 2, NOW);
        let started: Vec<_> = std::iter::from_fn(|| queue.start(NOW)).collect();
        assert_eq!(started.len(), CRAWLS_A_HOST + 1);
        assert!(started.contains(&"b".into()));
        queue.leave_host("a0");
        queue.finish(&"a0".into());
        assert_eq!(std::iter::from_fn(|| queue.start(NOW)).count(), 1);
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..Default::default() })]

        #[test]
        fn every_turn_comes_once_and_none_overlaps(
            steps in prop::collection::vec((0..7_u8, 0..16_u8, 0..2_u64), 0..200),
        ) {
            let mut queue = Queue::default();
            let (mut owed, mut running) = (BTreeMap::new(), BTreeMap::new());
            for (step, site, host) in steps {
                let name: SiteName = site.to_string().into();
                match step {
                    0..3 => {
                        queue.set(name.clone(), host, NOW);
                        owed.insert(name, host);
                    }
                    3 => {
                        queue.cancel(&name);
                        owed.remove(&name);
                    }
                    4 => if let Entry::Occupied(entry) = running.entry(name) {
                        queue.finish(&entry.remove_entry().0);
                    },
                    _ => if let Some(name) = queue.start(NOW) {
                        let host = owed.remove(&name).unwrap();
                        prop_assert!(running.insert(name, host).is_none());
                        let on_host = running.values().filter(|other| **other == host);
                        prop_assert!(on_host.count() <= CRAWLS_A_HOST);
                    },
                }
            }
            running.keys().for_each(|name| queue.finish(name));
            while let Some(name) = queue.start(NOW) {
                prop_assert!(owed.remove(&name).is_some());
                queue.finish(&name);
            }
            prop_assert!(owed.is_empty());
        }
    }
}
