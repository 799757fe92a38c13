//! Finding events, and correcting them: edit, add, hide, merge and split, each with an undo.

pub(super) mod actions;
pub(super) mod list;
pub(super) mod page;

use anyhow::Result;
use axum::http::StatusCode;

use super::{reply::Refusal, visit::ReviewVisit};
use crate::{
    filter::Filter,
    store::{
        events::{self, snapshot::Snapshot},
        query::{Event, EventSearch, ListPosition, summary},
    },
};

/// What takes a step back.
pub(super) enum Undo {
    /// The decisions and edits as they were, which go back only if nothing has changed them since.
    Restore { before: Snapshot, after: Snapshot },
    /// The sighting of an event that was added.
    Delete(i64),
}

/// The event that an id stands for now.
fn resolve(visit: &ReviewVisit, id: &str) -> Result<i64> {
    let found = id.trim().parse().ok().map(|id| visit.store.read(|db| events::resolve(db, id)));
    let unknown = || Refusal(StatusCode::NOT_FOUND, format!("there is no event {id}"));
    Ok(found.transpose()?.flatten().ok_or_else(unknown)?)
}

/// A page of a filter's events, and where the next one begins.
fn search(
    visit: &ReviewVisit,
    filter: &Filter,
    after: Option<ListPosition>,
    limit: usize,
) -> Result<(Vec<Event>, Option<ListPosition>)> {
    Ok(visit.store.read_at_once(|db| {
        let zones = summary::zones(db)?;
        let search =
            EventSearch::new(db, filter, &zones, |zone| visit.server.setup.clock.now_in(zone))?;
        search.page_and_next(after, limit)
    })?)
}
