//! Puts a sentence's days, times, period and exceptions together.

use std::ops::Range;

use calcard::icalendar::{
    ICalendarDay as Day, ICalendarFrequency as Frequency, ICalendarMonth as Month,
    ICalendarRecurrenceRule as Rule,
};
use jiff::{Span, ZonedDateTime, civil::Date};

use super::{
    Recurrence,
    cues::cue::*,
    days::{self, NamedDays},
    exceptions::Exceptions,
    interval,
    period::Calendar,
    pieces::{GLUE, PieceForm, RulePiece, before, skip},
    rule::WEEK as WEEKDAYS,
    sharing::{seasons_of, share_of},
};
use crate::when::{
    atom::{Atom, AtomValue, Face, HALF_DAY},
    hours::{self, Hours},
    words::Kinds,
};

/// A sentence with more words than this is about something else than the rule's time or season.
pub(super) const MOST_OTHER_WORDS: usize = 4;

/// January, April, July and October.
const QUARTERS: u16 = 0b0010_0100_1001;

pub(super) struct Sentence {
    pub pieces: Vec<RulePiece>,
    pub exceptions: Exceptions,
    /// Every so many weeks or months.
    interval: Option<(Frequency, u16)>,
    pub days: Vec<NamedDays>,
    pub calendar: Calendar,
}

impl Sentence {
    pub fn of(mut pieces: Vec<RulePiece>, follows_rule: bool, now: &ZonedDateTime) -> Self {
        let length = interval::take_length(&mut pieces);
        let interval = interval::take(&mut pieces);
        let exceptions = Exceptions::take(&mut pieces, follows_rule);
        let (days, mut calendar) = (days::find(&pieces), Calendar::of(&pieces, now));
        if let Some((first, length)) = calendar.period.first.zip(length) {
            let last = Span::new().try_days(length - 1).and_then(|span| first.checked_add(span));
            calendar.period.last = calendar.period.last.or(last.ok());
        }
        Self { pieces, exceptions, interval, days, calendar }
    }

    fn has(&self, cues: Kinds) -> bool {
        self.pieces.iter().any(|piece| piece.is(cues))
    }

    pub fn other_words(&self) -> usize {
        self.pieces.iter().filter(|piece| piece.form == PieceForm::Prose).count()
    }

    pub fn times(&self) -> Vec<(usize, Atom)> {
        let time = |(at, piece): (usize, &RulePiece)| match piece.form {
            PieceForm::Time(atom) => Some((at, atom)),
            _ => None,
        };
        let mut times: Vec<_> = self.pieces.iter().enumerate().filter_map(time).collect();
        // "Dinner at 6.30, meeting at 7.30"
        if let [(first, _), (second, _), ..] = times[..]
            && self.days.iter().all(|days| days.pieces.start < first || days.pieces.start > second)
            && self.pieces[first..second].iter().any(|piece| piece.form == PieceForm::Prose)
            && before(&self.pieces, first, SMALL | AT | FROM)
                .into_iter()
                .chain(self.pieces.get(first + 1))
                .any(|piece| piece.is(PRELUDE))
        {
            times.remove(0);
        }
        times
    }

    /// "Evenings at 8" is 20:00, and "mornings at 7" is 7:00.
    pub fn showings(&self, times: &[(usize, Atom)]) -> Vec<Hours> {
        let mut atoms: Vec<Atom> = times.iter().map(|(_, atom)| *atom).collect();
        if let Some(Atom { value: AtomValue::Time(clock), .. }) = atoms.first_mut()
            && clock.is_open()
            && clock.minutes < HALF_DAY
            && self.has(MORNING) != self.has(EVENING)
        {
            clock.minutes += if self.has(EVENING) { HALF_DAY } else { 0 };
            clock.face = Face::Said;
        }
        hours::showings(&atoms)
    }

