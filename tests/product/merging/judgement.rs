//! Which records are one event.

use super::*;

#[track_caller]
fn assert_merges(rows: &[&str], expected: &str) {
    let installation = Installation::new();
    import(&installation, rows);
    assert_eq!(events(&installation), expected, "{rows:#?}");
}

#[test]
fn a_place_may_be_a_room_an_address_or_missing() {
    assert_merges(
        &[
            "hall  | a | 19:00 | Winter Lantern Walk | Quay Hall",
            "paper | b | 19:00 | Winter Lantern Walk | Studio 2, Quay Hall, 3 Dock Road, Eastport",
            "town  | c | 19:00 | Winter lantern walk | 3 Dock Rd",
            "radio | d | 19:00 | WINTER LANTERN WALK",
        ],
        "a b c d",
    );
}

#[test]
fn a_title_may_add_to_another_or_reword_it() {
    assert_merges(
        &[
            "hall  | a | 20:00 | Ada Quartet | Quay Hall",
            "paper | b | 20:00 | Eastport Arts presents: The Ada Quartet, Tidelines Tour | Quay Hall",
            "town  | c | 20:00 | An evening with the Ada Quartet | Quay Hall",
            "hall  | d | 10:00 | Salt &amp;amp; Pepper Story Time | Quay Hall",
            "town  | e | 10:00 | Salt and Peper Storytime | Quay Hall",
        ],
        "a b c, d e",
    );
}

#[test]
fn a_start_may_be_the_doors_or_no_real_time() {
    assert_merges(
        &[
            "hall  | a | 19:00      | Ada Quartet | Quay Hall",
            "paper | b | 20:00      | Ada Quartet | Quay Hall",
            "town  | c | 2031-07-10 | Ada Quartet | Quay Hall",
            "radio | d | 00:00      | Ada Quartet | Quay Hall",
        ],
        "a b c d",
    );
}

#[test]
fn a_site_may_list_an_event_twice() {
    assert_merges(
        &["hall | a | 19:00 | Seed Swap | Quay Hall", "hall | b | 19:00 | Seed Swap! | Quay Hall"],
        "a b",
    );
}

#[test]
fn showings_branches_and_weeks_are_different_events() {
    let apart = [
        [
            "hall | a | 14:00 | The Tempest | Quay Hall",
            "hall | b | 19:00 | The Tempest | Quay Hall",
        ],
        [
            "hall | a | 15:00 | The Tempest | Quay Hall",
            "town | b | 19:00 | The Tempest | Quay Hall",
        ],
        ["dome | a | 10:00 | Moons of Saturn | Dome", "dome | b | 10:30 | Moons of Saturn | Dome"],
        [
            "city | a | 10:00 | Story Time | Eastport Library",
            "town | b | 10:00 | Story Time | Millbrook Library",
        ],
        ["city | a | 10:00 | Story Time | Branch 1", "city | b | 10:00 | Story Time | Branch 2"],
        [
            "hall | a | 19:00 | Seed Swap | Quay Hall",
            "town | b | 2031-07-17T19:00 | Seed Swap | Quay Hall",
        ],
        ["east | a | 19:00 | City Council Meeting", "west | b | 19:00 | City Council Meeting"],
    ];
    apart.iter().for_each(|pair| assert_merges(pair, "a, b"));
}

#[test]
fn one_word_can_make_another_event() {
    let titles = [
        ["JV Football vs Millbrook", "Varsity Football vs Millbrook"],
        ["Junior Varsity Football vs Millbrook", "Varsity Football vs Millbrook"],
        ["Girls Soccer vs Millbrook", "Boys Soccer vs Millbrook"],
        ["Pottery Wheel Level 1", "Pottery Wheel Level II"],
        ["Class of 2005 Reunion", "Class of 2006 Reunion"],
        ["Regatta Heat A", "Regatta Heat B"],
        ["Ada Quartet", "Parking: Ada Quartet"],
        ["Live Music: Ada Quartet", "Live Music: Orrin Vale"],
        ["Seed Swap", "Repair Cafe"],
        ["第1回 郷土史講座", "第二回 郷土史講座"],
        ["青葉杯バレーボール大会（男子）", "青葉杯バレーボール大会（女子）"],
        ["星空観察会", "野鳥観察会"],
    ];
    for [a, b] in titles {
        let rows = [
            format!("hall | a | 17:00 | {a} | Quay Hall"),
            format!("town | b | 17:00 | {b} | Quay Hall"),
        ];
        assert_merges(&[&rows[0], &rows[1]], "a, b");
    }
}

