use super::crawled;
use crate::support::Installation;

const EVENTS: &str = "SELECT title, starts_at, ends_at, place FROM sightings ORDER BY starts_at";

#[test]
fn a_range_is_one_event_and_a_list_is_several() {
    let page = "<li><b>写真展</b>7月30日～8月2日<li><b>句会</b>9月4日・18日<li><b>落語</b>10月2日";
    let rules = r#"rules = '''event(<LI>, #1, </LI>)
        term((<B>, @X, </B>, #1), (EVENT, @X))
        term(([</B>|"～"], @X, "月", #1), (MONTH, @X))
        term(("月", @X, "日", #1), (DAY, @X))'''"#;
    assert_eq!(
        crawled(page, rules, EVENTS),
        [
            "写真展|2027-07-30|2027-08-02|",
            "句会|2027-09-04||",
            "句会|2027-09-18||",
            "落語|2027-10-02||"
        ]
    );
}

#[test]
fn every_part_of_a_date_may_be_a_term() {
    let page = "<h1>R10</h1><p>Jul;3;7pm;<a href='https://example.org/a'>Fair</a>";
    let rules = r#"rules = '''event(<P>, #1, </P>) common(<H1>, #2, </H1>)
        term(("R", @X, </H1>, #2), (YEAR, @X + 2018))
        term((<P>, @X, ";", #1), (MONTH, @X))
        term((<P>, ";", @X, /;/, #1), (DAY, @X))
        term((<P>, ";", ";", @X, /;/, #1), (TIME, @X))
        term((<A>, @X, </A>, #1), (EVENT, @X))
        term((<A>, @X, </A>, #1), (URL, @X))'''"#;
    assert_eq!(
        crawled(page, rules, "SELECT title, starts_at, url FROM sightings"),
        ["Fair|2028-07-03T19:00:00+00:00|https://example.org/a"]
    );
}

#[test]
fn a_cell_counts_in_every_row_that_it_spans_and_other_terms_are_extra() {
    let page = "<h2>7月</h2><table><tr><td rowspan=2 class=name>特別企画展<td>17日 オープニング\
        <tr><td>18日 勉強会<tr><td class=name>文化セミナー<td>25日 講演</table>";
    let rules = r#"rules = '''event(<TR>, #row, </TR>) common(<H2>, #heading, </H2>)
        term((<TD CLASS="name">, @X, </TD>, #row), (EVENT, @X))
        term((<TD ^CLASS>, @X, "日", #row), (DAY, @X))
        term(("日 ", @X, </TD>, #row), (PART, @X))
        term((<H2>, @X, "月", #heading), (MONTH, @X))'''"#;
    let sql = "SELECT title, starts_at, extra ->> 'PART' FROM sightings ORDER BY starts_at";
    assert_eq!(
        crawled(page, rules, sql),
        [
            "特別企画展|2027-07-17|オープニング",
            "特別企画展|2027-07-18|勉強会",
            "文化セミナー|2027-07-25|講演"
        ]
    );
}

const CARDS: &str = "<div class=card><h3>Star party</h3><em>Members</em>\
    <p><time>July 17, 2027</time> – <time>July 18, 2027</time><p>Venue: Observatory</div>\
    <div class=card><h3>Jazz night</h3><em>Public</em><p><time>July 24, 2027</time><p>Venue: Town Hall</div>\
    <div class='card old'><h3>Spring fair</h3><em>Public</em><p><time>April 3, 2027</time><p>Venue: Green</div>";

#[test]
fn fields_that_selectors_leave_out_are_inferred() {
    let expected =
        ["Star party|2027-07-17|2027-07-18|Observatory", "Jazz night|2027-07-24||Town Hall"];
    assert_eq!(crawled(CARDS, "select.record = '.card:not(.old)'", EVENTS), expected);
    assert_eq!(
        crawled(CARDS, "drop = ['.old']\nselect.date = 'time'\nselect.title = 'h3'", EVENTS),
        expected
    );
    assert_eq!(
        crawled(CARDS, "[select]\nrecord = '.old'\ntitle = 'h3 + em'", EVENTS),
        ["Public|2027-04-03||Green"]
    );
}

#[test]
fn a_mistake_is_shown_where_it_stands_in_its_file() {
    let check = |settings: &str| {
        let here = Installation::new();
        here.write("sites/town.rules", "event(<P>, #1, </P>)\n\nrecrod((A), (a))");
        here.write("sites/town.toml", format!("url = 'https://example.org/'\n{settings}"));
        here.run(&["check"]).exits(2)
    };
    let inline = "rules = '''\nevent(<P>, #1, </P>)\nterm((<P>, @X, </P>, #2), (A, @X))\n'''";
    for settings in [inline.to_owned(), inline.replace('\n', "\r\n")] {
        check(&settings).says("town.toml:4").says(&format!("|{}^^\n", " ".repeat(22)));
    }
    check("rules_file = 'town.rules'").says("town.rules:3").says("did you mean `record`?");
    check("[select]\ntitle = 'h3 >'").says("town.toml:3").says("not a CSS selector");
    check("[select]\ntitel = 'h3'").says("did you mean `title`?");
    check("[select]\ntitle = { regex = '(' }").says("unclosed group");
    check("rules = 'event(<P>, #1, </P>)'\n[select]\ntitle = 'h3'").says("not both");
}

#[test]
fn a_date_that_is_only_in_an_attribute_can_be_selected() {
    let page = "<div><h3>Star party</h3><time datetime=2027-07-17T20:00>Saturday 8pm</time></div>\
        <div><a href=/>More</a> <b>Jazz night</b> <time datetime=2027-07-24>Next week</time></div>";
    for date in ["'time'", "{ css = 'time', attribute = 'datetime' }"] {
        assert_eq!(
            crawled(page, &format!("[select]\nrecord = 'div'\ndate = {date}"), EVENTS),
            ["Star party|2027-07-17T20:00:00+00:00||", "Jazz night|2027-07-24||"]
        );
    }
}
