//! What words and class names say about the text that they label. The words are in
//! `data/vocabulary/`; all languages are in play at once, since pages mix them.

use std::{collections::BTreeMap, ops::Range, sync::LazyLock};

use aho_corasick::{AhoCorasick, AhoCorasickKind};

/// For the page's text.
pub(in crate::extract) static WORDS: LazyLock<Vocabulary> = LazyLock::new(|| {
    Vocabulary::of(&[
        include_str!("../../../data/vocabulary/en.txt"),
        include_str!("../../../data/vocabulary/ja.txt"),
        include_str!("../../../data/vocabulary/europe.txt"),
        include_str!("../../../data/vocabulary/zh-ko.txt"),
    ])
});

/// For class names and ids.
pub(in crate::extract) static MARKUP: LazyLock<Vocabulary> =
    LazyLock::new(|| Vocabulary::of(&[include_str!("../../../data/vocabulary/markup.txt")]));

/// A set of senses.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(in crate::extract) struct Senses(u64);

macro_rules! senses {
    ($($(#[$doc:meta])* $sense:ident = $name:literal,)*) => {
        #[allow(non_camel_case_types, clippy::upper_case_acronyms)]
        enum Bit { $($sense,)* }

        impl Senses {
            $($(#[$doc])* pub const $sense: Self = Self(1 << Bit::$sense as u32);)*

            fn named(name: &str) -> Option<Self> {
                match name {
                    $($name => Some(Self::$sense),)*
                    _ => None,
                }
            }
        }
    };
}

senses! {
    /// Labels the date of a post or an edit.
    POSTING = "posting",
    /// Labels a deadline, a sale, a closed day or a date given up.
    NOT_EVENT = "not-event",
    ENDING = "ending",
    DOORS = "doors",
    /// Heads a list of things other than events.
    NEWS = "news",
    /// A paper or recording that belongs to an event.
    DOCUMENT = "document",
    /// A paper that is dated but belongs to no event.
    REPORT = "report",
    EVENT = "event",
    /// Heads a list without naming what is in it.
    LISTING = "listing",
    /// Says when or where the events of a list take place.
    HELD = "held",
    TITLE_LABEL = "title-label",
    SUBTITLE = "subtitle",
    PLACE_LABEL = "place-label",
    TIME_LABEL = "time-label",
    DATE_LABEL = "date-label",
    PRICE_LABEL = "price-label",
    DESCRIPTION_LABEL = "description-label",
    OTHER_LABEL = "other-label",
    /// Part of a place's name.
    PLACE = "place",
    /// Part of an address, after a house number.
    STREET = "street",
    /// Leads from a date to a place.
    AT = "at",
    /// Says nothing of which event this is: "Read more".
    FILLER = "filler",
    /// Articles, particles and units.
    SMALL = "small",
    /// Seldom found outside a full sentence.
SENTENCE = "sentence",
BADGE = "badge",
    CANCELLED = "cancelled",
    POSTPONED = "postponed",
    /// Makes a cancellation a possibility or a thing of the past.
    CONDITION = "condition",
    NAVIGATION = "navigation",
    ASIDE = "aside",
    FOOTER = "footer",
    HIDDEN = "hidden",
/// Heads a section without being a heading element.
HEADER = "header",
    /// Leads from a date given up to the new one.
    MOVED = "moved",
    /// Stands where a title or a place is still to come.
    UNKNOWN = "unknown",
    /// Counts the events of a series.
    ORDINAL = "ordinal",
    /// The words within this phrase lack their usual senses: "closed session".
    IDIOM = "idiom",
}

impl Senses {
    pub const NONE: Self = Self(0);
    pub const STATUS: Self = Self::CANCELLED.or(Self::POSTPONED);
    pub const LABEL: Self = (Self::TITLE_LABEL.or(Self::PLACE_LABEL).or(Self::TIME_LABEL))
        .or(Self::DATE_LABEL.or(Self::PRICE_LABEL).or(Self::DESCRIPTION_LABEL))
        .or(Self::OTHER_LABEL);
    /// Words that cannot make a title by themselves.
    pub const FURNITURE: Self =
        Self::FILLER.or(Self::SMALL).or(Self::DOCUMENT).or(Self::BADGE).or(Self::STATUS);

    pub const fn or(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }

    pub const fn within(self, other: Self) -> Self {
        Self(self.0 & other.0)
    }

    pub const fn without(self, other: Self) -> Self {
        Self(self.0 & !other.0)
    }

    /// Whether any of the other's senses is among these.
    pub fn has(self, other: Self) -> bool {
        self.0 & other.0 != 0
    }
}

impl std::ops::BitOr for Senses {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        self.or(other)
    }
}

pub(in crate::extract) struct Vocabulary {
    automaton: Option<AhoCorasick>,
    phrases: Vec<Phrase>,
}

struct Phrase {
    senses: Senses,
    starts_word: bool,
    ends_word: bool,
    /// The idioms that contain it, each with its offset there.
    idioms: Vec<(usize, String)>,
}

/// A phrase found in a text.
pub(in crate::extract) struct Found {
    pub span: Range<usize>,
    pub senses: Senses,
}

impl Vocabulary {
    fn of(files: &[&str]) -> Self {
        let mut entries: BTreeMap<String, Senses> = BTreeMap::new();
        for (senses, list) in files.iter().flat_map(|file| lists(file)) {
            for phrase in list.split(", ") {
                // The automaton ignores case only in ASCII.
                for spelling in [phrase.to_owned(), phrase.to_uppercase()] {
                    let entry = entries.entry(spelling.to_ascii_lowercase()).or_default();
                    *entry = *entry | senses.unwrap_or_default();
                }
            }
        }
        let automaton = AhoCorasick::builder()
            .ascii_case_insensitive(true)
            .kind(Some(AhoCorasickKind::ContiguousNFA))
            .build(entries.keys().map(|phrase| phrase.trim_matches('*')));
        let idioms: Vec<_> =
            entries.iter().filter(|(_, senses)| senses.has(Senses::IDIOM)).collect();
        let idioms_around = |phrase: &str| {
            let longer = idioms.iter().filter(|(idiom, _)| idiom.len() > phrase.len());
            longer.filter_map(|(idiom, _)| Some((idiom.find(phrase)?, (*idiom).clone()))).collect()
        };
        let phrases = entries.iter().map(|(phrase, &senses)| Phrase {
            senses,
            starts_word: phrase.starts_with(is_spaced_letter),
            ends_word: phrase.ends_with(is_spaced_letter),
            idioms: idioms_around(phrase.trim_matches('*')),
        });
        Self { automaton: automaton.ok(), phrases: phrases.collect() }
    }

    /// Every phrase in a text, ordered by where it ends. A starred one covers its whole word.
    pub fn find<'a>(&'a self, text: &'a str) -> impl Iterator<Item = Found> + 'a {
        let matches = self.automaton.iter().flat_map(move |all| all.find_overlapping_iter(text));
        matches.filter_map(move |found| {
            let phrase = &self.phrases[found.pattern()];
            let (before, after) = (&text[..found.start()], &text[found.end()..]);
            let is_in = |(offset, idiom): &(usize, String)| {
                let around = found
                    .start()
                    .checked_sub(*offset)
                    .and_then(|start| text.get(start..start + idiom.len()));
                around.is_some_and(|around| around.eq_ignore_ascii_case(idiom))
            };
            if phrase.idioms.iter().any(is_in)
                || (phrase.starts_word && is_inside_word(before, &text[found.start()..]))
                || (phrase.ends_word && is_inside_word(&text[..found.end()], after))
            {
                return None;
            }
            let mut span = found.range();
            if text[span.clone()].starts_with(is_spaced_letter) {
                span.start = before.trim_end_matches(is_spaced_letter).len();
                span.end = text.len() - after.trim_start_matches(is_spaced_letter).len();
            }
            Some(Found { span, senses: phrase.senses })
        })
    }

    pub fn senses(&self, text: &str) -> Senses {
        self.find(text).fold(Senses::NONE, |senses, found| senses | found.senses)
    }

    /// How many letters of a text lie outside the phrases that have one of some senses.
    pub fn letters_besides(&self, text: &str, senses: Senses) -> usize {
        let mut covered = vec![false; text.len()];
        for found in self.find(text).filter(|found| found.senses.has(senses)) {
            covered[found.span].fill(true);
        }
        text.char_indices().filter(|&(at, c)| c.is_alphabetic() && !covered[at]).count()
    }

    /// The senses of a text that consists of phrases with some senses and small words alone.
    pub fn wholly(&self, text: &str, senses: Senses) -> Senses {
        const LONGEST_LABEL: usize = 60;
        let is_whole =
            text.len() <= LONGEST_LABEL && self.letters_besides(text, senses | Senses::SMALL) == 0;
        if is_whole { self.senses(text).within(senses) } else { Senses::NONE }
    }
}

fn lists(file: &str) -> impl Iterator<Item = (Option<Senses>, &str)> {
    let lines = file.lines().filter(|line| !line.starts_with('#'));
    lines.filter_map(|line| line.split_once(": ")).map(|(name, list)| (Senses::named(name), list))
}

/// A capital after a small letter starts a word, as in class names.
fn is_inside_word(before: &str, after: &str) -> bool {
    before.ends_with(is_spaced_letter)
        && after.starts_with(is_spaced_letter)
        && !(before.ends_with(char::is_lowercase) && after.starts_with(char::is_uppercase))
}

/// A letter of a script that puts spaces between its words.
pub(in crate::extract) fn is_spaced_letter(c: char) -> bool {
    c < '\u{1100}' && c.is_alphabetic()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_list_has_a_known_sense() {
        let folder = concat!(env!("CARGO_MANIFEST_DIR"), "/data/vocabulary");
        for entry in std::fs::read_dir(folder).unwrap() {
            for (senses, list) in lists(&std::fs::read_to_string(entry.unwrap().path()).unwrap()) {
                assert!(senses.is_some(), "{list}");
            }
        }
    }

    #[test]
    fn phrases_match_whole_words_in_any_case_and_anywhere_in_japanese() {
        assert!(WORDS.senses("FÄLLT AUS!").has(Senses::CANCELLED));
        assert!(WORDS.senses("雨天中止です").has(Senses::CANCELLED));
        assert!(WORDS.senses("Großer Festsaal").has(Senses::PLACE));
        assert!(!WORDS.senses("Duet").has(Senses::NOT_EVENT));
        assert_eq!(WORDS.letters_besides("View the Agenda (PDF)", Senses::FURNITURE), 0);
    }
}
