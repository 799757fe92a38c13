//! What a browser would follow, send and decode.

use std::{
    io::{self, Read},
    net::{TcpListener, TcpStream},
    thread,
};

use super::*;
use crate::support::listing;

fn forwarding(content: &str) -> String {
    format!("<!doctype html><META HTTP-EQUIV=Refresh CONTENT=\"{content}\"><title>Moved</title>")
}

fn concerts() -> String {
    listing(&[
        ("10 April 2031", "Café concert"),
        ("11 April 2031", "Quiz"),
        ("12 April 2031", "Walk"),
    ])
}

#[test]
fn a_page_that_forwards_is_followed_like_a_redirect() {
    let server = Server::start();
    server.page("/new?a=1&b=2", feed("Quiz"));
    assert_eq!(crawled(&server.page("/old", forwarding("5; URL=/new?a=1&amp;b=2")), ""), ["Quiz"]);
    let by_header = Reply::ok("Moved").header("Refresh", "0;url=/new?a=1&b=2");
    assert_eq!(crawled(&server.reply("/older", by_header), ""), ["Quiz"]);

    server.page("/robots.txt", "User-agent: *\nDisallow: /new");
    refused(&server.url("/old"), "").says("robots.txt forbids");
    server.page("/back", forwarding("0; url=/forth"));
    refused(&server.page("/forth", forwarding("0; url=/back")), "").says("loop");
}

#[test]
fn a_refresh_that_a_reader_would_not_meet_is_left_alone() {
    let (server, away) = (Server::start(), forwarding("0; url=/away"));
    for head in [
        forwarding("1800; url=/away"),
        forwarding("5; url=/"),
        forwarding("10; url=/away") + &"<p>Everyone is welcome at the hall.</p>".repeat(20),
        forwarding("0; url=file:///away"),
        format!("<noscript>{away}</noscript>"),
        format!("<!-- {away} -->"),
    ] {
        assert_eq!(crawled(&server.page("/", head + &concerts()), "").len(), 3);
    }
    assert_eq!(server.hits("/away"), 0);
}

#[test]
fn a_cookie_goes_to_its_host_on_any_port_and_only_under_its_path() {
    let (gate, server) = (Server::start(), Server::start());
    let url = server
        .handle("/diary", |request| Reply::ok(feed(request.header("cookie").unwrap_or("none"))));
    let redirect = Reply::redirect(&url)
        .header("Set-Cookie", "seen=1; Path=/")
        .header("Set-Cookie", "shop=1; Path=/shop")
        .header("Set-Cookie", "gone=1; Path=/; Max-Age=0");
    assert_eq!(crawled(&gate.reply("/", redirect), ""), ["seen=1"]);
}

#[test]
fn status_says_when_a_site_has_moved_for_good() {
    let server = Server::start();
    let new = server.page("/new", feed("Quiz"));
    for (status, is_noted) in [(301, true), (308, true), (302, false)] {
        let home =
            installed(&server.reply("/old", Reply::status(status).header("Location", &new)), "");
        home.crawl(NOW).succeeds();
        let status = home.run(&["status", "--now", NOW]).succeeds();
        assert_eq!(status.stdout.contains(&format!("moved for good to {new}")), is_noted);
    }
}

#[test]
fn a_body_is_posted_with_its_dates_and_variables_filled_in() {
    let server = Server::start();
    server.page("/api", feed("Quiz"));
    let settings = "timezone = 'Pacific/Honolulu'\n\
        body = '{\"from\": \"{today-1}\", \"to\": \"{today+31}\", \"key\": \"${HALL_KEY}\"}'";
    let home = installed(&server.url("/api?on={today}"), settings);
    Output::of(home.command(&["crawl", "--now", NOW]).env("HALL_KEY", "k-123456")).succeeds();
    let request = server.requests().pop().unwrap();
    assert_eq!((&*request.method, &*request.path), ("POST", "/api?on=2031-02-28"));
    assert_eq!(request.body, r#"{"from": "2031-02-27", "to": "2031-03-31", "key": "k-123456"}"#);
    assert_eq!(request.header("content-type"), Some("application/json"));
}

#[test]
fn a_body_follows_only_a_307_within_its_own_origin() {
    let (server, other) = (Server::start(), Server::start());
    for (to, status, sent) in
        [(&server, 307, "POST a=1"), (&server, 303, "GET "), (&other, 307, "GET ")]
    {
        let redirect = Reply::status(status).header("Location", &to.page("/new", feed("Quiz")));
        crawled(&server.reply("/old", redirect), "body = 'a=1'");
        let request = to.requests().pop().unwrap();
        assert_eq!(format!("{} {}", request.method, request.body), sent);
    }
}

#[test]
fn a_page_is_read_in_the_encoding_that_it_really_declares() {
    let (server, page) = (Server::start(), concerts());
    let latin = encoding_rs::WINDOWS_1252.encode(&page).0;
    let padding = format!("<!doctype html><style>{}</style>", " ".repeat(5000));
    for (head, body) in [
        (
            format!("{padding}<meta http-equiv=content-type content='text/html;charset=latin1;'>"),
            &*latin,
        ),
        ("<?xml version='1.0' encoding='ISO-8859-1'?>".into(), &*latin),
        (
            "<!-- <meta charset=latin1> --><script>'<meta charset=latin1>'</script>".into(),
            page.as_bytes(),
        ),
        ("<meta charset=utf-16>".into(), page.as_bytes()),
    ] {
        assert_eq!(
            crawled(&server.page("/", [head.as_bytes(), body].concat()), "")[0],
            "Café concert"
        );
    }
}

#[test]
fn zstandard_is_decoded() {
    let (server, body) = (Server::start(), feed("Quiz"));
    // One frame with its size in a byte, and one last block that is stored as it is (RFC 8878).
    let block = ((body.len() as u32) << 3 | 1).to_le_bytes();
    let frame = [&[0x28, 0xb5, 0x2f, 0xfd, 0x20, body.len() as u8], &block[..3], body.as_bytes()];
    let reply = Reply::ok(frame.concat()).header("Content-Encoding", "zstd");
    assert_eq!(crawled(&server.reply("/", reply), ""), ["Quiz"]);
}

/// A SOCKS5 proxy (RFC 1928) that takes every connection to one server.
fn serve_socks(mut client: TcpStream, server: std::net::SocketAddr) -> io::Result<u64> {
    client.read_exact(&mut [0; 3])?;
    client.write_all(&[5, 0])?;
    client.read_exact(&mut [0; 10])?;
    client.write_all(&[5, 0, 0, 1, 0, 0, 0, 0, 0, 0])?;
    let mut onward = TcpStream::connect(server)?;
    let (mut from, mut to) = (client.try_clone()?, onward.try_clone()?);
    thread::spawn(move || io::copy(&mut from, &mut to));
    io::copy(&mut onward, &mut client)
}

#[test]
fn a_socks_proxy_is_used() {
    let (named, reached) = (Server::start(), Server::start());
    reached.page("/", feed("Quiz"));
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let (proxy, address) =
        (format!("socks5://{}", listener.local_addr().unwrap()), reached.address);
    thread::spawn(move || {
        for client in listener.incoming().flatten() {
            thread::spawn(move || serve_socks(client, address));
        }
    });
    let home = installed(&named.url("/"), "");
    let mut command = home.command(&["crawl", "--now", NOW]);
    Output::of(command.env("HTTP_PROXY", proxy).env("NO_PROXY", "")).succeeds();
    assert_eq!((titles(&home), named.connections()), (vec!["Quiz".into()], 0));
}
