//! `add --from`.

use std::{
    collections::BTreeMap,
    fs,
    panic::AssertUnwindSafe,
    path::{Path, PathBuf},
    process::ExitCode,
    sync::Arc,
};

use anyhow::Context;
use futures_util::FutureExt;
use indicatif::{ProgressBar, ProgressStyle};
use rustc_hash::FxHashMap;
use serde::Serialize;
use tokio::sync::{Semaphore, mpsc};
use url::Url;

use crate::{
    adding::{Adder, FOUND_FROM, NewSite, Proposal, free_path, list, name_of, slug},
    cli::{
        Globals, Usage,
        output::Format,
        reading::preview::{self, say},
    },
    config::{self, Address, Settings, Site},
    fetch::redact,
};

const HOSTS_AT_ONCE: usize = 64;
const LONGEST_NAME: usize = 50;

/// In the order of the table, which ends with what needs attention.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "lowercase")]
enum AddResult {
    Added,
    Unsure,
    Empty,
    Failed,
}

const OUTCOMES: [&str; 4] = ["added", "unsure", "empty", "failed"];

#[derive(Clone, Serialize)]
struct AddedRow {
    result: AddResult,
    /// If it has a file.
    site: Option<String>,
    /// As the list gave it, less any secret.
    url: String,
    events: Option<usize>,
    note: String,
}

/// `defaults` holds the command's options, for what the list leaves out.
pub(super) fn run(
    list: &Path,
    mut defaults: NewSite,
    adder: Adder,
    allow_empty: bool,
    format: Format,
    globals: &Globals,
) -> anyhow::Result<ExitCode> {
    let runtime = tokio::runtime::Builder::new_multi_thread().enable_all().build()?;
    let encoding =
        defaults.encoding.take().map(|label| label.parse()).transpose().map_err(Usage)?;
    let entries = (runtime.block_on(list::read(list, encoding, &defaults)))
        .map_err(|why| Usage(format!("{}: {why}", list.display())))?;
    let mut folder = Folder::read(&globals.sites, &adder.settings, allow_empty);
    // Drawn only on a terminal.
    let bar = ProgressBar::new(entries.len() as u64)
        .with_style(ProgressStyle::with_template("{wide_bar} {pos}/{len} sites")?);

    let mut rows = BTreeMap::new();
    let mut by_host = FxHashMap::<_, Vec<_>>::default();
    for (index, entry) in entries.into_iter().enumerate() {
        match entry.site {
            Err(why) => _ = rows.insert(index, AddedRow::failed(&entry.address, why)),
            Ok(new) => match folder.having(&new.url) {
                Some(row) => _ = rows.insert(index, row),
                None => by_host.entry(host_of(&new.url)).or_default().push((index, new)),
            },
        }
    }
    bar.set_position(rows.len() as u64);

    // A host's sites are tried one after another. Each file is written as soon as its site is done,
    // so an interrupted run loses next to nothing.
    let (sender, mut finished) = mpsc::channel(HOSTS_AT_ONCE);
    let (adder, turns) = (Arc::new(adder), Arc::new(Semaphore::new(HOSTS_AT_ONCE)));
    for sites in by_host.into_values() {
        let (adder, turns, sender) = (Arc::clone(&adder), Arc::clone(&turns), sender.clone());
        runtime.spawn(async move {
            let _turn = turns.acquire().await;
            for (index, new) in sites {
                let given = new.url.clone();
                let proposal = AssertUnwindSafe(adder.propose(new, &|_| ())).catch_unwind().await;
                let proposal = proposal.ok().context("a fault in hedgerow; please report it");
                let _ = sender.send((index, given, proposal.flatten())).await;
            }
        });
    }
    drop(sender);
    while let Some((index, given, proposal)) = finished.blocking_recv() {
        let row = proposal.and_then(|proposal| folder.add(&given, proposal));
        rows.insert(
            index,
            row.unwrap_or_else(|error| AddedRow::failed(&given, format!("{error:#}"))),
        );
        bar.inc(1);
    }
    bar.finish_and_clear();
    report(rows.into_values().collect(), format)
}

fn host_of(url: &str) -> Option<(String, Option<u16>)> {
    let url = Url::parse(url).ok()?;
    Some((url.host_str()?.to_owned(), url.port()))
}

