//! Events that a page gives only as a rule, such as "we meet on the second Tuesday", and those that
//! a site's file states by hand.
//!
//! `statements` finds the rules and the words around them. `verdict` tells events from opening
//! hours, and `naming` gives them a title and a place.

mod lines;
mod naming;
mod stated;
mod statements;
mod verdict;
mod words;

use jiff::{ToSpan, ZonedDateTime, civil::Date};
use lines::Lines;
use rustc_hash::FxHashMap;
pub use stated::Stated;
use statements::Statement;
use url::Url;
use verdict::Verdict;

use super::{Context, Reading, finish::finish, html::FEW};
use crate::{
    event::{Record, Status},
    page::Page,
    when::{Dialect, Moment, Occurrence, Recurrence},
};

/// Schedules in words go stale unnoticed, so they are not believed for a whole year.
const DAYS_AHEAD: i32 = 90;

/// Adds the events of a page's rules to those that it lists.
pub(super) fn add_from_page(reading: &mut Reading, page: &Page, context: Context<'_>) {
    let (options, today) = (context.options, context.now.date());
    // A page that lists its dates has said more than any rule could.
    let upcoming = reading.records.iter().filter(|one| one.starts_at.date() >= today).count();
    let is_listing = upcoming > FEW && reading.unsure.is_none();
    if is_listing || options.is_taught() || !options.recurring.is_empty() {
        return;
    }
    let language = options.language.as_deref().or(page.language.as_deref());
    let dialect = Dialect::of_page(page.hedge.text(), language, context.now.time_zone());
    let signs = dialect.signs_of_recurrence(page.hedge.text());
    if signs.is_empty() {
        return;
    }
    let lines = Lines::of(page, &dialect);
    let mut series: Vec<Series> = Vec::new();
    for statement in statements::find(&lines, &signs, context.now) {
        let doubt = match verdict::of(&statement, &lines) {
            Verdict::Event => statement.recurrence.doubt(context.now.time_zone()),
            Verdict::Doubtful(doubt) => Some(doubt),
            Verdict::NoEvent => continue,
        };
        let occurrences = ahead(&statement.recurrence, context);
        if statement.recurrence.lacks_anchor() {
            reading.warnings.push(format!(
                "skipped {:?}: it gives no date to count from; state it under [[recurring]]",
                statement.phrase
            ));
        }
        series.push(Series {
            title: naming::title(&statement, &lines),
            statement,
            occurrences,
            doubt,
        });
    }
    if series.is_empty() {
        return;
    }
    reading.reread_at = reading.reread_at.or(context.tomorrow());
    // A page that has listed the rule's past dates will list the coming ones when they are fixed.
    let listed = &reading.records;
    if listed.len() > FEW && series.iter().any(|series| series.is_among(listed, context.now)) {
        return;
    }
    drop_restated(&mut series);
    if series.iter().all(|series| series.occurrences.is_empty()) {
        return;
    }
    combine(reading, &series, &lines);
}

/// Adds the events that the site's file states.
pub(super) fn with_stated(mut reading: Reading, base: &Url, context: Context<'_>) -> Reading {
    for stated in &context.options.recurring {
        let mut own = Reading { records: stated.records(context), ..Reading::default() };
        finish(&mut own, base, context.options);
        reading.records.append(&mut own.records);
        reading.reread_at = reading.reread_at.or(context.tomorrow());
    }
    reading
}

/// The events of one rule.
struct Series {
    statement: Statement,
    title: naming::Title,
    occurrences: Vec<Occurrence>,
    doubt: Option<&'static str>,
}

impl Series {
    /// Whether one of some records is an occurrence of it. A weekly rule shares a day with one
    /// record in seven by chance, so its time must agree as well.
    fn is_among(&self, listed: &[Record], now: &ZonedDateTime) -> bool {
        let recurrence = &self.statement.recurrence;
        let years = now.date().saturating_sub(1.year())..=now.date().saturating_add(1.year());
        let days: Vec<Date> = recurrence.days(years).collect();
        let times = || self.occurrences.iter().map(|one| one.starts_at.time());
        listed.iter().any(|one| {
            days.binary_search(&one.starts_at.date()).is_ok()
                && (recurrence.days_a_week().is_none()
                    || times().any(|time| time.is_none() || time == one.starts_at.time()))
        })
    }
}

