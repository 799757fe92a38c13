//! Mends a list whose records each leave a `<div>` open. A parser nests each record in the one
//! before, and this makes them siblings again.

use html5ever::local_name;

use super::tree::{BrowserTree, Id, ROOT};

/// Two like elements, one within the other, may well be nested on purpose.
const SHORTEST_LIST: usize = 3;

pub(super) fn unnest(tree: &mut BrowserTree<'_>) {
    let Ok(longest) = usize::try_from(tree.unclosed_divs + 1) else { return };
    if longest < SHORTEST_LIST {
        return;
    }
    let mut is_seen = vec![false; tree.nodes.len()];
    for first in 0..tree.nodes.len() as Id {
        if is_seen[first as usize] || tree.node(first).name != local_name!("div") {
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

/// The child, after some content, that has the record's name and class and begins as it does.
fn next_record(tree: &BrowserTree<'_>, record: Id) -> Option<Id> {
    let layout = |id: Id| {
        let opening = tree.children(id).next().map(|first| &tree.node(first).name);
        (&tree.node(id).name, tree.class(id), opening)
    };
    let own = layout(record);
    tree.children(record).skip(1).find(|&child| layout(child) == own)
}

/// Moves a child, and those after it, out to follow the record.
fn close_before(tree: &mut BrowserTree<'_>, record: Id, child: Id) {
    let all: Vec<Id> = tree.children(record).collect();
    let (kept, moved) = all.split_at(all.iter().position(|&id| id == child).unwrap_or(0));
    let (Some(&last_kept), Some(&last_moved)) = (kept.last(), moved.last()) else { return };
    let nodes = &mut tree.nodes;
    let parent = nodes[record as usize].parent;
    moved.iter().for_each(|&id| nodes[id as usize].parent = parent);
    nodes[last_kept as usize].next = ROOT;
    nodes[last_moved as usize].next = std::mem::replace(&mut nodes[record as usize].next, child);
}
