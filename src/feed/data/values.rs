//! What a column's values look like.

use jiff::{civil::Time, tz::TimeZone};
use rustc_hash::FxHashSet;

use super::tables::Column;
use crate::{
    feed::times::Written,
    source::{Context, text},
    when::{Dialect, Mention, Moment},
};

const SAMPLED: usize = 24;
/// A longer text is prose, even if it holds a date.
const LONGEST_DATE: usize = 120;
const LONGEST_TITLE: usize = 250;
/// Outside these, a date stands for "none", or is a number that only looks like one.
const YEARS: std::ops::Range<i16> = 1971..2100;

/// Shares of a sample of the cells, from 0 to 1.
#[derive(Default)]
pub(super) struct ValueShares {
    /// The share of the table's rows that have a value.
    pub filled: f32,
    pub distinct: f32,
    pub dates: f32,
    /// Dates with a time other than midnight.
    pub timed: f32,
    /// Dates in a form that can be read in only one way.
    pub standard: f32,
    pub with_year: f32,
    pub with_offset: f32,
    /// Dates such as 10:42:17, which a clock wrote and no person chose.
    pub stamps: f32,
    pub ahead: f32,
    /// Times with no date.
    pub times: f32,
    pub numbers: f32,
    pub links: f32,
    /// Short texts for people to read.
    pub phrases: f32,
    /// Phrases that are more than one lower-case word.
    pub worded: f32,
}

impl ValueShares {
    pub fn of(column: &Column<'_>, rows: usize, context: Context<'_>) -> Self {
        let step = column.cells.len().div_ceil(SAMPLED).max(1);
        let sample: Vec<&str> =
            column.cells.iter().step_by(step).map(|(_, text)| &**text).collect();
        let share = 1.0 / sample.len() as f32;
        let mut values = Self {
            filled: (column.cells.len() as f32 / rows as f32).min(1.0),
            distinct: share * sample.iter().collect::<FxHashSet<_>>().len() as f32,
            ..Self::default()
        };
        sample.iter().for_each(|text| values.count(text, share, context));
        values
    }

    fn count(&mut self, text: &str, share: f32, context: Context<'_>) {
        let add = |total: &mut f32, is_so: bool| *total += if is_so { share } else { 0.0 };
        let is_number = text.parse::<f64>().is_ok() || matches!(text, "true" | "false");
        add(&mut self.numbers, is_number);
        if let Some(written) = Written::parse(text) {
            if YEARS.contains(&written.date().year()) {
                // A day is stored as its midnight, either here or in UTC.
                let site = context.now.time_zone();
                let here = written.moment(site, site).and_then(Moment::time);
                let time =
                    written.time().filter(|time| *time != Time::MIN && here != Some(Time::MIN));
                for total in [&mut self.dates, &mut self.standard, &mut self.with_year] {
                    add(total, true);
                }
                add(&mut self.timed, time.is_some());
                add(&mut self.with_offset, matches!(written, Written::Exact(..)));
                add(&mut self.stamps, time.is_some_and(|time| !matches!(time.second(), 0 | 59)));
                add(&mut self.ahead, written.date() > context.now.date());
            }
        } else if text::is_link(text) {
            add(&mut self.links, true);
        } else if let Some(mentions) = (!is_number).then(|| as_date(text, context)).flatten() {
            let (has_day, has_time) =
                (mentions.iter().any(Mention::has_day), mentions.iter().any(Mention::has_time));
            add(&mut self.dates, has_day);
            add(&mut self.timed, has_day && has_time);
            let seconds = text.split(' ').find_map(|word| word.split(':').nth(2)?.parse().ok());
            add(&mut self.stamps, has_day && matches!(seconds, Some(1..59_u8)));
            add(&mut self.with_year, mentions.iter().any(Mention::has_year));
            add(&mut self.times, has_time && !has_day);
        } else if !is_number && !text::is_code(text) && text.contains(char::is_alphabetic) {
            let is_phrase = text.chars().nth(LONGEST_TITLE).is_none() && !text.contains("<p");
            add(&mut self.phrases, is_phrase);
            add(
                &mut self.worded,
                is_phrase && text.contains(|c: char| !c.is_ascii_lowercase() && c != '-'),
            );
        }
    }
}

/// Whether each of a column's first texts has a day somewhere in it.
pub(super) fn mention_days(column: &Column<'_>, context: Context<'_>) -> bool {
    let mut sample = column.cells.iter().take(SAMPLED);
    sample.all(|(_, text)| {
        text.len() <= LONGEST_TITLE && mentions(text, context).iter().any(Mention::has_day)
    })
}

fn mentions(text: &str, context: Context<'_>) -> Vec<Mention> {
    Dialect::of_page(text, context.options.language.as_deref(), &TimeZone::UTC).find(text)
}

/// The dates and times of a text that is little else.
pub(super) fn as_date(text: &str, context: Context<'_>) -> Option<Vec<Mention>> {
    if text.len() > LONGEST_DATE || !text.contains(char::is_numeric) {
        return None;
    }
    let mentions = mentions(text, context);
    let letters = |text: &str| text.chars().filter(|c| c.is_alphanumeric()).count();
    let covered: usize = mentions.iter().map(|mention| letters(&text[mention.span.clone()])).sum();
    (3 * covered >= 2 * letters(text)).then_some(mentions)
}
