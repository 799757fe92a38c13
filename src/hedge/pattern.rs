//! A hedge with variables, and how one is learned.

use std::{cmp::Reverse, ops::Range};

use super::{
    Hedge, Node, Options,
    generalise::Learner,
    item::Item,
    numbering::Numbering,
    symbol::{SymbolId, Symbols},
};

/// What some hedges have in common, with a variable wherever they differ.
#[derive(Clone, Debug, PartialEq)]
pub struct CommonPattern {
    pub(super) options: Options,
    pub(super) items: Vec<Item>,
    /// How many items there are at all depths.
    pub(super) size: usize,
    /// The highest variable ever given out.
    pub(super) variables: u32,
}

impl CommonPattern {
    /// The common pattern of some hedges: the first, generalised by each of the others in turn.
    pub fn learn(samples: &[Hedge], options: &Options) -> Self {
        let mut symbols = Symbols::with_capacity(samples.iter().map(Hedge::len).sum(), *options);
        let samples = samples.iter().map(|sample| symbols.add(sample.roots())).collect();
        Self::learn_symbols(&symbols, samples, *options)
    }

    /// As [`Self::learn`], from runs of siblings where they stand.
    pub fn learn_nodes(samples: &[&[Node<'_>]], options: &Options) -> Self {
        let nodes = samples.iter().copied().flatten().map(|node| node.subtree().len()).sum();
        let mut symbols = Symbols::with_capacity(nodes, *options);
        let samples = samples.iter().map(|sample| symbols.add(sample.iter().copied())).collect();
        Self::learn_symbols(&symbols, samples, *options)
    }

    fn learn_symbols(
        symbols: &Symbols<'_>,
        mut samples: Vec<Range<SymbolId>>,
        options: Options,
    ) -> Self {
        if options.is_extended() {
            // Start from the largest sample: with all parts present, none is mistaken for another.
            samples.sort_by_cached_key(|sample| {
                let roots = symbols.run(sample.clone());
                Reverse(roots.iter().map(|root| root.summary.size).sum::<usize>())
            });
        }
        let unproven_from = if samples.len() > 1 { 0 } else { usize::MAX };
        let mut samples = samples.into_iter().map(|sample| symbols.run(sample));
        let mut learner = Learner::new(symbols, options, 0);
        let first = samples.next().unwrap_or_default();
        let mut items = first.iter().map(|symbol| learner.copy(symbol)).collect();
        samples.for_each(|sample| learner.widen(&mut items, sample));
        Self::finish(learner, items, 0, unproven_from)
    }

    /// A pattern that covers one more hedge. Variables keep their numbers and their meaning.
    pub fn widened(&self, sample: &Hedge) -> Self {
        let mut symbols = Symbols::with_capacity(sample.len(), self.options);
        let roots = symbols.add(sample.roots());
        let mut learner = Learner::new(&symbols, self.options, self.size);
        let mut items = self.items.clone();
        learner.widen(&mut items, symbols.run(roots));
        Self::finish(learner, items, self.variables, self.size)
    }

    fn finish(
        mut learner: Learner<'_, '_>,
        mut items: Vec<Item>,
        variables: u32,
        unproven_from: usize,
    ) -> Self {
        let options = learner.options;
        if options.is_extended() && options.repeats {
            learner.fold_repeats(&mut items);
        }
        let mut numbering = Numbering { options, variables, items: 0, unproven_from };
        numbering.number(&mut items);
        Self { options, items, size: numbering.items, variables: numbering.variables }
    }

    /// How many nodes every match must have. For the paper's types A and C, this is the score.
    pub fn specificity(&self) -> usize {
        self.items.iter().filter(|item| item.is_fixed()).map(|item| item.summary.size).sum()
    }
}
