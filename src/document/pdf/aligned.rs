//! Tables that have no lines, and are made by tabs or spaces alone.

use std::ops::Range;

use super::{
    items::{TextArea, bands},
    lines::{area_of, lines, pieces, size_of, text_of},
    paragraphs::paragraphs,
    rows,
    words::PdfWord,
};
use crate::document::{
    blocks::{Block, Table, TableCell},
    text::opening,
};

/// A blank of more ems than this ends a table.
const WIDEST_ROW_GAP: f64 = 3.0;

/// Words that stand side by side, in the pieces that tabs divide.
type TabbedRow = Vec<Vec<PdfWord>>;

/// The tables among some words, and the paragraphs between them.
pub(super) fn blocks(words: Vec<PdfWord>, frame: TextArea) -> Vec<Block> {
    let rows: Vec<TabbedRow> = bands(words, |word| word.area).into_iter().map(pieces).collect();
    let (mut blocks, mut plain, mut rest) = (Vec::new(), Vec::new(), &rows[..]);
    while !rest.is_empty() {
        let run;
        (run, rest) = rest.split_at(table_length(rest));
        match table(run, frame) {
            Some(table) => {
                blocks.extend(paragraphs(std::mem::take(&mut plain), frame));
                blocks.push(Block::Table(table));
            }
            None => plain.extend(run.iter().flatten().cloned().flat_map(lines)),
        }
    }
    blocks.extend(paragraphs(plain, frame));
    blocks
}

/// How many rows go with the first. An undivided one does if it is indented beyond the first column,
/// or begins as the last divided row does.
fn table_length(rows: &[TabbedRow]) -> usize {
    let mut divided = &rows[0];
    for (length, row) in rows.iter().enumerate().skip(1) {
        let (above, own) =
            (area_of(rows[length - 1].iter().flatten()), area_of(row.iter().flatten()));
        let is_near = own.y0 - above.y1 <= WIDEST_ROW_GAP * size_of(&divided[0]);
        let (expected, found) = (opening(&text_of(&divided[0])), opening(&text_of(&row[0])));
        let is_like = expected == found && found.contains('9');
        let belongs = row.len() > 1 || own.x0 > area_of(&divided[0]).x1 || is_like;
        if divided.len() == 1 || !is_near || !belongs {
            return length;
        }
        if row.len() > 1 {
            divided = row;
        }
    }
    rows.len()
}

fn table(rows: &[TabbedRow], frame: TextArea) -> Option<Table> {
    let divided: Vec<_> = rows.iter().filter(|row| row.len() > 1).collect();
    let columns = columns(&divided);
    // Within a cell, a remark is often pushed to the right of a line or two.
    if divided.len() < if !frame.is_cell { 2 } else { 4 } || columns.len() < 2 {
        return None;
    }
    let placed = rows::whole(rows.iter().map(|row| place(row, &columns)).collect(), &columns);
    let mut cells = Vec::new();
    for (row, words) in placed.into_iter().enumerate() {
        for (column, words) in words.into_iter().enumerate() {
            let frame =
                TextArea { width: columns[column].end - columns[column].start, is_cell: true };
            cells.push(TableCell::at(row, column, paragraphs(lines(words), frame)));
        }
    }
    Some(Table::new(cells))
}

/// Where the rows have text. A few long pieces may run on from one column into the next.
fn columns(rows: &[&TabbedRow]) -> Vec<Range<f64>> {
    let pieces = rows.iter().flat_map(|row| row.iter()).map(area_of);
    let mut ends: Vec<_> = pieces.flat_map(|area| [(area.x0, 1), (area.x1, -1)]).collect();
    ends.sort_by(|a, b| a.0.total_cmp(&b.0));
    let few = (rows.len() / 6) as isize;
    let (mut columns, mut covering, mut start) = (Vec::new(), 0, 0.0);
    for (x, change) in ends {
        covering += change;
        if change > 0 && covering == few + 1 {
            start = x;
        } else if change < 0 && covering == few {
            columns.extend(parted(start..x, rows));
        }
    }
    columns
}

/// Two columns that many long pieces bridge are still two, if twice as many rows have a gap there.
fn parted(column: Range<f64>, rows: &[&TabbedRow]) -> Vec<Range<f64>> {
    let within = |row: &&TabbedRow| -> Vec<_> {
        row.iter().map(area_of).filter(|it| it.x1 > column.start && it.x0 < column.end).collect()
    };
    let rows: Vec<_> = rows.iter().map(within).collect();
    let gaps: Vec<_> =
        rows.iter().flat_map(|row| row.windows(2)).map(|it| it[0].x1..it[1].x0).collect();
    let support = |x: f64| {
        let bridges = rows.iter().flatten().filter(|area| (area.x0..area.x1).contains(&x));
        gaps.iter().filter(|gap| gap.contains(&x)).count() as isize - 2 * bridges.count() as isize
    };
    match gaps.iter().map(|gap| (support(gap.end - 1.0), gap.end)).max_by_key(|it| it.0) {
        Some((2.., x)) => vec![column.start..x - 1.0, x..column.end],
        _ => vec![column],
    }
}

/// The words of a row in each column.
fn place(row: &TabbedRow, columns: &[Range<f64>]) -> Vec<Vec<PdfWord>> {
    let mut cells = vec![Vec::new(); columns.len()];
    let mut free = 0;
    for piece in row {
        let start = piece[0].area.x0;
        let reached =
            columns.partition_point(|column| column.end < start + piece[0].style.size / 2.0);
        let mut column = reached.max(free).min(columns.len() - 1);
        let mut right = start;
        for word in piece {
            // A tab can be as narrow as a space, and is then known by where it ends.
            let size = word.style.size;
            let begins = |next: &Range<f64>| (word.area.x0 - next.start).abs() < 1.1 * size;
            if word.area.x0 - right > 0.5 * size && columns.get(column + 1).is_some_and(begins) {
                column += 1;
            }
            right = word.area.x1;
            cells[column].push(word.clone());
        }
        free = column + 1;
    }
    cells
}
