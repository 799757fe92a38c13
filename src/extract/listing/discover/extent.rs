//! How far each date's record reaches: an element, a run of siblings, or a few lines.

use std::{collections::BTreeMap, ops::Range};

use rustc_hash::FxHashMap;

use super::anchor::Anchor;
use crate::{
    extract::listing::{
        survey::{Prominence, Span, Survey, is_inline},
        vocabulary::Senses,
    },
    hedge::Node,
};

/// With no neighbour to bound it, a record grows no larger than this many bytes of text.
const LONE_RECORD: usize = 700;
const MOST_LEADING_LINES: usize = 12;
const MOST_TRAILING_LINES: usize = 40;
const LONE_TRAILING_LINES: usize = 4;

/// A record before its fields are known.
#[derive(Clone, Debug)]
pub(in crate::extract::listing) struct Draft<'a> {
    pub anchor: Anchor<'a>,
    /// The largest node that belongs to this record alone and holds its date.
    pub item: Node<'a>,
    pub span: Span,
    /// Cells of earlier rows that span into this one.
    pub shared: Vec<Span>,
    /// The same for all records of one layout.
    pub list: u64,
}

impl Draft<'_> {
    pub fn spans(&self) -> impl Iterator<Item = &Span> {
        self.shared.iter().chain([&self.span])
    }
}

/// For each node, its largest ancestor that holds neither of its neighbours.
pub(super) fn items<'a>(nodes: &[Node<'a>]) -> Vec<Node<'a>> {
    let item = |(index, &node): (usize, &Node<'a>)| {
        let neighbours = [index.checked_sub(1), Some(index + 1)].map(|at| nodes.get(at?).copied());
        let is_own =
            |holder: &Node| !neighbours.iter().flatten().any(|&other| holder.contains(other));
        node.lineage().take_while(is_own).last().unwrap_or(node)
    };
    nodes.iter().enumerate().map(item).collect()
}

pub(super) fn drafts<'a>(survey: &Survey<'a>, anchors: Vec<Anchor<'a>>) -> Vec<Draft<'a>> {
    let items = usual_items(survey, &anchors);
    let mut drafts: Vec<Draft> = Vec::new();
    for (anchor, item) in anchors.into_iter().zip(items) {
        let own = if item.is_text() { anchor.span.clone() } else { item.span() };
        let mut span = survey.whole_lines(&(own.start..own.end.max(anchor.span.end)));
        if let Some(previous) = drafts.last_mut().filter(|draft| draft.span.end > span.start) {
            span.start = own.start.max(previous.anchor.span.end);
            previous.span.end = span.start;
        }
        drafts.push(Draft { list: survey.path(item), anchor, item, span, shared: Vec::new() });
    }
    let mut lists: BTreeMap<u64, Vec<usize>> = BTreeMap::new();
    for (index, draft) in drafts.iter().enumerate() {
        lists.entry(draft.list).or_default().push(index);
    }
    for members in lists.values() {
        take_siblings(survey, &mut drafts, members);
    }
    drafts
}

/// The only record of a month would take the whole month's section, so no record rises higher
/// than most of its kind do.
fn usual_items<'a>(survey: &Survey<'a>, anchors: &[Anchor<'a>]) -> Vec<Node<'a>> {
    let items = items(&anchors.iter().map(|anchor| anchor.node).collect::<Vec<_>>());
    let depth = |node: Node| node.lineage().filter(|node| !is_inline(*node)).count();
    let mut depths: FxHashMap<u64, Vec<usize>> = FxHashMap::default();
    for (anchor, &item) in anchors.iter().zip(&items) {
        depths.entry(anchor.path).or_default().push(depth(item));
    }
    depths.values_mut().for_each(|depths| depths.sort_unstable());
    let usual = |(anchor, item): (&Anchor<'a>, Node<'a>)| {
        let depths = depths.get(&anchor.path).map_or(&[][..], Vec::as_slice);
        let usual = depths.get(depths.len() * 2 / 3).copied().unwrap_or(0);
        let within = anchor.node.lineage().take_while(|&node| item.contains(node));
        let fits = |node: &Node| match depths.len() {
            1 => {
                let heads_page = |line| survey.prominence(line) == Prominence::Heading(6);
                node.text().len() <= LONE_RECORD
                    && !matches!(node.name(), "ul" | "ol" | "tbody" | "body" | "main")
                    && !(survey.lines_in(&node.span()).any(heads_page) && node.text().len() > 300)
            }
            _ => depth(*node) >= usual,
        };
        within.take_while(fits).last().unwrap_or(anchor.node)
    };
    anchors.iter().zip(items).map(usual).collect()
}

/// The lines that lie between a record and its neighbours, within its parent.
struct Gaps {
    before: Range<usize>,
    after: Range<usize>,
    is_first: bool,
    is_last: bool,
}

/// Shares out the lines between a list's items: some lead a record, and the rest follow one.
fn take_siblings(survey: &Survey, drafts: &mut [Draft], members: &[usize]) {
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
        let is_own = |&line: &usize| {
            let is_title = regular.is_some() || headings_follow && line < gap.after.start + 2;
            survey.lines[line].span.end <= next
                && !is_period(survey, line)
                && (is_title || !is_heading(line))
                && (is_title || !is_rule_before(survey, line))
                && (is_usual
                    || survey.prominence(line) == Prominence::Plain
                    || !survey.mentions_in(&survey.lines[line].span).is_empty())
        };
        let most = if gap.is_last { longest } else { MOST_TRAILING_LINES };
        if let Some(last) = gap.after.clone().take(most).take_while(is_own).last() {
            drafts[member].span.end = survey.lines[last].span.end;
            longest = longest.max(last + 1 - gap.after.start);
        }
    }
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
    let senses = Senses::LISTING | Senses::DOCUMENT | Senses::SMALL;
    mentions.iter().any(|mention| mention.has_month() || mention.has_year())
        && !mentions.iter().any(|mention| mention.has_day() || mention.has_time())
        && (survey.letters_besides(span, senses) == 0
            || survey.prominence(line) == Prominence::Bold
                && mentions.iter().any(|m| m.has_year() && m.span.start == span.start))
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
