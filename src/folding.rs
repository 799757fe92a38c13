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
    for (plain, other) in stretches(text) {
        plain.chars().for_each(&mut fold);
        other.nfkc().for_each(&mut fold);
    }
}

/// A text in pairs of stretches: one that has a single spelling, then one to normalise, which is
/// slow. A mark may join the character before it, but a plain character joins none.
fn stretches(mut rest: &str) -> impl Iterator<Item = (&str, &str)> {
    let is_plain = |c: char| c.is_ascii() || is_kana_or_kanji(c);
    std::iter::from_fn(move || {
        let text = Some(rest).filter(|text| !text.is_empty())?;
        let other = text.find(|c| !is_plain(c)).map(|at| {
            let end = text[at..].find(is_plain).map_or(text.len(), |length| at + length);
            text.floor_char_boundary(at.saturating_sub(1))..end
        });
        let other = other.unwrap_or(text.len()..text.len());
        rest = &text[other.end..];
        Some((&text[..other.start], &text[other]))
    })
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
    let level = |c: char| match c {
        'ァ'..='ヶ' => char::from_u32(u32::from(c) - 0x60).unwrap_or(c),
        'ς' => 'σ',
        _ => c.to_ascii_lowercase(),
    };
    let mut levelled = String::with_capacity(text.len());
    for (plain, other) in stretches(text) {
        let unmarked = other.nfkd().filter(|c| !matches!(c, '\u{300}'..='\u{36f}' | '\u{ad}'));
        levelled.extend(plain.chars().map(level));
        levelled.extend(unmarked.nfc().flat_map(char::to_lowercase).map(level));
    }
    levelled
}

/// How alike two folded titles are, from 0 to 1. One inside the other is the usual edit: a support
/// act or "sold out" was added. A very short one counts only at the start, since it may be inside
/// any word.
pub fn similarity(one: &str, other: &str) -> f32 {
    let (short, long) = if one.len() < other.len() { (one, other) } else { (other, one) };
    let is_inside = match short.len() {
        0 => false,
        1..4 => long.starts_with(short),
        _ => long.contains(short),
    };
    (strsim::sorensen_dice(one, other) as f32).max(if is_inside { 0.8 } else { 0.0 })
}

/// Whether two folded titles name one event, with nothing else to go by.
pub fn are_alike(one: &str, other: &str) -> bool {
    const LONGEST: usize = 400;
    [one, other].iter().all(|title| (1..=LONGEST).contains(&title.len()))
        && similarity(one, other) >= 0.7
}

/// Whether one folded text could be an edit of the other, where something else says that it is.
pub fn are_related(one: &str, other: &str) -> bool {
    similarity(one, other) >= 0.5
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
                assert_eq!(levelled(&text), levelled(&text.nfkd().collect::<String>()));
            }
        }
    }
}
