//! `status` and `log`.

use std::{collections::BTreeSet, process::ExitCode};

use jiff::{SignedDuration, Timestamp};
use serde::Serialize;

use super::{counts, shown, stored_site};
use crate::{
    cli::{Globals, Usage, output::Format},
    config,
    crawl::Clock,
    drift::Verdict,
    store::{
        Store, crawls,
        sites::{self, State},
    },
};

/// A busy daemon is late by minutes, and a stopped one by more.
const OVERDUE_AFTER: SignedDuration = SignedDuration::from_hours(1);

#[derive(clap::Args)]
pub(in crate::cli) struct Status {
    /// The sites' names [default: all]
    #[arg(value_name = "SITE")]
    names: Vec<String>,
    /// How to print the result
    #[arg(long, value_enum, default_value_t)]
    format: Format,
}

#[derive(Default, Serialize)]
struct Row {
    site: String,
    health: String,
    needs_attention: bool,
    since: Option<Timestamp>,
    verdict: Option<Verdict>,
    reason: Option<String>,
    listed: Option<usize>,
    crawled_at: Option<Timestamp>,
    confirmed_at: Option<Timestamp>,
    due_at: Option<Timestamp>,
    warnings: Vec<String>,
}

impl Status {
    pub(super) fn run(self, globals: &Globals) -> anyhow::Result<ExitCode> {
        let files = config::site_paths(&globals.sites);
        let store = match Store::open_read_only(&globals.db) {
            Err(error) if error.is_missing() && files.is_ok() => None,
            store => Some(store?),
        };
        // Whoever cannot see the folder of sites is still told what the database knows.
        let mut files: Option<BTreeSet<_>> =
            files.ok().map(|paths| paths.iter().map(|path| config::site_name(path)).collect());
        let now = Clock::from(globals.now).now();
        let mut rows = Vec::new();
        if let Some(store) = store {
            store.read(|connection| {
                sites::each(connection, |name, state, due_at| {
                    let has_file = files.as_mut().is_none_or(|files| files.remove(&name));
                    rows.push(Row::new(name, state, due_at, has_file, now));
                })
            })?;
        }
        let new = |site| Row { site, health: "new".to_owned(), ..Row::default() };
        rows.extend(files.into_iter().flatten().map(new));
        rows.sort_by(|a, b| a.site.cmp(&b.site));

        if !self.names.is_empty() {
            rows.retain(|row| self.names.contains(&row.site));
        }
        if let Some(name) = self.names.iter().find(|name| rows.iter().all(|row| row.site != **name))
        {
            return Err(Usage(format!("there is no site named {name:?}")).into());
        }
        let needs_attention = rows.iter().any(|row| row.needs_attention);
        let header = ["SITE", "HEALTH", "LISTED", "LAST CRAWL", "VERDICT", "CONFIRMED", "NOTE"];
        self.format.print(rows, header, Row::cells)?;
        Ok(ExitCode::from(u8::from(needs_attention)))
    }
}

impl Row {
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
                last.reason,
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

    fn cells(&self) -> [String; 7] {
        [
            Some(self.site.clone()),
            Some(self.health.clone()),
            self.listed.map(|count| count.to_string()),
            self.crawled_at.map(shown),
            self.verdict.map(|verdict| verdict.to_string()),
            self.confirmed_at.map(shown),
            self.reason.as_ref().or(self.warnings.first()).cloned(),
        ]
        .map(Option::unwrap_or_default)
    }
}

#[derive(clap::Args)]
pub(in crate::cli) struct Log {
    /// The site's name
    site: String,
    /// How to print the result
    #[arg(long, value_enum, default_value_t)]
    format: Format,
}

impl Log {
    pub(super) fn run(self, globals: &Globals) -> anyhow::Result<ExitCode> {
        let store = Store::open_read_only(&globals.db)?;
        stored_site(&store, &self.site)?;
        let entries = store.read(|connection| crawls::of(connection, &self.site))?;
        let header = ["CRAWLED", "VERDICT", "ADDED", "CHANGED", "MISSING", "WITHDRAWN", "REASON"];
        self.format.print(entries, header, |entry| {
            let [added, changed, missing, withdrawn] = counts(entry.changes);
            let (verdict, reason) =
                (entry.verdict.to_string(), entry.reason.clone().unwrap_or_default());
            [shown(entry.crawled_at), verdict, added, changed, missing, withdrawn, reason]
        })?;
        Ok(ExitCode::SUCCESS)
    }
}
