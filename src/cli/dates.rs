//! `date`: how an expression is read.

use std::process::ExitCode;

use anyhow::bail;
use jiff::{ToSpan, ZonedDateTime, tz::TimeZone};
use serde::Serialize;

use super::{
    Globals, Usage,
    output::{Format, printable},
};
use crate::{
    config,
    when::{self, Moment, Occurrence, Recurrence},
    zones,
};

#[derive(clap::Subcommand)]
pub(super) enum Command {
    /// Show how a date expression is read
    Date {
        /// The expression, such as "Sept. 3rd, 7-9pm", "3月14-18日" or "every second Tuesday"
        #[arg(allow_hyphen_values = true)]
        text: String,
        /// Its language, such as ja or en-GB [default: told from the text]
        #[arg(long, value_name = "TAG")]
        language: Option<String>,
        /// Its time zone, such as Asia/Tokyo [default: this machine's]
        #[arg(long, value_name = "ZONE", value_parser = config::zone_named)]
        timezone: Option<TimeZone>,
        /// How to print the result
        #[arg(long, value_enum, default_value_t)]
        format: Format,
    },
}

#[derive(Serialize)]
struct DateRow {
    starts_at: Moment,
    ends_at: Option<Moment>,
}

impl Command {
    pub(super) fn run(self, globals: &Globals) -> anyhow::Result<ExitCode> {
        let Self::Date { text, language, timezone, format } = self;
        let zone = timezone.unwrap_or_else(zones::system);
        let known = when::language_codes().collect::<Vec<_>>().join(", ");
        if let Some(tag) = language.as_ref().filter(|tag| !when::reads_language(tag)) {
            bail!(Usage(format!("--language {tag:?} is not known; give one of {known}")));
        }
        let (now, language) = (globals.now_in(&zone), language.as_deref());
        let mut occurrences = when::read(&text, language, &now);
        let mut recurrences = when::read_recurrences(&text, language, &now);
        // With no date beside it, "Friday 7pm" can only be every Friday.
        recurrences.retain(|one| one.is_explicit || (occurrences.is_empty() && one.has_time()));
        if !recurrences.is_empty() {
            occurrences = year_of(&recurrences, &now)?;
        } else if occurrences.is_empty() {
            occurrences = when::read_months(&text, language, &now);
        }
        if occurrences.is_empty() {
            bail!(
                "no date in \"{}\"; it needs a month and a day that exist, in digits or in one of these languages: {known}",
                printable(text)
            );
        }
        let rows = occurrences
            .iter()
            .map(|one| DateRow { starts_at: one.starts_at, ends_at: one.ends_at });
        format.print(rows, ["STARTS", "ENDS"], |row| {
            [row.starts_at.to_string(), row.ends_at.map(|end| end.to_string()).unwrap_or_default()]
        })?;
        Ok(ExitCode::SUCCESS)
    }
}

/// Their occurrences in the year ahead. The rules go to standard error.
fn year_of(recurrences: &[Recurrence], now: &ZonedDateTime) -> anyhow::Result<Vec<Occurrence>> {
    let (year, zone) = (now.date()..=now.date().saturating_add(1.year()), now.time_zone());
    let mut occurrences = Vec::new();
    for recurrence in recurrences {
        eprintln!("It repeats by the rule {}.", recurrence.rule());
        recurrence.doubt(zone).inspect(|doubt| eprintln!("Check it: {doubt}."));
        occurrences.extend(recurrence.occurrences(year.clone(), zone));
    }
    if occurrences.is_empty() {
        bail!("the rule gives no day in the year from {}", now.date());
    }
    occurrences.sort_by_key(|one| (one.starts_at.date(), one.starts_at.time()));
    occurrences.dedup();
    Ok(occurrences)
}
