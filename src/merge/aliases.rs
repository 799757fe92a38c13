//! The venues that the user lists, each under all its names.

use std::collections::BTreeMap;

use rustc_hash::FxHashMap;
use schemars::JsonSchema;
use serde::Deserialize;
use xxhash_rust::xxh3::xxh3_64;

use super::{Venue, spelling::plain, words::Words};
use crate::{event::Coordinates, list_or_table::ListOrTable};

#[derive(Clone, Debug, Default, PartialEq, Eq, Deserialize)]
#[serde(try_from = "BTreeMap<String, WrittenVenue>")]
pub struct Venues {
    /// Each with its aliases.
    pub listed: Vec<(Venue, Vec<String>)>,
    /// By a name's first word: its words, and its venue's place in `listed`.
    names: FxHashMap<u64, Vec<(Vec<u64>, usize)>>,
    pub(super) fingerprint: u64,
}

/// A venue's other names, or a table.
pub(super) type WrittenVenue = ListOrTable<String, VenueTable>;

#[derive(Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
#[schemars(inline)]
pub(super) struct VenueTable {
    /// The other names and addresses that sites give it.
    aliases: Vec<String>,
    address: Option<String>,
    /// In degrees north.
    latitude: Option<f64>,
    /// In degrees east.
    longitude: Option<f64>,
}

impl TryFrom<BTreeMap<String, WrittenVenue>> for Venues {
    type Error = String;

    fn try_from(written: BTreeMap<String, WrittenVenue>) -> Result<Self, String> {
        let mut venues = Self::default();
        for (name, written) in written {
            let VenueTable { aliases, address, latitude, longitude } = match written {
                WrittenVenue::List(aliases) => VenueTable { aliases, ..VenueTable::default() },
                WrittenVenue::Table(table) => table,
            };
            let coordinates = latitude.zip(longitude).and_then(|(y, x)| Coordinates::new(y, x));
            if coordinates.is_none() && latitude.or(longitude).is_some() {
                let range = "a `latitude` from -90 to 90 and a `longitude` from -180 to 180";
                return Err(format!("{name:?} needs both {range}"));
            }
            aliases.iter().chain([&name]).try_for_each(|alias| venues.add_name(alias))?;
            venues.listed.push((Venue { name, address, coordinates }, aliases));
        }
        if !venues.listed.is_empty() {
            venues.fingerprint = xxh3_64(format!("{:?}", venues.listed).as_bytes());
        }
        Ok(venues)
    }
}

impl Venues {
    /// Adds a name of the venue that is about to be listed.
    fn add_name(&mut self, name: &str) -> Result<(), String> {
        let (words, venue) = (hashes(&Words::of(&plain(name))), self.listed.len());
        let first = words.first().ok_or_else(|| {
            format!("the venue name {name:?} has no word to know it by; write it in full")
        })?;
        let known = self.names.entry(*first).or_default();
        if known.iter().any(|(taken, other)| *taken == words && *other != venue) {
            return Err(format!("{name:?} names two venues; keep it under one of them"));
        }
        known.push((words, venue));
        Ok(())
    }

    /// The venue with the longest name that stands in a place.
    pub(super) fn find(&self, place: &Words) -> Option<usize> {
        if self.names.is_empty() {
            return None;
        }
        let words = hashes(place);
        let names = words.iter().filter_map(|word| self.names.get(word)).flatten();
        let found = names.filter(|(name, _)| words.windows(name.len()).any(|run| run == name));
        found.max_by_key(|(name, _)| name.len()).map(|&(_, venue)| venue)
    }
}

fn hashes(words: &Words) -> Vec<u64> {
    words.list.iter().map(|word| word.hash).collect()
}
