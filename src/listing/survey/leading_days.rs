//! Pairs of figures that open the lines of a list, such as "15.03" and "03-15". One alone may be a
//! time or a version, but together they show that they are days.

use std::collections::BTreeMap;

use super::{Span, Survey};
use crate::when::{Mention, Part};

const FEWEST: usize = 3;
const PAIR: usize = "15.03".len();

pub(super) fn find(survey: &Survey) -> Vec<Mention> {
    let mut by_path: BTreeMap<u64, Vec<Span>> = BTreeMap::new();
    for line in survey.lines.iter() {
        if let [b'0'..=b'3', b'0'..=b'9', b'.' | b'-', b'0'..=b'3', b'0'..=b'9', b' ', ..] =
            survey.slice(&line.span).as_bytes()
        {
            let pair = line.span.start..line.span.start + PAIR;
            by_path.entry(survey.path(line.node)).or_default().push(pair);
        }
    }
    let mut found = Vec::from_iter(by_path.values().filter_map(|it| days(survey, it)).flatten());
    found.sort_by_key(|mention| mention.span.start);
    found
}

/// Times mostly fall on five minutes, and numbered items count on by one.
fn days(survey: &Survey, pairs: &[Span]) -> Option<Vec<Mention>> {
    let last_figure = |pair: &Span| survey.text.as_bytes()[pair.end - 1];
    let is_read =
        |pair: &Span| survey.mentions_in(&survey.whole_lines(pair)).iter().any(Mention::has_day);
    let are_days = pairs.len() >= FEWEST
        && pairs.iter().any(|pair| !matches!(last_figure(pair), b'0' | b'5'))
        && !pairs.windows(2).all(|two| last_figure(&two[0]) + 1 == last_figure(&two[1]))
        && !pairs.iter().any(is_read);
    let day = |pair: &Span| survey.read_as(Part::Day, pair.clone()).filter(Mention::has_month);
    are_days.then(|| pairs.iter().map(day).collect())?
}
