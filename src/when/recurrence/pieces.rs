//! The pieces that a recurrence is made of.

use std::ops::Range;

use super::cues::cue::*;
use crate::when::{
    atom::{Atom, Year},
    words::Kinds,
};

#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) enum PieceForm {
    /// From the lowest bit for Monday.
    Weekdays(u8),
    /// "Sat" or 水, until its neighbours show it to be a weekday.
    ShortWeekday(u8),
    Month(i8, Option<Year>),
    Year(Year),
    /// "Last" is -1.
    Number(i16),
    /// A time of day or a duration.
    Time(Atom),
    /// One date, or a range or a list of them.
    Dates(Vec<Atom>),
    Cue,
    Prose,
    /// The end of a sentence or a line.
    Stop,
}

#[derive(Clone, Debug)]
pub(super) struct RulePiece {
    pub span: Range<usize>,
    pub form: PieceForm,
    pub cues: Kinds,
    /// The number that its cue has in the lists.
    pub value: i16,
}

impl RulePiece {
    pub fn is(&self, cues: Kinds) -> bool {
        self.cues & cues != 0
    }

    pub fn is_weekday(&self) -> bool {
        matches!(self.form, PieceForm::Weekdays(_))
    }

    pub fn is_time(&self) -> bool {
        matches!(self.form, PieceForm::Time(_))
    }

    pub fn number(&self) -> Option<i16> {
        if let PieceForm::Number(number) = self.form { Some(number) } else { None }
    }
}

/// What may stand between the parts of one rule.
pub(super) const GLUE: Kinds = SMALL | OF | EVERY | WEEK | MONTH | MONTHLY | MORNING | EVENING;

/// The index of the first piece from `at` on that is not one of some cues.
pub(super) fn skip(pieces: &[RulePiece], at: usize, cues: Kinds) -> usize {
    let rest = pieces.iter().skip(at);
    at + rest.take_while(|piece| piece.form == PieceForm::Cue && piece.is(cues)).count()
}

/// The last piece before `at` that is not one of some cues.
pub(super) fn before(pieces: &[RulePiece], at: usize, cues: Kinds) -> Option<&RulePiece> {
    pieces[..at].iter().rfind(|piece| piece.form != PieceForm::Cue || piece.cues & !cues != 0)
}
