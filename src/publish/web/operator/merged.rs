//! Why the sightings of an event were merged.

use askama::Template;
use rusqlite::Result;

use super::{Links, View};
use crate::{
    merge::Explanation,
    store::events::review::{self, SightingBrief},
};

/// An event that more sites list than this is explained in part.
const MOST_PAIRS: usize = 20;

/// What speaks for and against two sightings being one event.
#[derive(Template)]
#[template(path = "operator/evidence.html")]
pub struct PairEvidence {
    pub explanation: Explanation,
    pub is_open: bool,
}

impl PairEvidence {
    pub fn of(view: &View, pair: [i64; 2]) -> Result<Option<Self>> {
        let explanation = review::explain(view.connection, &pair, &view.settings.merge)?;
        Ok(explanation.map(|explanation| Self { explanation, is_open: true }))
    }
}

/// Each later sighting of an event, set against its first.
#[derive(Template)]
#[template(path = "operator/merged.html")]
pub struct Merged {
    links: Links,
    first: SightingBrief,
    others: Vec<(SightingBrief, PairEvidence)>,
}

impl Merged {
    /// None for an event with one sighting.
    pub fn of(view: &View, event: i64) -> Result<Option<Self>> {
        let mut ids = review::sightings_of(view.connection, event)?;
        ids.sort_unstable();
        ids.truncate(MOST_PAIRS + 1);
        let mut sightings = review::seen(view.connection, &ids)?.into_iter();
        let Some(first) = sightings.next().filter(|_| ids.len() > 1) else { return Ok(None) };
        let mut others = Vec::new();
        for other in sightings {
            others.extend(PairEvidence::of(view, [first.id, other.id])?.map(|it| (other, it)));
        }
        Ok(Some(Self { links: view.links.clone(), first, others }))
    }
}
