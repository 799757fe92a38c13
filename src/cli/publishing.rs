//! `events` and `index`.

use std::{
    io::{self, BufWriter, Write},
    path::Path,
    process::ExitCode,
};

use clap::{
    ValueEnum,
    builder::{PossibleValue, PossibleValuesParser, TypedValueParser},
};
use jiff::Timestamp;

use super::{
    Globals, Usage,
    output::{Format, flagged},
};
use crate::{
    config::{self, ExportFormat, Web},
    crawl::Clock,
    filter::Filter,
    publish::export,
    store::{
        Store,
        query::{Event, EventSearch, index, summary, venues_named},
        sites,
    },
};

#[derive(clap::Subcommand)]
pub(super) enum Command {
    /// Print the merged events: those that are not over, unless told otherwise
    Events(Box<EventsArgs>),
    /// Bring the search index up to date, as the daemon does by itself
    Index,
}

#[derive(Default, clap::Args)]
pub(super) struct EventsArgs {
    #[command(flatten)]
    filter: Filter,
    /// At most so many
    #[arg(long, short = 'n', value_name = "N")]
    limit: Option<usize>,
    /// How to print them; atom has the newest, and markdown and html are a week's newsletter
    #[arg(long, default_value = "table", value_parser = formats())]
    format: EventsFormat,
}

#[derive(Clone, Copy, Default)]
enum EventsFormat {
    #[default]
    Table,
    Export(ExportFormat),
}

fn formats() -> impl TypedValueParser<Value = EventsFormat> {
    let exports = ExportFormat::value_variants().iter().filter_map(ValueEnum::to_possible_value);
    PossibleValuesParser::new([PossibleValue::new("table")].into_iter().chain(exports)).map(
        |name| {
            ExportFormat::from_str(&name, false).map_or(EventsFormat::Table, EventsFormat::Export)
        },
    )
}

impl Command {
    pub(super) fn run(self, globals: &Globals) -> anyhow::Result<ExitCode> {
        match self {
            Self::Events(events) => {
                events.check(globals)?;
                let web = match events.format {
                    EventsFormat::Export(format) if format.is_worded() => globals.settings()?.web,
                    _ => Web::default(),
                };
                events.print(&globals.db, &web, globals.clock())?;
            }
            Self::Index => {
                let mut store = Store::open_existing(&globals.db)?;
                let mut indexed = 0;
                while let count @ 1.. = store.write(index::catch_up)? {
                    indexed += count;
                }
                writeln!(io::stdout(), "Events indexed: {indexed}")?;
            }
        }
        Ok(ExitCode::SUCCESS)
    }
}

/// Prints the table of the next few events.
pub(super) fn print_upcoming(db: &Path, clock: Clock, limit: usize) -> anyhow::Result<()> {
    EventsArgs { limit: Some(limit), ..EventsArgs::default() }.print(db, &Web::default(), clock)
}

impl EventsArgs {
    /// Refuses a mistyped filter, whose empty result would look like a week with no events.
    fn check(&self, globals: &Globals) -> anyhow::Result<()> {
        let days = self.filter.days(globals.clock().now_in(&jiff::tz::TimeZone::UTC).date());
        if days.first > days.last {
            let why = format!("the first day, {}, is after the last, {}", days.first, days.last);
            return Err(Usage(why).into());
        }
        for venue in &self.filter.venue {
            if Store::open_read_only(&globals.db)?.read(|db| venues_named(db, venue))?.is_empty() {
                let why =
                    format!("there is no venue named {venue:?}; try `--place` with a word of it");
                return Err(Usage(why).into());
            }
        }
        for site in &self.filter.site {
            let store = Store::open_read_only(&globals.db)?;
            let is_stored = store.read(|connection| sites::load(connection, site))?.is_some();
            if !is_stored && !config::site_path(&globals.sites, site).exists() {
                let why = format!("there is no site named {site:?}; `hedgerow status` lists them");
                return Err(Usage(why).into());
            }
        }
        Ok(())
    }

    fn print(&self, db: &Path, web: &Web, clock: Clock) -> anyhow::Result<()> {
        let printed = Store::open_read_only(db)?.read_at_once(|connection| {
            let zones = summary::zones(connection)?;
            let search =
                EventSearch::new(connection, &self.filter, &zones, |zone| clock.now_in(zone))?;
            let EventsFormat::Export(format) = self.format else {
                return print_table(&search, self.limit, clock.now());
            };
            let mut out = BufWriter::new(io::stdout().lock());
            let written = export::write(&mut out, format, connection, &search, web, self.limit);
            Ok(written.and_then(|()| out.flush()))
        })?;
        Ok(printed?)
    }
}

fn print_table(
    search: &EventSearch,
    limit: Option<usize>,
    now: Timestamp,
) -> rusqlite::Result<io::Result<()>> {
    let mut failure = None;
    let events = search.all().take(limit.unwrap_or(usize::MAX));
    let events = events.map_while(|event| event.map_err(|error| failure = Some(error)).ok());
    let header = ["ID", "WHEN", "TITLE", "PLACE", "CONFIRMED", "SITES"];
    let printed = Format::Table.print(events, header, |event| {
        let title = flagged(&event.title, event.status);
        let confirmed = event.confirmed_at.map(|at| crate::publish::ago(at.duration_until(now)));
        let (place, confirmed) =
            (event.whereabouts().map(String::from), confirmed.unwrap_or_default());
        let sites = event.sites().join(", ");
        [event.id.to_string(), when(event), title, place.unwrap_or_default(), confirmed, sites]
    });
    failure.map_or(Ok(printed), Err)
}

fn when(event: &Event) -> String {
    let mut when = event.first_day.strftime("%a %Y-%m-%d").to_string();
    let [start, end] = event.times();
    when.extend(start.map(|time| time.strftime(" %H:%M").to_string()));
    if event.is_long() {
        when += &format!(" to {}", event.last_day);
    } else if let Some(end) = end {
        when += &end.strftime("-%H:%M").to_string();
    }
    when
}
