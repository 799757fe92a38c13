//! Places: how one reads, how far it goes on, and one stated once for a list.

use super::{Piece, cutting::next_label, trimmed};
use crate::extract::{
    listing::{
        lesson::Lesson,
        survey::{Span, Survey, extent_of},
        vocabulary::{Senses, WORDS},
    },
    term::{Field, Term},
};

const LONGEST_PLACE: usize = 110;

/// A house number, and within a few words a kind of street.
pub(in crate::extract::listing) fn has_address(text: &str) -> bool {
    let Some(number) = text.find(|c: char| c.is_ascii_digit()) else { return false };
    let after = text[number..].trim_start_matches(|c: char| c.is_ascii_digit());
    let street = WORDS.find(after).find(|word| word.senses.has(Senses::STREET));
    after.starts_with(' ')
        && street.is_some_and(|street| after[..street.span.start].split(' ').count() <= 5)
}

pub(super) fn reads_as_place(text: &str) -> bool {
    let senses = WORDS.senses(text);
    has_address(text) || senses.has(Senses::PLACE) && !senses.has(Senses::EVENT)
}

/// A short place goes on over the next line where that gives its room or street.
pub(super) fn whole_place(
    survey: &Survey,
    pieces: &[Piece],
    index: usize,
    title: Option<usize>,
) -> Span {
    let place = &pieces[index];
    let next = pieces.get(index + 1).filter(|next| {
        let shared = place.node.common_ancestor(next.node);
        title != Some(index + 1)
            && next.line == place.line + 1
            && next.span.start <= place.span.end + 2
            && reads_as_place(next.text)
            && shared.is_some_and(|shared| shared.name() != "tr")
            && extent_of(survey.slice(&(place.span.start..next.span.end))) <= LONGEST_PLACE / 2
    });
    place.span.start..next.unwrap_or(place).span.end
}

/// The place that a line outside the records gives for them: "Meetings are held at City Hall."
pub(in crate::extract::listing) fn place_in_sentence(
    survey: &Survey,
    line: usize,
    is_near: bool,
    lessons: &[Lesson],
) -> Option<Term> {
    let whole = &survey.lines[line].span;
    let text = survey.slice(whole);
    let taught = lessons.iter().filter(|lesson| lesson.is_located()).find_map(|lesson| {
        let place = lesson.example.place.as_deref().filter(|place| !place.is_empty())?;
        text.find(place).map(|at| whole.start + at..whole.start + at + place.len())
    });
    if survey.mentions_in(whole).iter().any(|mention| mention.has_day()) && !is_near {
        return None;
    }
    let mut is_held = false;
    let may_name_place = survey.senses(line).has(Senses::HELD | Senses::PLACE_LABEL);
    let found = WORDS.find(if may_name_place { text } else { "" }).find_map(|word| {
        is_held |= word.senses.has(Senses::HELD);
        let is_label =
            word.senses.has(Senses::PLACE_LABEL) && text[word.span.end..].starts_with([':', '：']);
        if !(is_label && is_near || is_held && word.senses.has(Senses::AT)) {
            return None;
        }
        let start = whole.start + word.span.end;
        let sentence = survey.sentence_around(&(start..start));
        let stop = survey
            .mentions_in(&(start..sentence.end))
            .first()
            .map_or(sentence.end, |m| m.span.start);
        let span = trimmed(survey, start..stop.max(start));
        let rest = survey.slice(&span);
        let span =
            span.start..span.start + name_length(&rest[..next_label(rest).unwrap_or(rest.len())]);
        let span = trimmed(survey, span);
        let place = survey.slice(&span);
        (!place.is_empty()
            && (is_label || has_address(place) || WORDS.senses(place).has(Senses::PLACE)))
        .then_some(span)
    });
    let is_alone = is_near
        && extent_of(text) <= LONGEST_PLACE / 2
        && has_address(text)
        && survey.mentions_in(whole).is_empty();
    taught.or(found).or(is_alone.then(|| whole.clone())).map(|span| survey.term(Field::Place, span))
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
