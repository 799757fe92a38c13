//! Finds the ranges (Miyake et al., section 3.2) and the terms within them (3.3).

use std::ops::Range as Span;

use super::{
    RangeRule, Rules, TermRule,
    dates::PageDates,
    expression::Expression,
    hits::PageIndex,
    matcher::{Delimiter, Matcher},
    stream::{Stream, StreamPosition},
};
use crate::{
    assemble::term::{Field, Range, Role, Term},
    hedge::{Hedge, Node},
};

pub(super) struct FoundRanges<'a> {
    /// Each range with its identifier.
    pub ranges: Vec<(&'a str, Range)>,
    pub warnings: Vec<String>,
}

pub(super) fn find<'a>(rules: &'a Rules, hedge: &Hedge) -> FoundRanges<'a> {
    let index = PageIndex::new(hedge, rules);
    let dates = PageDates::new(hedge);
    let mut warnings = Vec::new();
    let mut ranges = Vec::new();
    for rule in &rules.ranges {
        for bounds in bounds_of(rule, &index, &mut warnings) {
            let range = Range {
                role: rule.role,
                nodes: index.stream.nodes(bounds.clone()),
                terms: Vec::new(),
            };
            ranges.push((&*rule.id, bounds, range));
        }
    }
    ranges.sort_by_key(|(id, bounds, _)| (bounds.start, bounds.end, *id));
    ranges.dedup();
    for rule in &rules.terms {
        let opening = Matcher::new(&index, &rule.opening);
        let closing = rule.closing.as_ref().map(|closing| Matcher::new(&index, closing));
        let mut count = 0;
        for (_, bounds, range) in ranges.iter_mut().filter(|(id, ..)| *id == rule.range) {
            let openings = opening.all(bounds);
            let terms = match &closing {
                Some(closing) => text_terms(rule, &openings, closing, bounds, &index.stream),
                None => attribute_terms(rule, &openings, &index.stream),
            };
            for mut term in terms.into_iter().flat_map(|term| refined(term, rule)) {
                if range.role == Role::Event && closing.is_some() && rule.value.is_plain() {
                    dates.widen(&mut term);
                }
                range.terms.push(term);
                count += 1;
            }
        }
        if count == 0 {
            warnings.push(format!("the term on line {} of the rules finds nothing", rule.line));
        }
    }
    for (.., range) in &mut ranges {
        tidy(&mut range.terms);
    }
    FoundRanges { ranges: ranges.into_iter().map(|(id, _, range)| (id, range)).collect(), warnings }
}

/// A range includes its delimiters, and the one that ends it may start the next.
fn bounds_of(
    rule: &RangeRule,
    index: &PageIndex<'_>,
    warnings: &mut Vec<String>,
) -> Vec<Span<StreamPosition>> {
    let page = index.stream.whole();
    let closer = Matcher::new(index, &rule.closing);
    let (mut ranges, mut from, mut is_left_open) = (Vec::new(), 0, false);
    for opening in Matcher::new(index, &rule.opening).all(&page) {
        if opening.last.start >= from {
            let closing = closer.after(&opening, &page);
            is_left_open = closing.is_none();
            if let Some(closing) = closing {
                ranges.push(opening.start.max(from)..closing.end());
                from = closing.start;
            }
        }
    }
    let place = format!("the range on line {} of the rules", rule.line);
    if is_left_open && rule.role == Role::Event {
        warnings.push(format!(
            "{place} opens once more than it closes; to let the end of the page close it, end it \
             with [… | END]"
        ));
    } else if ranges.is_empty() {
        warnings.push(format!("{place} finds nothing"));
    }
    ranges
}

fn text_terms(
    rule: &TermRule,
    openings: &[Delimiter],
    closer: &Matcher<'_>,
    bounds: &Span<StreamPosition>,
    stream: &Stream<'_>,
) -> Vec<Term> {
    let (mut terms, mut from) = (Vec::new(), 0);
    let written = |hit: &Delimiter| stream.text(hit.last.clone()).map(|(text, _)| text);
    for (place, opening) in openings.iter().enumerate() {
        let closing = (opening.last.start >= from).then(|| closer.after(opening, bounds));
        let Some(closing) = closing.flatten() else { continue };
        let nearer = openings.get(place + 1).filter(|next| next.end() <= closing.start);
        // Where a text delimiter is missing, the term would run on into the next element.
        let strays = || {
            (opening.ends_in_text || closing.ends_in_text)
                && !closer.starts_with_ordinal()
                && stream
                    .open_at(opening.end())
                    .is_some_and(|node| stream.extent(node).end <= closing.start)
        };
        if nearer.is_some_and(|next| next.continues.is_some() || strays()) {
            continue;
        }
        // In ■…■, the closing ■ must not also open the next term.
        let is_pair = opening.ends_in_text
            && written(opening).is_some()
            && written(opening) == written(&closing);
        from = if is_pair { closing.end() } else { closing.start };
        let Some((text, span)) = stream.text(opening.end()..closing.start) else { continue };
        let Some(node) = stream.hedge.node_at(span.start) else { continue };
        let link = || node.lineage().find_map(|node| node.attribute("href"));
        let text = if rule.field == Field::Url && rule.value.is_plain() {
            link().unwrap_or(text)
        } else {
            text
        };
        terms.push(Term {
            field: rule.field.clone(),
            text: text.replace('\n', " "),
            node: node.id(),
            span,
        });
    }
    terms
}

fn attribute_terms(rule: &TermRule, openings: &[Delimiter], stream: &Stream<'_>) -> Vec<Term> {
    let term = |node: Node<'_>| {
        let tags = rule.opening.tags().filter(|tag| tag.name == node.name());
        let text =
            tags.filter_map(|tag| tag.taken.as_ref()).find_map(|name| node.attribute(name))?;
        Some(Term {
            field: rule.field.clone(),
            text: text.to_owned(),
            node: node.id(),
            span: node.span(),
        })
    };
    openings.iter().filter_map(|opening| term(stream.tag_ending(opening.taken?)?.node)).collect()
}

/// What is left of a term after the rule's edits and checks (section 4).
fn refined(term: Term, rule: &TermRule) -> impl Iterator<Item = Term> {
    let passes = |check: &Expression| !check.values(&term.text).is_empty();
    let values =
        if rule.checks.iter().all(passes) { rule.value.values(&term.text) } else { Vec::new() };
    let term = Term { text: String::new(), ..term };
    values.into_iter().map(move |text| Term { text, ..term.clone() })
}

/// Puts terms in page order, and drops repeats.
fn tidy(terms: &mut Vec<Term>) {
    let mut seen = rustc_hash::FxHashSet::default();
    terms.retain(|term| {
        seen.insert((term.field.clone(), term.node, term.span.start, term.text.clone()))
    });
    terms.sort_by_key(|term| (term.span.start, std::cmp::Reverse(term.span.end)));
    // A day term that covers a whole list, such as "3 May, 7 June", already has its months and years.
    let mut days = 0..0;
    terms.retain(|term| {
        let is_within =
            days.start <= term.span.start && term.span.end <= days.end && term.span != days;
        if term.field == Field::Day && !is_within && term.text.len() == term.span.len() {
            days = term.span.clone();
        }
        !(is_within && matches!(term.field, Field::Month | Field::Year))
    });
}
