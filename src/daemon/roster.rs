//! The daemon's sites: each one's last good file, and its plan.

use std::{hash::BuildHasher, path::Path, sync::Arc};

use jiff::{SignedDuration, Timestamp};
use rustc_hash::{FxBuildHasher, FxHashMap};
use tracing::{info, warn};

use super::{
    ledger::Plans,
    queue::{HostHash, Queue, SiteName},
};
use crate::{
    config::{self, Settings, Site, SiteFile},
    store::schedule::NextCrawl,
};

/// A smaller step back of the clock is simply waited out.
const CLOCK_SLACK: SignedDuration = SignedDuration::from_secs(60);
/// An operator who has just saved a file is waiting, so that site goes before any backlog.
const BEFORE_ALL: Timestamp = Timestamp::UNIX_EPOCH;

/// All that is needed to make a [`Site`] again, in far less memory.
pub(super) struct SiteRecipe {
    path: Arc<Path>,
    file: SiteFile,
    settings: Arc<Settings>,
    fingerprint: u64,
    host: HostHash,
}

impl SiteRecipe {
    pub(super) fn new(
        path: Arc<Path>,
        file: SiteFile,
        settings: Arc<Settings>,
    ) -> Result<Self, config::Error> {
        let site = file.parse(&path, &settings)?;
        let host = FxBuildHasher.hash_one((site.url().host_str(), site.url().port()));
        Ok(Self { path, file, settings, fingerprint: site.fingerprint, host })
    }
}

struct Enrolled {
    source: Box<SiteRecipe>,
    failures: u32,
    planned_at: Timestamp,
}

/// One crawl of a site.
#[derive(Clone)]
pub(super) struct Run {
    pub(super) name: SiteName,
    pub(super) began: Timestamp,
    /// How many runs before it have failed in a row.
    pub(super) failures: u32,
}

pub(super) struct Roster {
    members: FxHashMap<SiteName, Enrolled>,
    queue: Queue,
    /// The plans stored before this start, kept until every file has been read.
    inherited: Option<FxHashMap<String, NextCrawl>>,
    /// What the database has yet to be told.
    pub(super) unsaved: Plans,
    latest_time: Timestamp,
}

impl Roster {
    pub(super) fn new(inherited: FxHashMap<String, NextCrawl>) -> Self {
        Self {
            members: FxHashMap::default(),
            queue: Queue::default(),
            inherited: Some(inherited),
            unsaved: FxHashMap::default(),
            latest_time: Timestamp::MIN,
        }
    }

    pub(super) fn len(&self) -> usize {
        self.members.len()
    }

    /// A site that is new or has changed is due at once. However many runs an unchanged one has
    /// missed, it has only the one due time.
    pub(super) fn admit(&mut self, name: SiteName, source: SiteRecipe, now: Timestamp) {
        let old = self.members.get(&name).map(|member| member.source.fingerprint);
        if old == Some(source.fingerprint) {
            return;
        }
        let (due_at, failures, planned_at) = match &mut self.inherited {
            Some(plans) => plans
                .remove(&*name)
                .filter(|plan| plan.fingerprint == source.fingerprint)
                .filter(|plan| !is_from_the_future(plan.planned_at, now))
                .map_or((now, 0, now), |plan| (plan.due_at, plan.failures, plan.planned_at)),
            None => {
                info!(site = %name, "site {}", if old.is_some() { "changed" } else { "added" });
                (BEFORE_ALL, 0, now)
            }
        };
        self.queue.set(name.clone(), source.host, due_at);
        self.members.insert(name, Enrolled { source: Box::new(source), failures, planned_at });
    }

    pub(super) fn dismiss(&mut self, name: SiteName) {
        if self.members.remove(&name).is_some() {
            info!(site = %name, "site removed; its events stay");
            self.queue.cancel(&name);
            self.unsaved.insert(name, None);
        }
    }

    /// Forgets the plans of sites that went while the daemon was stopped.
    pub(super) fn finish_inheriting(&mut self) {
        let left = self.inherited.take().unwrap_or_default();
        self.unsaved.extend(left.into_keys().map(|name| (name.into(), None)));
    }

