//! `status` and `log`.

use std::{collections::BTreeSet, fs, path::PathBuf, process::ExitCode};

use jiff::Timestamp;
use rusqlite::Connection;

use super::{counts, shown, stored_site};
use crate::{
    cli::{Globals, Usage, output::Format},
    config::{self, Settings},
    daemon,
    publish::standing::{SiteStanding, bad_among},
    store::{Store, bad_files, crawls, sites},
};

/// A larger database takes too long to read whole, and is left to the daemon and to `backup`.
const LARGEST_CHECKED: u64 = 64 << 20;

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
        match daemon::database_trouble(&globals.db) {
            Some(trouble) => anyhow::bail!("{}: {trouble}", globals.db.display()),
            None => self.show(globals),
        }
    }

    fn show(self, globals: &Globals) -> anyhow::Result<ExitCode> {
        let files = config::site_paths(&globals.sites);
        let store = match Store::open_read_only(&globals.db) {
            Err(error) if error.is_missing() && files.is_ok() => None,
            store => Some(store?),
        };
        if fs::metadata(&globals.db).is_ok_and(|file| file.len() <= LARGEST_CHECKED) {
            store.as_ref().map(Store::check).transpose()?;
        }
        // Whoever cannot see the folder of sites is still told what the database knows.
        let (files, now) = (files.as_deref().ok(), globals.clock().now());
        let mut rows = match &store {
            Some(store) => {
                store.read_at_once(|connection| self.standings(connection, files, now))?
            }
            None => SiteStanding::of_all(None, files, now)?,
        };
        let settings = files.map(|_| globals.settings());
        let bad = match (files, &store) {
            // The files themselves are newer than what a daemon last made of them.
            (Some(files), _) => {
                let asked = files.iter().filter(|file| self.is_asked(&config::site_name(file)));
                bad_among(asked, settings.iter().flatten().next().unwrap_or(&Settings::default()))
            }
            (None, Some(store)) => store.read(bad_files::all)?,
            (None, None) => Vec::new(),
        };
        SiteStanding::note_bad_files(&mut rows, bad);
        rows.retain(|row| self.is_asked(&row.site));
        if let Some(name) = self.names.iter().find(|name| rows.iter().all(|row| row.site != **name))
        {
            return Err(Usage(format!("there is no site named {name:?}")).into());
        }
        let needs_attention = rows.iter().any(|row| row.needs_attention);
        let header = ["SITE", "HEALTH", "LISTED", "LAST CRAWL", "VERDICT", "CONFIRMED", "NOTE"];
        self.format.print(rows, header, cells)?;
        // A running daemon keeps its last good settings, but would not start again.
        settings.transpose()?;
        Ok(ExitCode::from(u8::from(needs_attention)))
    }

    fn standings(
        &self,
        connection: &Connection,
        files: Option<&[PathBuf]>,
        now: Timestamp,
    ) -> rusqlite::Result<Vec<SiteStanding>> {
        if self.names.is_empty() {
            return SiteStanding::of_all(Some(connection), files, now);
        }
        let filed: Option<BTreeSet<_>> = files.map(|files| {
            files
                .iter()
                .map(|file| config::site_name(file))
                .filter(|site| self.is_asked(site))
                .collect()
        });
        let standing = |site: &String| {
            let has_file = filed.as_ref().is_some_and(|filed| filed.contains(site));
            // With no folder to look in, a stored site is taken to have a file.
            let is_presumed = filed.is_none() && sites::load(connection, site)?.is_some();
            SiteStanding::of(connection, site, has_file || is_presumed, now)
        };
        BTreeSet::from_iter(&self.names)
            .into_iter()
            .filter_map(|site| standing(site).transpose())
            .collect()
    }

    fn is_asked(&self, site: &String) -> bool {
        self.names.is_empty() || self.names.contains(site)
    }
}

fn cells(row: &SiteStanding) -> [String; 7] {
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
        let header =
            ["CRAWLED", "VERDICT", "ADDED", "CHANGED", "MISSING", "WITHDRAWN", "READ BY", "REASON"];
        self.format.print(entries, header, |entry| {
            let [added, changed, missing, withdrawn] = counts(entry.changes);
            let (verdict, reason) =
                (entry.verdict.to_string(), entry.reason.clone().unwrap_or_default());
            let read_by = entry.read_by.map(|it| it.to_string()).unwrap_or_default();
            [shown(entry.crawled_at), verdict, added, changed, missing, withdrawn, read_by, reason]
        })?;
        Ok(ExitCode::SUCCESS)
    }
}
