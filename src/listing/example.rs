//! An event that the operator gives, to say how a page is to be read.

use jiff::civil::{Date, Time};
use serde::{Deserialize, Serialize};

use super::{
    fields::Role,
    vocabulary::{Senses, WORDS},
};
use crate::{
    event::Record,
    folding::folded,
    when::{Dialect, Mention},
};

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

/// How a reading falls short of an example.
pub(crate) struct Fault {
    pub message: String,
    /// It is not on the page, as happens to any event in the end.
    pub is_absent: bool,
    pub has_passed: bool,
}

impl Example {
    pub(super) fn of(record: &Record) -> Self {
        Self {
            title: Some(record.title.clone()),
            starts_at: record.starts_at.to_string(),
            place: record.place.clone(),
        }
    }

    pub(super) fn text(&self, role: Role) -> &str {
        let text = match role {
            Role::Title => &self.title,
            Role::Place => &self.place,
        };
        text.as_deref().unwrap_or_default()
    }

    pub(crate) fn start(&self) -> Option<(Date, Option<Time>)> {
        let pieces = jiff::fmt::temporal::Pieces::parse(self.starts_at.trim()).ok()?;
        Some((pieces.date(), pieces.time()))
    }

    pub(super) fn may_start_at(&self, mention: &Mention) -> bool {
        self.start().and_then(|(_, time)| time).is_some_and(|time| mention.may_be_at(time))
    }

    /// Where a title is a whole sentence with the example's title in it, only that part is meant.
    pub(super) fn narrow(&self, title: &mut String) {
        let own = self.text(Role::Title).trim();
        let is_within = !own.is_empty() && title.len() > 2 * own.len() && title.contains(own);
        if is_within && WORDS.senses(title).has(Senses::HELD | Senses::POLITE) {
            own.clone_into(title);
        }
    }

    /// Which of its parts the records lack, and whether the page has it.
    pub(crate) fn fault(&self, records: &[Record], page: &str, today: Date) -> Option<Fault> {
        let (date, time) = self.start()?;
        let [title, place] = Role::ALL.map(|role| folded(self.text(role)));
        let has_title = |record: &Record| title.is_empty() || likeness(&title, &record.title) > 0.0;
        let has_time = |record: &Record| time.is_none() || record.starts_at.time() == time;
        let has_place = |record: &Record| {
            place.is_empty() || likeness(&place, record.place.as_deref().unwrap_or_default()) > 0.0
        };
        let on_its_day =
            records.iter().filter(|record| record.starts_at.date() == date && has_title(record));
        let has_passed = date < today;
        let is_shown = |text: &str| folded(page).contains(text);
        let problem = match on_its_day.max_by_key(|record| (has_time(record), has_place(record))) {
            Some(record) if !has_time(record) => {
                format!("is on the page, but not at that time: it reads as {}", record.starts_at)
            }
            Some(record) if has_place(record) => return None,
            Some(_) if is_shown(&place) => {
                "is on the page, but its place is in no part of its record".to_owned()
            }
            Some(_) => "is on the page, but its place is not".to_owned(),
            None => {
                let is_absent =
                    title.is_empty() || !is_shown(&title) || records.iter().any(has_title);
                let problem = match is_absent {
                    true if has_passed => {
                        "is not on the page, which is no fault if it has dropped off"
                    }
                    true => "is not on the page",
                    false => {
                        "has its title on the page, but its day is not written in or above that record"
                    }
                };
                let message =
                    format!("{} {problem}; {}", self.name(), closest(records, &title, date));
                // A title may outlast its event, as that of a series does.
                return Some(Fault { message, is_absent: is_absent || has_passed, has_passed });
            }
        };
        Some(Fault { message: format!("{} {problem}", self.name()), is_absent: false, has_passed })
    }

    /// Whether the page's own entries for it have lost its time or its place, as when it is moved.
    pub(crate) fn has_been_edited<'a>(
        &self,
        entries: impl Iterator<Item = &'a str>,
        dialect: &Dialect,
    ) -> bool {
        let [title, place] = Role::ALL.map(|role| folded(self.text(role)));
        let has_time = |entry: &str| {
            self.start().is_none_or(|(_, time)| time.is_none())
                || dialect.find(entry).iter().any(|it| self.may_start_at(it))
        };
        let mut own = entries.filter(|entry| folded(entry).contains(&title)).peekable();
        own.peek().is_some() && !own.any(|entry| has_time(entry) && folded(entry).contains(&place))
    }

    fn name(&self) -> String {
        let title = self.title.as_deref().map_or(String::new(), |title| format!("{title:?} "));
        format!("the example {title}at {}", self.starts_at)
    }
}

fn closest(records: &[Record], title: &str, date: Date) -> String {
    let closeness = |record: &&Record| {
        let days = (record.starts_at.date() - date).get_days().abs();
        strsim::sorensen_dice(title, &folded(&record.title)) + 1.0 / f64::from(1 + days)
    };
    match records.iter().max_by(|a, b| closeness(a).total_cmp(&closeness(b))) {
        Some(record) => format!("the closest is {:?} at {}", record.title, record.starts_at),
        None => "the page has no events".to_owned(),
    }
}

/// From 0 to 1; above 0 where one text is much of the other, or they differ in little. `wanted`
/// is folded.
pub(super) fn likeness(wanted: &str, text: &str) -> f32 {
    const LONGEST: usize = 1000;
    if wanted.is_empty() || text.len() > LONGEST {
        return 0.0;
    }
    let text = folded(text);
    let (shorter, longer) = (text.len().min(wanted.len()), text.len().max(wanted.len()));
    if text.contains(wanted) || wanted.contains(&text) {
        // A short text is found within a long one by chance, as "MIT" is in "Smith Hall".
        let least = if text.len() < wanted.len() && text.len() <= 4 { 0.5 } else { 0.2 };
        return Some(shorter as f32 / longer as f32).filter(|share| *share >= least).unwrap_or(0.0);
    }
    let overlap = (shorter * 2 > longer).then(|| strsim::sorensen_dice(wanted, &text) as f32);
    overlap.filter(|overlap| *overlap >= 0.7).map_or(0.0, |overlap| 0.9 * overlap)
}
