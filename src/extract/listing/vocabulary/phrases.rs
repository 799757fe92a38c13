//! Finds known phrases in a text. Most begin a word, so they are looked up by their first bytes
//! where a word starts, which is several times quicker than an automaton's pass over every byte.

use std::ops::Range;

use rustc_hash::FxHashMap;

use super::{Found, Senses, is_spaced_letter};

/// Phrases are filed under this many bytes: three Latin letters, or one kanji.
const KEY_BYTES: usize = 3;
const FILTER_BITS: u32 = 12;

pub(super) struct Phrases {
    /// In the order of their keys.
    all: Vec<Phrase>,
    by_key: FxHashMap<u32, Range<usize>>,
    /// Marks the keys of the phrases that may begin inside a word.
    inner_keys: Vec<bool>,
    /// The lengths of the keys that start with each byte, a bit for each.
    key_lengths: [u8; 256],
}

struct Phrase {
    /// With its ASCII in lower case.
    text: String,
    /// Its first bytes as a number, and the bits of it that they fill: most phrases fail on these.
    head: (u64, u64),
    senses: Senses,
    starts_word: bool,
    ends_word: bool,
    /// The idioms that contain it, each with its offset there.
    idioms: Vec<(usize, String)>,
}

impl Phrases {
    pub fn of<'a>(entries: impl Iterator<Item = (&'a str, Senses)>) -> Self {
        let mut spellings: FxHashMap<String, Senses> = FxHashMap::default();
        for (phrase, senses) in entries {
            // Only ASCII is compared without regard to case.
            let has_case = phrase.contains(|c: char| !c.is_ascii() && is_spaced_letter(c));
            let upper = has_case.then(|| phrase.to_uppercase());
            for spelling in upper.as_deref().into_iter().chain([phrase]) {
                let known = spellings.entry(spelling.to_ascii_lowercase()).or_default();
                *known = *known | senses;
            }
        }
        let idioms: Vec<_> =
            spellings.iter().filter(|(_, senses)| senses.has(Senses::IDIOM)).collect();
        let phrase = |(written, &senses): (&String, &Senses)| {
            let text = written.trim_matches('*');
            let longer =
                idioms.iter().filter(|(idiom, _)| idiom.len() > text.len() && idiom.contains(text));
            Phrase {
                idioms: longer
                    .filter_map(|(idiom, _)| Some((idiom.find(text)?, (*idiom).clone())))
                    .collect(),
                starts_word: written.starts_with(is_spaced_letter),
                ends_word: written.ends_with(is_spaced_letter),
                text: text.to_owned(),
                head: (head(text.as_bytes()), u64::MAX >> (64 - 8 * text.len().clamp(1, 8))),
                senses,
            }
        };
        let mut all: Vec<Phrase> =
            spellings.iter().map(phrase).filter(|phrase| !phrase.text.is_empty()).collect();
        all.sort_unstable_by(|a, b| {
            (a.key(), &a.text, a.starts_word, a.ends_word).cmp(&(
                b.key(),
                &b.text,
                b.starts_word,
                b.ends_word,
            ))
        });
        let mut phrases = Self {
            all: Vec::new(),
            by_key: FxHashMap::default(),
            inner_keys: vec![false; 1 << FILTER_BITS],
            key_lengths: [0; 256],
        };
        for (index, phrase) in all.iter().enumerate() {
            phrases.by_key.entry(phrase.key()).or_insert(index..index).end = index + 1;
            phrases.inner_keys[filter_place(phrase.key())] |=
                !phrase.starts_word && phrase.text.starts_with(is_spaced_letter);
            phrases.key_lengths[usize::from(phrase.text.as_bytes()[0])] |=
                1 << phrase.text.len().min(KEY_BYTES);
        }
        Self { all, ..phrases }
    }

    /// Tells of every phrase in a text, word by word.
    pub fn each(&self, text: &str, mut found: impl FnMut(Found)) {
        let bytes = text.as_bytes();
        let mut previous = ' ';
        for (at, c) in text.char_indices() {
            let is_inner = is_inside_word(previous, c);
            previous = c;
            let lengths = match bytes[at..].first_chunk::<KEY_BYTES>() {
                _ if !is_inner => self.key_lengths[usize::from(bytes[at].to_ascii_lowercase())],
                Some(start) if self.inner_keys[filter_place(key(start))] => 1 << KEY_BYTES,
                _ => continue,
            };
            if lengths == 0 {
                continue;
            }
            let ahead = head(&bytes[at..]);
            for length in (1..=KEY_BYTES).filter(|length| lengths & 1 << length != 0) {
                let filed =
                    bytes.get(at..at + length).and_then(|start| self.by_key.get(&key(start)));
                for phrase in filed.map_or(&[][..], |filed| &self.all[filed.clone()]) {
                    if ahead & phrase.head.1 == phrase.head.0
                        && !(is_inner && phrase.starts_word)
                        && phrase.is_at(text, at)
                    {
                        found(Found {
                            span: whole_words(text, at..at + phrase.text.len()),
                            senses: phrase.senses,
                        });
                    }
                }
            }
        }
    }
}

