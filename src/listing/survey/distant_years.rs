//! Years and dates that are a subject, not a schedule: "1984", "The Flood of 31 January 1953".

use std::collections::{BTreeMap, BTreeSet};

use super::Survey;
use crate::when::Mention;

/// How far from the present a listing's own years lie.
const YEARS_BACK: i16 = 25;
const YEARS_AHEAD: i16 = 10;
/// An archive has at least this many different dates within [`NEAR_YEARS`] of each of its own.
const ARCHIVE: usize = 3;
const NEAR_YEARS: i16 = 2;

/// Drops the mentions of distant years, unless the page is an archive of them.
pub(super) fn forget(survey: &mut Survey) {
    let (text, this_year) = (survey.text, survey.this_year);
    let written = |mention: &Mention| text.get(mention.span.clone()).unwrap_or_default();
    let present = this_year - YEARS_BACK..=this_year + YEARS_AHEAD;
    // A two-digit year is kept, since its century is not yet known.
    let distant_year = |mention: &Mention| {
        let year = mention.year().filter(|year| !present.contains(year))?;
        written(mention).contains(&year.to_string()).then_some(year)
    };
    if !survey.mentions.iter().any(|mention| distant_year(mention).is_some()) {
        return;
    }
    let mut by_year: BTreeMap<i16, BTreeSet<&str>> = BTreeMap::new();
    for mention in survey.mentions.iter() {
        if let Some(year) = mention.year() {
            by_year.entry(year).or_default().insert(written(mention));
        }
    }
    let is_archived = |year: i16| {
        let near = by_year.range(year - NEAR_YEARS..=year + NEAR_YEARS);
        near.map(|(_, dates)| dates.len()).sum::<usize>() >= ARCHIVE
    };
    survey.mentions.retain(|mention| distant_year(mention).is_none_or(is_archived));
}
