//! schema.org events, in JSON-LD and microdata.

use jiff::{civil::Time, tz::Offset};
use rustc_hash::{FxHashMap, FxHashSet};
use serde_json::Value;

use super::{
    Fields,
    draft::{Draft, Drafts, MAPPED, Slot},
    json::{self, one_or_many},
    limits::{self, JSON_MARKS},
    microdata, records,
    times::Written,
};
use crate::{
    event::Record,
    extract::{Context, Reading},
    page::Page,
};

/// The subtypes of Event whose names do not end in it.
const OTHER_EVENTS: [&str; 4] = ["Festival", "Hackathon", "CourseInstance", "EventSeries"];
/// Subtypes that nobody attends.
const NOT_ATTENDED: [&str; 4] =
    ["PublicationEvent", "BroadcastEvent", "OnDemandEvent", "DeliveryEvent"];

/// What the page's markup says, whether or not the page shows it. Past a feed's limits, nothing.
pub(in crate::extract) fn read(page: &Page, context: Context<'_>) -> Vec<Record> {
    read_within_limits(page, context).unwrap_or_default()
}

fn read_within_limits(page: &Page, context: Context<'_>) -> Result<Vec<Record>, String> {
    let scripts = page.data_scripts.iter().filter(|script| script.contains("startDate"));
    limits::check_parts(scripts.clone().map(|script| limits::parts(script, JSON_MARKS)).sum())?;
    // Producers leave raw line breaks in their strings.
    let parse =
        |script: &String| serde_json::from_str(&script.replace(['\n', '\r', '\t'], " ")).ok();
    let mut documents: Vec<Value> = scripts.filter_map(parse).collect();
    documents.extend(microdata::items(&page.hedge, is_event_type));
    let mut objects = Vec::new();
    documents.iter().for_each(|document| collect(document, &mut objects));
    let named = objects.iter().filter(|object| object.get("name").is_some());
    let by_id = named.filter_map(|object| Some((object["@id"].as_str()?, *object))).collect();
    let mut drafts = Drafts::default();
    for event in objects.into_iter().filter(|object| is_event(object) && !has_dated_parts(object)) {
        drafts.extend(drafts_of(event, &by_id)?)?;
    }
    if drafts.list.is_empty() {
        return Ok(Vec::new());
    }
    drop_placeholder_times(&mut drafts.list);
    let mut reading = Reading::default();
    records::add(&drafts.list, context, &mut reading)?;
    let mut seen = FxHashSet::default();
    reading.records.retain(|record| {
        seen.insert((record.title.clone(), record.starts_at, record.place.clone()))
    });
    Ok(reading.records)
}

/// Every object, so that `@graph`, `ItemList` and the like need no rule each.
fn collect<'a>(value: &'a Value, objects: &mut Vec<&'a Value>) {
    match value {
        Value::Array(items) => items.iter().for_each(|item| collect(item, objects)),
        Value::Object(members) => {
            objects.push(value);
            let others = members.iter().filter(|(key, _)| *key != "superEvent");
            others.for_each(|(_, member)| collect(member, objects));
        }
        _ => {}
    }
}

fn is_event(object: &Value) -> bool {
    one_or_many(&object["@type"]).iter().filter_map(Value::as_str).any(is_event_type)
}

fn is_event_type(address: &str) -> bool {
    let name = address.trim().rsplit(['/', ':']).next().unwrap_or(address);
    (name.ends_with("Event") || OTHER_EVENTS.contains(&name)) && !NOT_ATTENDED.contains(&name)
}

/// A series or a festival is listed as its parts.
fn has_dated_parts(event: &Value) -> bool {
    let is_whole =
        |part: &Value| is_event(part) && part["name"].is_string() && part["startDate"].is_string();
    one_or_many(&event["subEvent"]).iter().any(is_whole)
}

fn drafts_of(event: &Value, by_id: &FxHashMap<&str, &Value>) -> Result<Vec<Draft>, String> {
    let place = one_or_many(&event["location"])
        .iter()
        .find_map(|location| by_id.get(location["@id"].as_str()?));
    let mut drafts = json::drafts_of(event, &Fields::default())?;
    for draft in &mut drafts {
        draft.clear(Slot::Id);
        draft.offer(
            Slot::Place,
            MAPPED,
            place.and_then(|place| place["name"].as_str()).unwrap_or_default(),
        );
    }
    Ok(drafts)
}

/// Where every event starts at noon UTC, the producer knew only the days.
fn drop_placeholder_times(drafts: &mut [Draft]) {
    let written = |draft: &Draft, slot| draft.get(slot).and_then(Written::parse);
    let is_at_noon = |draft: &Draft| match written(draft, Slot::StartsAt) {
        Some(Written::Exact(local, Offset::UTC)) => local.time() == Time::constant(12, 0, 0, 0),
        _ => false,
    };
    if drafts.len() < 2 || !drafts.iter().all(is_at_noon) {
        return;
    }
    for draft in drafts {
        let start = written(draft, Slot::StartsAt).map(Written::date);
        let end = written(draft, Slot::EndsAt).map(Written::date).filter(|end| Some(*end) != start);
        for (slot, day) in [(Slot::StartsAt, start), (Slot::EndsAt, end)] {
            draft.clear(slot);
            draft.offer(slot, MAPPED, &day.map(|day| day.to_string()).unwrap_or_default());
        }
    }
}
