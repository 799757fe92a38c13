//! The paper's dynamic programme (its section 3).
//!
//! Each cell takes the best of the three moves. (The paper's pseudocode always pairs two equal
//! names, which is not always maximal.)
//!
//! Of alignments with one score, that with the fewest
//! gaps wins, which makes the generalisation minimal. The table is filled from the right and read
//! from the left, so that a tie that remains goes to the leftmost match.

use super::{Aligner, AlignmentStep, Window, pairing::FAULT};
use crate::hedge::{
    item::{Item, repeat_around},
    symbol::Symbol,
};

/// With more pairs of siblings than this, the extended method estimates each pair's score.
const LARGEST_EXACT: usize = 64;

#[derive(Clone, Copy, Default)]
enum TableMove {
    #[default]
    Pair,
    /// Pair, and go back to the start of the repeat.
    PairAndRepeat,
    SkipItem,
    SkipRepeat,
    SkipSymbol,
}

/// What is best from a cell on, by how the cell was reached.
#[derive(Clone, Copy, Default)]
struct Best<T> {
    after_pair: T,
    in_gap: T,
}

/// Memory that all of an aligner's tables share.
#[derive(Default)]
pub(super) struct TableMemory {
    /// Two columns of scores for each table in progress.
    scores: Vec<Best<i64>>,
    moves: Vec<Best<TableMove>>,
}

/// Where a table's current column and the one to its right start in [`TableMemory::scores`].
#[derive(Clone, Copy)]
struct Columns {
    here: usize,
    next: usize,
}

