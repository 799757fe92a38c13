//! A page's markup beside what the page shows. People proofread only the page, so it has the last
//! word, and the markup adds what does not contradict it.

use jiff::civil::Date;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::{
    event::Record,
    folding::{are_alike, folded},
};

/// How many of a day's records are compared with one of the markup's.
const MOST_COMPARED: usize = 200;

/// Which of the markup's events are added, of those that no record stands for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Additions<'a> {
    None,
    /// Those whose title is a line of this text.
    Shown(&'a str),
    All,
}

/// Completes `shown` from `marked`, and says what was done.
pub(crate) fn reconcile(
    shown: &mut Vec<Record>,
    marked: Vec<Record>,
    additions: Additions<'_>,
) -> String {
    let titles: Vec<_> = shown.iter().map(|record| folded(&record.title)).collect();
    let mut by_day: FxHashMap<Date, Vec<usize>> = FxHashMap::default();
    for (index, record) in shown.iter().enumerate().rev() {
        by_day.entry(record.starts_at.date()).or_default().push(index);
    }
    let total = marked.len();
    let (mut pairs, mut unpaired) = (Vec::new(), Vec::new());
    for mark in marked {
        let title = folded(&mark.title);
        let day = by_day.entry(mark.starts_at.date()).or_default();
        let candidates = day.iter().enumerate().rev().take(MOST_COMPARED);
        let alike = candidates.filter(|(_, index)| are_alike(&titles[**index], &title));
        let best = alike.min_by_key(|(_, index)| {
            (shown[**index].starts_at != mark.starts_at, titles[**index] != title)
        });
        match best.map(|(position, _)| position) {
            Some(position) => pairs.push((day.remove(position), mark)),
            None => unpaired.push(mark),
        }
    }
    let timed = pairs
        .iter()
        .filter_map(|(index, mark)| shown[*index].starts_at.time().zip(mark.starts_at.time()));
    let times_agree =
        timed.map(|(own, marked)| if own == marked { 1 } else { -1 }).sum::<i64>() >= 0;
    let completed = pairs.len();
    let lines: FxHashSet<_> = match additions {
        Additions::Shown(text) => text.lines().map(folded).collect(),
        _ => FxHashSet::default(),
    };
    for (index, mark) in pairs {
        // The record's title is only a part of its line, such as the first of several acts.
        let title = folded(&mark.title);
        if title != titles[index]
            && lines.contains(&title)
            && !lines.contains(&titles[index])
            && title.contains(&titles[index])
        {
            shown[index].title.clone_from(&mark.title);
        }
        complete(&mut shown[index], mark, times_agree);
    }

    let mut added = 0;
    if additions == Additions::All {
        added = unpaired.len();
        shown.extend(unpaired);
    } else {
        let disputed: FxHashSet<_> =
            by_day.values().flatten().map(|index| &titles[*index]).collect();
        for mark in unpaired {
            let title = folded(&mark.title);
            let day = by_day.entry(mark.starts_at.date()).or_default();
            if !lines.contains(&title) || disputed.contains(&title) {
                continue;
            }
            // A record at the same minute under another title is this event, with the wrong line
            // taken for its title.
            let is_same = |index: &usize| {
                mark.starts_at.time().is_some() && shown[*index].starts_at == mark.starts_at
            };
            if let Some(position) = day.iter().take(MOST_COMPARED).position(is_same) {
                let record = &mut shown[day.remove(position)];
                record.title.clone_from(&mark.title);
                complete(record, mark, true);
            } else if times_agree && day.is_empty() {
                shown.push(mark);
                added += 1;
            }
        }
    }
    let doubt =
        if times_agree { "" } else { " Its times contradict the page's, so none was used." };
    format!(
        "schema.org markup has {total} events: {completed} agree with the page, and {added} were added.{doubt}"
    )
}

fn complete(record: &mut Record, mark: Record, with_times: bool) {
    if with_times && record.starts_at.time().is_none() {
        record.starts_at = mark.starts_at;
    }
    if record.starts_at == mark.starts_at {
        record.ends_at = record.ends_at.or(mark.ends_at);
    }
    record.year_inferred = false;
    record.fill_from(mark);
}
