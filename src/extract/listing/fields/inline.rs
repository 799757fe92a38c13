//! Cuts a line at the elements in it that stand apart from the words around them.

use super::cutting::{BRACKETS, SEPARATORS};
use crate::{
    extract::listing::{
        survey::{Span, Survey, is_inline},
        vocabulary::{Senses, WORDS},
    },
    hedge::Node,
};

/// An element that opens its line stands apart from this length on. Less may be an initial.
const SHORTEST_OPENING: usize = 8;

struct Line<'s, 'a> {
    survey: &'s Survey<'a>,
    span: &'s Span,
    is_heading: bool,
}

pub(super) fn at_elements(survey: &Survey, span: &Span, is_heading: bool) -> Vec<Span> {
    let nodes = survey.nodes_of(span);
    if nodes.len() == 1 {
        return vec![span.clone()];
    }
    let line = Line { survey, span, is_heading };
    let first = survey.hedge.node(nodes.start);
    let inside = first.lineage().take(6).chain(nodes.map(|id| survey.hedge.node(id)));
    let apart = inside.filter(|&node| line.has_as_part(node) && line.stands_apart(node));
    let mut edges: Vec<usize> =
        apart.flat_map(|node| [node.span().start, node.span().end]).collect();
    edges.extend([span.start, span.end]);
    edges.sort_unstable();
    edges.windows(2).map(|pair| pair[0]..pair[1]).filter(|part| !part.is_empty()).collect()
}

impl<'a> Line<'_, 'a> {
    fn has_as_part(&self, node: Node) -> bool {
        let own = node.span();
        let is_within = self.span.start <= own.start && own.end <= self.span.end;
        !node.is_text() && !own.is_empty() && is_within && own != *self.span
    }

    fn stands_apart(&self, node: Node) -> bool {
        if self.survey.markup(node).has(Senses::LABEL | Senses::SUBTITLE | Senses::HIDDEN) {
            return true;
        }
        if node.name() == "span" && node.attribute("class").is_none() {
            return false;
        }
        let (own, furniture) = (node.span(), WORDS.wholly(node.text(), Senses::FURNITURE));
        let is_opening = own.start == self.span.start && own.len() >= SHORTEST_OPENING;
        let is_set_off = || {
            (furniture.has(Senses::FURNITURE) || !self.is_in_row(&own))
                && self.is_break(own.start)
                && (is_opening || self.is_break(own.end))
        };
        furniture.has(Senses::BADGE | Senses::STATUS)
            || !self.is_heading && (is_set_off() || self.is_stressed_in_sentence(node))
    }

    /// "Join us on 13 March for the **Spring Work Day**."
    fn is_stressed_in_sentence(&self, node: Node) -> bool {
        matches!(node.name(), "b" | "strong")
            && self.survey.slice(self.span).ends_with(['.', '!', '。'])
            && node.text().len() >= SHORTEST_OPENING
            && !node.text().starts_with(char::is_lowercase)
            && self.survey.mentions_in(&node.span()).is_empty()
    }

    fn is_break(&self, at: usize) -> bool {
        let (before, after) = (self.before(at), self.after(at));
        let is_marked = before.trim_end().ends_with(SEPARATORS)
            || after.trim_start().starts_with(SEPARATORS)
            || after.trim_start().starts_with(BRACKETS.map(|pair| pair.0));
        let touches_date = || !self.survey.mentions_in(&(at.saturating_sub(2)..at + 2)).is_empty();
        let is_in_element = |offset| self.survey.node_at(offset).parent().is_some_and(is_inline);
        let parts_elements =
            || is_in_element(at - 1) && is_in_element(at + usize::from(after.starts_with(' ')));
        before.is_empty() || after.is_empty() || is_marked || touches_date() || parts_elements()
    }

    /// Names in a row make one title, though each has its own link.
    fn is_in_row(&self, own: &Span) -> bool {
        let is_link = |at| self.survey.node_at(at).parent().is_some_and(|node| node.name() == "a");
        [", ", " + ", " & ", " / ", "、", ": "].iter().any(|join| {
            self.before(own.start).ends_with(join)
                && is_link(own.start.saturating_sub(join.len() + 1))
                || self.after(own.end).starts_with(join) && is_link(own.end + join.len())
        })
    }

    fn before(&self, at: usize) -> &'a str {
        self.survey.slice(&(self.span.start..at))
    }

    fn after(&self, at: usize) -> &'a str {
        self.survey.slice(&(at..self.span.end))
    }
}
