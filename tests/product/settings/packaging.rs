//! The files that a package installs.

use std::{fs, path::Path};

use serde_json::Value;

use crate::support::Installation;

fn project_file(path: &str) -> String {
    fs::read_to_string(Path::new(env!("CARGO_MANIFEST_DIR")).join(path)).unwrap()
}

#[test]
fn generated_files_are_current() {
    for (path, command) in [
        ("packaging/hedgerow.1", &["manual"][..]),
        ("packaging/site.schema.json", &["schema", "site"]),
        ("packaging/settings.schema.json", &["schema", "settings"]),
    ] {
        let printed = Installation::new().run(command).succeeds().stdout;
        assert!(printed == project_file(path), "{path} is stale: run packaging/generate");
    }
}

#[test]
fn the_schemas_the_reader_and_the_manual_know_the_same_keys() {
    let manual = project_file("docs/configuration.md");
    for (kind, file) in [("site", "sites/a.toml"), ("settings", "hedgerow.toml")] {
        let installation = Installation::new();
        let schema = installation.run(&["schema", kind]).succeeds().stdout;
        let schema: Value = serde_json::from_str(&schema).unwrap();
        let mut described: Vec<_> = schema["properties"].as_object().unwrap().keys().collect();
        installation.write(file, "zzzzzz = 1");
        let refusal = installation.run(&["check"]).exits(2).stderr;
        let (_, known) = refusal.split_once("the keys here are ").unwrap();
        described.sort();
        assert_eq!(described, known.trim().split(", ").collect::<Vec<_>>());
        described.retain(|key| !manual.contains(&format!("`{key}`")));
        assert!(described.is_empty(), "docs/configuration.md leaves out {described:?}");
        assert_eq!(schema["additionalProperties"], false);
    }
}

#[test]
fn the_commented_files_are_right_with_every_setting_turned_on() {
    // A setting is commented out with no space after the sign; prose has one.
    let turned_on = |path| {
        let line = |line: &str| match line.strip_prefix('#') {
            Some(setting) if !setting.starts_with([' ', ':']) => format!("{setting}\n"),
            _ => format!("{line}\n"),
        };
        project_file(path).lines().map(line).collect::<String>()
    };
    let installation = Installation::new();
    installation.write("hedgerow.toml", turned_on("packaging/hedgerow.toml"));
    installation.write("sites/town.toml", turned_on("packaging/site.toml.example"));
    installation.run(&["check"]).succeeds().says("Europe/London");
}

#[test]
fn completions_know_the_commands() {
    for shell in ["bash", "zsh", "fish"] {
        Installation::new().run(&["completions", shell]).succeeds().says("check").says("listen");
    }
}
