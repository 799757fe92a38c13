//! What holds for any sightings, in any order, through any edits.

use std::collections::BTreeSet;

use hedgerow::{
    event::{Record, Status},
    merge::{CROWD, Options},
    store::{
        Store,
        events::{
            self,
            decisions::{Decision, decide},
        },
        sightings, sites,
    },
};
use jiff::{Timestamp, tz::TimeZone};
use proptest::{prelude::*, sample::select, test_runner::RngSeed};
use rusqlite::{Transaction, types::Value};

const NOW: Timestamp = Timestamp::UNIX_EPOCH;

/// Few enough, and alike enough, that most records have several possible matches.
const TITLES: &[&str] = &[
    "Ada Quartet",
    "Ada Quartet + Orrin Vale",
    "Orrin Vale",
    "NEW TIME: Orrin Vale",
    "Story Time",
    "Tempest",
    "Tempest Part 1",
    "Tempest Part 2",
    "City Council",
    "星空観察会",
];
const PLACES: &[&str] = &["Quay Hall", "Quay Hall, 3 Dock Road", "3 Dock Road", "Mill Library"];
const STARTS: &[&str] = &[
    "2031-07-10",
    "2031-07-10T16:00:00-04:00",
    "2031-07-10T19:00:00-04:00",
    "2031-07-10T20:00:00-04:00",
    "2031-07-11T00:00:00-04:00",
    "2031-07-11T19:00:00-04:00",
];

