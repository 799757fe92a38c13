//! A hedge with variables.
#![allow(dead_code)]

use std::{fmt, ops::Range};

use serde::{Deserialize, Serialize};

use super::{Hedge, Node, NodeId, Options};

/// Prints as `X1`. Widening a pattern never renumbers its variables.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct Variable(pub u32);

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Pattern {}

#[derive(Clone, Debug, Default)]
pub struct Match<'a> {
    /// In document order; a whole comes before its parts.
    pub bindings: Vec<Binding<'a>>,
    /// From 0 to 1, and exactly 1 where the pattern generalises the hedge.
    pub fit: f32,
    /// The subtrees that the pattern has no place for.
    pub strays: Vec<NodeId>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Binding<'a> {
    pub variable: Variable,
    /// Which round of each enclosing repeat, outermost first, counted from 1.
    pub repeats: Vec<usize>,
    pub text: &'a str,
    pub node: NodeId,
    /// Where the value lies in the hedge's text. An attribute has its element's span.
    pub span: Range<usize>,
    pub source: Source<'a>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Source<'a> {
    /// A text, labels included.
    Text,
    /// A text without its label and unit.
    Value,
    /// All the text of an element whose parts vary.
    Whole,
    Attribute(&'a str),
    /// A run of siblings, from `node` up to the node with this id.
    Run(NodeId),
}

impl Pattern {
    pub fn learn(_samples: &[Hedge], _options: &Options) -> Self {
        Self {}
    }
    pub fn learn_nodes(_samples: &[&[Node<'_>]], _options: &Options) -> Self {
        Self {}
    }
    pub fn widened(&self, _sample: &Hedge) -> Self {
        Self {}
    }
    pub fn matches<'a>(&self, _hedge: &'a Hedge) -> Match<'a> {
        Match::default()
    }
    pub fn matches_nodes<'a>(&self, _nodes: &[Node<'a>]) -> Match<'a> {
        Match::default()
    }
    pub fn specificity(&self) -> usize {
        0
    }
}

impl fmt::Display for Pattern {
    fn fmt(&self, _f: &mut fmt::Formatter<'_>) -> fmt::Result {
        Ok(())
    }
}
