use proptest::{prelude::*, test_runner::RngSeed};

use super::*;

const BODY: &str = "event(<BODY>, #1, </BODY>)";

/// The first record's rows, joined by ` / `.
fn rows(html: &str, rules: &str) -> String {
    let rules: Rules = rules.parse().unwrap_or_else(|mistake| panic!("{rules}: {mistake:?}"));
    let mut options = page::Options::default();
    rules.prepare(&mut options);
    let page = page::read(html.as_bytes(), None, &options).unwrap();
    let mut tables = rules.tables();
    rules.fill(&mut tables, &page.hedge, &"2027-01-10T00:00[UTC]".parse().unwrap());
    tables[0].rows.iter().map(|row| row.join(",")).collect::<Vec<_>>().join(" / ")
}

/// What one extraction finds in the whole page.
fn found(html: &str, extraction: &str) -> String {
    rows(html, &format!("{BODY} term(({extraction}, #1), (A, @X)) record((A), (a))"))
}

/// What an output makes of one text.
fn output(text: &str, name: &str, expression: &str) -> String {
    let rules =
        format!("{BODY} term((<P>, @X, </P>, #1), ({name}, {expression})) record(({name}), (a))");
    rows(&format!("<p>{text}"), &rules)
}

#[test]
fn width_and_case_fold_but_the_output_is_the_pages_own() {
    assert_eq!(found("<p>ＶＥＮＵＥ：Ｈａｌｌ", "\"venue:\", @X, </P>"), "Ｈａｌｌ");
    assert_eq!(found("<p>ｶﾞｲﾄﾞ山田", "\"ガイド\", @X, </P>"), "山田");
    assert_eq!(found("<p>(１)a", "/（[０-９]）/, @X, </P>"), "a");
    assert_eq!(found("<p class=ＮＡＭＥ>a", "<p class=name>, @X, </p>"), "a");
}

#[test]
fn folding_is_switched_for_tags_and_text_apart() {
    let html = "<p class=K>x:1<p class=ｋ>x:2<p class=k>X:3<p class=k>ｘ:4";
    let with = |setting| {
        let term = "term((<P CLASS=k>, \"x:\", @X, </P>, #1), (A, @X))";
        rows(html, &format!("event(<P>, #1, </P>) {term} record((A), (a)) {setting}"))
    };
    assert_eq!(with(""), "1 / 2 / 3 / 4");
    assert_eq!(with("distinguish(TAG, CASE)"), "2 / 3 / 4");
    assert_eq!(with("distinguish(TAG, WIDTH)"), "1 / 3 / 4");
    assert_eq!(with("distinguish(TEXT, CASE)"), "1 / 2 / 4");
    assert_eq!(with("distinguish(TEXT, WIDTH, CASE)"), "1 / 2");
}

#[test]
fn other_spellings_are_brought_to_one_form() {
    assert_eq!(output("July", "MONTH", "@X"), "7");
    assert_eq!(output("大晦日", "DATE", "@X"), "12月31日");
    assert_eq!(output("大晦日コンサート", "EVENT", "@X"), "大晦日コンサート");
    assert_eq!(found("<h2>July events</h2>", "<H2>, @X, \"月\""), "7");
    assert_eq!(found("<p>大晦日", "\"月\", @X, \"日\""), "31");
    assert_eq!(found("<p>大晦日:鐘", "\"大晦日:\", @X, </P>"), "鐘");
    assert_eq!(found("<p>July 17 fair", "/\\d+/, @X, </P>"), "fair");
    let exact = "distinguish(TEXT, SPELLING) term((<P>, @X, \"月\", #1), (A, @X)) record((A), (a))";
    assert_eq!(rows("<p>July 17", &format!("{BODY} {exact}")), "");
}

#[test]
fn tags_that_a_rule_names_are_kept() {
    let html =
        "<title>T</title><center><font color=#F00>a</font><font color=#00f>b</font></center>";
    assert_eq!(found(html, "<FONT COLOR=#f00>, @X, </FONT>"), "a");
    assert_eq!(found(html, "<CENTER>, @X, </CENTER>"), "ab");
    assert_eq!(
        rows(
            html,
            "event(<TITLE>, #1, </TITLE>) term((START, @X, END, #1), (A, @X)) record((A), a)"
        ),
        "T"
    );
    let joined =
        format!("{BODY} unwrap(<A>) keep(<EM>) term((<P>, @X, </P>, #1), (A, @X)) record((A), a)");
    assert_eq!(rows("<p><a>1</a><a>7</a>", &joined), "17");
}

