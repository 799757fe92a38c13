//! What the lines outside the records say of those near them: a period, a time or a place.

use rustc_hash::FxHashSet;

use super::{
    footnotes, governing,
    periods::{is_period_heading, periods},
    place::stated_place,
    time::{speaks_in_general, stated_time},
};
use crate::{
    assemble::term::{Range, Role, Term},
    hedge::{Node, NodeId},
    listing::{
        Example,
        cut::Extent,
        survey::{Prominence, Span, Survey},
        vocabulary::{Found, Senses, WORDS},
    },
    when::Mention,
};

/// A line with no word to say that it applies to a list must stand this near it.
const NEAR_LINES: usize = 4;
const NEAR_BYTES: usize = 250;
/// Far from any list, only a whole sentence counts.
const SENTENCE_BYTES: std::ops::RangeInclusive<usize> = 36..=2000;

/// A line outside the records, and the records on either side of it.
struct OutsideLine<'s, 'a> {
    survey: &'s Survey<'a>,
    line: usize,
    before: Option<&'s Extent<'a>>,
    after: Option<&'s Extent<'a>>,
}

pub(super) fn statements<'a>(
    survey: &Survey<'a>,
    extents: &[&Extent<'a>],
    examples: &[Example],
) -> Vec<Range> {
    let (mut ranges, mut next, mut marks) = (Vec::new(), 0, FxHashSet::default());
    for line in (0..survey.lines.len()).filter(|_| !extents.is_empty()) {
        let span = &survey.lines[line].span;
        next += extents[next..].iter().take_while(|extent| extent.span.end <= span.start).count();
        let (before, after) = (extents[..next].last().copied(), extents.get(next).copied());
        if after.is_none_or(|extent| span.end <= extent.span.start) {
            let mark = footnotes::mark(survey, line).filter(|mark| marks.insert(*mark));
            match mark.and_then(|mark| footnotes::ranges(survey, line, mark, extents)) {
                Some(marked) => ranges.extend(marked),
                None => OutsideLine { survey, line, before, after }.read(examples, &mut ranges),
            }
        } else if ends_list(extents, next) && is_about_all(survey, line) {
            // A list's last record may have run on into the notes that follow it.
            let (before, after) = (after, extents.get(next + 1).copied());
            OutsideLine { survey, line, before, after }.read(examples, &mut ranges);
        } else if has_period(survey, span)
            && after.is_some_and(|extent| {
                let is_first = line < extent.anchor.line && span.start == extent.span.start;
                is_first && survey.prominence(line) > Prominence::Bold
                    || line > extent.anchor.line + 1 && span.end == extent.span.end
            })
            && survey.is_only(span, Senses::SMALL | Senses::LISTING)
            && is_period_heading(survey, line, true)
        {
            // A month's heading may lie within the element of its first record, or of the one before.
            let reach = survey.lines[line].node.id()..survey.hedge.len();
            ranges.push(governing(survey.nodes_of(span), reach, periods(survey, span)));
        }
    }
    ranges
}

