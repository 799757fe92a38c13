//! The visible sheets of an Excel or OpenDocument workbook, each as a heading and a table.

use std::{io::Cursor, rc::Rc};

use calamine::{Data, Dimensions, ExcelDateTime, Ods, Reader, SheetVisible, Sheets, Xls};
use rustc_hash::FxHashMap;

use super::{
    DocumentFormat, Error, MOST_CELLS, OLD_OFFICE,
    blocks::{Block, Table, TableCell},
    text::{Style, StyledText, TextLine},
};

type Workbook<'a> = Sheets<Cursor<&'a [u8]>>;

const DAMAGED: Error = Error::Damaged(DocumentFormat::Workbook);

pub(super) fn read(bytes: &[u8]) -> Result<Vec<Block>, Error> {
    let mut workbook =
        calamine::open_workbook_auto_from_rs(Cursor::new(bytes)).map_err(|_| why_not(bytes))?;
    let mut sheets = workbook.sheets_metadata().to_vec();
    sheets.retain(|sheet| {
        sheet.visible == SheetVisible::Visible && sheet.typ == calamine::SheetType::WorkSheet
    });
    let (mut blocks, mut count) = (Vec::new(), 0);
    for sheet in sheets {
        let table = table(&mut workbook, &sheet.name)?;
        count += table.width() * table.height();
        if count > MOST_CELLS {
            return Err(Error::TooLarge(MOST_CELLS, "cells"));
        }
        if !table.cells.is_empty() {
            blocks.extend([Block::Heading(2, TextLine::plain(&sheet.name)), Block::Table(table)]);
        }
    }
    // The name of an only sheet is most often "Sheet1", unless it has a year or a date in it.
    if let [Block::Heading(_, name), _] = &blocks[..]
        && name.text().matches(char::is_numeric).count() < 2
        && !name.text().starts_with(char::is_numeric)
    {
        blocks.remove(0);
    }
    Ok(blocks)
}

/// The call that opens any format does not pass on the reason.
fn why_not(bytes: &[u8]) -> Error {
    let has_password = match bytes.starts_with(OLD_OFFICE) {
        true => matches!(Xls::new(Cursor::new(bytes)), Err(calamine::XlsError::Password)),
        false => matches!(Ods::new(Cursor::new(bytes)), Err(calamine::OdsError::Password)),
    };
    if has_password { Error::Encrypted } else { DAMAGED }
}

fn table(workbook: &mut Workbook<'_>, sheet: &str) -> Result<Table, Error> {
    let values = values(workbook, sheet).ok_or(DAMAGED)?;
    if values.len() > MOST_CELLS {
        return Err(Error::TooLarge(MOST_CELLS, "cells"));
    }
    let merged: FxHashMap<_, _> =
        merged_cells(workbook, sheet).into_iter().map(|area| (area.start, area.end)).collect();
    let links = links(workbook, sheet);
    let cells = values.iter().map(|&(start, ref value)| {
        let end = merged.get(&start).map_or(start, |end| (end.0.max(start.0), end.1.max(start.1)));
        let style = Style { link: links.get(&start).cloned(), ..Style::default() };
        let line = |text: &str| TextLine {
            spans: vec![StyledText { text: text.into(), style: style.clone() }],
        };
        let lines: Vec<_> = text(value).lines().map(line).filter(|line| !line.is_blank()).collect();
        TableCell {
            rows: start.0 as usize..end.0 as usize + 1,
            columns: start.1 as usize..end.1 as usize + 1,
            content: if lines.is_empty() { Vec::new() } else { vec![Block::Paragraph(lines)] },
        }
    });
    Ok(Table::new(cells.collect()))
}

/// The cells that are in use, by row and column, up to just past the limit.
fn values(workbook: &mut Workbook<'_>, sheet: &str) -> Option<Vec<((u32, u32), Data)>> {
    // A range holds every blank too, and one stray cell can give a sheet billions of those.
    let Sheets::Xlsx(book) = workbook else {
        let range = workbook.worksheet_range(sheet).ok()?;
        let (top, left) = range.start().unwrap_or_default();
        let placed = |(row, column, value): (usize, usize, &Data)| {
            ((top + row as u32, left + column as u32), value.clone())
        };
        return Some(range.used_cells().take(MOST_CELLS + 1).map(placed).collect());
    };
    let (mut reader, mut values) = (book.worksheet_cells_reader(sheet).ok()?, Vec::new());
    while values.len() <= MOST_CELLS
        && let Some(cell) = reader.next_cell().ok()?
    {
        let value = Data::from(cell.get_value().clone());
        values.extend((value != Data::Empty).then_some((cell.get_position(), value)));
    }
    Some(values)
}

fn merged_cells(workbook: &mut Workbook<'_>, sheet: &str) -> Vec<Dimensions> {
    match workbook {
        Sheets::Xlsx(book) => book.merge_cells_by_sheet_name(sheet).unwrap_or_default(),
        Sheets::Xlsb(book) => book.merge_cells_by_sheet_name(sheet).unwrap_or_default(),
        Sheets::Xls(book) => book.merge_cells_by_sheet_name(sheet).unwrap_or_default(),
        Sheets::Ods(_) => Vec::new(),
    }
}

fn links(workbook: &mut Workbook<'_>, sheet: &str) -> FxHashMap<(u32, u32), Rc<str>> {
    let Sheets::Xlsx(book) = workbook else { return FxHashMap::default() };
    let links = book.hyperlinks_by_sheet_name(sheet).unwrap_or_default().into_iter();
    links.filter_map(|link| Some((link.range.start, link.target?.into()))).collect()
}

/// Dates and times are written in ISO order, whatever format the cell shows them in.
fn text(value: &Data) -> String {
    match value {
        Data::DateTime(moment) => date_and_time(moment),
        Data::DateTimeIso(text) => text.trim_end_matches("T00:00:00").replace('T', " "),
        // OpenDocument stores a time of day as the time since midnight.
        Data::DurationIso(text) => text.parse::<jiff::SignedDuration>().map_or_else(
            |_| text.clone(),
            |time| format!("{:02}:{:02}", time.as_hours(), time.as_mins() % 60),
        ),
        Data::Error(_) => String::new(),
        other => other.to_string(),
    }
}

fn date_and_time(moment: &ExcelDateTime) -> String {
    let (year, month, day, ..) = moment.to_ymd_hms_milli();
    let minutes = (moment.as_f64().fract() * 24.0 * 60.0).round().min(24.0 * 60.0 - 1.0) as u32;
    let date = format!("{year}-{month:02}-{day:02}");
    let time = format!("{:02}:{:02}", minutes / 60, minutes % 60);
    match minutes {
        _ if moment.as_f64() < 1.0 || moment.is_duration() => time,
        0 => date,
        _ => format!("{date} {time}"),
    }
}
