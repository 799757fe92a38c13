//! Dates as programs write them. What people write is for `when`.

use std::sync::LazyLock;

use jiff::{
    Timestamp,
    civil::{Date, DateTime, Time},
    fmt::{rfc2822, strtime, temporal::Pieces},
    tz::{Offset, TimeZone},
};
use regex::Regex;

use super::icalendar::zone_named;
use crate::when::Moment;

const LONGEST: usize = 100;

static LOOSE: LazyLock<Option<Regex>> = LazyLock::new(|| {
    let form = r"(?x-u) ^ (?<year>\d{4}) [-/] (?<month>\d\d?) [-/] (?<day>\d\d?) (?<mark>[T\ ])
        (?<hour>\d\d?) : (?<minute>\d\d) (?: : (?<second>\d\d) (?:\.\d+)? )?
        (?: \ ? (?:UTC|GMT)? (?<sign>[+-]) (?<hours>\d\d??) (?: (?<colon>:)? (?<minutes>[0-5]\d) )? )?
        (?: \ ? (?<zone> Z | [A-Z]{3,5} | [A-Z]\w+/[\w/-]+ ) )? $";
    Regex::new(form).ok()
});

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Written {
    Day(Date),
    Local(DateTime),
    Exact(DateTime, Offset),
}

impl Written {
    /// ISO 8601, RFC 2822, Unix time in seconds or milliseconds, and near misses of those.
    pub(super) fn parse(text: &str) -> Option<Self> {
        if !(6..=LONGEST).contains(&text.len()) {
            return None;
        }
        let others =
            || Self::unix(text).or_else(|| Self::loose(text)).or_else(|| Self::in_words(text));
        Self::iso(text).or_else(others)
    }

    fn unix(text: &str) -> Option<Self> {
        // .NET's "/Date(1805018400000-0500)/" is in UTC whatever offset it names.
        let dotnet =
            text.strip_prefix("/Date(").and_then(|rest| rest.split([')', '+', '-']).next());
        let number = dotnet.unwrap_or_else(|| text.trim_end_matches(".0"));
        let instant = match (number.len(), number.parse().ok()?) {
            (9 | 10, seconds) => Timestamp::from_second(seconds).ok()?,
            (13, milliseconds) => Timestamp::from_second(milliseconds / 1000).ok()?,
            _ => return None,
        };
        Some(Self::Exact(Offset::UTC.to_datetime(instant), Offset::UTC))
    }

    /// Mail's "Sun, 14 Mar 2027 10:00:00 GMT", or JavaScript's "Sun Mar 14 2027 10:00:00 GMT+0000".
    fn in_words(text: &str) -> Option<Self> {
        let script = || strtime::parse("%a %b %d %Y %T GMT%z", text.split(" (").next()?).ok();
        let zoned = rfc2822::parse(text).ok().map(|zoned| (zoned.datetime(), zoned.offset()));
        let (local, offset) =
            zoned.or_else(|| script().and_then(|own| own.to_datetime().ok().zip(own.offset())))?;
        Some(Self::Exact(local, offset))
    }

    /// "2027-3-5T19:00+1:00", or a zone after a space: "2027/03/05 19:00:00 +0000 UTC".
    fn loose(text: &str) -> Option<Self> {
        let parts = text.starts_with(['1', '2']).then(|| LOOSE.as_ref()?.captures(text))??;
        let number =
            |name| parts.name(name).map_or(Some(0), |digits| digits.as_str().parse::<i8>().ok());
        let date = Date::new(parts["year"].parse().ok()?, number("month")?, number("day")?).ok()?;
        let local = date
            .to_datetime(Time::new(number("hour")?, number("minute")?, number("second")?, 0).ok()?);
        // With none of these a person wrote it, and may mean the evening or a range of hours.
        let is_by_program = &parts["mark"] == "T" || parts.name("second").is_some();
        match (
            parts.name("sign").map(|sign| sign.as_str()),
            parts.name("zone").map(|name| name.as_str()),
        ) {
            (Some("-"), _)
                if !is_by_program
                    && (parts.name("colon").is_some() || parts.name("minutes").is_none()) =>
            {
                None
            }
            (Some(sign), _) => {
                let minutes = i32::from(number("hours")?) * 60 + i32::from(number("minutes")?);
                Some(Self::Exact(
                    local,
                    Offset::from_seconds(minutes * if sign == "-" { -60 } else { 60 }).ok()?,
                ))
            }
            (None, Some("Z" | "UTC" | "GMT")) => Some(Self::Exact(local, Offset::UTC)),
            (None, Some(name)) if name.contains('/') => {
                Some(Self::Exact(local, zone_named(name)?.to_zoned_datetime(local).ok()?.offset()))
            }
            (None, Some(_)) => None,
            (None, None) => is_by_program.then_some(Self::Local(local)),
        }
    }

