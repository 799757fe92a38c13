//! A resolved start or end: a whole day, or a local time with its offset.

use std::{fmt, str::FromStr};

use jiff::{
    Timestamp, ZonedDateTime,
    civil::{Date, DateTime, Time},
    fmt::temporal::Pieces,
    tz::{Offset, TimeZone},
};
use serde::{Deserialize, Deserializer, Serialize, Serializer};

/// Prints and parses as `2027-07-17` or `2027-07-17T19:00:00+09:00`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Moment {
    /// The source gives no time.
    Day(Date),
    At(DateTime, Offset),
}

impl Moment {
    /// A wall-clock time in a zone. A time that daylight saving skips moves forward.
    pub fn local(date: Date, time: Option<Time>, zone: &TimeZone) -> Option<Self> {
        match time {
            None => Some(Self::Day(date)),
            Some(time) => Some(Self::from(&zone.to_zoned_datetime(date.to_datetime(time)).ok()?)),
        }
    }

    pub fn date(self) -> Date {
        match self {
            Self::Day(date) => date,
            Self::At(local, _) => local.date(),
        }
    }

    pub fn time(self) -> Option<Time> {
        match self {
            Self::Day(_) => None,
            Self::At(local, _) => Some(local.time()),
        }
    }

    pub fn instant(self) -> Option<Timestamp> {
        match self {
            Self::Day(_) => None,
            Self::At(local, offset) => offset.to_timestamp(local).ok(),
        }
    }

    /// Whether this is certainly earlier. A whole day is not before any time on that day.
    pub fn is_before(self, other: Self) -> bool {
        match (self.instant(), other.instant()) {
            (Some(this), Some(other)) => this < other,
            _ => self.date() < other.date(),
        }
    }
}

impl From<&ZonedDateTime> for Moment {
    fn from(zoned: &ZonedDateTime) -> Self {
        // Before standard time, offsets had seconds, which RFC 3339 cannot write.
        let minutes = Offset::from_seconds(zoned.offset().seconds() / 60 * 60);
        Self::At(zoned.datetime(), minutes.unwrap_or(zoned.offset()))
    }
}

impl fmt::Display for Moment {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Day(date) => write!(f, "{date}"),
            Self::At(local, offset) => {
                let sign = if offset.is_negative() { '-' } else { '+' };
                let minutes = offset.seconds().abs() / 60;
                write!(f, "{local:.0}{sign}{:02}:{:02}", minutes / 60, minutes % 60)
            }
        }
    }
}

impl FromStr for Moment {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let pieces = Pieces::parse(text).map_err(|error| error.to_string())?;
        match (pieces.time(), pieces.to_numeric_offset()) {
            (None, _) => Ok(Self::Day(pieces.date())),
            (Some(time), Some(offset)) => Ok(Self::At(pieces.date().to_datetime(time), offset)),
            (Some(_), None) => Err(format!("{text} has a time but no offset")),
        }
    }
}

impl Serialize for Moment {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}

impl<'de> Deserialize<'de> for Moment {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        String::deserialize(deserializer)?.parse().map_err(serde::de::Error::custom)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_time_before_standard_time_reads_back_the_same() {
        let zone = TimeZone::get("America/New_York").unwrap();
        let moment = Moment::local(Date::constant(1601, 1, 1), Some(Time::MIN), &zone).unwrap();
        assert_eq!(moment.to_string(), "1601-01-01T00:00:00-04:56");
        assert_eq!(moment.to_string().parse(), Ok(moment));
    }
}
