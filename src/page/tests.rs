use proptest::{prelude::*, test_runner::RngSeed};

use super::*;
use crate::hedge::Node;

fn options(toml: &str) -> Options {
    toml::from_str(toml).unwrap()
}

fn page(html: &str) -> Page {
    read(html.as_bytes(), None, &Options::default()).unwrap()
}

fn outline(node: Node<'_>) -> String {
    let children: Vec<_> = node.children().map(outline).collect();
    if node.is_text() {
        node.text().into()
    } else {
        format!("{}({})", node.name(), children.join(" "))
    }
}

fn shape(html: &str, settings: &str) -> String {
    let page = read(html.as_bytes(), None, &options(settings)).unwrap();
    page.hedge.roots().map(outline).collect()
}

#[test]
fn the_structure_is_a_browsers() {
    for (html, expected) in [
        ("<UL><LI>a<LI>b</UL>", "ul(li(a) li(b))"),
        ("<table>x<tr><td>a<td>b</table>", "x table(tbody(tr(td(a) td(b))))"),
        ("<p><b>a<p>b</b>c", "p(b(a)) p(b(b) c)"),
        ("<b>a<div>b</b>c</div>", "b(a) div(b(b) c)"),
        ("a</p>b</br>c</div>d", "a p() b br() cd"),
        ("<dl><dt>a<dd>b<dt>c</dl>", "dl(dt(a) dd(b) dt(c))"),
    ] {
        assert_eq!(shape(html, ""), format!("body({expected})"));
    }
}

#[test]
fn what_shows_nothing_is_dropped_and_looks_are_unwrapped() {
    let html = "<style>p{}</style><form><script>'<p>'</script><!-- <p> --><input value=x>\
        <select><option>y</select><svg><title>z</title><g/></svg><textarea><p></textarea>\
        <p><font size=1>星<ruby>空<rt>ぞら</rt></ruby></font><span style=x>!</span></form>";
    assert_eq!(shape(html, ""), "body(form(p(星空!)))");
}

#[test]
fn gaps_follow_the_layout() {
    let html = "<p> a \n b&nbsp;&amp;\u{3000}c<br>d<p><span class=a>14</span><span class=b>19:00</span>\
        <p><b>Ju</b><b>ly</b> Kon&shy;zert<pre>x  y\nz</pre>";
    assert_eq!(page(html).hedge.text(), "a b & c\nd\n14 19:00\nJuly Konzert\nx y\nz");
}

#[test]
fn a_reopened_link_keeps_its_address() {
    let page = page("<p><a onclick=x HREF='?a=1&amp;b&copy=2'>a<p>b");
    let links = page.hedge.nodes().filter(|node| node.name() == "a");
    let attributes: Vec<_> = links.flat_map(Node::attributes).collect();
    assert_eq!(attributes, [("href", "?a=1&b&copy=2"); 2]);
}

#[test]
fn a_page_describes_itself() {
    let page = page(
        "<html lang=ja><title> A &amp;\nB</title><base href=/x/>\
         <link rel=Next href=2><script type=application/ld+json>{\"a\":\"&amp;\"}</script>\
         <script>f()</script><iframe src=cal></iframe><p><meta itemprop=name content=n>",
    );
    assert_eq!(page.title.as_deref(), Some("A & B"));
    assert_eq!((page.language.as_deref(), page.base.as_deref()), (Some("ja"), Some("/x/")));

    assert_eq!(
        page.links,
        [HeadLink { rel: "next".into(), media_type: "".into(), href: "2".into() }]
    );
    assert_eq!(page.data_scripts, ["{\"a\":\"&amp;\"}"]);
    assert_eq!((page.script_bytes, &*page.frames[0]), (11, "cal"));
    assert!(page.hedge.nodes().any(|node| node.attribute("content") == Some("n")));
}

#[test]
fn a_cut_shows_but_a_missing_end_of_html_does_not() {
    for html in ["<ul><li>a", "<p>a<a hre", "<p>a<script>f(", "<table><tr><td>a</td></tr>"] {
        assert!(page(html).cut_off, "{html}");
    }
    for html in ["<ul><li>a</ul>\n", "<p>a", "<div>a</body>", ""] {
        assert!(!page(html).cut_off, "{html}");
    }
}

#[test]
fn a_site_chooses_its_tags() {
    let settings = "keep_tags = ['FONT', 'title']\nunwrap_tags = ['b']";
    assert_eq!(
        shape("<title>t</title><font>a</font><b>c</b>", settings),
        "title(t)body(font(a) c)"
    );
}

#[test]
fn noscript_is_read_as_markup_when_it_is_kept() {
    let html = "<p>a<noscript><ul><li>b</ul></noscript>";
    assert_eq!(shape(html, ""), "body(p(a))");
    assert_eq!(page("<script><!--w('<script></script>')--></script>a").hedge.text(), "a");
    assert_eq!(
        shape("<body><noscript><ul><li>b</ul></noscript>", "keep_tags = ['noscript']"),
        "body(noscript(ul(li(b))))"
    );
}

