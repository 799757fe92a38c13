//! The title and the place within the sentences on a date's line.

use super::place::reads_as_place;
use crate::extract::listing::{
    survey::{Span, Survey},
    vocabulary::{Senses, WORDS},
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
    let after_comma = |end: usize| clause[..end].rfind('、').map_or(0, |at| at + '、'.len_utf8());
    let mut particles = ["にて", "において", "で"].into_iter().filter_map(|particle| {
        let at = clause[..quote].find(particle)?;
        Some((after_comma(at)..at, at + particle.len()))
    });
    let place = particles.find(|(place, _)| reads_as_place(&clause[place.clone()]));
    let start = place.as_ref().map_or(0, |(_, end)| *end).max(after_comma(quote));
    let is_quoted = start == quote && clause.ends_with(['」', '』']);
    let mark = if is_quoted { '「'.len_utf8() } else { 0 };
    let spans =
        place.map(|(place, _)| place).into_iter().chain([start + mark..clause.len() - mark]);
    Some(spans.map(|span| part.start + span.start..part.start + span.end).collect())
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
