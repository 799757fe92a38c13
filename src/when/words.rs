//! The words of the languages, in one trie.

use std::sync::LazyLock;

use rustc_hash::FxHashMap;

use super::{
    languages::{DateLanguage, Languages, Names},
    letters::{fold, is_silent, is_spaced_letter},
    sieve::Sieve,
};

/// The common languages, and the months by which a page shows one of the others.
pub(super) static COMMON_WORDS: LazyLock<DateWords> =
    LazyLock::new(|| DateWords::load(Languages::COMMON));
/// Only a page in one of the others pays for loading these.
static ALL_WORDS: LazyLock<DateWords> = LazyLock::new(|| DateWords::load(Languages::ALL));

/// The zone that a word names, by the number in its sense.
pub(super) fn zone_name(number: i16) -> Option<&'static str> {
    COMMON_WORDS.zones.get(usize::try_from(number - 1).ok()?).copied()
}

/// A set of the jobs that a word can do.
pub(super) type Kinds = u64;

macro_rules! kinds {
    ($($name:ident $key:literal)*) => {
        #[allow(non_camel_case_types, clippy::upper_case_acronyms)]
        enum Bit { $($name),* }
        $(pub(in crate::when) const $name: super::Kinds = 1 << Bit::$name as u32;)*

        pub(in crate::when) fn of_key(key: &str) -> Option<super::Kinds> {
            match key { $($key => Some($name),)* _ => None }
        }
    };
}
pub(super) use kinds;

/// Each job, with its key in the files. `data/languages/README.md` says what they mean.
pub(super) mod kind {
    kinds! {
        MONTH "months"  SHORT_MONTH "short months"  WEEKDAY "weekdays"
        SHORT_WEEKDAY "short weekdays"  DOUBTFUL "doubtful"  SIGN "sign"  DIGIT "digits"
        YEAR_UNIT "year unit"  FISCAL_UNIT "fiscal unit"  FISCAL_PREFIX "fiscal prefix"
        MONTH_UNIT "month unit"  DAY_UNIT "day unit"  ERA "era"  ORDINAL "ordinal"  OF "of"
        NAMED_DAY "named day"  RELATIVE "relative"  NOW "now"  HOLIDAY "holiday"
        AT "at"  MEET "meet"  HOUR_UNIT "hour unit"  MINUTE_UNIT "minute unit"  OCLOCK "o'clock"
        NAMED_HOUR "hour"  NAMED_MINUTES "minutes"  ZONE "zone"
        AM "am"  PM "pm"  AM_LETTER "am letter"  PM_LETTER "pm letter"
        MORNING "morning"  MIDDAY "midday"  NIGHT "night"
        DOORS "doors"  START "start"  END "end"  SHOWING "showing"
        BETWEEN "between"  MOVED_FROM "moved from"  MOVED_TO "moved to"
        TO "to"  UNTIL "until"  ENDING "ending"  AND "and"  FILLER "filler"  LASTING "lasting"
        MINUTES_LONG "minutes long"  HOURS_LONG "hours long"  DAYS_LONG "days long"
        WEEKS_LONG "weeks long"  MONTHS_LONG "months long"  YEARS_LONG "years long"
        LABEL "label"  COUNTER "counter"  CURRENCY "currency"  REPEATS "repeats"
    }

    use super::Kinds;

    pub const ANY_MONTH: Kinds = MONTH | SHORT_MONTH;
    pub const ANY_WEEKDAY: Kinds = WEEKDAY | SHORT_WEEKDAY;
    /// Besides a number, an expression needs one of these.
    pub const ANCHORS: Kinds =
        ANY_MONTH | ANY_WEEKDAY | NAMED_DAY | NAMED_HOUR | RELATIVE | REPEATS;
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
    /// The number of a month, digit, era, named day, hour or zone.
    pub value: i16,
    /// From 1 for Monday.
    pub weekday: i8,
}

impl Sense {
    fn numbered(kinds: Kinds, languages: Languages, number: i16) -> Self {
        match kinds & kind::ANY_WEEKDAY {
            0 => Self { kinds, languages, value: number, weekday: 0 },
            _ => Self { kinds, languages, value: 0, weekday: number as i8 },
        }
    }

    fn add(&mut self, other: Self) {
        self.kinds |= other.kinds;
        self.languages = self.languages.with(other.languages);
        self.value = self.value.max(other.value);
        self.weekday = self.weekday.max(other.weekday);
    }
}

#[derive(Clone, Copy, Default)]
struct TrieNode {
    /// The languages with a word that passes through here, and with one that ends here.
    passing: Languages,
    ending: Languages,
    /// The head of this node's chain in `senses`.
    sense: Option<u32>,
}

#[derive(Default)]
pub(super) struct DateWords {
    /// The key is a node and the next folded character. The root is 0.
    edges: FxHashMap<(u32, char), u32>,
    nodes: Vec<TrieNode>,
    senses: Vec<(Sense, Option<u32>)>,
    pub sieve: Sieve,
    zones: Vec<&'static str>,
}

