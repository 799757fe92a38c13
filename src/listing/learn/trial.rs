//! Tries one cut on a sample of a list's records: learns their maximal common hedge, scores its
//! columns, and measures how much like a list of events the result is.

use super::{
    columns,
    tried::{Depth, Tried},
};
use crate::{
    hedge::{self, Hedge, Match, Node, Options},
    listing::{
        Reader,
        cut::{Cut, Draft},
        fields::Candidates,
        pattern::{History, List},
        stats::evenly,
    },
};

/// The hedge is learned from so many records, and widened for at most so many that it misses.
const LEARNED_FROM: usize = 3;
const MOST_WIDENINGS: usize = 4;
const GOOD_FIT: f32 = 0.9;

pub(super) struct Trial<'a> {
    pub list: List,
    pub records: Vec<Tried<'a>>,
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
        let columns = columns::of(reader.survey, &mut records, depth);
        let history = History { specificity: hedge.specificity(), ..History::default() };
        Self {
            list: List { key: 0, series: Vec::new(), cut, hedge, columns, time: None, history },
            records,
        }
    }
}

fn common_hedge<'a>(
    records: &[Vec<Node<'a>>],
    widening: Option<&hedge::Pattern>,
) -> (hedge::Pattern, Vec<Match<'a>>) {
    let mut hedge = widening.cloned().unwrap_or_else(|| {
        let first: Vec<&[Node]> = evenly(records, LEARNED_FROM).map(Vec::as_slice).collect();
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
