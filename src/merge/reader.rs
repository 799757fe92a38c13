//! Reads sightings into accounts.

use std::{cell::OnceCell, rc::Rc};

use rustc_hash::FxHashMap;
use xxhash_rust::xxh3::xxh3_64;

use super::{
    Account, Options, Sighting, lexicon::LEXICON, place::Place, spelling::plain, words::Words,
};

/// Reads each text once: a site repeats its venues and blurbs, and sites repeat each other.
pub struct AccountReader<'a> {
    pub options: &'a Options,
    titles: TextCache<Words>,
    places: TextCache<Place>,
    /// By the title, for a sighting that gives no place.
    places_in_titles: TextCache<Place>,
    descriptions: TextCache<OnceCell<Words>>,
}

impl<'a> AccountReader<'a> {
    pub fn new(options: &'a Options) -> Self {
        Self {
            options,
            titles: TextCache::default(),
            places: TextCache::default(),
            places_in_titles: TextCache::default(),
            descriptions: TextCache::default(),
        }
    }

    pub fn account(&mut self, sighting: Sighting) -> Account {
        let (record, venues) = (&sighting.record, &self.options.venues);
        let title = self.titles.read(&record.title, |title| Words::of(&plain(title)));
        let place = match &record.place {
            Some(place) => self.places.read(place, |place| Place::read(place, venues)),
            None => self.places_in_titles.read(&record.title, |title| {
                let title = plain(title);
                let parts = LEXICON
                    .markers
                    .before_venue
                    .iter()
                    .find_map(|word| title.rsplit_once(word))
                    .or_else(|| title.rsplit_once('@'));
                parts.map(|(_, place)| Place::read(place, venues)).unwrap_or_default()
            }),
        };
        let description = record.description.as_deref().unwrap_or_default();
        let description = self.descriptions.read(description, |_| OnceCell::new());
        Account::new(sighting, title, place, description)
    }
}

/// What was made of each text, by its hash.
#[derive(Default)]
struct TextCache<T>(FxHashMap<u64, Rc<T>>);

impl<T> TextCache<T> {
    fn read(&mut self, text: &str, read: impl FnOnce(&str) -> T) -> Rc<T> {
        Rc::clone(self.0.entry(xxh3_64(text.as_bytes())).or_insert_with(|| Rc::new(read(text))))
    }
}
