//! The values of `near`, `km` and `changed_since`, as people write them.

use std::{fmt, str::FromStr};

use jiff::{Timestamp, ZonedDateTime};
use serde::Deserialize;
use unicode_normalization::UnicodeNormalization;

use super::Period;
use crate::event::Coordinates;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(try_from = "String")]
pub struct Point(pub Coordinates);

impl FromStr for Point {
    type Err = String;

    fn from_str(given: &str) -> Result<Self, String> {
        let text: String = given.nfkc().collect();
        let read = |(latitude, longitude): (&str, &str)| {
            Coordinates::new(latitude.trim().parse().ok()?, longitude.trim().parse().ok()?)
        };
        text.split_once(',').and_then(read).map(Self).ok_or_else(|| {
            format!("{given:?} is no point; give a latitude and a longitude, such as 51.5,-0.12")
        })
    }
}

impl TryFrom<String> for Point {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        text.parse()
    }
}

impl fmt::Display for Point {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{},{}", self.0.latitude(), self.0.longitude())
    }
}

/// Read and written in kilometres.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(try_from = "f64")]
pub struct Radius {
    metres: u32,
}

impl Radius {
    pub fn km(self) -> f64 {
        f64::from(self.metres) / 1000.0
    }
}

impl Default for Radius {
    fn default() -> Self {
        Self { metres: 5000 }
    }
}

impl TryFrom<f64> for Radius {
    type Error = String;

    fn try_from(km: f64) -> Result<Self, String> {
        let radius = Self { metres: (km * 1000.0).round() as u32 };
        (radius.metres > 0).then_some(radius).ok_or_else(|| "`km` is a number above 0".into())
    }
}

impl FromStr for Radius {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        text.trim().parse().unwrap_or(0.0).try_into()
    }
}

impl fmt::Display for Radius {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.km().fmt(f)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(try_from = "String")]
pub enum Since {
    Instant(Timestamp),
    StartOf(Period),
}

impl Since {
    pub fn instant(self, now: &ZonedDateTime) -> Timestamp {
        match self {
            Self::Instant(at) => at,
            Self::StartOf(period) => {
                let start =
                    period.days(now.date()).first.to_zoned_datetime(now.time_zone().clone());
                start.map_or(Timestamp::MAX, |start| start.timestamp())
            }
        }
    }
}

impl FromStr for Since {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        // In a web address, the plus of an offset arrives as a space.
        let instant = text.parse().or_else(|_| text.replace(' ', "+").parse()).map(Self::Instant);
        instant.or_else(|_| text.parse().map(Self::StartOf)).map_err(|_| {
            format!("{text:?} is no time; give one such as 2027-07-17T09:00:00Z, 2027-07-17 or -7d")
        })
    }
}

impl TryFrom<String> for Since {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        text.parse()
    }
}

impl fmt::Display for Since {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Instant(at) => at.fmt(f),
            Self::StartOf(period) => period.fmt(f),
        }
    }
}
