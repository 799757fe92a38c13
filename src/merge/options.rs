//! What the user can tell the merge.

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::Deserialize;

use super::Venues;

/// Goes up whenever the same sightings could merge differently, the word lists included.
const RULES_VERSION: u64 = 2;

/// How sightings are merged into events.
#[derive(Clone, Debug, Default, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
#[schemars(rename = "MergeOptions")]
pub struct Options {
    /// Each venue's name, with the other names and addresses that sites give it.
    #[schemars(with = "BTreeMap<String, Vec<String>>")]
    pub venues: Venues,
}

impl Options {
    /// Events merged under another fingerprint have to be merged again.
    pub fn fingerprint(&self) -> i64 {
        (self.venues.fingerprint ^ RULES_VERSION).cast_signed()
    }
}
