//! The constant label and unit that share a text with a value.

use std::ops::Range;

use serde::{Deserialize, Serialize};

use super::words::{is_digit, is_word_boundary};

/// The words with which all of a variable's texts begin and end.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(super) struct Affixes {
    #[serde(skip_serializing_if = "String::is_empty")]
    pub label: String,
    #[serde(skip_serializing_if = "String::is_empty")]
    pub unit: String,
}

impl Affixes {
    pub fn between(one: &str, other: &str) -> Self {
        let label = shared_label(one, other);
        let unit = shared_unit(&one[label.len()..], &other[label.len()..]);
        // A full stop, or a bracket that the value opened, is no unit.
        let count = |signs: [char; 2]| label.matches(signs).count() + unit.matches(signs).count();
        let is_unit = !matches!(unit, "." | "。") && count([')', '）']) <= count(['(', '（']);
        Self { label: label.into(), unit: if is_unit { unit.into() } else { String::new() } }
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
        // Comparing with an empty string is a call to `memcmp`, and a surprisingly slow one.
        text.len() >= self.label.len() + self.unit.len()
            && (self.label.is_empty() || text.starts_with(&self.label))
            && (self.unit.is_empty() || text.ends_with(&self.unit))
    }

    pub fn is_empty(&self) -> bool {
        self.label.is_empty() && self.unit.is_empty()
    }

    /// A label such as "Venue:" names its value; other shared words may be shared by chance.
    pub fn names_value(&self) -> bool {
        self.label.contains(is_separator)
    }
}

/// The start that two texts share, without what belongs to the value: words after a separator (the
/// "The" of "Venue: The …") and numbers ("2027/3/…"). A number before a separator ("ISBN-13: …") stays.
fn shared_label<'a>(one: &'a str, other: &str) -> &'a str {
    let same = one.bytes().zip(other.bytes()).take_while(|(a, b)| a == b).count();
    let end = (0..=same).rfind(|&at| is_word_boundary(one, at) && is_word_boundary(other, at));
    let shared = &one[..end.unwrap_or(0)];
    let is_in_time = |at: usize| one[..at].ends_with(is_digit) && !shared[at..].starts_with(": ");
    let mut separators = shared.rmatch_indices(is_separator).map(|(at, _)| at);
    let value = match separators.find(|&at| !is_in_time(at)) {
        Some(separator) => shared[separator..].find(char::is_alphanumeric).map(|at| separator + at),
        None => shared.find(is_digit),
    };
    &shared[..value.unwrap_or(shared.len())]
}

/// The end that two texts share, without what belongs to the value: words before a bar (the "Night"
/// of "… Night | Studio 54") and numbers (the "00" of "…:00 pm").
fn shared_unit<'a>(one: &'a str, other: &str) -> &'a str {
    let same = one.bytes().rev().zip(other.bytes().rev()).take_while(|(a, b)| a == b).count();
    let is_boundary = |text: &str, length: usize| is_word_boundary(text, text.len() - length);
    let length = (0..=same).rfind(|&length| is_boundary(one, length) && is_boundary(other, length));
    let shared = &one[one.len() - length.unwrap_or(0)..];
    let value = match shared.split_once(['|', '｜']) {
        Some((before, _)) => before.trim_end(),
        None => shared.trim_end_matches(|c| !is_digit(c)),
    };
    &shared[value.len()..]
}

/// A sign that ends a label.
fn is_separator(c: char) -> bool {
    matches!(c, ':' | '：' | '】' | '|' | '｜')
}
