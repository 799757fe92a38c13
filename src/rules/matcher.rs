//! Strings the hits of a pattern's items together, in order, with anything between them.
//!
//! At most one partial match waits at each step of a pattern, and it goes straight to that step's
//! next hit. Nothing is tried twice, so no rule makes the work grow faster than the page.

use std::{cmp::Reverse, ops::Range as Span};

use super::{
    hits::PageIndex,
    pattern::{MatchingPattern, PatternItem},
    search::Needle,
    stream::StreamPosition,
};

pub(super) struct Matcher<'a> {
    index: &'a PageIndex<'a>,
    pattern: &'a MatchingPattern,
    hits: Vec<Vec<Span<StreamPosition>>>,
}

/// A match of a pattern, or of its steps so far.
#[derive(Clone, Debug)]
pub(super) struct Delimiter {
    pub start: StreamPosition,
    /// The hit of its last item.
    pub last: Span<StreamPosition>,
    pub ends_in_text: bool,
    /// The end of the tag whose attribute is the term.
    pub taken: Option<StreamPosition>,
    /// Where the first match began, if this one extends it by a repeat or an optional item.
    pub continues: Option<StreamPosition>,
    /// Elements opened from here on are the match's own, and so are their end tags.
    origin: StreamPosition,
    /// How far it may reach.
    limit: StreamPosition,
}

/// For each step, the partial match that its next hit would make.
type Waiting = Vec<Option<Delimiter>>;

impl Delimiter {
    fn empty(at: StreamPosition, limit: StreamPosition) -> Self {
        Self {
            start: at,
            last: at..at,
            ends_in_text: false,
            taken: None,
            continues: None,
            origin: at,
            limit,
        }
    }

    pub fn end(&self) -> StreamPosition {
        self.last.end
    }
}

impl<'a> Matcher<'a> {
    pub fn new(index: &'a PageIndex<'a>, pattern: &'a MatchingPattern) -> Self {
        Self {
            index,
            pattern,
            hits: pattern.steps.iter().map(|step| index.hits(&step.item)).collect(),
        }
    }

    pub fn starts_with_ordinal(&self) -> bool {
        self.pattern.whole.first.iter().any(|&step| self.item(step).ordinal().is_some())
    }

    /// Every match within the bounds, from the left, each as short as it can be.
    pub fn all(&self, bounds: &Span<StreamPosition>) -> Vec<Delimiter> {
        let nothing = Delimiter::empty(bounds.start, bounds.end);
        let mut found = Vec::from_iter(self.pattern.whole.is_optional.then(|| nothing.clone()));
        let mut waiting: Waiting = vec![None; self.hits.len()];
        // A hit of no width would otherwise be taken for ever.
        let mut floors = vec![bounds.start; self.hits.len()];
        let mut from = bounds.start;
        loop {
            for &step in &self.pattern.whole.first {
                if waiting[step].is_none() {
                    let first = self.advance(&nothing, step, from.max(floors[step]), bounds);
                    waiting[step] = first.map(|first| Delimiter {
                        start: first.last.start,
                        origin: first.last.start,
                        ..first
                    });
                }
            }
            let mut taken = take_earliest(&mut waiting);
            let Some((_, earliest)) = taken.first() else { return found };
            from = from.max(earliest.last.start);
            taken.iter().for_each(|(step, hit)| floors[*step] = hit.last.start + 1);
            let complete = self.complete(&taken).cloned();
            if let Some(complete) = &complete {
                from = complete.end();
                waiting.fill(None);
                taken.retain(|(step, _)| self.pattern.whole.last.contains(step));
                taken.iter_mut().for_each(|(step, hit)| self.confine(*step, hit));
                found.push(complete.clone());
            }
            for (step, so_far) in &taken {
                for &next in &self.pattern.steps[*step].next {
                    if waiting[next].is_none() || !self.is_counted_by(*step, next) {
                        let further = self.advance(so_far, next, floors[next], bounds);
                        waiting[next] = further.map(|further| match complete {
                            Some(_) => Delimiter {
                                start: further.last.start,
                                continues: Some(so_far.origin),
                                ..further
                            },
                            None => further,
                        });
                    }
                }
            }
        }
    }

