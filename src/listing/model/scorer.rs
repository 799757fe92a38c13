//! Evaluates one question's trees. Every tree is full, so that it is walked without branching.

use serde::Deserialize;

use super::{Features, Question, features::MOST_TEXTS, grams::TABLE_BITS};

const DEPTH: usize = 5;
const LEAVES: usize = 1 << DEPTH;
/// Trees are walked side by side, so that one's steps need not wait for another's.
const ABREAST: usize = 8;

/// In the file, little-endian. Node 1 is the root, and node `n` leads to `2n` and `2n + 1`.
type DecisionTree = [u8; LEAVES + 4 * LEAVES + 4 * LEAVES];
const THRESHOLDS: usize = LEAVES;
const VALUES: usize = THRESHOLDS + 4 * LEAVES;

#[derive(Deserialize)]
pub(super) struct ScorerSize {
    pub question: Question,
    texts: usize,
    trees: usize,
}

#[derive(Default)]
pub(super) struct Scorer {
    /// For each text, a signed byte for each hash.
    weights: &'static [[u8; 1 << TABLE_BITS]],
    trees: &'static [[DecisionTree; ABREAST]],
}

impl Scorer {
    /// Takes a scorer's numbers off the front of the file.
    pub fn take(shape: &ScorerSize, file: &mut &'static [u8]) -> Option<Self> {
        let weights = file.split_off(..shape.texts.min(MOST_TEXTS) << TABLE_BITS)?;
        let trees = file.split_off(..shape.trees.checked_mul(size_of::<DecisionTree>())?)?;
        let (trees, left_over) = trees.as_chunks().0.as_chunks();
        left_over.is_empty().then_some(Self { weights: weights.as_chunks().0, trees })
    }

    pub fn score(&self, features: &Features) -> f32 {
        let mut values = features.values;
        for ((value, text), weights) in values.iter_mut().zip(features.texts).zip(self.weights) {
            *value = text.map_or(0.0, |text| text.weigh(weights));
        }
        let mut sum = 0.0;
        for trees in self.trees {
            let mut nodes = [1_usize; ABREAST];
            for _ in 0..DEPTH {
                for (node, tree) in nodes.iter_mut().zip(trees) {
                    let value = values[usize::from(tree[*node % LEAVES])];
                    *node = 2 * *node + usize::from(value > number(tree, THRESHOLDS, *node));
                }
            }
            sum += nodes
                .iter()
                .zip(trees)
                .map(|(&leaf, tree)| number(tree, VALUES, leaf))
                .sum::<f32>();
        }
        sum
    }
}

#[inline]
fn number(tree: &DecisionTree, table: usize, node: usize) -> f32 {
    let at = table + 4 * (node % LEAVES);
    f32::from_le_bytes([tree[at], tree[at + 1], tree[at + 2], tree[at + 3]])
}
