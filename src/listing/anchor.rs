//! The days that a page mentions, and what their own surroundings say of each.

use std::cell::OnceCell;

use serde_json::json;
use xxhash_rust::xxh3::xxh3_64_with_seed;

use super::{
    asides::{announces_another_day, is_aside},
    model::{Features, Grams, Question, trace},
    stats::ratio,
    survey::{Span, Survey, cell_of, class_of, is_struck, link_around, width_of},
    vocabulary::{Senses, WORDS},
};
use crate::{hedge::Node, when::Mention};

/// Only so many bytes on either side of a date count, so that a very long line costs no more.
const REACH: usize = 300;
/// The score of a date that only an example can make an event.
const RULED_OUT: f32 = -8.0;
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
    for pair in anchors.chunk_by_mut(are_side_by_side) {
        if let [first, second] = pair
            && first.mention.has_month()
            && first.days.len() == 1
        {
            (second.is_second, second.series) = (true, !second.series);
        }
    }
    anchors
}

impl<'a> Anchor<'a> {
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
        // The columns of a month grid are one series.
        let cell = cell_of(node).filter(|_| mention.has_month());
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

    /// The log-odds that it dates an event, whatever day it is today.
    pub fn score(&self, survey: &Survey, all: &[Self]) -> f32 {
        *self.score.get_or_init(|| {
            if is_aside(survey, self) {
                return RULED_OUT;
            }
            let whole = survey.whole_lines(&self.span);
            let start = survey
                .text
                .ceil_char_boundary(whole.start.max(self.span.start.saturating_sub(REACH)));
            let end = survey.text.floor_char_boundary(whole.end.min(self.span.end + REACH));
            let (before, after) = (start..self.span.start, self.span.end..end);
            let (wording, headings) =
                (self.wording(survey, &before, &after), survey.heading_grams(self.line));
            let markup = survey.markup_grams(self.node, 8);
            let mut features = Features::of_texts([
                ("around it", &wording),
                ("headings", &headings),
                ("markup", &markup),
            ]);
            self.add_form(survey, &mut features);
            self.add_line(survey, &before, &after, &mut features);
            self.add_setting(survey, &mut features);
            self.add_neighbours(survey, all, &mut features);
            trace::note(Question::Date, &features, || (self.index as u64, self.for_fitting()));
            Question::Date.score(&features)
        })
    }

    fn wording(&self, survey: &Survey, before: &Span, after: &Span) -> Grams {
        let (before, after) = (survey.slice(before), survey.slice(after));
        let mut grams = Grams::default();
        grams.add_characters(
            1,
            &before[before.ceil_char_boundary(before.len().saturating_sub(30))..],
        );
        grams.add_characters(2, &after[..after.floor_char_boundary(30)]);
        if let Some(label) = survey.outer_label(self.line) {
            grams.add_characters(1, survey.slice(&label));
        }
        grams
    }

    fn add_form(&self, survey: &Survey, features: &mut Features) {
        let (mention, written) = (self.mention, survey.slice(&self.span));
        let has_seconds =
            |part: &[u8]| matches!(part, [b':', _, _, b':', a, b] if [*a, *b] != *b"00");
        features.add("has a month", mention.has_month());
        features.add("has a year", mention.has_year());
        features.add("has a weekday", mention.has_weekday());
        features.add("has a time", mention.has_time());
        features.add("is a range", mention.is_range());
        features.add("is relative", mention.is_relative());
        features.add("days", self.days.len());
        features.add("is the second of a pair", self.is_second);
        features.add("is in digits", !written.contains(char::is_alphabetic));
        features.add("is a bare number", self.is_bare_number());
        features.add("is split over lines", written.contains('\n'));
        features.add("has seconds", written.as_bytes().windows(6).any(has_seconds));
        features.add("has odd minutes", mention.starts().iter().any(|minutes| minutes % 5 != 0));
    }

    fn add_line(&self, survey: &Survey, before: &Span, after: &Span, features: &mut Features) {
        use Senses as S;
        let near = before.start..after.end;
        let text = survey.slice(&near);
        let mentions = survey.mentions_in(&near);
        features.add("opens its line", self.opens_line);
        features.add("length before", width_of(survey.slice(before)));
        features.add("length after", width_of(survey.slice(after)));
        features.add("line is a sentence", text.ends_with(['.', '。', '!', '！']));
        features.add("is in brackets", survey.slice(before).ends_with(['(', '（', '[', '【']));
        features.add("has a label", survey.outer_label(self.line).is_some());
        features
            .add("runs into a word", survey.slice(after).starts_with(|c| matches!(c, 'ぁ'..='ん')));
        features.add("days on its line", mentions.iter().filter(|it| it.has_day()).count());
        features.add("line has a time", mentions.iter().any(Mention::has_time));
        let labels = [S::POSTING, S::NOT_EVENT, S::ENDING, S::MOVED, S::DATE_LABEL, S::TIME_LABEL];
        features.add_senses("label", self.label, &labels);
        features.add_senses("label", self.label, &[S::DOCUMENT, S::OTHER_LABEL, S::DOORS]);
        features.add("follows a date given up", survey.lead_in(&self.span).has(S::MOVED));
        let words = if near == survey.lines[self.line].span {
            survey.senses(self.line)
        } else {
            WORDS.senses(text)
        };
        features.add_senses(
            "line",
            words,
            &[S::EVENT, S::HELD, S::NEWS, S::REPORT, S::DOCUMENT, S::PLACE],
        );
        features.add_senses(
            "line",
            words,
            &[S::POSTING, S::NOT_EVENT, S::SENTENCE, S::OUTAGE, S::HOURS],
        );
        features.add_senses(
            "line",
            words,
            &[S::CONTROL, S::CLOSURE, S::HOLIDAY, S::LISTING, S::CANCELLED],
        );
    }

