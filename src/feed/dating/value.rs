//! A date that a draft gives in one field or in several.

use jiff::{
    ToSpan,
    civil::{Date, Time},
    tz::TimeZone,
};

use crate::{
    feed::{draft::Draft, times::Written},
    mapping::{Slot, names},
    when::{self, Clues, Dialect, Mention, Moment, Occurrence, RecordDate},
};

/// As a program wrote it, or as a text for `when` to read.
pub(super) enum DateValue {
    None,
    Written(Written),
    Text(String),
}

impl DateValue {
    pub(super) fn written(&self) -> Option<Written> {
        if let Self::Written(written) = self { Some(*written) } else { None }
    }

    pub(super) fn text(&self) -> Option<&str> {
        if let Self::Text(text) = self { Some(text) } else { None }
    }

    /// Joins a date and a time that have a field each.
    pub(super) fn of(date: Option<&str>, time: Option<&str>, site: &TimeZone) -> Self {
        let in_full = time.and_then(Written::parse).filter(|written| written.time().is_some());
        // A spreadsheet puts a time with no date on its day zero, in 1899.
        let clock = in_full.filter(|full| full.date().year() <= 1970).and_then(Written::time);
        if let Some(written) = in_full.filter(|_| clock.is_none()) {
            return Self::Written(written);
        }
        let clock = clock.or_else(|| time.filter(|time| !time.contains('-'))?.parse().ok());
        let Some(date) = date.or(time) else { return Self::None };
        let Some(written) = Written::parse(date).or_else(|| spreadsheet_day(date)) else {
            let time = time.filter(|time| *time != date).unwrap_or_default();
            return Self::Text(format!("{date} {time}").replace('\n', " "));
        };
        let day = match written.moment(site, site) {
            // Midnight UTC is a real time, if the hour beside it is that time here.
            Some(moment) if moment.date() != written.date() && is_shown_as(moment, time, site) => {
                return Self::Written(written);
            }
            _ if written.time().is_none_or(|time| time == Time::MIN) => written.date(),
            Some(moment) if moment.time() == Some(Time::MIN) => moment.date(),
            _ => return Self::Written(written),
        };
        match (clock, time) {
            (Some(clock), _) => Self::Written(Written::Local(day.to_datetime(clock))),
            (None, Some(time)) => Self::Text(format!("{day} {time}").replace('\n', " ")),
            (None, None) => Self::Written(written),
        }
    }
}

fn is_shown_as(moment: Moment, hour: Option<&str>, site: &TimeZone) -> bool {
    hour.zip(moment.time()).is_some_and(|(text, time)| {
        let shown = Dialect::of_page(text, None, site).find(text);
        shown.iter().any(|mention| mention.has_time() && mention.may_be_at(time))
    })
}

/// A date whose year, month and day have a field each, as one text with no doubt of their order.
fn from_parts(draft: &Draft) -> Option<String> {
    let parts = [draft.get(Slot::Year), Some(draft.get(Slot::Month)?), Some(draft.get(Slot::Day)?)];
    let parts = parts.into_iter().zip(names::date_units());
    let parts: Vec<_> =
        parts.filter_map(|(part, unit)| Some((part?.trim_end_matches(unit), unit))).collect();
    Some(match parts[..] {
        [.., (month, _), (day, _)] if month.parse::<u8>().is_err() => {
            format!("{day} {month} {}", draft.get(Slot::Year).unwrap_or_default())
        }
        _ => parts.iter().flat_map(|(part, unit)| [*part, *unit]).collect(),
    })
}

/// A time whose hour and minute have a field each.
fn time_from_parts(draft: &Draft) -> Option<String> {
    let number = |slot| draft.get(slot)?.parse::<u8>().ok();
    let hour = number(Slot::Hour).filter(|hour| *hour < 24)?;
    let time = format!("{hour:02}:{:02}", number(Slot::Minute).unwrap_or(0));
    Some(draft.get(Slot::Meridiem).map_or(time.clone(), |half| format!("{time} {half}")))
}

pub(super) fn start_of(draft: &Draft, language: Option<&str>, site: &TimeZone) -> DateValue {
    let (in_parts, time_in_parts) = (from_parts(draft), time_from_parts(draft));
    let start = draft.get(Slot::StartsAt);
    let time = draft.get(Slot::StartTime).or(time_in_parts.as_deref());
    let day = in_parts.as_deref().or(draft.get(Slot::Day));
    // Beside "Date", "Start" is the hour.
    if let Some((start, day)) = start.zip(draft.second_start().or(day))
        && lacks_day(start, |text| Dialect::of_page(text, language, site).find(text))
    {
        return DateValue::of(Some(day), time.or(Some(start)), site);
    }
    DateValue::of(start.or(day), time, site)
}

pub(super) fn lacks_day(text: &str, mentions: impl FnOnce(&str) -> Vec<Mention>) -> bool {
    Written::parse(text).or_else(|| spreadsheet_day(text)).is_none()
        && !mentions(text).iter().any(Mention::has_day)
}

/// A date whose cell lost its format: the days since 1900, and the time as a fraction.
fn spreadsheet_day(text: &str) -> Option<Written> {
    let days = text.parse::<f64>().ok().filter(|days| (36_526.0..73_050.0).contains(days))?;
    let minutes = ((days * 1440.0).round() as i64).minutes();
    let local = Date::constant(1899, 12, 30).at(0, 0, 0, 0).checked_add(minutes).ok()?;
    Some(if days.fract() == 0.0 { Written::Day(local.date()) } else { Written::Local(local) })
}

/// A text as it would be read on a given day.
pub(super) fn read_on(
    day: Date,
    text: &str,
    dialect: &Dialect,
    zone: &TimeZone,
) -> Vec<Occurrence> {
    let Ok(now) = &zone.to_zoned_datetime(day.into()) else { return Vec::new() };
    let date = RecordDate { own: dialect.find(text), ..RecordDate::default() };
    when::resolve(&[date], &Clues { now, url: None }).pop().unwrap_or_default()
}
