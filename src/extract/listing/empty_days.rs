//! Days that a list shows although nothing is on: a calendar's blanks, closed days and holidays.

use rustc_hash::{FxHashMap, FxHashSet};

use super::{
    fields::Piece,
    list::{List, Member},
    survey::{Survey, link_around},
    vocabulary::{Found, Senses, WORDS},
};
use crate::when::Mention;

/// A series with this many days in a row is a calendar, whose empty rows are no events.
const CALENDAR_DAYS: i8 = 14;

pub(super) fn drop(survey: &Survey, lists: &mut Vec<List>) {
    let calendars = calendars(lists);
    for list in lists.iter_mut() {
        let has_time = |member: &Member| member.draft.spans().any(|span| survey.has_time(span));
        let full =
            list.members.iter().filter(|member| member.title().is_some() && has_time(member));
        let are_most_full = full.count() * 4 >= list.members.len() * 3;
        list.members.retain_mut(|member| {
            let anchor = &member.draft.anchor;
            let is_in_calendar = calendars.contains(&anchor.series) || anchor.span.len() <= 2;
            // In a calendar, whatever a day says is its event.
            if is_in_calendar && member.choice.title.is_none() {
                member.choice.title = member.choice.place.take();
            }
            if member.title().is_some_and(|title| is_of_other_day(survey, member, title)) {
                member.choice.title = None;
            }
            match member.title() {
                Some(title) => {
                    !is_closure(title)
                        && (has_time(member) || !is_day_off(member, title) && !is_denial(title))
                }
                None if member.pieces.is_empty() => {
                    !is_in_calendar && (!are_most_full || has_time(member))
                }
                None => {
                    let first = &member.pieces[0];
                    !is_in_calendar
                        && (!is_closure(first) || is_of_other_day(survey, member, first))
                }
            }
        });
    }
    lists.retain(|list| !list.members.is_empty());
}

/// The series that count through the days, whichever lists their records fall into.
fn calendars(lists: &[List]) -> FxHashSet<u64> {
    let mut series: FxHashMap<u64, Vec<(usize, i8)>> = FxHashMap::default();
    for member in lists.iter().flat_map(|list| &list.members) {
        let anchor = &member.draft.anchor;
        let day = anchor.days.first().map(|&(_, day)| (member.index, day));
        series.entry(anchor.series).or_default().extend(day);
    }
    let counts_through = |days: &mut Vec<(usize, i8)>| {
        days.sort_unstable();
        let mut runs = days.chunk_by(|a, b| (0..=1).contains(&(b.1 - a.1)));
        runs.any(|run| run[run.len() - 1].1 - run[0].1 >= CALENDAR_DAYS - 1)
    };
    series
        .into_iter()
        .filter_map(|(key, mut days)| counts_through(&mut days).then_some(key))
        .collect()
}

/// "Closed", or "No seminar (spring break)" with its reason.
fn is_closure(piece: &Piece) -> bool {
    let closing = Senses::CLOSURE | Senses::NOT_EVENT;
    let says =
        |text, senses| WORDS.wholly(text, closing | Senses::HOLIDAY | Senses::FILLER).has(senses);
    let statements = || {
        piece.text.split(['(', '（', '–', '—', ':', '：', ',']).flat_map(|part| part.split(" - "))
    };
    piece.words.has(closing)
        && (says(piece.text, closing) || statements().any(|part| says(part, Senses::CLOSURE)))
}

/// "(rescheduled from May 26)", or "No meeting in August" on a line below July's.
fn is_of_other_day(survey: &Survey, record: &Member, piece: &Piece) -> bool {
    let (anchor, line) = (&record.draft.anchor, &survey.lines[piece.line].span);
    let names_other =
        |mention: &Mention| mention.has_month() && !anchor.span.contains(&mention.span.start);
    let is_apart = piece.line != anchor.line || !piece.words.has(Senses::CLOSURE);
    piece.words.has(Senses::CLOSURE | Senses::NOT_EVENT)
        && is_apart
        && survey.is_only(&piece.span, Senses::CLOSURE | Senses::NOT_EVENT | Senses::FURNITURE)
        && survey.mentions_in(&(piece.span.start..line.end)).iter().any(names_other)
}

/// "Pas de marché", in plain text. "No Exit" is a play.
fn is_denial(title: &Piece) -> bool {
    let is_negation = |word: &Found| word.span.start == 0 && word.senses.has(Senses::NEGATION);
    let is_plain = title.words.has(Senses::NEGATION) && link_around(title.node).is_none();
    is_plain
        && WORDS.find(title.text).find(is_negation).is_some_and(|negation| {
            let denied = title.text[negation.span.end..].trim_start();
            denied.starts_with(char::is_lowercase) && denied.split(' ').count() <= 3
                || WORDS.wholly(denied, Senses::EVENT).has(Senses::EVENT)
        })
}

/// A holiday's name with no page of its own, or a holiday on which the house is closed.
fn is_day_off(record: &Member, title: &Piece) -> bool {
    let says_closed = |piece: &Piece| piece.words.has(Senses::CLOSURE) && is_closure(piece);
    title.is_holiday()
        && (link_around(title.node).is_none() || record.pieces.iter().any(says_closed))
}
