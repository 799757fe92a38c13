//! A list of links whose dates are only on the pages that they lead to.

use rustc_hash::{FxHashMap, FxHashSet};
use url::Url;

use super::survey::{is_furniture, senses};
use crate::{
    extract::{
        Undated,
        feed::text,
        finish::absolute,
        listing::vocabulary::{Senses, WORDS},
    },
    hedge::{Hedge, Node},
};

/// How many enclosing elements must agree for two links to be in one list.
const LEVELS: usize = 4;

/// The page's main list of titled links to other pages of its site.
pub(in crate::extract) fn undated(hedge: &Hedge, url: &Url, base: &Url) -> Vec<Undated> {
    let mut lists: FxHashMap<Vec<&str>, (usize, Vec<Undated>)> = FxHashMap::default();
    let mut seen = FxHashSet::default();
    for anchor in hedge.nodes().filter(|node| node.name() == "a") {
        let Some(link) = anchor.attribute("href").and_then(|href| absolute(href, base)) else {
            continue;
        };
        let is_elsewhere = link.path() != url.path() || link.query() != url.query();
        if !is_elsewhere || link.host() != url.host() || !super::is_page(&link) {
            continue;
        }
        let Some(title) = title(anchor).filter(|_| !is_furniture(anchor, None, false)) else {
            continue;
        };
        let path: Vec<_> = anchor.lineage().take(LEVELS).map(Node::name).collect();
        if seen.insert((path.clone(), link.clone())) {
            let is_of_events =
                anchor.lineage().take(LEVELS).any(|node| senses(node).has(Senses::EVENT))
                    || WORDS.senses(link.path()).has(Senses::EVENT);
            let (weight, list) = lists.entry(path).or_default();
            *weight += title.len().min(40) * if is_of_events { 3 } else { 1 };
            list.push(Undated { title, url: link.into() });
        }
    }
    let lists = lists.into_values().filter(|(_, list)| list.len() > 1);
    lists.max_by_key(|(weight, _)| *weight).map(|(_, list)| list).unwrap_or_default()
}

/// A card's heading, the link's own text, or the heading beside a "Read more".
fn title(anchor: Node<'_>) -> Option<String> {
    let is_heading = |node: &Node| matches!(node.name(), "h2" | "h3" | "h4" | "h5");
    let says_something =
        |text: &&str| text.len() <= 300 && WORDS.letters_besides(text, Senses::FURNITURE) >= 3;
    let own =
        anchor.descendants().find(is_heading).unwrap_or(anchor).text().lines().find(says_something);
    let beside = || {
        let card = anchor
            .lineage()
            .skip(1)
            .take(2)
            .take_while(|outer| outer.subtree().len() < 40)
            .last()?;
        let mut headings = card.descendants().filter(is_heading);
        headings.next().filter(|_| headings.next().is_none()).map(Node::text).filter(says_something)
    };
    text::line(own.or_else(beside)?)
}
