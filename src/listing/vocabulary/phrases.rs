//! Finds known phrases in a text. Most begin a word, so they are looked up in a trie where a word
//! starts, which is several times quicker than an automaton's pass over every byte.

use std::{collections::BTreeMap, ops::Range};

use crawdad::Trie;

use super::{Found, Senses, is_spaced_letter};

/// A phrase that may begin inside a word has at least this many bytes.
const OPENING_BYTES: usize = 3;
const OPENING_BITS: usize = 5;

pub(super) struct Phrases {
    /// Gives places in `all`.
    trie: Option<Trie>,
    all: Vec<KnownPhrase>,
    /// Marks the openings of the phrases that may begin inside a word.
    inner_openings: Vec<bool>,
}

#[derive(Default)]
struct KnownPhrase {
    bytes: usize,
    /// What it means, by whether it begins inside a word and whether it ends inside one.
    senses: [[Senses; 2]; 2],
    /// The idioms that contain it, each with its offset there.
    idioms: Vec<(usize, String)>,
}

impl Phrases {
    pub fn of<'a>(entries: impl Iterator<Item = (&'a str, Senses)>) -> Self {
        let mut phrases: BTreeMap<String, KnownPhrase> = BTreeMap::new();
        let mut inner_openings = vec![false; 1 << (OPENING_BYTES * OPENING_BITS)];
        let mut idioms = Vec::new();
        for (written, senses) in entries {
            // Only ASCII is compared without regard to case.
            let has_case = written.contains(|c: char| !c.is_ascii() && is_spaced_letter(c));
            let upper = has_case.then(|| written.to_uppercase());
            for written in upper.as_deref().into_iter().chain([written]) {
                let text = written.trim_matches('*').to_ascii_lowercase();
                let is_open = |edge: Option<char>| usize::from(!edge.is_some_and(is_spaced_letter));
                let (starts, ends) = (written.chars().next(), written.chars().next_back());
                if let Some(opening) = opening(text.as_bytes()).filter(|_| starts == Some('*')) {
                    inner_openings[opening] = true;
                }
                idioms.extend(senses.has(Senses::IDIOM).then(|| text.clone()));
                let bytes = text.len();
                let phrase =
                    phrases.entry(text).or_insert(KnownPhrase { bytes, ..KnownPhrase::default() });
                for by_end in &mut phrase.senses[..=is_open(starts)] {
                    by_end[..=is_open(ends)].iter_mut().for_each(|own| *own = *own | senses);
                }
            }
        }
        phrases.remove("");
        let trie = Trie::from_keys(phrases.keys()).ok();
        let mut all: Vec<KnownPhrase> = phrases.into_values().collect();
        for idiom in &idioms {
            for (at, _) in idiom.char_indices() {
                let parts = trie.iter().flat_map(|it| it.common_prefix_search(idiom[at..].chars()));
                for (part, _) in parts {
                    let part = &mut all[part as usize];
                    part.idioms.extend((part.bytes < idiom.len()).then(|| (at, idiom.clone())));
                }
            }
        }
        Self { trie, all, inner_openings }
    }

    /// Tells of every phrase in a text, word by word, for as long as `goes_on` from a word's start.
    pub fn each<S>(
        &self,
        text: &str,
        state: &mut S,
        goes_on: impl Fn(&mut S, usize) -> bool,
        found: impl Fn(&mut S, Found),
    ) {
        let Some(trie) = &self.trie else { return };
        let mut previous = ' ';
        for (at, c) in text.char_indices() {
            let is_inner = is_inside_word(std::mem::replace(&mut previous, c), c);
            let may_open = match is_inner {
                true => opening(&text.as_bytes()[at..]).is_some_and(|it| self.inner_openings[it]),
                false => c != ' ',
            };
            if !may_open {
                continue;
            }
            if !is_inner && !goes_on(state, at) {
                return;
            }
            let ahead = text[at..].chars().map(|c| c.to_ascii_lowercase());
            for (index, _) in trie.common_prefix_search(ahead) {
                let phrase = &self.all[index as usize];
                let senses = phrase.senses_at(text, at, is_inner);
                if senses != Senses::NONE {
                    found(state, Found { span: at..at + phrase.bytes, senses });
                }
            }
        }
    }
}

impl KnownPhrase {
    fn senses_at(&self, text: &str, at: usize, is_inner: bool) -> Senses {
        let runs_on = text.split_at_checked(at + self.bytes).is_some_and(|(own, after)| {
            let edge = own.chars().next_back().zip(after.chars().next());
            edge.is_some_and(|(last, next)| is_inside_word(last, next))
        });
        let is_in = |(offset, idiom): &(usize, String)| {
            let around = at.checked_sub(*offset).map(|start| start..start + idiom.len());
            let around = around.and_then(|around| text.as_bytes().get(around));
            around.is_some_and(|around| around.eq_ignore_ascii_case(idiom.as_bytes()))
        };
        match self.senses[usize::from(is_inner)][usize::from(runs_on)] {
            senses if senses == Senses::NONE || self.idioms.iter().any(is_in) => Senses::NONE,
            senses => senses,
        }
    }
}

/// The first bytes of a text as a small number, which is the same in either case.
fn opening(bytes: &[u8]) -> Option<usize> {
    let low_bits = |byte: &u8| usize::from(*byte) % (1 << OPENING_BITS);
    let first = bytes.first_chunk::<OPENING_BYTES>()?;
    Some(first.iter().fold(0, |opening, byte| opening << OPENING_BITS | low_bits(byte)))
}

/// A capital after a small letter starts a word, as in class names.
#[inline]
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
pub(super) fn whole_words(text: &str, span: Range<usize>) -> Range<usize> {
    fn length(letters: impl Iterator<Item = char>) -> usize {
        const LONGEST_WORD: usize = 40;
        letters.take(LONGEST_WORD).take_while(|&c| is_spaced_letter(c)).map(char::len_utf8).sum()
    }
    if !text[span.clone()].starts_with(is_spaced_letter) {
        return span;
    }
    span.start - length(text[..span.start].chars().rev())
        ..span.end + length(text[span.end..].chars())
}
