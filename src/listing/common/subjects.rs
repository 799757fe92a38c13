//! Times that a page states for each kind of event: "Work sessions begin at 5:30, and regular
//! meetings at 7." A record takes the time of the kind that it names.

use super::governing;
use crate::{
    assemble::term::{Field, Range},
    listing::{
        cut::Extent,
        survey::{Span, Survey},
        vocabulary::{Senses, WORDS, is_letter},
    },
    when::Mention,
};

const MOST_KINDS: usize = 8;
/// A record names its kind within so many bytes.
const REACH: usize = 200;

struct Kind<'a> {
    time: &'a Mention,
    /// The words that name it, in lower case.
    words: Vec<String>,
}

pub(super) fn times_by_kind(survey: &Survey, extents: &[&Extent]) -> Vec<Range> {
    let kinds = kinds(survey, extents);
    let range = |extent: &&Extent| {
        let heading = survey.column_heading(extent.anchor.node).map(|cell| cell.span());
        let start = |span: Span| survey.text.floor_char_boundary(span.end.min(span.start + REACH));
        let texts = [Some(extent.span.clone()), heading].into_iter().flatten();
        let text: String =
            texts.map(|span| survey.text[span.start..start(span)].to_lowercase()).collect();
        let count = |kind: &Kind| kind.words.iter().filter(|word| text.contains(*word)).count();
        let most = kinds.iter().map(count).max().filter(|most| *most > 0)?;
        let [kind] = Vec::from_iter(kinds.iter().filter(|kind| count(kind) == most))[..] else {
            return None;
        };
        let nodes = survey.nodes_of(&extent.anchor.span);
        Some(governing(
            nodes.clone(),
            nodes,
            vec![survey.term(Field::Time, kind.time.span.clone())],
        ))
    };
    extents.iter().filter(|_| kinds.len() > 1).filter_map(range).collect()
}

/// The times of the sentences outside the records that say when events are held.
fn kinds<'a>(survey: &'a Survey, extents: &[&Extent]) -> Vec<Kind<'a>> {
    let is_outside = |time: &&Mention| {
        let later = extents.partition_point(|extent| extent.span.start <= time.span.start);
        extents[..later].last().is_none_or(|extent| extent.span.end <= time.span.start)
    };
    let times =
        survey.mentions.iter().filter(|it| it.has_time() && !it.has_day() && !it.is_doors());
    let kind = |time: &'a Mention| {
        let sentence = survey.sentence_around(&time.span);
        let senses = WORDS.senses(survey.slice(&sentence));
        let earlier = survey.mentions_in(&(sentence.start..time.span.start));
        let start =
            earlier.iter().rfind(|it| it.has_time()).map_or(sentence.start, |it| it.span.end);
        let subject = survey.between_mentions(&(start..time.span.start)).next()?;
        let is_stated = senses.has(Senses::HELD) && !earlier.iter().any(Mention::has_day);
        (is_stated && WORDS.senses(subject).has(Senses::EVENT))
            .then(|| Kind { time, words: names_in(subject) })
    };
    times.filter(is_outside).take(4 * MOST_KINDS).filter_map(kind).take(MOST_KINDS).collect()
}

/// The words before the verb, without a plural's ending. Hiragana parts the nouns of Japanese.
fn names_in(subject: &str) -> Vec<String> {
    let verb = WORDS.find(subject).find(|it| it.span.start > 0 && it.senses.has(Senses::HELD));
    let subject = &subject[..verb.map_or(subject.len(), |verb| verb.span.start)];
    let words = subject.split(|c: char| !is_letter(c) || matches!(c, 'ぁ'..='ん'));
    let words = words.filter(|word| word.len() > 3 && !WORDS.covers(word, Senses::SMALL));
    words.map(|word| word.trim_end_matches('s').to_lowercase()).collect()
}
