//! Site files as people really type and save them.

use super::{URL, check};
use crate::support::Installation;

const CLEAN: &str = "url = \"https://example.org/events\"\ntimezone = \"Asia/Tokyo\"\n\n\
    [[example]]\ntitle = \"星空観察会\"\nstarts_at = \"2027-07-17T19:00\"\n";

#[test]
fn other_ways_of_saving_give_the_clean_result() {
    let utf16 = format!("\u{feff}{CLEAN}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    let unquoted = |date| CLEAN.replace("\"2027-07-17T19:00\"", date).into();
    let variants: [Vec<u8>; 8] = [
        format!("\u{feff}{CLEAN}").into(),
        CLEAN.replace('\n', "\r\n").into(),
        utf16,
        CLEAN.replace("Asia/Tokyo", "ASIA/TOKYO ").replace("https", " HTTPS").into(),
        unquoted("2027-07-17T19:00"),
        unquoted("2027-07-17 19:00:00"),
        unquoted("2027-07-17T19:00:00+09:00"),
        unquoted("2027-07-17"),
    ];
    let clean = check(CLEAN).succeeds().stdout;
    for variant in variants {
        assert_eq!(check(variant).succeeds().stdout, clean);
    }
}

#[test]
fn what_cannot_be_read_has_its_cause_named() {
    check(URL.replace("url", "URL")).exits(2).says("did you mean `url`?");
    check(URL.replace(' ', "\u{a0}")).exits(2).says("U+00A0");
    check(URL.replace(' ', "\u{3000}")).exits(2).says("U+3000");
    check("url = “https://example.org/”").exits(2).says("curly quotes");
    check("url = https://example.org/").exits(2).says("put text in quotes");
    check("https://example.org/").exits(2).says("key = \"value\"");
    check(r#"url = "C:\pages\events.html""#).exits(2).says("'single quotes'");
    check(encoding_rs::SHIFT_JIS.encode(CLEAN).0).exits(2).says("save it as UTF-8");
    check(format!("{URL}language = 'jp'")).succeeds().says("dates are read only in en, ja");
    check(vec![b'#'; 5 << 20]).exits(2).says("over 4 MiB");
}

#[test]
fn editors_leavings_are_not_sites() {
    let installation = Installation::new();
    installation.write("sites/town.toml", URL);
    installation.write("sites/LOUD.TOML", URL);
    for name in [".town.toml.swp", "town.toml~", "#town.toml#", "._town.toml", "town.toml.bak"] {
        installation.write(format!("sites/{name}"), b"\xff\0");
    }
    std::os::unix::fs::symlink("user@host.1", installation.path("sites/.#town.toml")).unwrap();
    let output = installation.run(&["check", "--format", "jsonl"]).succeeds();
    let sites: Vec<_> = output.json_lines().iter().map(|site| site["site"].clone()).collect();
    assert_eq!(sites, ["LOUD", "town"]);
    assert_eq!(output.stderr, "");
}

#[test]
fn files_that_were_meant_as_sites_are_pointed_out() {
    let installation = Installation::new();
    installation.write("sites/town.toml.txt", URL);
    installation.write("sites/north/village.toml", URL);
    installation.write("sites/local.toml", "url = 'lost.html'");
    let output = installation.run(&["check"]).succeeds();
    output.says("does not end in .toml").says("subfolder").says("there is no file");
    installation.write("sites/local.TOML", URL);
    installation.write("sites/hedgerow.toml", "[defaults]");
    installation.run(&["check"]).exits(2).says("rename one").says("goes beside this folder");
}

#[test]
fn a_port_needs_no_quotes() {
    let installation = Installation::new();
    installation.write("hedgerow.toml", "listen = 8750");
    installation.run(&["check"]).succeeds();
    installation.write("hedgerow.toml", "listen = 87500");
    installation.run(&["check"]).exits(2).says("give a port");
}
