//! An example or a stored event, as the page shows it: its day, and the lines with its texts.

use std::cell::OnceCell;

use super::{series::Judged, tried::Tried};
use crate::{
    folding::folded,
    listing::{
        Example, Prepared,
        anchor::Anchor,
        cut::{Extent, Split},
        example::likeness,
        fields::{self, ByRole, Role},
        pattern::List,
        stats::{first_best, ratio},
        survey::{Span, Survey},
        vocabulary::Senses,
    },
};

/// A title is looked for this many lines from its date, and only then on the whole page.
const NEAR_LINES: usize = 30;

/// A known event whose day is on the page.
pub(super) struct KnownEvent<'a> {
    pub event: Example,
    pub is_example: bool,
    pub anchor: &'a Anchor<'a>,
    /// The folded title and place, and the lines that show each.
    pub texts: ByRole<String>,
    pub lines: ByRole<Vec<usize>>,
}

impl<'a> KnownEvent<'a> {
    /// Looks for an event by its texts alone, whatever the model thinks of its date.
    pub fn on(
        prepared: &Prepared<'a>,
        series: &[Judged],
        folded_lines: &[OnceCell<String>],
        event: Example,
        is_example: bool,
    ) -> Option<Self> {
        let (survey, (date, _)) = (prepared.survey, event.start()?);
        let on_its_day = prepared.anchors.iter().filter(|anchor| {
            anchor.falls_on(Some(date.month()), date.day())
                && anchor.mention.year().is_none_or(|year| {
                    (year - date.year()).abs() <= i16::from(anchor.mention.is_range())
                })
        });
        let anchors: Vec<&Anchor> = on_its_day.take(100).collect();
        let texts = ByRole::of(|role| folded(event.text(role)));
        let lines = ByRole::of(|role| {
            let wanted = &texts[role];
            let shows = |&line: &usize| {
                let text = folded_lines[line].get_or_init(|| folded(survey.line_text(line)));
                text.contains(wanted)
                    || text.len() * 3 >= wanted.len() && is_much_of(is_example, wanted, text)
            };
            let is_near = |line: &usize| {
                anchors.iter().any(|anchor| anchor.line.abs_diff(*line) <= NEAR_LINES)
            };
            let all = (0..survey.lines.len()).filter(|_| !wanted.is_empty() && !anchors.is_empty());
            let near: Vec<usize> = all.clone().filter(is_near).filter(shows).collect();
            if near.is_empty() && role == Role::Title {
                all.filter(shows).take(20).collect()
            } else {
                near
            }
        });
        if lines[Role::Title].is_empty() && !texts[Role::Title].is_empty() && !is_example {
            return None;
        }
        let merit = |anchor: &Anchor| {
            let distance =
                lines[Role::Title].iter().map(|line| line.abs_diff(anchor.line)).min().unwrap_or(0);
            let near = survey.lines[anchor.line].span.start
                ..survey.lines[(anchor.line + 6).min(survey.lines.len() - 1)].span.end;
            let has_time =
                survey.mentions_in(&near).iter().take(30).any(|it| event.may_start_at(it));
            let of_series =
                series.iter().find(|it| it.key() == anchor.series).map_or(0.0, |it| it.score);
            of_series.midpoint(prepared.score(anchor)).clamp(-3.0, 2.0) + f32::from(has_time)
                - 1.5 * (distance as f32 + 2.0).ln()
        };
        let anchor = first_best(anchors.iter().map(|&anchor| (anchor, merit(anchor))))?.0;
        // With no title to confirm it, an unlikely date on that day is a coincidence.
        let is_confirmed = !lines[Role::Title].is_empty()
            || texts[Role::Title].is_empty()
            || prepared.score(anchor) > 0.0;
        is_confirmed.then_some(Self { event, is_example, anchor, texts, lines })
    }

    /// How far a record has its title.
    pub fn title_in(&self, survey: &Survey, extent: &Extent) -> f32 {
        match () {
            _ if self.has_title_in(survey, &extent.span) => {
                self.share_of_title(survey, extent).max(0.5)
            }
            _ if extent.shared.iter().any(|span| self.has_title_in(survey, span)) => 0.95,
            _ if survey
                .outline()
                .above(survey, extent.anchor.line)
                .any(|line| self.lines[Role::Title].contains(&line)) =>
            {
                0.95
            }
            _ => 0.2,
        }
    }

    fn has_title_in(&self, survey: &Survey, span: &Span) -> bool {
        let lines = survey.lines_in(span);
        self.lines[Role::Title].iter().any(|line| lines.contains(line))
    }

    /// A title that the page breaks over lines is whole only in a record that has them all.
    fn share_of_title(&self, survey: &Survey, extent: &Extent) -> f32 {
        let is_own = |line: &&usize| extent.spans().any(|it| survey.lines_in(it).contains(line));
        let own = self.lines[Role::Title].iter().filter(is_own);
        let length = own.map(|&line| folded(survey.line_text(line)).len()).sum();
        ratio(length, self.texts[Role::Title].len()).min(1.0)
    }

    /// How far a record has its time and its place.
    pub fn details_in(&self, survey: &Survey, extent: &Extent) -> f32 {
        // What the page says of all its events is inherited, so no record has to hold it.
        let has_time = fields::stated_times(survey, extent)
            .any(|time| self.event.may_start_at(time) && !fields::is_usual_time(survey, time))
            && !self.is_item_of_timetable(survey, extent);
        let has_place = self.lines[Role::Place].iter().any(|&line| {
            !survey.senses(line).has(Senses::HELD)
                && extent.spans().any(|span| survey.lines_in(span).contains(&line))
        });
        f32::midpoint(has_time.into(), has_place.into())
    }

    /// Whether a record is a whole timetable, and the event only one of its items: a time on a line
    /// of its own leads to the event's title, and other such times lead to other texts.
    fn is_item_of_timetable(&self, survey: &Survey, extent: &Extent) -> bool {
        const FEWEST_ITEMS: usize = 3;
        let items = Split::Times.parts(survey, extent);
        let is_item = |item: &&Extent| {
            let time = survey.mentions_in(&item.span).iter().find(|it| it.has_time());
            time.is_some_and(|time| !time.is_doors() && time.span.start == item.span.start)
                && !survey.is_only(&item.span, Senses::FURNITURE)
        };
        let is_own = |item: &Extent| {
            self.has_title_in(survey, &item.span)
                && survey.mentions_in(&item.span).iter().any(|it| self.event.may_start_at(it))
        };
        let mut items = items.iter().filter(is_item);
        items.clone().count() >= FEWEST_ITEMS && items.any(is_own)
    }

    /// The candidate of a record that is most like one of its fields, and of those the likeliest.
    pub fn holder(
        &self,
        survey: &Survey,
        list: &List,
        record: &Tried,
        role: Role,
    ) -> Option<usize> {
        // A hint that is only part of a piece, or joins two, does not say which piece is meant.
        let least = if self.is_example { 0.0 } else { 0.8 };
        let scored = record.scored(list, role).filter_map(|(at, score)| {
            let likeness =
                likeness(&self.texts[role], record.candidates.all[at].piece.text(survey));
            (likeness > least).then_some((at, likeness + 0.01 * score.clamp(-8.0, 8.0)))
        });
        first_best(scored).map(|(at, _)| at)
    }
}

/// A person may mistype a title, or give one that the page breaks over lines.
fn is_much_of(is_typed: bool, wanted: &str, text: &str) -> bool {
    wanted.contains(text)
        || is_typed && text.len() <= 2 * wanted.len() && likeness(wanted, text) > 0.0
}
