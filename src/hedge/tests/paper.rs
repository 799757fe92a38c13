//! The examples of Fukuda et al.

use super::*;

const SIMPLE: Options = Options::plain(Method::Simple, Scoring::A);
const A: Options = Options::plain(Method::Mch, Scoring::A);
const B: Options = Options::plain(Method::Mch, Scoring::B);
const C: Options = Options::plain(Method::Mch, Scoring::C);

fn table(caption: &str, rows: &[&[&str]]) -> String {
    let row = |cells: &&[&str]| format!("TR(TD({}))", cells.join(") TD("));
    let caption = if caption.is_empty() { String::new() } else { format!("CAPTION({caption})") };
    format!("TABLE({caption}{})", rows.iter().map(row).collect::<String>())
}

fn xml_books() -> String {
    let rows: [&[&str]; 3] = [
        &["タイトル", "著者名", "値段"],
        &["最新XMLがわかる", "池田実", "1980円"],
        &["XMLアプリケーションズ", "フランク・パムフリー", "4600円"],
    ];
    table("XML関連", &rows)
}

fn java_books() -> String {
    let rows: [&[&str]; 3] = [
        &["タイトル", "著者名", "値段"],
        &["独習Java", "ジョゼフ・オニール", "3600円"],
        &["分散オブジェクト入門", "中山茂", "2800円"],
    ];
    table("JAVA関連", &rows)
}

fn network_books() -> String {
    let rows: [&[&str]; 3] = [
        &["タイトル", "著者名", "出版社", "値段"],
        &["最新TCP/IPハンドブック", "若林宏", "秀和システム", "2400円"],
        &["情報流通アプリケーション技術", "小谷昭", "電気通信協会", "2000円"],
    ];
    table("インターネット・通信技術関連", &rows)
}

/// What `other` has in the variable that holds `text` in `one`.
fn counterpart(options: Options, one: &str, other: &str, text: &str) -> Option<String> {
    let pattern = learn(&[one, other], options);
    let (one, other) = (hedge(one), hedge(other));
    let name = pattern.matches(&one).bindings.iter().find(|found| found.text == text)?.name();
    let bindings = pattern.matches(&other).bindings;
    bindings.iter().find(|found| found.name() == name).map(|found| found.text.into())
}

#[test]
fn figure_2_is_the_simple_regular_generalisation() {
    let pattern = learn(&[&xml_books(), &java_books()], SIMPLE);
    assert_eq!(
        pattern.to_string(),
        "TABLE(CAPTION(X1 関連) TR(TD(タイトル) TD(著者名) TD(値段)) \
         TR(TD(X2) TD(X3) TD(X4 0円)) TR(TD(X5) TD(X6) TD(X7 00円)))"
    );
    assert_eq!(
        values(&pattern, &java_books()),
        "X1=JAVA X2=独習Java X3=ジョゼフ・オニール X4=360 X5=分散オブジェクト入門 X6=中山茂 X7=28"
    );
}

#[test]
fn a_tie_goes_to_the_left() {
    for samples in [["a b f(c b) d f(c)", "a b f(c d)"], ["a b f(c d)", "a b f(c b) d f(c)"]] {
        assert_eq!(learn(&samples, A).to_string(), "ab f(c X1) X2");
    }
}

#[test]
fn the_diagonal_is_not_taken_just_because_two_names_match() {
    assert_eq!(learn(&["f(abc) f(x)", "f(abc) f(y) f(z)"], A).to_string(), "f(abc) f(X1) X2");
    assert_eq!(learn(&["f(abc) f(x)", "f(abd)"], A).to_string(), "f(ab X1) X2");
}

#[test]
fn figure_3_keeps_prices_apart_from_publishers() {
    let (xml, network) = (xml_books(), network_books());
    let pattern = learn(&[&xml, &network], A).to_string();
    assert!(pattern.contains("TR(TD(タイトル) TD(著者名) X2 TD(値段))"), "{pattern}");
    assert!(pattern.contains("TR(TD(最新 X3"), "{pattern}");
    assert_eq!(counterpart(A, &xml, &network, "198").as_deref(), Some("240"));
    assert_eq!(counterpart(SIMPLE, &xml, &network, "1980円").as_deref(), Some("秀和システム"));
    for (price, other) in [("1980", "2400"), ("4600円", "2000円"), ("池田実", "若林宏")] {
        assert_eq!(counterpart(Options::PAGES, &xml, &network, price).as_deref(), Some(other));
    }
}

#[test]
fn figure_7_misaligns_under_type_a_but_not_c() {
    let header: &[&str] = &["順位", "タイトル", "アーティスト名", "発売日"];
    let one = table("", &[header, &["1", "優しい歌", "Mr.Children", "2001/8/22"]]);
    let other = table("", &[header, &["1", "secret_base_～君が…", "ZONE", "2001/8/08"]]);
    let row = |options| {
        let pattern = learn(&[&one, &other], options).to_string();
        pattern.rsplit_once("TR").unwrap().1.to_owned()
    };
    assert_eq!(row(A), "(TD(1) X1 TD(X2 re X3) X4 TD(2001/8/ X5)))");
    assert_eq!(row(B), "(TD(1) TD(X1) TD(X2) TD(2001/8/ X3)))");
    assert_eq!(row(C), "(TD(1) TD(X1) TD(X2) TD(X3)))");
    assert_eq!(counterpart(A, &one, &other, "Mr.Children"), None);
    for options in [C, Options::PAGES] {
        assert_eq!(counterpart(options, &one, &other, "Mr.Children").as_deref(), Some("ZONE"));
    }
}

#[test]
fn each_document_of_a_fold_makes_the_pattern_more_general() {
    let samples = ["f(abc) g(d)", "f(abd) g(d)", "f(xbd) h()"];
    let [one, two, three] = [1, 2, 3].map(|count| learn(&samples[..count], A));
    assert_eq!(three.to_string(), "f(X1 b X2) X3");
    assert!(three.generalises(&two) && two.generalises(&one) && three.generalises(&one));
    assert!(!two.generalises(&three) && !one.generalises(&two));
}

#[test]
fn a_variable_takes_a_run_of_nodes() {
    let pattern = learn(&["f(a) h(z)", "f(a) g(b) h(z)"], C);
    assert_eq!(values(&pattern, "f(a) g(b) c g(i(d)) h(z)"), "X1=bcd");
}