    pub fn recurrences(&self) -> Vec<Recurrence> {
        // Dates that are listed outrank the words around them, and "some Sundays" names none.
        if self.calendar.dates.len() > 1 && self.interval.is_none() || self.has(SOME) {
            return Vec::new();
        }
        let days = self.ruling_days();
        let (times, mut found) = (self.times(), Vec::new());
        for (index, own) in days.iter().enumerate() {
            let times = share_of(&days, index, &times);
            let seasons = seasons_of(&self.pieces, &days, index, &self.calendar.seasons);
            // "…, except in December, when it is the third Thursday"
            let between = index
                .checked_sub(1)
                .and_then(|earlier| self.pieces.get(days[earlier].pieces.end..own.pieces.start));
            let is_instead = self.exceptions.months() != 0
                && between.is_some_and(|pieces| pieces.iter().any(|piece| piece.is(EXCEPT)));
            let months = match seasons.iter().fold(0, |all, (_, months)| all | months) {
                _ if is_instead => self.exceptions.months(),
                // The last Friday of a quarter is in its third month.
                QUARTERS if own.nths == [-1] && self.has(MONTHS) => QUARTERS << 2,
                months => months,
            };
            let Some(rule) = self.rule(own, months) else { continue };
            let mut recurrence = Recurrence {
                span: self.span(
                    own,
                    times.iter().map(|(at, _)| *at).chain(seasons.iter().map(|(at, _)| *at)),
                ),
                sentence: self.pieces[0].span.start..self.pieces[self.pieces.len() - 1].span.end,
                is_explicit: days.iter().any(|days| self.is_explicit(days)),
                rule,
                anchor: None,
                period: self.calendar.period,
                showings: self.showings(times),
                exceptions: if is_instead {
                    Exceptions::default()
                } else {
                    self.exceptions.clone()
                },
                doubt: None,
            };
            self.add_anchor_and_doubt(&mut recurrence);
            found.push(recurrence);
        }
        found
    }

    /// The bytes from some days to their times and seasons, with words such as "every" and
    /// "of the month" at either end.
    fn span(&self, days: &NamedDays, others: impl Iterator<Item = usize>) -> Range<usize> {
        let (mut first, mut last) = (days.pieces.start, days.pieces.end - 1);
        others.for_each(|at| (first, last) = (first.min(at), last.max(at)));
        let is_part = |piece: &&RulePiece| match piece.form {
            PieceForm::Prose
            | PieceForm::Time(_)
            | PieceForm::Weekdays(_)
            | PieceForm::Number(_) => false,
            _ => !piece.is(CLOSE | OPEN),
        };
        let is_word = |piece: &&RulePiece| {
            piece.form != PieceForm::Cue || piece.cues & !(SMALL | OF | AND | TO | AT | FROM) != 0
        };
        let start = self.pieces[..first].iter().rev().take_while(is_part).filter(is_word).last();
        let end = self.pieces[last + 1..].iter().take_while(is_part).filter(is_word).last();
        let is_open = |at: usize| {
            let own = self.pieces[first..=at].iter();
            own.rev().find(|piece| piece.is(OPEN | CLOSE)).is_some_and(|piece| piece.is(OPEN))
        };
        let closing = self.pieces.get(last + 1).filter(|piece| piece.is(CLOSE) && is_open(last));
        start.unwrap_or(&self.pieces[first]).span.start
            ..closing.or(end).unwrap_or(&self.pieces[last]).span.end
    }

    fn is_explicit(&self, days: &NamedDays) -> bool {
        let is_limited = self.calendar.period.first.and(self.calendar.period.last).is_some();
        let says_weekly = self.has(WEEKLY | WEEK_PARITY)
            || self.pieces.windows(2).any(|pair| pair[0].is(EVERY) && pair[1].is(WEEK));
        match days.is_weekly() {
            _ if days.is_habitual || self.interval.is_some() => true,
            true => says_weekly || (is_limited && days.weekdays.count_ones() > 1),
            false if self.has(MONTH | MONTHLY) => true,
            // "Second Sunday, 9 May", "last Friday" and "won for the third Saturday running" are
            // single days.
            false => {
                let earlier = self.pieces[..days.pieces.start].last();
                let is_recent = self.pieces[days.pieces.start].is(RECENT)
                    && !earlier.is_some_and(|word| word.is(SMALL) && word.span.len() > 1);
                let is_schedule = days.nths.len() > 1
                    || self.pieces.iter().any(RulePiece::is_time)
                    || self.other_words() <= MOST_OTHER_WORDS;
                self.calendar.dates.is_empty() && !is_recent && is_schedule
            }
        }
    }

