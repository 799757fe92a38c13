//! Compares each changed page with its recent versions, and passes over an old copy unless it stays.

use std::mem::take;

use jiff::{SignedDuration, Timestamp};
use rustc_hash::FxHashSet;

use super::{
    context::Crawl,
    visit::{PageFate, PageVisit, visit_of},
};
use crate::{
    drift::{Entries, GRACE, History, Older, PushedOff},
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
    /// Those that look like older versions, until all the pages have been seen.
    maybe_old: Vec<(i64, Entries, Older)>,
    old_copies: Vec<OldCopy>,
    /// When to withdraw what is missing, if an older version has stayed: it has been missing since
    /// that version came back.
    pub withdraw_at: Option<Timestamp>,
}

impl Versions {
    /// Notes whether a page that has been read looks like an older version of itself.
    pub fn compare(&mut self, crawl: &Crawl, seen: &mut PageFate) -> Result<(), store::Error> {
        let PageFate::Trusted(PageVisit { page, records: Some(records), filtered_out, .. }, next) =
            seen
        else {
            return Ok(());
        };
        let mut entries = Entries::of(records, &page.undated, *filtered_out, crawl.now.date());
        entries.digest = page.version.as_ref().map(|it| it.digest.unwrap_or(it.bytes));
        let history = loaded(&mut self.histories, crawl)?.get(&page.key);
        let older = (history.filter(|_| reads_as_before(crawl)))
            .and_then(|history| history.older(&entries, &crawl.now))
            .filter(|older| has_cache(crawl) || older.is_certain);
        match older.zip(crawl.earlier_page(page.key)) {
            Some((older, earlier)) => {
                next.extend(earlier.next_urls());
                self.maybe_old.push((page.key, entries, older));
            }
            None => self.fresh.push((page.key, entries)),
        }
        Ok(())
    }

    /// Puts the last accepted version in the place of each old copy that has not stayed, and gives
    /// a warning if there was one.
    pub fn pass_over_old_copies(
        &mut self,
        crawl: &Crawl,
        visits: &mut [PageVisit],
    ) -> Option<String> {
        let now = crawl.now.timestamp();
        for (key, entries, older) in take(&mut self.maybe_old) {
            let known = crawl.before.memory.old_copies.iter().find(|it| it.page == key);
            let (since, first) =
                known.map_or((now, entries.hash()), |it| (it.since.min(now), it.entries));
            // One old copy after another is the work of a cache, and no edit that was undone.
            let is_cached = has_cache(crawl) || first != entries.hash();
            let patience = if is_cached { PATIENCE_WITH_A_CACHE } else { PATIENCE };
            if self.has_only_moved(&older) {
                self.fresh.push((key, entries));
            } else if since.duration_until(now) >= patience {
                self.withdraw_at = since.checked_add(patience + GRACE).ok();
                self.fresh.push((key, entries));
            } else if let Some(earlier) = crawl.earlier_page(key).cloned()
                && let Some(visit) = visits.iter_mut().find(|visit| visit.page.key == key)
            {
                // A held version that came in between says nothing of the accepted one.
                let version = earlier.version.filter(|_| earlier.doubt.is_none());
                (visit.page, visit.records) = (Page { version, doubt: None, ..earlier }, None);
                self.old_copies.push(OldCopy {
                    page: key,
                    since,
                    entries: first,
                    lacks: older.lacks,
                });
            }
        }
        let warning =
            "a page has gone back to an older version, which changes nothing unless it stays";
        (!self.are_all_current()).then(|| warning.to_owned())
    }

    /// Whether a page looks older only because entries have moved between it and another.
    fn has_only_moved(&self, older: &Older) -> bool {
        self.fresh.iter().any(|(key, page)| {
            let history = self.histories.as_ref().and_then(|all| all.get(key));
            history.unwrap_or(&History::default()).explains(page, older)
        })
    }

    /// Enters the trusted pages in their histories. `is_whole` says that no page is missing.
    pub fn advance(
        &mut self,
        crawl: &Crawl,
        visits: &[PageVisit],
        is_whole: bool,
    ) -> Result<PushedOff, store::Error> {
        let histories = loaded(&mut self.histories, crawl)?;
        let is_visited = |key: i64| visit_of(visits, key).is_some();
        for (key, entries) in self.fresh.iter().filter(|(key, _)| is_visited(*key)) {
            let history = histories.entry(*key).or_default();
            self.has_advanced |= history.advance(entries.clone(), &crawl.now);
            if !reads_as_before(crawl) {
                history.forget_versions();
                self.has_advanced = true;
            }
        }
        histories.retain(|key, _| !is_whole || is_visited(*key));
        // What is pushed off any page but a list's last should be on the next.
        let mut lists = FxHashSet::default();
        let listing = visits.iter().rev().filter(|visit| visit.page.content.is_some());
        let last_pages = listing.filter(|visit| lists.insert(visit.address));
        Ok(History::pushed_off(last_pages.filter_map(|visit| histories.get(&visit.page.key))))
    }

    /// While a page is an old copy, the crawl does not show that an event is still missing.
    pub fn are_all_current(&self) -> bool {
        self.old_copies.is_empty()
    }

    pub fn into_changed_histories(self) -> Option<Histories> {
        self.histories.filter(|_| self.has_advanced)
    }

    /// Notes which pages are old copies now, and whether one has given way to the newer version.
    pub fn remember(
        &self,
        crawl: &Crawl,
        visits: &[PageVisit],
        is_whole: bool,
        memory: &mut Memory,
    ) {
        memory.old_copies.clone_from(&self.old_copies);
        for copy in &crawl.before.memory.old_copies {
            if self.old_copies.iter().any(|still| still.page == copy.page) {
                continue;
            }
            if visit_of(visits, copy.page).is_none() {
                memory.old_copies.extend((!is_whole).then_some(*copy));
                continue;
            }
            let read = self.fresh.iter().find(|(key, _)| *key == copy.page);
            if read.is_none_or(|(_, page)| copy.lacks.is_some_and(|entry| page.has(entry))) {
                memory.cache_seen_at = Some(crawl.now.timestamp());
            }
        }
    }
}

fn loaded<'a>(
    histories: &'a mut Option<Histories>,
    crawl: &Crawl,
) -> Result<&'a mut Histories, store::Error> {
    match histories {
        Some(loaded) => Ok(loaded),
        None => Ok(histories.insert(crawl.stored(histories::load)?)),
    }
}

fn has_cache(crawl: &Crawl) -> bool {
    let seen_at = crawl.before.memory.cache_seen_at;
    seen_at.is_some_and(|time| time.duration_until(crawl.now.timestamp()) < LATELY)
}

/// Under other settings or another pattern, the same page may rightly give older records.
fn reads_as_before(crawl: &Crawl) -> bool {
    !crawl.has_new_settings() && !crawl.before.memory.rolled_back && crawl.waiver.is_none()
}
