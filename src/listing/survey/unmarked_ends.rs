//! The last days of events that stand beside their first days, with a dash that only a style
//! sheet draws.

use rustc_hash::FxHashSet;

use super::{Survey, cell_of};
use crate::{listing::vocabulary::Senses, when::Mention};

/// Where each such day starts, in page order. Records laid out like one that has three days in a
/// row list their performances, so they have none.
pub(super) fn find(survey: &Survey) -> Vec<usize> {
    let are_adjacent = |a: &Mention, b: &Mention| {
        let between = survey.slice(&(a.span.end..b.span.start));
        let are_paired =
            || is_box(survey, a) && is_box(survey, b) || is_classed_as_end(survey, a, b);
        a.has_day() && b.has_day() && (between == " " || between == "\n" && are_paired())
    };
    let runs: Vec<_> = survey.mentions.chunk_by(are_adjacent).filter(|run| run.len() > 1).collect();
    let path = |run: &[Mention]| survey.path(survey.node_at(run[0].span.start));
    let lists: FxHashSet<u64> =
        runs.iter().filter(|run| run.len() > 2).map(|run| path(run)).collect();
    let ranges = runs.iter().filter(|run| {
        !lists.contains(&path(run))
            && (is_box(survey, &run[0]) || are_styled_alike(survey, &run[0], &run[1]))
            && may_be_range(&run[0], &run[1])
            && !run.iter().any(|day| is_posting_date(survey, day))
    });
    ranges.map(|run| run[1].span.start).collect()
}

/// Its month and its day are on lines of their own, as on a tear-off calendar.
fn is_box(survey: &Survey, day: &Mention) -> bool {
    survey.slice(&day.span).contains('\n') && cell_of(survey.node_at(day.span.start)).is_none()
}

fn is_classed_as_end(survey: &Survey, first: &Mention, last: &Mention) -> bool {
    markup(survey, last).has(Senses::ENDING) && !markup(survey, first).has(Senses::ENDING)
}

fn markup(survey: &Survey, day: &Mention) -> Senses {
    survey.markup_around(survey.node_at(day.span.start), day.span.len())
}

/// Blogs set the day of a post beside that of its last edit.
fn is_posting_date(survey: &Survey, day: &Mention) -> bool {
    markup(survey, day).has(Senses::POSTING)
}

/// Each has an element of one kind. Plain `<span>`s are not in the hedge, so within one text
/// both must have a year.
fn are_styled_alike(survey: &Survey, first: &Mention, last: &Mention) -> bool {
    let [start, end] = [first, last].map(|day| survey.node_at(day.span.end - 1));
    if start == end {
        return first.has_year() && last.has_year();
    }
    let holders = start.parent().zip(end.parent());
    holders.is_some_and(|(start, end)| start.name() == end.name() && end.span() == last.span)
}

/// Two days with a time each are two performances.
fn may_be_range(first: &Mention, last: &Mention) -> bool {
    let day = |mention: &Mention| {
        let is_plain = !mention.has_time() && !mention.is_range() && mention.occurrences() == 1;
        let (month, day) = mention.days().next().filter(|_| is_plain)?;
        Some((month?, day))
    };
    day(first).zip(day(last)).is_some_and(|(from, to)| match first.year().zip(last.year()) {
        Some((from_year, to_year)) => (from_year, from) < (to_year, to),
        None => from < to || from.0 - to.0 > 6,
    })
}
