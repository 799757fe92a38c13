//! Compares each changed page with its recent versions, and passes over an old copy unless it stays.

use jiff::{SignedDuration, Timestamp};

use super::{
    pipeline::{Crawl, Visit},
    walk::Seen,
};
use crate::{
    drift::{Entries, GRACE, Older, PushedOff},
    store::{
        self,
        histories::{self, Histories},
        pages::Page,
        sites::{Memory, OldCopy},
    },
};

/// How long an older version must stay to be believed: an edit may simply have been undone.
const PATIENCE: SignedDuration = SignedDuration::from_hours(24);
/// The same, on a site that has lately gone back to an older version and then forward again.
const PATIENCE_WITH_A_CACHE: SignedDuration = SignedDuration::from_hours(7 * 24);
const LATELY: SignedDuration = SignedDuration::from_hours(30 * 24);

/// What one crawl finds out about its pages' versions.
#[derive(Default)]
pub(super) struct Versions {
    /// Loaded when a page first needs reading.
    histories: Option<Histories>,
    has_advanced: bool,
    /// The pages that were read, and are to be believed.
    fresh: Vec<(i64, Entries)>,
    old_copies: Vec<OldCopy>,
    /// What an older version that has stayed lacks was missing all the while, and is due then.
    pub withdraw_at: Option<Timestamp>,
}

impl Versions {
    /// While a page is an old copy, the crawl does not show that an event is still missing.
    pub fn are_all_current(&self) -> bool {
        self.old_copies.is_empty()
    }

    pub fn take_changed_histories(&mut self) -> Option<Histories> {
        self.histories.take().filter(|_| self.has_advanced)
    }
}

impl Crawl {
    /// Puts the last accepted version in the place of an older one.
    pub fn unless_older(&mut self, seen: Seen, filtered_out: usize) -> Result<Seen, store::Error> {
        let Seen::Trusted(visit @ Visit { records: Some(records), .. }, next) = &seen else {
            return Ok(seen);
        };
        let (key, now) = (visit.page.key, self.now.timestamp());
        let entries = Entries::of(records, &visit.page.undated, filtered_out, self.now.date());
        self.load_histories()?;
        let history = |key| self.versions.histories.as_ref()?.get(&key);
        let has_moved = |older: &Older| {
            self.versions.fresh.iter().any(|(key, page)| {
                history(*key).is_some_and(|history| history.explains(page, older))
            })
        };
        let memory = &self.before.memory;
        let has_cache = memory.cache_seen_at.is_some_and(|time| time.duration_until(now) < LATELY);
        let older = history(key)
            .filter(|_| self.reads_as_before())
            .and_then(|history| history.older(&entries, &self.now))
            .filter(|older| (has_cache || !older.only_restores) && !has_moved(older));

        if let Some((older, page)) = older.zip(self.earlier_page(key).cloned()) {
            let known = memory.old_copies.iter().find(|copy| copy.page == key && copy.since <= now);
            let since = known.map_or(now, |copy| copy.since);
            let patience = if has_cache { PATIENCE_WITH_A_CACHE } else { PATIENCE };
            if since.duration_until(now) < patience {
                self.versions.old_copies.push(OldCopy { page: key, since, lacks: older.lacks });
                self.warnings.push(
                    "a page has gone back to an older version, which changes nothing unless it stays"
                        .into(),
                );
                // A held version that came in between says nothing of the accepted one.
                let version = page.version.clone().filter(|_| page.doubt.is_none());
                let page = Page { version, doubt: None, ..page };
                let mut seen = Seen::unchanged(page, visit.address, visit.links.clone());
                if let Seen::Trusted(_, links) = &mut seen {
                    links.extend_from_slice(next);
                }
                return Ok(seen);
            }
            self.versions.withdraw_at = since.checked_add(patience + GRACE).ok();
        }
        self.versions.fresh.push((key, entries));
        Ok(seen)
    }

    /// Under other settings or another pattern, the same page may rightly give older records.
    fn reads_as_before(&self) -> bool {
        let memory = &self.before.memory;
        memory.settings == self.settings && !memory.rolled_back && self.waiver.is_none()
    }

    fn load_histories(&mut self) -> Result<(), store::Error> {
        if self.versions.histories.is_none() {
            self.versions.histories = Some(match self.before.revision {
                0 => Histories::new(),
                _ => self.crawler.query(|db| histories::load(db, &self.site.name))?,
            });
        }
        Ok(())
    }

    /// Enters the trusted pages in their histories.
    pub fn advance_histories(&mut self, is_whole: bool) -> Result<PushedOff, store::Error> {
        self.load_histories()?;
        let reads_as_before = self.reads_as_before();
        let Versions { histories, has_advanced, fresh, .. } = &mut self.versions;
        let histories = histories.get_or_insert_default();
        let is_visited = |key: i64| self.visits.iter().any(|visit| visit.page.key == key);
        for (key, entries) in fresh.iter().filter(|(key, _)| is_visited(*key)) {
            let history = histories.entry(*key).or_default();
            *has_advanced |= history.advance(entries.clone(), &self.now);
            if !reads_as_before {
                history.forget_versions();
                *has_advanced = true;
            }
        }
        histories.retain(|key, _| !is_whole || is_visited(*key));
        Ok(PushedOff::of(histories.values()))
    }

    /// Notes which pages are old copies now, and whether one has given way to the newer version.
    pub fn remember_old_copies(&self, memory: &mut Memory, is_whole: bool) {
        let Versions { fresh, old_copies, .. } = &self.versions;
        let mut remembered = old_copies.clone();
        for copy in std::mem::take(&mut memory.old_copies) {
            if old_copies.iter().any(|still| still.page == copy.page) {
                continue;
            }
            if self.visits.iter().all(|visit| visit.page.key != copy.page) {
                remembered.extend((!is_whole).then_some(copy));
                continue;
            }
            let read = fresh.iter().find(|(key, _)| *key == copy.page);
            if read.is_none_or(|(_, page)| copy.lacks.is_some_and(|entry| page.has(entry))) {
                memory.cache_seen_at = Some(self.now.timestamp());
            }
        }
        memory.old_copies = remembered;
    }
}
