//! `extract`.

use std::{
    io::{self, Write},
    path::PathBuf,
    process::ExitCode,
};

use super::{
    opened::Opened,
    preview::{self, say},
};
use crate::{
    cli::{
        Globals,
        output::{Format, printable},
    },
    extract::Reading,
    fetch::{Response, redact},
    preview::kind_of,
};

#[derive(clap::Args)]
pub(in crate::cli) struct Extract {
    /// A saved page or feed, or its URL [default: the site's `url`]
    #[arg(value_name = "FILE|URL", required_unless_present = "site")]
    source: Option<String>,
    /// Read it as this site would: its name, or its file. Its `url` stands as a saved page's address
    #[arg(long, value_name = "SITE|FILE.toml")]
    site: Option<PathBuf>,
    /// Also show the pattern, where each value came from, and what was passed over
    #[arg(long)]
    explain: bool,
    /// How to print the result
    #[arg(long, value_enum, default_value_t)]
    format: Format,
}

impl Extract {
    pub(super) fn run(self, globals: &Globals) -> anyhow::Result<ExitCode> {
        let Opened { runtime, mut preview, response, url } =
            Opened::new(self.source.as_deref(), self.site.as_deref(), globals)?;
        let mut reading = preview.read(&response, &url)?;
        if response.url.scheme() != "file"
            && let Some(note) =
                runtime.block_on(preview.follow_undated(&mut reading, &response.links))
        {
            say(note);
        }
        preview::warn(&reading);
        if !reading.records.is_empty() {
            preview::print(&reading.records, self.format)?;
        } else {
            let remedy =
                preview::remedy(&reading, &preview.site, "`render = true`", "an [[example]]");
            say(format!("No events were found. {remedy}"));
        }
        match (self.explain, self.format) {
            (false, _) => {}
            (true, Format::Jsonl) => say(explanation(&reading, &response)),
            (true, Format::Table) => {
                for line in ["", &explanation(&reading, &response)].join("\n").lines() {
                    writeln!(io::stdout(), "{}", printable(line.to_owned()))?;
                }
            }
        }
        Ok(preview::say_if_unsure(&reading))
    }
}

fn explanation(reading: &Reading, response: &Response) -> String {
    let mut lines = vec![format!("It is {}.", kind_of(response, reading))];
    lines.extend(reading.listing.as_ref().map(|listing| listing.explain(&reading.hedge)));
    lines.extend_from_slice(&reading.notes);
    if reading.filtered_out > 0 {
        lines.push(format!("`include` and `exclude` left out {} events.", reading.filtered_out));
    }
    lines.extend(reading.undated.iter().map(|entry| format!("No date here: {}", entry.title)));
    lines.extend(reading.next_pages.iter().map(|url| format!("Next page: {}", redact(url))));
    lines.extend(reading.feeds.iter().map(|url| format!("Advertised feed: {}", redact(url))));
    lines.join("\n")
}
