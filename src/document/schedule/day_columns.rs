//! Tables with a column of days, whose month stands in another column, in a row of its own or in
//! the heading above.

use std::collections::BTreeSet;

use super::{
    day_lines::{rising_days, write_month},
    month::{Month, bare_days, is_dated, is_numbering},
};
use crate::{
    document::{
        blocks::{Block, Table, TableCell},
        text::{TextLine, has_words},
    },
    listing::vocabulary::{Senses, WORDS},
    when::{self, Dialect, OpeningDays, Part},
};

/// A table with this many days lists every day, whether or not anything is on.
const EVERY_DAY: usize = 20;

/// The table with whole dates, and how many it has. `month` is left as the table's last.
pub(super) fn complete(
    table: &Table,
    month: &mut Option<Month>,
    dialect: &Dialect,
) -> Option<(Block, usize)> {
    let columns = columns(table);
    let months = columns.iter().position(TableColumn::has_months);
    let has_month_rows = || table.rows().any(|row| month_of_row(row).is_some());
    if month.is_none() && months.is_none() && !has_month_rows()
        || columns.iter().any(|column| column.mostly(|cell| is_dated(&cell.text(), dialect)))
    {
        return None;
    }
    // With several columns of days and no names for them, the month above cannot be that of all.
    let is_of_days = |column: &&TableColumn<'_>| {
        column.heading.is_empty()
            && column.mostly(|cell| when::opening_days(&cell.text()).is_some())
    };
    if months.is_none() && columns.iter().filter(is_of_days).count() > 2 {
        return None;
    }
    let days = day_columns(&columns, months, dialect);
    let mut beside = days.first().into_iter().flat_map(|day| [day + 1, day.wrapping_sub(1)]);
    let weekdays = beside
        .find(|&at| days.len() == 1 && columns.get(at).is_some_and(TableColumn::has_weekdays));

    let (mut cells, mut completed) = (Vec::new(), 0);
    for row in table.rows() {
        let in_column = |column| row.iter().find(|cell| Some(cell.columns.start) == column);
        let own = months.and_then(|at| columns[at].month(in_column(months)?));
        *month = own.or_else(|| month_of_row(row)).or(month.take());
        if month_of_row(row).is_some() {
            continue;
        }
        let is_kept = |cell: &&TableCell| {
            cell.columns.len() > 2 || ![months, weekdays].contains(&Some(cell.columns.start))
        };
        for cell in row.iter().filter(is_kept) {
            let whole = (month.as_ref().filter(|_| days.contains(&cell.columns.start)))
                .and_then(|month| with_month(cell, month, in_column(weekdays), dialect));
            completed += usize::from(whole.is_some());
            cells.push(whole.unwrap_or_else(|| cell.clone()));
        }
    }
    cells
        .chunk_by_mut(|a, b| a.rows.start == b.rows.start)
        .for_each(|row| move_last_day(row, &days, dialect));
    if completed >= EVERY_DAY {
        drop_empty_days(&mut cells, &days);
    }
    (completed > 0).then(|| (Block::Table(Table::new(cells)), completed))
}

fn month_of_row(row: &[TableCell]) -> Option<Month> {
    let [cell] = row else { return None };
    Month::alone(&cell.text())
}

fn with_month(
    cell: &TableCell,
    month: &Month,
    weekday: Option<&TableCell>,
    dialect: &Dialect,
) -> Option<TableCell> {
    let mut lines: Vec<TextLine> = cell.lines().cloned().collect();
    let days = rising_days(&lines, dialect);
    let end = write_month(&mut lines, &days, month).into_iter().next()??;
    if let Some(weekday) = weekday.and_then(bracketed_weekday) {
        lines[0].insert(end, &weekday);
    }
    Some(TableCell { content: vec![Block::Paragraph(lines)], ..cell.clone() })
}

/// A cell that is only a weekday, as it would follow a date: " (Mon)".
fn bracketed_weekday(cell: &TableCell) -> Option<String> {
    let text = format!(" ({})", cell.text().trim_matches(|c: char| !c.is_alphanumeric()));
    when::opening_days(&format!("1{text}")).filter(|days| days.is_marked).map(|_| text)
}

/// A title may end in its last day, as in "Exams (-17th)". That belongs with the first.
fn move_last_day(row: &mut [TableCell], days: &[usize], dialect: &Dialect) {
    let take = |line: &mut TextLine| {
        let text = line.text();
        let (title, _) = text.rsplit_once(['~', '～', '〜', '–', '-'])?;
        let title = title.strip_suffix(['(', '（', '[', '［'])?;
        let mut inner = text[title.len()..].trim_end().chars();
        let (_open, _close) = (inner.next()?, inner.next_back()?);
        let end = inner.as_str();
        let day = end.trim_start_matches(|c: char| !c.is_alphanumeric());
        let is_bare = when::opening_days(day).is_some_and(|it| it.is_marked && it.end == day.len());
        (is_bare || is_dated(day, dialect)).then(|| {
            *line = line.words(..title.len());
            end.to_owned()
        })
    };
    let (dates, others): (Vec<_>, Vec<_>) =
        row.iter_mut().partition(|it| days.contains(&it.columns.start));
    if let Some(date) = dates.into_iter().find_map(TableCell::only_line)
        && let Some(end) = others.into_iter().filter_map(TableCell::only_line).find_map(take)
    {
        date.insert(date.text().trim_end().len(), &end);
    }
}

