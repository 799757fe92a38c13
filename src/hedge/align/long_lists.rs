//! Aligns lists too long for one table, in time and memory that grow with their length alone.
//!
//! The result is a true alignment, but no longer sure to be the best one.

use rustc_hash::FxHashMap;

use super::{Aligner, AlignmentStep, Purpose, Window};
use crate::hedge::{head::Head, item::Item, summary::Summary, symbol::Symbol};

/// The side of the window that slides along a long list.
const SIDE: usize = 40;
/// A chain of [`unique_pairs`] is trusted if it has one for every so many siblings. Fewer may be chance.
const SIBLINGS_PER_PAIR: usize = 4;

impl<'a> Aligner<'_, 'a> {
    /// Whether a table would have too many cells. The paper's methods and exact matching promise
    /// the best alignment, so they allow a larger table.
    pub(super) fn is_long(&self, window: &Window) -> bool {
        let is_heuristic = self.options.is_extended() && self.purpose != Purpose::ExactMatching;
        let side = if is_heuristic { 128 } else { 1024 };
        window.items.len().saturating_mul(window.symbols.len()) > side * side
    }

    pub(super) fn align_long(
        &mut self,
        items: &[Item],
        symbols: &[Symbol<'a>],
        mut rest: Window,
        steps: &mut Vec<AlignmentStep>,
    ) {
        let mut chain = unique_pairs(items, symbols, &rest);
        if chain.len() * SIBLINGS_PER_PAIR < rest.items.len().min(rest.symbols.len()) {
            chain.clear();
        }
        for (i, j) in chain {
            let before = Window { items: rest.items.start..i, symbols: rest.symbols.start..j };
            self.slide(items, symbols, before, steps);
            steps.push(AlignmentStep::Pair(i, j));
            (rest.items.start, rest.symbols.start) = (i + 1, j + 1);
        }
        self.slide(items, symbols, rest, steps);
    }

    /// Aligns one window after another, keeping the half of each that its far edge cannot distort.
    fn slide(
        &mut self,
        items: &[Item],
        symbols: &[Symbol<'a>],
        mut rest: Window,
        steps: &mut Vec<AlignmentStep>,
    ) {
        let mut found = Vec::new();
        while self.is_long(&rest) && rest.items.len().min(rest.symbols.len()) > SIDE {
            let (top, left) = (rest.items.start, rest.symbols.start);
            let window = Window { items: top..top + SIDE, symbols: left..left + SIDE };
            self.align_window(items, symbols, window, &mut found);
            (rest.items.start, rest.symbols.start) = (top + SIDE, left + SIDE);
            let mut column = left;
            for step in found.drain(..) {
                let (AlignmentStep::Pair(row, _)
                | AlignmentStep::Missing(row)
                | AlignmentStep::Extra(row, _)) = step;
                if (row - top).max(column - left) >= SIDE / 2 {
                    (rest.items.start, rest.symbols.start) = (row, column);
                    break;
                }
                column += usize::from(!matches!(step, AlignmentStep::Missing(_)));
                rest.symbols.start = column;
                steps.push(step);
            }
        }
        self.align_window(items, symbols, rest, steps);
    }
}

/// The longest chain, in order on both sides, of siblings whose name and first constant each side has
/// exactly once.
fn unique_pairs(items: &[Item], symbols: &[Symbol<'_>], window: &Window) -> Vec<(usize, usize)> {
    let key = |head: &Head, summary: &Summary| Some(head.name ^ summary.first_constant?);
    let constants = window.items.clone().filter(|&i| items[i].repeat.is_none());
    let rows =
        sole_places(constants.filter_map(|i| Some((key(&items[i].head, &items[i].summary)?, i))));
    let hashes = window
        .symbols
        .clone()
        .filter_map(|j| Some((key(&symbols[j].head, &symbols[j].summary)?, j)));
    let columns = sole_places(hashes.clone());
    let pairs: Vec<_> =
        hashes.filter_map(|(hash, _)| (*rows.get(&hash)?).zip(*columns.get(&hash)?)).collect();

    // Patience sorting: `ends[n]` ends the best chain of n + 1 pairs.
    let (mut ends, mut previous) = (Vec::<usize>::new(), Vec::new());
    for (index, (row, _)) in pairs.iter().enumerate() {
        let length = ends.partition_point(|&end| pairs[end].0 < *row);
        previous.push(ends[..length].last().copied());
        match ends.get_mut(length) {
            Some(end) => *end = index,
            None => ends.push(index),
        }
    }
    let chain = std::iter::successors(ends.last().copied(), |&index| previous[index]);
    let mut chain: Vec<_> = chain.map(|index| pairs[index]).collect();
    chain.reverse();
    chain
}

/// Where each hash is; None for one that is in several places.
fn sole_places(hashes: impl Iterator<Item = (u64, usize)>) -> FxHashMap<u64, Option<usize>> {
    let mut places = FxHashMap::default();
    for (hash, at) in hashes {
        places.entry(hash).and_modify(|place| *place = None).or_insert(Some(at));
    }
    places
}
