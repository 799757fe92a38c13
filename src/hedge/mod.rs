//! Hedges, their common patterns, and matching (Fukuda et al.).

mod tree;

pub use tree::{Builder, Gap, Hedge, Node, NodeId, Siblings};
