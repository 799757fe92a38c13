//! `rename`.

use std::{fs, process::ExitCode};

use anyhow::Context;

use crate::{
    cli::{Globals, Usage},
    config,
    store::{Store, events::merge_changed, renaming, sites},
};

#[derive(clap::Args)]
pub(in crate::cli) struct Rename {
    /// The site's name
    old: String,
    /// Its new name
    new: String,
}

impl Rename {
    pub(super) fn run(self, globals: &Globals) -> anyhow::Result<ExitCode> {
        let (Self { old, new }, settings) = (&self, globals.settings()?);
        let target = config::site_path(&globals.sites, new);
        if config::site_name(&target) != *new || !config::is_site_file(&target) || new.trim() != new
        {
            let rule = "it must be a file's name, less .toml, and not start with . # or ~";
            return Err(Usage(format!("{new:?} cannot name a site: {rule}")).into());
        }
        let mut store = match Store::open_existing(&globals.db) {
            Err(error) if error.is_missing() => None,
            store => Some(store?),
        };
        let stored =
            |name| store.as_ref().map_or(Ok(None), |it| it.read(|db| sites::load(db, name)));
        let (state, is_taken) = (stored(old)?, stored(new)?.is_some());
        // An installation that only imports has no folder of sites.
        let is_imported = state.as_ref().is_some_and(|state| state.last.is_none());
        let file_of = |name| match config::find_site(&globals.sites, name) {
            Err(_) if is_imported => Ok(None),
            found => found,
        };
        let file = file_of(old)?;
        if file.is_none() && state.is_none() {
            return Err(Usage(format!("there is no site named {old:?}")).into());
        }
        // A file that was renamed by hand has only its stored events to follow it.
        if is_taken || (file.is_some() || is_imported) && file_of(new)?.is_some() {
            return Err(Usage(format!("there is a site named {new:?} already")).into());
        }

        // The file goes first. If the rest fails, the next crawl knows the site by its `url`.
        if let Some(file) = &file {
            fs::rename(file, &target)
                .with_context(|| format!("cannot rename {}", file.display()))?;
        }
        if let Some(store) = &mut store {
            store.write(|transaction| {
                // A running daemon may have seen the new file, and got here first.
                if sites::load(transaction, new)?.is_some() {
                    return Ok(());
                }
                let sightings = renaming::rename(transaction, old, new)?;
                merge_changed(transaction, &sightings, &settings.merge, globals.clock().now())
            })?;
        }
        println!("{old} is now {new}; change it too in any filter or link that names the site");
        Ok(ExitCode::SUCCESS)
    }
}
