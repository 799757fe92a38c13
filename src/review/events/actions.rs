//! The actions on events. Each is one transaction, and leaves an [`Undo`].

use anyhow::Result;
use jiff::Timestamp;
use rusqlite::Transaction;

use super::{Undo, resolve};
use crate::{
    config::zone_named,
    edit::{self, EventField, FieldChange},
    merge::Options,
    review::{
        reply::{Done, Refusal, ReviewReply, no_such_page},
        visit::ReviewVisit,
    },
    store::{
        events::{
            decisions::{self, Decision},
            edits,
            review::{self, SightingBrief},
            snapshot::Snapshot,
        },
        pruning, query,
    },
};

enum EventAction {
    Decide(Decision),
    Edit(i64, Vec<FieldChange>),
    Unedit(i64, EventField),
}

pub(in crate::review) fn on_event(
    visit: &mut ReviewVisit,
    id: &str,
    verb: &str,
) -> Result<ReviewReply> {
    let id = resolve(visit, id)?;
    let mut events = vec![id];
    let (action, message) = match verb {
        "edit" => (EventAction::Edit(id, changes(visit, id)?), "Saved."),
        "unedit" => (EventAction::Unedit(id, field(visit)?), "The edit is dropped."),
        "reapply" => {
            (EventAction::Edit(id, vec![earlier_edit(visit, id)?]), "Your edit stands again.")
        }
        "hide" => (EventAction::Decide(Decision::Hide(vec![id])), "The event is hidden."),
        "unhide" => (EventAction::Decide(Decision::Unhide(vec![id])), "The event is shown again."),
        "forget" => {
            (EventAction::Decide(Decision::Forget(vec![id])), "The corrections are dropped.")
        }
        "split" => {
            (EventAction::Decide(Decision::Split(ticked(visit, id)?)), "They are two events now.")
        }
        "merge" => {
            events.push(resolve(visit, visit.form.text("with"))?);
            if events[1] == id {
                return Err(Refusal::mistake("that is this very event"));
            }
            (EventAction::Decide(Decision::Merge(events.clone())), "They are one event now.")
        }
        _ => return Err(no_such_page()),
    };
    take(visit, &events, &action, message)
}

/// Settles whether two sightings are one event. Their events may have changed since the queue was
/// shown, so they are looked up now.
pub(in crate::review) fn on_pair(visit: &mut ReviewVisit) -> Result<ReviewReply> {
    let pair = [visit.form.number("a")?, visit.form.number("b")?];
    let seen = visit.store.read(|db| review::seen(db, &pair))?;
    let [
        a @ SightingBrief { event_id: Some(first), .. },
        b @ SightingBrief { event_id: Some(second), .. },
    ] = &seen[..]
    else {
        return Err(Refusal::outdated("one of these has been deleted; reload the page"));
    };
    let events = vec![*first, *second];
    let (decision, message) = match visit.form.text("same") {
        "yes" => (Decision::Merge(events.clone()), "They are one event."),
        "no" if first != second => (Decision::Apart(events.clone()), "They stay two events."),
        "no" => {
            // Sites that repeat the second word for word go with it.
            let is_copy = |it: &&SightingBrief| {
                it.id != a.id
                    && (&it.title, it.starts_at, &it.place) == (&b.title, b.starts_at, &b.place)
            };
            let all =
                visit.store.read(|db| review::seen(db, &review::sightings_of(db, *first)?))?;
            let leaving = all.iter().filter(is_copy).map(|it| it.id).collect();
            (Decision::Split(leaving), "They are two events now.")
        }
        _ => return Err(Refusal::mistake("`same` must be yes or no")),
    };
    take(visit, &events, &EventAction::Decide(decision), message)
}

pub(in crate::review) fn add(visit: &mut ReviewVisit) -> Result<ReviewReply> {
    let zone = zone_named(visit.form.text("timezone").trim()).map_err(Refusal::mistake)?;
    let changes = edit::read_changes(written(visit), &zone, None).map_err(Refusal::mistake)?;
    let record = edit::new_record(&changes).map_err(Refusal::mistake)?;
    let added = write(visit, |db, options, now| edits::add(db, &record, &zone, options, now))?;
    let sighting = added.ok_or_else(|| Refusal::mistake("that event has been added already"))?;
    let seen = visit.store.read(|db| review::seen(db, &[sighting]))?;
    let next = seen.first().and_then(|seen| seen.event_id).map(|id| visit.links.event(&id));
    ReviewReply::json(&Done {
        next,
        ..undoable(visit, "The event is added.", Undo::Delete(sighting))
    })
}

