//! Expands an RRULE on the event's own clock, so that 19:00 stays 19:00 when the clocks change.

use std::ops::RangeInclusive;

use calcard::{
    common::{CalendarScale, PartialDateTime},
    icalendar::{
        ICalendarFrequency as Frequency, ICalendarRecurrenceRule as Rule, ICalendarSkip as Skip,
        ICalendarValue as Value,
    },
};
use jiff::{
    ToSpan,
    civil::{Date, DateTime, Time},
    tz::Offset,
};

use super::stamp::{Form, Stamp, civil, offset};
use crate::{
    source::Context,
    when::rule::{endless, spelled_out},
};

/// The steps that one feed's rules may take: a thousand daily series that are five years old.
const MOST_STEPS: i64 = 5_000_000;
/// Hourly for twenty years, or daily for five hundred. One rule must not spend the feed's.
const MOST_STEPS_OF_A_RULE: i64 = 200_000;
/// What the library may try before it gives up on a rule that matches no further day.
const STEPS_OF_A_BARREN_RULE: i64 = 100_000;
/// Setting a rule up costs this many.
const STEPS_OF_A_RULE: i64 = 25;
/// Hourly for a year. A rule that gives more is a mistake, and must not use up the feed's steps.
const MOST_OCCURRENCES_OF_A_RULE: usize = 20_000;
const MOST_TIMES_A_DAY: usize = 48;

pub(super) struct Expander {
    /// From a year ago to the horizon.
    window: RangeInclusive<Date>,
    steps: i64,
    pub(super) reached_horizon: bool,
}

impl Expander {
    pub(super) fn new(context: Context<'_>) -> Self {
        let first_day = context.now.date().saturating_sub(1.year());
        let window = first_day..=context.options.horizon.last_day(context.now);
        Self { window, steps: 0, reached_horizon: false }
    }

    pub(super) fn is_spent(&self) -> bool {
        self.steps > MOST_STEPS
    }

    pub(super) fn is_long_past(&self, start: DateTime) -> bool {
        start.date() < *self.window.start()
    }

    /// The starts that fall within the window. If DTSTART `is_first` whether or not the rule gives
    /// it, as for an RRULE, it counts towards COUNT and is left out here.
    pub(super) fn expand(
        &mut self,
        rule: &Value,
        property: &str,
        is_first: bool,
        start: &Stamp,
    ) -> Result<Vec<DateTime>, String> {
        const TOO_OFTEN: &str = "it repeats more often than twice an hour";
        let not_valid = || format!("its {property} is not valid");
        let Value::RecurrenceRule(rule) = rule else { return Err(not_valid()) };
        // RFC 7529, 6: to ignore these would give the wrong days.
        if rule.rscale.as_ref().is_some_and(|scale| *scale != CalendarScale::Gregorian)
            || rule.skip.as_ref().is_some_and(|skip| *skip != Skip::Omit)
        {
            return Err("RSCALE and SKIP are not supported".into());
        }
        self.steps += STEPS_OF_A_RULE;
        let rule = &spelled_out(rule, start.local, start.zone.is_none());
        let times_a_day = [&rule.byhour, &rule.byminute, &rule.bysecond].map(|by| by.len().max(1));
        let periods = periods_a_day(rule);
        let times_a_day = times_a_day.into_iter().fold(periods, usize::saturating_mul);
        // Slots every quarter of an hour, for one afternoon.
        let is_brief = rule.count.is_some_and(|count| count as usize <= MOST_TIMES_A_DAY)
            || rule
                .until
                .as_ref()
                .and_then(civil)
                .is_some_and(|until| until.duration_since(start.local).as_hours() < 24);
        if times_a_day > if is_brief { 24 * 12 } else { MOST_TIMES_A_DAY } {
            return Err(TOO_OFTEN.into());
        }
        let until = rule.until.as_ref().and_then(|until| last_start(until, start));
        if self.is_spent() || until.is_some_and(|until| self.is_long_past(until)) {
            return Ok(Vec::new());
        }
        let counted = u32::from(is_first);
        let candidates = endless(rule, start.local).ok_or_else(not_valid)?;
        let mut candidates =
            candidates.skip_while(|next| *next < start.local || *next == start.local && is_first);
        let allowed = self.steps + MOST_STEPS_OF_A_RULE;
        let (mut starts, mut previous) = (Vec::new(), start.local);
        for _ in counted..rule.count.unwrap_or(u32::MAX) {
            let Some(next) = candidates.next() else {
                self.steps += STEPS_OF_A_BARREN_RULE;
                break;
            };
            self.steps += 1 + next.duration_since(previous).as_hours() * periods as i64 / (24 * 7);
            previous = next;
            if self.is_spent() || until.is_some_and(|until| next > until) {
                break;
            } else if next.date() > *self.window.end() {
                self.reached_horizon = true;
                break;
            } else if self.steps > allowed {
                return Err("it began to repeat too long ago".into());
            } else if starts.len() == MOST_OCCURRENCES_OF_A_RULE {
                return Err(TOO_OFTEN.into());
            } else if !self.is_long_past(next) {
                starts.push(next);
            }
        }
        Ok(starts)
    }
}

/// How many of a rule's periods begin in a day, or in each hour that it names.
fn periods_a_day(rule: &Rule) -> usize {
    let hours: usize = if rule.byhour.is_empty() { 24 } else { 1 };
    let units = match rule.freq {
        Frequency::Secondly => hours * 3600,
        Frequency::Minutely => hours * 60,
        Frequency::Hourly => hours,
        _ => 1,
    };
    units.div_ceil(rule.interval.unwrap_or(1).max(1).into())
}

/// UNTIL on the event's clock. A date includes the whole of that day.
fn last_start(until: &PartialDateTime, start: &Stamp) -> Option<DateTime> {
    let local = civil(until)?;
    let zone = offset(until).map(Offset::to_time_zone);
    Some(match until.hour {
        None => local.date().to_datetime(Time::MAX),
        Some(_) => Stamp { local, zone, form: Form::Utc }.on_clock_of(start),
    })
}
