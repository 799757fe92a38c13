//! One event: a form of its fields, what each site says, and the events that it could merge with.

use anyhow::Result;
use askama::Template;

use crate::{
    edit::{Edit, EventField},
    event::Status,
    filter::{Filter, Period},
    publish::web::operator::{Links, Merged, PairEvidence, View, phrases::when},
    review::{reply::ReviewReply, visit::ReviewVisit},
    store::{
        events::{
            edits,
            review::{self, SightingBrief},
        },
        query::{self, Event},
        sites::zone_name,
    },
};

/// So many events of the same day are compared with it, and the likest few are offered.
const MOST_COMPARED: usize = 300;
const MOST_OFFERED: usize = 4;

#[derive(Template)]
#[template(path = "review/templates/event.html")]
struct EditPage<'a> {
    links: &'a Links,
    id: i64,
    title: &'a str,
    /// None while it is hidden.
    form: Option<EventForm<'a>>,
    sightings: &'a [SightingBrief],
    is_decided: bool,
    merged: Option<Merged>,
    others: Vec<(Event, PairEvidence)>,
}

#[derive(Template)]
#[template(path = "review/templates/event_form.html")]
struct EventForm<'a> {
    links: &'a Links,
    /// None for a new event.
    id: Option<i64>,
    zone: String,
    inputs: Vec<Input>,
}

struct Input {
    field: EventField,
    value: String,
    edit: Option<Edit>,
}

pub(in crate::review) fn one(visit: &ReviewVisit, id: &str) -> Result<ReviewReply> {
    let (view, id) = (&visit.view(), super::resolve(visit, id)?);
    let event = query::event(view.connection, id)?;
    let sightings = review::seen(view.connection, &review::sightings_of(view.connection, id)?)?;
    let title = event.as_ref().map(|event| &event.title).or(sightings.first().map(|it| &it.title));
    let page = EditPage {
        links: &view.links,
        id,
        title: title.map_or("", String::as_str),
        form: event.as_ref().map(|event| EventForm::of(view, event)).transpose()?,
        sightings: &sightings,
        is_decided: sightings.iter().any(|seen| !seen.decided.is_empty()),
        merged: Merged::of(view, id)?,
        others: match event.as_ref().zip(sightings.first()) {
            Some((event, seen)) => likest(visit, event, seen.id)?,
            None => Vec::new(),
        },
    };
    visit.page("events", page.title, &page)
}

pub(in crate::review) fn blank(visit: &ReviewVisit) -> Result<ReviewReply> {
    let input = |field| Input { field, value: String::new(), edit: None };
    let zone = zone_name(&visit.usual_zone()?).to_owned();
    let form = EventForm {
        links: &visit.links,
        id: None,
        zone,
        inputs: EventField::ALL.map(input).into(),
    };
    visit.page("events", "Add an event", &form)
}

/// The other events of its day, by the evidence that they are this one.
fn likest(visit: &ReviewVisit, event: &Event, sighting: i64) -> Result<Vec<(Event, PairEvidence)>> {
    let view = visit.view();
    let filter = Filter { when: Some(Period::Day(event.first_day)), ..Filter::default() };
    let mut others = Vec::new();
    for other in super::search(visit, &filter, None, MOST_COMPARED)?.0 {
        let first = review::sightings_of(view.connection, other.id)?.into_iter().min();
        if let Some(first) = first.filter(|_| other.id != event.id) {
            let evidence = PairEvidence::of(&view, [sighting, first])?;
            others.extend(evidence.map(|it| (other, PairEvidence { is_open: false, ..it })));
        }
    }
    others.sort_by(|(_, a), (_, b)| b.explanation.score.total_cmp(&a.explanation.score));
    others.truncate(MOST_OFFERED);
    Ok(others)
}

impl<'a> EventForm<'a> {
    fn of(view: &'a View, event: &Event) -> Result<Self> {
        let edits = edits::of_event(view.connection, event.id)?;
        let inputs = EventField::ALL.into_iter().map(|field| {
            let value = edits::value_of(view.connection, event.id, field)?;
            let edit = edits.iter().rfind(|edit| edit.field == field).cloned();
            Ok(Input { field, value: field.written(value.as_deref()), edit })
        });
        let inputs = inputs.collect::<Result<_>>()?;
        Ok(Self { links: &view.links, id: Some(event.id), zone: event.timezone.clone(), inputs })
    }

    fn action(&self, verb: &str, field: &str) -> String {
        let path = self.id.map_or("events/new".into(), |id| format!("events/{id}/{verb}"));
        self.links.with(&path, &[("field", field)])
    }
}

impl EditPage<'_> {
    fn action(&self, verb: &str) -> String {
        self.links.to(&format!("events/{}/{verb}", self.id))
    }
}

impl Input {
    fn hint(&self) -> &str {
        match self.field {
            EventField::StartsAt => "2027-07-17 19:00, or only the day",
            EventField::EndsAt => "21:00, or another day",
            EventField::Url => "https://",
            EventField::Note => "Such as Sold out",
            EventField::Tags => "With commas between",
            _ => "",
        }
    }
}
