//! A site's fixed fields, and which of its events are wanted.

use std::cell::OnceCell;

use regex::{Regex, RegexBuilder};
use schemars::JsonSchema;
use serde::Deserialize;
use unicode_normalization::UnicodeNormalization;

use crate::{event::Record, list_or_table::ListOrTable};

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
    pub(crate) fn apply(&self, record: &mut Record) {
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

#[derive(Clone, Debug, Default, Deserialize)]
#[serde(from = "WrittenFilter")]
pub struct RecordFilter {
    /// By field, in the order of [`Searched`].
    needles: [Vec<Keyword>; 5],
}

/// A list stands for `title`.
pub type WrittenFilter = ListOrTable<Keyword, Fields>;

/// Words or /regular expressions/ to look for in each field. One match is enough.
#[derive(Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
#[schemars(rename = "EventFields")]
pub struct Fields {
    title: Vec<Keyword>,
    place: Vec<Keyword>,
    description: Vec<Keyword>,
    url: Vec<Keyword>,
    tags: Vec<Keyword>,
}

impl From<WrittenFilter> for RecordFilter {
    fn from(written: WrittenFilter) -> Self {
        let Fields { title, place, description, url, tags } = match written {
            ListOrTable::List(title) => Fields { title, ..Fields::default() },
            ListOrTable::Table(fields) => fields,
        };
        Self { needles: [title, place, description, url, tags] }
    }
}

impl RecordFilter {
    pub(crate) fn is_empty(&self) -> bool {
        self.needles.iter().all(Vec::is_empty)
    }

    pub(crate) fn matches(&self, record: &Record) -> bool {
        self.is_met_by(&Searched::new(record))
    }

    pub fn is_met_by(&self, searched: &Searched) -> bool {
        self.needles.iter().zip(&searched.0).any(|(needles, (texts, folded))| {
            let folded = || folded.get_or_init(|| texts.iter().map(|text| plain(text)).collect());
            needles.iter().any(|needle| folded().iter().any(|text| needle.is_in(text)))
        })
    }
}

/// A record's title, place, description, link and tags, each folded once however many filters look at it.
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
pub enum Keyword {
    Words(String),
    Expression(Regex),
}

impl TryFrom<String> for Keyword {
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

impl Keyword {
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
