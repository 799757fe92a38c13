//! Hedges made ready for alignment: siblings side by side, each with its summary.

use std::ops::Range;

use super::{Node, Options, head::Head, summary::Summary};

/// An element nested deeper than this counts as one text, which bounds all recursion.
pub(super) const DEEPEST: usize = 120;

/// The attributes that hold data. The rest say how a thing is shown. Of one that is written twice,
/// the first counts, as in a browser.
pub(super) fn value_attributes<'a>(node: Node<'a>) -> impl Iterator<Item = (&'a str, &'a str)> {
    let mut unseen = ["href", "src", "datetime", "content", "title", "alt"].map(Some);
    node.attributes().filter(move |(name, _)| {
        unseen.iter_mut().any(|wanted| wanted.take_if(|wanted| wanted == name).is_some())
    })
}

pub(super) fn class_and_id(node: Node<'_>) -> (&str, &str) {
    (node.attribute("class").unwrap_or_default(), node.attribute("id").unwrap_or_default())
}

pub(super) type SymbolId = usize;

/// An element, a text, or under types A and B a character.
pub(super) struct Symbol<'a> {
    pub id: SymbolId,
    pub node: Node<'a>,
    pub span: Range<usize>,
    pub head: Head,
    pub summary: Summary,
    pub is_first_sibling: bool,
    children: Range<SymbolId>,
}

impl<'a> Symbol<'a> {
    pub fn text(&self) -> &'a str {
        &self.node.hedge().text()[self.span.clone()]
    }
}

pub(super) struct Symbols<'a> {
    all: Vec<Symbol<'a>>,
    options: Options,
}

impl<'a> Symbols<'a> {
    pub fn with_capacity(nodes: usize, options: Options) -> Self {
        Self { all: Vec::with_capacity(nodes), options }
    }

    pub fn get(&self, id: SymbolId) -> &Symbol<'a> {
        &self.all[id]
    }

    pub fn run(&self, ids: Range<SymbolId>) -> &[Symbol<'a>] {
        &self.all[ids]
    }

    pub fn children(&self, symbol: &Symbol<'_>) -> &[Symbol<'a>] {
        self.run(symbol.children.clone())
    }

    pub fn add(&mut self, roots: impl Iterator<Item = Node<'a>>) -> Range<SymbolId> {
        self.add_siblings(roots, 0)
    }

    fn add_siblings(
        &mut self,
        nodes: impl Iterator<Item = Node<'a>>,
        depth: usize,
    ) -> Range<SymbolId> {
        let first = self.all.len();
        for node in nodes {
            if node.is_text() || depth == DEEPEST {
                self.add_text(node);
            } else {
                self.push(node, node.span(), self.head_of_element(node));
            }
        }
        let siblings = first..self.all.len();
        for id in siblings.clone() {
            self.all[id].is_first_sibling = id == first;
            let Symbol { node, head, mut summary, .. } = self.all[id];
            if !head.is_text() {
                let children = self.add_siblings(node.children(), depth + 1);
                for child in self.run(children.clone()) {
                    summary.add_child(&child.summary, children.len() == 1);
                }
                (self.all[id].summary, self.all[id].children) = (summary, children);
            }
        }
        siblings
    }

    fn head_of_element(&self, node: Node<'_>) -> Head {
        if !self.options.is_extended() {
            return Head::of_element(node.name(), "", "", std::iter::empty());
        }
        let (class, id) = class_and_id(node);
        Head::of_element(node.name(), class, id, value_attributes(node))
    }

    fn add_text(&mut self, node: Node<'a>) {
        if !self.options.by_character() {
            return self.push(node, node.span(), Head::of_text(node.text(), self.options));
        }
        for (at, character) in node.text().match_indices(|_| true) {
            let start = node.span().start + at;
            self.push(node, start..start + character.len(), Head::of_text(character, self.options));
        }
    }

    fn push(&mut self, node: Node<'a>, span: Range<usize>, head: Head) {
        let summary = Summary::of(&head, self.options);
        let (id, is_first_sibling) = (self.all.len(), false);
        self.all.push(Symbol { id, node, span, head, summary, is_first_sibling, children: 0..0 });
    }
}
