//! What a page states once for many records: a year, a month, a title, a time or a place.

use super::{Discovery, extent::Draft, outline::Outline};
use crate::{
    extract::{
        listing::{
            fields::{
                has_address, place_in_sentence, speaks_in_general, stated_time, trimmed,
                without_words,
            },
            lesson::Lesson,
            survey::{Prominence, Span, Survey, extent_of},
            vocabulary::{Senses, WORDS},
        },
        term::{Field, Range, Role, Term},
    },
    hedge::{Node, NodeId},
    when::Mention,
};

/// A line with no word to say that it applies to a list must stand this near it.
const NEAR_LINES: usize = 4;
const NEAR_BYTES: usize = 250;
const SHORT_LINE: usize = 70;

pub(in crate::extract::listing) fn commons(
    survey: &Survey,
    found: &Discovery,
    lessons: &[Lesson],
) -> Vec<Range> {
    let mut ranges = Vec::new();
    if found.drafts.iter().any(|draft| draft.anchor.days.iter().any(|day| day.0.is_none())) {
        ranges.extend(pictured_months(survey));
    }
    let mut next = 0;
    for line in 0..survey.lines.len() {
        let span = &survey.lines[line].span;
        next += found.drafts[next..].partition_point(|draft| draft.span.end <= span.start);
        let (before, after) =
            (next.checked_sub(1).map(|at| &found.drafts[at]), found.drafts.get(next));
        if after.is_none_or(|draft| span.end <= draft.span.start) {
            ranges.extend(statements(
                survey,
                &found.outline,
                &Between { line, before, after },
                lessons,
            ));
        }
    }
    for draft in &found.drafts {
        let headings = found.outline.above(survey, survey.line_at(draft.span.start));
        let column = survey.column_heading(draft.anchor.node).map(Node::span);
        let headings = column
            .iter()
            .filter(|span| !WORDS.senses(survey.slice(span)).has(Senses::DATE_LABEL))
            .map(|span| (span.clone(), Prominence::Bold))
            .chain(headings.map(|line| (survey.lines[line].span.clone(), survey.prominence(line))));
        let mut terms: Vec<Term> = column.iter().flat_map(|span| periods(survey, span)).collect();
        terms.extend(heading_title(survey, headings, lessons));
        let nodes = survey.nodes_of(&draft.span);
        // A timetable's cell may be only a mark, with its date and time in other cells.
        let is_mark = !survey.slice(&draft.span).contains(char::is_alphanumeric);
        let first = if is_mark { draft.anchor.node.id().min(nodes.start) } else { nodes.start };
        ranges.push(governing(nodes.clone(), first..nodes.end, terms));
    }
    ranges
}

fn governing(
    nodes: std::ops::Range<NodeId>,
    reach: std::ops::Range<NodeId>,
    terms: Vec<Term>,
) -> Range {
    Range { role: Role::Governing { first: reach.start, end: reach.end }, nodes, terms }
}

/// A line outside the records, and the records on either side of it.
struct Between<'d, 'a> {
    line: usize,
    before: Option<&'d Draft<'a>>,
    after: Option<&'d Draft<'a>>,
}

/// What a line outside the records says of those near it.
fn statements(survey: &Survey, outline: &Outline, at: &Between, lessons: &[Lesson]) -> Vec<Range> {
    let (span, node) = (&survey.lines[at.line].span, survey.lines[at.line].node);
    let is_near = at.after.is_some_and(|draft| {
        draft.span.start <= span.end + NEAR_BYTES
            || survey.line_at(draft.span.start) <= at.line + NEAR_LINES
    });
    let mentions = survey.mentions_in(span);
    if mentions.is_empty() && !is_near && span.len() <= SHORT_LINE / 2 || span.len() > 2000 {
        return Vec::new();
    }
    let apart = Senses::NAVIGATION | Senses::FOOTER | Senses::ASIDE;
    let region = survey.region(node).within(apart);
    let is_elsewhere = region.has(apart)
        && at
            .after
            .or(at.before)
            .is_some_and(|draft| region != survey.region(draft.item).within(apart));
    let from_here = |end, terms| governing(survey.nodes_of(span), node.id()..end, terms);
    let mut ranges = Vec::new();
    if at.after.is_some()
        && (is_near || !is_elsewhere)
        && is_period_heading(survey, at.line, is_near)
    {
        // A month or a year holds until the next one, since lists are often cut into blocks.
        ranges.push(from_here(survey.hedge.len(), periods(survey, span)));
    }
    if is_elsewhere {
        return ranges;
    }
    let notes = [
        stated_time(survey, at.line, is_near, lessons),
        place_in_sentence(survey, at.line, is_near, lessons),
    ];
    let notes: Vec<Term> = notes.into_iter().flatten().collect();
    if notes.is_empty() {
        return ranges;
    }
    let scope = |draft: &Draft| node.lineage().find(|holder| holder.contains(draft.item));
    let (above, below) = (at.before.and_then(scope), at.after.and_then(scope));
    let is_general = speaks_in_general(survey, at.line);
    // A note under a list, with no heading between them, speaks of that list too.
    let heading = outline.above(survey, at.line).next();
    let is_under_list =
        at.before.is_some_and(|draft| heading.is_none_or(|heading| heading < draft.anchor.line));
    if let Some(above) = above.filter(|_| is_general && (is_under_list || below.is_none())) {
        ranges.push(governing(survey.nodes_of(span), above.id()..node.id(), notes.clone()));
    }
    let trails_record =
        is_under_list && above.zip(below).is_some_and(|(above, below)| above.id() > below.id());
    let leads = |below: &Node| {
        is_near && !trails_record || above.is_none_or(|above| above.id() <= below.id())
    };
    if let Some(below) = below.filter(leads) {
        let section = if is_general { outline.end_of_section(survey, at.line) } else { 0 };
        ranges.push(from_here(below.subtree().end.max(survey.node_at(section).id() + 1), notes));
    }
    ranges
}

