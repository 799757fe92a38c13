//! Schedule, reload and signals.
//!
//! One loop owns the roster of sites and waits for something to happen: a site comes due, a crawl
//! ends, a file changes, a signal arrives. It never waits for the database or a host itself.

mod bad_files;
mod crawling;
mod database;
mod exporter;
mod health;
mod heartbeat;
mod indexer;
mod ledger;
mod lock;
mod plan;
mod queue;
mod roster;
mod services;
mod systemd;
mod watch;
mod web;

use std::{path::Path, sync::Arc, time::Duration};

use anyhow::Context;
use tokio::{
    signal::unix::{Signal, SignalKind, signal},
    time::Instant,
};
use tracing::{info, warn};

pub use self::lock::database_trouble;
use self::{
    bad_files::SETTINGS_FILE,
    crawling::Crawling,
    ledger::Ledger,
    lock::Lock,
    roster::Roster,
    services::Services,
    watch::{FileChange, FolderWatch},
};
use crate::{
    config::{Listen, Settings},
    crawl::{Clock, Crawler},
    store::{Store, schedule},
};

/// How long running crawls may go on after a signal to stop. The rest are still due next time.
const GRACE: Duration = Duration::from_secs(2);
/// The first round counts as done by then, even if a slow host is holding it up.
const LONGEST_FIRST_ROUND: Duration = Duration::from_secs(10);

pub struct Setup<'a> {
    pub sites: &'a Path,
    pub db: &'a Path,
    pub settings_path: &'a Path,
    pub settings: Arc<Settings>,
    /// In place of the settings' own.
    pub listen: Option<Listen>,
    pub clock: Clock,
}

/// Runs until SIGTERM or SIGINT. `after_first_round` is given the address of the web pages once the
/// sites that were due at the start have been crawled.
pub async fn run(
    setup: Setup<'_>,
    after_first_round: impl FnOnce(String) + Send + 'static,
) -> anyhow::Result<()> {
    let signals = [SignalKind::hangup(), SignalKind::terminate(), SignalKind::interrupt()];
    let [hangup, terminate, interrupt] = signals.map(signal);
    let signals = [hangup?, terminate?, interrupt?];
    let mut lock = Lock::claim(setup.db)?;
    let mut daemon = Daemon::start(&setup).await?;
    let troubles = daemon.services.health.trouble();
    tokio::select! {
        stopped = daemon.serve(signals, after_first_round) => stopped?,
        () = database::note_troubles(troubles, &mut lock) => {}
    }
    daemon.stop().await;
    Ok(())
}

struct Daemon {
    settings: Arc<Settings>,
    crawling: Crawling,
    ledger: Ledger,
    services: Services,
    watch: FolderWatch,
}

impl Daemon {
    async fn start(setup: &Setup<'_>) -> anyhow::Result<Self> {
        let (settings, recent) = (setup.settings.clone(), Arc::default());
        let mut store = Store::open(setup.db)?;
        store.expect_bulk()?;
        let crawler = Crawler::new(store, &settings, setup.clock)?;
        let crawler = crawler.remembering(&recent).following_renames_in(setup.sites);
        let plans = crawler.writer().write(|batch| schedule::plans(batch)).await?;
        Ok(Self {
            services: Services::start(setup, &crawler, Arc::clone(&recent)).await?,
            watch: FolderWatch::start(setup.sites, setup.settings_path, settings.clone()),
            ledger: Ledger::new(crawler.writer().clone()),
            crawling: Crawling::new(Roster::new(plans), crawler, recent, setup.clock),
            settings,
        })
    }

    async fn serve(
        &mut self,
        [mut hangup, mut terminate, mut interrupt]: [Signal; 3],
        after_first_round: impl FnOnce(String) + Send + 'static,
    ) -> anyhow::Result<()> {
        let heartbeat = heartbeat::start().await.context("cannot start the scheduler")?;
        let (began, mut after_first_round) = (Instant::now(), Some(after_first_round));
        loop {
            let until_due = self.crawling.start_due(self.settings.daemon.concurrency.get());
            let is_round_over = |_: &mut _| {
                self.services.are_open()
                    && (self.crawling.under_way() == 0 || began.elapsed() > LONGEST_FIRST_ROUND)
            };
            if let Some(done) = after_first_round.take_if(is_round_over) {
                let address = web::link_to(self.services.address);
                tokio::task::spawn_blocking(move || done(address));
            }
            tokio::select! {
                waited = self.crawling.wait(until_due) => waited?,
                change = self.watch.changes.recv() => {
                    self.follow(change.context("the site files are no longer being watched")?);
                }
                () = heartbeat.notified() => self.do_chores().await,
                _ = hangup.recv() => {
                    systemd::reloading();
                    self.watch.read_all();
                }
                _ = terminate.recv() => return Ok(()),
                _ = interrupt.recv() => return Ok(()),
            }
        }
    }

    fn follow(&mut self, change: FileChange) {
        let now = self.crawling.now();
        match change {
            FileChange::Site(name, source) => {
                self.services.note_file(&name, None);
                self.crawling.roster.admit(name, source, now);
            }
            FileChange::Removed(name) => {
                self.services.note_file(&name, None);
                self.crawling.roster.dismiss(name);
            }
            FileChange::Bad(name, error) => self.services.note_file(&name, Some(error)),
            FileChange::SettingsError(error) => {
                self.services.note_file(&SETTINGS_FILE.into(), error)
            }
            FileChange::Settings(settings) => self.adopt(settings),
            FileChange::AllRead => self.open(),
        }
    }

    fn adopt(&mut self, settings: Arc<Settings>) {
        let (new, old) = (&settings.daemon, &self.settings.daemon);
        if (new.listen, new.operator_port) != (old.listen, old.operator_port) {
            warn!("`listen` and `operator_port` take effect at the next start");
        }
        self.crawling.crawler = self.crawling.crawler.with_settings(&settings);
        self.services.adopt(&settings, &self.crawling.crawler);
        self.settings = settings;
    }

    /// Every file has been read, at the start or on request.
    fn open(&mut self) {
        self.crawling.roster.finish_inheriting();
        self.beat();
        let sites = self.crawling.roster.len();
        if self.services.are_open() {
            info!(sites, "reloaded");
        } else {
            self.services.open();
            let address = web::link_to(self.services.address);
            let operator = web::link_to(self.services.operator_address) + "sites";
            info!(sites, %address, %operator, "running");
        }
        systemd::ready(sites);
    }

    async fn do_chores(&mut self) {
        self.crawling.roster.check_clock(self.crawling.now());
        self.ledger.save(&mut self.crawling.roster.unsaved).await;
        self.beat();
        systemd::alive(self.crawling.roster.len(), self.crawling.under_way());
    }

    fn beat(&self) {
        self.services.health.beat(self.crawling.crawler.writer().fault().or(self.ledger.fault()));
    }

    async fn stop(self) {
        systemd::stopping();
        self.ledger.close(self.crawling.wind_down(GRACE).await).await;
        self.services.stop(GRACE).await;
        info!("stopped");
    }
}
