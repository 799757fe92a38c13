//! Takes out page numbers, and the headers and footers that the pages repeat.

use rustc_hash::FxHashMap;

use super::{
    PdfPage,
    lines::{area_of, line_of, lines, text_of},
    words::PdfWord,
};
use crate::document::blocks::Block;

/// The share of the page's height, at the top and at the bottom.
const MARGIN: f64 = 0.09;

/// A header stays where it first stands. The footer is returned, to go after the last page.
pub(super) fn strip(pages: &mut [PdfPage]) -> Option<Block> {
    let mut found = Vec::new();
    for (number, page) in pages.iter_mut().enumerate() {
        let inner = page.area.inflate(0.0, -MARGIN * page.area.height());
        let outer = page.words.extract_if(.., |word| !inner.contains(word.area.center())).collect();
        for line in lines(outer) {
            let is_footer = area_of(&line).y0 > inner.center().y;
            found.push((number, is_footer, key(&line, number, is_footer), line));
        }
    }
    let mut pages_with = FxHashMap::<_, Vec<usize>>::default();
    for (number, _, key, _) in &found {
        pages_with.entry(key.clone()).or_default().push(*number);
    }
    let mut footer = Vec::new();
    for (number, is_footer, key, line) in found {
        let numbers = &pages_with[&key];
        let is_repeated = numbers.len() > 1 && 3 * numbers.len() > 2 * pages.len();
        let is_first = numbers[0] == number;
        if !is_repeated || is_first && !is_footer {
            pages[number].words.extend(line);
        } else if is_first {
            footer.push(line_of(&line));
        }
    }
    (!footer.is_empty()).then_some(Block::Footer(footer))
}

/// A line's height on the page and its text. Only a footer is compared without its page's number,
/// because a header with such a number may be a calendar's month.
fn key(line: &[PdfWord], page: usize, is_footer: bool) -> (i64, String) {
    let (text, number) = (text_of(line), (page + 1).to_string());
    let words = text.split(|c: char| c.is_whitespace() || "-/|".contains(c));
    let is_number = |word: &&str| is_footer && *word == number;
    let mut words: Vec<_> = words.collect();
    if let Some(place) = words.iter().position(is_number) {
        words.remove(place);
    }
    (area_of(line).y0.round() as i64, words.concat())
}
