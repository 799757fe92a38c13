//! What a site's example teaches: which list is the events, and which part is each field.

use jiff::civil::{Date, Time};
use serde::{Deserialize, Serialize};

use super::{
    discover::{Anchor, Draft},
    look::overlap,
    survey::Survey,
};
use crate::folding::folded;
use crate::{event::Record, when::Mention};

/// An example's title is looked for this many lines from its date.
const TITLE_REACH: usize = 40;

/// An event that is, or once was, on the page.
#[derive(Clone, Debug, Default, Deserialize, Serialize, schemars::JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Example {
    /// The event's title, as the page gives it.
    pub title: Option<String>,
    /// Its start, such as "2027-07-17T19:00" or "2027-07-17".
    pub starts_at: String,
    /// Its place, as the page gives it.
    pub place: Option<String>,
}

pub(super) struct Lesson {
    pub example: Example,
    date: Date,
    time: Option<Time>,
    title: String,
    place: String,
    /// Where its date and its title's line start on the page, once found.
    found_at: Option<(usize, Option<usize>)>,
}

impl Lesson {
    pub fn of(example: &Example) -> Option<Self> {
        let pieces = jiff::fmt::temporal::Pieces::parse(example.starts_at.trim()).ok()?;
        Some(Self::new(example.clone(), pieces.date(), pieces.time()))
    }

    /// A record that a site's rules found teaches as an example does.
    pub fn of_record(record: &Record) -> Self {
        let example = Example {
            title: Some(record.title.clone()),
            starts_at: record.starts_at.to_string(),
            place: record.place.clone(),
        };
        Self::new(example, record.starts_at.date(), record.starts_at.time())
    }

    fn new(example: Example, date: Date, time: Option<Time>) -> Self {
        let [title, place] = [&example.title, &example.place]
            .map(|text| folded(text.as_deref().unwrap_or_default()));
        Self { example, date, time, title, place, found_at: None }
    }

    /// Finds the example's date among the page's, and gives that date's series.
    pub fn locate(&mut self, survey: &Survey, anchors: &[Anchor]) -> Option<u64> {
        let on_its_day = anchors.iter().filter(|anchor| {
            let mentions = survey.mentions_in(&anchor.span);
            anchor.falls_on(Some(self.date.month()), self.date.day())
                && mentions
                    .iter()
                    .filter_map(Mention::year)
                    .next()
                    .is_none_or(|year| year == self.date.year())
        });
        let judged = on_its_day.take(200).map(|anchor| {
            let near = anchor.line.saturating_sub(TITLE_REACH)
                ..survey.lines.len().min(anchor.line + TITLE_REACH);
            let titled = near.filter(|&line| self.is_in(survey.slice(&survey.lines[line].span)));
            let title_line = titled.min_by_key(|line| line.abs_diff(anchor.line));
            let distance = title_line.map_or(TITLE_REACH, |line| line.abs_diff(anchor.line));
            let after = anchor.span.start
                ..survey.lines[(anchor.line + 4).min(survey.lines.len() - 1)].span.end;
            let has_time = survey.mentions_in(&after).iter().any(|mention| self.is_time(mention));
            let score =
                anchor.case.score() + 2.0 * f32::from(has_time) - (distance.min(12) as f32) / 2.0;
            (anchor, title_line, score)
        });
        // With no title to confirm it, a date that the page itself disowns is a coincidence.
        let credible = judged.filter(|(anchor, title_line, _)| {
            title_line.is_some() || self.title.is_empty() || anchor.case.score() > 0.0
        });
        let (anchor, title_line, _) = credible.min_by(|a, b| b.2.total_cmp(&a.2))?;
        self.found_at =
            Some((anchor.span.start, title_line.map(|line| survey.lines[line].span.start)));
        Some(anchor.series)
    }

    pub fn year(&self) -> i16 {
        self.date.year()
    }

    pub fn is_located(&self) -> bool {
        self.found_at.is_some()
    }

    pub fn is_of(&self, draft: &Draft) -> bool {
        self.found_at.is_some_and(|(date, _)| date == draft.anchor.span.start)
    }

    pub fn is_time(&self, mention: &Mention) -> bool {
        self.time.is_some_and(|time| mention.may_be_at(time))
    }

    pub fn is_title(&self, text: &str) -> bool {
        self.title_likeness(text) > 0.0
    }

    pub fn title_likeness(&self, text: &str) -> f32 {
        likeness(&self.title, text)
    }

    pub fn place_likeness(&self, text: &str) -> f32 {
        likeness(&self.place, text)
    }

    fn is_in(&self, line: &str) -> bool {
        !self.title.is_empty()
            && line.len() < 1000
            && (folded(line).contains(&self.title) || self.is_title(line))
    }

    /// Why the example taught nothing, unless it is among the records or its day has passed.
    pub fn complaint(&self, records: &[Record], today: Date) -> Option<String> {
        let closeness = |record: &Record| {
            let days = (record.starts_at.date() - self.date).get_days().abs() as f32;
            (
                if self.title.is_empty() {
                    1.0
                } else {
                    overlap(&self.title, &folded(&record.title))
                },
                1.0 / (1.0 + days),
            )
        };
        let closest = records.iter().max_by(|a, b| {
            let (a, b) = (closeness(a), closeness(b));
            (a.0 + a.1).total_cmp(&(b.0 + b.1))
        });
        let is_found = closest.is_some_and(|record| {
            record.starts_at.date() == self.date
                && (self.title.is_empty() || self.is_title(&record.title))
        });
        let name =
            self.example.title.as_deref().map_or(String::new(), |title| format!("{title:?} "));
        let nearest = closest.map_or("the page has no events".to_owned(), |record| {
            format!("the closest is {:?} at {}", record.title, record.starts_at)
        });
        let has_passed =
            if self.date < today { ", which is no fault if it has dropped off" } else { "" };
        (!is_found).then(|| {
            format!(
                "the example {name}at {} is not on the page{has_passed}; {nearest}",
                self.example.starts_at
            )
        })
    }
}

/// From 0 to 1; above 0 where one text is most of the other, or they differ in little.
fn likeness(wanted: &str, text: &str) -> f32 {
    if wanted.is_empty() || text.len() > 600 {
        return 0.0;
    }
    let text = folded(text);
    let share = overlap(wanted, &text);
    let is_part = text.contains(wanted) || wanted.contains(&text);
    if share >= 0.7 || is_part && share >= 0.35 { share } else { 0.0 }
}
