//! The words that listings use all the time. Any other word is rare, and says more.
//!
//! Rarity comes from lists and not from counts in the database: counts change with every crawl,
//! and an unrelated site could then merge or split events that it never mentions.

use std::sync::LazyLock;

use rustc_hash::{FxHashMap, FxHashSet};
use xxhash_rust::xxh3::xxh3_64;

use super::spelling::{is_unspaced, singular};
use crate::folding::levelled;

const LISTS: [&str; 2] =
    [include_str!("../../data/merging/en.txt"), include_str!("../../data/merging/ja.txt")];

pub(super) static LEXICON: LazyLock<Lexicon> = LazyLock::new(Lexicon::read);

/// `data/merging/en.txt` explains the kinds that it lists.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum WordKind {
    Filler,
    /// Fillers that end the name of the main act, and that come just before it.
    Billing,
    Presenter,
    /// A filler that announces a new start.
    Retimed,
    Common,
    Doors,
    /// One of a set of alternatives, such as JV and varsity; the number names the set.
    Contrast(u8),
    Aside,
    Extra,
    Routine,
    Building,
    Room,
    /// Says that a place is no venue.
    Nowhere,
    Street,
    /// A number or a lone letter.
    Label,
    Rare,
}

impl WordKind {
    /// Years are alternatives too: the class of 2005 is not the class of 2006.
    pub(super) const YEAR: Self = Self::Contrast(0);
}

#[derive(Default)]
pub(super) struct Lexicon {
    kinds: FxHashMap<String, WordKind>,
    spellings: FxHashMap<String, String>,
    /// The hashes of the words for a town's seat, and for what may be a room. They also have a kind.
    pub seats: FxHashSet<u64>,
    pub inner: FxHashSet<u64>,
    pub markers: MarkerWords,
    /// Two words, and the one that they are read as.
    phrases: Vec<[String; 3]>,
    /// For scripts without spaces: the length in bytes of the longest word that starts so.
    longest: FxHashMap<char, usize>,
}

/// The words that show how to read a number or an address. The lists explain each.
#[derive(Default)]
pub(super) struct MarkerWords {
    pub time_units: Vec<String>,
    pub number_endings: Vec<String>,
    pub before_minutes: Vec<String>,
    pub after_hour: Vec<String>,
    /// With a space on each side.
    pub before_venue: Vec<String>,
    pub numerals: Vec<char>,
    pub before_count: Vec<char>,
    pub counters: Vec<char>,
    pub municipalities: Vec<char>,
    pub districts: Vec<char>,
    pub blocks: Vec<char>,
}

impl MarkerWords {
    fn add(&mut self, name: &str, line: &str) {
        let (words, signs) =
            (line.split(' ').map(String::from), line.chars().filter(|&c| c != ' '));
        match name {
            "time unit" => self.time_units.extend(words),
            "number ending" => self.number_endings.extend(words),
            "before minutes" => self.before_minutes.extend(words),
            "after hour" => self.after_hour.extend(words),
            "before venue" => self.before_venue.extend(words.map(|word| format!(" {word} "))),
            "numeral" => self.numerals.extend(signs),
            "before count" => self.before_count.extend(signs),
            "counter" => self.counters.extend(signs),
            "municipality" => self.municipalities.extend(signs),
            "district" => self.districts.extend(signs),
            "block" => self.blocks.extend(signs),
            _ => {}
        }
    }
}

impl Lexicon {
    fn read() -> Self {
        let mut lexicon = Self::default();
        let mut contrasts = 0;
        let lines = LISTS.iter().flat_map(|list| list.lines());
        for (name, words) in lines.filter_map(|line| line.split_once(": ")) {
            let kind = match name {
                "filler" => WordKind::Filler,
                "billing" => WordKind::Billing,
                "presenter" => WordKind::Presenter,
                "retimed" => WordKind::Retimed,
                "common" | "same" => WordKind::Common,
                "doors" => WordKind::Doors,
                "nowhere" => WordKind::Nowhere,
                "seat" | "inner" => {
                    let set = if name == "seat" { &mut lexicon.seats } else { &mut lexicon.inner };
                    set.extend(levelled(words).split(' ').map(|word| xxh3_64(word.as_bytes())));
                    continue;
                }
                "aside" => WordKind::Aside,
                "extra" => WordKind::Extra,
                "routine" => WordKind::Routine,
                "building" => WordKind::Building,
                "room" => WordKind::Room,
                "street" => WordKind::Street,
                "contrast" => {
                    contrasts += 1;
                    WordKind::Contrast(contrasts)
                }
                _ => {
                    lexicon.markers.add(name, words);
                    continue;
                }
            };
            levelled(words).split(' ').for_each(|entry| lexicon.add(entry, kind));
        }
        lexicon
    }

    fn add(&mut self, entry: &str, kind: WordKind) {
        let (word, meaning) = entry.split_once('=').unwrap_or((entry, ""));
        if let Some(first) = word.chars().next().filter(|&first| is_unspaced(first)) {
            let longest = self.longest.entry(first).or_default();
            *longest = word.len().max(*longest);
        }
        if let Some((first, second)) = word.split_once('+') {
            self.phrases.push([first, second, meaning].map(String::from));
        } else if meaning.is_empty() {
            self.kinds.entry(singular(word).to_owned()).or_insert(kind);
        } else {
            self.spellings.insert(singular(word).to_owned(), meaning.to_owned());
        }
    }

    /// A word's usual spelling, and its kind if it is listed.
    pub(super) fn look_up<'a>(&'a self, word: &'a str) -> (&'a str, Option<WordKind>) {
        if let Some(&kind) = self.kinds.get(word) {
            return (word, Some(kind));
        }
        match self.spellings.get(word) {
            Some(usual) => (usual, self.kinds.get(usual).copied()),
            None => (word, None),
        }
    }

    /// The one word for a word and the next, and the text after both.
    pub(super) fn phrase<'a>(&self, word: &str, rest: &'a str) -> Option<(&str, &'a str)> {
        let mut phrases = self.phrases.iter().filter(|[first, ..]| first == word);
        phrases.find_map(|[_, second, meaning]| {
            let after = rest.trim_start().strip_prefix(second)?;
            (!after.starts_with(char::is_alphabetic)).then_some((&**meaning, after))
        })
    }

    /// The longest listed word that a text without spaces starts with.
    pub(super) fn word_at<'a>(&self, text: &'a str) -> Option<&'a str> {
        let longest = *self.longest.get(&text.chars().next()?)?;
        let mut prefixes = (1..=longest).rev().filter_map(|end| text.get(..end));
        prefixes.find(|word| self.kinds.contains_key(*word) || self.spellings.contains_key(*word))
    }
}
