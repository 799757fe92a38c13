//! The days that a rule leaves out: "except July", 祝日を除く, "no meeting on 24 December".

use std::ops::Range;

use jiff::civil::Date;

use super::{
    cues::cue::*,
    days::numbers_at,
    holidays::Holidays,
    period::months_of,
    pieces::{GLUE, PieceForm, RulePiece, skip},
};
use crate::when::{atom::PartialDate, plan};

/// How many other words may part "no" from what it denies: "no evening classes in July".
const MOST_WORDS_BETWEEN: usize = 3;

#[derive(Clone, Debug, Default)]
pub(super) struct Exceptions {
    patterns: Vec<DaySet>,
    /// First and last days. With no year, they hold in every year.
    days: Vec<(PartialDate, PartialDate)>,
    pub holidays: bool,
    /// It names days that no calendar gives, such as the school holidays.
    pub is_vague: bool,
}

/// "July", "the fifth week" or "the first Monday in January". An empty part stands for any.
#[derive(Clone, Debug, Default, PartialEq)]
struct DaySet {
    months: u16,
    weekdays: u8,
    nths: Vec<i16>,
}

impl DaySet {
    fn covers(&self, day: Date) -> bool {
        let nths = [(day.day() + 6) / 7, (day.day() - day.days_in_month() - 7) / 7];
        (self.months == 0 || self.months >> (day.month() - 1) & 1 != 0)
            && (self.weekdays == 0
                || self.weekdays >> day.weekday().to_monday_zero_offset() & 1 != 0)
            && (self.nths.is_empty() || nths.iter().any(|nth| self.nths.contains(&(*nth).into())))
    }
}

impl Exceptions {
    pub fn cover(&self, day: Date, holidays: Option<&Holidays>) -> bool {
        self.lists(day)
            || self.patterns.iter().any(|pattern| pattern.covers(day))
            || (self.holidays && holidays.is_some_and(|holidays| holidays.include(day)))
    }

    pub fn lists(&self, day: Date) -> bool {
        self.days.iter().any(|(first, last)| {
            let [from, to] = [first, last].map(|parts| (parts.month, parts.day));
            let this = (Some(day.month()), Some(day.day()));
            let year = |parts: &PartialDate| Some(parts.year?.of_month(parts.month?));
            let is_within =
                if from <= to { from <= this && this <= to } else { from <= this || this <= to };
            is_within
                && year(if this >= from { first } else { last })
                    .is_none_or(|year| year == day.year())
        })
    }

    pub fn has_days(&self) -> bool {
        !self.days.is_empty()
    }

    pub fn add(&mut self, other: &Self) {
        self.patterns.extend_from_slice(&other.patterns);
        self.days.extend_from_slice(&other.days);
        self.holidays |= other.holidays;
        self.is_vague |= other.is_vague;
    }

    pub fn add_months(&mut self, months: impl Iterator<Item = u8>) {
        let months = months.fold(0, |all, month| all | 1 << (month - 1));
        self.patterns.push(DaySet { months, ..DaySet::default() });
    }

    /// The months that are left out whole.
    pub fn months(&self) -> u16 {
        let whole = self.patterns.iter().filter(|it| it.weekdays == 0 && it.nths.is_empty());
        whole.fold(0, |all, pattern| all | pattern.months)
    }

    /// Takes them out of a sentence, with any other day that holds only on a condition.
    pub fn take(pieces: &mut [RulePiece], follows_rule: bool) -> Self {
        let (mut all, mut last_end) = (Self::default(), 0);
        for at in 0..pieces.len() {
            let word = &pieces[at];
            // "…except in April, when it is the third Thursday" is no condition.
            let explains = all.months() != 0 && skip(pieces, last_end, AND | SMALL) == at;
            let range = if word.is(CONDITION) && !explains {
                all.holidays |= pieces.iter().any(|piece| piece.is(HOLIDAYS));
                conditional(pieces, at)
            } else if word.is(EXCEPT | NO | EXCEPTED) {
                let after = || word.is(EXCEPT | NO).then(|| after(pieces, at))?;
                let before = || word.is(EXCEPTED).then(|| before(pieces, at, follows_rule))?;
                let Some(range) = after().or_else(before) else { continue };
                all.read(&pieces[range.clone()]);
                range
            } else {
                continue;
            };
            last_end = range.end;
            let is_kept = |piece: &RulePiece| piece.is_time() || piece.is(OPEN | CLOSE);
            for piece in pieces[range].iter_mut().filter(|piece| !is_kept(piece)) {
                (piece.form, piece.cues) = (PieceForm::Cue, SMALL);
            }
        }
        all
    }

