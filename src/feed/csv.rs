//! CSV, as spreadsheets and open data portals save it.

use csv::{ReaderBuilder, StringRecord};
use url::Url;

use super::{
    data,
    draft::{Draft, Drafts},
    limits,
    merged_dates::MergedDates,
    object, records,
};
use crate::{
    folding::folded,
    mapping::{
        FieldMapping, Rank, Slot, VAGUE,
        names::{Meaning, is_value},
    },
    source::{Context, Reading},
};

const DELIMITERS: [u8; 4] = *b",\t;|";
/// A title, a note and blank rows may stand above the header.
const ROWS_ABOVE_HEADER: usize = 30;
/// How many rows are looked at to tell what a column with an unusual name holds.
const SAMPLED_ROWS: usize = 24;
/// As many as a spreadsheet can have.
const MOST_COLUMNS: usize = 16_384;

struct CsvHeader {
    delimiter: u8,
    row: usize,
    names: StringRecord,
    columns: Vec<Option<(Slot, Rank)>>,
    /// The columns that are further links, with their labels.
    links: Vec<(usize, Meaning)>,
}

/// Whether a text that is nothing else is a table, rather than a page with no tags.
pub(super) fn is_table(text: &str, context: Context<'_>) -> bool {
    check_size(text).is_err() || has_header(text, context) || first_row(text).is_some()
}

/// Whether a row names a title and a start.
pub(super) fn has_header(text: &str, context: Context<'_>) -> bool {
    CsvHeader::find(text, &context.options.fields).is_some()
}

fn check_size(text: &str) -> Result<(), String> {
    limits::check(limits::parts(text, &DELIMITERS), limits::MOST_CELLS)
}

/// Every row, headings and all, for showing to a person.
pub(crate) fn all_rows(text: &str) -> impl Iterator<Item = StringRecord> {
    let mut even = DELIMITERS.into_iter().filter(|own| first_of_even_rows(text, *own).is_some());
    let named = CsvHeader::find(text, &FieldMapping::default()).map(|header| header.delimiter);
    rows(text, named.or_else(|| even.next()).unwrap_or(b','))
}

fn first_row(text: &str) -> Option<StringRecord> {
    DELIMITERS.into_iter().find_map(|delimiter| first_of_even_rows(text, delimiter))
}

pub(super) fn read(text: &str, url: &Url, context: Context<'_>) -> Result<Reading, String> {
    check_size(text)?;
    let fields = &context.options.fields;
    let named = CsvHeader::find(text, fields);
    let is_guessed = named.is_none();
    let first = || CsvHeader::first(text, fields).filter(|_| fields.columns().next().is_none());
    let header = named.or_else(first).map(|header| header.with_evidence(text, url, context));
    let Some(header) = header.filter(|own| !is_guessed || own.has(Slot::Title) && own.has_start())
    else {
        return Err(format!(
            "no columns are named as a title and a date; name them under [fields], as in \
             title = \"…\" and starts_at = \"…\". The columns are {:?}",
            first_row(text).iter().flatten().take(30).collect::<Vec<_>>()
        ));
    };
    if let Some(name) = fields.columns().find(|name| !has_column(&header.names, name)) {
        return Err(format!("it has no column {name:?}, which [fields] names"));
    }
    let mut drafts = Drafts::default();
    let mut merged = MergedDates::of(&header.columns, header.rows(text));
    for row in header.rows(text) {
        let line = row.position().map_or(0, |position| position.line());
        if is_left_open(text, &row) {
            return Err(format!(
                "it is cut off, or a quotation mark on line {line} is never closed"
            ));
        }
        let filled = merged.fill(&row);
        // A spreadsheet saves every row that was ever formatted.
        if filled.iter().all(str::is_empty) {
            continue;
        }
        let mut draft = Draft::default();
        draft.position = Some(format!("line {line}"));
        for (cell, column) in filled.iter().zip(&header.columns) {
            match *column {
                Some((Slot::Tags, rank)) => {
                    cell.split([',', ';', '、']).for_each(|tag| draft.offer(Slot::Tags, rank, tag));
                }
                Some((slot, rank)) => draft.offer(slot, rank, cell),
                None => {}
            }
        }
        for (column, link) in &header.links {
            draft.offer_as(*link, filled.get(*column).unwrap_or_default());
        }
        if fields.are_computed() {
            let cells = header.names.iter().zip(filled).filter(|(_, cell)| !cell.is_empty());
            object::fill(fields, &mut draft, &cells.collect(), url);
        }
        drafts.push(draft)?;
    }
    let mut reading = Reading::default();
    let used = header.names.iter().zip(&header.columns);
    let used = used.filter_map(|(name, column)| Some(format!("{:?} is {:?}", name, (*column)?.0)));
    reading.notes.push(format!("Columns: {}.", used.collect::<Vec<_>>().join(", ")));
    reading.unsure = is_guessed.then(|| {
        format!(
            "no columns have the usual names of a title and a date, so they were chosen by their \
         values; if they are wrong, name them under [fields]. The columns are {:?}",
            header.names.iter().take(30).collect::<Vec<_>>()
        )
    });
    if merged.filled > 0 {
        let rows = merged.filled;
        reading.notes.push(format!("Rows that take their date from the row above: {rows}."));
    }
    records::add(drafts.list, context, &mut reading)?;
    Ok(reading)
}

