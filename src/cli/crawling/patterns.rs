//! `patterns` and `rollback`.

use std::{fs::File, io, path::PathBuf, process::ExitCode};

use anyhow::Context;

use super::{shown, stored_site};
use crate::{
    cli::{Globals, Usage, output::Format},
    store::{
        Store,
        patterns::{self, PatternVersion},
    },
};

#[derive(clap::Args)]
pub(in crate::cli) struct Patterns {
    /// The site's name
    site: String,
    /// Save the page that this version was learned from, instead of listing
    #[arg(long, value_name = "VERSION", requires = "output")]
    page: Option<u32>,
    /// The file to save the page in, which must be new
    #[arg(long, value_name = "FILE", requires = "page")]
    output: Option<PathBuf>,
    /// How to print the result
    #[arg(long, value_enum, default_value_t)]
    format: Format,
}

impl Patterns {
    pub(super) fn run(self, globals: &Globals) -> anyhow::Result<ExitCode> {
        let store = Store::open_read_only(&globals.db)?;
        let versions = versions_of(&store, &self.site)?;
        if let Some((number, path)) = self.page.zip(self.output) {
            numbered(&versions, number, &self.site)?;
            let mut page =
                store.read(|connection| patterns::page(connection, &self.site, number))?;
            File::create_new(&path)
                .and_then(|mut file| io::copy(&mut page, &mut file))
                .with_context(|| format!("cannot write {}", path.display()))?;
            return Ok(ExitCode::SUCCESS);
        }
        self.format.print(
            versions,
            ["VERSION", "FOR URL", "LEARNED", "IN USE", "REASON"],
            |version| {
                [
                    version.version.to_string(),
                    version.url.to_string(),
                    shown(version.learned_at),
                    if version.in_use { "yes" } else { "" }.to_owned(),
                    version.reason.clone(),
                ]
            },
        )?;
        Ok(ExitCode::SUCCESS)
    }
}

#[derive(clap::Args)]
pub(in crate::cli) struct Rollback {
    /// The site's name
    site: String,
    /// The version to go back to [default: the one before the newest]
    version: Option<u32>,
}

impl Rollback {
    pub(super) fn run(self, globals: &Globals) -> anyhow::Result<ExitCode> {
        let site = &self.site;
        let mut store = Store::open_existing(&globals.db)?;
        let versions = versions_of(&store, site)?;
        let target = match self.version {
            Some(number) => numbered(&versions, number, site)?,
            None => (versions.split_last())
                .and_then(|(newest, older)| older.iter().rfind(|old| old.url == newest.url))
                .with_context(|| format!("{site} has no earlier pattern"))?,
        };
        let (number, now) = (target.version, globals.clock().now());
        anyhow::ensure!(!target.in_use, "version {number} is in use already");
        store.write(|transaction| patterns::restore(transaction, site, number, now))?;
        println!("{site} is back at version {number}; its next crawl will read the page again");
        Ok(ExitCode::SUCCESS)
    }
}

fn versions_of(store: &Store, site: &str) -> anyhow::Result<Vec<PatternVersion>> {
    stored_site(store, site)?;
    Ok(store.read(|connection| patterns::versions(connection, site))?)
}

fn numbered<'a>(
    versions: &'a [PatternVersion],
    number: u32,
    site: &str,
) -> Result<&'a PatternVersion, Usage> {
    versions.iter().find(|version| version.version == number).ok_or_else(|| {
        Usage(format!("there is no version {number}; `hedgerow patterns {site}` lists them"))
    })
}
