//! Events as files for calendars, spreadsheets, feed readers and programs.

mod atom;
mod file;
mod icalendar;
mod spreadsheet;

use std::io::{self, Write};

use rusqlite::Connection;

pub use self::file::replace;
use crate::{
    config::{ExportFormat, Web},
    store::query::{Event, Search, summary},
};

/// Entries in a feed, unless a limit is given.
const FEED_LENGTH: usize = 100;

/// Writes the events of a search, at most `limit` of them, as they are read.
pub fn write(
    out: &mut impl Write,
    format: ExportFormat,
    connection: &Connection,
    search: &Search,
    web: &Web,
    limit: Option<usize>,
) -> io::Result<()> {
    let publisher = Publisher::new(connection, web)?;
    let mut events =
        search.all().take(limit.unwrap_or(usize::MAX)).map(|event| event.map_err(io::Error::other));
    match format {
        ExportFormat::Ics => icalendar::write(out, events, &publisher),
        ExportFormat::Csv => spreadsheet::write(out, events),
        ExportFormat::Json => write_json(out, events, None),
        ExportFormat::Jsonl => events.try_for_each(|event| {
            serde_json::to_writer(&mut *out, &event?)?;
            out.write_all(b"\n")
        }),
        ExportFormat::Atom => {
            let newest = search.newest(limit.unwrap_or(FEED_LENGTH)).map_err(io::Error::other)?;
            atom::write(out, &newest, &publisher, search.filter())
        }
    }
}

/// A calendar of one event.
pub(super) fn write_one(
    out: &mut impl Write,
    connection: &Connection,
    event: Event,
    web: &Web,
) -> io::Result<()> {
    icalendar::write(out, [Ok(event)].into_iter(), &Publisher::new(connection, web)?)
}

/// `next` is the address of the page after this one.
pub(super) fn write_json(
    out: &mut impl Write,
    events: impl Iterator<Item = io::Result<Event>>,
    next: Option<&str>,
) -> io::Result<()> {
    out.write_all(b"{\"events\":[")?;
    for (index, event) in events.enumerate() {
        out.write_all(if index == 0 { b"\n" } else { b",\n" })?;
        serde_json::to_writer(&mut *out, &event?)?;
    }
    writeln!(out, "\n],\"next\":{}}}", serde_json::Value::from(next))
}

struct Publisher<'a> {
    installation: String,
    web: &'a Web,
}

impl<'a> Publisher<'a> {
    fn new(connection: &Connection, web: &'a Web) -> io::Result<Self> {
        Ok(Self { installation: summary::installation(connection).map_err(io::Error::other)?, web })
    }

    /// It outlasts every edit of the event.
    fn uid(&self, event: &Event) -> String {
        format!("{}.{}@hedgerow", event.id, self.installation)
    }

    /// The title, after a word for a cancellation: many programs show no status.
    fn headline(&self, event: &Event) -> String {
        let words = super::words::for_event(event, self.web.language);
        match words.status(event.status) {
            Some(status) => format!("{}{status}{}{}", words.flag.0, words.flag.1, event.title),
            None => event.title.clone(),
        }
    }

    fn title(&self) -> &str {
        let words = super::words::of(self.web.language.unwrap_or_default());
        self.web.title.as_deref().unwrap_or(words.title)
    }
}
