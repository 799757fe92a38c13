//! Days that a list shows although nothing is on: a calendar's blanks, closed days and holidays.

use rustc_hash::FxHashMap;

use super::{
    Reader,
    anchor::is_calendar,
    fields::Entry,
    pieces::Piece,
    survey::{Survey, link_around},
    vocabulary::{Found, Senses, WORDS},
};
use crate::when::Mention;

pub(super) fn without<'e, 'a>(reader: &Reader, entries: &'e [Entry<'a>]) -> Vec<&'e Entry<'a>> {
    let (survey, mut calendars) = (reader.survey, FxHashMap::default());
    let is_event = |entry: &&Entry| {
        let anchor = entry.draft.anchor;
        let is_closed =
            |piece: &Piece| is_closure(survey, piece) && !is_of_other_day(survey, entry, piece);
        if entry.parts.iter().take(2).any(|part| is_outage(survey, entry, part)) {
            return false;
        }
        match entry.own_title() {
            Some(title) => {
                !is_closed(title)
                    && (!entry.times.is_empty()
                        || !is_day_off(survey, entry, title) && !is_denial(survey, title))
            }
            None => {
                let is_in_calendar = anchor.span.len() <= 2
                    || *calendars.entry(anchor.path).or_insert_with(|| {
                        is_calendar(reader.anchors.iter().filter(|it| it.path == anchor.path))
                    }) && entry.times.is_empty();
                !is_in_calendar && !entry.parts.first().is_some_and(|first| is_closed(first))
            }
        }
    };
    entries.iter().filter(is_event).collect()
}

/// "Closed", or "No seminar (spring break)" with its reason.
fn is_closure(survey: &Survey, piece: &Piece) -> bool {
    let (closing, text) = (Senses::CLOSURE | Senses::NOT_EVENT, piece.text(survey));
    let says =
        |text, senses| WORDS.wholly(text, closing | Senses::HOLIDAY | Senses::FILLER).has(senses);
    let first = || {
        text.split(['(', '（', '–', '—', ':', '：', ',']).flat_map(|part| part.split(" - ")).next()
    };
    piece.traits(survey).words.has(closing)
        && (says(text, closing) || first().is_some_and(|part| says(part, Senses::CLOSURE)))
}

/// The date is in a sentence that says that the house is shut: "We reopen on 9 June."
fn is_outage(survey: &Survey, entry: &Entry, part: &Piece) -> bool {
    let (words, anchor) = (part.traits(survey).words, entry.draft.anchor);
    let is_polite = || part.text(survey).trim_end_matches('。').ends_with("です");
    (words.has(Senses::OUTAGE) && !part.traits(survey).is_furniture
        || words.has(Senses::CLOSURE) && is_polite())
        && !words.has(Senses::EVENT)
        && part.line == anchor.line
        && (part.span.end + 1 >= anchor.span.start && part.span.start < anchor.span.start
            || part.span.start == anchor.span.end
            || part.text(survey).contains("ます"))
}

/// "(rescheduled from May 26)", or "No meeting in August" on a line below July's.
fn is_of_other_day(survey: &Survey, entry: &Entry, piece: &Piece) -> bool {
    let (anchor, line) = (entry.draft.anchor, &survey.lines[piece.line].span);
    let names_other =
        |mention: &Mention| mention.has_month() && !anchor.span.contains(&mention.span.start);
    (piece.line != anchor.line || !piece.traits(survey).words.has(Senses::CLOSURE))
        && survey.mentions_in(&(piece.span.start..line.end)).iter().any(names_other)
}

/// "Pas de marché", in plain text. "No Exit" is a play.
fn is_denial(survey: &Survey, title: &Piece) -> bool {
    let text = title.text(survey);
    let is_negation = |word: &Found| word.span.start == 0 && word.senses.has(Senses::NEGATION);
    title.traits(survey).words.has(Senses::NEGATION)
        && link_around(survey.node_at(title.span.start)).is_none()
        && WORDS.find(text).find(is_negation).is_some_and(|negation| {
            let denied = text[negation.span.end..].trim_start();
            denied.starts_with(char::is_lowercase) && denied.split(' ').count() <= 3
                || WORDS.wholly(denied, Senses::EVENT).has(Senses::EVENT)
        })
}

/// A holiday's name with no page of its own, or a holiday on which the house is closed.
fn is_day_off(survey: &Survey, entry: &Entry, title: &Piece) -> bool {
    title.is_only(survey, Senses::HOLIDAY)
        && (link_around(survey.node_at(title.span.start)).is_none()
            || entry.parts.iter().any(|part| is_closure(survey, part)))
}