pub(in crate::review) fn undo(visit: &mut ReviewVisit) -> Result<ReviewReply> {
    let undo = visit.server.undos.get(visit.form.number("step")?);
    let is_undone = write(visit, |db, options, now| match undo.as_deref() {
        Some(Undo::Restore { before, after }) if after.is_current(db)? => {
            before.restore(db, options, now).map(|()| true)
        }
        Some(Undo::Delete(sighting)) => {
            pruning::delete(db, &[*sighting], options, now).map(|()| true)
        }
        _ => Ok(false),
    })?;
    if !is_undone {
        return Err(Refusal::outdated("the event has changed since, so that cannot be undone"));
    }
    let next = matches!(undo.as_deref(), Some(Undo::Delete(_))).then(|| visit.links.to("events"));
    ReviewReply::json(&Done { message: "Undone.".into(), next, ..Done::default() })
}

/// Takes an action that concerns the sightings of some events.
fn take(
    visit: &mut ReviewVisit,
    events: &[i64],
    action: &EventAction,
    message: &str,
) -> Result<ReviewReply> {
    let undo = write(visit, |db, options, now| {
        let sightings = Snapshot::reach(db, events)?;
        let before = Snapshot::take(db, &sightings)?;
        match action {
            EventAction::Decide(decision) => _ = decisions::decide(db, decision, options, now)?,
            EventAction::Edit(event, changes) => edits::set(db, *event, changes, options, now)?,
            EventAction::Unedit(event, field) => {
                _ = edits::undo(db, *event, &[*field], options, now)?
            }
        }
        Ok(Undo::Restore { before, after: Snapshot::take(db, &sightings)? })
    })?;
    ReviewReply::json(&undoable(visit, message, undo))
}

fn write<T>(
    visit: &mut ReviewVisit,
    work: impl FnOnce(&Transaction, &Options, Timestamp) -> rusqlite::Result<T>,
) -> Result<T> {
    Ok(visit.store.write(|db| work(db, &visit.settings.merge, visit.now))?)
}

fn undoable(visit: &ReviewVisit, message: &str, undo: Undo) -> Done {
    let step = visit.server.undos.put(undo).to_string();
    let undo = Some(visit.links.with("undo", &[("step", &step)]));
    Done { message: message.to_owned(), undo, ..Done::default() }
}

/// The fields that were sent. The form of an event sends only those that were changed.
fn written(visit: &ReviewVisit) -> Vec<(EventField, String)> {
    let given = |field: EventField| Some((field, visit.form.get(&field.to_string())?.to_owned()));
    EventField::ALL.into_iter().filter_map(given).collect()
}

/// A hidden event has no row to edit.
fn shown(visit: &ReviewVisit, id: i64) -> Result<query::Event> {
    let event = visit.store.read(|db| query::event(db, id))?;
    event.ok_or_else(|| Refusal::outdated("the event is hidden; reload the page"))
}

fn changes(visit: &ReviewVisit, id: i64) -> Result<Vec<FieldChange>> {
    let event = shown(visit, id)?;
    match edit::read_changes(written(visit), &event.zone(), Some(event.starts_at)) {
        Ok(changes) if changes.is_empty() => Err(Refusal::mistake("no field was changed")),
        changes => changes.map_err(Refusal::mistake),
    }
}

fn field(visit: &ReviewVisit) -> Result<EventField> {
    EventField::named(visit.form.text("field"))
        .ok_or_else(|| Refusal::mistake("there is no such field"))
}

fn earlier_edit(visit: &ReviewVisit, id: i64) -> Result<FieldChange> {
    shown(visit, id)?;
    let (field, edits) = (field(visit)?, visit.store.read(|db| edits::of_event(db, id))?);
    let edit = edits.into_iter().rfind(|edit| edit.field == field);
    Ok((field, edit.ok_or_else(|| Refusal::outdated("that edit has gone; reload the page"))?.value))
}

fn ticked(visit: &ReviewVisit, id: i64) -> Result<Vec<i64>> {
    let mut sightings = visit.store.read(|db| review::sightings_of(db, id))?;
    let (all, ticked) = (sightings.len(), visit.form.all("sighting"));
    sightings.retain(|sighting| ticked.contains(&&*sighting.to_string()));
    match (1..all).contains(&sightings.len()) {
        true => Ok(sightings),
        false => Err(Refusal::mistake("tick those that are another event, and leave at least one")),
    }
}
