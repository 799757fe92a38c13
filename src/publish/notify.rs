//! Posts each new or changed event to the webhooks of `[[notify]]`, whichever process stored it.

use std::{sync::Arc, time::Duration};

use rusqlite::Connection;
use serde_json::{Value, json};
use tokio::{sync::watch, time::timeout};
use xxhash_rust::xxh3::xxh3_64;

use super::{
    links,
    words::{Locale, fill},
};
use crate::{
    config::{Notify, Settings, Web},
    crawl::{Clock, message_body},
    fetch::Fetcher,
    store::{
        self, Writer,
        events::{
            notices::{self, HighWater},
            review::LoggedChange,
        },
        query::{Event, EventSearch, summary},
    },
};

/// The pause between rounds, which doubles while a webhook fails.
const PAUSE: [Duration; 2] = [Duration::from_secs(1), Duration::from_secs(300)];
/// Events in memory at once.
const CHUNK: usize = 1000;

/// Runs until it is dropped.
pub async fn run(writer: Writer, mut current: watch::Receiver<Arc<Settings>>, clock: Clock) {
    loop {
        let settings = current.borrow_and_update().clone();
        let (fetcher, mut pause) = (Fetcher::new(&settings.fetch), PAUSE[0]);
        let edited = loop {
            // A database that cannot be written is reported by the schedule.
            let is_done = send(&writer, &fetcher, &settings, clock).await.unwrap_or(false);
            pause = if is_done { PAUSE[0] } else { PAUSE[1].min(2 * pause) };
            let wait = if settings.daemon.notify.is_empty() { Duration::MAX } else { pause };
            if let Ok(edited) = timeout(wait, current.changed()).await {
                break edited;
            }
        };
        if edited.is_err() {
            return;
        }
    }
}

/// Posts all that has happened since the last call, and says whether it all got through. The first
/// call for a webhook only notes the present.
pub async fn send(
    writer: &Writer,
    fetcher: &Fetcher,
    settings: &Arc<Settings>,
    clock: Clock,
) -> Result<bool, store::Error> {
    let shared = Arc::clone(settings);
    writer.write(move |batch| collect(batch, &shared, clock)).await?;
    let mut is_done = true;
    for (number, notify) in (1..).zip(&settings.daemon.notify) {
        let target = target(notify);
        while let Some((id, body)) =
            writer.write(move |batch| notices::claim(batch, target)).await?
        {
            let posted = fetcher.post_json(notify.webhook.address(), &body).await;
            let is_sent = posted.is_ok();
            writer.write(move |batch| notices::release(batch, id, is_sent)).await?;
            if let Err(error) = posted {
                tracing::warn!(number, %error, "a [[notify]] failed, and will be tried again");
                is_done = false;
                break;
            }
        }
    }
    Ok(is_done)
}

/// What a `[[notify]]` is stored under: a hash, since its address is a secret.
fn target(notify: &Notify) -> i64 {
    let described = json!([notify.webhook.address(), notify.filter.parameters()]);
    xxh3_64(described.to_string().as_bytes()).cast_signed()
}

fn collect(connection: &Connection, settings: &Settings, clock: Clock) -> rusqlite::Result<()> {
    let all = &settings.daemon.notify;
    notices::keep_only(connection, &all.iter().map(target).collect::<Vec<_>>())?;
    for notify in all {
        if let Some(mark) = notices::advance(connection, target(notify))? {
            queue(connection, notify, mark, &settings.web, clock)?;
        }
    }
    Ok(())
}

fn queue(
    connection: &Connection,
    notify: &Notify,
    mark: HighWater,
    web: &Web,
    clock: Clock,
) -> rusqlite::Result<()> {
    let mut changes = notices::changes(connection, mark)?;
    changes.retain(is_news);
    let mut ids: Vec<_> = changes.iter().map(|change| change.event_id).collect();
    ids.dedup();
    ids.extend(notices::new_events(connection, mark)?);
    if ids.is_empty() {
        return Ok(());
    }
    let (zones, target) = (summary::zones(connection)?, target(notify));
    let search = EventSearch::new(connection, &notify.filter, &zones, |zone| clock.now_in(zone))?;
    for ids in ids.chunks(CHUNK) {
        for event in search.among(ids)? {
            let own = &changes[changes.partition_point(|it| it.event_id < event.id)..];
            let own = &own[..own.partition_point(|it| it.event_id == event.id)];
            notices::add(connection, target, &body(&event, own, web))?;
        }
    }
    notices::shorten(connection, target)
}

/// A detail page fills in fields some crawls after its event came, and that is no news.
fn is_news(change: &LoggedChange) -> bool {
    match change.field.as_str() {
        "title" | "starts_at" | "status" | "note" | "links" => true,
        "ends_at" | "place" | "price" | "description" => change.old_value.is_some(),
        _ => false,
    }
}

fn body(event: &Event, changes: &[LoggedChange], web: &Web) -> Value {
    let words = Locale::for_events([event], web);
    let (state, phrase) = if changes.is_empty() {
        ("new", words.new_event)
    } else {
        ("changed", words.changed_event)
    };
    let title = fill(phrase, words.headline(event));
    let fields = words.fields.iter().filter(|(name, _)| changes.iter().any(|it| it.field == *name));
    let fields = fields.map(|(_, label)| *label).collect::<Vec<_>>().join(words.comma);
    let lines = [
        Some(if fields.is_empty() { title.clone() } else { format!("{title} ({fields})") }),
        Some(words.full_time(event)),
        event.whereabouts().map(String::from),
        event.note.clone(),
        links::for_reader(event, web).map(String::from),
    ];
    let mut body =
        message_body(&title, &lines.into_iter().flatten().collect::<Vec<_>>().join("\n"));
    (body["state"], body["changes"], body["event"]) = (json!(state), json!(changes), json!(event));
    body
}
