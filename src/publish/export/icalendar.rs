//! iCalendar, as in RFC 5545.
//!
//! Times are in UTC. Every event is one occurrence, so no client needs a zone's rules to place it.

use std::io::{self, Write};

use jiff::{Timestamp, civil::Date};

use super::Publisher;
use crate::{
    event::Status,
    filter::Days,
    publish::{links, words::Locale},
    store::query::{Event, VenueRow},
};

/// In octets, less the line break.
const LONGEST_LINE: usize = 75;

pub(super) fn write(
    out: &mut impl Write,
    events: impl Iterator<Item = io::Result<Event>>,
    publisher: &Publisher,
    name: Option<&str>,
) -> io::Result<()> {
    line(out, "BEGIN", "VCALENDAR")?;
    line(out, "VERSION", "2.0")?;
    line(out, "PRODID", "-//hedgerow//hedgerow//EN")?;
    // A single event has no name, or a calendar program would make a new calendar for it.
    if let Some(name) = name.map(text) {
        line(out, "NAME", &name)?;
        line(out, "X-WR-CALNAME", &name)?;
        line(out, "REFRESH-INTERVAL;VALUE=DURATION", "PT1H")?;
        line(out, "X-PUBLISHED-TTL", "PT1H")?;
    }
    for event in events {
        write_event(out, &event?, publisher)?;
    }
    line(out, "END", "VCALENDAR")
}

fn write_event(out: &mut impl Write, event: &Event, publisher: &Publisher) -> io::Result<()> {
    line(out, "BEGIN", "VEVENT")?;
    line(out, "UID", &publisher.uid(event))?;
    line(out, "SEQUENCE", &event.sequence.to_string())?;
    line(out, "DTSTAMP", &instant(event.updated_at))?;
    line(out, "CREATED", &instant(event.created_at))?;
    line(out, "LAST-MODIFIED", &instant(event.updated_at))?;
    let day_after = Days::shift(event.last_day, 1);
    match event.starts_at.instant().filter(|_| !event.is_all_day()) {
        None => {
            line(out, "DTSTART;VALUE=DATE", &day(event.first_day))?;
            line(out, "DTEND;VALUE=DATE", &day(day_after))?;
        }
        Some(start) => {
            line(out, "DTSTART", &instant(start))?;
            // A last day with no time lasts until its midnight.
            let midnight = || Some(day_after.to_zoned_datetime(event.zone()).ok()?.timestamp());
            let end = event.ends_at.and_then(|end| end.instant());
            let end = end.or_else(|| (event.last_day > event.first_day).then(midnight)?);
            if let Some(end) = end.filter(|&end| end > start) {
                line(out, "DTEND", &instant(end))?;
            }
        }
    }
    line(out, "SUMMARY", &text(&Locale::for_events([event], publisher.web).headline(event)))?;
    let tags: Vec<_> = event.tags.iter().map(|tag| text(tag)).collect();
    let point = event.venue.as_ref().and_then(VenueRow::coordinates);
    let optional = [
        ("LOCATION", event.whereabouts().map(text)),
        ("GEO", point.map(|at| format!("{};{}", at.latitude(), at.longitude()))),
        ("DESCRIPTION", description(event).as_deref().map(text)),
        ("URL", publisher.link(event).map(String::from)),
        ("CATEGORIES", (!tags.is_empty()).then(|| tags.join(","))),
    ];
    for (name, value) in optional {
        value.map_or(Ok(()), |value| line(out, name, &value))?;
    }
    for (label, url) in links::labelled(event) {
        // A parameter has no way to escape a quote.
        let label = label.replace(|c: char| c == '"' || c.is_control(), " ");
        fold(out, &format!("ATTACH;X-LABEL=\"{label}\":{url}"))?;
    }
    let status = match event.status {
        Status::Scheduled => "CONFIRMED",
        Status::Postponed => "TENTATIVE",
        Status::Cancelled | Status::Withdrawn => "CANCELLED",
    };
    line(out, "STATUS", status)?;
    // A town's events do not make a subscriber busy.
    line(out, "TRANSP", "TRANSPARENT")?;
    line(out, "END", "VEVENT")
}

/// With the note and the links, since few programs show an attachment.
fn description(event: &Event) -> Option<String> {
    let links = links::labelled(event).map(|(label, url)| format!("{label}: {url}"));
    let links = links.reduce(|all, link| all + "\n" + &link);
    let parts = [event.note.clone(), event.description.clone(), links];
    parts.into_iter().flatten().reduce(|all, part| all + "\n\n" + &part)
}

fn instant(at: Timestamp) -> String {
    at.strftime("%Y%m%dT%H%M%SZ").to_string()
}

fn day(date: Date) -> String {
    date.strftime("%Y%m%d").to_string()
}

fn text(raw: &str) -> String {
    let mut escaped = String::with_capacity(raw.len());
    for c in raw.replace("\r\n", "\n").chars() {
        match c {
            '\\' | ';' | ',' => escaped.extend(['\\', c]),
            '\n' | '\r' | '\u{2028}' | '\u{2029}' => escaped += "\\n",
            _ if c.is_control() && c != '\t' => escaped.push(' '),
            _ => escaped.push(c),
        }
    }
    escaped
}

fn line(out: &mut impl Write, name: &str, value: &str) -> io::Result<()> {
    fold(out, &[name, value].join(":"))
}

/// Folds a long line between characters.
fn fold(out: &mut impl Write, line: &str) -> io::Result<()> {
    let (mut rest, mut room) = (line, LONGEST_LINE);
    while rest.len() > room {
        let (head, tail) = rest.split_at(rest.floor_char_boundary(room));
        write!(out, "{head}\r\n ")?;
        (rest, room) = (tail, LONGEST_LINE - 1);
    }
    write!(out, "{rest}\r\n")
}
