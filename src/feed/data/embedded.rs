//! JSON that a page carries for its scripts.

use serde_json::{Deserializer, Value};
use url::Url;

use crate::{
    feed::{
        limits::{self, JSON_MARKS},
        platform,
    },
    source::{Context, Reading},
};

/// The events in a page's JSON, whether it is a script of its own or a literal within one.
pub(crate) fn read(html: &str, url: &Url, context: Context<'_>) -> Reading {
    let parts = scripts(html).map(|script| limits::parts(script, JSON_MARKS)).sum();
    let reading = limits::check(parts, limits::MOST_PARTS).and_then(|()| {
        let documents: Vec<_> = scripts(html).flat_map(literals).collect();
        let platform = documents.iter().find_map(platform::of_script);
        Ok(super::find(&documents, platform, url, true, context)?.reading)
    });
    let mut reading = reading.unwrap_or_else(|why| Reading {
        warnings: vec![format!("the page's JSON is not read: {why}")],
        ..Reading::default()
    });
    // A page's data holds much that was never meant as an event.
    if context.options.json.events.is_none() {
        reading.warnings.clear();
        reading.undated.clear();
    }
    reading
}

/// The text of each script but JSON-LD, which has a reader of its own.
fn scripts(html: &str) -> impl Iterator<Item = &str> {
    html.split("<script").skip(1).filter_map(|rest| {
        let (attributes, rest) = rest.split_once('>')?;
        let (text, _) = rest.split_once("</script")?;
        (!attributes.contains("ld+json")).then_some(text)
    })
}

/// The objects and lists in a script that are written as JSON.
pub(in crate::feed) fn literals(script: &str) -> Vec<Value> {
    // Each failure may have read to the end, so their number is bounded.
    const MOST_FAILURES: usize = 200;
    let (mut found, mut failures, mut rest) = (Vec::new(), 0, script);
    while let Some(start) = rest.find(['{', '[']).filter(|_| failures < MOST_FAILURES) {
        rest = &rest[start..];
        let inside = rest[1..].trim_start();
        let inside = inside.strip_prefix('{').map_or(inside, str::trim_start);
        let mut values = Deserializer::from_str(rest).into_iter::<Value>();
        let mut length = 1;
        match inside.starts_with('"').then(|| values.next()).flatten() {
            Some(Ok(value)) => {
                found.push(value);
                length = values.byte_offset();
            }
            Some(Err(_)) => failures += 1,
            None => {}
        }
        rest = &rest[length..];
    }
    found
}
