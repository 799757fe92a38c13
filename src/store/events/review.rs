//! Shows the operator what the merge did, and why.

use jiff::civil::Date;
use rusqlite::{Connection, Result, Row};
use rustc_hash::FxHashMap;
use serde::Serialize;

pub use super::sighting::ids_in as sightings_of;
use super::{edits, ids, index::MergeIndex, sighting};
use crate::{
    edit::Edit,
    event::Status,
    merge::{self, Account, Explanation, Options},
    when::Moment,
};

/// A sighting, as far as it takes to recognise it.
#[derive(Clone, Debug, Serialize)]
pub struct SightingBrief {
    pub id: i64,
    pub event_id: Option<i64>,
    pub site: String,
    pub source_id: Option<String>,
    pub title: String,
    pub starts_at: Moment,
    pub place: Option<String>,
    pub url: Option<String>,
    pub status: Status,
    /// The operator's decisions: `merged`, `split`, `hidden`, `edited`.
    pub decided: Vec<&'static str>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub edits: Vec<Edit>,
}

pub fn seen(connection: &Connection, ids: &[i64]) -> Result<Vec<SightingBrief>> {
    let loaded = ids.iter().filter_map(|&id| sighting::load(connection, id).transpose());
    let summarise = |(sighting, event_id): (merge::Sighting, _)| {
        let merge::Sighting { id, site, record, decisions, .. } = sighting;
        let edits = edits::of_sightings(connection, &[id])?;
        let decided = [
            decisions.together.map(|_| "merged"),
            decisions.apart.first().map(|_| "split"),
            decisions.hidden.then_some("hidden"),
            edits.first().map(|_| "edited"),
        ];
        Ok(SightingBrief {
            id,
            event_id,
            site,
            source_id: record.source_id,
            title: record.title,
            starts_at: record.starts_at,
            place: record.place,
            url: record.url,
            status: record.status,
            decided: decided.into_iter().flatten().collect(),
            edits,
        })
    };
    loaded.map(|loaded| loaded.and_then(summarise)).collect()
}

/// The sighting that the operator names by its id, or as `site:source_id`.
pub fn find_sighting(connection: &Connection, name: &str) -> Result<Option<i64>> {
    if let Ok(id) = name.parse::<i64>() {
        return Ok(ids(connection, "SELECT id FROM sightings WHERE id = ?", [id])?.pop());
    }
    let sql = "SELECT id FROM sightings WHERE site = ? AND source_id = ? ORDER BY id";
    Ok(ids(connection, sql, name.split_once(':').unwrap_or_default())?.pop())
}

/// Why two sightings are, or are not, in one event.
pub fn explain(
    connection: &Connection,
    pair: &[i64],
    options: &Options,
) -> Result<Option<Explanation>> {
    let mut index = MergeIndex::new(connection, options);
    let mut sides = Vec::new();
    for &id in pair {
        let sql = "SELECT DISTINCT account_id FROM sightings JOIN merge_members ON sighting_id = id
            WHERE event_id = (SELECT event_id FROM sightings WHERE id = ?1)";
        let own =
            ids(connection, "SELECT account_id FROM merge_members WHERE sighting_id = ?", [id])?;
        let accounts = [own, ids(connection, sql, [id])?].concat();
        accounts.iter().try_for_each(|&account| index.load(account))?;
        sides.push(accounts);
    }
    let [these, those] = &sides[..] else { return Ok(None) };
    let is_one_event = these.first().is_some_and(|account| those.contains(account));
    let [these, those] = [these, those].map(|side| -> Vec<&Account> {
        side.iter().filter_map(|&account| index.account(account)).collect()
    });
    Ok(merge::explain(&these, &those, is_one_event))
}

/// Two sightings whose score is near the line.
#[derive(Debug, Serialize)]
pub struct DoubtfulPair {
    pub score: f32,
    pub merged: bool,
    pub sightings: Vec<SightingBrief>,
}

/// The doubtful pairs from a day on, day by day, but for those that the operator has decided.
pub fn doubts(
    connection: &Connection,
    from: Option<Date>,
    options: &Options,
) -> Result<Vec<DoubtfulPair>> {
    let mut doubts = Vec::new();
    let accounts = ids(connection, "SELECT id FROM merge_accounts ORDER BY id", [])?;
    for day in accounts.chunk_by(|&a, &b| Account::are_of_one_day(a, b)) {
        let mut index = MergeIndex::new(connection, options);
        let mut events = FxHashMap::default();
        for &id in day {
            index.load(id)?;
            let starts_at = index.account(id).map(|account| account.sighting.record.starts_at);
            if starts_at.is_some_and(|start| Some(start.date()) < from) {
                break;
            }
            events
                .extend(index.row(id)?.members.first().and_then(|first| Some((id, first.event?))));
        }
        let with_event = |id: &i64| Some((index.account(*id)?, *events.get(id)?));
        let accounts: Vec<_> = day.iter().filter_map(with_event).collect();
        for (score, merged, pair) in merge::doubts(&accounts) {
            doubts.push(DoubtfulPair { score, merged, sightings: seen(connection, &pair)? });
        }
    }
    Ok(doubts)
}

#[derive(Debug, Serialize)]
pub struct LoggedChange {
    pub event_id: i64,
    pub changed_at: String,
    pub field: String,
    pub old_value: Option<String>,
    pub new_value: Option<String>,
}

impl LoggedChange {
    pub(super) fn from_row(row: &Row) -> Result<Self> {
        let (event_id, changed_at, field, old_value, new_value) = row.try_into()?;
        Ok(Self { event_id, changed_at, field, old_value, new_value })
    }
}

/// An event's changes, oldest first, with those of the events that were merged into it.
pub fn history(connection: &Connection, event: i64) -> Result<Vec<LoggedChange>> {
    let sql = "SELECT event_id, changed_at, field, old_value, new_value FROM event_changes
        WHERE event_id IN (SELECT ?1 UNION SELECT id FROM event_redirects WHERE event_id = ?1)
        ORDER BY id";
    connection.prepare(sql)?.query_map([event], LoggedChange::from_row)?.collect()
}

/// How many sightings and events there are.
pub fn totals(connection: &Connection) -> Result<(i64, i64)> {
    let sql = "SELECT (SELECT count(*) FROM merge_members), (SELECT count(*) FROM events)";
    connection.query_row(sql, [], |row| row.try_into())
}
