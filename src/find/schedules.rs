//! The schedules that a page links to in place of listing its events.

use rustc_hash::FxHashSet;
use url::Url;

use super::{
    link::{PageLink, is_document, links},
    words::SpacedText,
};
use crate::{hedge::Node, page::Page, source::Context};

/// A year of monthly sheets.
const MOST: usize = 12;
/// In bytes, as in "term dates".
const SHORTEST_NAME: usize = 10;

/// Those of this year and later, or else the latest. They are found anew whenever the page changes,
/// so next year's is followed as soon as it appears.
pub(crate) fn schedules(page: &Page, url: &Url, base: &Url, context: Context<'_>) -> Vec<Url> {
    let found =
        links(page, base, may_be_schedule).filter(|link| link.url != *url && is_schedule(link));
    let found: Vec<_> = found.map(|link| (link.year(), link.url)).collect();
    let this_year = context.now.year();
    let earliest = found.iter().map(|(year, _)| year.unwrap_or(this_year).min(this_year)).max();
    let current = found.into_iter().filter(|(year, _)| year.is_none() || *year >= earliest);
    let mut seen = FxHashSet::default();
    current.map(|(_, url)| url).filter(|url| seen.insert(url.clone())).take(MOST).collect()
}

/// Spares most links the cost of parsing their addresses.
fn may_be_schedule(link: Node<'_>, label: &str) -> bool {
    is_document(link.attribute("href").unwrap_or_default(), label)
        || label.len() >= SHORTEST_NAME && SpacedText::of(label).has("yearly")
}

/// A site's menu leads to its calendar from every page, so a link there says nothing of this one.
pub(super) fn is_schedule(link: &PageLink<'_>) -> bool {
    let is_named = match link.is_document() {
        true => link.has("schedule") || link.has("yearly") || is_introduced(link),
        false => link.words.has("yearly") && !link.is_in_menu(),
    };
    is_named && !link.has("other") && !link.has("minutes")
}

/// As in "The 2027 meeting schedule is <a>here</a>."
fn is_introduced(link: &PageLink<'_>) -> bool {
    let line = link.node.lineage().find(|node| node.text().len() > link.label.len());
    line.filter(|line| line.text().len() < 200).is_some_and(|line| {
        let is_only_link = line.descendants().filter(|node| node.name() == "a").count() == 1;
        is_only_link && SpacedText::of(line.text()).has("yearly")
    })
}
