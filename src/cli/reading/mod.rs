//! `add` and `extract`: reading a page without storing it.

mod add;
mod extract;
mod preview;

use std::process::ExitCode;

use super::Globals;

#[derive(clap::Subcommand)]
pub(super) enum Command {
    /// Find the events at a URL, show them, and write a site file for it
    Add(add::Add),
    /// Print the events of one page or feed, and store nothing
    Extract(extract::Extract),
}

impl Command {
    pub(super) fn run(self, globals: &Globals) -> anyhow::Result<ExitCode> {
        match self {
            Self::Add(add) => add.run(globals),
            Self::Extract(extract) => extract.run(globals),
        }
    }
}
