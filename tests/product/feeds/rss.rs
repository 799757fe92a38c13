use super::{crawled, extract, fields, read};

fn rss(items: &[&str]) -> String {
    let posted = "<pubDate>Mon, 03 Feb 2031 09:00:00 GMT</pubDate>";
    let items: String = items.iter().map(|item| format!("<item>{item}{posted}</item>")).collect();
    format!(
        "<?xml version=\"1.0\"?><rss xmlns:ev=\"http://purl.org/rss/1.0/modules/event/\">\
         <channel><title>Quay Hall</title>{items}</channel></rss>"
    )
}

#[test]
fn the_events_date_is_taken_and_not_the_posting_date() {
    let feed = rss(&[
        "<title>Seed Swap</title><ev:startdate>2031-03-10T10:00:00Z</ev:startdate><ev:location>Yard</ev:location>",
        "<title>Ceilidh</title><description><![CDATA[<p>Book by phone. Deadline 5 March.</p>\
         <p>Date: 12 March</p><p>Time: 7.30pm</p><p>Venue: Main Hall</p>]]></description>",
        "<title>Our new roof</title><description>It no longer leaks.</description>",
    ]);
    assert_eq!(
        crawled(feed, ""),
        ["2031-03-10T10:00:00+00:00|Seed Swap|Yard", "2031-03-12T19:30:00+00:00|Ceilidh|Main Hall"]
    );
}

#[test]
fn atom_in_japanese_takes_its_year_from_the_posting() {
    let feed = "<feed xmlns=\"http://www.w3.org/2005/Atom\"><entry><id>a</id><title>星空観察会</title>\
        <link rel=\"edit\" href=\"/edit\"/><link href=\"https://example.org/a\"/>\
        <published>2029-06-20T09:00:00+09:00</published>\
        <summary>日時：7月14日 午後7時半\n会場：市民センター</summary></entry></feed>";
    assert_eq!(
        read(feed, "timezone = 'Asia/Tokyo'", "starts_at title place url"),
        ["2029-07-14T19:30:00+09:00|星空観察会|市民センター|https://example.org/a"]
    );
}

#[test]
fn a_date_in_the_future_cannot_be_a_posting_date() {
    let feed = rss(&["<title>Fair</title>"]).replace("Mon, 03 Feb", "Mon, 10 Mar");
    assert_eq!(read(feed, "", "starts_at"), ["2031-03-10T09:00:00+00:00"]);
}

#[test]
fn an_item_with_no_date_is_reported_and_a_broken_feed_refused() {
    let feed = rss(&["<title>Our new roof</title>"]);
    assert!(fields(&extract(&feed, "").says("it has no date"), "title").is_empty());
    extract(&feed[..feed.len() - 9], "").exits(1).says("cut off");
}

#[test]
fn one_carelessly_written_item_loses_no_feed() {
    let feed = rss(&[
        "<title>Rock & Roll&nbsp;Caf&eacute;\u{b}&#38; Bar</title><description>10 March</description>",
        "<title><![CDATA[Q&A]]></title><link>https://example.org/?a=1&b=2</link>\
         <description>11 March</description>",
    ]);
    let feed = feed.replace("?><rss", "?><!-- Made by <b>hand</b> --><rss");
    assert_eq!(
        read(feed, "", "title url"),
        ["Rock & Roll Café & Bar|", "Q&A|https://example.org/?a=1&b=2"]
    );
}

#[test]
fn atoms_xhtml_keeps_its_lines_and_its_links_their_base() {
    let feed = "<feed xmlns='http://www.w3.org/2005/Atom' xml:base='https://example.org/on/'>\
        <entry><title>Ceilidh</title><link href='1'/><content type='xhtml'>\
        <div xmlns='http://www.w3.org/1999/xhtml'><p>Date: 12 March 2031</p><p>Venue: The Barn</p>\
        <p>All welcome</p></div></content></entry></feed>";
    assert_eq!(
        read(feed, "", "starts_at place url"),
        ["2031-03-12|The Barn|https://example.org/on/1"]
    );
}
