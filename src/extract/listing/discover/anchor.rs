//! The days that a page mentions, each with the evidence on whether it dates an event.

use xxhash_rust::xxh3::xxh3_64_with_seed;

use super::outline::Outline;
use crate::{
    extract::listing::{
        evidence::{Case, OfDate},
        survey::{Prominence, Span, Survey, cell_of, class_of, extent_of},
        vocabulary::{Senses, WORDS},
    },
    hedge::Node,
    when::Mention,
};

/// A date with more than this before it, and a sentence around it, is part of that sentence.
const PROSE_LEAD: usize = 45;
const PROSE_LINE: usize = 110;

/// A mention of a day, or several in a row, around which a record may lie.
#[derive(Clone, Debug)]
pub(in crate::extract::listing) struct Anchor<'a> {
    pub span: Span,
    pub line: usize,
    pub node: Node<'a>,
    /// The month, where it is stated, and the day of each date.
    pub days: Vec<(Option<i8>, i8)>,
    /// The same for all dates at the same path.
    pub path: u64,
    /// The same for all dates at the same path, with the same class and in the same column.
    pub series: u64,
    pub case: Case<OfDate>,
    /// Its own evidence together with that of its series.
    pub score: f32,
}

impl Anchor<'_> {
    pub fn is_same_day(&self, other: &Self) -> bool {
        self.days.first().is_some_and(|&(month, day)| other.falls_on(month, day))
    }

    pub fn falls_on(&self, month: Option<i8>, day: i8) -> bool {
        self.days.iter().any(|own| own.1 == day && own.0.zip(month).is_none_or(|(a, b)| a == b))
    }
}

pub(super) fn anchors<'a>(survey: &Survey<'a>, outline: &Outline) -> Vec<Anchor<'a>> {
    let days: Vec<&Mention> = survey.mentions.iter().filter(|mention| mention.has_day()).collect();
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
    let section = u64::from(case.has(OfDate::UnderNews)) << 16 | column.unwrap_or(0) as u64;
    Some(Anchor {
        case,
        days: run.iter().flat_map(|mention| mention.days()).collect(),
        series: xxh3_64_with_seed(class.as_bytes(), path.wrapping_add(section)),
        score: 0.0,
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
    let opens_line = before.len() < 40
        && survey
            .letters_besides(&(near.start..span.start), Senses::DATE_LABEL | Senses::FURNITURE)
            == 0;
    let inner_label = survey.lead_in(span).without(Senses::MOVED) | survey.lead_out(span);
    let label = inner_label | survey.outer_senses(line).without(Senses::MOVED);
    let words = WORDS.senses(text);
    let subject = outline.subject(survey, line);
    let markup = survey.markup_around(node, whole.len() + 60);
    let region = survey.region(node);
    let is_paper_column = survey.column_heading(node).is_some_and(|heading| {
        let senses = WORDS.senses(heading.text());
        senses.has(Senses::DOCUMENT) && !senses.has(Senses::DATE_LABEL)
    });
    let is_news = |senses: Senses| senses.has(Senses::NEWS) && !senses.has(Senses::EVENT);
    let is_prose = extent_of(text) > PROSE_LINE && extent_of(before) > PROSE_LEAD;

    let mut case = Case::new();
    case.note(OfDate::OpensLine, opens_line && !is_paper_column);
    case.note(OfDate::HasTime, survey.mentions_in(&near).iter().any(Mention::has_time));
    case.note(OfDate::InHeading, survey.prominence(line) > Prominence::Bold && opens_line);
    case.note(OfDate::HasWeekday, mention.has_weekday());
    case.note(OfDate::Labelled, label.has(Senses::DATE_LABEL));
    case.note(OfDate::EventWords, (words | subject | region).has(Senses::EVENT));
    case.note(OfDate::Hidden, survey.markup_around(node, 400).has(Senses::HIDDEN));
    case.note(OfDate::InAside, region.has(Senses::ASIDE));
    case.note(OfDate::NamesReport, {
        let is_report = |senses: Senses| senses.has(Senses::REPORT) && !senses.has(Senses::EVENT);
        !mention.has_time() && (is_report(words) || is_report(subject))
    });
    case.note(OfDate::InProse, is_prose);
    case.note(OfDate::PostingMarkup, markup.has(Senses::POSTING));
    case.note(OfDate::InFooter, region.has(Senses::FOOTER));
    case.note(OfDate::StrayDay, !mention.has_month() && !mention.has_weekday() && !opens_line);
    case.note(
        OfDate::UnderNews,
        is_news(subject) || (is_news(region) && !subject.has(Senses::EVENT)),
    );
    case.note(OfDate::Timestamp, has_seconds(survey.slice(span)));
    case.note(OfDate::Ending, {
        let above = survey.lines[line.saturating_sub(3)].span.start..span.start;
        let start = survey.mentions_in(&above).iter().rfind(|mention| mention.has_day());
        let follows_start = start.is_some_and(|start| {
            !survey
                .markup_around(survey.node_at(start.span.start), whole.len() + 60)
                .has(Senses::ENDING)
        });
        (label.has(Senses::ENDING) || markup.has(Senses::ENDING) && follows_start)
            && !inner_label.has(Senses::TIME_LABEL)
    });
    case.note(OfDate::InNavigation, region.has(Senses::NAVIGATION));
    case.note(OfDate::PostingLabel, label.has(Senses::POSTING));
    case.note(OfDate::NotEventLabel, label.has(Senses::NOT_EVENT | Senses::MOVED));
    case
}

fn has_seconds(text: &str) -> bool {
    let is_seconds =
        |window: &[u8]| matches!(window, [b':', _, _, b':', a, b] if [*a, *b] != *b"00");
    text.as_bytes().windows(6).any(is_seconds)
}
