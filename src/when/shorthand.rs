//! How a printed schedule shortens its dates: a month once, and then only days, as in "18-20",
//! "Sat 5th" or 7日（水）. Such a text is too short to show its language, so all the common ones apply.

use std::ops::Range;

use jiff::tz::TimeZone;

use super::{
    Dialect, Mention, Part,
    languages::Languages,
    tokens::{self, Token},
    words::kind::*,
};

/// In characters, as in "September 2027".
const LONGEST_MONTH: usize = 20;

/// The days of a month with which a line begins.
#[derive(Clone, Debug)]
pub struct OpeningDays {
    pub first: i8,
    /// The bytes from the first number to the last one's suffix.
    pub numbers: Range<usize>,
    /// Where they end, with any weekday after them.
    pub end: usize,
    /// A weekday, a unit or an ordinal's suffix shows that they are no plain numbers.
    pub is_marked: bool,
}

impl OpeningDays {
    pub fn has_weekday(&self) -> bool {
        self.numbers.start > 0 && self.is_marked || self.end > self.numbers.end
    }
}

/// Whether they really are days is for the caller to judge: "12 Quay Street" begins with one.
pub fn opening_days(line: &str) -> Option<OpeningDays> {
    with_tokens(line, |tokens| {
        let (mut days, mut next) = day_at(tokens, 0)?;
        let mut last = days.first;
        while let Some(link) = tokens.get(next)
            && (link.is_mark("-~,&·/+") || link.is(TO | AND))
        {
            let is_tight = link.glued && tokens.get(next + 1).is_some_and(|it| it.glued);
            match day_at(tokens, next + 1) {
                // In "21 - 2nd term begins" the dash only leads to the title.
                Some((later, after))
                    if later.first > last && (is_tight || days.is_marked || !later.is_marked) =>
                {
                    (days.numbers.end, days.end) = (later.numbers.end, later.end);
                    (last, next) = (later.first, after);
                }
                // "6-8 pm"
                _ if is_tight && tokens.get(next + 2).is_some_and(is_of_clock) => return None,
                _ => break,
            }
        }
        Some(days)
    })
}

/// One day, and the index of the token after it.
fn day_at(tokens: &[Token], start: usize) -> Option<(OpeningDays, usize)> {
    let edge = Token::line_end(0);
    let at = |index: usize| tokens.get(index).unwrap_or(&edge);
    let has_weekday = at(start).is(ANY_WEEKDAY);
    let is_lead_in = |index: &usize| at(*index).is_mark(".,") || at(*index).is(OF);
    let number = match has_weekday {
        true => (start + 1..).find(|index| !is_lead_in(index))?,
        false => start,
    };
    let day = at(number).small().filter(|day| (1..=31).contains(day))?;
    let (after, glued) = (at(number + 1), at(number + 1).glued);
    let has_suffix = glued && after.is(ORDINAL | DAY_UNIT);
    let is_figure =
        glued && after.is_mark(":./") && at(number + 2).glued && at(number + 2).is_number();
    // "5th grade", but not "5 Grade four trip".
    let is_count = has_suffix && after.is(ORDINAL) && at(number + 2).is(COUNTER);
    if is_figure || is_count || is_of_clock(after) || glued && after.is_wording() && !has_suffix {
        return None;
    }
    let suffixed = number + 1 + usize::from(has_suffix || glued && after.is_mark("."));
    let next = weekday_end(tokens, suffixed).unwrap_or(suffixed);
    let days = OpeningDays {
        first: day,
        numbers: at(number).start..at(suffixed - 1).end,
        end: at(next - 1).end,
        is_marked: has_weekday || has_suffix || next > suffixed,
    };
    Some((days, next))
}

fn is_of_clock(token: &Token) -> bool {
    token.is(AM | PM | OCLOCK)
}

/// The index after "(Mon)" or (月・祝), or after a weekday that ends the line.
fn weekday_end(tokens: &[Token], at: usize) -> Option<usize> {
    match tokens.get(at..)? {
        [weekday] if weekday.is(ANY_WEEKDAY) => Some(at + 1),
        [open, weekday, rest @ ..] if open.is_mark("(") && weekday.is(ANY_WEEKDAY) => {
            let is_inside = |token: &&Token| token.is(HOLIDAY) || token.is_mark("·/,.");
            let inside = rest.iter().take_while(is_inside).count();
            rest.get(inside)?.is_mark(")").then_some(at + inside + 3)
        }
        _ => None,
    }
}

/// A text that is one month, with or without its year, and nothing else.
pub fn lone_month(text: &str) -> Option<Mention> {
    if text.chars().nth(LONGEST_MONTH).is_some() || !text.contains(char::is_alphabetic) {
        return None;
    }
    let dialect = Dialect::of_page(text, None, &TimeZone::UTC);
    let mut found = dialect.find(text).into_iter().chain(dialect.read_as(Part::Month, text));
    found.find(|month| month.span == (0..text.len()) && month.whole_month().is_some())
}

/// The part whose unit a column's heading is: 月, or the 日 of 日（曜）.
pub fn unit_named(heading: &str) -> Option<Part> {
    with_tokens(heading, |tokens| match tokens {
        [_, next, ..] if next.is_wording() => None,
        [unit, ..] if unit.is(MONTH_UNIT) => Some(Part::Month),
        [unit, ..] if unit.is(DAY_UNIT) => Some(Part::Day),
        _ => None,
    })
}

fn with_tokens<T>(line: &str, read: impl Fn(&[Token]) -> Option<T>) -> Option<T> {
    let mut found = None;
    tokens::each_passage(line.lines().next()?, Languages::COMMON, |tokens| {
        found.get_or_insert_with(|| read(tokens));
    });
    found.flatten()
}