    fn read(&mut self, pieces: &[RulePiece]) {
        // Each "and" parts two exceptions, unless it is in a list of numbers.
        let is_apart =
            |at: &usize| pieces[*at].is(AND) && (*at == 0 || pieces[at - 1].number().is_none());
        let (mut start, mut earlier) = (0, DaySet::default());
        for end in (0..pieces.len()).filter(is_apart).chain([pieces.len()]) {
            let part = &pieces[std::mem::replace(&mut start, end)..end];
            let mut pattern = DaySet { months: months_of(part), ..DaySet::default() };
            for (at, piece) in part.iter().enumerate() {
                match &piece.form {
                    PieceForm::Weekdays(days) => pattern.weekdays |= days,
                    PieceForm::Number(_) if piece.is(NTH) => {
                        pattern.nths.extend(numbers_at(part, at).0)
                    }
                    PieceForm::Dates(atoms) => {
                        let plans = plan::of_atoms(atoms).into_iter();
                        self.days.extend(
                            plans.map(|plan| (plan.first, plan.last.unwrap_or(plan.first))),
                        );
                    }
                    _ if piece.is(YEAR_END) => self
                        .days
                        .extend(PartialDate::of(None, 12, 29).zip(PartialDate::of(None, 1, 3))),
                    _ => {}
                }
                self.holidays |= piece.is(HOLIDAYS);
                self.is_vague |= piece.is(VAGUE);
            }
            // "The first Monday in July and August"
            if earlier.months != 0 && pattern.months != 0 && pattern.nths.is_empty() {
                pattern = DaySet { months: pattern.months, ..earlier };
            }
            earlier = pattern.clone();
            self.patterns.extend(Some(pattern).filter(|pattern| *pattern != DaySet::default()));
        }
    }
}

/// What an exception can name.
fn is_excepted(piece: &RulePiece) -> bool {
    matches!(
        piece.form,
        PieceForm::Month(..) | PieceForm::Dates(_) | PieceForm::Weekdays(_) | PieceForm::Number(_)
    ) || piece.is(HOLIDAYS | YEAR_END | VAGUE)
}

/// How many pieces an exception takes, going away from its cue.
fn reach<'a>(
    pieces: impl Iterator<Item = &'a RulePiece>,
    mut words_allowed: usize,
) -> Option<usize> {
    let (mut length, mut has_words) = (None, false);
    for (index, piece) in pieces.enumerate() {
        match piece.form {
            // In "Tuesdays unless cancelled" the weekday is the rule's own.
            PieceForm::Weekdays(_) if has_words && length.is_none() => break,
            _ if is_excepted(piece) => length = Some(index + 1),
            PieceForm::Prose if length.is_none() && words_allowed > 0 => {
                (words_allowed, has_words) = (words_allowed - 1, true)
            }
            PieceForm::Cue if piece.is(EVERY | MONTHLY | WEEKLY) && length.is_some() => break,
            PieceForm::Cue if piece.is(AND) && length.is_none() => break,
            PieceForm::Cue if piece.is(GLUE | AND | TO | FROM | UNTIL | DAY) => {}
            _ => break,
        }
    }
    length
}

fn after(pieces: &[RulePiece], at: usize) -> Option<Range<usize>> {
    let words_allowed = if pieces[at].is(EXCEPT) { MOST_WORDS_BETWEEN } else { 0 };
    Some(at + 1..at + 1 + reach(pieces[at + 1..].iter(), words_allowed)?)
}

fn before(pieces: &[RulePiece], at: usize, follows_rule: bool) -> Option<Range<usize>> {
    let start = at - reach(pieces[..at].iter().rev(), MOST_WORDS_BETWEEN)?;
    // In 毎週水曜日、祝日を除く the weekday is the rule's own.
    let is_first = !follows_rule && !pieces[..start].iter().any(RulePiece::is_weekday);
    let own_end = (start..at).find(|&index| pieces[index].is_weekday()).and_then(|weekday| {
        (weekday..at).find(|&index| is_excepted(&pieces[index]) && !pieces[index].is_weekday())
    });
    Some(own_end.filter(|_| is_first).unwrap_or(start)..at)
}

/// The brackets around "if", or else the rest of the sentence, up to any rule that it leads to.
fn conditional(pieces: &[RulePiece], at: usize) -> Range<usize> {
    let opening = pieces[..at].iter().rposition(|piece| piece.is(OPEN | CLOSE));
    let opening = opening.filter(|&index| pieces[index].is(OPEN));
    let ends = if opening.is_some() { CLOSE } else { EVERY | WEEKLY | MONTHLY };
    let length = pieces[at..].iter().position(|piece| piece.is(ends));
    opening.unwrap_or(at)..length.map_or(pieces.len(), |length| at + length)
}
