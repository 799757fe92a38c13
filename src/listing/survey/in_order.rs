//! A page's lines or mentions, to be looked up by their place in its text.

use std::ops::{Deref, Range};

use super::{Line, Span};
use crate::{hedge::OffsetIndex, when::Mention};

pub(in crate::listing) trait Placed {
    fn span(&self) -> &Span;
}

impl Placed for Line<'_> {
    fn span(&self) -> &Span {
        &self.span
    }
}

impl Placed for Mention {
    fn span(&self) -> &Span {
        &self.span
    }
}

/// Items in page order, none of which overlaps another.
pub(in crate::listing) struct InOrder<T> {
    items: Vec<T>,
    index: OffsetIndex,
}

impl<T: Placed> InOrder<T> {
    pub fn new(items: Vec<T>) -> Self {
        Self { index: OffsetIndex::of(&items, |item| item.span().start), items }
    }

    /// How many start before an offset.
    pub fn count_before(&self, offset: usize) -> usize {
        self.index.count_before(&self.items, |item| item.span().start, offset)
    }

    /// The indices of those that a span touches.
    pub fn touched_by(&self, span: &Span) -> Range<usize> {
        let before = self.count_before(span.start);
        let reaches_in = self.items[..before].last().is_some_and(|it| it.span().end > span.start);
        let first = before - usize::from(reaches_in);
        first..self.count_before(span.end).max(first)
    }

    pub fn retain(&mut self, keep: impl FnMut(&T) -> bool) {
        let count = self.items.len();
        self.items.retain(keep);
        if self.items.len() < count {
            *self = Self::new(std::mem::take(&mut self.items));
        }
    }

    /// Puts better items, given in page order, in place of those that they overlap.
    pub fn prefer(&mut self, better: Vec<T>) {
        if better.is_empty() {
            return;
        }
        let (better, mut items) = (Self::new(better), std::mem::take(&mut self.items));
        items.retain(|old| better.touched_by(old.span()).is_empty());
        items.extend(better.items);
        items.sort_by_key(|item| item.span().start);
        *self = Self::new(items);
    }
}

impl<T> Deref for InOrder<T> {
    type Target = [T];

    fn deref(&self) -> &[T] {
        &self.items
    }
}
