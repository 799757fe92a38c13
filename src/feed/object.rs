//! One JSON object as a draft, by the usual names of its keys and by the site's mapping.

use super::draft::Draft;
use crate::{
    folding::folded,
    mapping::{FieldMapping, MAPPED, Slot, member, names::Meaning, scalar},
    source::text,
};
use serde_json::Value;
use url::Url;

/// How deep within an event a field is looked for, as in `location.address.streetAddress`.
const DEEPEST_FIELD: usize = 4;

/// `url` is where the object was fetched from.
pub(super) fn draft(object: &Value, fields: &FieldMapping, url: &Url) -> Draft {
    let mut draft = Draft::default();
    gather(object, fields, &mut draft);
    fill(fields, &mut draft, object, url);
    draft
}

/// Adds what has a usual name, or is mapped by its name alone.
pub(super) fn gather(object: &Value, fields: &FieldMapping, draft: &mut Draft) {
    gather_named(object, "", 0, fields, draft);
}

/// A nested key's name is joined to its parent's.
fn gather_named(value: &Value, name: &str, depth: usize, fields: &FieldMapping, draft: &mut Draft) {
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

/// Adds what paths, expressions and templates find in an event that was fetched from `url`.
pub(super) fn fill(fields: &FieldMapping, draft: &mut Draft, event: &Value, url: &Url) {
    for (slot, locator) in fields.slots.iter().filter(|(slot, _)| fields.computes(**slot)) {
        draft.offer_all(*slot, MAPPED, &locator.texts(event, url));
    }
    for (label, locator) in &fields.links {
        for (own, link) in locator.labelled(event, url) {
            draft.link(own.as_deref().unwrap_or(label), &link);
        }
    }
    for (name, locator) in &fields.extra {
        let value = locator.texts(event, url).first().and_then(|value| text::line(value));
        draft.extra.extend(value.map(|value| (name.clone(), value)));
    }
}
