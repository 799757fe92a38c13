//! A site's record and fields, named by CSS selector.

use std::{collections::BTreeMap, fmt};

use jiff::tz::TimeZone;
use schemars::JsonSchema;
use serde::{Deserialize, Deserializer, de};

use super::{expression::Needles, field_named, fold::Folding, search::Needle};
use crate::{
    assemble::term::{Field, Range, Role, Term},
    hedge::{Hedge, Node},
    page::{self, Selector},
    when::{Dialect, Mention},
};

/// Where a site's events and their fields are. A field that is left out is inferred.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Selectors {
    /// The element that holds one event, such as "ul.events > li".
    #[schemars(with = "Option<String>")]
    record: Option<Selector>,
    title: Option<Pick>,
    /// Any date expression, with or without a time.
    date: Option<Pick>,
    year: Option<Pick>,
    month: Option<Pick>,
    day: Option<Pick>,
    time: Option<Pick>,
    place: Option<Pick>,
    url: Option<Pick>,
    description: Option<Pick>,
    image: Option<Pick>,
    price: Option<Pick>,
    status: Option<Pick>,
    /// Terms of your own, by name.
    #[serde(default)]
    extra: BTreeMap<String, Pick>,
}

/// A CSS selector, or a table of `css`, `attribute` and `regex`.
#[derive(Clone, Debug, JsonSchema)]
#[schemars(untagged)]
enum Pick {
    Text(#[schemars(with = "String")] Selector),
    Part(SelectedPart),
}

#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct SelectedPart {
    /// By default, the record itself.
    #[schemars(with = "Option<String>")]
    css: Option<Selector>,
    /// The attribute to read instead of the text.
    attribute: Option<String>,
    /// Keeps the first group of this regular expression, or else its whole match.
    #[schemars(with = "Option<String>")]
    regex: Option<Narrowing>,
}

#[derive(Clone, Debug, Deserialize)]
#[serde(try_from = "String")]
struct Narrowing(Needles);

impl TryFrom<String> for Narrowing {
    type Error = String;

    fn try_from(source: String) -> Result<Self, String> {
        let needle = Needle::regex(&source, Folding::WIDTH)
            .map_err(|why| format!("the regex is wrong: {why}"))?;
        Ok(Self(Needles { needles: vec![needle], folding: Folding::WIDTH }))
    }
}

/// By hand, since an untagged enum would hide what is wrong with a selector.
impl<'de> Deserialize<'de> for Pick {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        struct Visitor;

        impl<'de> de::Visitor<'de> for Visitor {
            type Value = Pick;

            fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                f.write_str("a CSS selector, or a table of `css`, `attribute` and `regex`")
            }

            fn visit_str<E: de::Error>(self, css: &str) -> Result<Pick, E> {
                css.to_owned().try_into().map(Pick::Text).map_err(E::custom)
            }

            fn visit_map<A: de::MapAccess<'de>>(self, table: A) -> Result<Pick, A::Error> {
                SelectedPart::deserialize(de::value::MapAccessDeserializer::new(table))
                    .map(Pick::Part)
            }
        }

        deserializer.deserialize_any(Visitor)
    }
}

impl Selectors {
    /// Makes a page keep all that a selector can see in a browser.
    pub fn prepare(&self, options: &mut page::Options) {
        (options.every_element, options.every_attribute) = (true, true);
    }