fn report(mut rows: Vec<AddedRow>, format: Format) -> anyhow::Result<ExitCode> {
    rows.sort_by_key(|row| row.result);
    format.print(&rows, ["RESULT", "SITE", "EVENTS", "URL", "NOTE"], |row| {
        let (result, events) = (OUTCOMES[row.result as usize], row.events.map(|it| it.to_string()));
        let site = row.site.clone().unwrap_or_default();
        [result.to_owned(), site, events.unwrap_or_default(), row.url.clone(), row.note.clone()]
    })?;
    let count = |outcome: usize| rows.iter().filter(|row| row.result as usize == outcome).count();
    let counts = OUTCOMES.iter().enumerate().map(|(it, name)| format!("{} {name}", count(it)));
    let next = if rows.iter().any(|row| row.site.is_some()) { " Next: hedgerow crawl" } else { "" };
    say(format!("{}.{next}", counts.collect::<Vec<_>>().join(", ")));
    Ok(ExitCode::from(u8::from(rows.iter().any(|row| row.result != AddResult::Added))))
}

impl AddedRow {
    fn new(result: AddResult, url: &str, note: String) -> Self {
        let url = Url::parse(url).map_or_else(|_| url.to_owned(), |url| redact(&url));
        Self { result, site: None, url, events: None, note }
    }

    fn failed(url: &str, why: String) -> Self {
        let row = Self::new(AddResult::Failed, url, String::new());
        Self { note: why.trim_start_matches(&format!("{}: ", row.url)).to_owned(), ..row }
    }
}

/// The folder of sites, and the addresses that are in it.
struct Folder {
    path: PathBuf,
    settings: Settings,
    allow_empty: bool,
    /// The name of each address's site, and why that site is unsure, if it is.
    names: FxHashMap<Url, (String, Option<String>)>,
}

impl Folder {
    fn read(path: &Path, settings: &Settings, allow_empty: bool) -> Self {
        let mut names = FxHashMap::default();
        for file in config::site_paths(path).unwrap_or_default() {
            let urls = Site::load(&file, settings).map(|site| site.urls).unwrap_or_default();
            let text = fs::read_to_string(&file).unwrap_or_default();
            let homes = text.lines().filter_map(|line| line.strip_prefix(FOUND_FROM)?.parse().ok());
            let urls = urls.iter().map(|address| address.url().clone()).chain(homes);
            let unsure = text.lines().find_map(|line| line.strip_prefix(NewSite::UNSURE));
            names.extend(
                urls.map(|url| (url, (config::site_name(&file), unsure.map(String::from)))),
            );
        }
        Self { path: path.to_owned(), settings: settings.clone(), allow_empty, names }
    }

    fn having(&self, url: &str) -> Option<AddedRow> {
        let (name, unsure) = self.names.get(&url.parse().ok()?)?;
        let (result, note) = match unsure {
            Some(reason) => (AddResult::Unsure, format!("it already has a file; {reason}")),
            None => (AddResult::Added, "it already has a file".into()),
        };
        Some(AddedRow { site: Some(name.clone()), ..AddedRow::new(result, url, note) })
    }

    fn add(
        &mut self,
        given: &str,
        Proposal { mut new, site, trial, .. }: Proposal,
    ) -> anyhow::Result<AddedRow> {
        if let Some(known) = self.having(&new.url) {
            return Ok(AddedRow {
                site: known.site,
                ..AddedRow::new(known.result, given, known.note)
            });
        }
        let reading = &trial.reading;
        let moved =
            new.found_from.as_ref().map(|_| format!("the listing is {}", redact(site.url())));
        let (result, note) = match &reading.unsure {
            _ if reading.records.is_empty() => {
                (AddResult::Empty, Some(preview::remedy(reading, &site, "--render", "--example")))
            }
            Some(reason) => (AddResult::Unsure, Some(reason.clone())),
            None => (AddResult::Added, None),
        };
        let note = moved.into_iter().chain(note).collect::<Vec<_>>().join("; ");
        let mut row =
            AddedRow { events: Some(reading.records.len()), ..AddedRow::new(result, given, note) };
        if result != AddResult::Empty || self.allow_empty {
            let address = Address::parse(given, Path::new("")).map_err(anyhow::Error::msg)?;
            let named =
                new.display_name.as_deref().map(|name| slug(&name.replace(['\'', '’'], "")));
            let name = named.filter(|it| !it.is_empty()).unwrap_or_else(|| name_of(address.url()));
            let name: String = name.chars().take(LONGEST_NAME).collect();
            let path = free_path(Some(&name), &site.urls[0], &self.path, &self.settings)?;
            new.unsure = reading.unsure.clone().filter(|_| result == AddResult::Unsure);
            new.create(&path)?;
            let name = config::site_name(&path);
            self.names.insert(site.url().clone(), (name.clone(), new.unsure));
            row.site = Some(name);
        }
        Ok(row)
    }
}
