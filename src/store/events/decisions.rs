//! The operator's merges, splits and hides. They are kept by sighting, so they outlast any crawl.

use jiff::Timestamp;
use rusqlite::{Connection, Result, Transaction};

use super::{execute, ids, merge_changed, sighting};
use crate::{
    merge::{Decisions, Options, Sighting},
    store::columns::Json,
};

/// Where two decisions disagree, the later one stands.
#[derive(Clone, Debug)]
pub enum Decision {
    /// These events are one.
    Merge(Vec<i64>),
    /// These sightings are one event, and the rest of their events are not that one.
    Split(Vec<i64>),
    /// These events are different ones.
    Apart(Vec<i64>),
    Hide(Vec<i64>),
    Unhide(Vec<i64>),
    /// The evidence alone decides again for the sightings of these events, and their edits go.
    Forget(Vec<i64>),
}

/// Records a decision and merges accordingly. Gives the sightings that it was about.
pub fn decide(
    transaction: &Transaction,
    decision: &Decision,
    options: &Options,
    now: Timestamp,
) -> Result<Vec<i64>> {
    let before = match decision {
        Decision::Split(sightings) => {
            let sql = "SELECT event_id FROM sightings WHERE id = ? AND event_id IS NOT NULL";
            let events: Result<Vec<_>> =
                sightings.iter().map(|&id| ids(transaction, sql, [id])).collect();
            of_events(transaction, &events?.concat())?
        }
        Decision::Merge(events)
        | Decision::Apart(events)
        | Decision::Hide(events)
        | Decision::Unhide(events)
        | Decision::Forget(events) => of_events(transaction, events)?,
    };
    let concerned: Vec<_> = before.iter().map(|sighting| sighting.id).collect();
    let sql = "SELECT coalesce(max(together), 0) + 1 FROM merge_decisions";
    let unused_number = ids(transaction, sql, [])?.pop();
    let mut changed = concerned.clone();
    for Sighting { id, mut decisions, .. } in before {
        match decision {
            Decision::Merge(_) => {
                decisions.together = unused_number;
                decisions.apart.retain(|other| !concerned.contains(other));
            }
            Decision::Split(leaving) => {
                let leaves = leaving.contains(&id);
                if leaves {
                    decisions.together = unused_number.filter(|_| leaving.len() > 1);
                    decisions.apart.retain(|other| !leaving.contains(other));
                }
                decisions
                    .apart
                    .extend(concerned.iter().filter(|other| leaving.contains(other) != leaves));
            }
            Decision::Apart(_) => {
                let sql = "SELECT id FROM sightings
                    WHERE event_id = (SELECT event_id FROM sightings WHERE id = ?)";
                let own = ids(transaction, sql, [id])?;
                decisions.apart.extend(concerned.iter().filter(|other| !own.contains(other)));
            }
            Decision::Hide(_) => decisions.hidden = true,
            Decision::Unhide(_) => decisions.hidden = false,
            Decision::Forget(_) => {
                execute(transaction, "DELETE FROM edits WHERE sighting_id = ?", [id])?;
                for other in std::mem::take(&mut decisions).apart {
                    amend(transaction, other, |it| it.apart.retain(|&apart| apart != id))?;
                    changed.push(other);
                }
            }
        }
        save(transaction, id, decisions)?;
    }
    merge_changed(transaction, &changed, options, now)?;
    Ok(concerned)
}

/// Decisions and edits are about an event, so those of a sighting that is to be deleted pass to the
/// event's newest other one. Gives the sightings that need merging again.
pub fn hand_on(connection: &Connection, from: i64) -> Result<Vec<i64>> {
    let sql = "SELECT heir.id FROM sightings AS old JOIN sightings AS heir USING (event_id)
        WHERE old.id = ?1 AND heir.id != ?1 AND (
            EXISTS (SELECT 1 FROM merge_decisions WHERE sighting_id = ?1)
            OR EXISTS (SELECT 1 FROM edits WHERE sighting_id = ?1))
        ORDER BY heir.id";
    let Some(heir) = ids(connection, sql, [from])?.pop() else { return Ok(Vec::new()) };
    let sql = "UPDATE OR IGNORE edits SET sighting_id = ? WHERE sighting_id = ?";
    execute(connection, sql, [heir, from])?;
    let old = sighting::load(connection, from)?.map(|(it, _)| it.decisions).unwrap_or_default();
    amend(connection, heir, |own| {
        own.together = own.together.or(old.together);
        own.apart.extend(&old.apart);
        own.hidden |= old.hidden;
    })?;
    for &other in &old.apart {
        amend(connection, other, |it| it.apart.push(heir))?;
    }
    Ok([old.apart, vec![heir]].concat())
}

/// Changes a sighting's decisions, if it still exists.
fn amend(connection: &Connection, id: i64, change: impl FnOnce(&mut Decisions)) -> Result<()> {
    let Some((mut sighting, _)) = sighting::load(connection, id)? else { return Ok(()) };
    change(&mut sighting.decisions);
    save(connection, id, sighting.decisions)
}

fn of_events(connection: &Connection, events: &[i64]) -> Result<Vec<Sighting>> {
    let mut sightings = Vec::new();
    for &event in events {
        for id in sighting::ids_in(connection, event)? {
            sightings.extend(sighting::load(connection, id)?.map(|(sighting, _)| sighting));
        }
    }
    sightings.sort_by_key(|sighting| sighting.id);
    sightings.dedup_by_key(|sighting| sighting.id);
    Ok(sightings)
}

fn save(connection: &Connection, id: i64, mut decisions: Decisions) -> Result<()> {
    if decisions == Decisions::default() {
        return execute(connection, "DELETE FROM merge_decisions WHERE sighting_id = ?", [id]);
    }
    decisions.apart.sort_unstable();
    decisions.apart.dedup();
    let row = (id, decisions.together, Json(&decisions.apart), decisions.hidden);
    execute(connection, "REPLACE INTO merge_decisions VALUES (?, ?, ?, ?)", row)
}

/// The sightings that a decision or an edit is about.
pub fn decided(connection: &Connection) -> Result<Vec<i64>> {
    let sql = "SELECT sighting_id FROM merge_decisions UNION SELECT sighting_id FROM edits";
    ids(connection, sql, [])
}
