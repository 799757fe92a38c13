//! Brackets, paired so that nested ones balance.

use std::ops::Range as Span;

const OPENERS: [char; 15] =
    ['(', '[', '{', '<', '（', '［', '｛', '＜', '「', '『', '【', '〔', '〈', '《', '“'];
const CLOSERS: [char; 15] =
    [')', ']', '}', '>', '）', '］', '｝', '＞', '」', '』', '】', '〕', '〉', '》', '”'];
/// The first four kinds are followed by their full-width forms. Pages mix the two, so either closes either.
const NARROW: usize = 4;

pub(super) struct BracketPair {
    pub opening: Span<usize>,
    pub closer: char,
    pub closing: Option<Span<usize>>,
}

/// One for each opening bracket, in order.
pub(super) fn pairs(text: &str) -> Vec<BracketPair> {
    let mut pairs: Vec<BracketPair> = Vec::new();
    let mut open: [Vec<usize>; OPENERS.len()] = Default::default();
    let either_width = |kind: usize| if kind < 2 * NARROW { kind % NARROW } else { kind };
    for (at, character) in text.char_indices() {
        let span = at..at + character.len_utf8();
        if let Some(kind) = OPENERS.iter().position(|opener| *opener == character) {
            open[either_width(kind)].push(pairs.len());
            pairs.push(BracketPair { opening: span, closer: CLOSERS[kind], closing: None });
        } else if let Some(kind) = CLOSERS.iter().position(|closer| *closer == character)
            && let Some(pair) = open[either_width(kind)].pop()
        {
            pairs[pair].closing = Some(span);
        }
    }
    pairs
}

/// The closed pairs that no other holds: each with its brackets, and without them.
pub(super) fn outermost(text: &str) -> Vec<(Span<usize>, Span<usize>)> {
    let mut end = 0;
    let closed = pairs(text).into_iter().filter_map(|pair| {
        let closing = pair.closing.filter(|_| pair.opening.start >= end)?;
        end = closing.end;
        Some((pair.opening.start..closing.end, pair.opening.end..closing.start))
    });
    closed.collect()
}