    pub fn ranges(&self, hedge: &Hedge) -> Vec<Range> {
        let records = self
            .record
            .as_ref()
            .map_or_else(|| hedge.roots().collect(), |record| record.find(hedge));
        let event = |record: &Node<'_>| Range {
            role: Role::Event,
            nodes: record.subtree(),
            terms: Vec::new(),
        };
        let mut ranges: Vec<Range> = records.iter().map(event).collect();
        let holders = holders(hedge, &records);
        for (field, pick) in self.picks() {
            let elements = pick.css().map_or_else(|| records.clone(), |css| css.find(hedge));
            let terms = elements
                .into_iter()
                .filter_map(|element| Some((element, pick.term(&field, element)?)));
            let (own, common): (Vec<_>, Vec<_>) =
                terms.partition(|(element, _)| holders[element.id()].is_some());
            // A field that lies in no record, such as a month's heading, governs those near it.
            if own.is_empty() {
                ranges.extend(common.into_iter().map(|(element, term)| Range {
                    role: Role::Common,
                    nodes: element.subtree(),
                    terms: vec![term],
                }));
            }
            for (element, term) in own {
                if let Some(record) = holders[element.id()] {
                    self.add(term, &mut ranges[record].terms, hedge);
                }
            }
        }
        ranges
    }

    /// A warning for each selector that finds nothing on a page.
    pub fn misses(&self, hedge: &Hedge) -> Vec<String> {
        let fields =
            self.picks().filter_map(|(field, pick)| Some((field.name().to_owned(), pick.css()?)));
        let selectors = self.record.iter().map(|css| ("record".to_owned(), css)).chain(fields);
        let missing = selectors.filter(|(_, css)| css.find(hedge).is_empty());
        missing
            .map(|(name, _)| format!("the selector for `{name}` matches nothing on the page"))
            .collect()
    }

    /// A record has one of each field, but may have several dates and showings. Dates or times on
    /// one line are one expression, such as a start and an end.
    fn add(&self, term: Term, terms: &mut Vec<Term>, hedge: &Hedge) {
        let Some(last) = terms.last_mut().filter(|last| last.field == term.field) else {
            return terms.push(term);
        };
        let is_date = matches!(term.field, Field::Date | Field::Day);
        let between = hedge.text().get(last.span.end..term.span.start);
        let holder = |term: &Term| {
            hedge.node(term.node).parent().map(|it| (it.name(), it.attribute("class")))
        };
        // Times that are marked up alike, as links or on lines of their own, are showings.
        let is_showing = term.field == Field::Time
            && holder(last) == holder(&term)
            && (holder(last).is_some_and(|(name, _)| name == "a")
                || between.is_some_and(|it| it.contains('\n')));
        match between {
            _ if is_showing => terms.push(term),
            Some(between) if (is_date || term.field == Field::Time) && !between.contains('\n') => {
                last.text += if between.is_empty() { " " } else { between };
                last.text += &term.text;
                last.span.end = term.span.end;
            }
            Some(_) if is_date || self.record.is_none() => terms.push(term),
            _ => {}
        }
    }

    fn picks(&self) -> impl Iterator<Item = (Field, &Pick)> {
        let fields = [
            (Field::Title, &self.title),
            (Field::Date, &self.date),
            (Field::Year, &self.year),
            (Field::Month, &self.month),
            (Field::Day, &self.day),
            (Field::Time, &self.time),
            (Field::Place, &self.place),
            (Field::Url, &self.url),
            (Field::Description, &self.description),
            (Field::Image, &self.image),
            (Field::Price, &self.price),
            (Field::Status, &self.status),
        ];
        let named = fields.into_iter().filter_map(|(field, pick)| Some((field, pick.as_ref()?)));
        named.chain(self.extra.iter().map(|(name, pick)| (field_named(name), pick)))
    }
}

/// For each node, the innermost record that it lies in.
fn holders(hedge: &Hedge, records: &[Node<'_>]) -> Vec<Option<usize>> {
    let mut holders: Vec<Option<usize>> = Vec::with_capacity(hedge.len());
    for node in hedge.nodes() {
        let own = records.binary_search_by_key(&node.id(), |record| record.id()).ok();
        holders.push(own.or_else(|| holders[node.parent()?.id()]));
    }
    holders
}

/// Whether a text gives a date. For "Tonight" or "Monday 8pm", the element's `datetime` is read.
fn shows_day(text: &str) -> bool {
    let mentions = Dialect::of_page(text, None, &TimeZone::UTC).find(text);
    text.contains(char::is_numeric) && mentions.iter().any(Mention::has_day)
}

impl Pick {
    fn css(&self) -> Option<&Selector> {
        match self {
            Self::Text(css) => Some(css),
            Self::Part(part) => part.css.as_ref(),
        }
    }

    fn term(&self, field: &Field, element: Node<'_>) -> Option<Term> {
        let (attribute, regex) = match self {
            Self::Text(_) => (None, None),
            Self::Part(part) => (part.attribute.as_deref(), part.regex.as_ref()),
        };
        let address = |name| {
            let mut near =
                [element].into_iter().chain(element.descendants()).chain(element.lineage());
            near.find_map(|node| node.attribute(name))
        };
        let written = match (attribute, field) {
            (Some(name), _) => Some(element.attribute(&name.to_ascii_lowercase())?),
            (None, Field::Url) => address("href"),
            (None, Field::Image) => {
                [element].into_iter().chain(element.descendants()).find_map(page::picture_of)
            }
            (None, Field::Date) if regex.is_none() => {
                element.attribute("datetime").filter(|_| !shows_day(element.text()))
            }
            _ => None,
        };
        let text = written.unwrap_or(element.text());
        let part = regex.map_or(Some(0..text.len()), |regex| regex.0.first_group(text))?;
        let text = Some(text.get(part.clone())?.trim()).filter(|text| !text.is_empty())?;
        let start = element.span().start;
        let (node, span) = match written {
            Some(_) => (element, element.span()),
            None => {
                (element.hedge().node_at(start + part.start)?, start + part.start..start + part.end)
            }
        };
        Some(Term { field: field.clone(), text: text.replace('\n', " "), node: node.id(), span })
    }
}
