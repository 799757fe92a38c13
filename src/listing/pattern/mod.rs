//! A site's learned pattern, and reading by it. Every record is made here, on a first visit too.

mod list;
mod memo;

use std::{collections::BTreeMap, fmt};

use rustc_hash::{FxHashMap, FxHashSet};
use serde::{Deserialize, Serialize};

pub(super) use self::list::{Baseline, List, Series, time_key};
pub use self::memo::{MarkMemo, Memo};
use super::{
    Prepared,
    anchor::Anchor,
    cut::{Dates, Extent},
    entry::Entry,
};

/// How many of a site's templates are remembered, for sites whose pages alternate.
const MOST_LAYOUTS: usize = 3;

/// Stored as JSON.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Pattern {
    /// The latest first.
    pub(super) layouts: Vec<Layout>,
}

/// What was learned of one template.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(super) struct Layout {
    /// Where two lists have the same event, the earlier gives it.
    pub lists: Vec<List>,
    /// The series that were no events, each with its number of dates.
    pub passed_over: Vec<(u64, usize)>,
    pub confidence: f32,
}

impl Pattern {
    /// With a layout in front, in place of the one that it was widened from.
    pub(super) fn with(&self, layout: Layout, replaced: Option<usize>) -> Self {
        let kept = self.layouts.iter().enumerate().filter(|(at, _)| Some(*at) != replaced);
        let layouts = [layout].into_iter().chain(kept.map(|(_, old)| old.clone()));
        Self { layouts: layouts.take(MOST_LAYOUTS).collect() }
    }
}

impl Layout {
    /// The page's entries, in page order.
    pub fn read<'a>(&self, prepared: &Prepared<'a>) -> Vec<Entry<'a>> {
        let list_of = |anchor| self.lists.iter().position(|list| list.takes(prepared, anchor));
        let taken: Vec<(&Anchor, usize)> =
            prepared.anchors.iter().filter_map(|it| Some((it, list_of(it)?))).collect();
        let all: Vec<&Anchor> = taken.iter().map(|(anchor, _)| *anchor).collect();
        let cut = |(at, list): (usize, &List)| {
            let own = taken.iter().filter(|(_, list)| *list == at).map(|(anchor, _)| *anchor);
            list.cut.extents(prepared.survey, Dates { own: &Vec::from_iter(own), all: &all })
        };
        let mut extents: Vec<Vec<Extent>> = self.lists.iter().enumerate().map(cut).collect();
        leave_to_nearest_date(&mut extents);
        let (mut entries, mut claimed) = (Vec::new(), Claimed::default());
        for (at, (list, mut extents)) in self.lists.iter().zip(extents).enumerate() {
            extents.retain(|extent| !claimed.has(extent.anchor, &extent.span));
            claimed.extend(&extents);
            // A card may give its day twice. Its times say whether it has several showings.
            let mut seen = FxHashSet::default();
            extents.retain(|extent| seen.insert((extent.span.clone(), &extent.anchor.days)));
            entries.extend(extents.into_iter().map(|extent| list.read(prepared, extent, at)));
        }
        entries.sort_by_key(|entry| (entry.extent.span.start, entry.extent.anchor.index));
        entries
    }
}

/// A session that two lists would date, as under "13-14 April" and then under "Day 2: 14 April",
/// belongs to the list whose date is the nearer above it.
fn leave_to_nearest_date(lists: &mut [Vec<Extent>]) {
    let is_under_date = |extent: &Extent| extent.anchor.span.end <= extent.span.start;
    let mut nearest: FxHashMap<usize, (usize, usize)> = FxHashMap::default();
    for (list, extents) in lists.iter().enumerate().filter(|_| lists.len() > 1) {
        for extent in extents.iter().filter(|it| is_under_date(it)) {
            let best = nearest.entry(extent.span.start).or_insert((0, list));
            *best = (*best).max((extent.anchor.index, list));
        }
    }
    for (list, extents) in lists.iter_mut().enumerate() {
        let is_anothers = |it: &Extent| nearest.get(&it.span.start).is_some_and(|it| it.1 != list);
        extents.retain(|extent| !(is_under_date(extent) && is_anothers(extent)));
    }
}

/// The text that earlier lists have made records of, by its day of the month.
#[derive(Default)]
pub(super) struct Claimed<'a>(BTreeMap<(i8, usize), (usize, &'a Anchor<'a>)>);

impl<'a> Claimed<'a> {
    pub fn extend(&mut self, extents: &[Extent<'a>]) {
        for Extent { anchor, span, .. } in extents {
            self.0.extend(
                anchor.days.iter().map(|&(_, day)| ((day, span.start), (span.end, *anchor))),
            );
        }
    }

    /// Whether some of a span is in a record of the same day.
    pub fn has(&self, anchor: &Anchor, span: &std::ops::Range<usize>) -> bool {
        anchor.days.first().is_some_and(|&(_, day)| {
            let last = self.0.range((day, 0)..(day, span.end)).next_back();
            last.is_some_and(|(_, (end, other))| span.start < *end && anchor.is_same_day(other))
        })
    }
}

impl fmt::Display for Pattern {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let lists = self.layouts.iter().take(1).flat_map(|layout| &layout.lists);
        lists.zip(1..).try_for_each(|(list, number)| write!(f, "List {number}: {list}"))
    }
}
