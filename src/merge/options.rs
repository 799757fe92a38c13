//! What the user can tell the merge.

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::Deserialize;

/// How sightings are merged into events.
#[derive(Clone, Debug, Default, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
#[schemars(rename = "MergeOptions")]
pub struct Options {
    /// Each venue's name, with the other names and addresses that sites give it.
    pub venues: BTreeMap<String, Vec<String>>,
}
