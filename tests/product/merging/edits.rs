//! `edit` and `new`.

use super::{event_of, events, import, import_records, record};
use crate::support::{Installation, Output, Server, listing};

const TYPO: &str = "hall | a | 19:00 | Marlowe Quartte | Quay Hall";

fn run(installation: &Installation, arguments: &[&str]) -> Output {
    installation.run(&[arguments, &["--now", "2031-07-02"]].concat())
}

fn edited(arguments: &[&str]) -> Installation {
    let installation = Installation::new();
    import(&installation, &[TYPO]);
    run(&installation, &[&["edit", "1"], arguments].concat()).succeeds();
    installation
}

fn row(installation: &Installation, columns: &str) -> String {
    installation.query(&format!("SELECT {columns} FROM events")).join(", ")
}

#[test]
fn an_edit_outlasts_changes_to_other_fields_merges_and_a_rebuild() {
    let installation = &edited(&["--title", "Marlowe Quartet"]);
    assert_eq!(row(installation, "title, sequence"), "Marlowe Quartet|1");
    import(installation, &["hall | a | 19:30 | MARLOWE QUARTTE! | Quay Hall"]);
    import(installation, &["guide | b | 19:30 | The Marlowe Quartte in Concert | Quay Hall"]);
    run(installation, &["rebuild"]).succeeds();
    assert_eq!(events(installation), "a b");
    assert_eq!(row(installation, "title, starts_at"), "Marlowe Quartet|2031-07-10T19:30:00-04:00");
    run(installation, &["decisions"]).says("edited; title = \"Marlowe Quartet\"");

    run(installation, &["edit", "1", "--undo"]).says("The Marlowe Quartte in Concert");
    assert!(run(installation, &["decisions", "--format", "jsonl"]).stdout.is_empty());
}

#[test]
fn an_edit_follows_its_sighting_into_an_older_event_and_out_again() {
    let installation = &Installation::new();
    import(installation, &["guide | b | 19:00 | Strings by the Water | Quay Hall", TYPO]);
    let (older, own) = (event_of(installation, "b"), event_of(installation, "a"));
    run(installation, &["edit", &own, "--place", "The Quay"]).succeeds();
    run(installation, &["merge", &older, &own]).succeeds();
    assert_eq!(row(installation, "id, place"), format!("{older}|The Quay"));
    run(installation, &["split", "hall:a"]).succeeds();
    let places = installation.query("SELECT place FROM events ORDER BY title");
    assert_eq!(places, ["The Quay", "Quay Hall"]);
}

#[test]
fn a_site_that_changes_the_very_field_is_believed() {
    let installation = &edited(&["--starts-at", "20:00", "--title", "Marlowe Quartet"]);
    import(installation, &["hall | a | 2031-07-10 | Marlowe Quartte | Quay Hall"]);
    assert_eq!(row(installation, "starts_at"), "2031-07-10T20:00:00-04:00", "a lost time");
    import(installation, &["hall | a | 21:00 | Marlowe Quartte | Quay Hall"]);
    assert_eq!(row(installation, "title, starts_at"), "Marlowe Quartet|2031-07-10T21:00:00-04:00");
    run(installation, &["decisions"]).says("starts_at = \"2031-07-10 20:00\" (overtaken)");

    // The site makes the same correction, which leaves nothing to decide.
    import(installation, &["hall | a | 21:00 | Marlowe Quartet | Quay Hall"]);
    assert_eq!(installation.query("SELECT field FROM edits"), ["starts_at"]);
}

#[test]
fn an_edit_outlasts_a_redesign_and_readers_never_see_the_mistake() {
    let (installation, server) = (&Installation::new(), Server::start());
    let shows = [
        ("3 August 2031", "Bat Wlak"),
        ("9 August 2031", "Moth Night"),
        ("20 August 2031", "Owl Prowl"),
    ];
    installation.site("wildlife", &server.page("/", listing(&shows)), "");
    installation.crawl("2031-07-01").succeeds();
    let id = &installation.query("SELECT id FROM events WHERE title = 'Bat Wlak'").concat();
    run(installation, &["edit", id, "--title", "Bat Waalk"]).succeeds();
    run(installation, &["edit", id, "--title", "Bat Walk"]).succeeds();
    let rows = shows.map(|(day, title)| format!("<tr><td>{day}<td><a href='/{title}'>{title}</a>"));
    server.page("/", format!("<title>What's on</title><table>{}</table>", rows.concat()));
    installation.crawl("2031-07-03").succeeds();

    let daemon = installation.daemon(&["--now", "2031-07-03"]);
    let page = daemon.get(&format!("/events/{id}")).1;
    assert!(page.contains("Bat Walk"));
    let link = "Bat%20Wlak";
    for text in [page, daemon.get("/events.json").1, daemon.get("/events.atom").1] {
        assert!(!text.replace(link, "").contains("Wlak") && !text.contains("Waalk"), "{text}");
    }
}

