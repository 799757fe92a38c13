//! Date and time expressions.

mod moment;

use std::ops::Range;

use jiff::{ZonedDateTime, tz::TimeZone};
pub use moment::Moment;

/// How one page writes its dates: the languages in play and the order of day and month.
#[derive(Clone, Debug)]
pub struct Dialect {}

impl Dialect {
    pub fn of_page(_text: &str, _language: Option<&str>, _zone: &TimeZone) -> Self {
        Self {}
    }

    /// Every expression in a text, in order. None crosses a line.
    pub fn find(&self, _text: &str) -> Vec<Mention> {
        Vec::new()
    }

    /// Reads a text that is known to be one part of a date, such as "17", "July" or "H28".
    pub fn read_as(&self, _part: Part, _text: &str) -> Option<Mention> {
        None
    }

    /// Every year, month or day that a text covers: 3, 4, 5 and 6 for the months of "3～6月".
    pub fn expand(&self, _part: Part, _text: &str) -> Vec<i16> {
        Vec::new()
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Part {
    Year,
    Month,
    Day,
    Time,
}

/// One expression, which may be partial.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Mention {
    pub span: Range<usize>,
}

impl Mention {
    pub fn has_day(&self) -> bool {
        false
    }
    pub fn has_month(&self) -> bool {
        false
    }
    pub fn has_year(&self) -> bool {
        false
    }
    pub fn has_time(&self) -> bool {
        false
    }
    pub fn has_weekday(&self) -> bool {
        false
    }
    pub fn is_doors(&self) -> bool {
        false
    }
    pub fn is_range(&self) -> bool {
        false
    }
    pub fn occurrences(&self) -> usize {
        0
    }
    pub fn shape(&self) -> u64 {
        0
    }
}

/// What one record of a list says of its date.
#[derive(Clone, Debug, Default)]
pub struct Entry {
    /// In page order.
    pub own: Vec<Mention>,
    /// Nearest first. These fill only what is missing.
    pub inherited: Vec<Mention>,
}

#[derive(Clone, Copy, Debug)]
pub struct Clues<'a> {
    pub now: &'a ZonedDateTime,
    pub url: Option<&'a str>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Occurrence {
    pub starts_at: Moment,
    pub ends_at: Option<Moment>,
    pub year_inferred: bool,
}

/// The occurrences of each entry of one list, given in page order.
pub fn resolve(entries: &[Entry], _clues: &Clues) -> Vec<Vec<Occurrence>> {
    vec![Vec::new(); entries.len()]
}

pub fn read(_text: &str, _language: Option<&str>, _now: &ZonedDateTime) -> Vec<Occurrence> {
    Vec::new()
}

/// Brings other spellings to one form: July to 7月, 大晦日 to 12月31日.
pub fn normalise(text: &str) -> String {
    text.to_owned()
}
