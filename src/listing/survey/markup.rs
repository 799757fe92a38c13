//! What markup says of a text: its prominence, its classes and its region of the page.

use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::{xxh3_64, xxh3_64_with_seed};

use super::{Survey, width_of};
use crate::{
    hedge::{Hedge, Node},
    listing::{
        model::Grams,
        vocabulary::{MARKUP, Senses, WORDS},
    },
};

/// Longer text is no heading, whatever its markup.
const LONGEST_HEADING: usize = 160;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(in crate::listing) enum Prominence {
    Plain,
    /// Wholly bold, a table's heading, or marked up as a title.
    Bold,
    /// From 1 for `<h6>` to 6 for `<h1>`.
    Heading(u8),
}

impl Prominence {
    pub fn rank(self) -> u8 {
        match self {
            Self::Plain => 0,
            Self::Bold => 1,
            Self::Heading(level) => 1 + level,
        }
    }
}

impl<'a> Survey<'a> {
    pub fn prominence(&self, line: usize) -> Prominence {
        let line = &self.lines[line];
        *line.prominence.get_or_init(|| {
            if let Some(level) = line.node.lineage().take(6).find_map(heading_level) {
                return Prominence::Heading(level);
            }
            let stands_out = |node: Node<'a>| {
                let mut holders = node.lineage().skip(1).take_while(|holder| {
                    holder.text().len() <= line.span.len() + 2 * LONGEST_HEADING
                });
                holders.any(|holder| {
                    is_bold(holder)
                        || (holder.span() == line.span
                            && self.markup(holder).has(Senses::TITLE_LABEL | Senses::HEADER))
                })
            };
            let text = self.slice(&line.span);
            let last = || self.node_at(line.span.end.saturating_sub(1));
            let is_badge = |node: Node| {
                WORDS.wholly(node.text(), Senses::BADGE | Senses::STATUS) != Senses::NONE
            };
            // A badge after a bold title is seldom bold itself.
            let ends_so = |last: Node<'a>| {
                stands_out(last)
                    || is_badge(last)
                        && stands_out(self.node_at(last.span().start.saturating_sub(1)))
            };
            let is_bold = text.len() <= 2 * LONGEST_HEADING
                && width_of(text) <= LONGEST_HEADING
                && stands_out(line.node)
                && ends_so(last());
            if is_bold { Prominence::Bold } else { Prominence::Plain }
        })
    }

    /// What an element's name and its own attributes say of it.
    pub fn markup(&self, node: Node<'_>) -> Senses {
        let known = &self.markup[node.id()];
        let senses = known.get().unwrap_or_else(|| {
            let by_name = match node.name() {
                "nav" => Senses::NAVIGATION,
                "aside" => Senses::ASIDE,
                "footer" => Senses::FOOTER,
                "address" => Senses::PLACE_LABEL,
                "button" => Senses::OTHER_LABEL,
                _ => Senses::NONE,
            };
            node.attributes().fold(by_name, |senses, (name, value)| match name {
                "class" | "id" | "role" | "itemprop" => senses | self.senses_of_class(value),
                _ => senses,
            })
        });
        known.set(Some(senses));
        senses
    }

    fn senses_of_class(&self, class: &str) -> Senses {
        let mut known = self.classes.borrow_mut();
        *known.entry(xxh3_64(class.as_bytes())).or_insert_with(|| {
            // Of "section-subheading article-title", the last class of the kind decides: it is a title.
            let names_title = |class: &str| {
                let senses = MARKUP.senses(class);
                class.contains(['-', '_'])
                    && senses.within(Senses::TITLE_LABEL | Senses::SUBTITLE) == Senses::TITLE_LABEL
            };
            match MARKUP.senses(class) {
                senses
                    if senses.has(Senses::SUBTITLE)
                        && class
                            .split(' ')
                            .rfind(|it| {
                                MARKUP.senses(it).has(Senses::TITLE_LABEL | Senses::SUBTITLE)
                            })
                            .is_some_and(names_title) =>
                {
                    senses.without(Senses::SUBTITLE)
                }
                senses => senses,
            }
        })
    }

    /// The markup of the elements around a node that hold at most some bytes of text.
    pub fn markup_around(&self, node: Node<'_>, bytes: usize) -> Senses {
        let around = node.lineage().take_while(|node| node.text().len() <= bytes);
        around.fold(Senses::NONE, |senses, node| senses | self.markup(node))
    }

    /// The part of the page that a node lies in. A wrapper's classes describe the whole layout
    /// ("has-sidebar"), so an element that holds the page's heading or most of its text is none.
    pub fn region(&self, node: Node<'_>) -> Senses {
        let holds_heading =
            |node: &Node| self.page_headings.iter().any(|id| node.subtree().contains(id));
        let is_part = |node: &Node| {
            node.name() == "nav" || node.text().len() * 2 < self.text.len() && !holds_heading(node)
        };
        // Tabs and accordions are often classed as menus, but a real menu is made of links.
        let is_link = node.lineage().take(5).any(|node| matches!(node.name(), "a" | "button"));
        let senses = |part: Node| match is_link || part.name() == "nav" {
            true => self.markup(part),
            false => self.markup(part).without(Senses::NAVIGATION),
        };
        let parts = node.lineage().take_while(|node| node.name() != "main").filter(is_part);
        parts.fold(Senses::NONE, |found, part| found | senses(part))
    }

    /// A hash of the names of the blocks from the root down to a node.
    pub fn path(&self, node: Node<'_>) -> u64 {
        self.paths[node.id()]
    }

    /// The same for lines that are styled alike.
    pub fn style(&self, line: usize) -> u64 {
        let node = self.lines[line].node;
        let block = node.lineage().find(|node| !is_inline(*node));
        let class = block.and_then(class_of).unwrap_or_default();
        xxh3_64_with_seed(
            class.as_bytes(),
            self.path(node) ^ u64::from(self.prominence(line).rank()),
        )
    }

    /// The names and classes of the elements around a node, up to so many. The nearest count twice.
    pub fn markup_grams(&self, node: Node<'_>, levels: usize) -> Grams {
        let mut grams = Grams::with_capacity(8 * levels);
        for (level, holder) in node.lineage().skip(1).take(levels).enumerate() {
            let names = holder
                .attributes()
                .filter(|(name, _)| matches!(*name, "class" | "id" | "itemprop"));
            for words in names.map(|(_, value)| value).chain([holder.name()]) {
                grams.add_words(0, words);
                if level < 2 {
                    grams.add_words(1, words);
                }
            }
        }
        grams
    }

    pub fn heading_grams(&self, line: usize) -> Grams {
        let mut grams = Grams::default();
        self.outline()
            .above(self, line)
            .take(2)
            .for_each(|line| grams.add_characters(0, self.line_text(line)));
        grams
    }
}

