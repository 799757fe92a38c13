use std::process::ExitCode;

use super::Globals;

#[derive(clap::Subcommand)]
pub(super) enum Command {}

impl Command {
    pub(super) fn run(self, _globals: &Globals) -> anyhow::Result<ExitCode> {
        match self {}
    }
}
