use super::*;
use crate::hedge::Builder;

/// Reads `name( … )` as an element, and `T:x`, `D:x`, `P:x` and `M:x` as terms. Months are common.
fn rows(notation: &str) -> Vec<String> {
    let mut builder = Builder::default();
    for word in notation.split_whitespace() {
        match word {
            ")" => builder.close(),
            "td2(" => builder.open("td", [("rowspan", "2")]),
            _ if word.ends_with('(') => builder.open(word.trim_end_matches('('), []),
            _ => {
                builder.open("span", []);
                builder.text(word);
                builder.close();
            }
        }
    }
    let hedge = builder.finish();
    let fields = [Field::Title, Field::Month, Field::Day, Field::Place];
    let mut ranges = vec![Range { role: Role::Event, nodes: 0..hedge.len(), terms: Vec::new() }];
    for node in hedge.nodes().filter(|node| node.is_text()) {
        let field = fields["TMDP".find(&node.text()[..1]).unwrap()].clone();
        let term =
            Term { field, text: node.text()[2..].into(), node: node.id(), span: node.span() };
        if term.field == Field::Month {
            ranges.push(Range { role: Role::Common, nodes: node.subtree(), terms: vec![term] });
        } else {
            ranges[0].terms.push(term);
        }
    }
    let text = |row: &Row, field| row.get(field).map_or("-", |term| &term.text).to_owned();
    let line = |row: &Row| fields.each_ref().map(|field| text(row, field)).join(" ");
    assemble(&hedge, &ranges).iter().map(line).collect()
}

#[test]
fn a_title_spans_rows_and_the_month_is_in_a_heading() {
    let page = "h2( M:7 ) table( tr( td2( T:a ) td( D:17 P:x ) ) tr( td( D:18 P:y ) ) \
                tr( td( T:b ) td( D:25 P:z ) ) )";
    assert_eq!(rows(page), ["a 7 17 x", "a 7 18 y", "b 7 25 z"]);
}

#[test]
fn a_last_cell_spans_rows_too() {
    let page = "table( tr( td( T:a ) td( D:1 ) td2( P:x ) ) tr( td( T:b ) td( D:2 ) ) )";
    assert_eq!(rows(page), ["a - 1 x", "b - 2 x"]);
}

#[test]
fn one_date_heads_several_titles() {
    assert_eq!(rows("D:1 T:a T:b D:2 T:c"), ["a - 1 -", "b - 1 -", "c - 2 -"]);
}

#[test]
fn enumerated_days_share_the_place_after_them() {
    let page = "p( T:a ) p( D:12 D:26 P:x ) p( D:18 P:y )";
    assert_eq!(rows(page), ["a - 12 x", "a - 26 x", "a - 18 y"]);
}

#[test]
fn a_missing_place_is_not_borrowed_from_a_neighbour() {
    let page = "li( P:x T:a D:1 ) li( T:b D:2 ) li( P:y T:c D:3 )";
    assert_eq!(rows(page), ["a - 1 x", "b - 2 -", "c - 3 y"]);
}

#[test]
fn the_month_of_the_same_section_governs_even_from_below() {
    let page = "div( li( T:a D:1 ) M:7 ) div( li( T:b D:2 ) M:8 )";
    assert_eq!(rows(page), ["a 7 1 -", "b 8 2 -"]);
}

#[test]
fn a_heading_of_later_events_does_not_govern_earlier_ones() {
    let page = "h2( M:7 ) table( tr( T:a D:1 ) tr( M:8 ) tr( T:b D:2 ) )";
    assert_eq!(rows(page), ["a 7 1 -", "b 8 2 -"]);
    assert_eq!(rows("li( T:a D:1 ) M:8 li( T:b D:2 )"), ["a - 1 -", "b 8 2 -"]);
}
