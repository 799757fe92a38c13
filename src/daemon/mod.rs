//! Schedule, reload and signals.
//!
//! One loop owns the roster of sites and waits for something to happen: a site comes due, a crawl
//! ends, a file changes, a signal arrives. It never waits for a disk or a host itself.

mod bad_files;
mod exporter;
mod health;
mod heartbeat;
mod indexer;
mod ledger;
mod lock;
mod plan;
mod queue;
mod roster;
mod systemd;
mod watch;
mod web;

use std::{path::Path, sync::Arc, time::Duration};

use anyhow::Context;
use jiff::{SignedDuration, Timestamp};
use tokio::{
    signal::unix::{SignalKind, signal},
    sync::mpsc::{UnboundedSender, unbounded_channel},
    task::JoinSet,
    time::{Instant, sleep, timeout},
};
use tracing::{error, info, warn};

use self::{
    bad_files::{Errors, Reporter},
    exporter::Exporter,
    health::Health,
    ledger::{Ledger, Plans},
    plan::Ending,
    queue::Name,
    roster::{Roster, Run},
    watch::{Change, Watch},
};
use crate::{
    config::{Listen, Settings},
    crawl::{Clock, Crawler, Pace},
    drift::Verdict,
    publish,
    store::{
        Store,
        schedule::{self, Plan},
    },
};

/// How long running crawls may go on after a signal to stop. The rest are still due next time.
const GRACE: Duration = Duration::from_secs(2);
/// While a core is free, more of a backlog is started this often.
const STEP_PAUSE: Duration = Duration::from_millis(5);
/// The first round counts as done by then, even if a slow host is holding it up.
const LONGEST_FIRST_ROUND: Duration = Duration::from_secs(10);

pub struct Setup<'a> {
    pub sites: &'a Path,
    pub db: &'a Path,
    pub settings_path: &'a Path,
    pub settings: Settings,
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
    let mut hangup = signal(SignalKind::hangup())?;
    let mut terminate = signal(SignalKind::terminate())?;
    let mut interrupt = signal(SignalKind::interrupt())?;
    let _lock = lock::claim(setup.db)?;
    let settings = Arc::new(setup.settings);
    let recent = Arc::default();
    let mut store = Store::open(setup.db)?;
    store.expect_bulk()?;
    let crawler = Crawler::new(store, &settings, setup.clock)?
        .remembering(&recent)
        .following_renames_in(setup.sites);
    let plans = crawler.writer().write(|batch| schedule::plans(batch)).await?;
    let listener = web::bind(setup.listen.or(settings.daemon.listen)).await?;
    let address = format!("http://{}/", listener.local_addr()?);
    let operator_listener = web::bind_operator(settings.daemon.operator_port).await?;
    let operator = format!("http://{}/sites", operator_listener.local_addr()?);
    let mut watch = Watch::start(setup.sites, setup.settings_path, settings.clone());
    let heartbeat = heartbeat::start().await.context("cannot start the scheduler")?;
    let health = Health::default();
    let mut ledger = Ledger::new(crawler.writer().clone(), health.clone());
    let (announced, current) = tokio::sync::watch::channel(settings.clone());
    let [pages, operator_pages] = publish::web::routers(publish::web::Setup {
        db: setup.db.into(),
        sites: setup.sites.into(),
        settings: current.clone(),
        clock: setup.clock,
        recent,
        trouble: tokio::sync::watch::channel(None).1,
        address: listener.local_addr()?,
        operator_address: operator_listener.local_addr()?,
    });
    let (bad_files, errors) = tokio::sync::watch::channel(Errors::new());
    let reporter = Reporter {
        errors,
        settings: current.clone(),
        writer: crawler.writer().clone(),
        folder: setup.sites.into(),
        clock: setup.clock,
    };
    let folder = setup.settings_path.with_file_name("");
    let exporter = Exporter { db: setup.db.into(), folder, settings: current, clock: setup.clock };
    let (exporter, indexer) =
        (exporter.start(), tokio::spawn(indexer::run(crawler.writer().clone())));
    let servers = [(listener, pages), (operator_listener, operator_pages)]
        .map(|(listener, pages)| axum::serve(listener, health.router().merge(pages)));
    // These wait until every file has been read.
    let (mut waiting, mut reporting) = (Some((servers, reporter)), JoinSet::new());
    let mut first_round = Some((Instant::now(), after_first_round));
    let (leaving, mut left) = unbounded_channel();
    let mut daemon = Daemon {
        leaving,
        roster: Roster::new(plans),
        crawls: JoinSet::new(),
        clock_offset: setup.clock.now().duration_since(Timestamp::now()),
        pace: Pace::new(STEP_PAUSE),
        crawler,
        settings,
    };

    loop {
        let wait = daemon.start_due_crawls();
        if waiting.is_none()
            && let Some((_, done)) = first_round.take_if(|(began, _)| {
                daemon.crawls.is_empty() || began.elapsed() > LONGEST_FIRST_ROUND
            })
        {
            let address = address.clone();
            tokio::task::spawn_blocking(move || done(address));
        }
        tokio::select! {
            () = sleep(wait.unwrap_or_default()), if wait.is_some() => {}
            Some(name) = left.recv() => daemon.roster.leave_host(&name),
            Some(crawl) = daemon.crawls.join_next() => {
                let (name, plan) = crawl.context("the schedule has lost track of a site")?;
                daemon.finish(name, plan);
            }
            change = watch.changes.recv() => {
                let change = change.context("the site files are no longer being watched")?;
                if let Change::Site(name, _) | Change::Removed(name) = &change {
                    bad_files.send_if_modified(|errors| errors.remove(name).is_some());
                }
                match change {
                    Change::Site(name, source) => daemon.roster.admit(name, source, daemon.now()),
                    Change::Removed(name) => daemon.roster.dismiss(name),
                    Change::Bad(name, error) => {
                        bad_files.send_modify(|errors| _ = errors.insert(name, error));
                    }
                    Change::Settings(settings) => {
                        announced.send_replace(settings.clone());
                        daemon.adopt(settings);
                    }
                    Change::AllRead => {
                        daemon.roster.finish_inheriting();
                        health.beat();
                        let sites = daemon.roster.len();
                        match waiting.take() {
                            Some((servers, reporter)) => {
                                _ = servers.map(|server| tokio::spawn(server.into_future()));
                                reporting.spawn(reporter.run());
                                info!(sites, %address, %operator, "running");
                            }
                            None => info!(sites, "reloaded"),
                        }
                        systemd::ready(sites);
                    }
                }
            }
            () = heartbeat.notified() => {
                daemon.roster.check_clock(daemon.now());
                ledger.save(&mut daemon.roster.unsaved).await;
                health.beat();
                systemd::alive(daemon.roster.len(), daemon.crawls.len());
            }
            _ = hangup.recv() => {
                systemd::reloading();
                watch.read_all();
            }
            _ = terminate.recv() => break,
            _ = interrupt.recv() => break,
        }
    }

    systemd::stopping();
    indexer.abort();
    reporting.shutdown().await;
    ledger.close(daemon.wind_down().await).await;
    exporter.finish(GRACE).await;
    info!("stopped");
    Ok(())
}

