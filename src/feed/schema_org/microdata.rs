//! Microdata as the JSON-LD that would say the same.

use serde_json::{Map, Value};

use crate::hedge::{Hedge, Node};

/// An event, a part of it, that part's place, and the place's address.
const DEEPEST_ITEM: usize = 4;
/// The properties of which every value is wanted.
const LISTS: [&str; 6] = ["subEvent", "eventSchedule", "location", "offers", "byDay", "exceptDate"];

/// Each item whose type is wanted.
pub(super) fn items(hedge: &Hedge, is_wanted: impl Fn(&str) -> bool) -> Vec<Value> {
    let typed = hedge.nodes().filter(|node| node.attribute("itemtype").is_some_and(&is_wanted));
    // These are read with the event that they are within.
    let is_within = |node: &Node<'_>| {
        matches!(node.attribute("itemprop"), Some("subEvent" | "superEvent"))
            && node
                .lineage()
                .skip(1)
                .any(|outer| outer.attribute("itemtype").is_some_and(&is_wanted))
    };
    typed.filter(|node| !is_within(node)).map(|node| item(node, 1)).collect()
}

fn item(scope: Node<'_>, depth: usize) -> Value {
    let mut members = Map::new();
    members.insert("@type".into(), scope.attribute("itemtype").into());
    let mut pending = vec![scope.children()];
    while let Some(siblings) = pending.last_mut() {
        let Some(node) = siblings.next() else {
            pending.pop();
            continue;
        };
        let is_item = node.attribute("itemscope").or(node.attribute("itemtype")).is_some();
        for name in node.attribute("itemprop").unwrap_or_default().split_whitespace() {
            let content = || match is_item {
                true if depth < DEEPEST_ITEM => item(node, depth + 1),
                _ => value(node, name).into(),
            };
            match members.get_mut(name) {
                Some(Value::Array(list)) => list.push(content()),
                Some(_) => {}
                None if LISTS.contains(&name) => {
                    drop(members.insert(name.into(), vec![content()].into()))
                }
                None => drop(members.insert(name.into(), content())),
            }
        }
        if !is_item {
            pending.push(node.children());
        }
    }
    members.into()
}

fn value<'a>(node: Node<'a>, property: &str) -> &'a str {
    // Pages put `name` on a link and mean its text.
    let link = || node.attribute("href").or(node.attribute("src")).filter(|_| property != "name");
    node.attribute("content").or(node.attribute("datetime")).or_else(link).unwrap_or(node.text())
}
