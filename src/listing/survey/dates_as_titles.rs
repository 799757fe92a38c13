//! Titles that read as dates: "September 5", "2012", "Friday the 13th". They stand where the
//! list's other records have their titles, in a record that has a date of its own.

use rustc_hash::{FxHashMap, FxHashSet};

use super::{Prominence, Survey, class_of, items, link_around};
use crate::{hedge::Node, listing::vocabulary::Senses, when::Mention};

/// What has more dates than this is a section, which a date may well head.
const MOST_DATES: usize = 3;
const MOST_MENTIONS: usize = 12;

/// Leaves such titles as plain words.
pub(super) fn forget(survey: &mut Survey) {
    let mut dated: Vec<usize> =
        survey.mentions.iter().map(|date| survey.line_at(date.span.start)).collect();
    dated.dedup();
    let doubtful = dated
        .into_iter()
        .filter(|&line| is_set_as_title(survey, line) && reads_as_date(survey, line));
    let mut alike: FxHashMap<_, Vec<usize>> =
        doubtful.map(|line| (setting(survey, line), Vec::new())).collect();
    let names: FxHashSet<&str> = alike.keys().map(|&(name, ..)| name).collect();
    let may_be_alike = |&line: &usize| names.contains(holder_name(survey.lines[line].node));
    for line in (0..survey.lines.len()).filter(|_| !names.is_empty()).filter(may_be_alike) {
        if let Some(lines) = alike.get_mut(&setting(survey, line)) {
            lines.push(line);
        }
    }
    let titles = alike.values().flat_map(|lines| titles(survey, lines));
    let dates = titles.flat_map(|line| survey.mentions_in(&survey.lines[line].span));
    let forgotten: FxHashSet<usize> = dates.map(|date| date.span.start).collect();
    survey.mentions.retain(|mention| !forgotten.contains(&mention.span.start));
}

fn holder_name(text: Node<'_>) -> &str {
    text.parent().map_or("", Node::name)
}

fn setting<'a>(survey: &Survey<'a>, line: usize) -> (&'a str, Option<&'a str>, u64) {
    let text = survey.lines[line].node;
    (holder_name(text), text.lineage().take(3).find_map(class_of), survey.path(text))
}

fn is_set_as_title(survey: &Survey, line: usize) -> bool {
    let is_link = link_around(survey.lines[line].node)
        .is_some_and(|link| link.span() == survey.lines[line].span);
    is_link || survey.prominence(line) > Prominence::Plain
}

fn reads_as_date(survey: &Survey, line: usize) -> bool {
    let span = &survey.lines[line].span;
    matches!(survey.mentions_in(span), [date] if !date.has_time() && !date.is_range())
        && survey.is_only(span, Senses::SMALL)
}

/// Of lines set alike, those that read as dates, if most of the others are records' titles.
fn titles(survey: &Survey, lines: &[usize]) -> Vec<usize> {
    let is_dateless = |line: usize| {
        !survey.mentions_in(&survey.lines[line].span).iter().any(Mention::has_day)
            && !reads_as_date(survey, line)
    };
    if lines.iter().filter(|&&line| is_dateless(line)).count() * 2 <= lines.len() {
        return Vec::new();
    }
    let cards = items(&lines.iter().map(|&line| survey.lines[line].node).collect::<Vec<_>>());
    let has_own_date = |&(line, card): &(usize, Node)| {
        let mentions =
            Some(survey.mentions_in(&card.span())).filter(|all| all.len() <= MOST_MENTIONS);
        let is_own = |date: &&Mention| {
            date.has_day() && date.has_month() && survey.line_at(date.span.start) != line
        };
        (1..=MOST_DATES).contains(&mentions.unwrap_or_default().iter().filter(is_own).count())
    };
    let records = lines.iter().copied().zip(cards).filter(has_own_date).map(|(line, _)| line);
    let (dates, names): (Vec<usize>, Vec<usize>) =
        records.partition(|&line| reads_as_date(survey, line));
    if names.len() >= 2 && names.len() * 2 >= lines.len() { dates } else { Vec::new() }
}
