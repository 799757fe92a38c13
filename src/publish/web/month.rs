//! `/month`: a calendar's grid, which on a phone is a list.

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
    filter::{Days, Period},
    store::query::EventSearch,
};

const EVENTS_A_CELL: usize = 4;

#[derive(Template)]
#[template(path = "month.html")]
struct MonthPage<'a> {
    frame: Frame<'a>,
    form: SearchForm,
    feeds: Feeds,
    previous: String,
    next: String,
    today: String,
    weekdays: Vec<&'static str>,
    /// A day of another month is empty.
    weeks: Vec<Vec<Option<DayCell>>>,
    is_empty: bool,
}

struct DayCell {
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
    let filter = asked.during(Some(Period::Month(first)));
    let mut search = visit.search_by_one_calendar(&filter)?;
    search.gather()?;
    let month_of =
        |day: Date| asked.link("month", &asked.during(Some(Period::Month(day.first_of_month()))));

    let blanks = match words.week_starts_on_sunday {
        true => first.weekday().to_sunday_zero_offset(),
        false => first.weekday().to_monday_zero_offset(),
    };
    let (blanks, length) = (i32::from(blanks), i32::from(last.day()));
    let cell = |offset| {
        let date = Days::shift(first, offset);
        let is_in_month = (0..length).contains(&offset);
        is_in_month.then(|| DayCell::new(visit, date, &search)).transpose()
    };
    let weeks: Vec<Vec<_>> = ((-blanks..length).step_by(7))
        .map(|start| (start..start + 7).map(cell).collect())
        .collect::<rusqlite::Result<_>>()?;
    Reply::html(&MonthPage {
        frame: Frame::new(asked, words.date(words.month_format, first)),
        form: SearchForm::new(visit, filter.when)?,
        feeds: Feeds::new(asked, &filter),
        previous: month_of(Days::shift(first, -1)),
        next: month_of(Days::shift(last, 1)),
        today: month_of(today) + "#today",
        weekdays: (0..7).map(|column| words.weekday(Days::shift(first, column - blanks))).collect(),
        is_empty: weeks.iter().flatten().flatten().all(|cell| cell.cards.is_empty()),
        weeks,
    })
}

impl DayCell {
    fn new(visit: &Visit, date: Date, month: &EventSearch) -> rusqlite::Result<Self> {
        let search = month.within(Days::only(date));
        let mut events = search.starting(None, EVENTS_A_CELL + 1)?;
        events.extend(search.running(None, EVENTS_A_CELL + 1 - events.len())?);
        let shown = events.iter().take(EVENTS_A_CELL);
        Ok(Self {
            date,
            weekday: visit.asked.words.weekday(date),
            href: visit.asked.link("", &visit.asked.during(Some(Period::Day(date)))),
            is_today: date == visit.today(),
            cards: shown.map(|event| (Card::new(visit, event), event.first_day < date)).collect(),
            has_more: events.len() > EVENTS_A_CELL,
        })
    }
}
