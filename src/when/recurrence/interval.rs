//! How many weeks or months part two occurrences.

use calcard::icalendar::ICalendarFrequency as Frequency;

use super::{
    cues::cue::*,
    pieces::{Lexeme, Meaning},
};

/// "Fortnightly", "every other Tuesday" or "every 3 months". Its number is then no day's.
pub(super) fn take(pieces: &mut [Lexeme]) -> Option<(Frequency, u16)> {
    let has_month = pieces.iter().any(|piece| piece.is(MONTH | MONTHLY));
    for at in 0..pieces.len() {
        let (piece, next) = (&pieces[at], pieces.get(at + 1));
        let unit = match next {
            Some(next) if next.is(MONTH) => Frequency::Monthly,
            _ => Frequency::Weekly,
        };
        let follows_every = at > 0 && pieces[at - 1].is(EVERY);
        let has_unit = next.is_some_and(|next| next.is(WEEK | MONTH));
        let interval = match piece.number() {
            _ if piece.is(EVERY_WEEKS) => (Frequency::Weekly, piece.value),
            _ if piece.is(EVERY_MONTHS) => (Frequency::Monthly, piece.value),
            _ if piece.is(OTHER) && (has_unit || next.is_some_and(Lexeme::is_weekday)) => (unit, 2),
            // "Every second week of the month" is no interval.
            Some(count @ 2..=12)
                if follows_every && has_unit && !(has_month && unit == Frequency::Weekly) =>
            {
                (unit, count)
            }
            _ => continue,
        };
        (pieces[at].item, pieces[at].cues) = (Meaning::Cue, EVERY_WEEKS);
        return Some((interval.0, interval.1 as u16));
    }
    None
}
