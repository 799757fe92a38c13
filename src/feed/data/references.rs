//! Events that give their venue or their film by its id, with the thing itself listed apart, as
//! JSON:API lists it under `included`.

use std::borrow::Cow;

use rustc_hash::FxHashMap;
use serde_json::{Map, Value};

use crate::{
    feed::{draft::Draft, object},
    folding::folded,
    mapping::{FieldMapping, Slot, member, names::KeySenses, one_or_many, scalar},
};

/// An id of this length is the only one in its document. A shorter one is so only in its list.
const UNIQUE_LENGTH: usize = 8;
const MOST_WITH_ONE_ID: usize = 8;
/// Each reference gets a copy, so these bound the memory that the copies take.
const MOST_REFERENCES: usize = 50_000;
const LONGEST_TEXT: usize = 300;

/// Where JSON:API keeps an object's references.
const RELATIONSHIPS: &str = "relationships";

/// The usual name of each field that is copied.
const COPIED: [(Slot, &str); 7] = [
    (Slot::Title, "name"),
    (Slot::Address, "address"),
    (Slot::City, "city"),
    (Slot::Region, "province"),
    (Slot::Postcode, "postcode"),
    (Slot::Latitude, "latitude"),
    (Slot::Longitude, "longitude"),
];

/// Gives each object that refers to one a `venue` or a `title` of its own.
pub(super) fn resolve(document: &mut Value) {
    let mut things = Things::default();
    things.collect(document, "");
    if !things.by_id.is_empty() {
        things.fill_in(document);
    }
}

#[derive(Default)]
struct Things {
    /// Each with the folded key of its list, or its JSON:API type.
    by_id: FxHashMap<String, Vec<(String, Value)>>,
    /// What each key's words say, since a long list repeats its keys.
    senses: FxHashMap<String, KeySenses>,
    references: usize,
}

impl Things {
    fn senses(&mut self, key: &str) -> KeySenses {
        match self.senses.get(key) {
            Some(senses) => *senses,
            None => *self.senses.entry(key.to_owned()).or_insert(KeySenses::of(key)),
        }
    }

    /// `list` is the key of the list of things that `value` is in, or empty.
    fn collect(&mut self, value: &Value, list: &str) {
        if let Some(id) = id_of(value).filter(|_| !list.is_empty() && value.is_object()) {
            let kind = value["type"].as_str().filter(|_| list == "included").map(folded);
            let list = kind.as_deref().filter(|kind| !kind.is_empty()).unwrap_or(list);
            let same = self.by_id.entry(id.into_owned()).or_default();
            if same.len() < MOST_WITH_ONE_ID && same.iter().all(|(own, _)| own != list) {
                same.extend(summary(value).map(|thing| (list.to_owned(), thing)));
            }
            return;
        }
        value.as_array().into_iter().flatten().for_each(|item| self.collect(item, list));
        let members = value.as_object().into_iter().flatten();
        for (key, member) in members.filter(|(_, own)| own.is_array() || own.is_object()) {
            let is_of_things = matches!(&key[..], "included" | "includes")
                || key.ends_with('s') && self.senses(key).has(KeySenses::PLACE | KeySenses::BODY);
            let list = if is_of_things { Cow::Owned(folded(key)) } else { list.into() };
            self.collect(member, &list);
        }
    }

    fn fill_in(&mut self, value: &mut Value) {
        value.as_array_mut().into_iter().flatten().for_each(|item| self.fill_in(item));
        let members = value.as_object_mut().into_iter().flatten();
        members.filter(|(key, _)| *key != RELATIONSHIPS).for_each(|(_, own)| self.fill_in(own));
        let Some(keys) = value.get(RELATIONSHIPS).unwrap_or(value).as_object() else { return };
        let venue = self.referred_to(keys, KeySenses::PLACE);
        let venue = venue.filter(|_| member(&value["venue"], "name").is_none());
        let work = self.referred_to(keys, KeySenses::BODY | KeySenses::EVENT).filter(|_| {
            let own = value.get("attributes").unwrap_or(value).as_object().into_iter().flatten();
            !own.map(|(key, _)| self.senses(key))
                .any(|key| key.has(KeySenses::TITLE | KeySenses::NAME))
        });
        let Some(members) = value.as_object_mut() else { return };
        members.extend(venue.map(|venue| ("venue".into(), venue)));
        members.extend(work.map(|mut work| ("title".into(), work["name"].take())));
    }

    /// The first thing that a key with this sense refers to.
    fn referred_to(&mut self, members: &Map<String, Value>, sense: KeySenses) -> Option<Value> {
        if self.references == MOST_REFERENCES {
            return None;
        }
        let found = members.iter().find_map(|(key, value)| {
            let value = one_or_many(value).first().filter(|_| self.senses(key).has(sense))?;
            let id = id_of(value).filter(|_| member(value, "name").is_none())?;
            let key = folded(key);
            let is_meant = |list: &str| {
                id.len() >= UNIQUE_LENGTH || key.contains(list.trim_end_matches(['s', 'e']))
            };
            Some(self.by_id.get(&*id)?.iter().find(|(list, _)| is_meant(list))?.1.clone())
        });
        self.references += usize::from(found.is_some());
        found
    }
}

/// The id that a value is, or that it has as JSON:API and Contentful give it.
fn id_of(value: &Value) -> Option<Cow<'_, str>> {
    let linked = one_or_many(&value["data"]).first().unwrap_or(&Value::Null);
    [value, &value["id"], &value["_id"], &value["sys"]["id"], &linked["id"]]
        .into_iter()
        .find_map(scalar)
}

/// Its name and its address. None if it has no name.
fn summary(thing: &Value) -> Option<Value> {
    let mut draft = Draft::default();
    object::gather(thing, &FieldMapping::default(), &mut draft);
    let texts = COPIED.into_iter().filter_map(|(slot, key)| {
        Some((key, draft.get(slot).filter(|text| text.len() <= LONGEST_TEXT)?))
    });
    Some(texts.collect::<Value>()).filter(|summary| summary.get("name").is_some())
}
