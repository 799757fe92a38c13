//! What a page's text leaves out of its dates: a day that only a `datetime` attribute gives, and the
//! dash of a range that only a style sheet draws.

use jiff::{
    Timestamp, ZonedDateTime,
    civil::{Date, DateTime, Time},
};
use rustc_hash::{FxHashMap, FxHashSet};

use super::{
    survey::{Span, Survey},
    vocabulary::Senses,
};
use crate::{
    hedge::{Builder, Hedge, Node, NodeId},
    when::Mention,
};

/// An element with more text than this wraps a record, or several.
const LONGEST_WORDING: usize = 48;
const LONGEST_RECORD: usize = 300;
/// The end of "7pm to 9pm" is this near its start.
const WIDEST_RANGE_MARK: usize = 6;

struct Unshown {
    node: NodeId,
    day: Date,
    text: String,
}

/// The page with such days written out, if it has any.
pub(super) fn written_out(survey: &Survey, now: &ZonedDateTime) -> Option<Hedge> {
    let mut series: FxHashMap<u64, Vec<Unshown>> = FxHashMap::default();
    let mut previous: Option<Span> = None;
    for node in survey.hedge.nodes().filter(|node| node.name() == "time") {
        let is_end = previous.replace(node.span()).is_some_and(|start| {
            let between = survey.slice(&(start.end..node.span().start));
            !start.is_empty() && between.len() <= WIDEST_RANGE_MARK && !between.contains('\n')
        });
        if !is_end && let Some(unshown) = unshown(survey, node, now) {
            series.entry(survey.path(node)).or_default().push(unshown);
        }
    }
    let dashes = drawn_dashes(survey);
    if series.is_empty() && dashes.is_empty() {
        return None;
    }
    // Where the page shows most of a series' days, they are in its headings or its records.
    let shown: FxHashSet<_> = survey.mentions.iter().flat_map(Mention::days).collect();
    let is_shown = |it: &&Unshown| {
        [Some(it.day.month()), None].iter().any(|&month| shown.contains(&(month, it.day.day())))
    };
    let wanted = series.values().filter(|all| all.iter().filter(is_shown).count() * 2 < all.len());
    let texts: FxHashMap<NodeId, &str> = wanted
        .flatten()
        .map(|it| (it.node, &*it.text))
        .chain(dashes.into_iter().map(|node| (node, " – ")))
        .collect();
    (!texts.is_empty()).then(|| {
        let mut copy = Builder::default();
        for root in survey.hedge.roots() {
            copy.copy_rewording(root, |node| texts.get(&node).copied());
        }
        copy.finish()
    })
}

/// The empty elements between two `<time>`s whose classes say that they divide them.
fn drawn_dashes(survey: &Survey) -> Vec<NodeId> {
    let times = survey.hedge.nodes().filter(|node| node.name() == "time" && node.id() > 0);
    let before = times
        .map(|time| survey.hedge.node(time.id() - 1))
        .filter(|node| !node.is_text() && node.text().is_empty());
    let follows_date = |node: &Node| {
        !survey.mentions_in(&(node.span().start.saturating_sub(2)..node.span().start)).is_empty()
    };
    before
        .filter(|node| survey.markup(*node).has(Senses::JOINT) && follows_date(node))
        .map(Node::id)
        .collect()
}

/// What is past is left alone, since "an hour ago" dates a post.
fn unshown(survey: &Survey, node: Node, now: &ZonedDateTime) -> Option<Unshown> {
    let span = node.span();
    let has_day = |span: &Span| survey.mentions_in(span).iter().any(Mention::has_day);
    if span.len() > LONGEST_WORDING
        || !span.is_empty() && has_day(&survey.whole_lines(&span))
        || survey.lines.is_empty()
    {
        return None;
    }
    let value = node.attribute("datetime")?.trim();
    let in_zone = value.parse().ok().map(|at: Timestamp| now.time_zone().to_datetime(at));
    let mut readings = in_zone.into_iter().chain(value.parse::<DateTime>().ok());
    let mut times = survey.mentions_in(&span).iter().filter(|mention| mention.has_time());
    let (day, time) = if let Some(first) = times.next() {
        // Sites often give the wrong zone, so the time that they show tells which day is meant.
        let at = readings.find(|at| at.time() == Time::MIN || first.may_be_at(at.time()))?;
        let last = times.next_back().unwrap_or(first);
        (at.date(), survey.slice(&(first.span.start..last.span.end)).to_owned())
    } else {
        let at = readings.next().filter(|at| at.time() == Time::MIN || *at >= now.datetime())?;
        let record = node.parent().filter(|parent| parent.text().len() <= LONGEST_RECORD);
        let is_said = record.is_some_and(|record| survey.has_time(&record.span()));
        let is_new = at.time() != Time::MIN && !is_said;
        (at.date(), if is_new { at.strftime("%H:%M").to_string() } else { String::new() })
    };
    let text = format!("{day} {time}").trim_end().to_owned();
    (day >= now.date()).then_some(Unshown { node: node.id(), day, text })
}
