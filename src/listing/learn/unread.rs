//! What a pattern has left unread on a page. Any of it calls for learning.

use std::fmt;

use rustc_hash::{FxHashMap, FxHashSet};

use super::{Likeness, events_among};
use crate::listing::{
    Hints, Prepared,
    entry::Entry,
    fields::Mark,
    pattern::{Baseline, Layout, List},
    stats::{mean, share},
    vocabulary::names_person,
};

/// How far a list's records may fit worse than when it was learned: on average, and any one.
const MEAN_SLACK: f32 = 0.1;
const SINGLE_SLACK: f32 = 0.3;
/// So few records show little of how a list is cut.
const FEW: usize = 2;
/// By how much another text must resemble the known titles more than the one that was taken.
const MORE_ALIKE: f32 = 0.15;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(in crate::listing) enum Unread {
    /// None of the pattern's lists is on the page, and other dates look like events.
    Page,
    NewDates(usize),
    /// The records of this list depart from its pattern.
    Misfit(usize),
    /// This list was learned from a record or two, and has more now.
    Grown(usize),
    /// The pattern fits this list, but its titles are in another column.
    Moved(usize),
}

impl Layout {
    pub fn unread(&self, prepared: &Prepared, entries: &[Entry], hints: &Hints) -> Vec<Unread> {
        let mut unread = Vec::from_iter(self.new_dates(prepared, entries, hints));
        for (at, list) in self.lists.iter().enumerate() {
            let own: Vec<&Entry> = entries.iter().filter(|entry| entry.list == at).collect();
            let fits = || own.iter().map(|entry| entry.fit);
            let is_misfit = mean(fits()) < list.baseline.mean_fit - MEAN_SLACK
                || fits().any(|fit| fit < list.baseline.least_fit - SINGLE_SLACK);
            match own.len() {
                0 => {}
                _ if has_other_titles(prepared, list, &own) || has_moved(prepared, &own, hints) => {
                    unread.push(Unread::Moved(at))
                }
                count if list.baseline.records <= FEW && count > list.baseline.records => {
                    unread.push(Unread::Grown(at))
                }
                _ => unread.extend(is_misfit.then_some(Unread::Misfit(at))),
            }
        }
        unread
    }

    /// Dates outside the lists are judged only if their series is new or has doubled.
    fn new_dates(&self, prepared: &Prepared, entries: &[Entry], hints: &Hints) -> Option<Unread> {
        let mut counts: FxHashMap<u64, usize> = FxHashMap::default();
        prepared.anchors.iter().for_each(|anchor| *counts.entry(anchor.series).or_default() += 1);
        for series in self.lists.iter().flat_map(|list| &list.series) {
            counts.remove(&series.key);
        }
        for (key, before) in self.passed_over.iter().filter(|_| !entries.is_empty()) {
            if counts.get(key).is_some_and(|count| *count <= 2 * before) {
                counts.remove(key);
            }
        }
        if counts.is_empty() {
            return None;
        }
        let events = events_among(
            prepared,
            hints,
            |series| counts.contains_key(&series),
            entries.is_empty(),
        );
        match (events, entries.is_empty()) {
            (0, _) => None,
            (_, true) => Some(Unread::Page),
            (count, false) => Some(Unread::NewDates(count)),
        }
    }
}

/// Whether the records have lost their own titles, or have them under another heading, as when a
/// table has gained a column.
fn has_other_titles(prepared: &Prepared, list: &List, entries: &[&Entry]) -> bool {
    let Baseline { own_titles, title_heading, .. } = list.baseline;
    let mut headings = entries.iter().map(|entry| entry.title_heading(prepared.survey));
    share(entries, |entry| entry.has(Mark::Title)) < own_titles - 0.5
        || title_heading.is_some_and(|old| headings.all(|it| it.is_some_and(|it| it != old)))
}

/// Whether most records have a title like the known places, a speaker's name for a title, or another
/// part that is more like the known titles.
fn has_moved(prepared: &Prepared, entries: &[&Entry], hints: &Hints) -> bool {
    let survey = prepared.survey;
    let titles: FxHashSet<&str> = hints.known.iter().map(|record| record.title.as_str()).collect();
    let is_new =
        |entry: &&Entry| entry.title().is_some_and(|it| !titles.contains(survey.slice(it)));
    let new = Vec::from_iter(entries.iter().copied().filter(is_new));
    if 2 * new.len() <= entries.len() {
        return false;
    }
    let likeness = Likeness::of(hints.known.iter().map(|record| &*record.title));
    let places = Likeness::of(hints.known.iter().filter_map(|record| record.place.as_deref()));
    // Many a title has the form of a name, so one alone shows nothing.
    let were_people = share(hints.known, |record| names_person(&record.title)) > 0.3;
    let is_misread = |entry: &&Entry| {
        let Some(span) = entry.title() else { return false };
        let title = survey.slice(span);
        let least = likeness.resemblance(title) + MORE_ALIKE;
        let is_likelier = |text: &str| {
            titles.contains(text) || new.len() > FEW && likeness.resemblance(text) > least
        };
        let pieces = entry.extent.spans().flat_map(|span| prepared.pieces.within(survey, span));
        let mut others = pieces.filter(|it| it.span.end <= span.start || span.end <= it.span.start);
        let is_place = places.knows(title) || new.len() > FEW && places.resemblance(title) > least;
        is_place
            || new.len() > 1 && !were_people && names_person(title)
            || others.any(|it| it.is_part && is_likelier(it.text(survey)))
    };
    2 * new.iter().copied().filter(is_misread).count() > entries.len()
}

impl Unread {
    pub fn list(self) -> Option<usize> {
        match self {
            Self::Misfit(list) | Self::Grown(list) | Self::Moved(list) => Some(list),
            Self::Page | Self::NewDates(_) => None,
        }
    }
}

impl fmt::Display for Unread {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Page => f.write_str("the page has a new layout"),
            Self::NewDates(1) => f.write_str("a date is outside the known lists"),
            Self::NewDates(count) => write!(f, "{count} dates are outside the known lists"),
            Self::Misfit(_) => f.write_str("the records' markup has changed"),
            Self::Grown(_) => f.write_str("a short list has grown"),
            Self::Moved(_) => f.write_str("the titles have moved to another column"),
        }
    }
}
