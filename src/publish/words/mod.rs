//! What readers are told, in each language.

mod en;
mod ja;

use jiff::{
    SignedDuration,
    civil::{Date, Time},
};

use crate::{config::Language, event::Status, store::query::Event};

/// In a phrase, `{}` stands for a value.
pub(super) struct Words {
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
    pub upcoming: &'static str,
    pub today: &'static str,
    pub tomorrow: &'static str,
    pub weekend: &'static str,
    pub week: &'static str,
    pub running: &'static str,
    pub more_running: &'static str,
    pub all_day: &'static str,
    pub until: &'static str,
    pub later: &'static str,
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
    pub visit: &'static str,
    pub add_to_calendar: &'static str,
    pub sources: &'static str,
    pub unlisted: &'static str,
    pub history: &'static str,
    pub first_listed: &'static str,
    pub merged: &'static str,
    pub split: &'static str,
    /// The columns whose changes a reader cares for.
    pub fields: [(&'static str, &'static str); 8],
    pub confirmed: &'static str,
    pub stale: &'static str,
    pub not_found: &'static str,
    pub bad_request: &'static str,
    pub unavailable: &'static str,
    /// In the order of [`Status::ALL`].
    pub statuses: [&'static str; 4],
    /// What stands before and after a status, in front of a title.
    pub flag: (&'static str, &'static str),
    pub dash: &'static str,
    /// Under a minute; then one and several of minutes, hours and days.
    pub just_now: &'static str,
    pub ago: [[&'static str; 2]; 3],
    /// From Monday.
    pub weekdays: [&'static str; 7],
    pub week_starts_on_sunday: bool,
    /// For `strftime`, with `{}` for the weekday.
    pub day_and_year_format: &'static str,
    pub short_day_format: &'static str,
    pub short_month_format: &'static str,
    pub short_year_format: &'static str,
    pub month_format: &'static str,
}

pub(super) const ALL: [&Words; 2] = [&en::WORDS, &ja::WORDS];

pub(super) fn of(language: Language) -> &'static Words {
    match language {
        Language::En => &en::WORDS,
        Language::Ja => &ja::WORDS,
    }
}

/// Where no reader can be asked: the chosen language, or else the event's own.
pub(super) fn for_event(event: &Event, chosen: Option<Language>) -> &'static Words {
    of(chosen.unwrap_or_else(|| language_of(event)))
}

pub(super) fn language_of(event: &Event) -> Language {
    let has_kana = event.title.contains(|c| matches!(c, 'ぁ'..='ヿ'));
    let has_kanji = event.title.contains(|c| matches!(c, '一'..='鿿'));
    if has_kana || has_kanji && event.timezone == "Asia/Tokyo" {
        Language::Ja
    } else {
        Language::En
    }
}

pub(super) fn fill(phrase: &str, value: impl ToString) -> String {
    phrase.replace("{}", &value.to_string())
}

pub(super) fn clock(time: Time) -> String {
    time.strftime("%H:%M").to_string()
}

impl Words {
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

    pub fn day_at(&self, day: Date, time: Option<Time>) -> String {
        let day = self.date(self.day_and_year_format, day);
        time.map_or_else(|| day.clone(), |time| format!("{day} {}", clock(time)))
    }

    /// The start and the end, with the year.
    pub fn full_time(&self, event: &Event) -> String {
        let start = self.day_at(event.first_day, event.starts_at.time());
        let end = event.ends_at.filter(|&end| end != event.starts_at);
        let end = match event.is_long() {
            true => end.map(|end| self.day_at(end.date(), end.time())),
            false => end.and_then(|end| end.time()).map(clock),
        };
        end.map_or_else(|| start.clone(), |end| format!("{start}{}{end}", self.dash))
    }

    pub fn ago(&self, age: SignedDuration) -> String {
        let counts = [age.as_mins(), age.as_hours(), age.as_hours() / 24];
        match counts.into_iter().zip(self.ago).rfind(|(count, _)| *count > 0) {
            Some((count, phrases)) => fill(phrases[usize::from(count > 1)], count),
            None => self.just_now.to_owned(),
        }
    }
}
