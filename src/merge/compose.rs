//! One event's row, each field from the best account of it.

use std::cmp::Reverse;

use rustc_hash::FxHashSet;

use super::{
    Account, CROWD,
    lexicon::WordKind,
    spelling::unescaped,
    tags::sort_tags,
    timing::{SLACK, StartGap},
};
use crate::event::{Link, Record, Status};

/// The merged record, and the zone of the site that gave its start.
pub fn compose<'a>(accounts: &[&'a Account]) -> Option<(Record, &'a str)> {
    // A withdrawn sighting counts only when no site still lists the event.
    let mut listed = accounts.to_vec();
    prefer(&mut listed, |account| record(account).status != Status::Withdrawn);
    prefer(&mut listed, |account| !is_replaced(account, accounts));
    let sites_agreeing = |agrees: &dyn Fn(&Record) -> bool| -> usize {
        let sample = listed.iter().take(CROWD);
        sample.filter(|other| agrees(record(other))).map(|other| other.sites.len()).sum()
    };

    // The start. These preferences outrank a site's priority.
    let mut timed = listed.clone();
    prefer(&mut timed, |account| {
        !listed.iter().take(CROWD).any(|run| account.timing.is_during(run.timing))
    });
    prefer(&mut timed, |account| account.timing.has_time());
    prefer(&mut timed, |account| !account.is_shifted.get());
    prefer(&mut timed, |account| account.is_retimed);
    prefer(&mut timed, |account| !gives_doors(account, accounts));
    let timely = best(&timed, |account| {
        let start = record(account).starts_at;
        // Prefer a bare date to a midnight, which usually stands for an unknown time.
        let hour = start.time().map_or(12, |time| time.hour());
        let agreeing = sites_agreeing(&|other| other.starts_at == start);
        Some((account.timing.has_time().then_some(agreeing), hour >= 7, Reverse(start.instant())))
    })?;
    let has_time = timely.timing.has_time();
    let starts_at = record(timely).starts_at;
    let ending = best(&listed, |account| {
        let Record { starts_at: start, ends_at, .. } = record(account);
        let end = ends_at.filter(|&end| starts_at.is_before(end))?;
        // Take the end from a site whose start is near the chosen one, since a wrong clock shifts
        // both. The last day of a run is taken from any site.
        let is_near = account.timing.has_time() == has_time
            && account.timing.minutes_after(timely.timing).abs() <= SLACK;
        let spans_days = account.timing.spans_days();
        (is_near || spans_days).then_some((spans_days, *start == starts_at, end.time().is_some()))
    });
    let titled = best(&listed, |account| {
        let title = &record(account).title;
        let is_shouted = !title.chars().any(char::is_lowercase);
        let is_prose = title.len() > 150;
        Some((
            !is_prose,
            account.title.list.len(),
            !is_shouted && !account.is_retimed,
            sites_agreeing(&|other| other.title == *title),
        ))
    })?;
    let longest = |field: fn(&Record) -> &Option<String>| {
        let account = best(&listed, |account| field(record(account)).as_ref().map(String::len))?;
        field(record(account)).clone()
    };
    let as_text = |text: String| unescaped(&text).into_owned();
    let mut tags: Vec<_> = listed.iter().flat_map(|account| record(account).tags.clone()).collect();
    tags.sort_unstable();
    sort_tags(&mut tags);
    // Sites are slow to announce a cancellation and seldom invent one, so one site's word stands.
    let status = [Status::Cancelled, Status::Postponed, Status::Scheduled]
        .into_iter()
        .find(|&status| listed.iter().any(|account| record(account).status == status));

    let merged = Record {
        ends_at: record(ending.unwrap_or(timely)).ends_at,
        place: longest(|record| &record.place).map(as_text),
        address: longest(|record| &record.address),
        coordinates: best(&listed, |account| record(account).coordinates.map(drop))
            .and_then(|account| record(account).coordinates),
        url: best(&listed, |account| account.link().map(str::len))
            .and_then(|account| record(account).url.clone()),
        description: longest(|record| &record.description).map(as_text),
        image: longest(|record| &record.image),
        price: longest(|record| &record.price),
        note: longest(|record| &record.note),
        links: links(&listed),
        status: status.unwrap_or(Status::Withdrawn),
        tags,
        ..Record::new(unescaped(&record(titled).title), starts_at)
    };
    Some((merged, &timely.sighting.zone))
}

/// Keeps the accounts that pass a test, unless none does.
fn prefer(accounts: &mut Vec<&Account>, passes: impl Fn(&Account) -> bool) {
    if accounts.len() > 1 && accounts.iter().any(|account| passes(account)) {
        accounts.retain(|account| passes(account));
    }
}

/// Whether its site called this record off and lists the event anew.
fn is_replaced(account: &Account, event: &[&Account]) -> bool {
    let replaces =
        |other: &&Account| record(other).status == Status::Scheduled && other.shares_site(account);
    record(account).status != Status::Scheduled && event.iter().any(replaces)
}

/// Whether its time is labelled as the doors, or its text says "doors" and gives a later start.
fn gives_doors(account: &Account, event: &[&Account]) -> bool {
    let is_show = |other: &&Account| {
        matches!(account.timing.gap(other.timing), StartGap::Slight | StartGap::Doors)
            && other.timing.minutes_after(account.timing) > 0
            && account.description().list.iter().any(|word| word.kind == WordKind::Doors)
            && account.states_start_of(other)
    };
    record(account).is_doors || event.iter().take(CROWD).any(is_show)
}

/// Every site's links, each address once.
fn links(accounts: &[&Account]) -> Vec<Link> {
    let mut linking: Vec<_> = accounts.iter().filter(|it| !record(it).links.is_empty()).collect();
    linking.sort_by_key(|account| (Reverse(account.sighting.priority), account.id));
    let mut seen = FxHashSet::default();
    let links = linking.into_iter().flat_map(|account| &record(account).links);
    links.filter(|link| seen.insert(&link.url)).cloned().collect()
}

fn record(account: &Account) -> &Record {
    &account.sighting.record
}

/// Among the accounts that have a field, the one of highest priority, then the most specific.
fn best<'a, Rank: Ord>(
    accounts: &[&'a Account],
    specificity: impl Fn(&'a Account) -> Option<Rank>,
) -> Option<&'a Account> {
    let ranked = accounts.iter().filter_map(|&account| {
        Some(((account.sighting.priority, specificity(account)?, account.id), account))
    });
    ranked.max_by(|a, b| a.0.cmp(&b.0)).map(|(_, account)| account)
}
