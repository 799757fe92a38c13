//! The ground hedge: a sequence of trees, stored flat in document order.
//!
//! All of a hedge's text lies in one string, so the text of any node is a slice of it and a byte
//! offset names a position in the document.

mod builder;
mod offsets;

use std::ops::Range;

pub use builder::{Builder, Gap};
pub use offsets::OffsetIndex;

/// A node's place in document order. A node's descendants follow it directly.
pub type NodeId = usize;

#[derive(Clone, Debug, Default)]
pub struct Hedge {
    slots: Vec<NodeData>,
    attributes: Vec<(Bounds, Bounds)>,
    text: String,
    /// Names and attribute values, kept apart so that `text` reads as the document does.
    labels: String,
    by_offset: OffsetIndex,
}

#[derive(Clone, Copy, Debug, Default)]
struct Bounds {
    start: u32,
    end: u32,
}

#[derive(Clone, Debug)]
struct NodeData {
    /// Empty for a text node.
    name: Bounds,
    text: Bounds,
    attributes: Bounds,
    parent: Option<u32>,
    subtree_end: u32,
}

impl NodeData {
    fn start(&self) -> usize {
        self.text.start as usize
    }
}

impl Bounds {
    fn new(start: usize, end: usize) -> Self {
        Self { start: start as u32, end: end as u32 }
    }

    fn range(self) -> Range<usize> {
        self.start as usize..self.end as usize
    }
}

impl Hedge {
    /// A copy of some nodes, usually a run of siblings, as a hedge of their own.
    pub fn from_nodes<'a>(nodes: impl IntoIterator<Item = Node<'a>>) -> Self {
        let mut builder = Builder::default();
        for node in nodes {
            builder.copy(node);
        }
        builder.finish()
    }

    /// The whole text, with a space or a line break wherever the document has a [`Gap`].
    pub fn text(&self) -> &str {
        &self.text
    }

    pub fn len(&self) -> usize {
        self.slots.len()
    }

    pub fn is_empty(&self) -> bool {
        self.slots.is_empty()
    }

    pub fn node(&self, id: NodeId) -> Node<'_> {
        Node { hedge: self, id }
    }

    pub fn nodes(&self) -> impl DoubleEndedIterator<Item = Node<'_>> + Clone {
        (0..self.len()).map(|id| self.node(id))
    }

    pub fn roots(&self) -> Siblings<'_> {
        Siblings { hedge: self, ids: 0..self.len() }
    }

    /// The text node that holds a byte of [`Self::text`]. A gap belongs to the text before it.
    pub fn node_at(&self, offset: usize) -> Option<Node<'_>> {
        let after =
            self.by_offset.count_before(&self.slots, NodeData::start, offset.saturating_add(1));
        (0..after).rev().map(|id| self.node(id)).find(|node| node.is_text())
    }
}

/// An element or a text, borrowed from its hedge.
#[derive(Clone, Copy)]
pub struct Node<'a> {
    hedge: &'a Hedge,
    id: NodeId,
}

impl<'a> Node<'a> {
    fn slot(self) -> &'a NodeData {
        &self.hedge.slots[self.id]
    }

    pub fn id(self) -> NodeId {
        self.id
    }

    pub fn hedge(self) -> &'a Hedge {
        self.hedge
    }

    pub fn is_text(self) -> bool {
        self.slot().name.range().is_empty()
    }

    /// The element's name; empty for a text.
    pub fn name(self) -> &'a str {
        &self.hedge.labels[self.slot().name.range()]
    }

    /// All the text within this node, with no gap at either end.
    pub fn text(self) -> &'a str {
        &self.hedge.text[self.span()]
    }

    /// Where [`Self::text`] lies in [`Hedge::text`].
    pub fn span(self) -> Range<usize> {
        self.slot().text.range()
    }

    /// The ids of this node and its descendants.
    pub fn subtree(self) -> Range<NodeId> {
        self.id..self.slot().subtree_end as usize
    }

    pub fn contains(self, other: Node<'_>) -> bool {
        self.subtree().contains(&other.id)
    }

    pub fn attributes(self) -> impl Iterator<Item = (&'a str, &'a str)> + Clone {
        let labels = &self.hedge.labels;
        self.hedge.attributes[self.slot().attributes.range()]
            .iter()
            .map(|(name, value)| (&labels[name.range()], &labels[value.range()]))
    }

    #[inline]
    pub fn attribute(self, name: &str) -> Option<&'a str> {
        let labels = &self.hedge.labels;
        let mut attributes = self.hedge.attributes[self.slot().attributes.range()].iter();
        let is_named =
            |key: &Bounds| key.range().len() == name.len() && labels[key.range()] == *name;
        attributes.find(|(key, _)| is_named(key)).map(|(_, value)| &labels[value.range()])
    }

    pub fn parent(self) -> Option<Self> {
        self.slot().parent.map(|id| self.hedge.node(id as usize))
    }

    /// This node, then its parent, and so on up.
    pub fn lineage(self) -> impl Iterator<Item = Self> + Clone {
        std::iter::successors(Some(self), |node| node.parent())
    }

    pub fn children(self) -> Siblings<'a> {
        Siblings { hedge: self.hedge, ids: self.id + 1..self.subtree().end }
    }

    pub fn later_siblings(self) -> Siblings<'a> {
        let end = self.parent().map_or(self.hedge.len(), |parent| parent.subtree().end);
        Siblings { hedge: self.hedge, ids: self.subtree().end..end }
    }

    pub fn descendants(self) -> impl DoubleEndedIterator<Item = Self> + Clone {
        (self.id + 1..self.subtree().end).map(move |id| self.hedge.node(id))
    }

    /// The smallest node that contains both, if they share a root.
    pub fn common_ancestor(self, other: Node<'_>) -> Option<Self> {
        self.lineage().find(|node| node.contains(other))
    }
}

impl PartialEq for Node<'_> {
    fn eq(&self, other: &Self) -> bool {
        self.id == other.id && std::ptr::eq(self.hedge, other.hedge)
    }
}

impl Eq for Node<'_> {}

impl std::fmt::Debug for Node<'_> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "#{} {}({:?})", self.id, self.name(), self.text())
    }
}

#[derive(Clone)]
pub struct Siblings<'a> {
    hedge: &'a Hedge,
    ids: Range<NodeId>,
}

impl<'a> Iterator for Siblings<'a> {
    type Item = Node<'a>;

    fn next(&mut self) -> Option<Node<'a>> {
        let node = (!self.ids.is_empty()).then(|| self.hedge.node(self.ids.start))?;
        self.ids.start = node.subtree().end;
        Some(node)
    }
}
