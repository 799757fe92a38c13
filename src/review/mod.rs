//! `hedgerow review`: the operator's pages, with actions.
//!
//! The `guard` lets a request in, and `routes` hands it to a page or an action. Pages are made on
//! the server. An action is a POST that is answered in JSON, which `assets/review.js` shows.

mod events;
mod guard;
mod queue;
mod reply;
mod routes;
mod shelf;
mod site_file;
mod sites;
mod teach;
mod visit;

use std::{io, net::SocketAddr, path::PathBuf, sync::Arc};

use axum::Router;
use tokio::net::TcpListener;

use self::{events::Undo, guard::Guard, shelf::Shelf, teach::SiteDraft};
use crate::{crawl::Clock, publish::web::operator::Links};

/// How many sites can be taught at once, and how many actions can be undone.
const MOST_DRAFTS: usize = 16;
const MOST_UNDOS: usize = 1000;

pub struct ReviewSetup {
    pub sites: PathBuf,
    pub db: PathBuf,
    pub settings_path: PathBuf,
    pub clock: Clock,
}

pub struct ReviewServer {
    setup: ReviewSetup,
    guard: Guard,
    drafts: Shelf<SiteDraft>,
    undos: Shelf<Undo>,
}

impl ReviewServer {
    pub fn new(setup: ReviewSetup) -> io::Result<Self> {
        let (drafts, undos) = (Shelf::new(MOST_DRAFTS), Shelf::new(MOST_UNDOS));
        Ok(Self { setup, guard: Guard::new()?, drafts, undos })
    }

    /// The address of the queue, or of a site's teaching page: first to print, then one for opening
    /// a browser, which works only once.
    pub fn addresses(&self, listening: SocketAddr, site: Option<&str>) -> [String; 2] {
        let path = site.map(|name| Links::site_path(name) + "/teach").unwrap_or_default();
        self.guard.secrets().map(|token| format!("http://{listening}/{path}?token={token}"))
    }

    pub async fn serve(self, listener: TcpListener) -> io::Result<()> {
        axum::serve(listener, Router::new().fallback(routes::answer).with_state(Arc::new(self)))
            .await
    }
}
