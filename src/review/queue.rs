//! Everything that needs a person, the worst first.

use anyhow::Result;
use askama::Template;

use super::{
    reply::{Button, Buttons, ReviewReply},
    sites,
    visit::ReviewVisit,
};
use crate::{
    config,
    edit::Edit,
    publish::web::operator::{Links, PairEvidence, Trouble, View, phrases::when},
    store::{
        events::{
            edits,
            review::{self, DoubtfulPair, SightingBrief},
        },
        query::{self, Event},
    },
};

/// Of each of the three kinds. The rest follow when these are done.
const MOST_SHOWN: usize = 50;

#[derive(Template)]
#[template(path = "review/templates/queue.html")]
struct QueuePage<'a> {
    links: &'a Links,
    total: usize,
    unshown: usize,
    has_sites: bool,
    /// They have one cause, so they are not items of their own.
    overdue: usize,
    sites: Vec<(Trouble, Buttons)>,
    pairs: Vec<PairItem>,
    edits: Vec<Overtaken>,
}

struct PairItem {
    is_merged: bool,
    sightings: Vec<SightingBrief>,
    evidence: Option<PairEvidence>,
    buttons: Buttons,
}

struct Overtaken {
    event: Event,
    edit: Edit,
    buttons: Buttons,
}

pub(super) fn page(visit: &ReviewVisit) -> Result<ReviewReply> {
    let (view, today) = (&visit.view(), visit.today()?);
    // One moment of the database, since the daemon may be writing.
    let _reading = view.connection.unchecked_transaction()?;
    let standings = view.standings()?;
    let mut troubles = Vec::new();
    for standing in &standings {
        troubles.extend(Trouble::of(view, standing)?);
    }
    troubles.sort_by_key(|trouble| trouble.kind);
    let doubts = review::doubts(view.connection, Some(today), &visit.settings.merge)?;
    let mut edits = Vec::new();
    for event in edits::overtaken_events(view.connection, today)? {
        edits.extend(overtaken(view, event)?);
    }

    let counts = [troubles.len(), doubts.len(), edits.len()];
    let files = view.files();
    let sites = troubles.into_iter().take(MOST_SHOWN).map(|trouble| {
        let file = files.iter().find(|file| config::site_name(file) == trouble.site);
        let buttons = sites::buttons(&view.links, &trouble.site, Some(&trouble));
        Ok((trouble.explained(view, file)?, buttons))
    });
    let pairs = doubts.into_iter().take(MOST_SHOWN).filter_map(|it| pair(view, it).transpose());
    edits.truncate(MOST_SHOWN);
    let queue = QueuePage {
        links: &view.links,
        total: counts.iter().sum(),
        unshown: counts.iter().map(|count| count.saturating_sub(MOST_SHOWN)).sum(),
        has_sites: !standings.is_empty(),
        overdue: standings.iter().filter(|standing| standing.health == "overdue").count(),
        sites: sites.collect::<Result<_>>()?,
        pairs: pairs.collect::<Result<_>>()?,
        edits,
    };
    visit.page("", "Queue", &queue)
}

fn pair(view: &View, doubt: DoubtfulPair) -> Result<Option<PairItem>> {
    let [first, second] = &doubt.sightings[..] else { return Ok(None) };
    let [a, b] = [first, second].map(|seen| seen.id.to_string());
    let answer = |same| view.links.with("pair", &[("a", &a), ("b", &b), ("same", same)]);
    Ok(Some(PairItem {
        is_merged: doubt.merged,
        evidence: PairEvidence::of(view, [first.id, second.id])?,
        buttons: Buttons(vec![
            Button::action("One event", 'y', answer("yes")),
            Button::action("Two events", 'n', answer("no")),
        ]),
        sightings: doubt.sightings,
    }))
}

fn overtaken(view: &View, id: i64) -> Result<Vec<Overtaken>> {
    let Some(event) = query::event(view.connection, id)? else { return Ok(Vec::new()) };
    let edits = edits::of_event(view.connection, id)?.into_iter().filter(|edit| edit.overtaken);
    let items = edits.map(|edit| {
        let field = edit.field.to_string();
        let action = |verb| view.links.with(&format!("events/{id}/{verb}"), &[("field", &field)]);
        let buttons = Buttons(vec![
            Button::action("The site is right", 'y', action("unedit")),
            Button::action("Use my edit again", 'n', action("reapply")),
        ]);
        Overtaken { event: event.clone(), edit, buttons }
    });
    Ok(items.collect())
}
