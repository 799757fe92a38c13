//! Records with no element of their own: shares out the lines that lie between a list's dates.

use std::ops::Range;

use super::extent::Draft;
use crate::{
    extract::listing::{
        survey::{Prominence, Span, Survey, class_of},
        vocabulary::Senses,
    },
    hedge::Node,
};

const MOST_LEADING_LINES: usize = 12;
const MOST_TRAILING_LINES: usize = 40;
const LONE_TRAILING_LINES: usize = 4;

/// The lines that lie between a record and its neighbours, within its parent.
struct Gaps {
    before: Range<usize>,
    after: Range<usize>,
    is_first: bool,
    is_last: bool,
}

/// Shares out the lines between a list's items: some lead a record, and the rest follow one.
pub(super) fn take_siblings(survey: &Survey, drafts: &mut [Draft], members: &[usize]) {
    let gaps: Vec<Gaps> = members.iter().map(|&member| gaps(survey, drafts, member)).collect();
    let inner: Vec<usize> =
        gaps.iter().filter(|gap| !gap.is_last).map(|gap| gap.after.len()).collect();
    let is_usual = inner.iter().filter(|&&lines| lines > 0).count() * 2 > inner.len();
    let regular = regular_lead(survey, &gaps).filter(|_| is_usual);
    let leads = match regular {
        Some(lines) => {
            gaps.iter().map(|gap| gap.before.clone().nth_back(lines.checked_sub(1)?)).collect()
        }
        None if is_usual => leads(survey, drafts, members, &gaps),
        None => Vec::new(),
    };
    for (&member, lead) in members.iter().zip(&leads) {
        if let Some(line) = lead {
            drafts[member].span.start = survey.lines[*line].span.start;
        }
    }
    let is_heading = |line| matches!(survey.prominence(line), Prominence::Heading(_));
    let headed = gaps.iter().filter(|gap| gap.after.clone().take(2).any(is_heading)).count();
    let headings_follow = leads.is_empty() && gaps.len() > 1 && headed * 10 >= gaps.len() * 8;
    let mut longest = if inner.is_empty() { LONE_TRAILING_LINES } else { 0 };
    for (&member, gap) in members.iter().zip(&gaps) {
        let draft = &drafts[member];
        let is_closed = matches!(draft.item.name(), "li" | "tr" | "td" | "th")
            || survey.lines_in(&draft.span).len() > 2;
        if is_closed && !is_usual {
            continue;
        }
        let next = drafts.get(member + 1).map_or(usize::MAX, |next| next.span.start);
        let rank = survey.prominence(draft.anchor.line);
        let may_head_day = rank > Prominence::Bold && leads.is_empty();
        let blocks = if may_head_day { like_blocks(draft.item, next) } else { Vec::new() };
        let heads_day = may_head_day && (is_usual || blocks.len() > 1);
        let is_own = |&line: &usize| {
            let is_expected = regular.is_some()
                || headings_follow && line < gap.after.start + 2
                || heads_day && is_heading(line) && survey.prominence(line) < rank;
            let opens_other = !is_expected && (is_heading(line) || is_rule_before(survey, line));
            let is_detail = is_usual
                || heads_day
                || survey.prominence(line) == Prominence::Plain
                || !survey.mentions_in(&survey.lines[line].span).is_empty();
            survey.lines[line].span.end <= next
                && is_detail
                && !opens_other
                && !is_period(survey, line)
        };
        let usual = if gap.is_last { longest } else { MOST_TRAILING_LINES };
        let blocks_end = blocks.last().filter(|_| heads_day).map_or(0, |block| block.span().end);
        let most = usual.max(survey.lines_in(&(draft.span.end..blocks_end)).len());
        if let Some(last) = gap.after.clone().take(most).take_while(is_own).last() {
            drafts[member].span.end = survey.lines[last].span.end;
            longest = longest.max(last + 1 - gap.after.start);
        }
    }
}

