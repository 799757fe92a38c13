//! schema.org events, in JSON-LD and microdata.

mod event;
mod graph;
mod microdata;
mod schedule;

use jiff::{civil::Time, tz::Offset};
use rustc_hash::FxHashSet;
use serde_json::Value;

use self::graph::{Graph, is_event_type};
use super::{
    draft::{Draft, Drafts},
    embedded,
    limits::{self, JSON_MARKS},
    records,
    times::Written,
};
use crate::{
    mapping::{Slot, one_or_many},
    page::Page,
    source::{Context, Reading},
};

/// A season, its shows, and their performances.
const DEEPEST_PART: usize = 4;

/// What the page's markup says, whether or not the page shows it. Past a feed's limits, nothing.
pub(crate) fn read(page: &Page, context: Context<'_>) -> Reading {
    read_within_limits(page, context).unwrap_or_default()
}

fn read_within_limits(page: &Page, context: Context<'_>) -> Result<Reading, String> {
    let documents = documents(page)?;
    let graph = Graph::of(&documents);
    let mut reader = MarkupReader {
        graph: &graph,
        context,
        read: FxHashSet::default(),
        drafts: Drafts::default(),
    };
    // The outermost come first, so that their parts inherit from them.
    let (wholes, others): (Vec<_>, Vec<_>) =
        graph.events().partition(|event| event.get("subEvent").is_some());
    for event in wholes.into_iter().chain(others) {
        let whole = graph.first(event, "superEvent").map(|whole| event::draft(whole, &graph));
        reader.add(event, &whole.unwrap_or_default(), 0)?;
    }
    let mut drafts = reader.drafts.list;
    if drafts.is_empty() {
        return Ok(Reading::default());
    }
    drop_placeholder_times(&mut drafts);
    let mut reading = Reading::default();
    records::add(drafts, context, &mut reading)?;
    let mut seen = FxHashSet::default();
    reading.records.retain(|record| {
        seen.insert((record.title.clone(), record.starts_at, record.place.clone()))
    });
    Ok(reading)
}

fn documents(page: &Page) -> Result<Vec<Value>, String> {
    let is_dated =
        |script: &String| script.contains("startDate") || script.contains("eventSchedule");
    // An event may name a place that another script describes.
    let has_events = page.data_scripts.iter().any(is_dated);
    let scripts = page.data_scripts.iter().filter(|script| has_events && script.contains("\"@"));
    limits::check(
        scripts.clone().map(|script| limits::parts(script, JSON_MARKS)).sum(),
        limits::MOST_PARTS,
    )?;
    // Producers leave raw line breaks in their strings, and wrap the whole in comments.
    let parse = |script: &String| embedded::literals(&script.replace(['\n', '\r', '\t'], " "));
    Ok(scripts.flat_map(parse).chain(microdata::items(&page.hedge, is_event_type)).collect())
}

struct MarkupReader<'a> {
    graph: &'a Graph<'a>,
    context: Context<'a>,
    /// By address, since one event can be reached by several references.
    read: FxHashSet<*const Value>,
    drafts: Drafts,
}

impl<'a> MarkupReader<'a> {
    /// A series or a festival is listed as its parts, which take from it what they do not say.
    fn add(&mut self, event: &'a Value, whole: &Draft, depth: usize) -> Result<(), String> {
        if depth > DEEPEST_PART || !self.read.insert(event) {
            return Ok(());
        }
        let mut draft = event::draft(event, self.graph);
        draft.inherit(whole, |slot| {
            !Slot::TIMES.contains(&slot) && ![Slot::Duration, Slot::Doors].contains(&slot)
        });
        let before = self.drafts.list.len();
        let parts =
            one_or_many(&event["subEvent"]).len() + one_or_many(&event["eventSchedule"]).len();
        let shared = draft.shortened_for(parts);
        for part in self.graph.all(event, "subEvent") {
            self.add(part, &shared, depth + 1)?;
        }
        for schedule in self.graph.all(event, "eventSchedule") {
            schedule::draft(schedule, &shared, self.context.now.date())
                .map_or(Ok(()), |own| self.drafts.push(own))?;
        }
        match self.drafts.list.len() == before && draft.has_start() && !self.graph.is_whole(event) {
            true => self.drafts.push(draft),
            false => Ok(()),
        }
    }
}

/// Where every event starts at noon UTC, the producer knew only the days.
fn drop_placeholder_times(drafts: &mut [Draft]) {
    let written = |draft: &Draft, slot| draft.get(slot).and_then(Written::parse);
    let is_at_noon = |draft: &Draft| match written(draft, Slot::StartsAt) {
        Some(Written::Exact(local, Offset::UTC)) => local.time() == Time::constant(12, 0, 0, 0),
        _ => false,
    };
    if drafts.len() < 2 || !drafts.iter().all(is_at_noon) {
        return;
    }
    for draft in drafts {
        let start = written(draft, Slot::StartsAt).map(Written::date);
        let end = written(draft, Slot::EndsAt).map(Written::date).filter(|end| Some(*end) != start);
        for (slot, day) in [(Slot::StartsAt, start), (Slot::EndsAt, end)] {
            draft.set(slot, &day.map(|day| day.to_string()).unwrap_or_default());
        }
    }
}
