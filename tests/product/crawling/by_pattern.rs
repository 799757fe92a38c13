//! Once a site has a pattern, the pattern reads it, and gives what a first reading would.

use proptest::{
    prelude::*,
    test_runner::{Config, RngSeed},
};

use super::{OUTINGS, Outing, Reserve, cards, diary, frame, table};

fn readers(reserve: &Reserve) -> Vec<String> {
    reserve.home.query("SELECT read_by FROM crawls ORDER BY revision")
}

#[test]
fn the_log_says_whether_the_pattern_or_discovery_read_a_page() {
    let reserve = Reserve::crawled();
    let outings = [&OUTINGS[1..], &[(30, "Newt Hunt", "Old Pond")]].concat();
    reserve.verdict(2, &diary(&outings));
    reserve.verdict(3, &table(&outings));
    assert_eq!(readers(&reserve), ["discovery", "pattern", "discovery"]);
    reserve.run_on(3, &["log", "reserve"]).says("READ BY").says("pattern");
}

#[test]
fn a_second_list_elsewhere_on_the_page_is_noticed() {
    let reserve = Reserve::crawled();
    let talks = "<h2>Evening talks</h2><ul><li>3 June 2032, 7pm: <b>The Life of the Eel</b>\
        <li>10 June 2032, 7pm: <b>Draining the Fens</b><li>17 June 2032, 7pm: <b>Bitterns</b></ul>";
    reserve.verdict(2, &frame("Diary", &format!("<section>{}</section>{talks}", cards(&OUTINGS))));
    assert_eq!(
        reserve.titles("listed")[8..],
        ["The Life of the Eel", "Draining the Fens", "Bitterns"]
    );
}

#[test]
fn today_is_the_day_on_which_it_first_appeared() {
    let reserve = Reserve::crawled();
    let before = reserve.events();
    let page = diary(&OUTINGS).replace("10 May 2032", "Today");
    assert_eq!(reserve.verdict(10, &page), "unchanged");
    assert_eq!(reserve.events(), before);
    // The page is left as it was, but for an edit elsewhere.
    reserve.verdict(11, &page.replace("A registered charity", "A charity"));
    assert_eq!(reserve.events(), before);
}

#[derive(Clone, Copy, Debug)]
enum Edit {
    Remove,
    Add,
    Retitle,
    Move,
    Swap,
    Replace(&'static str, &'static str),
}

fn edits() -> impl Strategy<Value = (Edit, usize)> {
    let kinds = vec![
        Edit::Remove,
        Edit::Add,
        Edit::Retitle,
        Edit::Move,
        Edit::Swap,
        Edit::Replace("6pm", "7.30pm"),
        Edit::Replace("6pm", "6pm - 8pm"),
        Edit::Replace("</a>", " (cancelled)</a>"),
        Edit::Replace("</div>", "<p class=\"badge\">Sold out</p></div>"),
        Edit::Replace(
            "</div>",
            "<p>Bring boots and a torch, and tell us if you need a lift.</p></div>",
        ),
        Edit::Replace("</div>", "<p class=\"fine\">Book by 9 May 2032</p></div>"),
    ];
    (prop::sample::select(kinds), 0..6_usize)
}

fn edited(edits: &[(Edit, usize)]) -> String {
    let mut entries: Vec<(Outing, Option<(&str, &str)>)> = OUTINGS.map(|it| (it, None)).to_vec();
    for &(edit, at) in edits {
        match edit {
            Edit::Remove => drop(entries.remove(at)),
            Edit::Add => entries.insert(at, ((11 + at as u8, "Newt Hunt", "Old Pond"), None)),
            Edit::Retitle => entries[at].0.1 = "An Hour with the Warden",
            Edit::Move => entries[at].0.0 += 1,
            Edit::Swap => entries.swap(at, at + 1),
            Edit::Replace(old, new) => entries[at].1 = Some((old, new)),
        }
    }
    let card = |(outing, change): &(Outing, Option<(&str, &str)>)| {
        let card = cards(&[*outing]);
        change.map_or(card.clone(), |(old, new)| card.replace(old, new))
    };
    frame("Diary", &format!("<section>{}</section>", entries.iter().map(card).collect::<String>()))
}

proptest! {
    #![proptest_config(Config {
        cases: 24,
        rng_seed: RngSeed::Fixed(16),
        max_shrink_iters: 16,
        failure_persistence: None,
        ..Config::default()
    })]

    #[test]
    fn an_edited_page_gives_what_it_would_give_a_new_site(
        edits in prop::collection::vec(edits(), 1..3),
    ) {
        let (known, new, page) = (Reserve::crawled(), Reserve::new(""), edited(&edits));
        let listed = |reserve: &Reserve| {
            reserve.verdict(2, &page);
            reserve.home.query(
                "SELECT starts_at, title, ends_at, place, status, note FROM sightings
                 WHERE listed AND withdraw_at IS NULL ORDER BY 1, 2",
            )
        };
        prop_assert_eq!(listed(&known), listed(&new));
    }
}
