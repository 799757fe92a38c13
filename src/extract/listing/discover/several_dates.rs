//! One record with several dates, each on a line of its own, as for a play's performances.

use rustc_hash::FxHashMap;

use super::{anchor::Anchor, extent::Draft};
use crate::{
    extract::listing::{
        survey::{Prominence, Survey, items},
        vocabulary::Senses,
    },
    hedge::Node,
};

const MOST_DATES: usize = 12;
const LONGEST_CARD: usize = 1500;

/// The later dates of records, by where each record's first date starts.
pub(super) struct LaterDates<'a>(FxHashMap<usize, Vec<Anchor<'a>>>);

impl<'a> LaterDates<'a> {
    /// Takes out the dates that follow another in a card, where the page has more such cards.
    pub fn take(survey: &Survey<'a>, anchors: &mut Vec<Anchor<'a>>) -> Self {
        let runs: Vec<&[Anchor]> = anchors.chunk_by(|a, b| goes_on(survey, a, b)).collect();
        let mut later = FxHashMap::default();
        if runs.len() == anchors.len() || runs.len() == 1 {
            return Self(later);
        }
        let cards = items(&runs.iter().map(|run| run[0].node).collect::<Vec<_>>());
        let layout = |run: &[Anchor], card: Node| (run[0].series, survey.path(card));
        let mut alike: FxHashMap<_, usize> = FxHashMap::default();
        for (run, &card) in runs.iter().zip(&cards) {
            *alike.entry(layout(run, card)).or_default() += 1;
        }
        for (run, card) in runs.into_iter().zip(cards) {
            let is_repeated = || alike.get(&layout(run, card)).is_some_and(|&count| count > 1);
            if (2..=MOST_DATES).contains(&run.len()) && is_card(survey, card, run) && is_repeated()
            {
                later.insert(run[0].span.start, run[1..].to_vec());
            }
        }
        let mut skipped = 0;
        anchors.retain(|anchor| {
            let is_first = skipped == 0;
            skipped = if is_first {
                later.get(&anchor.span.start).map_or(0, Vec::len)
            } else {
                skipped - 1
            };
            is_first
        });
        Self(later)
    }

    /// Each record once for each of its dates.
    pub fn restore(mut self, drafts: Vec<Draft<'a>>) -> Vec<Draft<'a>> {
        let mut all = Vec::with_capacity(drafts.len());
        for draft in drafts {
            let later = self.0.remove(&draft.anchor.span.start).unwrap_or_default();
            let copies: Vec<_> =
                later.into_iter().map(|anchor| Draft { anchor, ..draft.clone() }).collect();
            all.push(draft);
            all.extend(copies);
        }
        all
    }
}

fn goes_on(survey: &Survey, first: &Anchor, next: &Anchor) -> bool {
    let trimmings =
        Senses::SMALL | Senses::DATE_LABEL | Senses::TIME_LABEL | Senses::DOORS | Senses::BADGE;
    first.series == next.series
        && next.line <= first.line + 1
        && survey.is_only(&survey.whole_lines(&(first.span.start..next.span.end)), trimmings)
}

/// It holds all the dates, and a name that stands out.
fn is_card(survey: &Survey, card: Node, dates: &[Anchor]) -> bool {
    let is_name = |line: usize| {
        let is_cell = card.name() == "tr";
        (is_cell || survey.prominence(line) > Prominence::Plain)
            && !survey.is_only(
                &survey.lines[line].span,
                Senses::FURNITURE | Senses::LABEL | Senses::LISTING,
            )
    };
    card.text().len() <= LONGEST_CARD
        && dates.iter().all(|date| card.contains(date.node))
        && survey.lines_in(&card.span()).any(is_name)
}
