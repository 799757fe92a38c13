//! Which event keeps which id when sightings regroup.

use std::cmp::Reverse;

use crate::event::Status;

/// A sighting, with the id of the event that it was in before.
#[derive(Clone, Copy, Debug)]
pub struct Holder {
    pub event: i64,
    /// The position of the event that it is in now.
    pub now_in: usize,
    pub sighting: i64,
    pub status: Status,
}

/// What one of the regrouped events inherits.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Ids {
    /// None for an event that needs a new id.
    pub id: Option<i64>,
    /// The ids that were merged into it, each with the oldest sighting that had it.
    pub absorbed: Vec<(i64, i64)>,
    /// The event that it was part of, where that lives on as another.
    pub split_from: Option<i64>,
}

/// A merge keeps the oldest id. In a split the shared id, which calendars hold, stays with a part
/// that is going ahead. Between such parts, one that once had an id of its own takes that back, and
/// the largest keeps the shared one. `absorbed_by` gives an event's earlier [`Ids::absorbed`].
pub fn assign_ids<E>(
    events: usize,
    mut holders: Vec<Holder>,
    mut absorbed_by: impl FnMut(i64) -> Result<Vec<(i64, i64)>, E>,
) -> Result<Vec<Ids>, E> {
    let mut assigned = vec![Ids::default(); events];
    holders.sort_unstable_by_key(|holder| (holder.event, holder.now_in, holder.sighting));
    for holders in holders.chunk_by(|a, b| a.event == b.event) {
        let mut parts: Vec<_> = holders.chunk_by(|a, b| a.now_in == b.now_in).collect();
        let earlier = if parts.len() > 1 { absorbed_by(holders[0].event)? } else { Vec::new() };
        let former_id = |part: &[Holder]| {
            let is_here = |sighting| part.iter().any(|holder| holder.sighting == sighting);
            earlier.iter().filter(|&&(_, sighting)| is_here(sighting)).map(|&(id, _)| id).min()
        };
        let has_founder =
            |part: &[Holder]| holders.iter().all(|other| part[0].sighting <= other.sighting);
        parts.sort_by_cached_key(|part| {
            let has_id = assigned[part[0].now_in].id.is_some();
            let has_own_id = former_id(part).is_some() && !has_founder(part);
            let is_off = part.iter().all(|holder| holder.status != Status::Scheduled);
            let is_gone = part.iter().all(|holder| holder.status == Status::Withdrawn);
            (has_id, is_gone, is_off, has_own_id, Reverse(part.len()), part[0].sighting)
        });
        for (rank, part) in parts.iter().enumerate() {
            let Holder { event, now_in, sighting, .. } = part[0];
            let ids = &mut assigned[now_in];
            match (rank, ids.id) {
                (0, None) => ids.id = Some(event),
                (0, Some(_)) => ids.absorbed.push((event, sighting)),
                (_, None) => (ids.id, ids.split_from) = (former_id(part), Some(event)),
                (_, Some(_)) => {}
            }
        }
    }
    Ok(assigned)
}
