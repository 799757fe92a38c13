//! A column is what a list's records have in the same position: a variable of their maximal
//! common hedge or, where a variable holds free text, one part of it.

use std::fmt;

use serde::{Deserialize, Serialize};

use super::{Role, Scores};
use crate::{
    hedge::{Binding, BoundTo, Match, Variable},
    listing::{
        model::Features,
        pieces::{Grain, Joint, Piece},
        survey::Prominence,
    },
};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(in crate::listing) struct ColumnKey {
    pub origin: Origin,
    /// Which of the variable's statements it starts in, from 0.
    statement: u8,
    opener: Joint,
    closer: Joint,
    /// It runs on past its statement or its variable.
    runs_on: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(in crate::listing) enum Origin {
    Variable(Variable),
    /// A part of the record that the pattern has no place for.
    Stray,
    Heading(Prominence),
    ColumnHeading,
}

/// How a column was filled in the records that it was learned from.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(in crate::listing) struct ColumnStats {
    pub records: u8,
    /// In per cent: the records that have it, and those of its texts that differ.
    pub coverage: u8,
    pub variety: u8,
    pub length: u8,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(into = "Packed", from = "Packed")]
pub(in crate::listing) struct Column {
    pub key: ColumnKey,
    pub stats: ColumnStats,
    pub scores: Scores,
    /// The mean of what its pieces scored as places, each by itself.
    pub usual_place: f32,
}

/// A column as it is stored. A pattern has dozens, and is loaded for each changed page.
type Packed = (Origin, u8, Joint, Joint, bool, [u8; 4], Scores, f32);

impl Column {
    /// Looks among columns that are in order of key.
    pub fn at(columns: &[Self], key: ColumnKey) -> Option<&Self> {
        columns.get(columns.binary_search_by_key(&key, |column| column.key).ok()?)
    }

    /// A piece is judged partly by its column and partly by itself, so that one odd record cannot
    /// sway a column, and a column of free text does not bind an odd record.
    pub fn blend(&self, role: Role, own: f32) -> f32 {
        Self::SHARE * self.scores[role] + (1.0 - Self::SHARE) * own
    }

    pub const SHARE: f32 = 0.6;
}

impl ColumnKey {
    /// `previous` is the record's piece before this one, with its address.
    pub fn of(piece: &Piece, matched: &Match, previous: Option<(&Piece, Self)>) -> Self {
        let binding = binding_at(matched, piece.span.start);
        let origin = binding.map_or(Origin::Stray, |binding| Origin::Variable(binding.variable));
        let whole = binding.map_or(piece.span.clone(), |binding| binding.span.clone());
        let previous = previous.filter(|(_, key)| key.origin == origin);
        let statement = previous.map_or(0, |(previous, key)| {
            key.statement.saturating_add(u8::from(previous.statement < piece.statement))
        });
        // The edge of a variable is the same joint whether or not its line goes on.
        let is_edge = |joint: Joint, gap: usize| joint == Joint::Element && gap <= 3;
        let opens = is_edge(piece.opener, piece.span.start - whole.start);
        let closes = is_edge(piece.closer, whole.end.abs_diff(piece.span.end));
        Self {
            origin,
            statement,
            opener: if opens { Joint::Edge } else { piece.opener },
            closer: if closes { Joint::Edge } else { piece.closer },
            runs_on: piece.grain < Grain::Statement || piece.span.end > whole.end,
        }
    }

    pub fn outside(piece: &Piece, origin: Origin) -> Self {
        let runs_on = piece.grain < Grain::Statement;
        Self { origin, statement: 0, opener: piece.opener, closer: piece.closer, runs_on }
    }

    /// The same column in a record without the closing mark: "Jazz" beside "Jazz - Live".
    pub fn unclosed(self) -> Self {
        Self { closer: Joint::Edge, runs_on: false, ..self }
    }
}

/// The narrowest variable whose text holds an offset.
pub(in crate::listing) fn binding_at<'m, 'a>(
    matched: &'m Match<'a>,
    offset: usize,
) -> Option<&'m Binding<'a>> {
    let holds = |binding: &&Binding| {
        binding.span.contains(&offset)
            && !matches!(binding.source, BoundTo::Attribute(_) | BoundTo::Value)
    };
    matched.bindings.iter().rfind(holds)
}

impl ColumnStats {
    pub fn add_to(self, features: &mut Features) {
        features.add("records in the list", self.records);
        features.add("share of records with its column", self.coverage);
        features.add("variety of its column", self.variety);
        features.add("usual length of its column", self.length);
    }
}

impl From<Column> for Packed {
    fn from(Column { key, stats, scores, usual_place }: Column) -> Self {
        let stats = [stats.records, stats.coverage, stats.variety, stats.length];
        (key.origin, key.statement, key.opener, key.closer, key.runs_on, stats, scores, usual_place)
    }
}

impl From<Packed> for Column {
    fn from(
        (origin, statement, opener, closer, runs_on, stats, scores, usual_place): Packed,
    ) -> Self {
        let [records, coverage, variety, length] = stats;
        let key = ColumnKey { origin, statement, opener, closer, runs_on };
        Self { key, stats: ColumnStats { records, coverage, variety, length }, scores, usual_place }
    }
}

impl fmt::Display for ColumnKey {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.statement > 0 || self.opener != Joint::Edge || self.closer != Joint::Edge {
            f.write_str("part of ")?;
        }
        match self.origin {
            Origin::Variable(variable) => write!(f, "{variable}"),
            Origin::Stray => f.write_str("text outside the pattern"),
            Origin::Heading(_) => f.write_str("the heading above"),
            Origin::ColumnHeading => f.write_str("the column's heading"),
        }?;
        f.write_str(if self.runs_on { " and what follows" } else { "" })
    }
}
