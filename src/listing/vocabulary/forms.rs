//! What a text's form shows: an address, the name of a place or a person, or an amount of money.

use std::ops::Range as Span;

use super::{Senses, TOWNS, WORDS, is_figure};
use crate::folding::is_kana_or_kanji;

/// A house number, and within a few words a kind of street.
pub(in crate::listing) fn has_address(text: &str) -> bool {
    let Some(number) = text.find(|c: char| c.is_ascii_digit()) else { return false };
    let after = text[number..].trim_start_matches(|c: char| c.is_ascii_digit());
    if !after.starts_with(' ') {
        return false;
    }
    let street = WORDS.find(after).find(|word| word.senses.has(Senses::STREET));
    street.is_some_and(|street| after[..street.span.start].split(' ').count() <= 5)
}

/// The last noun says what a phrase is: "Council Chambers" is a place, "Library Board" is not.
pub(in crate::listing) fn ends_in_place(text: &str) -> bool {
    let noun = WORDS.find(text).rfind(|word| word.senses.has(Senses::PLACE | Senses::EVENT));
    noun.is_some_and(|word| word.senses.has(Senses::PLACE))
}

/// A currency next to a figure, as it is not in "Ke$ha".
pub(in crate::listing) fn has_money(text: &str) -> bool {
    let is_sign = |c: char| matches!(c, '$' | '£' | '¥' | '￥' | '\u{20a0}'..='\u{20bf}');
    let is_by_figure = |span: Span<usize>| {
        text[..span.start].trim_end_matches([' ', ',', '.', '-', '–']).ends_with(is_figure)
            || !text[span.clone()].starts_with(is_kana_or_kanji)
                && text[span.end..].trim_start_matches([' ', '.']).starts_with(is_figure)
    };
    text.contains(is_figure)
        && (text.match_indices(is_sign).any(|(at, sign)| is_by_figure(at..at + sign.len()))
            || WORDS
                .find(text)
                .any(|word| word.senses.has(Senses::CURRENCY) && is_by_figure(word.span)))
}

/// Two or three capitalised words, or two short ones in kanji, perhaps with an affiliation in brackets.
pub(in crate::listing) fn is_name(text: &str) -> bool {
    let words = text.split(['(', '（']).next().unwrap_or(text).trim_end().split(' ');
    let is_japanese =
        |word: &str| (3..=12).contains(&word.len()) && word.chars().all(is_kana_or_kanji);
    let is_capitalised = |word: &str| {
        word.starts_with(char::is_uppercase)
            && (word.len() <= 2 || word.ends_with(char::is_lowercase))
    };
    let count = words.clone().count();
    (2..=3).contains(&count) && words.clone().all(is_capitalised)
        || count == 2 && words.clone().all(is_japanese)
}

/// "Dr Lee", "Ann Lee" or "Ann Lee, Leeds", but not "Harp Recital" or "Dock Hall".
pub(in crate::listing) fn names_person(text: &str) -> bool {
    let name = text.split(", ").next().unwrap_or(text);
    let words = WORDS.senses(name);
    !words.has(Senses::EVENT)
        && (words.has(Senses::HONORIFIC)
            || is_name(name) && !ends_in_place(name.split(['(', '（']).next().unwrap_or(name)))
}

/// "Leeds", or "Austin, TX".
pub(in crate::listing) fn is_town(text: &str) -> bool {
    const LONGEST: usize = 24;
    let name = || text.split([',', '(']).next().unwrap_or(text).trim_end().to_lowercase();
    text.len() <= LONGEST && TOWNS.contains(name().trim_end_matches(['県', '府', '市']))
}
