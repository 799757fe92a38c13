//! Recurrence in words: "the second Tuesday of each month, except July", 毎週水曜日.
//!
//! The `cutter` makes `pieces` of a text, by the `cues` of its languages. From each `sentence`, the
//! `interval` and the `exceptions` are taken out first. What is left gives the `days`, the `period`
//! and the times. In a `passage`, later sentences amend earlier ones. The result is the same `rule`
//! that an iCalendar series has, and the same code expands it.

mod cues;
mod cutter;
mod days;
mod exceptions;
mod holidays;
mod interval;
mod passage;
mod period;
mod pieces;
pub mod rule;
mod sentence;
mod sharing;

use std::ops::{Range, RangeInclusive};

use calcard::icalendar::{ICalendarFrequency as Frequency, ICalendarRecurrenceRule as Rule};
use exceptions::Exceptions;
use holidays::Holidays;
use jiff::{ZonedDateTime, civil::Date, tz::TimeZone};
use period::RulePeriod;

use super::{
    Dialect, Occurrence,
    atom::{DAY, HOUR},
    hours::Hours,
    resolve, tokens,
    words::kind::{ANY_WEEKDAY, REPEATS, WEEKDAY},
};

/// The days and times on which something repeats.
#[derive(Clone, Debug)]
pub struct Recurrence {
    /// The bytes that give its days and times.
    pub span: Range<usize>,
    /// The bytes of the sentence around them.
    pub sentence: Range<usize>,
    /// It says that it repeats. "Friday 7 pm" may mean one Friday or all of them.
    pub is_explicit: bool,
    rule: Rule,
    /// A day on which it takes place, from which alternate weeks or months are counted.
    anchor: Option<Date>,
    period: RulePeriod,
    showings: Vec<Hours>,
    exceptions: Exceptions,
    doubt: Option<&'static str>,
}

impl Recurrence {
    /// Its occurrences on some days, in order.
    pub fn occurrences(&self, days: RangeInclusive<Date>, zone: &TimeZone) -> Vec<Occurrence> {
        let holidays = Holidays::of(zone);
        let first = self.period.first.unwrap_or(Date::MIN).max(*days.start());
        let last = self.period.last.unwrap_or(Date::MAX).min(*days.end());
        let untimed = [Hours::default()];
        let showings = if self.showings.is_empty() { &untimed[..] } else { &self.showings };
        self.days(first..=last)
            .filter(|day| !self.exceptions.cover(*day, holidays.as_ref()))
            .flat_map(|day| showings.iter().filter_map(move |at| resolve::on(day, *at, zone)))
            .collect()
    }

    /// The days that the rule gives, whatever its period and its exceptions.
    pub fn days(&self, days: RangeInclusive<Date>) -> impl Iterator<Item = Date> + use<> {
        let (first, last) = days.into_inner();
        let start = match self.rule.interval {
            Some(_) => self.anchor,
            None => Some(first),
        };
        let all = start.and_then(|start| rule::endless(&self.rule, start.into()));
        let all = all.into_iter().flatten().map(|start| start.date());
        all.skip_while(move |day| *day < first).take_while(move |day| *day <= last)
    }

    /// Why its occurrences may be wrong, or missing.
    pub fn doubt(&self, zone: &TimeZone) -> Option<&'static str> {
        if self.lacks_anchor() {
            Some("it skips weeks or months, and gives no date to count them from")
        } else if self.exceptions.holidays && Holidays::of(zone).is_none() {
            Some("it leaves out public holidays, which are not known for this time zone")
        } else {
            self.doubt
        }
    }

    pub fn lacks_anchor(&self) -> bool {
        self.rule.interval.is_some() && self.anchor.is_none()
    }

    pub fn last_day(&self) -> Option<Date> {
        self.period.last
    }

    /// Whether its words give this day as a limit or an exception, and so not as an event.
    pub fn mentions(&self, day: Date) -> bool {
        [self.period.first, self.period.last].contains(&Some(day)) || self.exceptions.lists(day)
    }

    pub fn has_time(&self) -> bool {
        self.showings.iter().any(|hours| hours.start.is_some())
    }

    /// It begins by early afternoon and lasts six hours or more.
    pub fn fills_the_day(&self) -> bool {
        let span = |hours: &Hours| Some((hours.start?.minutes, hours.end?.minutes));
        let mut spans = self.showings.iter().filter_map(span);
        spans.any(|(start, end)| start <= 13 * HOUR && (end - start).rem_euclid(DAY) >= 6 * HOUR)
    }

    /// On how many days of a week it falls; `None` if it goes by the month.
    pub fn days_a_week(&self) -> Option<usize> {
        (self.rule.freq != Frequency::Monthly).then_some(self.rule.byday.len())
    }

    /// As iCalendar writes it: `FREQ=MONTHLY;BYDAY=2TU`.
    pub fn rule(&self) -> String {
        self.rule.to_string()
    }
}

impl Dialect {
    /// The recurrences in a few sentences or lines. One that has no days of its own, such as
    /// "There is no August meeting", amends the one before it.
    pub fn recurrences(&self, text: &str, now: &ZonedDateTime) -> Vec<Recurrence> {
        passage::read(&cutter::cut(text, self), now)
    }

    /// Where a text has a word that a recurrence needs. This is much quicker than reading it.
    pub fn signs_of_recurrence(&self, text: &str) -> Vec<usize> {
        let mut offsets = Vec::new();
        tokens::each_passage(text, self.languages, |tokens| {
            let has_number = || tokens.iter().any(|token| token.is_number());
            let kinds = if has_number() { ANY_WEEKDAY | REPEATS } else { WEEKDAY | REPEATS };
            offsets.extend(tokens.iter().filter(|token| token.is(kinds)).map(|token| token.start));
        });
        offsets
    }
}

/// The recurrences in one phrase, which may be too short to show its language by its dates.
pub fn read_recurrences(
    text: &str,
    language: Option<&str>,
    now: &ZonedDateTime,
) -> Vec<Recurrence> {
    let zone = now.time_zone();
    let mut languages = vec![language];
    for code in cues::language_codes().filter(|_| language.is_none()) {
        languages.push(Some(code));
    }
    let readings = languages
        .into_iter()
        .map(|language| Dialect::of_page(text, language, zone).recurrences(text, now));
    let coverage = |found: &Vec<Recurrence>| -> (bool, usize) {
        (found.iter().any(|one| one.is_explicit), found.iter().map(|one| one.span.len()).sum())
    };
    readings
        .reduce(|best, next| if coverage(&next) > coverage(&best) { next } else { best })
        .unwrap_or_default()
}
