//! The zone that a VTIMEZONE defines, as its clocks change at present.

use calcard::icalendar::{
    ICalendarComponent as Component, ICalendarComponentType as Type, ICalendarProperty as Property,
    ICalendarRecurrenceRule as Rule, ICalendarValue as Value,
};
use jiff::{
    ToSpan,
    civil::{Date, DateTime},
    tz::{Offset, TimeZone},
};

use super::{
    stamp::{civil, offset},
    values_of,
};

/// One offset, and when the clocks are set to it.
struct Observance<'a> {
    is_daylight: bool,
    offset: Offset,
    start: DateTime,
    rule: Option<&'a Rule>,
    last_onset: DateTime,
}

/// From the components that follow the VTIMEZONE. None if its clocks change by no yearly rule.
pub(super) fn zone(following: &[Component], today: Date) -> Option<TimeZone> {
    let observances: Vec<_> = following.iter().map_while(Observance::read).collect();
    let latest = observances.iter().max_by_key(|part| (part.last_onset, !part.is_daylight))?;
    let year_ago = today.saturating_sub(1.year());
    let mut present = observances.iter().filter(|part| part.last_onset.date() >= year_ago);
    if present.clone().all(|part| part.offset == latest.offset) {
        return Some(latest.offset.to_time_zone());
    }
    let is_endless = |part: &&Observance| part.last_onset == DateTime::MAX;
    let summer = present.clone().filter(is_endless).rfind(|part| part.is_daylight)?;
    let winter = present.rfind(|part| is_endless(part) && !part.is_daylight)?;
    let (standard, daylight) = (-winter.offset, -summer.offset);
    TimeZone::posix(&format!("STD{standard}DST{daylight},{},{}", summer.onset()?, winter.onset()?))
        .ok()
}

impl<'a> Observance<'a> {
    fn read(part: &'a Component) -> Option<Self> {
        if !matches!(part.component_type, Type::Standard | Type::Daylight) {
            return None;
        }
        let times = |property| values_of(part, property).filter_map(Value::as_partial_date_time);
        let start = civil(times(Property::Dtstart).next()?)?;
        let rule = values_of(part, Property::Rrule).find_map(|value| match value {
            Value::RecurrenceRule(rule) => Some(&**rule),
            _ => None,
        });
        let until = rule.map(|rule| rule.until.as_ref().and_then(civil).unwrap_or(DateTime::MAX));
        Some(Self {
            is_daylight: part.component_type == Type::Daylight,
            offset: offset(times(Property::Tzoffsetto).next()?)?,
            start,
            rule,
            last_onset: times(Property::Rdate).filter_map(civil).chain(until).fold(start, Ord::max),
        })
    }

    /// The yearly onset, as POSIX writes it. "The second Sunday" has three spellings.
    fn onset(&self) -> Option<String> {
        let rule = self.rule?;
        let (month, day) = (rule.bymonth.first()?.month(), rule.byday.first()?);
        let by_days = || match *rule.bymonthday.iter().min()? {
            -7 => Some(-1),
            25 if matches!(month, 3 | 10) => Some(-1),
            first => (first % 7 == 1).then_some(i32::from(first) / 7 + 1),
        };
        let week = day.ordwk.map(i32::from).or(rule.bysetpos.first().copied()).or_else(by_days)?;
        let week = if week == -1 { 5 } else { week };
        Some(format!("M{month}.{week}.{}/{}", day.weekday as u8, self.start.time()))
    }
}
