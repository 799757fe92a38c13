//! The fields that can be edited. Their values are texts, as the columns of `events` hold them.

use std::fmt;

use serde::{Deserialize, Serialize};

use crate::{
    event::{Record, Status},
    folding::folded,
    when::Moment,
};

/// Each is named after its column.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum EventField {
    Title,
    StartsAt,
    EndsAt,
    Place,
    Url,
    Price,
    Status,
    Note,
    Tags,
    Description,
}

impl EventField {
    pub const ALL: [Self; 10] = [
        Self::Title,
        Self::StartsAt,
        Self::EndsAt,
        Self::Place,
        Self::Url,
        Self::Price,
        Self::Status,
        Self::Note,
        Self::Tags,
        Self::Description,
    ];

    pub fn named(column: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|field| field.to_string() == column)
    }

    /// What a sentence calls it.
    pub fn noun(self) -> &'static str {
        match self {
            Self::Title => "title",
            Self::StartsAt => "start",
            Self::EndsAt => "end",
            Self::Place => "place",
            Self::Url => "link",
            Self::Price => "price",
            Self::Status => "status",
            Self::Note => "note",
            Self::Tags => "tags",
            Self::Description => "description",
        }
    }

    pub fn of(self, record: &Record) -> Option<String> {
        match self {
            Self::Title => Some(record.title.clone()),
            Self::StartsAt => Some(record.starts_at.to_string()),
            Self::EndsAt => record.ends_at.map(|end| end.to_string()),
            Self::Place => record.place.clone(),
            Self::Url => record.url.clone(),
            Self::Price => record.price.clone(),
            Self::Note => record.note.clone(),
            Self::Status => Some(record.status.name().to_owned()),
            Self::Tags => {
                serde_json::to_string(&record.tags).ok().filter(|_| !record.tags.is_empty())
            }
            Self::Description => record.description.clone(),
        }
    }

    pub(super) fn set(self, record: &mut Record, value: Option<&str>) {
        let (text, moment) = (value.map(String::from), value.and_then(|text| text.parse().ok()));
        match self {
            Self::Title => record.title = text.unwrap_or_default(),
            Self::StartsAt => record.starts_at = moment.unwrap_or(record.starts_at),
            Self::EndsAt => record.ends_at = moment,
            // The address was that of the place which the sites gave.
            Self::Place => (record.place, record.address, record.coordinates) = (text, None, None),
            Self::Url => record.url = text,
            Self::Price => record.price = text,
            Self::Note => record.note = text,
            Self::Status => record.status = value.and_then(Status::named).unwrap_or_default(),
            Self::Tags => record.tags = tags_in(value),
            Self::Description => record.description = text,
        }
    }

    /// A value as a person would type it.
    pub fn written(self, value: Option<&str>) -> String {
        match (self, value.and_then(|text| text.parse().ok())) {
            (Self::StartsAt | Self::EndsAt, Some(Moment::At(local, _))) => {
                local.strftime("%F %R").to_string()
            }
            (Self::Tags, _) => tags_in(value).join(", "),
            _ => value.unwrap_or_default().to_owned(),
        }
    }

    /// Whether a value says something that the old one did not. A redesign may lose a field or a
    /// time, or change case and punctuation, and none of that is news.
    pub fn is_news(self, old: Option<&str>, new: Option<&str>) -> bool {
        let Some((old, new)) = old.zip(new) else { return new.is_some() };
        match self {
            Self::Title | Self::Place | Self::Description => folded(old) != folded(new),
            Self::StartsAt | Self::EndsAt => match (old.parse::<Moment>(), new.parse()) {
                (Ok(old), Ok(Moment::Day(day))) => old.date() != day,
                (Ok(old), Ok(new)) => old.instant() != new.instant(),
                _ => old != new,
            },
            Self::Url | Self::Price | Self::Status | Self::Note | Self::Tags => old != new,
        }
    }
}

impl fmt::Display for EventField {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.serialize(f)
    }
}

fn tags_in(value: Option<&str>) -> Vec<String> {
    value.and_then(|json| serde_json::from_str(json).ok()).unwrap_or_default()
}
