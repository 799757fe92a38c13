//! A page's recent versions, by which an old copy from a cache is known.
//!
//! The copy may be of a version that no crawl saw, so it is known by its entries and not by its
//! bytes: they lie between those of two versions that followed one another.

use jiff::{SignedDuration, Timestamp, ZonedDateTime, civil::Date};
use rustc_hash::FxHashSet;
use serde::{Deserialize, Serialize};

use super::{
    entries::{Entries, RecordDigest},
    overflow::{Overflow, PushedOff},
};

/// How old a copy can be and still be known, and how many changed entries are kept for that.
const KEPT_FOR: SignedDuration = SignedDuration::from_hours(14 * 24);
const MOST_CHANGES: usize = 1000;
/// With fewer, a list may only have been filling up to its limit.
const FEWEST_CHANGES_OF_LENGTH: usize = 4;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct History {
    current: Entries,
    /// The oldest first.
    steps: Vec<Transition>,
    overflow: Overflow,
}

/// From one version to the next.
#[derive(Clone, Debug, Serialize, Deserialize)]
struct Transition {
    at: Timestamp,
    length_before: usize,
    #[serde(default)]
    digest_before: Option<u64>,
    /// The entries that came or went. An edited one does both.
    changed: Vec<RecordDigest>,
}

/// How an older version differs from the current one.
#[derive(Debug, PartialEq, Eq)]
pub struct Older {
    /// One of the entries that it lacks.
    pub lacks: Option<RecordDigest>,
    /// It could hardly be an edit: it is the very page that a crawl saw, or has past events again
    /// that had dropped off. One that only brings back events still to come is never certain.
    pub is_certain: bool,
    /// The titles of the entries that differ, and the days of those that it lacks.
    titles: FxHashSet<u32>,
    lacking_days: FxHashSet<i32>,
}

impl History {
    /// Says how a page differs, if it looks like an earlier version. An empty page is no version,
    /// and one that has dropped more past events is a later one. Past events alone do not matter.
    pub fn older(&self, page: &Entries, now: &ZonedDateTime) -> Option<Older> {
        let (gained, lost) = self.changes(page);
        let changed = gained.iter().chain(&lost).copied().collect::<FxHashSet<_>>();
        let is_past = |entry: &RecordDigest| entry.starts_before(now.date());
        let is_older = !page.all.is_empty()
            && !changed.iter().all(is_past)
            && !lost.iter().any(page.has_dropped(now.date()))
            && (self.has_passed_through(changed, now)
                || !lost.is_empty() && self.is_all_from_before(&gained, now.date()));
        let was_seen =
            page.digest.is_some() && self.steps.iter().any(|it| it.digest_before == page.digest);
        is_older.then(|| Older {
            lacks: lost.last().copied(),
            is_certain: was_seen && !lost.is_empty()
                || gained.iter().any(self.current.has_dropped(now.date())),
            titles: gained.iter().chain(&lost).map(|entry| entry.title()).collect(),
            lacking_days: lost.iter().filter_map(|entry| entry.day()).collect(),
        })
    }

    /// Whether what makes another page look older has moved to or from this one, as entries do
    /// between the pages of one list. One that was retitled as it moved is known by its day.
    pub fn explains(&self, page: &Entries, other: &Older) -> bool {
        let (gained, lost) = self.changes(page);
        gained.iter().chain(&lost).any(|entry| other.titles.contains(&entry.title()))
            || gained
                .iter()
                .filter_map(|entry| entry.day())
                .any(|day| other.lacking_days.contains(&day))
    }

    /// Whether a page that differs by these entries lies between two earlier versions. The steps
    /// are undone, the latest first, until one accounts for all that still differs.
    fn has_passed_through(
        &self,
        mut changed: FxHashSet<RecordDigest>,
        now: &ZonedDateTime,
    ) -> bool {
        let mut steps = self.steps.iter().rev().take_while(|step| step.is_recent(now));
        steps.any(|step| {
            let undone = step.changed.iter().copied().collect();
            let is_within = changed.is_subset(&undone);
            changed = &changed ^ &undone;
            is_within
        })
    }

    /// A copy may be from before the first crawl, or show an entry as no crawl saw it. It still has
    /// past events that have dropped off since, and no event that is news.
    fn is_all_from_before(&self, gained: &[RecordDigest], today: Date) -> bool {
        let has_dropped_off = self.current.has_dropped(today);
        if !gained.iter().any(&has_dropped_off) {
            return false;
        }
        let changed = self.steps.iter().flat_map(|step| &step.changed);
        let titles: FxHashSet<_> = changed.map(|entry| entry.title()).collect();
        gained.iter().all(|entry| has_dropped_off(entry) || titles.contains(&entry.title()))
    }

