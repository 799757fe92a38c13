//! A `record`'s rows (Miyake et al., section 3.4).

use jiff::{ZonedDateTime, civil::Date};

use super::{
    RecordRule, Rules, TermRule,
    dates::{MOST_VALUES, PageDates},
};
use crate::{
    assemble::{
        Row, assemble,
        term::{Field, Range, Role},
    },
    hedge::Hedge,
};

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct RecordTable {
    /// A plain file name, with no folder in it.
    pub file: String,
    pub header: Vec<String>,
    pub rows: Vec<Vec<String>>,
}

impl RecordTable {
    pub(super) fn new(record: &RecordRule) -> Self {
        let header = record.columns.iter().map(|(name, _)| name.clone()).collect();
        Self { file: record.file.clone(), header, rows: Vec::new() }
    }
}

pub(super) fn rows(
    rules: &Rules,
    record: &RecordRule,
    ranges: &[(&str, Range)],
    hedge: &Hedge,
    now: &ZonedDateTime,
) -> Vec<Vec<String>> {
    let fields: Vec<&Field> = record.columns.iter().map(|(_, field)| field).collect();
    let is_of_events = |term: &TermRule| {
        fields.contains(&&term.field)
            && record.reads(&term.range)
            && rules.ranges.iter().any(|range| range.id == term.range && range.role == Role::Event)
    };
    // If a `record` names only common terms, each of those makes a row.
    let has_events = rules.terms.iter().any(is_of_events);
    let ranges = ranges.iter().filter(|(id, _)| record.reads(id)).map(|(_, range)| {
        let terms = range.terms.iter().filter(|term| fields.contains(&&term.field));
        let role = if has_events { range.role } else { Role::Event };
        Range { role, nodes: range.nodes.clone(), terms: terms.cloned().collect() }
    });
    let ranges: Vec<Range> = ranges.collect();
    let mut rows = assemble(hedge, &ranges);
    // A cell that spans rows says nothing new in a row that has no other term.
    rows.dedup_by(|row, earlier| {
        row.own.iter().all(|term| earlier.own.iter().any(|own| std::ptr::eq(*own, *term)))
    });
    let dates = PageDates::new(hedge);
    rows.iter().flat_map(|row| written_out(row, &fields, &dates, now)).collect()
}

/// One line for each year, month and day that a row covers.
fn written_out(
    row: &Row<'_>,
    fields: &[&Field],
    dates: &PageDates<'_>,
    now: &ZonedDateTime,
) -> Vec<Vec<String>> {
    let lines = |day: Option<Date>, has_year: bool| {
        fields.iter().fold(vec![Vec::new()], |lines: Vec<Vec<String>>, &field| {
            let values = match (field, day) {
                (Field::Year, Some(day)) if has_year => vec![day.year().to_string()],
                (Field::Month, Some(day)) => vec![day.month().to_string()],
                (Field::Day, Some(day)) => vec![day.day().to_string()],
                _ => row.get(field).map_or(vec![String::new()], |term| dates.values(term)),
            };
            let longer = lines.iter().flat_map(|line| {
                values.iter().map(|value| line.iter().chain([value]).cloned().collect())
            });
            longer.take(MOST_VALUES).collect()
        })
    };
    match row.get(&Field::Day).and_then(|term| dates.days(&term.text, now)) {
        Some((days, has_year)) => {
            days.into_iter().flat_map(|day| lines(Some(day), has_year)).take(MOST_VALUES).collect()
        }
        None => lines(None, false),
    }
}
