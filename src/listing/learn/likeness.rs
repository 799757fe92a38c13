//! What a site's titles and places have looked like, which outlives any one template.

use std::hash::Hasher;

use rustc_hash::{FxHashSet, FxHasher};

use crate::{folding::each_folded, listing::survey::width_of};

/// The most texts that a likeness is taken from.
const SAMPLE: usize = 300;
const LONGEST_TEXT: usize = 400;

#[derive(Default)]
pub(in crate::listing) struct Likeness {
    /// Hashes of the folded texts, and of their runs of three letters.
    texts: FxHashSet<u64>,
    runs: FxHashSet<u64>,
    shape: TextShape,
}

/// The logarithm of a text's length, and its shares of digits, capitals and wide characters.
#[derive(Clone, Copy, Default)]
struct TextShape([f32; 4]);

impl Likeness {
    pub fn of<'a>(texts: impl Iterator<Item = &'a str>) -> Self {
        let mut likeness = Self::default();
        for (index, text) in texts.enumerate() {
            if likeness.texts.insert(hash_of(text)) && index < SAMPLE {
                each_run(text, |run| _ = likeness.runs.insert(run));
                let (shape, count) = (TextShape::of(text), likeness.texts.len() as f32);
                likeness
                    .shape
                    .0
                    .iter_mut()
                    .zip(shape.0)
                    .for_each(|(mean, new)| *mean += (new - *mean) / count);
            }
        }
        likeness
    }

    pub fn is_empty(&self) -> bool {
        self.texts.is_empty()
    }

    pub fn knows(&self, text: &str) -> bool {
        self.can_judge(text) && self.texts.contains(&hash_of(text))
    }

    /// From 0 to 1: half for a like shape, and half for runs of letters seen before.
    pub fn resemblance(&self, text: &str) -> f32 {
        if !self.can_judge(text) {
            return 0.0;
        }
        let (mut seen, mut all) = (0.0, 0.0_f32);
        each_run(text, |run| {
            seen += f32::from(self.runs.contains(&run));
            all += 1.0;
        });
        let distance: f32 =
            self.shape.0.iter().zip(TextShape::of(text).0).map(|(a, b)| (a - b).abs()).sum();
        f32::midpoint((1.0 - distance).max(0.0), seen / all.max(1.0))
    }

    pub fn mean_resemblance<'a>(&self, texts: impl Iterator<Item = &'a str>) -> f32 {
        let (total, count) = texts
            .take(SAMPLE)
            .fold((0.0, 0.0_f32), |sum, text| (sum.0 + self.resemblance(text), sum.1 + 1.0));
        total / count.max(1.0)
    }

    fn can_judge(&self, text: &str) -> bool {
        !self.is_empty() && text.len() <= LONGEST_TEXT
    }
}

impl TextShape {
    fn of(text: &str) -> Self {
        let (mut length, mut digits, mut capitals) = (0_usize, 0, 0);
        for c in text.chars() {
            length += 1;
            digits += usize::from(c.is_ascii_digit());
            capitals += usize::from(c.is_ascii_uppercase());
        }
        let (extent, share) = (width_of(text), |count| count as f32 / length.max(1) as f32);
        Self([
            (extent.max(1) as f32).ln() / 3.0,
            share(digits),
            share(capitals) / 2.0,
            share(extent - length) / 2.0,
        ])
    }
}

fn hash_of(text: &str) -> u64 {
    let mut hasher = FxHasher::default();
    each_folded(text, |c| hasher.write_u32(c.into()));
    hasher.finish()
}

/// Each run of three letters, packed into a number.
fn each_run(text: &str, mut take: impl FnMut(u64)) {
    const BITS: u32 = 21;
    let mut run = 0_u64;
    each_folded(text, |c| {
        run = (run << BITS | u64::from(c)) & ((1 << (3 * BITS)) - 1);
        if run >> (2 * BITS) != 0 {
            take(run);
        }
    });
}
