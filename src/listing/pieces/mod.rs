//! The pieces of a line: every stretch of it that could be a field. They overlap, since only the
//! model can say whether "Jazz at the Quay" is a title, or a title and a place.

mod joints;
mod label;

mod traits;
mod trim;

use std::cell::OnceCell;

use smallvec::SmallVec;

pub(super) use self::{
    joints::Joint,
    label::next_label,
    traits::Traits,
    trim::{
        trimmed, with_both_quotes, without_ending, without_lead_in, without_stop, without_words,
    },
};
use self::{
    joints::{Segment, element_joints, parted, phrase_joints},
    label::{label_senses, leading_label},
    trim::without_particle,
};
use super::{
    survey::{Prominence, Span, Survey, cell_of, is_inline, width_of},
    vocabulary::{Senses, WORDS, is_figure, is_letter},
};

/// Longer text is prose, and is not cut at labels or marks.
const LONGEST_CUT: usize = 400;
const LONGEST_NAME: usize = 140;
/// Marks that part statements, never the words of a name.
const DIVIDERS: [char; 4] = ['※', '｜', '▽', '▼'];
/// These do so with a space on each side.
const SPACED_DIVIDERS: [char; 3] = ['|', '·', '•'];

pub(super) struct Piece {
    pub span: Span,
    pub line: usize,
    pub grain: Grain,
    /// What it was cut off at.
    pub opener: Joint,
    pub closer: Joint,
    /// Where its statement starts: the stretch between two dates, labels or dividers.
    pub statement: usize,
    /// It is one of the pieces, each within one element, that cover the line without overlapping.
    pub is_part: bool,
    pub label: Senses,
    traits: OnceCell<Traits>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Grain {
    Lines,
    Statements,
    Statement,
    Elements,
    Phrase,
}

/// The pieces of a page, cut when a line is first asked for.
pub(super) struct Pieces(Vec<OnceCell<Vec<Piece>>>);

impl Pieces {
    pub fn new(survey: &Survey) -> Self {
        Self(survey.lines.iter().map(|_| OnceCell::new()).collect())
    }

    /// In page order, from a span's first lines.
    pub fn within<'p>(&'p self, survey: &Survey, span: &Span) -> impl Iterator<Item = &'p Piece> {
        /// Fields are near the top of a record; the rest is an agenda or an abstract.
        const MOST_LINES: usize = 30;
        survey.lines_in(span).take(MOST_LINES).flat_map(move |line| {
            let all =
                self.0[line].get_or_init(|| Cutter { survey, line, pieces: Vec::new() }.cut());
            let first = all.partition_point(|piece| piece.span.start < span.start);
            let near = all[first..].iter().take_while(|piece| piece.span.start < span.end);
            near.filter(|piece| piece.span.end <= span.end)
        })
    }
}

impl Piece {
    pub fn text<'a>(&self, survey: &Survey<'a>) -> &'a str {
        survey.slice(&self.span)
    }

    pub fn traits(&self, survey: &Survey) -> &Traits {
        self.traits.get_or_init(|| Traits::of(survey, self))
    }

    pub fn overlaps(&self, other: &Self) -> bool {
        self.span.start < other.span.end && other.span.start < self.span.end
    }
}

struct Cutter<'s, 'a> {
    survey: &'s Survey<'a>,
    line: usize,
    pieces: Vec<Piece>,
}

impl Cutter<'_, '_> {
    fn cut(mut self) -> Vec<Piece> {
        let (survey, whole) = (self.survey, self.survey.lines[self.line].span.clone());
        let statements = self.statements();
        // The rest of a long line with no date is a description.
        let is_prose = whole.len() > LONGEST_NAME
            && width_of(survey.slice(&whole)) > LONGEST_NAME
            && survey.mentions_in(&whole).is_empty();
        for (statement, label) in &statements {
            let elements = element_joints(survey, &statement.span);
            self.add(statement.clone(), Grain::Statement, statement, *label, elements.is_empty());
            let mut parts =
                SmallVec::<[Segment; 4]>::from_iter(elements.is_empty().then(|| statement.clone()));
            for (stretch, is_part) in parted(statement, &elements) {
                parts.extend(is_part.then(|| stretch.clone()));
                self.add(stretch, Grain::Elements, statement, *label, is_part);
            }
            for mut part in parts.into_iter().take(if is_prose { 1 } else { 4 }) {
                part.span = trimmed(survey, part.span);
                let mut joints = phrase_joints(survey, &part.span);
                joints.truncate(if is_prose { 1 } else { joints.len() });
                for (phrase, _) in parted(&part, &joints) {
                    self.add(phrase, Grain::Phrase, statement, *label, false);
                }
            }
        }
        if whole.len() <= LONGEST_CUT {
            self.add_joined(&statements, &whole);
        }
        // Of equal pieces the first is kept, which is the least cut.
        self.pieces.sort_by_key(|piece| (piece.span.start, std::cmp::Reverse(piece.span.end)));
        self.pieces.dedup_by(|later, first| {
            let is_same = later.span == first.span;
            first.is_part |= is_same && later.is_part;
            is_same
        });
        self.pieces
    }

