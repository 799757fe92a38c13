//! Corrects misreadings by what is around them: times that are each a link of their own, dates
//! that are struck out, and figures that are counts or prices.

use rustc_hash::FxHashSet;

use super::{Line, Survey, cell_of, class_of, is_struck, link_around};
use crate::{
    listing::vocabulary::{Senses, WORDS},
    when::{Mention, Part},
};

/// "14:00 19:30" may be a start and an end, but as two buttons it is two showings.
pub(super) fn showings(survey: &Survey) -> Vec<Mention> {
    let several = survey.mentions.iter().filter(|it| it.has_time() && it.span.len() > 8);
    let split = several.filter_map(|times| {
        let nodes = survey.nodes_of(&times.span).map(|id| survey.hedge.node(id));
        let mut texts = nodes.filter(|node| node.is_text());
        if times.has_day() {
            texts.next();
        }
        let buttons = texts.map(|text| {
            let is_button = link_around(text)?.span() == text.span();
            survey.read_as(Part::Time, Some(text.span()).filter(|_| is_button)?)
        });
        let buttons = buttons.collect::<Option<Vec<Mention>>>().filter(|all| all.len() > 1)?;
        Some(if times.has_day() { vec![times.as_showings()] } else { buttons })
    });
    split.flatten().collect()
}

/// A day or a time that is struck out, and the one beside it that replaces it, are no range.
pub(super) fn replaced(survey: &Survey) -> Vec<Mention> {
    let struck = survey.mentions.iter().filter(|it| is_struck(survey.node_at(it.span.start)));
    let replaced = struck.filter_map(|old| {
        let mut texts = survey.nodes_of(&old.span).map(|id| survey.hedge.node(id));
        let kept = texts.find(|&node| node.is_text() && !is_struck(node))?;
        let rest = survey.slice(&(kept.span().start..old.span.end));
        let rest = rest.trim_start_matches(|c: char| !c.is_alphanumeric());
        let part = match old.has_day() {
            true => survey.dialect.find(rest).first().filter(|it| it.has_day()).map(|_| Part::Day),
            false => old.has_time().then_some(Part::Time),
        };
        survey.read_as(part?, old.span.end - rest.len()..old.span.end)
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

/// "7/20" is no day where other records have a count such as "35/40" in the same place.
pub(super) fn forget_counts(survey: &mut Survey) {
    let is_pair = |line: &&Line| {
        let is_count = |part: &str| (1..=3).contains(&part.len()) && part.parse::<u16>().is_ok();
        let pair = Some(survey.slice(&line.span)).filter(|text| text.len() <= "100/100".len());
        pair.and_then(|it| it.split_once('/')).is_some_and(|(a, b)| is_count(a) && is_count(b))
    };
    let setting = |line: &Line<'_>| {
        let class = line.node.lineage().take(3).find_map(class_of).map(str::to_owned);
        let column = cell_of(line.node).map(|cell| cell.later_siblings().take(20).count());
        (survey.path(line.node), class, column)
    };
    let (days, counts): (Vec<&Line>, Vec<&Line>) = (survey.lines.iter().filter(is_pair))
        .partition(|line| survey.mentions_in(&line.span).iter().any(Mention::has_day));
    let is_too_large = |line: &&Line| {
        survey
            .slice(&line.span)
            .split('/')
            .any(|it| it.parse().is_ok_and(|it: u16| it > 31 || it == 0))
    };
    let counted: FxHashSet<_> = counts.into_iter().filter(is_too_large).map(setting).collect();
    let forgotten =
        days.iter().filter(|line| !counted.is_empty() && counted.contains(&setting(line)));
    let forgotten: FxHashSet<usize> = forgotten.map(|line| line.span.start).collect();
    survey.mentions.retain(|mention| !forgotten.contains(&mention.span.start));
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
