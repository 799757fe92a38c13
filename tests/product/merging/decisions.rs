//! Asking why, and overruling the merge.

use super::*;

const TWINS: [&str; 2] =
    ["hall | a | 19:00 | Ada Quartet | Quay Hall", "town | b | 19:00 | Ada Quartet | Quay Hall"];

#[test]
fn a_forced_merge_outlasts_edits_and_both_ids_still_resolve() {
    let installation = Installation::new();
    import(&installation, &[TWINS[0], "town | b | 2031-07-11T12:00 | Strings by the Water"]);
    installation.run(&["merge", "2", "1"]).succeeds();
    import(&installation, &["town | b | 2031-07-12T09:00 | Chamber Morning"]);
    installation.run(&["rebuild"]).succeeds().says("sightings: 2, events: 1");
    assert_eq!(installation.query("SELECT id, event_id FROM event_redirects"), ["2|1"]);
    installation.run(&["sightings", "2"]).succeeds().says("Ada Quartet");
    installation.run(&["why", "1", "2"]).succeeds().says("the operator merged them");

    installation.run(&["undecide", "1"]).succeeds();
    assert_eq!(
        installation.query("SELECT id, title FROM events"),
        ["1|Ada Quartet", "2|Chamber Morning"]
    );
    assert!(installation.query("SELECT * FROM event_redirects").is_empty());
}

#[test]
fn a_split_holds_when_a_third_site_matches_both() {
    let installation = Installation::new();
    import(&installation, &TWINS);
    installation.run(&["split", "town:b"]).succeeds();
    import(&installation, &["paper | c | 19:00 | Ada Quartet | Quay Hall"]);
    installation.run(&["rebuild"]).succeeds();
    assert_eq!([event_of(&installation, "a"), event_of(&installation, "b")], ["1", "2"]);
    installation.run(&["why", "hall:a", "town:b"]).succeeds().says("the operator split them");
    assert_eq!(installation.run(&["decisions", "--format", "jsonl"]).json_lines().len(), 2);

    installation.run(&["merge", "1", "2"]).succeeds();
    assert_eq!(events(&installation), "a b c");
}

#[test]
fn a_split_outlasts_the_sites_that_it_was_made_on() {
    let installation = Installation::new();
    import(&installation, &[TWINS[0], "town | b | 19:30 | Ada Quartet | Quay Hall"]);
    installation.run(&["split", "town:b"]).succeeds();
    import(
        &installation,
        &[
            "paper | c | 19:00 | Ada Quartet | Quay Hall",
            "radio | d | 19:30 | Ada Quartet | Quay Hall",
        ],
    );
    for (site, left) in [("town", "a c, d"), ("hall", "c, d")] {
        installation.run(&["prune", "--site", site]).succeeds();
        assert_eq!(events(&installation), left);
    }
}

#[test]
fn a_hidden_event_is_pruned_once_it_is_over() {
    let installation = Installation::new();
    import(&installation, &TWINS);
    installation.run(&["hide", "1"]).succeeds();
    for (day, deleted) in [("2031-07-10", "deleted 0"), ("2031-07-11", "deleted 2")] {
        installation.run(&["prune", "--before", day, "--now", day]).succeeds().says(deleted);
    }
}

#[test]
fn a_hidden_event_stays_hidden_and_comes_back_under_its_id() {
    let installation = Installation::new();
    import(&installation, &TWINS[..1]);
    installation.run(&["hide", "1"]).succeeds();
    import(&installation, &["hall | a | 20:00 | Ada Quartet | Quay Hall", TWINS[1]]);
    installation.run(&["rebuild"]).succeeds().says("events: 0");
    installation.run(&["unhide", "1"]).succeeds();
    assert_eq!(installation.query("SELECT id, title FROM events"), ["1|Ada Quartet"]);
}

#[test]
fn why_gives_the_evidence_and_names_an_obstacle() {
    let installation = Installation::new();
    import(&installation, &[TWINS[0], TWINS[1], "hall | c | 20:00 | Ada Quartet | Quay Hall"]);
    installation.run(&["why", "hall:a", "town:b"]).succeeds().says("Merged: they say the same");
    installation
        .run(&["why", "hall:a", "hall:c"])
        .succeeds()
        .says("Not merged")
        .says("two showings");

    import(&installation, &["town | b | 19:00 | The Ada Quartet | Quay Hall"]);
    let why =
        installation.run(&["why", "town:b", "hall:c", "--format", "jsonl"]).json_lines().remove(0);
    assert_eq!(
        why["conclusion"],
        "they match, but sightings 1 and 3 of their events contradict each other"
    );
    let points =
        why["evidence"].as_array().unwrap().iter().map(|found| found["points"].as_f64().unwrap());
    assert!((points.sum::<f64>() - why["score"].as_f64().unwrap()).abs() < 0.05);
}

#[test]
fn a_doubtful_pair_is_listed_until_it_is_decided_or_past() {
    let installation = Installation::new();
    let unsure = [
        "pub | c | 20:00 | Open Mic | The Anchor",
        "town | d | 20:00 | Open Mic | Sailmakers Loft",
    ];
    import(&installation, &[TWINS, unsure].concat());
    let doubts = |now| {
        installation.run(&["doubtful", "--format", "jsonl", "--now", now]).succeeds().json_lines()
    };
    let [doubt] = &doubts("2031-07-10")[..] else { panic!("one pair is doubtful") };
    assert_eq!(
        json!([
            doubt["merged"],
            doubt["sightings"][0]["source_id"],
            doubt["sightings"][1]["source_id"]
        ]),
        json!([false, "c", "d"])
    );
    assert!(doubts("2031-07-11").is_empty());
    installation
        .run(&["merge", &event_of(&installation, "c"), &event_of(&installation, "d")])
        .succeeds();
    assert!(doubts("2031-07-10").is_empty());
}

#[test]
fn a_mistaken_decision_is_refused() {
    let installation = Installation::new();
    import(&installation, &TWINS);
    installation.run(&["merge", "1", "9"]).exits(2).says("there is no event 9");
    installation.run(&["split", "hall:z"]).exits(2).says("there is no sighting");
    installation.run(&["split", "1", "2"]).exits(2).says("that is all of event 1");
    assert!(installation.query("SELECT * FROM merge_decisions").is_empty());
}
