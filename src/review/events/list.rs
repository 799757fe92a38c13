//! The lists of events: those that a search finds, and those that a person has corrected.

use std::collections::BTreeMap;

use anyhow::Result;
use askama::Template;

use crate::{
    event::Status,
    filter::Filter,
    publish::web::operator::{Links, phrases::when},
    review::{
        reply::{Refusal, ReviewReply},
        visit::ReviewVisit,
    },
    store::{
        events::{decisions, edits, review},
        query::{self, Event},
    },
    when::Moment,
};

const EVENTS_A_PAGE: usize = 100;
/// The latest sightings that were decided on or edited.
const MOST_CORRECTED: usize = 1000;
const PARAMETERS: [&str; 3] = ["q", "site", "all"];

#[derive(Template)]
#[template(path = "review/templates/events.html")]
struct EventsPage<'a> {
    links: &'a Links,
    /// None for the corrected events.
    filter: Option<Filter>,
    rows: Vec<ListedEvent>,
    next: Option<String>,
}

struct ListedEvent {
    id: i64,
    starts_at: Moment,
    title: String,
    place: Option<String>,
    sites: String,
    badges: Vec<&'static str>,
}

pub(in crate::review) fn found(visit: &ReviewVisit) -> Result<ReviewReply> {
    let (form, mut filter) = (&visit.form, Filter::default());
    let given = PARAMETERS.map(|name| (name, form.text(name)));
    given.iter().try_for_each(|(name, value)| filter.set(name, value)).map_err(Refusal::mistake)?;
    let after = form.get("after").map(str::parse).transpose().map_err(Refusal::mistake)?;
    let (events, next) = super::search(visit, &filter, after, EVENTS_A_PAGE)?;
    let next = next.map(|after| {
        visit.links.with("events", &[&given[..], &[("after", &after.to_string())]].concat())
    });
    let rows = events.into_iter().map(|event| {
        let is_edited = !edits::of_event(visit.store.connection(), event.id)?.is_empty();
        Ok(ListedEvent::of(event, is_edited.then_some("edited")))
    });
    let rows = rows.collect::<Result<_>>()?;
    visit.page(
        "events",
        "Events",
        &EventsPage { links: &visit.links, filter: Some(filter), rows, next },
    )
}

/// Hidden events are among them, and in no other list.
pub(in crate::review) fn corrected(visit: &ReviewVisit) -> Result<ReviewReply> {
    let connection = visit.store.connection();
    let decided = decisions::decided(connection)?;
    let mut by_event = BTreeMap::<_, Vec<_>>::new();
    for seen in review::seen(connection, &decided[decided.len().saturating_sub(MOST_CORRECTED)..])?
    {
        by_event.entry(seen.event_id.unwrap_or_default()).or_default().push(seen);
    }
    let mut rows = Vec::new();
    for (id, mut sightings) in by_event {
        let mut badges: Vec<_> = sightings.iter().flat_map(|seen| seen.decided.clone()).collect();
        badges.sort_unstable();
        badges.dedup();
        let review::SightingBrief { starts_at, title, place, site, .. } = sightings.swap_remove(0);
        rows.push(match query::event(connection, id)? {
            Some(event) => ListedEvent::of(event, badges),
            None => ListedEvent { id, starts_at, title, place, sites: site, badges },
        });
    }
    rows.sort_by_key(|row| std::cmp::Reverse(row.starts_at.date()));
    visit.page(
        "events",
        "Corrected events",
        &EventsPage { links: &visit.links, filter: None, rows, next: None },
    )
}

impl ListedEvent {
    fn of(event: Event, badges: impl IntoIterator<Item = &'static str>) -> Self {
        let status = (event.status != Status::Scheduled).then(|| event.status.name());
        let sites = event.sites().join(", ");
        let Event { id, starts_at, title, place, .. } = event;
        Self {
            id,
            starts_at,
            title,
            place,
            sites,
            badges: status.into_iter().chain(badges).collect(),
        }
    }
}