#[test]
fn japanese_varies_in_width_kana_and_brackets() {
    assert_merges(
        &[
            "hall  | a | 19:00 | 第3回 みなとジャズ祭り | 青葉市民ホール",
            "paper | b | 19:00 | 【第３回】ﾐﾅﾄｼﾞｬｽﾞまつり | 青葉市民ホール 大ホール",
            "town  | c | 18:30 | 第三回「港のじゃず祭」みなとジャズ祭り | 青葉市民ホール（港町1-2-3）",
            "hall  | d | 10:00 | 夏の星空観察会 | 青葉市民ホール",
            "town  | e | 10:00 | 親子で楽しむ　星空観察会を開催します",
            "city  | f | 11:00 | おはなし会 | 青葉市立中央図書館",
            "town  | g | 11:00 | お話し会 | 中央図書館",
            "paper | h | 11:00 | おはなし会 | 青葉市立港北図書館",
        ],
        "a b c, d e, f g, h",
    );
}

#[test]
fn a_vague_record_does_not_chain_two_events() {
    let chains = [
        [
            "hall  | a | 14:00      | The Tempest | Quay Hall",
            "paper | b | 19:00      | The Tempest | Quay Hall",
            "town  | v | 2031-07-10 | The Tempest | Quay Hall",
        ],
        [
            "pub   | a | 19:00 | Trivia Night | The Anchor",
            "paper | b | 19:00 | Trivia Night | The Crown",
            "town  | v | 19:00 | Trivia Night",
        ],
        [
            "hall  | a | 19:00 | Live Music: Ada Quartet | Quay Hall",
            "paper | b | 19:00 | Live Music: Orrin Vale | Quay Hall",
            "town  | v | 19:00 | Live Music | Quay Hall",
        ],
    ];
    for rows in chains {
        let installation = Installation::new();
        import(&installation, &rows);
        assert_ne!(event_of(&installation, "a"), event_of(&installation, "b"), "{rows:#?}");
    }
}

#[test]
fn a_listings_own_address_is_no_evidence() {
    let installation = Installation::new();
    let mut records =
        ["hall | a | 19:00 | Chess Club | Quay Hall", "town | b | 19:00 | Lego Club | Quay Hall"]
            .map(record);
    records.iter_mut().for_each(|record| record["url"] = "https://quay.example/whats-on".into());
    import_records(&installation, &records).succeeds();
    assert_eq!(events(&installation), "a, b");
}

#[test]
fn a_feed_that_is_hours_off_throughout_is_forgiven() {
    let installation = Installation::new();
    let list = |day: u8, title: &str| {
        let rows = [("hall", 19), ("feed", 16)].map(|(site, hour)| {
            format!("{site} | {day}{site} | 2031-07-{day}T{hour}:00 | {title} | Quay Hall")
        });
        import(&installation, &[&rows[0], &rows[1]]);
    };
    list(11, "Ada Quartet");
    list(12, "The Tempest");
    assert_eq!(events(&installation), "11feed, 11hall, 12feed, 12hall");
    list(13, "Lantern Walk");
    assert_eq!(events(&installation), "11feed 11hall, 12feed 12hall, 13feed 13hall");

    import(&installation, &["hall | matinee | 2031-07-14T16:00 | Macbeth | Quay Hall"]);
    list(14, "Macbeth");
    assert!(events(&installation).ends_with("14feed matinee, 14hall"));
}

#[test]
fn utc_shown_as_local_time_is_found_on_the_next_day() {
    let installation = Installation::new();
    import(
        &installation,
        &[
            "hall | a | 21:00 | Ada Quartet | Quay Hall",
            "feed | b | 2031-07-11T01:00 | Ada Quartet | Quay Hall",
        ],
    );
    assert_eq!(installation.query("SELECT starts_at FROM events"), ["2031-07-10T21:00:00-04:00"]);
}

#[test]
fn one_act_may_be_billed_with_its_tour_or_its_supports() {
    assert_merges(
        &[
            "hall  | a | 18:00 | Zephyrine: The Tidelines Tour | Quay Hall",
            "paper | b | 20:00 | Zephyrine with Orrin Vale and Kestrel | Quay Hall",
            "radio | c | 00:00 | Marsh Sounds presents Zephyrine + Kestrel | Quay Hall",
            "town  | d | 20:00 | Zephyrine Remembered: Sea Shanties | The Anchor",
        ],
        "a b c, d",
    );
}

#[test]
fn two_towns_meetings_at_city_hall_stay_two() {
    for (title, place) in [
        ("City Council Meeting", "City Hall"),
        ("Zoning Board of Appeals", "Council Chambers, Town Hall"),
        ("Airport Advisory Committee", "Municipal Building"),
        ("教育委員会 定例会", "市役所"),
        ("農業委員会総会", "市役所3階 大会議室"),
    ] {
        let installation = Installation::new();
        let mut records = ["east | a", "west | b"]
            .map(|source| record(&format!("{source} | 19:00 | {title} | {place}")));
        records.iter_mut().for_each(|record| record["ends_at"] = "2031-07-10T21:00".into());
        import_records(&installation, &records).succeeds();
        assert_eq!(events(&installation), "a, b", "{title}");
        assert_eq!(installation.query("SELECT count(*) FROM venues"), ["2"], "{title}");

        records.iter_mut().for_each(|record| record["url"] = "https://east.example/".into());
        import_records(&installation, &records).succeeds();
        assert_eq!(events(&installation), "a b", "{title}");
    }
    let named = "19:00 | City Council Meeting | Eastport City Hall";
    assert_merges(&[&format!("east | a | {named}"), &format!("paper | b | {named}")], "a b");
}

