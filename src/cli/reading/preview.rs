//! What the commands that store nothing say of a reading.

use std::{io, path::Path, process::ExitCode};

use tokio::runtime::{Builder, Runtime};

use crate::{
    cli::{
        Usage,
        output::{Format, flagged, printable},
    },
    config::{Address, Site},
    event::Record,
    extract::Reading,
    when::Moment,
};

pub(super) fn runtime() -> io::Result<Runtime> {
    Builder::new_current_thread().enable_all().build()
}

/// An address from the command line. A bare name is a file, but may have been meant as a host.
pub(super) fn address(text: &str) -> anyhow::Result<Address> {
    let address = Address::parse(text, Path::new("")).map_err(Usage)?;
    if !text.contains(['/', '{']) && !Path::new(text.trim()).exists() {
        anyhow::bail!("{text}: there is no such file; a web address starts with https://");
    }
    Ok(address)
}

pub(super) fn print(records: &[Record], format: Format) -> io::Result<()> {
    let brief = |moment: Moment| match moment {
        Moment::Day(day) => day.to_string(),
        Moment::At(local, _) => local.strftime("%F %R").to_string(),
    };
    format.print(records, ["STARTS", "ENDS", "TITLE", "PLACE"], |record| {
        let ends = match record.ends_at {
            Some(Moment::At(local, _)) if local.date() == record.starts_at.date() => {
                local.strftime("%R").to_string()
            }
            other => other.map(brief).unwrap_or_default(),
        };
        let title = flagged(&record.title, record.status);
        [brief(record.starts_at), ends, title, record.place.clone().unwrap_or_default()]
    })
}

/// Writes to standard error. The text may quote a site.
pub(super) fn say(text: impl AsRef<str>) {
    for line in text.as_ref().lines() {
        eprintln!("{}", printable(line.to_owned()));
    }
}

pub(super) fn warn(reading: &Reading) {
    reading.warnings.iter().for_each(|warning| say(format!("warning: {warning}")));
}

pub(super) fn say_if_unsure(reading: &Reading) -> ExitCode {
    let Some(reason) = &reading.unsure else { return ExitCode::SUCCESS };
    say(format!("A first crawl would hold this reading: {reason}."));
    ExitCode::FAILURE
}

/// What to try when a source gave no events. `render` and `example` are what the command
/// calls those two options.
pub(super) fn remedy(reading: &Reading, site: &Site, render: &str, example: &str) -> String {
    let is_shell = reading.appearance.as_ref().is_some_and(|page| page.is_shell);
    if reading.filtered_out > 0 {
        format!(
            "The site's `include` and `exclude` leave out all {} of them.",
            reading.filtered_out
        )
    } else if is_shell && !site.fetch.render {
        format!("The page is an empty shell that scripts fill in: try {render}.")
    } else if reading.appearance.as_ref().is_some_and(|page| page.text_bytes == 0) {
        "The page is blank.".to_owned()
    } else if reading.appearance.is_some() {
        format!(
            "If the page does list some, give one with {example}; if scripts add them, try {render}."
        )
    } else {
        format!("It is {} with no dated event in it.", reading.kind)
    }
}
