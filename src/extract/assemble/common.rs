//! Finds the common terms that govern a row.

use std::{cmp::Reverse, collections::BTreeMap};

use crate::{
    extract::term::{Field, Range, Role, Term},
    hedge::{Hedge, Node, NodeId},
};

pub(super) struct Commons<'a, 'h> {
    hedge: &'h Hedge,
    /// Each field's terms in page order, from ranges whose reach is not known.
    nearby: BTreeMap<&'a Field, Vec<(&'a Term, &'a Range)>>,
    /// Ranges of known reach that no row has come to yet, the next one last.
    ahead: Vec<Reach<'a>>,
    /// Those that have begun, the innermost last.
    begun: Vec<Reach<'a>>,
}

struct Reach<'a> {
    first: NodeId,
    end: NodeId,
    terms: &'a [Term],
}

impl<'a, 'h> Commons<'a, 'h> {
    pub fn new(hedge: &'h Hedge, ranges: &'a [Range]) -> Self {
        let mut nearby: BTreeMap<_, Vec<_>> = BTreeMap::new();
        let mut ahead = Vec::new();
        for range in ranges {
            match range.role {
                Role::Event => {}
                Role::Governing { first, end } => {
                    ahead.push(Reach { first, end, terms: &range.terms });
                }
                Role::Common => {
                    for term in &range.terms {
                        nearby.entry(&term.field).or_default().push((term, range));
                    }
                }
            }
        }
        for terms in nearby.values_mut() {
            terms.sort_by_key(|(term, _)| (term.node, term.span.start));
        }
        ahead.sort_by_key(|reach| (Reverse(reach.first), reach.end));
        Self { hedge, nearby, ahead, begun: Vec::new() }
    }

    /// One term for each field, nearest first. Rows are asked about in page order.
    pub fn governing(&mut self, here: Node<'_>) -> Vec<&'a Term> {
        while let Some(reach) = self.ahead.pop_if(|reach| reach.first <= here.id()) {
            self.begun.push(reach);
        }
        self.begun.retain(|reach| here.id() < reach.end);
        let mut nearby: Vec<_> =
            self.nearby.values().filter_map(|terms| self.nearest(terms, here)).collect();
        nearby.sort_by_key(|term| term.node.abs_diff(here.id()));
        let mut found: Vec<&Term> = Vec::new();
        for term in nearby.into_iter().chain(self.begun.iter().rev().flat_map(|r| r.terms)) {
            if found.iter().all(|nearer| nearer.field != term.field) {
                found.push(term);
            }
        }
        found
    }

    /// A range around the row governs it; then the nearer in the tree; then the one before.
    fn nearest(&self, terms: &[(&'a Term, &Range)], here: Node<'_>) -> Option<&'a Term> {
        let after = terms.partition_point(|(term, _)| term.node <= here.id());
        let neighbours = &terms[after.saturating_sub(1)..terms.len().min(after + 1)];
        let nearest = neighbours.iter().min_by_key(|(term, range)| {
            let shared = here.common_ancestor(self.hedge.node(term.node));
            (!range.nodes.contains(&here.id()), Reverse(shared.map(Node::id)))
        });
        nearest.map(|(term, _)| *term)
    }
}
