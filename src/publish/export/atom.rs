//! A feed of new events, as in RFC 4287.

use std::io::{self, Write};

use jiff::Timestamp;
use xxhash_rust::xxh3::xxh3_64;

use super::Publisher;
use crate::{
    filter::Filter,
    publish::{links, words::Locale},
    store::query::Event,
};

pub(super) fn write(
    out: &mut impl Write,
    events: &[Event],
    publisher: &Publisher,
    filter: &Filter,
    name: &str,
) -> io::Result<()> {
    let updated = events.iter().map(|event| event.updated_at).max();
    let parameters = filter.parameters().into_iter();
    let feed: String = parameters.map(|(name, value)| format!("{name}={value}\n")).collect();
    let title = text(name);
    writeln!(out, r#"<?xml version="1.0" encoding="utf-8"?>"#)?;
    writeln!(out, r#"<feed xmlns="http://www.w3.org/2005/Atom">"#)?;
    let (installation, feed) = (&publisher.installation, xxh3_64(feed.as_bytes()));
    writeln!(out, "<id>urn:hedgerow:feed.{feed:x}.{installation}</id>")?;
    writeln!(out, "<title>{title}</title><author><name>{title}</name></author>")?;
    writeln!(out, "<updated>{}</updated>", updated.unwrap_or(Timestamp::UNIX_EPOCH))?;
    for event in events {
        let words = Locale::for_events([event], publisher.web);
        let when = words.full_time(event);
        let about = [
            Some(&*when),
            event.whereabouts(),
            event.note.as_deref(),
            event.description.as_deref(),
        ];
        let about: Vec<_> = about.into_iter().flatten().map(text).collect();
        writeln!(out, "<entry><id>urn:hedgerow:{}.{installation}</id>", event.id)?;
        writeln!(out, "<title>{}</title>", text(&words.headline(event)))?;
        write!(out, "<published>{}</published>", event.created_at)?;
        writeln!(out, "<updated>{}</updated>", event.updated_at)?;
        if let Some(url) = publisher.link(event) {
            writeln!(out, r#"<link href="{}"/>"#, text(url.as_str()))?;
        }
        for (label, url) in links::labelled(event) {
            let (label, url) = (text(&label), text(url.as_str()));
            writeln!(out, r#"<link rel="related" title="{label}" href="{url}"/>"#)?;
        }
        for tag in &event.tags {
            writeln!(out, r#"<category term="{}"/>"#, text(tag))?;
        }
        writeln!(out, r#"<content type="text">{}</content></entry>"#, about.join("\n"))?;
    }
    writeln!(out, "</feed>")
}

/// XML has no way to write most control characters.
pub(in crate::publish) fn text(raw: &str) -> String {
    let is_unwritable =
        |c: char| c.is_control() && c != '\n' || matches!(c, '\u{fffe}' | '\u{ffff}');
    htmlize::escape_attribute(raw.replace(is_unwritable, " ")).into_owned()
}