    /// The first match that follows another.
    pub fn after(&self, opening: &Delimiter, bounds: &Span<StreamPosition>) -> Option<Delimiter> {
        let opening = Delimiter { limit: bounds.end, ..opening.clone() };
        let mut waiting: Waiting = vec![None; self.hits.len()];
        for &step in &self.pattern.whole.first {
            let first = self.advance(&opening, step, 0, bounds);
            waiting[step] = first.map(|first| Delimiter { start: first.last.start, ..first });
        }
        let mut is_reached = vec![false; self.hits.len()];
        loop {
            let taken = take_earliest(&mut waiting);
            if taken.is_empty() {
                return self
                    .pattern
                    .whole
                    .is_optional
                    .then(|| Delimiter::empty(bounds.end, bounds.end));
            }
            if let Some(complete) = self.complete(&taken) {
                return Some(complete.clone());
            }
            for (step, so_far) in &taken {
                for &next in &self.pattern.steps[*step].next {
                    if !std::mem::replace(&mut is_reached[next], true) {
                        waiting[next] = self.advance(so_far, next, 0, bounds);
                    }
                }
            }
        }
    }

    fn item(&self, step: usize) -> &'a PatternItem {
        &self.pattern.steps[step].item
    }

    fn complete<'m>(&self, taken: &'m [(usize, Delimiter)]) -> Option<&'m Delimiter> {
        let complete = taken.iter().filter(|(step, _)| self.pattern.whole.last.contains(step));
        complete.map(|(_, complete)| complete).min_by_key(|complete| Reverse(complete.end()))
    }

    /// In `<TD><TD(2)>` the next cell is counted, whereas in `<TR><TD(2)>` the next row starts
    /// the count again.
    fn is_counted_by(&self, step: usize, next: usize) -> bool {
        let tags = self.item(step).tag().zip(self.item(next).tag());
        tags.is_some_and(|(tag, next)| next.ordinal.is_some() && tag.name == next.name)
    }

    /// A complete match may be extended only within the smallest element that holds it.
    fn confine(&self, step: usize, complete: &mut Delimiter) {
        if self.pattern.steps[step].next.is_empty() {
            return;
        }
        let stream = &self.index.stream;
        let around = stream.open_at(complete.end()).into_iter().flat_map(|node| node.lineage());
        let holder =
            around.map(|node| stream.extent(node)).find(|extent| extent.start <= complete.origin);
        complete.limit = holder.map_or(complete.limit, |extent| extent.end.min(complete.limit));
    }

    /// A match with a step's next hit added, which starts no earlier than `floor`.
    fn advance(
        &self,
        so_far: &Delimiter,
        step: usize,
        floor: StreamPosition,
        bounds: &Span<StreamPosition>,
    ) -> Option<Delimiter> {
        let item = self.item(step);
        let from = so_far.end().max(floor);
        let nth_from = |from: StreamPosition, nth: usize| {
            let hits = &self.hits[step];
            hits.get(hits.partition_point(|hit| hit.start < from) + nth - 1).cloned()
        };
        let hit = match (item, item.ordinal()) {
            (PatternItem::Start, _) => bounds.start..bounds.start,
            (PatternItem::End, _) => bounds.end..bounds.end,
            (_, Some(nth)) => nth_from(so_far.end(), nth)?,
            _ => nth_from(from.max(self.balanced(so_far, item)?), 1)?,
        };
        let is_taken = item.tag().is_some_and(|tag| tag.taken.is_some());
        (from <= hit.start && hit.end <= so_far.limit).then(|| Delimiter {
            taken: if is_taken { Some(hit.end) } else { so_far.taken },
            ends_in_text: matches!(item, PatternItem::Text(_)),
            last: hit,
            ..so_far.clone()
        })
    }

    /// Where to look for an item from, so that an end tag or a bracket closes what the match
    /// opened and not something nested in it. None for a bracket that never closes.
    fn balanced(&self, so_far: &Delimiter, item: &PatternItem) -> Option<StreamPosition> {
        let stream = &self.index.stream;
        match item {
            PatternItem::Tag(tag) if tag.is_end => {
                let open = stream.open_at(so_far.end()).into_iter().flat_map(|node| node.lineage());
                let mut own = open.take_while(|&node| stream.extent(node).start >= so_far.origin);
                Some(
                    own.find(|node| node.name() == tag.name)
                        .map_or(0, |node| stream.extent(node).end - 1),
                )
            }
            PatternItem::Text(Needle::Text(text)) if so_far.ends_in_text => {
                match self.index.bracket_ending(so_far.end()) {
                    Some((closer, closing)) if text.starts_with(closer) => closing,
                    _ => Some(0),
                }
            }
            _ => Some(0),
        }
    }
}

/// The waiting matches whose hits come first, with their steps.
fn take_earliest(waiting: &mut Waiting) -> Vec<(usize, Delimiter)> {
    let earliest = waiting.iter().flatten().map(|waiting| waiting.last.start).min();
    let take = |(step, slot): (usize, &mut Option<Delimiter>)| {
        Some((step, slot.take_if(|waiting| Some(waiting.last.start) == earliest)?))
    };
    waiting.iter_mut().enumerate().filter_map(take).collect()
}
