//! What each site says of each event.

use jiff::{Timestamp, civil::Date};
use rusqlite::{Connection, OptionalExtension, Row, ToSql};
use xxhash_rust::xxh3::xxh3_64;

use super::columns::{Instant, Json, coordinates};
use crate::{
    drift::{Sighting, SightingChanges},
    event::{Coordinates, Record, Status},
    when::Moment,
};

/// A query for what [`record`] reads, and then for more.
macro_rules! select {
    ($rest:literal) => {
        concat!(
            "SELECT title, starts_at, ends_at, place, url, description, image, price, status, tags,
                extra, source_id, note, links, address, latitude, longitude, is_doors, listing_url, ",
            $rest
        )
    };
}
pub(super) use select;

pub(super) const RECORD_COLUMNS: usize = 19;

pub(super) fn record(row: &Row) -> rusqlite::Result<Record> {
    Ok(Record {
        ends_at: row.get(2)?,
        place: row.get(3)?,
        url: row.get(4)?,
        description: row.get(5)?,
        image: row.get(6)?,
        price: row.get(7)?,
        status: row.get(8)?,
        tags: row.get::<_, Option<Json<_>>>(9)?.map(|json| json.0).unwrap_or_default(),
        extra: row.get::<_, Option<Json<_>>>(10)?.map(|json| json.0).unwrap_or_default(),
        source_id: row.get(11)?,
        note: row.get(12)?,
        links: row.get::<_, Option<Json<_>>>(13)?.map(|json| json.0).unwrap_or_default(),
        address: row.get(14)?,
        coordinates: coordinates(row, 15)?,
        is_doors: row.get(17)?,
        listing_url: row.get(18)?,
        ..Record::new(row.get::<_, String>(0)?, row.get(1)?)
    })
}

fn from_row(row: &Row) -> rusqlite::Result<(i64, Record)> {
    Ok((row.get(RECORD_COLUMNS)?, record(row)?))
}

/// Some of a site's sightings. The records lie together, since a page's reader needs only them.
#[derive(Default)]
pub struct SiteSightings {
    pub ids: Vec<i64>,
    pub records: Vec<Record>,
}

impl SiteSightings {
    pub fn sightings(&self, listed: bool) -> impl Iterator<Item = Sighting<'_>> {
        self.ids.iter().zip(&self.records).map(move |(&id, record)| Sighting { id, record, listed })
    }
}

impl FromIterator<(i64, Record)> for SiteSightings {
    fn from_iter<I: IntoIterator<Item = (i64, Record)>>(rows: I) -> Self {
        let (ids, records) = rows.into_iter().unzip();
        Self { ids, records }
    }
}

/// The sightings of the site's last accepted crawl, by start.
pub fn listed(connection: &Connection, site: &str) -> rusqlite::Result<SiteSightings> {
    let sql = select!("id FROM sightings WHERE site = ? AND listed = 1 ORDER BY starts_at, id");
    connection.prepare_cached(sql)?.query_map([site], from_row)?.collect()
}

pub fn unlisted_from(
    connection: &Connection,
    site: &str,
    day: Date,
) -> rusqlite::Result<SiteSightings> {
    let sql = select!(
        "id FROM sightings WHERE site = ? AND listed = 0 AND starts_at >= ? ORDER BY starts_at, id"
    );
    connection.prepare_cached(sql)?.query_map((site, Moment::Day(day)), from_row)?.collect()
}

pub fn ids_of(connection: &Connection, site: &str) -> rusqlite::Result<Vec<i64>> {
    let sql = "SELECT id FROM sightings WHERE site = ?";
    connection.prepare_cached(sql)?.query_map([site], |row| row.get(0))?.collect()
}

/// Carries out a plan, and gives the ids of the sightings that need merging.
pub fn apply(
    connection: &Connection,
    site: &str,
    plan: &SightingChanges,
    last_confirmed: Option<Timestamp>,
    now: Timestamp,
) -> rusqlite::Result<Vec<i64>> {
    let mut changed = Vec::new();
    for record in &plan.added {
        changed.push(insert(connection, site, record, now)?);
    }
    if last_confirmed.is_none() && !changed.is_empty() {
        end_first_crawl(connection, site)?;
    }
    for (id, record) in &plan.edited {
        update(connection, *id, record)?;
        changed.push(*id);
    }
    for (id, withdraw_at) in &plan.missing {
        let sql = "UPDATE sightings SET listed = 0, withdraw_at = ?,
            last_seen_at = max(first_seen_at, coalesce(?, '')) WHERE id = ?";
        let values = (withdraw_at.map(Instant), last_confirmed.map(Instant), id);
        connection.prepare_cached(sql)?.execute(values)?;
    }
    for (id, withdraw_at) in &plan.still_missing {
        let sql = "UPDATE sightings SET withdraw_at = ? WHERE id = ? AND withdraw_at IS NULL";
        connection.prepare_cached(sql)?.execute((Instant(*withdraw_at), id))?;
    }
    Ok(changed)
}

