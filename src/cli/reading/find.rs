//! `find`.

use std::{path::PathBuf, process::ExitCode};

use super::{opened::Opened, preview::say};
use crate::{
    cli::{Globals, output::Format},
    fetch::redact,
};

#[derive(clap::Args)]
pub(in crate::cli) struct Find {
    /// A saved page, or its URL, such as the site's home page
    #[arg(value_name = "FILE|URL")]
    source: String,
    /// Read it as this site would: its name, or its file. Its `url` stands as a saved page's address
    #[arg(long, value_name = "SITE|FILE.toml")]
    site: Option<PathBuf>,
    /// How to print the result
    #[arg(long, value_enum, default_value_t)]
    format: Format,
}

impl Find {
    pub(super) fn run(self, globals: &Globals) -> anyhow::Result<ExitCode> {
        let Opened { preview, response, url, .. } =
            Opened::new(Some(&self.source), self.site.as_deref(), globals)?;
        // A link keeps the password of the address that it is relative to.
        let url = redact(&url).parse().unwrap_or(url);
        let candidates = preview.candidates(&response, &url)?;
        if candidates.is_empty() {
            say("Nothing on the page looks like a way to its events.");
            return Ok(ExitCode::FAILURE);
        }
        self.format.print(candidates, ["SCORE", "KIND", "LINK", "URL"], |it| {
            [format!("{:.1}", it.score), it.kind.to_string(), it.label.clone(), it.url.to_string()]
        })?;
        Ok(ExitCode::SUCCESS)
    }
}
