//! `edit`, `new` and `review`.

mod review;

use std::process::ExitCode;

use anyhow::{Context, Result, bail};
use clap::Args;
use jiff::tz::TimeZone;

use super::{
    Globals, Usage,
    output::{Format, flagged},
};
use crate::{
    config::zone_named,
    edit::{self, EventField},
    store::{
        Store,
        events::{edits, review::seen},
        query::{self, Event, summary},
    },
};

#[derive(clap::Subcommand)]
pub(super) enum Command {
    /// Correct sites and events in the browser
    Review(review::Review),
    /// Correct fields of an event, until a site changes them
    Edit(EditArgs),
    /// Add an event that no site lists
    New(NewArgs),
}

#[derive(Args)]
pub(super) struct EditArgs {
    /// The event's id
    event: i64,
    #[command(flatten)]
    fields: FieldArgs,
    /// Drop the event's edits, so that it says what its sites do
    #[arg(long, conflicts_with = "FieldArgs")]
    undo: bool,
    /// How to print the result
    #[arg(long, value_enum, default_value_t)]
    format: Format,
}

#[derive(Args)]
#[command(mut_arg("title", |it| it.required(true)), mut_arg("starts_at", |it| it.required(true)))]
pub(super) struct NewArgs {
    #[command(flatten)]
    fields: FieldArgs,
    /// The event's zone, such as Asia/Tokyo [default: that of most sites]
    #[arg(long, value_name = "ZONE", value_parser = zone_named)]
    timezone: Option<TimeZone>,
    /// How to print the result
    #[arg(long, value_enum, default_value_t)]
    format: Format,
}

#[derive(Args)]
struct FieldArgs {
    /// The title
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
    title: Option<String>,
    /// The local start: 2027-07-17, 2027-07-17T19:00, or 19:00 to keep the day
    #[arg(long, value_name = "TIME")]
    starts_at: Option<String>,
    /// The end, in the same forms. "" clears this or any field below but the status
    #[arg(long, value_name = "TIME")]
    ends_at: Option<String>,
    /// The place
    #[arg(long, value_name = "TEXT")]
    place: Option<String>,
    /// The link
    #[arg(long)]
    url: Option<String>,
    /// The description
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
    description: Option<String>,
    /// The price
    #[arg(long, value_name = "TEXT")]
    price: Option<String>,
    /// scheduled, cancelled, postponed or withdrawn
    #[arg(long)]
    status: Option<String>,
    /// A remark, such as "Sold out"
    #[arg(long, value_name = "TEXT")]
    note: Option<String>,
    /// The tags, in place of the sites' own. Repeat it for several
    #[arg(long)]
    tag: Vec<String>,
}

impl Command {
    pub(super) fn run(self, globals: &Globals) -> Result<ExitCode> {
        match self {
            Self::Review(command) => command.run(globals)?,
            Self::Edit(command) => command.run(globals)?,
            Self::New(command) => command.run(globals)?,
        }
        Ok(ExitCode::SUCCESS)
    }
}

impl EditArgs {
    fn run(self, globals: &Globals) -> Result<()> {
        let (options, now) = (globals.settings()?.merge, globals.clock().now());
        let mut store = Store::open_existing(&globals.db)?;
        let event = find(&store, self.event)?;
        let written = self.fields.written();
        if self.undo {
            if !store.write(|db| edits::undo(db, event.id, &EventField::ALL, &options, now))? {
                eprintln!("Event {} has no edits.", event.id);
            }
        } else if written.is_empty() {
            bail!(Usage("give a field to change, such as --title, or --undo".into()));
        } else {
            let changes = edit::read_changes(written, &event.zone(), Some(event.starts_at));
            let changes = changes.map_err(Usage)?;
            store.write(|db| edits::set(db, event.id, &changes, &options, now))?;
        }
        print(find(&store, event.id)?, self.format)
    }
}

impl NewArgs {
    fn run(self, globals: &Globals) -> Result<()> {
        let (settings, now) = (globals.settings()?, globals.clock().now());
        let mut store = Store::open(&globals.db)?;
        let zone = self.timezone.or(store.read(summary::zones)?.into_iter().next());
        let zone = zone.unwrap_or_else(|| settings.default_zone().clone());
        let changes = edit::read_changes(self.fields.written(), &zone, None).map_err(Usage)?;
        let record = edit::new_record(&changes).map_err(Usage)?;
        let sighting = store.write(|db| edits::add(db, &record, &zone, &settings.merge, now))?;
        let sighting = sighting.context("that event has been added already")?;
        let seen = store.read(|db| seen(db, &[sighting]))?;
        let event = find(&store, seen.first().and_then(|seen| seen.event_id).unwrap_or_default())?;
        if event.sources.len() > 1 {
            eprintln!("It was merged with an event that is listed already.");
        }
        print(event, self.format)
    }
}

impl FieldArgs {
    fn written(self) -> Vec<(EventField, String)> {
        let given = [
            (EventField::Title, self.title),
            (EventField::StartsAt, self.starts_at),
            (EventField::EndsAt, self.ends_at),
            (EventField::Place, self.place),
            (EventField::Url, self.url),
            (EventField::Description, self.description),
            (EventField::Price, self.price),
            (EventField::Status, self.status),
            (EventField::Note, self.note),
            (EventField::Tags, (!self.tag.is_empty()).then(|| self.tag.join(","))),
        ];
        given.into_iter().filter_map(|(field, text)| Some((field, text?))).collect()
    }
}

fn find(store: &Store, id: i64) -> Result<Event> {
    let id = super::merging::find_event(store, id)?;
    let hidden = || Usage(format!("event {id} is hidden; `hedgerow unhide {id}` brings it back"));
    Ok(store.read(|db| query::event(db, id))?.ok_or_else(hidden)?)
}

fn print(event: Event, format: Format) -> Result<()> {
    Ok(format.print([event], ["EVENT", "STARTS", "ENDS", "TITLE", "PLACE"], |event| {
        [
            event.id.to_string(),
            event.starts_at.to_string(),
            event.ends_at.map(|end| end.to_string()).unwrap_or_default(),
            flagged(&event.title, event.status),
            event.place.clone().unwrap_or_default(),
        ]
    })?)
}
