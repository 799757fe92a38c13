//! Puts words into lines.

use hayro_interpret::kurbo::Rect;

use super::words::{PdfWord, SPACE};
use crate::document::text::{TextLine, is_unspaced, median};

/// A wider gap than this, in ems, is a tab and not a space.
const TAB: f64 = 1.3;
/// So is a gap of this many, if no space character was drawn in it.
const BARE_TAB: f64 = 0.8;
/// Word processors put a quarter of an em between Japanese and digits, which is no space.
const SPACE_IN_JAPANESE: f64 = 0.45;

pub(super) fn area_of<'a>(words: impl IntoIterator<Item = &'a PdfWord>) -> Rect {
    words.into_iter().map(|word| word.area).reduce(|a, b| a.union(b)).unwrap_or_default()
}

pub(super) fn size_of<'a>(words: impl IntoIterator<Item = &'a PdfWord>) -> f64 {
    median(words.into_iter().flat_map(|word| word.text.chars().map(|_| word.style.size)))
}

/// From the top, and each from the left.
pub(super) fn lines(mut words: Vec<PdfWord>) -> Vec<Vec<PdfWord>> {
    words.sort_by(|a, b| a.area.center().y.total_cmp(&b.area.center().y));
    let mut lines = Vec::<Vec<PdfWord>>::new();
    // The height that all words of the last line share. A tall word cannot join two lines into one.
    let (mut top, mut bottom) = (0.0_f64, 0.0_f64);
    for word in words {
        let shared = (top.max(word.area.y0), bottom.min(word.area.y1));
        match lines.last_mut() {
            Some(line) if shared.1 - shared.0 > 0.5 * word.area.height().min(bottom - top) => {
                (top, bottom) = shared;
                line.push(word);
            }
            _ => {
                (top, bottom) = (word.area.y0, word.area.y1);
                lines.push(vec![word]);
            }
        }
    }
    lines.iter_mut().for_each(|line| line.sort_by(|a, b| a.area.x0.total_cmp(&b.area.x0)));
    lines
}

/// Leaves out furigana: small hiragana set right on top of larger Japanese text.
pub(super) fn without_furigana(words: Vec<PdfWord>) -> Vec<PdfWord> {
    let is_reading = |word: &PdfWord| {
        let is_base = |base: &PdfWord| {
            let below = word.area.center() + (0.0, 0.5 * (word.style.size + base.style.size));
            word.style.size < 0.62 * base.style.size
                && base.area.inflate(word.style.size, -0.25 * base.style.size).contains(below)
                && base.text.contains(is_unspaced)
        };
        word.text.chars().all(|c| matches!(c, 'ぁ'..='ん' | 'ー')) && words.iter().any(is_base)
    };
    words.iter().filter(|word| !is_reading(word)).cloned().collect()
}

/// Cuts words that stand side by side wherever a tab divides them.
pub(super) fn pieces(mut words: Vec<PdfWord>) -> Vec<Vec<PdfWord>> {
    words.sort_by(|a, b| a.area.x0.total_cmp(&b.area.x0));
    let mut pieces = Vec::<Vec<PdfWord>>::new();
    let mut right = f64::MIN;
    for word in words {
        let gap = (word.area.x0 - right) / word.style.size;
        right = right.max(word.area.x1);
        match pieces.as_mut_slice() {
            [first] if is_lead_in(first, &word, gap) => first.push(word),
            [.., piece] if !is_tab(&piece[piece.len() - 1], &word, gap) => piece.push(word),
            _ => pieces.push(vec![word]),
        }
    }
    pieces
}

fn is_tab(before: &PdfWord, word: &PdfWord, gap: f64) -> bool {
    gap > if word.follows_space || is_spread(before, word) { TAB } else { BARE_TAB }
}

/// A bullet, or the first half of a label that is spread to fill its width, as in 会　　場.
fn is_lead_in(piece: &[PdfWord], next: &PdfWord, gap: f64) -> bool {
    let [first] = piece else { return false };
    let is_bullet = is_single(first) && !first.text.contains(char::is_alphanumeric);
    is_bullet || gap < 3.5 && is_spread(first, next)
}

fn is_single(word: &PdfWord) -> bool {
    word.text.chars().count() == 1
}

fn is_spread(a: &PdfWord, b: &PdfWord) -> bool {
    let is_letter = |c: char| is_unspaced(c) && c.is_alphabetic();
    [a, b].iter().all(|word| is_single(word) && word.text.starts_with(is_letter))
}

pub(super) fn text_of(words: &[PdfWord]) -> String {
    line_of(words).text()
}

pub(super) fn line_of(words: &[PdfWord]) -> TextLine {
    let mut line = TextLine::default();
    for (index, word) in words.iter().enumerate() {
        let mut style = word.style.clone();
        match index.checked_sub(1).map(|before| &words[before]) {
            Some(_) if has_space_before(words, index) => line.push(" ", &style),
            // The "th" of "4th" and small capitals are part of their word.
            Some(_) if word.text.starts_with(|c: char| c.is_ascii_alphabetic()) => {
                style.size = line.spans.last().map_or(style.size, |span| span.style.size);
            }
            _ => {}
        }
        line.push(&word.text, &style);
    }
    line
}

fn has_space_before(words: &[PdfWord], index: usize) -> bool {
    let (before, word) = (&words[index - 1], &words[index]);
    let gap = (word.area.x0 - before.area.x1) / before.style.size.max(word.style.size);
    // In "5 月 入学式" and "4 日 月", a unit after a number is no spread letter.
    let follows_number = index > 1 && words[index - 2].text.ends_with(char::is_numeric);
    if is_spread(before, word) && (!follows_number || gap < SPACE_IN_JAPANESE) {
        false
    } else if word.follows_space && gap > -SPACE {
        true
    } else if before.text.ends_with(is_unspaced) || word.text.starts_with(is_unspaced) {
        gap > SPACE_IN_JAPANESE
    } else if is_single(before) && is_single(word) && words.iter().all(is_single) {
        // L E T T E R S P A C I N G
        gap > SPACE_IN_JAPANESE
    } else {
        gap > SPACE
    }
}
