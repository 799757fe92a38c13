//! A sighting as the merge needs it, with its site's settings and the operator's decisions.

use rusqlite::{Connection, OptionalExtension, Result, Row};

use super::{execute, ids};
use crate::{
    merge::{Decisions, Sighting},
    store::{
        columns::Json,
        sightings::{RECORD_COLUMNS, record, select},
    },
};

/// A sighting, and the event that it is in.
pub fn load(connection: &Connection, id: i64) -> Result<Option<(Sighting, Option<i64>)>> {
    let sql = select!(
        "event_id, site, priority, timezone, together, apart, hidden
        FROM sightings JOIN sites ON name = site LEFT JOIN merge_decisions ON sighting_id = id
        WHERE id = ?"
    );
    let read = |row: &Row| {
        let [event, site, priority, zone, together, apart, hidden] =
            std::array::from_fn(|n| RECORD_COLUMNS + n);
        let decisions = match row.get::<_, Option<Json<_>>>(apart)? {
            Some(Json(apart)) => {
                Decisions { together: row.get(together)?, apart, hidden: row.get(hidden)? }
            }
            None => Decisions::default(),
        };
        let (site, priority, zone) = (row.get(site)?, row.get(priority)?, row.get(zone)?);
        Ok((
            Sighting { id, site, priority, zone, record: record(row)?, decisions },
            row.get(event)?,
        ))
    };
    connection.prepare_cached(sql)?.query_row([id], read).optional()
}

pub fn ids_in(connection: &Connection, event: i64) -> Result<Vec<i64>> {
    ids(connection, "SELECT id FROM sightings WHERE event_id = ?", [event])
}

pub fn assign(connection: &Connection, id: i64, event: i64) -> Result<()> {
    execute(connection, "UPDATE sightings SET event_id = ? WHERE id = ?", [event, id])
}
