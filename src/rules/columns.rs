//! Table cells by their heading, for `<TD TITLE="…">`.

use std::ops::Range as Span;

use rustc_hash::FxHashSet;

use crate::{
    hedge::{Hedge, Node, NodeId},
    page::Grid,
};

/// A cell with more text is no heading, so the text of nested tables is not read again and again.
const LONGEST_HEADING: usize = 200;

/// The cells below a wanted heading, or beside one that heads a row.
pub(super) fn cells_under(hedge: &Hedge, is_wanted: impl Fn(&str) -> bool) -> FxHashSet<NodeId> {
    let mut cells = FxHashSet::default();
    for grid in hedge.nodes().filter(|node| node.name() == "table").map(Grid::of) {
        let mut columns: Vec<Span<usize>> = Vec::new();
        let mut heading_row = None;
        for cell in grid.cells() {
            let own = grid.columns(cell);
            let is_heading = cell.name() == "th" || grid.heading(cell) == Some(cell);
            let is_named = cell.text().len() <= LONGEST_HEADING && is_wanted(cell.text());
            let beside = cell.later_siblings().next().filter(|next| next.name() == "td");
            if is_named && cell.name() == "th" && beside.is_some() {
                cells.extend(beside.map(Node::id));
            } else if is_named && (is_heading || columns.is_empty() || columns.contains(&own)) {
                if std::mem::replace(&mut heading_row, cell.parent()) != cell.parent() {
                    columns.clear();
                }
                columns.push(own);
            } else if grid.heading(cell) != Some(cell)
                && !is_banner(&grid, cell)
                && columns.iter().any(|column| column.start < own.end && own.start < column.end)
            {
                cells.insert(cell.id());
            }
        }
    }
    cells
}

/// One wide cell that is its whole row, such as a month's name, belongs to no column.
fn is_banner(grid: &Grid<'_>, cell: Node<'_>) -> bool {
    grid.columns(cell).len() > 1
        && cell.parent().is_some_and(|row| grid.cells_of(row).nth(1).is_none())
}
