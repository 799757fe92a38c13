//! Headings such as "Day 2" and 2日目, which count from the first day of a run that is given above.

use jiff::{ToSpan, civil::Date};

use super::{Prominence, Span, Survey};
use crate::{
    listing::vocabulary::{Senses, WORDS},
    when::{Mention, Part},
};

const LONGEST_HEADING: usize = 80;

pub(super) fn find(survey: &Survey) -> Vec<Mention> {
    let headings = Vec::from_iter((0..survey.lines.len()).filter_map(|it| numbered(survey, it)));
    let (Some((first, 1)), 2..) = (headings.first(), headings.len()) else { return Vec::new() };
    let mut above = survey.mentions_in(&(0..first.start)).iter().rev();
    let run = above.find(|it| it.has_day() && (it.is_range() || it.occurrences() > 1));
    let day = |(span, number): &(Span, i8)| {
        let (run, (month, day)) = run.zip(run?.days().next())?;
        let year = run.year();
        let first = Date::new(year.unwrap_or(survey.this_year), month?, day).ok()?;
        let date = first.checked_add((number - 1).days()).ok()?;
        let is_in_run = run.runs_through(date.month(), date.day())
            || run.days().any(|day| day == (Some(date.month()), date.day()));
        let text = date.strftime(if year.is_some() { "%-d %B %Y" } else { "%-d %B" }).to_string();
        let mut mention = survey.dialect.read_as(Part::Day, &text).filter(|_| is_in_run)?;
        mention.span = span.clone();
        Some(mention)
    };
    headings.iter().map(day).collect::<Option<_>>().unwrap_or_default()
}

/// The words "Day 2" at the start of a heading that has no date, and their number.
fn numbered(survey: &Survey, line: usize) -> Option<(Span, i8)> {
    let (span, text) = (&survey.lines[line].span, survey.line_text(line));
    let head = text.as_bytes().iter().take("Giorno 1".len());
    let figure = head.filter(|_| text.len() <= LONGEST_HEADING).position(u8::is_ascii_digit)?;
    if text[figure + 1..].starts_with(|c: char| c.is_ascii_digit())
        || survey.mentions_in(span).iter().any(Mention::has_day)
        || survey.prominence(line) == Prominence::Plain
    {
        return None;
    }
    let before = WORDS.at(text, 0, Senses::DAY_LABEL).filter(|word| word.end + 1 >= figure);
    let after = || WORDS.at(text, figure + 1, Senses::DAY_LABEL).map(|word| word.end);
    let end = before.map(|_| figure + 1).or_else(after)?;
    Some((span.start..span.start + end, text[figure..=figure].parse().ok()?))
}
