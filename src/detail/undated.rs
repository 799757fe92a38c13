//! Links whose dates are only on the pages that they lead to.

use rustc_hash::{FxHashMap, FxHashSet};
use url::Url;

use crate::{
    event::Record,
    hedge::{Hedge, Node},
    listing::{
        Listing,
        vocabulary::{MARKUP, Senses, WORDS},
    },
    source::Undated,
    source::{links::absolute, text},
};

/// How many enclosing elements must agree for two links to be in one list.
const LEVELS: usize = 4;

/// The page's main list of titled links to other pages of its site.
pub(crate) fn undated(hedge: &Hedge, url: &Url, base: &Url) -> Vec<Undated> {
    let mut lists: FxHashMap<Vec<&str>, (usize, Vec<Undated>)> = FxHashMap::default();
    let mut seen = FxHashSet::default();
    for anchor in hedge.nodes().filter(|node| node.name() == "a") {
        let Some((title, link)) = titled_link(anchor, url, base) else { continue };
        let path = path(anchor);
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

/// The few rows of a dated list that show no date: links that stand as the records' own do.
pub(crate) fn dateless_rows(
    hedge: &Hedge,
    records: &[Record],
    listing: &Listing,
    url: &Url,
    base: &Url,
) -> Vec<Undated> {
    let links: FxHashSet<_> = records.iter().filter_map(|record| record.url.as_deref()).collect();
    let anchors = hedge.nodes().filter(|node| node.name() == "a");
    let (own, mut others): (Vec<_>, Vec<_>) = anchors
        .partition(|anchor| anchor.attribute("href").is_some_and(|href| links.contains(href)));
    let mut extents = listing.extents.clone();
    extents.sort_unstable_by_key(|extent| extent.start);
    let is_in_record = |anchor: &Node| {
        let begun = extents.partition_point(|extent| extent.start <= anchor.span().start);
        extents[..begun].last().is_some_and(|extent| anchor.span().start < extent.end)
    };
    let own: Vec<_> = own.into_iter().filter(is_in_record).collect();
    let ends = own.first().zip(own.last());
    let Some(list) = ends.and_then(|(first, last)| first.common_ancestor(*last)) else {
        return Vec::new();
    };
    others.retain(|anchor| list.contains(*anchor) && !is_in_record(anchor));
    let shapes: FxHashSet<_> =
        own.iter().map(|anchor| (path(*anchor), anchor.attribute("class"))).collect();
    others.retain(|anchor| shapes.contains(&(path(*anchor), anchor.attribute("class"))));
    let mut seen = FxHashSet::default();
    let rows = others.into_iter().filter_map(|anchor| titled_link(anchor, url, base));
    let rows = rows.filter(|(_, link)| seen.insert(link.clone()));
    let rows: Vec<_> = rows.map(|(title, link)| Undated { title, url: link.into() }).collect();
    if 2 * rows.len() <= links.len() { rows } else { Vec::new() }
}

fn path(anchor: Node<'_>) -> Vec<&str> {
    anchor.lineage().take(LEVELS).map(Node::name).collect()
}

/// A link to another page of the site, outside its menus.
fn titled_link(anchor: Node<'_>, url: &Url, base: &Url) -> Option<(String, Url)> {
    let link = absolute(anchor.attribute("href")?, base)?;
    let is_elsewhere = link.path() != url.path() || link.query() != url.query();
    if !is_elsewhere || link.host() != url.host() || !super::is_page(&link) {
        return None;
    }
    title(anchor).filter(|_| !is_furniture(anchor)).map(|title| (title, link))
}

/// A card's heading, the link's own text, or the heading beside a "Read more".
fn title(anchor: Node<'_>) -> Option<String> {
    let is_heading = |node: &Node| matches!(node.name(), "h2" | "h3" | "h4" | "h5");
    let says_something =
        |text: &&str| text.len() <= 300 && WORDS.says_more(text, Senses::FURNITURE, 2);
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

/// Whether a node is in the site's menus, side column or footer.
fn is_furniture(node: Node<'_>) -> bool {
    let mut around = node.lineage().take_while(|outer| !matches!(outer.name(), "body" | "main"));
    around.any(|outer| {
        matches!(outer.name(), "nav" | "footer" | "aside")
            || senses(outer).has(Senses::NAVIGATION | Senses::FOOTER | Senses::ASIDE)
    })
}

fn senses(node: Node<'_>) -> Senses {
    let names =
        node.attributes().filter(|(name, _)| matches!(*name, "class" | "id" | "role" | "itemprop"));
    names.fold(Senses::NONE, |all, (_, value)| all | MARKUP.senses(value))
}