impl DateWords {
    pub fn of(languages: Languages) -> &'static Self {
        if languages.are_common() { &COMMON_WORDS } else { &ALL_WORDS }
    }

    pub fn new() -> Self {
        Self { nodes: vec![TrieNode::default()], ..Self::default() }
    }

    fn load(in_full: Languages) -> Self {
        let mut words = Self::new();
        words.edges.reserve(7000);
        for (bit, language) in Languages::ALL.members() {
            let is_full = bit.meets(in_full);
            words.add_names(bit, language, is_full);
            for (key, list) in language.entries() {
                // Zones are numbered alike in every trie.
                let key = match key.strip_prefix("zone ") {
                    Some(zone) => {
                        words.zones.push(zone);
                        Some((kind::ZONE, words.zones.len() as i16))
                    }
                    None if is_full => parse_key(key),
                    None => None,
                };
                if let Some((kinds, first)) = key.filter(|_| is_full) {
                    words.add_line(bit, kinds, first, list);
                }
            }
        }
        words
    }

    fn add_names(&mut self, languages: Languages, language: &DateLanguage, is_full: bool) {
        use kind::*;
        let barred: Vec<&str> = if is_full { language.list("not names").collect() } else { vec![] };
        for names @ Names { months, weekdays, .. } in language.locales {
            let lone_months = names.lone_months.unwrap_or(months);
            let lists = [
                (MONTH, *months, &[][..]),
                (MONTH, lone_months, months),
                (SHORT_MONTH, names.short_months, months),
                (SHORT_MONTH, names.lone_short_months.unwrap_or_default(), lone_months),
                (WEEKDAY, weekdays, &[]),
                (SHORT_WEEKDAY, names.short_weekdays, weekdays),
            ];
            for (kinds, list, longer) in lists.into_iter().take(if is_full { 6 } else { 1 }) {
                for (index, name) in list.iter().enumerate() {
                    let word = name.trim().trim_end_matches('.');
                    let is_barred = word.chars().nth(1).is_none()
                        || barred.iter().any(|barred| barred.eq_ignore_ascii_case(word));
                    if is_barred || longer.get(index) == Some(name) {
                        continue;
                    }
                    let number = if kinds & ANY_MONTH != 0 { index } else { (index + 6) % 7 } + 1;
                    let sense = Sense::numbered(kinds, languages, number as i16);
                    // A month that only shows its language counts only beside digits.
                    self.sieve.add(word.chars().map(fold), languages, is_full);
                    self.insert(word, sense);
                }
            }
        }
    }

    fn add_line(&mut self, languages: Languages, kinds: Kinds, first: i16, list: &str) {
        for (number, word) in numbered(first, list) {
            self.add(word, Sense::numbered(kinds, languages, number));
        }
    }

    /// Adds words whose kinds are not those of `kind`.
    pub fn add_list(&mut self, languages: Languages, kinds: Kinds, first: i16, list: &str) {
        for (value, word) in numbered(first, list) {
            self.insert(word, Sense { kinds, languages, value, weekday: 0 });
        }
    }

    fn add(&mut self, word: &str, sense: Sense) {
        self.sieve.add(word.chars().map(fold), sense.languages, sense.kinds & kind::ANCHORS != 0);
        self.insert(word, sense);
    }

    fn insert(&mut self, word: &str, sense: Sense) {
        let mut at = 0;
        for c in word.chars().filter(|c| !is_silent(*c)).map(fold) {
            at = *self.edges.entry((at, c)).or_insert_with(|| {
                self.nodes.push(TrieNode::default());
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

/// Bars part the words of successive numbers, and commas the spellings of one.
fn numbered(first: i16, list: &str) -> impl Iterator<Item = (i16, &str)> {
    (first..).zip(list.split('|')).flat_map(|(number, spellings)| {
        let words = spellings.split(',').map(str::trim).filter(|word| !word.is_empty());
        words.map(move |word| (number, word))
    })
}

/// A key's name, and the number after it.
pub(super) fn split_key(key: &str) -> (&str, Option<i16>) {
    let numbered =
        key.rsplit_once(' ').and_then(|(name, number)| Some((name, Some(number.parse().ok()?))));
    numbered.unwrap_or((key, None))
}

/// A key's kind, and the number of its first word.
fn parse_key(key: &str) -> Option<(Kinds, i16)> {
    let (name, first) = split_key(key);
    let kinds = kind::of_key(name)?;
    Some((kinds, first.unwrap_or(i16::from(kinds & (kind::ANY_MONTH | kind::ANY_WEEKDAY) != 0))))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_file_has_known_keys_real_zones_and_no_name_too_many() {
        let facts = ["order", "zones", "books", "years ahead", "not names"];
        for (_, language) in Languages::ALL.members() {
            for (key, list) in language.entries().filter(|(key, _)| !facts.contains(key)) {
                if let Some(zone) = key.strip_prefix("zone ") {
                    assert!(jiff::tz::TimeZone::get(zone).is_ok(), "{zone}");
                    continue;
                }
                let place = format!("{}: {key}", language.code);
                let (kinds, first) = parse_key(key).expect(&place);
                let last = first + list.matches('|').count() as i16;
                for (named, count) in [(kind::ANY_MONTH, 12), (kind::ANY_WEEKDAY, 7)] {
                    assert!(kinds & named == 0 || last <= count, "{place}");
                }
            }
        }
    }
}
