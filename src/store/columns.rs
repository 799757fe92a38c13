//! How our types are written in columns.

use std::fmt::Display;

use jiff::Timestamp;
use rusqlite::{
    Row, ToSql,
    types::{Assign, FromSql, FromSqlError, FromSqlResult, ValueRef},
};
use serde::{
    Serialize,
    de::{
        DeserializeOwned,
        value::{self, StrDeserializer},
    },
};

use crate::{
    event::{Coordinates, Status},
    when::Moment,
};

/// An instant, in whole seconds so that the texts sort as the instants do.
pub struct Instant(pub Timestamp);

impl ToSql for Instant {
    fn to_sql(&self, column: Assign) -> rusqlite::Result<()> {
        format!("{:.0}", self.0).to_sql(column)
    }
}

impl FromSql for Instant {
    fn column_result(value: ValueRef<'_>) -> FromSqlResult<Self> {
        value.as_str()?.parse().map(Self).map_err(FromSqlError::other)
    }
}

/// From a column of latitude, and the longitude in the next.
pub fn coordinates(row: &Row, column: usize) -> rusqlite::Result<Option<Coordinates>> {
    let degrees = Option::zip(row.get(column)?, row.get(column + 1)?);
    Ok(degrees.and_then(|(latitude, longitude)| Coordinates::new(latitude, longitude)))
}

pub struct Json<T>(pub T);

impl<T: Serialize> ToSql for Json<T> {
    fn to_sql(&self, column: Assign) -> rusqlite::Result<()> {
        let text = serde_json::to_string(&self.0);
        text.map_err(|error| rusqlite::Error::ToSqlConversionFailure(error.into()))?.to_sql(column)
    }
}

impl<T: DeserializeOwned> FromSql for Json<T> {
    fn column_result(value: ValueRef<'_>) -> FromSqlResult<Self> {
        serde_json::from_str(value.as_str()?).map(Self).map_err(FromSqlError::other)
    }
}

/// An enum's variant, by the name that users see.
pub struct VariantName<T>(pub T);

impl<T: Display> ToSql for VariantName<T> {
    fn to_sql(&self, column: Assign) -> rusqlite::Result<()> {
        self.0.to_string().to_sql(column)
    }
}

impl<T: DeserializeOwned> FromSql for VariantName<T> {
    fn column_result(value: ValueRef<'_>) -> FromSqlResult<Self> {
        let name = StrDeserializer::<value::Error>::new(value.as_str()?);
        T::deserialize(name).map(Self).map_err(FromSqlError::other)
    }
}

impl ToSql for Moment {
    fn to_sql(&self, column: Assign) -> rusqlite::Result<()> {
        self.to_string().to_sql(column)
    }
}

impl FromSql for Moment {
    fn column_result(value: ValueRef<'_>) -> FromSqlResult<Self> {
        value.as_str()?.parse().map_err(|why: String| FromSqlError::Other(why.into()))
    }
}

impl ToSql for Status {
    fn to_sql(&self, column: Assign) -> rusqlite::Result<()> {
        self.name().to_sql(column)
    }
}

impl FromSql for Status {
    fn column_result(value: ValueRef<'_>) -> FromSqlResult<Self> {
        Self::named(value.as_str()?).ok_or(FromSqlError::InvalidType)
    }
}