pub(super) fn paths(hedge: &Hedge) -> Vec<u64> {
    let mut paths: Vec<u64> = Vec::with_capacity(hedge.len());
    for node in hedge.nodes() {
        let outer = node.parent().map_or(0, |parent| paths[parent.id()]);
        paths.push(match node.name() {
            _ if is_inline(node) => outer,
            "th" => xxh3_64_with_seed(b"td", outer),
            name => xxh3_64_with_seed(name.as_bytes(), outer),
        });
    }
    paths
}

pub(in crate::listing) fn is_struck(node: Node<'_>) -> bool {
    let is_styled_so =
        |node: Node| node.attribute("style").is_some_and(|style| style.contains("line-through"));
    node.lineage()
        .take(6)
        .any(|node| matches!(node.name(), "s" | "del" | "strike") || is_styled_so(node))
}

pub(in crate::listing) fn is_inline(node: Node<'_>) -> bool {
    matches!(
        node.name(),
        "" | "a" | "b" | "strong" | "span" | "time" | "s" | "del" | "strike" | "abbr" | "label"
    ) || matches!(node.name(), "em" | "i" | "cite" | "small" | "mark")
}

/// An element's first class, less any number or stripe that tells it from its like.
pub(in crate::listing) fn class_of(node: Node<'_>) -> Option<&str> {
    let is_position = |class: &str| matches!(class, "odd" | "even" | "first" | "last" | "alt");
    let class = node.attribute("class")?.split(' ').find(|class| !is_position(class))?;
    class.split(|c: char| c.is_ascii_digit()).next()
}

fn is_bold(node: Node<'_>) -> bool {
    matches!(node.name(), "b" | "strong" | "th" | "dt" | "caption" | "summary" | "legend")
}

fn heading_level(node: Node<'_>) -> Option<u8> {
    match node.name().as_bytes() {
        [b'h', digit @ b'1'..=b'6'] => Some(b'7' - digit),
        _ => None,
    }
}

/// The link that a text is part of.
pub(in crate::listing) fn link_around(node: Node<'_>) -> Option<Node<'_>> {
    node.lineage().take(5).find(|node| node.name() == "a" && node.attribute("href").is_some())
}

/// For each node, its largest ancestor that holds neither of its neighbours.
pub(super) fn items<'a>(nodes: &[Node<'a>]) -> Vec<Node<'a>> {
    let item = |(index, &node): (usize, &Node<'a>)| {
        let neighbours = [index.checked_sub(1), Some(index + 1)].map(|at| nodes.get(at?).copied());
        let is_own =
            |holder: &Node| !neighbours.iter().flatten().any(|&other| holder.contains(other));
        node.lineage().take_while(is_own).last().unwrap_or(node)
    };
    nodes.iter().enumerate().map(item).collect()
}

/// A link to another page.
pub(in crate::listing) fn leads_somewhere(node: &Node) -> bool {
    let stays = |href: &str| {
        ["#", "javascript:", "mailto:", "tel:"].iter().any(|start| href.starts_with(start))
    };
    node.attribute("href").is_some_and(|href| !href.is_empty() && !stays(href))
}