impl<'a> Aligner<'_, 'a> {
    /// Appends the steps of the best alignment within a window.
    pub(super) fn align_window(
        &mut self,
        items: &[Item],
        symbols: &[Symbol<'a>],
        window: Window,
        steps: &mut Vec<AlignmentStep>,
    ) {
        let (top, left) = (window.items.start, window.symbols.start);
        let (items, symbols) = (&items[window.items], &symbols[window.symbols]);
        let height = items.len() + 1;
        let mut moves = std::mem::take(&mut self.tables.moves);
        moves.resize(height * (symbols.len() + 1), Best::default());
        self.fill(items, symbols, |i, j, best| moves[j * height + i] = best);
        let (mut i, mut j, mut is_in_gap) = (0, 0, false);
        while i < items.len() || j < symbols.len() {
            let body = || repeat_around(items, i).unwrap_or(i..i + 1);
            let cell = moves[j * height + i];
            let best = if is_in_gap { cell.in_gap } else { cell.after_pair };
            is_in_gap = !matches!(best, TableMove::Pair | TableMove::PairAndRepeat);
            (i, j) = match best {
                TableMove::Pair => {
                    steps.push(AlignmentStep::Pair(top + i, left + j));
                    (i + 1, j + 1)
                }
                TableMove::PairAndRepeat => {
                    steps.push(AlignmentStep::Pair(top + i, left + j));
                    steps.extend((top + i + 1..top + body().end).map(AlignmentStep::Missing));
                    (body().start, j + 1)
                }
                TableMove::SkipItem => {
                    steps.push(AlignmentStep::Missing(top + i));
                    (i + 1, j)
                }
                TableMove::SkipRepeat => (body().end, j),
                TableMove::SkipSymbol => {
                    steps.push(AlignmentStep::Extra(top + i, left + j));
                    (i, j + 1)
                }
            };
        }
        self.tables.moves = moves;
    }

    /// The score of the best alignment, by one table.
    pub fn score_window(&mut self, items: &[Item], symbols: &[Symbol<'a>]) -> i64 {
        // Most elements have one child, which needs no table.
        if let ([item], [symbol]) = (items, symbols)
            && item.is_fixed()
            && let Some(score) = self.pair(item, symbol, false).filter(|score| *score >= 0)
        {
            return score;
        }
        self.fill(items, symbols, |_, _, _| {})
    }

    /// Fills the table a column at a time, telling `note` each cell's best moves.
    fn fill(
        &mut self,
        items: &[Item],
        symbols: &[Symbol<'a>],
        mut note: impl FnMut(usize, usize, Best<TableMove>),
    ) -> i64 {
        let may_estimate =
            items.len().min(symbols.len()) > 2 && items.len() * symbols.len() > LARGEST_EXACT;
        let (gap, last_gap) = self.cost_of_gaps();
        let base = self.tables.scores.len();
        let mut columns = Columns { here: base, next: base + items.len() + 1 };
        self.tables.scores.resize(columns.next + items.len() + 1, Best::default());
        self.tables.scores[columns.next + items.len()].in_gap = gap - last_gap;
        for j in (0..=symbols.len()).rev() {
            columns = Columns { here: columns.next, next: columns.here };
            let symbol = symbols.get(j);
            for i in (0..items.len() + usize::from(symbol.is_some())).rev() {
                let (skipping, skip) = self.best_skip(items, i, symbol, columns);
                let mut scores = Best { after_pair: skipping - gap, in_gap: skipping };
                let mut moves = Best { after_pair: skip, in_gap: skip };
                if let (Some(item), Some(symbol)) = (items.get(i), symbol) {
                    let (rest, pair) = self.best_after_pair(items, i, columns);
                    let bound = item.summary.best.min(symbol.summary.best);
                    if rest > -FAULT / 2
                        && rest + bound >= scores.after_pair
                        && let Some(score) = self.pair(item, symbol, may_estimate)
                    {
                        if rest + score >= scores.after_pair {
                            (scores.after_pair, moves.after_pair) = (rest + score, pair);
                        }
                        if rest + score >= scores.in_gap {
                            (scores.in_gap, moves.in_gap) = (rest + score, pair);
                        }
                    }
                }
                self.tables.scores[columns.here + i] = scores;
                note(i, j, moves);
            }
        }
        let score = self.tables.scores[columns.here].after_pair;
        self.tables.scores.truncate(base);
        score
    }

    /// The best move from a cell that pairs nothing.
    fn best_skip(
        &self,
        items: &[Item],
        i: usize,
        symbol: Option<&Symbol<'a>>,
        Columns { here, next }: Columns,
    ) -> (i64, TableMove) {
        let score_at = |cell: usize| self.tables.scores[cell].in_gap;
        let item = items.get(i);
        let missing = item.map(|item| score_at(here + i + 1) - self.cost_of_missing(item));
        let mut best = (missing.unwrap_or(i64::MIN), TableMove::SkipItem);
        if let Some(body) = repeat_around(items, i).filter(|body| body.start == i)
            && score_at(here + body.end) >= best.0
        {
            best = (score_at(here + body.end), TableMove::SkipRepeat);
        }
        if let Some(symbol) = symbol {
            let score = score_at(next + i) - self.cost_of_extra(item, symbol);
            // A run variable ends as soon as it can, which leaves the leftmost match.
            if score > best.0 || score == best.0 && !item.is_some_and(Item::is_run) {
                best = (score, TableMove::SkipSymbol);
            }
        }
        (best.0.max(-FAULT), best.1)
    }

    /// The best way on from pairing item `i`.
    fn best_after_pair(&self, items: &[Item], i: usize, columns: Columns) -> (i64, TableMove) {
        let score_at = |row: usize| self.tables.scores[columns.next + row].after_pair;
        let onward = (score_at(i + 1), TableMove::Pair);
        let Some(body) = repeat_around(items, i) else { return onward };
        let skipped = items[i + 1..body.end].iter().map(|item| self.cost_of_missing(item));
        let again = skipped.fold(score_at(body.start), |score, cost| (score - cost).max(-FAULT));
        if again > onward.0 || i + 1 == body.end {
            (again, TableMove::PairAndRepeat)
        } else {
            onward
        }
    }
}
