//! The words of a text: where they part, and what kind of value they look like.

use serde::{Deserialize, Serialize};

/// A word is a run of one class, which also parts Japanese words well enough to find a label.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Class {
    Digit,
    Letter,
    Han,
    Hiragana,
    Katakana,
    Space,
    Sign,
}

impl Class {
    fn of(c: char) -> Self {
        match c {
            'a'..='z' | 'A'..='Z' => Self::Letter,
            '0'..='9' | '０'..='９' => Self::Digit,
            '\u{4e00}'..='\u{9fff}' | '々' => Self::Han,
            'ぁ'..='ゖ' => Self::Hiragana,
            'ァ'..='ヺ' | 'ー' => Self::Katakana,
            _ if c.is_whitespace() => Self::Space,
            _ if c.is_alphabetic() || ('\u{300}'..='\u{36f}').contains(&c) => Self::Letter,
            _ => Self::Sign,
        }
    }
}

pub(super) fn is_digit(c: char) -> bool {
    Class::of(c) == Class::Digit
}

pub(super) fn is_word_boundary(text: &str, at: usize) -> bool {
    let Some((before, after)) = text.split_at_checked(at) else { return false };
    match (before.chars().next_back().map(Class::of), after.chars().next().map(Class::of)) {
        (Some(left), Some(right)) => left != right || left == Class::Sign,
        _ => true,
    }
}

/// The first word, passing over signs and spaces; empty where it is a number.
pub(super) fn first_word(text: &str) -> &str {
    let text = text.trim_start_matches(|c| matches!(Class::of(c), Class::Sign | Class::Space));
    let class = text.chars().next().map(Class::of).filter(|class| *class != Class::Digit);
    &text[..text.len() - text.trim_start_matches(|c| Some(Class::of(c)) == class).len()]
}

/// The last word or signs; empty where it is a number.
pub(super) fn last_word(text: &str) -> &str {
    let class = text.chars().next_back().map(Class::of).filter(|class| *class != Class::Digit);
    &text[text.trim_end_matches(|c| Some(Class::of(c)) == class).len()..]
}

/// Whether two texts differ only in an ending, as "Speaker:" and "Speakers:" do.
pub(super) fn are_variants(one: &str, other: &str) -> bool {
    let [one, other] =
        [one, other].map(|text| text.trim_end_matches(|c: char| !c.is_alphanumeric()));
    let (short, long) = if one.len() < other.len() { (one, other) } else { (other, one) };
    long.starts_with(short) && long.len() - short.len() <= 3 && short.len() > 3
}

/// Traits of a text, one a bit, that tell a date from a price or a title without reading it.
pub(super) type Traits = u16;

/// Only this many characters are looked at.
const GLANCE: usize = 24;
pub(super) const TRAITS: u32 = 14;

pub(super) fn traits(text: &str) -> Traits {
    let (mut length, mut digits, mut traits) = (0, 0, 0);
    for c in text.chars().take(GLANCE) {
        length += 1;
        match Class::of(c) {
            Class::Digit => digits += 1,
            Class::Letter => traits |= 1,
            Class::Han | Class::Hiragana | Class::Katakana => traits |= 1 << 1,
            Class::Sign if matches!(c, ':' | '：') => traits |= 1 << 2,
            Class::Sign if matches!(c, '/' | '／' | '-') => traits |= 1 << 3,
            Class::Sign if matches!(c, '$' | '£' | '€' | '¥' | '￥') => traits |= 1 << 4,
            Class::Sign | Class::Space => {}
        }
    }
    let others = [
        digits > 0,
        digits > 2,
        digits * 4 >= length,
        text.starts_with(is_digit),
        text.ends_with(is_digit),
        text.len() > 3,
        text.len() > 12,
        text.len() > 36,
        text.len() > 108,
    ];
    traits | others.into_iter().fold(0, |bits, has| bits << 1 | Traits::from(has)) << 5
}

/// The traits that all of a variable's texts had, and those that any had.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct TraitRange(Traits, Traits);

impl TraitRange {
    pub fn of(traits: Traits) -> Self {
        Self(traits, traits)
    }

    pub fn add(&mut self, traits: Traits) {
        *self = Self(self.0 & traits, self.1 | traits);
    }

    /// How many of the traits on which all those texts agreed a new text shares, less those that it
    /// contradicts.
    pub fn agreement(self, traits: Traits) -> u32 {
        let Self(all, any) = self;
        let settled = TRAITS.saturating_sub((all ^ any).count_ones());
        settled.saturating_sub(2 * ((all & !traits) | (traits & !any)).count_ones())
    }
}
