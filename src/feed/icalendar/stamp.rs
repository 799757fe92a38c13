//! A date or a time as a calendar writes it.

use calcard::common::PartialDateTime;
use jiff::{
    Timestamp, ToSpan,
    civil::{Date, DateTime, Time},
    tz::{Offset, TimeZone},
};

use crate::when::Moment;

/// A date or a time as the feed writes it. Events repeat on this clock.
#[derive(Clone, Debug)]
pub(super) struct Stamp {
    pub(super) local: DateTime,
    /// None for a whole day.
    pub(super) zone: Option<TimeZone>,
    pub(super) form: Form,
}

/// The forms of a time (RFC 5545, 3.3.5). A whole day floats.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Form {
    Floating,
    Utc,
    Zoned,
}

impl Stamp {
    pub(super) fn at(&self, local: DateTime) -> Self {
        Self { local, ..self.clone() }
    }

    pub(super) fn instant(&self) -> Option<Timestamp> {
        self.zone.as_ref()?.to_timestamp(self.local).ok()
    }

    /// The day that a time stands for in an event that is marked as all-day. Outlook gives that
    /// day's midnight, and in UTC the midnight is its owner's.
    pub(super) fn as_day(&self, site: &TimeZone) -> Self {
        let day = match self
            .instant()
            .filter(|_| self.form == Form::Utc && self.local.time() != Time::MIN)
        {
            Some(instant) => site.to_datetime(instant).saturating_add(12.hours()).date(),
            None if self.local.time() >= Time::constant(23, 59, 0, 0) => {
                self.local.date().saturating_add(1.day())
            }
            None => self.local.date(),
        };
        Self { local: day.into(), zone: None, form: Form::Floating }
    }

    /// Producers name the zone in DTSTART, and leave it out of DTEND or EXDATE.
    pub(super) fn borrows_zone_of(&self, other: &Self) -> bool {
        (self.form, other.form) == (Form::Floating, Form::Zoned)
    }

    /// What the clock of `other` shows at this time. A whole day stays as it is written.
    pub(super) fn on_clock_of(&self, other: &Self) -> DateTime {
        match (self.instant(), &other.zone) {
            _ if self.borrows_zone_of(other) => self.local,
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