fn drop_empty_days(cells: &mut Vec<TableCell>, days: &[usize]) {
    let says_something =
        |cell: &&TableCell| !days.contains(&cell.columns.start) && has_words(&cell.text());
    let used: BTreeSet<_> =
        cells.iter().filter(says_something).flat_map(|it| it.rows.clone()).collect();
    // With only a heading, the words are in the days' own cells.
    if used.iter().any(|row| *row > 0) {
        cells.retain(|cell| used.range(cell.rows.clone()).next().is_some());
    }
}

/// The columns that say they hold days. Failing those, the first, if it has numbers beside words.
fn day_columns(
    columns: &[TableColumn<'_>],
    months: Option<usize>,
    dialect: &Dialect,
) -> Vec<usize> {
    let others = || (0..columns.len()).filter(|at| Some(*at) != months);
    let first = others().find(|&at| !columns[at].has_weekdays());
    let (mut stated, mut implied) = (Vec::new(), Vec::new());
    for at in others() {
        let column = &columns[at];
        let days = |cell: &TableCell| bare_days(cell.lines().next()?, dialect);
        let found: Vec<OpeningDays> = column.cells.iter().filter_map(|cell| days(cell)).collect();
        if !column.mostly(|cell| days(cell).is_some()) {
            continue;
        }
        let is_only_days =
            |cell: &TableCell| days(cell).is_some_and(|it| it.end == cell.text().trim_end().len());
        let is_marked = 2 * found.iter().filter(|it| it.is_marked).count() > found.len()
            && (Some(at) == first || column.mostly(is_only_days));
        let has_titles = || {
            let mut others = others().filter(|other| *other != at).map(|other| &columns[other]);
            !column.mostly(is_only_days)
                || others.any(|it| it.cells.iter().any(|cell| has_words(&cell.text())))
        };
        if is_marked || column.is_headed_as_days() && column.mostly(is_only_days) {
            stated.push(at);
        } else if Some(at) == first && !is_numbering(&Vec::from_iter(&found)) && has_titles() {
            implied.push(at);
        }
    }
    if stated.is_empty() { implied } else { stated }
}

struct TableColumn<'a> {
    heading: String,
    /// Without the heading, blanks such as "-", and rows that only name a month.
    cells: Vec<&'a TableCell>,
}

fn columns(table: &Table) -> Vec<TableColumn<'_>> {
    let mut columns: Vec<_> = (0..table.width())
        .map(|_| TableColumn { heading: String::new(), cells: Vec::new() })
        .collect();
    let is_value = |cell: &TableCell| {
        let text = cell.text();
        when::opening_days(&text)
            .is_some_and(|days| !has_words(&text[days.end..]) || cell.columns.start == 0)
            || Month::alone(&text).is_some()
    };
    let mut is_header = true;
    for row in table.rows().filter(|row| month_of_row(row).is_none()) {
        is_header &= !row.iter().any(is_value);
        for cell in row.iter().filter(|cell| cell.text().contains(char::is_alphanumeric)) {
            let column = &mut columns[cell.columns.start];
            if is_header { column.heading = cell.text() } else { column.cells.push(cell) }
        }
    }
    columns
}

impl TableColumn<'_> {
    fn mostly(&self, holds: impl Fn(&TableCell) -> bool) -> bool {
        let count = self.cells.iter().filter(|cell| holds(cell)).count();
        count > 0 && 3 * count >= 2 * self.cells.len()
    }

    fn month(&self, cell: &TableCell) -> Option<Month> {
        let is_numbered = when::unit_named(&self.heading) == Some(Part::Month);
        Month::alone(&cell.text()).or_else(|| is_numbered.then(|| Month::numbered(&cell.text()))?)
    }

    fn has_months(&self) -> bool {
        self.mostly(|cell| self.month(cell).is_some())
    }

    fn has_weekdays(&self) -> bool {
        self.mostly(|cell| bracketed_weekday(cell).is_some())
    }

    /// "Date", or the name of what meets on those days.
    fn is_headed_as_days(&self) -> bool {
        when::unit_named(&self.heading) == Some(Part::Day)
            || WORDS.senses(&self.heading).has(Senses::DATE_LABEL | Senses::EVENT)
    }
}
