//! `/month`: a calendar's grid, which on a phone is a list.

use askama::Template;
use jiff::civil::Date;

use super::{
    card::Card,
    frame::{Feeds, Form, Frame},
    reply::{Failure, Reply},
    visit::Visit,
};
use crate::filter::{Days, Filter, Period};

const EVENTS_A_CELL: usize = 4;

#[derive(Template)]
#[template(path = "month.html")]
struct Page<'a> {
    frame: Frame<'a>,
    form: Form<'a>,
    feeds: Feeds,
    previous: String,
    next: String,
    weekdays: Vec<&'static str>,
    /// A day of another month is empty.
    weeks: Vec<Vec<Option<Cell>>>,
    is_empty: bool,
}

struct Cell {
    date: Date,
    weekday: &'static str,
    href: String,
    is_today: bool,
    /// With whether each began on an earlier day.
    cards: Vec<(Card, bool)>,
    has_more: bool,
}

pub(super) fn page(visit: &Visit) -> Result<Reply, Failure> {
    let (asked, words, today) = (visit.asked, visit.asked.words, visit.today());
    let period = asked.filter.when.or(asked.filter.from);
    let first = period.map_or(today, |period| period.days(today).first).first_of_month();
    let last = first.last_of_month();
    let during = |when| Filter { when, from: None, to: None, ..asked.filter.clone() };
    let month_of =
        |day: Date| asked.link("month", &during(Some(Period::Month(day.first_of_month()))));

    let blanks = match words.week_starts_on_sunday {
        true => first.weekday().to_sunday_zero_offset(),
        false => first.weekday().to_monday_zero_offset(),
    };
    let (blanks, length) = (i32::from(blanks), i32::from(last.day()));
    let cell = |offset| {
        let date = Days::shift(first, offset);
        let is_in_month = (0..length).contains(&offset);
        is_in_month.then(|| Cell::new(visit, date, &during(Some(Period::Day(date))))).transpose()
    };
    let weeks: Vec<Vec<_>> = ((-blanks..length).step_by(7))
        .map(|start| (start..start + 7).map(cell).collect())
        .collect::<rusqlite::Result<_>>()?;
    Reply::html(&Page {
        frame: Frame::new(asked, words.date(words.month_format, first)),
        form: Form::new(visit, false),
        feeds: Feeds::new(asked, &during(None)),
        previous: month_of(Days::shift(first, -1)),
        next: month_of(Days::shift(last, 1)),
        weekdays: (0..7).map(|column| words.weekday(Days::shift(first, column - blanks))).collect(),
        is_empty: weeks.iter().flatten().flatten().all(|cell| cell.cards.is_empty()),
        weeks,
    })
}

impl Cell {
    fn new(visit: &Visit, date: Date, filter: &Filter) -> rusqlite::Result<Self> {
        let search = visit.search(filter)?;
        let mut events = search.starting(None, date, EVENTS_A_CELL + 1)?;
        events.extend(search.running(None, EVENTS_A_CELL + 1 - events.len())?);
        let shown = events.iter().take(EVENTS_A_CELL);
        Ok(Self {
            date,
            weekday: visit.asked.words.weekday(date),
            href: visit.asked.link("", filter),
            is_today: date == visit.today(),
            cards: shown.map(|event| (Card::new(visit, event), event.first_day < date)).collect(),
            has_more: events.len() > EVENTS_A_CELL,
        })
    }
}
