//! Records with no element of their own: each runs from its opening line to the next one's.

use serde::{Deserialize, Serialize};

use super::{Dates, block_above, line_shares};
use crate::{
    hedge::Node,
    listing::{
        anchor::Anchor,
        survey::{Prominence, Span, Survey, is_inline},
        vocabulary::Senses,
    },
};

/// A record opens at most this many lines before its date.
const MOST_LEADING_LINES: usize = 16;
const MOST_LINES: usize = 400;
/// More dates in a row than this are a list of their own, and share no record.
const MOST_SHARING: usize = 12;

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(in crate::listing) struct Run {
    /// The level of the block that holds the records.
    pub level: usize,
    pub opening: Opening,
    /// A heading greater than this ends a record.
    pub own_headings: Prominence,
    /// The last record has no next one to end it, so it gets at most this many lines.
    pub last_lines: usize,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(in crate::listing) enum Opening {
    Date,
    /// The first of some dates in a row.
    Dates,
    /// So many lines before the date.
    Lines(usize),
    /// The nearest line before the date that has this style.
    Style(u64),
    /// The nearest rule or blank line before the date.
    Break,
}

impl Run {
    pub(super) fn spans(&self, survey: &Survey, dates: Dates) -> Vec<Span> {
        let anchors = dates.own;
        let mut spans = self.cores(survey, anchors);
        let mut sharing = 0;
        for at in 0..anchors.len() {
            let block = block_above(anchors[at].node, self.level).span();
            let previous = at.checked_sub(1).filter(|&it| anchors[it].span.start >= block.start);
            let from = previous.map_or(block.start, |it| spans[it].end).min(spans[at].start);
            let opened = self.opening.start(survey, from..spans[at].start, previous.is_some());
            sharing = if opened.is_none() { sharing + 1 } else { 0 };
            let shared = previous.filter(|_| sharing < MOST_SHARING).map(|it| spans[it].start);
            spans[at].start = opened.or(shared).unwrap_or(spans[at].start);
        }
        let mut next: Option<Span> = None;
        for (anchor, span) in anchors.iter().zip(&mut spans).rev() {
            span.end = match &next {
                Some(next) if next.start == span.start => next.end,
                _ => self.end(survey, anchor, span.end, next.as_ref().map(|it| it.start), dates),
            };
            next = Some(span.clone());
        }
        spans
    }

    /// The least that each record holds: the block's child that holds no other, or else its line.
    pub fn cores(&self, survey: &Survey, anchors: &[&Anchor]) -> Vec<Span> {
        let mut spans = line_shares(survey, anchors);
        for (at, span) in spans.iter_mut().enumerate() {
            let Some(level) = self.level.checked_sub(1) else { break };
            let item = block_above(anchors[at].node, level).span();
            let holds =
                |other: usize| anchors.get(other).is_some_and(|it| item.contains(&it.span.start));
            if !holds(at.wrapping_sub(1)) && !holds(at + 1) {
                *span = item.start..item.end.max(span.end);
            }
        }
        spans
    }

    fn end(
        &self,
        survey: &Survey,
        anchor: &Anchor,
        core_end: usize,
        next: Option<usize>,
        dates: Dates,
    ) -> usize {
        let block_end = block_above(anchor.node, self.level).span().end;
        let next = next.filter(|&next| next < block_end);
        let other_list = dates.next_start(survey, anchor).filter(|&start| start >= core_end);
        let limit = next.into_iter().chain(other_list).fold(block_end, usize::min);
        let is_own = |&line: &usize| {
            let span = &survey.lines[line].span;
            let opens_other = match self.opening {
                Opening::Style(style) => survey.style(line) == style,
                Opening::Break => is_after_break(survey, line),
                _ => false,
            };
            span.end <= limit
                && !opens_other
                && !takes_dates_place(survey, anchor, line)
                && survey.prominence(line) <= self.own_headings.max(Prominence::Bold)
                && !is_period(survey, line)
        };
        let first = survey.lines.count_before(core_end);
        let most = if next.is_some() { MOST_LINES } else { self.last_lines };
        let last = (first..survey.lines.len()).take(most).take_while(is_own).last();
        last.map_or(core_end, |line| survey.lines[line].span.end)
    }
}

impl Opening {
    /// Where a record starts in the gap before its date. None if it goes on from the one before.
    fn start(self, survey: &Survey, gap: Span, has_previous: bool) -> Option<usize> {
        let own = survey.line_at(gap.end);
        let first = survey.lines.count_before(gap.start);
        let mut lines = (first.max(own.saturating_sub(MOST_LEADING_LINES))..=own).rev();
        let line = match self {
            Self::Date => return Some(gap.end),
            Self::Dates => {
                return (!has_previous || first < own || !is_bare(survey, own.saturating_sub(1)))
                    .then_some(gap.end);
            }
            Self::Lines(count) => lines.take(count + 1).last(),
            Self::Style(style) => lines.find(|&line| survey.style(line) == style),
            Self::Break => {
                lines.find(|&line| is_after_break(survey, line) || line == first && !has_previous)
            }
        };
        line.map(|line| survey.lines[line].span.start)
    }
}

fn is_bare(survey: &Survey, line: usize) -> bool {
    survey.is_only(&survey.lines[line].span, Senses::FURNITURE | Senses::LABEL | Senses::DOORS)
}

/// A remark such as "Cancelled" that is marked up as only the dates are, and so opens another entry.
fn takes_dates_place(survey: &Survey, anchor: &Anchor, line: usize) -> bool {
    let is_set_as_date = |line: usize| survey.style(line) == survey.style(anchor.line);
    is_set_as_date(line)
        && !is_set_as_date(anchor.line + 1)
        && survey.senses(line).has(Senses::STATUS | Senses::BADGE | Senses::NOTE)
}

/// A line that only names a month or a year, and so heads what follows.
fn is_period(survey: &Survey, line: usize) -> bool {
    let span = &survey.lines[line].span;
    let mentions = survey.mentions_in(span);
    let is_bold_year = || {
        survey.prominence(line) == Prominence::Bold
            && mentions.iter().any(|year| year.has_year() && year.span.start == span.start)
    };
    mentions.iter().any(|mention| mention.has_month() || mention.has_year())
        && !mentions.iter().any(|mention| mention.has_day() || mention.has_time())
        && (survey.is_only(span, Senses::LISTING | Senses::DOCUMENT | Senses::SMALL)
            || is_bold_year())
}

/// Whether a rule or a blank line comes directly before a line.
pub(in crate::listing) fn is_after_break(survey: &Survey, line: usize) -> bool {
    let before = (0..survey.lines[line].node.id()).rev().map(|id| survey.hedge.node(id));
    let empty = before.take_while(|node| !node.is_text()).filter(|node| node.text().is_empty());
    let height = |node: Node| match node.name() {
        "hr" | "p" => 2,
        "br" => 1,
        _ => 0,
    };
    empty.filter(|node| !is_inline(*node)).map(height).sum::<usize>() >= 2
}