type Listed = (&'static str, Record);

fn listed() -> impl Strategy<Value = Listed> {
    let status =
        select(&[Status::Scheduled, Status::Scheduled, Status::Cancelled, Status::Withdrawn]);
    let fields = (select(TITLES), select(STARTS), prop::option::of(select(PLACES)), status);
    let end = prop::option::weighted(0.15, Just("2031-07-12".parse().unwrap()));
    (select(&["hall", "town", "feed"]), fields, end).prop_map(
        |(site, (title, start, place, status), ends_at)| {
            let place = place.map(String::from);
            (site, Record { ends_at, place, status, ..Record::new(title, start.parse().unwrap()) })
        },
    )
}

fn named(mut listed: Listed, number: usize) -> Listed {
    listed.1.source_id = Some(number.to_string());
    listed
}

#[derive(Clone, Debug)]
enum Step {
    Crawl(Vec<Listed>),
    Delete(i64),
    Split(i64),
    Merge(i64, i64),
    Hide(i64),
}

fn step() -> impl Strategy<Value = Step> {
    let crawl = prop::collection::vec(
        (listed(), 0..14_usize).prop_map(|(listed, n)| named(listed, n)),
        1..8,
    );
    prop_oneof![
        12 => crawl.prop_map(Step::Crawl),
        2 => (1..30_i64).prop_map(Step::Delete),
        1 => (1..30_i64).prop_map(Step::Split),
        1 => (1..30_i64, 1..30_i64).prop_map(|(a, b)| Step::Merge(a, b)),
        1 => (1..30_i64).prop_map(Step::Hide),
    ]
}

/// Runs `check` on an empty database.
fn in_database<T>(check: impl FnOnce(&Transaction) -> T) -> T {
    let folder = tempfile::tempdir().unwrap();
    Store::open(&folder.path().join("events.db")).unwrap().write(|db| Ok(check(db))).unwrap()
}

fn crawl(db: &Transaction, records: &[Listed]) {
    let store = |(site, record): &Listed| {
        sites::note_import(db, site, &TimeZone::UTC, NOW).unwrap();
        sightings::upsert(db, site, record, NOW).unwrap()
    };
    merge(db, &records.iter().filter_map(store).collect::<Vec<_>>());
}

fn merge(db: &Transaction, changed: &[i64]) {
    events::merge_changed(db, changed, &Options::default(), NOW).unwrap();
}

fn take(db: &Transaction, step: &Step) {
    let event_of = |id| numbers(db, &format!("SELECT event_id FROM sightings WHERE id = {id}"));
    let decision = match *step {
        Step::Crawl(ref records) => return crawl(db, records),
        Step::Delete(id) => {
            db.execute("DELETE FROM sightings WHERE id = ?", [id]).unwrap();
            return merge(db, &[id]);
        }
        Step::Split(id) => Decision::Split(vec![id]),
        Step::Merge(a, b) => Decision::Merge([event_of(a), event_of(b)].concat()),
        Step::Hide(id) => Decision::Hide(event_of(id)),
    };
    decide(db, &decision, &Options::default(), NOW).unwrap();
}

fn numbers(db: &Transaction, sql: &str) -> Vec<i64> {
    db.prepare(sql).unwrap().query_map([], |row| row.get(0)).unwrap().map(Result::unwrap).collect()
}

fn rows(db: &Transaction, queries: &[&str]) -> Vec<String> {
    let run = |sql: &&str| -> Vec<String> {
        let mut statement = db.prepare(sql).unwrap();
        let columns = 0..statement.column_count();
        let cells = |row: &rusqlite::Row| {
            columns.clone().map(|n| row.get(n)).collect::<Result<Vec<Value>, _>>()
        };
        statement.query_map([], cells).unwrap().map(|row| format!("{:?}", row.unwrap())).collect()
    };
    queries.iter().flat_map(run).collect()
}

/// Everything that a user can see, ids included. Not venues, which learn from earlier sightings.
fn everything(db: &Transaction) -> Vec<String> {
    let events = "SELECT id, title, starts_at, ends_at, place, status, sequence FROM events";
    let tables = [events, "SELECT * FROM event_changes", "SELECT * FROM event_redirects"];
    rows(db, &[&tables[..], &["SELECT id, event_id FROM sightings ORDER BY id"]].concat())
}

/// The events and their sightings, without ids.
fn content(db: &Transaction) -> Vec<String> {
    let sql = "SELECT group_concat(source_id, ' ' ORDER BY source_id), e.title, e.starts_at, e.place, e.status
        FROM events e JOIN sightings ON event_id = e.id GROUP BY e.id ORDER BY 1";
    rows(db, &[sql])
}

#[track_caller]
fn assert_rebuild_changes_nothing(db: &Transaction) {
    let before = everything(db);
    events::rebuild(db, &Options::default(), NOW).unwrap();
    assert_eq!(everything(db), before);
}

fn two_orders() -> impl Strategy<Value = (Vec<Listed>, Vec<Listed>)> {
    prop::collection::vec(listed(), 2..80).prop_flat_map(|records| {
        let records: Vec<_> =
            records.into_iter().zip(0..).map(|(listed, n)| named(listed, n)).collect();
        (Just(records.clone()), Just(records).prop_shuffle())
    })
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 40,
        rng_seed: RngSeed::Fixed(7),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn the_order_of_crawling_makes_no_difference((records, shuffled) in two_orders()) {
        let at_once = in_database(|db| {
            crawl(db, &records);
            content(db)
        });
        let one_by_one = in_database(|db| {
            shuffled.chunks(1).for_each(|record| crawl(db, record));
            content(db)
        });
        prop_assert_eq!(at_once, one_by_one);
    }

    #[test]
    fn merging_again_or_rebuilding_changes_nothing(steps in prop::collection::vec(step(), 1..25)) {
        in_database(|db| {
            steps.iter().for_each(|step| take(db, step));
            let before = everything(db);
            numbers(db, "SELECT id FROM sightings").chunks(3).for_each(|ids| merge(db, ids));
            assert_eq!(everything(db), before);
            assert_rebuild_changes_nothing(db);
        });
    }

    #[test]
    fn every_id_resolves_until_a_sighting_is_deleted(steps in prop::collection::vec(step(), 1..25)) {
        in_database(|db| {
            let mut given = BTreeSet::new();
            for step in steps.iter().filter(|step| !matches!(step, Step::Delete(_))) {
                take(db, step);
                let live = numbers(db, "SELECT event_id FROM sightings");
                given.extend(live.iter().copied());
                for &id in &given {
                    let now = events::resolve(db, id).unwrap().unwrap();
                    assert!(live.contains(&now) && (now == id || !live.contains(&id)));
                }
                assert!(numbers(db, "SELECT id FROM events").iter().all(|id| live.contains(id)));
            }
        });
    }
}

#[test]
fn a_word_that_becomes_crowded_and_then_not_merges_as_a_rebuild_would() {
    let start = STARTS[2].parse().unwrap();
    let listed = |site, title: &str, n| named((site, Record::new(title, start)), n);
    in_database(|db| {
        let pair = [listed("hall", "Great Zephyrine Show", 0), listed("town", "Zephyrine", 1)];
        crawl(db, &pair);
        let is_merged =
            || numbers(db, "SELECT DISTINCT event_id FROM sightings WHERE id < 3").len() == 1;
        assert!(is_merged());
        for n in 2..=CROWD {
            crawl(db, &[listed("feed", &format!("Quorum Tessellate Zephyrine {n}"), n)]);
        }
        assert!(!is_merged());
        assert_rebuild_changes_nothing(db);
        take(db, &Step::Delete(3));
        assert!(is_merged());
        assert_rebuild_changes_nothing(db);
    });
}
