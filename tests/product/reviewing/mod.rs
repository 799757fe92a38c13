//! `hedgerow review`, and what the operator's pages say of a site in trouble.

mod events;
mod files;
mod guard;
mod queue;
mod teaching;
mod troubles;

use std::{
    fs,
    io::{BufRead, BufReader},
    net::SocketAddr,
    process::{Child, Command, Stdio},
};

use serde_json::Value;
use url::{Position, Url, form_urlencoded};

use crate::support::{Browser, Installation, request};

const NOW: &str = "2031-07-01T09:00:00Z";
const LATER: &str = "2031-07-02T09:00:00Z";

const WALKS: [(&str, &str); 8] = [
    ("3 August 2031", "Bat Walk"),
    ("9 August 2031", "Moth Night"),
    ("12 August 2031", "Owl Prowl"),
    ("16 August 2031", "Newt Count"),
    ("20 August 2031", "Pond Dipping"),
    ("24 August 2031", "Fungus Foray"),
    ("27 August 2031", "Dawn Chorus"),
    ("30 August 2031", "Hedge Laying"),
];

/// A running `hedgerow review`, which is killed when dropped.
struct Review {
    child: Child,
    /// The first line of its output.
    url: Url,
    address: SocketAddr,
}

impl Review {
    fn start(installation: &Installation, arguments: &[&str]) -> Self {
        Self::of(
            installation.command(&[&["review", "--no-open", "--now", LATER], arguments].concat()),
        )
    }

    fn of(mut command: Command) -> Self {
        let mut child = command.stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap();
        let line = BufReader::new(child.stdout.take().unwrap()).lines().next().unwrap().unwrap();
        let url: Url = line.parse().unwrap();
        let address = url[Position::BeforeHost..Position::AfterPort].parse().unwrap();
        Self { child, url, address }
    }

    fn token(&self) -> String {
        self.url.query_pairs().find(|(name, _)| name == "token").unwrap().1.into()
    }

    fn browse(&self, path: &str) -> Browser {
        let browser = Browser::start();
        self.open(&browser, path);
        browser
    }

    fn open(&self, browser: &Browser, path: &str) {
        browser.open(&format!("http://{}{path}?token={}", self.address, self.token()));
    }

    fn send(&self, method: &str, path: &str, fields: &[(&str, &str)]) -> (u16, String) {
        let mut query = form_urlencoded::Serializer::new(String::new());
        let query = query.extend_pairs(fields).append_pair("token", &self.token()).finish();
        let host = format!("Host: {}", self.address);
        let (status, _, body) = request(self.address, method, &format!("{path}?{query}"), &host);
        (status, body)
    }

    #[track_caller]
    fn get(&self, path: &str) -> String {
        let (status, body) = self.send("GET", path, &[]);
        assert_eq!(status, 200, "{body}");
        body
    }

    fn post(&self, path: &str, fields: &[(&str, &str)]) -> (u16, Value) {
        let (status, body) = self.send("POST", path, fields);
        (status, serde_json::from_str(&body).unwrap())
    }
}

impl Drop for Review {
    fn drop(&mut self) {
        let _ = (self.child.kill(), self.child.wait());
    }
}

fn file_of(installation: &Installation, site: &str) -> String {
    fs::read_to_string(installation.path(format!("sites/{site}.toml"))).unwrap()
}

/// Imports rows of `site | start | title | place`.
fn import(installation: &Installation, rows: &[&str]) {
    let lines = rows.iter().map(|row| {
        let [site, start, title, place] = row.split(" | ").collect::<Vec<_>>()[..] else {
            panic!("not four cells: {row}")
        };
        let record = serde_json::json!({
            "site": site, "source_id": start, "starts_at": start, "title": title, "place": place,
        });
        format!("{record}\n")
    });
    installation.write("records.jsonl", lines.collect::<String>());
    let arguments = ["import", "records.jsonl", "--timezone", "Europe/London", "--now", NOW];
    installation.run(&arguments).succeeds();
}

/// Waits until the first element that matches a selector holds a text.
#[track_caller]
fn shows(browser: &Browser, selector: &str, text: &str) {
    browser.wait_for(&format!(
        "document.readyState == 'complete' && document.querySelector({selector:?}).innerText.includes({text:?})"
    ));
}

/// Checks that the screen fits a wide window and a narrow one, and saves pictures if asked to.
#[track_caller]
fn fits(browser: &Browser, name: &str) {
    for (width, height, scheme) in
        [(375, 1100, "dark"), (1280, 800, "dark"), (375, 1100, "light"), (1280, 800, "light")]
    {
        browser.resize(width, height);
        browser.prefer_scheme(scheme);
        browser.screenshot(&format!("{name}-{width}-{scheme}"));
        browser.arrive("");
    }
}
