//! Combines the terms of one event range, by the tag hierarchy and then by their order.

use crate::{
    assemble::term::{Field, Term},
    hedge::Node,
};

/// Two lists multiply (dates by times) up to this many rows. Longer ones pair up by position.
const LARGEST_PRODUCT: usize = 400;

/// A term, and where it stands for combining: its own node, or a later row that its cell spans.
#[derive(Clone, Copy)]
pub(super) struct Placed<'a, 'h> {
    pub term: &'a Term,
    pub node: Node<'h>,
}

type PartialRow<'a, 'h> = Vec<Placed<'a, 'h>>;

/// The rows of one subtree, and the fields that they have.
struct Branch<'a, 'h> {
    rows: Vec<PartialRow<'a, 'h>>,
    fields: Vec<&'a Field>,
}

pub(super) fn rows<'a, 'h>(terms: &[Placed<'a, 'h>]) -> Vec<PartialRow<'a, 'h>> {
    if terms.is_empty() { Vec::new() } else { Branch::of(terms).rows }
}

impl<'a, 'h> Branch<'a, 'h> {
    fn of(terms: &[Placed<'a, 'h>]) -> Self {
        let mut fields = Vec::new();
        for placed in terms {
            if !fields.contains(&&placed.term.field) {
                fields.push(&placed.term.field);
            }
        }
        let rows = if fields.len() == terms.len() {
            vec![terms.to_vec()]
        } else {
            in_order(enumerations_joined(by_subtree(terms).map(Self::of)))
        };
        Self { rows, fields }
    }

    fn overlaps(&self, other: &Self) -> bool {
        self.fields.iter().any(|field| other.fields.contains(field))
    }

    /// Whether both are items of one enumeration, such as "12, 26".
    fn is_listed_with(&self, next: &Self) -> bool {
        let source = |branch: &Self| Some(branch.rows.first()?.first()?.term.span.clone());
        let is_one_text = || {
            self.fields.len() == 1
                && source(self).is_some_and(|span| !span.is_empty())
                && source(self) == source(next)
        };
        self.fields == next.fields
            && (self.fields.iter().all(|field| is_date(field)) || is_one_text())
    }

    /// The title or date that opens this branch's last row, which the next one takes if it has none.
    fn carried_to(&self, next: &Self) -> Option<Self> {
        let carried: PartialRow = (self.rows.last()?.iter().copied())
            .take_while(|placed| !next.fields.contains(&&placed.term.field))
            .filter(|placed| placed.term.field == Field::Title || is_date(&placed.term.field))
            .collect();
        (!carried.is_empty()).then(|| Self::of(&carried))
    }
}

fn is_date(field: &Field) -> bool {
    matches!(field, Field::Year | Field::Month | Field::Day | Field::Date)
}

/// Splits terms by the child of their common ancestor in which they lie.
fn by_subtree<'t, 'a, 'h>(
    mut terms: &'t [Placed<'a, 'h>],
) -> impl Iterator<Item = &'t [Placed<'a, 'h>]> {
    let ancestor =
        terms.first().zip(terms.last()).and_then(|(a, b)| a.node.common_ancestor(b.node));
    std::iter::from_fn(move || {
        let child = terms.first()?.node.lineage().find(|node| node.parent() == ancestor);
        let count =
            child.map_or(1, |child| terms.partition_point(|term| child.contains(term.node)));
        terms.split_off(..count)
    })
}

/// Dates with nothing between them, or the parts of one text, are one enumeration, and share
/// whatever follows.
fn enumerations_joined<'a, 'h>(
    branches: impl Iterator<Item = Branch<'a, 'h>>,
) -> Vec<Branch<'a, 'h>> {
    let mut joined: Vec<Branch> = Vec::new();
    for branch in branches {
        match joined.last_mut() {
            Some(last) if last.is_listed_with(&branch) => last.rows.extend(branch.rows),
            _ => joined.push(branch),
        }
    }
    joined
}

/// A branch applies to those after it until one of its fields comes again, as one date does to the
/// titles below it.
fn in_order<'a, 'h>(branches: Vec<Branch<'a, 'h>>) -> Vec<PartialRow<'a, 'h>> {
    let mut rows = Vec::new();
    let mut open: Vec<Branch> = Vec::new();
    for branch in branches {
        if let Some(level) = open.iter().position(|earlier| earlier.overlaps(&branch)) {
            rows.extend(joined(&open));
            let carried = open[level].carried_to(&branch);
            open.truncate(level);
            open.extend(carried);
        }
        open.push(branch);
    }
    rows.extend(joined(&open));
    rows
}

/// Lists of one length are columns side by side; otherwise each row goes with every other.
fn joined<'a, 'h>(branches: &[Branch<'a, 'h>]) -> Vec<PartialRow<'a, 'h>> {
    branches.iter().fold(vec![Vec::new()], |left: Vec<PartialRow>, branch| {
        let right = &branch.rows;
        let (count, longest) = (left.len() * right.len(), left.len().max(right.len()));
        let pair = |l: usize, r: usize| {
            left.get(l).into_iter().chain(right.get(r)).flatten().copied().collect()
        };
        if left.len() == right.len() || count > LARGEST_PRODUCT.max(longest) {
            (0..longest).map(|row| pair(row, row)).collect()
        } else {
            (0..count).map(|row| pair(row / right.len(), row % right.len())).collect()
        }
    })
}
