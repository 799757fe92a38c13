//! The further pages of a listing.

mod elsewhere;
mod links;
mod numbers;
mod series;

pub(super) use elsewhere::{feeds, frames};
pub(super) use links::next_pages;
pub use series::{Series, series};

use jiff::civil::Date;
use url::Url;

use crate::{
    source::{Context, Reading},
    when::year_and_month,
};

/// The first day of the month that an address names.
fn month_in(url: &Url) -> Option<Date> {
    let (year, month) = year_and_month(url.as_str())?;
    Date::new(year, month?, 1).ok()
}

/// Drops the links that lead past the horizon, until it has moved.
pub(super) fn stop_at_horizon(reading: &mut Reading, context: Context<'_>) {
    let last_day = context.options.horizon.last_day(context.now);
    // One far-off event at the end of a page does not show that the list has got there.
    let mut latest = reading.records.iter().rev().take(3).map(|record| record.starts_at.date());
    let is_ascending =
        reading.records.first().map(|first| first.starts_at.date()) <= latest.clone().next();
    let has_passed = is_ascending && latest.len() > 0 && latest.all(|day| day > last_day);
    let links = reading.next_pages.len();
    reading
        .next_pages
        .retain(|link| !has_passed && month_in(link).is_none_or(|month| month <= last_day));
    if reading.next_pages.len() < links {
        reading.reread_at = reading.reread_at.or(context.tomorrow());
    }
}
