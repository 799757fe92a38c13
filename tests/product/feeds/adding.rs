use std::fs::read_to_string;

use super::NOW;
use crate::support::{Installation, Output, Server, listing};

const SHOWS: [(&str, &str); 3] = [
    ("2031年3月10日 19:00", "春の星空観察会"),
    ("2031年3月12日 10:00", "はじめてのパン教室"),
    ("2031年3月14日 14:00", "こども映画まつり"),
];

fn add(home: &Installation, url: &str, more: &[&str]) -> Output {
    home.run(&[&["add", url, "--now", NOW], more].concat())
}

#[test]
fn a_url_is_enough() {
    let (home, server) = (Installation::new(), Server::start());
    let url = server.page("/", listing(&SHOWS));
    add(&home, &url, &[])
        .succeeds()
        .says("is a web page")
        .says("はじめてのパン教室")
        .says("Assumed the time zone Asia/Tokyo");
    let written = read_to_string(home.path("sites/127-0-0-1.toml")).unwrap();
    assert_eq!(written, format!("url = \"{url}\"\ntimezone = \"Asia/Tokyo\"\nlanguage = \"ja\"\n"));
    home.crawl(NOW).succeeds();
    assert_eq!(
        home.query("SELECT min(starts_at), count(*) FROM events"),
        ["2031-03-10T19:00:00+09:00|3"]
    );
}

#[test]
fn nothing_is_overwritten() {
    let (home, server) = (Installation::new(), Server::start());
    let (one, other) = (server.page("/a", listing(&SHOWS)), server.page("/b", listing(&SHOWS)));
    let taken = home.site("127-0-0-1", &one, "# mine");
    let before = read_to_string(&taken).unwrap();
    add(&home, &one, &[]).exits(1).says("already has this URL");
    add(&home, &other, &["--name", "127-0-0-1"]).exits(1).says("already exists");
    add(&home, &other, &["--name", "../outside"]).exits(2);
    add(&home, &other, &[]).succeeds().says("127-0-0-1-b.toml");
    let private = server.page("/private-4f9a/", listing(&SHOWS));
    add(&home, &private, &[]).succeeds().says("127-0-0-1-2.toml");
    assert_eq!(read_to_string(&taken).unwrap(), before);
}

#[test]
fn a_pages_language_does_not_undo_a_more_exact_default() {
    let (home, server) = (Installation::new(), Server::start());
    home.write("hedgerow.toml", "[defaults]\nlanguage = 'en-GB'");
    let shows = [("03/04/2031", "Bat Walk"), ("05/04/2031", "Moth Night"), ("06/05/2031", "Fair")];
    let url = server.page("/", format!("<html lang=en>{}", listing(&shows)));
    add(&home, &url, &["--name", "hall"]).succeeds().says("2031-04-03");
    home.run(&["extract", "--site", "hall", "--now", NOW]).succeeds().says("2031-05-06");
}

#[test]
fn a_bare_host_and_a_blank_file_have_their_causes_named() {
    let home = Installation::new();
    add(&home, "example.org", &[]).exits(1).says("starts with https://");
    home.write("saved.html", "");
    add(&home, "saved.html", &[]).exits(1).says("The page is blank");
}

#[test]
fn an_example_is_kept_in_the_file() {
    let (home, server) = (Installation::new(), Server::start());
    let url = server.page("/", listing(&SHOWS));
    add(&home, &url, &["--name", "hall", "--example", "2031-03-10T19:00 | 春の星空観察会"])
        .succeeds();
    let written = read_to_string(home.path("sites/hall.toml")).unwrap();
    assert!(
        written.ends_with(
            "[[example]]\nstarts_at = \"2031-03-10T19:00\"\ntitle = \"春の星空観察会\"\n"
        ),
        "{written}"
    );
    add(&home, &url, &["--example", "星空"]).exits(2).says("begin with the event's start");
}

#[test]
fn a_feed_is_offered_and_tells_its_kind_and_zone() {
    let (home, server) = (Installation::new(), Server::start());
    let feed = "BEGIN:VCALENDAR\nX-WR-TIMEZONE:America/Chicago\nBEGIN:VEVENT\nSUMMARY:Fair\n\
        DTSTART:20310310T150000Z\nEND:VEVENT\nEND:VCALENDAR\n";
    let feed = server.page("/feed", feed);
    let page = listing(&SHOWS)
        .replace("<head>", "<head><link rel=alternate type=text/calendar href=/feed>");
    add(&home, &server.page("/", page), &[]).succeeds().says(&format!("hedgerow add '{feed}'"));
    add(&home, &feed, &[])
        .succeeds()
        .says("an iCalendar feed")
        .says("America/Chicago")
        .says("2031-03-10 10:00");
}

#[test]
fn an_empty_shell_suggests_render_and_writes_nothing() {
    let (home, server) = (Installation::new(), Server::start());
    let url =
        server.page("/", "<title>Hall</title><div id=root></div><script src=/app.js></script>");
    add(&home, &url, &["--name", "hall"]).exits(1).says("empty shell").says("--render");
    assert!(!home.path("sites/hall.toml").exists());
    add(&home, &url, &["--name", "hall", "--allow-empty"]).succeeds();
    assert!(home.path("sites/hall.toml").exists());
}

#[test]
fn a_listing_in_a_frame_is_shown() {
    let (home, server) = (Installation::new(), Server::start());
    server.page("/inner", listing(&SHOWS));
    add(&home, &server.page("/", "<iframe src=/inner></iframe>"), &[])
        .succeeds()
        .says("こども映画まつり");
}
