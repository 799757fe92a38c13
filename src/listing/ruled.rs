//! Reads a page by a site's rules or selectors, with what they leave out inferred.

use rustc_hash::FxHashSet;

use super::{
    Example, Hints, Listing, Prepared, ReadHow, known_titles, read_or_learn,
    records::{self, inherited_terms},
    resolve::{self, Resolved},
    survey::Survey,
    vocabulary::Senses,
};
use crate::{
    assemble::{
        assemble,
        term::{Field, Range, Role, Term},
    },
    event::Record,
    hedge::Node,
};

/// This many of the rules' records teach the pattern, which gives what the rules leave out and
/// takes over when they break.
const EXAMPLES: usize = 3;

pub(super) fn read(prepared: &Prepared, ruled: &[Range], hints: &Hints) -> Resolved {
    let stored = hints.pattern.and_then(|pattern| {
        let mut readings = pattern.layouts.iter().map(|layout| layout.read(prepared));
        readings.find(|entries| !entries.is_empty())
    });
    let by_pattern = match stored {
        Some(entries) => resolve::entries(prepared, &entries, hints),
        None => {
            let bare = by_rules(prepared.survey, ruled, Vec::new(), hints).records;
            let stats = bare.iter().step_by(bare.len().div_ceil(EXAMPLES).max(1));
            let examples: Vec<Example> =
                hints.examples.iter().cloned().chain(stats.map(Example::of)).collect();
            let are_working = !are_broken(&bare, hints.known, hints);
            read_or_learn(
                prepared,
                &Hints { examples: if are_working { &examples } else { hints.examples }, ..*hints },
            )
        }
    };
    let mut events = by_rules(prepared.survey, ruled, by_pattern.ranges, hints);
    if are_broken(&events.records, &by_pattern.records, hints) {
        let mut events = read_or_learn(prepared, hints);
        events.listing.rules_broken = true;
        return events;
    }
    let Listing { terms, inherited, .. } = events.listing;
    events.listing = Listing {
        method: ReadHow::Rules,
        confidence: 1.0,
        doubts: None,
        terms,
        inherited,
        ..by_pattern.listing
    };
    events
}

fn by_rules(survey: &Survey, ruled: &[Range], inferred: Vec<Range>, hints: &Hints) -> Resolved {
    let mut ranges = with_inferred(ruled, inferred);
    if !has_field(&ranges, &Field::Title) {
        for range in ranges.iter_mut().filter(|range| range.role == Role::Event) {
            range.terms.extend(headline(survey, range));
        }
    }
    let rows = assemble(survey.hedge, &ranges);
    let is_titled = |row: &usize| {
        rows[*row].get(&Field::Title).is_some()
            || !has_field(ruled, &Field::Title) && hints.known.is_empty()
    };
    let dated = records::records(&rows, |_| (0, None), survey, hints).into_iter();
    let listing = Listing {
        terms: rows.iter().flat_map(|row| &row.own).map(|&term| term.clone()).collect(),
        inherited: inherited_terms(&rows),
        ..Listing::default()
    };
    // A cell that spans rows gives its terms to each, which a crawl would store once.
    let mut seen = FxHashSet::default();
    let records = dated.filter(|(row, record)| is_titled(row) && seen.insert(record.clone()));
    let records = records.map(|(_, record)| record).collect();
    Resolved { records, listing, ranges }
}

/// Rules are broken when the page still lists events, and they find none, or far fewer than
/// before, or titles that look less like the site's than those found without them. Rules that
/// never worked are left to find nothing: what else is on the page may not be what was wanted.
fn are_broken(ruled: &[Record], by_pattern: &[Record], hints: &Hints) -> bool {
    const CLEAR_LEAD: f32 = 0.25;
    let titles = known_titles(hints);
    let likeness = |records: &[Record]| {
        titles.mean_resemblance(records.iter().map(|record| record.title.as_str()))
    };
    let known = by_pattern.iter().filter(|record| titles.knows(&record.title)).count();
    let has_worked = hints.pattern.is_some() || !hints.known.is_empty();
    has_worked
        && !by_pattern.is_empty()
        && (ruled.is_empty()
            || ruled.len() * 2 <= known.min(hints.known.len())
            || likeness(by_pattern) > likeness(ruled) + CLEAR_LEAD)
}

fn has_field(ranges: &[Range], field: &Field) -> bool {
    let is_day = |field: &Field| matches!(field, Field::Day | Field::Date);
    let mut terms = ranges.iter().flat_map(|range| &range.terms);
    terms.any(|term| term.field == *field || is_day(field) && is_day(&term.field))
}

/// The pattern finds no title where it sees no date, as when the rules take that from an attribute.
fn headline(survey: &Survey, range: &Range) -> Option<Term> {
    const MOST_NODES: usize = 200;
    let is_free = |node: &Node| {
        let overlaps =
            |term: &Term| term.field != Field::Url && node.span().contains(&term.span.start);
        survey.says_more(&node.span(), Senses::FURNITURE | Senses::LABEL, 0)
            && !range.terms.iter().take(MOST_NODES).any(overlaps)
    };
    let first_of = |has_field: &[&str]| {
        let nodes = range.nodes.clone().take(MOST_NODES).map(|id| survey.hedge.node(id));
        nodes.filter(|node| has_field.contains(&node.name())).find(is_free)
    };
    let node = first_of(&["h1", "h2", "h3", "h4", "h5", "h6"])
        .or_else(|| first_of(&["a", "b", "strong"]))?;
    Some(survey.term(Field::Title, node.span()))
}

/// Adds the pattern's terms for the fields that the rules never give.
fn with_inferred(ruled: &[Range], discovered: Vec<Range>) -> Vec<Range> {
    let fields: std::collections::BTreeSet<&Field> =
        discovered.iter().flat_map(|r| &r.terms).map(|term| &term.field).collect();
    let unnamed: Vec<Field> =
        fields.into_iter().filter(|field| !has_field(ruled, field)).cloned().collect();
    let mut ranges = ruled.to_vec();
    let mut events: Vec<usize> =
        (0..ranges.len()).filter(|&at| ranges[at].role == Role::Event).collect();
    events.sort_by_key(|&at| ranges[at].nodes.start);
    let is_taken = |term: &Term, range: &Range| {
        let overlaps =
            |own: &Term| own.span.start < term.span.end && term.span.start < own.span.end;
        let is_there = |own: &Term| own.field == term.field && own.span == term.span;
        range.terms.iter().take(50).any(is_there)
            || matches!(term.field, Field::Title | Field::Place | Field::Description)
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
            let later = events
                .partition_point(|&at| ranges[at].nodes.start <= term.node.max(range.nodes.start));
            let holder = later.checked_sub(1).map(|position| &mut ranges[events[position]]);
            // A title from a heading lies before its record.
            let node = term.node.max(range.nodes.start);
            if let Some(holder) =
                holder.filter(|holder| holder.nodes.contains(&node) && !is_taken(&term, holder))
            {
                holder.terms.push(term);
            }
        }
    }
    ranges
}
