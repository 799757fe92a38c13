//! Texts in one spelling, for comparing. What is stored and shown keeps its own.

use unicode_normalization::UnicodeNormalization;

/// The letters and digits alone, in one case and width.
pub fn folded(text: &str) -> String {
    if text.is_ascii() {
        let letters = text.chars().filter(char::is_ascii_alphanumeric);
        return letters.map(|letter| letter.to_ascii_lowercase()).collect();
    }
    text.nfkc().filter(|c| c.is_alphanumeric()).flat_map(char::to_lowercase).collect()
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
}
