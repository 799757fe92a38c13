//! The day and the time that a clicked text stands for. The person sees them, and can correct them.

use jiff::{
    Timestamp, ZonedDateTime,
    civil::{Date, Time},
};
use serde::Serialize;
use unicode_normalization::UnicodeNormalization;

use crate::{
    edit,
    event::Record,
    when::{self, Dialect, Moment},
};

/// A text, and the page's text on either side of it.
pub(super) struct Click<'a> {
    pub before: &'a str,
    pub text: &'a str,
    pub after: &'a str,
    pub language: Option<&'a str>,
    pub now: &'a ZonedDateTime,
    /// The events as they are read now, whose years were inferred from the whole page.
    pub records: &'a [Record],
}

#[derive(Serialize)]
pub(super) struct ClickedStart {
    date: Option<Date>,
    time: Option<String>,
}

impl Click<'_> {
    pub fn as_date(&self) -> Option<ClickedStart> {
        let page = [self.before, self.text, self.after].join(" ");
        let dialect = Dialect::of_page(&page, self.language, self.now.time_zone());
        let (date, time) = match self.stamp() {
            Some(moment) => (moment.date(), moment.time()),
            None => {
                let written = self.read(self.text);
                let has_month = dialect.find(self.text).iter().any(|mention| mention.has_month());
                let completed =
                    || self.with_neighbours(&dialect).or_else(|| self.under_heading(&dialect));
                let date = (!has_month).then(completed).flatten().or(written.map(Moment::date))?;
                (self.in_its_year(date, &dialect), written.and_then(Moment::time))
            }
        };
        Some(ClickedStart { date: Some(date), time: time.map(on_the_clock) })
    }

    pub fn as_time(&self) -> Option<ClickedStart> {
        let moment = self.stamp().or_else(|| self.read(self.text));
        let alone = || self.read(&format!("{} {}", self.now.date(), self.text))?.time();
        let time = moment.and_then(Moment::time).or_else(alone)?;
        Some(ClickedStart { date: None, time: Some(on_the_clock(time)) })
    }

    fn read(&self, text: &str) -> Option<Moment> {
        Some(when::read(text, self.language, self.now).first()?.starts_at)
    }

    /// A time as feeds write it: in ISO 8601, or in Unix seconds or milliseconds.
    fn stamp(&self) -> Option<Moment> {
        let zone = self.now.time_zone();
        let instant = match (self.text.len(), self.text.parse()) {
            (10, Ok(seconds)) => Timestamp::from_second(seconds).ok()?,
            (13, Ok(milliseconds)) => Timestamp::from_millisecond(milliseconds).ok()?,
            _ => return edit::in_zone(edit::moment(self.text, zone)?, zone),
        };
        Some(Moment::from(&instant.to_zoned_datetime(zone.clone())))
    }

    /// A card may set the month and the day in elements of their own.
    fn with_neighbours(&self, dialect: &Dialect) -> Option<Date> {
        let previous = self.before.trim_end().lines().next_back().unwrap_or_default();
        let next = self.after.trim_start().lines().next().unwrap_or_default();
        let is_short = |line: &&str| line.chars().count() <= 12;
        let pairs = [(previous, self.text), (self.text, next)].into_iter();
        let pairs = pairs.filter(|(a, b)| is_short(a) && is_short(b));
        let joined = pairs.map(|(a, b)| format!("{a} {b}"));
        let whole = joined.filter(|text| dialect.find(text).iter().any(|it| it.has_month()));
        let mut dates = whole.filter_map(|text| Some(self.read(&text)?.date()));
        dates.find(|date| self.day_number().is_none_or(|day| day == date.day()))
    }

    /// A bare day belongs to the month that was named last.
    fn under_heading(&self, dialect: &Dialect) -> Option<Date> {
        let heading = dialect.find(self.before).into_iter().rfind(|it| it.has_month())?;
        let heading = &self.before[heading.span];
        let month =
            when::read_months(heading, self.language, self.now).first().map(|it| it.starts_at);
        month.or_else(|| self.read(heading))?.date().with().day(self.day_number()?).build().ok()
    }

    fn day_number(&self) -> Option<i8> {
        let text: String = self.text.nfkc().collect();
        text.split(|c: char| !c.is_ascii_digit()).find(|digits| !digits.is_empty())?.parse().ok()
    }

    fn in_its_year(&self, date: Date, dialect: &Dialect) -> Date {
        let stated = dialect.find(self.text).iter().find_map(|mention| mention.year());
        let days = self.records.iter().map(|record| record.starts_at.date());
        let mut same_day =
            days.filter(|day| (day.month(), day.day()) == (date.month(), date.day()));
        same_day.next().filter(|_| stated.is_none()).unwrap_or(date)
    }
}

fn on_the_clock(time: Time) -> String {
    time.strftime("%R").to_string()
}
