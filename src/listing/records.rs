//! Rows of terms to records: dates resolved, markers taken off, and repeats dropped.

use std::collections::BTreeMap;

use jiff::civil::Date;

use super::{
    Hints,
    status::Markers,
    survey::Survey,
    vocabulary::{Senses, WORDS},
};
use crate::{
    assemble::{
        Row,
        term::{Field, Term},
    },
    event::{Record, Status},
    when::{self, Clues, Dialect, Mention, Occurrence, Part, RecordDate},
};

const LONGEST_NAME: usize = 80;
const LONGEST_TITLE: usize = 500;
const LONGEST_DESCRIPTION: usize = 4000;

/// Each row's records, with the row's index. `origin` gives a row's list, whose rows resolve their
/// years together, and the day that "today" means in it.
pub(super) fn records(
    rows: &[Row],
    origin: impl Fn(&Row) -> (usize, Option<Date>),
    survey: &Survey,
    hints: &Hints,
) -> Vec<(usize, Record)> {
    let (dialect, page_title) = (survey.dialect, page_title(hints));
    let mut lists: BTreeMap<usize, Vec<usize>> = BTreeMap::new();
    for (index, row) in rows.iter().enumerate() {
        lists.entry(origin(row).0).or_default().push(index);
    }
    let clues = Clues { now: hints.now, url: Some(hints.url.as_str()) };
    let is_period = |mention: &Mention| mention.has_year() && !mention.has_day();
    let outermost: Vec<Mention> =
        dialect.find(hints.title.unwrap_or_default()).into_iter().filter(is_period).collect();
    let mut records = Vec::new();
    for members in lists.values() {
        let mut last_month = None;
        let entries = members.iter().map(|&row| {
            let mut entry = entry(&rows[row], survey, &outermost);
            if !is_street(&rows[row], survey) {
                carry_month(&mut entry, &mut last_month, dialect);
            }
            origin(&rows[row]).1.inspect(|&today| entry.count_from(today));
            entry
        });
        let entries: Vec<RecordDate> = entries.collect();
        for (&row, occurrences) in members.iter().zip(when::resolve(&entries, &clues)) {
            records.extend(
                occurrences
                    .into_iter()
                    .map(|occurrence| (row, record(&rows[row], occurrence, page_title))),
            );
        }
    }
    records.sort_by_key(|(row, _)| *row);
    records
}

/// "26th St." reads as a day with no month.
fn is_street(row: &Row, survey: &Survey) -> bool {
    row.own
        .first()
        .is_some_and(|day| WORDS.at(survey.text, day.span.end + 1, Senses::STREET).is_some())
}

/// A list may write a month only with its first day. A day within the last range only gives the
/// hours of that range.
fn carry_month(entry: &mut RecordDate, last: &mut Option<Mention>, dialect: &Dialect) {
    if let Some(whole) = entry.own.iter().rfind(|it| it.has_month() && it.has_day()) {
        *last = Some(whole.clone());
    } else if let Some(last) = last
        && let Some(month) = last.days().filter_map(|(month, _)| month).last()
        && !entry.own.iter().chain(&entry.inherited).any(|it| it.has_month() || it.is_relative())
        && !entry.own.iter().flat_map(Mention::days).any(|(_, day)| last.runs_through(month, day))
    {
        entry.inherited.splice(..0, dialect.read_as(Part::Month, &month.to_string()));
    }
}

/// The title of last resort: the page's, without the site's name.
fn page_title<'a>(hints: &Hints<'a>) -> &'a str {
    let parts = hints
        .title
        .into_iter()
        .flat_map(|title| title.split(['|', '｜']).flat_map(|part| part.split(" - ")));
    let parts = parts.map(str::trim).filter(|part| !part.is_empty());
    let is_event = |part: &&str| {
        WORDS.senses(part).has(Senses::EVENT)
            && !WORDS.covers(part, Senses::LISTING | Senses::FURNITURE)
    };
    parts
        .clone()
        .find(is_event)
        .or(hints.title)
        .filter(|title| !title.is_empty())
        .or(hints.url.host_str())
        .unwrap_or("Event")
}

/// The common terms that rows have no term of their own for, each with its number of rows.
pub(super) fn inherited_terms(rows: &[Row]) -> Vec<(Term, usize)> {
    let mut counts: BTreeMap<_, (&Term, usize)> = BTreeMap::new();
    for row in rows {
        for &term in
            row.inherited.iter().filter(|term| row.own.iter().all(|own| own.field != term.field))
        {
            counts.entry((term.node, &term.field)).or_insert((term, 0)).1 += 1;
        }
    }
    counts.into_values().map(|(term, count)| (term.clone(), count)).collect()
}

