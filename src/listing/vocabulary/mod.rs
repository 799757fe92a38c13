//! What words and class names say about the text that they label. The words are in
//! `data/vocabulary/`; all languages are in play at once, since pages mix them.
//!
//! `senses("Venue hire")` has `PLACE_LABEL`, since one of its words does. `wholly("Venue hire",
//! PLACE_LABEL)` does not, since another word is left over. `covers` asks whether none is.

mod forms;
mod phrases;
mod senses;

use std::{ops::Range, sync::LazyLock};

use rustc_hash::FxHashSet;
use smallvec::SmallVec;

pub(super) use self::forms::{
    ends_in_place, has_address, has_money, is_name, is_town, names_person,
};
use self::phrases::{Phrases, whole_words};
pub(crate) use self::senses::Senses;
use crate::folding::is_kana_or_kanji;

/// For the page's text.
pub(crate) static WORDS: LazyLock<Vocabulary> = LazyLock::new(|| {
    Vocabulary::of(&[
        include_str!("../../../data/vocabulary/en.txt"),
        include_str!("../../../data/vocabulary/ja.txt"),
        include_str!("../../../data/vocabulary/europe.txt"),
        include_str!("../../../data/vocabulary/zh-ko.txt"),
    ])
});

/// For class names and ids.
pub(crate) static MARKUP: LazyLock<Vocabulary> =
    LazyLock::new(|| Vocabulary::of(&[include_str!("../../../data/vocabulary/markup.txt")]));

static TOWNS: LazyLock<FxHashSet<&str>> = LazyLock::new(|| {
    let lines = include_str!("../../../data/towns.txt").lines();
    lines.filter(|line| !line.starts_with('#')).flat_map(|line| line.split(", ")).collect()
});

pub(crate) struct Vocabulary {
    phrases: Phrases,
}

/// A phrase found in a text.
pub(crate) struct Found {
    pub span: Range<usize>,
    pub senses: Senses,
}

impl Vocabulary {
    fn of(files: &[&str]) -> Self {
        let lists = files.iter().flat_map(|file| lists(file));
        let entries = lists.flat_map(|(senses, list)| {
            list.split(", ").map(move |phrase| (phrase, senses.unwrap_or_default()))
        });
        // Japanese labels are spaced out to one width: "会 場".
        let is_short = |phrase: &str| phrase.len() <= 9 && phrase.chars().all(is_kana_or_kanji);
        let spaced: Vec<(String, Senses)> = (entries.clone())
            .filter(|(phrase, senses)| {
                senses.has(Senses::LABEL | Senses::NOT_EVENT) && is_short(phrase)
            })
            .map(|(phrase, senses)| {
                (phrase.chars().flat_map(|c| [' ', c]).skip(1).collect(), senses)
            })
            .collect();
        let spaced = spaced.iter().map(|(phrase, senses)| (phrase.as_str(), *senses));
        Self { phrases: Phrases::of(entries.chain(spaced)) }
    }

    /// Every phrase in a text, ordered by where it ends. A starred one covers its whole word.
    pub fn find(&self, text: &str) -> impl DoubleEndedIterator<Item = Found> + use<> {
        let mut all = SmallVec::<[Found; 8]>::new();
        let add = |all: &mut SmallVec<_>, Found { span, senses }| {
            all.push(Found { span: whole_words(text, span), senses });
        };
        self.phrases.each(text, &mut all, |_, _| true, add);
        all.sort_by_key(|found| found.span.end);
        all.into_iter()
    }

    /// The longest phrase of some senses that starts at an offset.
    pub fn at(&self, text: &str, offset: usize, senses: Senses) -> Option<Range<usize>> {
        const LONGEST_PHRASE: usize = 30;
        let rest = text.get(offset..text.floor_char_boundary(offset + LONGEST_PHRASE))?;
        let found = self.find(rest).rfind(|it| it.span.start == 0 && it.senses.has(senses))?;
        Some(offset..offset + found.span.end)
    }

    /// The senses of all the phrases in a text.
    pub fn senses(&self, text: &str) -> Senses {
        let mut all = Senses::NONE;
        self.phrases.each(text, &mut all, |_, _| true, |all, found| *all = *all | found.senses);
        all
    }

    /// Whether a text has more letters than so many outside the phrases with one of some senses.
    pub fn says_more(&self, text: &str, senses: Senses, letters: usize) -> bool {
        self.sift(text, senses, letters).letters > letters
    }

    /// Whether all of a text's letters are in phrases that have one of some senses.
    pub fn covers(&self, text: &str, senses: Senses) -> bool {
        !self.says_more(text, senses, 0)
    }

    /// The senses of a text that consists of phrases with some senses and small words alone.
    pub fn wholly(&self, text: &str, senses: Senses) -> Senses {
        const LONGEST_LABEL: usize = 60;
        let sifted =
            (text.len() <= LONGEST_LABEL).then(|| self.sift(text, senses | Senses::SMALL, 0));
        sifted.filter(|it| it.letters == 0).map_or(Senses::NONE, |it| it.senses.within(senses))
    }

    /// Takes out the phrases with some senses, and stops once more than `most` letters are left.
    pub fn sift(&self, text: &str, senses: Senses, most: usize) -> Sifted {
        let pass = |sifted: &mut Sifted, end: usize| {
            let left = text.get(sifted.end..end).unwrap_or_default();
            sifted.letters += left.chars().filter(|&c| is_letter(c)).count();
            sifted.end = sifted.end.max(end);
        };
        let goes_on = |sifted: &mut Sifted, at: usize| {
            // A phrase covers the rest of its word, and so the part before a capital too.
            if !text[..at].ends_with(is_spaced_letter) {
                pass(sifted, at);
            }
            sifted.letters <= most
        };
        let take_out = |sifted: &mut Sifted, found: Found| {
            if found.senses.has(senses) {
                let span = whole_words(text, found.span);
                pass(sifted, span.start);
                (sifted.end, sifted.senses) =
                    (sifted.end.max(span.end), sifted.senses | found.senses);
            }
        };
        let mut sifted = Sifted::default();
        self.phrases.each(text, &mut sifted, goes_on, take_out);
        if sifted.letters <= most {
            pass(&mut sifted, text.len());
        }
        sifted
    }
}

/// The letters that some phrases leave of a text up to an offset, and the senses of those phrases.
#[derive(Default)]
pub(crate) struct Sifted {
    end: usize,
    pub letters: usize,
    senses: Senses,
}

fn lists(file: &str) -> impl Iterator<Item = (Option<Senses>, &str)> + Clone {
    let lines = file.lines().filter(|line| !line.starts_with('#'));
    lines.filter_map(|line| line.split_once(": ")).map(|(name, list)| (Senses::named(name), list))
}

/// As [`char::is_alphabetic`], whose table is slow for Japanese.
pub(crate) fn is_letter(c: char) -> bool {
    is_kana_or_kanji(c) || c.is_alphabetic()
}

/// As [`char::is_numeric`], likewise.
pub(crate) fn is_figure(c: char) -> bool {
    !is_kana_or_kanji(c) && c.is_numeric()
}

/// A letter of a script that puts spaces between its words.
pub(crate) fn is_spaced_letter(c: char) -> bool {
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
        assert!(WORDS.covers("View the Agenda (PDF)", Senses::FURNITURE));
    }
}
