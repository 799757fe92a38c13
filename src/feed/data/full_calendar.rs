//! FullCalendar's ways of saying that an event repeats, rewritten as a start and iCalendar's lines.

use jiff::civil::Date;
use serde_json::{Map, Value};

use crate::{
    feed::{icalendar::RULE_ALONE, repeats::WEEKDAYS, times::Written},
    folding::folded,
    mapping::{
        Slot,
        names::{self, Meaning},
        one_or_many, scalar,
    },
};

/// In the order of the numbers that may stand for them.
const FREQUENCIES: [&str; 5] = ["YEARLY", "MONTHLY", "WEEKLY", "DAILY", "HOURLY"];
/// The keys of an `rrule` that iCalendar has under the same names.
const PLAIN_PARTS: [&str; 6] =
    ["interval", "count", "bymonth", "bymonthday", "byyearday", "bysetpos"];

type EventObject = Map<String, Value>;

/// An event with a start of its own is left as it is, unless its `rrule` is an object.
pub(super) fn spell_out(event: &mut EventObject, today: Date) {
    let is_start = |key: &String| {
        matches!(names::meaning(&folded(key)), Some(Meaning::Field(Slot::StartsAt, _)))
    };
    let is_simple = event.contains_key("daysOfWeek") || event.contains_key("startRecur");
    let rule = match event.get("rrule") {
        Some(rule @ Value::Object(_)) => from_parts(rule, event, today),
        Some(Value::String(lines)) if !event.keys().any(is_start) => from_lines(lines),
        None if is_simple && !event.keys().any(is_start) => weekly(event, today),
        _ => None,
    };
    let Some((start, mut lines)) = rule else { return };
    for date in event.get("exdate").into_iter().flat_map(one_or_many).filter_map(stamp) {
        lines += &format!("\nEXDATE:{date}");
    }
    event.insert("start".into(), start.into());
    event.insert("rrule".into(), format!("{lines}\n{RULE_ALONE}").into());
    // "02:00" is two hours.
    if let Some(Value::String(duration)) = event.get_mut("duration")
        && duration.matches(':').count() == 1
    {
        duration.push_str(":00");
    }
    event.retain(|key, _| !matches!(&key[..], "startRecur" | "endRecur" | "exdate"));
}

/// `daysOfWeek` counts from Sunday as 0, and `endRecur` is the day after the last.
fn weekly(event: &EventObject, today: Date) -> Option<(String, String)> {
    let day = |key| Some(Written::parse(event.get(key)?.as_str()?)?.date());
    let days = match event.get("daysOfWeek").and_then(Value::as_array) {
        None => WEEKDAYS.to_vec(),
        Some(days) => {
            let name = |day| WEEKDAYS.get((number(day).filter(|day| *day < 7)? + 6) % 7).copied();
            days.iter().map(name).collect::<Option<_>>()?
        }
    };
    let last = day("endRecur").and_then(|end| end.yesterday().ok());
    let until = last.map(|last| format!(";UNTIL={}", last.strftime("%Y%m%d")));
    let rule = format!("RRULE:FREQ=WEEKLY;BYDAY={}{}", days.join(","), until.unwrap_or_default());
    Some((day("startRecur").unwrap_or(today).to_string(), rule))
}

/// The options of rrule.js, whose weekdays count from Monday as 0.
fn from_parts(rule: &Value, event: &EventObject, today: Date) -> Option<(String, String)> {
    let list = |key: &str, names: &[&str]| {
        let items = one_or_many(&rule[key]).iter().filter_map(|item| {
            let named = number(item).and_then(|number| names.get(number));
            named.map(|name| (*name).to_owned()).or_else(|| Some(scalar(item)?.to_uppercase()))
        });
        Some(items.collect::<Vec<_>>().join(",")).filter(|list| !list.is_empty())
    };
    let named = [
        ("FREQ", Some(list("freq", &FREQUENCIES)?)),
        ("BYDAY", list("byweekday", &WEEKDAYS)),
        ("WKST", list("wkst", &WEEKDAYS)),
        ("UNTIL", stamp(&rule["until"])),
    ];
    let parts = named.into_iter().chain(PLAIN_PARTS.map(|key| (key, list(key, &[]))));
    let parts =
        parts.filter_map(|(name, value)| Some(format!("{}={}", name.to_uppercase(), value?)));
    let start = [rule.get("dtstart"), event.get("start")].into_iter().flatten().find_map(scalar);
    let start = start.map_or_else(|| today.to_string(), String::from);
    Some((start, format!("RRULE:{}", parts.collect::<Vec<_>>().join(";"))))
}

/// The start is the text's DTSTART.
fn from_lines(lines: &str) -> Option<(String, String)> {
    let (name, start) = lines.lines().find(|line| line.starts_with("DTSTART"))?.split_once(':')?;
    let start = match (name.split_once("TZID="), Written::parse(start.trim())?) {
        (Some((_, zone)), Written::Local(local)) => format!("{local} {zone}"),
        _ => start.trim().to_owned(),
    };
    Some((start, lines.to_owned()))
}

fn number(value: &Value) -> Option<usize> {
    scalar(value)?.parse().ok()
}

/// A date as iCalendar writes it.
fn stamp(date: &Value) -> Option<String> {
    Some(match Written::parse(date.as_str()?)? {
        Written::Day(day) => day.strftime("%Y%m%d").to_string(),
        Written::Local(local) => local.strftime("%Y%m%dT%H%M%S").to_string(),
        Written::Exact(local, offset) => {
            offset.to_timestamp(local).ok()?.strftime("%Y%m%dT%H%M%SZ").to_string()
        }
    })
}