    /// Makes a page the current version, and says whether that is another than it was.
    pub fn advance(&mut self, page: Entries, now: &ZonedDateTime) -> bool {
        if page.all == self.current.all {
            return false;
        }
        let (gained, lost) = self.changes(&page);
        self.steps.retain(|step| step.is_recent(now));
        if !self.current.all.is_empty() {
            let (at, changed) = (now.timestamp(), [gained, lost].concat());
            let Entries { length: length_before, digest: digest_before, .. } = self.current;
            self.steps.push(Transition { at, length_before, digest_before, changed });
        }
        let longest = self.steps.iter().map(|step| step.length_before).max().unwrap_or(0);
        self.overflow.follow(&self.current, &page, longest, now.date());
        self.current = page;
        while self.steps.iter().map(|step| step.changed.len()).sum::<usize>() > MOST_CHANGES {
            self.steps.remove(0);
        }
        true
    }

    /// The events that have been pushed off any of these pages.
    pub fn pushed_off<'a>(pages: impl IntoIterator<Item = &'a Self>) -> PushedOff {
        let may_be_full = |page: &&Self| page.overflow.has_limit || !page.varies_in_length();
        PushedOff::of(pages.into_iter().filter(may_be_full).map(|page| &page.overflow))
    }

    /// A full list keeps its length as entries come and go. One that mostly does not has no limit.
    fn varies_in_length(&self) -> bool {
        let lengths = self.steps.iter().map(|step| step.length_before).chain([self.current.length]);
        let changes = lengths.clone().zip(lengths.skip(1)).filter(|(was, is)| was != is).count();
        changes >= FEWEST_CHANGES_OF_LENGTH && 2 * changes > self.steps.len()
    }

    /// For when the page is read in another way than before, so that its versions do not compare.
    pub fn forget_versions(&mut self) {
        self.steps.clear();
    }

    /// What a page has gained, and what it has lost, each once.
    fn changes(&self, page: &Entries) -> (Vec<RecordDigest>, Vec<RecordDigest>) {
        let only_in = |own: &Entries, other: &Entries| {
            let mut seen: FxHashSet<_> = other.all.iter().copied().collect();
            own.all.iter().copied().filter(|entry| seen.insert(*entry)).collect()
        };
        (only_in(page, &self.current), only_in(&self.current, page))
    }
}

impl Transition {
    fn is_recent(&self, now: &ZonedDateTime) -> bool {
        self.at.duration_until(now.timestamp()).abs() <= KEPT_FOR
    }
}

#[cfg(test)]
mod tests {
    use super::{
        super::samples::{at, entries, history},
        *,
    };

    const PAST: &str = "03-02 Bats";
    const OWLS: &str = "03-12 Owls";
    const MOTHS: &str = "03-14 Moths";
    const NEWTS: &str = "03-16 Newts";
    const FUNGI: &str = "03-18 Fungi";

    fn is_older(history: &History, page: &[&str]) -> bool {
        history.older(&entries(page), &at("2031-03-10T12:00")).is_some()
    }

    #[test]
    fn a_copy_is_known_whether_or_not_a_crawl_saw_it() {
        let moved = "03-12T19:00 Owls";
        let history = history(&[&[PAST, OWLS], &[OWLS, MOTHS, NEWTS], &[moved, MOTHS, NEWTS]]);
        for page in
            [&[PAST, OWLS][..], &[OWLS, MOTHS], &[OWLS, MOTHS, NEWTS], &["03-01 Toads", OWLS]]
        {
            assert!(is_older(&history, page), "{page:?}");
        }
        for page in [&[moved, MOTHS, NEWTS][..], &[moved, MOTHS], &[OWLS, FUNGI], &[]] {
            assert!(!is_older(&history, page), "{page:?}");
        }
    }

    #[test]
    fn past_events_show_which_of_two_versions_is_the_later() {
        let (first, moved) = ("03-13 Moths", MOTHS);
        assert!(is_older(&history(&[&[PAST, OWLS], &[OWLS, moved]]), &[PAST, OWLS, first]));
        assert!(!is_older(&history(&[&[OWLS, moved], &[PAST, OWLS, first]]), &[OWLS, moved]));
    }

    #[test]
    fn an_entry_that_moves_to_another_page_makes_no_old_copy_even_if_it_is_edited() {
        let later_page = history(&[&[FUNGI], &[NEWTS, FUNGI]]);
        let older = later_page.older(&entries(&[FUNGI]), &at("2031-03-10T12:00")).unwrap();
        let explains = |entry| history(&[&[OWLS]]).explains(&entries(&[OWLS, entry]), &older);
        assert!(explains(NEWTS) && explains("03-15 Newts") && explains("03-16 Newts for families"));
        assert!(!explains(MOTHS));
    }

    #[test]
    fn a_version_of_long_ago_is_news_again() {
        let history = history(&[&[OWLS], &[OWLS, MOTHS]]);
        assert!(is_older(&history, &[OWLS]));
        assert_eq!(history.older(&entries(&[OWLS]), &at("2031-03-30T12:00")), None);
    }
}
