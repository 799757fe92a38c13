//! CSV that a spreadsheet opens as it is.

use std::io::{self, Write};

use crate::{publish::inert_cell, store::query::Event};

/// Without it, Excel reads the file in the machine's legacy encoding.
const BYTE_ORDER_MARK: &str = "\u{feff}";

type CsvColumn = (&'static str, fn(&Event) -> Option<String>);

const COLUMNS: [CsvColumn; 26] = [
    ("id", |event| Some(event.id.to_string())),
    ("title", |event| Some(event.title.clone())),
    ("starts_at", |event| Some(event.starts_at.to_string())),
    ("ends_at", |event| event.ends_at.map(|end| end.to_string())),
    ("place", |event| event.place.clone()),
    ("url", |event| event.url.clone()),
    ("description", |event| event.description.clone()),
    ("status", |event| Some(event.status.name().into())),
    ("price", |event| event.price.clone()),
    ("image", |event| event.image.clone()),
    ("tags", |event| Some(event.tags.join("; "))),
    ("sites", |event| Some(event.sites().join("; "))),
    ("timezone", |event| Some(event.timezone.clone())),
    // A spreadsheet takes these two for dates, but not a time with an offset.
    ("first_day", |event| Some(event.first_day.to_string())),
    ("last_day", |event| Some(event.last_day.to_string())),
    ("created_at", |event| Some(event.created_at.to_string())),
    ("updated_at", |event| Some(event.updated_at.to_string())),
    ("confirmed_at", |event| event.confirmed_at.map(|at| at.to_string())),
    ("note", |event| event.note.clone()),
    ("links", |event| {
        let links = event.links.iter().map(|link| format!("{}: {}", link.label, link.url));
        links.reduce(|all, link| all + "; " + &link)
    }),
    ("listing_url", |event| event.listing_url.clone()),
    ("venue_id", |event| event.venue_id.map(|id| id.to_string())),
    ("venue", |event| Some(event.venue.as_ref()?.name.clone())),
    ("address", |event| event.venue.as_ref()?.address.clone()),
    ("latitude", |event| Some(event.venue.as_ref()?.latitude?.to_string())),
    ("longitude", |event| Some(event.venue.as_ref()?.longitude?.to_string())),
];

pub(super) fn write(
    out: &mut impl Write,
    events: impl Iterator<Item = io::Result<Event>>,
) -> io::Result<()> {
    out.write_all(BYTE_ORDER_MARK.as_bytes())?;
    let mut table = csv::WriterBuilder::new().terminator(csv::Terminator::CRLF).from_writer(out);
    table.write_record(COLUMNS.map(|(name, _)| name)).map_err(as_io)?;
    for event in events {
        let event = event?;
        let cells = COLUMNS.map(|(_, value)| cell(&value(&event).unwrap_or_default()));
        table.write_record(cells).map_err(as_io)?;
    }
    table.flush()
}

/// The file may be printed on a terminal, which would obey control characters.
fn cell(text: &str) -> String {
    inert_cell(&text.replace(|c: char| c.is_control() && c != '\n', " ")).into_owned()
}

/// Keeps a closed pipe recognisable.
fn as_io(error: csv::Error) -> io::Error {
    match error.kind() {
        csv::ErrorKind::Io(cause) => io::Error::new(cause.kind(), error),
        _ => io::Error::other(error),
    }
}
