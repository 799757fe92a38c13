//! Applies a site's `keep` and `drop` selectors to the tree.

use html5ever::LocalName;

use super::{
    Error, Options, Selector,
    flatten::flatten,
    tree::{BrowserTree, Id, ROOT},
};

pub(super) fn prune(tree: &mut BrowserTree<'_>, options: &Options) -> Result<(), Error> {
    let everything = Options { every_element: true, every_attribute: true, ..Options::default() };
    let mut elements = Vec::new();
    let hedge = flatten(tree, &everything, |id| elements.push(id));
    let places: Vec<_> =
        hedge.nodes().filter(|node| !node.is_text()).map(|node| node.id()).collect();
    let found = |selectors: &[Selector]| -> Vec<Id> {
        let nodes = selectors.iter().flat_map(|selector| selector.find(&hedge));
        nodes.filter_map(|node| Some(elements[places.binary_search(&node.id()).ok()?])).collect()
    };
    let (kept, mut dropped) = (found(&options.keep), found(&options.drop));
    if !options.keep.is_empty() {
        if kept.is_empty() {
            return Err(Error::NothingKept);
        }
        dropped.extend(beside(tree, &kept));
    }
    for id in dropped {
        // It becomes an empty text.
        let node = &mut tree.nodes[id as usize];
        node.name = LocalName::default();
        node.text.clear();
    }
    Ok(())
}

/// The largest subtrees that neither hold a kept element nor lie in one.
fn beside(tree: &BrowserTree<'_>, kept: &[Id]) -> Vec<Id> {
    let nodes = &tree.nodes;
    let (mut is_kept, mut holds_kept) = (vec![false; nodes.len()], vec![false; nodes.len()]);
    for &id in kept {
        is_kept[id as usize] = true;
        let mut id = id as usize;
        while !std::mem::replace(&mut holds_kept[id], true) {
            id = nodes[id].parent as usize;
        }
    }
    let (mut beside, mut holders) = (Vec::new(), vec![ROOT]);
    while let Some(holder) = holders.pop() {
        for child in tree.children(holder) {
            match (is_kept[child as usize], holds_kept[child as usize]) {
                (true, _) => {}
                (false, true) => holders.push(child),
                (false, false) => beside.push(child),
            }
        }
    }
    beside
}
