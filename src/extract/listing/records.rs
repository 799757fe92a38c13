//! Rows of terms to records: dates resolved, markers taken off, and repeats dropped.

use std::collections::BTreeMap;

use super::{
    Hints,
    status::{status_of, take_status},
    survey::Survey,
    vocabulary::{Senses, WORDS},
};
use crate::{
    event::Record,
    extract::{
        assemble::Row,
        term::{Field, Term},
    },
    when::{self, Clues, Dialect, Entry, Mention, Occurrence, Part},
};

const LONGEST_TITLE: usize = 500;
const LONGEST_DESCRIPTION: usize = 4000;

/// Each row's records, with the row's index. The rows of one list resolve their years together.
pub(super) fn records(
    rows: &[Row],
    list_of: impl Fn(&Row) -> u64,
    survey: &Survey,
    hints: &Hints,
) -> Vec<(usize, Record)> {
    let (dialect, page_title) = (survey.dialect, page_title(hints));
    let mut lists: BTreeMap<u64, Vec<usize>> = BTreeMap::new();
    for (index, row) in rows.iter().enumerate() {
        lists.entry(list_of(row)).or_default().push(index);
    }
    let clues = Clues { now: hints.now, url: Some(hints.url.as_str()) };
    let is_period = |mention: &Mention| mention.has_year() && !mention.has_day();
    let outermost: Vec<Mention> =
        dialect.find(hints.title.unwrap_or_default()).into_iter().filter(is_period).collect();
    let mut records = Vec::new();
    for members in lists.values() {
        let entries: Vec<Entry> =
            members.iter().map(|&row| entry(&rows[row], dialect, &outermost)).collect();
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

fn entry(row: &Row, dialect: &Dialect, outermost: &[Mention]) -> Entry {
    let mut entry = Entry::default();
    let has_day = row.own.iter().any(|term| matches!(term.field, Field::Day | Field::Date));
    for (term, is_own) in row
        .own
        .iter()
        .map(|term| (term, true))
        .chain(row.inherited.iter().map(|term| (term, false)))
    {
        let is_day = matches!(term.field, Field::Day | Field::Date);
        let is_specific = is_own && (is_day || term.field == Field::Time) || is_day && !has_day;
        (if is_specific { &mut entry.own } else { &mut entry.inherited })
            .extend(mentions(term, dialect));
    }
    entry.inherited.extend_from_slice(outermost);
    entry
}

fn mentions(term: &Term, dialect: &Dialect) -> Vec<Mention> {
    let (part, has_it): (Part, fn(&Mention) -> bool) = match term.field {
        Field::Year => (Part::Year, Mention::has_year),
        Field::Month => (Part::Month, Mention::has_month),
        Field::Day | Field::Date => (Part::Day, Mention::has_day),
        Field::Time => (Part::Time, Mention::has_time),
        _ => return Vec::new(),
    };
    let mut found = dialect.find(&term.text);
    if term.field == Field::Time {
        found.retain(|mention| mention.has_time() && !mention.has_day());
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
    let title = text(Field::Title).unwrap_or_else(|| page_title.to_owned());
    let (title, status) = take_status(&shortened(title, LONGEST_TITLE));
    let notice = text(Field::Status)
        .and_then(|notice| status_of(WORDS.senses(&notice).within(Senses::STATUS)));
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
        status: notice.unwrap_or(status),
        extra: extra.collect(),
        is_doors: occurrence.is_doors,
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
