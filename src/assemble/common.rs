//! Finds the common terms that govern a row.

use std::{cmp::Reverse, collections::BTreeMap};

use crate::{
    assemble::term::{Field, Range, Role, Term},
    hedge::{Hedge, Node, NodeId},
};

pub(super) struct Commons<'a, 'h> {
    hedge: &'h Hedge,
    /// Each field's terms in page order, from ranges whose reach is not known.
    nearby: BTreeMap<&'a Field, Vec<(&'a Term, &'a Range)>>,
    /// The nodes of the events' terms, in page order.
    events: Vec<NodeId>,
    /// Ranges of known reach that no row has come to yet, the next one last.
    ahead: Vec<Governed<'a>>,
    /// Those that have begun, the innermost last.
    begun: Vec<Governed<'a>>,
}

struct Governed<'a> {
    first: NodeId,
    end: NodeId,
    terms: &'a [Term],
}

impl<'a, 'h> Commons<'a, 'h> {
    pub fn new(hedge: &'h Hedge, ranges: &'a [Range]) -> Self {
        let mut nearby: BTreeMap<_, Vec<_>> = BTreeMap::new();
        let (mut events, mut ahead) = (Vec::new(), Vec::new());
        for range in ranges {
            match range.role {
                Role::Event => events.extend(range.terms.iter().map(|term| term.node)),
                Role::Governing { first, end } => {
                    ahead.push(Governed { first, end, terms: &range.terms });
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
        events.sort_unstable();
        Self { hedge, nearby, events, ahead, begun: Vec::new() }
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

    /// Chooses between the terms just before and just after a row. One whose range holds the row
    /// wins, then the one that is nearer in the tree, then the one before.
    fn nearest(&self, terms: &[(&'a Term, &Range)], here: Node<'_>) -> Option<&'a Term> {
        let after = terms.partition_point(|(term, _)| term.node <= here.id());
        let neighbours = &terms[after.saturating_sub(1)..terms.len().min(after + 1)];
        let is_alone = |range: &Range| {
            neighbours.iter().filter(|(_, own)| std::ptr::eq(*own, range)).count() == 1
        };
        let ranked = neighbours.iter().filter_map(|&(term, range)| {
            let shared = here.common_ancestor(self.hedge.node(term.node));
            let is_around = range.nodes.contains(&here.id());
            let end = shared.map_or(self.hedge.len(), |shared| shared.subtree().end);
            // A term is not for this row if it heads later events, or its range holds others.
            let heads_others = term.node > here.id()
                && self.has_events(term.node + 1..end)
                && !(is_around && is_alone(range));
            let holds_others = self.has_events(range.nodes.start..term.node)
                || self.has_events(term.node + 1..range.nodes.end);
            let governs = !heads_others && (is_around || !holds_others);
            governs.then_some(((!is_around, Reverse(shared.map(Node::id))), term))
        });
        ranked.min_by_key(|(rank, _)| *rank).map(|(_, term)| term)
    }

    fn has_events(&self, nodes: std::ops::Range<NodeId>) -> bool {
        let next = self.events.get(self.events.partition_point(|&node| node < nodes.start));
        next.is_some_and(|node| nodes.contains(node))
    }
}
