//! The fitted model: for each question that reading asks, boosted trees over named features.
//!
//! `fit/fit.py` writes `data/model.bin` from labelled pages, and `docs/fitting.md` says how.

mod features;
mod grams;
mod scorer;
pub mod trace;

use std::sync::OnceLock;

use serde::Deserialize;

use self::scorer::{Scorer, ScorerSize};
pub(super) use self::{
    features::{Features, Measures},
    grams::Grams,
};

static MODEL: OnceLock<Model> = OnceLock::new();

/// What the model is asked. Each answer is a log-odds.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, clap::ValueEnum)]
#[serde(rename_all = "lowercase")]
pub enum Question {
    /// Is this date the day of an event, by its own surroundings?
    Date,
    /// Is it one, given the dates that are laid out like it?
    Series,
    /// Is this piece of a record its title?
    Title,
    /// Is this piece of a record its place?
    Place,
    /// Does this column of a list hold its titles?
    Titles,
    /// Does it hold its places?
    Places,
    /// Does the record start at this time?
    Time,
    /// Is this cut worth a trial?
    Shortlist,
    /// Is this the way to cut a list into records?
    Cut,
    /// Are the records of this list events?
    List,
    /// Does the page list events at all?
    Listing,
    /// If it does, is this reading of it right?
    Reading,
}

#[derive(Default)]
pub struct Model {
    scorers: [Scorer; Question::Reading as usize + 1],
    /// The confidence below which a reading is unsure.
    bar: f32,
    fingerprint: u64,
}

/// The file's first line. The numbers of each scorer follow it, in the same order.
#[derive(Deserialize)]
struct Header {
    bar: f32,
    /// A hash of the numbers.
    fingerprint: u64,
    scorers: Vec<ScorerSize>,
}

impl Model {
    /// Puts a model in place of the one that is compiled in, before any page is read.
    pub fn install(file: Vec<u8>) -> Result<(), &'static str> {
        let model = Self::parse(file.leak()).ok_or("it is not a model that fit/fit.py wrote")?;
        MODEL.set(model).map_err(|_| "a model is in use already")
    }

    fn parse(file: &'static [u8]) -> Option<Self> {
        let (header, mut numbers) = file.split_at(memchr::memchr(b'\n', file)? + 1);
        let Header { bar, fingerprint, scorers } = serde_json::from_slice(header).ok()?;
        let mut model = Self { bar, fingerprint, ..Self::default() };
        for shape in scorers {
            model.scorers[shape.question as usize] = Scorer::take(&shape, &mut numbers)?;
        }
        numbers.is_empty().then_some(model)
    }

    fn get() -> &'static Self {
        let compiled_in = include_bytes!("../../../data/model.bin");
        MODEL.get_or_init(|| Self::parse(compiled_in).expect("data/model.bin is a model"))
    }
}

impl Question {
    pub(super) fn score(self, features: &Features) -> f32 {
        Model::get().scorers[self as usize].score(features)
    }
}

/// The confidence below which a reading is unsure.
pub(super) fn bar() -> f32 {
    Model::get().bar
}

/// Tells this model from any other.
pub(super) fn fingerprint() -> u64 {
    Model::get().fingerprint
}

pub(super) fn probability(log_odds: f32) -> f32 {
    1.0 / (1.0 + (-log_odds).exp())
}
