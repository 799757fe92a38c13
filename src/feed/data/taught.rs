//! What a site's examples say about a table's columns.

use jiff::{civil::Time, tz::TimeZone};

use super::{
    evidence::weight,
    tables::{Column, DataTable},
    values::as_date,
};
use crate::{
    feed::{examples::KnownEvent, times::Written},
    folding::folded,
    source::{Context, text},
    when::Mention,
};

/// A longer text is no title or place.
const LONGEST_TEXT: usize = 1000;

/// The examples, each with the rows of one table that have its title.
pub(super) struct Taught<'t> {
    rows: Vec<(&'t KnownEvent, Vec<usize>)>,
    context: Context<'t>,
}

impl<'t> Taught<'t> {
    pub fn of(table: &DataTable<'_>, examples: &'t [KnownEvent], context: Context<'t>) -> Self {
        let rows = examples.iter().map(|example| {
            let columns = table.columns.iter();
            (example, columns.flat_map(|column| rows_with(column, &example.title)).collect())
        });
        Self { rows: rows.collect(), context }
    }

    pub fn as_title(&self, column: &Column<'_>) -> f32 {
        self.best(|example, _| f32::from(rows_with(column, &example.title).next().is_some()))
    }

    pub fn as_place(&self, column: &Column<'_>) -> f32 {
        self.best(|example, _| f32::from(rows_with(column, &example.place).next().is_some()))
    }

    /// A day alone may have its hour in another column, but a wrong hour counts for nothing.
    pub fn as_start(&self, column: &Column<'_>) -> f32 {
        self.by_cell(column, |example, text| match self.agreement(example, text) {
            (true, true) => 1.0,
            (true, false) if example.time.is_none() || !self.has_time(text) => 0.6,
            _ => 0.0,
        })
    }

    pub fn as_time(&self, column: &Column<'_>) -> f32 {
        self.by_cell(column, |example, text| f32::from(self.agreement(example, text).1))
    }

    fn best(&self, share: impl Fn(&KnownEvent, &[usize]) -> f32) -> f32 {
        let shares = self.rows.iter().map(|(example, rows)| share(example, rows));
        weight::TOLD * shares.fold(0.0, f32::max)
    }

    /// An example whose title is in no row, as in a list of an event's dates, may be in any.
    fn by_cell(&self, column: &Column<'_>, share: impl Fn(&KnownEvent, &str) -> f32) -> f32 {
        self.best(|example, rows| {
            let texts: Vec<_> = match rows {
                [] => column.cells.iter().map(|(_, text)| &**text).collect(),
                rows => rows.iter().flat_map(|row| column.in_row(*row)).collect(),
            };
            let doubt = if rows.is_empty() { 0.25 } else { 1.0 };
            doubt * texts.into_iter().map(|text| share(example, text)).fold(0.0, f32::max)
        })
    }

    fn has_time(&self, text: &str) -> bool {
        match Written::parse(text) {
            Some(written) => written.time().is_some_and(|time| time != Time::MIN),
            None => as_date(text, self.context).iter().flatten().any(Mention::has_time),
        }
    }

    /// Whether a text gives the example's day, and its time, on any clock and in either order.
    fn agreement(&self, example: &KnownEvent, text: &str) -> (bool, bool) {
        let (date, site) = (example.date, self.context.now.time_zone());
        if let Some(written) = Written::parse(text) {
            let moment = written.moment(&TimeZone::UTC, site).map(|own| (own.date(), own.time()));
            let on_day = moment.into_iter().chain([(written.date(), written.time())]);
            let times: Vec<_> =
                on_day.filter(|(day, _)| *day == date).map(|(_, time)| time).collect();
            return (!times.is_empty(), example.time.is_some() && times.contains(&example.time));
        }
        let mentions = as_date(text, self.context).unwrap_or_default();
        let orders = [(Some(date.month()), date.day()), (Some(date.day()), date.month())];
        let mut timed = mentions.iter().filter(|mention| mention.has_time());
        (
            mentions.iter().any(|mention| mention.days().any(|day| orders.contains(&day))),
            example.time.is_some_and(|time| timed.any(|mention| mention.may_be_at(time))),
        )
    }
}

/// `wanted` is folded.
fn rows_with<'c>(column: &'c Column<'_>, wanted: &'c str) -> impl Iterator<Item = usize> + 'c {
    let is_it = move |text: &str| match text.contains(['&', '<']) {
        true => text::line(text).is_some_and(|line| folded(&line) == wanted),
        false => folded(text) == wanted,
    };
    let cells = column.cells.iter().take(if wanted.is_empty() { 0 } else { usize::MAX });
    cells.filter(move |(_, text)| text.len() <= LONGEST_TEXT && is_it(text)).map(|(row, _)| *row)
}
