//! A filter in a reader's words, for the chips above a list and for a calendar's name.

use rusqlite::{Connection, Result};

use super::words::{Wording, fill};
use crate::{
    event::Status,
    filter::{Filter, Period},
    store::query::{self, summary},
};

/// One for each of [`Filter::parameters`], in its order. `km` has none, since `near` says it.
pub(super) fn labels(
    connection: &Connection,
    filter: &Filter,
    words: &Wording,
) -> Result<Vec<Option<String>>> {
    let label = |(name, value): (&str, String)| {
        let days = || value.parse().map_or(value.clone(), |period| period_name(period, words));
        Ok(Some(match name {
            "q" => fill(words.quoted, &value),
            "when" => days(),
            "from" => fill(words.since, days()),
            "to" => fill(words.until, days()),
            "site" => summary::display_name(connection, &value)?,
            "venue" => {
                let venue =
                    value.parse().ok().map(|id| query::venue(connection, id)).transpose()?;
                venue.flatten().map_or(value, |venue| venue.name)
            }
            "near" => fill(words.within, filter.km.unwrap_or_default()),
            "km" => return Ok(None),
            "not_tag" => fill(words.without, &value),
            "status" => {
                Status::named(&value).map_or(value, |it| words.statuses[it as usize].into())
            }
            "changed_since" => fill(words.changed_since, days()),
            "all" => words.past_too.to_owned(),
            _ => value,
        }))
    };
    filter.parameters().into_iter().map(label).collect()
}

fn period_name(period: Period, words: &Wording) -> String {
    match period {
        Period::Offset(0) => words.today.to_owned(),
        Period::Offset(1) => words.tomorrow.to_owned(),
        Period::Weekend => words.weekend.to_owned(),
        Period::Week => words.week.to_owned(),
        Period::Day(day) => words.date(words.day_and_year_format, day),
        Period::Month(first) => words.date(words.month_format, first),
        Period::Offset(_) | Period::RestOfMonth => period.to_string(),
    }
}
