//! In a table with no lines, decides which lines of text are one row.

use std::ops::Range;

use super::{lines::text_of, paragraphs::first_word_width, words::PdfWord};
use crate::document::text::shared_opening;

const MOST_LINES: usize = 12;

/// The words of each column.
type ColumnWords = Vec<Vec<PdfWord>>;

pub(super) fn whole(lines: Vec<ColumnWords>, columns: &[Range<f64>]) -> Vec<ColumnWords> {
    let mut rows = Vec::<ColumnWords>::new();
    let mut rest = &lines[..];
    while !rest.is_empty() {
        let group;
        (group, rest) = rest.split_at(drawn_together(rest));
        // Text boxes that stand side by side are drawn together too, however many rows they hold.
        let is_one_row = group.len() > 1 && group.len() <= MOST_LINES && !has_list(group);
        for (number, line) in group.iter().enumerate() {
            let belongs = |above: &&mut ColumnWords| match is_one_row {
                true => number > 0,
                false => continues(above, line, columns),
            };
            match rows.last_mut().filter(belongs) {
                Some(above) => {
                    above.iter_mut().zip(line).for_each(|(cell, more)| cell.extend_from_slice(more))
                }
                None => rows.push(line.clone()),
            }
        }
    }
    rows
}

/// A table is drawn cell by cell, so the lines of one row take turns in the order of drawing.
fn drawn_together(lines: &[ColumnWords]) -> usize {
    let orders = |index: usize| lines[index].iter().flatten().map(|word| word.order);
    let mut last = orders(0).max();
    let mut length = 1;
    while length < lines.len() && orders(length).min() < last {
        last = last.max(orders(length).max());
        length += 1;
    }
    length
}

fn has_list(lines: &[ColumnWords]) -> bool {
    (0..lines[0].len()).any(|column| {
        let cells = lines.iter().map(|line| &line[column]).filter(|words| !words.is_empty());
        shared_opening(&cells.map(|words| text_of(words)).collect::<Vec<_>>()).is_some()
    })
}

/// Whether a line with nothing in the first column is the rest of the row above: each of its texts
/// fills a blank or was wrapped. Otherwise it is a row of its own, such as a day's second event.
fn continues(above: &[Vec<PdfWord>], cells: &[Vec<PdfWord>], columns: &[Range<f64>]) -> bool {
    let goes_on = |((above, own), column): ((&Vec<PdfWord>, &Vec<PdfWord>), &Range<f64>)| {
        let (Some(last), Some(first)) = (above.last(), own.first()) else { return true };
        let needed = first_word_width(first);
        last.area.x1 + needed > column.end && !first.text.starts_with(char::is_numeric)
    };
    cells[0].is_empty() && above.iter().zip(cells).zip(columns).all(goes_on)
}
