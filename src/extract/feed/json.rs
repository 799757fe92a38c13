//! JSON: the events are the objects that have a title and a start, or those that the site maps.

use serde_json::Value;
use url::Url;

use super::{
    Fields, Json,
    draft::{Draft, Drafts, MAPPED, Meaning, Slot},
    limits::{self, JSON_MARKS},
    records,
    times::Written,
};
use crate::{
    extract::{Context, Reading},
    folding::folded,
};

/// How deep within an event a field is looked for, as in `location.address.streetAddress`.
const DEEPEST_FIELD: usize = 4;
/// Where APIs give their next page's address.
const NEXT_ADDRESSES: [&str; 13] = [
    "/next_rest_url",
    "/next",
    "/next_url",
    "/next_page_url",
    "/nextPageUrl",
    "/@odata.nextLink",
    "/links/next",
    "/links/next/href",
    "/_links/next/href",
    "/meta/next",
    "/paging/next",
    "/pagination/next",
    "/pagination/nextPageUrl",
];
/// Where they give this page's number and the number of pages.
const PAGE_NUMBERS: [(&str, &str); 5] = [
    ("/page/current", "/page/total"),
    ("/page", "/total_pages"),
    ("/page", "/totalPages"),
    ("/meta/current_page", "/meta/last_page"),
    ("/pagination/page_number", "/pagination/page_count"),
];

pub(super) fn read(text: &str, url: &Url, context: Context<'_>) -> Result<Reading, String> {
    limits::check_parts(limits::parts(text, JSON_MARKS))?;
    let documents = serde_json::Deserializer::from_str(text).into_iter::<Value>();
    // Only a list or an object begins with a mark that was counted, or can hold an event.
    let documents =
        documents.filter(|read| matches!(read, Ok(Value::Array(_) | Value::Object(_)) | Err(_)));
    let documents = documents.collect::<Result<Vec<_>, _>>();
    let documents = documents.map_err(|error| format!("it is cut off or not valid: {error}"))?;
    let mut reading = events(&documents, false, context)?;
    let is_empty_list = |document: &Value| has_empty_list(document, &context.options.json);
    let has_found =
        !(reading.records.is_empty() && reading.undated.is_empty() && reading.warnings.is_empty());
    if !has_found && !documents.iter().all(is_empty_list) {
        return Err(match &context.options.json.events {
            Some(path) => format!("{} finds nothing that has a title and a start", path.0),
            None => "nothing in it has a title and a start by their usual names; say where they \
                are with `events` under [json], and `title` and `starts_at` under [fields]"
                .into(),
        });
    }
    if let Some(document) = documents.last().filter(|_| !reading.records.is_empty()) {
        reading.next_pages.extend(next_page(document, url, &context.options.json));
    }
    Ok(reading)
}

/// The events in some documents. In a page's data most dated things are posts, so there a bare
/// "date" is not enough.
pub(super) fn events(
    documents: &[Value],
    is_in_page: bool,
    context: Context<'_>,
) -> Result<Reading, String> {
    let (mapping, fields) = (&context.options.json, &context.options.fields);
    let mut drafts = Drafts::default();
    for document in documents {
        let Some(path) = &mapping.events else {
            search(document, fields, is_in_page, &mut drafts)?;
            continue;
        };
        for event in path.0.query(document).into_iter().flat_map(one_or_many) {
            drafts.extend(drafts_of(event, fields)?)?;
        }
    }
    let mut reading = Reading::default();
    records::add(&drafts.list, context, &mut reading)?;
    Ok(reading)
}

