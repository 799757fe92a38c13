//! What the alignment knows of a subtree without entering it. Items and symbols both have
//! a summary, so identical subtrees are paired at once, and large ones are compared by estimate.

use super::{
    Options, evidence,
    head::{Head, mix},
};

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) struct Summary {
    /// The hash of a subtree in which nothing varies.
    pub ground: Option<u64>,
    /// The hash of its first text that does not vary.
    pub first_constant: Option<u64>,
    /// The nodes that every match has.
    pub size: usize,
    /// How many of those are landmarks.
    pub landmarks: usize,
    /// No pairing scores more.
    pub best: i64,
    /// It is a text, or elements around one text and nothing else.
    pub is_one_text: bool,
    /// The set of its names and classes, hashed to bits.
    pub shapes: u64,
    /// The set of its texts and their first words, hashed to bits.
    pub words: u64,
}

/// Stands for the best score of a repeat, which has no bound.
pub(super) const UNBOUNDED: i64 = 1 << 50;

impl Summary {
    /// Of a node that has no children yet.
    pub fn of(head: &Head, options: Options) -> Self {
        let bit = |hash: u64| u64::from(hash != 0) << (hash % 64);
        let (shapes, words) = if head.is_text() {
            (0, bit(head.content) | bit(head.first_word.into()))
        } else {
            (bit(head.name) | bit(mix(head.name, head.classes)), 0)
        };
        Self {
            ground: Some(mix(mix(head.name, head.content), head.classes ^ u64::from(head.id))),
            first_constant: head.is_text().then_some(head.content),
            size: 1,
            landmarks: 0,
            best: evidence::best(head, options),
            is_one_text: head.is_text(),
            shapes,
            words,
        }
    }

    pub fn add_child(&mut self, child: &Self, is_only_child: bool) {
        self.ground = self.ground.zip(child.ground).map(|(own, child)| mix(own, child));
        self.first_constant = self.first_constant.or(child.first_constant);
        self.size += child.size;
        self.landmarks += child.landmarks;
        self.best = (self.best + child.best).min(UNBOUNDED);
        self.is_one_text = is_only_child && child.is_one_text;
        self.shapes |= child.shapes;
        self.words |= child.words;
    }

    pub fn is_identical(&self, other: &Self) -> bool {
        self.ground.is_some() && self.ground == other.ground
    }
}
