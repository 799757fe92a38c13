//! Hedges, their common patterns, and matching (Fukuda et al.).
//!
//! One alignment of a pattern's [items](item) with a hedge's [symbols](symbol) serves both
//! directions: [`generalise`] changes the pattern wherever the two differ, and [`matching`] reads
//! the values there.

mod align;
mod evidence;
mod frame;
mod frozen;
mod generalise;
mod item;
mod long_lists;
mod matching;
mod notation;
mod options;
mod pairing;
mod pattern;
mod repeats;
mod saved;
mod substitute;
mod summary;
mod symbol;
mod table;
#[cfg(test)]
mod tests;
mod tree;
mod variables;
mod words;

pub use frozen::Mark;
pub use matching::{Binding, Match, Source};
pub use options::{Method, Options, Scoring};
pub use pattern::Pattern;
pub use tree::{Builder, Gap, Hedge, Node, NodeId, Siblings};
pub use variables::Variable;
