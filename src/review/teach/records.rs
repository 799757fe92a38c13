//! The events read from a page: where each is, and how it could be marked as no event.

use std::{collections::HashMap, ops::Range};

use super::corrections::LeftOut;
use crate::{
    event::Record,
    extract::{Kind, Reading},
    folding::folded,
    hedge::{Hedge, Node},
};

const MOST_SHOWN: usize = 300;
const MOST_PARTS: usize = 3;

pub(super) struct ShownRecord<'a> {
    pub record: &'a Record,
    /// Where it begins in the page's text.
    pub at: Option<usize>,
    /// The ways to leave it out, each with the number of events that would go. The narrowest part of the page is first.
    pub ways_out: Vec<(LeftOut, usize)>,
}

pub(super) fn of(reading: &Reading) -> Vec<ShownRecord<'_>> {
    let (hedge, records) = (&reading.hedge, &reading.records);
    let extents = reading.listing.as_ref().map_or(&[][..], |listing| &listing.extents);
    let texts: Vec<_> =
        extents.iter().map(|it| folded(hedge.text().get(it.clone()).unwrap_or(""))).collect();
    let uses = selector_uses(hedge);
    let mut next = 0;
    let entries = records.iter().take(MOST_SHOWN).enumerate().map(|(place, record)| {
        // Filters and repeats may have taken records out, so the two lists can be out of step.
        let title = folded(&record.title);
        let found = (next..texts.len()).chain(0..next).find(|&at| texts[at].contains(&title));
        // A title may come from a heading above the list.
        let found = found.or((texts.len() == records.len()).then_some(place));
        next = found.map_or(next, |at| at + 1);
        let extent = found.map(|at| &extents[at]);
        let on_page = extent.filter(|_| reading.kind == Kind::Html);
        let mut ways_out = on_page.map_or_else(Vec::new, |it| parts(hedge, it, extents, &uses));
        let namesakes = records.iter().filter(|other| other.title == record.title).count();
        ways_out.push((LeftOut::Title(record.title.clone()), namesakes));
        ShownRecord { record, at: extent.map(|extent| extent.start), ways_out }
    });
    entries.collect()
}

/// The elements around a record that a selector matches uniquely. A selector that also matched
/// elsewhere, such as `tr.odd`, would silently drop other events.
fn parts(
    hedge: &Hedge,
    extent: &Range<usize>,
    extents: &[Range<usize>],
    uses: &HashMap<String, usize>,
) -> Vec<(LeftOut, usize)> {
    let around = hedge.node_at(extent.start).into_iter().flat_map(Node::lineage);
    let mut parts: Vec<_> = around
        .filter(|node| node.span().end >= extent.end.saturating_sub(1) && node.parent().is_some())
        .filter_map(|node| {
            let selector = selectors(node).into_iter().find(|it| uses.get(it) == Some(&1))?;
            let taken = extents.iter().filter(|it| node.span().contains(&it.start)).count();
            (taken < extents.len()).then_some((LeftOut::Part(selector), taken))
        })
        .collect();
    parts.dedup_by_key(|(_, taken)| *taken);
    parts.truncate(MOST_PARTS);
    parts
}

fn selector_uses(hedge: &Hedge) -> HashMap<String, usize> {
    let mut uses = HashMap::new();
    hedge.nodes().flat_map(selectors).for_each(|selector| *uses.entry(selector).or_default() += 1);
    uses
}

/// Selectors for an element. An item of a list gets none, since a class such as `first` will be on
/// another item tomorrow.
fn selectors(node: Node) -> Vec<String> {
    let tag = node.name();
    let is_word = |name: &&str| {
        name.starts_with(char::is_alphabetic)
            && name.chars().all(|c| c.is_alphabetic() || "-_".contains(c))
    };
    let classes = |node: Node<'_>| -> Vec<String> {
        let names = node.attribute("class").unwrap_or_default().split_whitespace();
        names.filter(is_word).map(String::from).collect()
    };
    let own = classes(node);
    let is_alike = |other: Node| {
        other != node
            && other.name() == tag
            && (matches!(tag, "li" | "tr" | "article" | "dd" | "dt")
                || classes(other).iter().any(|class| own.contains(class)))
    };
    let parent = node.parent().filter(|_| !node.is_text());
    if parent.is_none_or(|parent| parent.children().take(20).any(is_alike)) {
        return Vec::new();
    }
    let id = node.attribute("id").filter(is_word).map(|id| format!("#{id}"));
    let landmark = matches!(tag, "aside" | "footer" | "header" | "nav").then(|| tag.to_owned());
    id.into_iter().chain(own.iter().map(|class| format!("{tag}.{class}"))).chain(landmark).collect()
}