#[test]
fn two_town_halls_may_have_one_street_address() {
    let installation = Installation::new();
    import(
        &installation,
        &[
            "east  | a | 19:00 | Select Board | Town Hall, 1 Main St, Eastport, ME",
            "west  | b | 19:00 | Select Board | Town Hall, 1 Main St, Westbury, ME",
            "paper | c | 19:00 | Select Board | Town Hall, 1 Main Street, Eastport",
            "east  | d | 10:00 | Book Group | Quay Hall, 3 Dock Rd, Eastport",
            "paper | e | 10:00 | Book Group | Quay Hall, 3 Dock Rd, Harbourside",
        ],
    );
    assert_eq!(events(&installation), "a c, b, d e");
    assert_eq!(installation.query("SELECT count(*) FROM venues"), ["3"]);
}

#[test]
fn a_run_takes_in_a_single_day_of_it_but_not_its_performances() {
    let installation = Installation::new();
    let mut run = record("museum | a | 2031-07-01 | Maps of the Zephyr Marsh | Quay Hall");
    run["ends_at"] = "2031-08-31".into();
    import_records(&installation, &[run]).succeeds();
    import(
        &installation,
        &[
            "town | b | 2031-07-20T10:00 | Maps of the Zephyr Marsh | Quay Hall",
            "town | c | 2031-07-22T18:00 | Maps of the Zephyr Marsh: Curator's Talk | Quay Hall",
        ],
    );
    assert_eq!(events(&installation), "a b, c");
    let days = "SELECT starts_at, ends_at FROM events WHERE id = 1";
    assert_eq!(installation.query(days), ["2031-07-01|2031-08-31"]);

    import(&installation, &["town | d | 2031-07-21T10:00 | Maps of the Zephyr Marsh | Quay Hall"]);
    assert_eq!(events(&installation), "a, b, c, d");
}

#[test]
fn one_sites_wrong_hour_is_overlooked_only_if_no_site_lists_both() {
    let mut rows = vec![
        "hall  | a | 19:00 | Orrin Vale and Zephyrine | Quay Hall",
        "paper | b | 19:00 | Orrin Vale & Zephyrine | Quay Hall",
        "radio | c | 14:00 | Orrin Vale and Zephyrine | Quay Hall",
    ];
    assert_merges(&rows, "a b c");
    rows.push("hall | d | 14:00 | Orrin Vale and Zephyrine | Quay Hall");
    assert_merges(&rows, "a b, c d");
}

#[test]
fn doubtful_and_why_give_one_score() {
    let installation = Installation::new();
    import(
        &installation,
        &[
            "hall | a | 19:00 | Ada Quartet | Quay Hall",
            "feed | b | 16:00 | Ada Quartet | Quay Hall",
        ],
    );
    let score = |command: &[&str]| {
        let arguments = [command, &["--format", "jsonl"]].concat();
        installation.run(&arguments).succeeds().json_lines()[0]["score"].clone()
    };
    assert_eq!(score(&["doubtful", "--all"]), score(&["why", "hall:a", "feed:b"]));
}

#[test]
fn an_alias_joins_what_was_already_stored() {
    let installation = Installation::new();
    let rows = [
        "hall | a | 19:00 | Open Mic | Quay Hall",
        "town | b | 19:00 | Open Mic | The Old Customs House, Eastport",
    ];
    import(&installation, &rows);
    assert_eq!(events(&installation), "a, b");
    installation
        .write("hedgerow.toml", "[merge.venues]\n\"Quay Hall\" = [\"Old Customs House\"]\n");
    import(&installation, &["hall | c | 10:00 | Seed Swap"]);
    assert_eq!(events(&installation), "a b, c");
}

#[test]
fn an_event_on_hundreds_of_sites_is_one_row() {
    let installation = Installation::new();
    let copy = |n| {
        let mut copy = record(&format!("site{n} | {n} | 19:00 | Ada Quartet | Quay Hall"));
        copy["url"] = format!("https://example.org/{n}").into();
        copy
    };
    import_records(&installation, &(0..200).map(copy).collect::<Vec<_>>()).succeeds();
    assert_eq!(installation.query("SELECT count(*) FROM events"), ["1"]);
}
