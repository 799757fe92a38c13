//! What the words of an unfamiliar key suggest: `MM_MeetingTitle` is about an event, and a title.

use std::{ops::BitOr, sync::LazyLock};

use rustc_hash::FxHashMap;

use crate::folding::folded;

/// A longer key is data, such as a sentence to translate.
const LONGEST_KEY: usize = 80;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(in crate::extract::feed) struct Senses(u32);

macro_rules! senses {
    ($($(#[$doc:meta])* $sense:ident = $name:literal,)*) => {
        #[expect(non_camel_case_types, clippy::upper_case_acronyms, reason = "named as the constants")]
        enum Bit { $($sense),* }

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
    START = "start",
    END = "end",
    DATE = "date",
    /// A date that is not the event's: of posting, of a sale, of a deadline.
    OTHER_DATE = "other-date",
    UTC = "utc",
    EVENT = "event",
    /// One of an event's several dates.
    OCCURRENCE = "occurrence",
    TITLE = "title",
    NAME = "name",
    /// Who meets or what is played, which is the title of an event that has no other.
    BODY = "body",
    /// Its sort, which is a title only where there is nothing else.
    KIND = "kind",
    PLACE = "place",
    ADDRESS = "address",
    LINK = "link",
    /// Only an uploaded file has it.
    FILE = "file",
    /// Something that an event has, but is not: its organiser, its pictures, its tickets.
    ASIDE = "aside",
    /// It says nothing, and leaves the meaning to the key around it.
    FILLER = "filler",
}

/// By where the stars are: "date", "date*", "*date" and "*date*".
#[derive(Default)]
struct Words {
    whole: FxHashMap<&'static str, Senses>,
    beginnings: FxHashMap<&'static str, Senses>,
    endings: FxHashMap<&'static str, Senses>,
    parts: FxHashMap<&'static str, Senses>,
}

static WORDS: LazyLock<Words> = LazyLock::new(|| {
    let mut words = Words::default();
    for (name, list) in super::lists(include_str!("../../../../data/key-words.txt")) {
        let sense = Senses::named(name).unwrap_or_default();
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

impl Senses {
    /// Those of all the key's words. It is a filler only if every word is.
    pub fn of(key: &str) -> Self {
        let all = words(key).map(|word| Self::of_word(&word));
        let all =
            all.reduce(|one, other| Self((one | other).0 & !Self::FILLER.0 | one.0 & other.0));
        all.unwrap_or(Self::FILLER)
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
        all.fold(Self::default(), |all, own| all | *own)
    }

    pub fn has(self, any: Self) -> bool {
        self.0 & any.0 != 0
    }
}

impl BitOr for Senses {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        Self(self.0 | other.0)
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
        assert!(Senses::of("result_list").has(Senses::FILLER));
        assert_eq!(Senses::of("end_value"), Senses::END);
    }

    #[test]
    fn every_line_has_a_known_sense() {
        let mut lines = super::super::lists(include_str!("../../../../data/key-words.txt"));
        assert!(lines.all(|(name, _)| Senses::named(name).is_some()));
    }
}
