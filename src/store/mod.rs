//! SQLite, and all the SQL.

pub mod events;
pub mod query;
