//! docs/querying.md: each recipe gives what the page says, in the `sqlite3` shell.

use std::process::Command;

use super::{NOW, towns};
use crate::support::{Installation, Output};

const MANUAL: &str = include_str!("../../../docs/querying.md");

fn shell(installation: &Installation, sql: &str) -> String {
    let mut command = Command::new("sqlite3");
    command.env("TZ", "UTC").arg(installation.path("data/hedgerow.db"));
    Output::of(command.arg(sql.replace("'now'", &format!("'{NOW}'")))).succeeds().stdout
}

#[test]
fn the_recipes_give_what_the_manual_says() {
    let installation = towns();
    let view = shell(&installation, "SELECT sql FROM sqlite_schema WHERE name = 'upcoming_events'");
    shell(&installation, &format!("DROP VIEW upcoming_events; {view}"));
    let recipes: Vec<_> = MANUAL.split("```sql\n").skip(1).collect();
    assert!(recipes.len() >= 8);
    for recipe in recipes {
        let lines = recipe.split("```").next().unwrap().lines();
        let (rows, sql): (Vec<_>, Vec<_>) = lines.partition(|line| line.starts_with("-- "));
        let (sql, rows) = (sql.join("\n"), rows.iter().map(|row| &row[3..]).collect::<Vec<_>>());
        assert_eq!(shell(&installation, &sql).lines().collect::<Vec<_>>(), rows, "{sql}");
    }
    let listed = super::titles(&installation, &[]).join("\n") + "\n";
    assert_eq!(
        shell(&installation, "SELECT title FROM upcoming_events ORDER BY first_day, starts_unix"),
        listed
    );
}

#[test]
fn a_local_day_and_the_order_across_zones_are_indexed() {
    let installation = towns();
    for (query, index) in [
        ("WHERE first_day = '2027-07-17'", "events_by_day"),
        ("WHERE last_day > first_day AND last_day >= '2027-07-17'", "events_running"),
        ("WHERE starts_unix >= unixepoch() ORDER BY starts_unix", "events_by_instant"),
    ] {
        let plan =
            shell(&installation, &format!("EXPLAIN QUERY PLAN SELECT * FROM events {query}"));
        assert!(
            plan.contains(&format!("SEARCH events USING INDEX {index}")) && !plan.contains("TEMP"),
            "{plan}"
        );
    }
}

#[test]
fn the_manual_names_every_column() {
    let installation = towns();
    let public = "events venues sightings upcoming_events event_sources recent_changes site_health";
    for table in public.split(' ') {
        for column in installation.query(&format!("SELECT name FROM pragma_table_info('{table}')"))
        {
            assert!(MANUAL.contains(&format!("`{column}`")), "{table}.{column}");
        }
    }
}
