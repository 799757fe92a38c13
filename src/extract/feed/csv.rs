//! CSV, as spreadsheets and open data portals save it.

use csv::{ReaderBuilder, StringRecord};

use super::{
    Fields,
    draft::{Draft, Meaning, Rank, Slot},
    merged_dates::MergedDates,
    records,
};
use crate::{
    extract::{Context, Reading},
    folding::folded,
};

const DELIMITERS: [u8; 4] = *b",\t;|";
/// A title, a note and blank rows may stand above the header.
const ROWS_ABOVE_HEADER: usize = 30;

struct Header {
    delimiter: u8,
    row: usize,
    names: StringRecord,
    columns: Vec<Option<(Slot, Rank)>>,
}

/// None if the text is no table at all.
pub(super) fn read(text: &str, context: Context<'_>) -> Option<Result<Reading, String>> {
    let fields = &context.options.fields;
    let Some(header) = Header::find(text, fields) else {
        let names =
            DELIMITERS.into_iter().find_map(|delimiter| first_of_even_rows(text, delimiter))?;
        return Some(Err(format!(
            "no columns are named as a title and a date; name them under [fields], as in \
             title = \"…\" and starts_at = \"…\". The columns are {:?}",
            names.iter().take(30).collect::<Vec<_>>()
        )));
    };
    let is_missing = |slot| !header.columns.iter().flatten().any(|(own, _)| *own == slot);
    if let Some((_, name)) = fields.written().find(|(slot, _)| is_missing(*slot)) {
        return Some(Err(format!("it has no column {name:?}, which [fields] names")));
    }
    let mut drafts = Vec::new();
    let mut merged = MergedDates::of(&header.columns, header.rows(text));
    for row in header.rows(text) {
        let filled = merged.fill(&row);
        let mut draft = Draft::default();
        draft.position = row.position().map(|position| format!("line {}", position.line()));
        for (cell, column) in filled.iter().zip(&header.columns) {
            match *column {
                Some((Slot::Tags, rank)) => {
                    cell.split([',', ';', '、']).for_each(|tag| draft.offer(Slot::Tags, rank, tag));
                }
                Some((slot, rank)) => draft.offer(slot, rank, cell),
                None => {}
            }
        }
        drafts.push(draft);
        if is_left_open(text, &row) {
            let line = row.position().map_or(0, |position| position.line());
            return Some(Err(format!(
                "it is cut off, or a quotation mark on line {line} is never closed"
            )));
        }
    }
    let mut reading = Reading::default();
    let used = header.names.iter().zip(&header.columns);
    let used = used.filter_map(|(name, column)| Some(format!("{:?} is {:?}", name, (*column)?.0)));
    reading.notes.push(format!("Columns: {}.", used.collect::<Vec<_>>().join(", ")));
    if merged.filled > 0 {
        let rows = merged.filled;
        reading.notes.push(format!("Rows that take their date from the row above: {rows}."));
    }
    records::add(&drafts, context, &mut reading);
    Some(Ok(reading))
}

impl Header {
    fn rows(&self, text: &str) -> impl Iterator<Item = StringRecord> {
        rows(text, self.delimiter).skip(self.row + 1).filter(|row| *row != self.names)
    }

    /// The row, under any delimiter, that names the most fields, a title and a start among them.
    fn find(text: &str, fields: &Fields) -> Option<Self> {
        let candidates = DELIMITERS.into_iter().flat_map(|delimiter| {
            rows(text, delimiter).take(ROWS_ABOVE_HEADER).enumerate().map(move |(row, names)| {
                let columns = names.iter().map(|name| column(name, fields)).collect();
                Self { delimiter, row, names, columns }
            })
        });
        let candidates = candidates.filter(|header| {
            let has = |slot| header.columns.iter().flatten().any(|(own, _)| *own == slot);
            has(Slot::Title) && [Slot::StartsAt, Slot::StartTime, Slot::Day].into_iter().any(has)
        });
        candidates.min_by_key(|header| std::cmp::Reverse(header.columns.iter().flatten().count()))
    }
}

/// A note in brackets, as in "Date (dd/mm/yyyy)", is no part of the name.
fn column(name: &str, fields: &Fields) -> Option<(Slot, Rank)> {
    let bare = name.split(['(', '（', '[']).next().unwrap_or(name);
    match [name, bare].into_iter().find_map(|name| fields.meaning(&folded(name)))? {
        Meaning::Field(slot, rank) => Some((slot, rank)),
        _ => None,
    }
}

fn rows(text: &str, delimiter: u8) -> impl Iterator<Item = StringRecord> {
    let mut builder = ReaderBuilder::new();
    builder.delimiter(delimiter).has_headers(false).flexible(true);
    builder.from_reader(text.as_bytes()).into_records().filter_map(Result::ok)
}

fn first_of_even_rows(text: &str, delimiter: u8) -> Option<StringRecord> {
    let mut rows: Vec<_> = rows(text, delimiter).take(ROWS_ABOVE_HEADER).collect();
    let width = rows.last()?.len();
    let total = rows.len();
    rows.retain(|row| row.len() == width);
    let is_table =
        width > 1 && rows.len() > 1 && 4 * rows.len() >= 3 * total && !text.contains("</");
    rows.into_iter().next().filter(|_| is_table)
}

/// An open quotation swallows the rest of the file, and the reader does not report it.
fn is_left_open(text: &str, row: &StringRecord) -> bool {
    let Some(last) = row.iter().next_back().filter(|cell| !cell.is_empty()) else { return false };
    let before = text.strip_suffix(&last.replace('"', "\"\""));
    before.is_some_and(|before| before.ends_with('"') && !last.starts_with('"'))
}
