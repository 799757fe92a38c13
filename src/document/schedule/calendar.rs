//! A month that is drawn as a grid of weeks.

use super::{entries, month::Month};
use crate::{
    document::{
        blocks::{Block, Table, TableCell},
        text::{TextLine, has_words},
    },
    when::{self, Dialect, OpeningDays},
};

/// A day of the grid: its number, and the paragraphs in and under its cell.
struct DayBox {
    number: TextLine,
    days: OpeningDays,
    paragraphs: Vec<Vec<TextLine>>,
}

/// A grid's cells by where they belong.
#[derive(Default)]
struct MonthGrid {
    above: Vec<Block>,
    days: Vec<DayBox>,
    below: Vec<Block>,
}

/// A grid with only numbers is left out. One whose month is not known stays as it is.
pub(super) fn all(blocks: Vec<Block>, dialect: &Dialect) -> Vec<Block> {
    let (mut rewritten, mut since_last) = (Vec::new(), 0);
    for block in blocks {
        let grid = if let Block::Table(table) = &block { MonthGrid::of(table) } else { None };
        let Some(MonthGrid { above, days, below }) = grid else {
            rewritten.push(block);
            continue;
        };
        // Small calendars of the last month and the next may stand beside the title.
        let titles = rewritten[since_last..].iter().chain(&above).flat_map(Block::lines);
        let months =
            titles.filter_map(|it| Some((it.size(), Month::in_title(&it.text(), dialect)?)));
        let month = months.max_by(|a, b| a.0.total_cmp(&b.0));
        let mut lines = days.iter().flat_map(|day| day.paragraphs.iter().flatten());
        match (lines.any(|line| has_words(&line.text())), month) {
            (false, _) => rewritten.extend(above),
            (true, Some((_, month))) => {
                let rows = days.into_iter().flat_map(|day| day.rows(&month, dialect));
                rewritten.extend(above);
                rewritten.push(Block::Table(Table::of_lines(rows)));
                rewritten.extend(below);
            }
            (true, None) => rewritten.push(block),
        }
        since_last = rewritten.len();
    }
    rewritten
}

/// Whether a table is a month's grid.
pub(super) fn is_grid(table: &Table) -> bool {
    weekday_columns(table).is_some()
}

/// For each day of the week, its column and the remainder of its numbers by 7.
fn weekday_columns(table: &Table) -> Option<Vec<(usize, i8)>> {
    let mut numbers = vec![Vec::new(); table.width()];
    for cell in &table.cells {
        numbers[cell.columns.start].extend(when::opening_days(&cell.text()).map(|days| days.first));
    }
    let remainder = |numbers: &Vec<i8>| {
        let weeks = numbers.windows(3).find(|it| it[1] - it[0] == 7 && it[2] - it[1] == 7)?;
        Some(weeks[0] % 7).filter(|_| numbers.len() <= 8)
    };
    let columns: Vec<_> =
        numbers.iter().enumerate().filter_map(|(at, it)| Some((at, remainder(it)?))).collect();
    let are_in_order = columns.windows(2).filter(|it| (it[0].1 + 1) % 7 == it[1].1).count() >= 3;
    (columns.len() <= 7 && are_in_order).then_some(columns)
}

impl MonthGrid {
    fn of(table: &Table) -> Option<Self> {
        let columns = weekday_columns(table)?;
        let mut grid = Self::default();
        // For each weekday, the place in `days` of its day in the present week.
        let mut week = vec![None; columns.len()];
        for row in table.rows() {
            let weekday_of = |cell: &TableCell| {
                columns.partition_point(|it| it.0 <= cell.columns.start).checked_sub(1)
            };
            let mut last = grid.days.last().map_or(0, |day| day.days.first);
            let numbers = row.iter().map(|cell| {
                let (weekday, days) = (weekday_of(cell)?, when::opening_days(&cell.text())?);
                let is_next = columns[weekday] == (cell.columns.start, days.first % 7)
                    && (last + 1..=last + 14).contains(&days.first);
                is_next.then(|| last = days.first).map(|()| days)
            });
            let numbers: Vec<_> = numbers.collect();
            if numbers.iter().any(Option::is_some) {
                week.fill(None);
            }
            for (cell, days) in row.iter().zip(numbers) {
                let is_across = cell.columns.len() > table.width() / 2;
                match (weekday_of(cell).filter(|_| !is_across), days) {
                    (Some(weekday), Some(days)) => {
                        week[weekday] = Some(grid.days.len());
                        grid.days.extend(DayBox::of(cell, days));
                    }
                    (Some(weekday), None) if let Some(day) = week[weekday] => {
                        grid.days[day].paragraphs.extend(paragraphs(cell));
                    }
                    _ => grid.keep_apart(cell),
                }
            }
        }
        Some(grid)
    }

    /// A title or a note is kept. The weekdays, and the days of other months, are not.
    fn keep_apart(&mut self, cell: &TableCell) {
        let text = cell.text();
        let is_weekday = when::opening_days(&format!("{text} 1")).is_some();
        if Month::alone(&text).is_some() || has_words(&text) && !is_weekday {
            let side = if self.days.is_empty() { &mut self.above } else { &mut self.below };
            side.extend(cell.content.iter().cloned());
        }
    }
}

fn paragraphs(cell: &TableCell) -> Vec<Vec<TextLine>> {
    cell.content.iter().map(|block| block.lines().into_iter().cloned().collect()).collect()
}

impl DayBox {
    fn of(cell: &TableCell, days: OpeningDays) -> Option<Self> {
        let mut paragraphs = paragraphs(cell);
        let first = paragraphs.iter_mut().flatten().next()?;
        let (number, rest) = (first.part(..days.end), first.words(days.end..));
        // Small print beside the number, such as "All Saints Day", names the day and no event.
        let is_name = cell.lines().nth(1).is_some_and(|next| rest.size() < next.size());
        *first = if is_name { TextLine::default() } else { rest };
        Some(Self { number, days, paragraphs })
    }

    fn rows(mut self, month: &Month, dialect: &Dialect) -> Vec<Vec<Vec<TextLine>>> {
        month.write_into(&mut self.number, &self.days);
        let entries = self.paragraphs.iter().flat_map(|lines| entries::of(lines, dialect));
        entries
            .map(|entry| vec![vec![self.number.clone()], Vec::from_iter(entry.time), entry.lines])
            .collect()
    }
}
