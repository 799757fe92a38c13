//! Reads a page by a site's rules or selectors, with what they leave out inferred.

use super::{
    Hints, Listing, Method,
    lesson::Lesson,
    look::{Guidance, Looks},
    records::{self, inherited_terms},
    survey::Survey,
    unaided,
    vocabulary::Senses,
};
use crate::{
    event::Record,
    extract::{
        assemble::assemble,
        term::{Field, Range, Role, Term},
    },
    hedge::Node,
};

/// This many of the rules' records teach the pattern that takes over when the rules break.
const LESSONS: usize = 3;

pub(super) fn read(
    survey: &Survey,
    ruled: &[Range],
    hints: &Hints,
    lessons: &mut Vec<Lesson>,
    looks: &Guidance,
) -> (Vec<Record>, Listing) {
    let untaught = unaided::read(survey, hints, lessons, looks);
    let mut ranges = with_inferred(ruled, untaught.ranges);
    if !names(&ranges, &Field::Title) {
        for range in ranges.iter_mut().filter(|range| range.role == Role::Event) {
            range.terms.extend(headline(survey, range));
        }
    }
    let rows = assemble(survey.hedge, &ranges);
    let is_titled = |row: &usize| {
        rows[*row].get(&Field::Title).is_some()
            || !names(ruled, &Field::Title) && hints.known.is_empty()
    };
    let dated = records::records(&rows, |_| 0, survey, hints).into_iter();
    let records: Vec<Record> =
        dated.filter(|(row, _)| is_titled(row)).map(|(_, record)| record).collect();
    if are_broken(&records, &untaught.records, hints, &looks.history) {
        return (untaught.records, Listing { rules_broken: true, ..untaught.listing });
    }
    lessons.extend(
        records.iter().step_by(records.len().div_ceil(LESSONS).max(1)).map(Lesson::of_record),
    );
    let taught = unaided::read(survey, hints, lessons, looks).listing;
    let listing = Listing {
        method: Method::Rules,
        confidence: 1.0,
        terms: rows.iter().flat_map(|row| &row.own).map(|&term| term.clone()).collect(),
        inherited: inherited_terms(&rows),
        ..taught
    };
    (records, listing)
}

/// Rules are broken when the page still lists events, and they find none, or far fewer than
/// before, or titles that look less like the site's than those found without them. Rules that
/// never worked are left to find nothing: what else is on the page may not be what was wanted.
fn are_broken(ruled: &[Record], unaided: &[Record], hints: &Hints, looks: &Looks) -> bool {
    const CLEAR_LEAD: f32 = 0.25;
    let likeness = |records: &[Record]| {
        looks.title.mean_resemblance(records.iter().map(|record| record.title.as_str()))
    };
    let is_known = |record: &&Record| looks.title.knows(&record.title);
    let has_worked = hints.template.is_some() || !hints.known.is_empty();
    has_worked
        && !unaided.is_empty()
        && (ruled.is_empty()
            || ruled.len() * 2 <= unaided.iter().filter(is_known).count().min(hints.known.len())
            || likeness(unaided) > likeness(ruled) + CLEAR_LEAD)
}

fn names(ranges: &[Range], field: &Field) -> bool {
    let is_day = |field: &Field| matches!(field, Field::Day | Field::Date);
    let mut terms = ranges.iter().flat_map(|range| &range.terms);
    terms.any(|term| term.field == *field || is_day(field) && is_day(&term.field))
}

/// Discovery finds no title where it sees no date, as when the rules take that from an attribute.
fn headline(survey: &Survey, range: &Range) -> Option<Term> {
    const MOST_NODES: usize = 200;
    let is_free = |node: &Node| {
        let overlaps =
            |term: &Term| term.field != Field::Url && node.span().contains(&term.span.start);
        survey.says_more(&node.span(), Senses::FURNITURE | Senses::LABEL, 0)
            && !range.terms.iter().take(MOST_NODES).any(overlaps)
    };
    let first_of = |names: &[&str]| {
        let nodes = range.nodes.clone().take(MOST_NODES).map(|id| survey.hedge.node(id));
        nodes.filter(|node| names.contains(&node.name())).find(is_free)
    };
    let node = first_of(&["h1", "h2", "h3", "h4", "h5", "h6"])
        .or_else(|| first_of(&["a", "b", "strong"]))?;
    Some(survey.term(Field::Title, node.span()))
}

/// Adds discovery's terms for the fields that the rules never give.
fn with_inferred(ruled: &[Range], discovered: Vec<Range>) -> Vec<Range> {
    let fields: std::collections::BTreeSet<&Field> =
        discovered.iter().flat_map(|r| &r.terms).map(|term| &term.field).collect();
    let unnamed: Vec<Field> =
        fields.into_iter().filter(|field| !names(ruled, field)).cloned().collect();
    let mut ranges = ruled.to_vec();
    let mut events: Vec<usize> =
        (0..ranges.len()).filter(|&at| ranges[at].role == Role::Event).collect();
    events.sort_by_key(|&at| ranges[at].nodes.start);
    let is_taken = |term: &Term, range: &Range| {
        let overlaps =
            |own: &Term| own.span.start < term.span.end && term.span.start < own.span.end;
        matches!(term.field, Field::Title | Field::Place | Field::Description)
            && range.terms.len() < 50
            && range.terms.iter().any(|own| own.field != Field::Url && overlaps(own))
    };
    for mut range in discovered {
        range.terms.retain(|term| unnamed.contains(&term.field));
        if range.role != Role::Event {
            ranges.push(range);
            continue;
        }
        for term in range.terms {
            let later = events.partition_point(|&at| ranges[at].nodes.start <= term.node);
            let holder = later.checked_sub(1).map(|position| &mut ranges[events[position]]);
            if let Some(holder) = holder
                .filter(|holder| holder.nodes.contains(&term.node) && !is_taken(&term, holder))
            {
                holder.terms.push(term);
            }
        }
    }
    ranges
}
