//! What runs beside the schedule: the web pages, exports, the search index and alerts.

use std::{net::SocketAddr, sync::Arc, time::Duration};

use axum::Router;
use tokio::{net::TcpListener, sync::watch::Sender, task::JoinSet};

use super::{
    Setup,
    bad_files::{Errors, Reporter},
    database,
    exporter::{Exporter, Exporting},
    health::Liveness,
    indexer,
    queue::SiteName,
    web,
};
use crate::{
    config::Settings,
    crawl::{Crawler, Recent},
    publish,
    store::Inspector,
};

pub(super) struct Services {
    pub address: SocketAddr,
    pub operator_address: SocketAddr,
    pub health: Liveness,
    settings: Sender<Arc<Settings>>,
    crawler: Sender<Crawler>,
    bad_files: Sender<Errors>,
    exporter: Exporting,
    tasks: JoinSet<()>,
    /// These start once every file has been read.
    waiting: Option<([(TcpListener, Router); 2], Reporter)>,
}

impl Services {
    pub async fn start(
        setup: &Setup<'_>,
        crawler: &Crawler,
        recent: Arc<Recent>,
    ) -> anyhow::Result<Self> {
        let settings = &setup.settings;
        let listener = web::bind(setup.listen.or(settings.daemon.listen)).await?;
        let operator_listener = web::bind_operator(settings.daemon.operator_port).await?;
        let (address, operator_address) = (listener.local_addr()?, operator_listener.local_addr()?);
        let (writer, clock) = (crawler.writer(), setup.clock);
        let (settings, crawler) = (Sender::new(settings.clone()), Sender::new(crawler.clone()));
        let (health, bad_files) = (Liveness::default(), Sender::new(Errors::new()));

        let [pages, operator_pages] = publish::web::routers(publish::web::WebSetup {
            db: setup.db.into(),
            sites: setup.sites.into(),
            settings: settings.subscribe(),
            clock,
            recent,
            trouble: health.trouble(),
            address,
            operator_address,
        });
        let reporter = Reporter {
            errors: bad_files.subscribe(),
            crawler: crawler.subscribe(),
            folder: setup.sites.into(),
            clock,
        };
        let folder = setup.settings_path.with_file_name("");
        let exporter =
            Exporter { db: setup.db.into(), folder, settings: settings.subscribe(), clock };

        let mut tasks = JoinSet::new();
        tasks.spawn(indexer::run(writer.clone()));
        tasks.spawn(publish::notify::run(writer.clone(), settings.subscribe(), clock));
        tasks.spawn(database::inspect(Inspector::new(setup.db)?, writer.clone()));
        tasks.spawn(database::alert(health.trouble(), crawler.subscribe()));
        Ok(Self {
            address,
            operator_address,
            health,
            settings,
            crawler,
            bad_files,
            exporter: exporter.start(),
            tasks,
            waiting: Some(([(listener, pages), (operator_listener, operator_pages)], reporter)),
        })
    }

    pub fn are_open(&self) -> bool {
        self.waiting.is_none()
    }

    /// Begins to serve the pages, and to tell of bad files.
    pub fn open(&mut self) {
        let Some((servers, reporter)) = self.waiting.take() else { return };
        for (listener, pages) in servers {
            tokio::spawn(axum::serve(listener, self.health.router().merge(pages)).into_future());
        }
        self.tasks.spawn(reporter.run());
    }

    pub fn adopt(&self, settings: &Arc<Settings>, crawler: &Crawler) {
        self.settings.send_replace(settings.clone());
        self.crawler.send_replace(crawler.clone());
    }

    /// Notes a file's error, or that it has none.
    pub fn note_file(&self, name: &SiteName, error: Option<String>) {
        self.bad_files.send_if_modified(|errors| match error {
            Some(error) => errors.insert(name.clone(), error.clone()) != Some(error),
            None => errors.remove(name).is_some(),
        });
    }

    /// Gives the exports a moment to take in the last changes.
    pub async fn stop(mut self, patience: Duration) {
        self.tasks.shutdown().await;
        self.exporter.finish(patience).await;
    }
}