#[test]
fn selectors_keep_and_drop_parts_of_the_browsers_tree() {
    let html =
        "x<div><script></script><ul><li data-k=old>a<li><font>b</font><li>c<i>d</i></ul></div><p>y";
    let settings =
        "keep = ['div > :nth-child(2)']\ndrop = ['[data-k^=o]', 'li:has(> font) + li i']";
    assert_eq!(shape(html, settings), "body(div(ul(li(b) li(c))))");
    let missing = read(html.as_bytes(), None, &options("keep = ['main']"));
    assert_eq!(missing.unwrap_err(), Error::NothingKept);
    assert!(Selector::try_from("a:hover".to_owned()).unwrap_err().contains("not a CSS selector"));
}

#[test]
fn declared_encodings_are_read() {
    for (label, text) in [
        ("shift_jis", "表示①"),
        ("euc-jp", "観察会"),
        ("iso-2022-jp", "観察会"),
        ("gbk", "音乐会"),
        ("windows-1252", "Café – €5"),
        ("utf-8", "観察会"),
    ] {
        let encoding = encoding_rs::Encoding::for_label(label.as_bytes()).unwrap();
        let shown = |head: &str, charset, settings: &str| {
            let bytes = encoding.encode(&format!("{head}<p>{text}")).0.into_owned();
            read(&bytes, charset, &options(settings)).unwrap().hedge.text().to_owned()
        };
        assert_eq!(shown(&format!("<meta charset={label}>"), None, ""), text);
        assert_eq!(shown("<meta charset=big5>", Some(label), ""), text);
        assert_eq!(shown("", Some("big5"), &format!("encoding = '{label}'")), text);
    }
}

#[test]
fn garbled_text_is_refused_but_a_stray_byte_that_does_not_show_is_not() {
    let error = read(b"<p>Caf\xe9", None, &Options::default()).unwrap_err();
    assert!(error.to_string().contains("`encoding`"));
    assert!(read(b"<!-- \xe9 --><p>Cafe", None, &Options::default()).is_ok());
}

#[test]
fn limits_are_refused() {
    let error = |html: String| read(html.as_bytes(), None, &Options::default()).err();
    assert_eq!(error("<div>".repeat(300_000)), Some(Error::TooDeep));
    assert_eq!(error("<b>".repeat(300_000)), Some(Error::TooDeep));
    assert_eq!(error("<br>".repeat(MOST_NODES)), Some(Error::TooLarge));
    assert_eq!(error("<p><font size=2 class=a>x".repeat(5000)), None);
}

#[test]
fn a_grid_follows_spans_of_any_size() {
    let page = page(
        "<table><tr><td colspan=3>July<tr><th>A<th colspan=2>B\
         <tr><td rowspan=99999999999999999999>a<td>b<td rowspan=2>c<tr><td>d<tr><td colspan=99999>e</table>",
    );
    let named = |name| page.hedge.nodes().filter(move |node| node.name() == name);
    let grid = Grid::of(named("table").next().unwrap());
    let rows: Vec<String> =
        named("tr").map(|row| grid.cells_of(row).map(Node::text).collect()).collect();
    assert_eq!(rows, ["July", "AB", "abc", "adc", "ae"]);
    let headings: String =
        named("td").filter_map(|cell| grid.heading(cell)).map(Node::text).collect();
    assert_eq!(headings, "ABBBB");
    assert_eq!(grid.cell_in(named("tr").next_back().unwrap(), 2).map(Node::text), Some("e"));
}

#[test]
fn the_digest_ignores_noise_and_nothing_else() {
    let of = |html: &str, value: &str| {
        Shown::of(format!("<p>a</p>{html}<p>z").replace('@', value).as_bytes()).digest()
    };
    for noise in [
        "<script>t=@</script>",
        "<STYLE>@</STYLE>",
        "<!-- @ -->",
        "<input value=@ type=\"hidden\">",
        "<meta name=csrf-token content=@>",
        "<link rel=stylesheet href=a?v=@>",
        "<div data-nonce=\"@\">",
    ] {
        assert_eq!(of(noise, "1"), of(noise, "2"), "{noise}");
    }
    for news in [
        "<script type=application/ld+json>@</script>",
        "<a href=@>",
        "<!-->@<!-- -->",
        "<a title='<script>'>@<script></script>",
        "<svg><style/></svg>@<style></style>",
        "<script>@",
    ] {
        assert_ne!(of(news, "1"), of(news, "2"), "{news}");
    }
}

fn soup() -> impl Strategy<Value = String> {
    let name = "(a|b|p|li|td|tr|table|svg|math|title|script|style|xmp|select|option|template|form|\
        font|body|html|frameset|foreignObject|plaintext|textarea|noscript|mi|col|input|head|nobr)";
    let piece = format!("</?{name}( id=x|/)?>|<!--|-->|<!doctype html>|<!\\[CDATA\\[|[ x日&<\0]");
    proptest::collection::vec(proptest::string::string_regex(&piece).unwrap(), 0..40)
        .prop_map(|pieces| pieces.concat())
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 1000, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

    #[test]
    fn any_markup_gives_tidy_text(html in soup(), every_element: bool) {
        let page = read(html.as_bytes(), None, &Options { every_element, ..Options::default() }).unwrap();
        let text = page.hedge.text();
        prop_assert!(text == text.trim() && !text.contains("  ") && !text.contains('\0'));
    }
}