#[test]
fn an_evening_moved_to_another_day_takes_its_end_along() {
    let installation = &Installation::new();
    let mut evening = record(TYPO);
    evening["ends_at"] = "2031-07-10T21:00".into();
    import_records(installation, &[evening]).succeeds();
    run(installation, &["edit", "1", "--starts-at", "2031-07-03 19:00"]).succeeds();
    assert_eq!(row(installation, "ends_at, last_day"), "2031-07-03T21:00:00-04:00|2031-07-03");
    let cleared = ["edit", "1", "--ends-at", "", "--place", "", "--tag", "jazz", "--tag", "free"];
    run(installation, &cleared).succeeds();
    assert_eq!(row(installation, "ends_at, place, tags"), r#"||["free","jazz"]"#);
}

#[test]
fn a_bad_value_changes_nothing() {
    let installation = &edited(&["--status", "Canceled"]);
    for (arguments, message) in [
        (&["--title", " "][..], "the title cannot be empty"),
        (&["--place", "Anywhere", "--starts-at", "2031-02-30"], "write a real day"),
        (&["--ends-at", "18:00"], "is before the start"),
        (&["--url", "javascript:alert(1)"], "is no web address"),
        (&["--status", "off"], "is not one of scheduled"),
        (&[], "give a field to change"),
        (&["--undo", "--title", "A"], "cannot be used with"),
    ] {
        run(installation, &[&["edit", "1"], arguments].concat()).exits(2).says(message);
    }
    assert_eq!(row(installation, "place, status, sequence"), "Quay Hall|cancelled|1");
    run(installation, &["edit", "7", "--title", "A"]).exits(2).says("there is no event 7");
    run(installation, &["hide", "1"]).succeeds();
    run(installation, &["edit", "1", "--title", "A"]).exits(2).says("is hidden");
}

#[test]
fn a_new_event_is_in_the_zone_of_the_sites_and_merges_with_a_later_listing() {
    let installation = &Installation::new();
    import(installation, &[TYPO]);
    let fair = ["new", "--title", "Harbour Lantern Fair", "--starts-at", "2031-07-12T18:00"];
    run(installation, &fair).succeeds().says("2031-07-12T18:00:00-04:00");
    run(installation, &fair).exits(1).says("added already");
    let abroad = ["new", "--title", "灯籠流し", "--starts-at", "２０３１-０８-１５ １９：００"];
    run(installation, &[&abroad[..], &["--timezone", "Asia/Tokyo"]].concat()).succeeds();
    import(installation, &["guide | b | 2031-07-12T18:00 | Harbour Lantern Fair | The Pier"]);
    run(installation, &["rebuild"]).succeeds();
    assert_eq!(
        installation.query("SELECT title, place, timezone FROM events WHERE id > 1"),
        ["Harbour Lantern Fair|The Pier|America/New_York", "灯籠流し||Asia/Tokyo"]
    );
    run(installation, &["new", "--title", "No Day"]).exits(2).says("--starts-at");
}

#[test]
fn tag_rules_read_an_edited_title_and_give_way_to_edited_tags() {
    let installation = &Installation::new();
    installation.write("hedgerow.toml", "[tags]\nmusic = ['quartet']");
    import(installation, &[TYPO]);
    run(installation, &["edit", "1", "--title", "Marlowe Quartet"]).succeeds();
    assert_eq!(row(installation, "tags"), r#"["music"]"#);
    run(installation, &["edit", "1", "--tag", "theatre"]).succeeds();
    assert_eq!(row(installation, "tags"), r#"["theatre"]"#);
}
