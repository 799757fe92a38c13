//! One row of `venues` for each real place.

use super::*;

/// Each event's venue, in the order of the events' `source_id`s.
fn venues(installation: &Installation) -> Vec<String> {
    installation.query(
        "SELECT name FROM sightings JOIN events ON events.id = event_id
        LEFT JOIN venues ON venues.id = venue_id ORDER BY source_id",
    )
}

/// Imports an event at each place, each on its own day.
fn import_places(installation: &Installation, site: &str, places: &[&str]) {
    let row = |(n, place)| format!("{site} | {site}{n} | 2031-07-{n}T19:00 | {site} {n} | {place}");
    let rows: Vec<_> = (10..).zip(places).map(row).collect();
    import(installation, &rows.iter().map(String::as_str).collect::<Vec<_>>());
}

#[test]
fn spellings_rooms_and_addresses_of_a_place_are_one_venue() {
    let installation = Installation::new();
    let places = [
        "3 Dock Rd",
        "Quay Hall",
        "The QUAY HALL - Larch Room",
        "Studio 2, Quay Hall, 3 Dock Road, Eastport",
        "青葉市民ホール",
        "青葉市民ホール　大ホール（港町1-2-3）",
        "Bean Cafe, 9 Mill Lane",
        "Bean Cafe, 40 High Street",
        "Online",
    ];
    import_places(&installation, "town", &places);
    assert_eq!(
        installation.query(
            "SELECT name, address, count(*) FROM venues JOIN events ON venue_id = venues.id
            GROUP BY venue_id ORDER BY venue_id"
        ),
        [
            "Quay Hall|3 Dock Road, Eastport|4",
            "青葉市民ホール|港町1-2-3|2",
            "Bean Cafe|9 Mill Lane|1",
            "Bean Cafe|40 High Street|1",
        ]
    );
    let all =
        "SELECT venues.*, events.id, sequence FROM venues LEFT JOIN events ON venue_id = venues.id";
    let before = installation.query(all);
    installation.run(&["rebuild"]).succeeds();
    assert_eq!(installation.query(all), before);
}

#[test]
fn coordinates_come_from_any_sighting_and_tell_namesakes_apart() {
    let installation = Installation::new();
    let mut records = [
        "hall  | a | 10:00 | Seed Swap | Mill Chapel",
        "town  | b | 14:00 | Repair Cafe | Mill Chapel",
        "paper | c | 19:00 | Ada Quartet | Mill Chapel",
    ]
    .map(record);
    (records[1]["latitude"], records[1]["longitude"]) = (51.5.into(), (-0.12).into());
    (records[2]["latitude"], records[2]["longitude"]) = ("53.4".into(), "-2.2".into());
    import_records(&installation, &records).succeeds();
    assert_eq!(
        installation.query("SELECT latitude, longitude FROM venues"),
        ["51.5|-0.12", "53.4|-2.2"]
    );
    assert_eq!(installation.query("SELECT venue_id FROM events"), ["1", "1", "2"]);
}

#[test]
fn a_listed_venue_takes_its_aliases_events_and_keeps_its_id() {
    let installation = Installation::new();
    import_places(
        &installation,
        "town",
        &["The Anchor", "Quay Hall", "Old Customs House, Eastport"],
    );
    installation.write(
        "hedgerow.toml",
        r#"[merge.venues]
        "Quay Hall" = { aliases = ["Old Customs House"], address = "3 Dock Road", latitude = 51.5, longitude = -0.12 }"#,
    );
    import_places(&installation, "radio", &["3 Dock Rd"]);
    assert_eq!(
        installation.query("SELECT id, name, address, latitude, longitude FROM venues"),
        ["1|The Anchor|||", "2|Quay Hall|3 Dock Road|51.5|-0.12"]
    );
    assert_eq!(venues(&installation), ["Quay Hall", "The Anchor", "Quay Hall", "Quay Hall"]);
    assert_eq!(installation.query("SELECT max(sequence) FROM events"), ["0"]);

    installation.write("hedgerow.toml", "[merge.venues]\n\"Quay Hall\" = { latitude = 51.5 }");
    installation.run(&["rebuild"]).says("\"Quay Hall\" needs both a `latitude`");
}

#[test]
fn a_venues_own_site_gives_its_venue_and_an_aggregator_does_not() {
    let installation = Installation::new();
    import_places(
        &installation,
        "hall",
        &["", "Quay Hall", "Room 2", "Quay Hall", "Quay Hall", "Quay Hall"],
    );
    import_places(
        &installation,
        "paper",
        &["", "Quay Hall", "The Anchor", "Quay Hall", "Mill Park"],
    );
    import(
        &installation,
        &["hall | hall20 | 09:00 | Seed Swap", "hall | hall21 | 11:00 | Chess | Online"],
    );
    let found = venues(&installation);
    assert_eq!(found[..7], ["Quay Hall"; 7]);
    assert_eq!(found[7..9], ["", ""]);
}
