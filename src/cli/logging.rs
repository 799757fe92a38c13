//! Logs, on standard error.

use std::io::{self, IsTerminal};

use tracing_subscriber::EnvFilter;

#[derive(Clone, Copy, Default, clap::ValueEnum)]
pub(super) enum LogFormat {
    #[default]
    Text,
    Json,
}

pub(super) fn start(format: LogFormat) {
    let filter = EnvFilter::try_from_env("HEDGEROW_LOG").unwrap_or_else(|_| "hedgerow=info".into());
    let logs = tracing_subscriber::fmt()
        .with_env_filter(filter)
        .with_writer(io::stderr)
        .with_target(false)
        // Reporting a failed write on the same stream would panic, as on a full disk.
        .log_internal_errors(false);
    let is_terminal = io::stderr().is_terminal();
    match format {
        LogFormat::Json => logs.json().flatten_event(true).init(),
        // The journal stamps each line itself.
        LogFormat::Text if !is_terminal && std::env::var_os("NOTIFY_SOCKET").is_some() => {
            logs.with_ansi(false).without_time().init();
        }
        LogFormat::Text if is_terminal => logs.init(),
        LogFormat::Text => logs.with_ansi(false).init(),
    }
}
