//! The parts of which a pattern is made.

use std::{fmt, ops::Range};

use serde::{Deserialize, Serialize};

use super::{
    Node, Options,
    affixes::Affixes,
    head::Head,
    summary::{Summary, UNBOUNDED},
    symbol::{SymbolId, value_attributes},
    words::TraitRange,
};

/// Prints as `X1`. Widening a pattern never renumbers its variables.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct Variable(pub u32);

impl fmt::Display for Variable {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "X{}", self.0)
    }
}

/// One node of a pattern.
#[derive(Clone, Debug, PartialEq)]
pub(super) struct Item {
    pub kind: ItemKind,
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
pub(super) enum ItemKind {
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
    /// A variable for all the text within the element.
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
    #[serde(rename = "frame", skip_serializing_if = "Option::is_none")]
    pub affixes: Option<Affixes>,
    /// A variable for the text after the label, where there is a unit too.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub with_unit: Option<Variable>,
    /// A variable for the text between the affixes.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub value: Option<Variable>,
    /// None until two samples differ.
    #[serde(rename = "looks", skip_serializing_if = "Option::is_none")]
    pub traits: Option<TraitRange>,
}

impl Item {
    /// An item that occurs once. Its summary is yet to be made.
    pub fn new(id: usize, kind: ItemKind, head: Head, children: Vec<Item>) -> Self {
        let (summary, origins) = (Summary::default(), Vec::new());
        Self { kind, optional: false, repeat: None, children, id, head, summary, origins }
    }

    pub fn is_run(&self) -> bool {
        matches!(self.kind, ItemKind::Run(_))
    }

    pub fn is_loose(&self) -> bool {
        matches!(&self.kind, ItemKind::Element(element) if element.loose)
    }

    /// Whether every match has it exactly once.
    pub fn is_fixed(&self) -> bool {
        !self.optional && self.repeat.is_none() && !self.is_run()
    }

    pub fn text(&self) -> Option<&Text> {
        match &self.kind {
            ItemKind::Text(text) => Some(text),
            _ => None,
        }
    }

    /// Renews the summary from the children's.
    pub fn summarise(&mut self, options: Options) {
        let mut summary = Summary::of(&self.head, options);
        let is_constant = match &self.kind {
            ItemKind::Element(element) => {
                !element.loose && element.attributes.iter().all(|one| one.constant.is_some())
            }
            ItemKind::Text(text) => {
                summary.landmarks = usize::from(text.is_landmark());
                text.is_constant()
            }
            ItemKind::Run(_) => {
                summary = Summary::default();
                false
            }
        };
        summary.ground = summary.ground.filter(|_| is_constant);
        summary.first_constant = summary.first_constant.filter(|_| is_constant);
        summary.size -= usize::from(self.is_loose());
        for child in &self.children {
            let mut part = child.summary;
            if !child.is_fixed() {
                part = Summary { ground: None, size: 0, landmarks: 0, ..part };
            }
            if child.repeat.is_some() {
                part = Summary { best: UNBOUNDED, is_one_text: false, ..part };
            }
            summary.add_child(&part, self.children.len() == 1);
        }
        self.summary = summary;
    }
}

impl ItemKind {
    pub fn head(&self, options: Options) -> Head {
        match self {
            Self::Element(element) => {
                let constants = element.attributes.iter().filter_map(|attribute| {
                    Some((attribute.name.as_str(), attribute.constant.as_deref()?))
                });
                Head::of_element(&element.name, &element.class, &element.id, constants)
            }
            Self::Text(text) => Head::of_text(&text.seen, options),
            Self::Run(_) => Head::default(),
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

    /// Lets the content stand without this element, whose attributes may then be absent too.
    pub fn loosen(&mut self) {
        self.loose = true;
        self.attributes.iter_mut().for_each(|attribute| attribute.constant = None);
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
            affixes: None,
            with_unit: None,
            value: None,
            traits: None,
        }
    }

    pub fn is_constant(&self) -> bool {
        self.variable.is_none() && self.affixes.is_none()
    }

    /// A landmark is a constant or a label such as "Venue:", which says what the value beside it is.
    pub fn is_landmark(&self) -> bool {
        self.is_constant() || self.affixes.as_ref().is_some_and(Affixes::names_value)
    }

    pub fn fits(&self, text: &str) -> bool {
        match &self.affixes {
            Some(affixes) => affixes.fits(text),
            None => self.variable.is_some() || self.seen == text,
        }
    }
}
