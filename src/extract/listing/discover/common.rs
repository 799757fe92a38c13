//! What a page states once for many records: a year, a month, a title, a time or a place.

use rustc_hash::FxHashMap;

use super::{
    Discovery,
    extent::Draft,
    periods::{periods, pictured_months},
    statements::statements,
};
use crate::{
    extract::{
        listing::{
            fields::{trimmed, without_words},
            lesson::Lesson,
            survey::{Prominence, Span, Survey},
            vocabulary::{Senses, WORDS},
        },
        term::{Field, Range, Role, Term},
    },
    hedge::{Node, NodeId},
    when::Mention,
};

pub(in crate::extract::listing) fn commons(
    survey: &Survey,
    found: &Discovery,
    lessons: &[Lesson],
) -> Vec<Range> {
    let mut ranges = Vec::new();
    if found.drafts.iter().any(|draft| draft.anchor.days.iter().any(|day| day.0.is_none())) {
        ranges.extend(pictured_months(survey));
    }
    ranges.extend(statements(survey, found, lessons));
    let states_year = |term: &Term| survey.mentions_in(&term.span).iter().any(Mention::has_year);
    let has_year = ranges.iter().flat_map(|range| &range.terms).any(states_year);
    let mut by_headings = FxHashMap::default();
    for draft in &found.drafts {
        let mut headings = found.outline.above(survey, survey.line_at(draft.span.start)).peekable();
        let column = survey.column_heading(draft.anchor.node).map(Node::span);
        let known = by_headings.entry((column.clone(), headings.peek().copied()));
        let mut terms: Vec<Term> =
            known.or_insert_with(|| heading_terms(survey, column, headings, lessons)).clone();
        terms.extend(taught_year(survey, draft, lessons).filter(|_| !has_year));
        let nodes = survey.nodes_of(&draft.span);
        // A timetable's cell may be only a mark, with its date and time in other cells.
        let is_mark = !survey.slice(&draft.span).contains(char::is_alphanumeric);
        let first = if is_mark { draft.anchor.node.id().min(nodes.start) } else { nodes.start };
        ranges.push(governing(nodes.clone(), first..nodes.end, terms));
    }
    ranges
}

/// What a record's column heading and the headings above it give.
fn heading_terms(
    survey: &Survey,
    column: Option<Span>,
    headings: impl Iterator<Item = usize>,
    lessons: &[Lesson],
) -> Vec<Term> {
    let mut terms: Vec<Term> = column.iter().flat_map(|span| periods(survey, span)).collect();
    let column = column.filter(|span| !WORDS.senses(survey.slice(span)).has(Senses::DATE_LABEL));
    let headings = headings.map(|line| (survey.lines[line].span.clone(), survey.prominence(line)));
    let headings = column.map(|span| (span, Prominence::Bold)).into_iter().chain(headings);
    terms.extend(heading_title(survey, headings, lessons));
    terms
}

/// The example's year, for its own record. That of an earlier year may be a yearly event's last.
fn taught_year(survey: &Survey, draft: &Draft, lessons: &[Lesson]) -> Option<Term> {
    let year = lessons.iter().find(|lesson| lesson.is_of(draft))?.year();
    let date = survey.term(Field::Year, draft.anchor.span.clone());
    (year >= survey.this_year).then(|| Term { text: year.to_string(), ..date })
}

pub(super) fn governing(
    nodes: std::ops::Range<NodeId>,
    reach: std::ops::Range<NodeId>,
    terms: Vec<Term>,
) -> Range {
    Range { role: Role::Governing { first: reach.start, end: reach.end }, nodes, terms }
}

/// The nearest heading that names something, for records that are only a date.
fn heading_title(
    survey: &Survey,
    headings: impl Iterator<Item = (Span, Prominence)>,
    lessons: &[Lesson],
) -> Option<Term> {
    let named = headings.filter_map(|(span, prominence)| {
        let text = survey.slice(&span);
        let words = WORDS.senses(text);
        let says_nothing = Senses::FURNITURE | Senses::LISTING;
        let is_event = words.has(Senses::EVENT);
        let is_taught = lessons.iter().any(|lesson| lesson.is_title(text));
        // "Show dates" heads the dates of what an outer heading names.
        let is_label =
            words.has(Senses::DATE_LABEL) && survey.is_only(&span, says_nothing | Senses::LABEL);
        let is_name = survey.says_more(&span, says_nothing | Senses::LABEL, 1)
            || is_event && survey.says_more(&span, says_nothing, 1);
        let is_sentence = text.ends_with(['.', '。']) && (!is_event || words.has(Senses::SENTENCE));
        let is_called_title =
            survey.markup_around(survey.node_at(span.start), span.len()).has(Senses::TITLE_LABEL);
        let is_heading =
            (is_event || is_called_title || prominence > Prominence::Bold) && !is_sentence;
        (is_taught || is_name && is_heading).then_some((span, is_taught, is_label))
    });
    let (span, ..) =
        named.take(4).min_by_key(|&(_, is_taught, is_label)| (!is_taught, is_label))?;
    Some(survey.term(Field::Title, without_listing_words(survey, span)))
}

/// "2027 Library Board Meeting Schedule:" names each "Library Board Meeting".
fn without_listing_words(survey: &Survey, span: Span) -> Span {
    let mut span = trimmed(survey, span);
    let periods = survey.mentions_in(&span);
    if let Some(first) = periods.first().filter(|first| first.span.start == span.start) {
        span = trimmed(survey, first.span.end.min(span.end)..span.end);
    }
    without_words(survey, span, Senses::LISTING | Senses::DOCUMENT)
}
