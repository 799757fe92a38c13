//! Chooses a list's cut: the proposals that hold the known events are shortlisted by their shape,
//! and the shortlist is tried.

use serde_json::json;

use super::{
    cuts,
    guide::Guide,
    merits::{MainMerits, Merits},
    shortlist::Shape,
    trial::CutTrial,
    tried::Depth,
};
use crate::listing::{
    Prepared,
    cut::{Cut, Dates, Extent},
    entry::{self, Entry},
    model::{Question, trace},
    pattern::List,
    stats::{evenly, variety},
};

/// A cut is considered if it holds this share as much of the known events as the best does.
const LEAST_AGREEMENT: f32 = 0.93;
/// So many cuts are tried at most, and none that is this far behind the first, in log-odds.
const SHORTLIST: usize = 4;
const OUT_OF_REACH: f32 = 2.5;
/// The cut that the list had is kept unless another is this much better.
const HEAD_START: f32 = 1.0;

/// A cut, and how it fared.
pub(super) struct Choice<'a> {
    pub cut: Cut,
    pub extents: Vec<Extent<'a>>,
    /// The records that hold known events.
    taught: Vec<usize>,
    pub score: f32,
    /// How far it is ahead of the best cut that gives another number of records.
    pub lead: f32,
    pub main: MainMerits,
}

impl<'a> Choice<'a> {
    /// What the fitting tool compares with the labels.
    pub fn all_for_fitting(&self, prepared: &Prepared<'a>, list: &List) -> Vec<serde_json::Value> {
        let read = |extent: &Extent<'a>| {
            let (fit, marks) = list.mark(prepared, extent, None);
            list.entry(prepared, extent.clone(), 0, fit, marks)
        };
        let entries: Vec<Entry> = self.extents.iter().take(150).map(read).collect();
        entry::events(&entries, prepared.anchors)
            .iter()
            .map(|it| it.for_fitting(prepared.survey))
            .collect()
    }

    pub fn trial(
        &self,
        prepared: &Prepared<'a>,
        depth: Depth,
        widening: Option<&List>,
    ) -> CutTrial<'a> {
        let mut sample: Vec<usize> =
            evenly(&Vec::from_iter(0..self.extents.len()), depth.records()).copied().collect();
        // The longest record shows whether the cut has joined several events.
        sample.extend((0..self.extents.len()).max_by_key(|&at| self.extents[at].span.len()));
        sample.extend(&self.taught);
        sample.sort_unstable();
        sample.dedup();
        let sample = sample.into_iter().map(|at| self.extents[at].clone()).collect();
        CutTrial::of(prepared, self.cut, sample, depth, widening.map(|list| &list.hedge))
    }
}

pub(super) fn choose<'a>(
    prepared: &Prepared<'a>,
    guide: &Guide<'a>,
    dates: Dates<'_, 'a>,
    kept: Option<Cut>,
) -> Option<Choice<'a>> {
    dates.own.first()?;
    let proposed =
        cuts::propose(prepared.survey, dates, kept.as_slice()).into_iter().map(|(cut, extents)| {
            let (agreement, taught) = guide.agreement(prepared.survey, &extents);
            (
                Choice { cut, extents, taught, score: 0.0, lead: 0.0, main: MainMerits::default() },
                agreement,
            )
        });
    let proposed: Vec<(Choice, f32)> = proposed.collect();
    let best = proposed.iter().map(|(_, agreement)| *agreement).fold(0.0, f32::max);
    let agreeing =
        proposed.into_iter().filter(|(_, agreement)| *agreement >= LEAST_AGREEMENT * best);
    let head_start = |choice: &Choice| if Some(choice.cut) == kept { HEAD_START } else { 0.0 };
    let for_fitting = |choice: &Choice<'a>, coverage: f32, list: &List| {
        let coverage = coverage * variety(choice.extents.iter().map(|extent| &extent.span));
        (
            dates.own[0].index as u64,
            json!({ "cut": choice.cut, "coverage": coverage, "events": choice.all_for_fitting(prepared, list) }),
        )
    };

    let shaped = agreeing.map(|(choice, _)| {
        (Shape::of(prepared.survey, dates, choice.cut, &choice.extents), choice)
    });
    let mut shaped: Vec<(Shape, Choice)> = shaped.collect();
    Shape::compare(&mut Vec::from_iter(shaped.iter_mut().map(|(shape, _)| shape)));
    for (shape, choice) in &mut shaped {
        trace::note(Question::Shortlist, &shape.features, || {
            for_fitting(choice, shape.coverage, &choice.trial(prepared, Depth::Glance, None).list)
        });
        choice.score = Question::Shortlist.score(&shape.features) + head_start(choice);
    }
    shaped.sort_by(|a, b| b.1.score.total_cmp(&a.1.score));
    let least = shaped.first()?.1.score - OUT_OF_REACH;
    let shortlist = shaped.into_iter().take(SHORTLIST).filter(|(_, choice)| choice.score >= least);
    let tried = shortlist.map(|(mut shape, choice)| {
        let trial = choice.trial(prepared, Depth::Glance, None);
        shape.features.add("chance by its shape", choice.score);
        (
            Merits::of(prepared.survey, shape.features, &choice.extents, &trial),
            choice,
            shape.coverage,
            trial.list,
        )
    });
    let tried: Vec<_> = tried.collect();
    let rivals: Vec<MainMerits> = tried.iter().map(|(merits, ..)| merits.main).collect();
    let scored = tried.into_iter().map(|(mut merits, choice, coverage, list)| {
        merits.compare(&rivals);
        trace::note(Question::Cut, &merits.features, || for_fitting(&choice, coverage, &list));
        Choice {
            score: Question::Cut.score(&merits.features) + head_start(&choice),
            main: merits.main,
            ..choice
        }
    });
    let mut scored: Vec<Choice> = scored.collect();
    scored.sort_by(|a, b| b.score.total_cmp(&a.score));
    let mut scored = scored.into_iter();
    let best = scored.next()?;
    let rival = scored.find(|rival| rival.extents.len() != best.extents.len());
    Some(Choice { lead: rival.map_or(10.0, |rival| best.score - rival.score), ..best })
}
