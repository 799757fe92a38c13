//! Compares each changed page with its recent versions, and passes over an old copy unless it stays.

use std::mem::take;

use jiff::{SignedDuration, Timestamp};
use rustc_hash::FxHashSet;

use super::{
    pipeline::{Crawl, Visit},
    walk::Seen,
};
use crate::{
    drift::{Entries, GRACE, History, Older, PushedOff},
    event::Record,
    store::{
        self,
        histories::{self, Histories},
        pages::Page,
        sightings,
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
    /// Those that look like older versions, until all the pages have been seen.
    suspects: Vec<(i64, Entries, Older)>,
    old_copies: Vec<OldCopy>,
    /// What an older version that has stayed lacks was missing all the while, and is due then.
    pub withdraw_at: Option<Timestamp>,
}

impl Versions {
    fn history(&self, page: i64) -> Option<&History> {
        self.histories.as_ref()?.get(&page)
    }

    /// Whether a page looks older only because entries have moved between it and another.
    fn explain(&self, older: &Older) -> bool {
        self.fresh.iter().any(|(key, page)| {
            self.history(*key).unwrap_or(&History::default()).explains(page, older)
        })
    }

    /// While a page is an old copy, the crawl does not show that an event is still missing.
    pub fn are_all_current(&self) -> bool {
        self.old_copies.is_empty()
    }

    pub fn take_changed_histories(&mut self) -> Option<Histories> {
        self.histories.take().filter(|_| self.has_advanced)
    }
}

impl Crawl {
    /// Notes whether a page that has been read looks like an older version of itself.
    pub fn compare(&mut self, seen: &mut Seen, filtered_out: usize) {
        let Seen::Trusted(Visit { page, records: Some(records), .. }, next) = seen else {
            return;
        };
        let entries = Entries::of(records, &page.undated, filtered_out, self.now.date());
        let older = (self.versions.history(page.key).filter(|_| self.reads_as_before()))
            .and_then(|history| history.older(&entries, &self.now))
            .filter(|older| self.has_cache() || !older.only_restores);
        match older.zip(self.earlier_page(page.key)) {
            Some((older, earlier)) => {
                next.extend(earlier.next_urls());
                self.versions.suspects.push((page.key, entries, older));
            }
            None => self.versions.fresh.push((page.key, entries)),
        }
    }

    /// The upcoming events that the site has stopped listing, and may list again.
    pub fn out_of_sight(&self) -> Result<Vec<Record>, store::Error> {
        let (site, today) = (&self.site.name, self.now.date());
        let unlisted = self.crawler.query(|db| sightings::unlisted_from(db, site, today))?;
        Ok(unlisted.into_iter().map(|(_, record)| record).collect())
    }

    /// Puts the last accepted version in the place of each old copy that has not stayed.
    pub fn pass_over_old_copies(&mut self) {
        let now = self.now.timestamp();
        let patience = if self.has_cache() { PATIENCE_WITH_A_CACHE } else { PATIENCE };
        for (key, entries, older) in take(&mut self.versions.suspects) {
            let mut known = self.before.memory.old_copies.iter();
            let since = known.find(|it| it.page == key).map_or(now, |it| it.since.min(now));
            if self.versions.explain(&older) {
                self.versions.fresh.push((key, entries));
            } else if since.duration_until(now) >= patience {
                self.versions.withdraw_at = since.checked_add(patience + GRACE).ok();
                self.versions.fresh.push((key, entries));
            } else if let Some(earlier) = self.earlier_page(key).cloned()
                && let Some(visit) = self.visits.iter_mut().find(|visit| visit.page.key == key)
            {
                // A held version that came in between says nothing of the accepted one.
                let version = earlier.version.filter(|_| earlier.doubt.is_none());
                (visit.page, visit.records) = (Page { version, doubt: None, ..earlier }, None);
                self.versions.old_copies.push(OldCopy { page: key, since, lacks: older.lacks });
                self.warnings.push(
                    "a page has gone back to an older version, which changes nothing unless it stays"
                        .into(),
                );
            }
        }
    }

    fn has_cache(&self) -> bool {
        let seen_at = self.before.memory.cache_seen_at;
        seen_at.is_some_and(|time| time.duration_until(self.now.timestamp()) < LATELY)
    }

    /// Under other settings or another pattern, the same page may rightly give older records.
    fn reads_as_before(&self) -> bool {
        let memory = &self.before.memory;
        memory.settings == self.settings && !memory.rolled_back && self.waiver.is_none()
    }

    pub fn load_histories(&mut self) -> Result<(), store::Error> {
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
        // What is pushed off any page but a list's last should be on the next.
        let mut lists = FxHashSet::default();
        let listing = self.visits.iter().rev().filter(|visit| visit.page.content.is_some());
        let last_pages = listing.filter(|visit| lists.insert(visit.address));
        Ok(PushedOff::of(last_pages.filter_map(|visit| histories.get(&visit.page.key))))
    }

    /// Notes which pages are old copies now, and whether one has given way to the newer version.
    pub fn remember_old_copies(&self, memory: &mut Memory, is_whole: bool) {
        let Versions { fresh, old_copies, .. } = &self.versions;
        let mut remembered = old_copies.clone();
        for copy in take(&mut memory.old_copies) {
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
