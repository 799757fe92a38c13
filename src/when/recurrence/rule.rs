//! A rule as the rrule crate must be given it, to mean what RFC 5545 (3.3.10) says.

use calcard::{
    common::PartialDateTime,
    icalendar::{
        ICalendarDay as Day, ICalendarFrequency as Frequency, ICalendarMonth as Month,
        ICalendarRecurrenceRule as Rule, ICalendarWeekday as Weekday,
    },
};
use jiff::{Timestamp, ToSpan, civil::DateTime, tz::Offset};
use rrule::{RRule, Unvalidated};

pub(super) const WEEK: [Weekday; 7] = [
    Weekday::Sunday,
    Weekday::Monday,
    Weekday::Tuesday,
    Weekday::Wednesday,
    Weekday::Thursday,
    Weekday::Friday,
    Weekday::Saturday,
];

/// The rule with nothing left for the library to assume.
pub fn spelled_out(rule: &Rule, start: DateTime, is_all_day: bool) -> Rule {
    let mut rule = rule.clone();
    if is_all_day {
        (rule.byhour, rule.byminute, rule.bysecond) = Default::default();
    }
    // What a rule leaves out comes from DTSTART. The library would take every day, or every month.
    if rule.freq == Frequency::Yearly && rule.byday.is_empty() && rule.byyearday.is_empty() {
        if !rule.byweekno.is_empty() && rule.bymonthday.is_empty() {
            let weekday = WEEK[start.weekday().to_sunday_zero_offset() as usize];
            rule.byday.push(Day { ordwk: None, weekday });
        } else if rule.byweekno.is_empty() && rule.bymonth.is_empty() {
            rule.bymonth.push(Month::new(start.month().unsigned_abs(), false));
        }
    }
    // A number has no place in "WEEKLY;BYDAY=1MO", and the library would give every day for it.
    if !matches!(rule.freq, Frequency::Monthly | Frequency::Yearly) {
        rule.byday.iter_mut().for_each(|day| day.ordwk = None);
    }
    // Of "1MO,WE" the library wants days that are both, so each Wednesday gets its number too.
    if rule.byday.iter().any(|day| day.ordwk.is_some()) {
        let weeks = if rule.freq == Frequency::Yearly { 53 } else { 5 };
        let is_plain =
            |weekday: &Weekday| rule.byday.contains(&Day { ordwk: None, weekday: *weekday });
        let plain: Vec<_> = WEEK.into_iter().filter(is_plain).collect();
        rule.byday.retain(|day| day.ordwk.is_some());
        for weekday in plain {
            rule.byday.extend((1..=weeks).map(|week| Day { ordwk: Some(week), weekday }));
        }
    }
    rule
}

/// What the rule gives without its UNTIL and COUNT, from `start` or up to a week before it. The
/// library takes our civil times for UTC, which never changes its clocks.
pub fn endless(rule: &Rule, start: DateTime) -> Option<impl Iterator<Item = DateTime> + use<>> {
    // BYSETPOS counts from the start of the week, where the library counts from DTSTART.
    let start = match rule.freq {
        Frequency::Weekly if !rule.byday.is_empty() => {
            let first = rule.wkst.unwrap_or(Weekday::Monday) as i8;
            start
                .checked_sub((start.weekday().to_sunday_zero_offset() - first).rem_euclid(7).days())
                .ok()?
        }
        _ => start,
    };
    let rule = Rule { until: None, count: None, rscale: None, skip: None, ..rule.clone() };
    let start =
        PartialDateTime::from_utc_timestamp(Offset::UTC.to_timestamp(start).ok()?.as_second());
    let start = start.to_date_time()?.date_time.and_utc().with_timezone(&rrule::Tz::UTC);
    let set = rule.to_string().parse::<RRule<Unvalidated>>().ok()?.build(start).ok()?.limit();
    let instants = set.into_iter().map_while(|next| Timestamp::from_second(next.timestamp()).ok());
    Some(instants.map(|instant| Offset::UTC.to_datetime(instant)))
}
