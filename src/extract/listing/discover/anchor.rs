//! The days that a page mentions, each with the evidence on whether it dates an event.

use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::xxh3_64_with_seed;

use super::outline::Outline;
use crate::{
    extract::listing::{
        evidence::{Case, OfDate},
        survey::{Line, Prominence, Span, Survey, cell_of, class_of, extent_of, link_around},
        vocabulary::{Senses, WORDS},
    },
    hedge::Node,
    when::Mention,
};

/// A date with more than this before it, and a sentence around it, is part of that sentence.
const PROSE_LEAD: usize = 45;
pub(in crate::extract::listing) const PROSE_LINE: usize = 110;
const LONGEST_TAB_ROW: usize = 150;

/// A mention of a day, or several in a row, around which a record may lie.
#[derive(Clone, Debug)]
pub(in crate::extract::listing) struct Anchor<'a> {
    pub span: Span,
    pub line: usize,
    pub node: Node<'a>,
    /// The month, where it is stated, and the day of each date.
    pub days: Vec<(Option<i8>, i8)>,
    pub is_range: bool,
    /// The same for all dates at the same path.
    pub path: u64,
    /// The same for all dates at the same path, with the same class and in the same column.
    pub series: u64,
    pub case: Case<OfDate>,
    /// Its own evidence together with that of its series.
    pub score: f32,
    /// The site's example is in its series, or was.
    pub is_taught: bool,
}

/// What spoke for a series when a pattern was learned. It still does once the list has shrunk or
/// the example has left it, and adds nothing on the page that it was learned from.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub(in crate::extract::listing) struct Series {
    pub key: u64,
    pub was_alone: bool,
    pub repeated: bool,
    pub was_taught: bool,
}

impl Anchor<'_> {
    pub fn standing(&self) -> Series {
        Series {
            key: self.series,
            was_alone: self.case.has(OfDate::Alone),
            repeated: self.case.has(OfDate::Repeats),
            was_taught: self.is_taught,
        }
    }

    pub fn is_same_day(&self, other: &Self) -> bool {
        self.days.first().is_some_and(|&(month, day)| other.falls_on(month, day))
    }

    pub fn falls_on(&self, month: Option<i8>, day: i8) -> bool {
        self.days.iter().any(|own| own.1 == day && own.0.zip(month).is_none_or(|(a, b)| a == b))
    }
}

pub(super) fn anchors<'a>(survey: &Survey<'a>, outline: &Outline) -> Vec<Anchor<'a>> {
    let days = survey.mentions.iter().filter(|it| it.has_day() && !survey.is_unmarked_end(it));
    let days: Vec<&Mention> = days.collect();
    let is_enumeration = |a: &&Mention, b: &&Mention| {
        let between = survey.slice(&(a.span.end..b.span.start));
        between.len() <= 6
            && between.contains([',', '、', '・', '&', '，'])
            && !between.contains(|c: char| c.is_alphanumeric() || c == '\n')
    };
    days.chunk_by(is_enumeration).filter_map(|run| anchor(survey, outline, run)).collect()
}

fn anchor<'a>(survey: &Survey<'a>, outline: &Outline, run: &[&Mention]) -> Option<Anchor<'a>> {
    let first = *run.first()?;
    let span = first.span.start..run.last()?.span.end;
    let (line, node) = (survey.line_at(span.start), survey.node_at(span.start));
    let path = survey.path(node);
    let class = node.lineage().take(4).find_map(class_of).unwrap_or_default();
    let column = cell_of(node).and_then(|cell| survey.column(cell));
    let case = case(survey, outline, first, &span);
    let kind = u64::from(case.has(OfDate::UnderNews)) | u64::from(case.has(OfDate::Announced)) << 1;
    let section = kind << 16 | column.unwrap_or(0) as u64;
    Some(Anchor {
        case,
        days: run.iter().flat_map(|mention| mention.days()).collect(),
        series: xxh3_64_with_seed(class.as_bytes(), path.wrapping_add(section)),
        score: 0.0,
        is_taught: false,
        is_range: first.is_range(),
        span,
        line,
        node,
        path,
    })
}

