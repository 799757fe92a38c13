//! An event as named texts: what JSON objects, CSV rows, feed items and schema.org all come to.

use std::{borrow::Cow, sync::LazyLock};

use rustc_hash::FxHashMap;
use schemars::JsonSchema;
use serde::Deserialize;

use super::limits::Room;
use crate::folding::folded;

/// What a key, column or element holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Slot {
    Id,
    Title,
    /// A date, with or without a time, or Unix time.
    StartsAt,
    /// The time, where it is apart from the date.
    StartTime,
    EndsAt,
    EndTime,
    Year,
    Month,
    Day,
    AllDay,
    /// The zone of times that have no offset.
    Timezone,
    Place,
    Url,
    Description,
    Image,
    Price,
    Currency,
    Status,
    /// True or false.
    Cancelled,
    Tags,
}

/// What a name usually means.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Meaning {
    /// A lower rank is more trusted.
    Field(Slot, Rank),
    Occurrences,
    Wrapper,
    Posted,
}

pub(super) type Rank = u16;
/// The site's file says so.
pub(super) const MAPPED: Rank = 0;
/// From here up, a name such as "date" could as well date a post.
pub(super) const VAGUE: Rank = 1000;

/// What one text may take in all the copies of its event: ten pages on each of 200 dates.
const MOST_COPIED_BYTES: usize = 8_000_000;
const NEVER_CUT: usize = 2_000;
const MOST_TAGS: usize = 50;

static MEANINGS: LazyLock<FxHashMap<String, Meaning>> = LazyLock::new(|| {
    let lines = include_str!("../../../data/field-names.txt").lines();
    let lists =
        lines.filter(|line| !line.starts_with('#')).filter_map(|line| line.split_once(": "));
    let names = lists.flat_map(|(field, names)| {
        names.split(", ").zip(1..).filter_map(move |(name, rank)| {
            let meaning = match field {
                "date" => Meaning::Field(Slot::StartsAt, VAGUE + rank),
                "occurrences" => Meaning::Occurrences,
                "wrapper" => Meaning::Wrapper,
                "posted" => Meaning::Posted,
                _ => Meaning::Field(serde_json::from_value(field.into()).ok()?, rank),
            };
            Some((folded(name), meaning))
        })
    });
    names.collect()
});

/// The meaning of a name that is already [`folded`].
pub(super) fn meaning(name: &str) -> Option<Meaning> {
    MEANINGS.get(name).copied()
}

#[derive(Clone, Debug, Default)]
pub(super) struct Draft {
    values: [Option<(Rank, String)>; Slot::Tags as usize],
    /// The next most trusted start, which is the day where "Start" turns out to be only a time.
    second_start: Option<(Rank, String)>,
    pub(super) tags: Vec<String>,
    /// When the source published it, which tells the year of a date that has none.
    pub(super) posted: Option<String>,
    /// Where it is in the source, for a warning: "line 12".
    pub(super) position: Option<String>,
}

/// A source's drafts, within the memory that one source may take.
#[derive(Default)]
pub(super) struct Drafts {
    pub(super) list: Vec<Draft>,
    room: Room,
}

impl Drafts {
    pub(super) fn extend(&mut self, drafts: impl IntoIterator<Item = Draft>) -> Result<(), String> {
        drafts.into_iter().try_for_each(|draft| {
            let values = draft.values.iter().chain([&draft.second_start]).flatten();
            self.room.take(values.map(|(_, text)| text).chain(&draft.tags))?;
            self.list.push(draft);
            Ok(())
        })
    }
}

impl Draft {
    /// Takes a value unless it is blank or a more trusted one is there.
    pub(super) fn offer(&mut self, slot: Slot, rank: Rank, text: &str) {
        let text = text.trim();
        match self.values.get_mut(slot as usize) {
            _ if text.is_empty() => {}
            None if self.tags.len() >= MOST_TAGS => {}
            None => self.tags.push(text.to_owned()),
            Some(held) => {
                let other = keep_trusted(held, (rank, text.to_owned()));
                if let Some(other) = other.filter(|_| slot == Slot::StartsAt) {
                    keep_trusted(&mut self.second_start, other);
                }
            }
        }
    }

    pub(super) fn second_start(&self) -> Option<&str> {
        self.second_start.as_ref().map(|(_, text)| text.as_str())
    }

    pub(super) fn clear(&mut self, slot: Slot) {
        match self.values.get_mut(slot as usize) {
            Some(value) => *value = None,
            None => self.tags.clear(),
        }
    }

    pub(super) fn get(&self, slot: Slot) -> Option<&str> {
        self.values.get(slot as usize)?.as_ref().map(|(_, text)| text.as_str())
    }

    pub(super) fn is_set(&self, slot: Slot) -> bool {
        let yes = ["true", "1", "yes", "y", "x", "on", "wahr", "はい", "○", "〇"];
        self.get(slot).is_some_and(|text| yes.iter().any(|yes| text.eq_ignore_ascii_case(yes)))
    }

    pub(super) fn has_start(&self) -> bool {
        [Slot::StartsAt, Slot::StartTime, Slot::Day]
            .into_iter()
            .any(|slot| self.get(slot).is_some())
    }

    /// Nothing says that its date is an event's.
    pub(super) fn is_vague(&self) -> bool {
        let rank = |slot: Slot| self.values[slot as usize].as_ref().map(|(rank, _)| *rank);
        rank(Slot::StartsAt).is_none_or(|rank| rank >= VAGUE)
            && [Slot::StartTime, Slot::Place].into_iter().all(|slot| rank(slot).is_none())
    }

    /// With its texts cut so that a copy for each of its dates takes bounded memory.
    pub(super) fn shortened_for(&self, dates: usize) -> Cow<'_, Self> {
        let longest = (MOST_COPIED_BYTES / dates.max(1)).max(NEVER_CUT);
        if self.values.iter().flatten().all(|(_, text)| text.len() <= longest) {
            return Cow::Borrowed(self);
        }
        let mut shortened = self.clone();
        for (_, text) in shortened.values.iter_mut().flatten() {
            text.truncate(text.floor_char_boundary(longest));
        }
        Cow::Owned(shortened)
    }

    /// One of this event's several dates, with what it leaves out taken from the event.
    pub(super) fn occurrence(&self, mut own: Self) -> Self {
        let mut event = self.clone();
        for slot in [Slot::StartsAt, Slot::StartTime, Slot::EndsAt, Slot::EndTime] {
            event.clear(slot);
        }
        for (value, inherited) in own.values.iter_mut().zip(event.values) {
            *value = value.take().or(inherited);
        }
        own.tags.extend(event.tags);
        own
    }
}

/// Keeps the more trusted of two values, or the earlier of equals, and gives the other back.
fn keep_trusted(held: &mut Option<(Rank, String)>, new: (Rank, String)) -> Option<(Rank, String)> {
    if held.as_ref().is_some_and(|held| held.0 <= new.0) { Some(new) } else { held.replace(new) }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_name_has_one_known_meaning() {
        let lines = include_str!("../../../data/field-names.txt").lines();
        let lists = lines.filter(|line| !line.starts_with('#'));
        assert_eq!(lists.map(|line| line.split(", ").count()).sum::<usize>(), MEANINGS.len());
    }
}
