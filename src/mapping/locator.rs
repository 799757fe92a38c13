//! How one field is found within an event.

use std::fmt;

use regex::{Captures, Regex};
use serde::{
    Deserialize, Deserializer,
    de::{
        Error, MapAccess, SeqAccess, Visitor,
        value::{MapAccessDeserializer, SeqAccessDeserializer},
    },
};
use serde_json::Value;
use url::Url;

use super::Path;
use crate::{
    folding::folded,
    mapping::{member, one_or_many, scalar},
};

#[derive(Clone, Debug)]
pub enum Locator {
    /// As it was written, and folded.
    Name(String, String),
    Path(Path),
    Recipe(Box<Recipe>),
    /// The first that finds anything.
    Any(Vec<Self>),
}

#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Recipe {
    /// A list within the event, to whose items the rest applies.
    each: Option<Path>,
    /// For a link: what it is called.
    label: Option<Locator>,
    from: Option<Locator>,
    /// Keeps its first group, or all that it matches.
    regex: Option<RecipeRegex>,
    /// A text that holds `{1}` for a group, `{name}` for a key, or `{subdomain}`.
    template: Option<String>,
}

#[derive(Clone, Debug, Deserialize)]
#[serde(try_from = "String")]
struct RecipeRegex(Regex);

impl TryFrom<String> for RecipeRegex {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        Regex::new(&text)
            .map(Self)
            .map_err(|error| format!("it is not a regular expression: {error}"))
    }
}

impl Locator {
    /// The folded name, if that is all that there is to it.
    pub fn plain_name(&self) -> Option<&str> {
        if let Self::Name(_, name) = self { Some(name) } else { None }
    }

    pub fn written_name(&self) -> Option<&str> {
        match self {
            Self::Name(written, _) => Some(written),
            Self::Recipe(recipe) => recipe.from.as_ref()?.written_name(),
            Self::Path(_) | Self::Any(_) => None,
        }
    }

    /// All that it finds, none of it blank.
    pub fn texts(&self, event: &Value, url: &Url) -> Vec<String> {
        self.labelled(event, url).into_iter().map(|(_, text)| text).collect()
    }

    /// Each text, after its label if it has one.
    pub fn labelled(&self, event: &Value, url: &Url) -> Vec<(Option<String>, String)> {
        let plain = |value| Some((None, scalar(value)?.into_owned()));
        match self {
            Self::Name(_, name) => {
                member(event, name).into_iter().flat_map(one_or_many).filter_map(plain).collect()
            }
            Self::Path(path) => path.find(event).filter_map(plain).collect(),
            Self::Recipe(recipe) => match &recipe.each {
                Some(list) => list.find(event).flat_map(|item| recipe.apply(item, url)).collect(),
                None => recipe.apply(event, url),
            },
            Self::Any(all) => {
                let mut found = all.iter().map(|locator| locator.labelled(event, url));
                found.find(|texts| !texts.is_empty()).unwrap_or_default()
            }
        }
    }
}

impl Recipe {
    fn apply(&self, item: &Value, url: &Url) -> Vec<(Option<String>, String)> {
        let label = self.label.as_ref().and_then(|label| label.texts(item, url).into_iter().next());
        let texts =
            self.from.as_ref().map_or_else(|| vec![String::new()], |from| from.texts(item, url));
        let made = texts.iter().filter_map(|text| {
            let groups = match &self.regex {
                Some(regex) => Some(regex.0.captures(text)?),
                None => None,
            };
            let group =
                |number| Some(groups.as_ref().and_then(|all: &Captures| all.get(number))?.as_str());
            let Some(template) = &self.template else {
                return Some(group(1).or(group(0)).unwrap_or(text).to_owned());
            };
            filled(template, |name| match name.parse() {
                Ok(0) => Some(group(0).unwrap_or(text).to_owned()),
                Ok(number) => Some(group(number).unwrap_or_default().to_owned()),
                _ if name == "subdomain" => url.domain()?.split('.').next().map(String::from),
                _ => Some(scalar(member(item, &folded(name))?)?.into_owned()),
            })
        });
        made.filter(|text| !text.trim().is_empty()).map(|text| (label.clone(), text)).collect()
    }
}

/// None if any `{name}` has no value.
fn filled(mut template: &str, value_of: impl Fn(&str) -> Option<String>) -> Option<String> {
    let mut text = String::new();
    while let Some((before, rest)) = template.split_once('{')
        && let Some((name, after)) = rest.split_once('}')
    {
        text.extend([before, &value_of(name)?]);
        template = after;
    }
    Some(text + template)
}

impl<'de> Deserialize<'de> for Locator {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(AnyForm)
    }
}

/// Unlike an untagged enum, this keeps the message and the line of a mistake.
struct AnyForm;

impl<'de> Visitor<'de> for AnyForm {
    type Value = Locator;

    fn expecting(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str("a name or a JSONPath in quotes, a table such as { from = \"…\", regex = \"…\" }, or a list")
    }

    fn visit_str<E: Error>(self, text: &str) -> Result<Locator, E> {
        match text.starts_with("$.") || text.starts_with("$[") {
            true => text.to_owned().try_into().map(Locator::Path).map_err(E::custom),
            false => Ok(Locator::Name(text.to_owned(), folded(text))),
        }
    }

    fn visit_seq<A: SeqAccess<'de>>(self, list: A) -> Result<Locator, A::Error> {
        Vec::deserialize(SeqAccessDeserializer::new(list)).map(Locator::Any)
    }

    fn visit_map<A: MapAccess<'de>>(self, table: A) -> Result<Locator, A::Error> {
        let recipe = Recipe::deserialize(MapAccessDeserializer::new(table))?;
        if recipe.from.is_none() && (recipe.template.is_none() || recipe.regex.is_some()) {
            return Err(A::Error::custom("say which key or column to read, with `from`"));
        }
        Ok(Locator::Recipe(Box::new(recipe)))
    }
}
