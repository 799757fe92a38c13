//! What the merge works on: one account of an event, given word for word by one site or many.

use std::{
    cell::OnceCell,
    hash::{Hash, Hasher},
};

use jiff::civil::Date;
use xxhash_rust::xxh3::{xxh3_64, xxh3_64_with_seed};

use super::{
    Options,
    lexicon::Kind,
    timing::Timing,
    venue::Place,
    words::{Word, Words, plain},
};
use crate::event::Record;

/// A key shared by more accounts than this on one day says nothing, and is not followed.
pub const CROWD: usize = 48;
const MOST_TITLE_KEYS: usize = 5;
const DAY_SHIFT: u32 = 46;

/// A stored record, with what its site and the operator add to it.
#[derive(Clone, Debug)]
pub struct Sighting {
    pub id: i64,
    pub site: String,
    pub priority: i64,
    pub zone: String,
    pub record: Record,
    pub decisions: Decisions,
}

/// What the operator decided about a sighting.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Decisions {
    /// Sightings with the same number are one event.
    pub together: Option<i64>,
    /// The sightings that are another event.
    pub apart: Vec<i64>,
    pub hidden: bool,
}

/// Two accounts are compared only if they share a key. Keys of one day sort together.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Key(pub i64);

impl Key {
    fn loose(day: Date, hash: u64) -> Self {
        Self(on_day(day, hash) & !1)
    }

    /// Whether those who share the key are in one group, however many they are.
    pub fn is_binding(self) -> bool {
        self.0 & 1 == 1
    }
}

/// A hash with the day in its high bits, which keeps a day's rows together on disk.
fn on_day(day: Date, hash: u64) -> i64 {
    let days = i64::from(day.year().rem_euclid(256)) * 366 + i64::from(day.day_of_year());
    days << DAY_SHIFT | (hash >> (64 - DAY_SHIFT)).cast_signed()
}

#[derive(Debug)]
pub struct Account {
    /// A hash of the content, so that ties break alike in whatever order sightings arrive.
    pub id: i64,
    /// One of the sightings that give it.
    pub sighting: Sighting,
    /// The sites that give it, hashed and sorted.
    pub sites: Vec<i64>,
    pub(super) title: Words,
    pub(super) place: Place,
    pub(super) timing: Timing,
    description: OnceCell<Words>,
    own_page: OnceCell<Option<u64>>,
}

impl Account {
    pub fn new(sighting: Sighting, options: &Options) -> Self {
        let record = &sighting.record;
        let title = plain(&record.title);
        let place_in_title = || title.rsplit_once(" at ").or_else(|| title.rsplit_once('@'));
        let place = record.place.as_deref().or_else(|| Some(place_in_title()?.1));
        let mut account = Self {
            id: 0,
            sites: vec![xxh3_64(sighting.site.as_bytes()).cast_signed()],
            title: Words::of(&title),
            place: place.map(|place| Place::read(place, &options.venues)).unwrap_or_default(),
            timing: Timing::of(record),
            description: OnceCell::new(),
            own_page: OnceCell::new(),
            sighting,
        };
        account.id = on_day(account.day(), account.content_hash());
        account
    }

    pub fn are_of_one_day(id: i64, other_id: i64) -> bool {
        id >> DAY_SHIFT == other_id >> DAY_SHIFT
    }

    fn content_hash(&self) -> u64 {
        let Sighting { site, priority, zone, record, decisions, .. } = &self.sighting;
        let mut hasher = Content(0);
        (&record.title, &record.place, self.link(), &record.description).hash(&mut hasher);
        (&record.image, &record.price, &record.tags, record.status.name()).hash(&mut hasher);
        (self.timing, priority, zone).hash(&mut hasher);
        if *decisions != Decisions::default() {
            (site, &record.source_id, decisions.together, decisions.hidden).hash(&mut hasher);
            decisions.apart.hash(&mut hasher);
        } else if self.could_be_anywhere() {
            site.hash(&mut hasher);
        }
        hasher.finish()
    }