/// Notes that all the site's sightings so far came with its first crawl or import.
pub fn end_first_crawl(connection: &Connection, site: &str) -> rusqlite::Result<()> {
    let sql = "UPDATE sites SET first_crawl_end = (SELECT coalesce(max(id), 0) FROM sightings)
        WHERE name = ?";
    connection.prepare_cached(sql)?.execute([site]).map(drop)
}

/// The sightings that have been missing for long enough to be withdrawn.
pub fn due(connection: &Connection, site: &str, now: Timestamp) -> rusqlite::Result<Vec<i64>> {
    connection
        .prepare_cached("SELECT id FROM sightings WHERE site = ? AND withdraw_at <= ?")?
        .query_map((site, Instant(now)), |row| row.get(0))?
        .collect()
}

/// Withdraws those of the sightings that have not come back, and gives their ids.
pub fn withdraw(connection: &Connection, due: Vec<i64>) -> rusqlite::Result<Vec<i64>> {
    let sql = "UPDATE sightings SET status = ?, withdraw_at = NULL
        WHERE id = ? AND withdraw_at IS NOT NULL";
    let mut withdrawn = Vec::new();
    for id in due {
        if connection.prepare_cached(sql)?.execute((Status::Withdrawn, id))? > 0 {
            withdrawn.push(id);
        }
    }
    Ok(withdrawn)
}

/// Stores a record under its site and `source_id`, and gives its id if anything changed.
pub fn upsert(
    connection: &Connection,
    site: &str,
    record: &Record,
    now: Timestamp,
) -> rusqlite::Result<Option<i64>> {
    let source_id = source_id_of(record);
    let stored = connection
        .prepare_cached(select!(
            "id FROM sightings WHERE site = ?1 AND source_id = ?2 ORDER BY id DESC LIMIT 1"
        ))?
        .query_row((site, &source_id), from_row)
        .optional()?;
    let record = Record { source_id: Some(source_id), year_inferred: false, ..record.clone() };
    match stored {
        None => insert(connection, site, &record, now).map(Some),
        Some((_, stored)) if stored == record => Ok(None),
        Some((id, _)) => update(connection, id, &record).map(|()| Some(id)),
    }
}

fn source_id_of(record: &Record) -> String {
    record.source_id.clone().unwrap_or_else(|| {
        let place = record.place.as_deref().unwrap_or("");
        let key = format!("{}\0{}\0{place}", record.title, record.starts_at);
        format!("{:016x}", xxh3_64(key.as_bytes()))
    })
}

fn insert(
    connection: &Connection,
    site: &str,
    record: &Record,
    now: Timestamp,
) -> rusqlite::Result<i64> {
    let sql = "INSERT INTO sightings (title, starts_at, ends_at, place, url, description, image,
            price, status, tags, extra, note, links, address, latitude, longitude, is_doors,
            listing_url, source_id, site, first_seen_at, listed)
        VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, 1)";
    execute_with(connection, sql, record, &[&source_id_of(record), &site, &Instant(now)])?;
    Ok(connection.last_insert_rowid())
}

fn update(connection: &Connection, id: i64, record: &Record) -> rusqlite::Result<()> {
    let sql = "UPDATE sightings SET title = ?, starts_at = ?, ends_at = ?, place = ?, url = ?,
            description = ?, image = ?, price = ?, status = ?, tags = ?, extra = ?, note = ?,
            links = ?, address = ?, latitude = ?, longitude = ?, is_doors = ?, listing_url = ?,
            source_id = coalesce(?, source_id), listed = 1, last_seen_at = NULL, withdraw_at = NULL
        WHERE id = ?";
    execute_with(connection, sql, record, &[&record.source_id, &id])
}

/// Runs a statement whose parameters are a record's fields, and then `more`.
fn execute_with(
    connection: &Connection,
    sql: &str,
    record: &Record,
    more: &[&dyn ToSql],
) -> rusqlite::Result<()> {
    let tags = (!record.tags.is_empty()).then_some(Json(&record.tags));
    let extra = (!record.extra.is_empty()).then_some(Json(&record.extra));
    let links = (!record.links.is_empty()).then_some(Json(&record.links));
    let fields: [&dyn ToSql; 18] = [
        &record.title,
        &record.starts_at,
        &record.ends_at,
        &record.place,
        &record.url,
        &record.description,
        &record.image,
        &record.price,
        &record.status,
        &tags,
        &extra,
        &record.note,
        &links,
        &record.address,
        &record.coordinates.map(Coordinates::latitude),
        &record.coordinates.map(Coordinates::longitude),
        &record.is_doors,
        &record.listing_url,
    ];
    let parameters = rusqlite::params_from_iter(fields.iter().chain(more));
    connection.prepare_cached(sql)?.execute(parameters).map(drop)
}
