//! Places: how one reads, how far it goes on, and one stated once for a list.

use super::{Entry, prose::place_in_japanese};
use crate::{
    assemble::term::{Field, Term},
    listing::{
        Example,
        pieces::{Piece, next_label, trimmed},
        survey::{Span, Survey, extent_of},
        vocabulary::{Senses, WORDS},
    },
};

const LONGEST_PLACE: usize = 110;

/// A house number, and within a few words a kind of street.
pub(in crate::listing) fn has_address(text: &str) -> bool {
    let Some(number) = text.find(|c: char| c.is_ascii_digit()) else { return false };
    let after = text[number..].trim_start_matches(|c: char| c.is_ascii_digit());
    if !after.starts_with(' ') {
        return false;
    }
    let street = WORDS.find(after).find(|word| word.senses.has(Senses::STREET));
    street.is_some_and(|street| after[..street.span.start].split(' ').count() <= 5)
}

fn reads_as_place(text: &str) -> bool {
    let senses = WORDS.senses(text);
    has_address(text) || senses.has(Senses::PLACE) && !senses.has(Senses::EVENT)
}

/// The last noun says what a phrase is: "Council Chambers" is a place, "Library Board" is not.
pub(in crate::listing) fn ends_in_place(text: &str) -> bool {
    let noun = WORDS.find(text).rfind(|word| word.senses.has(Senses::PLACE | Senses::EVENT));
    noun.is_some_and(|word| word.senses.has(Senses::PLACE))
}

/// A short place goes on over the next line where that gives its room or street.
pub(super) fn whole_place(survey: &Survey, entry: &Entry, place: &Piece) -> Span {
    let next = entry.others().find(|next| next.span.start > place.span.end).filter(|next| {
        let shared =
            survey.node_at(place.span.start).common_ancestor(survey.node_at(next.span.start));
        next.line == place.line + 1
            && next.span.start <= place.span.end + 2
            && reads_as_place(next.text(survey))
            && shared.is_some_and(|shared| shared.name() != "tr")
            && extent_of(survey.slice(&(place.span.start..next.span.end))) <= LONGEST_PLACE / 2
    });
    without_stop(survey, place.span.start..next.unwrap_or(place).span.end)
}

/// A full stop after a long word or a number ends a sentence, and is no part of a name.
fn without_stop(survey: &Survey, span: Span) -> Span {
    const LONGEST_ABBREVIATION: usize = 4;
    let word =
        survey.slice(&span).strip_suffix('.').and_then(|rest| rest.rsplit([' ', '.']).next());
    let is_stop = word
        .is_some_and(|word| word.len() > LONGEST_ABBREVIATION || word.ends_with(char::is_numeric));
    span.start..span.end - usize::from(is_stop)
}

/// The place that a line outside the records gives for them: "Meetings are held at City Hall."
pub(in crate::listing) fn place_in_sentence(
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
    let is_alone = || {
        let is_labelled = survey.outer_senses(line).within(Senses::LABEL) == Senses::PLACE_LABEL;
        is_near
            && extent_of(text) <= LONGEST_PLACE / 2
            && survey.mentions_in(whole).is_empty()
            && (is_labelled && !survey.is_label(line) || has_address(text))
    };
    let place = taught.or_else(|| named_place(survey, line, is_near));
    let place = place.or_else(|| is_alone().then(|| whole.clone()))?;
    Some(survey.term(Field::Place, place))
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

/// A name goes on while its words are capitalised, numbers or small.
fn name_length(text: &str) -> usize {
    let (mut end, mut at) = (0, 0);
    for word in text.split_inclusive(' ') {
        let is_name = !word.trim_start_matches('(').starts_with(char::is_lowercase);
        let is_joining =
            || WORDS.wholly(word, Senses::SMALL | Senses::PLACE).has(Senses::SMALL | Senses::PLACE);
        at += word.len();
        if at > LONGEST_PLACE || !is_name && !is_joining() {
            break;
        }
        if is_name || WORDS.senses(word).has(Senses::PLACE) {
            end = at;
        }
    }
    end
}
