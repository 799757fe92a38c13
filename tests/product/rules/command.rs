use std::fs;

use super::{csv, run};
use crate::support::{Installation, Output};

const ITEMS: &str = "event(<LI>, #1, </LI>)\nterm((<LI>, @X, </LI>, #1), (EVENT, @X))\n";

/// Laid out as the paper's first sample: one title, then days and a place for each district.
#[test]
fn a_notice_with_districts_gives_an_event_for_each_day() {
    let page = r##"<P><B><FONT COLOR="#aa00aa">■</FONT>
        <FONT COLOR="#007700" SIZE="+1">親子歯みがき教室</FONT>
        <FONT COLOR="#aa00aa">■</FONT></B></P><BR>
        <B>●対象</B>9年4月生まれ</P>
        <P><B>●持ち物</B>歯ブラシ・タオル</P>
        <P><B>●時間・会場</B>どちらも10時～11時</P>
        <P><B><FONT COLOR="#000077">[東区]</FONT></B>5(水)・19(水)東保健センター</P>
        <P><B><FONT COLOR="#000077">[西区]</FONT></B>11(火)西公民館</P><P></P>"##;
    let rules = r##"event(<BODY>, #001, </BODY>)
        term((<FONT COLOR="#007700">, @X, </FONT>, #001), (EVENT, @X))
        term(("どちらも", @X, </P>, #001), (TIME, @X))
        term(("]", @X, "(", #001), (DAY, @X))
        term((/.*\)/, @X, </P>, #001), (PLACE, @X))
        record((EVENT, DAY, TIME, PLACE), (EVENT.CSV))"##;
    assert_eq!(
        csv(page, rules),
        "EVENT,DAY,TIME,PLACE\n親子歯みがき教室,5,10時～11時,東保健センター\n\
         親子歯みがき教室,19,10時～11時,東保健センター\n親子歯みがき教室,11,10時～11時,西公民館\n"
    );
}

/// Laid out as the paper's second sample: a linked title over a table of details.
#[test]
fn seminars_between_rules_give_an_event_each() {
    let seminar = |title: &str, day: &str| {
        format!(
            r#"<!--{title}--><A NAME="{day}"><HR><BR><CENTER><FONT SIZE="4"><STRONG>
            <A HREF="/{day}">{title}</A></STRONG></FONT><BR><BR></CENTER>
            <TABLE><TR><TH><FONT size=2>日程 & 会場</FONT></TH>
            <TD><font size=2>・<strong>2027年6月{day}日
            </strong><dir>商工会館 2階<br>北区</dir></font></TD></TR>
            <TR><TH>主催</TH><TD>商工会</TD></TR><TR><TD COLSPAN=2>定員:20名</TD></TR></TABLE>"#
        )
    };
    let rules = r#"event(<HR>, #001, </TABLE>)
        term((<CENTER>, @X, </CENTER>, #001), (EVENT, @X))
        term((<A HREF=@X>, #001), (URL, @X))
        term(((<TD>, <STRONG>), @X, </STRONG>, #001), (DATE, @X))
        term((<DIR>, @X, <BR>, #001), (PLACE, @X))
        record((EVENT, DATE, PLACE, URL), (EVENT.CSV))"#;
    assert_eq!(
        csv(&(seminar("簿記入門", "10") + &seminar("販路開拓", "24")), rules),
        "EVENT,DATE,PLACE,URL\n簿記入門,2027年6月10日,商工会館 2階,/10\n販路開拓,2027年6月24日,商工会館 2階,/24\n"
    );
}

#[test]
fn each_record_gets_the_rows_of_every_page() {
    let here = Installation::new();
    let rules =
        "term((<B>, @X, </B>, #1), (TAG, @X))\nrecord((EVENT), (a.csv)) record((TAG), (b.csv))";
    here.write("a.rules", format!("\u{feff}{ITEMS}{rules}").replace('\n', "\r\n"));
    here.write("1.html", "<li>Tea, <b>\"cake\"</b>");
    here.write("2.html", encoding_rs::SHIFT_JIS.encode("<meta charset=shift_jis><li>茶会").0);
    let output = here.run(&["rules", "a.rules", "1.html", "2.html", "--out", "new/out"]);
    output.succeeds().says("2.html: the term on line 3 of the rules finds nothing");
    let read = |name| fs::read_to_string(here.path("new/out").join(name)).unwrap();
    assert_eq!(read("a.csv"), "EVENT\n\"Tea, \"\"cake\"\"\"\n茶会\n");
    assert_eq!(read("b.csv"), "TAG\n\"\"\"cake\"\"\"\n");
}

#[test]
fn a_formula_stays_text() {
    assert_eq!(csv("<li>=1+1", &format!("{ITEMS}record((EVENT), (a.csv))")), "EVENT\n'=1+1\n");
}

#[test]
fn nothing_is_written_outside_the_folder() {
    let here = Installation::new();
    run(&here, "<li>a", &format!("{ITEMS}record((EVENT), (../a.csv))")).exits(2).says("folder");
    let other = here.write("other.csv", "mine");
    fs::create_dir(here.path("out")).unwrap();
    std::os::unix::fs::symlink(&other, here.path("out/a.csv")).unwrap();
    run(&here, "<li>a", &format!("{ITEMS}record((EVENT), (a.csv))")).succeeds();
    assert_eq!(fs::read_to_string(other).unwrap(), "mine");
}

#[test]
fn a_page_that_cannot_be_read_leaves_the_files_as_they_were() {
    let here = Installation::new();
    run(&here, "<li>a", &format!("{ITEMS}record((EVENT), (a.csv))")).succeeds();
    here.run(&["rules", "a.rules", "gone.html", "--out", "out"]).exits(1).says("gone.html");
    assert_eq!(fs::read_to_string(here.path("out/a.csv")).unwrap(), "EVENT\na\n");
}

#[test]
fn a_mistake_gets_a_caret_and_a_hint() {
    run(&Installation::new(), "", &format!("{ITEMS}term((\"会場\", @X, </P>, #1), (PLACE, @Y))"))
        .exits(2)
        .says("a.rules:3")
        .says(&format!("(PLACE, @Y))\n  |{}^^\n", " ".repeat(38)))
        .says("its variable is @X");
}

#[test]
fn a_missing_dictionary_says_how_to_install_it() {
    let here = Installation::new();
    here.write("a.rules", format!("{ITEMS}term((<P>, @X, </P>, #1), (PLACE, noun(@X)))"));
    let mut command = here.command(&["rules", "a.rules", "page.html"]);
    Output::of(command.env("HEDGEROW_IPADIC", "data")).exits(2).says("apt install mecab-ipadic");
}
