//! The pieces that an expression is made of.

use jiff::civil::Date;
use serde::{Deserialize, Serialize};

use super::zone::Zone;

/// One date, time or duration, and how it is tied to the one before.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub(super) struct Atom {
    pub link: AtomLink,
    pub value: AtomValue,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub(super) enum AtomLink {
    None,
    /// A range.
    To,
    /// An enumeration.
    And,
    /// A slash, which parts two showings or the doors from the start.
    Slash,
    /// The date before was given up for this one.
    Instead,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub(super) enum AtomValue {
    Date(PartialDate),
    Time(ClockTime),
    Length(Length),
    /// A word such as "doors", until it is given to its time.
    Label(TimeRole),
}

impl Atom {
    pub fn date(&self) -> Option<PartialDate> {
        if let AtomValue::Date(parts) = self.value { Some(parts) } else { None }
    }

    /// A time of day, or how long it lasts.
    pub fn is_of_time(&self) -> bool {
        matches!(self.value, AtomValue::Time(_) | AtomValue::Length(Length::Minutes(_)))
    }

    pub fn clock(&self) -> Option<ClockTime> {
        if let AtomValue::Time(clock) = self.value { Some(clock) } else { None }
    }
}

/// As much of a date as is written.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub(super) struct PartialDate {
    pub year: Option<Year>,
    pub month: Option<i8>,
    pub day: Option<i8>,
    /// From 1 for Monday.
    pub weekday: Option<i8>,
    /// "Tomorrow" is 1.
    pub from_today: Option<i8>,
    /// The day was counted from today, and not written.
    pub was_relative: bool,
    /// A day such as 17日 would have its month before it, so a later month is not its own.
    pub trails_month: bool,
}

impl PartialDate {
    /// `None` if no year has such a day.
    pub fn of(year: Option<Year>, month: i8, day: i8) -> Option<Self> {
        const LEAP_YEAR: i16 = 2000;
        Date::new(LEAP_YEAR, month, day).ok()?;
        Some(Self { year, month: Some(month), day: Some(day), ..Self::default() })
    }

    pub fn of_day(day: i8) -> Option<Self> {
        (1..=31).contains(&day).then(|| Self { day: Some(day), ..Self::default() })
    }

    pub fn of_month(year: Option<Year>, month: i8) -> Option<Self> {
        (1..=12).contains(&month).then(|| Self { year, month: Some(month), ..Self::default() })
    }

    pub fn of_year(year: Year) -> Self {
        Self { year: Some(year), ..Self::default() }
    }

    /// With "today" or "tomorrow" turned into a date.
    pub fn counted_from(self, today: Date) -> Self {
        let span = self.from_today.map(|days| jiff::Span::new().days(days));
        let date = span.and_then(|span| today.checked_add(span).ok());
        date.and_then(|date| Self::of(Some(Year::Full(date.year())), date.month(), date.day()))
            .map_or(self, |parts| Self { from_today: None, was_relative: true, ..parts })
    }

    pub fn is_relative(&self) -> bool {
        self.from_today.is_some() || self.was_relative
    }

    pub fn has_day(&self) -> bool {
        self.day.is_some() || self.from_today.is_some()
    }

    /// Which of the day, month, year and weekday are written, from the lowest bit up.
    pub fn written(&self) -> u8 {
        u8::from(self.has_day())
            | u8::from(self.month.is_some()) << 1
            | u8::from(self.year.is_some()) << 2
            | u8::from(self.weekday.is_some()) << 3
    }

    /// Whether both are days, both months, both years or both weekdays.
    pub fn is_like(&self, other: &Self) -> bool {
        self.written().trailing_zeros() == other.written().trailing_zeros()
    }

    pub fn fill(&mut self, other: Self) {
        self.year = self.year.or(other.year);
        self.month = self.month.or(other.month);
        self.day = self.day.or(other.day);
        self.weekday = self.weekday.or(other.weekday);
    }

    /// Whether the weekday, if one is written, is that of a date.
    pub fn agrees_with(&self, date: Date) -> bool {
        self.weekday.is_none_or(|weekday| weekday == date.weekday().to_monday_one_offset())
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub(super) enum Year {
    Full(i16),
    /// Two digits. With a unit, as in 28年, they may count the years of an era.
    Short {
        digits: i16,
        maybe_era: bool,
    },
    /// A fiscal year or a season, which begins in `year` and ends in the next.
    Straddling {
        year: i16,
        first_month: i8,
    },
}

impl Year {
    /// Seasons such as 2026/27 turn in summer.
    pub fn season(year: i16) -> Self {
        Self::Straddling { year, first_month: 7 }
    }

    /// The calendar year in which a month of this year falls.
    pub fn of_month(self, month: i8) -> i16 {
        match self {
            Self::Full(year) => year,
            Self::Short { digits, .. } => digits + if digits < 70 { 2000 } else { 1900 },
            Self::Straddling { year, first_month } => year + i16::from(month < first_month),
        }
    }

    /// The year that is `years` later. One that straddles moves by its months instead.
    pub fn shifted(self, years: i16) -> Self {
        match self {
            Self::Full(year) => Self::Full(year.saturating_add(years).clamp(1, 9999)),
            Self::Short { digits, maybe_era } => {
                Self::Short { digits: (digits + years).rem_euclid(100), maybe_era }
            }
            Self::Straddling { .. } => self,
        }
    }
}

pub(super) const HOUR: i32 = 60;
pub(super) const HALF_DAY: i32 = 12 * HOUR;
pub(super) const DAY: i32 = 24 * HOUR;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub(super) struct ClockTime {
    /// From midnight. 25:00 is more than a day.
    pub minutes: i32,
    pub face: Face,
    pub role: Option<TimeRole>,
    pub standing: TimeStanding,
    pub zone: Option<Zone>,
}

impl ClockTime {
    pub fn new(minutes: i32, face: Face) -> Self {
        Self { minutes, face, role: None, standing: TimeStanding::InProse, zone: None }
    }

    /// Nothing in its spelling tells the half of the day.
    pub fn is_open(self) -> bool {
        matches!(self.face, Face::Open | Face::OpenTwelve)
    }

    /// It could be on a 12-hour clock, as the first time of "06:00-08:00 pm" is.
    pub fn is_ambiguous(self) -> bool {
        self.face != Face::Said && (HOUR..HALF_DAY + HOUR).contains(&self.minutes)
    }
}

/// What a time's surroundings say of whether it is a showing of its own.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub(super) enum TimeStanding {
    InProse,
    /// With only dates, times and their labels beside it.
    Bare,
    /// After a word such as "matinee" or 夜の部.
    Showing,
}

/// How sure the half of the day is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub(super) enum Face {
    /// "7 pm", 午前7時.
    Said,
    /// "19:00", "07:00".
    TwentyFour,
    /// "7:00" where the 24-hour clock is usual.
    Open,
    /// "7:00" where the 12-hour clock is usual.
    OpenTwelve,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub(super) enum TimeRole {
    Doors,
    Start,
    End,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub(super) enum Length {
    Minutes(i32),
    Days(i32),
    Months(i32),
}
