//! From a pattern back to a ground hedge.

use std::{iter::Peekable, slice};

use super::{
    Binding, Builder, Gap, Hedge, Match, NodeId, Options, Pattern, Source, Variable,
    item::{Item, Kind},
    matching::Turn,
};

/// What a frozen pattern has in place of its own constructs: elements with names no document uses.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Mark {
    /// Its text is the variable's name.
    Variable,
    Optional,
    Repeat,
}

impl Mark {
    pub fn named(name: &str) -> Option<Self> {
        [Self::Variable, Self::Optional, Self::Repeat].into_iter().find(|mark| mark.name() == name)
    }

    fn name(self) -> &'static str {
        match self {
            Self::Variable => "$",
            Self::Optional => "?",
            Self::Repeat => "*",
        }
    }
}

impl Pattern {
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

    /// The pattern as a ground hedge, with a [`Mark`] for each variable, optional part and repeat.
    pub fn frozen(&self) -> Hedge {
        let mut builder = Builder::default();
        freeze(&self.items, self.options, &mut builder);
        builder.finish()
    }
}

struct Substitution<'m, 'a> {
    trail: slice::Iter<'m, Turn>,
    bindings: Peekable<slice::Iter<'m, Binding<'a>>>,
    hedge: &'m Hedge,
    builder: Builder,
}

impl<'m, 'a> Substitution<'m, 'a> {
    fn take(&mut self, variable: Option<Variable>, node: NodeId) -> Option<&'m Binding<'a>> {
        self.bindings.next_if(|binding| Some(binding.variable) == variable && binding.node == node)
    }

    fn siblings(&mut self, items: &[Item]) {
        while let Some(&turn @ (Turn::Enter(index, node) | Turn::Bypass(index, node))) =
            self.trail.next()
        {
            let Some(item) = items.get(index) else { return };
            let is_present = matches!(turn, Turn::Enter(..));
            if is_present {
                self.open(&item.kind, node);
            } else if let Kind::Element(element) = &item.kind {
                self.take(element.whole, node);
            }
            self.siblings(&item.children);
            if is_present && !item.head.is_text() {
                self.builder.close();
            }
        }
    }

    fn open(&mut self, kind: &Kind, node: NodeId) {
        match kind {
            Kind::Element(element) => {
                self.take(element.whole, node);
                let mut attributes = Vec::new();
                for attribute in &element.attributes {
                    let bound = self.take(attribute.variable, node).map(|binding| binding.text);
                    let value = bound.or(attribute.constant.as_deref());
                    attributes.extend(value.map(|value| (attribute.name.as_str(), value)));
                }
                self.builder.open(&element.name, attributes);
            }
            Kind::Text(text) => {
                let bound = self.take(text.variable, node);
                self.take(text.value, node);
                self.builder.text(bound.map_or(&text.seen, |binding| binding.text));
            }
            Kind::Run(variable) => {
                if let Some(binding) = self.take(*variable, node) {
                    self.copy_run(binding);
                }
            }
        }
    }

    /// Under types A and B, a run may begin and end within a text.
    fn copy_run(&mut self, Binding { node, span, source, .. }: &Binding<'_>) {
        let (Source::Run(last), first) = (*source, self.hedge.node(*node)) else { return };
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

fn freeze(items: &[Item], options: Options, builder: &mut Builder) {
    for group in items.chunk_by(|one, next| one.repeat == next.repeat) {
        let is_repeat = group.iter().any(|item| item.repeat.is_some());
        marked(is_repeat.then_some(Mark::Repeat), builder, |builder| {
            for item in group {
                let mark = item.optional.then_some(Mark::Optional);
                marked(mark, builder, |builder| freeze_item(item, options, builder));
            }
        });
    }
}

fn marked(mark: Option<Mark>, builder: &mut Builder, content: impl FnOnce(&mut Builder)) {
    let Some(mark) = mark else { return content(builder) };
    builder.open(mark.name(), []);
    content(builder);
    builder.close();
}

fn freeze_item(item: &Item, options: Options, builder: &mut Builder) {
    let freeze_variable = |variable: Option<Variable>, builder: &mut Builder| {
        let name = variable.map(|variable| variable.to_string()).unwrap_or_default();
        marked(Some(Mark::Variable), builder, |builder| builder.text(&name));
    };
    match &item.kind {
        Kind::Element(element) => {
            let values: Vec<_> = element.attributes.iter().map(|one| one.shown_value()).collect();
            let names = element.attributes.iter().map(|attribute| attribute.name.as_str());
            builder.open(&element.name, names.zip(values.iter().map(String::as_str)));
            freeze(&item.children, options, builder);
            builder.close();
        }
        Kind::Text(text) => {
            builder.gap(if options.by_character() { Gap::None } else { Gap::Space });
            match &text.frame {
                _ if text.is_constant() => builder.text(&text.seen),
                Some(frame) if !frame.is_empty() => {
                    builder.text(&frame.label);
                    freeze_variable(text.value, builder);
                    builder.text(&frame.unit);
                }
                _ => freeze_variable(text.variable, builder),
            }
        }
        Kind::Run(variable) => freeze_variable(*variable, builder),
    }
}
