//! The command line.

mod checking;
mod crawling;
mod dates;
mod editing;
mod help;
mod importing;
mod logging;
mod manual;
mod merging;
mod output;
mod patterns;
mod publishing;
mod reading;
mod rules;
mod service;

use std::{io, path::PathBuf, process::ExitCode};

use clap::{Args, FromArgMatches, Parser, Subcommand};
use jiff::{ZonedDateTime, tz::TimeZone};

use crate::{
    config::{self, Settings},
    crawl::Clock,
    listing::model::Model,
    when::Moment,
};

/// Turns the event pages of many sites into one deduplicated SQLite table.
#[derive(Parser)]
#[command(name = "hedgerow", version)]
#[command(after_help = "To begin: hedgerow add URL, then hedgerow crawl, then hedgerow events")]
struct Cli {
    #[command(flatten)]
    globals: Globals,
    #[command(subcommand)]
    command: Command,
}

#[derive(Args)]
#[command(next_help_heading = "Global options")]
struct Globals {
    /// The folder of site files
    #[arg(
        long,
        global = true,
        value_name = "DIR",
        env = "HEDGEROW_SITES",
        default_value = "sites"
    )]
    sites: PathBuf,
    /// The database
    #[arg(long, global = true, value_name = "FILE", env = "HEDGEROW_DB")]
    #[arg(default_value = "data/hedgerow.db")]
    db: PathBuf,
    /// The settings [default: hedgerow.toml beside the folder of site files, if it exists]
    #[arg(long, global = true, value_name = "FILE", env = "HEDGEROW_CONFIG")]
    config: Option<PathBuf>,
    /// The clock, as a date or an RFC 3339 time, for replaying saved pages
    #[arg(long, global = true, value_name = "TIME")]
    now: Option<Moment>,
    /// How logs are written to standard error
    #[arg(long, global = true, value_name = "FORMAT", env = "HEDGEROW_LOG_FORMAT")]
    #[arg(value_enum, default_value_t)]
    log_format: logging::LogFormat,
}

impl Globals {
    fn settings_path(&self) -> PathBuf {
        self.config.clone().unwrap_or_else(|| Settings::path_beside(&self.sites))
    }

    fn settings(&self) -> anyhow::Result<Settings> {
        if let Some(path) = self.config.as_ref().filter(|path| !path.exists()) {
            return Err(Usage(format!("--config: there is no file {}", path.display())).into());
        }
        Ok(Settings::load(&self.settings_path())?)
    }

    fn clock(&self) -> Clock {
        self.now.into()
    }

    /// The present in a zone. A date given as `--now` is the start of that day there.
    fn now_in(&self, zone: &TimeZone) -> ZonedDateTime {
        self.clock().now_in(zone)
    }
}

#[derive(Subcommand)]
enum Command {
    #[command(flatten)]
    Service(service::Command),
    #[command(flatten)]
    Reading(reading::Command),
    #[command(flatten)]
    Crawling(crawling::Command),
    #[command(flatten)]
    Publishing(publishing::Command),
    #[command(flatten)]
    Merging(merging::Command),
    #[command(flatten)]
    Editing(editing::Command),
    #[command(flatten)]
    Dates(dates::Command),
    #[command(flatten)]
    Patterns(patterns::Command),
    #[command(flatten)]
    Rules(rules::Command),
}

/// Marks an error as bad usage or configuration, which exits 2. Any other error exits 1.
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
struct Usage(String);

pub fn main() -> ExitCode {
    let Cli { globals, command } =
        Cli::from_arg_matches(&help::program().get_matches()).unwrap_or_else(|error| error.exit());
    logging::start(globals.log_format);
    let outcome = install_model().and_then(|()| match command {
        Command::Service(command) => command.run(&globals),
        Command::Reading(command) => command.run(&globals),
        Command::Crawling(command) => command.run(&globals),
        Command::Publishing(command) => command.run(&globals),
        Command::Merging(command) => command.run(&globals),
        Command::Editing(command) => command.run(&globals),
        Command::Dates(command) => command.run(&globals),
        Command::Patterns(command) => command.run(&globals),
        Command::Rules(command) => command.run(&globals),
    });
    outcome.unwrap_or_else(|error| {
        if is_closed_pipe(&error) {
            return ExitCode::SUCCESS;
        }
        if let Some(error) = error.downcast_ref::<config::Error>() {
            eprintln!("{}", error.annotated());
            return ExitCode::from(2);
        }
        eprintln!("error: {error:#}");
        ExitCode::from(if error.is::<Usage>() { 2 } else { 1 })
    })
}

/// Uses the model that `HEDGEROW_MODEL` names, if any. The fitting tool tests its models this way.
fn install_model() -> anyhow::Result<()> {
    let Some(path) = std::env::var_os("HEDGEROW_MODEL") else { return Ok(()) };
    let installed = std::fs::read(&path)
        .map_err(|error| error.to_string())
        .and_then(|file| Ok(Model::install(file)?));
    installed.map_err(|why| Usage(format!("HEDGEROW_MODEL: {}: {why}", path.display())).into())
}

fn is_closed_pipe(error: &anyhow::Error) -> bool {
    let cause = error.chain().find_map(|cause| cause.downcast_ref::<io::Error>());
    cause.is_some_and(|cause| cause.kind() == io::ErrorKind::BrokenPipe)
}
