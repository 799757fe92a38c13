//! An event as it is published.

use jiff::{
    Timestamp,
    civil::{Date, Time, time},
    tz::TimeZone,
};
use rusqlite::{Connection, OptionalExtension, Result, Row};
use serde::Serialize;

use super::{VenueRow, venue};
use crate::{
    edit::EventField,
    event::{Link, Status},
    filter::Days,
    store::columns::{Instant, Json, VariantName},
    when::Moment,
};

pub(super) const COLUMNS: &str = "id, title, starts_at, ends_at, place, url, description, image,
    price, status, tags, timezone, first_day, last_day, starts_unix, sequence, created_at,
    updated_at, note, links, venue_id";
pub(super) const VENUE_COLUMN: usize = 20;

#[derive(Clone, Debug, Serialize)]
pub struct Event {
    pub id: i64,
    pub title: String,
    pub starts_at: Moment,
    pub ends_at: Option<Moment>,
    pub place: Option<String>,
    pub url: Option<String>,
    pub description: Option<String>,
    pub image: Option<String>,
    pub price: Option<String>,
    pub status: Status,
    pub tags: Vec<String>,
    pub timezone: String,
    pub first_day: Date,
    pub last_day: Date,
    pub starts_unix: i64,
    pub sequence: i64,
    pub created_at: Timestamp,
    pub updated_at: Timestamp,
    pub note: Option<String>,
    pub links: Vec<Link>,
    pub venue_id: Option<i64>,
    pub venue: Option<VenueRow>,
    /// A page that lists it, where it has no `url`.
    pub listing_url: Option<String>,
    /// When a site last listed it.
    pub confirmed_at: Option<Timestamp>,
    pub sources: Vec<EventSource>,
}

/// What one site says of an event.
#[derive(Clone, Debug, Serialize)]
pub struct EventSource {
    pub site: String,
    /// What readers see the site called.
    pub site_name: String,
    pub title: String,
    pub starts_at: Moment,
    pub place: Option<String>,
    pub url: Option<String>,
    pub listing_url: Option<String>,
    pub status: Status,
    pub listed: bool,
    pub confirmed_at: Option<Timestamp>,
}

impl Event {
    /// From [`COLUMNS`], without its sources and venue.
    pub(super) fn from_row(row: &Row) -> Result<Self> {
        Ok(Self {
            id: row.get(0)?,
            title: row.get(1)?,
            starts_at: row.get(2)?,
            ends_at: row.get(3)?,
            place: row.get(4)?,
            url: row.get(5)?,
            description: row.get(6)?,
            image: row.get(7)?,
            price: row.get(8)?,
            status: row.get(9)?,
            tags: row.get::<_, Option<Json<_>>>(10)?.map(|tags| tags.0).unwrap_or_default(),
            timezone: row.get(11)?,
            first_day: row.get::<_, Moment>(12)?.date(),
            last_day: row.get::<_, Moment>(13)?.date(),
            starts_unix: row.get(14)?,
            sequence: row.get(15)?,
            created_at: row.get::<_, Instant>(16)?.0,
            updated_at: row.get::<_, Instant>(17)?.0,
            note: row.get(18)?,
            links: row.get::<_, Option<Json<_>>>(19)?.map(|links| links.0).unwrap_or_default(),
            venue_id: row.get(VENUE_COLUMN)?,
            venue: None,
            listing_url: None,
            confirmed_at: None,
            sources: Vec::new(),
        })
    }

