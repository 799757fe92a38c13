//! Terms and ranges: what rules, discovery and patterns all hand to the assembler.

use std::ops::Range as Span;

use serde::{Deserialize, Serialize};

use crate::hedge::NodeId;

#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Field {
    Title,
    Place,
    Year,
    Month,
    Day,
    /// Any date expression, with or without a time.
    Date,
    Time,
    Url,
    Description,
    Image,
    Price,
    Status,
    /// A term of the user's own, by its name in the rules.
    Other(String),
}

impl Field {
    pub fn name(&self) -> &str {
        match self {
            Self::Title => "title",
            Self::Place => "place",
            Self::Year => "year",
            Self::Month => "month",
            Self::Day => "day",
            Self::Date => "date",
            Self::Time => "time",
            Self::Url => "url",
            Self::Description => "description",
            Self::Image => "image",
            Self::Price => "price",
            Self::Status => "status",
            Self::Other(name) => name,
        }
    }
}

/// A field's text, and where on the page it was found.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Term {
    pub field: Field,
    pub text: String,
    /// The text node where the term starts, or the element whose attribute it is.
    pub node: NodeId,
    /// Its place in the hedge's text.
    pub span: Span<usize>,
}

/// A stretch of the page, and the terms found in it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Range {
    pub role: Role,
    /// The nodes that it covers, in document order.
    pub nodes: Span<NodeId>,
    pub terms: Vec<Term>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    /// Holds one or more events.
    Event,
    /// Holds values that the events near it leave out.
    Common,
    /// A common range whose reach is known: it governs the events on these nodes and no others.
    Governing { first: NodeId, end: NodeId },
}
