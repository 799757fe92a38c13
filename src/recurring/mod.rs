//! Events that a page gives only as a rule, such as "we meet on the second Tuesday", and those that
//! a site's file states by hand.
//!
//! `statements` finds the rules and the words around them, and `verdict` tells events from opening
//! hours. `title` and `place` complete them, and the dates that the page has `listed` outrank them.

mod lines;
mod listed;
mod names;
mod place;
mod statements;
mod timetable;
mod title;
mod verdict;
mod words;

use jiff::{Timestamp, ToSpan, civil::Date};
use lines::Lines;
use rustc_hash::FxHashMap;
use statements::RuleStatement;
use verdict::ScheduleVerdict;

use crate::{
    event::Record,
    listing::Example,
    page::Page,
    source::{Context, FEW, Reading, Stated, tomorrow},
    when::{self, Dialect, Moment, Occurrence, Recurrence},
};

/// Schedules in words go stale unnoticed, so they are not believed for a whole year.
const DAYS_AHEAD: i32 = 90;
const LONG_LIST: usize = 12;
/// Once a page's rules have given this many events, the rest are not read.
const MOST_EVENTS: usize = 5000;

/// Adds the events of a page's rules to those that it lists.
pub(super) fn add_from_page(
    reading: &mut Reading,
    page: &Page,
    dialect: &Dialect,
    context: Context<'_>,
) {
    let (options, today) = (context.options, context.now.date());
    // A page that lists its dates has said more than any rule could.
    let upcoming = reading.records.iter().filter(|one| one.starts_at.date() >= today).count();
    // A rule's exceptions, misread as a list, would not each have a name and a time.
    let are_named = reading.records.windows(2).all(|pair| pair[0].title != pair[1].title)
        && reading.records.iter().all(|one| one.starts_at.time().is_some());
    let is_listing = upcoming > if reading.unsure.is_none() || are_named { FEW } else { LONG_LIST };
    if is_listing || options.is_ruled() || options.recurring.is_some() {
        return;
    }
    // A short list that is in doubt may be a rule's exceptions, misread.
    let mut is_trusted = reading.unsure.is_none() || reading.records.len() > LONG_LIST;
    let signs = signs(reading, page.hedge.text(), dialect);
    if signs.is_empty() {
        return;
    }
    let lines = Lines::of(page, dialect);
    let mut series: Vec<RuleEvents> = Vec::new();
    for statement in statements::find(&lines, &signs, context.now) {
        if series.iter().map(|series| series.occurrences.len()).sum::<usize>() >= MOST_EVENTS {
            reading
                .warnings
                .push(format!("its rules give over {MOST_EVENTS} events; the rest are skipped"));
            break;
        }
        let follows_rule = series.last().is_some_and(|last| {
            lines.row(last.statement.line).map_or(last.statement.line + 1, |row| row.end)
                == lines.row(statement.line).map_or(statement.line, |row| row.start)
        });
        let doubt = match verdict::of(&statement, follows_rule, &lines, today) {
            ScheduleVerdict::Event => statement.recurrence.doubt(context.now.time_zone()),
            ScheduleVerdict::Doubtful(doubt) => Some(doubt),
            ScheduleVerdict::NoEvent => continue,
        };
        let occurrences = ahead(&statement.recurrence, context);
        if statement.recurrence.lacks_anchor() {
            reading.warnings.push(format!(
                "skipped {:?}: it gives no date to count from; state it under [[recurring]]",
                statement.phrase
            ));
        }
        series.push(RuleEvents {
            title: title::of(&statement, &lines),
            place: place::of(&statement, &lines),
            statement,
            occurrences,
            doubt,
        });
    }
    if !options.examples.is_empty() {
        series.retain_mut(|series| series.take_example(&options.examples));
    }
    if series.is_empty() {
        return;
    }
    // A page that has listed the rule's past dates will list the coming ones when they are fixed,
    // unless what it lists are the papers of meetings that have been held.
    let listed = &reading.records;
    let has_own_titles = listed.iter().any(|one| one.title != listed[0].title);
    let has_rule = series.iter().any(|series| listed::include(listed, series, context.now));
    if has_rule && (listed.len() > FEW || has_own_titles) {
        if upcoming > 0 || !listed::are_recent_papers(reading, page.hedge.text(), today) {
            return;
        }
        is_trusted = true;
    }
    reading.reread_at = reading.reread_at.or(next_change(&series, context));
    drop_restated(&mut series);
    series.retain(|series| !series.occurrences.is_empty());
    if series.is_empty() {
        return;
    }
    let listed = std::mem::take(&mut reading.records);
    if listed.len() <= FEW || !is_trusted {
        // There is no list to learn a pattern of.
        reading.listing = None;
    }
    reading.records = listed::combine(listed, is_trusted, &series);
    reading.notes.extend(series.iter().map(|RuleEvents { statement, .. }| {
        format!("{:?} is read as the rule {}.", statement.phrase, statement.recurrence.rule())
    }));
    let of_list = reading.unsure.take().filter(|_| is_trusted);
    reading.unsure = of_list.or(series.iter().find_map(|RuleEvents { statement, doubt, .. }| {
        let (phrase, doubt) = (&statement.phrase, (*doubt)?);
        Some(format!("{phrase:?} is read as a repeating event, but {doubt}; accept it, or state it under [[recurring]]"))
    }));
}

