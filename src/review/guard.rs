//! Keeps out everyone but the person who started the server.
//!
//! Other users of the machine can reach a loopback port, and so can any page in the browser. Each
//! address therefore carries a random token. It is not kept in a cookie, which a browser would also
//! send to every other port of the machine.

use std::{
    io,
    sync::atomic::{AtomicBool, Ordering},
};

use axum::http::{HeaderMap, header, uri::Authority};
use base64::{Engine, prelude::BASE64_URL_SAFE_NO_PAD};

use crate::publish::web::access::is_loopback;

pub(super) struct Guard {
    pub token: String,
    /// Can be exchanged for the token, once. It goes on the browser's command line, which other
    /// users can read.
    ticket: String,
    is_ticket_used: AtomicBool,
}

impl Guard {
    pub fn new() -> io::Result<Self> {
        Ok(Self { token: random()?, ticket: random()?, is_ticket_used: AtomicBool::new(false) })
    }

    pub fn secrets(&self) -> [&str; 2] {
        [&self.token, &self.ticket]
    }

    pub fn admits(&self, token: &str) -> bool {
        are_equal(token, &self.token)
    }

    pub fn takes_ticket(&self, ticket: &str) -> bool {
        are_equal(ticket, &self.ticket) && !self.is_ticket_used.swap(true, Ordering::Relaxed)
    }
}

/// Whether a request is addressed to this machine, and was not made by another origin's page. Any
/// port will do, since `ssh -L` may forward another.
pub(super) fn is_own(headers: &HeaderMap) -> bool {
    let Some(host) = headers.get(header::HOST).and_then(|host| host.to_str().ok()) else {
        return false;
    };
    let mut origins = headers.get_all(header::ORIGIN).into_iter();
    host.parse().is_ok_and(|host: Authority| is_loopback(host.host()))
        && origins.all(|origin| *origin == format!("http://{host}"))
}

fn random() -> io::Result<String> {
    let mut bytes = [0; 18];
    getrandom::fill(&mut bytes).map_err(|error| io::Error::other(error.to_string()))?;
    Ok(BASE64_URL_SAFE_NO_PAD.encode(bytes))
}

/// Compares in constant time, so that the time taken tells nothing of the secret.
fn are_equal(given: &str, secret: &str) -> bool {
    let differences = given.bytes().zip(secret.bytes()).fold(0, |all, (a, b)| all | (a ^ b));
    given.len() == secret.len() && differences == 0
}
