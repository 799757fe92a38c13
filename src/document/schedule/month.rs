//! A month that a schedule names once, for the days under or beside it.

use crate::{
    document::{
        blocks::Block,
        text::{TextLine, is_unspaced},
    },
    when::{self, Dialect, Mention, OpeningDays},
};

/// In characters. A longer line is a sentence, and heads nothing.
const LONGEST_TITLE: usize = 80;

#[derive(Clone)]
pub(super) struct Month {
    pub number: i8,
    year: Option<i16>,
    /// As it is written, with its year. None where months are numbered, as in Japanese.
    name: Option<String>,
}

impl Month {
    pub fn alone(text: &str) -> Option<Self> {
        let text = text.replace('\n', " ");
        let text = text.trim().trim_end_matches([':', '：']);
        Self::of(&when::lone_month(text)?, text)
    }

    /// The month of a title, such as "Library events, March 2027".
    pub fn in_title(text: &str, dialect: &Dialect) -> Option<Self> {
        Self::alone(text).or_else(|| {
            let mut months = dialect.find(text).into_iter().filter(Mention::has_month);
            let month = months.next().filter(|_| text.chars().count() <= LONGEST_TITLE)?;
            Self::of(&month, &text[month.span.clone()]).filter(|_| months.next().is_none())
        })
    }

    pub fn heading(block: &Block, dialect: &Dialect) -> Option<Self> {
        let Block::Heading(_, line) = block else { return None };
        Self::in_title(&line.text(), dialect)
    }

    /// A cell in a column of months' numbers.
    pub fn numbered(text: &str) -> Option<Self> {
        let number = when::opening_days(text).filter(|it| it.end == text.trim_end().len())?.first;
        (number <= 12).then_some(Self { number, year: None, name: None })
    }

    fn of(mention: &Mention, text: &str) -> Option<Self> {
        let has_name = !text.contains(is_unspaced);
        let name = has_name.then(|| text.to_owned());
        Some(Self { number: mention.whole_month()?, year: mention.year(), name })
    }

    /// Writes this month into a line: "Sat 5th May", or 5/7（金）. Gives where the date now ends.
    pub fn write_into(&self, line: &mut TextLine, days: &OpeningDays) -> usize {
        let (at, text) = match (&self.name, self.year) {
            (Some(name), _) => (days.numbers.end, format!(" {name}")),
            (None, Some(year)) => (days.numbers.start, format!("{year}/{}/", self.number)),
            (None, None) => (days.numbers.start, format!("{}/", self.number)),
        };
        line.insert(at, &text);
        days.end + text.len()
    }
}

/// The days with which a line begins, unless it gives their month itself.
pub(super) fn bare_days(line: &TextLine, dialect: &Dialect) -> Option<OpeningDays> {
    let text = line.text();
    let days = when::opening_days(&text)?;
    let is_whole = |date: &Mention| date.span.start < days.numbers.end && has_whole_date(date);
    (!dialect.find(&text).iter().any(is_whole)).then_some(days)
}

pub(super) fn has_whole_date(mention: &Mention) -> bool {
    mention.has_day() && mention.has_month()
}

pub(super) fn is_dated(text: &str, dialect: &Dialect) -> bool {
    dialect.find(text).iter().any(has_whole_date)
}

/// Whether numbers count from 1, as those of a list do. A whole month counts further.
pub(super) fn is_numbering(days: &[&OpeningDays]) -> bool {
    (2..28).contains(&days.len())
        && days.iter().zip(1..=3).all(|(day, count)| day.first == count && !day.is_marked)
}
