//! Gives an imported record the plain text and whole links that a crawled one has.

use std::sync::LazyLock;

use url::Url;

use crate::{
    event::Record,
    source::{links::absolute, text},
};

/// A base that no link is relative to, so that only whole ones are kept.
static NOWHERE: LazyLock<Url> = LazyLock::new(|| "about:blank".parse().expect("it is a URL"));

pub fn clean(record: &mut Record) {
    record.title = line(std::mem::take(&mut record.title)).unwrap_or_default();
    for place in [&mut record.place, &mut record.address] {
        *place = place.take().and_then(|place| unless_clean(place, text::address));
    }
    for short in [&mut record.price, &mut record.note] {
        *short = short.take().and_then(line);
    }
    record.description =
        record.description.take().and_then(|it| unless_clean(it, text::paragraphs));
    record.tags = std::mem::take(&mut record.tags).into_iter().filter_map(line).collect();
    for link in &mut record.links {
        link.label = line(std::mem::take(&mut link.label)).unwrap_or_default();
    }
    let page = record.url.take().and_then(|url| absolute(&url, &NOWHERE));
    record.keep_links(|link| absolute(&link, page.as_ref().unwrap_or(&NOWHERE)).map(String::from));
    record.url = page.map(String::from);
}

fn line(text: String) -> Option<String> {
    unless_clean(text, text::line)
}

/// Most texts have nothing to clean, and an import may have millions.
fn unless_clean(text: String, clean: fn(&str) -> Option<String>) -> Option<String> {
    let is_odd =
        |c: char| matches!(c, '<' | '&') || c != ' ' && c.is_whitespace() || c.is_control();
    let is_clean =
        !text.is_empty() && !text.contains(is_odd) && !text.contains("  ") && text.trim() == text;
    if is_clean { Some(text) } else { clean(&text) }
}
