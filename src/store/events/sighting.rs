//! A sighting as the merge needs it, with its site's settings and the operator's decisions.

use rusqlite::{Connection, OptionalExtension, Result, Row};

use crate::{
    event::Record,
    merge::{Decisions, Sighting},
    store::columns::Json,
};

/// A sighting, and the event that it is in.
pub fn load(connection: &Connection, id: i64) -> Result<Option<(Sighting, Option<i64>)>> {
    let sql =
        "SELECT title, starts_at, ends_at, place, url, description, image, price, status, tags,
            source_id, site, priority, timezone, together, apart, hidden, event_id
        FROM sightings JOIN sites ON name = site LEFT JOIN merge_decisions ON sighting_id = id
        WHERE id = ?";
    let read = |row: &Row| Ok((from_row(id, row)?, row.get(17)?));
    connection.prepare_cached(sql)?.query_row([id], read).optional()
}

fn from_row(id: i64, row: &Row) -> Result<Sighting> {
    let record = Record {
        ends_at: row.get(2)?,
        place: row.get(3)?,
        url: row.get(4)?,
        description: row.get(5)?,
        image: row.get(6)?,
        price: row.get(7)?,
        status: row.get(8)?,
        tags: row.get::<_, Option<Json<_>>>(9)?.map(|json| json.0).unwrap_or_default(),
        source_id: row.get(10)?,
        ..Record::new(row.get::<_, String>(0)?, row.get(1)?)
    };
    let decisions = match row.get::<_, Option<Json<_>>>(15)? {
        Some(Json(apart)) => Decisions { together: row.get(14)?, apart, hidden: row.get(16)? },
        None => Decisions::default(),
    };
    let (site, priority, zone) = (row.get(11)?, row.get(12)?, row.get(13)?);
    Ok(Sighting { id, site, priority, zone, record, decisions })
}

pub fn of_event(connection: &Connection, event: i64) -> Result<Vec<Sighting>> {
    let ids = super::ids(connection, "SELECT id FROM sightings WHERE event_id = ?", [event])?;
    let loaded = ids.into_iter().filter_map(|id| load(connection, id).transpose());
    loaded.map(|loaded| Ok(loaded?.0)).collect()
}