fn case(survey: &Survey, outline: &Outline, mention: &Mention, span: &Span) -> Case<OfDate> {
    let (line, node) = (survey.line_at(span.start), survey.node_at(span.start));
    let whole = survey.whole_lines(span);
    // Only the date's surroundings count, so that a very long line costs no more.
    let near = survey.text.ceil_char_boundary(whole.start.max(span.start.saturating_sub(300)))
        ..survey.text.floor_char_boundary(whole.end.min(span.end + 300));
    let (before, text) = (survey.slice(&(near.start..span.start)), survey.slice(&near));
    let lead = Senses::DATE_LABEL | Senses::TIME_LABEL | Senses::FURNITURE;
    let opens_line = before.len() < 40 && survey.is_only(&(near.start..span.start), lead);
    let inner_label = survey.lead_in(span).without(Senses::MOVED) | survey.lead_out(span);
    let label = inner_label | survey.outer_senses(line).without(Senses::MOVED);
    let words =
        if near == survey.lines[line].span { survey.senses(line) } else { WORDS.senses(text) };
    let subject = outline.subject(survey, line);
    let markup = survey.markup_around(node, whole.len() + 60);
    let region = survey.region(node);
    let is_prose = extent_of(text) > PROSE_LINE && extent_of(before) > PROSE_LEAD;

    let mut case = Case::new();
    case.note(OfDate::OpensLine, opens_line && !is_in_paper_column(survey, node));
    case.note(OfDate::InRoster, is_in_roster(survey, node));
    case.note(OfDate::Announced, is_announced(survey, node, span));
    case.note(OfDate::Control, is_control(survey, line));
    case.note(OfDate::HasTime, survey.has_time(&near));
    case.note(OfDate::InHeading, survey.prominence(line) > Prominence::Bold && opens_line);
    case.note(OfDate::HasWeekday, mention.has_weekday());
    case.note(OfDate::Labelled, label.has(Senses::DATE_LABEL));
    case.note(OfDate::EventWords, (words | subject | region).has(Senses::EVENT));
    case.note(OfDate::Hidden, survey.markup_around(node, 400).has(Senses::HIDDEN));
    case.note(OfDate::InAside, region.has(Senses::ASIDE));
    case.note(OfDate::NamesReport, !mention.has_time() && (is_report(words) || is_report(subject)));
    case.note(OfDate::Outage, is_outage(text, words));
    case.note(
        OfDate::Hours,
        words.has(Senses::HOURS) && !words.has(Senses::EVENT) && !mention.is_range(),
    );
    case.note(
        OfDate::OtherMatter,
        !label.has(Senses::DATE_LABEL) && ends_in_other_matter(survey.slice(&(span.end..near.end))),
    );
    case.note(OfDate::InProse, is_prose);
    case.note(OfDate::PostingMarkup, markup.has(Senses::POSTING));
    case.note(OfDate::InFooter, region.has(Senses::FOOTER));
    case.note(OfDate::StrayDay, !mention.has_month() && !mention.has_weekday() && !opens_line);
    case.note(
        OfDate::UnderNews,
        is_news(subject) || (is_news(region) && !subject.has(Senses::EVENT)),
    );
    case.note(OfDate::Timestamp, has_seconds(survey.slice(span)));
    let is_end = label.has(Senses::ENDING)
        || markup.has(Senses::ENDING) && follows_start(survey, span, whole.len() + 60);
    case.note(OfDate::Ending, is_end && !inner_label.has(Senses::TIME_LABEL));
    case.note(OfDate::InNavigation, region.has(Senses::NAVIGATION));
    case.note(OfDate::PostingLabel, label.has(Senses::POSTING));
    case.note(OfDate::NotEventLabel, label.has(Senses::NOT_EVENT | Senses::MOVED));
    case
}

fn is_news(senses: Senses) -> bool {
    senses.has(Senses::NEWS) && !senses.has(Senses::EVENT)
}

fn is_outage(text: &str, senses: Senses) -> bool {
    senses.has(Senses::OUTAGE)
        && !senses.has(Senses::EVENT)
        && (text.ends_with(['.', '。']) || text.ends_with("ます"))
}

