//! Corrections that a person makes to an event, one field at a time.
//!
//! An edit replaces one field of the merged record; the others still follow the sites. It remembers
//! what the sites said of that field, and stops applying when they say something new.

mod field;
mod written;

use std::{collections::BTreeMap, fmt};

use jiff::Timestamp;
use serde::{Deserialize, Serialize};

pub use self::{
    field::EventField,
    written::{FieldChange, in_zone, moment, new_record, read_changes},
};
use crate::{event::Record, when::Moment};

#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Edit {
    pub field: EventField,
    /// As the column of `events` holds it. None clears the field.
    pub value: Option<String>,
    pub edited_at: Timestamp,
    /// A site has changed the field since, so the edit no longer applies.
    pub overtaken: bool,
    #[serde(skip)]
    pub said: SitesSaid,
}

/// What the sites last said of an edited field.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct SitesSaid {
    pub merged: Option<String>,
    by_sighting: BTreeMap<i64, Option<String>>,
}

impl Edit {
    /// Notes what the sites say now. Returns whether the edit is still needed, which it is not once
    /// they have made the same correction.
    ///
    /// A sighting that joins or leaves the event may change the merged value too, but no site has
    /// changed its mind then, so the edit stands.
    pub fn follow(&mut self, merged: &Record, sightings: &[(i64, Record)]) -> bool {
        let field = self.field;
        let update = |old: &mut Option<String>, record| {
            let new = field.of(record);
            let is_news = field.is_news(old.as_deref(), new.as_deref());
            if is_news {
                *old = new;
            }
            is_news
        };
        let mut has_site_changed = false;
        for (id, record) in sightings {
            let old = self.said.by_sighting.entry(*id).or_insert_with(|| field.of(record));
            has_site_changed |= update(old, record);
        }
        let is_changed = update(&mut self.said.merged, merged) && has_site_changed;
        self.overtaken |= is_changed;
        !is_changed || field.is_news(self.value.as_deref(), self.said.merged.as_deref())
    }
}

impl fmt::Display for Edit {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} = {:?}", self.field, self.field.written(self.value.as_deref()))?;
        f.write_str(if self.overtaken { " (overtaken)" } else { "" })
    }
}

/// Lays edits over a merged record. Of two for one field, the later wins.
pub fn apply(edits: &[Edit], record: &mut Record) {
    let (start, end) = (record.starts_at, record.ends_at);
    edits.iter().for_each(|edit| edit.field.set(record, edit.value.as_deref()));
    if edits.iter().all(|edit| edit.field != EventField::EndsAt) {
        record.ends_at = end.and_then(|end| moved_end(start, end, record.starts_at));
    }
    record.ends_at.take_if(|end| end.is_before(record.starts_at));
}

/// An evening that is moved to another day takes its end along. A run keeps its last day.
fn moved_end(start: Moment, end: Moment, new_start: Moment) -> Option<Moment> {
    let days = new_start.date() - start.date();
    match (start, end, new_start) {
        _ if days.is_zero() => Some(end),
        (Moment::At(from, _), Moment::At(to, _), Moment::At(_, offset))
            if from.duration_until(to).as_hours() < 24 =>
        {
            Some(Moment::At(to.checked_add(days).ok()?, offset))
        }
        _ => Some(end).filter(|end| end.date() > start.date()),
    }
}
