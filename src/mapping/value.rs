//! Looking things up in a JSON value.

use std::borrow::Cow;

use serde_json::Value;

use super::names::{self, Meaning};
use crate::folding::folded;

/// The value under a folded name, which may join several keys or lie within wrappers.
pub fn member<'a>(object: &'a Value, name: &str) -> Option<&'a Value> {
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

pub fn one_or_many(value: &Value) -> &[Value] {
    value.as_array().map_or(std::slice::from_ref(value), Vec::as_slice)
}

/// A text that is not blank, a number or a flag.
pub fn scalar(value: &Value) -> Option<Cow<'_, str>> {
    match value {
        Value::String(text) => Some(text.trim().into()).filter(|text: &Cow<_>| !text.is_empty()),
        Value::Number(_) | Value::Bool(_) => Some(value.to_string().into()),
        _ => None,
    }
}
