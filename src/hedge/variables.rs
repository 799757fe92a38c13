//! The last step of learning: gives a variable to everything that varies.

use std::fmt;

use serde::{Deserialize, Serialize};

use super::{
    Options,
    frame::Frame,
    item::{Item, Kind},
    summary::Head,
};

/// Prints as `X1`. Widening a pattern never renumbers its variables.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct Variable(pub u32);

impl fmt::Display for Variable {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "X{}", self.0)
    }
}

pub(super) struct Numbering {
    pub options: Options,
    /// The highest variable so far.
    pub variables: u32,
    /// The items so far.
    pub items: usize,
    /// The id from which an item seen only once is no constant: nothing shows that it stays.
    pub unproven_from: usize,
}

impl Numbering {
    /// Numbers variables and items in document order, and leaves them ready for matching.
    pub fn number(&mut self, items: &mut [Item]) {
        for item in items {
            let is_open = self.is_open(item);
            let has_whole = self.deserves_whole(item);
            match &mut item.kind {
                Kind::Element(element) => {
                    self.assign(&mut element.whole, has_whole);
                    for attribute in &mut element.attributes {
                        attribute.constant.take_if(|_| is_open);
                        self.assign(&mut attribute.variable, attribute.constant.is_none());
                    }
                    if !element.attributes.is_empty() {
                        item.head = Head::of_kind(&item.kind, self.options);
                    }
                }
                Kind::Text(text) => {
                    self.assign(&mut text.variable, is_open || text.frame.is_some());
                    let is_framed = text.frame.as_ref().is_some_and(|frame| !frame.is_empty());
                    let has_both = |frame: &Frame| frame.names_value() && !frame.unit.is_empty();
                    self.assign(&mut text.with_unit, text.frame.as_ref().is_some_and(has_both));
                    self.assign(&mut text.value, is_framed);
                }
                Kind::Run(variable) => self.assign(variable, true),
            }
            (item.id, item.origins) = (self.items, Vec::new());
            self.items += 1;
            self.number(&mut item.children);
            item.summarise(self.options);
        }
    }

    fn assign(&mut self, variable: &mut Option<Variable>, is_needed: bool) {
        if is_needed && variable.is_none() {
            self.variables = self.variables.saturating_add(1);
            *variable = Some(Variable(self.variables));
        }
    }

    /// Whether an item's text or attributes are variables even though no sample differed.
    fn is_open(&self, item: &Item) -> bool {
        let is_unproven = item.id >= self.unproven_from && item.origins.len() == 1;
        self.options.is_extended() && (self.options.all_variable || is_unproven)
    }

    /// Running text, and short parts that come and go, are one value however they are marked up.
    fn deserves_whole(&self, item: &Item) -> bool {
        let children = &item.children;
        let is_flat = |child: &Item| child.children.iter().all(|inner| inner.children.is_empty());
        let is_running = children.len() > 1 && children.iter().any(|child| child.text().is_some());
        let is_irregular = (children.len() > 1 || children.iter().any(|c| c.repeat.is_some()))
            && children.iter().any(|child| !child.is_fixed() && child.summary.words != 0)
            && children.iter().all(is_flat);
        self.options.is_extended() && (is_running || is_irregular) && self.text_varies(children)
    }

    fn text_varies(&self, items: &[Item]) -> bool {
        items.iter().any(|item| match item.text() {
            _ if !item.is_fixed() && item.summary.words != 0 => true,
            Some(text) => !text.is_constant() || self.is_open(item),
            None => self.text_varies(&item.children),
        })
    }
}
