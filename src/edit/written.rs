//! Reads the values that a person types, on the command line or in a form.

use jiff::{
    civil::Time,
    fmt::{
        strtime,
        temporal::{Pieces, PiecesOffset},
    },
    tz::TimeZone,
};
use unicode_normalization::UnicodeNormalization;
use url::Url;

use super::EventField;
use crate::{
    event::{Record, Status},
    when::Moment,
};

const LONGEST_VALUE: usize = 20_000;

/// A field and its new value. None clears it.
pub type FieldChange = (EventField, Option<String>);

/// Checks what was typed for an event in `zone`, which starts at `start` unless it is new.
pub fn read_changes(
    mut written: Vec<(EventField, String)>,
    zone: &TimeZone,
    mut start: Option<Moment>,
) -> Result<Vec<FieldChange>, String> {
    // A source may give its times with another offset than its site's zone has.
    let zone = match start.zip(start.and_then(Moment::instant)) {
        Some((Moment::At(_, offset), instant)) if zone.to_offset(instant) != offset => {
            &TimeZone::fixed(offset)
        }
        _ => zone,
    };
    // The start is read before the end.
    written.sort();
    let changes = written.into_iter().map(|(field, text)| {
        let value = value(field, &text, zone, &mut start);
        value.map(|value| (field, value)).map_err(|why| format!("the {} {why}", field.noun()))
    });
    changes.collect()
}

/// The record of an event that no site lists.
pub fn new_record(changes: &[FieldChange]) -> Result<Record, String> {
    let given = |wanted| changes.iter().find(|(field, _)| *field == wanted)?.1.as_deref();
    let start = given(EventField::StartsAt).and_then(|start| start.parse().ok());
    let (title, start) = given(EventField::Title).zip(start).ok_or("give a title and a start")?;
    let mut record = Record::new(title, start);
    changes.iter().for_each(|(field, value)| field.set(&mut record, value.as_deref()));
    Ok(record)
}

fn value(
    field: EventField,
    text: &str,
    zone: &TimeZone,
    start: &mut Option<Moment>,
) -> Result<Option<String>, String> {
    let text = text.trim();
    if text.chars().count() > LONGEST_VALUE {
        return Err(format!("is over {LONGEST_VALUE} characters long"));
    }
    let value = match field {
        EventField::Title | EventField::StartsAt | EventField::Status if text.is_empty() => {
            return Err("cannot be empty".into());
        }
        _ if text.is_empty() => return Ok(None),
        EventField::Title | EventField::Place | EventField::Price | EventField::Note => {
            on_one_line(text)
        }
        EventField::Description => text.lines().map(on_one_line).collect::<Vec<_>>().join("\n"),
        EventField::StartsAt => start.insert(moment_or_time(text, zone, *start)?).to_string(),
        EventField::EndsAt => match moment_or_time(text, zone, *start)? {
            end if start.is_some_and(|start| end.is_before(start)) => {
                return Err(format!("{text:?} is before the start; give a later day or time"));
            }
            end => end.to_string(),
        },
        EventField::Url => match Url::parse(text) {
            Ok(url) if matches!(url.scheme(), "http" | "https") => url.into(),
            _ => return Err(format!("{text:?} is no web address; start it with https://")),
        },
        EventField::Status => {
            let names = Status::ALL.map(Status::name).join(", ");
            let status = Status::named(text);
            status.ok_or_else(|| format!("{text:?} is not one of {names}"))?.name().to_owned()
        }
        EventField::Tags => {
            let mut tags: Vec<_> = text.split([',', '、', '，']).map(on_one_line).collect();
            tags.retain(|tag| !tag.is_empty());
            tags.sort();
            tags.dedup();
            return Ok((!tags.is_empty()).then(|| serde_json::Value::from(tags).to_string()));
        }
    };
    Ok(Some(value))
}

fn on_one_line(text: &str) -> String {
    let words = text.split(|c: char| c.is_control() || c == ' ').filter(|word| !word.is_empty());
    words.collect::<Vec<_>>().join(" ").trim().to_owned()
}

/// A [`moment`], or a time on the day of `start`.
fn moment_or_time(text: &str, zone: &TimeZone, start: Option<Moment>) -> Result<Moment, String> {
    let time = Time::strptime("%H:%M", text.nfkc().collect::<String>()).ok();
    let on_that_day = || Moment::local(start?.date(), Some(time?), zone);
    moment(text, zone).or_else(on_that_day).ok_or_else(|| {
        format!("{text:?} cannot be read; write a real day as 2027-07-17, or 2027-07-17 19:00")
    })
}

/// A day, or a day and a time, in ISO 8601 or as `2027/7/17 9:00`. A time with no offset is in
/// `zone`, and one in UTC (`Z`) is converted to it. Any other offset is kept.
pub fn moment(text: &str, zone: &TimeZone) -> Option<Moment> {
    let plain: String = text.nfkc().collect();
    if plain.get(4..5) == Some("/") {
        let formats = ["%Y/%m/%d", "%Y/%m/%d %H:%M", "%Y/%m/%d %H:%M:%S"];
        let read = formats.iter().find_map(|format| strtime::parse(format, &plain).ok())?;
        let day = read.to_date().ok().filter(|day| day.year() >= 1000)?;
        return Moment::local(day, read.hour().and(read.to_time().ok()), zone);
    }
    let pieces = Pieces::parse(&plain).ok().filter(|pieces| pieces.date().year() > 0)?;
    let time = pieces.time().and_then(|time| time.with().subsec_nanosecond(0).build().ok());
    let Some((time, offset)) = time.zip(pieces.offset()) else {
        return Moment::local(pieces.date(), time, zone);
    };
    let written = Moment::At(pieces.date().to_datetime(time), offset.to_numeric_offset());
    let local = in_zone(written, zone)?;
    Some(if offset == PiecesOffset::Zulu { local } else { written })
}

/// The same instant on another zone's clock. A whole day stays as it is.
pub fn in_zone(moment: Moment, zone: &TimeZone) -> Option<Moment> {
    match moment {
        Moment::Day(_) => Some(moment),
        Moment::At(..) => Some(Moment::from(&moment.instant()?.to_zoned_datetime(zone.clone()))),
    }
}