/// From today to the rule's own end or the site's horizon, and failing both, for a few months.
fn ahead(recurrence: &Recurrence, context: Context<'_>) -> Vec<Occurrence> {
    let (horizon, today) = (context.options.horizon, context.now.date());
    let last = match horizon.is_stated || recurrence.last_day().is_some() {
        true => horizon.last_day(context.now),
        false => today.saturating_add(DAYS_AHEAD.days()),
    };
    recurrence.occurrences(today..=last, context.now.time_zone())
}

fn record(title: &str, phrase: &str, occurrence: &Occurrence) -> Record {
    Record {
        ends_at: occurrence.ends_at,
        is_doors: occurrence.is_doors,
        note: Some(format!("From a rule: {phrase}")),
        ..Record::new(title, occurrence.starts_at)
    }
}

/// A page often gives a rule twice, once in passing. Two at one time are two events only if each
/// has a name of its own.
fn drop_restated(series: &mut [Series]) {
    series.sort_by_key(|one| {
        (!one.statement.recurrence.has_time(), one.doubt.is_some(), !one.title.is_own)
    });
    let mut taken: FxHashMap<Date, Vec<(Moment, naming::Title)>> = FxHashMap::default();
    for Series { title, occurrences, .. } in series {
        occurrences.retain(|&Occurrence { starts_at, .. }| {
            let same_day = taken.entry(starts_at.date()).or_default();
            let is_restated = same_day.iter().any(|(start, other)| {
                (*start == starts_at || starts_at.time().is_none()) && !title.differs_from(other)
            });
            same_day.extend((!is_restated).then(|| (starts_at, title.clone())));
            !is_restated
        });
    }
}

/// A date that the page gives outranks the rule for that day.
fn combine(reading: &mut Reading, series: &[Series], lines: &Lines) {
    let mut listed = std::mem::take(&mut reading.records);
    // Without a list, a date near a rule is one of its limits or exceptions.
    listed.retain(|one| {
        let day = one.starts_at.date();
        one.status != Status::Scheduled
            || !series.iter().any(|series| series.statement.recurrence.mentions(day))
    });
    let mut others = Vec::new();
    for series in series {
        let place = naming::place(&series.statement, lines);
        others.extend(series.occurrences.iter().map(|occurrence| Record {
            place: place.clone(),
            ..record(&series.title.text, &series.statement.phrase, occurrence)
        }));
        reading.notes.push(format!(
            "{:?} is read as the rule {}.",
            series.statement.phrase,
            series.statement.recurrence.rule()
        ));
    }
    let is_doubted = reading.unsure.is_some();
    let has_list = listed.len() > FEW && !is_doubted;
    for own in listed {
        let (day, time) = (own.starts_at.date(), own.starts_at.time());
        let mut same_day =
            others.iter_mut().filter(|other| other.starts_at.date() == day && other.note.is_some());
        match same_day
            .find(|other| time.is_none() || other.starts_at.time() == time || series.len() == 1)
        {
            Some(ruled) => {
                if time.is_some() {
                    (ruled.starts_at, ruled.ends_at) = (
                        own.starts_at,
                        own.ends_at.or(ruled.ends_at.filter(|_| ruled.starts_at == own.starts_at)),
                    );
                }
                (ruled.note, ruled.place) = (None, own.place.clone().or(ruled.place.take()));
                ruled.fill_from(own);
            }
            None if is_doubted => {}
            None => reading.records.push(own),
        }
    }
    reading.records.append(&mut others);
    reading.records.sort_by_key(|one| (one.starts_at.date(), one.starts_at.time()));
    if !has_list {
        reading.listing = None;
    }
    let doubted = series.iter().filter(|series| !series.occurrences.is_empty());
    reading.unsure = doubted.filter_map(|series| Some((&series.statement.phrase, series.doubt?))).next().map(|(phrase, doubt)| {
        format!("{phrase:?} is read as a repeating event, but {doubt}; accept it, or state it under [[recurring]]")
    });
}
