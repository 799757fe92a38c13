//! The public pages and the exports, over HTTP.

use serde_json::Value;

use super::{NOW, add_awkward, events, id_of, import, title, titles, towns};

#[test]
fn exports_take_the_commands_filters_and_honour_etags() {
    let installation = towns();
    let daemon = installation.daemon(&["--now", NOW]);
    for format in ["ics", "csv", "json", "jsonl", "atom"] {
        let path = format!("/events.{format}?when=weekend&site=arts&q=&utm_source=mail");
        let (status, head, body) = daemon.request("GET", &path, "Host: localhost");
        assert_eq!(status, 200);
        assert_eq!(body, events(&installation, format, &["--when", "weekend", "--site", "arts"]));
        let tag = head.lines().find_map(|line| line.strip_prefix("etag: ")).unwrap();
        let again = || daemon.request("GET", &path, &format!("If-None-Match: W/{tag}"));
        assert_eq!((again().0, again().2.as_str()), (304, ""));
        let record = format!(
            r#"{{"site":"arts","source_id":9,"title":"{format}","starts_at":"2027-07-18"}}"#
        );
        import(&installation, &record, "Europe/London", NOW);
        assert_eq!(again().0, 200);
    }
}

#[test]
fn json_pages_add_up_to_the_whole_list() {
    let installation = towns();
    installation.run(&["index"]).succeeds();
    let daemon = installation.daemon(&["--now", NOW]);
    for (query, arguments) in [("", &[][..]), ("q=art", &["-q", "art"]), ("all=1", &["--all"])] {
        let (mut next, mut found) = (Some(format!("./events.json?limit=1&{query}")), Vec::new());
        while let Some(path) = next {
            let page: Value = serde_json::from_str(&daemon.get(&path[1..]).1).unwrap();
            assert_eq!(page["events"].as_array().unwrap().len(), 1);
            found.push(title(&page["events"][0]));
            next = page["next"].as_str().map(String::from);
        }
        assert_eq!(found, titles(&installation, arguments));
    }
}

#[test]
fn an_event_shows_its_sources_its_history_and_how_stale_it_is() {
    let installation = towns();
    let daemon = installation.daemon(&["--now", NOW]);
    let page = |title| daemon.get(&format!("/events/{}", id_of(&installation, title))).1;
    for text in
        ["https://council.example/regatta", "https://arts.example/42", "Confirmed 7 hours ago"]
    {
        assert!(page("River").contains(text), "{text}");
    }
    assert!(page("Café").contains("<del>Going ahead</del> → <ins>Cancelled</ins>"));
    assert!(page("Maps").contains("May be out of date: last confirmed 13 days ago"));
    assert!(!page("Midsummer").contains("out of date"));
    let agenda = daemon.get("/").1;
    assert_eq!(agenda.matches("class=\"confirmed").count(), 7);
    assert_eq!(agenda.matches("out of date").count(), 2);

    let ids = ["Café", "River"].map(|title| id_of(&installation, title));
    installation.run(&["merge", &ids[0], &ids[1]]).succeeds();
    let mut statuses = ids.map(|id| daemon.get(&format!("/events/{id}")).0);
    statuses.sort();
    assert_eq!(statuses, [200, 302]);
    let hidden = id_of(&installation, "Winter");
    assert!(daemon.get(&format!("/events/{hidden}/event.ics")).1.contains("SUMMARY:Winter Fair"));
    installation.run(&["hide", &hidden]).succeeds();
    assert_eq!(daemon.get(&format!("/events/{hidden}")).0, 404);
}

#[test]
fn text_from_a_site_or_a_reader_stays_text() {
    let installation = towns();
    add_awkward(&installation);
    let daemon = installation.daemon(&["--now", NOW]);
    let (event, markup) = (format!("/events/{}", id_of(&installation, "=1")), "%22%3E%3Cscript%3E");
    let echoes = ["q", "place", "tag", "site", "when"].map(|name| format!("/?{name}={markup}"));
    for path in ["/", "/month", &event].into_iter().chain(echoes.iter().map(String::as_str)) {
        let (_, head, body) = daemon.request("GET", path, "Host: localhost");
        assert!(head.contains("content-security-policy: default-src 'none'"), "{path}");
        assert!(body.contains("&#60;script&#62;"), "{path}");
        let body = body.replace("<script type=\"application/ld+json\">", "");
        assert!(!body.contains("<script") && !body.contains("javascript:"), "{path}");
    }
}

#[test]
fn odd_requests_get_plain_answers() {
    let installation = towns();
    let daemon = installation.daemon(&["--now", NOW]);
    let long = format!("/?q={}", "a".repeat(201));
    for (path, status) in [
        ("/events.ics?from=soon", 400),
        ("/events.json?after=x", 400),
        ("/events.json?limit=0", 400),
        (&long, 400),
        ("/events/99999999999999999999", 404),
        ("/nowhere", 404),
        ("/month?when=9999-12", 200),
        ("/month?when=0000-01", 200),
        ("/month?when=-2000000000d", 200),
        ("/?q=fair&from=2000000000d&after=-009999-01-01_-9223372036854775808_-1", 200),
        ("/?q=%00%ff%22", 200),
    ] {
        assert_eq!(daemon.get(path).0, status, "{path}");
    }
    assert_eq!(daemon.request("POST", "/", "Host: localhost").0, 405);
}

#[test]
fn the_language_is_the_links_or_the_operators_or_the_browsers() {
    let installation = towns();
    let daemon = installation.daemon(&["--now", NOW]);
    let page = |path| daemon.request("GET", path, "Accept-Language: fr, ja-JP;q=0.8, en;q=0.5").2;
    assert!(page("/").contains("<html lang=\"ja\">") && page("/").contains("今週末"));
    assert!(page("/?lang=en").contains("href=\"./month?lang=en\""));
    let settings =
        "[web]\nlanguage = \"en\"\ntitle = \"Marsh Life\"\nurl = \"https://town.example/on\"";
    installation.write("hedgerow.toml", settings);
    crate::support::eventually("the settings are read", || page("/").contains("<title>Marsh Life"));
    assert!(
        page("/?tag=art")
            .contains("\"webcal://town.example/on/events.ics?from=-30d&#38;tag=art\">Subscribe")
    );
}