impl Phrase {
    fn key(&self) -> u32 {
        key(&self.text.as_bytes()[..self.text.len().min(KEY_BYTES)])
    }

    fn is_at(&self, text: &str, at: usize) -> bool {
        let stands = |phrase: &str, at: usize| {
            text.as_bytes()
                .get(at..at + phrase.len())
                .is_some_and(|part| part.eq_ignore_ascii_case(phrase.as_bytes()))
        };
        let runs_on = || {
            let Some((own, after)) = text.split_at_checked(at + self.text.len()) else {
                return true;
            };
            own.chars()
                .next_back()
                .zip(after.chars().next())
                .is_some_and(|(last, next)| is_inside_word(last, next))
        };
        let is_in = |(offset, idiom): &(usize, String)| {
            at.checked_sub(*offset).is_some_and(|start| stands(idiom, start))
        };
        stands(&self.text, at) && !(self.ends_word && runs_on()) && !self.idioms.iter().any(is_in)
    }
}

fn key(start: &[u8]) -> u32 {
    start.iter().fold(0, |key, byte| key << 8 | u32::from(byte.to_ascii_lowercase()))
}

/// Up to eight bytes, with the bit set that tells a small ASCII letter from its capital.
fn head(bytes: &[u8]) -> u64 {
    const SMALL: u64 = 0x2020_2020_2020_2020;
    match bytes.first_chunk() {
        Some(eight) => u64::from_le_bytes(*eight) | SMALL,
        None => bytes.iter().rev().fold(0, |head, &byte| head << 8 | u64::from(byte | 0x20)),
    }
}

fn filter_place(key: u32) -> usize {
    (key.wrapping_mul(0x9e37_79b1) >> (u32::BITS - FILTER_BITS)) as usize
}

/// A capital after a small letter starts a word, as in class names.
fn is_inside_word(before: char, after: char) -> bool {
    if before.is_ascii() && after.is_ascii() {
        return after.is_ascii_lowercase() && before.is_ascii_alphabetic()
            || after.is_ascii_uppercase() && before.is_ascii_uppercase();
    }
    is_spaced_letter(after)
        && is_spaced_letter(before)
        && !(after.is_uppercase() && before.is_lowercase())
}

/// A span widened to the ends of its words, but not without bound in a text that has no spaces.
fn whole_words(text: &str, span: Range<usize>) -> Range<usize> {
    const LONGEST_WORD: usize = 40;
    if !text[span.clone()].starts_with(is_spaced_letter) {
        return span;
    }
    let length = |letters: &mut dyn Iterator<Item = char>| -> usize {
        letters.take(LONGEST_WORD).take_while(|&c| is_spaced_letter(c)).map(char::len_utf8).sum()
    };
    span.start - length(&mut text[..span.start].chars().rev())
        ..span.end + length(&mut text[span.end..].chars())
}
