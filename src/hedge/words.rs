//! The words of a text: where a label ends, and what kind of value a text looks like.

use std::ops::Range;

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

fn is_digit(c: char) -> bool {
    Class::of(c) == Class::Digit
}

/// A sign that ends a label.
fn is_separator(c: char) -> bool {
    matches!(c, ':' | '：' | '】' | '|' | '｜')
}

fn is_word_boundary(text: &str, at: usize) -> bool {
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

/// The words with which all of a variable's texts begin and end.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(super) struct Frame {
    #[serde(skip_serializing_if = "String::is_empty")]
    pub label: String,
    #[serde(skip_serializing_if = "String::is_empty")]
    pub unit: String,
}

impl Frame {
    pub fn between(one: &str, other: &str) -> Self {
        let label = shared_label(one, other);
        let unit = shared_unit(&one[label.len()..], &other[label.len()..]);
        Self { label: label.into(), unit: unit.into() }
    }

    /// Keeps only the words that `text` has too.
    pub fn narrow(&mut self, text: &str) {
        let inside = self.inside(text);
        self.label.truncate(inside.start);
        self.unit.drain(..self.unit.len() - (text.len() - inside.end));
    }

    /// What is left of a text without as much of the label and unit as it has.
    pub fn inside(&self, text: &str) -> Range<usize> {
        let start = shared_label(&self.label, text).len();
        start..text.len() - shared_unit(&self.unit, &text[start..]).len()
    }

    pub fn fits(&self, text: &str) -> bool {
        text.strip_prefix(&self.label).is_some_and(|rest| rest.ends_with(&self.unit))
    }

    pub fn is_empty(&self) -> bool {
        self.label.is_empty() && self.unit.is_empty()
    }

    /// A label such as "Venue:" names its value; other shared words may be shared by chance.
    pub fn names_value(&self) -> bool {
        self.label.trim_end().ends_with(is_separator)
    }
}

/// A number is part of the value ("2027/3/…"), unless a separator follows ("ISBN-13: …").
fn shared_label<'a>(one: &'a str, other: &str) -> &'a str {
    let same = one.bytes().zip(other.bytes()).take_while(|(a, b)| a == b).count();
    let end = (0..=same).rfind(|&at| is_word_boundary(one, at) && is_word_boundary(other, at));
    let shared = &one[..end.unwrap_or(0)];
    let is_in_time = |at: usize| one[..at].ends_with(is_digit) && !shared[at..].starts_with(": ");
    let mut separators = shared.rmatch_indices(is_separator).map(|(at, _)| at);
    let named = separators.find(|&at| !is_in_time(at)).unwrap_or(0);
    &shared[..shared[named..].find(is_digit).map_or(shared.len(), |at| named + at)]
}

/// A number is part of the value ("…:00 pm"), unless a separator sets it off ("… | Studio 54").
fn shared_unit<'a>(one: &'a str, other: &str) -> &'a str {
    let same = one.bytes().rev().zip(other.bytes().rev()).take_while(|(a, b)| a == b).count();
    let is_boundary = |text: &str, length: usize| is_word_boundary(text, text.len() - length);
    let length = (0..=same).rfind(|&length| is_boundary(one, length) && is_boundary(other, length));
    let shared = &one[one.len() - length.unwrap_or(0)..];
    let near = shared.split(['|', '｜']).next().unwrap_or(shared);
    &shared[near.trim_end_matches(|c| !is_digit(c)).len()..]
}

/// Traits of a text, one a bit, that tell a date from a price or a title without reading it.
pub(super) type Look = u16;

/// Only this many characters are looked at.
const GLANCE: usize = 24;
pub(super) const TRAITS: u32 = 14;

pub(super) fn look(text: &str) -> Look {
    let (mut length, mut digits, mut look) = (0, 0, 0);
    for c in text.chars().take(GLANCE) {
        length += 1;
        match Class::of(c) {
            Class::Digit => digits += 1,
            Class::Letter => look |= 1,
            Class::Han | Class::Hiragana | Class::Katakana => look |= 1 << 1,
            Class::Sign if matches!(c, ':' | '：') => look |= 1 << 2,
            Class::Sign if matches!(c, '/' | '／' | '-') => look |= 1 << 3,
            Class::Sign if matches!(c, '$' | '£' | '€' | '¥' | '￥') => look |= 1 << 4,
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
    look | others.into_iter().fold(0, |bits, has| bits << 1 | Look::from(has)) << 5
}

/// The traits that all of a variable's texts had, and those that any had.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct Looks(Look, Look);

impl Looks {
    pub fn of(look: Look) -> Self {
        Self(look, look)
    }

    pub fn add(&mut self, look: Look) {
        *self = Self(self.0 & look, self.1 | look);
    }

    /// The settled traits that a text shares, less those that it contradicts.
    pub fn agreement(self, look: Look) -> u32 {
        let Self(all, any) = self;
        let settled = TRAITS.saturating_sub((all ^ any).count_ones());
        settled.saturating_sub(2 * ((all & !look) | (look & !any)).count_ones())
    }
}
