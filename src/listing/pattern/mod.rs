//! A site's learned pattern, and reading by it. Every record is made here, on a first visit too.

mod list;
mod memo;

use std::{collections::BTreeMap, fmt};

use rustc_hash::FxHashSet;
use serde::{Deserialize, Serialize};

pub(super) use self::list::{Baseline, List, Series, time_key};
pub use self::memo::Memo;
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
        let (mut entries, mut claimed) = (Vec::new(), Claimed::default());
        for (at, list) in self.lists.iter().enumerate() {
            let own: Vec<&Anchor> =
                taken.iter().filter(|(_, list)| *list == at).map(|(anchor, _)| *anchor).collect();
            let mut extents = list.cut.extents(prepared.survey, Dates { own: &own, all: &all });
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
