//! JSON, out of the wrappings that APIs put it in.

use serde_json::{Deserializer, Value};

use super::{full_calendar, headings, references};
use crate::{
    feed::limits::{self, JSON_MARKS},
    source::Context,
};

pub(in crate::feed) fn documents(text: &str, context: Context<'_>) -> Result<Vec<Value>, String> {
    // A mark in JSON within a string may be written as an escape.
    limits::check(
        limits::parts(text, JSON_MARKS) + text.matches("\\u002").count(),
        limits::MOST_PARTS,
    )?;
    let json = padded(text).map_or(text, |json| json.trim_end_matches([')', ';', ' ', '\r', '\n']));
    // Only a list or an object begins with a mark that was counted, or can hold an event.
    let is_kept = |read: &_| matches!(read, Ok(Value::Array(_) | Value::Object(_)) | Err(_));
    let documents =
        Deserializer::from_str(json).into_iter().filter(is_kept).collect::<Result<Vec<_>, _>>();
    let mut documents =
        documents.map_err(|error| format!("it is cut off or not valid: {error}"))?;
    documents.iter_mut().for_each(|document| reshape(document, context));
    Ok(documents)
}

/// What follows `callback(` in JSONP.
pub(in crate::feed) fn padded(text: &str) -> Option<&str> {
    let comment = text.trim_start().strip_prefix("/*").and_then(|rest| rest.split_once("*/"));
    let text = comment.map_or(text, |(_, rest)| rest).trim_start();
    let rest = text.trim_start_matches(|c: char| c.is_ascii_alphanumeric() || "_$.".contains(c));
    let json = rest.strip_prefix('(').filter(|_| rest.len() < text.len())?.trim_start();
    json.starts_with(['{', '[']).then_some(json)
}

/// Rewrites what an API says in a roundabout way as plain objects.
fn reshape(document: &mut Value, context: Context<'_>) {
    for part in headings::parts(document) {
        // ASP.NET sends its list as a string, under `d`.
        let text = part.as_str().filter(|text| text.starts_with(['[', '{']));
        if let Some(inner) = text.and_then(|text| serde_json::from_str(text).ok()) {
            *part = inner;
        }
        let events = part.as_array_mut().into_iter().flatten().filter_map(Value::as_object_mut);
        events.for_each(|event| full_calendar::spell_out(event, context.now.date()));
    }
    // A site's own paths are to the rows as they were sent.
    if !context.options.json.is_set() {
        headings::apply(document);
    }
    references::resolve(document);
}
