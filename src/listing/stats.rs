//! Small statistics, of which the model's features are made.

use std::{cmp::Reverse, hash::Hash};

use rustc_hash::{FxHashMap, FxHashSet};

pub(super) fn mean(values: impl IntoIterator<Item = f32>) -> f32 {
    let (sum, count) =
        values.into_iter().fold((0.0, 0.0), |(sum, n), value| (sum + value, n + 1.0));
    sum / f32::max(count, 1.0)
}

/// The share of some things for which a test holds.
pub(super) fn share<T>(things: impl IntoIterator<Item = T>, holds: impl Fn(T) -> bool) -> f32 {
    mean(things.into_iter().map(|thing| f32::from(holds(thing))))
}

/// The share of some values that differ.
pub(super) fn variety<T: Eq + Hash>(values: impl IntoIterator<Item = T>) -> f32 {
    let mut count = 0;
    let distinct: FxHashSet<T> = values.into_iter().inspect(|_| count += 1).collect();
    ratio(distinct.len(), count)
}

pub(super) fn ratio(part: usize, whole: usize) -> f32 {
    part as f32 / whole.max(1) as f32
}

/// At most so many items, evenly spaced from the first to the last.
pub(super) fn evenly<T>(all: &[T], most: usize) -> impl Iterator<Item = &T> + Clone {
    let count = all.len().min(most);
    (0..count).map(move |at| &all[at * (all.len() - 1) / (count - 1).max(1)])
}

/// Each value with its count, the commonest first.
pub(super) fn commonest<T: Hash + Ord + Copy>(
    values: impl IntoIterator<Item = T>,
) -> Vec<(T, usize)> {
    let mut counts: FxHashMap<T, usize> = FxHashMap::default();
    values.into_iter().for_each(|value| *counts.entry(value).or_default() += 1);
    let mut counts: Vec<_> = counts.into_iter().collect();
    counts.sort_unstable_by_key(|&(value, count)| (Reverse(count), value));
    counts
}

/// The item with the highest score, and the first of equals.
pub(super) fn first_best<T>(scored: impl IntoIterator<Item = (T, f32)>) -> Option<(T, f32)> {
    scored.into_iter().min_by(|a, b| b.1.total_cmp(&a.1))
}