impl<'a> OutsideLine<'_, 'a> {
    fn read(&self, examples: &[Example], ranges: &mut Vec<Range>) {
        let (survey, span) = (self.survey, self.span());
        let (leads, closes) = (self.leads_list(), self.closes_section());
        let is_near = leads || closes;
        let has_date = !survey.mentions_in(span).is_empty();
        if span.len() > *SENTENCE_BYTES.end()
            || !(is_near || has_date || SENTENCE_BYTES.contains(&span.len()))
        {
            return;
        }
        let is_period = self.after.is_some() && is_period_heading(survey, self.line, leads);
        if is_period && (leads || !self.is_elsewhere()) {
            // A month or a year holds until the next one, since lists are often cut into blocks.
            let reach = self.node().id()..survey.hedge.len();
            ranges.push(governing(survey.nodes_of(span), reach, periods(survey, span)));
        }
        let time = stated_time(survey, self.line, is_near, examples);
        let place = stated_place(survey, self.line, is_near, examples);
        let notes: Vec<Term> = time.into_iter().chain(place).collect();
        if notes.is_empty() || self.is_elsewhere() {
            return;
        }
        let is_general = speaks_in_general(survey, self.line);
        let opens_next_list = leads && self.follows_a_like_statement(&notes, ranges);
        // A paragraph that opens with a day is about that day, and not the list above.
        let first = survey.mentions_in(span).first().filter(|it| it.has_day());
        let is_dated =
            first.is_some_and(|day| survey.is_only(&(span.start..day.span.start), Senses::SMALL));
        let up = self.reach_up(is_general, closes).filter(|_| !opens_next_list && !is_dated);
        let down = self.reach_down(is_general, leads, opens_next_list);
        let mut govern = |reach, terms| ranges.push(governing(survey.nodes_of(span), reach, terms));
        if let Some(first) = up {
            govern(first..self.node().id(), notes.clone());
        }
        if let Some(end) = down.filter(|_| is_general || !closes) {
            govern(self.node().id()..end, notes);
        }
    }

    /// Whether the list before it was led by a statement of the same field.
    fn follows_a_like_statement(&self, notes: &[Term], ranges: &[Range]) -> bool {
        let Some(record) = self.before.map(|extent| extent.anchor.node.id()) else { return false };
        ranges.iter().rev().take(8).any(|range| {
            range.nodes.start < record
                && matches!(range.role, Role::Governing { end, .. } if record < end)
                && range.terms.iter().any(|term| term.field == notes[0].field)
        })
    }

    fn span(&self) -> &Span {
        &self.survey.lines[self.line].span
    }

    fn node(&self) -> Node<'a> {
        self.survey.lines[self.line].node
    }

    fn leads_list(&self) -> bool {
        self.after.is_some_and(|extent| {
            extent.span.start <= self.span().end + NEAR_BYTES
                || self.survey.line_at(extent.span.start) <= self.line + NEAR_LINES
        })
    }

    /// It is labelled as a time or a place, and follows the last record of its section.
    fn closes_section(&self) -> bool {
        let is_near = self
            .before
            .is_some_and(|extent| self.survey.line_at(extent.span.end) + NEAR_LINES >= self.line);
        is_near
            && self.survey.line_text(self.line).contains([':', '：'])
            && self.survey.senses(self.line).has(Senses::TIME_LABEL | Senses::PLACE_LABEL)
            && self.heading().is_some()
            && self.is_under_list()
            && !self.section_has_more()
            && self
                .before
                .and_then(|extent| self.scope(extent))
                .is_some_and(|scope| self.node().lineage().take(4).any(|holder| holder == scope))
    }

    fn heading(&self) -> Option<usize> {
        self.survey.outline().above(self.survey, self.line).next()
    }

    fn section_end(&self) -> usize {
        self.survey.outline().end_of_section(self.survey, self.line)
    }

    fn section_has_more(&self) -> bool {
        self.after.is_some_and(|extent| extent.span.start < self.section_end())
    }

    /// No heading stands between it and the record before.
    fn is_under_list(&self) -> bool {
        self.before
            .is_some_and(|extent| self.heading().is_none_or(|line| line < extent.anchor.line))
    }

    /// It is in a menu, a footer or a sidebar, and the records are not.
    fn is_elsewhere(&self) -> bool {
        let apart = Senses::NAVIGATION | Senses::FOOTER | Senses::ASIDE;
        let region = |node| self.survey.region(node).within(apart);
        let own = region(self.node());
        own.has(apart)
            && self.after.or(self.before).is_some_and(|extent| own != region(extent.anchor.node))
    }

    /// The element that holds both it and a record.
    fn scope(&self, extent: &Extent) -> Option<Node<'a>> {
        self.node().common_ancestor(extent.anchor.node)
    }

    /// The first node that it applies to, where it is a note under a list.
    fn reach_up(&self, is_general: bool, closes: bool) -> Option<NodeId> {
        let above = self.scope(self.before?)?;
        let is_last = self.after.and_then(|extent| self.scope(extent)).is_none();
        if is_general && (self.is_under_list() || is_last) {
            return Some(above.id());
        }
        self.heading()
            .filter(|_| closes)
            .map(|line| self.survey.lines[line].node.id().max(above.id()))
    }

    /// A general statement holds to the end of its element or section, whichever is later. Any
    /// other stops at the end of its section, if that has records of its own.
    fn reach_down(&self, is_general: bool, leads: bool, opens_list: bool) -> Option<NodeId> {
        let below = self.scope(self.after?)?;
        let above = self.before.and_then(|extent| self.scope(extent));
        let is_with_earlier = above.is_some_and(|above| above.id() > below.id());
        if is_with_earlier && !opens_list && (!leads || self.is_under_list()) {
            return None;
        }
        let (element, section) =
            (below.subtree().end, self.survey.node_at(self.section_end()).id());
        let is_sections_own =
            self.section_has_more() && self.section_end() < self.survey.text.len();
        Some(match (is_general, is_sections_own) {
            (true, _) => element.max(section + 1),
            (false, true) => element.min(section + 1),
            (false, false) => element,
        })
    }
}

fn ends_list(extents: &[&Extent], at: usize) -> bool {
    extents.get(at + 1).is_none_or(|next| next.anchor.path != extents[at].anchor.path)
}

/// It has words such as "all meetings" or "meetings are", and names no day.
fn is_about_all(survey: &Survey, line: usize) -> bool {
    let text = survey.line_text(line);
    let names_all = |held: Found| {
        held.senses.has(Senses::HELD)
            && WORDS
                .at(text, held.span.start, Senses::LISTING)
                .is_some_and(|it| it.end < held.span.end)
    };
    survey.senses(line).has(Senses::HELD)
        && !survey.mentions_in(&survey.lines[line].span).iter().any(Mention::has_day)
        && WORDS.find(text).any(names_all)
}

fn has_period(survey: &Survey, span: &Span) -> bool {
    survey
        .mentions_in(span)
        .first()
        .is_some_and(|it| !it.has_day() && (it.has_month() || it.has_year()))
}