    /// The stretches between the line's dates, times, labels and dividers, each with its label.
    fn statements(&self) -> SmallVec<[(Segment, Senses); 4]> {
        let (survey, whole) = (self.survey, &self.survey.lines[self.line].span);
        let dates = survey.mentions_in(whole).iter().filter(|it| it.has_day() || it.has_time());
        let (mut statements, mut from) = (SmallVec::new(), whole.start);
        let outer = label_senses(survey, self.line);
        for stop in dates.map(|date| date.span.clone()).chain(Some(whole.end..whole.end)) {
            let mut rest = from..stop.start.max(from);
            let after_date = Some(from).filter(|from| *from > whole.start);
            from = stop.end - lent_word(survey, &stop, whole.end);
            while !rest.is_empty() {
                let text = survey.slice(&rest);
                let ends = (text.len() <= LONGEST_CUT)
                    .then(|| [divider(text), next_label(text), odd_bracket(text)]);
                let end = ends.into_iter().flatten().flatten().filter(|&end| end > 0).min();
                let raw = rest.start..end.map_or(rest.end, |end| rest.start + end);
                rest.start = raw.end;
                let mut span = trimmed(survey, raw.clone());
                let label = leading_label(survey.slice(&(span.start..raw.end)), survey.slice(&raw));
                if let Some((_, length)) = label {
                    span = trimmed(survey, (span.start + length).min(span.end)..span.end);
                }
                if raw.end < stop.start && survey.slice(&span).ends_with('.') {
                    span.end -= 1;
                }
                if after_date == Some(span.start) {
                    span = without_particle(survey, span);
                }
                if raw.end == stop.start && !stop.is_empty() && span.end + 1 == raw.end {
                    span = without_lead_in(survey, span);
                }
                if has_content(survey.slice(&span)) {
                    let stretch = Segment { span, opener: Joint::Edge, closer: Joint::Edge };
                    statements.push((stretch, label.map_or(outer, |(senses, _)| senses)));
                }
            }
        }
        statements
    }

    /// A name may have a date, a time or a divider in it, or be broken over lines.
    fn add_joined(&mut self, statements: &[(Segment, Senses)], whole: &Span) {
        let survey = self.survey;
        let (first, label) = match statements.first() {
            Some((first, label)) => (first.clone(), *label),
            // "Midnight", in a heading.
            None if survey.prominence(self.line) > Prominence::Plain
                && !survey.slice(whole).contains(is_figure)
                && !survey.mentions_in(whole).iter().any(|it| it.has_day()) =>
            {
                (
                    Segment { span: whole.clone(), opener: Joint::Edge, closer: Joint::Edge },
                    Senses::NONE,
                )
            }
            None => return,
        };
        // What has a label of its own, as "Venue: Old Farm" has, is no part of a name before it.
        let unlabelled = statements.iter().take_while(|(_, own)| {
            *own == label || !own.has(Senses::PLACE_LABEL | Senses::PRICE_LABEL)
        });
        let mut spans = SmallVec::<[Span; 4]>::from_iter(
            unlabelled.last().map(|(last, _)| first.span.start..last.span.end),
        );
        let is_wordy = |span: &Span| !survey.slice(span).starts_with(is_figure);
        let mentions = survey.mentions_in(whole);
        if !mentions.is_empty() {
            let elements = survey.nodes_of(whole).map(|id| survey.hedge.node(id));
            let elements = elements.chain(survey.lines[self.line].node.parent());
            let named =
                elements.filter(|node| !node.is_text() && is_inline(*node)).map(|node| node.span());
            spans.extend(named.chain(Some(whole.clone())).filter(|span| {
                let holds_statement =
                    statements.iter().any(|(it, _)| span.contains(&it.span.start));
                let is_edged_by_date = survey.mentions_in(span).iter().any(|it| {
                    (it.span.start == span.start || it.span.end == span.end)
                        && survey.slice(&it.span).contains(is_figure)
                });
                whole.start <= span.start
                    && span.end <= whole.end
                    && (holds_statement || statements.is_empty())
                    && !is_edged_by_date
            }));
        }
        // The first word of "Friday 7pm" may be the last of "Good Friday".
        for time in mentions.iter().filter(|it| !it.has_day() && is_wordy(&it.span)) {
            let before = statements.iter().find(|(it, _)| it.span.end + 1 == time.span.start);
            let digits = survey.slice(&time.span).find(is_figure);
            spans.extend(
                before.zip(digits).map(|((it, _), at)| it.span.start..time.span.start + at),
            );
        }
        for span in spans {
            self.add(Segment { span, ..first.clone() }, Grain::Statements, &first, label, false);
        }
        if let Some(end) = self.end_of_name(statements) {
            let last = statements.last().map_or(&first, |(last, _)| last).clone();
            self.add(
                Segment { span: last.span.start..end, ..last.clone() },
                Grain::Lines,
                &last,
                label,
                false,
            );
        }
    }

