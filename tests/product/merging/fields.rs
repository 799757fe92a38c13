//! The merged row, and its history.

use super::*;

#[test]
fn each_field_comes_from_the_most_specific_source() {
    let installation = Installation::new();
    let mut records = [
        "town | a | 2031-07-10 | Ada Quartet | Quay Hall, 3 Dock Road",
        "hall | b | 19:00 | Ada Quartet + Orrin Vale | Quay Hall",
    ]
    .map(record);
    records[0]["description"] = "Strings by the water.".into();
    records[0]["url"] = "https://town.example/".into();
    records[1]["url"] = "https://quay.example/ada".into();
    records[1]["ends_at"] = "2031-07-10T21:00".into();
    import_records(&installation, &records).succeeds();
    assert_eq!(
        installation.query("SELECT title, starts_at, ends_at, place, url, description FROM events"),
        ["Ada Quartet + Orrin Vale|2031-07-10T19:00:00-04:00|2031-07-10T21:00:00-04:00|\
          Quay Hall, 3 Dock Road|https://quay.example/ada|Strings by the water."]
    );
    let links = installation.run(&["sightings", "1", "--format", "jsonl"]).succeeds().json_lines();
    assert_eq!(
        links.iter().map(|seen| &seen["url"]).collect::<Vec<_>>(),
        [&records[0]["url"], &records[1]["url"]]
    );
}

#[test]
fn a_site_of_higher_priority_outranks_a_more_specific_one() {
    let installation = Installation::new();
    installation.write(
        "sites/hall.ics",
        "BEGIN:VCALENDAR\nBEGIN:VEVENT\nUID:1\nSUMMARY:Ada Quartet\nDTSTART:20310710T190000\n\
         END:VEVENT\nEND:VCALENDAR\n",
    );
    installation.site("hall", "hall.ics", "timezone = \"America/New_York\"");
    installation.crawl("2031-07-01").succeeds();
    import(&installation, &["town | a | 19:00 | The Ada Quartet in concert | Quay Hall"]);
    let first = "SELECT title, place FROM events ORDER BY starts_at LIMIT 1";
    assert_eq!(installation.query(first), ["The Ada Quartet in concert|Quay Hall"]);

    installation.site("hall", "hall.ics", "timezone = \"America/New_York\"\npriority = 5");
    installation.crawl("2031-07-02").succeeds();
    assert_eq!(installation.query(first), ["Ada Quartet|Quay Hall"]);
}

#[test]
fn one_site_can_cancel_an_event_but_only_all_can_withdraw_it() {
    let installation = Installation::new();
    let status_when = |statuses: [&str; 2]| {
        let mut records =
            ["hall | a | 19:00 | Ada Quartet", "town | b | 19:00 | Ada Quartet"].map(record);
        records
            .iter_mut()
            .zip(statuses)
            .for_each(|(record, status)| record["status"] = status.into());
        import_records(&installation, &records).succeeds();
        installation.query("SELECT id, status FROM events").concat()
    };
    assert_eq!(status_when(["scheduled", "scheduled"]), "1|scheduled");
    assert_eq!(status_when(["scheduled", "cancelled"]), "1|cancelled");
    assert_eq!(status_when(["scheduled", "withdrawn"]), "1|scheduled");
    assert_eq!(status_when(["withdrawn", "withdrawn"]), "1|withdrawn");

    import(&installation, &["town | b | 19:00 | CANCELLED: Ada Quartet"]);
    assert_eq!(
        installation.query("SELECT id, title, status FROM events"),
        ["1|Ada Quartet|cancelled"]
    );
}

#[test]
fn an_edited_event_keeps_its_id_and_its_history() {
    let installation = Installation::new();
    import(&installation, &["hall | a | 19:00 | Ada Quartet"]);
    import(&installation, &["hall | a | 2031-07-12T20:00 | Ada Quintet"]);
    assert_eq!(
        installation.query("SELECT id, first_day, sequence FROM events"),
        ["1|2031-07-12|1"]
    );
    let history = installation.run(&["history", "1", "--format", "jsonl"]).succeeds().json_lines();
    let summary =
        |change: &Value| json!([change["field"], change["old_value"], change["new_value"]]);
    assert_eq!(
        history.iter().map(summary).collect::<Vec<_>>(),
        [
            json!(["title", "Ada Quartet", "Ada Quintet"]),
            json!(["starts_at", "2031-07-10T19:00:00-04:00", "2031-07-12T20:00:00-04:00"]),
        ]
    );
}

#[test]
fn a_cancelled_record_does_not_cancel_its_live_replacement() {
    let installation = Installation::new();
    import(
        &installation,
        &["hall | a | 19:00 | CANCELLED: Ada Quartet", "town | c | 19:00 | CANCELLED: Ada Quartet"],
    );
    import(&installation, &["hall | b | 19:00 | Ada Quartet"]);
    assert_eq!(installation.query("SELECT id, status FROM events"), ["1|scheduled"]);
}

