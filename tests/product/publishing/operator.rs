//! `/sites` and `/metrics`.

use super::NOW;
use crate::support::{Daemon, Installation, Reply, Server, eventually, listing};

const EVENTS: [(&str, &str); 3] = [
    ("3 August 2027", "Bat Walk"),
    ("9 August 2027", "Moth Night"),
    ("20 August 2027", "Owl Prowl"),
];
const PATHS: [&str; 3] = ["/sites", "/sites/wildlife", "/metrics"];

fn shows(daemon: &Daemon, path: &str, text: &str) {
    eventually(text, || daemon.get(path).1.contains(text));
}

#[test]
fn a_site_shows_its_health_its_crawls_and_its_last_page() {
    let (installation, server) = (Installation::new(), Server::start());
    installation.site("wildlife", &server.page("/", listing(&EVENTS)), "schedule = \"1s\"");
    installation.site("町 \"b\"", &server.page("/b", listing(&EVENTS[1..])), "");
    let daemon = installation.daemon(&["--now", NOW]);
    shows(&daemon, "/sites/wildlife", "first learned");
    server.page("/", listing(&[&EVENTS[..], &[("28 August 2027", "Newt Count")]].concat()));
    shows(&daemon, "/sites/wildlife", "data-field=\"title\">Newt Count</mark>");
    shows(&daemon, "/sites/wildlife", "data-field=\"date\">28 August 2027</mark>");
    shows(&daemon, "/sites", "Between 3 and 4 events");
    shows(&daemon, "/sites", "sites/%E7%94%BA%20%22b%22");
    assert_eq!(daemon.get("/sites/%E7%94%BA%20%22b%22").0, 200);
    assert_eq!(daemon.get("/sites/..%2Fhedgerow").0, 404);

    server.reply("/", Reply::status(404));
    shows(&daemon, "/sites", "1 in need of attention");
    for line in [
        "hedgerow_sites{health=\"failing\"} 1\n",
        "hedgerow_sites{health=\"held\"} 0\n",
        "hedgerow_site_listed_events{site=\"wildlife\"} 4\n",
        "hedgerow_site_needs_attention{site=\"町 \\\"b\\\"\"} 0\n",
        "hedgerow_crawls_total{verdict=\"accepted\"} 3\n",
        "hedgerow_events 4\n",
    ] {
        shows(&daemon, "/metrics", line);
    }
    daemon.stop();
    shows(&installation.daemon(&["--now", NOW]), "/sites/wildlife", "\"title\">Bat Walk</mark>");
}

#[test]
fn the_operators_pages_are_not_public_unless_the_operator_says_so() {
    let (installation, server) = (Installation::new(), Server::start());
    installation.site("wildlife", &server.page("/", listing(&EVENTS)), "");
    let daemon = installation.daemon(&["--now", NOW]);
    let statuses = |headers| PATHS.map(|path| daemon.request("GET", path, headers).0);
    assert_eq!(statuses("Host: localhost:8750"), [200; 3]);
    for headers in ["Host: town.example", "Host: 127.0.0.1\r\nX-Forwarded-For: 127.0.0.2"] {
        assert_eq!(statuses(headers), [404; 3]);
        let (status, _, agenda) = daemon.request("GET", "/", headers);
        assert!(status == 200 && !agenda.contains("./sites"));
    }
    installation.write("hedgerow.toml", "[web]\noperator_pages = true");
    eventually("they are public", || statuses("Host: town.example") == [200; 3]);
    installation.write("hedgerow.toml", "[web]\noperator_pages = false");
    eventually("they are off", || statuses("Host: localhost") == [404; 3]);
}

#[test]
fn no_page_shows_a_secret_even_if_the_site_repeats_it() {
    let (installation, server) = (Installation::new(), Server::start());
    let page = listing(&EVENTS)
        .replace("Bat Walk", "<a href=\"#bats\">Bat Walk</a>")
        .replace("Moth Night", "<a href=\"/e?id=2&s=hush-variable\">Moth Night</a>")
        .replace("Owl Prowl", "<a href=\"/hush-variable/3\">Owl Prowl</a>")
        .replace("</body>", "<p>Signed in: hush-query hush-header hush-variable</p></body>");
    server.page("/", &page);
    let url = server.page("/?token=hush-query", &page).replace("//", "//me:hush-login@");
    let headers =
        "headers = { Authorization = \"Bearer hush-header\", X-Session = \"${SESSION}\" }";
    installation.site("wildlife", &url, &format!("max_pages = 1\n{headers}"));
    installation.site("gone", &url.replace("/?", "/gone?"), "");
    let mut command = installation.command(&["run", "--now", NOW]);
    command.env("SESSION", "hush-variable");
    let daemon = Daemon::start(command);
    shows(&daemon, "/events.json", "/e?id=2");
    shows(&daemon, "/sites", "failing");
    shows(&daemon, "/sites/wildlife", "Signed in: *** *** ***");
    let others = ["/", "/month", "/sites/gone", "/events/1", "/events/2", "/events/3"];
    let exports = ["/events.ics", "/events.csv", "/events.json", "/events.atom"];
    for path in PATHS.into_iter().chain(others).chain(exports) {
        let (status, body) = daemon.get(path);
        assert!(status == 200 && !body.contains("hush-"), "{path}: {body}");
    }
}
