//! Reading a file of records.

use super::*;

const GOOD: &str = r#"{"site":"hall","source_id":7,"title":"Seed Swap","starts_at":"2031-07-10"}"#;

#[test]
fn importing_again_changes_nothing() {
    let installation = Installation::new();
    let records =
        ["hall | a | 19:00 | Ada Quartet", "town | a | 19:00 | The Ada Quartet"].map(record);
    import_records(&installation, &records).succeeds().says("2 new or changed");
    let before = installation.query("SELECT * FROM events JOIN sightings ON event_id = events.id");
    import_records(&installation, &records).succeeds().says("0 new or changed, 2 unchanged");
    assert_eq!(
        installation.query("SELECT * FROM events JOIN sightings ON event_id = events.id"),
        before
    );
}

#[test]
fn a_bad_record_is_named_by_its_line_and_stops_no_other() {
    let installation = Installation::new();
    let lines: [&[u8]; 7] = [
        b"{\"site\":",
        b"",
        br#"{"site":"hall","starts_at":"2031-07-10"}"#,
        br#"{"site":"hall","title":"Leap","starts_at":"2031-02-30"}"#,
        b"{\"site\":\"hall\",\"title\":\"Caf\xe9\",\"starts_at\":\"2031-07-10\"}",
        GOOD.as_bytes(),
        br#"{"site":"hall","source_id":7,"title":"Seed Swap","starts_at":"soon"}"#,
    ];
    installation.write("in.jsonl", lines.join(&b'\n'));
    installation
        .run(&["import", "in.jsonl"])
        .exits(1)
        .says("in.jsonl, line 1: bad JSON")
        .says("line 3: `title` is missing")
        .says("line 4: `starts_at` is \"2031-02-30\"")
        .says("line 5: this is not UTF-8")
        .says("line 7: `starts_at` is \"soon\"");
    assert_eq!(installation.query("SELECT source_id, title FROM sightings"), ["7|Seed Swap"]);
}

#[test]
fn a_key_in_another_spelling_is_named_and_not_passed_over() {
    let installation = Installation::new();
    let with = |key: &str| GOOD.replace('}', &format!(r#","{key}":"2031-07-11"}}"#));
    for (key, meant) in [("URL", "url"), ("endsAt", "ends_at")] {
        installation.write("in.jsonl", with(key));
        installation.run(&["import", "in.jsonl"]).exits(1).says(&format!("written \"{meant}\""));
    }
    installation.write("in.jsonl", with("checked_on"));
    installation.run(&["import", "in.jsonl"]).succeeds();
}

#[test]
fn a_file_saved_on_windows_reads_the_same() {
    let text = format!("\u{feff}{GOOD}\r\n\r\n");
    for bytes in
        [text.clone().into_bytes(), text.encode_utf16().flat_map(u16::to_le_bytes).collect()]
    {
        let installation = Installation::new();
        installation.write("in.jsonl", bytes);
        installation.run(&["import", "in.jsonl"]).succeeds();
        assert_eq!(installation.query("SELECT title FROM events"), ["Seed Swap"]);
    }
}

#[test]
fn bare_returns_end_lines_and_an_array_is_named() {
    let installation = Installation::new();
    installation.write("in.jsonl", format!("{GOOD}\r{}\r", GOOD.replace("hall", "town")));
    installation.run(&["import", "in.jsonl"]).succeeds().says("2 new or changed");
    installation.write("in.json", format!("[\n{GOOD}\n]"));
    installation.run(&["import", "in.json"]).exits(1).says("in.json is a JSON array");
}

#[test]
fn times_are_stored_in_the_zone_and_a_backward_end_is_dropped() {
    let installation = Installation::new();
    let mut records = [
        "hall | a | 2031-07-11T01:00:00.5Z | Ada Quartet",
        "hall | b | 2031-01-10 19:00 | Seed Swap",
    ]
    .map(record);
    records[1]["ends_at"] = "2031-01-10T18:00".into();
    import_records(&installation, &records)
        .succeeds()
        .says("line 2: `ends_at` is before the start");
    assert_eq!(
        installation.query("SELECT starts_at, ends_at FROM sightings ORDER BY source_id"),
        ["2031-07-10T21:00:00-04:00|", "2031-01-10T19:00:00-05:00|"]
    );
}

#[test]
fn the_later_of_two_lines_with_one_source_id_stands() {
    let installation = Installation::new();
    let records =
        ["hall | a | 2031-07-12 | Ada Quartet", "hall | a | 2031-07-10 | Ada Quartet"].map(record);
    import_records(&installation, &records).succeeds().says("line 1: line 2 has the same site");
    import_records(&installation, &records).succeeds().says("0 new or changed");
    assert_eq!(installation.query("SELECT starts_at FROM events"), ["2031-07-10"]);
}

#[test]
fn a_crawled_sites_name_is_refused() {
    let installation = Installation::new();
    installation.site("hall", "hall.ics", "");
    let records = ["hall | a | 19:00 | Ada Quartet", "town | b | 10:00 | Seed Swap"].map(record);
    import_records(&installation, &records).exits(1).says("line 1: \"hall\" is a crawled site");
    assert_eq!(installation.query("SELECT title FROM events"), ["Seed Swap"]);
}

#[test]
fn text_and_links_are_cleaned_as_crawled_ones_are() {
    let installation = Installation::new();
    let mut records = [
        "hall | a | 10:00 | <b>CANCELLED:</b>  Salt &amp; Pepper | Quay Hall<br>3 Dock Road",
        "hall | b | 19:00 | Ages <5",
    ]
    .map(record);
    records[0]["description"] = "<p>Bring a <em>jar</em>.</p><script>go()</script>".into();
    (records[0]["url"], records[0]["image"]) = ("www.quay.example/a/".into(), "b.png".into());
    (records[1]["url"], records[1]["image"]) = ("javascript:go()".into(), "/c.png".into());
    import_records(&installation, &records).succeeds();
    assert_eq!(
        installation.query("SELECT title, status, place, description, url, image FROM events"),
        [
            "Salt & Pepper|cancelled|Quay Hall, 3 Dock Road|Bring a jar.|\
             https://www.quay.example/a/|https://www.quay.example/a/b.png",
            "Ages <5|scheduled||||",
        ]
    );
}

#[test]
fn import_and_new_read_a_time_and_a_status_alike() {
    for (start, stored) in [
        ("2031-07-10T23:00:00.5Z", "2031-07-10T19:00:00-04:00"),
        ("2031/7/10 9:00", "2031-07-10T09:00:00-04:00"),
        ("2031/07/10", "2031-07-10"),
        ("２０３１-０７-１０ １９：００", "2031-07-10T19:00:00-04:00"),
    ] {
        let (imported, typed) = (Installation::new(), Installation::new());
        let record =
            json!({"site": "hall", "title": "Fair", "starts_at": start, "status": "Canceled"});
        import_records(&imported, &[record]).succeeds();
        let event = ["new", "--title", "Fair", "--starts-at", start, "--status", "Canceled"];
        typed.run(&[&event[..], &["--timezone", "America/New_York"]].concat()).succeeds();
        for installation in [imported, typed] {
            assert_eq!(installation.query("SELECT starts_at FROM events"), [stored]);
            installation.run(&["events", "--all", "--status", "canceled"]).says("[cancelled] Fair");
        }
    }
}
