//! When a site is crawled: at an interval, or by cron in its own zone.

use std::{fmt, str::FromStr};

use croner::{
    Cron,
    parser::{CronParser, FixedTimeRule, Seconds, Year},
};
use jiff::{SignedDuration, Span, SpanRelativeTo, Timestamp, ZonedDateTime, civil};
use serde::Deserialize;

const HELP: &str = "write an interval such as \"30m\", \"6h\" or \"1d\", \
    or five cron fields such as \"30 6 * * MON-FRI\"";

#[derive(Clone, Debug, Deserialize)]
#[serde(try_from = "String")]
pub enum Schedule {
    Every(SignedDuration),
    Cron(Box<Cron>),
}

impl Default for Schedule {
    fn default() -> Self {
        Self::Every(SignedDuration::from_hours(6))
    }
}

impl Schedule {
    /// The run that follows one begun at `last`.
    ///
    /// With an interval, runs fall at a fixed offset within it, which `seed` sets. That spreads out
    /// sites that were added or restarted together. The first wait is from a half to one and a half
    /// intervals.
    pub fn next_after(&self, last: &ZonedDateTime, seed: u64) -> Timestamp {
        let next = match self {
            Self::Every(interval) => {
                let interval = (interval.as_millis() as i64).max(1);
                let earliest = last.timestamp().as_millisecond() + interval / 2;
                let offset = (seed % interval as u64) as i64;
                Timestamp::from_millisecond(earliest + (offset - earliest).rem_euclid(interval))
                    .ok()
            }
            Self::Cron(cron) => {
                cron.find_next_occurrence(last, false).ok().map(|next| next.timestamp())
            }
        };
        next.unwrap_or(Timestamp::MAX)
    }

    /// The time from one run to the next, around `now`.
    pub fn period(&self, now: &ZonedDateTime) -> SignedDuration {
        let first = self.next_after(now, 0);
        let second = self.next_after(&first.to_zoned_datetime(now.time_zone().clone()), 0);
        second.duration_since(first)
    }
}

impl fmt::Display for Schedule {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Every(interval) => write!(f, "{interval:#}"),
            Self::Cron(cron) => f.write_str(cron.as_str()),
        }
    }
}

impl FromStr for Schedule {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let text = text.trim();
        if let Ok(span) = text.to_lowercase().parse::<Span>() {
            return match span.to_duration(SpanRelativeTo::days_are_24_hours()) {
                Ok(interval) if interval.as_secs() >= 1 => Ok(Self::Every(interval)),
                Ok(_) => Err("the shortest schedule is \"1s\"".into()),
                Err(_) => Err("months and years vary in length; write \"30d\" or use cron".into()),
            };
        }
        if !text.starts_with('@') && text.split_whitespace().count() != 5 {
            return Err(format!("{text:?} is not a schedule; {HELP}"));
        }
        let parser = CronParser::builder()
            .seconds(Seconds::Disallowed)
            .year(Year::Disallowed)
            // As in Vixie cron, `30 2,14 * * *` is neither skipped nor doubled by daylight saving.
            .fixed_time_rule(FixedTimeRule::NoWildcard)
            .build();
        let cron = parser.parse(text).map_err(|error| format!("bad cron: {error}; {HELP}"))?;
        match cron.find_next_occurrence(&civil::date(2000, 1, 1).at(0, 0, 0, 0), true) {
            Ok(_) => Ok(Self::Cron(Box::new(cron))),
            Err(_) => Err(format!("{text:?} names a day that never comes")),
        }
    }
}

impl TryFrom<String> for Schedule {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        text.parse()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn runs(schedule: &str, from: &str, count: usize) -> Vec<String> {
        let schedule: Schedule = schedule.parse().unwrap();
        let next = |last: &ZonedDateTime| {
            Some(schedule.next_after(last, 0).to_zoned_datetime(last.time_zone().clone()))
        };
        let runs = std::iter::successors(Some(from.parse().unwrap()), next).skip(1).take(count);
        runs.map(|run| run.strftime("%m-%d %H:%M%:z").to_string()).collect()
    }

    #[test]
    fn a_time_that_spring_skips_runs_once_after_the_gap() {
        assert_eq!(
            runs("30 2,14 * * *", "2027-03-13T15:00[America/New_York]", 3),
            ["03-14 03:00-04:00", "03-14 14:30-04:00", "03-15 02:30-04:00"]
        );
    }

    #[test]
    fn a_time_that_autumn_repeats_runs_once() {
        assert_eq!(
            runs("30 1 * * *", "2027-11-06T12:00[America/New_York]", 2),
            ["11-07 01:30-04:00", "11-08 01:30-05:00"]
        );
    }

    #[test]
    fn day_and_weekday_are_alternatives() {
        assert_eq!(
            runs("0 6 13 * FRI", "2027-01-02T00:00[Asia/Tokyo]", 3),
            ["01-08 06:00+09:00", "01-13 06:00+09:00", "01-15 06:00+09:00"]
        );
    }

    #[test]
    fn sites_begun_together_spread_over_the_interval_and_then_keep_it() {
        let hourly: Schedule = "1h".parse().unwrap();
        let start: ZonedDateTime = "2027-01-02T00:00[UTC]".parse().unwrap();
        let mut by_minute = [0; 60];
        for site in 0..6000_u32 {
            let seed = xxhash_rust::xxh3::xxh3_64(&site.to_le_bytes());
            let first = hourly.next_after(&start, seed);
            by_minute[first.duration_since(start.timestamp()).as_mins() as usize - 30] += 1;
            let late = (first + SignedDuration::from_mins(5)).in_tz("UTC").unwrap();
            assert_eq!(hourly.next_after(&late, seed), first + SignedDuration::from_hours(1));
        }
        assert!(by_minute.iter().all(|sites| (60..140).contains(sites)), "{by_minute:?}");
    }

    #[test]
    fn reads_intervals_as_people_write_them() {
        let now = "2027-01-02T00:00[UTC]".parse().unwrap();
        for (text, minutes) in [("6H", 360), ("1h 30m", 90), ("2 days", 2880), ("@hourly", 60)] {
            assert_eq!(text.parse::<Schedule>().unwrap().period(&now).as_mins(), minutes, "{text}");
        }
        for text in ["0s", "-1h", "6", "1 month", "0 0 6 * * *", "0 0 30 2 *", "61 * * * *"] {
            assert!(text.parse::<Schedule>().is_err(), "{text}");
        }
    }
}
