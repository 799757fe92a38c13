//! A document's headings, paragraphs and tables, whatever its format.

use std::ops::Range;

use super::text::TextLine;

#[derive(Clone, Debug, PartialEq)]
pub(super) enum Block {
    /// With its level, from 1.
    Heading(usize, TextLine),
    Paragraph(Vec<TextLine>),
    Table(Table),
    /// What is printed at the foot of every page.
    Footer(Vec<TextLine>),
}

impl Block {
    pub fn lines(&self) -> Vec<&TextLine> {
        match self {
            Self::Heading(_, line) => vec![line],
            Self::Paragraph(lines) | Self::Footer(lines) => lines.iter().collect(),
            Self::Table(table) => {
                table.cells.iter().flat_map(|cell| &cell.content).flat_map(Self::lines).collect()
            }
        }
    }
}

/// The cells are in reading order. None is empty: a place that no cell covers is a blank.
#[derive(Clone, Debug, Default, PartialEq)]
pub(super) struct Table {
    pub cells: Vec<TableCell>,
}

#[derive(Clone, Debug, PartialEq)]
pub(super) struct TableCell {
    pub rows: Range<usize>,
    pub columns: Range<usize>,
    pub content: Vec<Block>,
}

impl TableCell {
    pub fn at(row: usize, column: usize, content: Vec<Block>) -> Self {
        Self { rows: row..row + 1, columns: column..column + 1, content }
    }

    pub fn lines(&self) -> impl Iterator<Item = &TextLine> {
        self.content.iter().flat_map(Block::lines)
    }

    pub fn only_line(&mut self) -> Option<&mut TextLine> {
        let [Block::Paragraph(lines)] = &mut self.content[..] else { return None };
        let [line] = &mut lines[..] else { return None };
        Some(line)
    }

    pub fn text(&self) -> String {
        self.lines().map(TextLine::text).collect::<Vec<_>>().join("\n")
    }
}

impl Table {
    /// Leaves out the rows and columns in which nothing begins, such as those used for spacing.
    pub fn new(mut cells: Vec<TableCell>) -> Self {
        cells.retain(|cell| !cell.content.is_empty());
        renumber(cells.iter_mut().map(|cell| &mut cell.rows).collect());
        renumber(cells.iter_mut().map(|cell| &mut cell.columns).collect());
        cells.sort_by_key(|cell| (cell.rows.start, cell.columns.start));
        Self { cells }
    }

    /// From rows of cells, each of which is some lines.
    pub fn of_lines(rows: impl IntoIterator<Item = Vec<Vec<TextLine>>>) -> Self {
        let mut cells = Vec::new();
        for (row, columns) in rows.into_iter().enumerate() {
            for (column, mut lines) in columns.into_iter().enumerate() {
                lines.retain(|line| !line.is_blank());
                let content = (!lines.is_empty()).then_some(Block::Paragraph(lines));
                cells.push(TableCell::at(row, column, Vec::from_iter(content)));
            }
        }
        Self::new(cells)
    }

    pub fn width(&self) -> usize {
        self.cells.iter().map(|cell| cell.columns.end).max().unwrap_or(0)
    }

    pub fn height(&self) -> usize {
        self.cells.iter().map(|cell| cell.rows.end).max().unwrap_or(0)
    }

    /// The cells that begin in each row.
    pub fn rows(&self) -> impl Iterator<Item = &[TableCell]> {
        self.cells.chunk_by(|a, b| a.rows.start == b.rows.start)
    }

    /// Adds the rest of a table that a page break cut, less its repeated header.
    pub fn continue_with(&mut self, next: Self) {
        let texts = |row: &[TableCell]| row.iter().map(TableCell::text).collect::<Vec<_>>();
        let repeated = self.rows().zip(next.rows()).take_while(|(a, b)| texts(a) == texts(b));
        let (repeated, height) = (repeated.count(), self.height());
        let rest = next.cells.into_iter().filter(|cell| cell.rows.start >= repeated);
        let moved = |row: usize| row - repeated + height;
        self.cells.extend(
            rest.map(|cell| TableCell {
                rows: moved(cell.rows.start)..moved(cell.rows.end),
                ..cell
            }),
        );
    }
}

fn renumber(ranges: Vec<&mut Range<usize>>) {
    let mut starts: Vec<_> = ranges.iter().map(|range| range.start).collect();
    starts.sort_unstable();
    starts.dedup();
    let place = |old: usize| starts.partition_point(|&start| start < old);
    for range in ranges {
        *range = place(range.start)..place(range.end);
    }
}
