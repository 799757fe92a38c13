//! Records whose `<div>` is never closed, so that each lies within the one before. They look like
//! a list, and are made one.

use html5ever::local_name;

use super::tree::{Id, ROOT, Tree};

/// Two like elements, one within the other, are as often a layout.
const SHORTEST_LIST: usize = 3;

pub(super) fn unnest(tree: &mut Tree<'_>) {
    let Ok(longest) = usize::try_from(tree.unclosed_divs + 1) else { return };
    if longest < SHORTEST_LIST {
        return;
    }
    let mut is_seen = vec![false; tree.nodes.len()];
    for first in 0..tree.nodes.len() as Id {
        if is_seen[first as usize] || tree.nodes[first as usize].name != local_name!("div") {
            continue;
        }
        let records: Vec<Id> =
            std::iter::successors(Some(first), |&record| next_record(tree, record)).collect();
        records.iter().for_each(|&record| is_seen[record as usize] = true);
        if (SHORTEST_LIST..=longest).contains(&records.len()) {
            records.windows(2).for_each(|pair| close_before(tree, pair[0], pair[1]));
        }
    }
}

fn children(tree: &Tree<'_>, parent: Id) -> impl Iterator<Item = Id> {
    let some = |id: Id| (id != ROOT).then_some(id);
    let first = some(tree.nodes[parent as usize].first_child);
    std::iter::successors(first, move |&child| some(tree.nodes[child as usize].next))
}

/// The child, after some content, that has the record's name and class and begins as it does.
fn next_record(tree: &Tree<'_>, record: Id) -> Option<Id> {
    let layout = |id: Id| {
        let node = &tree.nodes[id as usize];
        let class = tree.attributes(&node.attributes).iter().find(|(name, _)| name == "class");
        let opening = children(tree, id).next().map(|first| &tree.nodes[first as usize].name);
        (&node.name, class.map(|(_, class)| *class), opening)
    };
    let own = layout(record);
    children(tree, record).skip(1).find(|&child| layout(child) == own)
}

/// Moves a child, and those after it, out to follow the record.
fn close_before(tree: &mut Tree<'_>, record: Id, child: Id) {
    let all: Vec<Id> = children(tree, record).collect();
    let (kept, moved) = all.split_at(all.iter().position(|&id| id == child).unwrap_or(0));
    let (Some(&last_kept), Some(&last_moved)) = (kept.last(), moved.last()) else { return };
    let nodes = &mut tree.nodes;
    let parent = nodes[record as usize].parent;
    moved.iter().for_each(|&id| nodes[id as usize].parent = parent);
    nodes[last_kept as usize].next = ROOT;
    nodes[last_moved as usize].next = std::mem::replace(&mut nodes[record as usize].next, child);
}
