//! JSON, out of the wrappings that APIs put it in.

use serde_json::{Deserializer, Map, Value};

use crate::{
    feed::limits::{self, JSON_MARKS},
    mapping::Json,
};

/// A longer text is no column's name.
const LONGEST_HEADING: usize = 100;

pub(in crate::feed) fn documents(text: &str, mapping: &Json) -> Result<Vec<Value>, String> {
    // A mark in JSON within a string may be written as an escape.
    limits::check_parts(limits::parts(text, JSON_MARKS) + text.matches("\\u002").count())?;
    let json = padded(text).map_or(text, |json| json.trim_end_matches([')', ';', ' ', '\r', '\n']));
    // Only a list or an object begins with a mark that was counted, or can hold an event.
    let is_kept = |read: &_| matches!(read, Ok(Value::Array(_) | Value::Object(_)) | Err(_));
    let documents =
        Deserializer::from_str(json).into_iter().filter(is_kept).collect::<Result<Vec<_>, _>>();
    let mut documents =
        documents.map_err(|error| format!("it is cut off or not valid: {error}"))?;
    documents.iter_mut().for_each(|document| unwrap(document, mapping));
    Ok(documents)
}

/// What follows `callback(` in JSONP.
pub(in crate::feed) fn padded(text: &str) -> Option<&str> {
    let text = text.trim_start().trim_start_matches("/**/").trim_start();
    let rest = text.trim_start_matches(|c: char| c.is_ascii_alphanumeric() || "_$.".contains(c));
    let json = rest.strip_prefix('(').filter(|_| rest.len() < text.len())?.trim_start();
    json.starts_with(['{', '[']).then_some(json)
}

/// Opens a list that was sent as a string, as ASP.NET's `d` is, or as a spreadsheet's rows.
fn unwrap(document: &mut Value, mapping: &Json) {
    let parts: Vec<&mut Value> = match document {
        Value::Object(members) => members.values_mut().collect(),
        other => vec![other],
    };
    for part in parts {
        let text = part.as_str().filter(|text| text.starts_with(['[', '{']));
        if let Some(inner) = text.and_then(|text| serde_json::from_str(text).ok()) {
            *part = inner;
        }
        if let Some(objects) =
            part.as_array().filter(|_| !mapping.is_set()).and_then(|rows| under_headings(rows))
        {
            *part = objects;
        }
    }
}

/// Rows of cells as objects, if the first row is their headings.
fn under_headings(rows: &[Value]) -> Option<Value> {
    let (first, rest) = rows.split_first().filter(|(_, rest)| !rest.is_empty())?;
    let headings = first
        .as_array()?
        .iter()
        .map(|cell| cell.as_str().filter(|text| text.len() <= LONGEST_HEADING));
    let headings: Vec<_> = headings.collect::<Option<_>>()?;
    let object = |row: &Value| {
        let cells = headings.iter().zip(row.as_array()?);
        Some(Value::from(
            cells.map(|(name, cell)| ((*name).to_owned(), cell.clone())).collect::<Map<_, _>>(),
        ))
    };
    rest.iter().map(object).collect()
}
