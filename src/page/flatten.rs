//! Copies what a reader would see of a browser's tree into a hedge.

use std::borrow::Cow;

use html5ever::local_name;

use super::{
    Options,
    head::decoded,
    tags::{self, Kind, any_of},
    tree::{Id, Node, ROOT, Tree},
};
use crate::hedge::{Builder, Gap, Hedge};

/// `kept` is told of each element that the hedge gets, in order.
pub(super) fn flatten(tree: &Tree<'_>, options: &Options, mut kept: impl FnMut(Id)) -> Hedge {
    let mut writer = Writer {
        tree,
        options,
        hedge: Builder::with_capacity(tree.nodes.len()),
        values: Vec::new(),
        just_closed: None,
        after_bare_span: false,
        preformatted: 0,
    };
    let mut open: Vec<(&Node, Treatment)> = Vec::new();
    let mut id = tree.nodes[ROOT as usize].first_child;
    loop {
        if id == ROOT {
            let Some((node, treatment)) = open.pop() else { return writer.hedge.finish() };
            writer.close(node, treatment);
            id = node.next;
            continue;
        }
        let node = &tree.nodes[id as usize];
        if node.name.is_empty() {
            writer.text(&node.text);
            id = node.next;
        } else {
            let treatment = writer.treatment(node);
            writer.open(node, treatment);
            if treatment.is_kept {
                kept(id);
            }
            open.push((node, treatment));
            id = if treatment.kind == Kind::Unread { ROOT } else { node.first_child };
        }
    }
}

#[derive(Clone, Copy)]
struct Treatment {
    kind: Kind,
    is_kept: bool,
}

struct Writer<'a> {
    tree: &'a Tree<'a>,
    options: &'a Options,
    hedge: Builder,
    /// Room for one element's decoded attributes.
    values: Vec<(&'a str, Cow<'a, str>)>,
    /// The inline element that has ended since the last text.
    just_closed: Option<&'a Node>,
    after_bare_span: bool,
    /// How many open elements keep their line breaks.
    preformatted: usize,
}

impl<'a> Writer<'a> {
    fn treatment(&self, node: &Node) -> Treatment {
        let attributes = self.tree.attributes(&node.attributes);
        let is_marked = || {
            attributes
                .iter()
                .any(|(name, value)| tags::is_telling(name) || tags::strikes_out(name, value))
        };
        let is_named = || {
            attributes.iter().any(|(name, _)| matches!(&**name, "class" | "itemprop" | "itemscope"))
        };
        let is_asked_for = self.options.keeps(&node.name);
        let kind = match tags::kind(&node.name) {
            Kind::Unread if is_asked_for => Kind::Block,
            Kind::Inline if node.name == local_name!("span") && !is_marked() => {
                Kind::Presentational
            }
            Kind::Inline if self.repeats_parent(node) => Kind::Presentational,
            Kind::Presentational if is_named() => Kind::Inline,
            kind => kind,
        };
        let is_telling = matches!(kind, Kind::Block | Kind::Inline)
            && !matches!(node.name, any_of!("html" "center"));
        let is_kept = is_telling || is_asked_for || self.options.every_element;
        Treatment { kind, is_kept: is_kept && !self.options.unwraps(&node.name) }
    }

    /// Site builders nest like spans dozens deep, one for each edit of a text's style.
    fn repeats_parent(&self, node: &Node) -> bool {
        let parent = &self.tree.nodes[node.parent as usize];
        let is_only_child = || {
            node.next == ROOT && std::ptr::eq(node, &self.tree.nodes[parent.first_child as usize])
        };
        node.name == local_name!("span")
            && parent.name == node.name
            && is_only_child()
            && self.tree.attributes(&node.attributes) == self.tree.attributes(&parent.attributes)
    }

    /// Like links in a row, each made of several parts, are cards that a style sheet sets as blocks.
    fn is_card_before_card(&self, node: &Node) -> bool {
        let nodes = &self.tree.nodes;
        let from = |first: Id| {
            let some = |id: Id| (id != ROOT).then(|| &nodes[id as usize]);
            let all = std::iter::successors(some(first), move |node| some(node.next));
            all.filter(|node| !node.name.is_empty() || !node.text.trim().is_empty())
        };
        let class = |node: &Node| {
            let mut attributes = self.tree.attributes(&node.attributes).iter();
            attributes.find(|(name, _)| name == "class")?.1.split_ascii_whitespace().next()
        };
        let is_card = |node: &Node| {
            node.name == local_name!("a")
                && from(node.first_child).take(2).filter(|part| class(part).is_some()).count() == 2
        };
        is_card(node)
            && from(node.next)
                .next()
                .is_some_and(|next| is_card(next) && class(next) == class(node))
    }

    /// A span with no attributes around more than a letter, which only a style sheet sets apart.
    fn is_bare_span(&self, node: &Node) -> bool {
        node.name == local_name!("span")
            && node.attributes.is_empty()
            && self.tree.nodes[node.first_child as usize].text.chars().nth(1).is_some()
    }

    fn open(&mut self, node: &'a Node, Treatment { kind, is_kept }: Treatment) {
        match kind {
            Kind::Block => self.hedge.gap(Gap::Line),
            // Style sheets set such neighbours apart, unless an editor has split one bold word.
            Kind::Inline if is_kept => {
                let continues = |last: &Node| {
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
            let are_sifted = self.options.every_attribute || !self.options.prunes();
            let attributes =
                self.tree.attributes(&node.attributes).iter().filter(|(name, value)| {
                    are_sifted || tags::is_telling(name) || tags::strikes_out(name, value)
                });
            self.values.clear();
            self.values.extend(attributes.map(|(name, value)| (&**name, decoded(value))));
            self.hedge.open(&node.name, self.values.iter().map(|(name, value)| (*name, &**value)));
        }
    }

    fn close(&mut self, node: &'a Node, Treatment { kind, is_kept }: Treatment) {
        if is_kept {
            self.hedge.close();
        }
        self.preformatted -= usize::from(is_preformatted(node));
        match kind {
            Kind::Block => self.hedge.gap(Gap::Line),
            Kind::Inline if self.is_card_before_card(node) => self.hedge.gap(Gap::Line),
            Kind::Inline if is_kept => self.just_closed = Some(node),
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

fn is_preformatted(node: &Node) -> bool {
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