/// Links to other months and years look like headings, but come in rows and head nothing.
fn is_period_heading(survey: &Survey, line: usize, is_near: bool) -> bool {
    let (span, node) = (&survey.lines[line].span, survey.lines[line].node);
    let mentions = survey.mentions_in(span);
    if mentions.is_empty() || mentions.len() > 3 || mentions.iter().any(Mention::has_day) {
        return false;
    }
    let is_link = node
        .lineage()
        .take(3)
        .any(|node| node.attribute("href").is_some_and(|to| !to.starts_with('#')));
    let is_bare_period = |line: usize| {
        let span = &survey.lines[line].span;
        !survey.mentions_in(span).is_empty() && survey.letters_besides(span, Senses::SMALL) == 0
    };
    let is_in_row = || {
        let is_alike = |other: &usize| {
            survey.path(survey.lines[*other].node) == survey.path(node) && is_bare_period(*other)
        };
        (line.saturating_sub(2)..survey.lines.len().min(line + 3)).filter(is_alike).count() >= 3
    };
    match survey.prominence(line) {
        Prominence::Heading(_) => true,
        _ if is_link || is_in_row() => false,
        Prominence::Bold => extent_of(survey.slice(span)) <= SHORT_LINE,
        Prominence::Plain => {
            let text = survey.slice(span);
            is_bare_period(line)
                || is_near
                    && !has_address(survey.slice(&(mentions[0].span.start..span.end)))
                    && WORDS.senses(text).has(Senses::EVENT | Senses::LISTING)
                    && (extent_of(text) <= SHORT_LINE || WORDS.senses(text).has(Senses::HELD))
        }
    }
}

fn periods(survey: &Survey, span: &Span) -> Vec<Term> {
    let term = |mention: &Mention| {
        let field = if mention.has_month() { Field::Month } else { Field::Year };
        (!mention.has_day() && (mention.has_month() || mention.has_year()))
            .then(|| survey.term(field, mention.span.clone()))
    };
    survey.mentions_in(span).iter().filter_map(term).collect()
}

/// Months whose heading is a picture.
fn pictured_months(survey: &Survey) -> Vec<Range> {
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

/// The nearest heading that names something, for records that are only a date.
fn heading_title(
    survey: &Survey,
    headings: impl Iterator<Item = (Span, Prominence)>,
    lessons: &[Lesson],
) -> Option<Term> {
    let named = headings.filter_map(|(span, prominence)| {
        let text = survey.slice(&span);
        let words = WORDS.senses(text);
        let says_nothing = Senses::FURNITURE | Senses::LISTING;
        let is_event = words.has(Senses::EVENT);
        let is_taught = lessons.iter().any(|lesson| lesson.is_title(text));
        // "Show dates" heads the dates of what an outer heading names.
        let is_label =
            words.has(Senses::DATE_LABEL) && survey.is_only(&span, says_nothing | Senses::LABEL);
        let is_name = survey.letters_besides(&span, says_nothing | Senses::LABEL) > 1
            || is_event && survey.letters_besides(&span, says_nothing) > 1;
        let is_heading = prominence > Prominence::Bold && !text.ends_with('.');
        (is_taught || is_name && (is_event || is_heading)).then_some((span, is_taught, is_label))
    });
    let (span, ..) =
        named.take(4).min_by_key(|&(_, is_taught, is_label)| (!is_taught, is_label))?;
    Some(survey.term(Field::Title, without_listing_words(survey, span)))
}

/// "2027 Library Board Meeting Schedule:" names each "Library Board Meeting".
fn without_listing_words(survey: &Survey, span: Span) -> Span {
    let mut span = trimmed(survey, span);
    let periods = survey.mentions_in(&span);
    if let Some(first) = periods.first().filter(|first| first.span.start == span.start) {
        span = trimmed(survey, first.span.end.min(span.end)..span.end);
    }
    without_words(survey, span, Senses::LISTING | Senses::DOCUMENT)
}
