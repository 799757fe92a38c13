//! Learns a page's pattern. Each step asks the model one of its [`Question`](super::model::Question)s.
//!
//! | Step | In | Asks |
//! |---|---|---|
//! | Which dates are events | `series` | `Series` |
//! | Which `cuts` of a list deserve a `trial` | `shortlist` | `Shortlist` |
//! | Which cut is right, by the records' MCH | `merits`, `choice` | `Cut` |
//! | Which column is which field | `columns` | `Titles`, `Places` |
//! | Whether the list adds events | `worth` | `List` |
//! | Whether the whole reading is right | `confidence` | `Listing`, `Reading` |
//!
//! Examples and stored events constrain each step (`guide`). What a stored pattern has left `unread`
//! says which lists need learning; the others are kept.

mod choice;
mod columns;
mod confidence;
mod cuts;
mod guide;
mod known_event;
mod likeness;
mod merits;
mod series;
mod shortlist;
mod trial;
mod tried;
mod unread;
mod worth;

use std::collections::BTreeMap;

use xxhash_rust::xxh3::xxh3_64;

use self::{
    choice::{Choice, choose},
    guide::Guide,
    series::Judged,
    trial::CutTrial,
    tried::Depth,
};
pub(super) use self::{confidence::Evidence, likeness::Likeness, unread::Unread};
use super::{
    Hints, Prepared,
    anchor::Anchor,
    cut::{Cut, Dates, Extent, Scope},
    entry::Entry,
    fields::Mark,
    model::probability,
    pattern::{Claimed, Layout, List, Series},
    stats::{mean, share},
};

/// A page's best lists get patterns, and any others are passed over.
const MOST_LISTS: usize = 32;
/// The log-odds that a list needs, unless it has a known event.
const LEAST_WORTH: f32 = -0.6;
/// A pattern is widened if it fits this well, and keeps this share of its first specificity.
const FAIR_FIT: f32 = 0.6;
const LEAST_SPECIFICITY: f32 = 0.6;

pub(super) struct LearnedLayout<'a> {
    pub layout: Layout,
    pub entries: Vec<Entry<'a>>,
    /// No list of the old layout had to be learned anew.
    pub is_widened: bool,
    pub evidence: Evidence,
}

/// A layout that reads part of the page, and what it leaves.
#[derive(Clone, Copy)]
pub(super) struct Old<'o, 'a> {
    pub layout: &'o Layout,
    pub entries: &'o [Entry<'a>],
    pub unread: &'o [Unread],
}

/// How many dates of some series are likely to be events.
fn events_among(
    prepared: &Prepared,
    hints: &Hints,
    is_asked: impl Fn(u64) -> bool,
    is_guided: bool,
) -> usize {
    /// A first reading takes the best series however weak. A pattern is given up only for one this likely.
    const LIKELY: f32 = 0.25;
    let mut series = series::judge(prepared, hints);
    if is_guided {
        Guide::of(prepared, hints, &series).teach(prepared, &mut series);
    }
    let likely = series
        .iter()
        .filter(|series| is_asked(series.key()) && probability(series.score) >= LIKELY);
    likely.map(|series| series.taken(prepared).count()).sum()
}