#[test]
fn attributes_match_in_any_order_by_value_choice_presence_and_absence() {
    let html = "<p id=a1 class='x y'>1<p class=y id=b1>2<p id=c2>3<p>4";
    for (tag, expected) in [
        ("<P CLASS=\"y\" ID=\"a1\">", "1"),
        ("<P CLASS=\"x y\">", "1"),
        ("<P ID>", "1 / 2 / 3"),
        ("<P ID=*>", "1 / 2 / 3"),
        ("<P ID=\"*1\">", "1 / 2"),
        ("<P ID=[a1 | c2]>", "1 / 3"),
        ("<P ID=[\"a1\"|\"b1\"]>", "1 / 2"),
        ("<P ID=\"[b|c]*\">", "2 / 3"),
        ("<P ^CLASS>", "3 / 4"),
        ("<P ID ^CLASS=x>", "2 / 3"),
    ] {
        assert_eq!(found(html, &format!("{tag}, @X, </P>")), expected, "{tag}");
    }
}

#[test]
fn patterns_repeat_choose_and_group() {
    let html = "<ul id=a><li>1<li><b>new</b>2<li>3</ul><ol><li>4</ol>";
    for (extraction, expected) in [
        ("(<UL>, <LI>), @X, [<LI>|</UL>]", "1"),
        ("(<UL>, <LI>+), @X, </LI>", "1 / new2 / 3"),
        ("(<UL>, (<LI>)*, <B>), @X, </B>", "new"),
        ("(<LI>, (<B>, </B>)?), @X, </LI>", "1 / 2 / 3 / 4"),
        ("([<UL>|<OL>], <LI>), @X, </LI>", "1 / 4"),
        ("(<OL>, <B>?, <LI>), @X, </LI>", "4"),
        ("<UL>, @X, (<B>, <LI>)", "1"),
    ] {
        assert_eq!(found(html, extraction), expected, "{extraction}");
    }
}

#[test]
fn ordinals_count_from_the_previous_item_or_the_start_of_the_range() {
    let html = "<table><tr><td>x<tr><td rowspan=2>t<td>a<td>b<td>c<tr><td>d<td>e<td>f</table>";
    let by_row = |opening| {
        rows(
            html,
            &format!(
                "event(<TR>, #1, </TR>) term(({opening}, @X, </TD>, #1), (A, @X)) record((A), a)"
            ),
        )
    };
    assert_eq!(by_row("<TD(2)>"), "a / e");
    assert_eq!(by_row("<TD ROWSPAN><TD(3)>"), "c");
    assert_eq!(by_row("<TD ^ROWSPAN><TD(2)>"), "c / f");
    assert_eq!(by_row("[<TD ROWSPAN><TD(3)> | <TD ^ROWSPAN><TD(2)>]"), "c / f");
    assert_eq!(found(html, "<TR><TD(2)>, @X, </TD>"), "a / e");
    assert_eq!(found(html, "<TR(3)>, @X, </TD(2)>"), "d e");
}

