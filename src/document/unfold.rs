//! To fit one sheet of paper, a long table is often folded into parts that stand side by side, such
//! as "Date | Event | Date | Event", or a column for each month. They are read one after another.

use std::ops::Range;

use super::{
    content::{Block, Line, shared_opening},
    table::{Cell, Table},
};

/// A title or two may stand above the row that shows the fold.
const HEADER_ROWS: usize = 4;

pub(super) fn all(blocks: Vec<Block>) -> Vec<Block> {
    let unfolded = |block| match block {
        Block::Table(table) => unfold(&table).unwrap_or_else(|| vec![Block::Table(table)]),
        other => vec![other],
    };
    blocks.into_iter().flat_map(unfolded).collect()
}

fn unfold(table: &Table) -> Option<Vec<Block>> {
    let (header, parts, is_titled) = table.rows().take(HEADER_ROWS).find_map(|row| {
        let numbered = numbered_parts(row, table).map(|parts| (parts, true));
        let (parts, is_titled) = numbered.or_else(|| Some((repeated_parts(row)?, false)))?;
        Some((row[0].rows.start, parts, is_titled))
    })?;
    let part_of = |cell: &Cell| {
        let holds =
            |part: &Range<usize>| part.start <= cell.columns.start && cell.columns.end <= part.end;
        parts.iter().position(holds)
    };
    // Columns before the first part, such as the days of the month, belong to every part.
    let is_shared = |cell: &Cell| cell.columns.end <= parts[0].start && cell.rows.start >= header;
    let (mut above, mut below) = (Vec::new(), Vec::new());
    let mut cells = vec![Vec::new(); parts.len()];
    for cell in &table.cells {
        match part_of(cell) {
            Some(part) => cells[part].push(cell.clone()),
            None if is_titled && cell.rows.start == header => {}
            None if is_shared(cell) => cells.iter_mut().for_each(|part| part.push(cell.clone())),
            None if cell.rows.start <= header => above.extend_from_slice(&cell.content),
            None if cell.columns.start >= parts[parts.len() - 1].end => {}
            None => below.push(cell),
        }
    }
    // A note may run across the foot. Cells that run across further up mean that there is no fold.
    if below.iter().any(|cell| cell.rows.end + HEADER_ROWS < table.height()) {
        return None;
    }
    above.extend(cells.into_iter().flat_map(|cells| titled(Table::new(cells))));
    above.extend(below.into_iter().flat_map(|cell| cell.content.clone()));
    Some(above)
}

/// Headers such as "4月", "5月" and "6月", each above the rows of its own part.
fn numbered_parts(row: &[Cell], table: &Table) -> Option<Vec<Range<usize>>> {
    let numbered: Vec<_> =
        row.iter().filter(|cell| cell.text().contains(char::is_numeric)).collect();
    let texts: Vec<_> = numbered.iter().map(|cell| cell.text()).collect();
    let is_label = |text: &String| text.chars().count() <= 16 && text.contains(char::is_alphabetic);
    let are_wide = numbered.iter().all(|cell| cell.columns.len() > 1);
    let has_many_rows = table.height() > row[0].rows.end + 2 * HEADER_ROWS;
    shared_opening(&texts).filter(|_| are_wide && has_many_rows && texts.iter().all(is_label))?;
    Some(numbered.iter().map(|cell| cell.columns.clone()).collect())
}

/// Headers that say the same two or more things again.
fn repeated_parts(row: &[Cell]) -> Option<Vec<Range<usize>>> {
    let texts: Vec<_> = row.iter().map(Cell::text).collect();
    let period = 1 + texts[1..].iter().position(|text| *text == texts[0])?;
    let repeats = texts.chunks(period).all(|part| *part == texts[..period]);
    let columns = |part: &[Cell]| part[0].columns.start..part[part.len() - 1].columns.end;
    (period > 1 && repeats).then(|| row.chunks(period).map(columns).collect())
}

/// A cell that is alone in the first row of a part is its heading.
fn titled(mut part: Table) -> Vec<Block> {
    if part.rows().next().is_none_or(|row| row.len() > 1) {
        return vec![Block::Table(part)];
    }
    let title = part.cells.remove(0).text().replace('\n', " ");
    vec![Block::Heading(3, Line::plain(&title)), Block::Table(Table::new(part.cells))]
}
