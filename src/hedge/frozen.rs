//! A pattern as a ground hedge, to be shown, or matched by a more general pattern.

use super::{
    Builder, CommonPattern, Gap, Hedge, Node, Options, Variable,
    item::{Attribute, Item, ItemKind},
};

/// What a frozen pattern has in place of its own constructs: elements with names no document uses.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Construct {
    /// Its text is the variable's name.
    Variable,
    Optional,
    Repeat,
}

/// Starts the value of a frozen attribute that is a variable. No document holds this character.
const VARIABLE_VALUE: char = '\0';

impl Construct {
    pub fn named(name: &str) -> Option<Self> {
        [Self::Variable, Self::Optional, Self::Repeat].into_iter().find(|mark| mark.name() == name)
    }

    /// The attributes of a frozen element that are variables, each with its variable's name.
    pub fn variable_attributes<'a>(node: Node<'a>) -> impl Iterator<Item = (&'a str, &'a str)> {
        node.attributes()
            .filter_map(|(name, value)| Some((name, value.strip_prefix(VARIABLE_VALUE)?)))
    }

    fn name(self) -> &'static str {
        match self {
            Self::Variable => "$",
            Self::Optional => "?",
            Self::Repeat => "*",
        }
    }
}

impl CommonPattern {
    /// The pattern as a ground hedge, with a [`Construct`] for each variable, optional part and repeat.
    pub fn frozen(&self) -> Hedge {
        let mut builder = Builder::default();
        freeze(&self.items, self.options, &mut builder);
        builder.finish()
    }
}

fn freeze(items: &[Item], options: Options, builder: &mut Builder) {
    for group in items.chunk_by(|one, next| one.repeat == next.repeat) {
        let is_repeat = group.iter().any(|item| item.repeat.is_some());
        marked(is_repeat.then_some(Construct::Repeat), builder, |builder| {
            for item in group {
                let mark = item.optional.then_some(Construct::Optional);
                marked(mark, builder, |builder| freeze_item(item, options, builder));
            }
        });
    }
}

fn marked(mark: Option<Construct>, builder: &mut Builder, content: impl FnOnce(&mut Builder)) {
    let Some(mark) = mark else { return content(builder) };
    builder.open(mark.name(), []);
    content(builder);
    builder.close();
}

fn freeze_item(item: &Item, options: Options, builder: &mut Builder) {
    let freeze_variable = |variable: Option<Variable>, builder: &mut Builder| {
        let name = variable.map(|variable| variable.to_string()).unwrap_or_default();
        marked(Some(Construct::Variable), builder, |builder| builder.text(&name));
    };
    match &item.kind {
        ItemKind::Element(element) => {
            let value = |attribute: &Attribute| match attribute.variable {
                Some(variable) => format!("{VARIABLE_VALUE}{variable}"),
                None => attribute.constant.clone().unwrap_or_default(),
            };
            let values: Vec<_> = element.attributes.iter().map(value).collect();
            let names = element.attributes.iter().map(|attribute| attribute.name.as_str());
            builder.open(&element.name, names.zip(values.iter().map(String::as_str)));
            freeze(&item.children, options, builder);
            builder.close();
        }
        ItemKind::Text(text) => {
            builder.gap(if options.by_character() { Gap::None } else { Gap::Space });
            match &text.affixes {
                _ if text.is_constant() => builder.text(&text.seen),
                Some(affixes) if !affixes.is_empty() => {
                    builder.text(&affixes.label);
                    freeze_variable(text.value, builder);
                    builder.text(&affixes.unit);
                }
                _ => freeze_variable(text.variable, builder),
            }
        }
        ItemKind::Run(variable) => freeze_variable(*variable, builder),
    }
}
