//! What words and class names say about the text that they label. The words are in
//! `data/vocabulary/`; all languages are in play at once, since pages mix them.

mod phrases;
mod senses;

use std::{ops::Range, sync::LazyLock};

use self::phrases::Phrases;
pub(in crate::extract) use self::senses::Senses;
use crate::folding::is_kana_or_kanji;

/// For the page's text.
pub(in crate::extract) static WORDS: LazyLock<Vocabulary> = LazyLock::new(|| {
    Vocabulary::of(&[
        include_str!("../../../../data/vocabulary/en.txt"),
        include_str!("../../../../data/vocabulary/ja.txt"),
        include_str!("../../../../data/vocabulary/europe.txt"),
        include_str!("../../../../data/vocabulary/zh-ko.txt"),
    ])
});

/// For class names and ids.
pub(in crate::extract) static MARKUP: LazyLock<Vocabulary> =
    LazyLock::new(|| Vocabulary::of(&[include_str!("../../../../data/vocabulary/markup.txt")]));

pub(in crate::extract) struct Vocabulary {
    phrases: Phrases,
}

/// A phrase found in a text.
pub(in crate::extract) struct Found {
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
            .filter(|(phrase, senses)| senses.has(Senses::LABEL) && is_short(phrase))
            .map(|(phrase, senses)| {
                (phrase.chars().flat_map(|c| [' ', c]).skip(1).collect(), senses)
            })
            .collect();
        let spaced = spaced.iter().map(|(phrase, senses)| (phrase.as_str(), *senses));
        Self { phrases: Phrases::of(entries.chain(spaced)) }
    }

    /// Every phrase in a text, ordered by where it ends. A starred one covers its whole word.
    pub fn find(&self, text: &str) -> std::vec::IntoIter<Found> {
        let mut all = Vec::new();
        self.phrases.each(text, |found| all.push(found));
        all.sort_by_key(|found| found.span.end);
        all.into_iter()
    }

    pub fn senses(&self, text: &str) -> Senses {
        let mut senses = Senses::NONE;
        self.phrases.each(text, |found| senses = senses | found.senses);
        senses
    }

    /// How many letters of a text lie outside the phrases that have one of some senses.
    pub fn letters_besides(&self, text: &str, senses: Senses) -> usize {
        self.sift(text, senses).0
    }

    /// The senses of a text that consists of phrases with some senses and small words alone.
    pub fn wholly(&self, text: &str, senses: Senses) -> Senses {
        const LONGEST_LABEL: usize = 60;
        if text.len() > LONGEST_LABEL {
            return Senses::NONE;
        }
        match self.sift(text, senses | Senses::SMALL) {
            (0, found) => found.within(senses),
            _ => Senses::NONE,
        }
    }

    /// The number of letters that the phrases with some senses leave, and the senses of those.
    fn sift(&self, text: &str, senses: Senses) -> (usize, Senses) {
        let letters = |span: Range<usize>| {
            text.get(span).unwrap_or_default().chars().filter(|&c| is_letter(c)).count()
        };
        let (mut left, mut covered, mut all) = (0, 0, Senses::NONE);
        self.phrases.each(text, |found| {
            if found.senses.has(senses) {
                left += letters(covered..found.span.start);
                covered = covered.max(found.span.end);
                all = all | found.senses;
            }
        });
        (left + letters(covered..text.len()), all)
    }
}

fn lists(file: &str) -> impl Iterator<Item = (Option<Senses>, &str)> + Clone {
    let lines = file.lines().filter(|line| !line.starts_with('#'));
    lines.filter_map(|line| line.split_once(": ")).map(|(name, list)| (Senses::named(name), list))
}

/// As [`char::is_alphabetic`], whose table is slow for Japanese.
pub(in crate::extract) fn is_letter(c: char) -> bool {
    is_kana_or_kanji(c) || c.is_alphabetic()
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
