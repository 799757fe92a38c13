//! The days that a sentence names: weekdays, their places in the month, or days of the month.

use std::ops::Range;

use super::{
    cues::cue::*,
    pieces::{GLUE, PieceForm, RulePiece, before, skip},
};

/// Days that are named together, such as "the first and third Monday".
#[derive(Clone, Debug, Default)]
pub(super) struct NamedDays {
    /// Which pieces of the sentence name them.
    pub pieces: Range<usize>,
    /// From the lowest bit for Monday.
    pub weekdays: u8,
    /// Which of those weekdays in a month; -1 is the last.
    pub nths: Vec<i16>,
    pub of_month: Vec<i16>,
    /// They have "every" before them, or are a plural.
    pub is_habitual: bool,
}

impl NamedDays {
    pub fn is_weekly(&self) -> bool {
        self.nths.is_empty() && self.of_month.is_empty()
    }
}

pub(super) fn find(pieces: &[RulePiece]) -> Vec<NamedDays> {
    let (mut found, mut at) = (Vec::<NamedDays>::new(), 0);
    while at < pieces.len() {
        let Some(mut days) = weekdays_at(pieces, at).or_else(|| days_of_month_at(pieces, at))
        else {
            at = numbers_at(pieces, at).1.max(at + 1);
            continue;
        };
        at = days.pieces.end;
        let next = skip(pieces, at, SMALL);
        match pieces.get(next) {
            Some(word) if word.is(AFTER | BEFORE) => {
                let base_at = skip(pieces, next + 1, SMALL);
                let base =
                    weekdays_at(pieces, base_at).or_else(|| days_of_month_at(pieces, base_at));
                at = base.as_ref().map_or(next, |base| base.pieces.end);
                days.pieces.end = at;
                // "Tuesdays after school" is a rule, and "the Friday before a meeting" is none.
                match base {
                    Some(base) => found.extend(beside(days, &base, word.is(AFTER))),
                    None => found.extend(Some(days).filter(|days| days.is_habitual)),
                }
            }
            _ => found.push(days),
        }
    }
    found
}

/// "The Tuesday after the first Monday" is the Tuesday from the 2nd to the 8th.
fn beside(days: NamedDays, base: &NamedDays, is_after: bool) -> Option<NamedDays> {
    let gap = days.weekdays.trailing_zeros() as i16 - base.weekdays.trailing_zeros() as i16;
    let first = match (&base.nths[..], &base.of_month[..], is_after) {
        ([nth], _, true) => 7 * nth - 6 + (gap - 1).rem_euclid(7) + 1,
        ([nth], _, false) => 7 * nth - 6 + gap.rem_euclid(7) - 7,
        (_, [day], true) => day + 1,
        (_, [day], false) => day - 7,
        _ => return None,
    };
    let days = NamedDays { nths: Vec::new(), ..days };
    (first > 0 && first + 6 <= 28)
        .then(|| NamedDays { of_month: (first..first + 7).collect(), ..days })
}

/// A list of numbers, and the index after the last.
pub(super) fn numbers_at(pieces: &[RulePiece], at: usize) -> (Vec<i16>, usize) {
    let (mut numbers, mut end, mut next) = (Vec::new(), at, at);
    while let Some(number) = pieces.get(next).and_then(RulePiece::number) {
        match numbers.last() {
            Some(&last @ 1..) if pieces[next - 1].is(TO) => numbers.extend(last + 1..=number),
            _ => numbers.push(number),
        }
        end = next + 1;
        let link = skip(pieces, end, WEEK);
        if !pieces.get(link).is_some_and(|link| link.is(AND | TO | NTH)) {
            break;
        }
        next = skip(pieces, link, AND | TO | SMALL | EVERY);
    }
    (numbers, end)
}

/// Numbers that can count the weekdays of a month.
fn nths_at(pieces: &[RulePiece], at: usize) -> Option<(Vec<i16>, usize)> {
    let (numbers, end) = numbers_at(pieces, at);
    let is_ordinal = numbers.len() > 1 || pieces[at.min(end)..end].iter().any(|one| one.is(NTH));
    let is_day = pieces[at.min(end)..end].iter().any(|one| one.is(DAY));
    (is_ordinal && !is_day && numbers.iter().all(|number| number.abs() <= 5))
        .then_some((numbers, end))
}

