//! The words of `data/languages`, in one trie.

use std::sync::LazyLock;

use rustc_hash::FxHashMap;

use super::{
    letters::{fold, is_silent, is_spaced_letter},
    sieve::Sieve,
};

macro_rules! files {
    ($($code:literal)*) => {
        [$(($code, include_str!(concat!("../../data/languages/", $code, ".txt")))),*]
    };
}

const FILES: [(&str, &str); 15] =
    files!("en" "ja" "zh" "ko" "de" "fr" "es" "it" "nl" "pt" "da" "no" "sv" "fi" "is");

pub(super) static WORDS: LazyLock<Words> = LazyLock::new(Words::load);

/// A set of languages.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct Languages(u16);

impl Languages {
    pub const ENGLISH: Self = Self(1);
    pub const ALL: Self = Self((1 << FILES.len()) - 1);

    /// The language of a tag such as `de-AT`.
    pub fn tagged(tag: &str) -> Option<Self> {
        let code = tag.trim().split(['-', '_']).next()?.to_ascii_lowercase();
        let code = if matches!(&*code, "nb" | "nn") { "no" } else { &code };
        FILES.iter().position(|(known, _)| *known == code).map(|index| Self(1 << index))
    }

    /// The language most spoken in a zone, where that is not English.
    pub fn of_zone(name: &str) -> Option<Self> {
        WORDS.zones.iter().find(|(zone, _)| *zone == name).map(|(_, language)| *language)
    }

    pub fn with(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }

    pub fn meets(self, other: Self) -> bool {
        self.0 & other.0 != 0
    }

    pub fn each(self) -> impl Iterator<Item = Self> {
        (0..FILES.len()).map(|index| Self(1 << index)).filter(move |one| one.meets(self))
    }

    /// The usual order of the first of these languages.
    pub fn order(self) -> Order {
        WORDS.orders.get(self.0.trailing_zeros() as usize).copied().unwrap_or(Order::MonthDay)
    }
}

/// The codes of the languages whose dates can be read.
pub fn language_codes() -> impl Iterator<Item = &'static str> {
    FILES.iter().map(|(code, _)| *code)
}

/// Whether a tag such as `de-AT` names one of those languages.
pub fn reads_language(tag: &str) -> bool {
    Languages::tagged(tag).is_some()
}

/// Which part of a date in digits comes first.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Order {
    DayMonth,
    MonthDay,
    YearMonthDay,
}

/// A set of the jobs that a word can do.
pub(super) type Kinds = u64;

macro_rules! kinds {
    ($($name:ident $key:literal)*) => {
        #[allow(non_camel_case_types, clippy::upper_case_acronyms)]
        enum Bit { $($name),* }
        $(pub(in crate::when) const $name: super::Kinds = 1 << Bit::$name as u32;)*

        pub(super) fn of_key(key: &str) -> Option<super::Kinds> {
            match key { $($key => Some($name),)* _ => None }
        }
    };
}

/// Each job, with its key in the files. `docs/dates.md` says what they mean.
pub(super) mod kind {
    kinds! {
        MONTH "months"  SHORT_MONTH "short months"  WEEKDAY "weekdays"
        SHORT_WEEKDAY "short weekdays"  DOUBTFUL "doubtful"  SIGN "sign"  DIGIT "digits"
        YEAR_UNIT "year unit"  FISCAL_UNIT "fiscal unit"  FISCAL_PREFIX "fiscal prefix"
        MONTH_UNIT "month unit"  DAY_UNIT "day unit"  ERA "era"  ORDINAL "ordinal"  OF "of"
        NAMED_DAY "named day"  RELATIVE "relative"  HOLIDAY "holiday"
        AT "at"  HOUR_UNIT "hour unit"  MINUTE_UNIT "minute unit"  OCLOCK "o'clock"
        NAMED_HOUR "hour"  NAMED_MINUTES "minutes"  ZONE "zone"
        AM "am"  PM "pm"  AM_LETTER "am letter"  PM_LETTER "pm letter"
        MORNING "morning"  MIDDAY "midday"  NIGHT "night"
        DOORS "doors"  START "start"  END "end"
        BETWEEN "between"  MOVED_FROM "moved from"  MOVED_TO "moved to"
        TO "to"  UNTIL "until"  AND "and"  FILLER "filler"  LASTING "lasting"
        MINUTES_LONG "minutes long"  HOURS_LONG "hours long"  DAYS_LONG "days long"
        WEEKS_LONG "weeks long"  MONTHS_LONG "months long"  YEARS_LONG "years long"
        LABEL "label"  COUNTER "counter"
    }

    use super::Kinds;

    pub const ANY_MONTH: Kinds = MONTH | SHORT_MONTH;
    pub const ANY_WEEKDAY: Kinds = WEEKDAY | SHORT_WEEKDAY;
    /// Besides a number, an expression needs one of these.
    pub const ANCHORS: Kinds = ANY_MONTH | ANY_WEEKDAY | NAMED_DAY | NAMED_HOUR | RELATIVE;
    pub const HALF_DAY: Kinds = AM | PM | MORNING | MIDDAY | NIGHT;
    pub const ROLE: Kinds = DOORS | START | END;
    pub const LENGTH: Kinds =
        MINUTES_LONG | HOURS_LONG | DAYS_LONG | WEEKS_LONG | MONTHS_LONG | YEARS_LONG;
}

/// All that a word can mean: "mar" is both a month and a weekday in Spanish.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Sense {
    pub kinds: Kinds,
    pub languages: Languages,
    /// The number of a month, digit, era, named day or hour.
    pub value: i16,
    /// From 1 for Monday.
    pub weekday: i8,
}

