//! Documents as sites, and pages that link to them.

use std::fs::read_to_string;

use super::{
    NOW,
    files::{Sheet, pdf},
};
use crate::support::{Installation, Server, listing};

const TITLES: [&str; 4] = ["Seed Swap", "Repair Cafe", "Lantern Walk", "Poetry Open Mic"];

fn schedule(year: i32) -> Vec<u8> {
    let days = ["12 March", "16 April", "14 May", "11 June"];
    let rows = days
        .iter()
        .zip(TITLES)
        .map(|(day, title)| format!("{day} {year}|7.30pm|{title}|Quay Hall"));
    let rows: Vec<_> = ["Date|Time|Event|Venue".to_owned()].into_iter().chain(rows).collect();
    let rows: Vec<_> = rows.iter().map(String::as_str).collect();
    let sheet = Sheet::default().sized(18, 50, 100, "Upcoming events");
    pdf(&[sheet.rows(&[50, 160, 220, 360], 140, 16, &rows)])
}

fn page(links: &[(&str, &str)]) -> String {
    let link = |(href, text): &(&str, &str)| format!("<li><a href='{href}'>{text}</a>");
    format!(
        "<title>Quay Hall</title><h1>Meetings</h1><ul>{}</ul></html>",
        links.iter().map(link).collect::<String>()
    )
}

#[test]
fn a_pdf_is_added_learned_and_crawled_like_a_page() {
    let (home, server) = (Installation::new(), Server::start());
    let url = server.page("/dates", schedule(2031));
    home.run(&["add", &url, "--name", "hall", "--now", NOW]).succeeds().says("is a PDF");
    home.site("hall", &url, "encoding = 'shift_jis'");
    home.crawl(NOW).succeeds();
    assert_eq!(
        home.query("SELECT starts_at, title, place FROM events ORDER BY 1 LIMIT 1"),
        ["2031-03-12T19:30:00+00:00|Seed Swap|Quay Hall"]
    );
    home.run(&["patterns", "hall"]).succeeds();
    home.crawl("2031-03-02").succeeds().says("unchanged");
}

#[test]
fn selectors_apply_to_the_converted_page() {
    let (home, server) = (Installation::new(), Server::start());
    let select = "[select]\nrecord = 'tr'\ndate = 'td:nth-child(1)'\ntitle = 'td:nth-child(3)'";
    home.site("hall", &server.page("/dates", schedule(2031)), select);
    home.crawl(NOW).succeeds();
    assert_eq!(home.query("SELECT title FROM events ORDER BY starts_at"), TITLES);
}

#[test]
fn a_linked_schedule_is_followed_and_then_next_years() {
    let (home, server) = (Installation::new(), Server::start());
    let others = [
        ("/2030.pdf", "2030 meeting schedule"),
        ("/fees.pdf", "Fee schedule"),
        ("/m.pdf", "Minutes"),
    ];
    let offer = |year: i32| {
        let (href, text) = (format!("/view/{year}"), format!("{year} meeting schedule (PDF)"));
        server.page(&href, schedule(year));
        server.page("/board", page(&[&others[..], &[(&href, &text)]].concat()))
    };
    home.site("board", &offer(2031), "");
    home.crawl(NOW).succeeds();
    assert_eq!(server.paths(), ["/board", "/view/2031"]);
    offer(2032);
    home.crawl("2031-12-20").succeeds();
    assert_eq!(
        home.query("SELECT substr(starts_at, 1, 4), status, count(*) FROM events GROUP BY 1, 2"),
        ["2031|scheduled|4", "2032|scheduled|4"]
    );
}

#[test]
fn a_school_year_lasts_into_the_next() {
    let (home, server) = (Installation::new(), Server::start());
    let links = [
        ("/a.pdf", "令和11年度 年間行事予定"),
        ("/b.pdf", "令和12年度 年間行事予定"),
        ("/c.pdf", "2031-32 school calendar"),
    ];
    home.site("school", &server.page("/", page(&links)), "");
    server.page("*", schedule(2031));
    home.crawl(NOW);
    assert_eq!(server.paths(), ["/", "/b.pdf", "/c.pdf"]);
}

#[test]
fn a_page_with_its_own_events_is_not_left_for_a_schedule() {
    let (home, server) = (Installation::new(), Server::start());
    let shows = [("4 March 2031", "Seed Swap"), ("9 March 2031", "Film"), ("2 April 2031", "Fair")];
    let page = listing(&shows).replace("</ul>", "</ul><a href=/print.pdf>Calendar to print</a>");
    home.site("hall", &server.page("/", page), "");
    home.crawl(NOW).succeeds();
    assert_eq!(server.paths(), ["/"]);
}

#[test]
fn add_allows_the_host_that_keeps_the_schedule() {
    let (home, server, files) = (Installation::new(), Server::start(), Server::start());
    let file = files.page("/dates.pdf", schedule(2031));
    let url = server.page("/board", page(&[(&file, "Meeting dates")]));
    home.write("hedgerow.toml", "[defaults]\ndelay = '0s'");
    home.run(&["add", &url, "--name", "board", "--now", NOW])
        .succeeds()
        .says("each crawl will follow");
    let written = read_to_string(home.path("sites/board.toml")).unwrap();
    assert!(
        written.contains(&url) && written.contains("allow_hosts = [\"127.0.0.1\"]"),
        "{written}"
    );
    home.crawl(NOW).succeeds();
    assert_eq!(home.query("SELECT count(*) FROM events"), ["4"]);
}
