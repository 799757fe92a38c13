//! The objects of a page's markup, and the references between them.

use std::borrow::Cow;

use rustc_hash::{FxHashMap, FxHashSet};
use serde_json::Value;

use crate::mapping::{one_or_many, scalar};

/// The subtypes of Event whose names do not end in it.
const OTHER_EVENTS: [&str; 4] = ["Festival", "Hackathon", "CourseInstance", "EventSeries"];
/// Subtypes that nobody attends.
const NOT_ATTENDED: [&str; 4] =
    ["PublicationEvent", "BroadcastEvent", "OnDemandEvent", "DeliveryEvent"];

#[derive(Default)]
pub(super) struct Graph<'a> {
    events: Vec<&'a Value>,
    /// The fullest description that each `@id` has.
    by_id: FxHashMap<&'a str, &'a Value>,
    /// The events that a dated one names as its `superEvent`.
    wholes: FxHashSet<*const Value>,
}

impl<'a> Graph<'a> {
    pub fn of(documents: &'a [Value]) -> Self {
        let mut graph = Self::default();
        documents.iter().for_each(|document| graph.collect(document));
        let dated = graph.events.iter().filter(|event| event.get("startDate").is_some());
        graph.wholes = dated
            .flat_map(|event| graph.all(event, "superEvent"))
            .map(std::ptr::from_ref)
            .collect();
        graph
    }

    /// Every object, so that `@graph`, `ItemList` and the like need no rule each.
    fn collect(&mut self, value: &'a Value) {
        match value {
            Value::Array(items) => items.iter().for_each(|item| self.collect(item)),
            Value::Object(members) => {
                if let Some(id) = value["@id"].as_str() {
                    let held = self.by_id.entry(id).or_insert(value);
                    if held.as_object().is_some_and(|held| held.len() < members.len()) {
                        *held = value;
                    }
                }
                self.events.extend(types(value).any(is_event_type).then_some(value));
                members.values().for_each(|member| self.collect(member));
            }
            _ => {}
        }
    }

    pub fn events(&self) -> impl Iterator<Item = &'a Value> {
        self.events.iter().copied()
    }

    pub fn is_whole(&self, event: &Value) -> bool {
        self.wholes.contains(&std::ptr::from_ref(event))
    }

    /// A property's values, with each reference replaced by what it refers to.
    pub fn all(
        &self,
        object: &'a Value,
        property: &str,
    ) -> impl Iterator<Item = &'a Value> + use<'a, '_> {
        one_or_many(&object[property]).iter().filter(|value| !value.is_null()).map(|value| {
            let is_reference = value
                .as_object()
                .is_none_or(|members| members.keys().all(|key| key.starts_with('@')));
            let id = value.as_str().or(value["@id"].as_str()).filter(|_| is_reference);
            id.and_then(|id| self.by_id.get(id)).copied().unwrap_or(value)
        })
    }

    pub fn first(&self, object: &'a Value, property: &str) -> Option<&'a Value> {
        self.all(object, property).next()
    }
}

/// A property's first text, which JSON-LD may wrap to give its language.
pub(super) fn text<'a>(object: &'a Value, property: &str) -> Option<Cow<'a, str>> {
    one_or_many(&object[property])
        .iter()
        .find_map(|value| scalar(value).or_else(|| scalar(&value["@value"])))
}

/// The names of the members of an enumeration, such as "Monday" or "EventCancelled", in any of
/// the ways to write one.
pub(super) fn members<'a>(
    object: &'a Value,
    property: &str,
) -> impl Iterator<Item = &'a str> + use<'a> {
    one_or_many(&object[property]).iter().filter_map(|value| {
        let forms = [value, &value["@id"], &value["name"], &value["url"], &value["@type"]];
        forms.into_iter().find_map(Value::as_str).map(short_name)
    })
}

pub(super) fn types(object: &Value) -> impl Iterator<Item = &str> {
    members(object, "@type")
}

/// "Event", from "https://schema.org/Event" or "schema:Event".
fn short_name(address: &str) -> &str {
    address.trim().rsplit(['/', ':']).next().unwrap_or(address)
}

pub(super) fn is_event_type(address: &str) -> bool {
    let name = short_name(address);
    (name.ends_with("Event") || OTHER_EVENTS.contains(&name)) && !NOT_ATTENDED.contains(&name)
}
