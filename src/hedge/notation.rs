//! Prints a pattern in the paper's notation, as in `tr(td(Price) td(X1))`.
//!
//! The extensions are `part?`, `{round}*`, `a[href=X1](…)`, `a?(…)` for an element whose content
//! may stand without it, and `X1=…` for a variable that holds the whole of what follows.

use std::fmt::{self, Display, Formatter};

use super::{
    CommonPattern, Options, Variable,
    item::{Attribute, Element, Item, ItemKind, Text},
};

impl Display for CommonPattern {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        write_siblings(f, &self.items, self.options)
    }
}

fn write_siblings(f: &mut Formatter<'_>, items: &[Item], options: Options) -> fmt::Result {
    for (index, item) in items.iter().enumerate() {
        let previous = items[..index].last();
        let continues_text = |previous: &Item| {
            options.by_character() && previous.text().is_some() && item.text().is_some()
        };
        let bounds_repeat = |neighbour: Option<&Item>| {
            item.repeat.is_some() && neighbour.is_none_or(|other| other.repeat != item.repeat)
        };
        write_if(f, previous.is_some_and(|previous| !continues_text(previous)), " ")?;
        write_if(f, bounds_repeat(previous), "{")?;
        match &item.kind {
            ItemKind::Element(element) => write_element(f, element, &item.children, options)?,
            ItemKind::Text(text) => write_text(f, text)?,
            ItemKind::Run(variable) => write_variable(f, *variable, "")?,
        }
        write_if(f, item.optional, "?")?;
        write_if(f, bounds_repeat(items.get(index + 1)), "}*")?;
    }
    Ok(())
}

fn write_element(
    f: &mut Formatter<'_>,
    element: &Element,
    children: &[Item],
    options: Options,
) -> fmt::Result {
    write_variable(f, element.whole, "=")?;
    f.write_str(&element.name)?;
    for Attribute { name, variable, .. } in &element.attributes {
        variable.map_or(Ok(()), |variable| write!(f, "[{name}={variable}]"))?;
    }
    f.write_str(if element.loose { "?(" } else { "(" })?;
    write_siblings(f, children, options)?;
    f.write_str(")")
}

fn write_text(f: &mut Formatter<'_>, text: &Text) -> fmt::Result {
    match (&text.affixes, text.value) {
        _ if text.is_constant() => f.write_str(&text.seen),
        (Some(affixes), Some(value)) => {
            write_variable(f, text.variable, "=")?;
            write!(f, "\"{}", affixes.label)?;
            write_variable(f, text.with_unit, "=")?;
            write!(f, "{value}{}\"", affixes.unit)
        }
        _ => write_variable(f, text.variable, ""),
    }
}

fn write_variable(f: &mut Formatter<'_>, variable: Option<Variable>, after: &str) -> fmt::Result {
    variable.map_or(Ok(()), |variable| write!(f, "{variable}{after}"))
}

fn write_if(f: &mut Formatter<'_>, condition: bool, text: &str) -> fmt::Result {
    if condition { f.write_str(text) } else { Ok(()) }
}
