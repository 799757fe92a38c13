//! `/` and `/venues/ID`: the events, day by day.

use askama::Template;
use jiff::civil::Date;

use super::{
    card::Card,
    form::SearchForm,
    frame::{Feeds, Frame},
    reply::{Failure, Reply},
    visit::Visit,
};
use crate::{
    filter::{Days, Filter, Period, Point},
    publish::links,
    store::query::{self, Event, ListPosition, VenueRow},
};

const EVENTS_A_PAGE: usize = 50;
/// Exhibitions must not push today's events off the screen. The rest are a link away.
const RUNNING_SHOWN: usize = 3;

#[derive(Template)]
#[template(path = "agenda.html")]
struct AgendaPage<'a> {
    frame: Frame<'a>,
    form: SearchForm,
    feeds: Feeds,
    venue: Option<About>,
    list: AgendaList,
}

#[derive(Default)]
struct AgendaList {
    running: Vec<Card>,
    more_running: Option<String>,
    days: Vec<Day>,
    previous: Option<String>,
    next: Option<String>,
}

struct Day {
    date: Date,
    /// In full, for a screen reader.
    name: String,
    weekday: &'static str,
    month: String,
    nearness: Option<&'static str>,
    cards: Vec<Card>,
}

/// What a venue's page says of it.
struct About {
    address: Option<String>,
    map: String,
    nearby: Option<String>,
}

pub(super) fn page(visit: &Visit) -> Result<Reply, Failure> {
    let asked = visit.asked;
    let heading = match asked.filter.when {
        Some(Period::Day(day)) => asked.words.day_at(day, None),
        Some(Period::Month(first)) => asked.words.date(asked.words.month_format, first),
        _ => String::new(),
    };
    Reply::html(&AgendaPage::new(
        visit,
        heading,
        &asked.filter,
        AgendaList::new(visit, &asked.filter)?,
    )?)
}

/// The form alone, for the reader to correct what could not be read.
pub(super) fn correction(visit: &Visit) -> Result<Reply, Failure> {
    let page = AgendaPage::new(visit, String::new(), &visit.asked.filter, AgendaList::default())?;
    Reply::html(&page).map(Reply::refusing)
}

pub(super) fn venue(visit: &Visit) -> Result<Reply, Failure> {
    let (asked, id) = (visit.asked, visit.subject().parse().map_err(|_| Failure::NotFound)?);
    let venue = query::venue(visit.connection, id)?.ok_or(Failure::NotFound)?;
    let filter = Filter { venue: vec![id.to_string()], ..asked.filter.clone() };
    let list = AgendaList::new(visit, &filter)?;
    // The address of an event that was hidden must not stay on show.
    let ever = Filter { venue: filter.venue.clone(), all: true, ..Filter::default() };
    if list.is_empty() && !venue.is_listed && visit.search(&ever)?.rows(None, 1)?.is_empty() {
        return Err(Failure::NotFound);
    }
    let page = AgendaPage::new(visit, venue.name.clone(), &filter, list)?;
    Reply::html(&AgendaPage { venue: Some(About::new(visit, &venue)), ..page })
}

impl<'a> AgendaPage<'a> {
    fn new(
        visit: &Visit<'a>,
        heading: String,
        filter: &Filter,
        list: AgendaList,
    ) -> Result<Self, Failure> {
        let (frame, feeds) = (Frame::new(visit.asked, heading), Feeds::new(visit.asked, filter));
        Ok(Self { frame, form: SearchForm::new(visit, None)?, feeds, venue: None, list })
    }
}

impl AgendaList {
    fn new(visit: &Visit, filter: &Filter) -> rusqlite::Result<Self> {
        let (asked, search) = (visit.asked, visit.search_by_one_calendar(filter)?);
        let length = asked.limit.map_or(EVENTS_A_PAGE, |limit| limit.min(EVENTS_A_PAGE));
        let cut = |events: &mut Vec<Event>, length| {
            let has_more = events.len() > length;
            events.truncate(length);
            has_more.then(|| asked.link_after(events.last().map(|last| search.position(last))))
        };
        let is_in_running = asked.after.is_some_and(ListPosition::is_running);
        let running_length = if is_in_running { length } else { RUNNING_SHOWN };
        let mut running = search.running(asked.after, running_length + 1)?;
        let more_running = cut(&mut running, running_length);
        let mut starting =
            search.starting(asked.after, if is_in_running { 0 } else { length + 1 })?;
        let next = cut(&mut starting, length);
        let previous = asked.after.map(|after| search.before_page(after, length)).transpose()?;
        let days = starting.chunk_by(|a, b| a.first_day == b.first_day);
        Ok(Self {
            running: running.iter().map(|event| Card::new(visit, event)).collect(),
            more_running,
            days: days.filter_map(|events| Day::new(visit, events)).collect(),
            previous: previous.map(|after| asked.link_after(after)),
            next,
        })
    }

    fn is_empty(&self) -> bool {
        self.running.is_empty() && self.days.is_empty()
    }
}

impl Day {
    fn new(visit: &Visit, events: &[Event]) -> Option<Self> {
        let (words, date, today) = (visit.asked.words, events.first()?.first_day, visit.today());
        let near = [(today, words.today), (Days::shift(today, 1), words.tomorrow)];
        let is_this_year = date.year() == today.year();
        let month = if is_this_year { words.short_month_format } else { words.short_year_format };
        Some(Self {
            date,
            name: words.day_at(date, None),
            weekday: words.weekday(date),
            month: words.date(month, date),
            nearness: near.into_iter().find(|(day, _)| *day == date).map(|(_, word)| word),
            cards: events.iter().map(|event| Card::new(visit, event)).collect(),
        })
    }
}

impl About {
    fn new(visit: &Visit, venue: &VenueRow) -> Self {
        let asked = visit.asked;
        let nearby = |at| asked.link("", &Filter { near: Some(Point(at)), ..asked.base.clone() });
        Self {
            address: venue.further_address().map(String::from),
            map: links::map(venue),
            nearby: venue.coordinates().map(nearby),
        }
    }
}