    pub(super) fn next_due(&self) -> Option<Timestamp> {
        self.queue.next_due()
    }

    /// The site that has been due longest, if it may start.
    pub(super) fn start(&mut self, now: Timestamp) -> Option<(Run, Result<Site, config::Error>)> {
        let name = self.queue.start(now)?;
        let Enrolled { source, failures, .. } = self.members.get(&name)?;
        let site = source.file.parse(&source.path, &source.settings);
        Some((Run { name, began: now, failures: *failures }, site))
    }

    pub(super) fn leave_host(&mut self, name: &str) {
        self.queue.leave_host(name);
    }

    /// Ends a run. Its plan is void if the site was edited or removed meanwhile.
    pub(super) fn finish(&mut self, name: SiteName, plan: NextCrawl, now: Timestamp) {
        self.queue.finish(&name);
        if let Some(member) = self.members.get_mut(&name).filter(|_| !self.queue.has_turn(&name)) {
            (member.failures, member.planned_at) = (plan.failures, plan.planned_at);
            let due_at = if is_from_the_future(plan.planned_at, now) { now } else { plan.due_at };
            self.queue.set(name.clone(), member.source.host, due_at);
            self.unsaved.insert(name, Some(plan));
        }
    }

    /// A plan made before the clock was set back could leave a site waiting for years.
    pub(super) fn check_clock(&mut self, now: Timestamp) {
        if !is_from_the_future(self.latest_time, now) {
            self.latest_time = self.latest_time.max(now);
            return;
        }
        warn!(from = %self.latest_time, to = %now, "the clock was set back");
        self.latest_time = now;
        for (name, member) in &self.members {
            if member.planned_at > now && self.queue.has_turn(name) {
                self.queue.set(name.clone(), member.source.host, now);
            }
        }
    }
}

fn is_from_the_future(time: Timestamp, now: Timestamp) -> bool {
    time.duration_since(now) > CLOCK_SLACK
}

#[cfg(test)]
mod tests {
    use super::*;

    fn hour(count: i64) -> Timestamp {
        Timestamp::from_second(count * 3600).unwrap()
    }

    /// Crawls what is due, each to be due again in six hours, and gives the names.
    fn crawl(roster: &mut Roster, now: Timestamp) -> Vec<String> {
        roster.check_clock(now);
        let runs: Vec<_> = std::iter::from_fn(|| Some(roster.start(now)?.0)).collect();
        for run in &runs {
            let due_at = now + SignedDuration::from_hours(6);
            let plan = NextCrawl { due_at, planned_at: now, failures: 0, fingerprint: 0 };
            roster.finish(run.name.clone(), plan, now);
        }
        runs.iter().map(|run| run.name.to_string()).collect()
    }

    fn admit(roster: &mut Roster, name: &str, now: Timestamp) {
        let path: Arc<Path> =
            Path::new(concat!(env!("CARGO_MANIFEST_DIR"), "/sites/library.toml")).into();
        let source = SiteRecipe::new(path.clone(), SiteFile::read(&path).unwrap(), Arc::default());
        roster.admit(name.into(), source.unwrap(), now);
    }

    #[test]
    fn a_jump_forward_runs_each_site_once_and_a_jump_back_strands_none() {
        let mut roster = Roster::new(FxHashMap::default());
        admit(&mut roster, "early", hour(100));
        assert_eq!(crawl(&mut roster, hour(100)), ["early"]);
        admit(&mut roster, "late", hour(103));
        assert_eq!(crawl(&mut roster, hour(103)), ["late"]);

        assert_eq!(crawl(&mut roster, hour(101)), ["late"]);
        assert_eq!(crawl(&mut roster, hour(90_000)), ["early", "late"]);
        assert!(crawl(&mut roster, hour(90_000)).is_empty());
        assert_eq!(crawl(&mut roster, hour(102)), ["early", "late"]);
        assert_eq!(roster.next_due(), Some(hour(108)));
    }
}
