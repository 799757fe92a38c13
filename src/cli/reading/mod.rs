//! `add`, `find`, `extract` and `convert`: reading a page without storing it.

mod add;
mod convert;
mod extract;
mod features;
mod find;
mod opened;
mod preview;

use std::process::ExitCode;

use super::Globals;

#[derive(clap::Subcommand)]
pub(super) enum Command {
    /// Find the events at a URL, show them, and write a site file for it
    Add(add::Add),
    /// Rank a page's links, feeds and frames by how likely each is to list the site's events
    Find(find::Find),
    /// Print the events of one page or feed, and store nothing
    Extract(extract::Extract),
    /// Print a PDF, Word file or workbook as the HTML that it is read as
    Convert(convert::Convert),
    /// Print what the model is asked about some pages, for the fitting tool
    #[command(hide = true)]
    Features(features::Features),
}

impl Command {
    pub(super) fn run(self, globals: &Globals) -> anyhow::Result<ExitCode> {
        match self {
            Self::Add(add) => add.run(globals),
            Self::Find(find) => find.run(globals),
            Self::Features(features) => features.run(),
            Self::Convert(convert) => convert.run(),
            Self::Extract(extract) => extract.run(globals),
        }
    }
}
