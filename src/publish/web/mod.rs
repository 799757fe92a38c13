//! The web pages and the exports over HTTP. All are read-only, and none needs a script.

pub(crate) mod access;
mod agenda;
mod asked;
mod card;
mod downloads;
mod event;
mod form;
mod frame;
mod markup;
mod month;
pub mod operator;
mod readers;
mod reply;
mod visit;

use std::{net::SocketAddr, path::PathBuf, sync::Arc};

use axum::{
    Router,
    extract::State,
    http::request::Parts,
    response::Response,
    routing::{MethodRouter, get},
};
use tokio::sync::watch;

use self::{
    access::{Access, Door},
    asked::Asked,
    readers::{Lane, Readers},
    reply::{Failure, Reply},
    visit::Visit,
};
use crate::{
    config::{ExportFormat, Settings},
    crawl::{Clock, Recent},
};

/// What the pages are made from.
pub struct WebSetup {
    pub db: PathBuf,
    pub sites: PathBuf,
    pub settings: watch::Receiver<Arc<Settings>>,
    pub clock: Clock,
    pub recent: Arc<Recent>,
    /// What is wrong with the database, if anything.
    pub trouble: watch::Receiver<Option<String>>,
    /// Where the two routers are served.
    pub address: SocketAddr,
    pub operator_address: SocketAddr,
}

struct WebServer {
    setup: WebSetup,
    readers: Readers,
}

type Handler = fn(&Visit) -> Result<Reply, Failure>;

/// The routers for the main address and for the operator's.
pub fn routers(setup: WebSetup) -> [Router; 2] {
    let main = if setup.address.ip().is_loopback() { Door::Loopback } else { Door::Public };
    let server = Arc::new(WebServer { readers: Readers::new(setup.db.clone()), setup });
    [main, Door::Operator].map(|door| routes().with_state((server.clone(), door)))
}

fn routes() -> Router<(Arc<WebServer>, Door)> {
    let page = |page| route(Lane::Quick, page);
    let filtered = |page| route(Lane::Filtered, page);
    let lengthy = |page| route(Lane::Lengthy, page);
    let asset = |kind, text: &'static str| {
        get(async move |request: Parts| Reply::text(kind, text).respond(&request.headers))
    };
    Router::new()
        .route("/", page(agenda::page))
        .route("/month", page(month::page))
        .route("/venues/{id}", filtered(agenda::venue))
        .route("/sitemap.xml", lengthy(markup::sitemap))
        .route("/events.geojson", lengthy(|visit| downloads::whole(visit, ExportFormat::Geojson)))
        .route("/events/{id}", page(event::page))
        .route("/events/{id}/event.ics", page(event::calendar))
        .route("/events.json", page(downloads::json_page))
        .route("/events.atom", filtered(|visit| downloads::whole(visit, ExportFormat::Atom)))
        .route("/events.ics", lengthy(|visit| downloads::whole(visit, ExportFormat::Ics)))
        .route("/events.csv", lengthy(|visit| downloads::whole(visit, ExportFormat::Csv)))
        .route("/events.jsonl", lengthy(|visit| downloads::whole(visit, ExportFormat::Jsonl)))
        .route("/sites", route(Lane::Operator, operator::pages::sites))
        .route("/sites/{name}", route(Lane::Operator, operator::pages::site))
        .route("/metrics", route(Lane::Operator, operator::metrics::page))
        .route("/style.css", asset("text/css; charset=utf-8", include_str!("style.css")))
        .route("/operator.css", asset("text/css; charset=utf-8", include_str!("operator.css")))
        .route("/icon.svg", asset("image/svg+xml", include_str!("icon.svg")))
        .fallback(page(|_| Err(Failure::NotFound)))
}

fn route(lane: Lane, page: Handler) -> MethodRouter<(Arc<WebServer>, Door)> {
    get(async move |State((server, door)), request| answer(server, door, request, lane, page).await)
        // A browser asks this before it sends If-None-Match to another site.
        .options(async |request: Parts| {
            Reply::text("text/plain", "").shared().respond(&request.headers)
        })
}

async fn answer(
    server: Arc<WebServer>,
    door: Door,
    request: Parts,
    lane: Lane,
    page: Handler,
) -> Response {
    let settings = server.setup.settings.borrow().clone();
    let asked = Arc::new(Asked::read(&request, settings, door));
    let is_open = asked.path == "/metrics" && asked.settings.web.metrics;
    let is_allowed = lane != Lane::Operator || asked.access > Access::Reader || is_open;
    let lane = if lane == Lane::Quick && asked.is_filtered() { Lane::Filtered } else { lane };
    let has_form = matches!(asked.path.split('/').nth(1), Some("" | "month" | "venues"));
    let page = if asked.mistake.is_some() { agenda::correction } else { page };
    let reply = match asked.mistake.as_ref().filter(|_| !has_form) {
        _ if !is_allowed => Err(Failure::NotFound),
        Some(mistake) => Err(Failure::BadRequest(mistake.why.clone())),
        None => {
            let (shared, asked) = (server.clone(), asked.clone());
            let work = move |connection: &_| {
                let known = shared.readers.known(connection)?;
                page(&Visit { asked: &asked, setup: &shared.setup, connection, known: &known })
            };
            server.readers.run(lane, work).await
        }
    };
    let trouble = server.setup.trouble.borrow().clone().filter(|_| lane == Lane::Operator);
    let reply = reply.map_err(|failure| match (failure, trouble) {
        (Failure::Unavailable(_), Some(trouble)) => Failure::Database(trouble),
        (failure, _) => failure,
    });
    let reply = reply.unwrap_or_else(|failure| failure.reply(&asked));
    if asked.is_export() { reply.shared() } else { reply }.respond(&request.headers)
}
