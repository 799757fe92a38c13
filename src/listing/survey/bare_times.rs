//! Times such as "18.00", known only because other records have one in the same place: "18.00" and "20.30".

use rustc_hash::FxHashMap;

use super::Survey;
use crate::{
    hedge::Node,
    listing::vocabulary::Senses,
    when::{Mention, Part},
};

pub(super) fn find(survey: &Survey) -> Vec<Mention> {
    let texts = survey.hedge.nodes().filter(|node| node.is_text() && is_clock(node.text()));
    let mut alike: FxHashMap<u64, Vec<Node>> = FxHashMap::default();
    for text in texts.filter(|&text| is_bare(survey, text)) {
        alike.entry(survey.path(text)).or_default().push(text);
    }
    let times = alike.into_values().filter(|texts| texts.len() > 1).flatten();
    let mut times: Vec<_> = times.filter_map(|it| survey.read_as(Part::Time, it.span())).collect();
    times.sort_by_key(|time| time.span.start);
    times
}

/// `7.30` is a time, not a date, because 30 cannot be a month.
fn is_clock(text: &str) -> bool {
    let hour = [".00", ".15", ".30", ".45"].iter().find_map(|minutes| text.strip_suffix(minutes));
    hour.is_some_and(|hour| {
        hour.len() <= 2 && hour.parse().is_ok_and(|it: u8| (7..24).contains(&it))
    })
}

/// It opens its line, and nothing calls it a price or a date.
fn is_bare(survey: &Survey, text: Node) -> bool {
    let (span, line) = (text.span(), survey.line_at(text.span().start));
    let rest = survey.slice(&(span.end..survey.lines[line].span.end));
    let called = survey.outer_senses(line) | survey.markup_around(text, span.len() + 8);
    span.start == survey.lines[line].span.start
        && survey.mentions_in(&span).is_empty()
        && !rest.trim_start().starts_with(['€', '£', '$', '%'])
        && !called.has(Senses::PRICE_LABEL | Senses::MEASURE)
}
