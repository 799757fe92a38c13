//! What saving does to a site's file.

use std::{fs, os::unix::fs::PermissionsExt};

use super::{NOW, Review, WALKS, file_of, shows};
use crate::support::{Installation, Server, listing};

const EXAMPLE: &str = "[[example]]\ntitle = \"Bat Walk\"\nstarts_at = \"2031-08-03\"\n";
const LESSON: [(&str, &str); 2] = [("title", "Bat Walk"), ("date", "2031-08-03")];

/// The file after a corrections. `URL` in either stands for the site's line.
fn taught(settings: &str, before: &str, corrections: &[(&str, &str)]) -> String {
    let (installation, server) = (Installation::new(), Server::start());
    let url = format!("url = {:?}", server.page("/", listing(&WALKS)));
    installation.write("hedgerow.toml", format!("[defaults]\ndelay = '0s'\n{settings}"));
    installation.write("sites/walks.toml", before.replace("URL", &url));
    let review = Review::start(&installation, &[]);
    review.get("/sites/walks/teach");
    let (status, done) = review.post("/teach/save", &[&[("draft", "1")], corrections].concat());
    assert!(status == 200 && done["is_trouble"] == false, "{done}");
    file_of(&installation, "walks").replace(&url, "URL")
}

#[test]
fn a_lesson_keeps_the_files_comments_and_the_way_it_was_saved() {
    let commented = "# The trust's walks\nURL  # moved in May\n\n[fixed]\ntags = [ 'nature' ]\n# price = '£2'\n";
    assert_eq!(taught("", commented, &LESSON), format!("{commented}\n{EXAMPLE}"));
    assert_eq!(taught("", "URL", &LESSON), format!("URL\n\n{EXAMPLE}"));
    let on_windows = |text: &str| format!("\u{feff}{}", text.replace('\n', "\r\n"));
    let expected = on_windows(&format!("{commented}\n{EXAMPLE}"));
    assert_eq!(taught("", &on_windows(commented), &LESSON), expected);
    assert_eq!(taught("", "URL # as it is", &[]), "URL # as it is");
}

#[test]
fn an_example_can_take_the_place_of_another() {
    let corrections = [&LESSON[..], &[("removed", "0")]].concat();
    let old = "URL\n\n# Ask Kim\n[[example]]\nstarts_at = 2031-01-01\n";
    assert_eq!(taught("", old, &corrections), format!("URL\n\n# Ask Kim\n\n{EXAMPLE}"));
    let inline = "URL\nexample = [{ starts_at = '2031-01-01' }]\n";
    assert_eq!(taught("", inline, &corrections), format!("URL\n\n{EXAMPLE}"));
}

#[test]
fn what_is_left_out_joins_the_lists_that_there_are() {
    let title = [("left_out", "exclude:Owl Prowl")];
    let own = "URL\n[exclude]\nplace = ['Online']\n";
    assert_eq!(taught("", own, &title), format!("{own}title = [\"/^Owl Prowl$/\"]\n"));
    let after =
        taught("drop = ['.ad']", "URL\n[fixed]\nprice = 'Free'\n", &[("left_out", "drop:aside")]);
    assert_eq!(after, "URL\ndrop = ['.ad', \"aside\"]\n[fixed]\nprice = 'Free'\n");
}

#[test]
fn a_file_that_was_edited_meanwhile_is_not_overwritten() {
    let (installation, server) = (Installation::new(), Server::start());
    let url = server.page("/", listing(&WALKS));
    installation.site("walks", &url, "");
    installation.crawl(NOW).succeeds();
    let review = Review::start(&installation, &[]);
    for (round, page) in ["teach", "file"].into_iter().enumerate() {
        let browser = review.browse(&format!("/sites/walks/{page}"));
        match page {
            "teach" => {
                LESSON.iter().for_each(|(name, text)| browser.fill(&format!("[name={name}]"), text))
            }
            _ => browser.fill("textarea", &format!("url = {url:?}")),
        }
        installation.site("walks", &url, &format!("priority = {round}"));
        let edited = file_of(&installation, "walks");
        browser.click("button", "and crawl");
        shows(&browser, "#notice", "has been changed since this page was opened");
        assert_eq!(file_of(&installation, "walks"), edited);
    }
}

#[test]
fn a_linked_file_stays_a_link_with_its_permissions() {
    let (installation, server) = (Installation::new(), Server::start());
    let url = server.page("/", listing(&WALKS));
    let real = installation.write("kept/walks.toml", format!("url = {url:?}\ndelay = '0s'\n"));
    fs::set_permissions(&real, fs::Permissions::from_mode(0o640)).unwrap();
    std::os::unix::fs::symlink(&real, installation.path("sites/walks.toml")).unwrap();
    let review = Review::start(&installation, &[]);
    review.get("/sites/walks/teach");
    assert_eq!(review.post("/teach/save", &[("draft", "1"), ("title", "Bat Walk")]).0, 400);
    assert_eq!(review.post("/teach/save", &[("draft", "1"), ("date", "August")]).0, 400);
    assert_eq!(review.post("/teach/save", &[("draft", "1"), LESSON[0], LESSON[1]]).0, 200);
    assert!(installation.path("sites/walks.toml").is_symlink());
    assert!(fs::read_to_string(&real).unwrap().ends_with(EXAMPLE));
    assert_eq!(real.metadata().unwrap().permissions().mode() & 0o777, 0o640);
}
