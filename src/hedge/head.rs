//! One node as the alignment compares it: hashes of its name, attributes and words.

use xxhash_rust::xxh3::xxh3_64;

use super::{
    Options,
    words::{self, Traits},
};

/// Hashes of one node, leaving out its children. Zero stands for "none".
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) struct Head {
    pub name: u64,
    /// Of a text, or of an element's constant attributes.
    pub content: u64,
    /// A set of class names, hashed to bits.
    pub classes: u64,
    pub id: u32,
    pub first_word: u32,
    pub last_word: u32,
    pub traits: Traits,
}

fn hash(text: &str) -> u64 {
    if text.is_empty() { 0 } else { xxh3_64(text.as_bytes()) }
}

pub(super) fn mix(hash: u64, next: u64) -> u64 {
    let product = u128::from(hash.rotate_left(23) ^ next ^ 1) * 0x9e37_79b9_7f4a_7c15;
    (product >> 64) as u64 ^ product as u64
}

impl Head {
    pub fn of_text(text: &str, options: Options) -> Self {
        let plain = Self { content: hash(text), ..Self::default() };
        if !options.is_extended() {
            return plain;
        }
        Self {
            first_word: hash(words::first_word(text)) as u32,
            last_word: hash(words::last_word(text)) as u32,
            traits: words::traits(text),
            ..plain
        }
    }

    pub fn of_element<'a>(
        name: &str,
        class: &str,
        id: &str,
        attributes: impl Iterator<Item = (&'a str, &'a str)>,
    ) -> Self {
        let bits = |hash: u64| 1 << (hash % 64) | 1 << (hash / 64 % 64);
        Self {
            name: hash(name),
            content: attributes.fold(0, |all, (name, value)| all ^ mix(hash(name), hash(value))),
            classes: class.split_ascii_whitespace().fold(0, |all, class| all | bits(hash(class))),
            id: hash(id) as u32,
            ..Self::default()
        }
    }

    pub fn is_text(&self) -> bool {
        self.name == 0
    }
}

/// What two sets of bits share, as a part of `whole`. Two empty sets are alike.
pub(super) fn overlap(one: u64, other: u64, whole: i64) -> i64 {
    if one == other {
        return whole;
    }
    whole * i64::from((one & other).count_ones()) / i64::from((one | other).count_ones())
}
