//! Explains the merge: why a pair was or was not merged, and which pairs were close calls.

use std::{collections::BTreeMap, convert::Infallible};

use serde::Serialize;

use super::{
    Account, CROWD,
    compare::{Clocks, score, weigh},
    evidence::{DOUBT, Evidence, MATCH, SURE},
    group::{candidate_pairs, relate},
};

#[derive(Debug, Serialize)]
pub struct Explanation {
    pub merged: bool,
    pub score: f32,
    pub conclusion: String,
    pub evidence: Vec<Finding>,
}

#[derive(Debug, Serialize)]
pub struct Finding {
    pub name: Evidence,
    pub points: f32,
    pub reason: &'static str,
}

/// Explains the first account of each side; the others are the rest of its event.
pub fn explain(these: &[&Account], those: &[&Account], merged: bool) -> Option<Explanation> {
    let (&a, &b) = (these.first()?, those.first()?);
    if a.id == b.id {
        let conclusion = "they say the same, word for word".to_owned();
        return Some(Explanation { merged, score: SURE, conclusion, evidence: Vec::new() });
    }
    let clocks = clocks_for(a, b);
    let mut evidence = Vec::new();
    weigh(a, b, clocks, &mut |name, points| {
        evidence.push(Finding { name, points: rounded(points), reason: name.reason() });
    });
    let total = score(a, b, clocks).total;
    let mut pairs = these.iter().flat_map(|&this| those.iter().map(move |&that| (this, that)));
    let obstacle = pairs.find(|(this, that)| score(this, that, Clocks::Right).is_contradiction());
    let conclusion = match (merged, total >= MATCH, obstacle) {
        (true, true, _) => "the evidence is enough".to_owned(),
        (true, false, _) => "they are joined through other sightings of the event".to_owned(),
        (false, ..) if clocks == Clocks::OneIsOff => {
            "they would match if a site's clock were off, but too few events show that".to_owned()
        }
        (false, false, _) => "the evidence is not enough".to_owned(),
        (false, true, Some((this, that))) => format!(
            "they match, but sightings {} and {} of their events contradict each other",
            this.sighting.id, that.sighting.id
        ),
        (false, true, None) => {
            "they share no word or venue that is rare on their day, so they were never compared"
                .to_owned()
        }
    };
    Some(Explanation { merged, score: rounded(total), conclusion, evidence })
}

/// Among one day's accounts, each with its event: the best pair of any two events that nearly
/// match, and each account's best link into its own event where that only just matches. Gives
/// the score, whether they are merged, and the sightings.
pub fn doubts(accounts: &[(&Account, i64)]) -> Vec<(f32, bool, [i64; 2])> {
    let keys: Vec<_> = accounts.iter().map(|(account, _)| account.keys()).collect();
    let keys: Vec<_> = keys.iter().map(Vec::as_slice).collect();
    let mut best = BTreeMap::new();
    let mut offer = |question, total: f32, pair| {
        let known = best.entry(question).or_insert((total, pair));
        if total > known.0 {
            *known = (total, pair);
        }
    };
    let is_crowded = |_, count| Ok::<_, Infallible>(count > CROWD);
    let Ok(()) = candidate_pairs(&keys, is_crowded, |a, b| {
        let ((a, a_event), (b, b_event)) = (accounts[a], accounts[b]);
        let total = score(a, b, clocks_for(a, b)).total;
        let pair = [a.sighting.id.min(b.sighting.id), a.sighting.id.max(b.sighting.id)];
        if a_event == b_event {
            offer((true, a.id, 0), total, pair);
            offer((true, b.id, 0), total, pair);
        } else if total >= DOUBT {
            offer((false, a_event.min(b_event), a_event.max(b_event)), total, pair);
        }
    });
    let near = best
        .into_iter()
        .filter(|&((merged, ..), (total, _))| !merged || (MATCH..SURE).contains(&total));
    let mut doubts: Vec<_> =
        near.map(|((merged, ..), (total, pair))| (rounded(total), merged, pair)).collect();
    doubts.sort_by_key(|&(_, _, pair)| pair);
    doubts.dedup();
    doubts
}

/// A pair is scored as if a clock were off only where that would make it match.
fn clocks_for(a: &Account, b: &Account) -> Clocks {
    relate(a, b).map_or(Clocks::Right, |(_, clocks)| clocks)
}

fn rounded(points: f32) -> f32 {
    (points * 100.0).round() / 100.0
}
