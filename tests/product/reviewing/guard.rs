//! Only the person who started the server gets in.

use std::{fs, os::unix::fs::PermissionsExt};

use super::{NOW, Review, WALKS, file_of};
use crate::support::{Browser, Installation, Server, eventually, listing, request};

fn crawled() -> (Installation, Server) {
    let (installation, server) = (Installation::new(), Server::start());
    installation.site("walks", &server.page("/", listing(&WALKS)), "");
    installation.crawl(NOW).succeeds();
    (installation, server)
}

#[test]
fn nothing_works_without_the_token_or_from_another_origin_or_host() {
    let (installation, server) = crawled();
    let (review, file) = (Review::start(&installation, &[]), file_of(&installation, "walks"));
    let (own, token) = (format!("Host: {}", review.address), &review.token());
    let pages =
        ["/", "/sites", "/sites/walks", "/sites/walks/file", "/sites/walks/teach", "/events/1"];
    let actions = [
        "/events/1/hide",
        "/events/1/edit",
        "/events/new",
        "/pair",
        "/undo",
        "/teach/save",
        "/sites/walks/crawl",
        "/sites/walks/accept",
        "/sites/walks/file",
    ];
    let requests =
        pages.map(|path| ("GET", path)).into_iter().chain(actions.map(|it| ("POST", it)));
    for (method, path) in requests {
        for (token, headers) in [
            ("", own.clone()),
            (&token[1..], own.clone()),
            (token, format!("{own}\r\nOrigin: http://{}", server.address)),
            (token, format!("{own}\r\nOrigin: null")),
            (token, "Host: town.example\r\nOrigin: http://town.example".into()),
            (token, "Accept: */*".into()),
        ] {
            let path = format!("{path}?title=Changed&token={token}");
            let (status, _, body) = request(review.address, method, &path, &headers);
            assert!(status == 403 && !body.contains("Bat Walk"), "{method} {path} {headers}");
            assert!(!body.contains('`'), "{body}");
        }
    }
    assert_eq!(review.send("GET", "/events/1/hide", &[]).0, 404, "a link changes nothing");
    assert_eq!(installation.query("SELECT count(*), max(sequence) FROM events"), ["8|0"]);
    assert_eq!((file_of(&installation, "walks"), server.hits("/")), (file, 1));

    // As `ssh -L 9000:127.0.0.1:PORT` delivers it.
    let forwarded = "Host: localhost:9000\r\nOrigin: http://localhost:9000";
    let path = format!("/events/1/hide?token={token}");
    assert_eq!(request(review.address, "POST", &path, forwarded).0, 200);
    assert_eq!(installation.query("SELECT count(*) FROM events"), ["7"]);
    assert_ne!(Review::start(&installation, &[]).token(), *token);
}

#[test]
fn a_page_of_another_origin_cannot_act_even_with_the_token() {
    let (installation, server) = crawled();
    let review = Review::start(&installation, &[]);
    let action = format!("http://{}/events/1/hide?token={}", review.address, review.token());
    let browser = Browser::start();
    browser.open(&server.page("/form", format!("<form method=post action='{action}'><button>Go")));
    browser.click("button", "Go");
    super::shows(&browser, "body", "Other sites cannot use them");
    assert_eq!(installation.query("SELECT count(*) FROM events"), ["8"]);
}

#[test]
fn it_listens_on_loopback_alone_and_the_daemon_stays_read_only() {
    let (installation, _server) = crawled();
    installation.run(&["review", "absent", "--listen", "0.0.0.0:0"]).exits(2).says("ssh -L");
    installation.run(&["review", "absent"]).exits(2).says("no site named \"absent\"");

    let daemon = installation.daemon(&["--now", NOW]);
    let review = Review::start(&installation, &["walks", "--listen", "localhost:0"]);
    assert_eq!(review.url.path(), "/sites/walks/teach");
    let path = format!("/events/1/hide?token={}", review.token());
    assert!(daemon.request("POST", &path, "Host: localhost").0 >= 400);
    assert_eq!(review.post("/events/1/edit", &[("title", "Bat Ramble")]).0, 200);
    assert!(daemon.get("/events/1").1.contains("Bat Ramble"));
}

#[test]
fn the_browser_is_opened_with_an_address_that_works_once() {
    let (installation, _server) = crawled();
    for name in ["bin/xdg-open", "bin/open"] {
        let opener = installation.write(name, "#!/bin/sh\necho \"$1\" > opened");
        fs::set_permissions(opener, fs::Permissions::from_mode(0o755)).unwrap();
    }
    let mut command = installation.command(&["review"]);
    command.env("PATH", installation.path("bin"));
    let review = Review::of(command);
    let opened = || fs::read_to_string(installation.path("opened")).unwrap_or_default();
    eventually("it is opened", || opened().ends_with('\n'));
    let path = opened().trim().replace(&format!("http://{}", review.address), "");
    assert!(!path.contains(&review.token()));
    let follow = || request(review.address, "GET", &path, "Host: localhost");
    assert!(follow().1.contains(&format!("location: /?token={}", review.token())));
    assert_eq!(follow().0, 403);
}
