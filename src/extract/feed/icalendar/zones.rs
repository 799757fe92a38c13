//! A feed's times, and the zones that they are written in.

use std::cell::RefCell;

use calcard::{
    common::{PartialDateTime, timezone::Tz},
    icalendar::{
        ICalendarComponent as Component, ICalendarComponentType as Type, ICalendarEntry,
        ICalendarParameterName, ICalendarProperty as Property, ICalendarValue as Value,
    },
};
use jiff::{
    Timestamp,
    civil::{Date, DateTime, Time},
    tz::{Offset, TimeZone},
};
use rustc_hash::FxHashMap;

use super::{extension, text_of};
use crate::when::Moment;

/// A date or a time as the feed writes it. Events repeat on this clock.
#[derive(Clone, Debug)]
pub(super) struct Stamp {
    pub(super) local: DateTime,
    /// None for a whole day.
    pub(super) zone: Option<TimeZone>,
    /// The feed names the zone.
    pub(super) is_zoned: bool,
}

impl Stamp {
    pub(super) fn at(&self, local: DateTime) -> Self {
        Self { local, ..self.clone() }
    }

    pub(super) fn instant(&self) -> Option<Timestamp> {
        self.zone.as_ref()?.to_timestamp(self.local).ok()
    }

    /// What the clock of `other` shows at this time. A whole day stays as it is written.
    pub(super) fn on_clock_of(&self, other: &Self) -> DateTime {
        match (self.instant(), &other.zone) {
            (Some(instant), Some(zone)) if self.zone != other.zone => zone.to_datetime(instant),
            _ => self.local,
        }
    }

    pub(super) fn moment(&self, site: &TimeZone) -> Moment {
        match self.instant() {
            Some(instant) => Moment::from(&instant.to_zoned_datetime(site.clone())),
            None => Moment::Day(self.local.date()),
        }
    }
}

pub(super) struct Zones<'a> {
    /// The calendar's own zone, from X-WR-TIMEZONE.
    pub(super) declared: Option<TimeZone>,
    pub(super) site: &'a TimeZone,
    by_name: RefCell<FxHashMap<&'a str, Option<TimeZone>>>,
}

impl<'a> Zones<'a> {
    pub(super) fn of(components: &'a [Component], site: &'a TimeZone) -> Self {
        let declared = components.first().and_then(|first| extension(first, "X-WR-TIMEZONE"));
        let mut by_name = FxHashMap::default();
        for (index, component) in components.iter().enumerate() {
            if component.component_type == Type::VTimezone
                && let Some(name) = text_of(component, &Property::Tzid)
            {
                let known = component.timezone().map(|(_, zone)| zone);
                // A fixed offset is a guess from a name such as "(UTC-05:00) Ours".
                let zone = known.filter(|zone| matches!(zone, Tz::Tz(_))).and_then(converted);
                let zone = TimeZone::get(name).ok().or(zone);
                if let Some(zone) = zone.or_else(|| defined(&components[index + 1..])) {
                    by_name.insert(name, Some(zone));
                }
            }
        }
        Self { declared: declared.and_then(zone_named), site, by_name: by_name.into() }
    }

    pub(super) fn stamp(
        &self,
        entry: &'a ICalendarEntry,
        value: &PartialDateTime,
        warnings: &mut Vec<String>,
    ) -> Option<Stamp> {
        let local = civil(value)?;
        if value.hour.is_none() {
            return Some(Stamp { local, zone: None, is_zoned: false });
        }
        if let Some(offset) = offset(value) {
            // X-WR-TIMEZONE says that times given in UTC are meant, and repeat, in that zone.
            let zone = self.declared.clone().unwrap_or_else(|| offset.to_time_zone());
            let local = zone.to_datetime(offset.to_timestamp(local).ok()?);
            return Some(Stamp { local, zone: Some(zone), is_zoned: false });
        }
        let name = entry.parameter(&ICalendarParameterName::Tzid).and_then(|name| name.as_text());
        let zone = name.and_then(|name| {
            let mut by_name = self.by_name.borrow_mut();
            let zone = by_name.entry(name).or_insert_with(|| {
                zone_named(name).or_else(|| {
                    warnings
                        .push(format!("the zone {name:?} is unknown; its times are read as local"));
                    None
                })
            });
            zone.clone()
        });
        let is_zoned = zone.is_some();
        let zone = zone.or_else(|| self.declared.clone()).unwrap_or_else(|| self.site.clone());
        Some(Stamp { local, zone: Some(zone), is_zoned })
    }
}

pub(super) fn civil(value: &PartialDateTime) -> Option<DateTime> {
    let part = |part: Option<u8>| i8::try_from(part.unwrap_or(0)).ok();
    let date =
        Date::new(value.year?.try_into().ok()?, part(value.month)?, part(value.day)?).ok()?;
    let time = match (part(value.hour)?, part(value.minute)?, part(value.second)?) {
        (24, 0, 0) => return Some(date.tomorrow().ok()?.into()),
        (hour, minute, second) => Time::new(hour, minute, second.min(59), 0).ok()?,
    };
    Some(date.to_datetime(time))
}

pub(super) fn offset(value: &PartialDateTime) -> Option<Offset> {
    let minutes = i32::from(value.tz_hour?) * 60 + i32::from(value.tz_minute.unwrap_or(0));
    Offset::from_seconds(if value.tz_minus { -60 } else { 60 } * minutes).ok()
}

/// An IANA or Windows name.
pub(in crate::extract::feed) fn zone_named(name: &str) -> Option<TimeZone> {
    TimeZone::get(name).ok().or_else(|| converted(name.parse().ok()?))
}

fn converted(zone: Tz) -> Option<TimeZone> {
    match zone {
        Tz::Tz(zone) => TimeZone::get(zone.name()).ok(),
        Tz::Fixed(fixed) => {
            Some(Offset::from_seconds(fixed.local_minus_utc()).ok()?.to_time_zone())
        }
        Tz::Floating => None,
    }
}

/// A zone with a name of the producer's own, from the latest rules that its VTIMEZONE gives.
fn defined(following: &[Component]) -> Option<TimeZone> {
    let time_of = |part: &Component, property| {
        part.property(&property)?.values.first()?.as_partial_date_time().cloned()
    };
    let latest = |kind: Type| {
        let parts = following.iter();
        parts
            .take_while(|part| matches!(part.component_type, Type::Standard | Type::Daylight))
            .filter(|part| part.component_type == kind)
            .max_by_key(|part| time_of(part, Property::Dtstart))
    };
    let offset_of = |part| offset(&time_of(part, Property::Tzoffsetto)?);
    let change = |part: &Component| {
        let Value::RecurrenceRule(rule) = part.property(&Property::Rrule)?.values.first()? else {
            return None;
        };
        let (month, day) = (rule.bymonth.first()?.month(), rule.byday.first()?);
        let week = day.ordwk.map(|week| if week < 0 { 5 } else { week })?;
        let time = civil(&time_of(part, Property::Dtstart)?)?.time();
        rule.until.is_none().then(|| format!("M{month}.{week}.{}/{time}", day.weekday as u8))
    };
    let standard = latest(Type::Standard)?;
    let seasonal = latest(Type::Daylight).and_then(|daylight| {
        let (winter, summer) = (-offset_of(standard)?, -offset_of(daylight)?);
        TimeZone::posix(&format!(
            "STD{winter}DST{summer},{},{}",
            change(daylight)?,
            change(standard)?
        ))
        .ok()
    });
    seasonal.or_else(|| Some(offset_of(standard)?.to_time_zone()))
}
