//! `learn` and `match`.

use std::fs;

use serde_json::{Value, json};

use crate::support::{Installation, Output};

fn event(id: u32, title: &str, venue: &str, fee: Option<u32>, acts: &[&str]) -> String {
    let fee = fee.map(|fee| format!("<tr><th>Fee</th><td>{fee} 円</td></tr>")).unwrap_or_default();
    let acts: String = acts.iter().map(|act| format!("<li>{act}")).collect();
    format!(
        "<h1><a href='/events/{id}'>{title}</a></h1><p>Venue: {venue}</p>\
         <table><tr><th>Doors</th><td>19:00</td></tr>{fee}</table><ul>{acts}</ul>"
    )
}

fn with_pages() -> Installation {
    let installation = Installation::new();
    installation.write("1.html", event(1, "Spring fair", "Town Hall", Some(500), &["Choir"]));
    installation.write("2.html", event(2, "星空観察会", "市民センター", None, &["Talk", "Walk"]));
    installation.write("3.html", event(3, "Quiz", "Annex", Some(80), &["Art", "Maps", "Film"]));
    installation.write("4.html", event(4, "Jazz", "Pier", Some(1200), &["Trio", "Duo"]));
    installation
}

fn learn(installation: &Installation, options: &[&str]) -> Output {
    installation.run(&[&["learn", "1.html", "2.html", "3.html"], options].concat())
}

fn matched(installation: &Installation, page: &str) -> Value {
    let output = installation.run(&["match", "pattern", page, "--format", "jsonl"]).succeeds();
    output.json_lines().remove(0)
}

#[test]
fn a_learned_pattern_reads_an_unseen_page() {
    let installation = with_pages();
    let learned = learn(&installation, &["--output", "pattern"]).succeeds();
    assert!(
        learned.stdout.contains(r#"h1(a[href=X1](X2)) p(X3="Venue: X4")"#),
        "{}",
        learned.stdout
    );
    let values = json!({
        "X1": "/events/4", "X2": "Jazz", "X3": "Venue: Pier", "X4": "Pier", "X5": "1200 円",
        "X6": "1200", "X7": "Trio\nDuo", "X8.1": "Trio", "X8.2": "Duo",
    });
    assert_eq!(
        matched(&installation, "4.html"),
        json!({ "page": "4.html", "fit": 1.0, "values": values })
    );
    let table = installation.run(&["match", "pattern", "4.html"]).succeeds().stdout;
    assert!(table.contains("4.html  fit       100%\n4.html  X1        /events/4\n"), "{table}");
}

#[test]
fn the_papers_methods_are_options() {
    let installation = Installation::new();
    installation.write("1.html", "<p>1980円</p><p>a</p>");
    installation.write("2.html", "<p>3600円</p><hr><p>a</p>");
    installation.write("3.html", "<p>2800円</p><p>a</p>");
    for (options, expected) in [
        (&["--method", "simple"][..], "p(X1 0円) X2 p(a)"),
        (&["--method", "simple", "--scoring", "C"], "p(X1) X2 p(a)"),
        (&["--scoring", "A"], "p(X1 0円) X2 p(a)"),
        (&["--scoring", "B"], "p(X1 0円) X2 p(a)"),
        (&["--plain"], "p(X1) X2 p(a)"),
        (&["--method", "mch", "--scoring", "C"], "p(X1=\"X2円\") hr()? p(a)"),
    ] {
        let printed =
            learn(&installation, &[&["--output", "pattern"], options].concat()).succeeds();
        assert!(printed.stdout.contains(expected), "{options:?}: {}", printed.stdout);
    }
}

#[test]
fn the_highlighted_page_keeps_a_sites_text_as_text() {
    let installation = Installation::new();
    for (name, title) in [("1.html", "Fair"), ("2.html", "Quiz"), ("3.html", "Walk")] {
        let page =
            format!("<h1>{title}</h1><p>&lt;script&gt;</p><img src='http://127.0.0.1/logo'>");
        installation.write(name, page);
    }
    learn(&installation, &["--output", "pattern", "--html", "pattern.html"]).succeeds();
    let html = fs::read_to_string(installation.path("pattern.html")).unwrap();
    assert!(html.contains("<h1><mark>X1</mark></h1><p> &lt;script&gt; </p>"), "{html}");
    assert!(!html.contains("127.0.0.1"), "{html}");
}

#[test]
fn a_page_is_never_overwritten_by_a_pattern() {
    let installation = with_pages();
    let page = fs::read(installation.path("4.html")).unwrap();
    learn(&installation, &["--output", "4.html"]).exits(2).says("holds something else");
    learn(&installation, &["--output", "pattern", "--html", "4.html"]).exits(2);
    assert_eq!(fs::read(installation.path("4.html")).unwrap(), page);
}

#[test]
fn a_bad_page_is_named_and_stops_no_other() {
    let installation = with_pages();
    installation.write("empty.html", "");
    learn(&installation, &["empty.html", "--output", "pattern"]).exits(1).says("empty.html");
    learn(&installation, &["--output", "pattern"]).succeeds();
    let output =
        installation.run(&["match", "pattern", "gone.html", "4.html", "--format", "jsonl"]);
    assert_eq!(output.exits(1).says("gone.html").json_lines()[0]["page"], "4.html");
    installation
        .run(&["match", "1.html", "4.html"])
        .exits(2)
        .says("cannot read the pattern 1.html");
}

#[test]
fn a_pattern_saved_again_by_a_windows_editor_reads_the_same() {
    let installation = with_pages();
    learn(&installation, &["--output", "pattern"]).succeeds();
    let expected = matched(&installation, "4.html");
    let saved = fs::read_to_string(installation.path("pattern")).unwrap();
    installation.write("pattern", format!("\u{feff}{}", saved.replace('\n', "\r\n")));
    assert_eq!(matched(&installation, "4.html"), expected);
}
