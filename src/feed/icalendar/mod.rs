//! iCalendar (RFC 5545).

mod definition;
mod event;
mod recurrence;
mod series;
mod stamp;
mod zones;

use calcard::{
    Entry, Parser,
    icalendar::{
        ICalendarComponent as Component, ICalendarComponentType as Type, ICalendarMethod as Method,
        ICalendarProperty as Property, ICalendarValue as Value,
    },
};
use rustc_hash::FxHashMap;

pub(super) use self::zones::zone_named;
use self::{event::VEvent, recurrence::Expander, stamp::Form, zones::Zones};
use super::limits::{self, Room};
use crate::{
    event::Status,
    source::{Clock, Context, Reading},
};

/// Our own line, for a series from another format whose start is only where its rule begins. In
/// iCalendar, DTSTART is an occurrence whatever the rule says.
pub(super) const RULE_ALONE: &str = "X-RULE-ALONE:TRUE";

/// Joins folded lines.
pub(crate) fn unfolded(bytes: &[u8]) -> Vec<u8> {
    let mut joined = Vec::with_capacity(bytes.len());
    for line in bytes.split_inclusive(|byte| *byte == b'\n') {
        match line {
            [b' ' | b'\t', rest @ ..] => {
                joined.pop_if(|last| *last == b'\n');
                joined.pop_if(|last| *last == b'\r');
                joined.extend_from_slice(rest);
            }
            _ => joined.extend_from_slice(line),
        }
    }
    joined
}

pub(super) fn read(
    text: &str,
    clock: Option<Clock>,
    context: Context<'_>,
) -> Result<Reading, String> {
    let lines = text.split(['\r', '\n']).map(str::trim_end).filter(|line| !line.is_empty());
    let text: String = lines.flat_map(|line| [line, "\n"]).collect();
    limits::check(limits::parts(&text, b"\n:;,"), limits::MOST_PARTS)?;
    // A file may hold several calendars, of which the last is the one to be cut.
    let is = |line: &str, mark: &str| line.eq_ignore_ascii_case(mark);
    let mut marks = text.lines().rev();
    let last = marks.find(|line| is(line, "END:VCALENDAR") || is(line, "BEGIN:VCALENDAR"));
    if !last.is_some_and(|line| is(line, "END:VCALENDAR")) {
        return Err("it is cut off: there is no END:VCALENDAR".into());
    }
    let components = components(&text);
    let zones = Zones::of(&components, clock, context.now);
    let mut reading = Reading::default();
    let mut series: Vec<Vec<VEvent>> = Vec::new();
    let mut by_uid = FxHashMap::default();
    let mut is_cancellation = false;
    for component in &components {
        if component.component_type == Type::VCalendar {
            let method = values_of(component, Property::Method).next();
            is_cancellation = matches!(method, Some(Value::Method(Method::Cancel)));
        }
        if component.component_type != Type::VEvent {
            continue;
        }
        match VEvent::read(component, &zones, &mut reading.warnings) {
            Ok(mut event) => {
                if is_cancellation {
                    event.record.status = Status::Cancelled;
                }
                let index = event
                    .uid
                    .map_or(series.len(), |uid| *by_uid.entry(uid).or_insert(series.len()));
                series.resize_with(series.len().max(index + 1), Vec::new);
                series[index].push(event);
            }
            Err(why) => reading.warnings.push(why),
        }
    }
    let (mut expander, mut room) = (Expander::new(context), Room::default());
    for events in &series {
        if series::occurrences(events, &mut expander, &mut room, &mut reading).is_err()
            || expander.is_spent()
        {
            return Err("its events repeat too often to list; set a shorter `horizon`".into());
        }
    }
    reading.records.sort_by_key(|record| (record.starts_at.date(), record.starts_at.time()));
    if expander.reached_horizon {
        reading.reread_at = context.tomorrow();
    }
    reading.zone = zones.declared.or_else(|| {
        let first = series.iter().flatten().find(|event| event.start.form == Form::Zoned)?;
        first.start.zone.clone()
    });
    Ok(reading)
}

/// Every component, whatever it is nested in, so that an unbalanced BEGIN or END loses no other.
fn components(text: &str) -> Vec<Component> {
    let mut parser = Parser::new(text);
    let mut components = Vec::new();
    loop {
        match parser.entry() {
            Entry::ICalendar(calendar) => components.extend(calendar.components),
            Entry::Eof => return components,
            _ => {}
        }
    }
}

fn text_of<'a>(component: &'a Component, property: &Property) -> Option<&'a str> {
    let is_named = |name: &Property| name.as_str().eq_ignore_ascii_case(property.as_str());
    let entry = component.entries.iter().find(|entry| is_named(&entry.name))?;
    Some(entry.values.first()?.as_text()?.trim()).filter(|text| !text.is_empty())
}

fn values_of(component: &Component, property: Property) -> impl Iterator<Item = &Value> {
    let entries = component.entries.iter().filter(move |entry| entry.name == property);
    entries.flat_map(|entry| &entry.values)
}

fn extension<'a>(component: &'a Component, name: &str) -> Option<&'a str> {
    text_of(component, &Property::Other(name.into()))
}
