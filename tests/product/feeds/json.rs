use serde_json::json;

use super::{LONDON, NOW, crawled, extract, fields, read};
use crate::support::{Installation, Reply, Server};

const ALL: &str = "starts_at ends_at title place";

#[test]
fn the_events_calendar_needs_no_mapping_and_is_paged() {
    let (home, server) = (Installation::new(), Server::start());
    let first = json!({"next_rest_url": server.url("/api?page=2"), "events": [{
        "id": 7, "status": "publish", "date": "2030-12-01 09:00:00", "title": "Tea &#038; Tunes",
        "start_date": "2031-03-10 19:00:00", "end_date": "2031-03-10 21:00:00", "all_day": false,
        "timezone": "Europe/London", "image": false, "cost": "£5",
        "description": "<p>Bring a <b>cup</b>.</p>", "venue": {"id": 3, "venue": "Quay Hall"},
    }]});
    let second = json!({"events": [{
        "id": 8, "title": "Spring Fair", "all_day": true, "venue": [],
        "start_date": "2031-03-14 00:00:00", "end_date": "2031-03-15 23:59:59",
    }]});
    server.page("/api?page=2", second.to_string());
    home.site("hall", &server.page("/api", first.to_string()), LONDON);
    home.crawl(NOW).succeeds();
    assert_eq!(
        home.query("SELECT starts_at, ends_at, title, place, description FROM events ORDER BY 1"),
        [
            "2031-03-10T19:00:00+00:00|2031-03-10T21:00:00+00:00|Tea & Tunes|Quay Hall|Bring a cup.",
            "2031-03-14|2031-03-15|Spring Fair||",
        ]
    );
}

#[test]
fn squarespace_needs_no_mapping() {
    let feed = json!({"website": {"siteTitle": "Quay"}, "past": [], "upcoming": [{
        "id": "a1", "title": "Seed Swap", "publishOn": 1900000000000_i64, "fullUrl": "/e/swap",
        "startDate": 1930935600417_i64, "location": {"addressTitle": "Yard", "addressLine1": "3 Dock Road"},
    }]});
    assert_eq!(crawled(feed.to_string(), ""), ["2031-03-10T19:00:00+00:00|Seed Swap|Yard"]);
}

#[test]
fn localist_gives_an_event_for_each_instance() {
    let instance = |id, start| json!({"event_instance": {"id": id, "start": start, "end": null}});
    let feed = json!({"page": {"current": 1, "total": 1}, "events": [{"event": {
        "id": 1, "title": "Life Drawing", "location_name": "Studio", "first_date": "2031-01-05",
        "event_instances": [instance(5, "2031-03-10T14:00:00-05:00"), instance(6, "2031-03-17T14:00:00-05:00")],
    }}]});
    assert_eq!(
        read(feed.to_string(), "", "source_id starts_at title place"),
        [
            "5|2031-03-10T19:00:00+00:00|Life Drawing|Studio",
            "6|2031-03-17T19:00:00+00:00|Life Drawing|Studio"
        ]
    );
}

#[test]
fn google_calendar_ends_a_whole_day_on_the_next() {
    let feed = json!({"kind": "calendar#events", "summary": "Quay Hall", "items": [
        {"kind": "calendar#event", "summary": "Fair", "start": {"date": "2031-03-07"}, "end": {"date": "2031-03-09"}},
        {"kind": "calendar#event", "summary": "Talk", "start": {"dateTime": "2031-03-10T19:00:00Z"}, "location": "Barn"},
    ]});
    assert_eq!(
        read(feed.to_string(), "", ALL),
        ["2031-03-07|2031-03-08|Fair|", "2031-03-10T19:00:00+00:00||Talk|Barn"]
    );
}

