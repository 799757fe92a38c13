//! The manual's tutorial, followed step by step.

use std::fs;

use crate::support::{Installation, Server, eventually};

const TUTORIAL: &str = include_str!("../../docs/tutorial.md");
const NOW: [&str; 2] = ["--now", "2027-03-01"];

#[test]
fn the_tutorial_leads_from_a_url_to_a_calendar() {
    let (home, server) = (Installation::new(), Server::start());
    let (mut daemon, mut steps) = (None, Vec::new());
    let tutorial = TUTORIAL.replace("https://example.org/whats-on", &server.url("/whats-on"));
    for block in tutorial.split("```").skip(1).step_by(2) {
        let (kind, text) = block.split_once('\n').unwrap();
        steps.push(kind);
        match kind {
            "html" => drop(server.page("/whats-on", text)),
            "console" => {
                let (command, shown) = text.split_once('\n').unwrap();
                let arguments: Vec<&str> = command.split(' ').skip(2).chain(NOW).collect();
                assert_eq!(home.run(&arguments).succeeds().stdout, shown);
            }
            "toml" => {
                let file = home.path("sites/dock-hall.toml");
                fs::write(&file, fs::read_to_string(&file).unwrap() + text).unwrap();
            }
            "sh" => daemon = Some(home.daemon(&NOW)),
            _ => {
                let path = text.trim().strip_prefix("http://127.0.0.1:8750").unwrap();
                let calendar = || daemon.as_ref().unwrap().get(path).1;
                eventually("it is in the calendar", || calendar().contains("SUMMARY:Sea Shanties"));
            }
        }
    }
    assert_eq!(steps, ["html", "console", "toml", "console", "sh", "text"]);
}
