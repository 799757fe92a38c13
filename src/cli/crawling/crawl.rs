//! `crawl` and `accept`.

use std::{path::PathBuf, process::ExitCode, sync::Arc, time::Duration};

use indicatif::{ProgressBar, ProgressStyle};

use super::stored_site;
use crate::{
    cli::{Globals, Usage, output::Format},
    config::{self, Site},
    crawl::{Crawler, Crawls, Outcome, Progress},
    drift::Ground,
    fetch::Fetcher,
    publish::notify,
    store::Store,
};

/// While a core is free, more sites are started this often.
const STEP_PAUSE: Duration = Duration::from_millis(200);

#[derive(clap::Args)]
pub(in crate::cli) struct Crawl {
    /// The sites' names [default: all]
    #[arg(value_name = "SITE")]
    names: Vec<String>,
    /// How to print the result
    #[arg(long, value_enum, default_value_t)]
    format: Format,
}

impl Crawl {
    pub(super) fn run(mut self, globals: &Globals) -> anyhow::Result<ExitCode> {
        self.names.sort_unstable();
        self.names.dedup();
        let paths = match &self.names[..] {
            [] => config::site_paths(&globals.sites)?,
            names => names.iter().map(|name| file_of(name, globals)).collect::<Result<_, _>>()?,
        };
        if paths.is_empty() {
            let folder = globals.sites.display();
            return Err(Usage(format!(
                "{folder} has no site files; `hedgerow add URL` writes one"
            ))
            .into());
        }
        crawl_all(paths, None, self.format, globals)
    }
}

#[derive(clap::Args)]
pub(in crate::cli) struct Accept {
    /// The site's name
    site: String,
    /// How to print the result
    #[arg(long, value_enum, default_value_t)]
    format: Format,
}

impl Accept {
    pub(super) fn run(self, globals: &Globals) -> anyhow::Result<ExitCode> {
        let path = file_of(&self.site, globals)?;
        let state = stored_site(&Store::open_existing(&globals.db)?, &self.site)?;
        let Some(ground) = state.memory.ground else {
            anyhow::bail!("{} is not held, so there is nothing to accept", self.site);
        };
        crawl_all(vec![path], Some(ground), self.format, globals)
    }
}

fn file_of(name: &str, globals: &Globals) -> anyhow::Result<PathBuf> {
    config::find_site(&globals.sites, name)?.ok_or_else(|| {
        let folder = globals.sites.display();
        Usage(format!("{folder} has no site named {name:?}; a name is its file's, less .toml"))
            .into()
    })
}

fn crawl_all(
    paths: Vec<PathBuf>,
    waived: Option<Ground>,
    format: Format,
    globals: &Globals,
) -> anyhow::Result<ExitCode> {
    let settings = Arc::new(globals.settings()?);
    let crawler = Crawler::new(Store::open(&globals.db)?, &settings, globals.clock())?;
    let crawler = crawler.following_renames_in(&globals.sites);
    // Drawn only on a terminal.
    let bar = ProgressBar::new(paths.len() as u64)
        .with_style(ProgressStyle::with_template("{wide_bar} {pos}/{len} sites")?);
    let mut outcomes: Vec<Outcome> = Vec::with_capacity(paths.len());
    let mut has_bad_file = false;

    // Pages are read on other threads, so one is enough to move the bytes.
    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
    let notify = async || {
        if !settings.daemon.notify.is_empty() {
            let fetcher = Fetcher::new(&settings.fetch);
            notify::send(crawler.writer(), &fetcher, &settings, globals.clock()).await?;
        }
        anyhow::Ok(())
    };
    let crawled = runtime.block_on(async {
        // A new [[notify]] starts from before this crawl.
        notify().await?;
        let mut sites = paths.iter().filter_map(|path| {
            let report = |error: &config::Error| {
                has_bad_file = true;
                bar.suspend(|| eprintln!("{}", error.annotated()));
                bar.inc(1);
            };
            Site::load(path, &settings).inspect_err(report).ok()
        });
        let mut crawls = Crawls::new(STEP_PAUSE, waived);
        loop {
            crawls.start(&crawler, settings.daemon.concurrency.get(), || Some(((), sites.next()?)));
            if crawls.count() == 0 {
                return notify().await;
            }
            let Progress::Ended(.., outcome) = crawls.wait().await? else { continue };
            let outcome = outcome?;
            if !outcome.verdict.is_good() || !outcome.warnings.is_empty() {
                bar.suspend(|| outcome.log_troubles());
            }
            bar.inc(1);
            outcomes.push(outcome);
        }
    });
    bar.finish_and_clear();
    // A browser is closed as its fetcher is dropped, which takes the runtime.
    runtime.block_on(async { drop(crawler) });
    crawled?;

    let all_good = outcomes.iter().all(|outcome| outcome.verdict.is_good());
    outcomes.sort_unstable_by(|a, b| a.site.cmp(&b.site));
    let header = ["SITE", "VERDICT", "LISTED", "ADDED", "CHANGED", "MISSING", "WITHDRAWN"];
    format.print(outcomes, header, |Outcome { site, verdict, listed, changes, .. }| {
        let [added, changed, missing, withdrawn] = super::counts(*changes);
        [site.clone(), verdict.to_string(), listed.to_string(), added, changed, missing, withdrawn]
    })?;
    Ok(ExitCode::from(if has_bad_file { 2 } else { u8::from(!all_good) }))
}
