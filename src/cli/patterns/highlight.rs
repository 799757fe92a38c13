//! A pattern as a web page with its variables highlighted, as in figure 5 of Fukuda et al.
//!
//! Only harmless elements are written, and none of a site's attributes, so opening the page runs
//! and fetches nothing.

use htmlize::escape_text;

use crate::hedge::{CommonPattern, Construct, Node};

pub(super) const OPENING: &str = "<!doctype html>\n<title>hedgerow pattern</title>\n";

const HEAD: &str = r#"<meta charset="utf-8">
<style>
body { font: 16px/1.5 system-ui, sans-serif; margin: 2em }
table { border-collapse: collapse }
td, th { border: 1px solid #bbb; padding: .2em .5em }
a { color: #0645ad }
mark { font: bold .85em monospace; padding: 0 .3em; border-radius: .3em }
.optional { outline: 1px dashed #777 }
.repeat { outline: 2px solid #2a7d4f }
</style>
<p><mark>X1</mark> is a variable, <span class="optional">this</span> is optional, and
<span class="repeat">this</span> repeats.</p>
<hr>
"#;

const EMPTY_ELEMENTS: [&str; 2] = ["br", "hr"];
const KEPT_ELEMENTS: [&str; 30] = [
    "a", "b", "caption", "dd", "del", "div", "dl", "dt", "em", "h1", "h2", "h3", "h4", "h5", "h6",
    "i", "li", "ol", "p", "s", "span", "strong", "table", "tbody", "td", "tfoot", "th", "thead",
    "tr", "ul",
];
/// Other elements are written as a `div`, except these, which are written as a `span`.
const INLINE_ELEMENTS: [&str; 8] =
    ["abbr", "code", "font", "img", "label", "small", "strike", "time"];

pub(super) fn page(pattern: &CommonPattern) -> String {
    let mut html = format!("{OPENING}{HEAD}");
    for root in pattern.frozen().roots() {
        write(root, "body", "", &mut html);
    }
    html + "\n"
}

/// A mark becomes a class of what it holds, because a table has no room for an element around a row.
fn write(node: Node<'_>, parent: &str, classes: &str, html: &mut String) {
    let mut write_children = |class: &str| {
        let classes = format!("{classes} {class}");
        node.children().for_each(|child| write(child, parent, classes.trim_start(), html));
    };
    let text = escape_text(node.text());
    match Construct::named(node.name()) {
        Some(Construct::Optional) => write_children("optional"),
        Some(Construct::Repeat) => write_children("repeat"),
        Some(Construct::Variable) => {
            let (before, after) = match parent {
                "table" | "thead" | "tbody" | "tfoot" => ("<tr><td>", "</td></tr>"),
                "tr" => ("<td>", "</td>"),
                _ => ("", ""),
            };
            *html += &format!("{before}{}{text}</mark>{after}", start_tag("mark", classes));
        }
        None if node.is_text() && classes.is_empty() => *html += &format!(" {text} "),
        None if node.is_text() => *html += &format!("{}{text}</span>", start_tag("span", classes)),
        None => write_element(node, classes, html),
    }
}

fn write_element(node: Node<'_>, classes: &str, html: &mut String) {
    let name = match node.name() {
        name if EMPTY_ELEMENTS.contains(&name) => return *html += &start_tag(name, ""),
        name if KEPT_ELEMENTS.contains(&name) => name,
        name if INLINE_ELEMENTS.contains(&name) => "span",
        _ => "div",
    };
    *html += &start_tag(name, classes);
    node.children().for_each(|child| write(child, name, "", html));
    for (attribute, variable) in Construct::variable_attributes(node) {
        *html += &format!(" <mark>{}={}</mark>", escape_text(attribute), escape_text(variable));
    }
    *html += &format!("</{name}>");
}

fn start_tag(name: &str, classes: &str) -> String {
    if classes.is_empty() { format!("<{name}>") } else { format!("<{name} class=\"{classes}\">") }
}
