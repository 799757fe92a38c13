//! Text search, which gives the same answers with its index, without it, and in between.

use proptest::prelude::Rng;
use proptest::test_runner::{RngAlgorithm, TestRng};
use serde_json::json;

use super::{NOW, id_of, import, titles, towns};
use crate::support::Installation;

#[test]
fn words_are_found_as_people_type_them() {
    let installation = towns();
    let cases = [
        ("東京", "東京の写真展"),
        ("京東", ""),
        ("星", "夏の星空観察会"),
        ("会", "夏の星空観察会"),
        ("ｷﾞｬﾗﾘｰ", "東京の写真展"),
        ("ぷらねたりうむ　土星", "夏の星空観察会"),
        ("CAFE", "Café Concert"),
        ("ｒｉｖ reg", "River Regatta"),
        ("committe", "Planning Committee"),
        ("committed", ""),
        ("artist", "Maps of the Marsh"),
        ("gatta", ""),
        ("\"river regatta\"", "River Regatta"),
        ("\"regatta river\"", ""),
        ("%", ""),
        ("fair OR regatta", ""),
        ("(\"fair* ^:-", "Winter Fair"),
        ("'; DROP TABLE events; --", ""),
    ];
    for _ in ["unindexed", "indexed"] {
        for (query, expected) in cases {
            assert_eq!(titles(&installation, &["-q", query]).join(","), expected, "{query}");
        }
        installation.run(&["index"]).succeeds();
    }
}

#[test]
fn an_event_that_changes_while_hidden_is_found_by_its_new_words() {
    let installation = towns();
    let (id, index) = (id_of(&installation, "Winter"), || installation.run(&["index"]).succeeds());
    index();
    installation.run(&["hide", &id]).succeeds();
    assert!(titles(&installation, &["-q", "winter"]).is_empty());
    index();
    let record = r#"{"site":"arts","source_id":"3","title":"Frost Fair","starts_at":"2027-12-11"}"#;
    import(&installation, record, "Europe/London", NOW);
    installation.run(&["unhide", &id]).succeeds();
    for _ in ["unindexed", "indexed"] {
        assert_eq!(titles(&installation, &["-q", "fair"]), ["Frost Fair"]);
        index();
    }
}

#[test]
fn after_any_edits_a_search_gives_the_lists_own_events_in_its_order() {
    const WORDS: [&str; 6] = ["jazz", "market", "exhibition", "東京", "朝市", "5k"];
    let installation = Installation::new();
    let mut chance = TestRng::from_seed(RngAlgorithm::ChaCha, &[9; 32]);
    let mut pick = |count: u32| chance.next_u32() % count;
    for round in 0..6 {
        let mut records = String::new();
        for id in (0..80).step_by(1 + round % 3) {
            let (day, hour) = (10 + pick(10), pick(24));
            let time = ["", ":00:30+14:00", ":00:00-11:00", ":30:00+00:00"][pick(4) as usize];
            let time = if time.is_empty() { String::new() } else { format!("T{hour:02}{time}") };
            let record = json!({
                "site": "a", "source_id": id, "starts_at": format!("2027-07-{day}{time}"),
                "title": format!("{} {} n{}", WORDS[pick(6) as usize], WORDS[pick(6) as usize], pick(30)),
                "ends_at": (pick(3) == 0).then(|| format!("2027-07-{}", day + 2 + pick(8))),
            });
            records += &format!("{record}\n");
        }
        import(&installation, &records, "UTC", NOW);
        if round % 2 == 0 {
            installation.run(&["index"]).succeeds();
        }
        let listed = titles(&installation, &["--to", "2027-07-18"]);
        for word in WORDS {
            let expected: Vec<_> = listed.iter().filter(|it| it.contains(word)).cloned().collect();
            assert!(!expected.is_empty());
            assert_eq!(titles(&installation, &["--to", "2027-07-18", "-q", word]), expected);
        }
    }
    installation.run(&["index"]).succeeds();
    assert_eq!(
        installation.query("SELECT count(*) FROM search_index"),
        installation.query("SELECT sum(1 + (last_day > first_day)) FROM events"),
    );
}
