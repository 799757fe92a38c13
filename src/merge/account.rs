//! What the merge works on. Sightings that say the same, word for word, are one *account*, so a feed
//! that a hundred sites copy is compared once.

use std::{
    cell::{Cell, OnceCell},
    hash::{Hash, Hasher},
    rc::Rc,
};

use jiff::civil::Date;
use xxhash_rust::xxh3::xxh3_64;

use super::{
    hashing::{DAY_SHIFT, StableHasher, on_day},
    lexicon::{LEXICON, WordKind},
    place::Place,
    spelling::plain,
    timing::Timing,
    words::{Word, Words},
};
use crate::event::Record;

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

/// What one or more identical sightings say, ready for comparing.
#[derive(Debug)]
pub struct Account {
    /// A hash of the content, so that ties break alike in whatever order sightings arrive.
    pub id: i64,
    /// One of the sightings that give it.
    pub sighting: Sighting,
    /// The sites that give it, hashed and sorted.
    pub sites: Vec<i64>,
    pub(super) title: Rc<Words>,
    pub(super) place: Rc<Place>,
    pub(super) timing: Timing,
    /// It says that the start has been changed, as in "UPDATED TIME".
    pub(super) is_retimed: bool,
    /// Set when its group is cut into events, if its site's clock is known to be off.
    pub(super) is_shifted: Cell<bool>,
    description: Rc<OnceCell<Words>>,
    own_page: OnceCell<Option<u64>>,
}

impl Account {
    pub(super) fn new(
        sighting: Sighting,
        title: Rc<Words>,
        place: Rc<Place>,
        description: Rc<OnceCell<Words>>,
    ) -> Self {
        let note = sighting.record.note.as_deref();
        let mut account = Self {
            id: 0,
            is_retimed: title.is_retimed || note.is_some_and(|it| Words::of(&plain(it)).is_retimed),
            is_shifted: Cell::new(false),
            sites: vec![xxh3_64(sighting.site.as_bytes()).cast_signed()],
            title,
            place,
            timing: Timing::of(&sighting.record),
            description,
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
        let mut hasher = StableHasher(0);
        (&record.title, &record.place, self.link(), &record.description).hash(&mut hasher);
        (&record.image, &record.price, &record.tags, record.status.name()).hash(&mut hasher);
        (&record.note, &record.links, &record.address, record.coordinates).hash(&mut hasher);
        (record.is_doors, self.timing, priority, zone).hash(&mut hasher);
        if *decisions != Decisions::default() {
            (site, &record.source_id, decisions.together, decisions.hidden).hash(&mut hasher);
            decisions.apart.hash(&mut hasher);
        } else if self.could_be_anywhere() {
            (site, self.host()).hash(&mut hasher);
        }
        hasher.finish()
    }

    pub(super) fn day(&self) -> Date {
        self.sighting.record.starts_at.date()
    }

    /// The link without its host, which mirrors and `www.` vary.
    pub(super) fn link(&self) -> Option<&str> {
        let url = self.sighting.record.url.as_deref()?;
        Some(url.splitn(4, '/').nth(3).unwrap_or("").trim_end_matches('/'))
    }

    /// A hash of the link, if that is the event's own page. That is taken to be so if it has
    /// a rare word of the title, or a long number. Otherwise it may be the listing's address.
    pub(super) fn own_page(&self) -> Option<u64> {
        *self.own_page.get_or_init(|| {
            let link = self.link()?;
            let is_named =
                |word: &Word| word.kind == WordKind::Rare && link.contains(self.title.text(word));
            let mut numbers = link.as_bytes().split(|byte| !byte.is_ascii_digit());
            (numbers.any(|number| number.len() >= 5) || self.title.list.iter().any(is_named))
                .then(|| xxh3_64(link.as_bytes()))
        })
    }

    /// Whether nothing says which town it is in, as with "City Council Meeting" at "City Hall". Many
    /// towns hold one at the same hour.
    pub(super) fn could_be_anywhere(&self) -> bool {
        let kinds = || self.title.list.iter().map(|word| word.kind);
        match self.place.is_missing() {
            true => kinds().all(|kind| kind == WordKind::Routine),
            false => {
                kinds().any(|kind| kind == WordKind::Routine)
                    && kinds().all(|kind| kind != WordKind::Rare)
                    && self.place.is_in_every_town()
            }
        }
    }

    /// Whether its own title or description gives the other's start, as "8:00" or "8 pm".
    pub(super) fn states_start_of(&self, other: &Self) -> bool {
        let Some(time) = other.sighting.record.starts_at.time() else { return false };
        let (hour, minute) = (time.hour(), time.minute());
        let (markers, minutes) = (&LEXICON.markers, format!("{minute:02}"));
        let is_rest_of_time = |rest: &str| {
            let unspaced = rest.strip_prefix(' ').unwrap_or(rest);
            let mut after_marks =
                markers.before_minutes.iter().filter_map(|mark| rest.strip_prefix(&**mark));
            after_marks.any(|rest| rest.starts_with(&minutes))
                || minute == 0
                    && markers.after_hour.iter().any(|unit| unspaced.starts_with(&**unit))
        };
        let (record, hours) =
            (&self.sighting.record, [hour, (hour + 11) % 12 + 1].map(|it| it.to_string()));
        [&record.title].into_iter().chain(&record.description).map(|text| plain(text)).any(|text| {
            hours.iter().flat_map(|hour| text.match_indices(hour)).any(|(at, hour)| {
                is_rest_of_time(&text[at + hour.len()..])
                    && !text[..at].ends_with(|c| matches!(c, '1'..='9' | ':' | '$'))
            })
        })
    }

    /// Split into words on first use, since few comparisons need it.
    pub(super) fn description(&self) -> &Words {
        self.description.get_or_init(|| {
            let text = self.sighting.record.description.as_deref().unwrap_or_default();
            Words::of(&plain(text))
        })
    }

    /// Whether both link to one website, and so are probably of one town.
    pub(super) fn shares_host(&self, other: &Self) -> bool {
        self.host().is_some() && self.host() == other.host()
    }

    fn host(&self) -> Option<&str> {
        Some(self.sighting.record.url.as_deref()?.split('/').nth(2)?.trim_start_matches("www."))
    }

    pub(super) fn shares_site(&self, other: &Self) -> bool {
        self.sites.iter().any(|site| other.sites.binary_search(site).is_ok())
    }
}
