//! The days that a page mentions, and what their own surroundings say of each.

mod score;

use std::cell::OnceCell;

use rustc_hash::FxHashSet;
use serde_json::json;
use xxhash_rust::xxh3::xxh3_64_with_seed;

use super::{
    survey::{Span, Survey, cell_of, class_of},
    vocabulary::{Senses, WORDS},
};
use crate::{hedge::Node, when::Mention};

/// Only so many bytes on either side of a date count, so that a very long line costs no more.
const REACH: usize = 300;

/// Only so many of a row's cells are looked at.
const MOST_CELLS: usize = 12;
/// Labels that set a date apart from others in the same position.
const OTHER_MATTER: Senses = Senses::POSTING.or(Senses::NOT_EVENT).or(Senses::ENDING);

/// A mention of a day, or several in a row, around which a record may lie.
#[derive(Debug)]
pub(super) struct Anchor<'a> {
    /// Its place among the page's anchors.
    pub index: usize,
    pub span: Span,
    pub line: usize,
    pub node: Node<'a>,
    pub mention: &'a Mention,
    /// The month, where it is stated, and the day of each date.
    pub days: Vec<(Option<i8>, i8)>,
    /// The same for all dates within the same nest of blocks.
    pub path: u64,
    /// The same for the dates of a path that have the same class, column and kind of label.
    pub series: u64,
    pub label: Senses,
    pub is_under_news: bool,
    pub opens_line: bool,
    /// It is the later of just two dates side by side, so it may be an end.
    pub is_second: bool,
    score: OnceCell<f32>,
}

pub(super) fn anchors<'a>(survey: &'a Survey<'a>) -> Vec<Anchor<'a>> {
    let days = survey.mentions.iter().filter(|it| it.has_day() && !survey.is_unmarked_end(it));
    let mut days: Vec<&Mention> = days.collect();
    // "12 January: Minutes (approved 26 January)", and "24 July (rain date 25 July)".
    days.dedup_by(|later, earlier| {
        let between = survey.slice(&(earlier.span.end..later.span.start));
        between.len() <= REACH && !between.contains('\n') && {
            let label = survey.lead_in(&later.span);
            label.has(Senses::POSTING)
                || label.has(Senses::NOT_EVENT) && WORDS.senses(between).has(Senses::CONDITION)
        }
    });
    let is_enumeration = |a: &&Mention, b: &&Mention| {
        let between = survey.slice(&(a.span.end..b.span.start));
        between.len() <= 6
            && between.contains([',', '、', '・', '&', '，'])
            && !between.contains(|c: char| c.is_alphanumeric() || c == '\n')
    };
    let runs = days.chunk_by(is_enumeration).enumerate();
    let mut anchors: Vec<Anchor> =
        runs.map(|(index, run)| Anchor::of(survey, index, run)).collect();
    let are_side_by_side = |a: &Anchor, b: &Anchor| {
        let is_in_one_box = || {
            let item = |node: Node| {
                node.lineage().find(|it| matches!(it.name(), "li" | "td" | "th")).map(Node::id)
            };
            item(a.node) == item(b.node)
        };
        let are_plain_lines = a.line != b.line && a.node.parent() == b.node.parent();
        b.span.start < a.span.end + 30
            && !a.is_same_day(b)
            && survey.is_only(&(a.span.end..b.span.start), Senses::SMALL)
            && !are_plain_lines
            && (a.line == b.line || a.opens_line)
            && is_in_one_box()
    };
    // Where one record has three days, the two days of its like are no start and end.
    let longer = anchors.chunk_by(are_side_by_side).filter(|days| days.len() > 2);
    let longer = FxHashSet::from_iter(longer.map(|days| days[0].series));
    for pair in anchors.chunk_by_mut(are_side_by_side) {
        if let [first, second] = pair
            && !longer.contains(&first.series)
            && first.mention.has_month()
            && first.days.len() == 1
        {
            (second.is_second, second.series) = (true, !second.series);
        }
    }
    anchors
}

impl<'a> Anchor<'a> {
    /// It ends "Postponed to 24 February" in a later cell of another day's row.
    pub fn is_new_day_of_its_row(&self, survey: &Survey) -> bool {
        let before = survey.lines[self.line].span.start..self.span.start;
        let row = cell_of(self.node).and_then(Node::parent);
        row.is_some_and(|row| {
            survey.senses(self.line).has(Senses::POSTPONED)
                && !survey.is_only(&before, Senses::SMALL)
                && survey
                    .mentions_in(&(row.span().start..before.start))
                    .iter()
                    .take(4)
                    .any(Mention::has_day)
        })
    }

