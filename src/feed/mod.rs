//! Sources that state their events as data: iCalendar, JSON, XML, RSS, Atom, CSV and schema.org.
//!
//! All but iCalendar come to a `draft` for each event, which `records` dates and finishes.

mod clock;
mod csv;
mod data;
mod dating;
mod draft;
mod examples;
mod icalendar;
mod limits;
mod merged_dates;
mod object;
pub(super) mod platform;
mod records;
mod repeats;
mod rss;
pub(super) mod schema_org;
mod times;
mod workbook;
mod xml;

pub(super) use self::{csv::all_rows as csv_rows, icalendar::unfolded};
pub(super) use data::embedded;
pub use xml::parse as parse_xml;

use std::borrow::Cow;

use self::data::json;
use crate::{
    page::{self, Charset},
    source::{Context, Error, Kind, Reading, Source},
};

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

/// Reads the piece of a page that some APIs answer with.
pub(super) type ReadPage<'a> = &'a dyn Fn(Source<'_>) -> Option<Reading>;

/// None for a web page.
pub(super) fn read(
    source: Source<'_>,
    context: Context<'_>,
    read_page: ReadPage<'_>,
) -> Result<Option<Reading>, Error> {
    if let Some((_, name)) = SIGNATURES.iter().find(|(start, _)| source.bytes.starts_with(start)) {
        return Err(Error::Unsupported(name));
    }
    // Every format begins in ASCII, so dropping all other bytes works in any encoding, UTF-16 too.
    let head = source.bytes.iter().take(HEAD).filter(|byte| matches!(byte, 1..=127));
    let head: String = head.map(|byte| char::from(byte.to_ascii_lowercase())).collect();
    let (head, url) = (head.trim_start(), source.url);
    let taught = |read: &dyn Fn(Context<'_>) -> _| examples::read_as_taught(context, read);
    let mut kind = kind_of(head);
    let decode = move || decoded(kind, source, context);
    let reading = match kind {
        _ if head.is_empty() && is_empty_export(source, context) => {
            kind = Kind::Icalendar;
            Some(Ok(Reading::default()))
        }
        Kind::Html => {
            kind = Kind::Csv;
            workbook::read(source, context)
        }
        Kind::Icalendar => {
            let text = decode()?;
            Some(taught(&|context| icalendar::read(&text, context.options.clock, context)))
        }
        Kind::Json => {
            let documents = json::documents(&decode()?, context);
            Some(
                documents
                    .and_then(|all| taught(&|context| data::read(&all, url, context, read_page))),
            )
        }
        Kind::Rss => Some(
            xml::parse(&decode()?, |root| taught(&|context| rss::read(root, url, context)))
                .flatten(),
        ),
        Kind::Xml => match decode().map(|text| xml::parse(&text, xml::document)) {
            // Markup that does not say that it is XML may be a page with tags of its own.
            Err(_) | Ok(Err(_)) if !head.starts_with("<?xml") => None,
            parsed => Some(
                parsed?
                    .map(|one| [one])
                    .and_then(|all| taught(&|context| data::read(&all, url, context, read_page))),
            ),
        },
        Kind::Csv => {
            let text = decode()?;
            csv::is_table(&text, context).then(|| taught(&|context| csv::read(&text, url, context)))
        }
    };
    let reading = reading.transpose().map_err(|why| Error::Malformed { kind, why })?;
    Ok(reading.map(|reading| Reading { kind, ..reading }))
}

/// A `<meta charset>` in a feed belongs to some event's description, so it is not consulted.
fn decoded<'a>(
    kind: Kind,
    source: Source<'a>,
    context: Context<'_>,
) -> Result<Cow<'a, str>, Error> {
    let charset = match kind {
        // JSON is UTF-8, whatever it is labelled (RFC 8259, 8.1 and 11).
        Kind::Json => None,
        Kind::Rss | Kind::Xml => {
            source.charset.or_else(|| Charset::of_xml(source.bytes).map(Into::into))
        }
        _ => source.charset,
    };
    let (charset, options) = (
        charset.filter(|label| label.parse::<Charset>().is_ok()).or(Some("utf-8")),
        &context.options.page,
    );
    Ok(match kind {
        // A fold may split a character, except in UTF-16, whose line ends are not single bytes.
        Kind::Icalendar if source.bytes.contains(&0) => {
            let joined =
                icalendar::unfolded(page::decode(source.bytes, charset, options)?.as_bytes());
            String::from_utf8_lossy(&joined).into_owned().into()
        }
        Kind::Icalendar => {
            page::decode(&icalendar::unfolded(source.bytes), charset, options)?.into_owned().into()
        }
        _ => page::decode(source.bytes, charset, options)?,
    })
}

/// A calendar with nothing coming up may be exported as no bytes at all, and then only its address
/// shows what it is. While events are still to come, that is more likely an outage.
fn is_empty_export(source: Source<'_>, context: Context<'_>) -> bool {
    source.bytes.len() < HEAD
        && crate::source::links::is_calendar(source.url.as_str())
        && context.known.iter().all(|record| record.starts_at.date() < context.now.date())
}

/// CSV has no mark of its own, so it stands for any text that does not begin as markup.
fn kind_of(head: &str) -> Kind {
    if head.starts_with('<') {
        xml::kind_of(head)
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
    let head = json::padded(head).unwrap_or(head);
    let in_list = head.strip_prefix('[').map(str::trim_start);
    head.starts_with('{') || in_list.is_some_and(|rest| rest.starts_with(['{', '[', ']']))
}
