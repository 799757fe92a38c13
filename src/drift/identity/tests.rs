use super::{
    super::samples::{at, record, records, sightings},
    *,
};

/// For each record, its sighting's index, or -1 if it is new. It is noon on 10 March.
fn pairs(stored: &[&str], page: &[&str]) -> Vec<i32> {
    let pairs = pair(&records(page), &sightings(stored), false, &at("2031-03-10T12:00"));
    pairs.into_iter().map(|old| old.map_or(-1, |old| old as i32)).collect()
}

#[test]
fn an_edit_keeps_the_sighting() {
    for (old, new) in [
        ("03-14T19:00 Owl prowl", "03-14T19:00 Owl prowl with the county recorder (sold out)"),
        ("03-14T19:00 Owl prowl||/owl", "03-14T19:00 Owl prowl for families||/owl-families"),
        ("03-14T19:00 Owl prowl||/7", "03-14T20:00 An evening in the woods||/7"),
        ("03-14T19:00 Owl prowl|Barn", "03-14T20:30 Owl prowl|Orchard"),
        ("03-14 Owl prowl", "03-14T19:00 OWL PROWL"),
        ("03-14T19:00 絵本ツアー", "03-14T20:00 絵本ツアー（親子向け）"),
        ("03-14T16:00 TBA", "03-14T16:00 Counting lattice paths"),
        ("03-14 星空観察会", "03-14 【満員】星空観察会"),
        ("03-02T19:00 Owl prowl", "03-02T19:30 Owl prowl"),
        ("03-14T19:00 Owl prowl", "04-02T18:00 Owl prowl"),
        ("03-14T19:00 Owl prowl||/7", "04-02T19:00 Owl prowl: new date||/7"),
        ("03-14T19:00 Owl prowl", "04-02T19:00 Owl prowl (moved from 14 March)"),
        ("03-14 星空観察会", "03-21 星空観察会（日程変更）"),
    ] {
        assert_eq!(pairs(&[old], &[new]), [0], "{old} → {new}");
    }
}

#[test]
fn another_event_is_new() {
    for (old, new) in [
        ("03-14T19:00 Owl prowl||/7", "03-14T19:00 Cider tasting||/8"),
        ("03-14T19:00 Owl prowl", "03-14T19:00 Cider tasting"),
        ("03-09T19:00 Owl prowl||/7", "03-16T19:00 Owl prowl||/7"),
        ("03-10 Owl prowl", "03-17 Owl prowl"),
        ("03-14 Beginners' birdsong walk", "03-21 Beginners' birdsong talk"),
        ("03-10T10:00 Puppet show", "03-10T15:00 Puppet show"),
        ("03-14 第3回 星空観察会と天文教室", "03-21 第4回 星空観察会と天文教室"),
        ("03-14 Owl prowl||/7", "03-21 Owl prowl for families||/8"),
        ("03-14T19:00 Film Club: A||/7", "03-14T19:00 Film Club: B||/8"),
        (
            "03-14T19:00 Film Club: Otters||/film-club-otters",
            "03-14T19:00 Film Club: Foxes||/film-club-foxes",
        ),
        ("03-14T19:00 Council||/meetings/7", "04-11T19:00 Council||/meetings/8"),
        ("03-10T19:00 Council", "04-07T19:00 Council"),
        ("03-10T19:00 Council||/next", "04-07T19:00 Council||/next"),
        ("03-14 Spring fair", "2032-03-13 Spring fair"),
    ] {
        assert_eq!(pairs(&[old], &[new]), [-1], "{old} → {new}");
    }
}

#[test]
fn a_series_moves_only_between_its_neighbours() {
    let stored = ["03-12 Yoga", "03-19 Yoga", "03-26 Yoga"];
    assert_eq!(pairs(&stored, &["03-12 Yoga", "03-20 Yoga", "03-26 Yoga"]), [0, 1, 2]);
    assert_eq!(pairs(&stored, &["03-12 Yoga", "03-26 Yoga", "04-02 Yoga"]), [0, 2, -1]);
}

#[test]
fn showings_of_one_day_keep_their_own_sightings() {
    let stored = ["03-14T14:00 Puppet show", "03-14T19:00 Puppet show"];
    assert_eq!(pairs(&stored, &["03-14T19:30 Puppet show", "03-14T14:00 Puppet show"]), [1, 0]);
    assert_eq!(pairs(&stored, &["03-14T19:30 Puppet show", "03-14T14:30 Puppet show"]), [1, 0]);
}

#[test]
fn a_source_id_follows_any_edit_but_never_moves_the_past() {
    let keyed = |line| Record { source_id: Some("7".into()), ..record(line) };
    let now = at("2031-03-10T12:00");
    for (old, partner) in [("03-14 Owl prowl", Some(0)), ("03-04 Owl prowl", None)] {
        let stored = [Sighting { id: 0, record: &keyed(old), listed: true }];
        assert_eq!(pair(&[keyed("05-01 Cider tasting")], &stored, false, &now), [partner]);
    }
}

#[test]
fn a_new_id_is_a_new_event_unless_ids_change_at_each_download() {
    let keyed = |(id, line): (&str, &str)| Record { source_id: Some(id.into()), ..record(line) };
    let stored = [("1", "03-12 Owl prowl"), ("2", "03-14T19:00 Film Club: Otter Island")]
        .map(|old| Sighting { id: 0, record: Box::leak(Box::new(keyed(old))), listed: true });
    for (first, partner) in [("1", None), ("8", Some(1))] {
        let page = [(first, "03-12 Owl prowl"), ("9", "03-14T19:00 Film Club: Otter Isle")];
        let pairs = pair(&page.map(keyed), &stored, false, &at("2031-03-10T12:00"));
        assert_eq!(pairs, [Some(0), partner]);
    }
}

#[test]
fn links_that_change_at_each_download_tell_nothing_apart() {
    let stored = ["03-12 Bat walk||/1?s=a", "03-14T19:00 Owl prowl||/2?s=a"];
    assert_eq!(
        pairs(&stored, &["03-12 Bat walk||/1?s=b", "03-15T19:00 Owl prowl||/2?s=b"]),
        [0, 1]
    );
}
