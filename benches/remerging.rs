//! What the merge adds to a crawl: a new site's 50 sightings, and one changed title.
//!
//! Sites come in sets that list the same events, but for one title that each words its own way.

use std::time::{Duration, Instant};

use anyhow::Result;
use hedgerow::{
    event::Record,
    merge::Options,
    store::{Store, events::merge_changed, sightings, sites},
};
use jiff::{Timestamp, ToSpan, civil::date, tz::TimeZone};
use xxhash_rust::xxh3::xxh3_64;

const EVENTS_A_SITE: usize = 50;
const SITES_A_COMMIT: usize = 50;

fn word(seed: usize) -> String {
    xxh3_64(&seed.to_le_bytes())
        .to_le_bytes()
        .iter()
        .map(|byte| char::from(b'a' + byte % 26))
        .collect()
}

fn record(site: usize, programme: usize, number: usize, edit: &str) -> Result<Record> {
    let seed = (programme * EVENTS_A_SITE + number) * 4;
    let own = if number == 0 { word(usize::MAX - site) + edit } else { String::new() };
    let day =
        date(2031, 3, 1).checked_add(i64::try_from((programme + 3 * number) % 150)?.days())?;
    let title = format!("{} {} {} Concert {own}", word(seed), word(seed + 1), word(seed + 2));
    Ok(Record {
        source_id: Some(number.to_string()),
        place: Some(format!(
            "{} Hall, {programme} {} Road",
            word(programme << 32),
            word(programme << 33)
        )),
        url: Some(format!("https://site{site}.example/events/{seed}")),
        ..Record::new(title, format!("{day}T19:00:00+00:00").parse().map_err(anyhow::Error::msg)?)
    })
}

/// The median time of merging one site's first `events` records.
fn round(
    store: &mut Store,
    sites: usize,
    copies: usize,
    events: usize,
    edit: &str,
) -> Result<Duration> {
    let (options, now) = (Options::default(), Timestamp::UNIX_EPOCH);
    let mut times = Vec::new();
    for batch in Vec::from_iter(0..sites).chunks(SITES_A_COMMIT) {
        let listing = |&site: &usize| {
            (0..events).map(|n| record(site, site % (sites / copies), n, edit)).collect()
        };
        let listings: Vec<Vec<Record>> = batch.iter().map(listing).collect::<Result<_>>()?;
        store.write(|transaction| {
            for (site, records) in batch.iter().map(usize::to_string).zip(&listings) {
                sites::note_import(transaction, &site, &TimeZone::UTC, now)?;
                let mut changed = Vec::new();
                for record in records {
                    changed.extend(sightings::upsert(transaction, &site, record, now)?);
                }
                let began = Instant::now();
                merge_changed(transaction, &changed, &options, now)?;
                times.push(began.elapsed());
            }
            Ok(())
        })?;
    }
    times.sort_unstable();
    Ok(times[times.len() / 2])
}

fn main() -> Result<()> {
    println!("sites  sites an event  new site  one title");
    for (sites, copies) in [(1000, 1), (1000, 4), (1000, 20), (10_000, 4)] {
        let folder = tempfile::tempdir()?;
        let mut store = Store::open(&folder.path().join("events.db"))?;
        let first = round(&mut store, sites, copies, EVENTS_A_SITE, "")?;
        let edited = round(&mut store, sites, copies, 1, " (encore)")?;
        println!("{sites:5}  {copies:14}  {first:8.2?}  {edited:9.0?}");
    }
    Ok(())
}