pub(super) fn learn<'a>(
    prepared: &Prepared<'a>,
    hints: &Hints,
    old: Option<Old<'_, 'a>>,
) -> LearnedLayout<'a> {
    let mut series = series::judge(prepared, hints);
    let guide = Guide::of(prepared, hints, &series);
    guide.teach(prepared, &mut series);
    let mut evidence = Evidence::of(prepared, hints, &series);
    let found_lists = lists_of_dates(prepared, &series, old);
    let mut all: Vec<&Anchor> =
        found_lists.iter().flat_map(|list| list.anchors.iter().copied()).collect();
    all.sort_by_key(|anchor| anchor.index);

    let (mut lists, mut claimed, mut is_widened) = (Vec::new(), Claimed::default(), old.is_some());
    let mut earlier = Vec::new();
    let count = found_lists.len();
    for (at, ListDates { anchors, series, before, score }) in found_lists.into_iter().enumerate() {
        let dates = Dates { own: &anchors, all: &all };
        let stored = old.zip(before).map(|(old, at)| old.list(at));
        let (list, title) = match stored {
            Some(StoredList { list, trouble: None, .. })
                if list.series == series || anchors.is_empty() =>
            {
                (list.clone(), 1.0)
            }
            None if anchors.iter().all(|anchor| claimed.has(anchor, &anchor.span)) => continue,
            _ => {
                let Some(new) = NewList::learn(prepared, &guide, dates, stored) else { continue };
                let worth = worth::score(prepared, &new.choice, &new.list, score, &earlier);
                let is_wanted = worth >= LEAST_WORTH
                    || stored.is_some()
                    || lists.is_empty() && at + 1 == count
                    || anchors.iter().any(|it| guide.vouches_for(it));
                if !is_wanted {
                    continue;
                }
                is_widened &= !new.replaces_stored;
                evidence.add_list(score, worth, &new.choice, &new.list);
                let list = List { series, ..new.list };
                let fingerprint = serde_json::to_vec(&list).map_or(0, |json| xxh3_64(&json));
                (List { fingerprint, ..list }, new.choice.main.title)
            }
        };
        let extents = list.cut.extents(prepared.survey, dates);
        claimed.extend(&extents);
        earlier.push(worth::TakenList { extents, series_score: score, title });
        lists.push(list);
    }
    let is_listed =
        |key: u64| lists.iter().any(|list| list.series.iter().any(|series| series.key == key));
    let passed_over = series
        .iter()
        .filter(|it| !is_listed(it.key()))
        .map(|it| (it.key(), it.members.len()))
        .collect();
    let mut layout = Layout { lists, passed_over, confidence: 0.0 };
    let entries = layout.read(prepared);
    for (at, list) in layout.lists.iter_mut().enumerate() {
        let fits = || entries.iter().filter(|entry| entry.list == at).map(|entry| entry.fit);
        if let Some(least_fit) = fits().reduce(f32::min) {
            let baseline = &mut list.baseline;
            (baseline.mean_fit, baseline.least_fit) = (mean(fits()), least_fit);
            baseline.records = baseline.records.max(fits().count());
            let mut own = entries.iter().filter(|entry| entry.list == at);
            baseline.own_titles = share(own.clone(), |entry| entry.has(Mark::Title));
            baseline.title_heading = own.next().and_then(|it| it.title_heading(prepared.survey));
        }
    }
    LearnedLayout { layout, entries, is_widened, evidence }
}

/// The pattern of a record that is alone on its page.
pub(super) fn list_of_one<'a>(prepared: &Prepared<'a>, record: &Extent<'a>) -> List {
    let cut = Cut { scope: Scope::Section, split: None };
    CutTrial::of(prepared, cut, vec![record.clone()], Depth::Full, None).list
}

/// The dates of a list, before it has a pattern.
#[derive(Default)]
struct ListDates<'a> {
    anchors: Vec<&'a Anchor<'a>>,
    series: Vec<Series>,
    /// Its place in the old layout.
    before: Option<usize>,
    /// The mean log-odds of its dates' series.
    score: f32,
}

