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
    /// The source gives only the time at which the doors open, so another's start is better.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub is_doors: bool,
    pub place: Option<String>,
    /// The venue's postal address, where the source gives it as a field of its own.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub address: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub coordinates: Option<Coordinates>,
    pub url: Option<String>,
    /// The page that lists it, for a reader to go to where there is no `url`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub listing_url: Option<String>,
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
            is_doors: false,
            place: None,
            address: None,
            coordinates: None,
            url: None,
            listing_url: None,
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

    /// Takes from another record of the event what this one does not say, apart from its times.
    pub fn fill_from(&mut self, other: Self) {
        if self.status == Status::Scheduled {
            self.status = other.status;
        }
        for (own, other) in [
            (&mut self.place, other.place),
            (&mut self.address, other.address),
            (&mut self.url, other.url),
            (&mut self.description, other.description),
            (&mut self.image, other.image),
            (&mut self.price, other.price),
            (&mut self.note, other.note),
        ] {
            *own = own.take().or(other);
        }
        self.coordinates = self.coordinates.or(other.coordinates);
        if self.links.is_empty() {
            self.links = other.links;
        }
    }

    /// Rewrites the link, the image and each further link, and drops those that `keep` refuses.
    pub fn keep_links(&mut self, keep: impl Fn(String) -> Option<String>) {
        for link in [&mut self.url, &mut self.image] {
            *link = link.take().and_then(&keep);
        }
        let kept = |Link { label, url }| Some(Link { label, url: keep(url)? });
        self.links = std::mem::take(&mut self.links).into_iter().filter_map(kept).collect();
    }

    /// The fields that tell one record of a source from another.
    pub fn essence(&self) -> (Moment, &str, Option<&str>, Option<&str>) {
        (self.starts_at, &self.title, self.place.as_deref(), self.url.as_deref())
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Link {
    #[serde(default)]
    pub label: String,
    pub url: String,
}

/// A point on the earth. It is kept in millionths of a degree, so that it reads back the same.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(try_from = "Degrees", into = "Degrees")]
pub struct Coordinates([i32; 2]);

#[derive(Serialize, Deserialize)]
struct Degrees {
    latitude: f64,
    longitude: f64,
}

impl Coordinates {
    /// None for numbers out of range, and for 0, 0, which sources write when they do not know.
    pub fn new(latitude: f64, longitude: f64) -> Option<Self> {
        let millionths = [latitude, longitude].map(|degrees| (degrees * 1e6).round() as i32);
        let is_on_earth = latitude.abs() <= 90.0 && longitude.abs() <= 180.0;
        (is_on_earth && millionths != [0, 0]).then_some(Self(millionths))
    }

    pub fn latitude(self) -> f64 {
        f64::from(self.0[0]) / 1e6
    }

    pub fn longitude(self) -> f64 {
        f64::from(self.0[1]) / 1e6
    }

    /// The distance over the earth's surface, by the haversine formula.
    pub fn km_to(self, other: Self) -> f64 {
        const EARTH_RADIUS_KM: f64 = 6371.0;
        let [here, there] = [self, other].map(|point| point.latitude().to_radians());
        let across = (other.longitude() - self.longitude()).to_radians();
        let haversine = |angle: f64| (angle / 2.0).sin().powi(2);
        let sum = haversine(there - here) + here.cos() * there.cos() * haversine(across);
        2.0 * EARTH_RADIUS_KM * sum.sqrt().min(1.0).asin()
    }
}

impl TryFrom<Degrees> for Coordinates {
    type Error = &'static str;

    fn try_from(Degrees { latitude, longitude }: Degrees) -> Result<Self, Self::Error> {
        Self::new(latitude, longitude).ok_or("these are no coordinates")
    }
}

impl From<Coordinates> for Degrees {
    fn from(point: Coordinates) -> Self {
        Self { latitude: point.latitude(), longitude: point.longitude() }
    }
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

    /// In any case, and in American spelling too.
    pub fn named(name: &str) -> Option<Self> {
        let status = Self::ALL.into_iter().find(|status| status.name().eq_ignore_ascii_case(name));
        status.or_else(|| name.eq_ignore_ascii_case("canceled").then_some(Self::Cancelled))
    }
}