    fn add_setting(&self, survey: &Survey, features: &mut Features) {
        use Senses as S;
        let (node, link) = (self.node, link_around(self.node));
        let address = link.and_then(|link| link.attribute("href")).unwrap_or_default();
        let is_in = |name: &str| node.lineage().take(5).any(|node| node.name() == name);
        features.add("prominence", survey.prominence(self.line).rank());
        features.add(
            "share of its link",
            link.map_or(0.0, |link| ratio(self.span.len(), link.text().len())),
        );
        features.add("links to a file", address.contains(".pdf") || address.contains(".doc"));
        features.add("links to this page", address.starts_with(['#', '?']) || is_in("button"));
        features.add("is struck out", is_struck(node));
        features.add("is in a time element", is_in("time"));
        features.add("is in a list item", is_in("li") || is_in("dt"));
        features.add(
            "column",
            cell_of(node).and_then(|cell| survey.column(cell)).map_or(0, |at| at + 1),
        );
        let headings = survey.column_heading(node).and_then(Node::parent);
        let headings = headings.into_iter().flat_map(|row| survey.lines_in(&row.span())).take(12);
        let table = headings.fold(S::NONE, |all, line| all | survey.senses(line));
        features.add_senses("table", table, &[S::ROSTER, S::EVENT, S::PLACE_LABEL, S::TIME_LABEL]);
        let markup = self.markup(survey);
        features.add_senses(
            "markup",
            markup,
            &[S::POSTING, S::ENDING, S::EVENT, S::TITLE_LABEL, S::CONTROL],
        );
        features.add_senses("markup", markup, &[S::DESCRIPTION_LABEL, S::TIME_LABEL]);
        features.add("is hidden", survey.markup_around(node, 400).has(S::HIDDEN));
        let region = survey.region(node);
        features.add_senses(
            "region",
            region,
            &[S::NAVIGATION, S::ASIDE, S::FOOTER, S::NEWS, S::EVENT, S::POSTING],
        );
        let subject = survey.outline().subject(survey, self.line);
        features.add_senses("heading", subject, &[S::EVENT, S::NEWS, S::DOCUMENT, S::REPORT]);
    }

    fn add_neighbours(&self, survey: &Survey, all: &[Self], features: &mut Features) {
        const FAR: usize = 30;
        for (side, index) in
            [("previous date", self.index.wrapping_sub(1)), ("next date", self.index + 1)]
        {
            let other = all.get(index);
            let holds = |test: &dyn Fn(&Self) -> bool| other.is_some_and(test);
            features.add_about(
                side,
                "distance",
                other.map_or(FAR, |it| it.line.abs_diff(self.line).min(FAR)),
            );
            features.add_about(side, "is the same day", holds(&|it| it.is_same_day(self)));
            features.add_about(side, "is in its series", holds(&|it| it.series == self.series));
            features.add_about(side, "has a time", holds(&|it| it.mention.has_time()));
            features.add_about(side, "opens its line", holds(&|it| it.opens_line));
            features.add_about(
                side,
                "is labelled a date",
                holds(&|it| it.label.has(Senses::DATE_LABEL)),
            );
        }
        let last = survey.line_at(self.span.end - 1);
        for (side, line) in [("previous line", self.line.wrapping_sub(1)), ("next line", last + 1)]
        {
            let line = if line < survey.lines.len() { line } else { self.line };
            let asked = [
                Senses::EVENT,
                Senses::PLACE,
                Senses::DOCUMENT,
                Senses::NOT_EVENT,
                Senses::POSTING,
            ];
            features.add_about(side, "length", survey.lines[line].span.len());
            features.add_about(side, "prominence", survey.prominence(line).rank());
            features.add_about(side, "is a link", link_around(survey.lines[line].node).is_some());
            features.add_senses(side, survey.senses(line), &asked);
        }
        let near = survey.lines[self.line.saturating_sub(2)].span.start
            ..survey.lines[(last + 3).min(survey.lines.len() - 1)].span.end;
        features.add(
            "a time is near",
            survey.mentions_in(&near).iter().take(20).any(Mention::has_time),
        );
    }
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