    pub(super) fn with_sources(mut self, connection: &Connection) -> Result<Self> {
        let mut query = connection.prepare_cached(
            "SELECT site, coalesce(display_name, site), title, starts_at, place, url, listing_url,
                status, listed, iif(listed, confirmed_at, last_seen_at)
             FROM sightings JOIN sites ON name = site WHERE event_id = ?",
        )?;
        let sources = query.query_map([self.id], |row| {
            let (site, site_name, title, starts_at, place, url, listing_url, status, listed, at) =
                row.try_into()?;
            let confirmed_at = Option::map(at, |Instant(at)| at);
            Ok(EventSource {
                site,
                site_name,
                title,
                starts_at,
                place,
                url,
                listing_url,
                status,
                listed,
                confirmed_at,
            })
        })?;
        self.sources = sources.collect::<Result<_>>()?;
        self.venue = self.venue_id.map(|id| venue(connection, id)).transpose()?.flatten();
        let listing =
            self.sources.iter().filter(|it| it.listing_url.is_some() && self.url.is_none());
        self.listing_url =
            listing.min_by_key(|it| !it.listed).and_then(|it| it.listing_url.clone());
        correct_sources(connection, &mut self)?;
        self.confirmed_at = self.sources.iter().filter_map(|source| source.confirmed_at).max();
        Ok(self)
    }

    /// What a search looks in, the likeliest first.
    pub(super) fn texts(&self) -> impl Iterator<Item = &str> + Clone {
        let texts = [&self.title].into_iter().chain(&self.place).chain(&self.tags);
        texts.chain(&self.description).map(String::as_str)
    }

    pub fn days(&self) -> Days {
        Days { first: self.first_day, last: self.last_day }
    }

    /// Whether it goes on for more than one day or one night.
    pub fn is_long(&self) -> bool {
        let end = self.ends_at.and_then(Moment::instant);
        let length =
            self.starts_at.instant().zip(end).map(|(start, end)| start.duration_until(end));
        self.last_day > self.first_day && length.is_none_or(|length| length.as_hours() >= 20)
    }

    /// Many calendars write a whole day as from midnight to midnight, or to a minute before.
    pub fn is_all_day(&self) -> bool {
        let end = self.ends_at.filter(|&end| end != self.starts_at).and_then(Moment::time);
        self.starts_at.time() == Some(Time::MIN)
            && end.is_some_and(|end| end == Time::MIN || end >= time(23, 59, 0, 0))
    }

    /// The times of day at which it starts and ends.
    pub fn times(&self) -> [Option<Time>; 2] {
        let times = [self.starts_at.time(), self.ends_at.and_then(Moment::time)];
        times.map(|time| time.filter(|_| !self.is_all_day()))
    }

    /// Its place, or else the venue of the site that lists it.
    pub fn whereabouts(&self) -> Option<&str> {
        self.place.as_deref().or(self.venue.as_ref().map(|venue| venue.name.as_str()))
    }

    pub fn zone(&self) -> TimeZone {
        crate::zones::get(&self.timezone).unwrap_or(TimeZone::UTC)
    }

    /// The sites that it was seen on, each once.
    pub fn sites(&self) -> Vec<&str> {
        let mut sites: Vec<_> = self.sources.iter().map(|source| source.site.as_str()).collect();
        sites.sort_unstable();
        sites.dedup();
        sites
    }
}

/// Readers are shown what each site says of an event, but not the mistakes that were corrected.
fn correct_sources(connection: &Connection, event: &mut Event) -> Result<()> {
    let sql = "SELECT field FROM sightings JOIN edits ON sighting_id = sightings.id
        WHERE event_id = ? AND NOT overtaken";
    for field in connection.prepare_cached(sql)?.query_map([event.id], |row| row.get(0))? {
        let VariantName(field) = field?;
        for source in &mut event.sources {
            match field {
                EventField::Title => source.title.clone_from(&event.title),
                EventField::StartsAt => source.starts_at = event.starts_at,
                EventField::Place => source.place.clone_from(&event.place),
                EventField::Url => source.url.clone_from(&event.url),
                _ => {}
            }
        }
    }
    Ok(())
}

pub fn event(connection: &Connection, id: i64) -> Result<Option<Event>> {
    without_sources(connection, id)?.map(|event| event.with_sources(connection)).transpose()
}

pub(super) fn without_sources(connection: &Connection, id: i64) -> Result<Option<Event>> {
    let sql = format!("SELECT {COLUMNS} FROM events WHERE id = ?");
    connection.prepare_cached(&sql)?.query_row([id], Event::from_row).optional()
}