impl Sense {
    fn add(&mut self, other: Self) {
        self.kinds |= other.kinds;
        self.languages = self.languages.with(other.languages);
        self.value = self.value.max(other.value);
        self.weekday = self.weekday.max(other.weekday);
    }
}

#[derive(Clone, Copy, Default)]
struct Node {
    /// The languages with a word that passes through here, and with one that ends here.
    passing: Languages,
    ending: Languages,
    /// The head of this node's chain in `senses`.
    sense: Option<u32>,
}

#[derive(Default)]
pub(super) struct Words {
    /// The key is a node and the next folded character. The root is 0.
    edges: FxHashMap<(u32, char), u32>,
    nodes: Vec<Node>,
    senses: Vec<(Sense, Option<u32>)>,
    pub sieve: Sieve,
    orders: Vec<Order>,
    zones: Vec<(&'static str, Languages)>,
}

impl Words {
    fn load() -> Self {
        let mut words = Self { nodes: vec![Node::default()], ..Self::default() };
        words.edges.reserve(6000);
        for (language, (_, file)) in Languages::ALL.each().zip(FILES) {
            for (key, list) in entries(file) {
                match (key, list.trim()) {
                    ("order", "day") => words.orders.push(Order::DayMonth),
                    ("order", "month") => words.orders.push(Order::MonthDay),
                    ("order", _) => words.orders.push(Order::YearMonthDay),
                    ("zones", _) => {
                        words.zones.extend(list.split(',').map(|zone| (zone.trim(), language)))
                    }
                    _ => words.add_line(language, key, list),
                }
            }
        }
        words
    }

    /// Bars part the words of successive numbers, and commas the spellings of one.
    fn add_line(&mut self, languages: Languages, key: &str, list: &str) {
        let Some((kinds, first)) = parse_key(key) else { return };
        for (number, spellings) in (first..).zip(list.split('|')) {
            let sense = match kinds & kind::ANY_WEEKDAY {
                0 => Sense { kinds, languages, value: number, weekday: 0 },
                _ => Sense { kinds, languages, value: 0, weekday: number as i8 },
            };
            for word in spellings.split(',').map(str::trim).filter(|word| !word.is_empty()) {
                self.add(word, sense);
            }
        }
    }

    fn add(&mut self, word: &str, sense: Sense) {
        let mut at = 0;
        let folded: String = word.chars().map(fold).collect();
        self.sieve.add(&folded, sense.languages, sense.kinds & kind::ANCHORS != 0);
        for c in folded.chars() {
            at = *self.edges.entry((at, c)).or_insert_with(|| {
                self.nodes.push(Node::default());
                self.nodes.len() as u32 - 1
            });
            let node = &mut self.nodes[at as usize];
            node.passing = node.passing.with(sense.languages);
        }
        let node = &mut self.nodes[at as usize];
        node.ending = node.ending.with(sense.languages);
        self.senses.push((sense, node.sense.replace(self.senses.len() as u32)));
    }

    /// The longest whole word that begins a text, and its length in bytes.
    #[inline]
    pub fn longest(&self, text: &str, languages: Languages) -> Option<(Sense, usize)> {
        let (mut at, mut longest, mut pending) = (0, None, None);
        let mut in_word = false;
        let mut chars = text.char_indices().filter(|(_, c)| !is_silent(*c));
        loop {
            let (offset, c) = chars.next().map_or((text.len(), '\n'), |(at, c)| (at, fold(c)));
            let is_letter = is_spaced_letter(c);
            if pending.is_some() && !(in_word && is_letter) {
                longest = pending.map(|sense| (sense, offset));
            }
            let Some(&next) = self.edges.get(&(at, c)) else { break };
            let node = self.nodes[next as usize];
            if !node.passing.meets(languages) {
                break;
            }
            pending = node.sense.filter(|_| node.ending.meets(languages));
            (at, in_word) = (next, is_letter);
        }
        longest.map(|(first, length)| (self.sense(first, languages), length))
    }

    fn sense(&self, first: u32, languages: Languages) -> Sense {
        let (mut all, mut next) = (Sense::default(), Some(first));
        while let Some(&(sense, after)) = next.and_then(|index| self.senses.get(index as usize)) {
            if sense.languages.meets(languages) {
                all.add(sense);
            }
            next = after;
        }
        all
    }
}

fn entries(file: &str) -> impl Iterator<Item = (&str, &str)> {
    file.lines().filter(|line| !line.starts_with('#')).filter_map(|line| line.split_once(':'))
}

/// A key's kind, and the number of its first word.
fn parse_key(key: &str) -> Option<(Kinds, i16)> {
    match key.rsplit_once(' ').and_then(|(name, number)| Some((name, number.parse().ok()?))) {
        Some((name, number)) => Some((kind::of_key(name)?, number)),
        None => kind::of_key(key)
            .map(|kinds| (kinds, i16::from(kinds & (kind::ANY_MONTH | kind::ANY_WEEKDAY) != 0))),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_file_has_an_order_known_keys_and_full_lists() {
        assert_eq!(WORDS.orders.len(), FILES.len());
        for (code, file) in FILES {
            for (key, list) in entries(file).filter(|(key, _)| !["order", "zones"].contains(key)) {
                let (kinds, _) = parse_key(key).unwrap_or_else(|| panic!("{code}: {key}"));
                for (named, count) in [(kind::ANY_MONTH, 12), (kind::ANY_WEEKDAY, 7)] {
                    assert!(
                        kinds & named == 0 || list.split('|').count() == count,
                        "{code}: {key}"
                    );
                }
            }
        }
    }
}
