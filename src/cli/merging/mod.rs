//! `import`, and the commands that inspect and correct the merge.

mod reports;

use std::{
    io::{self, Write},
    path::PathBuf,
    process::ExitCode,
};

use anyhow::Result;
use clap::Args;
use jiff::tz::TimeZone;

use self::reports::{FormatArg, doubtful, history, why};
use super::{Globals, Usage, importing};
use crate::{
    config::zone_named,
    store::{
        Store,
        events::{
            self,
            decisions::{self, Decision},
            review,
        },
    },
};

#[derive(clap::Subcommand)]
pub(super) enum Command {
    /// Store and merge records from a JSON Lines file
    Import {
        /// One object a line: site, source_id, title, starts_at, ends_at, place, url, description
        #[arg(value_name = "FILE.jsonl")]
        file: PathBuf,
        /// The zone that the events are in, such as Asia/Tokyo
        #[arg(long, value_name = "ZONE", value_parser = zone_named)]
        timezone: Option<TimeZone>,
    },
    /// Show what each site says of some events
    Sightings(EventIds),
    /// Show how an event has changed
    History {
        /// The event's id
        event: i64,
        #[command(flatten)]
        output: FormatArg,
    },
    /// Explain why two sightings were merged, or were not
    Why {
        /// Each as its id, or as SITE:SOURCE_ID
        #[arg(value_name = "SIGHTING", num_args = 2, required = true, action = clap::ArgAction::Set)]
        sightings: Vec<String>,
        #[command(flatten)]
        output: FormatArg,
    },
    /// List the pairs of sightings that were nearly merged, or only just
    Doubtful {
        /// Include past days
        #[arg(long)]
        all: bool,
        #[command(flatten)]
        output: FormatArg,
    },
    /// Make several events one, whatever later crawls find
    Merge {
        /// The events' ids
        #[arg(value_name = "EVENT", num_args = 2.., required = true)]
        events: Vec<i64>,
        #[command(flatten)]
        output: FormatArg,
    },
    /// Take sightings out of their event, to be one of their own, whatever later crawls find
    Split {
        /// Each as its id, or as SITE:SOURCE_ID
        #[arg(value_name = "SIGHTING", required = true)]
        sightings: Vec<String>,
        #[command(flatten)]
        output: FormatArg,
    },
    /// Keep events out of the events table, whatever later crawls find
    Hide(EventIds),
    /// Bring hidden events back
    Unhide(EventIds),
    /// List the sightings that were merged, split, hidden or edited by hand
    Decisions(FormatArg),
    /// Drop every decision and edit about some events, so that the evidence decides again
    Undecide(EventIds),
    /// Merge all sightings afresh, keeping ids and decisions
    Rebuild,
}

#[derive(Args)]
pub(super) struct EventIds {
    /// The events' ids
    #[arg(value_name = "EVENT", required = true)]
    events: Vec<i64>,
    #[command(flatten)]
    output: FormatArg,
}

impl Command {
    pub(super) fn run(self, globals: &Globals) -> Result<ExitCode> {
        let read_only = || Store::open_read_only(&globals.db);
        match self {
            Self::Import { file, timezone } => return importing::run(globals, &file, timezone),
            Self::Sightings(EventIds { events, output }) => {
                let store = read_only()?;
                let mut sightings = Vec::new();
                for event in find_events(&store, &events)? {
                    sightings.extend(store.read(|db| review::sightings_of(db, event))?);
                }
                output.print_sightings(&store, &sightings)?;
            }
            Self::History { event, output } => {
                let store = read_only()?;
                history(&store, find_event(&store, event)?, &output)?;
            }
            Self::Why { sightings, output } => {
                let store = read_only()?;
                why(globals, &store, &find_sightings(&store, &sightings)?, &output)?;
            }
            Self::Doubtful { all, output } => doubtful(globals, &read_only()?, all, &output)?,
            Self::Merge { events, output } => {
                EventIds { events, output }.decide(globals, Decision::Merge)?
            }
            Self::Split { sightings, output } => {
                decide(globals, &output, |store| split(store, &sightings))?;
            }
            Self::Hide(events) => events.decide(globals, Decision::Hide)?,
            Self::Unhide(events) => events.decide(globals, Decision::Unhide)?,
            Self::Undecide(events) => events.decide(globals, Decision::Forget)?,
            Self::Decisions(output) => {
                let store = read_only()?;
                output.print_sightings(&store, &store.read(decisions::decided)?)?;
            }
            Self::Rebuild => {
                let options = globals.settings()?.merge;
                let (sightings, events) =
                    Store::open_existing(&globals.db)?.write(|transaction| {
                        events::rebuild(transaction, &options, globals.clock().now())?;
                        review::totals(transaction)
                    })?;
                writeln!(io::stdout(), "sightings: {sightings}, events: {events}")?;
            }
        }
        Ok(ExitCode::SUCCESS)
    }
}

impl EventIds {
    fn decide(self, globals: &Globals, decision: fn(Vec<i64>) -> Decision) -> Result<()> {
        decide(globals, &self.output, |store| Ok(decision(find_events(store, &self.events)?)))
    }
}

fn find_events(store: &Store, ids: &[i64]) -> Result<Vec<i64>> {
    ids.iter().map(|&id| find_event(store, id)).collect()
}

pub(super) fn find_event(store: &Store, id: i64) -> Result<i64> {
    let unknown =
        || Usage(format!("there is no event {id}; `hedgerow events --all` lists the ids"));
    Ok(store.read(|db| events::resolve(db, id))?.ok_or_else(unknown)?)
}

fn find_sightings(store: &Store, names: &[String]) -> Result<Vec<i64>> {
    let find = |name: &String| {
        let unknown = || {
            Usage(format!(
                "there is no sighting {name:?}; `hedgerow sightings EVENT` lists an event's"
            ))
        };
        Ok(store.read(|db| review::find_sighting(db, name))?.ok_or_else(unknown)?)
    };
    names.iter().map(find).collect()
}

/// Carries out a decision, and shows where its sightings are now.
fn decide(
    globals: &Globals,
    output: &FormatArg,
    decision: impl FnOnce(&Store) -> Result<Decision>,
) -> Result<()> {
    let options = globals.settings()?.merge;
    let mut store = Store::open_existing(&globals.db)?;
    let decision = decision(&store)?;
    let concerned =
        store.write(|db| decisions::decide(db, &decision, &options, globals.clock().now()))?;
    output.print_sightings(&store, &concerned)
}

fn split(store: &Store, names: &[String]) -> Result<Decision> {
    let leaving = find_sightings(store, names)?;
    let seen = store.read(|db| review::seen(db, &leaving))?;
    let event = seen.first().and_then(|first| first.event_id).unwrap_or_default();
    let all = store.read(|db| review::sightings_of(db, event))?;
    let mistake = if !leaving.iter().all(|id| all.contains(id)) {
        "these sightings are in different events; split one event at a time".to_owned()
    } else if all.iter().all(|id| leaving.contains(id)) {
        format!("that is all of event {event}; name only the sightings that should leave it")
    } else {
        return Ok(Decision::Split(leaving));
    };
    Err(Usage(mistake).into())
}