/// The run of like blocks that follows a day's heading, up to an offset.
fn like_blocks(heading: Node<'_>, end: usize) -> Vec<Node<'_>> {
    let blocks = heading.later_siblings().take_while(|block| block.span().end <= end);
    let layout = |block| (Node::name(block), class_of(block));
    let first = heading.later_siblings().next().filter(|block| block.name() != "p").map(layout);
    blocks.take_while(|&block| Some(layout(block)) == first).collect()
}

fn gaps(survey: &Survey, drafts: &[Draft], index: usize) -> Gaps {
    let draft = &drafts[index];
    let block = draft.item.lineage().skip(1).find(|node| node.span().len() > draft.span.len());
    let parent = block.map_or(0..survey.text.len(), Node::span);
    let from = index.checked_sub(1).map_or(0, |previous| drafts[previous].span.end);
    let to = drafts.get(index + 1).map_or(usize::MAX, |next| next.span.start);
    let whole_lines = |span: Span| {
        let first = survey.lines.partition_point(|line| line.span.start < span.start);
        first..survey.lines.partition_point(|line| line.span.end <= span.end).max(first)
    };
    Gaps {
        before: whole_lines(from.max(parent.start)..draft.span.start),
        after: whole_lines(draft.span.end..to.min(parent.end)),
        is_first: from <= parent.start,
        is_last: to >= parent.end,
    }
}

/// In a regular list, the lines before the first date and after the last show where the pattern
/// begins. Gives the number of lines that lead each date, where those two ends agree.
fn regular_lead(survey: &Survey, gaps: &[Gaps]) -> Option<usize> {
    let [first, second, ..] = gaps else { return None };
    let [.., previous, last] = gaps else { return None };
    let period = first.after.len();
    let is_regular = !first.is_last
        && !last.is_first
        && gaps.iter().all(|gap| gap.is_last || gap.after.len() == period);
    let style = |line: usize| {
        let node = survey.lines[line].node;
        (
            survey.prominence(line),
            survey.path(node),
            node.parent().and_then(|parent| parent.attribute("class")),
        )
    };
    let are_alike = |&(a, b): &(usize, usize)| style(a) == style(b);
    let leading =
        first.before.clone().rev().zip(second.before.clone().rev()).take_while(are_alike).count();
    let trailing = last.after.clone().zip(previous.after.clone()).take_while(are_alike).count();
    (is_regular && leading + trailing == period).then_some(leading)
}

/// Where each record starts, if the records of this list start before their dates. The first
/// record tells: in a list led by dates, nothing like a record's opening line comes before it.
fn leads(
    survey: &Survey,
    drafts: &[Draft],
    members: &[usize],
    gaps: &[Gaps],
) -> Vec<Option<usize>> {
    let near = |gap: &Gaps| {
        gap.before.start.max(gap.before.end.saturating_sub(MOST_LEADING_LINES))..gap.before.end
    };
    let opening = |(&member, gap): (&usize, &Gaps)| {
        let draft = &drafts[member];
        let own = survey.lines_in(&draft.span).map(|line| survey.prominence(line)).max()?;
        let candidates =
            near(gap).filter(|&line| !is_period(survey, line) && !survey.is_label(line));
        let strongest = candidates.clone().map(|line| survey.prominence(line)).max()?;
        let heading = candidates.clone().rev().find(|&line| {
            let prominence = survey.prominence(line);
            prominence > own && (prominence == strongest || prominence > Prominence::Bold)
        });
        heading.or_else(|| {
            candidates
                .rev()
                .find(|&line| is_rule_before(survey, line) || is_blank_before(survey, line))
        })
    };
    let mut leads: Vec<_> = members.iter().zip(gaps).map(opening).collect();
    let style = |line: usize| (survey.prominence(line), survey.path(survey.lines[line].node));
    let usual = leads.iter().skip(1).flatten().map(|&line| style(line)).next();
    if let (Some(first @ None), Some(gap)) = (leads.first_mut(), gaps.first()) {
        *first = near(gap).rev().find(|&line| Some(style(line)) == usual && gap.before.len() <= 3);
    }
    let is_usual = |lead: &&Option<usize>| lead.is_some_and(|line| Some(style(line)) == usual);
    if leads.first().filter(is_usual).is_some()
        && leads.iter().filter(is_usual).count() * 10 >= leads.len() * 7
    {
        return leads;
    }
    Vec::new()
}

/// A line that only names a month or a year, and so heads what follows.
fn is_period(survey: &Survey, line: usize) -> bool {
    let span = &survey.lines[line].span;
    let mentions = survey.mentions_in(span);
    let is_bare = || survey.is_only(span, Senses::LISTING | Senses::DOCUMENT | Senses::SMALL);
    let is_bold_year = || {
        survey.prominence(line) == Prominence::Bold
            && mentions.iter().any(|year| year.has_year() && year.span.start == span.start)
    };
    mentions.iter().any(|mention| mention.has_month() || mention.has_year())
        && !mentions.iter().any(|mention| mention.has_day() || mention.has_time())
        && (is_bare() || is_bold_year())
}

/// The nodes with no text that lie directly before a line.
fn textless_before<'a>(survey: &Survey<'a>, line: usize) -> impl Iterator<Item = Node<'a>> {
    let hedge = survey.hedge;
    let before = (0..survey.lines[line].node.id()).rev().map(|id| hedge.node(id));
    before.take_while(|node| !node.is_text()).filter(|node| node.text().is_empty())
}

fn is_rule_before(survey: &Survey, line: usize) -> bool {
    textless_before(survey, line).any(|node| node.name() == "hr")
}

fn is_blank_before(survey: &Survey, line: usize) -> bool {
    textless_before(survey, line).filter(|node| matches!(node.name(), "br" | "p")).count() >= 2
}
