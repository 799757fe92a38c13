//! A site under a new name keeps its events and the operator's decisions.

use std::fs;

use super::*;

/// With its first event hidden.
fn with_a_decision() -> (Reserve, Vec<String>) {
    let reserve = Reserve::crawled();
    let first = reserve.home.query("SELECT id FROM events ORDER BY starts_at").remove(0);
    reserve.run_on(1, &["hide", &first]).succeeds();
    let events = reserve.events();
    assert_eq!(events.len(), 7);
    (reserve, events)
}

#[track_caller]
fn assert_is_fen(reserve: &Reserve, events: &[String]) {
    assert_eq!(verdict_of(reserve.crawl_on(2)), "unchanged");
    assert_eq!(reserve.events(), events);
    for table in ["sightings", "patterns", "pages", "crawls", "histories", "site_health"] {
        assert_eq!(reserve.home.query(&format!("SELECT DISTINCT site FROM {table}")), ["fen"]);
    }
}

#[test]
fn rename_moves_the_file_and_all_that_is_stored() {
    let (reserve, events) = with_a_decision();
    reserve.home.site("other", &reserve.server.url("/other"), "");
    for (old, new, why) in [
        ("reserve", "other", "already"),
        ("reserv", "fen", "no site"),
        ("reserve", "../fen", "cannot name"),
    ] {
        reserve.run_on(1, &["rename", old, new]).exits(2).says(why);
    }
    fs::remove_file(reserve.home.path("sites/other.toml")).unwrap();
    reserve.run_on(1, &["rename", "reserve", "fen"]).succeeds();
    assert_is_fen(&reserve, &events);
}

#[test]
fn a_file_renamed_by_hand_is_known_by_its_url() {
    let (reserve, events) = with_a_decision();
    fs::rename(reserve.home.path("sites/reserve.toml"), reserve.home.path("sites/fen.toml"))
        .unwrap();
    assert_is_fen(&reserve, &events);
}

#[test]
fn a_copied_file_is_another_site_and_pruning_the_first_keeps_its_decisions() {
    let (reserve, events) = with_a_decision();
    fs::copy(reserve.home.path("sites/reserve.toml"), reserve.home.path("sites/fen.toml")).unwrap();
    reserve.crawl_on(1).succeeds();
    assert_eq!(reserve.titles("listed").len(), 16);
    fs::remove_file(reserve.home.path("sites/reserve.toml")).unwrap();
    reserve.run_on(1, &["prune", "--site", "reserve"]).succeeds();
    assert_is_fen(&reserve, &events);
}

#[test]
fn a_renamed_site_is_not_pruned_before_its_next_crawl() {
    let (reserve, events) = with_a_decision();
    fs::rename(reserve.home.path("sites/reserve.toml"), reserve.home.path("sites/fen.toml"))
        .unwrap();
    reserve.run_on(1, &["prune", "--site", "reserve"]).exits(2).says("rename reserve fen");
    reserve.run_on(1, &["rename", "reserve", "fen"]).succeeds();
    assert_is_fen(&reserve, &events);
}
