//! The user's rules for tagging events.

use std::collections::BTreeMap;

use serde::Deserialize;
use xxhash_rust::xxh3::xxh3_64;

use crate::{
    event::Record,
    extract::{RecordFilter, Searched},
};

#[derive(Clone, Debug, Default, Deserialize)]
#[serde(from = "BTreeMap<String, RecordFilter>")]
pub struct Tags {
    rules: BTreeMap<String, RecordFilter>,
    pub(super) fingerprint: u64,
}

impl From<BTreeMap<String, RecordFilter>> for Tags {
    fn from(rules: BTreeMap<String, RecordFilter>) -> Self {
        let described = rules.iter().map(|rule| xxh3_64(format!("{rule:?}").as_bytes()));
        Self { fingerprint: described.fold(0, u64::wrapping_add), rules }
    }
}

impl Tags {
    /// Adds the tags whose rules a record meets. A rule's spelling replaces a site's.
    pub fn apply(&self, record: &mut Record) {
        let searched = Searched::new(record);
        let met: Vec<_> = self.rules.iter().filter(|(_, rule)| rule.is_met_by(&searched)).collect();
        if !met.is_empty() {
            record.tags.splice(..0, met.into_iter().map(|(tag, _)| tag.clone()));
            sort_tags(&mut record.tags);
        }
    }
}

/// Sorts tags, and keeps the first of those that differ only in case.
pub(super) fn sort_tags(tags: &mut Vec<String>) {
    tags.sort_by_cached_key(|tag| tag.to_lowercase());
    tags.dedup_by(|a, b| a.to_lowercase() == b.to_lowercase());
    tags.sort_unstable();
}
