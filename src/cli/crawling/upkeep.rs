//! `backup` and `prune`.

use std::{path::PathBuf, process::ExitCode};

use jiff::civil::Date;

use super::stored_site;
use crate::{
    cli::{Globals, Usage},
    config::{self, Settings, Site},
    crawl::key_of,
    store::{Store, pruning, renaming, sightings, sites},
};

/// Sightings to a transaction, so that a running daemon never waits long.
const DELETED_TOGETHER: usize = 2000;

#[derive(clap::Args)]
pub(in crate::cli) struct Backup {
    /// The copy, which must not exist yet
    file: PathBuf,
}

impl Backup {
    pub(super) fn run(self, globals: &Globals) -> anyhow::Result<ExitCode> {
        Store::open_as_it_is(&globals.db)?.back_up(&self.file)?;
        println!("copied {} to {}", globals.db.display(), self.file.display());
        Ok(ExitCode::SUCCESS)
    }
}

#[derive(clap::Args)]
#[command(group = clap::ArgGroup::new("what").required(true))]
pub(in crate::cli) struct Prune {
    /// Delete the events that ended before this day, unless a site still lists them
    #[arg(long, value_name = "DATE", group = "what")]
    before: Option<Date>,
    /// Delete all that is kept of a site that no longer has a file
    #[arg(long, value_name = "SITE", group = "what")]
    site: Option<String>,
    /// Only say how much would be deleted
    #[arg(long)]
    dry_run: bool,
}

impl Prune {
    pub(super) fn run(self, globals: &Globals) -> anyhow::Result<ExitCode> {
        let settings = globals.settings()?;
        let now = globals.now_in(settings.default_zone());
        let mut store = Store::open_existing(&globals.db)?;
        // An installation that only imports has no folder of sites. In any other, a mistyped
        // --sites would make every site look removed.
        let files = match config::site_paths(&globals.sites) {
            Err(_) if !store.read(sites::any_crawled)? => Vec::new(),
            files => files?,
        };
        let crawled: Vec<_> = files.iter().map(|path| config::site_name(path)).collect();
        let doomed = match (&self.site, self.before) {
            (Some(site), _) if crawled.contains(site) => {
                return Err(Usage(format!("{site} is still crawled; remove its file first")).into());
            }
            (Some(site), _) => {
                stored_site(&store, site)?;
                if let Some(new) = renamed_to(&store, site, &files, &settings)? {
                    let remedy = format!("`hedgerow rename {site} {new}` keeps its events");
                    return Err(Usage(format!("{site}'s file is now {new}; {remedy}")).into());
                }
                store.read(|connection| sightings::ids_of(connection, site))?
            }
            (None, Some(day)) if day <= now.date() => {
                store.read(|connection| pruning::ended_before(connection, day, &crawled))?
            }
            (None, _) => return Err(Usage("--before: give today or an earlier day".into()).into()),
        };
        if self.dry_run {
            println!("would delete {} sightings", doomed.len());
            return Ok(ExitCode::SUCCESS);
        }
        for some in doomed.chunks(DELETED_TOGETHER) {
            store.write(|transaction| {
                pruning::delete(transaction, some, &settings.merge, now.timestamp())
            })?;
        }
        if let Some(site) = &self.site {
            store.write(|transaction| pruning::forget_site(transaction, site))?;
        }
        println!("deleted {} sightings", doomed.len());
        Ok(ExitCode::SUCCESS)
    }
}

/// A site with the same `url` that has yet to be crawled, and so to take over this one's events.
fn renamed_to(
    store: &Store,
    old: &String,
    files: &[PathBuf],
    settings: &Settings,
) -> anyhow::Result<Option<String>> {
    for file in files {
        if store.read(|db| sites::load(db, &config::site_name(file)))?.is_none()
            && let Ok(new) = Site::load(file, settings)
            && store.read(|db| renaming::with_url(db, key_of(new.url())))?.contains(old)
        {
            return Ok(Some(new.name));
        }
    }
    Ok(None)
}
