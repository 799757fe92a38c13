//! Tries one cut on a sample of a list's records: learns their maximal common hedge, scores its
//! columns, and measures how much like a list of events the result is.

use super::{
    columns,
    tried::{Depth, Tried},
};
use crate::{
    hedge::{self, Hedge, Match, Node, Options},
    listing::{
        Prepared,
        cut::{Cut, Extent},
        fields::Candidates,
        pattern::{Baseline, List},
        stats::evenly,
    },
};

/// The hedge is learned from so many records, and widened for at most so many that it misses.
const LEARNED_FROM: usize = 3;
const MOST_WIDENINGS: usize = 4;
const GOOD_FIT: f32 = 0.9;

pub(super) struct CutTrial<'a> {
    pub list: List,
    pub records: Vec<Tried<'a>>,
}

impl<'a> CutTrial<'a> {
    /// `widening` is a hedge to start from, where the list is known and has changed a little.
    pub fn of(
        prepared: &Prepared<'a>,
        cut: Cut,
        sample: Vec<Extent<'a>>,
        depth: Depth,
        widening: Option<&hedge::CommonPattern>,
    ) -> Self {
        let nodes: Vec<Vec<Node>> =
            sample.iter().map(|extent| extent.nodes(prepared.survey)).collect();
        let (hedge, matches) = common_hedge(&nodes, widening);
        let tried = |((extent, matched), nodes): ((Extent<'a>, Match<'a>), &Vec<Node>)| {
            let candidates = Candidates::of(prepared, &extent, &matched);
            Tried { extent, roots: nodes.len(), matched, candidates, scores: Vec::new() }
        };
        let mut records: Vec<Tried> =
            sample.into_iter().zip(matches).zip(&nodes).map(tried).collect();
        let columns = columns::of(prepared.survey, &mut records, depth);
        let baseline = Baseline { specificity: hedge.specificity(), ..Baseline::default() };
        Self {
            list: List {
                fingerprint: 0,
                series: Vec::new(),
                cut,
                hedge,
                columns,
                time: None,
                baseline,
            },
            records,
        }
    }
}

fn common_hedge<'a>(
    records: &[Vec<Node<'a>>],
    widening: Option<&hedge::CommonPattern>,
) -> (hedge::CommonPattern, Vec<Match<'a>>) {
    let mut hedge = widening.cloned().unwrap_or_else(|| {
        let first: Vec<&[Node]> = evenly(records, LEARNED_FROM).map(Vec::as_slice).collect();
        hedge::CommonPattern::learn_nodes(&first, &Options::RECORDS)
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