fn weekdays_at(pieces: &[RulePiece], at: usize) -> Option<NamedDays> {
    let (mut nths, mut next) = match nths_at(pieces, at) {
        Some((nths, end)) => (nths, skip(pieces, end, GLUE | OPEN | CLOSE)),
        None => (Vec::new(), at),
    };
    let (mut weekdays, mut end) = (0u8, next);
    while let Some(&RulePiece { form: PieceForm::Weekdays(days), .. }) = pieces.get(next) {
        if weekdays != 0 && pieces[next - 1].is(TO) {
            let from =
                if let PieceForm::Weekdays(from) = pieces[end - 1].form { from } else { days };
            let steps = (days.trailing_zeros() + 7 - from.trailing_zeros()) % 7;
            (0..steps).for_each(|step| weekdays |= 1 << ((from.trailing_zeros() + step) % 7));
        }
        (weekdays, end) = (weekdays | days, next + 1);
        next = skip(pieces, end, AND | TO | SMALL | MORNING | EVENING);
    }
    if weekdays == 0 {
        return None;
    }
    // "Tuesdays (1st and 3rd)", 火曜日（第2・第4）
    if nths.is_empty()
        && let Some((later, after)) = nths_at(pieces, skip(pieces, end, OPEN | AND | TO | SMALL))
        && pieces.get(after).is_none_or(|word| word.is(CLOSE | WEEK | OF) || word.is_time())
        && !pieces.get(skip(pieces, after, GLUE)).is_some_and(RulePiece::is_weekday)
    {
        (nths, end) = (later, after);
    }
    // "The first Sunday of Advent"
    let is_of_other = pieces.get(end).is_some_and(|word| word.is(OF))
        && pieces
            .get(skip(pieces, end, SMALL | OF | EVERY))
            .is_some_and(|word| word.form == PieceForm::Prose);
    // "Monday evenings" is a plural too.
    let is_habitual = pieces[at..pieces.len().min(end + 1)].iter().any(|piece| piece.is(HABITUAL))
        || before(pieces, at, SMALL | OPEN | CLOSE).is_some_and(|word| word.is(EVERY | WEEKLY));
    let weekdays = if is_of_other && !nths.is_empty() { 0 } else { weekdays };
    Some(NamedDays { pieces: at..end, weekdays, nths, of_month: Vec::new(), is_habitual })
}

/// "The 1st and 15th of each month", 毎月15日.
fn days_of_month_at(pieces: &[RulePiece], at: usize) -> Option<NamedDays> {
    let (numbers, end) = numbers_at(pieces, at);
    let own = pieces.get(at..end).filter(|own| !own.is_empty())?;
    // 5のつく日 is the 5th, the 15th and the 25th.
    if pieces.get(end).is_some_and(|word| word.is(ENDING_IN)) {
        let of_month = (1..=31).filter(|day| numbers.contains(&(day % 10))).collect();
        return Some(NamedDays {
            pieces: at..end + 1,
            of_month,
            is_habitual: true,
            ..NamedDays::default()
        });
    }
    let next = skip(pieces, end, SMALL | OF | EVERY | DAY);
    let (between, word) = (&pieces[end..next], pieces.get(next));
    // "Last month" and "the first month" name no day.
    let month_follows = word.is_some_and(|word| word.is(MONTH | MONTHLY))
        && between.iter().any(|word| word.is(OF | EVERY | DAY));
    let is_marked = own.iter().any(|piece| piece.is(NTH | DAY));
    let month_leads = is_marked
        && before(pieces, at, SMALL | DAY | AND).is_some_and(|word| word.is(MONTHLY))
        && (word.is_none_or(|word| word.form != PieceForm::Prose)
            || own.iter().any(|one| one.is(DAY)));
    let days =
        NamedDays { pieces: at..end, of_month: numbers, is_habitual: true, ..NamedDays::default() };
    (month_follows || month_leads).then_some(days)
}