    fn iso(text: &str) -> Option<Self> {
        let pieces = Pieces::parse(text).ok()?;
        let Some(time) = pieces.time() else { return Some(Self::Day(pieces.date())) };
        let local = pieces.date().at(time.hour(), time.minute(), time.second(), 0);
        match pieces.to_numeric_offset() {
            None => Some(Self::Local(local)),
            // "2027-03-14 10:00-12:00" is how a person writes two hours.
            Some(_) if is_range_of_hours(text) => None,
            Some(offset) => Some(Self::Exact(local, offset)),
        }
    }

    pub(super) fn date(self) -> Date {
        match self {
            Self::Day(date) => date,
            Self::Local(local) | Self::Exact(local, _) => local.date(),
        }
    }

    pub(super) fn time(self) -> Option<Time> {
        match self {
            Self::Day(_) => None,
            Self::Local(local) | Self::Exact(local, _) => Some(local.time()),
        }
    }

    /// Whether it is when shows begin, as midnight UTC is in the Americas.
    pub(super) fn is_evening(self, site: &TimeZone) -> bool {
        let local = self.moment(site, site).and_then(Moment::time);
        local.is_some_and(|time| (16..=21).contains(&time.hour()))
    }

    /// In the site's zone. `own` is the zone of a time that has no offset.
    pub(super) fn moment(self, own: &TimeZone, site: &TimeZone) -> Option<Moment> {
        let instant = match self {
            Self::Day(date) => return Some(Moment::Day(date)),
            Self::Local(local) => own.to_timestamp(local).ok()?,
            Self::Exact(local, offset) => offset.to_timestamp(local).ok()?,
        };
        Some(Moment::from(&instant.to_zoned_datetime(site.clone())))
    }
}

fn is_range_of_hours(text: &str) -> bool {
    let clock = text.split_once(' ').and_then(|(_, clock)| clock.split_once('-'));
    clock.is_some_and(|(start, _)| start.len() == "10:00".len())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn programs_write_one_instant_in_many_ways() {
        let tokyo = TimeZone::get("Asia/Tokyo").unwrap();
        let read = |text| Some(Written::parse(text)?.moment(&tokyo, &tokyo)?.to_string());
        for text in [
            "2027-03-14 19:00:00",
            "2027-03-14T10:00:00.250Z",
            "2027-03-14T05:00-0500",
            "20270314T190000",
            "Sun, 14 Mar 2027 10:00:00 GMT",
            "1805018400",
            "1805018400123",
            "/Date(1805018400000)/",
            "/Date(1805018400000-0500)/",
            "2027-3-14T11:00+1:00",
            "2027-03-14 10:00:00 UTC",
            "2027-03-14 02:00:00 -0800",
            "2027-03-14 10:00:00 +0000 UTC",
            "2027-03-14 15:30 GMT+5:30",
            "2027/03/14 11:00:00 Europe/Paris",
            "Sun Mar 14 2027 11:00:00 GMT+0100 (Central European Standard Time)",
        ] {
            assert_eq!(read(text).as_deref(), Some("2027-03-14T19:00:00+09:00"), "{text}");
        }
        assert_eq!(read("20270314").as_deref(), Some("2027-03-14"));
        for by_a_person in [
            "2027-03-14 10:00-12:00",
            "2027-3-14 10:00 -12:00",
            "2027/3/14 7:30",
            "2027-03-14 7:30-9",
        ] {
            assert_eq!(read(by_a_person), None, "{by_a_person}");
        }
    }
}
