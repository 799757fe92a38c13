//! When a rule holds: its season, its first and last days, and a day to count from.

use jiff::{ToSpan, ZonedDateTime, civil::Date};

use super::{
    cues::cue::*,
    pieces::{GLUE, PieceForm, RulePiece, before, skip},
};
use crate::when::{
    Clues, Mention, RecordDate,
    atom::{Atom, AtomLink, AtomValue, PartialDate, Year},
    resolve,
};

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct RulePeriod {
    pub first: Option<Date>,
    pub last: Option<Date>,
}

impl RulePeriod {
    pub fn or(self, other: Self) -> Self {
        Self { first: self.first.or(other.first), last: self.last.or(other.last) }
    }
}

/// What a sentence says of the calendar.
#[derive(Default)]
pub(super) struct Calendar {
    pub period: RulePeriod,
    /// Each list or range of months, with the index of its first piece.
    pub seasons: Vec<(usize, u16)>,
    /// Dates that are neither a start nor an end, as in "next on 5 May".
    pub dates: Vec<Date>,
}

/// The months that some pieces list, from the lowest bit for January.
pub(super) fn months_of(pieces: &[RulePiece]) -> u16 {
    let (mut months, mut earlier) = (0, None);
    for (at, piece) in pieces.iter().enumerate() {
        let month = match piece.form {
            PieceForm::Month(month, _) => month,
            // The 4 of 4～11月.
            PieceForm::Number(month @ 1..=12) if leads_to_month(pieces, at) => month as i8,
            _ if piece.is(MONTHS) => return piece.value as u16,
            _ => continue,
        };
        let is_range = before(pieces, at, SMALL).is_some_and(|link| link.is(TO));
        let from = earlier.filter(|_| is_range).unwrap_or(month);
        (0..=(month - from).rem_euclid(12))
            .for_each(|step| months |= 1 << ((from - 1 + step) % 12));
        earlier = Some(month);
    }
    months
}

fn leads_to_month(pieces: &[RulePiece], at: usize) -> bool {
    let is_item = |piece: &&RulePiece| piece.number().is_some() && piece.cues == 0;
    let mut rest = pieces[at..].iter().skip_while(|piece| is_item(piece) || piece.is(AND | TO));
    is_item(&&pieces[at])
        && pieces.get(at + 1).is_some_and(|link| link.is(AND | TO))
        && rest.next().is_some_and(|piece| matches!(piece.form, PieceForm::Month(..)))
}

impl Calendar {
    pub fn of(pieces: &[RulePiece], now: &ZonedDateTime) -> Self {
        let (mut calendar, mut at) = (Self::default(), 0);
        while let Some(piece) = pieces.get(at) {
            let is_month = |at: usize| {
                pieces.get(at).is_some_and(|piece| {
                    matches!(piece.form, PieceForm::Month(..))
                        || piece.is(MONTHS)
                        || leads_to_month(pieces, at)
                })
            };
            let mut end = at + 1;
            while is_month(at) && is_month(skip(pieces, end, AND | TO | SMALL)) {
                end = skip(pieces, end, AND | TO | SMALL) + 1;
            }
            let (earlier, later) = (before(pieces, at, SMALL | OF), pieces.get(end));
            let is_start = earlier.is_some_and(|word| word.is(FROM))
                || later
                    .is_some_and(|word| word.is(TO) && word.span.start == pieces[end - 1].span.end);
            let is_end = earlier.is_some_and(|word| word.is(UNTIL))
                || later.is_some_and(|word| word.is(UNTIL_AFTER));
            let limits = (is_start && !is_end, is_end);
            match &piece.form {
                PieceForm::Dates(atoms) => calendar.add_dates(atoms, limits, now),
                PieceForm::Year(year) if is_year_of_rule(pieces, at) => {
                    calendar.add_limits(whole_year(*year), limits)
                }
                _ if is_month(at) => calendar.add_months(pieces, at..end, limits, now),
                _ => {}
            }
            at = end;
        }
        calendar
    }

