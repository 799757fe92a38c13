//! `/sites` and `/metrics`.

use std::fs;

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

/// Follows a site's link to the operator's port, where later requests then go.
fn as_operator(mut daemon: Daemon) -> Daemon {
    let (status, head, _) = daemon.request("GET", "/sites/any", "Host: localhost");
    assert_eq!(status, 302);
    let (_, location) = head.split_once("location: http://").unwrap();
    daemon.address = location.split_once("/sites/any").unwrap().0.parse().unwrap();
    daemon
}

#[test]
fn a_site_shows_its_health_its_crawls_and_its_last_page() {
    let (installation, server) = (Installation::new(), Server::start());
    installation.site("wildlife", &server.page("/", listing(&EVENTS)), "schedule = \"1s\"");
    installation.site("町 \"b\"", &server.page("/b", listing(&EVENTS[1..])), "");
    let daemon = as_operator(installation.daemon(&["--now", NOW]));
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
    let daemon = as_operator(installation.daemon(&["--now", NOW]));
    shows(&daemon, "/sites/wildlife", "\"title\">Bat Walk</mark>");
}

#[test]
fn the_operators_pages_are_not_public_unless_the_operator_says_so() {
    let (installation, server) = (Installation::new(), Server::start());
    installation.site("wildlife", &server.page("/", listing(&EVENTS)), "");
    let daemon = installation.daemon(&["--now", NOW]);
    let statuses = |headers| PATHS.map(|path| daemon.request("GET", path, headers).0);
    assert_eq!(statuses("Host: localhost:8750"), [200, 302, 200]);
    for headers in ["Host: town.example", "Host: 127.0.0.1\r\nX-Forwarded-For: 127.0.0.2"] {
        assert_eq!(statuses(headers), [404; 3]);
        let (status, _, agenda) = daemon.request("GET", "/", headers);
        assert!(status == 200 && !agenda.contains("./sites"));
    }
    installation.write("hedgerow.toml", "[web]\nmetrics = true");
    eventually("only the metrics are public", || statuses("Host: town.example") == [404, 404, 200]);
    installation.write("hedgerow.toml", "[web]\noperator_pages = true");
    eventually("they are public", || statuses("Host: town.example") == [200; 3]);
    installation.write("hedgerow.toml", "[web]\noperator_pages = false");
    eventually("they are off", || statuses("Host: localhost") == [404; 3]);
}

#[test]
fn a_proxy_that_looks_like_a_local_browser_gets_no_text_of_a_site_or_its_file() {
    let (installation, server) = (Installation::new(), Server::start());
    installation.site("gone", &server.url("/gone"), "");
    installation.site("typo", &server.url("/"), "unheard_of = 1");
    let daemon = installation.daemon(&["--now", NOW]);
    shows(&daemon, "/sites", "2 in need of attention");
    let reasons = ["Not Found", "unheard_of"];
    for path in ["/sites", "/sites/gone", "/sites/typo", "/metrics"] {
        let (_, body) = daemon.get(path);
        assert!(reasons.iter().all(|reason| !body.contains(reason)), "{path}: {body}");
    }
    let daemon = as_operator(daemon);
    assert!(daemon.address.ip().is_loopback());
    reasons.iter().for_each(|reason| shows(&daemon, "/sites", reason));
    assert_eq!(daemon.request("GET", "/sites", "Host: rebound.example").0, 404);
}

#[test]
fn a_bad_file_is_told_of_everywhere_and_loses_no_event_across_a_restart() {
    let (installation, server) = (Installation::new(), Server::start());
    let hook = server.reply("/hook", Reply::status(200));
    installation.write("hedgerow.toml", format!("webhook = {hook:?}"));
    let url = server.page("/", listing(&EVENTS));
    installation.site("wildlife", &url, "");
    let daemon = installation.daemon(&["--now", NOW]);
    shows(&daemon, "/metrics", "hedgerow_events 3\n");
    installation.site("wildlife", &url, "shedule = '1h'");
    eventually("it is told", || installation.query("SELECT told FROM bad_files") == ["1"]);
    daemon.stop();

    installation.write("sites/fresh.toml", "url = ");
    let daemon = as_operator(installation.daemon(&["--now", NOW]));
    shows(&daemon, "/metrics", "hedgerow_sites{health=\"bad-file\"} 2\n");
    shows(&daemon, "/metrics", "hedgerow_site_needs_attention{site=\"wildlife\"} 1\n");
    shows(&daemon, "/sites/wildlife", "did you mean <code>schedule</code>?");
    shows(&daemon, "/", "Bat Walk");
    let healths = || installation.query("SELECT site, health, listed FROM site_health ORDER BY 1");
    assert_eq!(healths(), ["fresh|bad-file|0", "wildlife|bad-file|3"]);
    installation.run(&["status", "--sites", "unseen"]).exits(1).says("fresh.toml:1");

    eventually("the new one is told", || server.hits("/hook") == 2);
    fs::remove_file(installation.path("sites/fresh.toml")).unwrap();
    installation.site("wildlife", &url, "");
    eventually("both are gone", || healths() == ["wildlife|ok|3"] && server.hits("/hook") == 3);
    let posts = server.requests().into_iter().filter(|request| request.method == "POST");
    let told = posts.map(|post| {
        assert!(!post.body.contains("shedule"));
        let post: serde_json::Value = serde_json::from_str(&post.body).unwrap();
        format!("{} {}", post["site"].as_str().unwrap(), post["state"].as_str().unwrap())
    });
    assert_eq!(Vec::from_iter(told), ["wildlife bad-file", "fresh bad-file", "wildlife recovered"]);

    installation.write("hedgerow.toml", "lisen = 1");
    installation.run(&["status", "--now", NOW]).exits(2).says("wildlife").says("`listen`?");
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
    let daemon = as_operator(Daemon::start(command));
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
