//! Which items and symbols can be paired, what a pair earns, and what going unpaired costs.

use std::slice;

use super::{Aligner, Purpose};
use crate::hedge::{
    Options,
    evidence::{self, best},
    head::overlap,
    item::{Item, ItemKind},
    symbol::Symbol,
    words,
};

/// The cost of a stretch that goes unpaired, in the extended method.
const GAP: i64 = 10;
/// The cost of any fault in an exact match: more than any hedge can score.
pub(super) const FAULT: i64 = 1 << 52;
/// The scores of subtrees this large are remembered, or each ancestor would work them out again.
const WORTH_REMEMBERING: usize = 24;
/// Learning stops adding loose elements around a text that already has about this many.
const MOST_WRAPPERS: usize = 4;

/// How an item and a symbol go together.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(in crate::hedge) enum Pairing {
    Texts,
    Elements,
    /// The item's children go with the symbol itself.
    Bare,
    /// The item, a text, goes with the symbol's only child.
    Wrapped,
}

impl Pairing {
    pub fn of(item: &Item, symbol: &Symbol<'_>) -> Self {
        match (item.head.is_text(), symbol.head.is_text()) {
            (true, true) => Self::Texts,
            (true, false) => Self::Wrapped,
            (false, _) if item.head.name == symbol.head.name => Self::Elements,
            (false, _) => Self::Bare,
        }
    }
}

impl<'a> Aligner<'_, 'a> {
    /// The cost of a gap between siblings, and that of a gap after the last.
    pub fn cost_of_gaps(&self) -> (i64, i64) {
        match self.purpose {
            // Lists grow at their end.
            _ if self.options.is_extended() => (GAP, 0),
            Purpose::Learning => (1, 1),
            Purpose::Matching | Purpose::ExactMatching => (0, 0),
        }
    }

    pub fn cost_of_missing(&self, item: &Item) -> i64 {
        match self.purpose {
            _ if item.optional || item.is_run() => 0,
            Purpose::Learning => i64::from(self.options.is_extended()),
            Purpose::Matching => {
                item.summary.size as i64 + item.summary.landmarks as i64 * evidence::LANDMARK
            }
            Purpose::ExactMatching => FAULT,
        }
    }

    pub fn cost_of_extra(&self, before: Option<&Item>, symbol: &Symbol<'_>) -> i64 {
        match self.purpose {
            _ if before.is_some_and(Item::is_run) => 0,
            Purpose::Learning => 0,
            Purpose::Matching => symbol.summary.size as i64,
            Purpose::ExactMatching => FAULT,
        }
    }

    /// The score of a pair, if the two can be one.
    pub fn pair(&mut self, item: &Item, symbol: &Symbol<'a>, may_estimate: bool) -> Option<i64> {
        if item.summary.is_identical(&symbol.summary) {
            return Some(symbol.summary.best);
        }
        let is_exact = self.purpose == Purpose::ExactMatching;
        match (Pairing::of(item, symbol), &item.kind) {
            (Pairing::Elements, ItemKind::Element(element)) => {
                let is_extended = self.options.is_extended();
                if is_exact && is_extended && element.attribute_faults(symbol.node) > 0 {
                    return None;
                }
                let is_cell = item.children.len() <= 1 && symbol.summary.is_one_text;
                let within = if may_estimate && is_extended && !is_exact && !is_cell {
                    estimate(item, symbol, self.options)
                } else {
                    self.score_within(item, symbol, self.symbols.children(symbol))
                };
                Some(evidence::of_elements(&item.head, &symbol.head, self.options) + within)
            }
            _ if !self.options.is_extended() || !symbol.summary.is_one_text => None,
            (Pairing::Texts, ItemKind::Text(text)) => {
                let matters = is_exact || self.purpose == Purpose::Matching && text.is_landmark();
                if matters && !text.fits(symbol.text()) {
                    let is_variant = words::are_variants(&text.seen, symbol.text());
                    return (!is_exact).then_some(if is_variant { 0 } else { -evidence::LANDMARK });
                }
                Some(evidence::of_texts(text.traits, &item.head, &symbol.head))
            }
            (Pairing::Bare, _) if item.is_loose() => {
                let wrappers = std::iter::successors(Some(item), |item| item.children.last());
                let may_grow =
                    self.purpose != Purpose::Learning || wrappers.count() <= MOST_WRAPPERS;
                (may_grow || symbol.head.is_text())
                    .then(|| self.score_within(item, symbol, slice::from_ref(symbol)))
                    .filter(|score| is_exact || *score > 0)
            }
            _ if is_exact => None,
            (Pairing::Bare, _) if symbol.head.is_text() && item.summary.is_one_text => {
                self.rewrapped(item.children.first()?, symbol)
            }
            (Pairing::Wrapped, ItemKind::Text(_)) => {
                self.rewrapped(item, self.symbols.children(symbol).first()?)
            }
            _ => None,
        }
    }

    fn rewrapped(&mut self, item: &Item, symbol: &Symbol<'a>) -> Option<i64> {
        let score = self.pair(item, symbol, false).filter(|score| *score > 0)?;
        Some(1 + score / evidence::REWRAPPING)
    }

    /// The score of an item's children against a symbol's, or against the symbol itself. Nested
    /// pairs are reached by many routes, whose number would double with each level.
    fn score_within(&mut self, item: &Item, symbol: &Symbol<'a>, inner: &[Symbol<'a>]) -> i64 {
        let is_shallow =
            item.children.iter().flat_map(|child| &child.children).all(|it| it.children.is_empty());
        if is_shallow && symbol.summary.size < WORTH_REMEMBERING {
            return self.score(&item.children, inner);
        }
        if let Some(score) = self.remembered.get(&(item.id, symbol.id)) {
            return *score;
        }
        let score = self.score(&item.children, inner);
        self.remembered.insert((item.id, symbol.id), score);
        score
    }
}

/// Guesses the score of two elements' children from their summaries, in constant time.
fn estimate(item: &Item, symbol: &Symbol<'_>, options: Options) -> i64 {
    let (one, other) = (&item.summary, &symbol.summary);
    let most = (one.best - best(&item.head, options)).min(other.best - best(&symbol.head, options));
    (overlap(one.shapes, other.shapes, most) + overlap(one.words, other.words, 2 * most)) / 3
}
