//! `add --from`.

use std::sync::{Arc, Barrier};

use super::{NOW, file, home_page, installation, programme};
use crate::{
    documents::files::xlsx,
    support::{Installation, Output, Reply, Server},
};

fn add_from(home: &Installation, list: impl AsRef<[u8]>, more: &[&str]) -> Output {
    home.write("list", list);
    home.run(&[&["add", "--from", "list", "--now", NOW, "--format", "jsonl"], more].concat())
}

fn results(output: &Output) -> Vec<String> {
    let text = |value: &serde_json::Value| value.as_str().unwrap_or("-").to_owned();
    output.json_lines().iter().map(|row| text(&row["result"]) + " " + &text(&row["site"])).collect()
}

#[test]
fn every_entry_has_its_result_and_a_second_run_does_only_what_is_left() {
    let (home, server) = (installation(), Server::start());
    server.page("/events", programme());
    let list = [
        "Name,URL,Zone".to_owned(),
        format!("Gone,{},", server.url("/gone")),
        format!("Quay Hall,{},", server.page("/hall/", home_page(&[("/events", "Events")]))),
        format!("Blank,{},", server.page("/blank", home_page(&[]))),
        format!("Typo,{},Asia/Tokio", server.url("/typo")),
        "Secret,http://127.0.0.1/${HOME},".to_owned(),
        "To do,,".to_owned(),
    ]
    .join("\n");
    let first = add_from(&home, &list, &[]).exits(1).says("1 added, 0 unsure, 1 empty, 4 failed");
    assert_eq!(
        results(&first),
        ["added quay-hall", "empty -", "failed -", "failed -", "failed -", "failed -"]
    );
    first
        .says("404")
        .says("line 5: unknown time zone")
        .says("by itself")
        .says("line 7: it has no address");

    server.page("/gone", programme());
    let second = add_from(&home, &list, &[]).says("it already has a file");
    assert_eq!(results(&second)[..2], ["added gone", "added quay-hall"]);
    assert_eq!((server.hits("/hall/"), server.hits("/events")), (1, 1));
}

#[test]
fn a_list_gives_the_same_site_however_it_is_saved() {
    let server = Server::start();
    let url = server.page("/events?in=a,b", programme());
    let expected = format!(
        "url = \"{url}\"\ndisplay_name = \"Café Hall\"\ntimezone = \"Europe/Paris\"\nlanguage = \"en\"\n\n\
         [fixed]\ntags = [\"music\", \"film\"]\n"
    );
    let tabs = format!(
        "\u{feff}Tags\tWebsite\tTime zone\tName\r\nmusic, film\t{url}\tEurope/Paris\tCafé Hall\r\n"
    );
    let row = format!("Café Hall|{url}|Europe/Paris|music, film");
    let lists: [Vec<u8>; 7] = [
        format!("name,url,zone,tags\nCafé Hall,\"{url}\",Europe/Paris,music,film\n").into(),
        format!("\"Café Hall\",\"{url}\",Europe/Paris,\"music,film\"").into(),
        format!("Our sites;;;\r\n\r\n名前;URL;タイムゾーン;タグ\r\nCafé Hall; {url} ;Europe/Paris;music、film\r\n;;;\r\n").into(),
        tabs.encode_utf16().flat_map(u16::to_le_bytes).collect(),
        xlsx(&[("Sites", &["Our sites", "Name|Link|Zone|Tags", &row])]),
        xlsx(&[("Sites", &[&row, &row])]),
        format!(
            "\n<?xml version='1.0'?><opml><body><outline text='music'><outline text='Café Hall' \
             description='fish & chips' xmlUrl='{url}' category='/film'/></outline></body></opml>"
        )
        .into(),
    ];
    for (number, list) in lists.into_iter().enumerate() {
        let home = installation();
        let zone = if number == 6 { "Europe/Paris" } else { "UTC" };
        assert_eq!(
            results(&add_from(&home, list, &["--timezone", zone]).succeeds()),
            ["added café-hall"]
        );
        assert_eq!(file(&home, "café-hall"), expected, "list {number}");
    }
}

#[test]
fn plain_lines_may_have_comments_bullets_and_names() {
    let (home, server) = (installation(), Server::start());
    let [a, b, c] = ["/a?in=1,2", "/b", "/c"].map(|path| server.page(path, programme()));
    let list = format!(
        "Sites to add\n\n# {a}x\n{a}  # the hall\r\n- Town Library: {b}\n[Museum]({c})\n{a}\n"
    );
    let output = add_from(&home, list, &[]).succeeds();
    assert_eq!(results(&output), ["added 127-0-0-1", "added town-library", "added museum"]);
}

#[test]
fn a_list_may_be_in_a_legacy_encoding_but_must_have_addresses() {
    let (home, server) = (installation(), Server::start());
    let list = format!("名前,URL\n市民会館,{}\n", server.page("/a", programme()));
    let (list, ..) = encoding_rs::SHIFT_JIS.encode(&list);
    add_from(&home, &list, &["--encoding", "utf-8"]).exits(2).says("set --encoding");
    assert_eq!(results(&add_from(&home, &list, &[])), ["added 市民会館"]);
    add_from(&home, "apples\npears\n", &[]).exits(2).says("it has no web addresses");
}

#[test]
fn an_unsure_site_is_written_and_counted_apart() {
    let (home, server) = (installation(), Server::start());
    // Evening shows that claim to be in UTC would begin at dawn in Tokyo.
    let show = |day| format!(r#"{{"title": "Concert {day}", "start": "2031-03-{day}T19:30:00Z"}}"#);
    let url =
        server.page("/feed", format!("[{}]", (10..20).map(show).collect::<Vec<_>>().join(",")));
    let output = add_from(&home, format!("Hall,{url},Asia/Tokyo"), &[]).exits(1);
    assert_eq!(results(&output), ["unsure hall"]);
    assert_eq!(results(&add_from(&home, &url, &[]).exits(1)), ["unsure hall"]);

    let extracted = home.run(&["extract", "--site", "hall", "--now", NOW]).exits(1).stderr;
    let added = installation().run(&["add", &url, "--timezone", "Asia/Tokyo", "--now", NOW]);
    added.exits(1).says("would hold").says(extracted.lines().last().unwrap());
}

#[test]
fn hosts_are_tried_at_the_same_time() {
    let (home, servers) = (installation(), [(); 3].map(|()| Server::start()));
    let all_have_asked = Arc::new(Barrier::new(servers.len()));
    let urls = servers.iter().zip(1..).map(|(server, number)| {
        let barrier = Arc::clone(&all_have_asked);
        let url = server.handle("/a", move |_| {
            barrier.wait();
            Reply::ok(programme())
        });
        url + &format!(" Site {number}\n")
    });
    add_from(&home, urls.collect::<String>(), &[]).succeeds().says("3 added");
}

#[test]
fn a_zone_may_be_written_as_people_say_it() {
    let server = Server::start();
    let url = server.page("/a", programme());
    for (written, zone) in [("EST", "New_York"), ("Central Time", "Chicago"), ("tokyo", "Tokyo")] {
        let home = installation();
        add_from(&home, format!("name,url,zone\nHall,{url},{written}"), &[]).succeeds();
        assert!(file(&home, "hall").contains(zone), "{written}");
    }
}
