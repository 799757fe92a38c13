//! Hedges and their common patterns, after Fukuda, Ishino, Takeda and Matsuo, "A Proposal of
//! Information Extraction Based on Maximal Common Hedge" (極大共通生垣を用いた情報抽出手法の提案).
//!
//! A hedge is a sequence of trees, such as a page. The paper finds what several hedges have in
//! common and puts a variable wherever they differ. Matching that pattern against a new hedge gives
//! each variable a value, and those values are the data. A *ground* hedge has no variables.
//!
//! | In the paper | Here |
//! |---|---|
//! | 2.1: hedges, variables, substitution, generality | `tree`, `item`, `pattern`, `tests/substitute.rs` |
//! | 2.2: the simple class | [`Method::Simple`], in `align` |
//! | 3: the maximal common hedge (MCH) | [`Method::Mch`]: `align::table`, then `generalise` |
//! | 4: the scores of table 3; extraction | [`Scoring`] and `evidence`; `matching` |
//! | The notation, as in `tr(td(X1))` | `notation` |
//! | The worked examples | `tests/paper.rs` |
//!
//! [`Method::Extended`], which crawls use, adds optional parts, `repeats`, labels (`affixes`) and
//! attributes.
//!
//! A pattern's nodes are called items, and a hedge's nodes, made ready for comparing, symbols. One
//! alignment of items with symbols serves both jobs: `generalise` changes the pattern wherever the
//! two differ, and `matching` reads the values there.

mod affixes;
mod align;
mod evidence;
mod frozen;
mod generalise;
mod head;
mod item;
mod matching;
mod notation;
mod numbering;
mod options;
mod pattern;
mod repeats;
mod saved;
mod summary;
mod symbol;
#[cfg(test)]
mod tests;
mod tree;
mod words;

pub use frozen::Construct;
pub use item::Variable;
pub use matching::{Binding, BoundTo, Match};
pub use options::{Method, Options, Scoring};
pub use pattern::CommonPattern;
pub use tree::{Builder, Gap, Hedge, Node, NodeId, OffsetIndex};
