//! Sources that state their events as data: iCalendar, JSON, RSS, Atom, CSV and schema.org.

mod csv;
mod dating;
mod draft;
pub(super) mod embedded;
mod icalendar;
mod json;
mod limits;
mod mapping;
mod merged_dates;
mod microdata;
mod records;
mod rss;
pub(super) mod schema_org;
pub(super) mod text;
mod times;
mod workbook;
mod xml;

pub use mapping::{Fields, Json};

use super::{Context, Error, Kind, Reading, Source};
use crate::page;

/// How much of a source is looked at to tell its kind.
const HEAD: usize = 2048;
const SIGNATURES: [(&[u8], &str); 7] = [
    (b"PK\x03\x04", "a zip file, or an office file other than .docx or a workbook"),
    (b"\xd0\xcf\x11\xe0", "an office file other than .docx or a workbook"),
    (b"{\\rtf", "an RTF file"),
    (b"\x1f\x8b", "a gzip file"),
    (b"\x89PNG", "an image"),
    (b"\xff\xd8\xff", "an image"),
    (b"GIF8", "an image"),
];

/// None for a web page.
pub(super) fn read(source: Source<'_>, context: Context<'_>) -> Result<Option<Reading>, Error> {
    if let Some((_, name)) = SIGNATURES.iter().find(|(start, _)| source.bytes.starts_with(start)) {
        return Err(Error::Unsupported(name));
    }
    // Every format begins in ASCII, which is all that is kept of any encoding.
    let head = source.bytes.iter().take(HEAD).filter(|byte| matches!(byte, 1..=127));
    let head: String = head.map(|byte| char::from(byte.to_ascii_lowercase())).collect();
    let kind = kind_of(head.trim_start());
    // A `<meta>` in a feed belongs to some event's description, so it is not asked.
    let decode = |bytes, charset: Option<&str>| {
        page::decode(bytes, charset.or(Some("utf-8")), &context.options.page)
    };
    let reading = match kind {
        Kind::Html => match workbook::read(source.bytes, context) {
            Some(reading) => return with_kind(Kind::Csv, reading),
            None => return Ok(None),
        },
        // A fold may split a character, except in UTF-16, whose line ends are not single bytes.
        Kind::Icalendar if source.bytes.contains(&0) => {
            let joined = icalendar::unfolded(decode(source.bytes, source.charset)?.as_bytes());
            icalendar::read(&String::from_utf8_lossy(&joined), context)
        }
        Kind::Icalendar => {
            icalendar::read(&decode(&icalendar::unfolded(source.bytes), source.charset)?, context)
        }
        Kind::Json => json::read(&decode(source.bytes, source.charset)?, source.url, context),
        Kind::Rss => {
            let charset = source.charset.or_else(|| xml::declared_encoding(&head));
            rss::read(&decode(source.bytes, charset)?, source.url, context)
        }
        Kind::Csv => match csv::read(&decode(source.bytes, source.charset)?, context) {
            Some(reading) => reading,
            None => return Ok(None),
        },
    };
    with_kind(kind, reading)
}

fn with_kind(kind: Kind, reading: Result<Reading, String>) -> Result<Option<Reading>, Error> {
    let reading = reading.map_err(|why| Error::Malformed { kind, why })?;
    Ok(Some(Reading { kind, ..reading }))
}

/// CSV has no mark of its own, so it stands for any text that does not begin as markup.
fn kind_of(head: &str) -> Kind {
    if head.starts_with('<') {
        let is_feed =
            matches!(xml::root_name(head), Some("rss" | "feed" | "rdf:rdf" | "atom:feed"));
        if is_feed { Kind::Rss } else { Kind::Html }
    } else if is_meant_as_json(head) {
        Kind::Json
    } else if head.split(['\r', '\n']).any(|line| line.trim() == "begin:vcalendar") {
        Kind::Icalendar
    } else if head.contains("<html") || head.contains("<!doctype html") {
        Kind::Html
    } else {
        Kind::Csv
    }
}

/// A comment or a code fence above it makes JSON invalid, but does not make it a page.
fn is_meant_as_json(mut head: &str) -> bool {
    while ["//", "#", "```"].iter().any(|mark| head.starts_with(mark)) {
        head = head.split_once('\n').map_or("", |(_, rest)| rest.trim_start());
    }
    let in_list = head.strip_prefix('[').map(str::trim_start);
    head.starts_with('{') || in_list.is_some_and(|rest| rest.starts_with(['{', '[', ']']))
}
