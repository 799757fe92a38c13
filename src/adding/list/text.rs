//! Cuts a text file into rows of cells, whether it is CSV or an address on each line.

use csv::ReaderBuilder;

use super::{
    addresses::{has_scheme, with_scheme},
    table::{ListRow, is_header},
};
use crate::document::SheetCell;

pub(super) fn rows(text: &str) -> Vec<ListRow> {
    let text = text.replace("\r\n", "\n").replace('\r', "\n").replace('\x1a', "");
    let tables = b"\t;,|".map(|delimiter| delimited(&text, delimiter));
    let has_header =
        |rows: &Vec<ListRow>| rows.iter().any(|(_, row)| row.len() > 1 && is_header(row));
    // A query may hold a comma or a semicolon, so a cut within one does not count.
    let is_divided = |(_, row): &&ListRow| {
        let address = row.iter().position(|cell| with_scheme(&cell.text).is_some());
        row.len() > 1 && address.is_some_and(|at| at > 0 || !row[0].text.contains('?'))
    };
    let lines = text.lines().filter(|line| line.contains('.')).count();
    let best = tables
        .into_iter()
        .rev()
        .max_by_key(|rows| (has_header(rows), rows.iter().filter(is_divided).count()));
    match best.filter(|rows| has_header(rows) || 2 * rows.iter().filter(is_divided).count() > lines)
    {
        Some(rows) => rows,
        None => (1..)
            .zip(text.lines())
            .map(|(number, line)| (format!("line {number}"), words(line)))
            .collect(),
    }
}

fn delimited(text: &str, delimiter: u8) -> Vec<ListRow> {
    let mut builder = ReaderBuilder::new();
    builder.delimiter(delimiter).has_headers(false).flexible(true);
    let row = |record: csv::StringRecord| {
        let line = record.position().map_or(0, csv::Position::line);
        (format!("line {line}"), record.iter().map(cell).collect())
    };
    builder.from_reader(text.as_bytes()).into_records().flatten().map(row).collect()
}

/// A name may stand before or after the address, as in "- Town Library: https://…".
fn words(line: &str) -> Vec<SheetCell> {
    let line = line.split(" #").next().unwrap_or(line).trim();
    let line =
        line.strip_suffix(')').filter(|_| line.contains("](")).unwrap_or(line).replace("](", " ");
    let mut words: Vec<_> = line.split_whitespace().collect();
    let address = words.iter().position(|word| has_scheme(word));
    let Some(address) = address.filter(|_| !line.starts_with('#')) else {
        return vec![cell(line.trim_start_matches(['-', '*', '•', ' ']))];
    };
    let address = words.remove(address);
    let name = words.join(" ");
    let name = name.trim_matches(|c: char| !c.is_alphanumeric() && !"()".contains(c));
    vec![cell(if name.contains(char::is_alphabetic) { name } else { "" }), cell(address)]
}

fn cell(text: &str) -> SheetCell {
    SheetCell { text: text.to_owned(), link: None }
}
