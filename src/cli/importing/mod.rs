//! `import`: stores a file's records as sightings, and merges them as a crawl would.

mod cleaning;
mod line;

use std::{
    fs,
    io::{self, Write},
    path::Path,
    process::ExitCode,
};

use anyhow::{Context, Result, bail};
use jiff::{Timestamp, civil::Date, tz::TimeZone};
use rusqlite::Transaction;
use rustc_hash::{FxHashMap, FxHashSet};
use serde::de::IgnoredAny;
use xxhash_rust::xxh3::xxh3_128;

use self::line::{ImportLine, ImportZone, LineHeading, parse, text_or_number};
use crate::{
    cli::Globals,
    config,
    merge::{Decisions, Options, Sighting},
    store::{Store, events::Merger, sightings, sites},
};

/// Few enough that a running daemon waits only a second or two for each transaction.
const LINES_A_TRANSACTION: usize = 40_000;
const LINES_A_MERGE: usize = 2000;
const PROBLEMS_SHOWN: usize = 50;

#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Numbered<'a> {
    day: Option<Date>,
    number: usize,
    text: &'a str,
}

/// What is wrong with a line, by its number.
type Problems = Vec<(usize, String)>;

/// What a line's site was before the import.
#[derive(Clone, Copy, PartialEq, Eq)]
enum SiteOrigin {
    New,
    Imported,
    /// Its next crawl would withdraw whatever its page lacks.
    Crawled,
}

struct Import {
    zone: ImportZone,
    /// The names of the sites that have files.
    filed: FxHashSet<String>,
    sites: FxHashMap<String, SiteOrigin>,
    now: Timestamp,
    changed: usize,
    unchanged: usize,
    errors: Problems,
    warnings: Problems,
}

pub(super) fn run(globals: &Globals, file: &Path, timezone: Option<TimeZone>) -> Result<ExitCode> {
    let settings = globals.settings()?;
    let bytes = fs::read(file).with_context(|| format!("cannot read {}", file.display()))?;
    let (text, _, is_garbled) = encoding_rs::UTF_8.decode(&bytes);
    if text.trim_start().starts_with('[') && serde_json::from_str::<IgnoredAny>(&text).is_ok() {
        let help = "write one object on each line, as `jq -c '.[]'` does";
        bail!("{} is a JSON array; {help}", file.display());
    }
    let is_chosen = timezone.is_some();
    let zone = timezone.unwrap_or_else(|| settings.default_zone().clone());
    let files = config::site_paths(&globals.sites).unwrap_or_default();
    let mut import = Import {
        now: globals.now_in(&zone).timestamp(),
        zone: ImportZone { zone, is_chosen },
        filed: files.iter().map(|file| config::site_name(file)).collect(),
        sites: FxHashMap::default(),
        changed: 0,
        unchanged: 0,
        errors: Vec::new(),
        warnings: Vec::new(),
    };
    let lines = import.in_order_of_days(&text, is_garbled);
    let mut store = Store::open(&globals.db)?;
    store.expect_bulk()?;
    for lines in lines.chunks(LINES_A_TRANSACTION) {
        store.write(|transaction| import.store(transaction, lines, &settings.merge))?;
    }

    let Import { changed, unchanged, errors, warnings, .. } = import;
    let refused = errors.len();
    report("warning", file, warnings);
    report("error", file, errors);
    writeln!(io::stdout(), "{changed} new or changed, {unchanged} unchanged, {refused} refused")?;
    Ok(ExitCode::from(u8::from(refused > 0)))
}

