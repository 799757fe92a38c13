//! `/events/ID`: one event, with what each site says of it and how it has changed. Also as a file.

use askama::Template;
use jiff::Timestamp;

use super::{
    card::{Card, Confirmation},
    downloads,
    frame::{Frame, NavLink},
    markup::Markup,
    operator::{self, Merged},
    reply::{Failure, Reply},
    visit::Visit,
};
use crate::{
    config::ExportFormat,
    event::Status,
    publish::{
        export,
        links::{self, followable},
        words::{Locale, fill},
    },
    store::{
        events::{self, review},
        query::{self, Event},
    },
    when::Moment,
};

#[derive(Template)]
#[template(path = "event.html")]
struct EventPage<'a> {
    frame: Frame<'a>,
    event: &'a Event,
    card: Card,
    when: String,
    venue: Option<AtVenue<'a>>,
    links: Vec<NavLink>,
    markup: Markup,
    website: Option<NavLink>,
    sources: Vec<SourceRow<'a>>,
    history: Vec<HistoryRow>,
    merged: Option<Merged>,
}

struct AtVenue<'a> {
    page: String,
    /// Unless the place gives it.
    address: Option<&'a str>,
    map: String,
}

struct SourceRow<'a> {
    said: &'a query::EventSource,
    link: Option<String>,
    when: String,
    flag: Option<&'static str>,
    confirmation: Option<Confirmation>,
}

struct HistoryRow {
    at: String,
    what: &'static str,
    old: Option<String>,
    new: Option<String>,
}

pub(super) fn page(visit: &Visit) -> Result<Reply, Failure> {
    let (asked, words, event) = (visit.asked, visit.asked.words, &load(visit)?);
    if visit.subject().ends_with(".json") {
        let media_type = downloads::media_type(ExportFormat::Json);
        return Ok(Reply::text(media_type, serde_json::to_string(event)? + "\n"));
    }
    if event.id.to_string() != visit.subject() {
        return Ok(Reply::moved(asked.plain_link(&format!("events/{}", event.id))));
    }
    let sources = event.sources.iter().map(|said| SourceRow {
        said,
        link: followable(said.url.as_deref().or(said.listing_url.as_deref())).map(String::from),
        when: words
            .day_at(said.starts_at.date(), said.starts_at.time().filter(|_| !event.is_all_day())),
        flag: words.status(said.status).or((!said.listed).then_some(words.unlisted)),
        confirmation: said.confirmed_at.map(|at| Confirmation::new(visit, event, at)),
    });
    let website = links::website(event)
        .map(|url| NavLink::new(fill(words.visit, links::host(&url)), url.to_string()));
    let is_news = |address: &&str| event.place.as_ref().is_none_or(|it| !it.contains(address));
    let venue = event.venue.as_ref().map(|venue| AtVenue {
        page: asked.plain_link(&format!("venues/{}", venue.id)),
        address: venue.further_address().filter(is_news),
        map: links::map(venue),
    });
    let frame = Frame::new(asked, &event.title);
    Reply::html(&EventPage {
        markup: Markup::new(visit, event, frame.name),
        frame,
        event,
        card: Card::new(visit, event),
        when: words.full_time(event),
        venue,
        links: links::labelled(event).map(|(label, url)| NavLink::new(label, url.into())).collect(),
        website,
        sources: sources.collect(),
        history: history(visit, event)?,
        merged: operator::pages::merged(visit, event.id)?,
    })
}

pub(super) fn calendar(visit: &Visit) -> Result<Reply, Failure> {
    let (event, web) = (load(visit)?, &visit.asked.settings.web);
    Reply::written(downloads::media_type(ExportFormat::Ics), |out| {
        export::write_one(out, visit.connection, event, web)
    })
}

/// An id that was merged away gives the event that it is part of.
fn load(visit: &Visit) -> Result<Event, Failure> {
    let id = visit.subject().trim_end_matches(".json").parse().map_err(|_| Failure::NotFound)?;
    let id = events::resolve(visit.connection, id)?.ok_or(Failure::NotFound)?;
    query::event(visit.connection, id)?.ok_or(Failure::NotFound)
}

/// The latest first.
fn history(visit: &Visit, event: &Event) -> rusqlite::Result<Vec<HistoryRow>> {
    let words = &visit.asked.words;
    let local = |at: Timestamp| {
        let at = at.to_zoned_datetime(event.zone());
        words.day_at(at.date(), Some(at.time()))
    };
    let bare = |at, what| HistoryRow { at: local(at), what, old: None, new: None };
    let changes = review::history(visit.connection, event.id)?.into_iter().filter_map(|change| {
        let (at, field) = (change.changed_at.parse().ok()?, change.field.as_str());
        Some(match field {
            "merged" => bare(at, words.merged),
            "split" => bare(at, words.split),
            _ => HistoryRow {
                old: change.old_value.and_then(|value| worded(words, field, value)),
                new: change.new_value.and_then(|value| worded(words, field, value)),
                ..bare(at, words.fields.iter().find(|(name, _)| *name == field)?.1)
            },
        })
    });
    Ok(changes.rev().chain([bare(event.created_at, words.first_listed)]).collect())
}

fn worded(words: &Locale, field: &str, value: String) -> Option<String> {
    match field {
        "starts_at" | "ends_at" => {
            value.parse().ok().map(|moment: Moment| words.day_at(moment.date(), moment.time()))
        }
        "status" => Status::named(&value).map(|status| words.statuses[status as usize].into()),
        // That they changed is enough.
        "description" | "url" | "links" => None,
        _ => Some(value),
    }
}
