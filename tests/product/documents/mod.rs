//! PDFs, Word files and workbooks.

mod crawling;
pub mod files;
mod layout;
mod office;
mod properties;
mod refusals;
mod schedules;

use crate::support::{Installation, Output};

const NOW: &str = "2031-03-01";

fn run(command: &[&str], document: &[u8]) -> Output {
    let home = Installation::new();
    home.write("saved", document);
    home.run(&[command, &["saved", "--now", NOW]].concat())
}

/// The converted page's blocks and rows, with a bar between cells.
fn outline(document: &[u8]) -> Vec<String> {
    let page = run(&["convert"], document).succeeds().stdout.replace("</td><td>", "|");
    let page = ["<tr>", "</tr>", "<td>", "</td>", " class=\"title\""]
        .iter()
        .fold(page, |page, tag| page.replace(tag, ""));
    let lines = page.lines().skip_while(|line| !line.starts_with("<main")).skip(1);
    lines
        .take_while(|line| *line != "</main>")
        .filter(|line| !line.ends_with("table>"))
        .map(String::from)
        .collect()
}

/// The start and the title of each.
fn events(document: &[u8]) -> Vec<String> {
    let events = run(&["extract", "--format", "jsonl"], document).json_lines();
    let text = |value: &serde_json::Value| value.as_str().unwrap().to_owned();
    events.iter().map(|event| text(&event["starts_at"]) + " " + &text(&event["title"])).collect()
}
