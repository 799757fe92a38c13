//! A first reading that is unsure, and the examples that settle or correct one.

use super::{OUTINGS, Reserve, diary, table};
use crate::support::{Output, Reply};

/// Runs a command with a model that is never sure enough.
fn doubting(reserve: &Reserve, arguments: &[&str]) -> Output {
    let model = include_bytes!("../../../data/model.bin");
    let (header, numbers) = model.split_at(model.iter().position(|&byte| byte == b'\n').unwrap());
    let mut header: serde_json::Value = serde_json::from_slice(header).unwrap();
    header["bar"] = 1.1.into();
    let file = reserve.home.write("model.bin", [header.to_string().as_bytes(), numbers].concat());
    let mut command = reserve.home.command(&[arguments, &["--now", "2032-05-01"]].concat());
    Output::of(command.env("HEDGEROW_MODEL", file))
}

fn set(reserve: &Reserve, settings: &str) {
    reserve.home.site("reserve", &reserve.server.url("/diary"), settings);
}

#[test]
fn nothing_of_an_unsure_reading_is_published_until_it_is_accepted() {
    let reserve = Reserve::new("");
    reserve.server.page("/diary", diary(&OUTINGS));
    for _ in 0..2 {
        doubting(&reserve, &["crawl"]).exits(1).says("held").says("accept");
        assert!(reserve.events().is_empty());
    }
    doubting(&reserve, &["accept", "reserve"]).succeeds();
    assert_eq!(reserve.events().len(), OUTINGS.len());

    // The stored events confirm the reading of a new design.
    reserve.server.page("/diary", table(&OUTINGS));
    doubting(&reserve, &["crawl"]).succeeds().says("re-learned");
}

#[test]
fn an_example_confirms_an_unsure_reading() {
    let reserve = Reserve::new("");
    reserve.server.page("/diary", diary(&OUTINGS));
    doubting(&reserve, &["crawl"]).exits(1);
    set(&reserve, "[[example]]\ntitle = 'Orchid Count'\nstarts_at = '2032-05-19'");
    doubting(&reserve, &["crawl"]).succeeds();
    assert_eq!(reserve.events().len(), OUTINGS.len());
}

#[test]
fn an_example_that_cannot_be_honoured_holds_the_crawl_and_names_the_part() {
    for (rest, part) in [
        ("starts_at = '2032-05-19T09:30'", "not at that time"),
        ("starts_at = '2032-05-19'\nplace = 'Old Boathouse'", "its place is not"),
        ("starts_at = '2032-05-20'", "is not on the page"),
    ] {
        let reserve = Reserve::new(&format!("[[example]]\ntitle = 'Orchid Count'\n{rest}"));
        reserve.answer(1, Reply::ok(diary(&OUTINGS))).exits(1).says(part);
        assert!(reserve.events().is_empty());
    }
}

#[test]
fn removing_an_example_takes_effect_at_once() {
    let reserve = Reserve::new("[[example]]\ntitle = 'North Hide'\nstarts_at = '2032-05-10'");
    assert_eq!(reserve.verdict(1, &diary(&OUTINGS)), "accepted");
    assert_eq!(reserve.titles("listed"), OUTINGS.map(|(.., place)| place));
    set(&reserve, "");
    reserve.crawl_on(1).succeeds();
    assert_eq!(reserve.titles("listed"), OUTINGS.map(|(_, title, _)| title));
}
