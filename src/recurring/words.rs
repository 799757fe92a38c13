//! The words that say what a rule on a page is about, from `data/recurrence/pages.txt`.

use std::{ops::Range, sync::LazyLock};

use crate::folding::is_kana_or_kanji;

const FILE: &str = include_str!("../../data/recurrence/pages.txt");
const LONGEST_PHRASE: usize = 60;

/// Each is loaded when it is first used, which is only after a rule has been found.
macro_rules! lists {
    ($($name:ident $key:literal)*) => {
        $(pub(super) static $name: LazyLock<WordList> = LazyLock::new(|| WordList::of($key));)*
    };
}

lists! {
    EVENT "event"  SCHEDULE "schedule"  HOURS "hours"  NO_EVENT "no event"  IDIOM "idiom"
    TERM "term"  MEETS "meets"  ENDED "ended"  WEEKDAY_LABEL "weekday label"  WEEK_LABEL "week label"
    VERB "verb"  SENTENCE "sentence"  GENERIC "generic"  SMALL "small"
    PLACE_LABEL "place label"  PLACE_LEAD "place lead"  PLACE_NOUN "place noun"  PLACE_END "place end"
}

/// Words and phrases as the file writes them, by their first letter and then the longest first.
pub(super) struct WordList(Vec<(char, &'static str)>);

impl WordList {
    fn of(key: &str) -> Self {
        let lines = FILE.lines().filter_map(|line| line.strip_prefix(key)?.strip_prefix(": "));
        let words = lines.flat_map(|line| line.split(", "));
        let mut words: Vec<_> =
            words.filter_map(|word| Some((word.chars().find(|c| *c != '*')?, word))).collect();
        words.sort_unstable_by_key(|(first, word)| (*first, std::cmp::Reverse(word.len())));
        Self(words)
    }

    /// Where its words stand in a text, from the left.
    pub fn find<'a>(&'a self, text: &'a str) -> impl Iterator<Item = Range<usize>> + 'a {
        let mut taken = 0;
        text.char_indices().filter_map(move |(at, c)| {
            let first = Some(lower(c)).filter(|_| at >= taken)?;
            let words = &self.0[self.0.partition_point(|(other, _)| *other < first)..];
            let mut words = words.iter().take_while(|(other, _)| *other == first);
            let found = words.find_map(|(_, word)| match_at(word, text, at))?;
            Some(found.start.max(std::mem::replace(&mut taken, found.end))..found.end)
        })
    }

    pub fn is_in(&self, text: &str) -> bool {
        self.find(text).next().is_some()
    }

    /// As [`Self::is_in`], but not within an idiom such as "open mic".
    pub fn is_meant_in(&self, text: &str) -> bool {
        self.is_in(text) && IDIOM.split(text).into_iter().any(|part| self.is_in(part))
    }

    pub fn is_all_of(&self, text: &str) -> bool {
        text.len() <= LONGEST_PHRASE && self.find(text).next() == Some(0..text.len())
    }

    /// What stands between its words.
    pub fn split<'t>(&self, text: &'t str) -> Vec<&'t str> {
        let mut from = 0;
        let stops = self.find(text).chain(std::iter::once(text.len()..text.len()));
        stops.map(|word| &text[std::mem::replace(&mut from, word.end)..word.start]).collect()
    }
}

fn match_at(word: &str, text: &str, at: usize) -> Option<Range<usize>> {
    let letters = word.trim_matches(['*', '$']);
    // A label of two kanji is often spaced to the width of its neighbours: 場　所.
    let is_spaced = letters.len() == 6
        && text.get(at + 3..).is_some_and(|it| it.starts_with(' '))
        && letters.starts_with(is_kana_or_kanji);
    let end = at + letters.len() + usize::from(is_spaced);
    let is_same =
        |it: &&str| it.chars().filter(|c| !is_spaced || *c != ' ').map(lower).eq(letters.chars());
    let written = text.get(at..end).filter(is_same)?;
    // How far the text's word goes on at either side. Japanese has no spaces, and so no such edges.
    let before = at - text[..at].trim_end_matches(is_in_word).len();
    let after = text.len() - end - text[end..].trim_start_matches(is_in_word).len();
    let before = if written.starts_with(is_in_word) { before } else { 0 };
    let after = if written.ends_with(is_in_word) { after } else { 0 };
    let fits = (before == 0 || word.starts_with('*'))
        && (after == 0 || word.ends_with('*'))
        && (end == text.len() || !word.ends_with('$'));
    fits.then_some(at - before..end + after)
}

fn is_in_word(c: char) -> bool {
    c.is_alphanumeric() && !is_kana_or_kanji(c)
}

fn lower(c: char) -> char {
    c.to_lowercase().next().unwrap_or(c)
}