/// Where a rule may stand. What an entry of a long list says is about that entry alone.
fn signs(reading: &Reading, text: &str, dialect: &Dialect) -> Vec<usize> {
    let listing = reading.listing.as_ref().filter(|_| reading.records.len() > LONG_LIST);
    let entries = listing.into_iter().flat_map(|listing| listing.extents.iter().cloned());
    let (mut signs, mut from) = (Vec::new(), 0);
    for entry in entries.chain(std::iter::once(text.len()..text.len())) {
        if let Some(between) = text.get(from..entry.start).filter(|it| it.len() > 1) {
            signs.extend(dialect.signs_of_recurrence(between).into_iter().map(|sign| from + sign));
        }
        from = from.max(entry.end);
    }
    signs
}

/// The rules are expanded again once their next event has passed, and at least weekly. A site's
/// own horizon may be shorter than that, so it moves daily.
fn next_change(series: &[RuleEvents], context: Context<'_>) -> Option<Timestamp> {
    let today = context.now.date();
    let days = series.iter().filter_map(|it| Some(it.occurrences.first()?.starts_at.date()));
    let wait = days.fold(6, |wait, day| (day - today).get_days().clamp(0, wait));
    let wait = if context.options.horizon.is_stated { 0 } else { wait };
    tomorrow(&context.now.checked_add(wait.days()).ok()?)
}

/// The events of a rule that the site's file states.
pub(super) fn stated(stated: &Stated, context: Context<'_>) -> Vec<Record> {
    let phrase = &stated.when.0;
    let recurrences = when::read_recurrences(phrase, None, context.now);
    let occurrences = recurrences.iter().flat_map(|recurrence| ahead(recurrence, context));
    let record = |occurrence| Record {
        place: stated.place.clone(),
        url: stated.url.clone(),
        description: stated.description.clone(),
        price: stated.price.clone(),
        ..record(stated.title.trim(), phrase, &occurrence)
    };
    occurrences.map(record).collect()
}

/// The events of one rule.
struct RuleEvents {
    statement: RuleStatement,
    title: title::Title,
    place: Option<String>,
    occurrences: Vec<Occurrence>,
    doubt: Option<&'static str>,
}

impl RuleEvents {
    /// An example that is one of these events confirms them all, and gives their title and place.
    fn take_example(&mut self, examples: &[Example]) -> bool {
        let is_one = |example: &&Example| {
            example.start().is_some_and(|(day, time)| {
                let usual = self.occurrences.first().and_then(|one| one.starts_at.time());
                self.statement.recurrence.days(day..=day).next().is_some()
                    && time.is_none_or(|time| usual == Some(time))
            })
        };
        let Some(example) = examples.iter().find(is_one) else { return false };
        if let Some(text) = example.title.clone() {
            self.title = title::Title { text, is_own: true };
        }
        self.place = example.place.clone().or(self.place.take());
        self.doubt = None;
        true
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
fn drop_restated(series: &mut [RuleEvents]) {
    series.sort_by_key(|one| {
        (!one.statement.recurrence.has_time(), one.doubt.is_some(), !one.title.is_own)
    });
    let mut taken: FxHashMap<Date, Vec<(Moment, title::Title)>> = FxHashMap::default();
    for RuleEvents { title, occurrences, .. } in series {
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
