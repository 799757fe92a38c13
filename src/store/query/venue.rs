//! Venues as they are published, and which of them a filter means.

use rusqlite::{Connection, OptionalExtension, Result, Row};
use serde::Serialize;

use crate::{
    event::Coordinates,
    filter::{Point, Radius, text::Query},
    folding::folded,
    store::columns::{Json, coordinates},
};

/// One degree of latitude is no shorter than this.
const KM_A_DEGREE: f64 = 110.0;

#[derive(Clone, Debug, Serialize)]
pub struct VenueRow {
    pub id: i64,
    pub name: String,
    pub address: Option<String>,
    pub latitude: Option<f64>,
    pub longitude: Option<f64>,
    /// hedgerow.toml lists it.
    #[serde(skip)]
    pub is_listed: bool,
}

impl VenueRow {
    pub fn coordinates(&self) -> Option<Coordinates> {
        Coordinates::new(self.latitude?, self.longitude?)
    }

    /// The address, unless that only repeats the name.
    pub fn further_address(&self) -> Option<&str> {
        self.address.as_deref().filter(|address| **address != self.name)
    }
}

pub fn venue(connection: &Connection, id: i64) -> Result<Option<VenueRow>> {
    let sql =
        "SELECT name, address, latitude, longitude, aliases NOT NULL FROM venues WHERE id = ?";
    let read = |row: &Row| {
        let (name, address, latitude, longitude, is_listed) = row.try_into()?;
        Ok(VenueRow { id, name, address, latitude, longitude, is_listed })
    };
    connection.prepare_cached(sql)?.query_row([id], read).optional()
}

/// The venue with this id, or those with this name or alias, or else those that have its words.
pub fn named(connection: &Connection, name: &str) -> Result<Vec<i64>> {
    if let Ok(id) = name.parse()
        && venue(connection, id)?.is_some()
    {
        return Ok(vec![id]);
    }
    let (whole, words, mut exact) = (folded(name), Query::new(name), Vec::new());
    let partial = with_name(connection, |id, name| {
        let has_words = words.is_in([name].into_iter());
        exact.extend((has_words && folded(name) == whole).then_some(id));
        has_words
    })?;
    Ok(if exact.is_empty() { partial } else { exact })
}

/// The venues, by id, whose name or one of whose aliases passes a test.
pub(super) fn with_name(
    connection: &Connection,
    mut passes: impl FnMut(i64, &str) -> bool,
) -> Result<Vec<i64>> {
    let mut query = connection.prepare_cached("SELECT id, name, aliases FROM venues")?;
    let (mut rows, mut found) = (query.query([])?, Vec::new());
    while let Some(row) = rows.next()? {
        let (id, aliases): (i64, Option<Json<Vec<String>>>) = (row.get(0)?, row.get(2)?);
        let aliases = aliases.iter().flat_map(|aliases| &aliases.0).map(String::as_str);
        let names = aliases.chain([row.get_ref(1)?.as_str()?]);
        found.extend((names.filter(|name| passes(id, name)).count() > 0).then_some(id));
    }
    Ok(found)
}

/// By id.
pub(super) fn near(
    connection: &Connection,
    Point(centre): Point,
    radius: Radius,
) -> Result<Vec<i64>> {
    let sql = "SELECT id, latitude, longitude FROM venues WHERE abs(latitude - ?) <= ?";
    let read = |row: &Row| {
        let is_near = coordinates(row, 1)?.is_some_and(|at| at.km_to(centre) <= radius.km());
        is_near.then(|| row.get(0)).transpose()
    };
    let mut query = connection.prepare_cached(sql)?;
    let found = query.query_map([centre.latitude(), radius.km() / KM_A_DEGREE], read)?;
    found.filter_map(Result::transpose).collect()
}

/// About how many there are.
pub(super) fn count(connection: &Connection) -> Result<usize> {
    let mut query = connection.prepare_cached("SELECT coalesce(max(id), 0) FROM venues")?;
    query.query_row([], |row| row.get(0)).map(|id: u32| id as usize)
}
