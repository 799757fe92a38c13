//! What the words of an unfamiliar key suggest: `MM_MeetingTitle` is about an event, and a title.

use std::{ops::BitOr, sync::LazyLock};

use rustc_hash::FxHashMap;

use crate::folding::folded;

/// A longer key is data, such as a sentence to translate.
const LONGEST_KEY: usize = 80;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct KeySenses(u32);

impl KeySenses {
    pub const START: Self = Self(1 << 0);
    pub const END: Self = Self(1 << 1);
    pub const DATE: Self = Self(1 << 2);
    /// A date that is not the event's: of posting, of a sale, of a deadline.
    pub const OTHER_DATE: Self = Self(1 << 3);
    pub const UTC: Self = Self(1 << 4);
    pub const EVENT: Self = Self(1 << 5);
    /// One of an event's several dates.
    pub const OCCURRENCE: Self = Self(1 << 6);
    pub const TITLE: Self = Self(1 << 7);
    pub const NAME: Self = Self(1 << 8);
    /// Who meets or what is played, which is the title of an event that has no other.
    pub const BODY: Self = Self(1 << 9);
    /// Its sort, which is a title only where there is nothing else.
    pub const KIND: Self = Self(1 << 10);
    pub const PLACE: Self = Self(1 << 11);
    pub const ADDRESS: Self = Self(1 << 12);
    pub const LINK: Self = Self(1 << 13);
    /// Only an uploaded file has it.
    pub const FILE: Self = Self(1 << 14);
    /// Something that an event has, but is not: its organiser, its pictures, its tickets.
    pub const ASIDE: Self = Self(1 << 15);
    /// It says nothing, and leaves the meaning to the key around it.
    pub const FILLER: Self = Self(1 << 16);
    /// On the venue's own clock.
    pub const LOCAL: Self = Self(1 << 17);
    /// The two sides of a match.
    pub const HOME: Self = Self(1 << 18);
    pub const AWAY: Self = Self(1 << 19);
    /// Dates that an event has besides its own, as in `future_dates`.
    pub const FURTHER: Self = Self(1 << 20);
    pub const STATUS: Self = Self(1 << 21);
    /// Who wrote a post.
    pub const WRITER: Self = Self(1 << 22);
    /// A word that is in no list, and may change what the others mean.
    pub const UNKNOWN: Self = Self(1 << 23);

    fn named(name: &str) -> Option<Self> {
        NAMES.split(' ').position(|own| own == name).map(|bit| Self(1 << bit))
    }
}

/// As the data file has them, in the order of their bits.
const NAMES: &str = "start end date other-date utc event occurrence title name body \
    kind place address link file aside filler local home away further status writer";

/// By where the stars are: "date", "date*", "*date" and "*date*".
#[derive(Default)]
struct KeyWords {
    whole: FxHashMap<&'static str, KeySenses>,
    beginnings: FxHashMap<&'static str, KeySenses>,
    endings: FxHashMap<&'static str, KeySenses>,
    parts: FxHashMap<&'static str, KeySenses>,
}

static WORDS: LazyLock<KeyWords> = LazyLock::new(|| {
    let mut words = KeyWords::default();
    for (name, list) in super::lists(include_str!("../../../data/key-words.txt")) {
        let sense = KeySenses::named(name).unwrap_or_default();
        for word in list {
            let group = match (word.starts_with('*'), word.ends_with('*')) {
                (false, false) => &mut words.whole,
                (false, true) => &mut words.beginnings,
                (true, false) => &mut words.endings,
                (true, true) => &mut words.parts,
            };
            group.entry(word.trim_matches('*')).or_default().0 |= sense.0;
        }
    }
    words
});

impl KeySenses {
    /// Those of all the key's words. It is a filler only if every word is.
    pub fn of(key: &str) -> Self {
        let all = words(key).map(|word| Self::of_word(&word));
        let all =
            all.reduce(|one, other| Self((one | other).0 & !Self::FILLER.0 | one.0 & other.0));
        // Only its number tells `team1` from `team2`.
        let is_numbered = key.len() <= LONGEST_KEY && key.contains(['1', '2']);
        let whole = if is_numbered { Self::of_word(&folded(key)) } else { Self::default() };
        all.unwrap_or(Self::FILLER) | Self(whole.0 & (Self::HOME | Self::AWAY).0)
    }

    /// Those of the last word that is no filler, which says what a list is of: `event_prices`.
    pub fn of_head(keys: &[&str]) -> Self {
        let all = keys.iter().flat_map(|key| words(key)).map(|word| Self::of_word(&word));
        all.filter(|senses| !senses.has(Self::FILLER)).last().unwrap_or(Self::FILLER)
    }

    fn of_word(word: &str) -> Self {
        let cuts = word.char_indices().map(|(at, _)| at).chain([word.len()]);
        let ends =
            cuts.flat_map(|at| [WORDS.beginnings.get(&word[..at]), WORDS.endings.get(&word[at..])]);
        // Only a language that is written with no spaces needs the parts.
        let parts = WORDS.parts.iter().take(if word.is_ascii() { 0 } else { usize::MAX });
        let parts = parts.filter(|(part, _)| word.contains(**part)).map(|(_, senses)| senses);
        let all = ends.flatten().chain(parts).chain(WORDS.whole.get(word));
        all.copied().reduce(BitOr::bitor).unwrap_or(Self::UNKNOWN)
    }

    pub const fn or(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }

    pub fn has(self, any: Self) -> bool {
        self.0 & any.0 != 0
    }
}

impl BitOr for KeySenses {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        self.or(other)
    }
}

/// "EventInSiteURL" is event, in, site and url.
fn words(key: &str) -> impl Iterator<Item = String> {
    let mut rest = &key[..key.floor_char_boundary(LONGEST_KEY)];
    std::iter::from_fn(move || {
        rest = rest.trim_start_matches(|c: char| !c.is_alphabetic());
        let ends_word = |&(at, c): &(usize, char)| {
            let begins_word = rest[..at].ends_with(char::is_lowercase)
                || rest[at + c.len_utf8()..].starts_with(char::is_lowercase);
            !c.is_alphabetic() || c.is_uppercase() && begins_word
        };
        let end = rest.char_indices().skip(1).find(ends_word).map_or(rest.len(), |(at, _)| at);
        let word;
        (word, rest) = rest.split_at(end);
        (!word.is_empty()).then(|| folded(word))
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn keys_are_cut_into_words_in_any_style() {
        let cut = |key| words(key).collect::<Vec<_>>().join(" ");
        assert_eq!(cut("EventInSiteURL"), "event in site url");
        assert_eq!(cut("MM_Address1"), "mm address");
        assert_eq!(cut("HTMLLink-開始日"), "html link 開始日");
    }

    #[test]
    fn a_key_is_a_filler_only_if_all_its_words_are() {
        assert!(KeySenses::of("result_list").has(KeySenses::FILLER));
        assert_eq!(KeySenses::of("end_value"), KeySenses::END);
    }

    #[test]
    fn every_line_has_a_known_sense() {
        let mut lines = super::super::lists(include_str!("../../../data/key-words.txt"));
        assert!(lines.all(|(name, _)| KeySenses::named(name).is_some()));
    }
}
