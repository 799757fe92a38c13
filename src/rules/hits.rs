//! Everywhere that one item of a pattern occurs on a page.

use std::{cell::OnceCell, ops::Range as Span};

use rustc_hash::FxHashSet;

use super::{
    Leniency, Rules, brackets, columns,
    fold::Rewritten,
    pattern::{AttributeValue, Condition, PatternItem, Tag},
    search::Needle,
    stream::{Stream, StreamPosition},
};
use crate::{
    hedge::{Hedge, Node},
    when,
};

/// A page, ready to be searched.
pub(super) struct PageIndex<'a> {
    pub stream: Stream<'a>,
    leniency: Leniency,
    /// The page's own text and its respelled text, folded.
    own: OnceCell<Rewritten>,
    respelled: OnceCell<Rewritten>,
    /// The end of each opening bracket, with its closing bracket and where that starts.
    brackets: OnceCell<Vec<(StreamPosition, char, Option<StreamPosition>)>>,
}

impl<'a> PageIndex<'a> {
    pub fn new(hedge: &'a Hedge, rules: &Rules) -> Self {
        let of_ranges = rules.ranges.iter().flat_map(|rule| [&rule.opening, &rule.closing]);
        let of_terms =
            rules.terms.iter().flat_map(|rule| rule.closing.iter().chain([&rule.opening]));
        let mut steps = of_ranges.chain(of_terms).flat_map(|pattern| &pattern.steps);
        let respells = rules.leniency.respells
            && steps.any(
                |step| matches!(&step.item, PatternItem::Text(needle) if sees_respellings(needle)),
            );
        Self {
            stream: Stream::new(hedge, respells),
            leniency: rules.leniency,
            own: OnceCell::new(),
            respelled: OnceCell::new(),
            brackets: OnceCell::new(),
        }
    }

    /// In page order.
    pub fn hits(&self, item: &PatternItem) -> Vec<Span<StreamPosition>> {
        match item {
            PatternItem::Tag(tag) => self.tag_hits(tag),
            PatternItem::Text(needle) => self.text_hits(needle),
            PatternItem::Start | PatternItem::End => Vec::new(),
        }
    }

    fn tag_hits(&self, tag: &Tag) -> Vec<Span<StreamPosition>> {
        let named = self.stream.tags.iter();
        let mut marks: Vec<_> = named
            .filter(|mark| mark.is_end == tag.is_end && mark.node.name() == tag.name)
            .collect();
        for condition in &tag.conditions {
            let is_heading = condition.attribute == "title"
                && matches!(&*tag.name, "td" | "th")
                && !matches!(condition.value, AttributeValue::Any);
            let headed = match is_heading {
                true => columns::cells_under(self.stream.hedge, |heading| {
                    // Headings are often spread out, as in 場　所.
                    let heading = self.leniency.tags.fold(heading).replace('\n', " ");
                    condition.value.admits(&heading)
                        || condition.value.admits(&heading.replace(' ', ""))
                }),
                false => FxHashSet::default(),
            };
            marks.retain(|mark| {
                (headed.contains(&mark.node.id()) || self.has(mark.node, condition))
                    != condition.is_negated
            });
        }
        marks.into_iter().map(|mark| mark.at..mark.at + 1).collect()
    }

    fn has(&self, node: Node<'_>, condition: &Condition) -> bool {
        node.attribute(&condition.attribute).is_some_and(|value| {
            let value = self.leniency.tags.fold(value);
            let is_list = matches!(&*condition.attribute, "class" | "rel");
            condition.value.admits(&value)
                || is_list && value.split_whitespace().any(|word| condition.value.admits(word))
        })
    }

    fn text_hits(&self, needle: &Needle) -> Vec<Span<StreamPosition>> {
        let stream = &self.stream;
        let own =
            || needle.find_in(&self.own().text).into_iter().map(|span| self.own_positions(span));
        if !sees_respellings(needle) {
            return own().collect();
        }
        let folded =
            self.respelled.get_or_init(|| self.leniency.text.rewrite(&stream.respelled.text));
        let spans = needle.find_in(&folded.text).into_iter();
        let mut hits: Vec<_> = spans.map(|span| stream.positions(folded.old_span(span))).collect();
        // Add the hits in the page's own spelling that overlap none of those.
        let is_new = |hit: &Span<StreamPosition>| {
            let next =
                hits.get(hits.partition_point(|other| other.end <= hit.start && other != hit));
            next.is_none_or(|other| other != hit && other.start >= hit.end)
        };
        let more: Vec<_> = own().filter(is_new).collect();
        hits.extend(more);
        hits.sort_by_key(|hit| hit.start);
        hits
    }

    fn own(&self) -> &Rewritten {
        self.own.get_or_init(|| self.leniency.text.rewrite(self.stream.hedge.text()))
    }

    fn own_positions(&self, folded: Span<usize>) -> Span<StreamPosition> {
        self.stream.positions(self.stream.respelled.new_span(self.own().old_span(folded)))
    }

    /// If an opening bracket ends at a position: its closing bracket, and where that starts.
    pub fn bracket_ending(
        &self,
        position: StreamPosition,
    ) -> Option<(char, Option<StreamPosition>)> {
        let all = self.brackets.get_or_init(|| {
            let place = |pair: brackets::BracketPair| {
                let closing = pair.closing.map(|span| self.own_positions(span).start);
                (self.own_positions(pair.opening).end, pair.closer, closing)
            };
            brackets::pairs(&self.own().text).into_iter().map(place).collect()
        });
        let (_, closer, closing) = all[all.binary_search_by_key(&position, |pair| pair.0).ok()?];
        Some((closer, closing))
    }
}

/// Dates are respelled with these characters. Any other delimiter, such as `/\d+/`, is meant for
/// the page as it is written.
fn sees_respellings(needle: &Needle) -> bool {
    needle.source().contains(when::is_in_respellings)
}