#[test]
fn any_other_shape_is_mapped_and_paged_by_jsonpath() {
    let (home, server) = (Installation::new(), Server::start());
    let page = |who, day, more| json!({"r": {"rows": [{"act": {"who": who}, "on": day, "at": "7.30pm", "rm": "Cellar"}]}, "more": more});
    server.page("/api?after=x1", page("Owl Trio", "12 March 2031", None).to_string());
    let url = server.page("/api", page("Ada Quartet", "10 March 2031", Some("x1")).to_string());
    let mapping = "[json]\nevents = '$.r.rows[*]'\nnext = '$.more'\nnext_parameter = 'after'\n\
        [fields]\ntitle = '$.act.who'\nstarts_at = 'on'\nstart_time = '$.at'\nplace = 'rm'";
    home.site("hall", &url, &format!("{LONDON}{mapping}"));
    home.crawl(NOW).succeeds();
    assert_eq!(
        home.query("SELECT starts_at, title, place FROM events ORDER BY 1"),
        [
            "2031-03-10T19:30:00+00:00|Ada Quartet|Cellar",
            "2031-03-12T19:30:00+00:00|Owl Trio|Cellar"
        ]
    );
}

#[test]
fn json_in_a_page_is_found_and_its_changes_are_seen() {
    let (home, server) = (Installation::new(), Server::start());
    home.site("hall", &server.url("/"), LONDON);
    for title in ["Seed Swap", "Seed Swap and Tea"] {
        let state = json!({
            "posts": [{"title": "New roof", "date": "2031-02-03"}],
            "shows": [{"name": title, "startsAt": "2031-03-10T19:00:00Z"}],
        });
        server.page(
            "/",
            format!("<div id=app></div><script>if (a) {{ window.state = {state}; }}</script>"),
        );
        home.crawl(NOW).succeeds();
        assert_eq!(home.query("SELECT title FROM events"), [title]);
    }
}

#[test]
fn a_mapping_is_tried_on_objects_at_any_depth() {
    let feed = json!({"edges": [{"cursor": "a", "it": {"act": {"who": "Owl Trio"}, "on": "2031-03-10", "venue": "Barn"}}]});
    let mapping = "[fields]\ntitle = '$.act.who'\nstarts_at = '$.on'";
    assert_eq!(read(feed.to_string(), mapping, ALL), ["2031-03-10||Owl Trio|Barn"]);
}

#[test]
fn json_in_a_page_can_be_mapped() {
    let page = r#"<p>Hello</p><script type="application/json">{"a":[{"n":"Fair","d":"2031-03-10"}]}</script>"#;
    let mapping = "json.events = '$.a'\n[fields]\ntitle = 'n'\nstarts_at = 'd'";
    assert_eq!(read(page, mapping, ALL), ["2031-03-10||Fair|"]);
}

