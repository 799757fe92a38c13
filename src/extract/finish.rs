//! What is done to records of every kind before they leave.

use rustc_hash::{FxHashMap, FxHashSet};
use url::Url;

use super::{Options, Reading};
use crate::{event::Record, source::links::absolute};

/// A source that is wrong throughout must not fill the log.
const MOST_WARNINGS: usize = 20;

pub(crate) fn finish(reading: &mut Reading, base: &Url, options: &Options) {
    let Reading { records, warnings, undated, .. } = reading;
    records.retain_mut(|record| {
        record.keep_links(|link| absolute(&link, base).map(String::from));
        options.fixed.apply(record);
        if record.title.is_empty() {
            warnings.push(format!("skipped the event on {}: it has no title", record.starts_at));
        } else if let Some(end) = record.ends_at.take_if(|end| end.is_before(record.starts_at)) {
            warnings.push(format!(
                "{:?} ends at {end}, before it starts; the end is dropped",
                record.title
            ));
        }
        !record.title.is_empty()
    });
    undated
        .retain_mut(|entry| absolute(&entry.url, base).map(|url| entry.url = url.into()).is_some());
    if reading.listing.is_none() {
        make_ids_unique(records);
    }
    let found = records.len();
    records.retain(|record| options.wants(record));
    reading.filtered_out = found - records.len();
    warnings.dedup();
    if warnings.len() > MOST_WARNINGS {
        let more = warnings.drain(MOST_WARNINGS..).count();
        warnings.push(format!("and {more} more warnings"));
    }
}

/// Sources repeat an event, and give one id to all its dates or to unrelated events.
fn make_ids_unique(records: &mut Vec<Record>) {
    let mut seen = FxHashSet::default();
    records.retain(|record| seen.insert(xxhash_of(record)));
    let mut uses: FxHashMap<String, usize> = FxHashMap::default();
    for id in records.iter().filter_map(|record| record.source_id.clone()) {
        *uses.entry(id).or_default() += 1;
    }
    let mut taken = FxHashSet::default();
    for record in records {
        if let Some(id) = record.source_id.take_if(|id| uses[id.as_str()] > 1) {
            let id = format!("{id}/{}", record.starts_at);
            record.source_id = taken.insert(id.clone()).then_some(id);
        }
    }
}

fn xxhash_of(record: &Record) -> u64 {
    use std::hash::BuildHasher;
    xxhash_rust::xxh3::Xxh3DefaultBuilder.hash_one((
        &record.source_id,
        &record.title,
        record.starts_at,
        &record.place,
    ))
}
