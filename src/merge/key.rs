//! What two accounts must share to be compared.
//!
//! Keys are stored in order. They begin with the day and with how their text begins, so that an
//! account's keys lie on few pages.

use jiff::{ToSpan, civil::Date};
use xxhash_rust::xxh3::{xxh3_64, xxh3_64_with_seed};

use super::{Account, hashing::on_day, lexicon::WordKind};

/// A key shared by more accounts than this on one day says nothing, and is not followed.
pub const CROWD: usize = 48;
const MOST_WORD_KEYS: usize = 5;
/// An event that lasts for days gets a key on at most this many of them.
const RUN: i64 = 120;
/// How many bytes at each end of a title make a key.
const END: usize = 6;

/// Accounts that share a *loose* key (an even number) are compared. Those that share a *binding* one
/// (odd) are also always in one group: they agree in title, place and start, or were merged by hand.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Key(pub i64);

impl Key {
    fn loose(day: Date, mark: KeyHash) -> Self {
        Self(on_day(day, mark.0) & !1)
    }

    fn of_decision(together: i64) -> Self {
        Self(-2 * together - 1)
    }

    fn binding(self) -> Self {
        Self(self.0 | 1)
    }

    /// Whether those who share the key are in one group, however many they are.
    pub fn is_binding(self) -> bool {
        self.0 & 1 == 1
    }
}

/// A hash whose high bits come from the text's first three bytes, so that the keys of a title and of
/// its first word are stored side by side.
#[derive(Clone, Copy)]
struct KeyHash(u64);

impl KeyHash {
    fn new(text: &[u8], hash: u64) -> Self {
        Self(xxh3_64(text.get(..3).unwrap_or(text)) << 52 | hash >> 12)
    }

    fn of(text: &[u8]) -> Self {
        Self::new(text, xxh3_64(text))
    }
}

impl Account {
    /// What another account of the same event would have too: a rare word of the title, the
    /// title's opening or closing, or the venue and start.
    pub fn keys(&self) -> Vec<Key> {
        let (day, start) = (self.day(), self.timing.start_mark());
        let title = self.title.joined().as_bytes();
        let whole = xxh3_64(title);
        let mut marks = self.word_marks();
        // The whole title, alone and with the venue: these still work when every word's key is crowded.
        marks.push(KeyHash::new(title, whole));
        let venue = self.place.marks().next();
        marks.extend(venue.map(|venue| KeyHash::new(title, whole ^ venue.rotate_left(1))));

        let days = [Some(day), self.timing.eve(day)].into_iter().flatten();
        let mut keys: Vec<_> =
            days.flat_map(|day| marks.iter().map(move |&mark| Key::loose(day, mark))).collect();
        let slot = self.timing.slot_mark();
        keys.extend(self.place.marks().map(|venue| Key::loose(day, KeyHash(venue ^ slot))));
        // A listing of one day of a run has nearly the same title, so one key a day is enough.
        let later_days = day.series(1.day()).skip(1).take(self.timing.later_days.min(RUN) as usize);
        keys.extend(later_days.map(|day| Key::loose(day, marks[0])));
        if !self.could_be_anywhere() {
            let all = xxh3_64_with_seed(self.place.words.joined().as_bytes(), whole) ^ start;
            keys.push(Key::loose(day, KeyHash::new(title, all)).binding());
        }
        keys.extend(self.sighting.decisions.together.map(Key::of_decision));
        keys.sort_unstable();
        keys.dedup();
        keys
    }

    /// Some of the title's rare words, beginning with the main act's. A title with few rare words
    /// also gets its opening and closing letters.
    fn word_marks(&self) -> Vec<KeyHash> {
        let words = &self.title.list;
        let mut rare: Vec<_> = words.iter().filter(|word| word.kind == WordKind::Rare).collect();
        let lead = self.title.lead().iter().find(|word| word.kind == WordKind::Rare);
        rare.sort_unstable_by_key(|word| (lead.is_none_or(|it| it.hash != word.hash), word.hash));
        rare.dedup_by_key(|word| word.hash);
        rare.truncate(MOST_WORD_KEYS);
        let letters = self.title.joined().as_bytes();
        let opens_with_one_of_many = rare.len() > 2
            && words.first().is_some_and(|first| rare.iter().any(|word| word.hash == first.hash));
        let opening = (!opens_with_one_of_many).then(|| letters.get(..END).unwrap_or(letters));
        let closing = letters.last_chunk::<END>().filter(|_| rare.len() < 2);
        // A committee's name may have no rare word, or only its town's.
        let routine = words.iter().filter(|word| word.kind == WordKind::Routine && rare.len() < 2);
        let longest = routine.max_by_key(|word| self.title.text(word).len());
        rare.extend(longest);
        let texts = rare.iter().map(|word| self.title.text(word).as_bytes());
        texts.chain(opening).chain(closing.map(|closing| &closing[..])).map(KeyHash::of).collect()
    }
}