/// Whether the value is itself an event. The parser bounds the depth.
fn search(
    value: &Value,
    fields: &Fields,
    is_strict: bool,
    drafts: &mut Drafts,
) -> Result<bool, String> {
    match value {
        Value::Array(items) => {
            let (mut has_events, mut passed_over) = (false, Vec::new());
            for item in items {
                let before = drafts.list.len();
                has_events |= search(item, fields, is_strict, drafts)?;
                passed_over.extend((drafts.list.len() == before).then_some(item));
            }
            // Among events, what has a start is one that lacks its title.
            for item in passed_over.into_iter().filter(|_| has_events) {
                let is_untitled =
                    |draft: &Draft| draft.has_start() && draft.get(Slot::Title).is_none();
                drafts.extend(drafts_of(item, fields)?.into_iter().filter(is_untitled))?;
            }
        }
        Value::Object(members) => {
            let before = drafts.list.len();
            // A calendar or a festival has a name and a start too, but what it lists is wanted.
            for (key, list) in members.iter().filter(|(key, _)| is_list_of_events(key)) {
                search(list, fields, is_strict && !folded(key).contains("event"), drafts)?;
            }
            let own =
                if drafts.list.len() > before { Vec::new() } else { drafts_of(value, fields)? };
            let is_event = |draft: &Draft| {
                let is_post = draft.is_vague() && (is_strict || members.contains_key("date_gmt"));
                draft.get(Slot::Title).is_some() && draft.has_start() && !is_post
            };
            if own.iter().any(is_event) {
                return drafts.extend(own).map(|()| true);
            }
            for (_, member) in members.iter().filter(|(key, _)| !is_list_of_events(key)) {
                search(member, fields, is_strict, drafts)?;
            }
        }
        _ => {}
    }
    Ok(false)
}

fn is_list_of_events(key: &str) -> bool {
    key.ends_with("events") || key.ends_with("Events")
}

/// One object's draft, or one for each of its occurrences.
pub(super) fn drafts_of(event: &Value, fields: &Fields) -> Result<Vec<Draft>, String> {
    let mut occurrences = Vec::new();
    let mut draft = Draft::default();
    gather(event, "", 0, fields, &mut draft, &mut occurrences);
    let mut starts = Vec::new();
    for (slot, path) in fields.paths() {
        for text in path.query(event).into_iter().flat_map(one_or_many).filter_map(scalar) {
            draft.offer(slot, MAPPED, &text);
            starts.extend((slot == Slot::StartsAt).then_some(text));
        }
    }
    // Google Calendar ends a whole day on the next one.
    if event["kind"] == "calendar#event"
        && let Some(Written::Day(end)) = draft.get(Slot::EndsAt).and_then(Written::parse)
    {
        draft.offer(Slot::EndsAt, MAPPED, &end.yesterday().unwrap_or(end).to_string());
    }
    // Outlook gives its times in UTC unless it is asked otherwise, and there that is meant.
    if event["start"]["timeZone"] == "UTC" {
        draft.offer(Slot::Timezone, MAPPED, "Etc/UTC");
    }
    let shared = draft.shortened_for(occurrences.len().max(starts.len()));
    let listed = occurrences.into_iter().filter(|_| starts.is_empty()).map(|occurrence| {
        let mut own = Draft::default();
        gather(occurrence, "", 0, &Fields::default(), &mut own, &mut Vec::new());
        own
    });
    let mapped = starts.iter().filter(|_| starts.len() > 1).map(|start| {
        let mut own = Draft::default();
        own.offer(Slot::StartsAt, MAPPED, start);
        own.offer(Slot::StartTime, MAPPED, draft.get(Slot::StartTime).unwrap_or_default());
        own
    });
    let mut drafts = Drafts::default();
    drafts
        .extend(listed.chain(mapped).filter(Draft::has_start).map(|own| shared.occurrence(own)))?;
    Ok(if drafts.list.is_empty() { vec![draft] } else { drafts.list })
}

