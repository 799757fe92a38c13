//! The shortcut for a reworded page gives what the full path would.

use hedgerow::{
    event::Record,
    extract::{self, Context, Options, Reading, Source, Wording, listing::Template},
    page::Shown,
};
use jiff::tz::TimeZone;
use proptest::{
    prelude::*,
    sample::{Index, select},
    test_runner::{Config, RngSeed, TestRunner},
};

fn read(page: &str, template: Option<&Template>, known: &[Record]) -> Reading {
    let url = "https://example.org/".parse().unwrap();
    let now = "2027-03-01T00:00Z[UTC]".parse().unwrap();
    let source = Source { bytes: page.as_bytes(), charset: None, url: &url };
    extract::read(source, Context { options: &Options::default(), now: &now, template, known })
        .unwrap()
}

/// What the shortcut makes of an edit, if anything, and what the full path does.
fn both_ways(page: &str, edited: &str) -> (Option<Vec<Record>>, Vec<Record>) {
    let first = read(page, None, &[]);
    let wording = Wording::of(&Shown::of(page.as_bytes()), 0, &first, &Options::default());
    let short = wording.and_then(|it| {
        it.reworded(
            &Shown::of(edited.as_bytes()),
            0,
            (&first.records, &Default::default()),
            &TimeZone::UTC,
        )
    });
    let template = first.listing.and_then(|listing| listing.learned).map(|(template, _)| template);
    (short.map(|(records, _)| records), read(edited, template.as_ref(), &first.records).records)
}

#[test]
fn any_edit_that_takes_the_shortcut_gives_the_full_paths_records() {
    let pages = super::samples().into_iter().map(|(_, page)| page).collect::<Vec<_>>();
    let mild = vec!["", " revisited", " (encore)", "、再び", "仲間"];
    let additions = vec![
        " in Blue",
        " &amp; Friends",
        " 2",
        " - cancelled",
        " at the Town Hall",
        " on 9 May",
        " 8pm",
        "（中止）",
        ": Agenda",
        " <b>new</b>",
        "</li><li>4 June Extra",
    ];
    let edits = (
        select(pages),
        any::<Index>(),
        prop_oneof![select(mild), select(additions)],
        any::<bool>(),
        select(vec![0, 0, 0, 2]),
    );
    let config = Config {
        cases: 1000,
        rng_seed: RngSeed::Fixed(10),
        failure_persistence: None,
        ..Config::default()
    };
    let taken = std::cell::Cell::new(0);
    let outcome =
        TestRunner::new(config).run(&edits, |(page, which, addition, everywhere, cut)| {
            let body = page.split_once("-->").unwrap().1;
            let texts = body.split('<').filter_map(|part| Some(part.split_once('>')?.1.trim()));
            let old = *which.get(&texts.filter(|text| !text.is_empty()).collect::<Vec<_>>());
            let new: String = old
                .chars()
                .take(old.chars().count().saturating_sub(cut).max(1))
                .chain(addition.chars())
                .collect();
            let edited = body.replacen(
                &format!(">{old}"),
                &format!(">{new}"),
                if everywhere { usize::MAX } else { 1 },
            );
            if let (Some(short), full) = both_ways(body, &edited) {
                taken.set(taken.get() + usize::from(edited != body));
                let difference = short.iter().zip(&full).find(|(short, full)| short != full);
                prop_assert!(short == full, "{} to {}: {:?}", old, new, difference);
            }
            Ok(())
        });
    outcome.unwrap();
    assert!(taken.get() >= 30, "the shortcut was taken {} times", taken.get());
}

#[test]
fn a_new_title_takes_the_shortcut_and_a_new_list_elsewhere_does_not() {
    let page = super::sample("titles-before-dates-as-siblings.html");
    let edited = page.replace(">Seed Swap<", ">Seed Swap Extra<");
    assert_eq!(both_ways(&page, &edited).0.unwrap()[0].title, "Seed Swap Extra");
    assert!(both_ways(&page, &format!("{edited}<ul><li>4 June 2027 Fete</ul>")).0.is_none());
}

#[test]
fn new_words_beside_the_list_take_the_shortcut_unless_they_could_bear_on_it() {
    let list = super::sample("titles-before-dates-as-siblings.html");
    let page = |link: &str| format!("{list}<p><a href=?p=2>{link}</a>");
    let unchanged = read(&page("Otters"), None, &[]).records;
    assert_eq!(both_ways(&page("Otters"), &page("Pine Martens")).0, Some(unchanged));
    for words in ["Weiter", "Fete on 4 June", "All are held at the Otter Hall"] {
        assert_eq!(both_ways(&page("Otters"), &page(words)).0, None, "{words}");
    }
}

#[test]
fn a_title_that_holds_a_date_takes_the_shortcut_while_the_date_stays() {
    let card = |day: u8| {
        format!("<li><p>{day} May 2027 7pm<h3><a href=/{day}>Back to 9 June 1969 with Ann</a></h3>")
    };
    let page = format!("<ul>{}</ul>", [4, 11, 18].map(card).concat());
    let (short, full) = both_ways(&page, &page.replace("with Ann", "with Ann Lee"));
    assert_eq!((short, &*full[0].title), (Some(full.clone()), "Back to 9 June 1969 with Ann Lee"));
    assert_eq!(both_ways(&page, &page.replace("9 June", "9 July")).0, None);
}

#[test]
fn a_page_read_again_by_its_own_pattern_gives_the_same_records() {
    for (name, page) in super::samples() {
        assert_eq!(both_ways(&page, &page).1, read(&page, None, &[]).records, "{name}");
    }
}

#[test]
fn a_new_description_takes_the_shortcut() {
    let card = |day: u8, title: &str| {
        format!(
            "<li><h3>{title}</h3><p>{day} May 2027<p>{title} with tea, cake and good company for everyone"
        )
    };
    let page = format!("<ul>{}{}</ul>", card(4, "Harp"), card(9, "Folk"));
    let (short, full) = both_ways(&page, &page.replace("Folk with tea", "Folk with hot tea"));
    assert!(full[1].description.as_ref().unwrap().contains("hot tea"));
    assert_eq!(short, Some(full));
}