    fn day(&self) -> Date {
        self.sighting.record.starts_at.date()
    }

    /// The link without its host, which mirrors and `www.` vary.
    pub(super) fn link(&self) -> Option<&str> {
        Some(
            self.sighting
                .record
                .url
                .as_deref()?
                .splitn(4, '/')
                .nth(3)
                .unwrap_or("")
                .trim_end_matches('/'),
        )
    }

    /// A hash of the link, if that is the event's own page. A listing's address is on all its
    /// events; an event's has a rare word of its title, or a long number.
    pub(super) fn own_page(&self) -> Option<u64> {
        *self.own_page.get_or_init(|| {
            let link = self.link()?;
            let is_named =
                |word: &Word| word.kind == Kind::Rare && link.contains(self.title.text(word));
            let mut numbers = link.as_bytes().split(|byte| !byte.is_ascii_digit());
            (numbers.any(|number| number.len() >= 5) || self.title.list.iter().any(is_named))
                .then(|| xxh3_64(link.as_bytes()))
        })
    }

    /// "City Council Meeting", with no place: every town has one at seven.
    pub(super) fn could_be_anywhere(&self) -> bool {
        self.place.is_missing() && self.title.list.iter().all(|word| word.kind == Kind::Routine)
    }

    /// Few comparisons get as far as needing the description.
    pub(super) fn description(&self) -> &Words {
        self.description.get_or_init(|| {
            let text = self.sighting.record.description.as_deref().unwrap_or_default();
            Words::of(&plain(text))
        })
    }

    pub(super) fn shares_site(&self, other: &Self) -> bool {
        self.sites.iter().any(|site| other.sites.binary_search(site).is_ok())
    }

    /// What another account of the same event would have too: a rare word of the title, the
    /// title's opening or closing, or the venue and start.
    pub fn keys(&self) -> Vec<Key> {
        let words = &self.title.list;
        let rare = words.iter().filter(|word| word.kind == Kind::Rare);
        let mut marks = sorted(rare.map(|word| word.hash).collect());
        marks.truncate(MOST_TITLE_KEYS);
        let letters = self.title.joined().as_bytes();
        let opening = letters.get(..6).unwrap_or(letters);
        let closing = letters.last_chunk::<6>().filter(|_| marks.len() < 2);
        let opens_with_one_of_many =
            marks.len() > 2 && words.first().is_some_and(|word| marks.contains(&word.hash));
        marks.extend((!opens_with_one_of_many).then(|| xxh3_64(opening)));
        marks.extend(closing.map(|closing| xxh3_64(closing)));
        for place in self.place.marks() {
            marks.push(place ^ self.timing.start_mark());
        }
        let title = xxh3_64(self.title.joined().as_bytes());
        // These two still tell on a day so full that every word is crowded.
        marks.push(title);
        marks.extend(self.place.marks().next().map(|place| title ^ place.rotate_left(1)));

        let days = [Some(self.day()), self.timing.eve(self.day())].into_iter().flatten();
        let mut keys: Vec<_> =
            days.flat_map(|day| marks.iter().map(move |&mark| Key::loose(day, mark))).collect();
        if !self.could_be_anywhere() {
            let all = xxh3_64_with_seed(self.place.words.joined().as_bytes(), title);
            keys.push(Key(on_day(self.day(), all ^ self.timing.start_mark()) | 1));
        }
        keys.extend(self.sighting.decisions.together.map(|number| Key(-2 * number - 1)));
        sorted(keys)
    }
}

fn sorted<T: Ord>(mut items: Vec<T>) -> Vec<T> {
    items.sort_unstable();
    items.dedup();
    items
}

/// A hasher whose results can be stored: it has no random seed.
struct Content(u64);

impl Hasher for Content {
    fn write(&mut self, bytes: &[u8]) {
        self.0 = xxh3_64_with_seed(bytes, self.0);
    }

    fn finish(&self) -> u64 {
        self.0
    }
}
