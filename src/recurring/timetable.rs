//! Timetables: what is on under a weekday, in a list or in a column of a table.

use super::{
    lines::Lines,
    names::name_in,
    words::{WEEK_LABEL, WEEKDAY_LABEL},
};
use crate::when::{self, Dialect};

const MOST_ITEMS: usize = 100;
pub(super) const LONGEST_DAY: usize = 40;

/// Each time and name that stands under a line such as "Sundays". `later` are its section's lines.
pub(super) fn items(
    lines: &Lines,
    line: usize,
    later: impl Iterator<Item = usize>,
) -> Vec<(String, String)> {
    let (text, dialect) = (lines.text(line), lines.dialect);
    if text.len() > LONGEST_DAY || time_in(text, dialect).is_some() {
        return Vec::new();
    }
    in_column(lines, line).unwrap_or_else(|| {
        later.take(MOST_ITEMS).map_while(|line| item(lines.text(line), dialect)).collect()
    })
}

/// An item's time is in its cell, or else at the head of its row.
fn in_column(lines: &Lines, line: usize) -> Option<Vec<(String, String)>> {
    let (top, grid) = lines.cell(line).filter(|(cell, grid)| grid.heading(*cell) == Some(*cell))?;
    let mut days = top.parent()?.children().filter(|cell| *cell != top);
    days.find(|cell| {
        when::opening_days(&format!("1 ({})", cell.text())).is_some_and(|it| it.is_marked)
    })?;
    let (column, mut items) = (grid.column(top)?, Vec::new());
    for row in grid.rows_below(top.parent()?).take(MOST_ITEMS) {
        let Some(cell) = grid.cell_in(row, column).filter(|cell| cell.parent() == Some(row)) else {
            continue;
        };
        let text = cell.text().replace('\n', " ");
        // A month's calendar has weekdays at its head too.
        if text.split(' ').next().is_some_and(|first| first.parse::<u8>().is_ok())
            && time_in(&text, lines.dialect).is_none_or(|at| at.start > 0)
        {
            return Some(Vec::new());
        }
        let by_row = || {
            let head = grid.cell_in(row, 0)?.text();
            Some((
                head[time_in(head, lines.dialect)?].to_owned(),
                name_in(cell.text().lines().next()?)?,
            ))
        };
        items.extend(item(&text, lines.dialect).or_else(by_row));
    }
    Some(items)
}

fn time_in(text: &str, dialect: &Dialect) -> Option<std::ops::Range<usize>> {
    Some(dialect.find(text).into_iter().find(|one| one.has_time())?.span)
}

/// "10 am Family service", or the other way round.
fn item(text: &str, dialect: &Dialect) -> Option<(String, String)> {
    let time = dialect.find(text).into_iter().find(|one| one.has_time() && !one.has_day())?;
    let name = name_in(&text[time.span.end..]).or_else(|| name_in(&text[..time.span.start]))?;
    Some((text[time.span].to_owned(), name))
}

/// The rule of a cell that needs its column's name to be read, and its weeks from the cell before
/// it: 第1・3 and 月 under 曜日.
pub(super) fn days_in_cells(lines: &Lines, line: usize) -> Option<String> {
    let (day, heading) = (lines.text(line), lines.column_heading(line)?);
    if !WEEKDAY_LABEL.is_all_of(heading) || day.len() > LONGEST_DAY {
        return None;
    }
    let row = lines.entry_row(line)?;
    let weeks =
        row.filter(|cell| lines.column_heading(*cell).is_some_and(|it| WEEK_LABEL.is_all_of(it)));
    let weeks: String = weeks.map(|cell| lines.text(cell)).collect();
    let unit = if day.contains(heading.chars().next()?) { "" } else { heading };
    Some(format!("{weeks}{day}{unit}"))
}
