//! A language's words with a reader's clock, and the dates and times that they make.

use std::ops::Deref;

use jiff::civil::{Date, Time};

use super::{Wording, fill, of};
use crate::{
    config::{ClockStyle, Language, Web},
    store::query::Event,
};

/// The countries whose English uses the 12-hour clock.
const TWELVE_HOUR_ENGLISH: [&str; 6] = ["en-us", "en-ca", "en-au", "en-nz", "en-in", "en-ph"];

#[derive(Clone, Copy)]
pub struct Locale {
    words: &'static Wording,
    is_twelve_hour: bool,
}

impl Deref for Locale {
    type Target = Wording;

    fn deref(&self) -> &Wording {
        self.words
    }
}

impl Locale {
    /// `tag` is the reader's own language, such as `en-US`, for when the settings name no clock.
    pub fn new(words: &'static Wording, web: &Web, tag: &str) -> Self {
        let is_usual = web.language == Some(Language::EnUs)
            || TWELVE_HOUR_ENGLISH.iter().any(|known| known.eq_ignore_ascii_case(tag));
        let is_twelve_hour =
            web.clock.map_or(is_usual && words.code == "en", |clock| clock == ClockStyle::Twelve);
        Self { words, is_twelve_hour }
    }

    /// Where no reader can be asked: the chosen language, or else that of most of the events.
    pub fn for_events<'a>(events: impl IntoIterator<Item = &'a Event>, web: &Web) -> Self {
        let lead = |event| if language_of(event) == Language::Ja { 1 } else { -1 };
        let is_japanese = || events.into_iter().map(lead).sum::<i64>() > 0;
        let language = web.language.or_else(|| is_japanese().then_some(Language::Ja));
        Self::new(of(language.unwrap_or_default()), web, "")
    }

    pub fn clock(&self, time: Time) -> String {
        match self.is_twelve_hour {
            true => time.strftime(self.twelve_hour_formats[usize::from(time.hour() >= 12)]),
            false => time.strftime("%H:%M"),
        }
        .to_string()
    }

    /// A day in one of the language's formats, with its time if it has one.
    pub fn moment(&self, format: &str, day: Date, time: Option<Time>) -> String {
        let day = self.date(format, day);
        time.map_or_else(|| day.clone(), |time| format!("{day} {}", self.clock(time)))
    }

    pub fn day_at(&self, day: Date, time: Option<Time>) -> String {
        self.moment(self.day_and_year_format, day, time)
    }

    /// The start and the end, with the year.
    pub fn full_time(&self, event: &Event) -> String {
        self.span(self.day_and_year_format, event)
    }

    /// The start and the end, with their days in a format.
    pub fn span(&self, format: &str, event: &Event) -> String {
        let first = self.date(format, event.first_day);
        match (event.is_long(), event.times()) {
            (true, [start, end]) => {
                let last = event.ends_at.filter(|_| end.is_some()).map(|end| end.date());
                let last = self.moment(format, last.unwrap_or(event.last_day), end);
                [self.moment(format, event.first_day, start), last].join(self.dash)
            }
            _ => {
                self.hours(event).map_or_else(|| first.clone(), |hours| format!("{first} {hours}"))
            }
        }
    }

    /// What is said of an event under its day: its hours, "All day", or when it ends.
    pub fn hours(&self, event: &Event) -> Option<String> {
        let [start, end] = event.times().map(|time| time.map(|time| self.clock(time)));
        if event.is_long() {
            let until = fill(self.until, self.date(self.short_day_format, event.last_day));
            return Some(start.map_or_else(|| until.clone(), |start| format!("{start}, {until}")));
        }
        match (start, end) {
            (Some(start), Some(end)) if start != end => Some([start, end].join(self.dash)),
            (start, _) => start.or_else(|| event.is_all_day().then(|| self.all_day.to_owned())),
        }
    }

    /// The title, after a word for a cancellation: many programs show no status.
    pub fn headline(&self, event: &Event) -> String {
        match self.status(event.status) {
            Some(status) => format!("{}{status}{}{}", self.flag.0, self.flag.1, event.title),
            None => event.title.clone(),
        }
    }
}

pub fn language_of(event: &Event) -> Language {
    let has_kana = event.title.contains(|c| matches!(c, 'ぁ'..='ヿ'));
    let has_kanji = event.title.contains(|c| matches!(c, '一'..='鿿'));
    if has_kana || has_kanji && event.timezone == "Asia/Tokyo" {
        Language::Ja
    } else {
        Language::En
    }
}
