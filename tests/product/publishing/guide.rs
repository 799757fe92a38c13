//! Venues, links, tags and digests, as a guide or a newsroom uses them.

use serde_json::{Value, json};

use super::{NOW, events, exports::read_by_python, id_of, import, titles};
use crate::support::{Browser, Installation, Server, listing};

fn guide() -> Installation {
    let installation = Installation::new();
    installation.write("hedgerow.toml", "[merge.venues]\n\"Town Library\" = [\"Central Branch\"]");
    import(&installation, include_str!("guide.jsonl"), "Europe/London", "2027-07-01T09:00:00Z");
    installation
}

#[test]
fn filters_find_the_same_events_with_and_without_the_search_index() {
    let installation = guide();
    let edit = r#"{"site":"guide","source_id":"6","title":"Harvest Supper","starts_at":"2027-09-20T19:00","place":"Quay Hall","status":"withdrawn"}"#;
    import(&installation, edit, "Europe/London", "2027-07-13T09:00:00Z");
    let walk = "[Harbour](x) *Walk*";
    for _ in 0..2 {
        let found = |arguments: &[&str]| titles(&installation, arguments);
        assert_eq!(found(&["--venue", "central branch"]), ["Story Time"; 3]);
        assert_eq!(found(&["--place", "town library"]), ["Story Time"; 3]);
        assert_eq!(found(&["--near", "51.51,-0.12", "--km", "2"]), ["Planning Board"]);
        assert_eq!(found(&["--near", "51.51,-0.12", "--km", "12"]), ["Planning Board", walk]);
        assert_eq!(found(&["--near", "-33.9,151.2"]), [""; 0]);
        assert_eq!(found(&["--not-tag", "family"]), ["Planning Board", walk]);
        assert_eq!(found(&["--tag", "civic", "--tag", "none"]), ["Planning Board"]);
        assert_eq!(found(&["--changed-since", "-7d"]), ["Harvest Supper"]);
        assert_eq!(found(&["--changed-since", "2027-07-13T09:00:01Z"]), [""; 0]);
        installation.run(&["index"]).succeeds();
    }
    installation.run(&["events", "--venue", "Nowhere"]).exits(2).says("no venue named");
    installation.run(&["events", "--near", "north"]).exits(2).says("such as 51.5,-0.12");
}

#[test]
fn a_mirror_learns_of_hidden_and_merged_events() {
    let installation = guide();
    for decision in [&["hide", "1", "2"][..], &["unhide", "2"], &["merge", "3", "4"]] {
        installation.run(&[decision, &["--now", "2027-07-13T09:00:00Z"]].concat()).succeeds();
    }
    for (since, removed) in [("-7d", json!([1, 4])), ("today", json!([]))] {
        let changes = events(&installation, "json", &["--changed-since", since]);
        assert_eq!(serde_json::from_str::<Value>(&changes).unwrap()["removed"], removed);
    }
}

#[test]
fn links_notes_and_venues_reach_every_export() {
    let installation = guide();
    let agenda = "https://guide.example/agenda%20(1).pdf";
    let event: Value =
        serde_json::from_str(&events(&installation, "jsonl", &["-q", "board"])).unwrap();
    assert_eq!(event["links"][0], json!({"label": "Agenda; \"final\"", "url": agenda}));
    assert_eq!(
        (&event["note"], &event["venue"]["address"]),
        (&json!("Moved upstairs"), &json!("3 Dock Road"))
    );

    let sheet = events(&installation, "csv", &["-q", "board"]);
    assert!(sheet.contains("Video: https://video.example/1"));
    assert!(sheet.ends_with(",Quay Hall,3 Dock Road,51.5,-0.12\r\n"), "{sheet}");

    let read = read_by_python(&installation);
    let board = read.iter().find(|event| event["SUMMARY"] == "Planning Board").unwrap();
    assert_eq!(board["ATTACH"], json!([agenda, "https://video.example/1"]));
    assert_eq!(board["GEO"], json!([51.5, -0.12]));
    assert!(board["DESCRIPTION"].as_str().unwrap().starts_with("Moved upstairs\n\nAgenda;"));

    let map: Value = serde_json::from_str(&events(&installation, "geojson", &[])).unwrap();
    assert_eq!(map["features"].as_array().unwrap().len(), 3);
    assert_eq!(
        map["features"][0]["geometry"],
        json!({"type": "Point", "coordinates": [-0.12, 51.5]})
    );
    assert_eq!(map["features"][0]["properties"]["title"], "Planning Board");
}

