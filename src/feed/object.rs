//! One JSON object as a draft, by the usual names of its keys and by the site's mapping.

use std::borrow::Cow;

use serde_json::Value;
use url::Url;

use super::{
    Fields,
    draft::{Draft, MAPPED, Slot},
    names::{self, Meaning},
};
use crate::folding::folded;

/// How deep within an event a field is looked for, as in `location.address.streetAddress`.
const DEEPEST_FIELD: usize = 4;

/// `url` is where the object was fetched from.
pub(super) fn draft(object: &Value, fields: &Fields, url: &Url) -> Draft {
    let mut draft = Draft::default();
    gather(object, fields, &mut draft);
    fields.fill(&mut draft, object, url);
    draft
}

/// Adds what has a usual name, or is mapped by its name alone.
pub(super) fn gather(object: &Value, fields: &Fields, draft: &mut Draft) {
    gather_named(object, "", 0, fields, draft);
}

/// A nested key's name is joined to its parent's.
fn gather_named(value: &Value, name: &str, depth: usize, fields: &Fields, draft: &mut Draft) {
    match (value, fields.meaning(name)) {
        (Value::Array(items), Some(Meaning::Documents)) => {
            items.iter().for_each(|item| link_to(item, draft));
        }
        (Value::Array(items), Some(Meaning::Field(slot, MAPPED))) => {
            draft.offer_all(slot, MAPPED, &items.iter().filter_map(scalar).collect::<Vec<_>>());
        }
        (Value::Array(items), _) if depth > 0 && depth < DEEPEST_FIELD => {
            // Of a list, only tags are all wanted.
            let are_tags =
                name.contains("categor") || name.contains("tags") || name.ends_with("types");
            let flat = items.iter().filter(|item| !item.is_array());
            for item in flat.take(if are_tags { usize::MAX } else { 1 }) {
                gather_named(item, name, depth, fields, draft);
            }
        }
        (Value::Object(members), meaning) if depth < DEEPEST_FIELD => {
            // `{"value": …}` stands for its text, as an XML element with attributes does.
            if let Some((meaning, text)) = meaning.zip(members.get("value").and_then(scalar)) {
                draft.offer_as(meaning, &text);
            }
            let prefix = if meaning == Some(Meaning::Wrapper) { "" } else { name };
            for (key, member) in members {
                // {"event": {"title": …}} is not an event with an "event title", but a wrapper.
                let is_wrapper = depth == 0 && key == "event" && member.is_object();
                let key = if is_wrapper { String::new() } else { folded(key) };
                gather_named(member, &format!("{prefix}{key}"), depth + 1, fields, draft);
            }
        }
        (Value::Bool(_), Some(Meaning::Field(slot, _))) if !slot.is_flag() => {}
        // A category's number means nothing to a reader.
        (Value::Number(_), Some(Meaning::Field(Slot::Tags, _))) => {}
        (_, Some(meaning)) => draft.offer_as(meaning, &scalar(value).unwrap_or_default()),
        _ => {}
    }
}

fn link_to(document: &Value, draft: &mut Draft) {
    let first = |names: &[&str]| names.iter().find_map(|name| scalar(member(document, name)?));
    let label = first(&["title", "name", "label", "filename"]);
    if let Some((label, url)) = label.zip(first(&["url", "fileurl", "link", "href"])) {
        draft.link(&label, &url);
    }
}

/// The value under a folded name, which may join several keys or lie within wrappers.
pub(super) fn member<'a>(object: &'a Value, name: &str) -> Option<&'a Value> {
    let members = one_or_many(object).first()?.as_object()?;
    let keys = || members.iter().map(|(key, value)| (folded(key), value));
    let own = keys().find(|(key, _)| key == name).map(|(_, value)| value);
    own.or_else(|| {
        keys().find_map(|(key, value)| match name.strip_prefix(&key) {
            Some(rest) => member(value, rest),
            None if names::meaning(&key) == Some(Meaning::Wrapper) => member(value, name),
            None => None,
        })
    })
}

pub(super) fn one_or_many(value: &Value) -> &[Value] {
    value.as_array().map_or(std::slice::from_ref(value), Vec::as_slice)
}

/// A text that is not blank, a number or a flag.
pub(super) fn scalar(value: &Value) -> Option<Cow<'_, str>> {
    match value {
        Value::String(text) => Some(text.trim().into()).filter(|text: &Cow<_>| !text.is_empty()),
        Value::Number(_) | Value::Bool(_) => Some(value.to_string().into()),
        _ => None,
    }
}
