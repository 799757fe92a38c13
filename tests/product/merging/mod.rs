//! `import`, and one row for each real event.

mod decisions;
mod edits;
mod fields;
mod importing;
mod judgement;
mod properties;
mod tags;
mod venues;

use serde_json::{Value, json};

use crate::support::{Installation, Output};

/// A record from `site | source_id | start | title | place`. A start that is only a time is on
/// 10 July 2031.
fn record(row: &str) -> Value {
    let cells: Vec<_> = row.split('|').map(str::trim).collect();
    let day = if cells[2].len() == "19:00".len() { "2031-07-10T" } else { "" };
    json!({
        "site": cells[0],
        "source_id": cells[1],
        "starts_at": format!("{day}{}", cells[2]),
        "title": cells[3],
        "place": cells.get(4),
    })
}

fn import_records(installation: &Installation, records: &[Value]) -> Output {
    let lines: String = records.iter().map(|record| format!("{record}\n")).collect();
    installation.write("records.jsonl", lines);
    installation.run(&[
        "import",
        "records.jsonl",
        "--timezone",
        "America/New_York",
        "--now",
        "2031-07-01",
    ])
}

fn import(installation: &Installation, rows: &[&str]) {
    import_records(installation, &rows.iter().map(|row| record(row)).collect::<Vec<_>>())
        .succeeds();
}

/// Each event as its sightings' `source_id`s, such as `a b, c`.
fn events(installation: &Installation) -> String {
    let sql = "SELECT group_concat(source_id, ' ' ORDER BY source_id) FROM sightings
        GROUP BY event_id ORDER BY 1";
    installation.query(sql).join(", ")
}

fn event_of(installation: &Installation, source_id: &str) -> String {
    installation
        .query(&format!("SELECT event_id FROM sightings WHERE source_id = '{source_id}'"))
        .concat()
}
