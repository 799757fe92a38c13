//! Substitution and generality, by the paper's definitions. The product needs neither: they are what
//! learning and matching are checked against.

use std::{iter::Peekable, slice};

use crate::hedge::{
    Binding, BoundTo, Builder, CommonPattern, Hedge, Match, NodeId, Variable,
    item::{Item, ItemKind},
    matching::TrailStep,
};

impl CommonPattern {
    /// The generality order: whether some substitution turns this pattern into the other.
    ///
    /// Exact for the paper's classes. The extended method covers another's variables, optional
    /// parts and repeats only by being equal to it.
    pub fn generalises(&self, other: &Self) -> bool {
        self == other || self.matches(&other.frozen()).is_exact()
    }

    /// Puts the values of this pattern's match of `hedge` in place of its variables.
    ///
    /// An exact match gives back the hedge's names, texts and value attributes.
    pub fn substitute(&self, found: &Match<'_>, hedge: &Hedge) -> Hedge {
        let mut substitution = Substitution {
            trail: found.trail.iter(),
            bindings: found.bindings.iter().peekable(),
            hedge,
            builder: Builder::default(),
        };
        substitution.siblings(&self.items);
        substitution.builder.finish()
    }
}

struct Substitution<'m, 'a> {
    trail: slice::Iter<'m, TrailStep>,
    bindings: Peekable<slice::Iter<'m, Binding<'a>>>,
    hedge: &'m Hedge,
    builder: Builder,
}

impl<'m, 'a> Substitution<'m, 'a> {
    fn take(&mut self, variable: Option<Variable>, node: NodeId) -> Option<&'m Binding<'a>> {
        self.bindings.next_if(|binding| Some(binding.variable) == variable && binding.node == node)
    }

    fn siblings(&mut self, items: &[Item]) {
        while let Some(&turn @ (TrailStep::Enter(index, node) | TrailStep::Bypass(index, node))) =
            self.trail.next()
        {
            let Some(item) = items.get(index) else { return };
            let is_present = matches!(turn, TrailStep::Enter(..));
            if is_present {
                self.open(&item.kind, node);
            } else if let ItemKind::Element(element) = &item.kind {
                self.take(element.whole, node);
            }
            self.siblings(&item.children);
            if is_present && !item.head.is_text() {
                self.builder.close();
            }
        }
    }

    fn open(&mut self, kind: &ItemKind, node: NodeId) {
        match kind {
            ItemKind::Element(element) => {
                self.take(element.whole, node);
                let mut attributes = Vec::new();
                for attribute in &element.attributes {
                    let bound = self.take(attribute.variable, node).map(|binding| binding.text);
                    let value = bound.or(attribute.constant.as_deref());
                    attributes.extend(value.map(|value| (attribute.name.as_str(), value)));
                }
                self.builder.open(&element.name, attributes);
            }
            ItemKind::Text(text) => {
                let bound = self.take(text.variable, node);
                self.take(text.with_unit, node);
                self.take(text.value, node);
                self.builder.text(bound.map_or(&text.seen, |binding| binding.text));
            }
            ItemKind::Run(variable) => {
                if let Some(binding) = self.take(*variable, node) {
                    self.copy_run(binding);
                }
            }
        }
    }

    /// Under types A and B, a run may begin and end within a text.
    fn copy_run(&mut self, Binding { node, span, source, .. }: &Binding<'_>) {
        let (BoundTo::Run(last), first) = (*source, self.hedge.node(*node)) else { return };
        let run = std::iter::once(first).chain(first.later_siblings());
        for node in run.take_while(|node| node.id() <= last) {
            if node.is_text() {
                let part = node.span().start.max(span.start)..node.span().end.min(span.end);
                self.builder.text(self.hedge.text().get(part).unwrap_or_default());
            } else {
                self.builder.copy(node);
            }
        }
    }
}