impl CsvHeader {
    fn has(&self, slot: Slot) -> bool {
        self.columns.iter().flatten().any(|(own, _)| *own == slot)
    }

    fn has_start(&self) -> bool {
        [Slot::StartsAt, Slot::Day].into_iter().any(|slot| self.has(slot))
    }

    fn of(delimiter: u8, row: usize, names: StringRecord, fields: &FieldMapping) -> Self {
        let meanings: Vec<_> = names.iter().map(|name| meaning(name, fields)).collect();
        let columns = meanings.iter().map(|meaning| match meaning {
            Some(Meaning::Field(slot, rank)) => Some((*slot, *rank)),
            _ => None,
        });
        let links = meanings.iter().enumerate().filter_map(|(at, meaning)| {
            Some((at, meaning.filter(|meaning| matches!(meaning, Meaning::Link(_)))?))
        });
        Self { delimiter, row, columns: columns.collect(), links: links.collect(), names }
    }

    /// The first full row of a table, unless a number or a date shows it to be an event.
    fn first(text: &str, fields: &FieldMapping) -> Option<Self> {
        DELIMITERS.into_iter().find_map(|delimiter| {
            let names = first_of_even_rows(text, delimiter)?;
            let row = rows(text, delimiter).position(|row| row == names)?;
            (!names.iter().any(is_value)).then(|| Self::of(delimiter, row, names, fields))
        })
    }

    /// Fills in a title, a date or a time that no usual name gave, as for JSON.
    fn with_evidence(mut self, text: &str, url: &Url, context: Context<'_>) -> Self {
        let sample = self.rows(text).take(SAMPLED_ROWS);
        let sample: Vec<_> = sample.map(|row| self.names.iter().zip(&row).collect()).collect();
        for (slot, name) in data::fields_of(&sample, url, context) {
            let is_wanted = match slot {
                Slot::Title | Slot::StartTime | Slot::EndTime => !self.has(slot),
                Slot::StartsAt => !self.has_start(),
                _ => false,
            };
            if let Some(at) = self.names.iter().position(|own| is_wanted && own == name) {
                self.columns[at].get_or_insert((slot, VAGUE));
            }
        }
        self
    }

    fn rows(&self, text: &str) -> impl Iterator<Item = StringRecord> {
        rows(text, self.delimiter).skip(self.row + 1).filter(|row| *row != self.names)
    }

    /// The row, under any delimiter, that names the most fields, a title and a start among them.
    fn find(text: &str, fields: &FieldMapping) -> Option<Self> {
        let candidates = DELIMITERS.into_iter().flat_map(|delimiter| {
            let rows = rows(text, delimiter).take(ROWS_ABOVE_HEADER).enumerate();
            rows.map(move |(row, names)| Self::of(delimiter, row, names, fields))
        });
        let candidates = candidates.filter(|header| {
            let is_mapped = |slot| {
                fields.computes(slot)
                    && fields.columns().all(|name| has_column(&header.names, name))
            };
            let has = |slot| header.has(slot) || is_mapped(slot);
            has(Slot::Title) && [Slot::StartsAt, Slot::StartTime, Slot::Day].into_iter().any(has)
        });
        candidates.min_by_key(|header| std::cmp::Reverse(header.columns.iter().flatten().count()))
    }
}

/// A note in brackets, as in "Date (dd/mm/yyyy)", is no part of the name.
fn spellings(name: &str) -> impl Iterator<Item = String> {
    [name, name.split(['(', '（', '[']).next().unwrap_or(name)].into_iter().map(folded)
}

fn meaning(name: &str, fields: &FieldMapping) -> Option<Meaning> {
    spellings(name).find_map(|name| fields.meaning(&name))
}

fn has_column(names: &StringRecord, wanted: &str) -> bool {
    let wanted = folded(wanted);
    names.iter().flat_map(spellings).any(|name| name == wanted)
}

fn rows(text: &str, delimiter: u8) -> impl Iterator<Item = StringRecord> {
    let mut builder = ReaderBuilder::new();
    builder.delimiter(delimiter).has_headers(false).flexible(true);
    let (mut reader, mut row) = (builder.from_reader(text.as_bytes()), StringRecord::new());
    std::iter::from_fn(move || {
        reader.read_record(&mut row).ok().filter(|is_read| *is_read)?;
        let mut kept: StringRecord = row.iter().take(MOST_COLUMNS).collect();
        kept.set_position(row.position().cloned());
        Some(kept)
    })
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
