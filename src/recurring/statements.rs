//! Finds a page's rules, each with the words around it.

use jiff::ZonedDateTime;

use super::{
    lines::Lines,
    names::name_in,
    words::{HOURS, NO_EVENT},
};
use crate::when::{Dialect, Recurrence};

/// A page with more lines about weekdays is a timetable or a calendar, and only these are read.
const MOST_LINES: usize = 200;
const MOST_STATEMENTS: usize = 100;
const LONGEST_LINE: usize = 6000;
/// How many lines after a rule may give its time or its exceptions.
const LINES_AFTER: usize = 4;

pub(super) struct RuleStatement {
    pub recurrence: Recurrence,
    pub line: usize,
    /// The words that give the rule, and those of its sentence before and after them.
    pub phrase: String,
    pub before: String,
    pub after: String,
    /// The words between it and an earlier rule of the same sentence.
    pub clause: Option<String>,
}

pub(super) fn find(lines: &Lines, signs: &[usize], now: &ZonedDateTime) -> Vec<RuleStatement> {
    let dialect = lines.dialect;
    let mut signed: Vec<usize> = signs.iter().map(|&offset| lines.at(offset)).collect();
    signed.dedup();
    signed.truncate(MOST_LINES);
    let read = |text: &str| dialect.recurrences(text, now);
    signed.retain(|&line| {
        lines.text(line).len() <= LONGEST_LINE && !read(lines.text(line)).is_empty()
    });
    let mut found = Vec::new();
    for (index, &line) in signed.iter().enumerate() {
        let next_rule = signed.get(index + 1).copied().unwrap_or(lines.count());
        let row = lines.entry_row(line);
        let end = row.as_ref().map_or(next_rule, |row| row.end.min(next_rule));
        let later = (line + 1..end).take_while(|&later| {
            let text = lines.text(later);
            text.len() <= LONGEST_LINE
                && lines.level(later).is_none()
                && !HOURS.is_meant_in(text)
                && !NO_EVENT.is_meant_in(text)
        });
        let programme = programme(lines, line, later.clone(), dialect);
        if !programme.is_empty() {
            for (time, name) in programme {
                let text = format!("{} {time}", lines.text(line));
                let named = |one| RuleStatement { after: name.clone(), ..one };
                found.extend(statements(&text, read(&text), line).into_iter().map(named));
            }
            continue;
        }
        // The time may come before the day: in its row, or as the first line under a heading.
        let is_headed = |top: &usize| {
            (lines.level(*top).is_some() || lines.is_label(*top))
                && lines.text(*top).contains(char::is_alphabetic)
        };
        let above = line.checked_sub(2).filter(is_headed).map_or(line, |top| top + 1);
        let earlier = row.map_or(above, |row| row.start)..line;
        let earlier = earlier.filter(|&cell| is_only_time(lines.text(cell), dialect));
        let is_next_entry =
            |later: &usize| lines.is_label(*later) && name_in(lines.text(*later)).is_some();
        let later = later.take(LINES_AFTER).take_while(|later| !is_next_entry(later));
        let passage: Vec<&str> = std::iter::once(line)
            .chain(earlier)
            .chain(later)
            .map(|line| lines.text(line))
            .collect();
        let text = passage.join("\n");
        found.extend(statements(&text, read(&text), line));
    }
    found.truncate(MOST_STATEMENTS);
    found
}

fn statements(text: &str, recurrences: Vec<Recurrence>, line: usize) -> Vec<RuleStatement> {
    let part = |from: usize, to: usize| text.get(from..to).unwrap_or_default().to_owned();
    let statement = |recurrence: &Recurrence| {
        let Recurrence { span, sentence, .. } = recurrence;
        let others = || {
            recurrences.iter().filter(|other| other.sentence == *sentence).map(|other| &other.span)
        };
        let first = others().map(|other| other.start).min().unwrap_or(span.start);
        let last = others().map(|other| other.end).max().unwrap_or(span.end);
        let earlier = others().map(|other| other.end).filter(|end| *end <= span.start).max();
        RuleStatement {
            recurrence: recurrence.clone(),
            line,
            phrase: part(span.start, span.end),
            before: part(sentence.start, first),
            after: part(last, sentence.end),
            clause: earlier.map(|end| part(end, span.start)),
        }
    };
    recurrences.iter().map(statement).collect()
}

fn is_only_time(text: &str, dialect: &Dialect) -> bool {
    matches!(&dialect.find(text)[..], [one] if one.has_time() && one.span.len() + 2 >= text.len())
}

/// Under a line such as "Sundays", the lines such as "10 am Family service": each time and name.
fn programme(
    lines: &Lines,
    line: usize,
    later: impl Iterator<Item = usize>,
    dialect: &Dialect,
) -> Vec<(String, String)> {
    let text = lines.text(line);
    if text.len() > 40 || dialect.find(text).iter().any(|mention| mention.has_time()) {
        return Vec::new();
    }
    let item = |line: usize| {
        let text = lines.text(line);
        let time = dialect.find(text).into_iter().find(|one| one.has_time() && !one.has_day())?;
        let name = name_in(&text[time.span.end..]).or_else(|| name_in(&text[..time.span.start]))?;
        Some((text[time.span].to_owned(), name))
    };
    later.take(MOST_STATEMENTS).map_while(item).collect()
}