#[test]
fn doors_do_not_beat_a_stated_start() {
    let installation = Installation::new();
    let mut records = [
        "hall  | a | 19:00 | Ada Quartet | Quay Hall",
        "town  | b | 20:00 | Ada Quartet | Quay Hall",
    ]
    .map(record);
    records[0]["description"] = "Doors at 7, show at 8 pm.".into();
    import_records(&installation, &records).succeeds();
    assert_eq!(installation.query("SELECT starts_at FROM events"), ["2031-07-10T20:00:00-04:00"]);
}

#[test]
fn a_site_whose_clock_is_shifted_does_not_give_the_time() {
    let installation = Installation::new();
    for (day, hour, title) in
        [(11, 19, "Ada Quartet"), (12, 14, "Tempest"), (13, 9, "Lantern Walk")]
    {
        let rows = [("hall", hour), ("feed", hour - 4)].map(|(site, hour)| {
            format!("{site} | {day} | 2031-07-{day}T{hour:02}:00 | {title} | Quay Hall")
        });
        import(&installation, &[&rows[0], &rows[1]]);
    }
    let hours = "SELECT substr(starts_at, 12, 5) FROM events ORDER BY starts_at";
    assert_eq!(installation.query(hours), ["19:00", "14:00", "09:00"]);

    // The same site lists an event under both clocks.
    import(
        &installation,
        &[
            "feed | x | 2031-07-14T11:00 | Turtle Feeding | Quay Hall",
            "feed | y | 2031-07-14T15:00 | Turtle Feeding | Quay Hall",
        ],
    );
    assert_eq!(installation.query(hours)[3..], ["15:00"]);
}

#[test]
fn a_notice_of_a_new_time_moves_the_event() {
    for (title, notice) in
        [("Zephyr Rally", "UPDATED TIME: Zephyr Rally"), ("星空観察会", "【時間変更】星空観察会")]
    {
        let installation = Installation::new();
        let row = |source, time, title| format!("{source} | {time} | {title} | Quay Hall");
        import(
            &installation,
            &[&row("town | a", "09:00", title), &row("radio | b", "09:00", title)],
        );
        import(
            &installation,
            &[&row("hall | c", "13:15", notice), &row("paper | d", "13:15", title)],
        );
        assert_eq!(
            installation.query("SELECT id, title, starts_at FROM events"),
            [format!("1|{title}|2031-07-10T13:15:00-04:00")]
        );
    }
}

#[test]
fn when_an_event_splits_the_live_part_keeps_its_id() {
    let installation = Installation::new();
    let mut records = ["town | a", "paper | b", "hall | c"]
        .map(|source| record(&format!("{source} | 19:00 | Ada Quartet | Quay Hall")));
    import_records(&installation, &records).succeeds();
    (records[0]["status"], records[1]["status"]) = ("withdrawn".into(), "withdrawn".into());
    records[2]["starts_at"] = "2031-07-17T19:00".into();
    import_records(&installation, &records).succeeds();
    assert_eq!(
        installation.query("SELECT id, first_day, status FROM events"),
        ["1|2031-07-17|scheduled", "2|2031-07-10|withdrawn"]
    );
}

#[test]
fn an_event_has_every_sites_links_and_a_note() {
    let installation = Installation::new();
    let mut records =
        ["hall | a | 19:00 | Ada Quartet", "town | b | 19:00 | Ada Quartet"].map(record);
    let [tickets, video] = [("Tickets", "https://t.example/1"), ("Video", "https://v.example/2")]
        .map(|(label, url)| json!({"label": label, "url": url}));
    (records[0]["links"], records[1]["links"]) = (json!([tickets]), json!([tickets, video]));
    records[1]["note"] = "Sold out".into();
    import_records(&installation, &records).succeeds();
    assert_eq!(
        installation.query("SELECT note, links FROM events"),
        [format!("Sold out|{}", json!([tickets, video]))]
    );
}

#[test]
fn a_time_that_is_labelled_as_the_doors_gives_way_even_at_a_higher_priority() {
    let installation = Installation::new();
    let event = json!({"@type": "Event", "name": "Ada Quartet", "startDate": "2031-07-10", "doorTime": "18:30"});
    installation
        .write("sites/hall.html", format!("<script type=\"application/ld+json\">{event}</script>"));
    installation.site("hall", "hall.html", "timezone = \"America/New_York\"\npriority = 5");
    installation.crawl("2031-07-01").succeeds();
    assert_eq!(installation.query("SELECT starts_at FROM events"), ["2031-07-10T18:30:00-04:00"]);
    import(&installation, &["town | a | 20:00 | Ada Quartet"]);
    assert_eq!(installation.query("SELECT starts_at FROM events"), ["2031-07-10T20:00:00-04:00"]);
}
