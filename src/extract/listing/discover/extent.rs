//! How far each date's record reaches: an element, a run of siblings, or a few lines.

use std::collections::BTreeMap;

use rustc_hash::FxHashMap;

use super::{anchor::Anchor, siblings::take_siblings};
use crate::{
    extract::listing::survey::{Prominence, Span, Survey, is_inline, items},
    hedge::Node,
};

/// With no neighbour to bound it, a record grows no larger than this many bytes of text.
const LONE_RECORD: usize = 700;

/// A record before its fields are known.
#[derive(Clone, Debug)]
pub(in crate::extract::listing) struct Draft<'a> {
    pub anchor: Anchor<'a>,
    /// The largest node that belongs to this record alone and holds its date.
    pub item: Node<'a>,
    pub span: Span,
    /// Cells of earlier rows that span into this one.
    pub shared: Vec<Span>,
    /// The same for all records of one layout.
    pub list: u64,
}

impl Draft<'_> {
    pub fn spans(&self) -> impl Iterator<Item = &Span> {
        self.shared.iter().chain([&self.span])
    }
}

pub(super) fn drafts<'a>(survey: &Survey<'a>, anchors: Vec<Anchor<'a>>) -> Vec<Draft<'a>> {
    let items = usual_items(survey, &anchors);
    let mut drafts: Vec<Draft> = Vec::new();
    for (anchor, item) in anchors.into_iter().zip(items) {
        let own = if item.is_text() { anchor.span.clone() } else { item.span() };
        let mut span = survey.whole_lines(&(own.start..own.end.max(anchor.span.end)));
        if let Some(previous) = drafts.last_mut().filter(|draft| draft.span.end > span.start) {
            span.start = own.start.max(previous.anchor.span.end);
            previous.span.end = span.start;
        }
        drafts.push(Draft { list: survey.path(item), anchor, item, span, shared: Vec::new() });
    }
    let mut lists: BTreeMap<u64, Vec<usize>> = BTreeMap::new();
    for (index, draft) in drafts.iter().enumerate() {
        lists.entry(draft.list).or_default().push(index);
    }
    for members in lists.values() {
        take_siblings(survey, &mut drafts, members);
    }
    drafts
}

/// The only record of a month would take the whole month's section, so no record rises higher
/// than most of its kind do.
fn usual_items<'a>(survey: &Survey<'a>, anchors: &[Anchor<'a>]) -> Vec<Node<'a>> {
    let items = items(&anchors.iter().map(|anchor| anchor.node).collect::<Vec<_>>());
    let depth = |node: Node| node.lineage().filter(|node| !is_inline(*node)).count();
    let mut depths: FxHashMap<u64, Vec<usize>> = FxHashMap::default();
    for (anchor, &item) in anchors.iter().zip(&items) {
        depths.entry(anchor.path).or_default().push(depth(item));
    }
    depths.values_mut().for_each(|depths| depths.sort_unstable());
    let usual = |(anchor, item): (&Anchor<'a>, Node<'a>)| {
        let depths = depths.get(&anchor.path).map_or(&[][..], Vec::as_slice);
        let usual = depths.get(depths.len() * 2 / 3).copied().unwrap_or(0);
        let within = anchor.node.lineage().take_while(|&node| item.contains(node));
        let fits = |node: &Node| match depths.len() {
            1 => {
                let has_heading = |level| {
                    let mut lines = survey.lines_in(&node.span());
                    lines.any(|line| survey.prominence(line) >= Prominence::Heading(level))
                };
                let is_section = node.text().len() > LONE_RECORD
                    || matches!(node.name(), "ul" | "ol" | "tbody" | "body" | "main")
                    || node.text().len() > 300 && has_heading(6)
                    || is_defined(anchor) && has_heading(5);
                !is_section
            }
            _ => depth(*node) >= usual,
        };
        within.take_while(fits).last().unwrap_or(anchor.node)
    };
    anchors.iter().zip(items).map(usual).collect()
}

/// The date is the term of a definition list, whose definition says what happens then.
fn is_defined(anchor: &Anchor) -> bool {
    let term = anchor.node.lineage().take(4).find(|node| node.name() == "dt");
    let definition = term.and_then(|term| term.later_siblings().next());
    definition.is_some_and(|node| node.name() == "dd" && !node.text().is_empty())
}
