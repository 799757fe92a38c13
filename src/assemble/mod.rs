//! Terms to rows (Miyake et al., section 3.4).
//!
//! The terms of an event range combine by the tag hierarchy and their order. What a row still
//! lacks comes from the common ranges that govern it, as a month's heading governs the days below.

mod combine;
mod common;
pub mod term;
#[cfg(test)]
mod tests;

use rustc_hash::FxHashMap;

use self::{combine::Placed, common::Commons};
use crate::{
    assemble::term::{Field, Range, Role, Term},
    hedge::{Hedge, Node, NodeId},
    page::Grid,
};

/// A term is copied into each row that its cell spans. A page gets one copy for each of its nodes
/// and this many more, so that huge rowspans cannot multiply the work.
const SPARE_SPANS: usize = 100_000;

/// The terms of one record.
#[derive(Clone, Debug, Default)]
pub struct Row<'a> {
    /// The index of the event range that the row comes from.
    pub range: usize,
    /// Its own terms, one for each field, in page order.
    pub own: Vec<&'a Term>,
    /// The terms of the common ranges that govern it, one for each field, nearest first.
    pub inherited: Vec<&'a Term>,
}

impl<'a> Row<'a> {
    pub fn get(&self, field: &Field) -> Option<&'a Term> {
        self.own.iter().chain(&self.inherited).copied().find(|term| term.field == *field)
    }
}

pub fn assemble<'a>(hedge: &Hedge, ranges: &'a [Range]) -> Vec<Row<'a>> {
    let mut events: Vec<usize> =
        (0..ranges.len()).filter(|&index| ranges[index].role == Role::Event).collect();
    events.sort_by_key(|&index| ranges[index].nodes.start);
    let mut commons = Commons::new(hedge, ranges);
    let mut rows = Vec::new();
    for (&range, placed) in events.iter().zip(placed_terms(hedge, ranges, &events)) {
        for own in combine::rows(&placed) {
            let here = own.iter().map(|term| term.node).max_by_key(|node| node.id());
            let inherited = here.map(|here| commons.governing(here)).unwrap_or_default();
            rows.push(Row {
                range,
                own: own.iter().map(|placed| placed.term).collect(),
                inherited,
            });
        }
    }
    rows
}

/// As [`assemble`], where each event range is known to hold one record, so nothing is combined.
/// A range's first term must be its day, whose position decides which common terms apply.
pub fn with_commons<'a>(hedge: &Hedge, ranges: &'a [Range]) -> Vec<Row<'a>> {
    let events = ranges.iter().enumerate().filter(|(_, range)| range.role == Role::Event);
    let mut rows: Vec<Row> = events
        .map(|(range, own)| Row { range, own: own.terms.iter().collect(), inherited: Vec::new() })
        .collect();
    let mut in_page_order: Vec<(NodeId, &mut Row)> =
        rows.iter_mut().filter_map(|row| Some((row.own.first()?.node, row))).collect();
    in_page_order.sort_by_key(|(day, _)| *day);
    let mut commons = Commons::new(hedge, ranges);
    for (day, row) in in_page_order {
        row.inherited = commons.governing(hedge.node(day));
    }
    rows
}

/// Each event range's terms in page order. A cell's terms stand in every row that it spans.
fn placed_terms<'a, 'h>(
    hedge: &'h Hedge,
    ranges: &'a [Range],
    events: &[usize],
) -> Vec<Vec<Placed<'a, 'h>>> {
    let mut placed = vec![Vec::new(); events.len()];
    let mut grids = FxHashMap::default();
    let mut spare = hedge.len() + SPARE_SPANS;
    for (position, range) in events.iter().map(|&index| &ranges[index]).enumerate() {
        for term in &range.terms {
            let node = hedge.node(term.node);
            let mut spanned = spanned_rows(node, &mut grids).peekable();
            if spanned.peek().is_some() && term.node < range.nodes.start {
                placed[position].push(Placed { term, node: hedge.node(range.nodes.start) });
                continue;
            }
            placed[position].push(Placed { term, node });
            for row in spanned.take(spare) {
                spare -= 1;
                let later = events.partition_point(|&i| ranges[i].nodes.start < row.subtree().end);
                let Some(holder) = later.checked_sub(1) else { continue };
                let holder_range = &ranges[events[holder]];
                let has_it = holder != position && holder_range.terms.contains(term);
                if holder_range.nodes.end > row.id() && !has_it {
                    placed[holder].push(Placed { term, node: row });
                }
            }
        }
    }
    for terms in &mut placed {
        terms.sort_by_key(|placed| (placed.node.id(), placed.term.span.start));
    }
    placed
}

/// The later table rows that a node's cell reaches into.
fn spanned_rows<'h>(
    node: Node<'h>,
    grids: &mut FxHashMap<NodeId, Grid<'h>>,
) -> impl Iterator<Item = Node<'h>> {
    let cell = node.lineage().find(|node| matches!(node.name(), "td" | "th"));
    let spanned = cell.filter(|cell| cell.attribute("rowspan").is_some()).and_then(|cell| {
        let table = cell.lineage().find(|node| node.name() == "table")?;
        let grid: &Grid = grids.entry(table.id()).or_insert_with(|| Grid::of(table));
        Some(grid.rows_of(cell).skip(1))
    });
    spanned.into_iter().flatten()
}
