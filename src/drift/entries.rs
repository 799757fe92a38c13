//! What a page lists, reduced to hashes, for comparing with its other versions.

use std::hash::{BuildHasher, Hash};

use jiff::civil::Date;
use rustc_hash::FxBuildHasher;
use serde::{Deserialize, Serialize};

use crate::{event::Record, extract::Undated, when::Moment};

const MINUTES_A_DAY: i32 = 24 * 60;

/// A record's start in [`minutes`], a hash of its title, and a hash of its other main fields.
/// An entry whose date is on its own page has no start.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct RecordDigest(Option<i32>, u32, u32);

/// An entry's day and title, which an edit of its time, place or status leaves alone.
pub(super) type DayAndTitle = (Option<i32>, u32);

impl RecordDigest {
    pub(super) fn of(record: &Record) -> Self {
        let rest = (record.ends_at, &record.place, record.status, &record.note);
        Self(Some(minutes(record.starts_at)), hash(&record.title), hash(rest))
    }

    pub(super) fn start(self) -> Option<i32> {
        self.0
    }

    pub(super) fn day(self) -> Option<i32> {
        self.0.map(|start| start.div_euclid(MINUTES_A_DAY))
    }

    pub(super) fn title(self) -> u32 {
        self.1
    }

    pub(super) fn day_and_title(self) -> DayAndTitle {
        (self.day(), self.title())
    }

    pub(super) fn starts_before(self, day: Date) -> bool {
        self.0.is_some_and(|start| start < minutes(Moment::Day(day)))
    }
}

/// One version of a page.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Entries {
    /// In the page's order.
    pub(super) all: Vec<RecordDigest>,
    /// How long the list is, with what filters left out, but without any archive below it.
    pub(super) length: usize,
    /// A hash of the whole page, as it was when it first had these entries.
    #[serde(default)]
    pub digest: Option<u64>,
}

impl Entries {
    pub fn of(records: &[Record], undated: &[Undated], filtered_out: usize, today: Date) -> Self {
        let all: Vec<_> = match records {
            [] => undated
                .iter()
                .map(|link| RecordDigest(None, hash(&link.title), hash(&link.url)))
                .collect(),
            records => records.iter().map(RecordDigest::of).collect(),
        };
        Self { length: without_archive(&all, today).len() + filtered_out, all, digest: None }
    }

    /// A test for the past entries of another version that have dropped off the top of this one.
    pub(super) fn has_dropped(&self, today: Date) -> impl Fn(&RecordDigest) -> bool {
        let first = self.all.iter().filter_map(|entry| entry.start()).min();
        move |entry| entry.starts_before(today) && entry.start() < first
    }

    pub fn hash(&self) -> u32 {
        hash(&self.all)
    }

    pub fn has(&self, entry: RecordDigest) -> bool {
        self.all.contains(&entry)
    }
}

/// The entries up to the last that is not past.
pub(super) fn without_archive(entries: &[RecordDigest], today: Date) -> &[RecordDigest] {
    let last = entries.iter().rposition(|entry| !entry.starts_before(today));
    &entries[..last.map_or(0, |last| last + 1)]
}

/// On the wall clock, since 2000. Years that do not fit all come out alike.
fn minutes(moment: Moment) -> i32 {
    let day = Date::constant(2000, 1, 1).duration_until(moment.date()).as_mins();
    let time =
        moment.time().map_or(0, |time| i64::from(time.hour()) * 60 + i64::from(time.minute()));
    i32::try_from(day + time).unwrap_or(i32::MAX)
}

fn hash(value: impl Hash) -> u32 {
    FxBuildHasher.hash_one(value) as u32
}
