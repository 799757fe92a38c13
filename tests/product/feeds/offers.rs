//! The feeds that `add` offers for a platform's ordinary page.

use std::fs::read_to_string;

use super::{NOW, platforms::QUIZ};
use crate::support::{Installation, Output, Reply, Server, listing};

const SHOWS: [(&str, &str); 3] =
    [("10 March 2031", "Quiz"), ("11 March 2031", "River Walk"), ("12 March 2031", "Barn Dance")];

fn add(url: &str, more: &[&str]) -> (Output, String) {
    let home = Installation::new();
    let output = home.run(&[&["add", url, "--name", "hall", "--now", NOW], more].concat());
    (output, read_to_string(home.path("sites/hall.toml")).unwrap_or_default())
}

#[test]
fn add_offers_a_platforms_feed_with_its_query() {
    let server = Server::start();
    let head = "<link rel=alternate href='/blog/wp-json/tribe/events/v1/'>";
    let url = server.page("/events", format!("{head}{}", listing(&SHOWS)));
    add(&url, &[]).0.succeeds().says("The Events Calendar, whose feed cannot be read");
    let feed = server.page("/blog/wp-json/tribe/events/v1/events?per_page=50", QUIZ);
    let (output, written) = add(&url, &[]);
    output.succeeds().says(&format!("hedgerow add '{feed}'"));
    assert!(written.contains(&url), "{written}");
}

#[test]
fn add_takes_the_feed_of_a_page_that_shows_nothing_and_posts_to_it() {
    let server = Server::start();
    let api = server.handle("/api", |request| {
        match request.body.contains(r#"beginsOn: \"2031-03-01T"#) {
            true => Reply::ok(QUIZ),
            false => Reply::status(400),
        }
    });
    let url = server.page(
        "/",
        "<noscript>Mobilizon doesn't work properly without JavaScript</noscript><div id=app></div>",
    );
    let (output, written) = add(&url, &["--timezone", "UTC"]);
    output.succeeds().says("Quiz");
    assert!(
        written.contains(&format!("url = \"{api}\"")) && written.contains("{today}"),
        "{written}"
    );
}

#[test]
fn add_prefers_what_robots_txt_allows_and_leaves_the_rest_to_the_operator() {
    let server = Server::start();
    server.page("/robots.txt", "User-agent: *\nDisallow:/*?format=json\nDisallow: /private");
    let page = server.page("/shows", format!("<!-- This is Squarespace. -->{}", listing(&SHOWS)));
    let feed = server.page("/shows?format=json", QUIZ);
    let (output, written) = add(&feed, &[]);
    output
        .succeeds()
        .says("is read instead")
        .says(&format!("hedgerow add '{feed}' --ignore-robots"));
    assert!(written.contains(&format!("url = \"{page}\"\n")), "{written}");
    assert_eq!(server.hits("/shows?format=json"), 0);

    let private = server.page("/private", QUIZ);
    add(&private, &[]).0.exits(1).says("--ignore-robots");
    assert!(add(&private, &["--ignore-robots"]).1.contains("ignore_robots = true"));
}

const WINDOW: &str = "start=2031-01-30&end=2032-02-29";

fn calendar(options: &str) -> String {
    format!("<div id=cal></div><script>new FullCalendar.Calendar(cal, {{ {options} }})</script>")
}

#[test]
fn add_finds_the_one_source_of_a_fullcalendar_in_its_script() {
    let server = Server::start();
    server.page(&format!("/feed.php?cal=2&{WINDOW}"), QUIZ);
    for options in [
        "initialView: 'listWeek', events: '/feed.php?cal=2'",
        r#""events": {"method": "GET", "url": "\/feed.php?cal=2"}"#,
        "eventSources: [ '/feed.php?cal=2' ]",
        "eventSources: [{ color: 'red', url: 'feed.php?cal=2', failure: function() { alert(1) } }, ]",
    ] {
        let (output, written) = add(&server.page("/", calendar(options)), &["--timezone", "UTC"]);
        output.succeeds().says("Quiz");
        assert!(written.contains("/feed.php?cal=2&start={today-30}&end={today+365}"), "{written}");
    }
    let two = calendar("eventSources: ['/feed.php?cal=2', '/feed.php?cal=3']");
    add(&server.page("/", two), &[]).0.exits(1).says("--render");
}

#[test]
fn a_feed_on_another_host_is_taken_if_that_hosts_robots_txt_allows() {
    let (site, vendor, home) = (Server::start(), Server::start(), Installation::new());
    vendor.page("/robots.txt", "User-agent: *\nDisallow: /closed");
    let page = |path: &str| {
        vendor.page(&format!("{path}?{WINDOW}"), QUIZ);
        site.page("/", calendar(&format!("events: '{}'", vendor.url(path))))
    };
    add(&page("/closed"), &[]).0.exits(1).says("robots.txt forbids it").says("--ignore-robots");
    assert_eq!(vendor.hits(&format!("/closed?{WINDOW}")), 0);

    home.run(&["add", &page("/open"), "--timezone", "UTC", "--now", NOW]).succeeds();
    home.crawl(NOW).succeeds();
    assert_eq!(home.query("SELECT title FROM events"), ["Quiz"]);
}

#[test]
fn eventon_and_simbli_are_posted_the_tokens_that_their_pages_have_that_day() {
    for (path, page, api, posted) in [
        (
            "/whats-on/",
            r#"<div class=ajde_evcal_calendar></div><script>var a = {"postnonce":"TOKEN"}</script>"#,
            "/?evo-ajax=eventon_init_load",
            "nonce=TOKEN&",
        ),
        (
            "/SB_Meetings/SB_MeetingListing.aspx?S=7",
            "<div id=grid></div><script>var constr = 'a/b='; var sToken = 'TOKEN';</script>",
            "/Services/api/GetMeetingListing",
            r#""SchoolID": "7", "ConnectionString": "a/b=", "SecurityToken": "TOKEN""#,
        ),
    ] {
        let (home, server) = (Installation::new(), Server::start());
        let serve = |token: &'static str| {
            server.handle(api, move |request| {
                match request.body.contains(&posted.replace("TOKEN", token)) {
                    true => Reply::ok(QUIZ),
                    false => Reply::status(403),
                }
            });
            server.page(path, page.replace("TOKEN", token))
        };
        home.run(&["add", &serve("monday"), "--timezone", "UTC", "--now", NOW]).succeeds();
        serve("tuesday");
        home.crawl(NOW).succeeds();
        assert_eq!(home.query("SELECT title FROM events"), ["Quiz"]);
        server.page(path, "<p>We have moved.");
        home.crawl("2031-03-02").exits(1).says("it gives no value for");
    }
}

#[test]
fn a_page_cannot_name_a_variable_in_the_address_that_add_takes() {
    let feed = calendar("events: '/feed?k=${HALL_KEY}'");
    for page in [&feed[..], "<nav><a href='/events?k=${HALL_KEY}'>Events</a></nav>"] {
        let (home, server) = (Installation::new(), Server::start());
        for key in ["${HALL_KEY}", "%24{HALL_KEY}"] {
            server.page(&format!("/events?k={key}"), listing(&SHOWS));
            server.page(&format!("/feed?k={key}&{WINDOW}"), QUIZ);
        }
        let url = server.page("/", page);
        for command in [&["add", &url, "--timezone", "UTC"][..], &["crawl"]] {
            let mut command = home.command(&[command, &["--now", NOW]].concat());
            Output::of(command.env("HALL_KEY", "sesame-1234")).succeeds();
        }
        assert!(server.paths().iter().all(|path| !path.contains("sesame")), "{:?}", server.paths());
    }
}