/// Japanese says last what a date is for: "5月25日から電話でお申し込みください。"
fn ends_in_other_matter(after: &str) -> bool {
    let (clause, rest) = after.split_at(after.find(['、', '。', ' ']).unwrap_or(after.len()));
    let ends_sentence =
        rest.starts_with('。') || clause.ends_with("です") || clause.ends_with("ます");
    let senses = if ends_sentence { WORDS.senses(clause) } else { Senses::NONE };
    senses.has(Senses::NOT_EVENT) && !senses.has(Senses::HELD)
}

fn is_report(senses: Senses) -> bool {
    senses.has(Senses::REPORT) && !senses.has(Senses::EVENT)
}

fn is_in_paper_column(survey: &Survey, node: Node) -> bool {
    survey.column_heading(node).is_some_and(|heading| {
        let senses = WORDS.senses(heading.text());
        senses.has(Senses::DOCUMENT) && !senses.has(Senses::DATE_LABEL)
    })
}

fn is_in_roster(survey: &Survey, node: Node) -> bool {
    const MOST_COLUMNS: usize = 12;
    let headings = survey.column_heading(node).and_then(Node::parent);
    let lines = headings.into_iter().flat_map(|row| survey.lines_in(&row.span()));
    lines.take(MOST_COLUMNS).any(|line| survey.senses(line).has(Senses::ROSTER))
}

/// Whether a day that is not marked up as an end comes just before a span.
fn follows_start(survey: &Survey, span: &Span, reach: usize) -> bool {
    let above = survey.lines[survey.line_at(span.start).saturating_sub(3)].span.start..span.start;
    let start = survey.mentions_in(&above).iter().rfind(|mention| mention.has_day());
    start.is_some_and(|start| {
        !survey.markup_around(survey.node_at(start.span.start), reach).has(Senses::ENDING)
    })
}

/// "【3/27開催】科学あそび": in a headline, directly before a word for "held" or alone in brackets.
fn is_announced(survey: &Survey, node: Node, span: &Span) -> bool {
    let Some(link) = link_around(node).map(Node::span) else { return false };
    let after = survey.slice(&(span.end..link.end));
    let word = &after[..after.floor_char_boundary(12)];
    let is_held =
        || WORDS.find(word).any(|word| word.span.start == 0 && word.senses.has(Senses::HELD));
    let is_bracketed = survey.slice(&(link.start..span.start)).ends_with(['【', '['])
        && after.starts_with(['】', ']']);
    after.len() > 6 && is_bracketed || is_held()
}

/// A day's tab or filter: a bare date on a button, next to another like it.
fn is_control(survey: &Survey, line: usize) -> bool {
    let is_button = |node: Node| {
        let stays = |to: &str| {
            to.starts_with(['#', '?']) || to.starts_with("javascript:") || to.contains("date=")
        };
        node.name() == "button" || node.attribute("href").is_some_and(stays)
    };
    let is_bare_button = |line: usize| {
        let Some(Line { node, span, .. }) = survey.lines.get(line) else { return false };
        let is_marked = || {
            (survey.senses(line) | survey.markup_around(*node, LONGEST_TAB_ROW))
                .has(Senses::CONTROL)
        };
        (node.lineage().take(4).any(is_button) || is_marked())
            && !survey.has_time(span)
            && survey
                .is_only(span, Senses::FILLER | Senses::SMALL | Senses::LISTING | Senses::CONTROL)
    };
    let path = |line: usize| survey.path(survey.lines[line].node);
    let is_alike = |other: usize| is_bare_button(other) && path(other) == path(line);
    let has_several = || survey.mentions_in(&survey.lines[line].span).len() > 1;
    is_bare_button(line) && (has_several() || is_alike(line.wrapping_sub(1)) || is_alike(line + 1))
}

fn has_seconds(text: &str) -> bool {
    let is_seconds =
        |window: &[u8]| matches!(window, [b':', _, _, b':', a, b] if [*a, *b] != *b"00");
    text.as_bytes().windows(6).any(is_seconds)
}
