//! To fit one sheet of paper, a long table is often folded into parts that stand side by side, such
//! as "Date | Event | Date | Event", or a column for each month. They are read one after another.

use std::ops::Range;

use super::{calendar, month::Month};
use crate::{
    document::{
        blocks::{Block, Table, TableCell},
        text::TextLine,
    },
    when,
};

/// A title or two may stand above the row that shows the fold.
const HEADER_ROWS: usize = 4;

pub(super) fn all(blocks: Vec<Block>) -> Vec<Block> {
    let unfolded = |block| match block {
        Block::Table(table) => {
            boxes(&table).or_else(|| unfold(&table)).unwrap_or_else(|| captioned(table))
        }
        other => vec![other],
    };
    blocks.into_iter().flat_map(unfolded).collect()
}

/// A table that only lays out boxes, each of which begins with its month or holds its calendar.
fn boxes(table: &Table) -> Option<Vec<Block>> {
    let has_calendar = |cell: &TableCell| match cell.content.first() {
        Some(Block::Table(table)) => calendar::is_grid(table),
        Some(Block::Heading(_, line)) => Month::alone(&line.text()).is_some(),
        _ => false,
    };
    let is_box = |cell: &&TableCell| {
        let mut lines = cell.lines().map(TextLine::text);
        let is_headed = lines.next().is_some_and(|first| Month::alone(&first).is_some());
        has_calendar(cell)
            || is_headed && lines.any(|line| when::opening_days(&line).is_some()) && !is_month(cell)
    };
    if table.cells.iter().filter(is_box).count() < 2 || calendar::is_grid(table) {
        return None;
    }
    // A box's notes are in the cells to its right, up to the next box, and in those below.
    let (mut owners, mut cells) = (vec![0; table.width()], Vec::new());
    for (index, cell) in table.cells.iter().enumerate() {
        if is_box(&cell) {
            owners[cell.columns.start..].fill(index);
        }
        cells.push((owners[cell.columns.start], cell));
    }
    cells.sort_by_key(|(owner, _)| *owner);
    Some(all(cells.into_iter().flat_map(|(_, cell)| cell.content.clone()).collect()))
}

fn unfold(table: &Table) -> Option<Vec<Block>> {
    let (header, parts) = table.rows().take(HEADER_ROWS).find_map(|row| {
        Some((row[0].rows.start, monthly_parts(row, table).or_else(|| repeated_parts(row))?))
    })?;
    let part_of = |cell: &TableCell| {
        let holds =
            |part: &Range<usize>| part.start <= cell.columns.start && cell.columns.end <= part.end;
        parts.iter().position(holds)
    };
    let (mut above, mut below) = (Vec::new(), Vec::new());
    let mut cells = vec![Vec::new(); parts.len()];
    for cell in &table.cells {
        match part_of(cell) {
            _ if cell.rows.start < header && cell.columns.len() > parts[0].len() => {
                above.push(cell)
            }
            Some(part) => cells[part].push(cell.clone()),
            // Columns before the first part, such as the days of the month, belong to every part.
            None if cell.columns.end <= parts[0].start => {
                cells.iter_mut().for_each(|part| part.push(cell.clone()));
            }
            None => below.push(cell),
        }
    }
    // A note may run across the foot. Cells that run across further up mean that there is no fold.
    let is_across = |cell: &&TableCell| cell.columns.start < parts[parts.len() - 1].end;
    if below.iter().any(|cell| is_across(cell) && cell.rows.end + HEADER_ROWS < table.height()) {
        return None;
    }
    let mut sections: Vec<_> =
        cells.into_iter().flat_map(|cells| sections(cells, header)).collect();
    sections.sort_by_key(|(row, _)| *row);
    let content =
        |cells: Vec<&TableCell>| cells.into_iter().flat_map(|cell| cell.content.clone()).collect();
    let sections: Vec<_> = sections.into_iter().flat_map(|(_, blocks)| blocks).collect();
    Some([content(above), sections, content(below)].concat())
}

fn monthly_parts(row: &[TableCell], table: &Table) -> Option<Vec<Range<usize>>> {
    let months: Vec<_> = row.iter().filter(|cell| is_month(cell)).collect();
    let [first, second, ..] = months[..] else { return None };
    // Months with months or nothing under them are a table's values, as in "From | To".
    let is_under =
        |cell: &&TableCell| cell.rows.start == first.rows.end && cell.columns == first.columns;
    if first.rows.end == table.height() || table.cells.iter().find(is_under).is_some_and(is_month) {
        return None;
    }
    let width = second.columns.start - first.columns.start;
    let between = first.columns.end..second.columns.start;
    // In "曜 | 4月 | 曜 | 5月", each month ends its part.
    let is_last = row.iter().any(|cell| between.contains(&cell.columns.start));
    let part = |(index, month): (usize, &&TableCell)| match (is_last, months.get(index + 1)) {
        (true, _) => month.columns.end.saturating_sub(width)..month.columns.end,
        (false, Some(next)) => month.columns.start..next.columns.start,
        (false, None) => month.columns.start..month.columns.end.max(month.columns.start + width),
    };
    Some(months.iter().enumerate().map(part).collect())
}

fn is_month(cell: &TableCell) -> bool {
    Month::alone(&cell.text()).is_some()
}

/// Headers that say the same two or more things again.
fn repeated_parts(row: &[TableCell]) -> Option<Vec<Range<usize>>> {
    let texts: Vec<_> = row.iter().map(TableCell::text).collect();
    let period = 1 + texts[1..].iter().position(|text| *text == texts[0])?;
    let repeats = texts.chunks(period).all(|part| *part == texts[..period]);
    let columns = |part: &[TableCell]| part[0].columns.start..part[part.len() - 1].columns.end;
    (period > 1 && repeats).then(|| row.chunks(period).map(columns).collect())
}

/// One part, as a heading and a table for each month that heads some of it. Each section comes with
/// its first row, so that a year of twelve boxes can be read across and then down.
fn sections(cells: Vec<TableCell>, header: usize) -> Vec<(usize, Vec<Block>)> {
    let mut sections = vec![(0, None, Vec::new())];
    for row in cells.chunk_by(|a, b| a.rows.start == b.rows.start) {
        let may_head = row.len() == 1 || row[0].rows.start == header;
        match (row.iter().find(|cell| may_head && is_month(cell)), sections.last_mut()) {
            (None, Some((.., cells))) => cells.extend_from_slice(row),
            (month, _) => sections.push((row[0].rows.start, month.map(heading), Vec::new())),
        }
    }
    let blocks = |(row, heading, cells): (usize, Option<Block>, Vec<TableCell>)| {
        let table = (!cells.is_empty()).then(|| Block::Table(Table::new(cells)));
        (row, heading.into_iter().chain(table).collect())
    };
    sections.into_iter().map(blocks).collect()
}

/// A first row that alone runs across the table, such as a calendar's month, is its heading.
fn captioned(mut table: Table) -> Vec<Block> {
    let width = table.width();
    let runs_across = |cell: &TableCell| cell.columns.len() == width;
    match table.cells.split_first() {
        Some((first, rest))
            if runs_across(first)
                && !rest.is_empty()
                && !rest.iter().any(runs_across)
                && !first.text().contains('\n') =>
        {
            vec![heading(&table.cells.remove(0)), Block::Table(Table::new(table.cells))]
        }
        _ => vec![Block::Table(table)],
    }
}

fn heading(cell: &TableCell) -> Block {
    let mut heading = TextLine::default();
    for line in cell.lines() {
        heading.continue_with(line.clone());
    }
    Block::Heading(3, heading)
}