    /// Both ends of a stretch of time, or only the one that "from" or "until" picks.
    fn add_limits(&mut self, stretch: RulePeriod, (is_start, is_end): (bool, bool)) {
        let first = stretch.first.filter(|_| !is_end);
        self.period =
            self.period.or(RulePeriod { first, last: stretch.last.filter(|_| !is_start) });
    }

    fn add_dates(&mut self, atoms: &[Atom], limits: (bool, bool), now: &ZonedDateTime) {
        match days_of(atoms.to_vec(), now)[..] {
            [(first, Some(last))] => {
                self.add_limits(RulePeriod { first: Some(first), last: Some(last) }, (false, false))
            }
            [(day, None)] if limits.0 || limits.1 => {
                self.add_limits(RulePeriod { first: Some(day), last: Some(day) }, limits)
            }
            ref days => self.dates.extend(days.iter().map(|(first, _)| *first)),
        }
    }

    fn add_months(
        &mut self,
        pieces: &[RulePiece],
        run: std::ops::Range<usize>,
        limits: (bool, bool),
        now: &ZonedDateTime,
    ) {
        let months = months_of(&pieces[run.clone()]);
        let is_single = months.count_ones() == 1;
        // "In May, we meet…" is a season, and "our May concert" is none.
        let earlier = before(pieces, run.start, GLUE | OPEN | AND);
        let later = pieces.get(skip(pieces, run.end, GLUE | AND | CLOSE));
        let is_attached = earlier.map_or(run.start > 0, |piece| piece.form != PieceForm::Prose)
            || later.is_some_and(|piece| piece.is_weekday() || piece.is(NTH | WEEKLY));
        let is_limit = is_single && (limits.0 || limits.1);
        if is_single && !is_limit && !is_attached {
            return;
        }
        let first_days = pieces[run.clone()].iter().filter_map(|piece| match piece.form {
            PieceForm::Month(month, year) => PartialDate::of(year, month, 1),
            _ => None,
        });
        let first_days: Vec<PartialDate> = first_days.collect();
        if is_limit || first_days.iter().any(|parts| parts.year.is_some()) {
            let ends = [(AtomLink::None, first_days.first()), (AtomLink::To, first_days.last())];
            let atom = |(link, parts): (AtomLink, Option<&PartialDate>)| {
                Some(Atom { link, value: AtomValue::Date(*parts?) })
            };
            if let Some(&(first, last)) =
                days_of(ends.into_iter().filter_map(atom).collect(), now).first()
            {
                let stretch = RulePeriod {
                    first: Some(first),
                    last: Some(last.unwrap_or(first).last_of_month()),
                };
                self.add_limits(stretch, if is_limit { limits } else { (false, false) });
            }
        }
        if !is_limit {
            self.seasons.push((run.start, months));
        }
    }
}

/// "The 2027 meetings are…" or "…of each month in 2027", but not "Founded in 1990, we meet…" or
/// "…at 2079 Quay Street".
fn is_year_of_rule(pieces: &[RulePiece], at: usize) -> bool {
    let follows_words =
        before(pieces, at, GLUE | OPEN).is_some_and(|word| word.form == PieceForm::Prose);
    let precedes_words = pieces.get(at + 1).is_some_and(|word| word.form == PieceForm::Prose);
    match pieces[..at].iter().any(RulePiece::is_weekday) {
        true => !follows_words && !precedes_words,
        false => !follows_words || precedes_words,
    }
}

fn whole_year(year: Year) -> RulePeriod {
    let month = if let Year::Straddling { first_month, .. } = year { first_month } else { 1 };
    let first = Date::new(year.of_month(month), month, 1).ok();
    RulePeriod {
        first,
        last: first.map(|first| first.saturating_add(1.year()).saturating_sub(1.day())),
    }
}

/// The first and last day of each date or range, with their years inferred.
fn days_of(atoms: Vec<Atom>, now: &ZonedDateTime) -> Vec<(Date, Option<Date>)> {
    let entry = RecordDate {
        own: vec![Mention { span: 0..0, atoms: atoms.into() }],
        inherited: Vec::new(),
    };
    let occurrences = resolve(&[entry], &Clues { now, url: None }).concat().into_iter();
    occurrences.map(|one| (one.starts_at.date(), one.ends_at.map(|end| end.date()))).collect()
}
