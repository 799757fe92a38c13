//! Which events and fields each crawl changed or lost, and what moved in a redesign.

use std::collections::BTreeMap;

use askama::Template;
use jiff::{SignedDuration, Timestamp};
use rusqlite::Result;

use super::{
    KeptPage, Links, View, kept, marked,
    phrases::{count, noun, when},
};
use crate::{
    config::Site,
    extract::Reading,
    store::{
        crawls::LoggedCrawl,
        effects::{self, Changed, Unlisted},
        patterns::PatternVersion,
    },
};

/// Crawls that are committed together are merged at the time of one of them.
const COMMIT_SLACK: SignedDuration = SignedDuration::from_mins(10);
const MOST_SHOWN: usize = 100;
const LONGEST_VALUE: usize = 120;

#[derive(Template)]
#[template(path = "operator/effects.html")]
pub(super) struct Effects<'a> {
    links: &'a Links,
    changed: Vec<Changed>,
    gone: Vec<Unlisted>,
}

impl<'a> Effects<'a> {
    /// One for each of a site's crawls, which are given with the oldest first.
    pub fn of_each(view: &'a View, site: &str, crawls: &[LoggedCrawl]) -> Result<Vec<Self>> {
        let none = |_| Self { links: &view.links, changed: Vec::new(), gone: Vec::new() };
        let mut all: Vec<_> = crawls.iter().map(none).collect();
        for change in effects::changed(view.connection, site)?.into_iter().rev() {
            let gap = |&at: &usize| crawls[at].crawled_at.duration_until(change.at).abs();
            let changing = (0..crawls.len()).rev().filter(|&at| crawls[at].changes.changed > 0);
            if let Some(at) = changing.min_by_key(gap).filter(|at| gap(at) < COMMIT_SLACK) {
                all[at].changed.push(change);
            }
        }
        for gone in effects::unlisted(view.connection, site)? {
            let missed_it = |crawl: &LoggedCrawl| {
                crawl.changes.missing > 0 && crawl.crawled_at > gone.last_seen_at
            };
            let was_ahead = |&at: &usize| gone.starts_at.date() >= day_of(crawls[at].crawled_at);
            if let Some(at) = crawls.iter().position(missed_it).filter(was_ahead) {
                all[at].gone.push(gone);
            }
        }
        Ok(all)
    }

    /// Such as "13 events lost their place; 2 changed their title". Empty if nothing happened.
    pub fn summary(&self) -> String {
        let mut counts = BTreeMap::<_, usize>::new();
        for change in &self.changed {
            let verb = match (&change.old, &change.new) {
                (Some(_), None) => "lost",
                (None, Some(_)) => "gained",
                _ => "changed",
            };
            *counts.entry((noun(&change.field), verb)).or_default() += 1;
        }
        let fields = counts.into_iter().map(|((field, verb), events)| {
            format!("{} {verb} the {field}", count(events, "event"))
        });
        let gone = format!("{} left the page", count(self.gone.len(), "upcoming event"));
        let gone = (!self.gone.is_empty()).then_some(gone);
        gone.into_iter().chain(fields).collect::<Vec<_>>().join("; ")
    }
}

fn day_of(time: Timestamp) -> jiff::civil::Date {
    jiff::tz::Offset::UTC.to_datetime(time).date()
}

fn brief(value: &str) -> String {
    match value.parse() {
        Ok(moment) => when(&moment),
        Err(_) if value.chars().count() <= LONGEST_VALUE => value.to_owned(),
        Err(_) => value.chars().take(LONGEST_VALUE).chain(['…']).collect(),
    }
}

/// Where a field was before a redesign, and where it is now.
pub(super) struct FieldMove {
    pub field: &'static str,
    pub before: Option<String>,
    pub after: Option<String>,
}

/// Compares the page that a pattern was learned from at some time with that of the pattern before.
pub(super) fn moves(
    view: &View,
    site: &Site,
    versions: &[PatternVersion],
    at: Timestamp,
) -> Result<Vec<FieldMove>> {
    let mut earlier = versions.iter().rev().skip_while(|version| version.learned_at != at);
    let Some(new) = earlier.next() else { return Ok(Vec::new()) };
    let Some(old) = earlier.find(|old| old.url == new.url) else { return Ok(Vec::new()) };
    let known = kept::listed(view.connection, &site.name)?;
    let read = |version| -> Result<Reading> {
        let page = KeptPage::learned(view.connection, site, version)?;
        Ok(page.read_afresh(site, &known).unwrap_or_default())
    };
    let (before, after) = (read(old)?, read(new)?);
    let moves = ["title", "date", "time", "place"].map(|field| FieldMove {
        field,
        before: usual_path(&before, field),
        after: usual_path(&after, field),
    });
    Ok(moves.into_iter().filter(|it| it.before.is_some() || it.after.is_some()).collect())
}

fn usual_path(reading: &Reading, field: &str) -> Option<String> {
    let mut counts = BTreeMap::<_, usize>::new();
    for mark in marked::marks(reading).iter().filter(|mark| mark.class == field) {
        *counts.entry(marked::path(&reading.hedge, mark.span.start)).or_default() += 1;
    }
    counts.into_iter().max_by_key(|&(_, count)| count).map(|(path, _)| path)
}
