//! The parts of which a pattern is made.

use std::ops::Range;

use serde::{Deserialize, Serialize};

use super::{
    Node, Variable,
    frame::Frame,
    summary::{Head, Summary},
    symbol::{SymbolId, value_attributes},
    words::Looks,
};

#[derive(Clone, Debug, PartialEq)]
pub(super) struct Item {
    pub kind: Kind,
    pub optional: bool,
    /// Neighbours with the same number are the body of one repeat, which occurs any number of times.
    pub repeat: Option<u32>,
    pub children: Vec<Item>,
    /// Unique in its pattern.
    pub id: usize,
    pub head: Head,
    pub summary: Summary,
    /// The symbols that this item stands for. Kept only while learning.
    pub origins: Vec<SymbolId>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum Kind {
    Element(Element),
    /// A text, or one character of it under types A and B.
    Text(Text),
    /// The paper's variable: any run of siblings, even none.
    Run(Option<Variable>),
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(super) struct Element {
    pub name: String,
    /// As first seen. Like `id`, it guides the alignment and is never required.
    #[serde(skip_serializing_if = "String::is_empty")]
    pub class: String,
    #[serde(skip_serializing_if = "String::is_empty")]
    pub id: String,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub attributes: Vec<Attribute>,
    /// The content may stand without this element, as a title does that is only sometimes a link.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub loose: bool,
    /// Holds all the text within.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub whole: Option<Variable>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Attribute {
    pub name: String,
    /// None where it varies or may be absent.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub constant: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub variable: Option<Variable>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Text {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub variable: Option<Variable>,
    /// As first seen: the constant, or an example that guides the alignment.
    pub seen: String,
    /// None until two samples differ.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub frame: Option<Frame>,
    /// Holds the text after the label, where the frame has a unit too.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub with_unit: Option<Variable>,
    /// Holds the text inside the frame.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub value: Option<Variable>,
    /// None until two samples differ.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub looks: Option<Looks>,
}

impl Item {
    /// An item that occurs once. Its summary is yet to be made.
    pub fn new(id: usize, kind: Kind, head: Head, children: Vec<Item>) -> Self {
        let (summary, origins) = (Summary::default(), Vec::new());
        Self { kind, optional: false, repeat: None, children, id, head, summary, origins }
    }

    pub fn is_run(&self) -> bool {
        matches!(self.kind, Kind::Run(_))
    }

    pub fn is_loose(&self) -> bool {
        matches!(&self.kind, Kind::Element(element) if element.loose)
    }

    /// Whether every match has it exactly once.
    pub fn is_fixed(&self) -> bool {
        !self.optional && self.repeat.is_none() && !self.is_run()
    }

    pub fn text(&self) -> Option<&Text> {
        match &self.kind {
            Kind::Text(text) => Some(text),
            _ => None,
        }
    }
}

/// The body of the repeat to which an item belongs.
pub(super) fn repeat_around(items: &[Item], index: usize) -> Option<Range<usize>> {
    let repeat = Some(items.get(index)?.repeat?);
    let is_outside = |item: &Item| item.repeat != repeat;
    let start = items[..index].iter().rposition(is_outside).map_or(0, |before| before + 1);
    let end = items[index..].iter().position(is_outside).map_or(items.len(), |at| index + at);
    Some(start..end)
}

impl Element {
    /// How many of its attributes and the node's disagree.
    pub fn attribute_faults(&self, node: Node<'_>) -> usize {
        let is_changed = |attribute: &&Attribute| {
            let constant = attribute.constant.as_deref();
            constant.is_some() && constant != node.attribute(&attribute.name)
        };
        let unknown = value_attributes(node).filter(|(name, _)| !self.has_attribute(name));
        self.attributes.iter().filter(is_changed).count() + unknown.count()
    }

    pub fn has_attribute(&self, name: &str) -> bool {
        self.attributes.iter().any(|attribute| attribute.name == name)
    }
}

impl Text {
    pub fn constant(text: &str) -> Self {
        Self {
            variable: None,
            seen: text.into(),
            frame: None,
            with_unit: None,
            value: None,
            looks: None,
        }
    }

    pub fn is_constant(&self) -> bool {
        self.variable.is_none() && self.frame.is_none()
    }

    /// Whether it has words that say what the values beside them are.
    pub fn is_landmark(&self) -> bool {
        self.is_constant() || self.frame.as_ref().is_some_and(Frame::names_value)
    }

    pub fn fits(&self, text: &str) -> bool {
        match &self.frame {
            Some(frame) => frame.fits(text),
            None => self.variable.is_some() || self.seen == text,
        }
    }
}
