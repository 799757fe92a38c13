//! Copies what a reader would see of a browser's tree into a hedge.

use std::borrow::Cow;

use html5ever::local_name;

use super::{
    Options,
    head::decoded,
    tags::{self, TagRole, any_of},
    tree::{BrowserTree, Id, ROOT, TreeNode},
};
use crate::hedge::{Builder, Gap, Hedge};

/// `kept` is told of each element that the hedge gets, in order.
pub(super) fn flatten(
    tree: &BrowserTree<'_>,
    options: &Options,
    mut kept: impl FnMut(Id),
) -> Hedge {
    let mut flattener = Flattener {
        tree,
        options,
        hedge: Builder::with_capacity(tree.nodes.len()),
        values: Vec::new(),
        just_closed: None,
        after_bare_span: false,
        preformatted: 0,
    };
    let mut open: Vec<(Id, Treatment)> = Vec::new();
    let mut id = tree.node(ROOT).first_child;
    loop {
        if id == ROOT {
            let Some((parent, treatment)) = open.pop() else { return flattener.hedge.finish() };
            flattener.close(parent, treatment);
            id = tree.node(parent).next;
            continue;
        }
        let node = tree.node(id);
        if node.name.is_empty() {
            flattener.text(&node.text);
            id = node.next;
        } else {
            let treatment = flattener.treatment(node);
            flattener.open(node, treatment);
            if treatment.is_kept {
                kept(id);
            }
            open.push((id, treatment));
            id = if treatment.role == TagRole::Unread { ROOT } else { node.first_child };
        }
    }
}

#[derive(Clone, Copy)]
struct Treatment {
    role: TagRole,
    is_kept: bool,
}

struct Flattener<'a> {
    tree: &'a BrowserTree<'a>,
    options: &'a Options,
    hedge: Builder,
    /// Room for one element's decoded attributes.
    values: Vec<(&'a str, Cow<'a, str>)>,
    /// The inline element that has ended since the last text.
    just_closed: Option<&'a TreeNode>,
    after_bare_span: bool,
    /// How many open elements keep their line breaks.
    preformatted: usize,
}

impl<'a> Flattener<'a> {
    fn treatment(&self, node: &TreeNode) -> Treatment {
        let attributes = self.tree.attributes(&node.attributes);
        let is_marked = || attributes.iter().any(|(name, value)| tags::is_meaningful(name, value));
        let is_named = || {
            attributes.iter().any(|(name, _)| matches!(&**name, "class" | "itemprop" | "itemscope"))
        };
        let is_asked_for = self.options.keeps(&node.name);
        let role = match tags::role(&node.name) {
            TagRole::Unread if is_asked_for => TagRole::Block,
            TagRole::Inline if node.name == local_name!("span") && !is_marked() => {
                TagRole::Presentational
            }
            TagRole::Inline if self.repeats_parent(node) => TagRole::Presentational,
            TagRole::Presentational if is_named() => TagRole::Inline,
            role => role,
        };
        let has_meaning = matches!(role, TagRole::Block | TagRole::Inline)
            && !matches!(node.name, any_of!("html" "center"));
        let is_kept = has_meaning || is_asked_for || self.options.every_element;
        Treatment { role, is_kept: is_kept && !self.options.unwraps(&node.name) }
    }

    /// Site builders nest identical spans dozens deep, one for each edit of a text's style.
    fn repeats_parent(&self, node: &TreeNode) -> bool {
        let parent = self.tree.node(node.parent);
        let is_only_child =
            || node.next == ROOT && std::ptr::eq(node, self.tree.node(parent.first_child));
        node.name == local_name!("span")
            && parent.name == node.name
            && is_only_child()
            && self.tree.attributes(&node.attributes) == self.tree.attributes(&parent.attributes)
    }

    /// Links of one class in a row, each made of several parts, are cards. A style sheet shows them
    /// as blocks, so each gets a line of its own.
    fn is_card_before_card(&self, id: Id) -> bool {
        let tree = self.tree;
        let shows =
            |&id: &Id| !tree.node(id).name.is_empty() || !tree.node(id).text.trim().is_empty();
        let class = |id: Id| tree.class(id)?.split_ascii_whitespace().next();
        let is_card = |id: Id| {
            let parts = tree.children(id).filter(shows).take(2);
            tree.node(id).name == local_name!("a") && parts.filter_map(class).count() == 2
        };
        let next = || tree.siblings_from(id).skip(1).find(shows);
        is_card(id) && next().is_some_and(|next| is_card(next) && class(next) == class(id))
    }

    /// A span with no attributes, around more than one letter. Two of them in a row are separate
    /// words, which a style sheet spaces out.
    fn is_bare_span(&self, node: &TreeNode) -> bool {
        node.name == local_name!("span")
            && node.attributes.is_empty()
            && self.tree.node(node.first_child).text.chars().nth(1).is_some()
    }

