//! How each site is doing, as `status`, `/sites` and `/metrics` all tell it.

use std::{collections::BTreeSet, path::PathBuf};

use jiff::{SignedDuration, Timestamp};
use rusqlite::{Connection, Result};
use serde::Serialize;

use crate::{
    config::{self, Settings, Site},
    drift::Verdict,
    store::{
        bad_files::BadFile,
        query::summary,
        sites::{self, State},
    },
};

/// A busy daemon is late by minutes, and a stopped one by more.
const OVERDUE_AFTER: SignedDuration = SignedDuration::from_hours(1);

#[derive(Default, Serialize)]
pub struct SiteStanding {
    pub site: String,
    pub health: String,
    pub needs_attention: bool,
    pub since: Option<Timestamp>,
    pub verdict: Option<Verdict>,
    pub reason: Option<String>,
    pub listed: Option<usize>,
    pub crawled_at: Option<Timestamp>,
    pub confirmed_at: Option<Timestamp>,
    pub due_at: Option<Timestamp>,
    pub warnings: Vec<String>,
}

impl SiteStanding {
    /// Every site that is stored or has a file, by name. Without `files`, all are taken to have one.
    pub fn of_all(
        connection: Option<&Connection>,
        files: Option<&[PathBuf]>,
        now: Timestamp,
    ) -> Result<Vec<Self>> {
        let mut files: Option<BTreeSet<_>> =
            files.map(|paths| paths.iter().map(|path| config::site_name(path)).collect());
        let mut all = Vec::new();
        if let Some(connection) = connection {
            sites::each(connection, |name, state, due_at| {
                let has_file = files.as_mut().is_none_or(|files| files.remove(&name));
                all.push(Self::new(name, state, due_at, has_file, now));
            })?;
        }
        all.extend(files.into_iter().flatten().map(Self::uncrawled));
        all.sort_by(|a, b| a.site.cmp(&b.site));
        Ok(all)
    }

    pub fn of(
        connection: &Connection,
        site: &str,
        has_file: bool,
        now: Timestamp,
    ) -> Result<Option<Self>> {
        let due_at = summary::due_at(connection, site)?;
        Ok(match sites::load(connection, site)? {
            Some(state) => Some(Self::new(site.to_owned(), state, due_at, has_file, now)),
            None => has_file.then(|| Self::uncrawled(site.to_owned())),
        })
    }

    /// `all` is in order of name, and stays so.
    pub fn note_bad_files(all: &mut Vec<Self>, files: Vec<BadFile>) {
        let mut unknown = Vec::new();
        for file in files {
            match all.binary_search_by(|standing| standing.site.cmp(&file.site)) {
                Ok(at) => all[at].note_bad_file(file),
                Err(_) => unknown.push(file),
            }
        }
        for file in unknown {
            all.push_mut(Self::uncrawled(file.site.clone())).note_bad_file(file);
        }
        all.sort_by(|a, b| a.site.cmp(&b.site));
    }

    pub fn note_bad_file(&mut self, file: BadFile) {
        (self.health, self.needs_attention) = ("bad-file".to_owned(), true);
        (self.reason, self.since) = (Some(file.reason), file.since);
    }

    fn uncrawled(site: String) -> Self {
        Self { site, health: "new".to_owned(), ..Self::default() }
    }

    fn new(
        site: String,
        state: State,
        due_at: Option<Timestamp>,
        has_file: bool,
        now: Timestamp,
    ) -> Self {
        let row = Self { site, confirmed_at: state.confirmed_at, due_at, ..Self::default() };
        let Some(last) = state.last else { return Self { health: "imported".to_owned(), ..row } };
        let is_overdue =
            |due: &Timestamp| last.crawled_at < *due && due.duration_until(now) > OVERDUE_AFTER;
        let (health, needs_attention, since, reason) = if !has_file {
            (
                "removed".to_owned(),
                false,
                None,
                Some("it has no file; its events are kept".to_owned()),
            )
        } else if let Some(due) = due_at.filter(is_overdue) {
            let reason = "a crawl is over an hour late; check that the daemon is running";
            ("overdue".to_owned(), true, Some(due), Some(reason.to_owned()))
        } else {
            (
                last.health.to_string(),
                last.health.needs_attention(),
                Some(last.health_since),
                last.reason.map(|reason| match &state.memory.moved_to {
                    Some(url) => format!("{reason}; {url} lists events, and may be its new `url`"),
                    None => reason,
                }),
            )
        };
        Self {
            health,
            needs_attention,
            since,
            reason,
            verdict: Some(last.verdict),
            listed: Some(state.memory.listed),
            crawled_at: Some(last.crawled_at),
            warnings: state.memory.warnings,
            ..row
        }
    }
}

/// Reads site files for their errors.
pub fn bad_among<'a>(
    files: impl IntoIterator<Item = &'a PathBuf>,
    settings: &Settings,
) -> Vec<BadFile> {
    let bad = files.into_iter().filter_map(|file| {
        let reason = Site::load(file, settings).err()?.to_string();
        Some(BadFile { site: config::site_name(file), reason, since: None })
    });
    bad.collect()
}
