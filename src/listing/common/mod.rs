//! What a page states once for many records: a year, a month, a time or a place.

mod footnotes;
mod japanese;
mod periods;
mod place;
mod statements;
mod subjects;
mod taught;
mod time;

use self::{
    periods::{periods, pictured_months, tabs},
    statements::statements,
    subjects::times_by_kind,
    taught::taught,
};
pub(super) use self::{
    taught::{remembered_time, title as taught_title},
    time::stated_time,
};
use super::{Example, cut::Extent, survey::Survey};
use crate::{
    assemble::term::{Field, Range, Role, Term},
    hedge::NodeId,
    when::Mention,
};

/// The records are in page order.
pub(super) fn ranges<'a>(
    survey: &Survey<'a>,
    extents: &[&Extent<'a>],
    examples: &[Example],
) -> Vec<Range> {
    let mut ranges = Vec::from_iter(examples.iter().filter_map(|it| taught(survey, extents, it)));
    if extents.iter().any(|extent| extent.anchor.days.iter().any(|day| day.0.is_none())) {
        ranges.extend(pictured_months(survey));
    }
    ranges.extend(statements(survey, extents, examples));
    if extents.iter().any(|extent| !extent.anchor.mention.has_year()) {
        ranges.extend(tabs(survey));
    }
    ranges.extend(times_by_kind(survey, extents));
    let states_year = |term: &Term| survey.mentions_in(&term.span).iter().any(Mention::has_year);
    let has_year = ranges.iter().flat_map(|range| &range.terms).any(states_year);
    for Extent { anchor, .. } in
        extents.chunk_by(|a, b| a.anchor.index == b.anchor.index).map(|run| run[0])
    {
        let column = survey.column_heading(anchor.node);
        let mut terms: Vec<Term> =
            column.iter().flat_map(|cell| periods(survey, &cell.span())).collect();
        let in_heading = column.iter().flat_map(|cell| survey.mentions_in(&cell.span()));
        let time = in_heading.filter(|it| it.has_time()).min_by_key(|it| it.is_doors());
        terms.extend(time.map(|time| survey.term(Field::Time, time.span.clone())));
        // An example gives its year to its own day. One from a past year does not: the page may
        // now show this year's edition.
        let mut days =
            examples.iter().filter(|_| !has_year).filter_map(|example| Some(example.start()?.0));
        let taught = days.find(|day| {
            anchor.falls_on(Some(day.month()), day.day()) && day.year() >= survey.this_year
        });
        terms.extend(taught.map(|day| Term {
            text: day.year().to_string(),
            ..survey.term(Field::Year, anchor.span.clone())
        }));
        if !terms.is_empty() {
            let nodes = survey.nodes_of(&anchor.span);
            ranges.push(governing(nodes.clone(), nodes, terms));
        }
    }
    ranges
}

fn governing(
    nodes: std::ops::Range<NodeId>,
    reach: std::ops::Range<NodeId>,
    terms: Vec<Term>,
) -> Range {
    Range { role: Role::Governing { first: reach.start, end: reach.end }, nodes, terms }
}
