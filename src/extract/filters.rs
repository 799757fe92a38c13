//! A site's fixed fields, and which of its events are wanted.

use std::cell::OnceCell;

use regex::{Regex, RegexBuilder};
use schemars::JsonSchema;
use serde::{Deserialize, Deserializer, de};
use unicode_normalization::UnicodeNormalization;

use crate::event::Record;

/// Values that hold for every event of the site, whatever the page says.
#[derive(Clone, Debug, Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Fixed {
    title: Option<String>,
    /// The site's own venue.
    place: Option<String>,
    url: Option<String>,
    description: Option<String>,
    image: Option<String>,
    price: Option<String>,
    /// These are added to an event's own.
    tags: Vec<String>,
}

impl Fixed {
    pub(super) fn apply(&self, record: &mut Record) {
        if let Some(title) = &self.title {
            record.title.clone_from(title);
        }
        for (own, fixed) in [
            (&mut record.place, &self.place),
            (&mut record.url, &self.url),
            (&mut record.description, &self.description),
            (&mut record.image, &self.image),
            (&mut record.price, &self.price),
        ] {
            if fixed.is_some() {
                own.clone_from(fixed);
            }
        }
        record.tags.retain(|tag| !self.tags.contains(tag));
        record.tags.extend_from_slice(&self.tags);
    }
}

/// Words or /regular expressions/ to look for in each field. One match is enough.
#[derive(Clone, Debug, Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields, remote = "Self")]
pub struct Filter {
    title: Vec<Needle>,
    place: Vec<Needle>,
    description: Vec<Needle>,
    url: Vec<Needle>,
    tags: Vec<Needle>,
}

/// A filter as it may be written: a list stands for `title`.
#[derive(JsonSchema)]
#[schemars(untagged)]
pub enum WrittenFilter {
    Titles(Vec<String>),
    Fields(Filter),
}

impl<'de> Deserialize<'de> for Filter {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        struct Visitor;

        impl<'de> de::Visitor<'de> for Visitor {
            type Value = Filter;

            fn expecting(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                f.write_str("a sequence")
            }

            fn visit_seq<A: de::SeqAccess<'de>>(self, list: A) -> Result<Filter, A::Error> {
                let title = Vec::deserialize(de::value::SeqAccessDeserializer::new(list))?;
                Ok(Filter { title, ..Filter::default() })
            }

            fn visit_map<A: de::MapAccess<'de>>(self, table: A) -> Result<Filter, A::Error> {
                Filter::deserialize(de::value::MapAccessDeserializer::new(table))
            }
        }

        deserializer.deserialize_any(Visitor)
    }
}

impl Filter {
    pub(super) fn is_empty(&self) -> bool {
        [&self.title, &self.place, &self.description, &self.url, &self.tags]
            .iter()
            .all(|list| list.is_empty())
    }

    pub(super) fn matches(&self, record: &Record) -> bool {
        self.is_met_by(&Searched::new(record))
    }

    pub fn is_met_by(&self, searched: &Searched) -> bool {
        let needles = [&self.title, &self.place, &self.description, &self.url, &self.tags];
        needles.iter().zip(&searched.0).any(|(needles, (texts, folded))| {
            let folded = || folded.get_or_init(|| texts.iter().map(|text| plain(text)).collect());
            needles.iter().any(|needle| folded().iter().any(|text| needle.is_in(text)))
        })
    }
}

/// A record's fields in the order of a filter's, each folded once however many filters look at it.
pub struct Searched<'a>([(&'a [String], OnceCell<Vec<String>>); 5]);

impl<'a> Searched<'a> {
    pub fn new(record: &'a Record) -> Self {
        let Record { title, place, description, url, tags, .. } = record;
        let [place, description, url] = [place, description, url].map(Option::as_slice);
        let fields = [std::slice::from_ref(title), place, description, url, tags];
        Self(fields.map(|texts| (texts, OnceCell::new())))
    }
}

#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(try_from = "String")]
#[schemars(with = "String", inline)]
enum Needle {
    Words(String),
    Expression(Regex),
}

impl TryFrom<String> for Needle {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        match text.trim().strip_prefix('/').and_then(|rest| rest.strip_suffix('/')) {
            _ if text.trim().is_empty() => Err("an empty filter would match every event".into()),
            None => Ok(Self::Words(plain(&text))),
            Some(expression) => {
                let built = RegexBuilder::new(expression).case_insensitive(true).build();
                built.map(Self::Expression).map_err(|error| error.to_string())
            }
        }
    }
}

impl Needle {
    /// "art" is not in "party", but Japanese has no spaces to go by.
    fn is_in(&self, text: &str) -> bool {
        let is_spaced = |c: char| c < '\u{1100}' && c.is_alphanumeric();
        match self {
            Self::Expression(expression) => expression.is_match(text),
            Self::Words(words) => text.match_indices(words.as_str()).any(|(start, _)| {
                !(words.starts_with(is_spaced) && text[..start].ends_with(is_spaced))
            }),
        }
    }
}

fn plain(text: &str) -> String {
    let text: String = text.nfkc().flat_map(char::to_lowercase).collect();
    text.split_whitespace().collect::<Vec<_>>().join(" ")
}
