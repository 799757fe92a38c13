//! One record of a trial, with its candidates and their scores.

use crate::{
    hedge::Match,
    listing::{
        cut::Extent,
        fields::{Candidates, Column, Role, Scores},
        pattern::List,
        stats::first_best,
    },
};

/// How closely a trial looks.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Depth {
    /// Enough to compare cuts: a few records, and no phrases but those beside the date.
    Glance,
    Full,
}

impl Depth {
    pub fn records(self) -> usize {
        if self == Self::Glance { 4 } else { 10 }
    }
}

pub(super) struct Tried<'a> {
    pub extent: Extent<'a>,
    /// How many trees its hedge has.
    pub roots: usize,
    pub matched: Match<'a>,
    pub candidates: Candidates<'a>,
    /// For each candidate: its own scores. Furniture has none.
    pub scores: Vec<Option<Scores>>,
}

impl Tried<'_> {
    /// Each candidate with its score for a field, its column's included.
    pub fn scored<'t>(
        &'t self,
        list: &'t List,
        role: Role,
    ) -> impl Iterator<Item = (usize, f32)> + 't {
        self.scores.iter().enumerate().filter_map(move |(at, own)| {
            let column = Column::at(&list.columns, self.candidates.all[at].key)?;
            Some((at, column.blend(role, (*own)?[role])))
        })
    }

    pub fn best(&self, list: &List, role: Role) -> Option<(usize, f32)> {
        first_best(self.scored(list, role))
    }
}
