//! A spreadsheet's date cell that spans several rows is saved in the first, and blank in the rest.

use csv::StringRecord;

use crate::mapping::{Rank, Slot};

pub(super) struct MergedDates {
    /// The date columns that may be merged, from the left.
    columns: Vec<usize>,
    title: usize,
    above: StringRecord,
    /// How many rows have been given a date.
    pub filled: usize,
}

impl MergedDates {
    /// A date that groups rows stands left of their titles and is written once. In any other
    /// column, a blank means that the date is not known.
    pub fn of(slots: &[Option<(Slot, Rank)>], rows: impl Iterator<Item = StringRecord>) -> Self {
        let slot = |column: usize| slots[column].map(|(slot, _)| slot);
        let title = (0..slots.len()).find(|&at| slot(at) == Some(Slot::Title)).unwrap_or(0);
        let is_date = |&at: &usize| {
            matches!(slot(at), Some(Slot::StartsAt | Slot::Year | Slot::Month | Slot::Day))
        };
        let mut columns: Vec<usize> = (0..title).filter(is_date).collect();
        let mut above = StringRecord::new();
        for row in rows {
            columns.retain(|&at| cell(&row, at).is_empty() || cell(&row, at) != cell(&above, at));
            if columns.is_empty() {
                break;
            }
            above = row;
        }
        Self { columns, title, above: StringRecord::new(), filled: 0 }
    }

    /// The next row, with its leading blank dates taken from the one above. A title with nothing
    /// beside it is a note, and a date with a time is one event's alone.
    pub fn fill<'r>(&'r mut self, row: &'r StringRecord) -> &'r StringRecord {
        if self.columns.is_empty() {
            return row;
        }
        let above = &self.above;
        let has_details = |row: &StringRecord| {
            let mut others = (0..row.len()).filter(|at| *at != self.title);
            others.any(|at| !self.columns.contains(&at) && !cell(row, at).is_empty())
        };
        let is_event =
            !cell(row, self.title).is_empty() && (has_details(row) || !has_details(above));
        let is_merged = |&&at: &&usize| {
            let date = cell(above, at);
            is_event && cell(row, at).is_empty() && !date.is_empty() && !date.contains(':')
        };
        let merged = &self.columns[..self.columns.iter().take_while(is_merged).count()];
        self.filled += usize::from(!merged.is_empty());
        let source = |at| if merged.contains(&at) { above } else { row };
        self.above = (0..row.len()).map(|at| cell(source(at), at)).collect();
        &self.above
    }
}

fn cell(row: &StringRecord, column: usize) -> &str {
    row.get(column).unwrap_or_default().trim()
}
