//! `rules`: a rule file on saved pages.

use std::{
    fs,
    path::{Path, PathBuf},
    process::ExitCode,
};

use anyhow::Context;
use jiff::tz::TimeZone;

use super::{Globals, Usage, output::printable};
use crate::{
    config, page,
    publish::{count, inert_cell},
    rules::RecordTable,
};

#[derive(clap::Subcommand)]
pub(super) enum Command {
    /// Run a rule file on saved pages, and write each record's CSV file
    Rules {
        /// The rules
        file: PathBuf,
        /// The pages, whose rows follow one another
        #[arg(required = true, value_name = "PAGE")]
        pages: Vec<PathBuf>,
        /// The folder for the CSV files
        #[arg(long, value_name = "DIR", default_value = ".")]
        out: PathBuf,
        /// The pages' encoding, where they declare the wrong one or none
        #[arg(long, value_name = "LABEL")]
        encoding: Option<page::Charset>,
    },
}

impl Command {
    pub(super) fn run(self, globals: &Globals) -> anyhow::Result<ExitCode> {
        let Self::Rules { file, pages, out, encoding } = self;
        let rules = config::load_rules(&file)?;
        let mut tables = rules.tables();
        if tables.is_empty() {
            let hint = "add one such as record((EVENT, DAY), (EVENT.CSV))";
            return Err(
                Usage(format!("{}: the rules have no `record`; {hint}", file.display())).into()
            );
        }
        let mut options = page::Options { encoding, ..page::Options::default() };
        rules.prepare(&mut options);
        let now = globals.now_in(&TimeZone::UTC);
        // A page that cannot be read stops the run, so that no file is replaced by part of itself.
        for path in &pages {
            let read = || anyhow::Ok(page::read(&fs::read(path)?, None, &options)?);
            let page = read().with_context(|| format!("cannot read {}", path.display()))?;
            for warning in rules.fill(&mut tables, &page.hedge, &now) {
                eprintln!("warning: {}: {warning}", path.display());
            }
        }
        fs::create_dir_all(&out)
            .with_context(|| format!("cannot make the folder {}", out.display()))?;
        for table in &tables {
            let path = out.join(&table.file);
            write(table, &path, &out)
                .with_context(|| format!("cannot write {}", path.display()))?;
            let rows = count(table.rows.len(), "row");
            eprintln!("{}: {rows}", printable(path.display().to_string()));
        }
        Ok(ExitCode::SUCCESS)
    }
}

/// Replaces the file whole. A link of that name is replaced too, not followed out of the folder.
fn write(table: &RecordTable, path: &Path, folder: &Path) -> anyhow::Result<()> {
    let readable = std::os::unix::fs::PermissionsExt::from_mode(0o666);
    let mut csv = csv::Writer::from_writer(
        tempfile::Builder::new().permissions(readable).tempfile_in(folder)?,
    );
    csv.write_record(&table.header)?;
    for row in &table.rows {
        csv.write_record(row.iter().map(|cell| inert_cell(cell).into_owned()))?;
    }
    csv.into_inner().map_err(|error| error.into_error())?.persist(path)?;
    Ok(())
}
