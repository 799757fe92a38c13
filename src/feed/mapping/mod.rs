//! Where a site's file, or the description of a platform, says that things are.

mod locator;

use std::{borrow::Cow, collections::BTreeMap, fmt};

use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};
use serde::{
    Deserialize, Deserializer,
    de::{MapAccess, Visitor},
};
use serde_json::Value;
use serde_json_path::JsonPath;
use url::Url;

use self::locator::Locator;
use super::{
    draft::{Draft, MAPPED, Slot},
    names::{self, Meaning},
    text,
};

/// Where the events and the next page are in JSON or XML, or in JSON within a page.
#[derive(Clone, Debug, Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Json {
    /// A JSONPath to the events, such as "$.data.shows[*]". By default they are searched for.
    #[schemars(with = "Option<String>")]
    pub(super) events: Option<Path>,
    /// A JSONPath to the next page's address, or to the value for `next_parameter`.
    #[schemars(with = "Option<String>")]
    pub(super) next: Option<Path>,
    /// The query parameter that takes what `next` finds, such as "cursor".
    pub(super) next_parameter: Option<String>,
}

impl Json {
    pub(crate) fn is_set(&self) -> bool {
        self.events.is_some()
    }
}

#[derive(Clone, Debug, Deserialize)]
#[serde(try_from = "String")]
pub(super) struct Path(pub(super) JsonPath);

impl Path {
    /// What it finds, with each list that it finds taken apart.
    pub(super) fn find<'a>(&self, value: &'a Value) -> impl Iterator<Item = &'a Value> + use<'a> {
        self.0.query(value).into_iter().flat_map(super::object::one_or_many)
    }
}

impl TryFrom<String> for Path {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        const LONGEST: usize = 500;
        // The parser takes exponential time over filters within filters.
        if text.len() > LONGEST || text.matches(['?', '(']).count() > 8 {
            return Err("the JSONPath is too long or has too many filters".into());
        }
        JsonPath::parse(text.trim())
            .map(Self)
            .map_err(|error| format!("{text:?} is not a JSONPath such as \"$.events[*]\": {error}"))
    }
}

/// For each field, a CSV column, a feed's element, or a key or JSONPath within one event.
#[derive(Clone, Debug, Default)]
pub struct Fields {
    slots: BTreeMap<Slot, Locator>,
    links: BTreeMap<String, Locator>,
    extra: BTreeMap<String, Locator>,
}

impl Fields {
    pub(super) fn has(&self, slot: Slot) -> bool {
        self.slots.contains_key(&slot)
    }

    /// Whether a field takes more than [`Self::meaning`] can say, and so needs [`Self::fill`].
    pub(super) fn computes(&self, slot: Slot) -> bool {
        self.slots.get(&slot).is_some_and(|locator| locator.plain_name().is_none())
    }

    /// These, and a platform's for whatever these leave out.
    pub(super) fn over(&self, platform: &Self) -> Self {
        let mut all = platform.clone();
        all.slots.extend(self.slots.clone());
        all.links.extend(self.links.clone());
        all.extra.extend(self.extra.clone());
        all
    }

    /// What a folded name means for this site. A field that is mapped has no other source.
    pub(super) fn meaning(&self, name: &str) -> Option<Meaning> {
        let mut slots = self.slots.iter();
        if let Some((slot, _)) = slots.find(|(_, locator)| locator.plain_name() == Some(name)) {
            return Some(Meaning::Field(*slot, MAPPED));
        }
        names::meaning(name)
            .filter(|meaning| !matches!(meaning, Meaning::Field(slot, _) if self.has(*slot)))
    }

    pub(super) fn are_computed(&self) -> bool {
        self.links.len() + self.extra.len() > 0
            || self.slots.keys().any(|slot| self.computes(*slot))
    }

    /// Adds what paths, expressions and templates find in an event that was fetched from `url`.
    pub(super) fn fill(&self, draft: &mut Draft, event: &Value, url: &Url) {
        for (slot, locator) in self.slots.iter().filter(|(slot, _)| self.computes(**slot)) {
            draft.offer_all(*slot, MAPPED, &locator.texts(event, url));
        }
        for (label, locator) in &self.links {
            for (own, link) in locator.labelled(event, url) {
                draft.link(own.as_deref().unwrap_or(label), &link);
            }
        }
        for (name, locator) in &self.extra {
            let value = locator.texts(event, url).first().and_then(|value| text::line(value));
            draft.extra.extend(value.map(|value| (name.clone(), value)));
        }
    }

    /// The names that must be columns of a table, as the site's file gives them.
    pub(super) fn columns(&self) -> impl Iterator<Item = &str> {
        let all = self.slots.values().chain(self.links.values()).chain(self.extra.values());
        all.filter_map(Locator::written_name)
    }
}

impl<'de> Deserialize<'de> for Fields {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_map(Self::default())
    }
}

/// Keys are read as slots, so that a misspelt one is refused with the list of them all.
impl<'de> Visitor<'de> for Fields {
    type Value = Self;

    fn expecting(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str("a table of fields")
    }

    fn visit_map<A: MapAccess<'de>>(mut self, mut table: A) -> Result<Self, A::Error> {
        while let Some(slot) = table.next_key()? {
            match slot {
                Slot::Links => self.links = table.next_value()?,
                Slot::Extra => self.extra = table.next_value()?,
                _ => drop(self.slots.insert(slot, table.next_value()?)),
            }
        }
        Ok(self)
    }
}

impl JsonSchema for Fields {
    fn schema_name() -> Cow<'static, str> {
        "Fields".into()
    }

    fn json_schema(generator: &mut SchemaGenerator) -> Schema {
        json_schema!({
            "description": "For each field, a CSV column, a feed's element, or a key or JSONPath \
                within one event; a table of `from`, `regex` and `template`; or a list to try in turn.",
            "type": "object",
            "propertyNames": generator.subschema_for::<Slot>(),
            "additionalProperties": { "type": ["string", "object", "array"] },
        })
    }
}
