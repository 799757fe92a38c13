//! `/`: the events, day by day.

use askama::Template;
use jiff::civil::Date;

use super::{
    card::Card,
    frame::{Feeds, Form, Frame},
    reply::{Failure, Reply},
    visit::Visit,
};
use crate::{
    filter::{Days, Period},
    store::query::{Event, Position},
};

const EVENTS_A_PAGE: usize = 50;
/// Exhibitions must not push today's events off the screen. The rest are a link away.
const RUNNING_SHOWN: usize = 3;

#[derive(Template)]
#[template(path = "agenda.html")]
struct Page<'a> {
    frame: Frame<'a>,
    form: Form<'a>,
    feeds: Feeds,
    running: Vec<Card>,
    more_running: Option<String>,
    days: Vec<Day>,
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

pub(super) fn page(visit: &Visit) -> Result<Reply, Failure> {
    let asked = visit.asked;
    let search = visit.search(&asked.filter)?;
    let length = asked.limit.map_or(EVENTS_A_PAGE, |limit| limit.min(EVENTS_A_PAGE));
    let cut = |events: &mut Vec<Event>, length| {
        let has_more = events.len() > length;
        events.truncate(length);
        has_more.then(|| events.last().map(|last| asked.link_after(search.position(last))))?
    };
    let is_in_running = asked.after.is_some_and(Position::is_running);
    let running_length = if is_in_running { length } else { RUNNING_SHOWN };
    let mut running = search.running(asked.after, running_length + 1)?;
    let more_running = cut(&mut running, running_length);
    let mut starting = match is_in_running {
        true => Vec::new(),
        false => search.starting(asked.after, search.days().last, length + 1)?,
    };
    let next = cut(&mut starting, length);
    let heading = match asked.filter.when {
        Some(Period::Day(day)) => asked.words.day_at(day, None),
        Some(Period::Month(first)) => asked.words.date(asked.words.month_format, first),
        _ => String::new(),
    };
    let days = starting.chunk_by(|a, b| a.first_day == b.first_day);
    Reply::html(&Page {
        frame: Frame::new(asked, heading),
        form: Form::new(visit, true),
        feeds: Feeds::new(asked, &asked.filter),
        running: running.iter().map(|event| Card::new(visit, event)).collect(),
        more_running,
        days: days.filter_map(|events| Day::new(visit, events)).collect(),
        next,
    })
}

impl Day {
    fn new(visit: &Visit, events: &[Event]) -> Option<Self> {
        let (words, first) = (visit.asked.words, events.first()?);
        let (date, today) = (first.first_day, visit.today_in(&first.zone()));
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
