//! The pattern of one list: its dates, its cut, its records' maximal common hedge, and what each
//! column holds.

use std::fmt;

use serde::{Deserialize, Serialize};

use super::memo::Identity;
use crate::{
    hedge::{self, Match, Variable},
    listing::{
        Prepared,
        anchor::Anchor,
        cut::{Cut, Extent},
        entry::Entry,
        fields::{
            self, Candidate, Candidates, Chosen, Column, ColumnStats, Mark, Role, binding_at,
        },
        stats::first_best,
        survey::Span,
    },
    when::Mention,
};

/// A record's best column gives a field, unless another is this close, in log-odds. Then the pieces'
/// own scores count too.
const CLOSE: f32 = 0.5;
/// Stands for the column of a piece that has none, such as a line that only this record has.
const NO_COLUMN: f32 = -3.5;
/// The log-odds from which a piece is taken for the place.
const LEAST_PLACE: f32 = -1.5;
/// What only so many records in a hundred have is more often a remark, and needs more.
const USUAL_COVERAGE: u8 = 60;
const LEAST_RARE_PLACE: f32 = -0.7;
/// A piece is no place if by itself it scores so far below the usual one of its column, as
/// "Cancelled" does among venues.
const OUT_OF_PLACE: f32 = 3.0;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(in crate::listing) struct List {
    /// A hash of the rest, by which the marks that it has made are known.
    pub fingerprint: u64,
    pub series: Vec<Series>,
    pub cut: Cut,
    pub hedge: hedge::CommonPattern,
    /// Ordered by key.
    pub columns: Vec<Column>,
    /// Where the site's example has its time, if the model would have taken another.
    pub time: Option<TimeKey>,
    pub baseline: Baseline,
}

/// Dates that are laid out alike.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(in crate::listing) struct Series {
    pub key: u64,
    /// Where only some of them are events, as in prose: the score that a date needs.
    pub bar: Option<f32>,
}

/// A variable, and which of its times.
pub(in crate::listing) type TimeKey = (Variable, usize);

/// How the list stood when it was learned, which later pages are compared with.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(in crate::listing) struct Baseline {
    pub records: usize,
    pub mean_fit: f32,
    pub least_fit: f32,
    pub specificity: usize,
    /// The share of its records whose title was their own, and not a heading above them.
    pub own_titles: f32,
    /// A hash of the heading of the table column that its titles were in.
    pub title_heading: Option<u64>,
}

impl List {
    pub fn takes(&self, prepared: &Prepared, anchor: &Anchor) -> bool {
        let series = self.series.iter().find(|series| series.key == anchor.series);
        series.is_some_and(|series| series.bar.is_none_or(|bar| prepared.score(anchor) >= bar))
    }

    /// `list` is its place in its layout. A record that is as it was keeps its marks.
    pub fn read<'a>(&self, prepared: &Prepared<'a>, extent: Extent<'a>, list: usize) -> Entry<'a> {
        let record = Identity::of(prepared.survey, &extent, self.fingerprint);
        let recalled = prepared.earlier.and_then(|memo| memo.recall(&record));
        prepared.unchanged.update(|count| count + usize::from(recalled.is_some()));
        // A page that calls for learning is read twice.
        let recalled = recalled.or_else(|| prepared.memo.borrow().recall(&record));
        let (fit, marks) = recalled.unwrap_or_else(|| self.mark(prepared, &extent, None));
        prepared.memo.borrow_mut().keep(&record, fit, &marks);
        self.entry(prepared, extent, list, fit, marks)
    }