#[test]
fn an_empty_list_is_not_an_error_but_an_error_is() {
    assert!(read(r#"{"events": []}"#, "", ALL).is_empty());
    assert!(read(r#"{"a": []}"#, "json.events = '$.a[*]'", ALL).is_empty());
    extract(r#"{"error": "quota"}"#, "").exits(1).says("[json]");
    extract(r#"{"events": [{"title": "A"#, "").exits(1).says("cut off");
    extract("[".repeat(100_000), "").exits(1);
    extract("[]", "json.events = 'events['").exits(2).says("not a JSONPath");
}

#[test]
fn posts_are_not_events() {
    let posts = json!([{"date": "2031-02-03T09:00:00", "date_gmt": "2031-02-03T09:00:00", "title": {"rendered": "New roof"}}]);
    extract(posts.to_string(), "").exits(1);
}

#[test]
fn a_script_is_no_link() {
    let feed = json!([{"title": "Fair", "start": "2031-03-10", "url": "javascript:go()"}]);
    assert_eq!(read(feed.to_string(), "", "title url"), ["Fair|"]);
}

#[test]
fn outlooks_zones_are_believed() {
    let event = |zone| {
        format!(
            r#"{{"subject": "{zone}", "location": {{"displayName": "Hall"}},
            "start": {{"dateTime": "2031-07-01T10:00:00.0000000", "timeZone": "{zone}"}}}}"#
        )
    };
    let events = format!(r#"{{"value": [{}, {}]}}"#, event("UTC"), event("Pacific Standard Time"));
    assert_eq!(
        read(events, "", "starts_at place"),
        ["2031-07-01T11:00:00+01:00|Hall", "2031-07-01T18:00:00+01:00|Hall"]
    );
}

#[test]
fn a_comment_above_it_is_named_and_no_event_is_made_of_its_text() {
    let events = "// Saved 3 March 2031\n[{\"title\": \"Quiz\", \"start\": \"2031-03-14\"}]";
    extract(events, "").exits(1).says("not valid").says("line 1");
}

#[test]
fn a_long_text_is_cut_rather_than_copied_whole_to_hundreds_of_dates() {
    let date = |n| serde_json::json!({ "start": 1_930_000_000 + 3600 * n });
    let dates: Vec<_> = (0..400).map(date).collect();
    let event =
        serde_json::json!({ "title": "Tour", "body": "x".repeat(30_000), "sessions": dates });
    let descriptions = read(event.to_string(), "", "description");
    assert_eq!((descriptions.len(), descriptions[0].len()), (400, 20_000));
}

#[test]
fn an_entry_with_no_title_among_events_is_reported() {
    let feed =
        r#"[{"title": null, "start": "2031-03-10"}, {"title": "Quiz", "start": "2031-03-11"}]"#;
    let output = extract(feed, "").succeeds().says("2031-03-10: it has no title");
    assert_eq!(fields(&output, "title"), ["Quiz"]);
    assert_eq!(read(feed, "fixed.title = 'Market'", "title"), ["Market"; 2]);
}

#[test]
fn an_events_own_zone_holds_however_its_times_are_written() {
    for start in ["2031-03-10 07:30", "10 March 2031, 7.30am", "2031/03/10 07:30"] {
        let feed = json!([{"title": "Swim", "timezone": "Asia/Tokyo", "start": start, "end_time": "9:30"}]);
        assert_eq!(
            read(feed.to_string(), "", "starts_at ends_at"),
            ["2031-03-09T22:30:00+00:00|2031-03-10T00:30:00+00:00"]
        );
    }
}

#[test]
fn json_is_utf_8_whatever_its_label() {
    let (home, server) = (Installation::new(), Server::start());
    let reply = crate::support::Reply::ok(r#"[{"title": "Café", "start": "2031-03-10"}]"#);
    home.site(
        "hall",
        &server.reply("/", reply.header("Content-Type", "application/json; charset=iso-8859-1")),
        LONDON,
    );
    home.crawl(NOW).succeeds();
    assert_eq!(home.query("SELECT title FROM events"), ["Café"]);
}

#[test]
fn the_pages_of_a_posted_request_are_asked_for_in_its_body() {
    let shows = |day: u8| json!([{"title": format!("Quiz {day}"), "start": format!("2031-03-{day}T19:00")}]);
    let numbered = |page: u8| json!({"page": page, "total_pages": 2, "events": shows(10 + page)});
    let cursor = |day, more| json!({"data": {"events": {"nodes": shows(day), "pageInfo": {"hasNextPage": more, "endCursor": "c/1"}}}});
    for (first, second, answers) in [
        ("city=3&page=1", "city=3&page=2", [numbered(1), numbered(2)]),
        (r#"{"paging":{"page":1}}"#, r#"{"paging":{"page":2}}"#, [numbered(1), numbered(2)]),
        (
            r#"{"variables":{"after":null}}"#,
            r#"{"variables":{"after":"c/1"}}"#,
            [cursor(11, true), cursor(12, false)],
        ),
    ] {
        let (home, server) = (Installation::new(), Server::start());
        let url = server.handle("/api?v=2", move |request| {
            let page = [first, second].iter().position(|body| request.body == *body);
            page.map_or(Reply::status(400), |page| Reply::ok(answers[page].to_string()))
        });
        home.site("hall", &url, &format!("{LONDON}body = '{first}'"));
        home.crawl(NOW).succeeds();
        assert_eq!(home.query("SELECT title FROM events ORDER BY 1"), ["Quiz 11", "Quiz 12"]);
    }
}

#[test]
fn tomorrow_is_counted_from_the_day_that_a_feed_first_said_it() {
    let (home, server) = (Installation::new(), Server::start());
    home.site("hall", &server.url("/"), LONDON);
    for (day, visits) in [(NOW, 1), ("2031-03-02", 2), ("2031-03-03", 3)] {
        server.page(
            "/",
            format!("title,date,visits\nQuiz,Tomorrow 7pm,{visits}\nFair,9 March 2031,0\n"),
        );
        home.crawl(day).succeeds();
        let starts = home.query("SELECT starts_at FROM events WHERE title = 'Quiz'");
        assert_eq!(starts, ["2031-03-02T19:00:00+00:00"]);
    }
}
