//! What a source says of an event.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::when::Moment;

/// One occurrence, as one source gives it. Stored, it becomes a sighting.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Record {
    /// The source's own key for the occurrence, where it has one.
    pub source_id: Option<String>,
    pub title: String,
    pub starts_at: Moment,
    /// A date here is the last day, inclusive.
    pub ends_at: Option<Moment>,
    pub place: Option<String>,
    pub url: Option<String>,
    pub description: Option<String>,
    pub image: Option<String>,
    pub price: Option<String>,
    pub status: Status,
    /// A remark that is no status, such as "Sold out".
    #[serde(default)]
    pub note: Option<String>,
    /// Further links, such as an agenda or tickets.
    #[serde(default)]
    pub links: Vec<Link>,
    pub tags: Vec<String>,
    /// Terms of a site's rules that are no field of an event.
    pub extra: BTreeMap<String, String>,
    /// The source states no year, so it was inferred from the day of reading.
    #[serde(skip)]
    pub year_inferred: bool,
}

impl Record {
    pub fn new(title: impl Into<String>, starts_at: Moment) -> Self {
        Self {
            source_id: None,
            title: title.into(),
            starts_at,
            ends_at: None,
            place: None,
            url: None,
            description: None,
            image: None,
            price: None,
            status: Status::Scheduled,
            note: None,
            links: Vec::new(),
            tags: Vec::new(),
            extra: BTreeMap::new(),
            year_inferred: false,
        }
    }

    /// Takes from another account of the event what this one does not say, apart from its times.
    pub fn fill_from(&mut self, other: Self) {
        if self.status == Status::Scheduled {
            self.status = other.status;
        }
        for (own, other) in [
            (&mut self.place, other.place),
            (&mut self.url, other.url),
            (&mut self.description, other.description),
            (&mut self.image, other.image),
            (&mut self.price, other.price),
            (&mut self.note, other.note),
        ] {
            *own = own.take().or(other);
        }
        if self.links.is_empty() {
            self.links = other.links;
        }
    }

    /// The fields that tell one entry of a source from another.
    pub fn essence(&self) -> (Moment, &str, Option<&str>, Option<&str>) {
        (self.starts_at, &self.title, self.place.as_deref(), self.url.as_deref())
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Link {
    pub label: String,
    pub url: String,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Status {
    #[default]
    Scheduled,
    Cancelled,
    Postponed,
    /// Taken off every site that listed it while still in the future.
    Withdrawn,
}

impl Status {
    pub const ALL: [Self; 4] = [Self::Scheduled, Self::Cancelled, Self::Postponed, Self::Withdrawn];

    pub fn name(self) -> &'static str {
        match self {
            Self::Scheduled => "scheduled",
            Self::Cancelled => "cancelled",
            Self::Postponed => "postponed",
            Self::Withdrawn => "withdrawn",
        }
    }

    pub fn named(name: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|status| status.name().eq_ignore_ascii_case(name))
    }
}
