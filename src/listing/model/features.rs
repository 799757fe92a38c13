//! What the model is told about one candidate: named numbers, and a few texts.

use super::{Grams, trace};
use crate::listing::vocabulary::Senses;

/// A tree names its features by a byte.
pub(super) const MOST_FEATURES: usize = 256;
/// The first values are the scores of the texts.
pub(super) const MOST_TEXTS: usize = 4;

/// What a feature is about, if that must be said, and what it measures.
type FeatureName = [&'static str; 2];

/// The model knows features by their order, so each question always adds the same ones.
#[derive(Clone)]
pub(in crate::listing) struct Features<'a> {
    pub(super) values: [f32; MOST_FEATURES],
    pub(super) count: usize,
    pub(super) texts: [Option<&'a Grams>; MOST_TEXTS],
    /// Kept only while tracing.
    pub(super) names: Option<Vec<FeatureName>>,
}

pub(in crate::listing) trait Number {
    fn value(self) -> f32;
}

macro_rules! numbers {
    ($($kind:ty),*) => {
        $(impl Number for $kind {
            fn value(self) -> f32 {
                self as f32
            }
        })*
    };
}
numbers!(f32, usize, isize, i32, u8);

impl Number for bool {
    fn value(self) -> f32 {
        self.into()
    }
}

impl<'a> Features<'a> {
    pub fn of_texts<const N: usize>(texts: [(&'static str, &'a Grams); N]) -> Self {
        let name = |at: usize| ["text", texts.get(at).map_or("", |text| text.0)];
        Self {
            values: [0.0; MOST_FEATURES],
            count: MOST_TEXTS,
            texts: std::array::from_fn(|at| Some(texts.get(at)?.1)),
            names: trace::is_on().then(|| (0..MOST_TEXTS).map(name).collect()),
        }
    }

    #[inline]
    pub fn add(&mut self, name: &'static str, value: impl Number) {
        self.add_about("", name, value);
    }

    /// For a feature that is taken of several things: "previous line", "is a link".
    #[inline]
    pub fn add_about(&mut self, subject: &'static str, name: &'static str, value: impl Number) {
        if let Some(slot) = self.values.get_mut(self.count) {
            *slot = value.value();
            self.count += 1;
        }
        if let Some(names) = &mut self.names {
            names.push([subject, name]);
        }
    }

    /// One feature for each of the senses asked about.
    #[inline]
    pub fn add_senses(&mut self, subject: &'static str, senses: Senses, asked: &[Senses]) {
        for &sense in asked {
            self.add_about(subject, sense.name(), senses.has(sense));
        }
    }
}

/// Features to keep, where many candidates share them.
pub(in crate::listing) struct Measures {
    values: Vec<f32>,
    names: Option<Vec<FeatureName>>,
}

impl From<Features<'_>> for Measures {
    fn from(features: Features<'_>) -> Self {
        let names = features.names.map(|mut names| names.split_off(MOST_TEXTS));
        Self { values: features.values[MOST_TEXTS..features.count].to_vec(), names }
    }
}

impl Features<'_> {
    pub fn add_measures(&mut self, measures: &Measures) {
        let end = self.count + measures.values.len();
        if let Some(slots) = self.values.get_mut(self.count..end) {
            slots.copy_from_slice(&measures.values);
            self.count = end;
        }
        if let Some((names, more)) = self.names.as_mut().zip(measures.names.as_ref()) {
            names.extend_from_slice(more);
        }
    }
}