    /// Its text starts with a capital and a small letter, and so goes on from no other word.
    fn opens_with_name(&self, node: &TreeNode) -> bool {
        let mut letters = self.tree.node(node.first_child).text.chars();
        letters.next().is_some_and(char::is_uppercase)
            && letters.next().is_some_and(char::is_lowercase)
    }

    fn open(&mut self, node: &'a TreeNode, Treatment { role, is_kept }: Treatment) {
        match role {
            TagRole::Block => self.hedge.gap(Gap::Line),
            _ if self.after_bare_span && self.opens_with_name(node) => self.hedge.gap(Gap::Space),
            // Style sheets put space between inline neighbours. Two bold or struck-out ones are
            // more often one word that an editor has split.
            TagRole::Inline if is_kept => {
                let continues = |last: &TreeNode| {
                    last.name == node.name && matches!(node.name, any_of!("b" "strong" "s"))
                };
                if self.just_closed.is_some_and(|last| !continues(last)) {
                    self.hedge.gap(Gap::Space);
                }
            }
            _ if (self.after_bare_span || self.just_closed.is_some())
                && self.is_bare_span(node) =>
            {
                self.hedge.gap(Gap::Space)
            }
            _ => {}
        }
        self.preformatted += usize::from(is_preformatted(node));
        if is_kept {
            // For `keep` and `drop` the tree has every attribute. Otherwise it has only those wanted.
            let are_all_wanted = self.options.every_attribute || !self.options.prunes();
            let attributes = self
                .tree
                .attributes(&node.attributes)
                .iter()
                .filter(|(name, value)| are_all_wanted || tags::is_meaningful(name, value));
            self.values.clear();
            self.values.extend(attributes.map(|(name, value)| (&**name, decoded(value))));
            self.hedge.open(&node.name, self.values.iter().map(|(name, value)| (*name, &**value)));
        }
    }

    fn close(&mut self, id: Id, Treatment { role, is_kept }: Treatment) {
        let node = self.tree.node(id);
        if is_kept {
            self.hedge.close();
        }
        self.preformatted -= usize::from(is_preformatted(node));
        match role {
            TagRole::Block => self.hedge.gap(Gap::Line),
            TagRole::Inline if self.is_card_before_card(id) => self.hedge.gap(Gap::Line),
            TagRole::Inline if is_kept => self.just_closed = Some(node),
            _ => self.after_bare_span = self.is_bare_span(node),
        }
    }

    /// Adds text, with each run of white space as a gap.
    fn text(&mut self, text: &str) {
        let bytes = text.as_bytes();
        let (mut start, mut at) = (0, 0);
        while let Some(&byte) = bytes.get(at) {
            let is_between_words = || {
                byte == b' '
                    && at > start
                    && bytes.get(at + 1).is_some_and(|next| !may_be_blank(*next))
            };
            let character =
                (may_be_blank(byte) && !is_between_words()).then(|| text[at..].chars().next());
            let Some(blank) = character.flatten().filter(|character| is_blank(*character)) else {
                at += 1;
                continue;
            };
            self.words(&text[start..at]);
            self.hedge.gap(match blank {
                '\n' if self.preformatted > 0 => Gap::Line,
                _ if blank.is_whitespace() => Gap::Space,
                _ => Gap::None,
            });
            at += blank.len_utf8();
            if blank.is_ascii_whitespace() {
                at += bytes[at..].iter().take_while(|byte| matches!(byte, b' ' | b'\t')).count();
            }
            start = at;
        }
        self.words(&text[start..]);
    }

    fn words(&mut self, words: &str) {
        if !words.is_empty() {
            self.hedge.text(words);
            self.just_closed = None;
            self.after_bare_span = false;
        }
    }
}

fn is_preformatted(node: &TreeNode) -> bool {
    matches!(node.name, any_of!("pre" "listing" "plaintext" "xmp"))
}

/// White space, controls, soft hyphens, and marks of no width that join nothing.
pub(super) fn is_blank(character: char) -> bool {
    character <= ' '
        || character >= '\u{7f}'
            && (character.is_whitespace()
                || matches!(
                    character,
                    '\u{7f}'
                        ..='\u{9f}'
                            | '\u{ad}'
                            | '\u{200b}'
                            | '\u{200e}'
                            | '\u{200f}'
                            | '\u{2060}'
                            | '\u{feff}'
                ))
}

/// Whether a byte can begin a blank character.
fn may_be_blank(byte: u8) -> bool {
    byte <= b' ' || matches!(byte, 0x7f | 0xc2 | 0xe1..=0xe3 | 0xef)
}
