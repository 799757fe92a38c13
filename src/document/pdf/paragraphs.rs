//! Groups lines into paragraphs, and joins the lines that were only wrapped.

use super::{
    items::TextArea,
    lines::{area_of, line_of, size_of},
    words::PdfWord,
};
use crate::document::{
    blocks::Block,
    text::{TextLine, is_unspaced, opening},
};

/// A blank of this many ems more than the tightest line spacing begins a paragraph.
const PARAGRAPH_GAP: f64 = 0.45;
/// Even double spacing leaves no more than this between the lines of a paragraph.
const WIDEST_LINE_GAP: f64 = 1.3;
/// In ems: a space, and the padding of a cell.
const MARGINS: f64 = 1.5;
/// In points. Narrower text is a list, whose longest line only looks full.
const NARROWEST_COLUMN: f64 = 200.0;
/// A paragraph that does not fill its column was wrapped only if its lines have this many ems.
const SHORTEST_WRAPPED: f64 = 20.0;

pub(super) fn paragraphs(lines: Vec<Vec<PdfWord>>, frame: TextArea) -> Vec<Block> {
    let is_cell = frame.is_cell;
    let gap = |above: &[PdfWord], below: &[PdfWord]| {
        (area_of(below).y0 - area_of(above).y1) / size_of(above).max(size_of(below))
    };
    let gaps = lines.windows(2).map(|pair| gap(&pair[0], &pair[1]));
    let tightest = gaps.filter(|gap| *gap > -0.5).fold(WIDEST_LINE_GAP, f64::min).max(0.2);
    let widest = (tightest + PARAGRAPH_GAP).min(WIDEST_LINE_GAP);
    let paragraph = |lines: &[Vec<PdfWord>]| {
        let own_width = area_of(lines.iter().flatten()).width();
        let sentences = lines.chunk_by(|above, below| is_wrapped(above, below, frame, own_width));
        let join = |mut line: TextLine, rest| {
            line.continue_with(rest);
            line
        };
        let joined = |parts: &[Vec<PdfWord>]| parts.iter().map(|part| line_of(part)).reduce(join);
        Block::Paragraph(sentences.filter_map(joined).collect())
    };
    let follows = |above: &Vec<PdfWord>, below: &Vec<PdfWord>| {
        let (upper, lower) = (area_of(above), area_of(below));
        let is_under = lower.x0 < upper.x1 && upper.x0 < lower.x1;
        gap(above, below) <= widest && (is_under || is_cell || lower.y0 < upper.center().y)
    };
    lines.chunk_by(follows).map(paragraph).collect()
}

/// A line was wrapped if the next one's first word would not have fitted, and nothing shows that
/// the next one is a new item.
fn is_wrapped(above: &[PdfWord], below: &[PdfWord], frame: TextArea, own_width: f64) -> bool {
    let (Some(last), Some(first)) = (above.last(), below.first()) else { return false };
    let (upper, lower) = (line_of(above), line_of(below));
    let (text, next, size) = (upper.text(), lower.text(), last.style.size);
    // Japanese in a narrow cell is stacked a character at a time.
    if [&text, &next].iter().all(|it| it.chars().count() == 1 && it.starts_with(is_unspaced)) {
        return frame.is_cell;
    }
    let width = area_of(above).width();
    let needed = width + first_word_width(first) + MARGINS * size;
    let fills_frame = needed > frame.width && (frame.is_cell || frame.width >= NARROWEST_COLUMN);
    let fills_paragraph = needed > own_width && !frame.is_cell && width >= SHORTEST_WRAPPED * size;
    let is_full = (fills_frame || fills_paragraph) && area_of(below).y0 > area_of(above).center().y;
    let is_same_style = upper.size() == lower.size() && last.style.bold == first.style.bold;
    let is_year = next.len() == 4 && next.bytes().all(|byte| byte.is_ascii_digit());
    let is_mid_sentence = is_year
        || next.starts_with(char::is_lowercase)
        || text.ends_with([',', '、', '&', '-', '–']);
    let is_new_item = !next.starts_with(char::is_alphabetic)
        || has_early_number(&next)
        || begins_with_label(&next)
        || text.ends_with(['.', '。', ':', '：', ')', '）'])
        || frame.is_cell && is_mostly_figures(&text);
    let is_list =
        has_early_number(&text) && has_early_number(&next) && opening(&next) == opening(&text);
    is_full && !is_list && (is_mid_sentence || is_same_style && !is_new_item)
}

/// As a line has that begins with a date, such as "Wednesday, September 4".
fn has_early_number(text: &str) -> bool {
    let reach = if text.starts_with(is_unspaced) { 4 } else { 24 };
    text.chars().take(reach).any(char::is_numeric)
}

/// Such as "Venue:" or "会場：".
fn begins_with_label(text: &str) -> bool {
    text.split_once([':', '：']).is_some_and(|(label, _)| label.chars().count() <= 10)
}

/// Such as a date or a time, which ends where it does by chance.
fn is_mostly_figures(text: &str) -> bool {
    5 * text.chars().filter(|c| c.is_numeric()).count() > text.chars().count()
}

/// Japanese can be wrapped after any character.
pub(super) fn first_word_width(word: &PdfWord) -> f64 {
    if word.text.starts_with(is_unspaced) { word.style.size } else { word.area.width() }
}