#[test]
fn a_digest_gives_a_week_by_day_with_each_series_once() {
    let installation = guide();
    let expected = r#"# What’s on

Wed 14 July 2027 – Tue 20 July 2027

## Thu 15 July 2027

- **Story Time** · 10:30 · Town Library · Also Sat 17 Jul 10:30
- **[Planning Board](https://guide.example/e/1)** · 19:00 · Quay Hall · Moved upstairs · [Agenda; "final"](https://guide.example/agenda%20%281%29.pdf) · [Video](https://video.example/1)

## Fri 16 July 2027

- **\[Harbour\](x) \*Walk\*** · 14:00 · Far Pier

## Mon 19 July 2027

- **Cancelled: Story Time** · 10:30 · Town Library
"#;
    assert_eq!(events(&installation, "markdown", &[]), expected);
    assert!(events(&installation, "markdown", &["--when", "2027-09"]).contains("Harvest Supper"));

    installation.write("hedgerow.toml", "[web]\nlanguage = \"ja\"\nclock = \"12h\"");
    let file = installation.write("digest.html", events(&installation, "html", &[]));
    let browser = Browser::start();
    browser.open(&format!("file://{}", file.display()));
    assert_eq!(browser.text("h2"), "2027年7月15日（木）");
    assert!(browser.text("body").contains("ほかの日程：7月17日（土） 午前10:30"));
    browser.screenshot("digest");
}

#[test]
fn a_venue_has_a_page_a_calendar_and_a_map() {
    let installation = guide();
    let (daemon, browser) = (installation.daemon(&["--now", NOW]), Browser::start());
    browser.open(&format!("http://{}/events/{}", daemon.address, id_of(&installation, "Planning")));
    assert!(browser.text(".links").contains("Video"));
    browser.screenshot("event");
    browser.click("dd a", "Quay Hall");
    let venue = installation.query("SELECT id FROM venues WHERE name = 'Quay Hall'").concat();
    let page = browser.arrive(&format!("/venues/{venue}"));
    assert!(page.contains("Harvest Supper") && !page.contains("Story Time"));
    assert!(
        browser.read("document.querySelector('.venue a').href").contains("mlat=51.5&mlon=-0.12")
    );
    browser.screenshot("venue");
    let calendar = browser.read("document.querySelector('[type=\"text/calendar\"]').href");
    let calendar = daemon.get(&calendar[calendar.find("/events.ics").unwrap()..]).1;
    assert!(calendar.contains("X-WR-CALNAME:What’s on: Quay Hall\r\n"));
    assert_eq!(calendar.matches("BEGIN:VEVENT").count(), 2);

    let pier = installation.query("SELECT id FROM venues WHERE name = 'Far Pier'").concat();
    installation.run(&["hide", &id_of(&installation, "[Harbour")]).succeeds();
    assert_eq!(daemon.get(&format!("/venues/{pier}")).0, 404);
}

#[test]
fn other_sites_get_markup_a_sitemap_and_json() {
    let installation = guide();
    let (daemon, id) = (installation.daemon(&["--now", NOW]), id_of(&installation, "Planning"));
    let address = format!("http://{}/events/{id}", daemon.address);
    let page = daemon.get(&format!("/events/{id}")).1;
    assert!(page.contains(r#"<meta property="og:image" content="https://guide.example/1.png">"#));
    let markup = page.split_once("ld+json\">").unwrap().1.split_once("</script>").unwrap().0;
    let markup: Value = serde_json::from_str(markup).unwrap();
    assert_eq!(
        (&markup["startDate"], &markup["url"]),
        (&json!("2027-07-15T19:00:00+01:00"), &json!(address))
    );
    assert_eq!(markup["location"]["geo"]["latitude"], 51.5);

    let sitemap = daemon.get("/sitemap.xml").1;
    let sitemap = roxmltree::Document::parse(&sitemap).unwrap();
    let pages: Vec<_> = sitemap.descendants().filter(|node| node.has_tag_name("loc")).collect();
    assert_eq!(pages.len(), 6 + 3);
    assert!(pages.iter().any(|node| node.text() == Some(&address)));

    let is_shared = |method, path: &str| {
        daemon.request(method, path, "Host: localhost").1.contains("access-control-allow-origin: *")
    };
    let one = format!("/events/{id}.json");
    assert_eq!(
        serde_json::from_str::<Value>(&daemon.get(&one).1).unwrap()["title"],
        "Planning Board"
    );
    assert!([&*one, "/events.ics", "/events.geojson"].iter().all(|path| is_shared("GET", path)));
    assert!(is_shared("OPTIONS", "/events.json") && !is_shared("GET", "/sites"));

    let (status, why) = daemon.get("/events.json?tags=civic");
    assert!(status == 400 && why.contains("did you mean `tag`?"));
    assert_eq!((daemon.get("/?category=civic").0, daemon.get("/?fbclid=1&ref=x").0), (400, 200));
}

#[test]
fn the_clock_is_the_settings_or_else_the_readers() {
    let installation = guide();
    let daemon = installation.daemon(&["--now", NOW]);
    let page = |language| daemon.request("GET", "/", &format!("Accept-Language: {language}")).2;
    assert!(page("en-US,en;q=0.9").contains("7:00 pm") && page("en-GB").contains("<b>19:00"));
    installation.write("hedgerow.toml", "[web]\nclock = \"24h\"");
    crate::support::eventually("the settings are read", || page("en-US").contains("<b>19:00"));
}

#[test]
fn an_event_with_no_link_leads_to_its_listing_unless_that_holds_a_secret() {
    let (installation, server) = (Installation::new(), Server::start());
    let page = |titles: [&str; 3]| {
        let days = ["20 July 2027, 7pm", "22 July 2027, 7pm", "24 July 2027, 7pm"];
        listing(&days.into_iter().zip(titles).collect::<Vec<_>>())
    };
    let open = server.page("/whats-on", page(["Seed Swap", "Repair Cafe", "Lantern Walk"]));
    let closed = server.page("/members", page(["Chess Evening", "Wine Tasting", "Annual Dinner"]));
    installation.site("hall", &open, "display_name = \"Quay Hall Trust\"");
    installation.site("club", &format!("{closed}?token=s3cret-value"), "");
    installation.crawl(NOW).succeeds();
    let daemon = installation.daemon(&["--now", NOW]);
    let page = |title| daemon.get(&format!("/events/{}", id_of(&installation, title))).1;
    assert!(
        page("Seed").contains(&format!("href=\"{open}\""))
            && page("Seed").contains("Quay Hall Trust")
    );
    assert!(!page("Chess").contains("/members"));
    assert_eq!(events(&installation, "ics", &[]).matches("\r\nURL:").count(), 3);
}
