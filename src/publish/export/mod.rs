//! Events as files for calendars, spreadsheets, maps, newsletters, feed readers and programs.

mod atom;
mod digest;
mod file;
mod icalendar;
mod spreadsheet;

use std::io::{self, Write};

use rusqlite::Connection;
use serde_json::json;
use url::Url;

pub(super) use self::atom::text as xml_text;
use self::digest::Digest;
pub use self::file::replace;
use super::{labels::labels, links, words};
use crate::{
    config::{ExportFormat, Web},
    filter::{Days, Filter, Period},
    store::query::{Event, EventSearch, VenueRow, summary},
};

/// Entries in a feed, unless a limit is given.
const FEED_LENGTH: usize = 100;

/// Writes the events of a search, at most `limit` of them, as they are read.
pub fn write(
    out: &mut impl Write,
    format: ExportFormat,
    connection: &Connection,
    search: &EventSearch,
    web: &Web,
    limit: Option<usize>,
) -> io::Result<()> {
    let publisher = Publisher::new(connection, web)?;
    let name = || name(connection, search.filter(), web).map_err(io::Error::other);
    let (most, all) =
        (limit.unwrap_or(usize::MAX), search.all().map(|it| it.map_err(io::Error::other)));
    match format {
        ExportFormat::Ics => icalendar::write(out, all.take(most), &publisher, Some(&name()?)),
        ExportFormat::Csv => spreadsheet::write(out, all.take(most)),
        ExportFormat::Json => write_json(out, search, all.take(most), None),
        ExportFormat::Jsonl => all.take(most).try_for_each(|event| {
            serde_json::to_writer(&mut *out, &event?)?;
            out.write_all(b"\n")
        }),
        ExportFormat::Geojson => {
            let features = all.filter_map(|event| event.map(feature).transpose()).take(most);
            out.write_all(br#"{"type":"FeatureCollection","features":"#)?;
            write_array(out, features).and_then(|()| writeln!(out, "}}"))
        }
        ExportFormat::Atom => {
            let newest = search.newest(limit.unwrap_or(FEED_LENGTH)).map_err(io::Error::other)?;
            atom::write(out, &newest, &publisher, search.filter(), &name()?)
        }
        ExportFormat::Markdown => digest(search, most, &publisher)?.write_markdown(out),
        ExportFormat::Html => digest(search, most, &publisher)?.write_html(out),
    }
}

/// A newsletter of one week's events, unless the filter gives a last day.
fn digest(search: &EventSearch, most: usize, publisher: &Publisher) -> io::Result<Digest> {
    let is_open = search.days().last == Days::ALL.last && !search.filter().all;
    let search =
        search.within(if is_open { Period::Week.days(search.days().first) } else { Days::ALL });
    let events: Result<Vec<_>, _> = search.all().take(most).collect();
    Ok(Digest::new(&events.map_err(io::Error::other)?, search.days(), publisher))
}

/// A GeoJSON feature, for an event whose venue has coordinates.
fn feature(event: Event) -> Option<serde_json::Value> {
    let at = event.venue.as_ref().and_then(VenueRow::coordinates)?;
    let geometry = json!({"type": "Point", "coordinates": [at.longitude(), at.latitude()]});
    Some(json!({"type": "Feature", "id": event.id, "geometry": geometry, "properties": event}))
}

/// A calendar of one event, to be added to the reader's own.
pub(super) fn write_one(
    out: &mut impl Write,
    connection: &Connection,
    event: Event,
    web: &Web,
) -> io::Result<()> {
    icalendar::write(out, [Ok(event)].into_iter(), &Publisher::new(connection, web)?, None)
}

/// `next` is the address of the page after this one.
pub(super) fn write_json(
    out: &mut impl Write,
    search: &EventSearch,
    events: impl Iterator<Item = io::Result<Event>>,
    next: Option<&str>,
) -> io::Result<()> {
    out.write_all(b"{\"events\":")?;
    write_array(out, events)?;
    if let Some(ids) = search.removed().map_err(io::Error::other)? {
        write!(out, ",\"removed\":{}", json!(ids))?;
    }
    writeln!(out, ",\"next\":{}}}", serde_json::Value::from(next))
}

fn write_array(
    out: &mut impl Write,
    items: impl Iterator<Item = io::Result<impl serde::Serialize>>,
) -> io::Result<()> {
    out.write_all(b"[")?;
    for (index, item) in items.enumerate() {
        out.write_all(if index == 0 { b"\n" } else { b",\n" })?;
        serde_json::to_writer(&mut *out, &item?)?;
    }
    out.write_all(b"\n]")
}

/// What tells one calendar or feed from another in a reader's list: "What's on: music".
fn name(connection: &Connection, filter: &Filter, web: &Web) -> rusqlite::Result<String> {
    let words = words::of(web.language.unwrap_or_default());
    let title = web.title.as_deref().unwrap_or(words.title);
    // These only say how much of the calendar is kept.
    let subject = Filter { from: None, to: None, all: false, ..filter.clone() };
    let labels: Vec<_> = labels(connection, &subject, words)?.into_iter().flatten().collect();
    Ok(if labels.is_empty() {
        title.into()
    } else {
        format!("{title}: {}", labels.join(words.comma))
    })
}

struct Publisher<'a> {
    installation: String,
    web: &'a Web,
}

impl<'a> Publisher<'a> {
    fn new(connection: &Connection, web: &'a Web) -> io::Result<Self> {
        Ok(Self { installation: summary::installation(connection).map_err(io::Error::other)?, web })
    }

    /// Stays the same when the event changes, so that calendars update it in place.
    fn uid(&self, event: &Event) -> String {
        format!("{}.{}@hedgerow", event.id, self.installation)
    }

    fn link(&self, event: &Event) -> Option<Url> {
        links::for_reader(event, self.web)
    }
}
