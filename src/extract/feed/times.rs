//! Dates as programs write them. What people write is for `when`.

use jiff::{
    Timestamp,
    civil::{Date, DateTime, Time},
    fmt::{rfc2822, temporal::Pieces},
    tz::{Offset, TimeZone},
};

use crate::when::Moment;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Written {
    Day(Date),
    Local(DateTime),
    Exact(DateTime, Offset),
}

impl Written {
    /// ISO 8601, RFC 2822, or Unix time in seconds or milliseconds.
    pub(super) fn parse(text: &str) -> Option<Self> {
        let number =
            text.trim_start_matches("/Date(").trim_end_matches(")/").trim_end_matches(".0");
        let seconds = match (number.len(), number.parse::<i64>()) {
            (9 | 10, Ok(seconds)) => Some(seconds),
            (13, Ok(milliseconds)) => Some(milliseconds / 1000),
            _ => None,
        };
        if let Some(seconds) = seconds {
            let instant = Timestamp::from_second(seconds).ok()?;
            return Some(Self::Exact(Offset::UTC.to_datetime(instant), Offset::UTC));
        }
        let Ok(pieces) = Pieces::parse(text) else {
            let zoned = rfc2822::parse(text).ok()?;
            return Some(Self::Exact(zoned.datetime(), zoned.offset()));
        };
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
        ] {
            assert_eq!(read(text).as_deref(), Some("2027-03-14T19:00:00+09:00"), "{text}");
        }
        assert_eq!(read("20270314").as_deref(), Some("2027-03-14"));
        assert_eq!(read("2027-03-14 10:00-12:00"), None);
    }
}
