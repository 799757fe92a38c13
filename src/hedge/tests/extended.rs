//! Repeats, optional parts, attributes, labels and tolerance.

use super::*;

const PAGES: Options = Options::PAGES;
const RECORDS: Options = Options::RECORDS;

fn fit(pattern: &CommonPattern, notation: &str) -> f32 {
    pattern.matches(&hedge(notation)).fit
}

#[test]
fn a_list_of_any_length_fits_a_repeat() {
    let pattern = learn(&["ul(li(b(a) i(p)))", "ul(li(b(c) i(q)) li(b(d) i(r)))"], PAGES);
    assert_eq!(pattern.to_string(), "ul({li(b(X1) i(X2))}*)");
    let longer = "ul(li(b(e) i(s)) li(b(f) i(t)) li(b(g) i(u)))";
    assert_eq!(values(&pattern, longer), "X1.1=e X2.1=s X1.2=f X2.2=t X1.3=g X2.3=u");
    assert_eq!((fit(&pattern, longer), fit(&pattern, "ul()")), (1.0, 1.0));
}

#[test]
fn a_round_may_be_several_siblings_and_hold_a_repeat() {
    let samples = ["h2(a) ul(li(b))", "h2(c) ul(li(d) li(e)) h2(f) ul(li(g))"];
    let pattern = learn(&samples, PAGES);
    assert_eq!(pattern.to_string(), "{h2(X1) X2=ul({li(X3)}*)}*");
    assert_eq!(
        values(&pattern, "h2(p) ul(li(q)) h2(r) ul(li(s) li(t))"),
        "X1.1=p X2.1=q X3.1.1=q X1.2=r X2.2=st X3.2.1=s X3.2.2=t"
    );
}

#[test]
fn labelled_rows_are_optional_parts_and_no_list() {
    let samples = [
        "tr(th(Fee) td(5)) tr(th(Age) td(8)) tr(th(Room) td(A))",
        "tr(th(Fee) td(6)) tr(th(Room) td(B))",
        "tr(th(Age) td(9)) tr(th(Room) td(C))",
    ];
    let pattern = learn(&samples, PAGES);
    assert_eq!(values(&pattern, "tr(th(Age) td(7)) tr(th(Room) td(D))"), "X2=7 X3=D");
    assert_eq!(values(&pattern, "tr(th(Seats) td(40)) tr(th(Room) td(D))"), "X3=D");
}

#[test]
fn a_column_keeps_its_variable_where_a_cell_is_missing() {
    let samples = ["td(Quiz_night) td(Annex)", "td(3/14) td(Spring_fair) td(Annex)"];
    let pattern = learn(&samples, RECORDS);
    assert_eq!(pattern.to_string(), "td(X1)? td(X2) td(X3)");
    assert_eq!(values(&pattern, "td(Choir) td(Chapel)"), "X2=Choir X3=Chapel");
}

#[test]
fn class_guides_the_alignment_but_is_never_required() {
    let pattern = learn(&["p.who(a) p.where(b)", "p.who(c)", "p.where(d)"], RECORDS);
    assert_eq!(values(&pattern, "p.where(e)"), "X2=e");
    assert_eq!(values(&pattern, "p.v2(f) p.v3(g)"), "X1=f X2=g");
    assert_eq!(fit(&pattern, "p.v2(f) p.v3(g)"), 1.0);
}

#[test]
fn links_are_variables_and_an_unlinked_title_is_the_same_column() {
    let pattern = learn(&["h3(a[href=/1](Fair))", "h3(Quiz)"], PAGES);
    assert_eq!(pattern.to_string(), "h3(a[href=X1]?(X2))");
    assert_eq!(values(&pattern, "h3(a[href=/2](Choir))"), "X1=/2 X2=Choir");
    assert_eq!(values(&pattern, "h3(Choir)"), "X2=Choir");
}

#[test]
fn labels_and_units_are_split_at_word_boundaries() {
    for (one, other, expected) in [
        ("Venue:_Hall", "Venue:_Harbour", "X1=\"Venue: X2\""),
        ("会場：市民会館", "会場：市役所", "X1=\"会場：X2\""),
        ("1980円", "2400円", "X1=\"X2円\""),
        ("ISBN-13:_97801", "ISBN-13:_97802", "X1=\"ISBN-13: X2\""),
        ("Doors_7:00_pm", "Doors_7:30_pm", "X1=\"Doors X2 pm\""),
        ("Fair_|_Studio_54", "Quiz_|_Studio_54", "X1=\"X2 | Studio 54\""),
        ("Venue:_The_Pier", "Venue:_The_Yard", "X1=\"Venue: X2\""),
        ("講演（無料）", "散策（満員）", "X1"),
        ("2027/3/14", "2027/3/21", "X1"),
        ("Children", "Chicken", "X1"),
    ] {
        assert_eq!(learn(&[one, other], PAGES).to_string(), expected);
    }
    let pattern = learn(&["Fee:_5_yen", "Fee:_60_yen"], PAGES);
    assert_eq!(values(&pattern, "Fee:_700_yen"), "X1=Fee: 700 yen X2=700 yen X3=700");
    assert_eq!(values(&pattern, "Fee:_free"), "X1=Fee: free X2=free X3=free");
    let unsplit = learn(&["Fee:_5", "Fee:_6"], Options { split_labels: false, ..PAGES });
    assert_eq!(unsplit.to_string(), "X1");
}

