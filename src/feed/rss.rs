//! RSS and Atom. An item's own date is when it was posted, so the event's is looked for elsewhere.

use jiff::ToSpan;
use roxmltree::{NS_XML_URI, Node};
use url::Url;

use super::{
    draft::{Draft, Drafts},
    object, records,
    times::Written,
    xml,
};
use crate::{
    assemble::term::Field,
    folding::folded,
    listing::SingleEvent,
    mapping::{FieldMapping, Slot, VAGUE, names::Meaning},
    source::{Context, Reading, text},
    when::Dialect,
};

const DUBLIN_CORE: &str = "http://purl.org/dc/elements/1.1/";

pub(super) fn read(root: Node<'_, '_>, url: &Url, context: Context<'_>) -> Result<Reading, String> {
    let top =
        || root.children().chain(children(root, "channel").flat_map(|channel| channel.children()));
    let items = top().filter(|node| matches!(node.tag_name().name(), "item" | "entry"));
    let mut drafts = Drafts::default();
    for item in items {
        drafts.push(draft(item, &context.options.fields, url))?;
    }
    let mut drafts = drafts.list;

    let declared =
        top().find(|node| node.tag_name().name() == "language").and_then(|node| node.text());
    let language = context.options.language.as_deref().or(declared);
    let plain = |draft: &Draft| {
        let parts =
            [Slot::Title, Slot::Description].map(|slot| draft.get(slot).and_then(text::paragraphs));
        parts.map(Option::unwrap_or_default).join("\n")
    };
    let by_posting = are_dated_ahead(&drafts, context);
    let texts: Vec<_> = drafts.iter().map(plain).collect();
    let dialect = Dialect::of_page(&texts.join("\n"), language, context.now.time_zone());
    for (draft, text) in drafts.iter_mut().zip(&texts) {
        let stated = SingleEvent::in_text(text, &dialect, context.now.year());
        let time = stated.get(&Field::Time);
        let date = stated.get(&Field::Date).map(|it| SingleEvent::with_time(it, time, &dialect));
        let posted = draft.posted.clone().filter(|_| by_posting);
        if let Some(date) = posted.or(date).filter(|_| !draft.has_start()) {
            draft.offer(Slot::StartsAt, VAGUE, &date);
        }
        draft.offer(Slot::Place, VAGUE, stated.get(&Field::Place).map_or("", |it| &it.text));
    }
    let mut reading = Reading { language: declared.map(String::from), ..Reading::default() };
    records::add(drafts, context, &mut reading)?;
    let is_next = |link: &Node| link.attribute("rel") == Some("next");
    reading
        .next_pages
        .extend(top().filter(is_next).filter_map(|link| url.join(link.attribute("href")?).ok()));
    Ok(reading)
}

fn children<'a, 'i>(node: Node<'a, 'i>, name: &'a str) -> impl Iterator<Item = Node<'a, 'i>> {
    node.children().filter(move |child| child.tag_name().name() == name)
}

fn draft(item: Node<'_, '_>, fields: &FieldMapping, url: &Url) -> Draft {
    let mut draft = Draft::default();
    for element in item.children().filter(Node::is_element) {
        let name = folded(element.tag_name().name());
        let texts = element.descendants().filter(Node::is_text).filter_map(|node| node.text());
        let text = match element.first_element_child().filter(is_xhtml) {
            Some(_) if name != "title" => element.document().input_text()[element.range()].into(),
            _ => texts.collect::<Vec<_>>().join(" "),
        };
        let link = element.attribute("href").or(element.attribute("url"));
        let link = link.map(|link| based(link, element));
        let link = link.as_deref();
        let is_image = element.attribute("type").or(element.attribute("medium"));
        let is_image =
            name == "thumbnail" || is_image.is_some_and(|kind| kind.starts_with("image"));
        match (name.as_str(), link, fields.meaning(&name)) {
            (_, Some(link), _) if is_image => draft.offer(Slot::Image, VAGUE, link),
            ("link", Some(link), _)
                if element.attribute("rel").is_none_or(|rel| rel == "alternate") =>
            {
                draft.offer(Slot::Url, VAGUE, link);
            }
            ("summary", ..) => draft.offer(Slot::Description, VAGUE, &text),
            ("subject", ..) => draft.offer(Slot::Tags, VAGUE, &text),
            ("category", ..) => {
                draft.offer(Slot::Tags, VAGUE, element.attribute("term").unwrap_or(&text))
            }
            // Google's <gd:when startTime endTime>.
            ("when", ..) if element.has_attribute("startTime") => {
                draft.offer(
                    Slot::StartsAt,
                    VAGUE,
                    element.attribute("startTime").unwrap_or_default(),
                );
                draft.offer(Slot::EndsAt, VAGUE, element.attribute("endTime").unwrap_or_default());
            }
            (_, _, Some(Meaning::Field(Slot::StartsAt, VAGUE..)))
                if element.tag_name().namespace() == Some(DUBLIN_CORE) =>
            {
                draft.posted = Some(text.trim().to_owned());
            }
            // GeoRSS.
            ("point", ..) if let Some((latitude, longitude)) = text.trim().split_once(' ') => {
                draft.offer(Slot::Latitude, VAGUE, latitude);
                draft.offer(Slot::Longitude, VAGUE, longitude);
            }
            (_, _, Some(Meaning::Posted)) if name != "updated" || draft.posted.is_none() => {
                draft.posted = Some(text.trim().to_owned());
            }
            (_, _, Some(meaning)) => draft.offer_as(meaning, &text),
            _ => {}
        }
    }
    if fields.are_computed() {
        object::fill(fields, &mut draft, &xml::value(item), url);
    }
    if draft.get(Slot::Id) == draft.get(Slot::Url) {
        draft.clear(Slot::Id);
    }
    draft
}

/// Markup that is written out in an element, rather than escaped, keeps its lines.
fn is_xhtml(child: &Node<'_, '_>) -> bool {
    matches!(child.tag_name().name(), "div" | "p" | "br")
}

/// A link as the nearest whole `xml:base` around it would have it.
fn based(link: &str, element: Node<'_, '_>) -> String {
    let mut bases = element.ancestors().filter_map(|outer| outer.attribute((NS_XML_URI, "base")));
    let joined = bases.find_map(|base| Url::parse(base).ok()?.join(link).ok());
    joined.map_or_else(|| link.to_owned(), String::from)
}

/// Some calendars give the event's start as the item's date. Nothing is posted in the future, so
/// that shows.
fn are_dated_ahead(drafts: &[Draft], context: Context<'_>) -> bool {
    let soon = context.now.date().saturating_add(1.day());
    let days = drafts.iter().filter_map(|draft| Written::parse(draft.posted.as_deref()?));
    2 * days.filter(|posted| posted.date() > soon).count() > drafts.len()
}
