//! Prints results as a table for people or as JSON Lines for programs.

use std::io::{self, BufWriter, Write};

use serde::Serialize;
use unicode_width::{UnicodeWidthChar, UnicodeWidthStr};

use crate::event::Status;

/// Wider cells are cut, except in the last column.
const WIDEST_CELL: usize = 48;
/// Column widths are set by this many rows, so that longer output streams.
const MEASURED_ROWS: usize = 1000;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, clap::ValueEnum)]
pub(super) enum Format {
    #[default]
    Table,
    Jsonl,
}

impl Format {
    /// Prints items to standard output; `cells` gives an item's row of the table.
    pub(super) fn print<T: Serialize, const N: usize>(
        self,
        items: impl IntoIterator<Item = T>,
        header: [&str; N],
        cells: impl Fn(&T) -> [String; N],
    ) -> io::Result<()> {
        let mut out = BufWriter::new(io::stdout().lock());
        match self {
            Self::Table => {
                write_table(&mut out, header, items.into_iter().map(|item| cells(&item)))?
            }
            Self::Jsonl => {
                for item in items {
                    serde_json::to_writer(&mut out, &item)?;
                    out.write_all(b"\n")?;
                }
            }
        }
        out.flush()
    }
}

fn write_table<const N: usize>(
    out: &mut impl Write,
    header: [&str; N],
    rows: impl Iterator<Item = [String; N]>,
) -> io::Result<()> {
    let mut rows =
        std::iter::once(header.map(String::from)).chain(rows).map(|row| row.map(printable));
    let measured: Vec<_> = rows.by_ref().take(MEASURED_ROWS).collect();
    let widths: [usize; N] = std::array::from_fn(|column| {
        measured.iter().map(|row| row[column].width().min(WIDEST_CELL)).max().unwrap_or(0)
    });
    for row in measured.into_iter().chain(rows) {
        let mut line = String::new();
        if let Some((last, others)) = row.split_last() {
            for (cell, width) in others.iter().zip(widths) {
                line += &fitted(cell, width);
                line += "  ";
            }
            line += last;
        }
        writeln!(out, "{}", line.trim_end())?;
    }
    Ok(())
}

/// A title, after its status unless the event is going ahead.
pub(super) fn flagged(title: &str, status: Status) -> String {
    match status {
        Status::Scheduled => title.to_owned(),
        other => format!("[{}] {title}", other.name()),
    }
}

/// Text from a site must not move the cursor or reorder the line.
pub(super) fn printable(text: String) -> String {
    let is_command =
        |c: char| c.is_control() || matches!(c, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
    if text.contains(is_command) { text.replace(is_command, " ") } else { text }
}

fn fitted(cell: &str, width: usize) -> String {
    let mut shown = cell.to_owned();
    if cell.width() > width {
        let mut used = 0;
        let fits = |c: &char| {
            used += c.width().unwrap_or(0);
            used < width
        };
        shown = cell.chars().take_while(fits).chain(['…']).collect();
    }
    let padding = width.saturating_sub(shown.width());
    shown + &" ".repeat(padding)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn columns_line_up_with_japanese_and_escapes_stay_text() {
        let rows = [["星空観察会", "a"], ["Jazz\x1b[2J", "b"]].map(|row| row.map(String::from));
        let mut out = Vec::new();
        write_table(&mut out, ["TITLE", "PLACE"], rows.into_iter()).unwrap();
        assert_eq!(
            String::from_utf8(out).unwrap(),
            "TITLE       PLACE\n星空観察会  a\nJazz [2J    b\n"
        );
    }
}