    /// Leaves out a weekday that only comes up in passing: "…and the agenda is out by Friday".
    fn ruling_days(&self) -> Vec<&NamedDays> {
        let has_explicit = self.days.iter().any(|days| days.is_habitual || !days.is_weekly());
        let is_ruling = |days: &&NamedDays| {
            let earlier = before(&self.pieces, days.pieces.start, SMALL);
            let later =
                self.pieces.get(skip(&self.pieces, days.pieces.end, GLUE | AND | TO | OPEN));
            let is_listed = earlier.is_some_and(|word| word.form != PieceForm::Prose);
            !has_explicit
                || days.is_habitual
                || !days.is_weekly()
                || is_listed
                || later.is_some_and(RulePiece::is_time)
        };
        self.days.iter().filter(is_ruling).collect()
    }

    fn rule(&self, days: &NamedDays, months: u16) -> Option<Rule> {
        let freq = if days.is_weekly() { Frequency::Weekly } else { Frequency::Monthly };
        let interval = self.interval.filter(|(unit, _)| *unit == freq).map(|(_, count)| count);
        // "Monthly on Tuesdays" does not say which.
        let is_monthly = self.has(MONTHLY) || self.interval.is_some_and(|(unit, _)| unit != freq);
        let says_every = before(&self.pieces, days.pieces.start, SMALL)
            .is_some_and(|word| word.is(EVERY | WEEKLY));
        let is_unknown = days.is_weekly() && is_monthly && !says_every && interval.is_none();
        if is_unknown || days.weekdays == 0 && days.of_month.is_empty() {
            return None;
        }
        let weekdays =
            (0..7).filter(|day| days.weekdays >> day & 1 != 0).map(|day| WEEKDAYS[(day + 1) % 7]);
        let nths: Vec<_> = days.nths.iter().copied().map(Some).collect();
        let nths = if nths.is_empty() { vec![None] } else { nths };
        let mut rule = Rule {
            freq,
            // A list of months says which of them are skipped.
            interval: interval.filter(|_| days.is_weekly() || months == 0),
            byday: weekdays
                .flat_map(|weekday| nths.iter().map(move |&ordwk| Day { ordwk, weekday }))
                .collect(),
            bymonthday: days.of_month.iter().map(|&day| day as i8).collect(),
            bymonth: months_in(months),
            ..Rule::default()
        };
        if let Some(parity) =
            self.pieces.iter().find(|piece| piece.is(WEEK_PARITY)).filter(|_| days.is_weekly())
        {
            let byweekno = (parity.value as i8..=53).step_by(2).collect();
            rule = Rule { freq: Frequency::Yearly, interval: None, byweekno, ..rule };
        }
        Some(rule)
    }

    pub fn add_anchor_and_doubt(&self, recurrence: &mut Recurrence) {
        let fits = |day: &Date| {
            let weekday = WEEKDAYS[day.weekday().to_sunday_zero_offset() as usize];
            let days = &recurrence.rule.byday;
            // Alternate months are counted from any day of one.
            days.is_empty()
                || recurrence.lacks_anchor() && recurrence.rule.freq == Frequency::Monthly
                || days.iter().any(|day| day.weekday == weekday)
        };
        let stated =
            self.calendar.dates.iter().copied().chain(self.calendar.period.first).find(fits);
        recurrence.anchor = recurrence.anchor.or(stated);
        // "Every second Tuesday from 5 May" can only mean alternate weeks.
        if let (Some(anchor), [day @ Day { ordwk: Some(2), .. }]) =
            (stated, &mut recurrence.rule.byday[..])
            && !(8..=14).contains(&anchor.day())
            && !self.days.is_empty()
            && !self.has(MONTH | MONTHLY)
        {
            day.ordwk = None;
            (recurrence.rule.freq, recurrence.rule.interval) = (Frequency::Weekly, Some(2));
        }
        if self.exceptions.is_vague || self.has(VAGUE) && !self.days.is_empty() {
            recurrence.doubt = Some("it holds in a season or a term whose dates it does not give");
        }
    }
}

pub(super) fn months_in(months: u16) -> Vec<Month> {
    (1..=12)
        .filter(|month| months >> (month - 1) & 1 != 0)
        .map(|month| Month::new(month, false))
        .collect()
}
