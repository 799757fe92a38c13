//! XML as templates and editors really write it.

use std::borrow::Cow;

use quick_xml::events::Event;
use roxmltree::{Document, Node, ParsingOptions};
use rustc_hash::FxHashSet;
use serde_json::{Map, Value};

use super::limits;
use crate::source::Kind;

/// The parser lets one entity lead to this many others.
const MOST_NESTED_ENTITIES: usize = 256;
/// As for JSON, whose parser has the same limit.
const DEEPEST: usize = 128;

/// What a page, or a piece of one, may begin with.
const HTML_TAGS: &str = "html head body title meta link base script noscript style template main \
    header footer nav section article aside div span p a b i u em strong small font center pre \
    br hr img svg picture figure h1 h2 h3 h4 h5 h6 ul ol li dl dt dd table caption thead tbody \
    tr td th form label button select input fieldset details time address blockquote iframe frameset";

/// By the name of the first element. `head` is in lower case.
pub(super) fn kind_of(head: &str) -> Kind {
    let mut reader = quick_xml::Reader::from_str(head);
    loop {
        return match reader.read_event() {
            Ok(Event::DocType(name)) if name.trim_start().starts_with("html") => Kind::Html,
            Ok(Event::Start(tag) | Event::Empty(tag)) => match tag.local_name().into_inner() {
                "rss" | "feed" | "rdf" => Kind::Rss,
                name if HTML_TAGS.split(' ').any(|own| own == name) => Kind::Html,
                // A page's own tags have a hyphen.
                name if name.contains('-') && !head.starts_with("<?xml") => Kind::Html,
                _ => Kind::Xml,
            },
            Ok(Event::Eof) | Err(_) => Kind::Html,
            Ok(_) => continue,
        };
    }
}

/// Gives the root element to `read`.
pub fn parse<T>(text: &str, read: impl FnOnce(Node<'_, '_>) -> T) -> Result<T, String> {
    limits::check(parts(text), limits::MOST_PARTS)?;
    let options = ParsingOptions { allow_dtd: true, ..ParsingOptions::default() };
    let text = mended(text.trim_start());
    let document = Document::parse_with_options(&text, options)
        .map_err(|error| format!("it is cut off or not well formed: {error}"))?;
    Ok(read(document.root_element()))
}

/// The JSON that would say the same: `{"root": {…}}`. An empty root is an empty list.
pub(super) fn document(root: Node<'_, '_>) -> Value {
    if root.first_element_child().is_none() && text_of(root).is_empty() {
        return Value::Array(Vec::new());
    }
    Map::from_iter([(root.tag_name().name().to_owned(), value(root))]).into()
}

/// Attributes and child elements are keys, and text beside them is `value`. An element that is
/// repeated anywhere is a list everywhere, so that each event has the same shape.
pub(super) fn value(element: Node<'_, '_>) -> Value {
    let mut repeated = FxHashSet::default();
    for parent in element.descendants() {
        let mut seen = FxHashSet::default();
        let names = parent.children().filter(Node::is_element).map(|child| child.tag_name().name());
        repeated.extend(
            names.filter(|name| !seen.insert(*name)).map(|name| (parent.tag_name().name(), name)),
        );
    }
    converted(element, &repeated, 0)
}

fn converted(element: Node<'_, '_>, repeated: &FxHashSet<(&str, &str)>, depth: usize) -> Value {
    let attributes = element.attributes().map(|own| (own.name().to_owned(), own.value().into()));
    let mut members: Map<_, _> = attributes.collect();
    for child in element.children().filter(|child| child.is_element() && depth < DEEPEST) {
        let (name, content) = (child.tag_name().name(), converted(child, repeated, depth + 1));
        match members.get_mut(name) {
            Some(Value::Array(list)) => list.push(content),
            _ if repeated.contains(&(element.tag_name().name(), name)) => {
                drop(members.insert(name.into(), vec![content].into()))
            }
            _ => drop(members.insert(name.into(), content)),
        }
    }
    match text_of(element) {
        text if members.is_empty() => return text.into(),
        text if text.is_empty() => {}
        text => drop(members.insert("value".into(), text.into())),
    }
    members.into()
}

fn text_of(element: Node<'_, '_>) -> String {
    let texts = element.children().filter(Node::is_text).filter_map(|node| node.text());
    texts.collect::<String>().trim().to_owned()
}

/// At most how many nodes and attributes there are, once the feed's own entities are filled in.
fn parts(text: &str) -> usize {
    let values = text.split("<!ENTITY").skip(1).filter_map(|declaration| {
        let (before, rest) = declaration.split_once(['"', '\''])?;
        let quote = declaration[before.len()..].chars().next()?;
        // One that is still open holds the next declaration, and may run to the end.
        Some(rest.split_once(quote).map_or(text, |(value, _)| value))
    });
    let (longest, is_nested) = values.fold((0, false), |(longest, is_nested), value| {
        (value.len().max(longest), is_nested || own_references(value) > 0)
    });
    let each = longest.div_ceil("<a/>".len()) * if is_nested { MOST_NESTED_ENTITIES } else { 1 };
    let filled_in = if each == 0 { 0 } else { own_references(text).saturating_mul(each) };
    limits::parts(text, b"<=").saturating_add(filled_in)
}

fn own_references(text: &str) -> usize {
    text.split('&').skip(1).filter(|piece| !starts_with_reference(piece)).count()
}

/// Mends what one pasted title would lose the whole feed by: a control character, a bare `&`, or
/// an entity that only HTML has. Those are left as text, for [`crate::source::text`] to decode.
fn mended(text: &str) -> Cow<'_, str> {
    // A feed with entities of its own was written with care.
    if text.contains("<!ENTITY") {
        return text.into();
    }
    let mut mended = String::with_capacity(text.len());
    for part in text.split_inclusive("]]>") {
        let (markup, data) = part.split_at(part.find("<![CDATA[").unwrap_or(part.len()));
        let mut pieces = markup.split('&');
        mended.extend(pieces.next());
        for piece in pieces {
            mended.extend([if starts_with_reference(piece) { "&" } else { "&amp;" }, piece]);
        }
        mended.push_str(data);
    }
    mended.replace(is_forbidden, " ").into()
}

fn is_forbidden(c: char) -> bool {
    c < ' ' && !matches!(c, '\t' | '\n' | '\r')
}

fn starts_with_reference(after_ampersand: &str) -> bool {
    let Some((name, _)) = after_ampersand.split_once(';') else { return false };
    let code = match (name.strip_prefix("#x"), name.strip_prefix('#')) {
        (Some(digits), _) => u32::from_str_radix(digits, 16).ok(),
        (_, Some(digits)) => digits.parse().ok(),
        _ => return matches!(name, "amp" | "lt" | "gt" | "quot" | "apos"),
    };
    code.and_then(char::from_u32).is_some_and(|c| !is_forbidden(c))
}
