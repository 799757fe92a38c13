//! The characters that a glyph stands for.

use hayro_interpret::{
    font::Glyph,
    hayro_cmap::BfString,
    hayro_syntax::object::{self, Dict},
};
use unicode_normalization::UnicodeNormalization;

/// Radicals that Japanese fonts draw with the glyph of a common kanji, and that NFKC leaves alone.
const RADICALS: [(char, char); 13] = [
    ('\u{2ea0}', '民'),
    ('\u{2ec4}', '西'),
    ('\u{2ed1}', '長'),
    ('\u{2ed8}', '青'),
    ('\u{2edd}', '食'),
    ('\u{2ee3}', '骨'),
    ('\u{2ee4}', '鬼'),
    ('\u{2ee8}', '麦'),
    ('\u{2ee9}', '黄'),
    ('\u{2eeb}', '斉'),
    ('\u{2eed}', '歯'),
    ('\u{2eef}', '竜'),
    ('\u{2ef2}', '亀'),
];

pub(super) fn text_of(glyph: &Glyph<'_>) -> Option<String> {
    match glyph.as_unicode()? {
        BfString::Char(c) => plain(c.encode_utf8(&mut [0; 4])),
        BfString::String(text) => plain(&text),
    }
}

/// Fonts may map a glyph to a look-alike of its character: a ligature, a form for vertical text, or
/// the radical ⽉ in place of 月.
fn plain(text: &str) -> Option<String> {
    let is_unknown = |c: char| c == '\u{fffd}' || c.is_control() && !c.is_whitespace();
    // This one only holds the place of a picture.
    let text = text.replace('\u{fffc}', " ");
    let is_look_alike = |c| matches!(c, '\u{2e80}'..='\u{2fdf}' | '\u{fb00}'..='\u{fe4f}');
    let kanji = |c| RADICALS.iter().find(|(radical, _)| *radical == c).map_or(c, |it| it.1);
    let text = if text.contains(is_look_alike) { text.nfkc().map(kanji).collect() } else { text };
    (!text.contains(is_unknown)).then_some(text)
}

/// The one character that some marked content says its glyph stands for. Longer replacements have
/// no positions, so their glyphs are believed.
pub(super) fn actual_text(properties: &Dict<'_>) -> Option<String> {
    let text = properties.get::<object::String<'_>>(b"ActualText")?;
    let (text, ..) = encoding_rs::WINDOWS_1252.decode(text.as_bytes());
    Some(text).filter(|text| text.chars().count() == 1).and_then(|text| plain(&text))
}
