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
