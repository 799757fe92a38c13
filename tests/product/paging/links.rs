use super::NOW;
use crate::support::{Installation, Reply, Server, listing};

/// Three events of a month, with some links below them.
fn month(name: &str, links: &str) -> String {
    let shows = [(10, "Jazz Night"), (12, "Seed Swap"), (14, "Lantern Walk")];
    let shows = shows.map(|(day, title)| (format!("{day} {name} 2031, 7pm"), title));
    let shows: Vec<_> = shows.iter().map(|(date, title)| (date.as_str(), *title)).collect();
    listing(&shows).replace("</body>", &format!("<div>{links}</div></body>"))
}

#[track_caller]
fn crawl(server: &Server, path: &str, settings: &str) -> Installation {
    let home = Installation::new();
    home.site("hall", &server.url(path), settings);
    home.crawl(NOW).succeeds();
    home
}

#[test]
fn next_links_are_followed_however_they_are_written() {
    for link in [
        "<a href='?page=2'>Next »</a>",
        "<a href='?page=2'>次の10件へ</a>",
        "<b>1</b> <a href='?page=2'>2</a>",
        "<a href='?page=2'>›</a> <a href='?page=9'>»</a>",
        "<a href='?page=2' aria-label='Next page'><i></i></a>",
        "<a href='?page=2'><img src=n.gif alt='翌月'></a>",
        "<a href='?page=2'><img class=next src=n.gif></a> <a href=/news>More</a>",
        "<link rel=next href='?page=2'>",
        "<a href='?page=2'><span class=hidden>Page</span> 2</a>",
        "[１] <a href='?page=2'>[２]</a>",
        "<a href='?page=2'>Next <span class=hidden>set of results</span></a>",
        "<a href='?page=2' class=cal-next>April</a>",
        "<a href='?page=1'>« February</a> <a href='?page=2'>April »</a>",
        "<a href='?page=2'>4月 ></a> <a href=/talk>April showers »</a>",
        "<a href='?page=2'>April 2031 →</a> <a href=/old>April 2019 →</a>",
        "<a href='?page=2'>May ›</a> <a href=/shop>Marketplace ›</a>",
        "<a href='?page=2'>Show more events</a>",
    ] {
        let server = Server::start();
        server.page("/", month("March", &format!("<a href='?page=0'>Previous</a> {link}")));
        server.page("/?page=2", month("April", "<a href='/#top'>Next</a>"));
        let home = crawl(&server, "/", "");
        assert_eq!(server.paths(), ["/", "/?page=2"], "{link}");
        assert_eq!(home.query("SELECT count(*) FROM events"), ["6"], "{link}");
    }
}

#[test]
fn months_are_followed_forward_to_the_horizon_past_an_empty_one() {
    let server = Server::start();
    let tabs = |before, after| {
        format!("<a href=/2031/{before}/>«</a> <a href=/2031/{after}/>Next month</a>")
    };
    server.page("/", month("March", "<a href=/2031/02/>February</a> <a href=/2031/04/>April</a>"));
    server.page("/2031/04/", format!("<h1>What's on</h1><p>No events.</p>{}", tabs("03", "05")));
    server.page("/2031/05/", month("May", &tabs("04", "06")));
    let home = crawl(&server, "/", "horizon = '2mo'");
    assert_eq!(server.paths(), ["/", "/2031/04/", "/2031/05/"]);
    assert_eq!(home.query("SELECT count(*) FROM events"), ["6"]);
}

#[test]
fn a_template_is_filled_for_each_month_and_page() {
    let server = Server::start();
    server.page("/2031-03/1", month("March", ""));
    server.page("/2031-04/1", month("April", ""));
    let home = crawl(&server, "/{year}-{month}/{page}", "horizon = '2mo'");
    assert_eq!(home.query("SELECT count(*) FROM events"), ["6"]);
    assert_eq!(server.hits("/2031-03/2"), 1);
    assert_eq!(server.hits("/2031-06/1"), 0);
}

#[test]
fn a_listing_in_a_frame_is_found() {
    let server = Server::start();
    server.page("/", "<h1>What's on</h1><iframe src=/inner></iframe>");
    server.page("/inner", month("March", ""));
    assert_eq!(crawl(&server, "/", "").query("SELECT count(*) FROM events"), ["3"]);
}

#[test]
fn another_host_is_followed_only_when_allowed() {
    let (server, other) = (Server::start(), Server::start());
    let next = other.page("/more", month("April", ""));
    server.page("/", month("March", &format!("<a href='{next}'>Next</a>")));
    crawl(&server, "/", "");
    assert!(other.requests().is_empty());
    let home = crawl(&server, "/", &format!("allow_hosts = ['{}']", other.url("/")));
    assert_eq!(home.query("SELECT count(*) FROM events"), ["6"]);
}

#[test]
fn the_events_of_a_page_that_fails_are_not_withdrawn() {
    let server = Server::start();
    server.page("/", month("March", "<a href=/more>Next</a>"));
    server.page("/more", month("April", ""));
    let home = crawl(&server, "/", "retries = 0");
    server.reply("/more", Reply::status(500));
    for day in ["2031-03-02", "2031-03-03", "2031-03-04"] {
        home.crawl(day);
    }
    assert_eq!(home.query("SELECT count(*) FROM events WHERE status = 'scheduled'"), ["6"]);
}

#[test]
fn numbered_links_may_count_entries_rather_than_pages() {
    let server = Server::start();
    server.page("/", month("March", "1 <a href='?start=3'>2</a>"));
    server.page("/?start=3", month("April", "<a href='?start=0'>1</a> 2 <a href='?start=6'>3</a>"));
    server.page("/?start=6", month("May", "<a href='?start=3'>2</a> 3"));
    crawl(&server, "/", "");
    assert_eq!(server.paths(), ["/", "/?start=3", "/?start=6"]);
}
