use super::NOW;
use crate::support::{Installation, Reply, Server};

/// The title, the day in March, the hour and the place.
const SHOWS: [(&str, u8, u8, &str); 5] = [
    ("Harbour Jazz Night", 20, 19, "Main Hall"),
    ("Community Seed Swap", 22, 10, "Garden Room"),
    ("Winter Lantern Walk", 24, 18, "Quay Park"),
    ("Monthly Repair Cafe", 26, 14, "The Old Forge"),
    ("Poetry Open Mic", 28, 20, "Nan's Kitchen"),
];
const EVENTS: &str =
    "SELECT starts_at, title, place FROM events WHERE status = 'scheduled' ORDER BY 1";

fn framed(main: &str) -> String {
    format!(
        "<!doctype html><html lang=en><title>Quay Hall</title><nav><a href=/>Home</a> \
         <a href=/hire>Hire the hall</a> <a href=/about>About the trust</a></nav>\
         <main>{main}</main>\
         <footer>Box office 09:00-17:00, Dock Road Centre</footer></html>"
    )
}

fn list(count: usize, is_dated: bool) -> String {
    let rows = SHOWS.iter().take(count).enumerate().map(|(n, (title, day, ..))| {
        let date = if is_dated { format!("<p>{day} March 2031</p>") } else { String::new() };
        format!("<li><h3><a href=/e/{n}>{title}</a></h3>{date}</li>")
    });
    framed(&format!("<h1>What's on</h1><ul>{}</ul>", rows.collect::<String>()))
}

/// Every page has the gala's date. Nothing labels the place, and the last two do not look like one.
fn serve_details(server: &Server, layout: &str) {
    for (n, (title, day, hour, place)) in SHOWS.iter().enumerate() {
        let page = layout.replace("TITLE", title).replace("PLACE", place);
        let page = page
            .replace("DATE", &format!("{day} March 2031"))
            .replace("TIME", &format!("{hour}:00"));
        server.page(
            &format!("/e/{n}"),
            framed(&format!("<p>Our gala is on 1 June 2031 at 20:00</p>{page}")),
        );
    }
}

const LAYOUT: &str = "<h1>TITLE</h1><p>Posted on 3 February 2031</p><div><p>DATE, TIME</p><address>PLACE</address></div>";

fn expected(count: usize) -> Vec<String> {
    let row = |(title, day, hour, place): &(_, _, _, _)| {
        format!("2031-03-{day}T{hour}:00:00+00:00|{title}|{place}")
    };
    SHOWS.iter().take(count).map(row).collect()
}

fn site(is_dated: bool, count: usize, settings: &str) -> (Installation, Server) {
    let (home, server) = (Installation::new(), Server::start());
    home.site(
        "hall",
        &server.page("/", list(count, is_dated)),
        &format!("retries = 0\n{settings}"),
    );
    serve_details(&server, LAYOUT);
    (home, server)
}

fn detail_requests(server: &Server) -> usize {
    server.paths().iter().filter(|path| *path != "/").count()
}

#[test]
fn gaps_are_filled_and_a_new_page_is_read_by_the_stored_pattern() {
    let (home, server) = site(true, 4, "");
    home.crawl(NOW).succeeds();
    assert_eq!(home.query(EVENTS), expected(4));
    server.page("/", list(5, true));
    home.crawl("2031-03-02").succeeds();
    assert_eq!(home.query(EVENTS), expected(5));
    assert_eq!(detail_requests(&server), 5);
}

#[test]
fn a_page_is_fetched_again_only_when_its_record_changes_or_it_is_stale() {
    let (home, server) = site(true, 4, "");
    home.crawl(NOW).succeeds();
    home.crawl("2031-03-02").succeeds();
    assert_eq!(detail_requests(&server), 4);
    server.page("/", list(4, true).replace("Jazz Night", "Jazz Night II"));
    home.crawl("2031-03-03").succeeds();
    assert_eq!((detail_requests(&server), server.hits("/e/0")), (5, 2));
    serve_details(&server, &LAYOUT.replace("TIME", "21:30"));
    home.crawl("2031-03-12").succeeds();
    assert_eq!(detail_requests(&server), 9);
    assert_eq!(home.query("SELECT DISTINCT substr(starts_at, 12, 5) FROM events"), ["21:30"]);
}

#[test]
fn a_listing_with_no_dates_is_read_from_its_detail_pages() {
    let (home, server) = site(false, 5, "");
    home.crawl(NOW).succeeds();
    assert_eq!(home.query(EVENTS), expected(5));
    server.page("/", list(4, false));
    for day in ["2031-03-02", "2031-03-03", "2031-03-04"] {
        home.crawl(day).succeeds();
    }
    assert_eq!(home.query(EVENTS), expected(4));
    assert_eq!(detail_requests(&server), 5);
}

#[test]
fn add_shows_the_events_of_a_listing_with_no_dates() {
    let (home, server) = (Installation::new(), Server::start());
    serve_details(&server, LAYOUT);
    home.write("hedgerow.toml", "[defaults]\ndelay = '0s'");
    home.run(&["add", &server.page("/", list(5, false)), "--now", NOW])
        .succeeds()
        .says("2031-03-22 10:00");
}

