//! Which request goes where.

use std::sync::Arc;

use anyhow::Result;
use axum::{
    body::Bytes,
    extract::State,
    http::{Method, request::Parts},
    response::Response,
};
use percent_encoding::percent_decode_str;

use super::{
    ReviewServer, events, guard, queue,
    reply::{ReviewReply, no_such_page},
    sites, teach,
    visit::{FormData, ReviewVisit},
};

const CSS: &str = "text/css; charset=utf-8";
const SCRIPT: &str = "text/javascript; charset=utf-8";

/// They are the same for everyone, and so need no token.
const ASSETS: [(&str, &str, &str); 6] = [
    ("/style.css", CSS, include_str!("../publish/web/style.css")),
    ("/operator.css", CSS, include_str!("../publish/web/operator.css")),
    ("/icon.svg", "image/svg+xml", include_str!("../publish/web/icon.svg")),
    ("/review.css", CSS, include_str!("assets/review.css")),
    ("/review.js", SCRIPT, include_str!("assets/review.js")),
    ("/teach.js", SCRIPT, include_str!("assets/teach.js")),
];

pub(super) async fn answer(
    State(server): State<Arc<ReviewServer>>,
    request: Parts,
    body: Bytes,
) -> Response {
    let form = FormData::of(request.uri.query().unwrap_or_default(), &body);
    let (path, token) = (request.uri.path(), form.text("token"));
    let reply = if !guard::is_own(&request.headers) {
        ReviewReply::forbidden(
            "Open these pages at localhost or 127.0.0.1. Other sites cannot use them.",
        )
    } else if let Some((_, kind, text)) = ASSETS.iter().find(|(name, ..)| *name == path) {
        ReviewReply::text(kind, *text)
    } else if server.guard.admits(token) {
        let work = tokio::task::spawn_blocking(move || serve(&server, &request, form));
        work.await.unwrap_or_else(|_| ReviewReply::fault())
    } else if server.guard.takes_ticket(token) {
        ReviewReply::moved(format!(
            "/{}?token={}",
            path.trim_start_matches(['/', '\\']),
            server.guard.token
        ))
    } else {
        ReviewReply::forbidden(
            "Open the whole address that \"hedgerow review\" printed, with its token.",
        )
    };
    reply.into_response()
}

fn serve(server: &ReviewServer, request: &Parts, form: FormData) -> ReviewReply {
    let decoded = |segment| percent_decode_str(segment).decode_utf8_lossy();
    let segments: Vec<_> = request.uri.path().split('/').skip(1).map(decoded).collect();
    let path: Vec<_> = segments.iter().map(AsRef::as_ref).collect();
    let visit = ReviewVisit::new(server, form);
    match request.method {
        Method::POST => visit
            .and_then(|mut visit| action(&mut visit, &path))
            .unwrap_or_else(|error| ReviewReply::failed_action(&error)),
        _ => visit.and_then(|visit| page(&visit, &path)).unwrap_or_else(|error| {
            ReviewReply::failed_page(&error, &ReviewVisit::links_of(server))
        }),
    }
}

/// None of these changes anything.
fn page(visit: &ReviewVisit, path: &[&str]) -> Result<ReviewReply> {
    match *path {
        [""] => queue::page(visit),
        ["sites"] => sites::list(visit),
        ["sites", name] => sites::detail(visit, name),
        ["sites", name, "file"] => sites::file(visit, name),
        ["sites", name, "teach"] => teach::site(visit, name),
        ["add"] => teach::new_site(visit),
        ["events"] => events::list::found(visit),
        ["events", "corrected"] => events::list::corrected(visit),
        ["events", "new"] => events::page::blank(visit),
        ["events", id] => events::page::one(visit, id),
        _ => Err(no_such_page()),
    }
}

fn action(visit: &mut ReviewVisit, path: &[&str]) -> Result<ReviewReply> {
    match *path {
        ["sites", name, "crawl"] => sites::crawl_now(visit, name),
        ["sites", name, "accept"] => sites::accept(visit, name),
        ["sites", name, "file"] => sites::save_file(visit, name),
        ["teach", "preview"] => teach::preview(visit),
        ["teach", "date"] => teach::date(visit),
        ["teach", "save"] => teach::save(visit),
        ["events", "new"] => events::actions::add(visit),
        ["events", id, verb] => events::actions::on_event(visit, id, verb),
        ["pair"] => events::actions::on_pair(visit),
        ["undo"] => events::actions::undo(visit),
        _ => Err(no_such_page()),
    }
}
