//! The best-scoring alignment of a list of items with a list of symbols.
//!
//! Equal ends and unambiguous lists are paired directly. The rest goes to the paper's dynamic
//! programme (`table`), in windows if it is long (`long_lists`). `pairing` gives the scores.

mod long_lists;
mod pairing;
mod table;

use std::ops::Range;

pub(super) use pairing::Pairing;
use rustc_hash::FxHashMap;

use self::{pairing::FAULT, table::TableMemory};
use super::{
    Method, Options,
    item::Item,
    symbol::{Symbol, SymbolId, Symbols},
};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Purpose {
    Learning,
    /// Departures from the pattern have a cost.
    Matching,
    /// Departures from the pattern are ruled out.
    ExactMatching,
}

/// One step of an alignment, by the indexes of its item and symbol.
#[derive(Clone, Copy, Debug)]
pub(super) enum AlignmentStep {
    Pair(usize, usize),
    /// An item with no symbol, or the end of a run variable.
    Missing(usize),
    /// A symbol with no item, met before an item. A run variable there takes it.
    Extra(usize, usize),
}

pub(super) struct Aligner<'s, 'a> {
    pub symbols: &'s Symbols<'a>,
    pub options: Options,
    purpose: Purpose,
    tables: TableMemory,
    /// The scores of large pairs, by the ids of their item and symbol.
    remembered: FxHashMap<(usize, SymbolId), i64>,
}

/// The part of two lists of siblings that one table covers.
#[derive(Clone)]
struct Window {
    items: Range<usize>,
    symbols: Range<usize>,
}

impl Window {
    /// What lies between the pairs with which both lists begin and end.
    fn inside(
        items: &[Item],
        symbols: &[Symbol<'_>],
        is_pair: impl Fn(&Item, &Symbol<'_>) -> bool,
    ) -> Self {
        let is_pair =
            |(item, symbol): &(&Item, &Symbol<'_>)| item.is_fixed() && is_pair(item, symbol);
        let start = items.iter().zip(symbols).take_while(is_pair).count();
        let from_end = items[start..].iter().rev().zip(symbols[start..].iter().rev());
        let end = from_end.take_while(is_pair).count();
        Self { items: start..items.len() - end, symbols: start..symbols.len() - end }
    }
}

fn is_identical(item: &Item, symbol: &Symbol<'_>) -> bool {
    item.summary.is_identical(&symbol.summary)
}

/// What the simple class pairs: any two elements of one name.
fn has_same_head(item: &Item, symbol: &Symbol<'_>) -> bool {
    item.head == symbol.head
}

impl<'s, 'a> Aligner<'s, 'a> {
    pub fn new(symbols: &'s Symbols<'a>, options: Options, purpose: Purpose) -> Self {
        let (tables, remembered) = Default::default();
        Self { symbols, options, purpose, tables, remembered }
    }

    /// Appends the steps of the best alignment.
    pub fn align(
        &mut self,
        items: &[Item],
        symbols: &[Symbol<'a>],
        steps: &mut Vec<AlignmentStep>,
    ) {
        let is_simple = self.options.method == Method::Simple && self.purpose == Purpose::Learning;
        let window =
            Window::inside(items, symbols, if is_simple { has_same_head } else { is_identical });
        let Window { items: rows, symbols: columns } = window.clone();
        steps.extend((0..rows.start).map(|at| AlignmentStep::Pair(at, at)));
        if is_simple {
            steps.extend(rows.clone().map(AlignmentStep::Missing));
            steps.extend(columns.clone().map(|at| AlignmentStep::Extra(rows.end, at)));
        } else if self.has_no_rival(&items[rows.clone()], &symbols[columns.clone()]) {
            steps.push(AlignmentStep::Pair(rows.start, columns.start));
        } else if self.is_long(&window) {
            self.align_long(items, symbols, window, steps);
        } else if !self.pair_namesakes(items, symbols, &window, steps) {
            self.align_window(items, symbols, window, steps);
        }
        steps.extend(
            (rows.end..items.len()).zip(columns.end..).map(|(i, j)| AlignmentStep::Pair(i, j)),
        );
    }

    /// One element left on each side, of one name, needs no score.
    fn has_no_rival(&self, items: &[Item], symbols: &[Symbol<'a>]) -> bool {
        matches!((items, symbols), ([item], [symbol])
            if item.is_fixed() && Pairing::of(item, symbol) == Pairing::Elements)
    }

    /// A shortcut for matching, which needs no scores: each symbol has exactly one item of its name
    /// and classes, in order, and only optional items are left over. Returns whether it applied.
    fn pair_namesakes(
        &self,
        items: &[Item],
        symbols: &[Symbol<'a>],
        window: &Window,
        steps: &mut Vec<AlignmentStep>,
    ) -> bool {
        const MOST_ITEMS: usize = 24;
        let own = &items[window.items.clone()];
        if self.purpose != Purpose::Matching
            || !self.options.is_extended()
            || own.len() > MOST_ITEMS
            || own.iter().any(|item| item.repeat.is_some() || item.is_run())
        {
            return false;
        }
        // As in a table's row: nothing may be missing, and no label says which is which.
        let is_rigid = own.len() == window.symbols.len()
            && own.iter().all(|item| item.is_fixed() && item.summary.landmarks == 0);
        let (first, mut columns) = (steps.len(), window.symbols.clone().peekable());
        let is_plain = window.items.clone().all(|i| {
            let is_namesake = |item: &Item, j: usize| {
                let (own, other) = (&item.head, &symbols[j].head);
                (own.name, own.classes) == (other.name, other.classes)
            };
            match columns.next_if(|&j| is_namesake(&items[i], j)) {
                Some(j) => {
                    steps.push(AlignmentStep::Pair(i, j));
                    is_rigid || own.iter().filter(|item| is_namesake(item, j)).count() == 1
                }
                None => {
                    steps.push(AlignmentStep::Missing(i));
                    items[i].optional
                }
            }
        });
        let is_plain = is_plain && columns.next().is_none();
        if !is_plain {
            steps.truncate(first);
        }
        is_plain
    }

    /// The score of the best alignment.
    fn score(&mut self, items: &[Item], symbols: &[Symbol<'a>]) -> i64 {
        let window = Window::inside(items, symbols, is_identical);
        let ends = symbols[..window.symbols.start].iter().chain(&symbols[window.symbols.end..]);
        let ends: i64 = ends.map(|symbol| symbol.summary.best).sum();
        if !self.is_long(&window) {
            return ends + self.score_window(&items[window.items], &symbols[window.symbols]);
        }
        let mut steps = Vec::new();
        self.align_long(items, symbols, window, &mut steps);
        let score_of = |step| match step {
            AlignmentStep::Pair(i, j) => self.pair(&items[i], &symbols[j], true).unwrap_or(0),
            AlignmentStep::Missing(i) => -self.cost_of_missing(&items[i]),
            AlignmentStep::Extra(i, j) => -self.cost_of_extra(items.get(i), &symbols[j]),
        };
        steps.into_iter().map(score_of).fold(ends, |sum, score| (sum + score).max(-FAULT))
    }
}
