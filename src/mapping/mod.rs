//! Which key or column of a feed is which field: by its usual name, or as a site's file or the
//! description of a platform says.

mod locator;
pub mod names;
mod path;
mod slot;
mod value;

use std::{borrow::Cow, collections::BTreeMap, fmt};

use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};
use serde::{
    Deserialize, Deserializer,
    de::{MapAccess, Visitor},
};

use self::{locator::Locator, names::Meaning};
pub use self::{
    path::Path,
    slot::{MAPPED, Rank, Slot, VAGUE},
    value::{member, one_or_many, scalar},
};

/// Where the events and the next page are in JSON or XML, or in JSON within a page.
#[derive(Clone, Debug, Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct JsonMapping {
    /// A JSONPath to the events, such as "$.data.shows[*]". By default they are searched for.
    #[schemars(with = "Option<String>")]
    pub events: Option<Path>,
    /// A JSONPath to the next page's address, or to the value for `next_parameter`.
    #[schemars(with = "Option<String>")]
    pub next: Option<Path>,
    /// The query parameter that takes what `next` finds, such as "cursor".
    pub next_parameter: Option<String>,
}

impl JsonMapping {
    pub fn is_set(&self) -> bool {
        self.events.is_some()
    }
}

/// For each field, a CSV column, a feed's element, or a key or JSONPath within one event.
#[derive(Clone, Debug, Default)]
pub struct FieldMapping {
    pub slots: BTreeMap<Slot, Locator>,
    pub links: BTreeMap<String, Locator>,
    pub extra: BTreeMap<String, Locator>,
}

impl FieldMapping {
    pub fn has(&self, slot: Slot) -> bool {
        self.slots.contains_key(&slot)
    }

    /// Whether a field takes more than [`Self::meaning`] can say, such as a path or a regex.
    pub fn computes(&self, slot: Slot) -> bool {
        self.slots.get(&slot).is_some_and(|locator| locator.plain_name().is_none())
    }

    /// These, and a platform's for whatever these leave out.
    pub fn over(&self, platform: &Self) -> Self {
        let mut all = platform.clone();
        all.slots.extend(self.slots.clone());
        all.links.extend(self.links.clone());
        all.extra.extend(self.extra.clone());
        all
    }

    /// What a folded name means for this site. A field that is mapped has no other source.
    pub fn meaning(&self, name: &str) -> Option<Meaning> {
        let mut slots = self.slots.iter();
        if let Some((slot, _)) = slots.find(|(_, locator)| locator.plain_name() == Some(name)) {
            return Some(Meaning::Field(*slot, MAPPED));
        }
        names::meaning(name)
            .filter(|meaning| !matches!(meaning, Meaning::Field(slot, _) if self.has(*slot)))
    }

    pub fn are_computed(&self) -> bool {
        self.links.len() + self.extra.len() > 0
            || self.slots.keys().any(|slot| self.computes(*slot))
    }

    /// The names that must be columns of a table, as the site's file gives them.
    pub fn columns(&self) -> impl Iterator<Item = &str> {
        let all = self.slots.values().chain(self.links.values()).chain(self.extra.values());
        all.filter_map(Locator::written_name)
    }
}

impl<'de> Deserialize<'de> for FieldMapping {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_map(Self::default())
    }
}

/// Keys are read as slots, so that a misspelt one is refused with the list of them all.
impl<'de> Visitor<'de> for FieldMapping {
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

impl JsonSchema for FieldMapping {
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
