//! Crawling by hand, and looking after sites and the database.

mod crawl;
mod patterns;
mod rename;
mod status;
mod upkeep;

use std::{process::ExitCode, sync::LazyLock};

use jiff::{Timestamp, tz::TimeZone};

use super::{Globals, Usage};
use crate::store::{Store, crawls::ChangeCounts, sites};

#[derive(clap::Subcommand)]
pub(super) enum Command {
    /// Crawl each site once, due or not
    Crawl(crawl::Crawl),
    /// Show each site's health, and exit 1 if any needs attention
    Status(status::Status),
    /// Show a site's latest crawls
    Log(status::Log),
    /// Crawl a held site again, and overrule the reason that it is held for
    Accept(crawl::Accept),
    /// List the versions of a site's learned pattern
    Patterns(patterns::Patterns),
    /// Go back to an earlier version of a site's pattern
    Rollback(patterns::Rollback),
    /// Rename a site's file, and all that is stored of it
    Rename(rename::Rename),
    /// Copy the database, even while the daemon runs
    Backup(upkeep::Backup),
    /// Delete old events, or all that is kept of a site
    Prune(upkeep::Prune),
}

impl Command {
    pub(super) fn run(self, globals: &Globals) -> anyhow::Result<ExitCode> {
        match self {
            Self::Crawl(command) => command.run(globals),
            Self::Status(command) => command.run(globals),
            Self::Log(command) => command.run(globals),
            Self::Accept(command) => command.run(globals),
            Self::Patterns(command) => command.run(globals),
            Self::Rollback(command) => command.run(globals),
            Self::Rename(command) => command.run(globals),
            Self::Backup(command) => command.run(globals),
            Self::Prune(command) => command.run(globals),
        }
    }
}

fn stored_site(store: &Store, name: &str) -> anyhow::Result<sites::State> {
    store.read(|connection| sites::load(connection, name))?.ok_or_else(|| {
        Usage(format!("the database has no site named {name:?}; `hedgerow status` lists them"))
            .into()
    })
}

/// A time as a table shows it: on this machine's clock, to the minute.
fn shown(time: Timestamp) -> String {
    static ZONE: LazyLock<TimeZone> = LazyLock::new(crate::zones::system);
    ZONE.to_datetime(time).strftime("%Y-%m-%d %H:%M").to_string()
}

fn counts(ChangeCounts { added, changed, missing, withdrawn }: ChangeCounts) -> [String; 4] {
    [added, changed, missing, withdrawn].map(|count| count.to_string())
}
