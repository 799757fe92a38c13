//! The title and the place within the sentences on a date's line.

use super::place::ends_in_place;
use crate::extract::listing::{
    survey::{Span, Survey},
    vocabulary::{Found, Senses, WORDS},
};

const LONGEST_SENTENCE: usize = 400;
/// A phrase that is set as a sentence has at most this many words.
const LONGEST_PHRASE: usize = 6;

/// The place and the title in "…、PLACEで「TITLE」を開催します。"
pub(super) fn announcement(survey: &Survey, part: &Span) -> Option<Vec<Span>> {
    let text = Some(survey.slice(part))
        .filter(|text| text.len() <= LONGEST_SENTENCE && text.contains('。'))?;
    let verb = WORDS.find(text).find(|word| {
        word.senses.has(Senses::HELD) && text[..word.span.start].ends_with(['を', 'が'])
    })?;
    let clause = &text[..verb.span.start - 'を'.len_utf8()];
    let quote = clause.find(['「', '『']).unwrap_or(clause.len());
    let place = place_before_particle(&clause[..quote]);
    let start = place.as_ref().map_or(0, |(_, end)| *end).max(after_comma(&clause[..quote]));
    let is_quoted = start == quote && clause.ends_with(['」', '』']);
    let mark = if is_quoted { '「'.len_utf8() } else { 0 };
    let spans =
        place.map(|(place, _)| place).into_iter().chain(Some(start + mark..clause.len() - mark));
    Some(spans.map(|span| part.start + span.start..part.start + span.end).collect())
}

fn after_comma(text: &str) -> usize {
    text.rfind('、').map_or(0, |at| at + '、'.len_utf8())
}

/// The place in "…、PLACEで", and where its particle ends.
fn place_before_particle(text: &str) -> Option<(Span, usize)> {
    let mut places = ["にて", "において", "で"].into_iter().filter_map(|particle| {
        let at = text.find(particle)?;
        Some((after_comma(&text[..at])..at, at + particle.len()))
    });
    places.find(|(place, _)| ends_in_place(&text[place.clone()]))
}

/// The place in "会場はいずれもPLACEです。" or in "…、PLACEで開催します。"
pub(super) fn place_in_japanese(survey: &Survey, line: usize) -> Option<Span> {
    let (text, offset) = (survey.line_text(line), survey.lines[line].span.start);
    let text = Some(text).filter(|text| text.len() <= LONGEST_SENTENCE && text.contains('。'))?;
    let is_topic = |word: &Found| {
        word.senses.has(Senses::PLACE_LABEL) && text[word.span.end..].starts_with('は')
    };
    let place = match WORDS.find(text).find(is_topic) {
        Some(label) => {
            let rest = text[label.span.end + 'は'.len_utf8()..].trim_start_matches('、');
            let rest = ["いずれも", "すべて", "全て", "各回とも"]
                .iter()
                .find_map(|all| rest.strip_prefix(all))
                .unwrap_or(rest);
            let start = text.len() - rest.len();
            start..start + rest.find("です").filter(|&end| !rest[..end].contains(['、', '。']))?
        }
        None => {
            let (place, end) = place_before_particle(text)?;
            let is_verb = |word: Found| word.span.start == end && word.senses.has(Senses::HELD);
            WORDS.find(text).any(is_verb).then_some(place)?
        }
    };
    let place = offset + place.start..offset + place.end;
    let is_name =
        !survey.slice(&place).contains(['は', 'を']) && survey.mentions_in(&place).is_empty();
    (is_name && ends_in_place(survey.slice(&place))).then_some(place)
}

/// The offset of the full stop after a place or a mere phrase: "at the Parish Hall. Please book."
pub(super) fn first_stop(survey: &Survey, part: &Span) -> Option<usize> {
    let text = survey.slice(part).trim_start_matches([' ', ',', '.']);
    let start = part.end - text.len();
    let end = text.contains(". ").then(|| survey.sentence_around(&(start..start)).end)?;
    let phrase = survey.slice(&(start..end));
    let first_word = phrase.split(' ').next()?;
    let is_place = WORDS.wholly(first_word, Senses::AT).has(Senses::AT);
    let is_name = phrase.starts_with(char::is_uppercase)
        && phrase.split(' ').count() <= LONGEST_PHRASE
        && !WORDS.senses(phrase).has(Senses::SENTENCE | Senses::HONORIFIC);
    let is_stop = start < end && end < part.end && survey.slice(&(end..part.end)).starts_with('.');
    (is_stop && (is_place || is_name)).then(|| end - part.start)
}
