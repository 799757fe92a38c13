//! What a key, column or element usually holds, by its whole name.

mod words;

use std::sync::LazyLock;

use rustc_hash::FxHashMap;

pub use self::words::KeySenses;
use crate::{
    folding::folded,
    mapping::{Rank, Slot, VAGUE},
};

const FIELD_NAMES: &str = include_str!("../../../data/field-names.txt");

/// After one of these, a room, an address or a latitude is still the venue's.
const VENUE_KEYS: [&str; 11] = [
    "field",
    "physicaladdress",
    "eventlocation",
    "fulladdress",
    "coordinates",
    "location",
    "address",
    "venues",
    "venue",
    "place",
    "geo",
];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Meaning {
    Field(Slot, Rank),
    /// A further link, with its label.
    Link(&'static str),
    /// A list of further links.
    Documents,
    /// It only wraps the rest.
    Wrapper,
    /// When a post was published.
    Posted,
}

static MEANINGS: LazyLock<FxHashMap<String, Meaning>> = LazyLock::new(|| {
    let names = lists(FIELD_NAMES).flat_map(|(field, names)| {
        names.zip(1..).filter_map(move |(name, rank)| {
            let meaning = match field {
                "date" => Meaning::Field(Slot::StartsAt, VAGUE + rank),
                "documents" => Meaning::Documents,
                "wrapper" => Meaning::Wrapper,
                "posted" => Meaning::Posted,
                _ => match field.strip_prefix("link ") {
                    Some(label) => Meaning::Link(label),
                    None => Meaning::Field(serde_json::from_value(field.into()).ok()?, rank),
                },
            };
            Some((folded(name), meaning))
        })
    });
    names.collect()
});

/// The lines of a data file, each "key: item, item, …".
pub fn lists(text: &str) -> impl Iterator<Item = (&str, impl Iterator<Item = &str>)> {
    let lines = text.lines().filter(|line| !line.starts_with('#'));
    lines.filter_map(|line| line.split_once(": ")).map(|(key, items)| (key, items.split(", ")))
}

fn value_words(wanted: &str) -> impl Iterator<Item = &'static str> {
    let all = lists(include_str!("../../../data/value-words.txt"));
    all.filter(move |(key, _)| *key == wanted).flat_map(|(_, words)| words)
}

/// Whether a flag's value says that it is set.
pub fn is_yes(value: &str) -> bool {
    value_words("yes").any(|yes| value.eq_ignore_ascii_case(yes))
}

/// Whether a cell has the digits of a date, and so is no column's name.
pub fn is_value(cell: &str) -> bool {
    cell.chars().filter(|c| c.is_numeric()).count() > 2
}

/// What may follow a year, a month and a day, in that order.
pub fn date_units() -> impl Iterator<Item = &'static str> {
    value_words("units")
}

/// The meaning of a name that is already [`folded`].
pub fn meaning(name: &str) -> Option<Meaning> {
    MEANINGS.get(name).copied().or_else(|| within_venue(name, 0))
}

/// "venue geo lat" is a latitude, but "venue id" is not the event's id.
fn within_venue(name: &str, depth: usize) -> Option<Meaning> {
    let mut rests =
        VENUE_KEYS.iter().filter(|_| depth < 3).filter_map(|key| name.strip_prefix(key));
    rests.find_map(|rest| match MEANINGS.get(rest) {
        Some(meaning @ Meaning::Field(slot, _)) if slot.is_of_venue() || *slot == Slot::Place => {
            Some(*meaning)
        }
        _ => within_venue(rest, depth + 1),
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_name_has_one_known_meaning() {
        assert_eq!(
            lists(FIELD_NAMES).map(|(_, names)| names.count()).sum::<usize>(),
            MEANINGS.len()
        );
    }
}
