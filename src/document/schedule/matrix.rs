//! Tables whose cells are dates, and whose rows or columns are named for what takes place on them.

use super::month::{Month, bare_days, has_whole_date, is_dated};
use crate::{
    document::{
        blocks::{Block, Table, TableCell},
        text::{TextLine, has_words},
    },
    listing::vocabulary::{Senses, WORDS},
    when::{self, Dialect},
};

/// A row for each committee, and a column for each month.
pub(super) fn by_months(table: &Table, dialect: &Dialect) -> Option<Table> {
    let months_of = |row: &[TableCell]| -> Vec<_> {
        row.iter()
            .filter_map(|cell| Some((cell.columns.clone(), Month::alone(&cell.text())?)))
            .collect()
    };
    let mut headers = table.rows().map(months_of).enumerate().take(3);
    let (header, months) = headers.find(|(_, months)| months.len() >= 2)?;
    let (mut entries, mut others) = (Vec::new(), 0);
    for row in table.rows().skip(header + 1) {
        let (names, days) =
            row.split_at(row.partition_point(|it| it.columns.start < months[0].0.start));
        let is_named = names
            .first()
            .map(TableCell::text)
            .is_some_and(|name| has_words(&name) && when::opening_days(&name).is_none());
        for cell in days.iter().filter(|cell| cell.text().contains(char::is_alphanumeric)) {
            let Some(at) = months.iter().position(|(it, _)| it.contains(&cell.columns.start))
            else {
                continue;
            };
            let mut lines: Vec<_> = cell.lines().cloned().collect();
            for line in &mut lines {
                if let Some(days) = bare_days(line, dialect) {
                    months[at].1.write_into(line, &days);
                }
            }
            let names = names.iter().map(|name| name.lines().cloned().collect());
            let dated = if is_named { dated_parts(&lines, dialect) } else { Vec::new() };
            others += usize::from(dated.is_empty());
            entries.extend(dated.into_iter().map(|part| (at, entry(part, names.clone()))));
        }
    }
    entries.sort_by_key(|(month, _)| *month);
    (entries.len() > 2 * others).then(|| Table::of_lines(entries.into_iter().map(|it| it.1)))
}

/// Dates that are set in columns only to save room, as one list.
pub(super) fn only_dates(table: &Table, dialect: &Dialect) -> Option<Table> {
    let is_date = |cell: &TableCell| {
        let text = cell.text();
        matches!(&dialect.find(&text)[..], [date] if has_whole_date(date) && date.span.len() == text.trim().len())
    };
    // Two dates of a row may be a start and an end, but then the next row's are not between them.
    let firsts =
        |cell: &TableCell| dialect.find(&cell.text()).first().and_then(|date| date.days().next());
    let mut cells: Vec<_> = table.cells.iter().collect();
    cells.sort_by_key(|cell| cell.columns.start);
    let is_list = table.width() > 1
        && table.height() > 1
        && table.cells.iter().all(is_date)
        && cells.iter().map(|cell| firsts(cell)).is_sorted();
    is_list.then(|| Table::of_lines(cells.iter().map(|cell| vec![cell.lines().cloned().collect()])))
}

/// Leaves out the columns of deadlines that stand beside a column of meetings.
pub(super) fn without_deadlines(table: &Table, dialect: &Dialect) -> Option<Table> {
    let is_of_dates = |heading: &&TableCell| {
        let column = table.cells.iter().filter(|cell| cell.columns == heading.columns);
        2 * column.filter(|cell| is_dated(&cell.text(), dialect)).count() > table.height()
    };
    let is_deadline = |heading: &&TableCell| {
        let senses = WORDS.senses(&heading.text());
        senses.has(Senses::NOT_EVENT | Senses::POSTING)
            || senses.has(Senses::DOCUMENT) && !senses.has(Senses::EVENT)
    };
    let header = table.rows().next().filter(|row| row.iter().any(|cell| is_deadline(&cell)))?;
    let (deadlines, meetings): (Vec<_>, Vec<_>) =
        header.iter().filter(is_of_dates).partition(is_deadline);
    let is_kept = |cell: &&TableCell| deadlines.iter().all(|it| it.columns != cell.columns);
    (!meetings.is_empty())
        .then(|| Table::new(table.cells.iter().filter(is_kept).cloned().collect()))
}

/// A column for each committee. A table that goes on after a page break keeps the same names.
pub(super) fn by_names(blocks: Vec<Block>, dialect: &Dialect) -> Vec<Block> {
    let mut earlier = None::<Table>;
    let rewritten = |block| {
        let Block::Table(table) = &block else { return block };
        let continued = || {
            let mut whole = earlier.clone().filter(|header| header.width() == table.width())?;
            whole.continue_with(table.clone());
            named_columns(&whole, dialect)
        };
        if let Some(rows) = named_columns(table, dialect) {
            earlier = table.rows().next().map(|header| Table { cells: header.to_vec() });
            return Block::Table(rows);
        }
        continued().map_or(block.clone(), Block::Table)
    };
    blocks.into_iter().map(rewritten).collect()
}

fn named_columns(table: &Table, dialect: &Dialect) -> Option<Table> {
    let header = table.rows().next()?;
    let senses = |cell: &TableCell| WORDS.senses(&cell.text());
    let is_month_column = |cell: &&TableCell| senses(cell).has(Senses::MONTH_LABEL);
    let names: Vec<_> = header.iter().filter(|cell| !is_month_column(cell)).collect();
    let events = names.iter().filter(|name| senses(name).has(Senses::EVENT)).count();
    let is_no_name = |name: &&TableCell| {
        senses(name).has(Senses::ENDING | Senses::NOT_EVENT | Senses::POSTING)
            || is_dated(&name.text(), dialect)
    };
    if names.len() < 2 || 2 * events < names.len() || names.iter().any(is_no_name) {
        return None;
    }
    let (mut entries, mut others) = (Vec::new(), 0);
    let mut is_used = vec![false; names.len()];
    for cell in &table.cells[header.len()..] {
        let parts = dated_parts(&cell.lines().cloned().collect::<Vec<_>>(), dialect);
        match names.iter().position(|name| name.columns.contains(&cell.columns.start)) {
            Some(at) if !parts.is_empty() => {
                let name = || [names[at].lines().cloned().collect()];
                entries.extend(parts.into_iter().map(|part| entry(part, name())));
                is_used[at] = true;
            }
            _ => {
                others +=
                    usize::from(has_words(&cell.text()) && Month::alone(&cell.text()).is_none())
            }
        }
    }
    let is_matrix = is_used.iter().filter(|used| **used).count() >= 2 && entries.len() > 3 * others;
    is_matrix.then(|| Table::of_lines(entries))
}

/// A cell's dates, each followed by the lines that go with it. Lines above the first go with that.
fn dated_parts(lines: &[TextLine], dialect: &Dialect) -> Vec<Vec<TextLine>> {
    let has_date = |line: &TextLine| is_dated(&line.text(), dialect);
    let Some(first) = lines.iter().position(has_date) else { return Vec::new() };
    let mut parts: Vec<_> =
        lines[first..].chunk_by(|_, next| !has_date(next)).map(<[_]>::to_vec).collect();
    parts[0].extend_from_slice(&lines[..first]);
    parts
}

/// The cells of one row: the date, the names, and what else stood with the date.
fn entry(
    mut lines: Vec<TextLine>,
    names: impl IntoIterator<Item = Vec<TextLine>>,
) -> Vec<Vec<TextLine>> {
    let rest = lines.split_off(1);
    [lines].into_iter().chain(names).chain([rest]).collect()
}
