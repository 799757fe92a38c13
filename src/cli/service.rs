//! The commands that run and install the service.

use std::{
    io::{self, Write},
    process::ExitCode,
    time::Duration,
};

use super::{Globals, checking, help, manual, output::Format};
use crate::{
    config::{self, Listen},
    daemon::{self, Setup},
};

/// How many events are shown after the first round of crawls.
const FIRST_EVENTS: usize = 20;
/// How long a page that is being read may hold up the exit.
const LONGEST_EXIT: Duration = Duration::from_secs(2);

#[derive(clap::Subcommand)]
pub(super) enum Command {
    /// Crawl every site on its schedule, and serve the web pages
    Run {
        /// Where to serve the web pages [default: 127.0.0.1:8750]
        #[arg(long, value_name = "ADDR", env = "HEDGEROW_LISTEN")]
        listen: Option<Listen>,
    },
    /// Check every site file and hedgerow.toml, without fetching anything
    Check {
        /// How to print the sites
        #[arg(long, value_enum, default_value_t)]
        format: Format,
    },
    /// Print a JSON Schema, which gives an editor completion
    Schema {
        /// The kind of file to describe
        #[arg(value_enum, default_value_t)]
        file: SchemaOf,
    },
    /// Print a shell's completion script
    Completions {
        /// The shell
        shell: clap_complete::Shell,
    },
    /// Print the man page, in roff
    Manual,
}

#[derive(Clone, Copy, Default, clap::ValueEnum)]
pub(super) enum SchemaOf {
    /// A site's file
    #[default]
    Site,
    /// hedgerow.toml
    Settings,
}

impl Command {
    pub(super) fn run(self, globals: &Globals) -> anyhow::Result<ExitCode> {
        let mut text = Vec::new();
        match self {
            Self::Run { listen } => run_daemon(globals, listen)?,
            Self::Check { format } => return checking::check(globals, format),
            Self::Schema { file } => {
                let schema = match file {
                    SchemaOf::Site => config::site_schema(),
                    SchemaOf::Settings => config::settings_schema(),
                };
                writeln!(text, "{:#}", schema.as_value())?;
            }
            Self::Completions { shell } => {
                clap_complete::generate(shell, &mut help::program(), "hedgerow", &mut text);
            }
            Self::Manual => manual::write(help::program(), &mut text)?,
        }
        io::stdout().write_all(&text)?;
        Ok(ExitCode::SUCCESS)
    }
}

fn run_daemon(globals: &Globals, listen: Option<Listen>) -> anyhow::Result<()> {
    // A mistyped --sites is refused, not taken for a folder that has lost all its sites.
    config::site_paths(&globals.sites)?;
    let setup = Setup {
        sites: &globals.sites,
        db: &globals.db,
        settings_path: &globals.settings_path(),
        settings: globals.settings()?.into(),
        listen,
        clock: globals.clock(),
    };
    let runtime = tokio::runtime::Runtime::new()?;
    let (db, clock) = (globals.db.clone(), setup.clock);
    let outcome = runtime.block_on(daemon::run(setup, move |address| {
        // Under a service manager, standard output is the log.
        if std::env::var_os("NOTIFY_SOCKET").is_none() {
            let _ = super::publishing::print_upcoming(&db, clock, FIRST_EVENTS);
        }
        let _ = writeln!(io::stdout(), "The agenda is at {address}");
    }));
    runtime.shutdown_timeout(LONGEST_EXIT);
    outcome
}
