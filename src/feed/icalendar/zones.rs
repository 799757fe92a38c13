//! The zones that a calendar's times are written in.

use std::cell::RefCell;

use calcard::{
    common::{PartialDateTime, timezone::Tz},
    icalendar::{
        ICalendarComponent as Component, ICalendarComponentType as Type, ICalendarEntry,
        ICalendarParameterName, ICalendarProperty as Property,
    },
};
use jiff::{
    ToSpan, ZonedDateTime,
    tz::{Offset, TimeZone},
};
use rustc_hash::FxHashMap;

use super::{
    definition, extension,
    stamp::{Form, Stamp, civil, offset},
    text_of,
};
use crate::source::Clock;

pub(super) struct Zones<'a> {
    /// The calendar's own zone, from X-WR-TIMEZONE.
    pub(super) declared: Option<TimeZone>,
    pub(super) site: &'a TimeZone,
    clock: Option<Clock>,
    by_name: RefCell<FxHashMap<&'a str, Option<TimeZone>>>,
}

impl<'a> Zones<'a> {
    pub(super) fn of(
        components: &'a [Component],
        clock: Option<Clock>,
        now: &'a ZonedDateTime,
    ) -> Self {
        let declared = components.first().and_then(|first| extension(first, "X-WR-TIMEZONE"));
        let mut by_name = FxHashMap::default();
        for (index, component) in components.iter().enumerate() {
            if component.component_type == Type::VTimezone
                && let Some(name) = text_of(component, &Property::Tzid)
            {
                let named = crate::zones::get(name).ok();
                let guessed = named.clone().or_else(|| converted(component.timezone()?.1));
                let defined = definition::zone(&components[index + 1..], now.date());
                // A place's zone also has its history. But "EST" names an offset and is used all
                // the year round, and a guess from a Windows name can be wrong.
                let of_a_place = guessed.clone().filter(|zone| {
                    let is_as_defined = defined.as_ref().is_none_or(|own| agree(own, zone, now));
                    zone.iana_name()
                        .is_some_and(|name| name.contains('/') && !name.starts_with("Etc/"))
                        && (named.is_some() || is_as_defined)
                });
                if let Some(zone) = of_a_place.or(defined).or(guessed) {
                    by_name.insert(name, Some(zone));
                }
            }
        }
        Self {
            declared: declared.and_then(zone_named),
            site: now.time_zone(),
            clock,
            by_name: by_name.into(),
        }
    }

    pub(super) fn stamp(
        &self,
        entry: &'a ICalendarEntry,
        value: &PartialDateTime,
        warnings: &mut Vec<String>,
    ) -> Option<Stamp> {
        let local = civil(value)?;
        if value.hour.is_none() {
            return Some(Stamp { local, zone: None, form: Form::Floating });
        }
        let name = entry.parameter(&ICalendarParameterName::Tzid).and_then(|name| name.as_text());
        let offset = match self.clock {
            Some(Clock::Local) => {
                return Some(Stamp { local, zone: Some(self.site.clone()), form: Form::Floating });
            }
            Some(Clock::Utc) if name.is_none() => offset(value).or(Some(Offset::UTC)),
            _ => offset(value),
        };
        if let Some(offset) = offset {
            // X-WR-TIMEZONE says that times given in UTC are meant, and repeat, in that zone.
            let zone = self.declared.clone().unwrap_or_else(|| offset.to_time_zone());
            let local = zone.to_datetime(offset.to_timestamp(local).ok()?);
            return Some(Stamp { local, zone: Some(zone), form: Form::Utc });
        }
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
        let form = if zone.is_some() { Form::Zoned } else { Form::Floating };
        let zone = zone.or_else(|| self.declared.clone()).unwrap_or_else(|| self.site.clone());
        Some(Stamp { local, zone: Some(zone), form })
    }
}

/// Whether two zones' clocks are the same in each week of the coming year.
fn agree(one: &TimeZone, other: &TimeZone, now: &ZonedDateTime) -> bool {
    let mut weeks = now.timestamp().series(168.hours()).take(52);
    weeks.all(|time| one.to_offset(time) == other.to_offset(time))
}

/// An IANA or Windows name.
pub(in crate::feed) fn zone_named(name: &str) -> Option<TimeZone> {
    crate::zones::get(name).ok().or_else(|| converted(name.parse().ok()?))
}

fn converted(zone: Tz) -> Option<TimeZone> {
    match zone {
        Tz::Tz(zone) => crate::zones::get(zone.name()).ok(),
        Tz::Fixed(fixed) => {
            Some(Offset::from_seconds(fixed.local_minus_utc()).ok()?.to_time_zone())
        }
        Tz::Floating => None,
    }
}
