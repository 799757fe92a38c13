//! Pages and feeds that are within `max_megabytes`, and made to cost far more.

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use super::*;
use crate::support::listing;

/// For a source at the limits of what is read.
const MOST_MEGABYTES: usize = 800;

fn crawl_of(body: String) -> (Installation, Output) {
    let server = Server::start();
    let installation = installed(&server.page("/", body), "");
    let output = installation.crawl_within(MOST_MEGABYTES, NOW);
    (installation, output)
}

/// Close to the largest download.
fn filled(before: &str, piece: &str, after: &str) -> String {
    format!("{before}{}{after}", piece.repeat(30_000_000 / piece.len()))
}

fn with_rule(rule: &str) -> String {
    feed("Quiz").replace("SUMMARY", &format!("RRULE:{rule}\r\nSUMMARY"))
}

#[test]
fn three_hundred_thousand_nested_elements_are_refused() {
    let server = Server::start();
    for tag in ["<div>", "<table><tr><td>", "<b class=a>", "<ul><li>"] {
        let page = format!("<html>{}", tag.repeat(300_000));
        refused(&server.page("/", page), "").says("nested more than 2048 deep");
    }
    refused(&server.page("/", "[".repeat(300_000)), "").says("recursion limit");
}

#[test]
fn a_feed_may_nest_as_deep_as_it_likes() {
    let (open, close) = ("<a>".repeat(300_000), "</a>".repeat(300_000));
    let item =
        format!("<item><title>{open}Quiz{close}</title><startdate>2031-04-12</startdate></item>");
    let feed = format!("<rss><channel>{item}</channel></rss>");
    assert_eq!(crawled(&Server::start().page("/", feed), ""), ["Quiz"]);
}

#[test]
fn huge_spans_cost_no_more_than_the_rows_there_are() {
    let events = "<table><tr><th>Date<th>Time<th>Event<tr><td>5 April 2031<td>10:00<td>Fair\
        <tr><td rowspan=4000000000>12 April 2031<td>10:00<td>Choir<tr><td>12:00<td>Seed Swap</table>";
    let notes = "<tr><td rowspan=4000000000 colspan=4000000000>Note".repeat(20_000);
    let page = format!("{events}<table>{notes}</table>");
    assert_eq!(crawled(&Server::start().page("/", page), ""), ["Choir", "Fair", "Seed Swap"]);
}

#[test]
fn an_endless_rule_ends_at_the_horizon_or_is_listed_once() {
    let server = Server::start();
    assert_eq!(crawled(&server.page("/", with_rule("FREQ=WEEKLY")), "horizon = '8w'").len(), 3);
    for rule in ["FREQ=SECONDLY;COUNT=4000000000", "FREQ=DAILY;BYMONTH=2;BYMONTHDAY=31"] {
        assert_eq!(crawled(&server.page("/", with_rule(rule)), ""), ["Quiz"]);
    }
    let hourly: String =
        (0..40).map(|n| with_rule("FREQ=HOURLY").replace("Quiz", &n.to_string())).collect();
    crawl_of(hourly).1.exits(1).says("set a shorter `horizon`");
}

#[test]
fn next_months_end_at_the_horizon_or_at_max_pages() {
    for (months_a_page, pages) in [(1, 13), (0, 20)] {
        let (server, served) = (Server::start(), AtomicUsize::new(0));
        server.reply("/robots.txt", Reply::status(404));
        server.handle("*", move |_| {
            let page = served.fetch_add(1, Relaxed);
            let month = 2 + page * months_a_page;
            let day = |day| format!("{}-{:02}-{day}", 2031 + month / 12, 1 + month % 12);
            let events = [10, 11, 12].map(|n| (day(n), format!("Talk {page} in room {n}")));
            let link = format!("<a href=?view={}>Next month</a></body>", page + 1);
            let events = events.each_ref().map(|(day, title)| (day.as_str(), title.as_str()));
            Reply::ok(listing(&events).replace("</body>", &link))
        });
        assert!(crawled(&server.url("/"), "").len() >= 36);
        assert_eq!(server.paths().len(), pages);
    }
}

#[test]
fn a_feed_of_countless_values_is_refused_before_it_is_parsed() {
    let entity = format!(
        "<!DOCTYPE rss [<!ENTITY a '{}'><!ENTITY b '{}'>]>",
        "a".repeat(900),
        "&a;".repeat(250)
    );
    for feed in [
        filled("[[],", "0,", "0]"),
        filled("<rss>", "<item/>", "</rss>"),
        format!("{entity}<rss><title>{}</title></rss>", "&b;".repeat(20_000)),
        filled("BEGIN:VCALENDAR\nA", ";a", ":\nEND:VCALENDAR"),
    ] {
        refused(&Server::start().page("/", feed), "").says("more than 2000000 values");
    }
    refused(&Server::start().page("/", filled("title,date", ",", "")), "").says("10000000 values");
}

#[test]
fn a_feed_of_countless_events_is_refused() {
    let dates = r#"{"start":"2031-04-12"},"#.repeat(150_000);
    let text = "a".repeat(2000);
    for feed in [
        format!("title,date\n{}", "a,\n".repeat(1_000_000)),
        format!("<rss>{}</rss>", "<item/>".repeat(1_000_000)),
        format!(r#"[{{"title":"{text}","description":"{text}","occurrences":[{dates}{{}}]}}]"#),
    ] {
        crawl_of(feed).1.exits(1).says("more than 200000 events or 250 MB");
    }
}

#[test]
fn a_pages_events_are_read_beside_data_that_is_too_large_to_read() {
    let page = listing(&[("3 May 2031", "Choir"), ("4 May 2031", "Quiz"), ("5 May 2031", "Swap")]);
    let script =
        filled(r#"<script type="application/ld+json">{"startDate":["#, "0,", "0]}</script>");
    let (installation, output) = crawl_of(page.replace("</head>", &script));
    output.succeeds();
    assert_eq!(titles(&installation), ["Choir", "Quiz", "Swap"]);
}
