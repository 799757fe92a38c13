//! Corrects misreadings by what is around them: times that are each a link of their own or are
//! struck out, and figures that are counts or prices.

use super::{Survey, is_struck, link_around};
use crate::{
    listing::vocabulary::{Senses, WORDS},
    when::{Mention, Part},
};

/// "14:00 19:30" may be a start and an end, but as two buttons it is two showings.
pub(super) fn showings(survey: &Survey) -> Vec<Mention> {
    let several =
        survey.mentions.iter().filter(|it| it.has_time() && !it.has_day() && it.span.len() > 8);
    let split = several.filter_map(|times| {
        let nodes = survey.nodes_of(&times.span).map(|id| survey.hedge.node(id));
        let buttons = nodes.filter(|node| node.is_text()).map(|text| {
            let is_button = link_around(text)?.span() == text.span();
            survey.read_as(Part::Time, Some(text.span()).filter(|_| is_button)?)
        });
        buttons.collect::<Option<Vec<Mention>>>().filter(|buttons| buttons.len() > 1)
    });
    split.flatten().collect()
}

/// A time that is struck out, and the one beside it that replaces it, are no range.
pub(super) fn replaced_times(survey: &Survey) -> Vec<Mention> {
    let times = survey.mentions.iter().filter(|it| it.has_time() && !it.has_day());
    let replaced = times.filter(|it| is_struck(survey.node_at(it.span.start))).filter_map(|time| {
        let mut texts = survey.nodes_of(&time.span).map(|id| survey.hedge.node(id));
        let kept = texts.find(|&node| node.is_text() && !is_struck(node))?;
        let rest = survey.slice(&(kept.span().start..time.span.end)).trim_start();
        survey.read_as(Part::Time, time.span.end - rest.len()..time.span.end)
    });
    replaced.collect()
}

/// "Day 1 - 15 April" is one day, and no range from the 1st.
pub(super) fn counted_days(survey: &Survey) -> Vec<Mention> {
    let ranges = survey.mentions.iter().filter(|it| it.has_day());
    let days = ranges.filter_map(|range| {
        let (count, day) = survey.slice(&range.span).split_once(['-', '–', '—'])?;
        let before = survey.slice(&(survey.whole_lines(&range.span).start..range.span.start));
        let is_count = count.strip_suffix(' ')?.parse::<u8>().is_ok()
            && WORDS.wholly(before, Senses::ORDINAL).has(Senses::ORDINAL);
        let day = range.span.end - day.trim_start().len()..range.span.end;
        survey.read_as(Part::Day, Some(day).filter(|_| is_count)?)
    });
    days.collect()
}

/// "CHF 18.50" is no time.
pub(super) fn forget_prices(survey: &mut Survey) {
    let text = survey.text;
    survey.mentions.retain(|mention| {
        let is_figure =
            text[mention.span.clone()].bytes().all(|byte| byte.is_ascii_digit() || byte == b'.');
        let word = || {
            text[..mention.span.start]
                .trim_end_matches(' ')
                .rsplit([' ', '\n'])
                .next()
                .unwrap_or_default()
        };
        !(is_figure && WORDS.wholly(word(), Senses::CURRENCY).has(Senses::CURRENCY))
    });
}