fn gather<'a>(
    value: &'a Value,
    name: &str,
    depth: usize,
    fields: &Fields,
    draft: &mut Draft,
    occurrences: &mut Vec<&'a Value>,
) {
    match (value, fields.meaning(name)) {
        (Value::Array(items), Some(Meaning::Occurrences)) => occurrences.extend(items),
        (Value::Array(items), _) if depth > 0 && depth < DEEPEST_FIELD => {
            let is_flat = |item: &&Value| !item.is_array();
            // Of a list, only tags are all wanted.
            let are_tags =
                name.contains("categor") || name.contains("tags") || name.ends_with("types");
            for item in items.iter().filter(is_flat).take(if are_tags { usize::MAX } else { 1 }) {
                gather(item, name, depth, fields, draft, occurrences);
            }
        }
        (Value::Object(members), meaning) if depth < DEEPEST_FIELD => {
            let prefix = if meaning == Some(Meaning::Wrapper) { "" } else { name };
            // {"event": {"title": …}} is not an event with an "event title", but a wrapper.
            let is_wrapped =
                |key: &str, member: &Value| depth == 0 && key == "event" && member.is_object();
            for (key, member) in members {
                let key = if is_wrapped(key, member) { String::new() } else { folded(key) };
                gather(member, &format!("{prefix}{key}"), depth + 1, fields, draft, occurrences);
            }
        }
        (Value::Bool(_), Some(Meaning::Field(slot, _)))
            if !matches!(slot, Slot::AllDay | Slot::Cancelled) => {}
        (_, Some(Meaning::Field(slot, rank))) => {
            draft.offer(slot, rank, &scalar(value).unwrap_or_default())
        }
        _ => {}
    }
}

pub(super) fn one_or_many(value: &Value) -> &[Value] {
    value.as_array().map_or(std::slice::from_ref(value), Vec::as_slice)
}

fn scalar(value: &Value) -> Option<String> {
    match value {
        Value::String(text) => Some(text.clone()),
        Value::Number(_) | Value::Bool(_) => Some(value.to_string()),
        _ => None,
    }
}

/// Whether a document says that there are no events, rather than something else such as an error.
fn has_empty_list(document: &Value, mapping: &Json) -> bool {
    let is_empty = |value: &Value| value.as_array().is_some_and(Vec::is_empty);
    if let Some(path) = &mapping.events {
        let whole = path.0.to_string();
        let list = whole.trim_end_matches("[*]").trim_end_matches(".*").parse();
        return list.is_ok_and(|list: serde_json_path::JsonPath| {
            list.query(document).into_iter().any(is_empty)
        });
    }
    let lists = ["events", "items", "upcoming", "results", "data", "records", "value"];
    let has_failed = document.get("error").is_some_and(|error| !error.is_null() && *error != false);
    is_empty(document) || !has_failed && lists.iter().any(|key| is_empty(&document[key]))
}

fn next_page(document: &Value, url: &Url, mapping: &Json) -> Option<Url> {
    if let Some(path) = &mapping.next {
        let found = path.0.query(document).first().filter(|found| !found.is_boolean());
        let found = scalar(found?).filter(|text| !text.is_empty())?;
        return match &mapping.next_parameter {
            Some(name) => Some(with_parameter(url, name, &found)),
            None => url.join(&found).ok(),
        };
    }
    let mut addresses = NEXT_ADDRESSES.iter().filter_map(|key| document.pointer(key)?.as_str());
    if let Some(address) = addresses.find(|address| address.contains(['/', '?'])) {
        let next = url.join(address).ok()?;
        // Squarespace links to the next page as HTML.
        let format = url.query_pairs().find(|(name, _)| name == "format");
        return Some(
            format
                .map_or_else(|| next.clone(), |(name, value)| with_parameter(&next, &name, &value)),
        );
    }
    if let Some(token) = document["nextPageToken"].as_str() {
        return Some(with_parameter(url, "pageToken", token));
    }
    let number = |key| document.pointer(key)?.as_u64();
    let (page, pages) =
        PAGE_NUMBERS.into_iter().find_map(|(page, pages)| number(page).zip(number(pages)))?;
    (page < pages).then(|| with_parameter(url, "page", &(page + 1).to_string()))
}

fn with_parameter(url: &Url, name: &str, value: &str) -> Url {
    let mut changed = url.clone();
    let others = url.query_pairs().filter(|(own, _)| own != name);
    changed.query_pairs_mut().clear().extend_pairs(others).append_pair(name, value);
    changed
}
