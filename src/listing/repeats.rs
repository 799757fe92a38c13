//! One event that a page gives twice: for desktop and mobile, or in a schedule and in its minutes.

use std::collections::BTreeMap;

use jiff::civil::Date;
use rustc_hash::FxHashMap;

use super::vocabulary::{Senses, WORDS};
use crate::{event::Record, folding::folded, when::Moment};

/// Only this many records of a day are compared with each new one, besides its exact copies.
const MOST_COMPARED: usize = 50;

/// A record, and how far it can be trusted to be an event of its own.
pub(super) struct RankedRecord {
    pub record: Record,
    pub list: usize,
    /// Where on the page its day, its title and its time are written.
    pub written_at: [Option<usize>; 3],
    pub has_own_title: bool,
    pub has_own_time: bool,
    /// It is a link to minutes or a passing mention, so it may repeat any event of that day.
    pub is_mention: bool,
    /// Its day is a bare number, as in a month grid.
    pub is_in_grid: bool,
}

/// The records in page order, each once, with what its repeats add to it.
pub(super) fn without_repeats(mut candidates: Vec<RankedRecord>) -> Vec<Record> {
    end_runs_in_grids(&mut candidates);
    drop_days_of_runs(&mut candidates);
    let mut ranked: Vec<(usize, String, RankedRecord)> = candidates
        .into_iter()
        .enumerate()
        .map(|(order, c)| (order, folded(&c.record.title), c))
        .collect();
    let rank = |c: &RankedRecord| (c.is_mention, !c.has_own_time, !c.has_own_title, c.list);
    ranked.sort_by_key(|(.., candidate)| rank(candidate));
    let mut days: BTreeMap<_, Vec<(usize, String, RankedRecord)>> = BTreeMap::new();
    for (order, title, candidate) in ranked {
        let day = days.entry(candidate.record.starts_at.date()).or_default();
        let mut recent = day.iter_mut().rev().take(MOST_COMPARED);
        match recent.find(|(_, kept_title, kept)| is_repeat(kept, kept_title, &candidate, &title)) {
            Some((.., kept)) => fill(&mut kept.record, candidate.record),
            None => day.push((order, title, candidate)),
        }
    }
    let mut kept: Vec<_> = days.into_values().flatten().collect();
    kept.sort_by_key(|(order, ..)| *order);
    kept.into_iter().map(|(.., candidate)| candidate.record).collect()
}

/// A month grid repeats an event on each of its days. The first is given the last as its end.
fn end_runs_in_grids(candidates: &mut [RankedRecord]) {
    let is_whole_day = |it: &&mut RankedRecord| {
        it.is_in_grid
            && it.has_own_title
            && it.record.starts_at.time().is_none()
            && it.record.ends_at.is_none()
    };
    let mut days =
        Vec::from_iter(candidates.iter_mut().filter(is_whole_day).map(|it| &mut it.record));
    days.sort_by(|a, b| {
        (&a.title, &a.place, a.starts_at.date()).cmp(&(&b.title, &b.place, b.starts_at.date()))
    });
    let goes_on = |a: &&mut Record, b: &&mut Record| {
        (&a.title, &a.place, a.status) == (&b.title, &b.place, b.status)
            && a.starts_at.date().tomorrow().ok() == Some(b.starts_at.date())
    };
    for run in days.chunk_by_mut(goes_on) {
        if let [first, .., last] = run {
            first.ends_at = Some(last.starts_at);
        }
    }
}

/// An event's later days are no events, and nor is the second half of an exhibition.
fn drop_days_of_runs(candidates: &mut Vec<RankedRecord>) {
    let mut runs: FxHashMap<String, Vec<(Date, Date)>> = FxHashMap::default();
    for RankedRecord { record, .. } in &*candidates {
        let first = record.starts_at.date();
        if let Some(last) = record.ends_at.map(Moment::date).filter(|last| *last > first) {
            runs.entry(record.title.clone()).or_default().push((first, last));
        }
    }
    candidates.retain(|RankedRecord { record, has_own_time, .. }| {
        let day = record.starts_at.date();
        let mut runs = runs.get(&record.title).into_iter().flatten().take(MOST_COMPARED);
        let end = record.ends_at.map_or(day, Moment::date);
        *has_own_time || !runs.any(|&(first, last)| first < day && end <= last)
    });
}

/// Whether two folded titles, in different lists, may be of one event.
fn are_one_title(one: &str, other: &str) -> bool {
    one.contains(other) || other.contains(one)
}

/// Two papers of one day may be of two events, such as a work session and a regular meeting.
fn are_two_kinds(one: &Record, other: &Record) -> bool {
    let kinds = |record: &Record| {
        let words = WORDS.find(&record.title).filter(|word| word.senses.has(Senses::EVENT));
        Vec::from_iter(words.map(|word| folded(&record.title[word.span])))
    };
    let (own, others) = (kinds(one), kinds(other));
    !own.is_empty() && !others.is_empty() && own.iter().all(|kind| !others.contains(kind))
}

fn is_repeat(kept: &RankedRecord, kept_title: &str, new: &RankedRecord, title: &str) -> bool {
    let (a, b) = (&kept.record, &new.record);
    let times_agree = a.starts_at == b.starts_at
        || [a, b].iter().any(|record| record.starts_at.time().is_none())
        || new.is_mention && !new.has_own_time;
    let is_other_list = kept.list != new.list;
    // Parts of one card, which share all else, do not become events by naming different places.
    let is_one_card = kept.written_at == new.written_at && kept.written_at[2].is_some();
    let places_agree = a.place.is_none()
        || b.place.is_none()
        || a.place == b.place
        || is_other_list
        || is_one_card;
    let titles_agree = kept_title == title
        || is_other_list && are_one_title(kept_title, title)
        || is_other_list
            && kept.has_own_time
            && new.has_own_time
            && kept.has_own_title != new.has_own_title
        || new.is_mention
            && (is_other_list || !new.has_own_title || kept.is_mention && !are_two_kinds(a, b));
    times_agree && places_agree && titles_agree
}

fn fill(kept: &mut Record, repeat: Record) {
    if kept.starts_at.time().is_none() && kept.ends_at.is_none() {
        (kept.starts_at, kept.ends_at) = (repeat.starts_at, repeat.ends_at);
    }
    kept.fill_from(repeat);
}
