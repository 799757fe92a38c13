//! An event's place in a list, which is also where the next page starts.

use std::{fmt, str::FromStr};

use jiff::civil::{Date, date};

const ID_BITS: u32 = 29;
/// A local day's minutes, counted from UTC's midnight a day before, are fewer than 2^12.
const MINUTE_BITS: u32 = 12;
const MINUTES_A_DAY: i64 = 24 * 60;

pub(super) const LARGEST_ID: i64 = (1 << ID_BITS) - 1;

/// Events that began before the days asked for come first, the soonest to end at the top. The rest
/// follow by local day and then by instant.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum ListPosition {
    Running { last_day: Date, id: i64 },
    Starting { first_day: Date, minute: i64, id: i64 },
}

impl ListPosition {
    pub(super) fn starting(first_day: Date, starts_unix: i64, id: i64) -> Self {
        Self::Starting { first_day, minute: starts_unix / 60, id }
    }

    /// Before every event that starts on a day.
    pub fn start_of(first_day: Date) -> Self {
        Self::Starting { first_day, minute: i64::MIN, id: 0 }
    }

    pub fn is_running(self) -> bool {
        matches!(self, Self::Running { .. })
    }

    pub(super) fn parts(self) -> (Date, i64, i64) {
        match self {
            Self::Running { last_day, id } => (last_day, 0, id),
            Self::Starting { first_day, minute, id } => (first_day, minute, id),
        }
    }

    /// One integer that sorts as positions do: the rowid in the search index.
    pub(super) fn key(self) -> i64 {
        let (day, minute, id) = self.parts();
        let days_since = |origin| day.duration_since(origin).as_hours() / 24;
        let day_before = (days_since(date(1970, 1, 1)) - 1) * MINUTES_A_DAY;
        let minute = minute.saturating_sub(day_before).clamp(0, (1 << MINUTE_BITS) - 1);
        let time = days_since(Date::ZERO).max(0) << MINUTE_BITS | minute;
        let key = time << ID_BITS | id.clamp(0, LARGEST_ID);
        if self.is_running() { key + i64::MIN } else { key }
    }
}

impl fmt::Display for ListPosition {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Running { last_day, id } => write!(f, "{last_day}_{id}"),
            Self::Starting { first_day, minute, id } => write!(f, "{first_day}_{minute}_{id}"),
        }
    }
}

impl FromStr for ListPosition {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let read = || match text.split('_').collect::<Vec<_>>()[..] {
            [day, id] => Some(Self::Running { last_day: day.parse().ok()?, id: id.parse().ok()? }),
            [day, minute, id] => Some(Self::Starting {
                first_day: day.parse().ok()?,
                minute: minute.parse().ok()?,
                id: id.parse().ok()?,
            }),
            _ => None,
        };
        read().ok_or_else(|| format!("{text:?} is no page; follow the link to the next one"))
    }
}
