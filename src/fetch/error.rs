//! Why a fetch failed, in words that are safe to log and store.

use jiff::Timestamp;
use reqwest::StatusCode;
use url::Url;

use super::{Origin, redact};

#[derive(Clone, Debug, thiserror::Error)]
#[error("{message}")]
pub struct Error {
    pub kind: ErrorKind,
    /// The host asked not to be visited before this time.
    pub retry_at: Option<Timestamp>,
    /// It is robots.txt that forbids the request, which the operator may overrule.
    pub is_by_robots: bool,
    message: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ErrorKind {
    /// robots.txt or the guard rules the request out, so it was not made.
    Forbidden,
    /// The server's answer to the request.
    Status(u16),
    /// There is no such local file.
    NoFile,
    NoConnection,
    /// The connection broke before the answer was complete.
    Interrupted,
    Other,
}

impl Error {
    /// Whether the page does not exist, as opposed to being out of reach for now.
    pub fn is_not_found(&self) -> bool {
        matches!(self.kind, ErrorKind::Status(404 | 410) | ErrorKind::NoFile)
    }

    pub(super) fn new(kind: ErrorKind, message: impl ToString) -> Self {
        Self { kind, retry_at: None, is_by_robots: false, message: message.to_string() }
    }

    pub(super) fn other(message: impl ToString) -> Self {
        Self::new(ErrorKind::Other, message)
    }

    pub(super) fn forbidden(message: impl ToString) -> Self {
        Self::new(ErrorKind::Forbidden, message)
    }

    pub(super) fn ruled_out(origin: &Origin) -> Self {
        let remedy = match origin {
            Origin::Operator => "; with its owner's leave, set `ignore_robots`",
            Origin::Page(_) => "",
        };
        let error = Self::forbidden(format!("the site's robots.txt forbids it{remedy}"));
        Self { is_by_robots: true, ..error }
    }

    pub(super) fn status(status: StatusCode) -> Self {
        let code = status.as_u16();
        let remedy = match code {
            401 | 403 => "; if the site needs a key or a login, give it in `headers`",
            404 | 410 => "; check whether the page has moved",
            405 => "; if the address takes POST, give its `body`",
            429 => "; raise `delay`",
            _ => "",
        };
        let answer = format!("{code} {}", status.canonical_reason().unwrap_or_default());
        Self::new(ErrorKind::Status(code), format!("the server answered {}{remedy}", answer.trim()))
    }

    pub(super) fn until(self, time: Timestamp) -> Self {
        let message = format!("{self}; the host asks for no request before {time:.0}");
        Self { retry_at: Some(time), message, ..self }
    }

    pub(super) fn context(self, context: impl std::fmt::Display) -> Self {
        Self { message: format!("{context}: {self}"), ..self }
    }

    pub(super) fn at(self, url: &Url) -> Self {
        self.context(redact(url))
    }
}
