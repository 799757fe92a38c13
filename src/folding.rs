//! Texts in one spelling, for comparing. What is stored and shown keeps its own.

use unicode_normalization::UnicodeNormalization;

/// The letters and digits alone, in one case and width.
pub fn folded(text: &str) -> String {
    let mut folded = String::with_capacity(text.len());
    each_folded(text, |c| folded.push(c));
    folded
}

/// Each character of the [`folded`] text.
pub fn each_folded(text: &str, mut take: impl FnMut(char)) {
    let mut fold = |c: char| match c {
        _ if c.is_ascii_alphanumeric() || is_kana_or_kanji(c) => take(c.to_ascii_lowercase()),
        _ if !c.is_ascii() && c.is_alphanumeric() => c.to_lowercase().for_each(&mut take),
        _ => {}
    };
    if text.is_ascii() {
        return text.bytes().map(char::from).for_each(fold);
    }
    // Normalising is slow, and no plain character joins the one before it.
    let is_plain = |c: char| c.is_ascii() || is_kana_or_kanji(c);
    let mut rest = text;
    while !rest.is_empty() {
        let other = rest.find(|c| !is_plain(c)).unwrap_or(rest.len());
        let start = if other == rest.len() {
            other
        } else {
            rest.floor_char_boundary(other.saturating_sub(1))
        };
        let end = rest[other..].find(is_plain).map_or(rest.len(), |length| other + length);
        rest[..start].chars().for_each(&mut fold);
        rest[start..end].nfkc().for_each(&mut fold);
        rest = &rest[end..];
    }
}

/// The common ones, which are letters and have one spelling.
pub fn is_kana_or_kanji(c: char) -> bool {
    matches!(c, 'ぁ'..='ん' | 'ァ'..='ン' | 'ー' | '\u{4e00}'..='\u{9fff}')
}

/// The whole text, with no difference of width, case, accent or kana, and no soft hyphens.
pub fn levelled(text: &str) -> String {
    if text.is_ascii() {
        return text.to_ascii_lowercase();
    }
    let unmarked = text.nfkd().filter(|c| !matches!(c, '\u{300}'..='\u{36f}' | '\u{ad}')).nfc();
    let level = |c| match c {
        'ァ'..='ヶ' => char::from_u32(u32::from(c) - 0x60).unwrap_or(c),
        'ς' => 'σ',
        _ => c,
    };
    unmarked.flat_map(char::to_lowercase).map(level).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn spellings_of_one_text_come_out_alike() {
        assert_eq!(folded("Ｊａｚｚ・Café ２"), "jazzcafé2");
        assert_eq!(levelled("ｼﾞｬｽﾞ Ca\u{ad}fé!"), "じゃず cafe!");
    }

    #[test]
    fn the_short_cuts_give_what_normalising_would() {
        for c in ('\0'..='\u{9fff}').filter(|&c| c.is_ascii() || is_kana_or_kanji(c)) {
            for text in [format!("{c}"), format!("é{c}\u{301}{c}ﾞ{c}"), format!("ｶ{c}\u{3099}")]
            {
                let letters = text.nfkc().filter(|c| c.is_alphanumeric());
                assert_eq!(folded(&text), letters.flat_map(char::to_lowercase).collect::<String>());
            }
        }
    }
}
