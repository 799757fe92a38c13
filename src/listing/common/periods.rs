//! The months and years that head a list.

use rustc_hash::FxHashMap;

use super::governing;
use crate::{
    assemble::term::{Field, Range, Term},
    hedge::Node,
    listing::{
        survey::{Prominence, Span, Survey, link_around, width_of},
        vocabulary::{Senses, has_address},
    },
    when::Mention,
};

const SHORT_LINE: usize = 70;

/// Links to other months and years look like headings, but come in rows and head nothing.
pub(super) fn is_period_heading(survey: &Survey, line: usize, is_near: bool) -> bool {
    let span = &survey.lines[line].span;
    let mentions = survey.mentions_in(span);
    if mentions.is_empty() || mentions.len() > 3 || mentions.iter().any(Mention::has_day) {
        return false;
    }
    let is_short = || width_of(survey.slice(span)) <= SHORT_LINE;
    let introduces_list = || {
        let words = survey.senses(line);
        words.has(Senses::EVENT | Senses::LISTING)
            && (is_short() || words.has(Senses::HELD))
            && !has_address(survey.slice(&(mentions[0].span.start..span.end)))
    };
    match survey.prominence(line) {
        Prominence::Heading(_) => true,
        _ if is_between_arrows(survey, span) => true,
        _ if leads_away(survey.lines[line].node) || is_in_row(survey, line) => false,
        Prominence::Bold => is_short(),
        Prominence::Plain => is_bare_period(survey, line) || is_near && introduces_list(),
    }
}

fn leads_away(node: Node) -> bool {
    let mut holders = node.lineage().take(3);
    holders.any(|node| node.attribute("href").is_some_and(|to| !to.starts_with('#')))
}

/// "« previous | March 2027 | next »": the one text of its line that is no link.
fn is_between_arrows(survey: &Survey, line: &Span) -> bool {
    let nodes = survey.nodes_of(line).map(|id| survey.hedge.node(id));
    let texts = nodes.filter(|node| node.is_text() && node.text().contains(char::is_alphanumeric));
    let mut plain = texts.filter(|&node| link_around(node).is_none());
    let is_month = |node: Node| {
        survey.mentions_in(&node.span()).iter().any(Mention::has_month)
            && survey.is_only(&node.span(), Senses::SMALL)
    };
    link_around(survey.node_at(line.start)).is_some()
        && plain.next().is_some_and(is_month)
        && plain.next().is_none()
}

fn is_bare_period(survey: &Survey, line: usize) -> bool {
    let span = &survey.lines[line].span;
    !survey.mentions_in(span).is_empty() && survey.is_only(span, Senses::SMALL)
}

fn is_in_row(survey: &Survey, line: usize) -> bool {
    let path = |line: usize| survey.path(survey.lines[line].node);
    let near = line.saturating_sub(2)..survey.lines.len().min(line + 3);
    let alike = near.filter(|&other| is_bare_period(survey, other) && path(other) == path(line));
    let [first, _, .., last] = Vec::from_iter(alike)[..] else { return false };
    let row = survey.lines[first].span.start..survey.lines[last].span.end;
    !survey.mentions_in(&row).iter().any(Mention::has_day)
}

/// The months and years of a span. If one month is plain text, linked months are navigation.
pub(super) fn periods(survey: &Survey, span: &Span) -> Vec<Term> {
    let is_period =
        |mention: &&Mention| !mention.has_day() && (mention.has_month() || mention.has_year());
    let periods = survey.mentions_in(span).iter().filter(is_period);
    let is_link = |period: &Mention| leads_away(survey.node_at(period.span.start));
    let has_plain_month = periods.clone().any(|period| period.has_month() && !is_link(period));
    let term = |period: &Mention| {
        survey
            .term(if period.has_month() { Field::Month } else { Field::Year }, period.span.clone())
    };
    periods
        .filter(|period| !(has_plain_month && period.has_month() && is_link(period)))
        .map(term)
        .collect()
}

/// Months whose heading is a picture.
pub(super) fn pictured_months(survey: &Survey) -> Vec<Range> {
    let month = |image: Node| {
        let text = image.attribute("alt").filter(|alt| alt.len() <= 24)?;
        let is_link = image.parent().is_some_and(|parent| parent.name() == "a");
        let mention = survey
            .dialect
            .find(text)
            .pop()
            .filter(|m| m.has_month() && !m.has_day() && !is_link)?;
        let term =
            |field| Term { field, text: text.to_owned(), node: image.id(), span: image.span() };
        let fields = [Some(Field::Month), mention.has_year().then_some(Field::Year)];
        let terms = fields.into_iter().flatten().map(term).collect();
        Some(governing(image.subtree(), image.id()..survey.hedge.len(), terms))
    };
    survey.hedge.nodes().filter(|node| node.name() == "img").filter_map(month).collect()
}

/// A tab that is named for a month or a year heads the panel that it opens.
pub(super) fn tabs(survey: &Survey) -> Vec<Range> {
    let periods_alone = survey.mentions.iter().filter(|it| !it.has_day() && !it.has_time());
    let tabs = periods_alone.filter_map(|period| {
        let link = link_around(survey.node_at(period.span.start))?;
        Some((link.attribute("href")?.strip_prefix('#').filter(|id| !id.is_empty())?, link))
    });
    let tabs: FxHashMap<&str, Node> = tabs.collect();
    let panel = |node: Node| {
        let tab = tabs.get(node.attribute("id")?)?;
        Some(governing(tab.subtree(), node.subtree(), periods(survey, &tab.span())))
    };
    survey.hedge.nodes().take_while(|_| !tabs.is_empty()).filter_map(panel).collect()
}
