use std::{net::TcpStream, thread::sleep, time::Duration};

use super::*;

fn after_head(
    head: &'static str,
    body: impl Fn(&mut TcpStream) -> std::io::Result<()> + Send + Sync + 'static,
) -> Reply {
    Reply::raw(move |stream| {
        stream.write_all(format!("HTTP/1.1 {head}\r\n\r\n").as_bytes())?;
        body(stream)
    })
}

fn endless(head: &'static str, piece: &'static str, pause: Duration) -> Reply {
    after_head(head, move |stream| {
        loop {
            stream.write_all(piece.repeat(1000).as_bytes())?;
            sleep(pause);
        }
    })
}

#[test]
fn a_server_that_hangs_or_drips_is_left_at_the_timeout() {
    let server = Server::start();
    for reply in [Reply::hang(), endless("200 OK", " ", Duration::from_millis(50))] {
        refused(&server.reply("/", reply), "timeout = '1s'").says("raise `timeout`");
    }
    assert_eq!(server.hits("/"), 2);
}

#[test]
fn a_body_that_never_ends_swells_or_is_declared_huge_is_refused() {
    let server = Server::start();
    for reply in [
        endless("200 OK", "<p>more</p>", Duration::ZERO),
        Reply::ok(gzip(&vec![b' '; 300_000_000])).header("Content-Encoding", "gzip"),
        after_head("200 OK\r\nContent-Length: 900000000000", |_| Ok(())),
    ] {
        refused(&server.reply("/", reply), "").says("over 32 MB");
    }
}

#[test]
fn an_error_is_reported_without_waiting_for_its_body() {
    let server = Server::start();
    let reply = endless("404 Not Found", " ", Duration::from_secs(1));
    refused(&server.reply("/", reply), "").says("404 Not Found");
}

#[test]
fn two_hundred_cookies_are_no_fault() {
    let cookie = |page: Reply, n| page.header("Set-Cookie", &format!("c{n}={}", "a".repeat(500)));
    let page = (0..200).fold(Reply::ok(feed("Quiz")), cookie);
    assert_eq!(crawled(&Server::start().reply("/", page), ""), ["Quiz"]);
}

#[test]
fn headers_that_never_end_are_refused() {
    let server = Server::start();
    let reply = Reply::raw(|stream| {
        stream.write_all(b"HTTP/1.1 200 OK\r\nX: ")?;
        loop {
            stream.write_all(&[b'x'; 4096])?;
        }
    });
    refused(&server.reply("/", reply), "retries = 0").says("too large");
}

#[test]
fn a_body_that_is_cut_off_is_never_taken_for_the_page() {
    let server = Server::start();
    let packed = gzip(feed("Quiz").as_bytes());
    for reply in [
        after_head("200 OK\r\nContent-Length: 999", |to| to.write_all(feed("Quiz").as_bytes())),
        after_head("200 OK\r\nTransfer-Encoding: chunked", |to| to.write_all(b"3\r\n<p>\r\n")),
        Reply::ok(&packed[..packed.len() - 20]).header("Content-Encoding", "gzip"),
    ] {
        refused(&server.reply("/", reply), "retries = 0").says("cut off");
    }
}

#[test]
fn redirects_that_loop_or_never_arrive_are_refused() {
    let server = Server::start();
    server.reply("/b", Reply::redirect("/a"));
    refused(&server.reply("/a", Reply::redirect("/b")), "").says("in a loop");
    server.handle("*", |request| Reply::redirect(&format!("{}x", request.path)));
    refused(&server.url("/x"), "").says("more than 10 times");
}

#[test]
fn a_robots_txt_that_never_ends_is_read_as_far_as_the_limit() {
    let server = Server::start();
    let rules = "User-agent: *\nDisallow: /staff\n";
    server.reply("/robots.txt", endless("200 OK", rules, Duration::ZERO));
    assert_eq!(crawled(&server.page("/", feed("Quiz")), ""), ["Quiz"]);
    refused(&server.url("/staff"), "").says("robots.txt forbids");
}

#[test]
fn a_host_that_hangs_holds_up_no_other() {
    let (hanging, sound) = (Server::start(), Server::start());
    hanging.reply("*", Reply::hang());
    let installation = Installation::new();
    for n in 0..100 {
        installation.site(&format!("a{n}"), &hanging.url(&format!("/{n}")), "timeout = '10m'");
    }
    installation.site("z", &sound.page("/", feed("Quiz")), "");
    let mut crawl = installation.command(&["crawl"]).spawn().unwrap();
    let served = std::panic::catch_unwind(|| {
        crate::support::eventually("the sound host is crawled", || sound.hits("/") == 1);
    });
    crawl.kill().unwrap();
    crawl.wait().unwrap();
    assert!(served.is_ok());
}
