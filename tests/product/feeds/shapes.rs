//! JSON and XML that no description names, read by evidence and taught by example.

use serde_json::json;

use super::{LONDON, NOW, extract, fields, read};
use crate::support::{Installation, Server};

#[test]
fn unknown_apis_are_read_with_no_mapping() {
    let mut wrong = Vec::new();
    for case in include_str!("shapes.txt").split("\n\n").skip(1) {
        let [name, expected, text] = case.splitn(3, '\n').collect::<Vec<_>>()[..] else {
            panic!("{case}")
        };
        let output = extract(text, "details = false");
        let events = fields(&output, "starts_at ends_at title place").join("; ");
        let held = if output.code == Some(0) { "" } else { "held " };
        let found = format!("{held}{}", events.replace("2031-", "").replace(":00+00:00", ""));
        if found != expected {
            wrong.push(format!("{name}: {found}\n{}", output.stderr));
        }
    }
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
}

#[test]
fn uploads_are_no_events_and_the_refusal_lists_their_keys() {
    let upload =
        json!({"title": "IMG_2041", "date": "2031-01-05 08:40:00", "mime_type": "image/jpeg"});
    extract(json!({"items": [upload]}).to_string(), "")
        .exits(1)
        .says(r#"The keys in "items" are ["title", "date", "mime_type"]"#);
}

#[test]
fn empty_lists_are_valid_however_they_are_wrapped() {
    for text in [
        r#"{"d": "[]"}"#,
        r#"{"data": {"events": []}, "name": "Hall", "start": "2031-03-01"}"#,
        "<meetings/>",
    ] {
        assert!(read(text, "", "title").is_empty(), "{text}");
    }
    extract(r#"{"data": [], "errors": [{"message": "quota"}]}"#, "").exits(1);
    extract("<?xml version='1.0'?><meetings><meeting>", "")
        .exits(1)
        .says("it is XML, but it is cut off");
}

#[test]
fn a_piece_of_a_page_within_json_is_read_and_held() {
    let row = |day, title| format!("<li><h3>{title}</h3><p>{day} March 2031, 7pm</p></li>");
    let html = format!(
        "<ul>{}{}{}</ul>",
        row(10, "Village Quiz"),
        row(11, "River Walk"),
        row(12, "Barn Dance")
    );
    let output = extract(json!({"success": true, "html": html}).to_string(), "")
        .exits(1)
        .says("from HTML within it");
    assert_eq!(fields(&output, "title"), ["Village Quiz", "River Walk", "Barn Dance"]);
}

#[test]
fn an_example_says_which_column_is_which() {
    let show = |act, hall, day| {
        json!({"title": format!("Live {day}"), "act": act, "venue": "Harbour Trust", "in": hall,
            "start": format!("2031-03-{day}T18:00"), "on_stage": format!("2031-03-{day}T19:30:00Z")})
    };
    let feed = json!([show("Owl Trio", "Cellar", 10), show("Ada Quartet", "Barn", 11)]);
    let example =
        "[[example]]\ntitle = 'Owl Trio'\nstarts_at = '2031-03-10T19:30'\nplace = 'Cellar'";
    assert_eq!(
        read(feed.to_string(), example, "starts_at title place")[1],
        "2031-03-11T19:30:00+00:00|Ada Quartet|Barn"
    );
}

#[test]
fn an_example_teaches_the_clock_and_the_order_to_any_kind_of_feed() {
    let settings =
        "timezone = 'America/Chicago'\n[[example]]\ntitle = 'Quiz'\nstarts_at = '2031-04-03T17:30'";
    for feed in [
        r#"[{"title": "Quiz", "start": "2031-04-03T17:30:00Z"}]"#,
        r#"[{"title": "Quiz", "start": "2031-04-03 22:30:00"}]"#,
        r#"[{"title": "Quiz", "start": "03/04/2031 17:30"}]"#,
        "title,start\nQuiz,2031-04-03T17:30:00Z\n",
        "BEGIN:VCALENDAR\nBEGIN:VEVENT\nSUMMARY:Quiz\nDTSTART:20310403T173000Z\nEND:VEVENT\nEND:VCALENDAR\n",
    ] {
        assert_eq!(read(feed, settings, "starts_at"), ["2031-04-03T17:30:00-05:00"], "{feed}");
    }
}

#[test]
fn what_an_example_taught_outlasts_it() {
    let (home, server) = (Installation::new(), Server::start());
    let settings = "timezone = 'America/Chicago'\n[[example]]\ntitle = 'Board 1'\nstarts_at = '2031-04-01T17:30'";
    home.site("town", &server.url("/"), settings);
    for first in 1..4 {
        let days = (first..first + 3).map(|day| json!({"title": format!("Board {day}"), "start": format!("2031-04-0{day}T17:30:00Z")}));
        server.page("/", json!(days.collect::<Vec<_>>()).to_string());
        home.crawl(&format!("2031-04-0{first}")).succeeds();
    }
    assert_eq!(
        home.query(
            "SELECT count(*), min(substr(starts_at, 12)), max(substr(starts_at, 12)) FROM events"
        ),
        ["5|17:30:00-05:00|17:30:00-05:00"]
    );
}

#[test]
fn times_that_only_claim_to_be_utc_are_held_until_the_clock_is_set() {
    let feed = |starts: [&str; 3]| {
        json!(starts.map(|start| json!({"title": "Board", "start": format!("2031-{start}:00Z")})))
            .to_string()
    };
    let (zone, local) =
        ("timezone = 'America/Los_Angeles'", "timezone = 'America/Los_Angeles'\nclock = 'local'");
    let mornings = feed(["04-01T09:00", "04-02T10:00", "04-03T18:00"]);
    extract(&mornings, zone).exits(1).says("middle of the night");
    assert_eq!(read(&mornings, local, "starts_at")[0], "2031-04-01T09:00:00-07:00");
    extract(feed(["03-04T18:00", "04-01T18:00", "12-02T18:00"]), zone)
        .exits(1)
        .says("when the clocks change");
    extract(feed(["03-04T18:00", "04-01T17:00", "12-02T18:00"]), zone).succeeds();
    let shown = json!([{"title": "Board", "start": "2031-04-01T18:00:00Z", "time": "6:00 PM"}]);
    assert_eq!(read(shown.to_string(), zone, "starts_at"), ["2031-04-01T18:00:00-07:00"]);
}

#[test]
fn an_unsure_feed_waits_until_it_is_accepted() {
    let (home, server) = (Installation::new(), Server::start());
    home.site("hall", &server.page("/", r#"[{"title": "Fair", "date": "2031-02-03"}]"#), LONDON);
    home.crawl(NOW).exits(1).says("may not be when the events start");
    assert!(home.query("SELECT title FROM events").is_empty());
    home.run(&["accept", "hall", "--now", NOW]).succeeds();
    assert_eq!(home.query("SELECT title FROM events"), ["Fair"]);
}

#[test]
fn a_mapping_can_cut_compose_and_add_fields_in_any_kind_of_feed() {
    let mapping = r#"[fields]
        title = { from = "what", regex = '^(.+) @' }
        place = ["room", { from = "what", regex = '@ (.+)' }]
        starts_at = { from = "on", regex = '(\d\d)(\d\d)(\d\d)', template = "20{3}-{2}-{1}" }
        url = { template = "https://example.org/e/{ref}" }
        links.Programme = "pdf"
        extra.host = "by""#;
    let elements = "<what>Quiz @ Barn</what><on>100331</on><ref>7</ref><pdf>https://example.org/7.pdf</pdf><by>Parish</by>";
    for feed in [
        json!([{"what": "Quiz @ Barn", "on": "100331", "ref": 7, "pdf": "https://example.org/7.pdf", "by": "Parish"}]).to_string(),
        "what,on,ref,pdf,by\nQuiz @ Barn,100331,7,https://example.org/7.pdf,Parish\n".to_owned(),
        format!("<rss><channel><item>{elements}</item></channel></rss>"),
        format!("<diary><entry>{elements}</entry><entry>{elements}</entry></diary>"),
    ] {
        assert_eq!(
            read(&feed, mapping, "starts_at title place url links extra"),
            [r#"2031-03-10|Quiz|Barn|https://example.org/e/7|[{"label":"Programme","url":"https://example.org/7.pdf"}]|{"host":"Parish"}"#],
            "{feed}"
        );
    }
    extract("[]", "fields.title = { from = 'a', regex = '(' }")
        .exits(2)
        .says("not a regular expression");
    extract("[]", "fields.title = { regex = 'a' }").exits(2).says("`from`");
    extract("[]", "fields.titel = 'a'").exits(2).says("did you mean `title`");
}

#[test]
fn a_status_of_any_name_cancels_unless_it_is_a_sales() {
    for (status, expected) in [
        (json!({"meetingStatus": "Canceled"}), "cancelled"),
        (json!({"status": "publish", "dates": {"status": {"code": "postponed"}}}), "postponed"),
        (json!({"registrationStatus": "Cancelled"}), "scheduled"),
    ] {
        let feed = json!([{"title": "Board", "start": "2031-03-10T18:00", "details": status}]);
        assert_eq!(read(feed.to_string(), "", "status"), [expected], "{feed}");
    }
}

#[test]
fn midnight_utc_is_an_evening_in_america_but_is_held_if_it_may_be_a_day() {
    let zone = "timezone = 'America/Chicago'";
    let feed = |hour: Option<&str>| {
        let show = |day| json!({"title": "Jazz", "start": format!("2031-04-{day}T00:00:00Z"), "time": hour});
        json!([show(11), show(12), show(13)]).to_string()
    };
    assert_eq!(read(feed(Some("7:00 PM")), zone, "starts_at")[0], "2031-04-10T19:00:00-05:00");
    extract(feed(None), zone).exits(1).says("may stand for whole days");
    assert_eq!(read(feed(None), &format!("{zone}\nclock = 'local'"), "starts_at")[0], "2031-04-11");
}

#[test]
fn a_local_midnight_written_in_utc_takes_the_hour_beside_it() {
    let feed = json!([{"title": "Jazz", "date": "2031-04-09T15:00:00Z", "start": "19:00"}]);
    let starts = read(feed.to_string(), "timezone = 'Asia/Tokyo'", "starts_at");
    assert_eq!(starts, ["2031-04-10T19:00:00+09:00"]);
}

#[test]
fn midnight_utc_on_both_sides_of_a_change_of_clocks_is_a_day() {
    let days = ["2031-03-04", "2031-04-01", "2031-05-06"];
    let feed = days.map(|day| json!({"title": "Board", "start": format!("{day}T00:00:00Z")}));
    assert_eq!(read(json!(feed).to_string(), "timezone = 'America/Chicago'", "starts_at"), days);
}