#[test]
fn the_papers_examples_are_accepted_as_written() {
    let run = |html, term| {
        rows(html, &format!("event(<BODY>, #001, </BODY>)\n{term}\nrecord( (EVENT), (EVENT.CSV) )"))
    };
    let table = "<table><tr><td>名前<tr><td>展示<tr><td>イベント:講演</table>";
    assert_eq!(
        run(table, "term(( <TR>, (<TR>, <TD>)+), @X, </TR>, #001), (EVENT,@X)"),
        "展示 / イベント:講演"
    );
    assert_eq!(run(table, "term(( <TD>,\"イベント:\"), @X, </TD>, #001), (EVENT,@X)"), "講演");
    assert_eq!(
        run("<ul><li>展示<li>講演</ul>", "term(( <UL>, <LI>), @X, [<LI>|</UL>], #001), (EVENT,@X)"),
        "展示"
    );
    let rules = "event( (<TABLE>,<TR>), #001, </TR> )\ncommon( <HR>, #002, <HR> )
        term((<TD>,@X,</TD>,#001),(EVENT,@X)) term((\"場所:\",@X,</P>,#002),(PLACE,@X))
        record( (EVENT PLACE), (EVENT.CSV) )";
    assert_eq!(rows(&format!("<hr><p>場所:本館</p>{table}<hr>"), rules), "名前,本館");
}

#[test]
fn rules_may_be_typed_in_full_width_with_comments() {
    let rules = "#heading\r\nＥＶＥＮＴ（＜Ｐ＞，＃１，＜／Ｐ＞） // each\r\nterm((“：”、＠ｘ、END, #1), (名前, @X)) # last\r\nrecord((名前), (一覧.csv))";
    assert_eq!(rows("<p>a:b", rules), "b");
}

#[test]
fn one_delimiter_ends_a_range_and_starts_the_next() {
    let html = "<hr><i>A</i><p>1<p>2<hr><p>3<hr><p>4</p><i>B</i><hr>";
    let rules = "event(<P>, #1, </P>) common(<HR>, #2, <HR>) term((<P>, @X, </P>, #1), (EVENT, @X))
        term((<I>, @X, </I>, #2), (PLACE, @X)) record((EVENT, PLACE), a)";
    assert_eq!(rows(html, rules), "1,A / 2,A / 3, / 4,B");
}

#[test]
fn end_tags_and_brackets_balance() {
    assert_eq!(found("<div id=a>1<div>2</div>3</div>4", "<DIV ID>, @X, </DIV>"), "1 2 3");
    assert_eq!(found("<p>a(本館(2F)東）b(c<p>(d)", "\"(\", @X, \")\""), "本館(2F)東 / d");
    assert_eq!(found("<p>「a「b」」", "[\"「\"|\"(\"], @X, [\"」\"|\")\"]"), "a「b」");
}

#[test]
fn a_term_does_not_run_on_from_an_element_that_lacks_its_delimiter() {
    assert_eq!(found("<p>未定<p>17日", "<P>, @X, \"日\""), "17");
    assert_eq!(found("<p>時間:13:00", "\":\", @X, </P>"), "13:00");
    assert_eq!(found("<p>■a■ b<p>■c■", "\"■\", @X, \"■\""), "a / c");
    assert_eq!(found("<p>a 1<br>b 2", "\" \", @X, /$/"), "1 / 2");
}

#[test]
fn attributes_and_links_are_terms() {
    let html = "<p><a href=/a>More</a><time datetime=2027-07-17></time>";
    assert_eq!(found(html, "<TIME DATETIME=@X>"), "2027-07-17");
    assert_eq!(found(html, "<P>, <A HREF=@X>, \"More\""), "/a");
    assert_eq!(output("<a href=/a>More</a>", "URL", "@X"), "/a");
}

#[test]
fn edits_and_arithmetic() {
    for (text, expression, expected) in [
        ("１４", "@X+1988", "2002"),
        ("元", "@X + 2018", "2019"),
        ("二十八", "1988 + @X", "2016"),
        ("1,200円", "(@X - 200) / 10 * 2 % 150", "50"),
        ("x", "@X + 1", ""),
        ("1", "@X / 0", ""),
        ("7", "\"第\" & @X + 1 & \"回\"", "第8回"),
        ("Ａ-b-c", "replace(@X, \"-\", \"\")", "Ａbc"),
        ("Room No.１２", "match(@X, /no\\.(\\d+)/)", "１２"),
        ("a(b:c):d:e", "before(@X, \":\")", "a(b:c)"),
        ("a(b:c):d:e", "after(@X, \":\")", "d:e"),
        ("a、b(c、d)・e", "split(@X, \"、\", \"・\")", "a / b(c、d) / e"),
        ("a【b(c)】d", "inside(@X)", "b(c)"),
        ("a (b (c)) d", "outside(@X)", "a d"),
        ("定員10名", "number(@X)", "10"),
        ("ａｂ", "upper(narrow(@X))", "AB"),
        ("AB", "lower(@X)", "ab"),
        ("Friday", "respell(@X)", "金曜日"),
    ] {
        assert_eq!(output(text, "A", expression), expected, "{expression}");
    }
}

#[test]
fn checks() {
    for (check, passes, fails) in [
        ("length(@X, 2, 3)", "観察会", "星空観察会"),
        ("between(@X, 1, 31)", "３１", "32"),
        ("kind(@X, DIGIT, LETTER)", "Ａ1 é", "A棟"),
        ("kind(@X, KANJI, HIRAGANA)", "夏まつり", "フェス"),
        ("kind(@X, KATAKANA, SYMBOL)", "ﾌｪｽ!", "祭"),
        ("contains(@X, \"講演\", /talk$/)", "A Talk", "休館"),
        ("lacks(@X, \"中止\", \"延期\")", "講演", "講演(延期)"),
    ] {
        assert_eq!(output(passes, "A", &format!("@X, {check}")), passes, "{check}");
        assert_eq!(output(fails, "A", &format!("@X, {check}")), "", "{check}");
        assert_eq!(output(fails, "A", check), "", "{check}");
    }
}

#[test]
fn ranges_and_enumerations_give_a_row_each() {
    for (text, expected) in [
        ("3月から6ヶ月間", "3 / 4 / 5 / 6 / 7 / 8"),
        ("3月から6月まで", "3 / 4 / 5 / 6"),
        ("3～6月に", "3 / 4 / 5 / 6"),
        ("3月～6月に", "3 / 4 / 5 / 6"),
        ("9月、12月、", "9 / 12"),
        ("3月・6月", "3 / 6"),
        ("3月と6月に", "3 / 6"),
    ] {
        assert_eq!(output(text, "MONTH", "@X"), expected, "{text}");
        let first = format!("{BODY} term((<P>, @X, \"月\", #1), (MONTH, @X)) record((MONTH), a)");
        assert_eq!(rows(&format!("<p>{text}"), &first), expected, "{text}");
    }
    let days = format!(
        "{BODY} term((<P>, @X, \"月\", #1), (MONTH, @X)) term((\"月\", @X, \"日\", #1), (DAY, @X)) record((MONTH, DAY), a)"
    );
    assert_eq!(rows("<p>7月30日～8月1日<p>9月2日 13時～15時", &days), "7,30 / 7,31 / 8,1 / 9,2");
}

#[test]
fn columns_are_found_by_heading_through_spans() {
    let html = "<table><tr><th rowspan=2>イベント<th colspan=2>日　時<th rowspan=2>場所<tr><th>日<th>時\
        <tr><td colspan=4>7月<tr><td rowspan=2>学会<td>19日<td>9時<td rowspan=2>本館<tr><td colspan=2>20日\
        <tr><td>講演<td>21日<td colspan=2>別館</table>";
    assert_eq!(found(html, "<TD TITLE=\"日時\">, @X, </TD>"), "19日 / 9時 / 20日 / 21日 / 別館");
    let terms = "term((<TD TITLE=\"イベント\">, @X, </TD>, #1), (EVENT, @X)) term((<TD TITLE=日>, @X, </TD>, #1), (DAY, @X))
        term((<TD TITLE=[場所|会場]>, @X, </TD>, #1), (PLACE, @X)) record((EVENT, DAY, PLACE), a)";
    for range in [BODY, "event(<TR>, #1, </TR>)"] {
        assert_eq!(
            rows(html, &format!("{range} {terms}")),
            "学会,19,本館 / 学会,20,本館 / 講演,21,別館"
        );
    }
    assert_eq!(
        found("<table><tr><td>a<td>b<tr><td>1<td>2</table>", "<TD TITLE=b>, @X, </TD>"),
        "2"
    );
    assert_eq!(
        found("<table><tr><th>a<td>1<tr><th>b<td>2</table>", "<TD TITLE=a>, @X, </TD>"),
        "1"
    );
}

#[test]
fn the_date_or_the_title_may_come_first() {
    let rules = format!(
        "{BODY} term((<B>, @X, </B>, #1), (EVENT, @X)) term((<I>, @X, </I>, #1), (DAY, @X)) record((EVENT, DAY), a)"
    );
    assert_eq!(rows("<i>1</i><b>a</b><b>b</b><i>2</i><b>c</b>", &rules), "a,1 / b,1 / c,2");
    assert_eq!(rows("<b>a</b><i>1</i><i>2</i><b>c</b><i>3</i>", &rules), "a,1 / a,2 / c,3");
}

#[test]
fn a_record_may_name_its_ranges() {
    let rules = "event(<UL>, #a, </UL>) event(<OL>, #b, </OL>) term((<LI>, @X, </LI>, #a), (A, @X))
        term((<LI>, @X, </LI>, #b), (A, @X))";
    let html = "<ol><li>1</ol><ul><li>2</ul>";
    assert_eq!(rows(html, &format!("{rules} record((A), a)")), "1 / 2");
    assert_eq!(rows(html, &format!("{rules} record((A, #a), a)")), "2");
}

#[test]
fn common_terms_make_rows_only_in_a_record_that_has_no_others() {
    let rules =
        "event(<P>, #1, </P>) common(<H2>, #2, </H2>) term((<P>, @X, </P>, #1), (EVENT, @X))
        term((<H2>, @X, </H2>, #2), (PLACE, @X))";
    let html = "<h2>Hall</h2><p>a<p>b<h2>Barn</h2><p>c";
    assert_eq!(rows(html, &format!("{rules} record((PLACE), a)")), "Hall / Barn");
    assert_eq!(rows("<h2>Hall</h2>", &format!("{rules} record((EVENT, PLACE), a)")), "");
}

#[test]
fn a_mistake_is_pointed_at_with_a_hint() {
    let term = |output| format!("term((<P>, @X, </P>, #1), {output})");
    for (rule, spot, hint) in [
        ("evnt(<P>, #2, </P>)".into(), "evnt", "did you mean `event`?"),
        ("event(<TAB*>, #2, </P>)".into(), "*", "only in values"),
        ("event(<!--a-->, #2, </P>)".into(), "!", "comments are removed"),
        ("event(<P, #2, </P>)".into(), ",", "close the tag"),
        ("event(<P(0)>, #2, </P>)".into(), "0", "first tag is 1"),
        ("event(<P>, #2, </BR>)".into(), "BR", "write <BR>"),
        ("event(\"a, #2, </P>)".into(), "\"", "same line"),
        ("event(/(/, #2, </P>)".into(), "/(/", "meant as text"),
        ("event(会場, #2, </P>)".into(), "会場", "quoted text"),
        ("term((<P>, @X, </P>, #9), (A, @X))".into(), "#9", "#1"),
        (term("(A, @Y)"), "@Y", "its variable is @X"),
        (term("(A, lenght(@X))"), "lenght", "`length`"),
        (term("(A, between(@X))"), ")", "between(@X, 1, 31)"),
        (term("(PLACE, @X)") + " record((PLAEC), (a))", "PLAEC", "`PLACE`"),
        (term("(A, @X)") + " record((A), (../a.csv))", "../a.csv", "--out"),
        (term("(A, @X)") + " record((A), (a)) record((A), (A))", "A", "file of its own"),
        (format!("event({}", "(".repeat(99)), "", "split the rule"),
    ] {
        let text = format!("{BODY}\n{rule}");
        let mistake = text.parse::<Rules>().unwrap_err();
        assert_eq!(&text[mistake.span.clone()], spot, "{rule}: {mistake}");
        assert!(mistake.hint.contains(hint), "{rule}: {mistake}");
    }
}

#[test]
fn a_regex_is_found_across_its_windows() {
    let text = format!("{}12345{}6", "あ".repeat(682), "い".repeat(2000));
    let needle = search::Needle::regex(r"\d+", Folding::ALL).unwrap();
    let found: Vec<_> = needle.find_in(&text).into_iter().map(|span| &text[span]).collect();
    assert_eq!(found, ["12345", "6"]);
}

#[test]
fn huge_rowspans_do_not_multiply_the_rows() {
    let html = format!("<table>{}", "<tr><td rowspan=65000><b>a</b><td>1".repeat(2000));
    let rules = format!(
        "{BODY} term((<B>, @X, </B>, #1), (A, @X)) term((<TD ^ROWSPAN>, @X, </TD>, #1), (B, @X)) record((A, B), a)"
    );
    let count = rows(&html, &rules).split(" / ").count();
    assert!((2000..120_000).contains(&count), "{count}");
}

fn pieces(piece: &str, most: usize) -> impl Strategy<Value = String> + use<> {
    let piece = proptest::string::string_regex(piece).unwrap();
    proptest::collection::vec(piece, 1..most).prop_map(|pieces| pieces.concat())
}

fn any_pattern() -> impl Strategy<Value = String> {
    pieces(
        r#"(</?(TD|P|TR)(\(2\))?>|<BR>|"[(日月)]"|/(\$|\^|a\*|\.)/|START|END|\(<P>,"a"\)|\[<TD>\|/\$/\])[?*+]? "#,
        4,
    )
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 400, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

    #[test]
    fn any_rule_runs_on_any_page(
        html in pieces("</?(td|p|tr|table|br|img)>|<td rowspan=2>|[a(（) ｶﾞ㍻İ]|大晦日|July|3～6月|17日", 30),
        patterns in [any_pattern(), any_pattern(), any_pattern(), any_pattern()],
    ) {
        let [a, b, c, d] = patterns;
        let rules = format!("event({a}, #1, {b}) term(({c}, @X, {d}, #1), (DAY, @X)) record((DAY), a)");
        prop_assert!(!rows(&html, &rules).contains(['<', '\n']));
    }

    #[test]
    fn a_mistake_lies_within_the_rules(cut in 0..150usize, noise in "[(),<>\"/\\\\#@\\[*=（“あ\n]{0,3}") {
        let mut text = format!("{BODY} term((<A B=[c|d]>, \"日\", @X, /e/, #1), (名, split(@X, \"、\") + 1)) record((名), (a))");
        text.insert_str(text.floor_char_boundary(cut), &noise);
        if let Err(mistake) = text.parse::<Rules>() {
            prop_assert!(text.get(mistake.span).is_some() && !mistake.hint.is_empty());
        }
    }
}

#[test]
fn an_option_that_a_rule_names_is_kept_with_its_menu() {
    let menu = "<select><option>6月<option selected>7月</select>";
    assert_eq!(found(menu, r#"<OPTION SELECTED>, @X, "月""#), "7");
}
