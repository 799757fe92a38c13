use super::{NOW, SHOWS, file, home_page, installation, menu, programme};
use crate::support::{Installation, Output, Server, listing};

fn found(page: &str) -> Vec<String> {
    let home = installation();
    home.write("saved.html", page);
    home.site("hall", "https://www.hall.example/", "");
    let output =
        home.run(&["find", "saved.html", "--site", "hall", "--now", NOW, "--format", "jsonl"]);
    let url = |it: &serde_json::Value| {
        it["url"].as_str().unwrap().replace("https://www.hall.example", "")
    };
    output.succeeds().json_lines().iter().map(url).collect()
}

fn add(home: &Installation, url: &str, more: &[&str]) -> Output {
    home.run(&[&["add", url, "--name", "hall", "--now", NOW], more].concat())
}

#[test]
fn the_listing_outranks_what_only_mentions_events() {
    let decoys = [
        ("/about", "About"),
        ("/hire", "Private events"),
        ("/events/archive", "Past events"),
        ("/events/2029", "Events 2029"),
        ("/events/jazz", "Concert on 10 March"),
        ("https://other.example/events", "Events"),
        ("#events", "Events"),
        ("/news", "News"),
        ("/meeting-rooms", "Meeting Rooms"),
        ("/academic-calendar", "Academic Calendar"),
    ];
    let listings = [
        ("/p/4", "What’s On"),
        ("/p/4", "イベント情報"),
        ("/p/4", "Veranstaltungskalender"),
        ("/p/4", "<img src=a.png alt=Événements>"),
        ("/EventCalendar.aspx", "<img src=a.png>"),
        ("https://events.hall.example/", "Come along"),
    ];
    for link in listings {
        assert_eq!(found(&home_page(&[&decoys[..], &[link]].concat()))[0], link.0, "{}", link.1);
    }
}

#[test]
fn feeds_frames_and_schedules_are_candidates() {
    let page = "<link rel=alternate type=text/calendar href=/all.ics><iframe src=/widget/calendar></iframe>\
        <iframe src=/advert></iframe><a href=/dates.pdf>Meeting schedule</a><a href=/budget.pdf>Budget</a>";
    let mut urls = found(page);
    urls.sort();
    assert_eq!(urls, ["/all.ics", "/dates.pdf", "/widget/calendar"]);
}

#[test]
fn add_takes_the_link_that_reads_best_and_asks_for_each_page_once() {
    let (home, server) = (installation(), Server::start());
    let links = [
        ("/calendar", "Calendar"),
        ("/broken", "Events"),
        ("/season", "Programme"),
        ("/us", "About"),
    ];
    let url = server.page("/", home_page(&links));
    server.page("/calendar", home_page(&links));
    let listing = server.page("/season", programme());
    add(&home, &url, &["--here"]).exits(1).says("Nothing was written");
    add(&home, &url, &[]).succeeds().says("Seed Swap");
    assert!(file(&home, "hall").starts_with(&format!("# Found from {url}\nurl = \"{listing}\"\n")));
    assert_eq!(server.paths(), ["/", "/", "/calendar", "/season", "/broken"]);
}

#[test]
fn a_home_page_with_the_next_few_events_gives_way_to_the_whole_list() {
    let (home, server) = (installation(), Server::start());
    let teaser = listing(&SHOWS[..3]).replace("<body>", &menu(&[("/all", "All events")]));
    let all = server.page("/all", programme());
    add(&home, &server.page("/", teaser), &[]).succeeds();
    assert!(file(&home, "hall").contains(&all));
}

#[test]
fn a_feed_is_preferred_only_if_it_has_the_same_events() {
    let days = ["0310", "0312", "0314", "0402", "0409"];
    for (count, chosen) in [(5, "/feed.ics\""), (1, "/events\"")] {
        let (home, server) = (installation(), Server::start());
        let event = |(day, (_, title))| {
            format!("BEGIN:VEVENT\nSUMMARY:{title}\nDTSTART:2031{day}T190000\nEND:VEVENT\n")
        };
        let events: String = days.into_iter().zip(SHOWS).take(count).map(event).collect();
        server.page("/feed.ics", format!("BEGIN:VCALENDAR\n{events}END:VCALENDAR\n"));
        server
            .page("/events", programme().replace("</ul>", "</ul><a href=/feed.ics>Subscribe</a>"));
        add(&home, &server.page("/", home_page(&[("/events", "Events")])), &[]).succeeds();
        assert!(file(&home, "hall").contains(chosen), "{}", file(&home, "hall"));
    }
}

#[test]
fn the_search_keeps_to_robots_txt_and_max_pages() {
    let (home, server) = (installation(), Server::start());
    home.write("hedgerow.toml", "[defaults]\ndelay = '0s'\nmax_pages = 3");
    server.page("/robots.txt", "User-agent: *\nDisallow: /events");
    let links = [("/events", "Events"), ("/calendar", "Calendar"), ("/season", "Programme")];
    add(&home, &server.page("/", home_page(&links)), &[]).exits(1);
    assert_eq!(server.paths(), ["/", "/calendar"]);
}

#[test]
fn see_all_stands_for_the_heading_of_its_section() {
    let page = "<div><h2>News</h2><a href=/p/1>See all</a></div>\
        <div><h2>Events</h2><div><h3>Jazz</h3>4 May</div><a href=/p/2>See all</a></div>";
    assert_eq!(found(page)[0], "/p/2");
}
