//! The encoding that a document names for itself.

use std::cell::Cell;

use encoding_rs::Encoding;
use html5ever::{
    Attribute, QualName, local_name, ns,
    tokenizer::{Tag, TagKind, Token, TokenSink, TokenSinkResult},
    tree_builder::TreeBuilder,
};
use lol_html::{HtmlRewriter, Settings, element, html_content::Element};
use quick_xml::events::Event;

use crate::page::tree::Sink;

/// That of the first `<meta>` that names one, however far down the page it is. lol_html finds the
/// real tags, leaving out those in comments and scripts, and html5ever says what each means.
pub(super) fn in_html(bytes: &[u8]) -> Option<&'static Encoding> {
    let found = Cell::new(None);
    let handler = element!("meta[charset], meta[http-equiv]", |meta| {
        found.set(named_by(meta));
        // Only an error stops the scan.
        found.get().map_or(Ok(()), |_| Err("found".into()))
    });
    let settings = Settings::new().with_strict(false).append_element_content_handler(handler);
    let _ = HtmlRewriter::new(settings, |_: &[u8]| {}).write(bytes);
    found.get()
}

fn named_by(meta: &Element<'_, '_>) -> Option<&'static Encoding> {
    let attributes = meta.attributes().iter().map(|attribute| Attribute {
        name: QualName::new(None, ns!(), attribute.name().into()),
        value: attribute.value().into(),
    });
    let tag = Tag {
        kind: TagKind::StartTag,
        name: local_name!("meta"),
        self_closing: false,
        attrs: attributes.collect(),
        had_duplicate_attributes: false,
    };
    let builder = TreeBuilder::new(Sink::with_capacity(0), Default::default());
    match builder.process_token(Token::TagToken(tag), 1) {
        TokenSinkResult::EncodingIndicator(label) => labelled(&label),
        _ => None,
    }
}

/// That of `<?xml version="1.0" encoding="…"?>`.
pub(super) fn in_xml(bytes: &[u8]) -> Option<&'static Encoding> {
    match quick_xml::Reader::from_reader(bytes.trim_ascii_start()).read_event_into(&mut Vec::new())
    {
        Ok(Event::Decl(declaration)) => labelled(&declaration.encoding()?.ok()?),
        _ => None,
    }
}

/// A label that could be read as ASCII is not in UTF-16, so the standard takes that for UTF-8.
fn labelled(label: &str) -> Option<&'static Encoding> {
    Encoding::for_label_no_replacement(label.as_bytes()).map(Encoding::output_encoding)
}