impl Import {
    /// Events merge within a day, so in this order each part of the database is visited once.
    fn in_order_of_days<'a>(&mut self, text: &'a str, is_garbled: bool) -> Vec<Numbered<'a>> {
        let mut lines: Vec<Numbered> = Vec::new();
        let mut by_source = FxHashMap::default();
        let line_end = if text.contains('\n') { '\n' } else { '\r' };
        for (number, text) in
            (1..).zip(text.split(line_end).map(str::trim)).filter(|(_, text)| !text.is_empty())
        {
            let heading = if is_garbled && text.contains(char::REPLACEMENT_CHARACTER) {
                Err("this is not UTF-8; save the file in that encoding".to_owned())
            } else {
                parse::<LineHeading>(text)
            };
            let heading = match heading {
                Ok(heading) => heading,
                Err(problem) => {
                    self.errors.push((number, problem));
                    continue;
                }
            };
            let line = Numbered { day: heading.day(), number, text };
            let source =
                heading.site.zip(text_or_number("source_id", heading.source_id).ok().flatten());
            let key = source.map(|(site, id)| xxh3_128([site.trim(), &id].join("\0").as_bytes()));
            let at = key.map_or(lines.len(), |key| *by_source.entry(key).or_insert(lines.len()));
            match lines.get_mut(at) {
                None => lines.push(line),
                Some(earlier) => {
                    match parse::<ImportLine>(text).and_then(|line| line.record(&self.zone)) {
                        Err(problem) => self.errors.push((number, problem)),
                        Ok(_) => {
                            let warning = format!(
                                "line {number} has the same site and source_id, and replaces it"
                            );
                            self.warnings.push((std::mem::replace(earlier, line).number, warning));
                        }
                    }
                }
            }
        }
        lines.sort_unstable();
        lines
    }

    fn store(
        &mut self,
        transaction: &Transaction,
        lines: &[Numbered],
        options: &Options,
    ) -> rusqlite::Result<()> {
        let mut merger = Merger::new(transaction, options, self.now)?;
        for lines in lines.chunks(LINES_A_MERGE) {
            let mut changed = Vec::new();
            for &Numbered { number, text, .. } in lines {
                let (site, mut record) =
                    match parse::<ImportLine>(text).and_then(|line| line.record(&self.zone)) {
                        Ok(read) => read,
                        Err(problem) => {
                            self.errors.push((number, problem));
                            continue;
                        }
                    };
                if record.ends_at.take_if(|end| end.is_before(record.starts_at)).is_some() {
                    self.warnings
                        .push((number, "`ends_at` is before the start, and is left out".into()));
                }
                if self.site(transaction, &site)? == SiteOrigin::Crawled {
                    let problem = format!("{site:?} is a crawled site; give `site` another name");
                    self.errors.push((number, problem));
                    continue;
                }
                match sightings::upsert(transaction, &site, &record, self.now)? {
                    Some(id) => changed.push(Sighting {
                        id,
                        site,
                        priority: 0,
                        zone: sites::zone_name(&self.zone.zone).to_owned(),
                        record,
                        decisions: Decisions::default(),
                    }),
                    None => self.unchanged += 1,
                }
            }
            self.changed += changed.len();
            merger.merge_at_hand(changed)?;
        }
        let mut new = self.sites.iter().filter(|(_, site)| **site == SiteOrigin::New);
        new.try_for_each(|(name, _)| sightings::end_first_crawl(transaction, name))?;
        merger.finish()
    }

    /// Notes the import in the site's row, the first time that it is asked for.
    fn site(&mut self, transaction: &Transaction, name: &str) -> rusqlite::Result<SiteOrigin> {
        if let Some(&site) = self.sites.get(name) {
            return Ok(site);
        }
        let site = match sites::load(transaction, name)? {
            _ if self.filed.contains(name) => SiteOrigin::Crawled,
            Some(state) if state.last.is_some() => SiteOrigin::Crawled,
            Some(_) => SiteOrigin::Imported,
            None => SiteOrigin::New,
        };
        if site != SiteOrigin::Crawled {
            sites::note_import(transaction, name, &self.zone.zone, self.now)?;
        }
        self.sites.insert(name.to_owned(), site);
        Ok(site)
    }
}

fn report(level: &str, file: &Path, mut problems: Problems) {
    problems.sort();
    for (number, problem) in problems.iter().take(PROBLEMS_SHOWN) {
        let problem = crate::cli::output::printable(problem.clone());
        eprintln!("{level}: {}, line {number}: {problem}", file.display());
    }
    if let more @ 1.. = problems.len().saturating_sub(PROBLEMS_SHOWN) {
        eprintln!("{level}: {}: and {more} more lines", file.display());
    }
}
