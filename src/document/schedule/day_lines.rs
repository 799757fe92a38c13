//! Lines that begin with a day, under a month's heading: "21 - Half day".

use super::month::{Month, bare_days, is_numbering};
use crate::{
    document::{
        blocks::{Block, Table},
        text::{TextLine, has_words},
    },
    when::{Dialect, OpeningDays},
};

/// The list as a table with whole dates, and how many it has.
pub(super) fn complete(
    lines: &[TextLine],
    month: &Month,
    dialect: &Dialect,
) -> Option<(Block, usize)> {
    let days = rising_days(lines, dialect);
    let found: Vec<_> = days.iter().flatten().collect();
    if days.first()?.is_none() || 2 * found.len() < lines.len() || is_numbering(&found) {
        return None;
    }
    let mut lines = lines.to_vec();
    let ends = write_month(&mut lines, &days, month);
    let mut rows = Vec::<Vec<Vec<TextLine>>>::new();
    for (line, end) in lines.iter().zip(ends) {
        match (end, rows.last_mut()) {
            (Some(end), _) => rows.push(vec![vec![line.part(..end)], vec![line.words(end..)]]),
            (None, Some(row)) => row[1].push(line.clone()),
            (None, None) => {}
        }
    }
    // A date with only its time heads an entry that goes on below, as on a web page.
    let is_titled = |row: &Vec<Vec<TextLine>>| {
        row[1].iter().any(|line| line.text().split(char::is_numeric).any(has_words))
    };
    rows.iter().any(is_titled).then(|| (Block::Table(Table::of_lines(rows)), found.len()))
}

/// A day with its weekday is one wherever it stands, so such lines are completed in place.
pub(super) fn complete_weekdays(
    lines: &[TextLine],
    month: &Month,
    dialect: &Dialect,
) -> Option<(Block, usize)> {
    let days: Vec<_> = lines
        .iter()
        .map(|line| bare_days(line, dialect).filter(OpeningDays::has_weekday))
        .collect();
    let mut lines = lines.to_vec();
    let count = write_month(&mut lines, &days, month).iter().flatten().count();
    (count > 0).then_some((Block::Paragraph(lines), count))
}

/// The days that open each line. A number that is less than the one before is something else.
pub(super) fn rising_days(lines: &[TextLine], dialect: &Dialect) -> Vec<Option<OpeningDays>> {
    let mut last = None::<OpeningDays>;
    let rising = |line| {
        let follows = |days: &OpeningDays| {
            last.as_ref()
                .is_none_or(|last| days.is_marked || !last.is_marked && days.first >= last.first)
        };
        let days = bare_days(line, dialect).filter(follows)?;
        Some(last.insert(days).clone())
    };
    lines.iter().map(rising).collect()
}

/// Gives where each line's date now ends.
pub(super) fn write_month(
    lines: &mut [TextLine],
    days: &[Option<OpeningDays>],
    month: &Month,
) -> Vec<Option<usize>> {
    let write = |(line, days): (_, &Option<_>)| Some(month.write_into(line, days.as_ref()?));
    lines.iter_mut().zip(days).map(write).collect()
}