#[test]
fn a_page_that_departs_gives_what_fits_and_a_lower_fit() {
    let pattern = learn(&["h1(a) p(Fee) p(5) hr()", "h1(b) p(Fee) p(6) hr()"], PAGES);
    let departed = hedge("aside(Sale) h1(c) p(Fee) p(7)");
    let found = pattern.matches(&departed);
    assert_eq!(found.bindings.iter().map(|one| one.text).collect::<Vec<_>>(), ["c", "7"]);
    assert_eq!((found.fit, found.strays), (6.0 / 9.0, vec![0]));
    assert_eq!(fit(&pattern, "table(tr(td(x)))"), 0.0);
}

#[test]
fn widening_keeps_each_variables_number_and_meaning() {
    let pattern = learn(&["td(3/14) td(Fair)", "td(3/15) td(Quiz)"], RECORDS);
    let record = "th(New) td(3/16) td(Choir_ i(live))";
    assert_eq!(values(&pattern, record), "X1=3/16 X2=Choir live");
    let widened = pattern.widened(&hedge(record));
    assert_eq!(widened.to_string(), "th(X3)? td(X1) X2=td(X4 i(X5)?)");
    assert_eq!((fit(&widened, record), widened.specificity()), (1.0, 4));
}

#[test]
fn siblings_are_learned_and_matched_where_they_stand() {
    let page = hedge("dt(3/14) dd(Fair) dt(3/15) dd(Quiz)");
    let nodes: Vec<_> = page.roots().collect();
    let pattern = CommonPattern::learn_nodes(&[&nodes[..2]], &RECORDS);
    let title = &pattern.matches_nodes(&nodes[2..]).bindings[1];
    assert_eq!((title.text, title.node, &page.text()[title.span.clone()]), ("Quiz", 7, "Quiz"));
}

#[test]
fn twenty_thousand_siblings_keep_their_alignment() {
    let list =
        |from: usize| hedge(&(from..from + 20_000).map(|n| format!("p({n})")).collect::<String>());
    let samples = [list(0), list(3000)];
    let pattern = CommonPattern::learn(&samples, &Options::plain(Method::Mch, Scoring::C));
    assert_eq!(pattern.specificity(), 2 * 17_000);
    assert!(samples.iter().all(|sample| pattern.matches(sample).is_exact()));
}

#[test]
fn long_lists_with_nothing_in_common_pair_up_in_order() {
    let list = |word: &str, length| hedge(&format!("p({word})").repeat(length));
    let samples = [list("a", 1100), list("b", 1200)];
    let pattern = CommonPattern::learn(&samples, &RECORDS);
    assert_eq!(pattern.specificity(), 2 * 1100);
    assert!(samples.iter().all(|sample| pattern.matches(sample).is_exact()));
}

#[test]
fn labels_keep_a_long_table_aligned_across_a_block_of_new_rows() {
    let table = |rows: std::ops::Range<usize>, value: &str| -> String {
        rows.map(|n| format!("tr(th(row{n}) td({value}{n}))")).collect()
    };
    let pattern = learn(&[&table(100..400, "a"), &table(100..400, "b")], PAGES);
    let found = values(&pattern, &table(0..300, "c"));
    assert!(found.starts_with("X1=c100 X2=c101 ") && found.ends_with(" X200=c299"), "{found}");
}

#[test]
fn very_deep_content_is_one_text() {
    let deep = |word: &str| format!("{}{word}", "b(".repeat(50_000));
    let pattern = learn(&[&deep("one"), &deep("two")], PAGES);
    assert_eq!(values(&pattern, &deep("three")), "X1=three");
    assert_eq!(
        serde_json::from_str::<CommonPattern>(&pattern.to_outline().unwrap()).unwrap(),
        pattern
    );
}

#[test]
fn a_saved_pattern_of_another_version_or_shape_is_refused() {
    let saved = learn(&["p(a)", "p(b)"], PAGES).to_outline().unwrap();
    let error =
        |from, to| serde_json::from_str::<CommonPattern>(&saved.replace(from, to)).unwrap_err();
    assert!(error("pattern\":1", "pattern\":2").to_string().contains("version 2"));
    assert!(error("[1,", "[3,").to_string().contains("item 2 is out of place"));
}

#[test]
fn an_attribute_that_is_written_twice_counts_once() {
    let mut builder = Builder::default();
    builder.open("a", [("href", "/1"), ("href", "/2")]);
    builder.close();
    let link = [builder.finish()];
    assert!(CommonPattern::learn(&link, &PAGES).matches(&link[0]).is_exact());
}
