//! Events that a list of fixed length, such as "the next ten", has no room to show.
//!
//! Such an event is missing, but has not been taken off. It left at the list's end, when another
//! came in above it and the list got no shorter.

use jiff::civil::Date;
use rustc_hash::FxHashSet;
use serde::{Deserialize, Serialize};

use super::entries::{DayAndTitle, Entries, RecordDigest, without_archive};
use crate::event::Record;

const MOST_KEPT: usize = 500;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub(super) struct Overflow {
    pushed_off: Vec<RecordDigest>,
    /// One of them has come back, which shows that the list has a limit.
    pub has_limit: bool,
}

impl Overflow {
    /// Follows a page from one version to the next. `longest` is its greatest length of late.
    pub fn follow(&mut self, before: &Entries, after: &Entries, longest: usize, today: Date) {
        let names = |entries: &Entries| -> FxHashSet<_> {
            entries.all.iter().map(|entry| entry.day_and_title()).collect()
        };
        let (were_shown, are_shown) = (names(before), names(after));
        let is_shown = |entry: &RecordDigest| are_shown.contains(&entry.day_and_title());
        self.has_limit |= self.pushed_off.iter().any(is_shown);

        let list = without_archive(&after.all, today);
        let Some(last) = list.last() else { return self.pushed_off.clear() };
        let is_by_date = is_in_order_of_date(list);
        // Entries with several dates, or with none, make the count of even a full list vary.
        let is_surely_full = self.has_limit && 4 * after.length >= 3 * longest;
        let is_as_full = is_surely_full || after.length == before.length;
        self.pushed_off.retain(|entry| {
            let is_due = is_by_date && entry.start() < last.start();
            is_as_full && !is_due && !is_shown(entry) && !entry.starts_before(today)
        });

        let is_new = |entry: &RecordDigest| !were_shown.contains(&entry.day_and_title());
        let old_list = without_archive(&before.all, today);
        if (is_surely_full || after.length >= longest)
            && list.iter().any(is_new)
            && let Some(last_kept) = old_list.iter().rposition(is_shown)
        {
            // Where a new entry ends the list, it may have taken the place of one that was removed.
            let is_pushed = |entry: &&RecordDigest| match is_by_date {
                true if is_new(last) => entry.start() > last.start(),
                true => entry.start() >= last.start(),
                false => !is_new(last),
            };
            self.pushed_off.extend(old_list[last_kept + 1..].iter().filter(is_pushed));
        }
        self.pushed_off.drain(..self.pushed_off.len().saturating_sub(MOST_KEPT));
    }
}

/// A featured event or two may be out of turn.
fn is_in_order_of_date(list: &[RecordDigest]) -> bool {
    let steps_back = list.windows(2).filter(|pair| pair[1].start() < pair[0].start()).count();
    list.iter().all(|entry| entry.start().is_some()) && 5 * steps_back < list.len()
}

/// The events that have been pushed off any of a site's pages.
#[derive(Clone, Debug, Default)]
pub struct PushedOff(FxHashSet<DayAndTitle>);

impl PushedOff {
    pub(super) fn of<'a>(pages: impl Iterator<Item = &'a Overflow>) -> Self {
        let entries = pages.flat_map(|page| &page.pushed_off);
        Self(entries.map(|entry| entry.day_and_title()).collect())
    }

    pub(super) fn has(&self, record: &Record) -> bool {
        !self.0.is_empty() && {
            let (day, title) = RecordDigest::of(record).day_and_title();
            self.0.contains(&(day, title)) || self.0.contains(&(None, title))
        }
    }
}

#[cfg(test)]
mod tests {
    use crate::drift::{
        History,
        samples::{history, record},
    };

    const A: &str = "03-12 Owls";
    const B: &str = "03-14 Moths";
    const C: &str = "03-16 Newts";
    const D: &str = "03-18 Fungi";
    const E: &str = "03-20 Toads";

    fn pushed_off(versions: &[&[&str]]) -> Vec<&'static str> {
        let pushed_off = History::pushed_off([&history(versions)]);
        [A, B, C, D, E].into_iter().filter(|line| pushed_off.has(&record(line))).collect()
    }

    #[test]
    fn a_full_list_pushes_its_last_entries_off() {
        assert_eq!(pushed_off(&[&[B, C, D], &[A, B, C]]), [D]);
        assert_eq!(pushed_off(&[&[A, B, D], &[A, B, C]]), [D]);
        assert_eq!(pushed_off(&[&[C, D, E], &[B, C, D], &[A, B, C]]), [D, E]);
        assert_eq!(pushed_off(&[&[B, C, D, "03-01 Bats"], &[A, B, C, "03-01 Bats"]]), [D]);
    }

    #[test]
    fn a_list_whose_length_keeps_changing_has_no_limit_until_an_entry_comes_back() {
        let varying = [&[B, C][..], &[B, C, D], &[B, D], &[D], &[B, C, D], &[A, B, C]];
        assert_eq!(pushed_off(&varying), [""; 0]);
        assert_eq!(pushed_off(&[&varying[..], &[&[B, C, D], &[A, B, C]]].concat()), [D]);
    }

    #[test]
    fn a_feed_of_the_latest_posts_pushes_its_oldest_off() {
        assert_eq!(pushed_off(&[&[E, A, D, B], &[C, E, A, D]]), [B]);
    }

    #[test]
    fn an_entry_that_the_list_had_room_for_was_taken_off() {
        for versions in [
            &[&[A, B, C][..], &[A, B]][..],
            &[&[A, B, C], &[A, B, D]],
            &[&[B, C, D], &[A, B, D]],
            &[&[A, B, C], &[A, B, "03-16 Adders"]],
            &[&[B, C, D], &[A, B, C], &[B, C, E]],
            &[&[B, C, D], &[A, B, C], &[B, C]],
            &[&[A, B, D, E], &[A, B, D], &[A, B, C]],
        ] {
            assert_eq!(pushed_off(versions), [""; 0], "{versions:?}");
        }
    }
}
