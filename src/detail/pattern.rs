//! What a site's detail pages share: their maximal common hedge (Fukuda et al.), with the
//! variables that hold each field.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::clues::{Clue, best, weight};
use crate::{
    assemble::term::{Field, Term},
    hedge::{self, Binding, BoundTo, CommonPattern, Hedge, Match, Variable},
};

/// Fukuda et al. found that more pages than this add little.
const MOST_SAMPLES: usize = 5;
/// Pages of one template differ in their bodies, so a page need not fit exactly.
const LEAST_FIT: f32 = 0.6;
const FIELDS: [Field; 4] = [Field::Date, Field::Time, Field::Place, Field::Price];

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct DetailPattern {
    pattern: CommonPattern,
    fields: Vec<(Field, Position)>,
}

/// A variable, and the round of each repeat that encloses it.
type Position = (Variable, Vec<usize>);

impl DetailPattern {
    /// Each field is bound to the variable that holds its best clue on most of the pages.
    pub(super) fn learn(pages: &[(&Hedge, &[Clue])]) -> Self {
        let pages = &pages[..pages.len().min(MOST_SAMPLES)];
        let roots: Vec<Vec<_>> = pages.iter().map(|(hedge, _)| hedge.roots().collect()).collect();
        let roots: Vec<_> = roots.iter().map(Vec::as_slice).collect();
        let pattern = CommonPattern::learn_nodes(&roots, &hedge::Options::PAGES);
        let mut votes: BTreeMap<(Field, Position), usize> = BTreeMap::new();
        for (hedge, clues) in pages {
            let matched = pattern.matches(hedge);
            let mut clues = clues.to_vec();
            prefer_varying(&mut clues, &matched);
            for field in FIELDS {
                if let Some(binding) = best(&clues, &field).and_then(|clue| holder(&matched, clue))
                {
                    *votes.entry((field, position(binding))).or_default() += 1;
                }
            }
        }
        let fields = FIELDS.iter().filter_map(|field| {
            let own =
                votes.iter().filter(|((own, _), count)| own == field && 2 * **count >= pages.len());
            Some(own.max_by_key(|(_, count)| **count)?.0.clone())
        });
        Self { fields: fields.collect(), pattern }
    }

    /// A page's clues, weighed again by the template. None if the page is not of this template.
    pub(super) fn weigh(&self, hedge: &Hedge, clues: &[Clue]) -> Option<Vec<Clue>> {
        let matched = self.pattern.matches(hedge);
        let mut clues = clues.to_vec();
        prefer_varying(&mut clues, &matched);
        for (field, bound) in &self.fields {
            let binding = matched.bindings.iter().find(|binding| position(binding) == *bound);
            let holds = |clue: &Clue| binding.is_some_and(|binding| overlaps(binding, &clue.term));
            if let Some(clue) =
                clues.iter_mut().find(|clue| clue.term.field == *field && holds(clue))
            {
                clue.score += weight::BOUND;
            } else if *field == Field::Date {
                return None;
            } else if let Some(binding) =
                binding.filter(|_| *field == Field::Place && !clues.iter().any(holds))
            {
                // A name that nothing else marks as a place.
                let is_name =
                    (1..=120).contains(&binding.text.len()) && !binding.text.contains('\n');
                let (text, node, span) = (binding.text.into(), binding.node, binding.span.clone());
                let term = Term { field: Field::Place, text, node, span };
                clues.extend(is_name.then_some(Clue { term, score: weight::BOUND }));
            }
        }
        (matched.fit >= LEAST_FIT).then_some(clues)
    }
}

fn position(binding: &Binding<'_>) -> Position {
    (binding.variable, binding.repeats.clone())
}

fn overlaps(binding: &Binding<'_>, term: &Term) -> bool {
    binding.span.start < term.span.end && term.span.start < binding.span.end
}

/// The narrowest variable that has the start of a term.
fn holder<'a>(matched: &'a Match<'a>, term: &Term) -> Option<&'a Binding<'a>> {
    let texts = matched
        .bindings
        .iter()
        .filter(|binding| !matches!(binding.source, BoundTo::Attribute(_) | BoundTo::Value));
    texts
        .filter(|binding| overlaps(binding, term))
        .min_by_key(|binding| (!binding.span.contains(&term.span.start), binding.span.len()))
}

/// A date that every page has is the site's own: today's, or that of a banner.
fn prefer_varying(clues: &mut [Clue], matched: &Match<'_>) {
    for clue in clues.iter_mut().filter(|clue| clue.term.field == Field::Date) {
        let varies = holder(matched, &clue.term).is_some();
        clue.score = if varies { clue.score + weight::VARIES } else { weight::POSSIBLE };
    }
}
