//! An event as named texts: what JSON objects, CSV rows, feed items and schema.org all come to.

use std::{borrow::Cow, collections::BTreeMap};

use super::limits::Room;
use crate::{
    event::Link,
    mapping::{
        MAPPED, Rank, Slot,
        names::{self, Meaning},
    },
    source::text,
};

/// What one text may take in all the copies of its event: ten pages on each of 200 dates.
const MOST_COPIED_BYTES: usize = 8_000_000;
const NEVER_CUT: usize = 2_000;
const MOST_TAGS: usize = 50;
pub(super) const MOST_LINKS: usize = 50;

#[derive(Clone, Debug, Default)]
pub(super) struct Draft {
    values: Vec<(Slot, Rank, String)>,
    /// The next most trusted start, which is the day where "Start" turns out to be only a time.
    second_start: Option<(Rank, String)>,
    /// All its starts, if it has several. [`Drafts`] makes a draft of each.
    starts: Vec<String>,
    pub(super) tags: Vec<String>,
    pub(super) links: Vec<Link>,
    pub(super) extra: BTreeMap<String, String>,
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
    pub(super) fn push(&mut self, mut draft: Draft) -> Result<(), String> {
        let starts = std::mem::take(&mut draft.starts);
        if starts.is_empty() {
            let values = draft.values.iter().map(|(.., text)| text);
            let links = draft.links.iter().flat_map(|link| [&link.label, &link.url]);
            let others =
                draft.second_start.iter().map(|(_, text)| text).chain(draft.extra.values());
            self.room.take(values.chain(links).chain(others).chain(&draft.tags))?;
            self.list.push(draft);
            return Ok(());
        }
        // The end's hour holds for each date, but the end's date is that of the whole run.
        draft.clear(Slot::EndsAt);
        let shared = draft.shortened_for(starts.len());
        starts.iter().try_for_each(|start| {
            let mut own = Draft::clone(&shared);
            own.set(Slot::StartsAt, start);
            self.push(own)
        })
    }
}

impl Draft {
    /// Takes a value unless it is blank or a more trusted one is there.
    pub(super) fn offer(&mut self, slot: Slot, rank: Rank, text: &str) {
        let text = text.trim();
        // Sources give a venue's number or key where its name would be.
        let is_no_place = matches!(slot, Slot::Place | Slot::Address)
            && rank != MAPPED
            && (!text.contains(char::is_alphabetic) || text::is_code(text));
        if text.is_empty() || is_no_place {
            return;
        }
        if slot == Slot::Tags {
            let is_wanted = self.tags.len() < MOST_TAGS && self.tags.iter().all(|tag| tag != text);
            return self.tags.extend(is_wanted.then(|| text.to_owned()));
        }
        let mut other = (slot, rank, text.to_owned());
        match self.values.iter_mut().find(|(own, ..)| *own == slot) {
            None => return self.values.push(other),
            Some(held) if held.1 > rank => std::mem::swap(held, &mut other),
            Some(_) => {}
        }
        if slot == Slot::StartsAt && self.second_start.as_ref().is_none_or(|held| held.0 > other.1)
        {
            self.second_start = Some((other.1, other.2));
        }
    }

    /// Takes all that one key or path gave. Several starts make several events.
    pub(super) fn offer_all(&mut self, slot: Slot, rank: Rank, texts: &[impl AsRef<str>]) {
        let texts = texts.iter().map(AsRef::as_ref);
        match slot {
            Slot::Repeats => return self.offer(slot, rank, &texts.collect::<Vec<_>>().join("\n")),
            // Several hours are a day's showings.
            Slot::StartTime => {
                return self.offer(slot, rank, &texts.collect::<Vec<_>>().join(", "));
            }
            Slot::StartsAt if texts.len() > 1 && self.get(slot).is_none() => {
                self.starts = texts.clone().map(String::from).collect();
            }
            _ => {}
        }
        let wanted = if slot == Slot::Tags { MOST_TAGS } else { 1 };
        texts.take(wanted).for_each(|text| self.offer(slot, rank, text));
    }

    /// Takes a value for what its name means.
    pub(super) fn offer_as(&mut self, meaning: Meaning, text: &str) {
        match meaning {
            Meaning::Field(slot, rank) => self.offer(slot, rank, text),
            Meaning::Link(label) if text::is_link(text.trim()) => self.link(label, text),
            _ => {}
        }
    }

    pub(super) fn link(&mut self, label: &str, url: &str) {
        let (label, url) = (text::line(label), url.trim().to_owned());
        if self.links.len() < MOST_LINKS && self.links.iter().all(|link| link.url != url) {
            self.links.extend(label.map(|label| Link { label, url }));
        }
    }

    pub(super) fn set(&mut self, slot: Slot, text: &str) {
        self.clear(slot);
        self.offer(slot, MAPPED, text);
    }

    pub(super) fn clear(&mut self, slot: Slot) {
        self.values.retain(|(own, ..)| *own != slot);
        match slot {
            Slot::StartsAt => (self.second_start, self.starts) = (None, Vec::new()),
            Slot::Tags => self.tags.clear(),
            _ => {}
        }
    }

    pub(super) fn get(&self, slot: Slot) -> Option<&str> {
        self.values.iter().find(|(own, ..)| *own == slot).map(|(.., text)| text.as_str())
    }

    pub(super) fn second_start(&self) -> Option<&str> {
        self.second_start.as_ref().map(|(_, text)| text.as_str())
    }

    pub(super) fn is_mapped(&self, slot: Slot) -> bool {
        self.values.iter().any(|(own, rank, _)| (*own, *rank) == (slot, MAPPED))
    }

    pub(super) fn is_set(&self, slot: Slot) -> bool {
        self.get(slot).is_some_and(names::is_yes)
    }

    pub(super) fn has_start(&self) -> bool {
        [Slot::StartsAt, Slot::StartTime, Slot::Day]
            .into_iter()
            .any(|slot| self.get(slot).is_some())
    }

    /// With its texts cut so that a copy for each of its dates takes bounded memory.
    pub(super) fn shortened_for(&self, dates: usize) -> Cow<'_, Self> {
        let longest = (MOST_COPIED_BYTES / dates.max(1)).max(NEVER_CUT);
        if self.values.iter().all(|(.., text)| text.len() <= longest) {
            return Cow::Borrowed(self);
        }
        let mut shortened = self.clone();
        for (.., text) in &mut shortened.values {
            text.truncate(text.floor_char_boundary(longest));
        }
        Cow::Owned(shortened)
    }

    /// Takes from the event or the group around it those of the `wanted` fields that it lacks.
    pub(super) fn inherit(&mut self, outer: &Self, wanted: impl Fn(Slot) -> bool) {
        // Another venue does not have the same address.
        let has_venue =
            self.get(Slot::Place).is_some() && self.get(Slot::Place) != outer.get(Slot::Place);
        if wanted(Slot::StartsAt) && self.get(Slot::StartsAt).is_none() {
            self.starts.clone_from(&outer.starts);
        }
        for value @ (slot, ..) in &outer.values {
            if wanted(*slot) && self.get(*slot).is_none() && !(has_venue && slot.is_of_venue()) {
                self.values.push(value.clone());
            }
        }
        if wanted(Slot::Tags) {
            outer.tags.iter().for_each(|tag| self.offer(Slot::Tags, MAPPED, tag));
            outer.links.iter().for_each(|link| self.link(&link.label, &link.url));
            for (name, text) in &outer.extra {
                self.extra.entry(name.clone()).or_insert_with(|| text.clone());
            }
        }
    }
}
