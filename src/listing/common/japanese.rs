//! The place that a Japanese sentence gives for a list.

use crate::listing::{
    survey::{Span, Survey},
    vocabulary::{Found, Senses, WORDS, ends_in_place},
};

const LONGEST_SENTENCE: usize = 400;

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
