//! Answers: pages, the results of actions, and failures.

use anyhow::Result;
use askama::Template;
use axum::{
    http::{HeaderName, StatusCode, header},
    response::{AppendHeaders, IntoResponse, Response},
};
use serde::Serialize;

use crate::{
    config,
    publish::web::operator::{Links, phrases::prose},
};

const HEADERS: [(HeaderName, &str); 4] = [
    // A second defence: if a site's text were ever left unescaped, it could run and load nothing.
    (
        header::CONTENT_SECURITY_POLICY,
        "default-src 'none'; style-src 'self'; script-src 'self'; img-src 'self'; \
         connect-src 'self'; form-action 'self'; base-uri 'none'; frame-ancestors 'none'",
    ),
    (header::X_CONTENT_TYPE_OPTIONS, "nosniff"),
    // The token is in the address. With "no-referrer", a form would send no origin either.
    (header::REFERRER_POLICY, "same-origin"),
    (header::CACHE_CONTROL, "no-store"),
];

/// Each tab's path and label.
const TABS: [(&str, &str); 4] =
    [("", "Queue"), ("sites", "Sites"), ("events", "Events"), ("add", "Add a site")];

pub(super) struct ReviewReply {
    status: StatusCode,
    header: (HeaderName, String),
    body: String,
}

/// The result of an action.
#[derive(Default, Serialize)]
pub(super) struct Done {
    /// Parts between backticks are shown as code.
    pub message: String,
    /// What was asked for did not happen, or did not help.
    pub is_trouble: bool,
    /// Where to post to undo it.
    pub undo: Option<String>,
    /// The page to show next, if it is not the same one again.
    pub next: Option<String>,
}

/// An error that is the request's, and not the server's.
#[derive(Debug, thiserror::Error)]
#[error("{1}")]
pub(super) struct Refusal(pub StatusCode, pub String);

impl Refusal {
    pub fn mistake(why: impl Into<String>) -> anyhow::Error {
        Self(StatusCode::BAD_REQUEST, why.into()).into()
    }

    /// Something has changed since the page was shown.
    pub fn outdated(why: impl Into<String>) -> anyhow::Error {
        Self(StatusCode::CONFLICT, why.into()).into()
    }
}

pub(super) fn no_such_page() -> anyhow::Error {
    Refusal(StatusCode::NOT_FOUND, "there is nothing at this address".into()).into()
}

#[derive(Template)]
#[template(path = "review/templates/frame.html")]
struct ReviewFrame<'a> {
    links: &'a Links,
    tab: &'a str,
    title: &'a str,
    content: String,
}

#[derive(Template)]
#[template(path = "review/templates/failure.html")]
struct RefusalPage<'a> {
    message: &'a str,
}

impl ReviewReply {
    pub fn text(kind: &str, body: impl Into<String>) -> Self {
        Self {
            status: StatusCode::OK,
            header: (header::CONTENT_TYPE, kind.into()),
            body: body.into(),
        }
    }

    pub fn page(links: &Links, tab: &str, title: &str, content: String) -> Result<Self> {
        Ok(Self::text(
            "text/html; charset=utf-8",
            ReviewFrame { links, tab, title, content }.render()?,
        ))
    }

    pub fn json(value: &impl Serialize) -> Result<Self> {
        Ok(Self::text("application/json", serde_json::to_string(value)?))
    }

    pub fn moved(location: String) -> Self {
        Self {
            status: StatusCode::FOUND,
            header: (header::LOCATION, location),
            body: String::new(),
        }
    }

    pub fn forbidden(why: &str) -> Self {
        Self::plain(StatusCode::FORBIDDEN, why)
    }

    pub fn fault() -> Self {
        Self::plain(StatusCode::INTERNAL_SERVER_ERROR, "A fault in hedgerow; please report it.")
    }

    pub fn failed_page(error: &anyhow::Error, links: &Links) -> Self {
        let (status, message) = described(error);
        let content = RefusalPage { message: &message }.to_string();
        let page = Self::page(links, "?", "That did not work", content);
        page.map_or_else(|_| Self::fault(), |page| Self { status, ..page })
    }

    pub fn failed_action(error: &anyhow::Error) -> Self {
        let (status, message) = described(error);
        let done = Self::json(&Done { message, is_trouble: true, ..Done::default() });
        done.map_or_else(|_| Self::fault(), |done| Self { status, ..done })
    }

    fn plain(status: StatusCode, text: &str) -> Self {
        Self { status, ..Self::text("text/plain; charset=utf-8", text) }
    }

    pub fn into_response(self) -> Response {
        (self.status, [self.header], AppendHeaders(HEADERS), self.body).into_response()
    }
}

fn described(error: &anyhow::Error) -> (StatusCode, String) {
    let status = match error.downcast_ref() {
        Some(Refusal(status, _)) => *status,
        None if error.is::<config::Error>() => StatusCode::BAD_REQUEST,
        None => StatusCode::INTERNAL_SERVER_ERROR,
    };
    (status, format!("{error:#}"))
}

/// A link, or a button that posts to its address.
pub(super) struct Button {
    label: &'static str,
    /// The key that presses it.
    key: Option<char>,
    href: String,
    posts: bool,
}

impl Button {
    pub fn link(label: &'static str, key: impl Into<Option<char>>, href: String) -> Self {
        Self { label, key: key.into(), href, posts: false }
    }

    pub fn action(label: &'static str, key: impl Into<Option<char>>, href: String) -> Self {
        Self { posts: true, ..Self::link(label, key, href) }
    }
}

#[derive(Template)]
#[template(path = "review/templates/buttons.html")]
pub(super) struct Buttons(pub Vec<Button>);