/// The old layout's lists, then a list for each other path that has events, the best first.
fn lists_of_dates<'a>(
    prepared: &Prepared<'a>,
    series: &[Judged<'a>],
    old: Option<Old>,
) -> Vec<ListDates<'a>> {
    let (old_lists, passed_over) =
        old.map_or((&[][..], &[][..]), |old| (&old.layout.lists, &old.layout.passed_over));
    let carried = old_lists.iter().enumerate().map(|(at, list)| ListDates {
        anchors: prepared.anchors.iter().filter(|anchor| list.takes(prepared, anchor)).collect(),
        series: list.series.clone(),
        before: Some(at),
        score: 0.0,
    });
    let mut lists: Vec<ListDates> = carried.collect();
    let mut by_path: BTreeMap<u64, usize> = lists
        .iter()
        .enumerate()
        .filter_map(|(at, list)| Some((list.anchors.first()?.path, at)))
        .collect();
    let is_settled = |judged: &&Judged| {
        old_lists.iter().any(|list| list.series.iter().any(|series| series.key == judged.key()))
            || passed_over
                .iter()
                .any(|&(key, count)| key == judged.key() && judged.members.len() <= 2 * count)
    };
    for judged in series.iter().filter(|judged| !is_settled(judged)) {
        let taken: Vec<&Anchor> = judged.taken(prepared).collect();
        let Some(first) = taken.first() else { continue };
        let at = *by_path.entry(first.path).or_insert(lists.len());
        lists.resize_with(lists.len().max(at + 1), ListDates::default);
        let list = &mut lists[at];
        let (had, more) = (list.anchors.len() as f32, taken.len() as f32);
        list.score = (list.score * had + judged.score * more) / (had + more);
        list.anchors.extend(taken);
        list.series.push(judged.learned(prepared));
    }
    lists.iter_mut().for_each(|list| list.anchors.sort_by_key(|anchor| anchor.index));
    let weight = |list: &ListDates| probability(list.score) * list.anchors.len() as f32;
    lists[old_lists.len()..].sort_by(|a, b| weight(b).total_cmp(&weight(a)));
    lists.truncate(MOST_LISTS);
    lists
}

/// One list of the old layout, as it fares on this page.
#[derive(Clone, Copy)]
struct StoredList<'o> {
    list: &'o List,
    trouble: Option<Unread>,
    fit: f32,
}

impl<'o> Old<'o, '_> {
    fn list(self, at: usize) -> StoredList<'o> {
        let own = self.entries.iter().filter(|entry| entry.list == at);
        StoredList {
            list: &self.layout.lists[at],
            trouble: self.unread.iter().copied().find(|it| it.list() == Some(at)),
            fit: mean(own.map(|entry| entry.fit)),
        }
    }
}

struct NewList<'a> {
    list: List,
    choice: Choice<'a>,
    /// The stored list was given up, not just widened or outgrown.
    replaces_stored: bool,
}

impl<'a> NewList<'a> {
    /// Widens the stored list if that will do, and otherwise learns the list anew.
    fn learn(
        prepared: &Prepared<'a>,
        guide: &Guide<'a>,
        dates: Dates<'_, 'a>,
        stored: Option<StoredList>,
    ) -> Option<Self> {
        let stored = stored.filter(|it| !matches!(it.trouble, Some(Unread::Grown(_))));
        let choice = choose(prepared, guide, dates, stored.map(|it| it.list.cut))?;
        if let Some(list) = stored.and_then(|stored| stored.widened(prepared, guide, &choice)) {
            return Some(Self { list, choice, replaces_stored: false });
        }
        let mut trial = choice.trial(prepared, Depth::Full, None);
        guide.lift_familiar(prepared.survey, &mut trial.list, &trial.records);
        guide.lift_columns(prepared, &mut trial.list, &trial.records);
        Some(Self { list: trial.list, choice, replaces_stored: stored.is_some() })
    }
}

impl StoredList<'_> {
    /// Its pattern, made to cover the new records. Its columns keep their meaning.
    fn widened<'a>(
        self,
        prepared: &Prepared<'a>,
        guide: &Guide<'a>,
        choice: &Choice<'a>,
    ) -> Option<List> {
        let Self { list: old, trouble, fit } = self;
        if choice.cut != old.cut || fit < FAIR_FIT || matches!(trouble, Some(Unread::Moved(_))) {
            return None;
        }
        let CutTrial { mut list, records } = choice.trial(prepared, Depth::Full, Some(old));
        list.columns.splice(..0, old.columns.iter().copied());
        list.columns.sort_by_key(|column| column.key);
        list.columns.dedup_by_key(|column| column.key);
        guide.lift_columns(prepared, &mut list, &records);
        let is_specific =
            list.baseline.specificity as f32 >= LEAST_SPECIFICITY * old.baseline.specificity as f32;
        is_specific.then_some(List { time: list.time.or(old.time), baseline: old.baseline, ..list })
    }
}
