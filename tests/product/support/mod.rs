//! What the tests share: an installation that runs the real binary, a loopback server, a browser.

mod browser;
mod daemon;
mod installation;
mod server;

use std::{
    thread::sleep,
    time::{Duration, Instant},
};

pub use self::{
    browser::Browser,
    daemon::{Daemon, request},
    installation::{Installation, Output},
    server::{Reply, Server},
};

/// Waits for a condition. The limit is generous, since it is reached only by a failing test.
#[track_caller]
pub fn eventually(what: &str, mut condition: impl FnMut() -> bool) {
    let deadline = Instant::now() + Duration::from_secs(60);
    while !condition() {
        assert!(Instant::now() < deadline, "gave up waiting until {what}");
        sleep(Duration::from_millis(20));
    }
}

/// A plain listing page, from pairs of a date and a title.
pub fn listing(events: &[(&str, &str)]) -> String {
    let row = |(date, title): &(&str, &str)| {
        format!("<li class=\"event\"><h3>{title}</h3><p class=\"date\">{date}</p></li>\n")
    };
    format!(
        "<!doctype html><html lang=\"en\"><head><title>What's on</title></head>\n\
         <body><h1>What's on</h1><ul>\n{}</ul></body></html>",
        events.iter().map(row).collect::<String>()
    )
}
