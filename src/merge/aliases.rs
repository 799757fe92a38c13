//! The names that the user gives to venues.

use std::collections::BTreeMap;

use rustc_hash::FxHashMap;
use serde::Deserialize;
use xxhash_rust::xxh3::{xxh3_64, xxh3_64_with_seed};

use super::words::{Words, plain};

/// The user's venues, each under all its names.
#[derive(Clone, Debug, Default, PartialEq, Eq, Deserialize)]
#[serde(try_from = "BTreeMap<String, Vec<String>>")]
pub struct Venues {
    /// By a name's first word: its words, and its venue.
    names: FxHashMap<u64, Vec<(Vec<u64>, u64)>>,
    pub(super) fingerprint: u64,
}

impl TryFrom<BTreeMap<String, Vec<String>>> for Venues {
    type Error = String;

    fn try_from(aliases: BTreeMap<String, Vec<String>>) -> Result<Self, String> {
        let mut venues = Self::default();
        for (name, others) in &aliases {
            let venue = xxh3_64(name.as_bytes());
            for alias in others.iter().chain([name]) {
                let words = hashes(&Words::of(&plain(alias)));
                let first = words.first().ok_or_else(|| {
                    format!("the venue name {alias:?} has no word to know it by; write it in full")
                })?;
                let known = venues.names.entry(*first).or_default();
                if known.iter().any(|(taken, other)| *taken == words && *other != venue) {
                    return Err(format!("{alias:?} names two venues; keep it under one of them"));
                }
                known.push((words, venue));
                venues.fingerprint =
                    xxh3_64_with_seed(alias.as_bytes(), venues.fingerprint ^ venue);
            }
        }
        Ok(venues)
    }
}

impl Venues {
    /// The venue with the longest name that stands in a place.
    pub(super) fn find(&self, place: &Words) -> Option<u64> {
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
