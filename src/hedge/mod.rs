//! Hedges, their common patterns, and matching (Fukuda et al.).

#[allow(dead_code)]
mod options;
mod pattern;
mod tree;

pub use options::{Method, Options, Scoring};
pub use pattern::{Binding, Match, Pattern, Source, Variable};
pub use tree::{Builder, Gap, Hedge, Node, NodeId, Siblings};
