//! All that the operator has decided and edited about some sightings, kept so as to undo a step.

use jiff::Timestamp;
use rusqlite::{Connection, Result, Row, Transaction, params_from_iter, types::Value};

use super::{edits, execute, ids, merge_changed};
use crate::{merge::Options, store::columns::Json};

/// Each table, with the columns that are kept.
const TABLES: [(&str, &str); 2] = [
    ("merge_decisions", "sighting_id, together, apart, hidden"),
    ("edits", "sighting_id, field, value, edited_at, overtaken, said"),
];
const CONCERNED: &str = "WHERE sighting_id IN (SELECT value FROM json_each(?))";

#[derive(Clone, Debug, PartialEq)]
pub struct Snapshot {
    sightings: Vec<i64>,
    rows: [Vec<Vec<Value>>; TABLES.len()],
}

impl Snapshot {
    /// The sightings that a step on some events can touch: their own, and those kept apart from them.
    pub fn reach(connection: &Connection, events: &[i64]) -> Result<Vec<i64>> {
        let sql = "WITH own AS (SELECT id FROM sightings
                WHERE event_id IN (SELECT value FROM json_each(?)))
            SELECT id FROM own UNION SELECT value FROM merge_decisions, json_each(apart)
                WHERE sighting_id IN own";
        ids(connection, sql, [Json(events)])
    }

    pub fn take(connection: &Connection, sightings: &[i64]) -> Result<Self> {
        let mut rows: [Vec<_>; _] = Default::default();
        for ((table, columns), rows) in TABLES.iter().zip(&mut rows) {
            let sql = format!("SELECT {columns} FROM {table} {CONCERNED} ORDER BY rowid");
            let mut query = connection.prepare(&sql)?;
            let width = query.column_count();
            let read = |row: &Row| (0..width).map(|column| row.get(column)).collect();
            *rows = query.query_map([Json(sightings)], read)?.collect::<Result<_>>()?;
        }
        Ok(Self { sightings: sightings.to_vec(), rows })
    }

    pub fn is_current(&self, connection: &Connection) -> Result<bool> {
        Ok(*self == Self::take(connection, &self.sightings)?)
    }

    pub fn restore(
        &self,
        transaction: &Transaction,
        options: &Options,
        now: Timestamp,
    ) -> Result<()> {
        for ((table, columns), rows) in TABLES.iter().zip(&self.rows) {
            let sql = format!("DELETE FROM {table} {CONCERNED}");
            execute(transaction, &sql, [Json(&self.sightings)])?;
            for row in rows {
                let places = vec!["?"; row.len()].join(", ");
                let sql = format!("INSERT INTO {table} ({columns}) VALUES ({places})");
                execute(transaction, &sql, params_from_iter(row))?;
            }
        }
        merge_changed(transaction, &self.sightings, options, now)?;
        edits::erase_mistakes(transaction, &self.sightings)
    }
}