    /// Where a name ends that goes on below: in the same element, or as the other side of a match.
    fn end_of_name(&self, statements: &[(Segment, Senses)]) -> Option<usize> {
        let (survey, line) = (self.survey, self.line);
        let is_short = |line: usize| {
            let span = survey.lines.get(line).map(|line| &line.span);
            span.is_some_and(|span| {
                span.len() <= LONGEST_NAME
                    && !survey.mentions_in(span).iter().any(|it| it.has_day())
            })
        };
        if statements.last()?.0.span.end + 4 < survey.lines[line].span.end || !is_short(line + 1) {
            return None;
        }
        let between = survey.line_text(line + 1);
        let is_versus = between.len() <= 8 && WORDS.covers(between, Senses::VERSUS);
        let last = line + 1 + usize::from(is_versus && is_short(line + 2));
        let [cell, last_cell] = [line, last].map(|line| cell_of(survey.lines[line].node));
        let is_alike = survey.style(last) == survey.style(line) && cell == last_cell
            || is_versus && last > line + 1;
        let is_in_one = || {
            let shared = survey.lines[line].node.common_ancestor(survey.lines[last].node);
            shared.is_some_and(|it| {
                is_inline(it)
                    || survey.prominence(line) > Prominence::Bold && it.name().starts_with('h')
            })
        };
        let has_time = survey.has_time(&survey.lines[last].span);
        ((is_alike || is_in_one()) && !has_time).then(|| survey.lines[last].span.end)
    }

    fn add(
        &mut self,
        stretch: Segment,
        grain: Grain,
        statement: &Segment,
        label: Senses,
        is_part: bool,
    ) {
        let Segment { span, opener, closer } = stretch;
        let span = trimmed(self.survey, span);
        if has_content(self.survey.slice(&span)) {
            let (line, statement, traits) = (self.line, statement.span.start, OnceCell::new());
            self.pieces.push(Piece {
                span,
                line,
                grain,
                opener,
                closer,
                statement,
                is_part,
                label,
                traits,
            });
        }
    }
}

fn has_content(text: &str) -> bool {
    text.contains(|c| is_letter(c) || is_figure(c))
}

/// Where the first divider after a text's start is.
fn divider(text: &str) -> Option<usize> {
    let mut starts = text.char_indices().filter_map(|(at, c)| {
        let is_spaced = || text[..at].ends_with(' ') && text[at + c.len_utf8()..].starts_with(' ');
        match SPACED_DIVIDERS.contains(&c) {
            true => is_spaced().then(|| at - 1),
            false => DIVIDERS.contains(&c).then_some(at),
        }
    });
    starts.find(|at| *at > 0)
}

/// Where a bracket parts a text from a date that lies within the brackets: "Jazz (moved from".
fn odd_bracket(text: &str) -> Option<usize> {
    let (opening, closing) = (['(', '（', '【'], [')', '）', '】']);
    let closed =
        text.match_indices(closing).next().filter(|(at, _)| !text[..*at].contains(opening));
    let opened = text.rfind(opening).filter(|&at| at > 0 && !text[at..].contains(closing));
    closed.map(|(at, mark)| at + mark.len()).or(opened)
}

/// The length of a time's last word, where it opens a title too: "20:00 Concierto de primavera".
fn lent_word(survey: &Survey, time: &Span, line_end: usize) -> usize {
    let word = survey.slice(time).rsplit(' ').next().unwrap_or_default();
    let goes_on = survey
        .slice(&(time.end..line_end))
        .strip_prefix(' ')
        .is_some_and(|rest| rest.starts_with(is_letter));
    if goes_on && word.starts_with(is_letter) && WORDS.senses(word).has(Senses::EVENT) {
        word.len()
    } else {
        0
    }
}
