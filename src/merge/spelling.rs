//! Text in the one spelling in which the merge compares it.

use std::borrow::Cow;

use crate::folding::levelled;

/// Longer text is prose in the wrong field, and its start says enough.
const MOST_BYTES: usize = 600;

/// Undoes character references, also those that a site escaped twice.
pub(super) fn unescaped(text: &str) -> Cow<'_, str> {
    // The rules for attributes leave "R&B" alone, and see no "&not" in "Maps&notes".
    match htmlize::unescape_attribute(text) {
        Cow::Owned(once) => Cow::Owned(htmlize::unescape_attribute(once).into_owned()),
        untouched => untouched,
    }
}

/// The folded start of a field.
pub(super) fn plain(text: &str) -> String {
    levelled(&unescaped(text.get(..text.floor_char_boundary(MOST_BYTES)).unwrap_or(text)))
}

/// Thai, kana and Chinese characters: scripts that put no space between words.
pub(super) fn is_unspaced(c: char) -> bool {
    matches!(c, '\u{e01}'..='\u{e4e}' | '々' | 'ぁ'..='ゖ' | 'ー' | '\u{3400}'..='\u{9fff}')
}

pub(super) fn singular(word: &str) -> &str {
    word.strip_suffix('s').filter(|stem| stem.len() > 2 && !stem.ends_with('s')).unwrap_or(word)
}