#[test]
fn a_list_of_news_gives_no_events() {
    let (home, server) = site(false, 5, "");
    serve_details(&server, "<h1>TITLE</h1><p>DATE</p><p>It went well.</p>");
    home.crawl("2031-04-01");
    assert_eq!(home.query("SELECT count(*) FROM events"), ["0"]);
}

#[test]
fn a_redesign_is_learned_again() {
    let (home, server) = site(false, 4, "");
    home.crawl(NOW).succeeds();
    serve_details(
        &server,
        "<article><h2>TITLE</h2><table><tr><td>PLACE<td>DATE<td>TIME</table></article>",
    );
    server.page("/", list(5, false));
    home.crawl("2031-03-12").succeeds().says("re-learned");
    assert_eq!(home.query(EVENTS), expected(5));
}

#[test]
fn an_outage_of_the_detail_pages_loses_nothing() {
    for reply in [
        Reply::status(500),
        Reply::status(404),
        Reply::ok("<h1>Back on 13 March 2031 at 09:00</h1>"),
    ] {
        let (home, server) = site(false, 4, "");
        home.crawl(NOW).succeeds();
        for n in 0..4 {
            server.reply(&format!("/e/{n}"), reply.clone());
        }
        home.crawl("2031-03-12").succeeds();
        assert_eq!(home.query(EVENTS), expected(4));
    }
}

#[test]
fn what_max_pages_leaves_is_read_by_the_next_crawl() {
    let (home, server) = site(true, 5, "max_pages = 4");
    home.crawl(NOW).succeeds();
    assert_eq!(detail_requests(&server), 3);
    home.crawl("2031-03-02").succeeds();
    assert_eq!(home.query(EVENTS), expected(5));
}

#[test]
fn no_link_is_followed_when_the_site_says_so() {
    for settings in ["max_pages = 1", "details = false"] {
        let (home, server) = site(true, 4, settings);
        home.crawl(NOW).succeeds();
        assert_eq!(server.paths(), ["/"]);
    }
}

#[test]
fn japanese_labels_tell_the_event_from_its_deadline() {
    let (home, server) = (Installation::new(), Server::start());
    let shows =
        [("春の星空観察会", 20, "市民センター"), ("はじめてのパン教室", 22, "ふれあいの家")];
    let mut items = String::new();
    for (title, day, place) in shows {
        let page = format!(
            "<p>更新日：2031年2月3日</p><h1>{title}</h1><dl><dt>申込締切<dd>3月10日（月）17:00\
             <dt>日時<dd>令和13年3月{day}日 午後2時～4時<dt>会場<dd>{place}</dl>"
        );
        let link = server.page(&format!("/{day}"), page);
        items += &format!("<item><title>{title}</title><link>{link}</link></item>");
    }
    let feed = server.page("/", format!("<rss><channel>{items}</channel></rss>"));
    home.site("town", &feed, "timezone = 'Asia/Tokyo'");
    home.crawl(NOW).succeeds();
    assert_eq!(
        home.query(EVENTS),
        [
            "2031-03-20T14:00:00+09:00|春の星空観察会|市民センター",
            "2031-03-22T14:00:00+09:00|はじめてのパン教室|ふれあいの家"
        ]
    );
}

#[test]
fn a_dated_lists_dateless_row_is_read_from_its_page() {
    for day in [20, 24, 28] {
        let (home, server) = site(true, 5, "");
        server.page("/", list(5, true).replace(&format!("<p>{day} March 2031</p>"), ""));
        home.crawl(NOW).succeeds();
        assert_eq!(home.query(EVENTS), expected(5));
        server.page("/", list(5, true));
        home.crawl("2031-03-02").succeeds();
        assert_eq!(home.query("SELECT count(*) FROM sightings"), ["5"]);
    }
}

/// A calendar of the first three shows, with their days alone.
fn calendar(link: impl Fn(usize) -> String) -> String {
    let events = SHOWS.iter().take(3).enumerate().map(|(n, (title, day, ..))| {
        let link = link(n);
        format!(
            "BEGIN:VEVENT\nUID:{n}\nSUMMARY:{title}\nDTSTART:203103{day}\nURL:{link}\nEND:VEVENT\n"
        )
    });
    format!("BEGIN:VCALENDAR\n{}END:VCALENDAR\n", events.collect::<String>())
}

#[test]
fn a_feeds_gaps_are_filled_too() {
    let (home, server) = site(true, 3, "");
    server.page("/", calendar(|n| format!("/e/{n}")));
    home.crawl(NOW).succeeds();
    assert_eq!(home.query(EVENTS), expected(3));
}

#[test]
fn a_page_that_different_events_link_to_is_not_followed() {
    let (home, server) = site(true, 3, "");
    server.page("/", calendar(|_| "/e/0".into()));
    home.crawl(NOW).succeeds();
    assert_eq!(detail_requests(&server), 0);
}