fn entry(row: &Row, survey: &Survey, outermost: &[Mention]) -> RecordDate {
    let mut entry = RecordDate::default();
    let has_day = row.own.iter().any(|term| matches!(term.field, Field::Day | Field::Date));
    let has_start = row.own.iter().any(|term| {
        term.field == Field::Time
            && !mentions(term, survey).iter().all(|it| it.is_doors() || it.starts().is_empty())
    });
    for (term, is_own) in row
        .own
        .iter()
        .map(|term| (term, true))
        .chain(row.inherited.iter().map(|term| (term, false)))
    {
        let is_day = matches!(term.field, Field::Day | Field::Date);
        let is_specific = is_own && (is_day || term.field == Field::Time) || is_day && !has_day;
        // A time beside the date may be the doors, where the record gives its start elsewhere.
        let dates = |it: Mention| {
            if is_day && has_start && !it.is_range() { it.without_times() } else { it }
        };
        (if is_specific { &mut entry.own } else { &mut entry.inherited })
            .extend(mentions(term, survey).into_iter().map(dates));
    }
    entry.inherited.extend_from_slice(outermost);
    entry
}

fn mentions(term: &Term, survey: &Survey) -> Vec<Mention> {
    let (part, has_it): (Part, fn(&Mention) -> bool) = match term.field {
        Field::Year => (Part::Year, Mention::has_year),
        Field::Month => (Part::Month, Mention::has_month),
        Field::Day | Field::Date => (Part::Day, Mention::has_day),
        Field::Time => (Part::Time, Mention::has_time),
        _ => return Vec::new(),
    };
    let (dialect, surveyed) = (survey.dialect, survey.mentions_in(&term.span));
    let is_surveyed = matches!(surveyed, [only] if only.span == term.span && has_it(only))
        && term.text.split(' ').eq(survey.slice(&term.span).split([' ', '\n']));
    let mut found = if is_surveyed { surveyed.to_vec() } else { dialect.find(&term.text) };
    if term.field == Field::Time {
        found =
            found.iter().filter(|mention| mention.has_time()).map(Mention::only_times).collect();
    }
    if found.iter().any(has_it) {
        found
    } else {
        dialect.read_as(part, &term.text).into_iter().collect()
    }
}

fn record(row: &Row, occurrence: Occurrence, page_title: &str) -> Record {
    let text = |field| {
        row.get(&field).map(|term| term.text.trim().to_owned()).filter(|text| !text.is_empty())
    };
    // "Meetings 2027" says less than a page's title that names the council.
    let says_less = |title: &String| {
        title.ends_with(char::is_numeric)
            && page_title.len() < LONGEST_NAME
            && !page_title.contains(title.as_str())
            && WORDS.wholly(title, Senses::LISTING).has(Senses::LISTING)
    };
    let title = text(Field::Title).filter(|title| !says_less(title));
    let title = title.unwrap_or_else(|| page_title.to_owned());
    let Markers { title, status, note } = Markers::of(&shortened(title, LONGEST_TITLE));
    let notice = text(Field::Status).map(|notice| Markers::status_of(WORDS.senses(&notice)));
    let extra = row.inherited.iter().rev().chain(&row.own).filter_map(|term| match &term.field {
        Field::Other(name) => Some((name.clone(), term.text.clone())),
        _ => None,
    });
    Record {
        ends_at: occurrence.ends_at,
        place: text(Field::Place).map(|place| shortened(place, LONGEST_TITLE)),
        url: text(Field::Url),
        description: text(Field::Description).map(|text| shortened(text, LONGEST_DESCRIPTION)),
        image: text(Field::Image),
        price: text(Field::Price),
        status: notice.filter(|notice| *notice != Status::Scheduled).unwrap_or(status),
        note,
        is_doors: occurrence.is_doors,
        extra: extra.collect(),
        year_inferred: occurrence.year_inferred,
        ..Record::new(title, occurrence.starts_at)
    }
}

fn shortened(mut text: String, bytes: usize) -> String {
    if text.len() > bytes {
        text.truncate(text.floor_char_boundary(bytes));
        text.push('…');
    }
    text
}
