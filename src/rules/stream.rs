//! A page as one sequence of tags and text.
//!
//! A position counts the bytes of text and the tags before it. The text is that of the page with
//! its dates respelled, so that a delimiter can fall within what 大晦日 stands for.

use std::ops::Range as Span;

use super::fold::Rewritten;
use crate::{
    hedge::{Hedge, Node, NodeId},
    when,
};

pub(super) type StreamPosition = usize;

pub(super) struct Stream<'a> {
    pub hedge: &'a Hedge,
    pub respelled: Rewritten,
    pub tags: Vec<StreamTag<'a>>,
    /// Where each node starts and ends, with its tags.
    extents: Vec<Span<StreamPosition>>,
}

#[derive(Clone, Copy)]
pub(super) struct StreamTag<'a> {
    pub node: Node<'a>,
    pub is_end: bool,
    pub at: StreamPosition,
    offset: usize,
}

impl<'a> Stream<'a> {
    pub fn new(hedge: &'a Hedge, respells: bool) -> Self {
        let respellings = if respells { when::respellings(hedge.text()) } else { Vec::new() };
        let respelled = Rewritten::new(hedge.text(), respellings);
        let mut stream = Self { hedge, respelled, tags: Vec::new(), extents: Vec::new() };
        let mut open = Vec::new();
        for node in hedge.nodes() {
            let span = stream.respelled.new_span(node.span());
            if node.is_text() {
                stream.extents.push(span.start + stream.tags.len()..span.end + stream.tags.len());
            } else {
                let at = stream.mark(node, false, span.start);
                stream.extents.push(at..at + 1);
                open.extend((!is_void(node)).then_some((node, span.end)));
            }
            while let Some((ended, offset)) =
                open.pop_if(|(open, _)| open.subtree().end == node.id() + 1)
            {
                stream.extents[ended.id()].end = stream.mark(ended, true, offset) + 1;
            }
        }
        stream
    }

    fn mark(&mut self, node: Node<'a>, is_end: bool, offset: usize) -> StreamPosition {
        // An empty element lies at the next text, which may be past its parent's own.
        let offset = self.tags.last().map_or(offset, |last| last.offset.max(offset));
        let at = offset + self.tags.len();
        self.tags.push(StreamTag { node, is_end, at, offset });
        at
    }

    pub fn whole(&self) -> Span<StreamPosition> {
        0..self.respelled.text.len() + self.tags.len()
    }

    pub fn extent(&self, node: Node<'_>) -> Span<StreamPosition> {
        self.extents[node.id()].clone()
    }

    /// Where a span of the respelled text lies, without the tags at its ends.
    pub fn positions(&self, span: Span<usize>) -> Span<StreamPosition> {
        let start = span.start + self.tags.partition_point(|tag| tag.offset <= span.start);
        let end = span.end + self.tags.partition_point(|tag| tag.offset < span.end);
        start.min(end)..end
    }

    /// The text between two positions, trimmed, and its span in the hedge. It is the page's own
    /// text unless an end falls within a respelling.
    pub fn text(&self, between: Span<StreamPosition>) -> Option<(&str, Span<usize>)> {
        let offset = |position| position - self.tags_before(position).len();
        let start = offset(between.start);
        let text = self.respelled.text.get(start..offset(between.end))?;
        let start = start + text.len() - text.trim_start().len();
        let text = Some(text.trim()).filter(|text| !text.is_empty())?;
        let span = self.respelled.old_span(start..start + text.len());
        let is_own = self.respelled.new_span(span.clone()).len() == text.len();
        Some((if is_own { self.hedge.text().get(span.clone())? } else { text }, span))
    }

    fn tags_before(&self, position: StreamPosition) -> &[StreamTag<'a>] {
        &self.tags[..self.tags.partition_point(|tag| tag.at < position)]
    }

    /// The tag that ends at a position.
    pub fn tag_ending(&self, position: StreamPosition) -> Option<StreamTag<'a>> {
        self.tags_before(position).last().copied().filter(|tag| tag.at + 1 == position)
    }

    /// The innermost element that is open at a position.
    pub fn open_at(&self, position: StreamPosition) -> Option<Node<'a>> {
        let tag = self.tags_before(position).last()?;
        if tag.is_end || is_void(tag.node) { tag.node.parent() } else { Some(tag.node) }
    }

    /// The nodes of a range. A start tag that closes it begins what comes after.
    pub fn nodes(&self, range: Span<StreamPosition>) -> Span<NodeId> {
        let begun = |position| self.extents.partition_point(|extent| extent.start < position);
        let first = begun(range.start);
        let is_entered =
            |&id: &NodeId| self.hedge.node(id).is_text() && self.extents[id].end > range.start;
        let first = first.checked_sub(1).filter(is_entered).unwrap_or(first);
        let is_shared = self.tag_ending(range.end).is_some_and(|tag| !tag.is_end);
        first..begun(range.end - usize::from(is_shared)).max(first)
    }
}

pub(super) fn is_void_name(name: &str) -> bool {
    matches!(name, "br" | "hr" | "img" | "input" | "meta" | "link" | "area" | "wbr")
}

fn is_void(node: Node<'_>) -> bool {
    is_void_name(node.name()) && node.subtree().len() == 1
}