    fn of(survey: &Survey<'a>, index: usize, run: &[&'a Mention]) -> Self {
        let mention = run[0];
        let span = mention.span.start..run[run.len() - 1].span.end;
        let (line, node) = (survey.line_at(span.start), survey.node_at(span.start));
        let before = survey.lines[line].span.start..span.start;
        let lead = Senses::DATE_LABEL | Senses::TIME_LABEL | Senses::FURNITURE;
        let opens_line = before.len() < 40 && survey.is_only(&before, lead);
        let label = (survey.lead_in(&span) | survey.outer_senses(line)).without(Senses::MOVED)
            | survey.lead_out(&span)
            | if announces_another_day(survey, &span) { Senses::POSTING } else { Senses::NONE };
        let subject = survey.outline().subject_of_list(survey, line);
        let is_under_news = subject.has(Senses::NEWS) && !subject.has(Senses::EVENT);
        // The columns of a month grid are one series, and so are those that only lay dates out.
        let is_dateless =
            |cell: Node| !cell.text().is_empty() && survey.mentions_in(&cell.span()).is_empty();
        let is_field = |cell: &Node| {
            cell.parent().is_some_and(|row| row.children().take(MOST_CELLS).any(is_dateless))
                || survey.column_heading(*cell).is_some()
        };
        let cell = cell_of(node).filter(|_| mention.has_month()).filter(is_field);
        let column = cell.and_then(|cell| survey.column(cell)).unwrap_or(0);
        // The "Day" of "Easter Day, 28 March" is no label.
        let is_labelled = label.has(Senses::DATE_LABEL)
            && (opens_line || !survey.slice(&before).trim_end().ends_with(','));
        let traits = [label.has(OTHER_MATTER), is_labelled, is_under_news, opens_line];
        let kind =
            traits.into_iter().fold(column as u64, |kind, holds| kind << 1 | u64::from(holds));
        let class = node.lineage().take(4).find_map(class_of).unwrap_or_default();
        let path = survey.path(node);
        Self {
            series: xxh3_64_with_seed(class.as_bytes(), path.wrapping_add(kind)),
            days: run.iter().flat_map(|mention| mention.days()).collect(),
            score: OnceCell::new(),
            is_second: false,
            index,
            span,
            line,
            node,
            mention,
            path,
            label,
            is_under_news,
            opens_line,
        }
    }

    /// A day's number alone, as in a month grid.
    pub fn is_bare_number(&self) -> bool {
        self.span.len() <= 2
    }

    pub fn is_same_day(&self, other: &Self) -> bool {
        self.days.first().is_some_and(|&(month, day)| other.falls_on(month, day))
    }

    pub fn falls_on(&self, month: Option<i8>, day: i8) -> bool {
        self.days.iter().any(|own| own.1 == day && own.0.zip(month).is_none_or(|(a, b)| a == b))
    }

    pub fn is_posting_date(&self, survey: &Survey) -> bool {
        self.is_under_news || (self.label | self.markup(survey)).has(Senses::POSTING)
    }

    /// The reason that a user is given for its being passed over.
    pub fn objection(&self, survey: &Survey) -> &'static str {
        match self.label | self.markup(survey).within(Senses::POSTING) {
            label if label.has(Senses::POSTING) => "it is the date of a post or an edit",
            label if label.has(Senses::NOT_EVENT | Senses::MOVED) => {
                "it is a deadline, a sale, a closed day or a date given up"
            }
            label if label.has(Senses::ENDING) => "it is an end, not a start",
            _ if self.is_under_news => "it is listed under news, notices or closures",
            _ if !self.opens_line => "it is within a sentence",
            _ => "it is not laid out like the dates of the page's events",
        }
    }

    pub fn markup(&self, survey: &Survey) -> Senses {
        survey.markup_around(self.node, survey.lines[self.line].span.len() + 60)
    }

    /// What the fitting tool compares with the labels.
    pub fn for_fitting(&self) -> serde_json::Value {
        json!({ "days": self.days, "year": self.mention.year(), "is_number": self.is_bare_number() })
    }
}

/// Whether a date opens a line that goes on to say when something is held: "3月1日 【3月28日開催】".
fn announces_another_day(survey: &Survey, date: &Span) -> bool {
    let line = survey.whole_lines(date);
    let next = survey.mentions_in(&(date.end..line.end)).first().filter(|it| it.has_day());
    date.start == line.start
        && next.is_some_and(|day| {
            survey.text[day.span.end..].starts_with(char::is_alphabetic)
                && WORDS.at(survey.text, day.span.end, Senses::HELD).is_some()
        })
}

/// Whether some dates, in page order, count through a fortnight or more.
pub(super) fn is_calendar<'a>(anchors: impl Iterator<Item = &'a Anchor<'a>>) -> bool {
    counts_through(anchors, 14)
}

/// Whether so many days in a row are all there.
pub(super) fn counts_through<'a>(anchors: impl Iterator<Item = &'a Anchor<'a>>, count: i8) -> bool {
    let days: Vec<i8> = anchors.filter_map(|anchor| Some(anchor.days.first()?.1)).collect();
    days.chunk_by(|a, b| (0..=1).contains(&(b - a)))
        .any(|run| run[run.len() - 1] - run[0] >= count - 1)
}
