//! A table's cells by row and column, through `rowspan` and `colspan`.
//!
//! Spans are kept as ranges and never filled in, so a huge one costs nothing.

use std::ops::Range;

use crate::hedge::Node;

/// Cells to the right of this many columns have no place in the grid.
const MOST_COLUMNS: usize = 256;

pub struct Grid<'a> {
    rows: Vec<GridRow<'a>>,
    /// In document order.
    cells: Vec<GridCell<'a>>,
    /// For each column, the cells that start in it, from the top.
    starting_in: Vec<Vec<usize>>,
}

struct GridRow<'a> {
    node: Node<'a>,
    /// The nearest rows of headings, at or above this one.
    headings: Range<usize>,
}

struct GridCell<'a> {
    node: Node<'a>,
    rows: Range<usize>,
    columns: Range<usize>,
}

impl<'a> Grid<'a> {
    pub fn of(table: Node<'a>) -> Self {
        let mut grid = Self { rows: Vec::new(), cells: Vec::new(), starting_in: Vec::new() };
        for group in std::iter::once(table).chain(table.children()) {
            let rows: Vec<_> = group.children().filter(|node| node.name() == "tr").collect();
            let group_end = grid.rows.len() + rows.len();
            let mut taken_until = Vec::new();
            for row in rows {
                grid.place_cells(row, group_end, &mut taken_until);
                let headings = grid.headings_at(row, group.name() == "thead");
                grid.rows.push(GridRow { node: row, headings });
            }
        }
        grid
    }

    fn place_cells(&mut self, row: Node<'a>, group_end: usize, taken_until: &mut Vec<usize>) {
        let top = self.rows.len();
        let mut left = 0;
        for node in own_cells(row) {
            left += taken_until.iter().skip(left).take_while(|until| **until > top).count();
            if left >= MOST_COLUMNS {
                return;
            }
            let bottom = match span(node, "rowspan") {
                0 => group_end,
                rows => top.saturating_add(rows).min(group_end),
            };
            let right = left.saturating_add(span(node, "colspan").max(1)).min(MOST_COLUMNS);
            taken_until.resize(taken_until.len().max(right), 0);
            taken_until[left..right].iter_mut().for_each(|until| *until = bottom.max(*until));
            self.starting_in.resize(self.starting_in.len().max(left + 1), Vec::new());
            self.starting_in[left].push(self.cells.len());
            self.cells.push(GridCell { node, rows: top..bottom, columns: left..right });
            left = right;
        }
    }

    /// Headings are rows of `th` or in `thead`, or else the first row that is not one wide title.
    fn headings_at(&self, row: Node<'a>, is_in_head: bool) -> Range<usize> {
        let here = self.rows.len();
        let above = self.rows.last().map_or(0..0, |row| row.headings.clone());
        // A row of filters has no text.
        let heads_nothing = own_cells(row).nth(1).is_none() || row.text().is_empty();
        let is_marked = is_in_head
            || own_cells(row).all(|cell| cell.name() == "th" || cell.text().is_empty())
                && own_cells(row).filter(|cell| !cell.text().is_empty()).nth(1).is_some();
        match (heads_nothing, is_marked) {
            (false, true) if above.end == here && !above.is_empty() => above.start..here + 1,
            (false, _) if is_marked || above.is_empty() => here..here + 1,
            _ => above,
        }
    }

    /// The first column that a cell covers, counted from 0.
    pub fn column(&self, cell: Node<'_>) -> Option<usize> {
        self.cell(cell).map(|cell| cell.columns.start)
    }

    /// The columns that a cell covers.
    pub fn columns(&self, cell: Node<'_>) -> Range<usize> {
        self.cell(cell).map_or(0..0, |cell| cell.columns.clone())
    }

    /// The rows that a cell covers, its own first.
    pub fn rows_of(&self, cell: Node<'_>) -> impl Iterator<Item = Node<'a>> {
        let rows = self.cell(cell).map_or(0..0, |cell| cell.rows.clone());
        self.rows[rows].iter().map(|row| row.node)
    }

    /// The rows after one.
    pub fn rows_below(&self, row: Node<'_>) -> impl Iterator<Item = Node<'a>> {
        let below = self.row_number(row).map_or(self.rows.len(), |number| number + 1);
        self.rows[below..].iter().map(|row| row.node)
    }

    /// Every cell, row by row.
    pub fn cells(&self) -> impl Iterator<Item = Node<'a>> {
        self.cells.iter().map(|cell| cell.node)
    }

    /// The cell that covers a column of a row. It may belong to a row above.
    pub fn cell_in(&self, row: Node<'_>, column: usize) -> Option<Node<'a>> {
        self.covering(self.row_number(row)?, column).map(|cell| cell.node)
    }

    /// The cells of a row from the left, with those that span into it.
    pub fn cells_of(&self, row: Node<'_>) -> impl Iterator<Item = Node<'a>> {
        let row = self.row_number(row);
        (0..self.starting_in.len())
            .filter_map(move |column| Some(self.starting(row?, column)?.node))
    }

    /// The nearest heading of a cell's column. A heading is its own.
    pub fn heading(&self, cell: Node<'_>) -> Option<Node<'a>> {
        let cell = self.cell(cell)?;
        let row = self.rows[cell.rows.start].headings.clone().next_back()?;
        self.covering(row, cell.columns.start).map(|heading| heading.node)
    }

    fn cell(&self, node: Node<'_>) -> Option<&GridCell<'a>> {
        let place = self.cells.binary_search_by_key(&node.id(), |cell| cell.node.id());
        self.cells.get(place.ok()?)
    }

    fn row_number(&self, row: Node<'_>) -> Option<usize> {
        self.rows.binary_search_by_key(&row.id(), |row| row.node.id()).ok()
    }

    fn covering(&self, row: usize, column: usize) -> Option<&GridCell<'a>> {
        let mut leftwards = (0..=column.min(MOST_COLUMNS)).rev();
        leftwards
            .find_map(|start| self.starting(row, start))
            .filter(|cell| cell.columns.contains(&column))
    }

    /// The cell that covers a row and whose first column is `column`.
    fn starting(&self, row: usize, column: usize) -> Option<&GridCell<'a>> {
        let cells = self.starting_in.get(column)?;
        let above = cells.partition_point(|&cell| self.cells[cell].rows.start <= row);
        Some(&self.cells[*cells[..above].last()?]).filter(|cell| cell.rows.contains(&row))
    }
}

fn own_cells(row: Node<'_>) -> impl Iterator<Item = Node<'_>> {
    row.children().filter(|node| matches!(node.name(), "td" | "th"))
}

/// A span is the digits that its attribute begins with.
fn span(cell: Node<'_>, attribute: &str) -> usize {
    let value = cell.attribute(attribute).unwrap_or_default();
    match value.split(|c: char| !c.is_ascii_digit()).next() {
        None | Some("") => 1,
        Some(digits) => digits.parse().unwrap_or(usize::MAX),
    }
}
