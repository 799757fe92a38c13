//! Finds a page's rules, each with the words around it.

use jiff::ZonedDateTime;

use super::{
    lines::Lines,
    names::name_in,
    timetable,
    words::{ENDED, HOURS, MEETS, NO_EVENT, WEEKDAY_LABEL},
};
use crate::when::{Dialect, Mention, Recurrence};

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
    /// The words that lead to it, after an earlier rule of the same sentence.
    pub clause: Option<String>,
}

pub(super) fn find(lines: &Lines, signs: &[usize], now: &ZonedDateTime) -> Vec<RuleStatement> {
    let dialect = lines.dialect;
    let mut signed: Vec<usize> = signs.iter().map(|&offset| lines.at(offset)).collect();
    let heads_days = |line: &usize| WEEKDAY_LABEL.is_all_of(lines.text(*line));
    let columns = (0..lines.count()).filter(heads_days).take(MOST_LINES);
    signed.extend(columns.flat_map(|top| lines.column_under(top).take(MOST_LINES)));
    signed.sort_unstable();
    signed.dedup();
    signed.truncate(MOST_LINES);
    let read = |text: &str| dialect.recurrences(text, now);
    let own =
        |line| timetable::days_in_cells(lines, line).unwrap_or_else(|| lines.text(line).into());
    signed.retain(|&line| {
        // A sentence that only mentions a weekday may still amend the rule above it.
        let is_short = lines.text(line).len() <= timetable::LONGEST_DAY;
        let is_rule = |one: &Recurrence| one.is_explicit || one.has_time() || is_short;
        lines.text(line).len() <= LONGEST_LINE && read(&own(line)).iter().any(is_rule)
    });
    let mut found = Vec::new();
    for (index, &line) in signed.iter().enumerate() {
        let next_rule = signed.get(index + 1).copied().unwrap_or(lines.count());
        let row = lines.entry_row(line);
        let end = row.as_ref().map_or(next_rule, |row| row.end.min(next_rule));
        // A poster sets the rule and its season as headings alike.
        let is_season = |later: usize| {
            later == line + 1 && lines.level(line).is_some() && lines.is_date(lines.text(later))
        };
        let later = (line + 1..end).take_while(|&later| {
            let text = lines.text(later);
            text.len() <= LONGEST_LINE
                && (!lines.begins_section(later) || is_season(later))
                && !HOURS.is_meant_in(text)
                && !NO_EVENT.is_meant_in(text)
                && !ENDED.is_in(text)
        });
        let programme = timetable::items(lines, line, later.clone());
        if !programme.is_empty() {
            for (time, name) in programme {
                let text = format!("{} {time}", own(line));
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
        // "All meetings are at 8.30." may stand above their days.
        let general = line.checked_sub(1).filter(|above| {
            let text = lines.text(*above);
            MEETS.is_in(text)
                && !signed.contains(above)
                && !dialect.find(text).iter().any(Mention::has_day)
        });
        let is_next_entry =
            |later: &usize| lines.is_label(*later) && name_in(lines.text(*later)).is_some();
        let later = later.take(LINES_AFTER).take_while(|later| !is_next_entry(later));
        let others = earlier.chain(later).chain(general).map(|line| lines.text(line).to_owned());
        let passage: Vec<_> = std::iter::once(own(line)).chain(others).collect();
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
            clause: earlier.and_then(|end| {
                let between = text.get(end..span.start)?.trim_end_matches([',', ' ']);
                between.rsplit([',', ';']).next().map(String::from)
            }),
        }
    };
    recurrences.iter().map(statement).collect()
}

fn is_only_time(text: &str, dialect: &Dialect) -> bool {
    matches!(&dialect.find(text)[..], [one] if one.has_time() && one.span.len() + 2 >= text.len())
}
