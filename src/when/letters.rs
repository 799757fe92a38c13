//! Folds characters, so that one spelling of a word stands for all of them.

use unicode_normalization::char::decompose_compatible;

/// Lower case, half width, no accent, and one mark for each family of dashes or brackets.
#[inline]
pub(super) fn fold(c: char) -> char {
    match c {
        '[' => '(',
        ']' => ')',
        '>' => '~',
        '\t' | '\r' => ' ',
        _ if c.is_ascii() => c.to_ascii_lowercase(),
        _ => fold_beyond_ascii(c),
    }
}

fn fold_beyond_ascii(c: char) -> char {
    match c {
        '・' | '･' | '•' | '∙' | '‧' => '·',
        '\u{3041}'..='\u{30ff}' | '\u{3400}'..='\u{9fff}' | '\u{ac00}'..='\u{d7af}' => c,
        '\u{2010}'..='\u{2015}' | '−' | '─' | 'ｰ' => '-',
        '〜' | '∼' | '〰' | '→' | '⇒' | '▶' | '►' => '~',
        '、' | '､' => ',',
        '【' | '〔' | '〈' | '《' | '［' | '＜' => '(',
        '】' | '〕' | '〉' | '》' | '］' | '＞' => ')',
        '‘' | '’' => '\'',
        // Turkish and Greek capitals lose these distinctions.
        'ı' => 'i',
        'ς' => 'σ',
        '،' => ',',
        'ʼ' => '\'',
        '٠'..='٩' | '۰'..='۹' | '๐'..='๙' => char::from(b'0' + (c as u8 & 0xf)),
        '०'..='९' => char::from(b'0' + (c as u8 & 0xf) - 6),
        '°' | 'º' => 'º',
        '\u{200b}'..='\u{200f}' | '\u{2060}' | '\u{feff}' => ' ',
        // Circled numbers and superscripts mark items and footnotes: they are no digits.
        '②'..='⑳' => '·',
        '①'..='⓿' | '²' | '³' | '¹' | '¼'..='¾' | '…' | '★' | '☆' | '◎' => '*',
        _ if c.is_whitespace() => ' ',
        _ => {
            // The base letter: e of é, and 月 of ㈪.
            let mut base = None;
            decompose_compatible(c, |part| {
                if base.is_none_or(|first| first == '(') {
                    base = Some(part);
                }
            });
            base.unwrap_or(c).to_lowercase().next().unwrap_or(c)
        }
    }
}

/// Whether a folded character is a letter of a script that parts its words by spaces.
#[inline]
pub(super) fn is_spaced_letter(c: char) -> bool {
    c.is_ascii_lowercase() || (('\u{c0}'..'\u{1100}').contains(&c) && !matches!(c, '×' | '÷'))
}

/// A combining accent or a soft hyphen, which a word is read without.
#[inline]
pub(super) fn is_silent(c: char) -> bool {
    matches!(c, '\u{300}'..='\u{36f}' | '\u{ad}')
}
