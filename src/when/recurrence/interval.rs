//! How many weeks or months part two occurrences, and for how many weeks they go on.

use calcard::icalendar::ICalendarFrequency as Frequency;

use super::{
    cues::cue::*,
    pieces::{PieceForm, RulePiece, before},
};

use crate::when::atom::{Atom, AtomValue, Length};

/// "Fortnightly", "every other Tuesday" or "every 3 months". Its number is then no day's.
pub(super) fn take(pieces: &mut [RulePiece]) -> Option<(Frequency, u16)> {
    let has_month = pieces.iter().any(|piece| piece.is(MONTH | MONTHLY));
    for at in 0..pieces.len() {
        let (piece, next) = (&pieces[at], pieces.get(at + 1));
        let unit = match next {
            Some(next) if next.is(MONTH) => Frequency::Monthly,
            _ => Frequency::Weekly,
        };
        let follows_every = before(pieces, at, SMALL).is_some_and(|word| word.is(EVERY));
        let has_unit = next.is_some_and(|next| next.is(WEEK | MONTH));
        let interval = match piece.number() {
            _ if piece.is(EVERY_WEEKS) => (Frequency::Weekly, piece.value),
            _ if piece.is(EVERY_MONTHS) => (Frequency::Monthly, piece.value),
            _ if piece.is(OTHER) && (has_unit || next.is_some_and(RulePiece::is_weekday)) => {
                (unit, 2)
            }
            // "Every second week of the month" is no interval.
            Some(count @ 2..=12)
                if follows_every && has_unit && !(has_month && unit == Frequency::Weekly) =>
            {
                (unit, count)
            }
            _ => continue,
        };
        (pieces[at].form, pieces[at].cues) = (PieceForm::Cue, EVERY_WEEKS);
        return Some((interval.0, interval.1 as u16));
    }
    None
}

/// "For six weeks", in days. Its number is then no day's.
pub(super) fn take_length(pieces: &mut [RulePiece]) -> Option<i32> {
    let mut days = None;
    for at in 0..pieces.len() {
        if let [lasting, count, unit, ..] = &mut pieces[at..]
            && lasting.is(LASTING)
            && unit.is(WEEK)
            && let Some(weeks) = count.number()
        {
            (count.form, count.cues, days) = (PieceForm::Cue, SMALL, Some(7 * i32::from(weeks)));
        }
        pieces[at].cues &= !LASTING;
        if let PieceForm::Time(Atom { value: AtomValue::Length(Length::Days(length)), .. }) =
            pieces[at].form
        {
            days = Some(length);
        }
    }
    days
}
