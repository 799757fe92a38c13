//! What readers are told, in each language.

mod locale;

use std::sync::LazyLock;

use jiff::{SignedDuration, civil::Date};
use serde::Deserialize;

pub(super) use self::locale::{Locale, language_of};
use crate::{config::Language, event::Status};

/// One file of `data/wording`. In a phrase, `{}` stands for a value.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Wording {
    pub code: &'static str,
    pub language: &'static str,
    pub title: &'static str,
    pub skip: &'static str,
    pub agenda: &'static str,
    pub month: &'static str,
    pub sites: &'static str,
    pub search: &'static str,
    pub search_hint: &'static str,
    pub filters: &'static str,
    pub from: &'static str,
    pub to: &'static str,
    pub place: &'static str,
    pub source: &'static str,
    pub tag: &'static str,
    pub status: &'static str,
    pub any: &'static str,
    pub apply: &'static str,
    pub clear: &'static str,
    pub remove: &'static str,
    pub quoted: &'static str,
    pub without: &'static str,
    pub within: &'static str,
    pub changed_since: &'static str,
    pub past_too: &'static str,
    pub upcoming: &'static str,
    pub today: &'static str,
    pub tomorrow: &'static str,
    pub weekend: &'static str,
    pub week: &'static str,
    pub running: &'static str,
    pub more_running: &'static str,
    pub all_day: &'static str,
    pub until: &'static str,
    pub since: &'static str,
    pub also: &'static str,
    pub later: &'static str,
    pub earlier: &'static str,
    pub more: &'static str,
    pub previous_month: &'static str,
    pub next_month: &'static str,
    pub nothing: &'static str,
    pub nothing_hint: &'static str,
    pub subscribe: &'static str,
    pub subscribe_hint: &'static str,
    pub subscribe_address: &'static str,
    pub feed: &'static str,
    pub when: &'static str,
    pub price: &'static str,
    pub links: &'static str,
    pub map: &'static str,
    pub nearby: &'static str,
    pub visit: &'static str,
    pub add_to_calendar: &'static str,
    pub sources: &'static str,
    pub unlisted: &'static str,
    pub history: &'static str,
    pub first_listed: &'static str,
    pub merged: &'static str,
    pub split: &'static str,
    /// The columns whose changes a reader cares for.
    pub fields: [(&'static str, &'static str); 10],
    pub confirmed: &'static str,
    pub stale: &'static str,
    pub not_found: &'static str,
    pub bad_request: &'static str,
    pub bad_value: &'static str,
    pub bad_day: &'static str,
    pub bad_name: &'static str,
    pub new_event: &'static str,
    pub changed_event: &'static str,
    pub unavailable: &'static str,
    /// In the order of [`Status::ALL`].
    pub statuses: [&'static str; 4],
    /// What stands before and after a status, in front of a title.
    pub flag: (&'static str, &'static str),
    pub dash: &'static str,
    pub comma: &'static str,
    pub just_now: &'static str,
    /// For minutes, hours and days: one, and several.
    pub ago: [[&'static str; 2]; 3],
    /// From Monday.
    pub weekdays: [&'static str; 7],
    pub week_starts_on_sunday: bool,
    /// For `strftime`, with `{}` for the weekday.
    pub day_and_year_format: &'static str,
    pub short_day_format: &'static str,
    pub weekday_and_day_format: &'static str,
    pub short_month_format: &'static str,
    pub short_year_format: &'static str,
    pub month_format: &'static str,
    /// Before noon, and after it.
    pub twelve_hour_formats: [&'static str; 2],
}

pub(super) static ALL: LazyLock<[Wording; 2]> = LazyLock::new(|| {
    [include_str!("../../../data/wording/en.toml"), include_str!("../../../data/wording/ja.toml")]
        .map(|file| toml::from_str(file).expect("every key, and no escapes"))
});

pub(super) fn of(language: Language) -> &'static Wording {
    match language {
        Language::En | Language::EnUs => &ALL[0],
        Language::Ja => &ALL[1],
    }
}

pub(super) fn fill(phrase: &str, value: impl ToString) -> String {
    phrase.replace("{}", &value.to_string())
}

impl Wording {
    /// Nothing is said of an event that goes ahead.
    pub fn status(&self, status: Status) -> Option<&'static str> {
        (status != Status::Scheduled).then(|| self.statuses[status as usize])
    }

    pub fn weekday(&self, day: Date) -> &'static str {
        self.weekdays[usize::from(day.weekday().to_monday_zero_offset().unsigned_abs())]
    }

    pub fn date(&self, format: &str, day: Date) -> String {
        fill(&day.strftime(format).to_string(), self.weekday(day))
    }

    pub fn ago(&self, age: SignedDuration) -> String {
        let counts = [age.as_mins(), age.as_hours(), age.as_hours() / 24];
        match counts.into_iter().zip(self.ago).rfind(|(count, _)| *count > 0) {
            Some((count, phrases)) => fill(phrases[usize::from(count > 1)], count),
            None => self.just_now.to_owned(),
        }
    }
}
