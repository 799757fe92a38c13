//! What a source's ids and links say of which event a record is.

use rustc_hash::FxHashMap;

use super::super::Sighting;
use crate::{event::Record, folding::folded};

pub(super) struct Keys<'a> {
    /// How often each link occurs, among the records and among the listed sightings.
    links: [FxHashMap<&'a str, usize>; 2],
    /// Some sources make theirs up at each download.
    are_ids_stable: bool,
    are_links_stable: bool,
}

impl<'a> Keys<'a> {
    /// `same` has the pairs of a sighting and a record that are surely one event.
    pub fn of(
        records: &'a [Record],
        stored: &'a [Sighting<'a>],
        same: &[(&Record, &Record)],
        redesigned: bool,
    ) -> Self {
        let is_stable = |key: fn(&Record) -> Option<&String>| {
            let keys = same.iter().filter_map(|(old, new)| key(old).zip(key(new)));
            let changed = keys.clone().filter(|(old, new)| old != new).count();
            !redesigned && 5 * changed <= keys.count()
        };
        let listed = stored.iter().filter(|old| old.listed);
        Self {
            links: [
                tally(records.iter().filter_map(|record| record.url.as_deref())),
                tally(listed.filter_map(|old| old.record.url.as_deref())),
            ],
            are_ids_stable: is_stable(|record| record.source_id.as_ref()),
            are_links_stable: is_stable(|record| record.url.as_ref()),
        }
    }

    /// A link that several entries share is the venue's or the series', and identifies nothing.
    pub fn is_own_link(&self, url: &str) -> bool {
        self.links.iter().all(|counts| counts.get(url) <= Some(&1))
    }

    pub fn have_same_link(&self, old: &Record, new: &Record) -> Option<bool> {
        let (old, new) = old.url.as_ref().zip(new.url.as_ref())?;
        (self.is_own_link(old) && self.is_own_link(new)).then_some(old == new)
    }

    /// Whether the source itself says that these are two events, however alike they are.
    pub fn tell_apart(&self, old: &Record, new: &Record) -> bool {
        let same_link = self.have_same_link(old, new);
        match old.source_id.as_ref().zip(new.source_id.as_ref()).filter(|_| self.are_ids_stable) {
            // Some calendars put the start in the id, so that a change of time gives a new one.
            Some((was, is)) => was != is && !(same_link == Some(true) && old.title == new.title),
            None => self.are_links_stable && same_link == Some(false) && !follows_title(old, new),
        }
    }
}

/// Many links are made from the title, and gain or lose words with it.
fn follows_title(old: &Record, new: &Record) -> bool {
    let slug = |record: &Record| {
        let url = record.url.as_deref().unwrap_or_default().trim_end_matches('/');
        let last = url.rsplit('/').next().unwrap_or_default();
        folded(last.trim_end_matches(".html")).replace(char::is_numeric, "")
    };
    is_extended(&slug(old), &slug(new)) && is_extended(&folded(&old.title), &folded(&new.title))
}

/// Whether one text is the other with something added.
pub(super) fn is_extended(a: &str, b: &str) -> bool {
    a != b && !a.is_empty() && !b.is_empty() && (a.contains(b) || b.contains(a))
}

pub(super) fn tally<'a>(texts: impl Iterator<Item = &'a str>) -> FxHashMap<&'a str, usize> {
    let mut counts = FxHashMap::default();
    texts.for_each(|text| *counts.entry(text).or_default() += 1);
    counts
}
