//! Site files and `hedgerow.toml`, as `check` sees them.

mod ordinary_files;
mod packaging;

use serde_json::json;

use crate::support::{Installation, Output};

const URL: &str = "url = \"https://example.org/events\"\n";

fn check(site: impl AsRef<[u8]>) -> Output {
    let installation = Installation::new();
    installation.write("sites/town.toml", site);
    installation.run(&["check", "--format", "jsonl"])
}

#[test]
fn a_url_is_enough() {
    let expected = json!({
        "site": "town", "ok": true, "timezone": "UTC", "schedule": "6h",
        "url": "https://example.org/events", "error": null,
    });
    assert_eq!(check(URL).succeeds().json_lines(), [expected]);
}

#[test]
fn an_unknown_key_gets_its_file_its_line_and_a_suggestion() {
    let output = check(format!("{URL}\nshedule = \"1h\"\n")).exits(2);
    assert_eq!(
        output.stderr,
        r#"error: unknown key `shedule`
 --> sites/town.toml:3:1
  |
3 | shedule = "1h"
  | ^^^^^^^
  |
  = help: did you mean `schedule`?

"#
    );
}

#[test]
fn a_bad_value_gets_its_line_and_a_remedy() {
    for (lines, line, remedy) in [
        ("timezone = \"Asia/Tokio\"", 2, "did you mean \"Asia/Tokyo\"?"),
        ("timezone = \"New York\"", 2, "did you mean \"America/New_York\"?"),
        ("schedule = \"sometimes\"", 2, "write an interval such as"),
        ("schedule = \"0 0 30 2 *\"", 2, "never comes"),
        ("schedule = 6h", 2, "put text in quotes"),
        ("delay = 2", 2, "in quotes"),
        ("delay = \"soon\"", 2, "write \"500ms\""),
        ("max_pages = \"3\"", 2, "without quotes"),
        ("max_pages = 0", 2, "from 1 up"),
        ("encoding = \"latin-99\"", 2, "is not an encoding"),
        ("render = \"yes\"", 2, "write true or false"),
        ("rules_file = \"lost.rules\"", 2, "lost.rules: cannot read"),
        ("[example]\nstarts_at = \"2027-07-17\"", 2, "[[double brackets]]"),
        ("[[example]]\nstarts_at = \"2027-07-17\"\ntitel = \"Fair\"", 4, "did you mean `title`?"),
        ("[[example]]\nstarts_at = \"2027-07-17\"\nschedule = \"1h\"", 4, "move `schedule` above"),
        (
            "[[example]]\ntitle = \"Fair\"\nstarts_at = \"2027/07/17\"",
            4,
            "write it as \"2027-07-17\"",
        ),
        ("[headers]\ntimezone = \"Asia/Tokyo\"", 3, "move `timezone` above"),
    ] {
        check(format!("{URL}{lines}\n")).exits(2).says(&format!("town.toml:{line}:")).says(remedy);
    }
    check("").exits(2).says("the site has no `url`");
    check("url = '${FEED}'").exits(2).says("write the scheme and host out");
    check("url = []").exits(2).says("the site has no `url`");
    check("url = \"example.org/events\"").exits(2).says("start it with https://example.org");
    check("url = \"ftp://example.org/\"").exits(2).says("use http, https or webcal");
    check("url = \"https://example.org/?key=${NO_SUCH_KEY}\"").exits(2).says("NO_SUCH_KEY");
}

#[test]
fn every_bad_file_is_reported_in_one_run() {
    let installation = Installation::new();
    installation.write("hedgerow.toml", "lisen = \"8080\"");
    installation.write("sites/a.toml", "ulr = \"https://example.org\"");
    installation.write("sites/b.toml", URL);
    installation.write("sites/c.toml", "url = ");
    let output = installation.run(&["check", "--format", "jsonl"]).exits(2);
    let output = output.says("hedgerow.toml:1:").says("did you mean `listen`?");
    let verdicts: Vec<_> = output.json_lines().iter().map(|site| site["ok"] == true).collect();
    assert_eq!(verdicts, [false, true, false]);
}

#[test]
fn defaults_fill_only_what_a_site_leaves_out() {
    let installation = Installation::new();
    installation
        .write("town/hedgerow.toml", "[defaults]\ntimezone = 'Asia/Tokyo'\nschedule = '2h'");
    installation.write("town/sites/a.toml", format!("{URL}schedule = '30 6 * * *'"));
    let output = installation.run(&["check", "--sites", "town/sites", "--format", "jsonl"]);
    let site = &output.succeeds().json_lines()[0];
    assert_eq!(
        (&site["timezone"], &site["schedule"]),
        (&json!("Asia/Tokyo"), &json!("30 6 * * *"))
    );
}

#[test]
fn faults_in_the_settings_are_blamed_on_them() {
    for (settings, message) in [
        ("[defaults]\n\ndelay = 'soon'", "hedgerow.toml:3:"),
        ("webhook = '${NO_SUCH_HOOK}'", "NO_SUCH_HOOK is not set"),
        ("[[notify]]\nwebhook = '${NO_SUCH_HOOK}'", "NO_SUCH_HOOK is not set"),
        ("[defaults]\nurl = 'https://example.org'", "`url` belongs in a site's file"),
        ("[defaults.headers]\nAuthorization = 'Bearer a'", "would go to every site"),
        ("[defaults]\nheaders = { X-Town = '${HOME}' }", "would go to every site"),
        ("timezone = 'Asia/Tokyo'", "`timezone` belongs under a [defaults] line"),
        ("[defaults]\ncontact = 'me@example.org'", "`contact` belongs above the first [table]"),
    ] {
        let installation = Installation::new();
        installation.write("hedgerow.toml", settings);
        installation.run(&["check"]).exits(2).says(message);
    }
}

#[test]
fn a_mistyped_path_is_bad_usage() {
    let installation = Installation::new();
    installation.run(&["check", "--config", "lost.toml"]).exits(2).says("lost.toml");
    installation.run(&["check", "--sites", "lost"]).exits(2).says("--sites");
    installation.run(&["run", "--sites", "lost"]).exits(2).says("--sites");
}

#[test]
fn a_zone_that_leaves_summer_time_in_doubt_is_refused() {
    let installation = Installation::new();
    installation.write("sites/a.toml", "url = 'https://example.org/'\ntimezone = 'EST'");
    installation.run(&["check"]).says("America/New_York").says("a.toml:2");
}
