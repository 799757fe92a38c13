//! The place that a line outside the records gives for them: "Meetings are held at City Hall."

use super::japanese::place_in_japanese;
use crate::{
    assemble::term::{Field, Term},
    listing::{
        Example,
        pieces::{next_label, trimmed, without_stop},
        survey::{Span, Survey, width_of},
        vocabulary::{Senses, WORDS, ends_in_place, has_address},
    },
};

const LONGEST_PLACE: usize = 110;

pub(super) fn stated_place(
    survey: &Survey,
    line: usize,
    is_near: bool,
    examples: &[Example],
) -> Option<Term> {
    let whole = &survey.lines[line].span;
    let text = survey.slice(whole);
    let taught = examples.iter().find_map(|example| {
        let place = example.place.as_deref().filter(|place| !place.is_empty())?;
        text.find(place).map(|at| whole.start + at..whole.start + at + place.len())
    });
    if survey.mentions_in(whole).iter().any(|mention| mention.has_day()) && !is_near {
        return None;
    }
    // A sentence with a day in it speaks of that day alone.
    let is_of_one_day = |place: &Span| {
        let dates = survey.mentions_in(&survey.sentence_around(place));
        text.ends_with('.') && dates.iter().any(|it| it.has_day() && it.has_time())
    };
    let is_alone = || {
        let is_labelled = survey.outer_senses(line).within(Senses::LABEL) == Senses::PLACE_LABEL;
        is_near
            && width_of(text) <= LONGEST_PLACE / 2
            && survey.mentions_in(whole).is_empty()
            && (is_labelled && !survey.is_label(line) && !WORDS.covers(text, Senses::FURNITURE)
                || has_address(text))
    };
    let place =
        taught.or_else(|| named_place(survey, line, is_near).filter(|it| !is_of_one_day(it)));
    let place = place.or_else(|| is_alone().then(|| whole.clone()));
    let place = place.or_else(|| is_near.then(|| beside_time(survey, whole))?)?;
    Some(survey.term(Field::Place, place))
}

/// "7:00 PM - Council Chambers".
fn beside_time(survey: &Survey, line: &Span) -> Option<Span> {
    let time = survey.mentions_in(line).last().filter(|it| it.has_time() && !it.has_day())?;
    let rest = trimmed(survey, time.span.end..line.end);
    // The stop of "Room 412." ends a sentence, as that of "St." may not.
    let mut stops = survey.slice(&rest).match_indices(". ").map(|(at, _)| rest.start + at);
    let end = stops.find(|&stop| survey.text[..stop].ends_with(char::is_numeric));
    let rest = rest.start..end.unwrap_or(rest.end);
    let name = survey.slice(&rest);
    let is_name = name.starts_with(|c: char| !c.is_lowercase())
        && width_of(name) <= LONGEST_PLACE / 2
        && !WORDS
            .senses(name)
            .has(Senses::SENTENCE | Senses::POLITE | Senses::LABEL.without(Senses::PLACE_LABEL));
    (is_name && (ends_in_place(name) || has_address(name))).then(|| without_stop(survey, rest))
}

/// The name after a label, or after "held … at".
fn named_place(survey: &Survey, line: usize, is_near: bool) -> Option<Span> {
    if !survey.senses(line).has(Senses::HELD | Senses::PLACE_LABEL) {
        return None;
    }
    if let Some(place) = place_in_japanese(survey, line) {
        return Some(place);
    }
    let (text, offset) = (survey.line_text(line), survey.lines[line].span.start);
    let mut is_held = false;
    WORDS.find(text).find_map(|word| {
        is_held |= word.senses.has(Senses::HELD);
        let is_label =
            word.senses.has(Senses::PLACE_LABEL) && text[word.span.end..].starts_with([':', '：']);
        let leads_to_place = is_label && is_near || is_held && word.senses.has(Senses::AT);
        let span = leads_to_place.then(|| name_from(survey, offset + word.span.end))?;
        let name = survey.slice(&span);
        let is_room = name.starts_with(char::is_uppercase) && name.ends_with(char::is_numeric);
        let is_place =
            is_label || is_room || has_address(name) || WORDS.senses(name).has(Senses::PLACE);
        (!name.is_empty() && is_place).then_some(span)
    })
}

/// The name that starts at an offset. A date, a label or the end of the sentence ends it.
fn name_from(survey: &Survey, start: usize) -> Span {
    let end = survey.sentence_around(&(start..start)).end;
    let stop = survey.mentions_in(&(start..end)).first().map_or(end, |date| date.span.start);
    let span = trimmed(survey, start..stop.max(start));
    let rest = survey.slice(&span);
    let length = name_length(&rest[..next_label(rest).unwrap_or(rest.len())]);
    without_stop(survey, trimmed(survey, span.start..span.start + length))
}

/// A name goes on while its words are capitalised, numbers or small. If prose follows soon after
/// "Room 12." or "Main St.", that full stop was the end of its sentence.
fn name_length(text: &str) -> usize {
    const FIRST_WORDS: usize = 24;
    let (mut end, mut at, mut stop) = (0, 0, None);
    for word in text.split_inclusive(' ') {
        let is_name = !word.trim_start_matches('(').starts_with(char::is_lowercase);
        let is_joining =
            || WORDS.wholly(word, Senses::SMALL | Senses::PLACE).has(Senses::SMALL | Senses::PLACE);
        at += word.len();
        if at > LONGEST_PLACE || !is_name && !is_joining() {
            return stop.filter(|stop| at - word.len() <= stop + FIRST_WORDS).unwrap_or(end);
        }
        if word.ends_with(". ")
            && WORDS.senses(&text[..at]).has(Senses::PLACE | Senses::STREET)
            && end > 0
        {
            stop = Some(at);
        }
        if is_name || WORDS.senses(word).has(Senses::PLACE) {
            end = at;
        }
    }
    end
}
