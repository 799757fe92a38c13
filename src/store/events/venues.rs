//! Keeps `venues`, and finds the one that each event is at.
//!
//! Nearly every place has been seen before, so it is looked up by its spelling and not read again.

use rusqlite::{Connection, OptionalExtension, Result, Row};
use rustc_hash::{FxHashMap, FxHashSet};

use super::{execute, ids};
use crate::{
    event::Coordinates,
    merge::{self, Venue, VenueMention, VenueSaid, Venues, Whereabouts},
    store::columns::{Json, coordinates},
};

/// A chain may have a shop in every town, and a new spelling must not be compared with them all.
const MOST_NAMESAKES: usize = 1000;

/// An event's `venue_id` and `venue_stated`.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct At {
    pub venue: Option<i64>,
    pub is_stated: bool,
}

impl At {
    pub const UNSTATED: Self = Self { venue: None, is_stated: false };
}

pub struct Finder<'a> {
    connection: &'a Connection,
    listed: &'a Venues,
    by_spelling: FxHashMap<i64, At>,
    /// The sites that may have become, or ceased to be, a venue's own.
    sites: FxHashSet<String>,
    /// The venues known only by an address that has turned out to be another's, with that other.
    absorbed: FxHashMap<i64, i64>,
}

impl<'a> Finder<'a> {
    pub fn new(connection: &'a Connection, listed: &'a Venues) -> Self {
        let (by_spelling, sites, absorbed) = Default::default();
        Self { connection, listed, by_spelling, sites, absorbed }
    }

    /// The venue of the event that has these sightings.
    pub fn find(&mut self, whereabouts: &Whereabouts, sightings: &[i64]) -> Result<At> {
        let mut at = match whereabouts.spelling() {
            Some(spelling) => self.stated(spelling, whereabouts)?,
            None => At::UNSTATED,
        };
        let sql = "SELECT venue_id FROM sightings JOIN sites ON name = site
            WHERE id = ? AND venue_id IS NOT NULL";
        for &sighting in sightings.iter().filter(|_| !at.is_stated) {
            at.venue = at.venue.max(ids(self.connection, sql, [sighting])?.pop());
        }
        Ok(at)
    }

    fn stated(&mut self, spelling: i64, whereabouts: &Whereabouts) -> Result<At> {
        if let Some(&at) = self.by_spelling.get(&spelling) {
            return Ok(at);
        }
        let sql = "SELECT venue_id, venue_stated FROM venue_spellings WHERE spelling = ?";
        let read = |row: &Row| Ok(At { venue: row.get(0)?, is_stated: row.get(1)? });
        let at =
            match self.connection.prepare_cached(sql)?.query_row([spelling], read).optional()? {
                Some(at) => at,
                None => {
                    let at = match whereabouts.read(self.listed) {
                        VenueSaid::Nothing => At::UNSTATED,
                        VenueSaid::NoVenue => At { venue: None, is_stated: true },
                        VenueSaid::Venue(it) => {
                            At { venue: Some(self.enter(&it)?), is_stated: true }
                        }
                    };
                    let sql = "INSERT INTO venue_spellings VALUES (?, ?, ?)";
                    execute(self.connection, sql, (spelling, at.venue, at.is_stated))?;
                    at
                }
            };
        self.by_spelling.insert(spelling, at);
        Ok(at)
    }

    /// Gives a mention's venue, which is new if no known one fits.
    fn enter(&mut self, mention: &VenueMention) -> Result<i64> {
        let listed = mention.listed.and_then(|at| self.listed.listed.get(at));
        let known = match listed {
            Some((venue, _)) => self.filed_under(VenueMention::listed_key(&venue.name))?.pop(),
            None => self.fitting(mention)?,
        };
        let id = match known {
            Some(KnownVenue { id, mut venue, .. }) => {
                if venue.fill_from(&mention.venue) {
                    self.save(Some(id), &venue)?;
                }
                id
            }
            None => self.save(None, &mention.venue)?,
        };
        let neighbours = mention.address_key.map(|key| self.filed_under(key)).transpose()?;
        for other in neighbours.into_iter().flatten().filter(|_| mention.venue.has_name()) {
            let is_nameless = other.id != id && !other.is_listed && !other.venue.has_name();
            if is_nameless && mention.is_at(&other.venue, other.town, false) {
                self.absorbed.entry(other.id).or_insert(id);
            }
        }
        // What a listed venue is called is the user's to say, and to take back.
        let name_key = mention.name_key.filter(|_| listed.is_none());
        let mut keys = name_key.into_iter().chain(mention.address_key);
        keys.try_for_each(|key| self.file(key, id, mention.town)).map(|()| id)
    }

    fn fitting(&self, mention: &VenueMention) -> Result<Option<KnownVenue>> {
        for (key, is_name) in [(mention.name_key, true), (mention.address_key, false)] {
            let known = key.map(|key| self.filed_under(key)).transpose()?.unwrap_or_default();
            let fitting = known.into_iter().filter(|it| mention.is_at(&it.venue, it.town, is_name));
            if let Some(best) = fitting.min_by_key(|known| known.town != mention.likely_town) {
                return Ok(Some(best));
            }
        }
        Ok(None)
    }

    /// The oldest first.
    fn filed_under(&self, key: i64) -> Result<Vec<KnownVenue>> {
        let sql = "SELECT id, town, name, address, latitude, longitude, aliases IS NOT NULL
            FROM venue_keys JOIN venues ON id = venue_id WHERE key = ? ORDER BY venue_id";
        let read = |row: &Row| {
            let coordinates = coordinates(row, 4)?;
            let venue = Venue { name: row.get(2)?, address: row.get(3)?, coordinates };
            Ok(KnownVenue { id: row.get(0)?, town: row.get(1)?, venue, is_listed: row.get(6)? })
        };
        self.connection.prepare_cached(sql)?.query_map([key], read)?.take(MOST_NAMESAKES).collect()
    }

