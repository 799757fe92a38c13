//! Correcting events in the browser, and undoing it.

use super::{Review, fits, import, shows};
use crate::support::Installation;

const EVENINGS: [&str; 3] = [
    "quay-hall | 2031-07-10T19:00 | Marlowe Quartte | Quay Hall",
    "town-guide | 2031-07-10T19:00 | The Marlowe Quartte | Quay Hall, Dock Road",
    "library | 2031-07-10T19:30 | Strings by the Water | The Quay",
];

fn reviewed() -> (Installation, Review) {
    let installation = Installation::new();
    import(&installation, &EVENINGS);
    let review = Review::start(&installation, &[]);
    (installation, review)
}

#[test]
fn an_event_is_found_edited_and_hidden_and_each_step_undone() {
    let (installation, review) = reviewed();
    let titles = || installation.query("SELECT title, sequence FROM events WHERE id = 1");
    let browser = &review.browse("/events");
    fits(browser, "events");
    browser.fill("[name=q]", "marlowe\n");
    browser.press("Enter");
    browser.wait_for("document.querySelectorAll('.found li').length == 1");
    browser.click(".found a", "Quartte");
    shows(browser, "main", "Why it was merged");
    browser.fill("[name=ends_at]", "18:00");
    browser.click("button", "Save the changes");
    shows(browser, "#notice", "is before the start");
    browser.fill("[name=ends_at]", "21:00");
    browser.fill("[name=title]", "Marlowe Quartet");
    browser.press("Enter");
    shows(browser, "main", "The sites say “The Marlowe Quartte”");
    fits(browser, "event");
    assert_eq!(titles(), ["Marlowe Quartet|1"]);
    assert_eq!(installation.query("SELECT field FROM edits ORDER BY id"), ["title", "ends_at"]);

    browser.click("button", "Hide the event");
    shows(browser, "main", "Readers do not see this event");
    assert!(titles().is_empty() && review.get("/events/corrected").contains(">hidden<"));
    browser.click("#notice button", "Undo");
    shows(browser, "main", "Save the changes");
    browser.press("u");
    shows(browser, "h1", "The Marlowe Quartte");
    assert_eq!(
        installation.query("SELECT title, ends_at FROM events WHERE id = 1"),
        ["The Marlowe Quartte|"]
    );
    assert!(installation.run(&["decisions", "--format", "jsonl"]).stdout.is_empty());
}

#[test]
fn a_merge_and_a_split_are_undone_with_their_ids() {
    let (installation, review) = reviewed();
    let events = || installation.query("SELECT event_id FROM sightings ORDER BY id").join(" ");
    let browser = &review.browse("/events/1");
    browser.click("button", "Merge");
    shows(browser, "#notice", "They are one event now");
    assert_eq!(events(), "1 1 1");
    browser.click("#notice button", "Undo");
    shows(browser, "#notice", "Undone");
    assert_eq!(events(), "1 1 2");

    // The merge that the evidence made.
    browser.click("[name=sighting][value='2']", "");
    browser.click("button", "Split off");
    shows(browser, "#notice", "They are two events now");
    installation.run(&["rebuild"]).succeeds();
    assert_eq!(events(), "1 3 2");
    browser.click("#notice button", "Undo");
    shows(browser, "#notice", "Undone");
    assert_eq!(events(), "1 1 2");
    assert!(installation.query("SELECT * FROM merge_decisions").is_empty());
}

#[test]
fn an_event_is_added_and_taken_back() {
    let (installation, review) = reviewed();
    let added =
        || installation.query("SELECT starts_at, tags FROM events WHERE title = '灯籠流し'");
    let browser = &review.browse("/events/new");
    fits(browser, "new-event");
    for (name, text) in
        [("title", "灯籠流し"), ("starts_at", "2031-08-15 19:00"), ("tags", "夏、川")]
    {
        browser.fill(&format!("[name={name}]"), text);
    }
    browser.press("Enter");
    shows(browser, "h1", "灯籠流し");
    assert_eq!(added(), [r#"2031-08-15T19:00:00+01:00|["夏","川"]"#]);
    browser.click("#notice button", "Undo");
    shows(browser, "h1", "Events");
    assert!(added().is_empty());
}

#[test]
fn an_undo_leaves_a_later_correction_alone() {
    let (installation, review) = reviewed();
    assert_eq!(review.post("/events/1/edit", &[("title", "Quartet")]).0, 200);
    installation.run(&["edit", "1", "--title", "String Quartet"]).succeeds();
    assert_eq!(review.post("/undo", &[("step", "1")]).0, 409);
    assert_eq!(review.post("/events/1/unedit", &[("field", "title")]).0, 200);
    assert_eq!(review.post("/undo", &[("step", "2")]).0, 200);
    assert!(!installation.query("SELECT * FROM event_changes").concat().contains("Quartte"));
    assert_eq!(installation.query("SELECT title FROM events WHERE id = 1"), ["String Quartet"]);
    for (path, status) in
        [("/events/9/hide", 404), ("/events/1/split", 400), ("/events/1/unedit", 400)]
    {
        assert_eq!(review.post(path, &[]).0, status, "{path}");
    }
}