struct Daemon {
    roster: Roster,
    crawls: JoinSet<(Name, Plan)>,
    /// Takes the name of a crawl that has done with its host.
    leaving: UnboundedSender<Name>,
    crawler: Crawler,
    settings: Arc<Settings>,
    /// With `--now` the schedule starts at that time, but must still move on.
    clock_offset: SignedDuration,
    pace: Pace,
}

impl Daemon {
    fn now(&self) -> Timestamp {
        Timestamp::now().checked_add(self.clock_offset).unwrap_or(Timestamp::MAX)
    }

    /// Returns how long it is until another can start, if only time is wanting.
    fn start_due_crawls(&mut self) -> Option<Duration> {
        let now = self.now();
        let backlog = self.crawler.writer().backlog();
        let room = self.pace.room(backlog.at_work(self.crawls.len()), self.crawler.is_idle());
        while backlog.has_room() {
            let (due_at, at_work) = (self.roster.next_due()?, backlog.at_work(self.crawls.len()));
            if at_work >= self.settings.daemon.concurrency.get() {
                break;
            } else if due_at > now {
                return Some(due_at.duration_since(now).unsigned_abs());
            } else if at_work >= room {
                return Some(STEP_PAUSE);
            } else if let Some(run) = self.roster.start(now) {
                self.crawls.spawn(crawl(self.crawler.clone(), run, now, self.leaving.clone()));
            }
        }
        None
    }

    fn finish(&mut self, name: Name, plan: Plan) {
        self.roster.finish(name, plan, self.now());
    }

    fn adopt(&mut self, settings: Arc<Settings>) {
        let (new, old) = (&settings.daemon, &self.settings.daemon);
        if (new.listen, new.operator_port) != (old.listen, old.operator_port) {
            warn!("`listen` and `operator_port` take effect at the next start");
        }
        self.crawler = self.crawler.with_settings(&settings);
        self.settings = settings;
    }

    /// Gives the plans that are still to be saved.
    async fn wind_down(mut self) -> Plans {
        let finishing = async {
            while let Some(Ok((name, plan))) = self.crawls.join_next().await {
                self.finish(name, plan);
            }
        };
        let _ = timeout(GRACE, finishing).await;
        self.crawls.shutdown().await;
        self.roster.unsaved
    }
}

async fn crawl(
    crawler: Crawler,
    run: Run,
    began: Timestamp,
    leaving: UnboundedSender<Name>,
) -> (Name, Plan) {
    let plan = match run.source.site() {
        Ok(site) => {
            let site = Arc::new(site);
            let outcome = crawler.crawl(&site, || _ = leaving.send(run.name.clone())).await;
            let failed = outcome.verdict == Verdict::Failed;
            plan::after_run(
                &site,
                began,
                run.failures,
                Ending { failed, retry_at: outcome.retry_at },
            )
        }
        Err(error) => {
            error!(site = %run.name, %error, "cannot crawl");
            plan::after_no_run(began)
        }
    };
    (run.name, plan)
}
