//! How two starts relate.

use jiff::civil::{Date, Time};
use xxhash_rust::xxh3::xxh3_64;

use crate::{event::Record, when::Moment};

const HOUR: i64 = 60;
const DAY: i64 = 24 * HOUR;
/// Doors open at most this long before a show.
const DOORS: i64 = 90;
/// The same in the evening, when support acts play first, and where a source says "doors".
const EVENING_DOORS: i64 = 2 * HOUR;
const STATED_DOORS: i64 = 3 * HOUR;
const EVENING: i64 = 17 * HOUR;
/// Sites disagree by this much about a start without meaning another one.
pub(super) const SLACK: i64 = 30;

/// A record's times, in minutes on its local clock.
#[derive(Clone, Copy, Debug, Hash)]
pub(super) struct Timing {
    start: i64,
    end: Option<i64>,
    /// Minutes east of UTC. A date has none.
    offset: Option<i64>,
    is_doors: bool,
    /// How many days it goes on after its first. A late night is not one.
    pub later_days: i64,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum StartGap {
    None,
    /// Half an hour at most.
    Slight,
    /// No more than between doors and show.
    Doors,
    /// Further, but one starts while the other is on.
    Overlap,
    /// The same day, and one or both give no time.
    Unknown,
    /// One is a run, and the other a later day of it.
    During,
    Wide,
}

impl Timing {
    pub fn of(record: &Record) -> Self {
        let start = minutes(record.starts_at);
        let offset = match record.starts_at {
            Moment::At(_, offset) => Some(i64::from(offset.seconds() / 60)),
            Moment::Day(_) => None,
        };
        let end = record.ends_at.map(minutes);
        // An end at midnight is the end of the day before.
        let is_exclusive = record.ends_at.is_some_and(|end| end.time().is_some());
        let last = end.filter(|end| end - start >= DAY).map(|end| end - i64::from(is_exclusive));
        let later_days = last.map_or(0, |last| last.div_euclid(DAY) - start.div_euclid(DAY));
        Self { start, end, offset, is_doors: record.is_doors, later_days }
    }

    /// Feeds that must give a time put midnight where they have none.
    pub fn has_time(self) -> bool {
        self.start % DAY != 0
    }

    /// Few events start between eleven at night and seven in the morning.
    pub fn is_odd_hour(self) -> bool {
        !(7 * HOUR..23 * HOUR).contains(&self.start.rem_euclid(DAY))
    }

    pub fn is_evening(self) -> bool {
        self.start.rem_euclid(DAY) >= EVENING
    }

    pub fn start_mark(self) -> u64 {
        xxh3_64(&self.start.to_le_bytes())
    }

    /// As [`Self::start_mark`], but one value for all evening starts and missing times.
    pub fn slot_mark(self) -> u64 {
        if self.is_evening() || !self.has_time() { 0 } else { self.start_mark() }
    }

    /// The day before, for a start in the small hours: a wrong clock may have pushed it there.
    pub fn eve(self, day: Date) -> Option<Date> {
        let is_early = self.offset.is_some() && self.start.rem_euclid(DAY) < 6 * HOUR;
        day.yesterday().ok().filter(|_| is_early)
    }

    /// The end, if it says more than the start does.
    pub fn real_end(self) -> Option<i64> {
        self.end.filter(|&end| self.has_time() && end > self.start && end - self.start < DAY)
    }

    pub fn spans_days(self) -> bool {
        self.end.is_some_and(|end| end - self.start >= DAY)
    }

    /// Whether this is a run, and the other at most its opening.
    pub fn outlasts(self, other: Self) -> bool {
        self.later_days > 7 && other.real_end().is_some()
    }

    /// Whether this is a later day of a run, or all that is left of one.
    pub fn is_during(self, run: Self) -> bool {
        let day = self.start.div_euclid(DAY) - run.start.div_euclid(DAY);
        (1..=run.later_days).contains(&day)
            && (self.later_days == 0 || day + self.later_days == run.later_days)
    }

    pub fn lasts_as_long_as(self, other: Self) -> bool {
        self.end.map(|end| end - self.start) == other.end.map(|end| end - other.start)
    }

    pub fn minutes_after(self, other: Self) -> i64 {
        let zones = self.offset.zip(other.offset).map_or(0, |(this, that)| this - that);
        self.start - other.start - zones
    }

    pub fn gap(self, other: Self) -> StartGap {
        let minutes = self.minutes_after(other).abs();
        if self.is_during(other) || other.is_during(self) {
            return StartGap::During;
        }
        if !self.has_time() || !other.has_time() {
            let is_same_day = self.start.div_euclid(DAY) == other.start.div_euclid(DAY);
            return if is_same_day { StartGap::Unknown } else { StartGap::Wide };
        }
        let (first, second) =
            if self.minutes_after(other) < 0 { (self, other) } else { (other, self) };
        let overlaps = first.real_end().map(|end| end - first.start > minutes);
        let doors = match first.is_evening() {
            _ if first.is_doors => STATED_DOORS,
            true => EVENING_DOORS,
            false => DOORS,
        };
        let follows_on = overlaps == Some(false) && second.real_end().is_some();
        match minutes {
            0 => StartGap::None,
            1..=SLACK => StartGap::Slight,
            _ if minutes <= doors && !follows_on => StartGap::Doors,
            _ if overlaps == Some(true) => StartGap::Overlap,
            _ => StartGap::Wide,
        }
    }

    /// The hours by which this clock would be ahead if both meant the same start, and whether
    /// that is the zone's own offset, as when a site confuses local time with UTC.
    pub fn clock_error(self, other: Self) -> Option<(i64, bool)> {
        let offset = self.offset.filter(|_| other.offset.is_some())?.abs();
        let minutes = self.minutes_after(other);
        if offset >= HOUR && (minutes.abs() - offset).abs() <= SLACK.min(offset - HOUR) {
            return Some((minutes.signum() * offset / HOUR, true));
        }
        let is_whole_hours = minutes % HOUR == 0 && (HOUR..=12 * HOUR).contains(&minutes.abs());
        (is_whole_hours && self.has_time() && other.has_time()).then_some((minutes / HOUR, false))
    }
}

fn minutes(moment: Moment) -> i64 {
    let local = moment.date().to_datetime(moment.time().unwrap_or(Time::MIN));
    local.duration_since(jiff::civil::DateTime::ZERO).as_mins()
}