    fn file(&self, key: i64, id: i64, town: Option<i64>) -> Result<()> {
        let sql = "INSERT INTO venue_keys VALUES (?1, ?2, ?3)
            ON CONFLICT DO UPDATE SET town = ?3 WHERE town IS NULL AND ?3 IS NOT NULL";
        execute(self.connection, sql, (key, id, town))
    }

    fn save(&self, id: Option<i64>, venue: &Venue) -> Result<i64> {
        let sql = "INSERT INTO venues (id, name, address, latitude, longitude)
            VALUES (?1, ?2, ?3, ?4, ?5)
            ON CONFLICT DO UPDATE SET name = ?2, address = ?3, latitude = ?4, longitude = ?5";
        let [latitude, longitude] =
            [Coordinates::latitude, Coordinates::longitude].map(|it| venue.coordinates.map(it));
        execute(self.connection, sql, (id, &venue.name, &venue.address, latitude, longitude))?;
        Ok(id.unwrap_or_else(|| self.connection.last_insert_rowid()))
    }

    /// Forgets what each spelling meant, and gives each of the user's venues a row: the one that it
    /// had, or the one that sites knew it by.
    pub fn start_afresh(&mut self) -> Result<()> {
        self.by_spelling.clear();
        let sql = "DELETE FROM venue_spellings; UPDATE venues SET aliases = NULL";
        self.connection.execute_batch(sql)?;
        for (listed, aliases) in &self.listed.listed {
            let own_key = VenueMention::listed_key(&listed.name);
            let names = [&listed.name].into_iter().chain(aliases).chain(&listed.address);
            let mentions: Vec<_> = names.filter_map(|name| VenueMention::named(name)).collect();
            let mut known = self.filed_under(own_key)?;
            for key in mentions.iter().filter_map(|mention| mention.name_key) {
                known.extend(self.filed_under(key)?);
            }
            let (mut venue, known) = (listed.clone(), known.into_iter().find(|it| !it.is_listed));
            if let Some(known) = &known {
                venue.fill_from(&known.venue);
            }
            let id = self.save(known.map(|known| known.id), &venue)?;
            let sql = "UPDATE venues SET aliases = ? WHERE id = ?";
            execute(self.connection, sql, (Json(aliases), id))?;
            execute(self.connection, "DELETE FROM venue_keys WHERE key = ?", [own_key])?;
            let mut keys = mentions.iter().filter_map(|it| it.address_key).chain([own_key]);
            keys.try_for_each(|key| self.file(key, id, None))?;
        }
        Ok(())
    }

    pub fn note_site(&mut self, site: &str) {
        if !self.sites.contains(site) {
            self.sites.insert(site.to_owned());
        }
    }

    /// Does what is cheaper to do once for many events.
    pub fn finish(mut self) -> Result<()> {
        if !self.absorbed.is_empty() {
            for table in ["events", "sites", "venue_spellings"] {
                let sql = format!(
                    "UPDATE {table} SET venue_id = ?1 ->> ('$.' || venue_id)
                    WHERE venue_id IN (SELECT CAST(key AS INTEGER) FROM json_each(?1))"
                );
                self.connection.execute(&sql, [Json(&self.absorbed)])?;
            }
            delete_unused(self.connection)?;
        }
        self.review_sites()
    }

    /// Decides again which of the noted sites are a venue's own, and so where their other events are.
    fn review_sites(&mut self) -> Result<()> {
        let connection = self.connection;
        for site in self.sites.drain() {
            let sql = "SELECT iif(venue_stated, venue_id, NULL)
                FROM sightings CROSS JOIN events ON events.id = event_id
                WHERE site = ? AND listed = 1 ORDER BY sightings.starts_at DESC";
            let mut latest = connection.prepare_cached(sql)?;
            let stated = latest.query_map([&site], |row| row.get(0))?.take(merge::EVENTS_SAMPLED);
            let own = merge::own_venue(&stated.collect::<Result<Vec<_>>>()?);
            let sql = "UPDATE sites SET venue_id = ?2 WHERE name = ?1 AND venue_id IS NOT ?2";
            if connection.prepare_cached(sql)?.execute((&site, own))? > 0 {
                let sql = "UPDATE events SET venue_id = (SELECT max(sites.venue_id)
                        FROM sightings JOIN sites ON name = site WHERE event_id = events.id)
                    WHERE NOT venue_stated
                        AND id IN (SELECT event_id FROM sightings WHERE site = ?)";
                execute(connection, sql, [&site])?;
            }
        }
        Ok(())
    }
}

struct KnownVenue {
    id: i64,
    venue: Venue,
    town: Option<i64>,
    is_listed: bool,
}

/// Deletes the venues that no event is at, unless the user lists them.
pub fn delete_unused(connection: &Connection) -> Result<()> {
    connection.execute_batch(
        "DELETE FROM venues WHERE aliases IS NULL
            AND id NOT IN (SELECT venue_id FROM events WHERE venue_id IS NOT NULL);
        DELETE FROM venue_keys WHERE venue_id NOT IN (SELECT id FROM venues);
        DELETE FROM venue_spellings WHERE venue_id NOT IN (SELECT id FROM venues);
        UPDATE sites SET venue_id = NULL WHERE venue_id NOT IN (SELECT id FROM venues);",
    )
}
