//! Days as people name them.

use std::{fmt, str::FromStr};

use jiff::{SignedDuration, civil::Date};
use serde::Deserialize;
use unicode_normalization::UnicodeNormalization;

/// A run of local days, both ends included.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Days {
    pub first: Date,
    pub last: Date,
}

impl Days {
    pub const ALL: Self = Self { first: Date::ZERO, last: Date::MAX };

    pub fn only(day: Date) -> Self {
        Self { first: day, last: day }
    }

    pub fn overlaps(self, other: Self) -> bool {
        self.first.max(other.first) <= self.last.min(other.last)
    }

    /// The day so many days after another, or before it.
    pub fn shift(day: Date, days: i32) -> Date {
        day.saturating_add(SignedDuration::from_hours(24 * i64::from(days)))
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(try_from = "String")]
pub enum Period {
    /// So many days from today.
    Offset(i32),
    /// The coming Saturday and Sunday, or what is left of them.
    Weekend,
    /// Seven days, from today.
    Week,
    RestOfMonth,
    Day(Date),
    /// The month that starts on this day.
    Month(Date),
}

const NAMES: [(&str, Period); 6] = [
    ("yesterday", Period::Offset(-1)),
    ("today", Period::Offset(0)),
    ("tomorrow", Period::Offset(1)),
    ("weekend", Period::Weekend),
    ("week", Period::Week),
    ("month", Period::RestOfMonth),
];

impl Period {
    pub fn days(self, today: Date) -> Days {
        let after = |days| Days::shift(today, days);
        match self {
            Self::Offset(days) => Days::only(after(days)),
            Self::Weekend => {
                let sunday = 7 - i32::from(today.weekday().to_monday_one_offset());
                Days { first: after((sunday - 1).max(0)), last: after(sunday) }
            }
            Self::Week => Days { first: today, last: after(6) },
            Self::RestOfMonth => Days { first: today, last: today.last_of_month() },
            Self::Day(day) => Days::only(day),
            Self::Month(first) => Days { first, last: first.last_of_month() },
        }
    }
}

impl FromStr for Period {
    type Err = String;

    fn from_str(given: &str) -> Result<Self, String> {
        let text = given.nfkc().collect::<String>().trim().to_lowercase();
        let named = NAMES.iter().find(|(name, _)| *name == text).map(|(_, period)| *period);
        let offset = || Some(Self::Offset(text.strip_suffix('d')?.parse().ok()?));
        let written = || {
            let mut parts = text.split(['-', '/']);
            let year = parts.next().filter(|year| year.len() == 4)?.parse().ok()?;
            let month = Date::new(year, parts.next()?.parse().ok()?, 1).ok()?;
            let Some(day) = parts.next() else { return Some(Self::Month(month)) };
            let day = month.with().day(day.parse().ok()?).build().ok()?;
            parts.next().is_none().then_some(Self::Day(day))
        };
        named.or_else(offset).or_else(written).ok_or_else(|| {
            format!(
                "{given:?} is no day; give one such as 2027-07-17, 2027-07, 14d, {}",
                NAMES.map(|(name, _)| name).join(", ")
            )
        })
    }
}

impl TryFrom<String> for Period {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        text.parse()
    }
}

impl fmt::Display for Period {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (NAMES.iter().find(|(_, period)| period == self), self) {
            (None, Self::Offset(days)) => write!(f, "{days}d"),
            (None, Self::Day(day)) => write!(f, "{day}"),
            (None, Self::Month(first)) => write!(f, "{}", first.strftime("%Y-%m")),
            (named, _) => f.write_str(named.map_or("", |(name, _)| name)),
        }
    }
}
