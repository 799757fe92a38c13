//! Where a site's file says that its fields are.

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::Deserialize;
use serde_json_path::JsonPath;

use super::draft::{self, MAPPED, Meaning, Slot};
use crate::folding::folded;

/// Where the events and the next page are in JSON, whether it is the whole source or in a page.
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
    pub(in crate::extract) fn is_set(&self) -> bool {
        self.events.is_some()
    }
}

#[derive(Clone, Debug, Deserialize)]
#[serde(try_from = "String")]
pub(super) struct Path(pub(super) JsonPath);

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

/// For each field, a CSV column, a feed's element, or a key or JSONPath within one JSON event.
#[derive(Clone, Debug, Default, Deserialize, JsonSchema)]
pub struct Fields(#[schemars(with = "BTreeMap<Slot, String>")] BTreeMap<Slot, Locator>);

#[derive(Clone, Debug, Deserialize)]
#[serde(try_from = "String")]
enum Locator {
    /// As it was written, and folded.
    Name(String, String),
    Path(Path),
}

impl TryFrom<String> for Locator {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        if text.starts_with("$.") || text.starts_with("$[") {
            return text.try_into().map(Self::Path);
        }
        let name = folded(&text);
        Ok(Self::Name(text, name))
    }
}

impl Fields {
    /// What a folded name means for this site. A field that is mapped has no other source.
    pub(super) fn meaning(&self, name: &str) -> Option<Meaning> {
        let is_named = |locator: &Locator| matches!(locator, Locator::Name(_, own) if own == name);
        if let Some((slot, _)) = self.0.iter().find(|(_, locator)| is_named(locator)) {
            return Some(Meaning::Field(*slot, MAPPED));
        }
        let is_mapped = |meaning: &Meaning| matches!(meaning, Meaning::Field(slot, _) if self.0.contains_key(slot));
        draft::meaning(name).filter(|meaning| !is_mapped(meaning))
    }

    pub(super) fn paths(&self) -> impl Iterator<Item = (Slot, &JsonPath)> {
        self.0.iter().filter_map(|(slot, locator)| match locator {
            Locator::Path(path) => Some((*slot, &path.0)),
            Locator::Name(..) => None,
        })
    }

    /// Each mapped field, with its name or path as the site's file gives it.
    pub(super) fn written(&self) -> impl Iterator<Item = (Slot, String)> {
        self.0.iter().map(|(slot, locator)| match locator {
            Locator::Path(path) => (*slot, path.0.to_string()),
            Locator::Name(name, _) => (*slot, name.clone()),
        })
    }
}
