//! `convert`.

use std::{
    fs::File,
    io::{self, Read, Write},
    path::PathBuf,
    process::ExitCode,
};

use anyhow::Context;

use crate::document::{self, process};

#[derive(clap::Args)]
pub(in crate::cli) struct Convert {
    /// The document
    #[arg(required_unless_present = "stdin")]
    file: Option<PathBuf>,
    /// Read the document from standard input
    #[arg(long, conflicts_with = "file")]
    stdin: bool,
}

impl Convert {
    pub(super) fn run(self) -> anyhow::Result<ExitCode> {
        let page = match &self.file {
            Some(path) => (File::open(path).map_err(Into::into).and_then(convert))
                .with_context(|| path.display().to_string())?,
            None => convert(io::stdin())?,
        };
        io::stdout().write_all(page.as_bytes())?;
        Ok(ExitCode::SUCCESS)
    }
}

fn convert(input: impl Read) -> anyhow::Result<String> {
    let mut bytes = Vec::new();
    input.take(((document::MOST_MEGABYTES as u64) << 20) + 1).read_to_end(&mut bytes)?;
    Ok(process::convert_here(bytes)?)
}
