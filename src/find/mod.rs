//! Where on a site its events may be, going by the links of one page.

mod link;
mod ranking;
mod schedules;
mod words;

use std::fmt;

use serde::Serialize;
use url::Url;

pub(super) use self::schedules::schedules;
use crate::{
    page,
    source::links::absolute,
    source::{Context, Error, Source},
};

/// An address that may list events.
#[derive(Clone, Debug, Serialize)]
pub struct ListingCandidate {
    pub url: Url,
    pub kind: LinkKind,
    /// The text of its link.
    pub label: String,
    /// Only good for comparing candidates.
    pub score: f64,
}

impl ListingCandidate {
    /// Whether anything about it speaks of events. The rest are only the site's main pages.
    pub fn is_promising(&self) -> bool {
        self.score >= ranking::PROMISING
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum LinkKind {
    Page,
    Document,
    Feed,
    Frame,
}

impl fmt::Display for LinkKind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.serialize(f)
    }
}

/// The best first.
pub fn candidates(
    source: Source<'_>,
    context: Context<'_>,
) -> Result<Vec<ListingCandidate>, Error> {
    let options = context.options.page.for_linked_pages();
    let page = page::read(source.bytes, source.charset, &options)?;
    let base = page.base.as_deref().and_then(|base| absolute(base, source.url));
    Ok(ranking::ranked(&page, source.url, base.as_ref().unwrap_or(source.url), context))
}
