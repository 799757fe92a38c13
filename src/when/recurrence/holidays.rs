//! A country's public holidays, for a rule that leaves them out.

use jiff::{
    ToSpan,
    civil::{Date, Weekday},
    tz::TimeZone,
};

use crate::when::languages::entries;

const FILE: &str = include_str!("../../../data/holidays.txt");

pub(super) struct Holidays {
    days: &'static str,
    in_lieu: &'static str,
}

impl Holidays {
    pub fn of(zone: &TimeZone) -> Option<Self> {
        let name = zone.iana_name()?;
        FILE.split("\n\n").find_map(|country| {
            let list =
                |key| entries(country).find(|(own, _)| *own == key).map(|(_, list)| list.trim());
            list("zones")?.split(", ").find(|zone| *zone == name)?;
            Some(Self { days: list("days")?, in_lieu: list("in lieu").unwrap_or_default() })
        })
    }

    pub fn include(&self, day: Date) -> bool {
        let falls = |offset: i32| self.falls_on(day.saturating_add(offset.days()));
        falls(0)
            || match (self.in_lieu, day.weekday()) {
                ("nearest", Weekday::Monday) => falls(-1),
                ("nearest", Weekday::Friday) => falls(1),
                ("after weekend", Weekday::Monday) => falls(-1) || falls(-2),
                ("after weekend", Weekday::Tuesday) => falls(-2) && (falls(-1) || falls(-3)),
                ("after sunday", weekday) => {
                    let since_sunday = i32::from(weekday.to_sunday_zero_offset());
                    (since_sunday > 0 && (1..=since_sunday).all(|back| falls(-back)))
                        || (falls(-1) && falls(1))
                }
                _ => false,
            }
    }

    fn falls_on(&self, day: Date) -> bool {
        self.days.split(", ").any(|holiday| date_of(holiday, day.year()) == Some(day))
    }
}

fn date_of(holiday: &str, year: i16) -> Option<Date> {
    let words: Vec<&str> = holiday.split(' ').collect();
    match words[..] {
        ["easter", days] => easter(year)?.checked_add(days.parse::<i8>().ok()?.days()).ok(),
        // The equinox falls about a quarter of a day later each year. This holds up to 2099.
        ["equinox", month, day_in_1980] => {
            let years = f64::from(year - 1980);
            let day = day_in_1980.parse::<f64>().ok()? + 0.242_194 * years - (years / 4.0).floor();
            Date::new(year, month.parse().ok()?, day as i8).ok()
        }
        [month, day] => Date::new(year, month.parse().ok()?, day.parse().ok()?).ok(),
        [month, nth, weekday] => {
            let weekday = if weekday == "thu" { Weekday::Thursday } else { Weekday::Monday };
            let month = Date::new(year, month.parse().ok()?, 1).ok()?;
            month.nth_weekday_of_month(nth.parse().ok()?, weekday).ok()
        }
        _ => None,
    }
}

/// The Gregorian computus, in its usual letters.
fn easter(year: i16) -> Option<Date> {
    let (a, b, c) = (year % 19, year / 100, year % 100);
    let h = (19 * a + b - b / 4 - (b - (b + 8) / 25 + 1) / 3 + 15) % 30;
    let l = (32 + 2 * (b % 4) + 2 * (c / 4) - h - c % 4) % 7;
    let days = h + l - 7 * ((a + 11 * h + 22 * l) / 451) + 114;
    Date::new(year, (days / 31) as i8, (days % 31 + 1) as i8).ok()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn holidays(zone: &str, year: i16) -> String {
        let holidays = Holidays::of(&TimeZone::get(zone).unwrap()).unwrap();
        let days = Date::constant(year, 1, 1).series(1.day()).take(365);
        let days = days.filter(|day| holidays.include(*day));
        days.map(|day| format!("{}/{}", day.month(), day.day())).collect::<Vec<_>>().join(" ")
    }

    #[test]
    fn holidays_move_with_easter_the_equinox_and_the_weekend() {
        assert_eq!(
            holidays("Asia/Tokyo", 2026),
            "1/1 1/12 2/11 2/23 3/20 4/29 5/3 5/4 5/5 5/6 7/20 8/11 9/21 9/22 9/23 10/12 11/3 11/23"
        );
        assert_eq!(
            holidays("Europe/London", 2027),
            "1/1 3/26 3/29 5/3 5/31 8/30 12/25 12/26 12/27 12/28"
        );
    }

    #[test]
    fn every_line_can_be_read() {
        for (key, list) in entries(FILE) {
            for item in list.trim().split(", ") {
                match key {
                    "zones" => assert!(TimeZone::get(item).is_ok(), "{item}"),
                    "days" => assert!(date_of(item, 2027).is_some(), "{item}"),
                    _ => assert!(["nearest", "after weekend", "after sunday"].contains(&item)),
                }
            }
        }
    }
}
