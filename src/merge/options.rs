//! What the user can tell the merge.

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::Deserialize;

use super::{Tags, Venues, aliases::WrittenVenue};
use crate::extract::WrittenFilter;

/// Goes up whenever the same sightings could merge differently, the word lists included.
const RULES_VERSION: u64 = 2;

/// How sightings are merged into events.
#[derive(Clone, Debug, Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
#[schemars(rename = "MergeOptions")]
pub struct Options {
    /// Each venue's name, with the other names and addresses that sites give it, or with a table
    /// of `aliases`, `address`, `latitude` and `longitude`.
    #[schemars(with = "BTreeMap<String, WrittenVenue>")]
    pub venues: Venues,
    #[serde(skip)]
    pub tags: Tags,
}

/// The `[tags]` table, which stands beside `[merge]`.
#[derive(Default, Deserialize, JsonSchema)]
#[serde(default)]
pub struct Tagging {
    /// Each tag, with words or /expressions/ to look for in an event's title, or a table of them
    /// by field, as in a site's `include`.
    #[schemars(with = "BTreeMap<String, WrittenFilter>")]
    pub tags: Tags,
}

impl Options {
    /// Events merged under another fingerprint have to be merged again.
    pub fn fingerprint(&self) -> i64 {
        (self.venues.fingerprint ^ self.tags.fingerprint ^ RULES_VERSION).cast_signed()
    }
}
