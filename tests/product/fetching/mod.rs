//! HTTP as a crawl speaks it.

mod caching;
mod guard;
mod hostile;
mod hostile_pages;
mod like_a_browser;
mod politeness;
mod secrets;
mod tls;

use std::io::Write;

use flate2::{Compression, write::GzEncoder};

use crate::support::{Installation, Output, Reply, Server};

const NOW: &str = "2031-03-01T09:00:00Z";

/// The memory that a crawl of one site is given, whatever its server does.
const MEGABYTES: usize = 200;

/// A calendar with one event.
fn feed(title: &str) -> String {
    format!(
        "BEGIN:VCALENDAR\r\nVERSION:2.0\r\nBEGIN:VEVENT\r\nUID:{title}\r\n\
         DTSTART:20310412T190000Z\r\nSUMMARY:{title}\r\nEND:VEVENT\r\nEND:VCALENDAR\r\n"
    )
}

fn gzip(bytes: &[u8]) -> Vec<u8> {
    let mut encoder = GzEncoder::new(Vec::new(), Compression::fast());
    encoder.write_all(bytes).unwrap();
    encoder.finish().unwrap()
}

fn installed(url: &str, settings: &str) -> Installation {
    let installation = Installation::new();
    installation.site("hall", url, settings);
    installation
}

fn titles(installation: &Installation) -> Vec<String> {
    installation.query("select title from sightings where listed order by title")
}

/// The titles that one crawl of a new site finds.
#[track_caller]
fn crawled(url: &str, settings: &str) -> Vec<String> {
    let installation = installed(url, settings);
    installation.crawl_within(MEGABYTES, NOW).succeeds();
    titles(&installation)
}

#[track_caller]
fn refused(url: &str, settings: &str) -> Output {
    installed(url, settings).crawl_within(MEGABYTES, NOW).exits(1)
}

#[test]
fn a_compressed_page_is_fetched_under_an_honest_name() {
    let server = Server::start();
    let reply = Reply::ok(gzip(feed("Quiz").as_bytes())).header("Content-Encoding", "gzip");
    let installation = installed(&server.reply("/", reply), "");
    installation.write("hedgerow.toml", "contact = 'events@town.example'");
    installation.crawl(NOW).succeeds();
    assert_eq!(titles(&installation), ["Quiz"]);
    let name = format!("hedgerow/{} (+events@town.example)", env!("CARGO_PKG_VERSION"));
    let requests = server.requests();
    assert!(requests.iter().all(|request| request.header("user-agent") == Some(&name)));
    assert_eq!((requests.len(), server.connections()), (2, 1));
}

#[test]
fn the_charset_in_the_header_is_passed_on() {
    let server = Server::start();
    let body = encoding_rs::EUC_JP.encode(&feed("星空観察会")).0.into_owned();
    let reply = Reply::ok(body).header("Content-Type", "text/calendar; Charset=\"EUC-JP\"");
    assert_eq!(crawled(&server.reply("/", reply), ""), ["星空観察会"]);
}

#[test]
fn redirects_are_followed_with_their_cookies() {
    let (old, new) = (Server::start(), Server::start());
    new.handle("/%E5%82%AC", |request| match request.header("cookie") {
        Some(sent) if sent.contains("seen=1") && sent.contains("old=1") => Reply::ok(feed("Quiz")),
        _ => Reply::redirect("/催").header("Set-Cookie", "seen=1; Path=/"),
    });
    let moved = Reply::redirect(&new.url("/催")).header("Set-Cookie", "old=1");
    assert_eq!(crawled(&old.reply("/", moved), ""), ["Quiz"]);
}

#[test]
fn a_redirect_keeps_the_bytes_of_its_address() {
    let server = Server::start();
    server.page("/caf%E9", feed("Quiz"));
    let moved = Reply::raw(|to| to.write_all(b"HTTP/1.1 301 \r\nLocation: /caf\xE9\r\n\r\n"));
    assert_eq!(crawled(&server.reply("/", moved), ""), ["Quiz"]);
}

#[test]
fn webcal_falls_back_to_http_unless_that_would_expose_a_secret() {
    let server = Server::start();
    let url = server.page("/feed", feed("Quiz")).replace("http:", "webcal:");
    refused(&url, "headers = { X-Key = 'sesame' }").says("cannot connect");
    refused(&format!("{url}?token=sesame"), "").says("cannot connect");
    assert!(server.requests().is_empty());
    assert_eq!(crawled(&url, ""), ["Quiz"]);
}

#[test]
fn a_local_file_is_read_and_a_missing_one_is_named() {
    let installation = installed("../data/hall events.ics", "");
    installation.crawl(NOW).exits(1).says("events.ics: there is no such file");
    installation.write("data/hall events.ics", feed("Quiz"));
    installation.crawl(NOW).succeeds();
    assert_eq!(titles(&installation), ["Quiz"]);
}

#[test]
fn a_bad_setting_is_refused_with_a_remedy() {
    for (setting, remedy) in [
        ("delay = 'soon'", "write \"500ms\""),
        ("timeout = '0s'", "timeout of zero"),
        ("allow_hosts = ['*']", "is not a host"),
        ("headers = { 'X Key' = 'a' }", "is not a header's name"),
    ] {
        installed("page.html", setting).run(&["check"]).exits(2).says(remedy);
    }
}
