//! The place that a Japanese sentence gives for a list.

use crate::listing::{
    survey::{Span, Survey},
    vocabulary::{Senses, WORDS, ends_in_place},
};

const LONGEST_SENTENCE: usize = 400;

/// The place in "会場はいずれもPLACEです。" or in "…、PLACEで開催します。"
pub(super) fn place_in_japanese(survey: &Survey, line: usize) -> Option<Span> {
    let (text, offset) = (survey.line_text(line), survey.lines[line].span.start);
    let text = Some(text).filter(|text| text.len() <= LONGEST_SENTENCE && text.contains('。'))?;
    let labelled = after_topic(text);
    let place = labelled.clone().or_else(|| before_verb(text))?;
    let mut place = offset + place.start..offset + place.end;
    place.start = survey.mentions_in(&place).last().map_or(place.start, |time| time.span.end);
    let name = survey.slice(&place);
    let is_name = !name.contains(['、', '。']) && !WORDS.senses(name).has(Senses::TOPIC);
    (is_name && (labelled.is_some() || ends_in_place(name))).then_some(place)
}

fn after_topic(text: &str) -> Option<Span> {
    let labels = WORDS.find(text).filter(|word| word.senses.has(Senses::PLACE_LABEL));
    let topic = labels.filter_map(|it| WORDS.at(text, it.span.end, Senses::TOPIC)).next()?;
    let start = text.len() - text[topic.end..].trim_start_matches('、').len();
    let end = WORDS.find(text).find(|it| it.span.start > start && it.senses.has(Senses::POLITE))?;
    Some(start..end.span.start)
}

fn before_verb(text: &str) -> Option<Span> {
    let mut particles = WORDS.find(text).filter(|word| word.senses.has(Senses::AFTER_PLACE));
    let particle = particles.find(|it| WORDS.at(text, it.span.end, Senses::HELD).is_some())?;
    let end = particle.span.start;
    Some(text[..end].rfind('、').map_or(0, |at| at + '、'.len_utf8())..end)
}
