//! What a site's file says about preprocessing.

use schemars::JsonSchema;
use serde::Deserialize;

use super::{Charset, Selector};

/// How a site's pages are decoded and tidied.
#[derive(Clone, Debug, Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
#[schemars(rename = "PageOptions")]
pub struct Options {
    /// The pages' encoding, such as "shift_jis", where the site declares the wrong one or none.
    #[schemars(with = "Option<String>")]
    pub encoding: Option<Charset>,
    /// Tags to keep that would be unwrapped or dropped, such as "font" or "select".
    #[schemars(with = "Vec<String>")]
    pub keep_tags: Vec<TagName>,
    /// Tags to remove while their content stays, such as "b".
    #[schemars(with = "Vec<String>")]
    pub unwrap_tags: Vec<TagName>,
    /// CSS selectors for the only parts of the page to read, such as "main".
    #[schemars(with = "Vec<String>")]
    pub keep: Vec<Selector>,
    /// CSS selectors for parts of the page to leave out, such as ".past-events".
    #[schemars(with = "Vec<String>")]
    pub drop: Vec<Selector>,
    /// Keeps every attribute, as rules need.
    #[serde(skip)]
    pub every_attribute: bool,
    /// Keeps every element, as CSS selectors need. Those that show nothing are left empty.
    #[serde(skip)]
    pub every_element: bool,
}

impl Options {
    /// For the pages that a listing links to, which its `keep` does not describe.
    pub fn for_linked_pages(&self) -> Self {
        Self { keep: Vec::new(), ..self.clone() }
    }

    /// Keeps the tags that may be all that parts a title from the words beside it.
    pub fn keep_emphasis(&mut self) {
        let tags = ["small", "mark", "em", "i", "cite"].map(|tag| TagName(tag.to_owned()));
        let kept = tags.into_iter().filter(|tag| !self.unwrap_tags.contains(tag));
        self.keep_tags.extend(kept);
    }

    pub(super) fn prunes(&self) -> bool {
        !self.keep.is_empty() || !self.drop.is_empty()
    }

    pub(super) fn keeps(&self, tag: &str) -> bool {
        self.keep_tags.iter().any(|name| name.0 == tag)
    }

    pub(super) fn unwraps(&self, tag: &str) -> bool {
        self.unwrap_tags.iter().any(|name| name.0 == tag) && !self.keeps(tag)
    }
}

/// A tag's name, in lower case.
#[derive(Clone, Debug, PartialEq, Eq, Deserialize)]
#[serde(try_from = "String")]
pub struct TagName(String);

impl TryFrom<String> for TagName {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        let name = text.trim().trim_start_matches('<').trim_end_matches('>');
        let is_name = name.starts_with(|c: char| c.is_ascii_alphabetic())
            && name.chars().all(|c| c.is_alphanumeric() || "-_:".contains(c));
        match is_name {
            true => Ok(Self(name.to_ascii_lowercase())),
            false => Err(format!("{text:?} is not a tag's name; give one such as \"font\"")),
        }
    }
}
