//! Builds a hedge.

use super::{Bounds, Hedge, Node, NodeData, NodeId, OffsetIndex};

/// What sets a text apart from the one before it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Gap {
    #[default]
    None,
    Space,
    Line,
}

/// Builds a hedge in document order. Callers keep its text and labels under 4 GB.
#[derive(Default)]
pub struct Builder {
    hedge: Hedge,
    open: Vec<u32>,
    gap: Gap,
    /// The first slot that no text has followed yet, and so has no position.
    unplaced: usize,
}

impl Builder {
    /// With room for about so many nodes of a web page.
    pub fn with_capacity(nodes: usize) -> Self {
        let hedge = Hedge {
            slots: Vec::with_capacity(nodes),
            attributes: Vec::with_capacity(nodes),
            text: String::with_capacity(8 * nodes),
            labels: String::with_capacity(32 * nodes),
            ..Hedge::default()
        };
        Self { hedge, ..Self::default() }
    }

    pub fn open<'a>(
        &mut self,
        name: &str,
        attributes: impl IntoIterator<Item = (&'a str, &'a str)>,
    ) {
        let name = self.label(name);
        let first = self.hedge.attributes.len();
        for (key, value) in attributes {
            let attribute = (self.label(key), self.label(value));
            self.hedge.attributes.push(attribute);
        }
        let id = self.push(name, Bounds::new(first, self.hedge.attributes.len()));
        self.open.push(id);
    }

    pub fn close(&mut self) {
        if let Some(id) = self.open.pop() {
            let subtree_end = self.hedge.slots.len() as u32;
            let slot = &mut self.hedge.slots[id as usize];
            slot.subtree_end = subtree_end;
            slot.text.end = self.hedge.text.len() as u32;
        }
    }

    /// Sets the next text apart. Of several gaps in a row, the widest stands.
    pub fn gap(&mut self, gap: Gap) {
        self.gap = self.gap.max(gap);
    }

    /// Adds text, which joins a text directly before it. Space at its ends belongs in a gap.
    pub fn text(&mut self, text: &str) {
        if text.is_empty() {
            return;
        }
        match std::mem::take(&mut self.gap) {
            Gap::Space if !self.hedge.text.is_empty() => self.hedge.text.push(' '),
            Gap::Line if !self.hedge.text.is_empty() => self.hedge.text.push('\n'),
            _ => {}
        }
        let parent = self.open.last().copied();
        let last = self.hedge.slots.last();
        if !last.is_some_and(|slot| slot.name.range().is_empty() && slot.parent == parent) {
            self.push(Bounds::default(), Bounds::default());
        }
        let start = self.hedge.text.len();
        for slot in &mut self.hedge.slots[self.unplaced..] {
            slot.text = Bounds::new(start, start);
        }
        self.unplaced = self.hedge.slots.len();
        self.hedge.text.push_str(text);
        if let Some(slot) = self.hedge.slots.last_mut() {
            slot.text.end = self.hedge.text.len() as u32;
        }
    }

    /// Adds a copy of a node and its descendants, with the gaps that it had.
    pub fn copy(&mut self, root: Node<'_>) {
        self.copy_rewording(root, |_| None);
    }

    /// Adds a copy in which some elements hold a new text, set apart, in place of their content.
    pub fn copy_rewording<'t>(
        &mut self,
        root: Node<'_>,
        new_text: impl Fn(NodeId) -> Option<&'t str>,
    ) {
        let gap_before = |node: Node| match root.hedge.text.as_bytes()[..node.span().start].last() {
            Some(b'\n') => Gap::Line,
            Some(b' ') => Gap::Space,
            _ => Gap::None,
        };
        let mut ends: Vec<NodeId> = Vec::new();
        let mut next = root.id;
        while next < root.subtree().end {
            let node = root.hedge.node(next);
            next += 1;
            if node.is_text() {
                self.gap(gap_before(node));
                self.text(node.text());
            } else {
                self.open(node.name(), node.attributes());
                ends.push(node.subtree().end);
                if let Some(text) = new_text(node.id) {
                    self.gap(gap_before(node).max(Gap::Space));
                    self.text(text);
                    self.gap(Gap::Space);
                    next = node.subtree().end;
                }
            }
            while ends.pop_if(|end| *end == next).is_some() {
                self.close();
            }
        }
    }

    pub fn finish(mut self) -> Hedge {
        while !self.open.is_empty() {
            self.close();
        }
        Hedge { by_offset: OffsetIndex::of(&self.hedge.slots, NodeData::start), ..self.hedge }
    }

    fn label(&mut self, label: &str) -> Bounds {
        let start = self.hedge.labels.len();
        self.hedge.labels.push_str(label);
        Bounds::new(start, self.hedge.labels.len())
    }

    fn push(&mut self, name: Bounds, attributes: Bounds) -> u32 {
        let id = self.hedge.slots.len() as u32;
        let here = self.hedge.text.len();
        self.hedge.slots.push(NodeData {
            name,
            text: Bounds::new(here, here),
            attributes,
            parent: self.open.last().copied(),
            subtree_end: id + 1,
        });
        id
    }
}
