//! Tries one cut on a sample of a list's records: learns their maximal common hedge, scores its
//! columns, and measures how much like a list of events the result is.

use std::collections::BTreeMap;

use super::series::spread;
use crate::{
    hedge::{self, Hedge, Match, Node, Options},
    listing::{
        Reader,
        cut::{Cut, Draft},
        fields::Candidates,
        model::{Question, mean, ratio, variety},
        pattern::{Address, COLUMN_SHARE, Column, History, List, Spread},
        pieces::Grain,
    },
};

/// The hedge is learned from so many records, and widened for at most so many that it misses.
const LEARNED_FROM: usize = 3;
const MOST_WIDENINGS: usize = 4;
const GOOD_FIT: f32 = 0.9;

/// How closely a trial looks.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Depth {
    /// Enough to compare cuts: a few records, and no phrases but those beside the date.
    Glance,
    Full,
}

impl Depth {
    pub fn records(self) -> usize {
        if self == Self::Glance { 4 } else { 12 }
    }
}

pub(super) struct Trial<'a> {
    pub list: List,
    pub records: Vec<Tried<'a>>,
}

pub(super) struct Tried<'a> {
    pub draft: Draft<'a>,
    /// How many trees its hedge has.
    pub roots: usize,
    pub matched: Match<'a>,
    pub candidates: Candidates<'a>,
    /// For each candidate: its own scores as a title and as a place. Furniture has none.
    pub scores: Vec<Option<[f32; 2]>>,
}

impl<'a> Trial<'a> {
    /// `widening` is a hedge to start from, where the list is known and has changed a little.
    pub fn of(
        reader: &Reader<'a>,
        cut: Cut,
        sample: Vec<Draft<'a>>,
        depth: Depth,
        widening: Option<&hedge::Pattern>,
    ) -> Self {
        let nodes: Vec<Vec<Node>> = sample.iter().map(|draft| draft.nodes(reader.survey)).collect();
        let (hedge, matches) = common_hedge(&nodes, widening);
        let tried = |((draft, matched), nodes): ((Draft<'a>, Match<'a>), &Vec<Node>)| {
            let candidates = Candidates::of(reader, &draft, &matched);
            Tried { draft, roots: nodes.len(), matched, candidates, scores: Vec::new() }
        };
        let mut records: Vec<Tried> =
            sample.into_iter().zip(matches).zip(&nodes).map(tried).collect();
        let columns = columns(reader, &mut records, depth);
        let history = History { specificity: hedge.specificity(), ..History::default() };
        Self {
            list: List { series: Vec::new(), cut, hedge, columns, time: None, history },
            records,
        }
    }
}

/// Each candidate of a record with its score for a field: 0 for the title, 1 for the place.
pub(super) fn blend<'t>(
    list: &'t List,
    record: &'t Tried,
    field: usize,
) -> impl Iterator<Item = (usize, f32)> + 't {
    let addresses: Vec<Address> = record.candidates.all.iter().map(|it| it.address).collect();
    record.scores.iter().zip(addresses).enumerate().filter_map(move |(at, (own, address))| {
        let own = (*own)?[field];
        let column = &list.columns
            [list.columns.binary_search_by_key(&address, |column| column.address).ok()?];
        Some((at, COLUMN_SHARE * [column.title, column.place][field] + (1.0 - COLUMN_SHARE) * own))
    })
}

fn common_hedge<'a>(
    records: &[Vec<Node<'a>>],
    widening: Option<&hedge::Pattern>,
) -> (hedge::Pattern, Vec<Match<'a>>) {
    let mut hedge = widening.cloned().unwrap_or_else(|| {
        let first: Vec<&[Node]> = spread(records, LEARNED_FROM).map(Vec::as_slice).collect();
        hedge::Pattern::learn_nodes(&first, &Options::RECORDS)
    });
    let mut widenings = 0;
    let matches = records.iter().map(|nodes| {
        let matched = hedge.matches_nodes(nodes);
        if matched.fit >= GOOD_FIT || widenings == MOST_WIDENINGS {
            return matched;
        }
        widenings += 1;
        // Variables keep their meaning, so the earlier matches stand.
        hedge = hedge.widened(&Hedge::from_nodes(nodes.iter().copied()));
        hedge.matches_nodes(nodes)
    });
    let matches = matches.collect();
    (hedge, matches)
}

/// Scores every candidate, and gives each column the mean of its own.
fn columns<'a>(reader: &Reader<'a>, records: &mut [Tried<'a>], depth: Depth) -> Vec<Column> {
    let (survey, count) = (reader.survey, records.len());
    let mut members: BTreeMap<Address, Vec<(usize, usize)>> = BTreeMap::new();
    for (record, tried) in records.iter_mut().enumerate() {
        tried.scores = vec![None; tried.candidates.all.len()];
        for (at, candidate) in tried.candidates.all.iter().enumerate() {
            let piece = candidate.piece;
            let is_seen = depth == Depth::Full
                || piece.grain < Grain::Phrase
                || piece.line == tried.draft.anchor.line;
            if is_seen && !piece.traits(survey).is_furniture {
                members.entry(candidate.address).or_default().push((record, at));
            }
        }
    }
    let byte = |value: f32| value.round() as u8;
    let column = |(address, members): (Address, Vec<(usize, usize)>)| {
        let texts = || {
            members
                .iter()
                .map(|&(record, at)| records[record].candidates.all[at].piece.text(survey))
        };
        let spread = Spread {
            records: byte(count.min(10) as f32),
            coverage: byte(100.0 * ratio(members.chunk_by(|a, b| a.0 == b.0).count(), count)),
            variety: byte(100.0 * variety(spread(&texts().collect::<Vec<_>>(), 10))),
            length: byte(mean(texts().map(|text| text.len() as f32))),
        };
        let mut scores = Vec::with_capacity(members.len());
        for &(record, at) in &members {
            let Tried { draft, candidates, scores: own, .. } = &mut records[record];
            let score = candidates.score(
                survey,
                draft,
                &candidates.all[at],
                spread,
                [Question::Title, Question::Place],
            );
            own[at] = Some(score);
            scores.push(score);
        }
        let mean_of =
            |field: usize| (mean(scores.iter().map(|score| score[field])) * 10.0).round() / 10.0;
        Column { address, spread, title: mean_of(0), place: mean_of(1) }
    };
    members.into_iter().map(column).collect()
}
