//! What the webhook has yet to be told. An alert is committed with its crawl, so none is lost.

use rusqlite::Connection;
use serde_json::Value;

use super::columns::Json;

/// For each site, while the webhook is down.
const ALERTS_KEPT: u32 = 10;

pub fn add(connection: &Connection, site: &str, body: &Value) -> rusqlite::Result<()> {
    connection.execute("INSERT INTO alerts (site, body) VALUES (?, ?)", (site, Json(body)))?;
    let sql = "DELETE FROM alerts WHERE id IN
        (SELECT id FROM alerts WHERE site = ? ORDER BY id DESC LIMIT -1 OFFSET ?)";
    connection.execute(sql, (site, ALERTS_KEPT)).map(drop)
}

/// The oldest first.
pub fn waiting(connection: &Connection, site: &str) -> rusqlite::Result<Vec<(i64, Value)>> {
    connection
        .prepare_cached("SELECT id, body FROM alerts WHERE site = ? ORDER BY id")?
        .query_map([site], |row| Ok((row.get(0)?, row.get::<_, Json<_>>(1)?.0)))?
        .collect()
}

pub fn remove(connection: &Connection, id: i64) -> rusqlite::Result<()> {
    connection.execute("DELETE FROM alerts WHERE id = ?", [id]).map(drop)
}
