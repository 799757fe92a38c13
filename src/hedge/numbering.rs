//! The last step of learning: gives a variable to everything that varies.

use super::{
    Options,
    affixes::Affixes,
    item::{Item, ItemKind, Variable},
};

pub(super) struct Numbering {
    pub options: Options,
    /// The highest variable so far.
    pub variables: u32,
    /// The items so far.
    pub items: usize,
    /// From this id on, an item that only one sample had is a variable: no second sample shows
    /// that it is constant.
    pub unproven_from: usize,
}

impl Numbering {
    /// Numbers variables and items in document order, and leaves them ready for matching.
    pub fn number(&mut self, items: &mut [Item]) {
        for item in items {
            let is_forced = self.is_forced(item);
            let has_whole = self.deserves_whole(item);
            match &mut item.kind {
                ItemKind::Element(element) => {
                    self.assign(&mut element.whole, has_whole);
                    for attribute in &mut element.attributes {
                        attribute.constant.take_if(|_| is_forced);
                        self.assign(&mut attribute.variable, attribute.constant.is_none());
                    }
                    if !element.attributes.is_empty() {
                        item.head = item.kind.head(self.options);
                    }
                }
                ItemKind::Text(text) => {
                    self.assign(&mut text.variable, is_forced || text.affixes.is_some());
                    let has_affixes =
                        text.affixes.as_ref().is_some_and(|affixes| !affixes.is_empty());
                    let has_both =
                        |affixes: &Affixes| affixes.names_value() && !affixes.unit.is_empty();
                    self.assign(&mut text.with_unit, text.affixes.as_ref().is_some_and(has_both));
                    self.assign(&mut text.value, has_affixes);
                }
                ItemKind::Run(variable) => self.assign(variable, true),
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
    fn is_forced(&self, item: &Item) -> bool {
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
            Some(text) => !text.is_constant() || self.is_forced(item),
            None => self.text_varies(&item.children),
        })
    }
}
