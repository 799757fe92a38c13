//! The saved form of a pattern: versioned JSON that lists its items in order, each with its depth.
//!
//! A flat list reads well an item to a line, and meets no JSON reader's limit on nesting.

use std::{borrow::Cow, iter::Peekable};

use serde::{Deserialize, Deserializer, Serialize, Serializer, de::Error};

use super::{
    CommonPattern, Options,
    item::{Item, ItemKind},
    symbol::DEEPEST,
};

const VERSION: u32 = 1;

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Saved<'p> {
    hedgerow_pattern: FormatVersion,
    options: Options,
    variables: u32,
    items: Vec<SavedItem<'p>>,
}

/// Comes first, so that a newer file is refused for its version, not for an unknown field.
#[derive(Clone, Copy, Serialize, Deserialize)]
#[serde(try_from = "u32")]
struct FormatVersion(u32);

impl TryFrom<u32> for FormatVersion {
    type Error = String;

    fn try_from(version: u32) -> Result<Self, String> {
        match version {
            VERSION => Ok(Self(version)),
            _ => Err(format!("the pattern has version {version}, and only {VERSION} is known")),
        }
    }
}

/// An item's depth, how often it occurs, and what it is.
#[derive(Serialize, Deserialize)]
struct SavedItem<'p>(usize, Occurs, Cow<'p, ItemKind>);

#[derive(Clone, Copy, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
enum Occurs {
    Once,
    Optional,
    InRepeat(u32),
    OptionalInRepeat(u32),
}

impl CommonPattern {
    /// The saved form as a file for people: an item to a line, indented by depth.
    pub fn to_outline(&self) -> serde_json::Result<String> {
        let Saved { options, variables, items, .. } = self.saved();
        let line = |line: &SavedItem<'_>| {
            serde_json::to_string(line).map(|json| format!("\n{}{json}", " ".repeat(line.0)))
        };
        let lines = items.iter().map(line).collect::<Result<Vec<_>, _>>()?.join(",");
        let options = serde_json::to_string(&options)?;
        Ok(format!(
            "{{\"hedgerow_pattern\":{VERSION},\n\"options\":{options},\n\
             \"variables\":{variables},\n\"items\":[{lines}\n]}}\n"
        ))
    }

    fn saved(&self) -> Saved<'_> {
        let mut items = Vec::with_capacity(self.size);
        flatten(&self.items, 0, &mut items);
        let Self { options, variables, .. } = *self;
        Saved { hedgerow_pattern: FormatVersion(VERSION), options, variables, items }
    }
}

fn flatten<'p>(items: &'p [Item], depth: usize, lines: &mut Vec<SavedItem<'p>>) {
    for item in items {
        let occurs = match (item.repeat, item.optional) {
            (None, false) => Occurs::Once,
            (None, true) => Occurs::Optional,
            (Some(repeat), false) => Occurs::InRepeat(repeat),
            (Some(repeat), true) => Occurs::OptionalInRepeat(repeat),
        };
        lines.push(SavedItem(depth, occurs, Cow::Borrowed(&item.kind)));
        flatten(&item.children, depth + 1, lines);
    }
}

impl Serialize for CommonPattern {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.saved().serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for CommonPattern {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let Saved { options, variables, items, .. } = Saved::deserialize(deserializer)?;
        let size = items.len();
        let mut lines = items.into_iter().enumerate().peekable();
        let items = nest(&mut lines, 0, options);
        match lines.next() {
            Some((index, _)) => Err(Error::custom(format!("item {} is out of place", index + 1))),
            None => Ok(Self { options, items, size, variables }),
        }
    }
}

/// Takes the siblings at one depth, and leaves any line that cannot be one.
fn nest<'p>(
    lines: &mut Peekable<impl Iterator<Item = (usize, SavedItem<'p>)>>,
    depth: usize,
    options: Options,
) -> Vec<Item> {
    let belongs = |(_, SavedItem(at, _, kind)): &(usize, SavedItem<'_>)| {
        // Loose elements make a pattern deeper than any of its samples.
        *at == depth
            && depth <= 3 * DEEPEST
            && !matches!(&**kind, ItemKind::Element(element) if element.name.is_empty())
    };
    let mut items = Vec::new();
    while let Some((id, SavedItem(_, occurs, kind))) = lines.next_if(belongs) {
        let head = kind.head(options);
        let children = if head.is_text() { Vec::new() } else { nest(lines, depth + 1, options) };
        let mut item = Item::new(id, kind.into_owned(), head, children);
        (item.repeat, item.optional) = match occurs {
            Occurs::Once => (None, false),
            Occurs::Optional => (None, true),
            Occurs::InRepeat(repeat) => (Some(repeat), false),
            Occurs::OptionalInRepeat(repeat) => (Some(repeat), true),
        };
        item.summarise(options);
        items.push(item);
    }
    items
}
