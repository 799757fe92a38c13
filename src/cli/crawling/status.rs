//! `status` and `log`.

use std::{path::PathBuf, process::ExitCode};

use super::{counts, shown, stored_site};
use crate::{
    cli::{Globals, Usage, output::Format},
    config::{self, Settings, Site},
    crawl::Clock,
    publish::standing::Standing,
    store::{Store, crawls},
};

#[derive(clap::Args)]
pub(in crate::cli) struct Status {
    /// The sites' names [default: all]
    #[arg(value_name = "SITE")]
    names: Vec<String>,
    /// How to print the result
    #[arg(long, value_enum, default_value_t)]
    format: Format,
}

impl Status {
    pub(super) fn run(self, globals: &Globals) -> anyhow::Result<ExitCode> {
        let files = config::site_paths(&globals.sites);
        let store = match Store::open_read_only(&globals.db) {
            Err(error) if error.is_missing() && files.is_ok() => None,
            store => Some(store?),
        };
        // Whoever cannot see the folder of sites is still told what the database knows.
        let (files, now) = (files.as_deref().ok(), Clock::from(globals.now).now());
        let mut rows = match store {
            Some(store) => {
                store.read(|connection| Standing::of_all(Some(connection), files, now))?
            }
            None => Standing::of_all(None, files, now)?,
        };
        if !self.names.is_empty() {
            rows.retain(|row| self.names.contains(&row.site));
        }
        if let Some(name) = self.names.iter().find(|name| rows.iter().all(|row| row.site != **name))
        {
            return Err(Usage(format!("there is no site named {name:?}")).into());
        }
        if let Some(files) = files {
            note_bad_files(&mut rows, files, &globals.settings().unwrap_or_default());
        }
        let needs_attention = rows.iter().any(|row| row.needs_attention);
        let header = ["SITE", "HEALTH", "LISTED", "LAST CRAWL", "VERDICT", "CONFIRMED", "NOTE"];
        self.format.print(rows, header, cells)?;
        Ok(ExitCode::from(u8::from(needs_attention)))
    }
}

/// A daemon that starts with a bad file never crawls its site, so no crawl would tell of it.
fn note_bad_files(rows: &mut [Standing], files: &[PathBuf], settings: &Settings) {
    for file in files {
        let name = config::site_name(file);
        if let Ok(at) = rows.binary_search_by(|row| row.site.cmp(&name))
            && let Err(error) = Site::load(file, settings)
        {
            let row = &mut rows[at];
            (row.health, row.needs_attention) = ("bad-file".to_owned(), true);
            (row.reason, row.since) = (Some(error.to_string()), None);
        }
    }
}

fn cells(row: &Standing) -> [String; 7] {
    [
        Some(row.site.clone()),
        Some(row.health.clone()),
        row.listed.map(|count| count.to_string()),
        row.crawled_at.map(shown),
        row.verdict.map(|verdict| verdict.to_string()),
        row.confirmed_at.map(shown),
        row.reason.as_ref().or(row.warnings.first()).cloned(),
    ]
    .map(Option::unwrap_or_default)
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