    pub fn entry<'a>(
        &self,
        prepared: &Prepared<'a>,
        extent: Extent<'a>,
        list: usize,
        fit: f32,
        marks: Vec<(Mark, Span)>,
    ) -> Entry<'a> {
        let next = prepared.anchors.get(extent.anchor.index + 1);
        let is_end = |it: &&Anchor| {
            it.is_second && !self.takes(prepared, it) && !it.is_posting_date(prepared.survey)
        };
        Entry { end: next.filter(is_end), extent, list, fit, marks }
    }

    /// How well a record fits, and its marks. `named` is where its title is known to be.
    pub fn mark<'a>(
        &self,
        prepared: &Prepared<'a>,
        extent: &Extent<'a>,
        named: Option<&Span>,
    ) -> (f32, Vec<(Mark, Span)>) {
        let survey = prepared.survey;
        let matched = self.hedge.matches_nodes(&extent.nodes(survey));
        let candidates = Candidates::of(prepared, extent, &matched);
        let is_named =
            |it: &Candidate| named.is_none_or(|title| title.contains(&it.piece.span.start));
        let title =
            self.best(prepared, extent, &candidates, Role::Title, is_named).map(|(at, _)| at);
        let title_piece = title.map(|at| candidates.all[at].piece);
        // A place may be part of a title, as in "Jazz at the Quay", but not its start.
        let is_free = |it: &Candidate| {
            title_piece.is_none_or(|title| {
                !it.piece.overlaps(title)
                    || it.piece.span.start > title.span.start && it.piece.is_set_off(survey)
            }) && !it.piece.is_part_of_prose(survey)
                && !it.piece.is_amount(survey)
        };
        let place = self.best(prepared, extent, &candidates, Role::Place, is_free);
        let place = place.filter(|&(at, score)| {
            let column = Column::at(&self.columns, candidates.all[at].key);
            let is_usual = column.is_some_and(|column| column.stats.coverage > USUAL_COVERAGE);
            score >= if is_usual { LEAST_PLACE } else { LEAST_RARE_PLACE }
        });
        let mut times = fields::times(survey, extent);
        let is_taught = |time: &&Mention| {
            self.time.is_some() && time_key(prepared, &matched, time) == self.time
        };
        if let Some(taught) = fields::stated_times(survey, extent).find(is_taught) {
            times = vec![taught];
        }
        let chosen = Chosen {
            title: title_piece,
            has_own_title: title.is_some_and(|at| candidates.all[at].height == 0),
            place: place.map(|(at, _)| candidates.all[at].piece),
            is_place_weak: place.is_some_and(|(_, score)| score < 0.0),
            parts: candidates.parts().collect(),
            times,
            extent,
        };
        (matched.fit, chosen.marks(survey))
    }

    fn best<'a>(
        &self,
        prepared: &Prepared<'a>,
        extent: &Extent<'a>,
        candidates: &Candidates<'a>,
        role: Role,
        is_free: impl Fn(&Candidate) -> bool,
    ) -> Option<(usize, f32)> {
        let survey = prepared.survey;
        let mut open: Vec<(usize, Option<&Column>)> = (candidates.all.iter().enumerate())
            .map(|(at, it)| (at, Column::at(&self.columns, it.key)))
            .collect();
        let by_column = |column: Option<&Column>| column.map_or(NO_COLUMN, |it| it.scores[role]);
        open.sort_by(|a, b| by_column(b.1).total_cmp(&by_column(a.1)));
        let least = if role == Role::Place { LEAST_PLACE - CLOSE } else { f32::MIN };
        let mut open = (open.into_iter().take_while(|(_, column)| by_column(*column) > least))
            .filter(|&(at, _)| is_free(&candidates.all[at]))
            .filter(|&(at, _)| !candidates.all[at].piece.traits(survey).is_furniture);
        let (first, column) = open.next()?;
        let is_close = |(_, rival): &(_, _)| by_column(*rival) > by_column(column) - CLOSE;
        let mut rivals = open.take_while(is_close).peekable();
        if role == Role::Title && column.is_some() && rivals.peek().is_none() {
            return Some((first, by_column(column)));
        }
        let is_alone = rivals.peek().is_none();
        first_best([(first, column)].into_iter().chain(rivals).filter_map(|(at, column)| {
            let alone = ColumnStats { records: self.records(), ..ColumnStats::default() };
            let features =
                candidates.describe(survey, extent, at, column.map_or(alone, |it| it.stats));
            let own = candidates.score(survey, extent, at, &features, role);
            let Some(column) = column else { return Some((at, own)) };
            let is_odd =
                role == Role::Place && own < LEAST_PLACE.min(column.usual_place - OUT_OF_PLACE);
            (!is_odd)
                .then(|| (at, if is_alone { column.scores[role] } else { column.blend(role, own) }))
        }))
    }

    fn records(&self) -> u8 {
        self.columns.first().map_or(1, |column| column.stats.records)
    }
}

pub(in crate::listing) fn time_key(
    prepared: &Prepared,
    matched: &Match,
    time: &Mention,
) -> Option<TimeKey> {
    let binding = binding_at(matched, time.span.end - 1)?;
    let earlier = prepared.survey.mentions_in(&(binding.span.start..time.span.start));
    Some((
        binding.variable,
        earlier.iter().filter(|it| it.has_time() && it.span != time.span).count(),
    ))
}

impl fmt::Display for List {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "{}\n  record = {}", self.hedge, self.cut)?;
        for (role, least) in [(Role::Title, f32::MIN), (Role::Place, LEAST_PLACE)] {
            let usual = self.columns.iter().filter(|column| column.stats.coverage >= 30);
            let best = usual.max_by(|a, b| a.scores[role].total_cmp(&b.scores[role]));
            if let Some(column) = best.filter(|column| column.scores[role] >= least) {
                writeln!(f, "  {} = {}", role.name(), column.key)?;
            }
        }
        Ok(())
    }
}
