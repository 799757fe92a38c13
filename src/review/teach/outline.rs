//! Shows a hedge as a plain document, with its fields marked and every text ready to be clicked.
//!
//! All markup here is our own. Of a site's, only the shape and the escaped text get through.

use std::fmt::{Result, Write};

use askama::filters::{Html, escape};

use crate::{
    hedge::{Hedge, Node},
    publish::web::operator::marked::{self, Highlight},
};

/// A longer page is cut.
const MOST_NODES: usize = 30_000;
const TABLE_TAGS: [&str; 7] = ["table", "caption", "thead", "tbody", "tr", "td", "th"];
/// The elements that the style sheet sets apart.
const STYLED: [&str; 19] = [
    "h1", "h2", "h3", "h4", "h5", "h6", "p", "li", "dl", "dt", "dd", "a", "b", "strong", "article",
    "nav", "aside", "header", "footer",
];

pub(super) fn write(
    out: &mut String,
    hedge: &Hedge,
    mut marks: &[Highlight],
    conceal: &impl Fn(&str) -> String,
) -> Result {
    let mut open: Vec<(Node, &str)> = Vec::new();
    // Where the last text ended, and whether a block has begun or ended since.
    let (mut done, mut is_on_new_line) = (0, true);
    for node in hedge.nodes().take(MOST_NODES) {
        while let Some((_, tag)) = open.pop_if(|(outer, _)| !outer.contains(node)) {
            write!(out, "</{tag}>")?;
            is_on_new_line |= tag != "span";
        }
        if node.is_text() {
            let gap = hedge.text().get(done..node.span().start).unwrap_or_default();
            out.push_str(if gap == "\n" && !is_on_new_line { "<br>\n" } else { gap });
            write_text(out, node, &mut marks, conceal)?;
            (done, is_on_new_line) = (node.span().end, false);
        } else if let Some(tag) = tag_for(node) {
            write_start(out, node, tag)?;
            open.push((node, tag));
            is_on_new_line |= tag != "span";
        }
    }
    open.iter().rev().try_for_each(|(_, tag)| write!(out, "</{tag}>"))?;
    if hedge.len() > MOST_NODES {
        out.push_str("<p class=\"note\">The rest of the page is not shown.</p>");
    }
    Ok(())
}

fn tag_for(node: Node) -> Option<&'static str> {
    let (text, span) = (node.hedge().text().as_bytes(), node.span());
    let is_break = |byte: Option<&u8>| byte.is_none_or(|byte| *byte == b'\n');
    match TABLE_TAGS.into_iter().find(|tag| *tag == node.name()) {
        Some(tag) => Some(tag),
        None if span.is_empty() => None,
        None if is_break(text[..span.start].last()) && is_break(text.get(span.end)) => Some("div"),
        None => Some("span"),
    }
}

fn write_start(out: &mut String, node: Node, tag: &str) -> Result {
    write!(out, "<{tag}")?;
    if let Some(name) = STYLED.iter().find(|name| **name == node.name()) {
        write!(out, " class=\"as-{name}\"")?;
    }
    for name in ["colspan", "rowspan"] {
        if let Some(number) = node.attribute(name).and_then(|text| text.parse::<u8>().ok()) {
            write!(out, " {name}=\"{number}\"")?;
        }
    }
    out.write_str(if is_set_word_by_word(node) { " data-whole>" } else { ">" })
}

/// Some sites wrap each word of a title alike, and a click should still take all of it.
fn is_set_word_by_word(node: Node) -> bool {
    let mut words = node.children();
    let Some(first) = words.next().filter(|first| !first.is_text()) else { return false };
    let is_alike = |word: Node| {
        (word.name(), word.attribute("class")) == (first.name(), first.attribute("class"))
            && word
                .text()
                .chars()
                .all(|c| c.is_ascii_graphic() || c.is_lowercase() || c.is_uppercase())
    };
    words.next().is_some() && node.children().all(is_alike) && !node.text().contains('\n')
}

fn write_text(
    out: &mut String,
    node: Node,
    marks: &mut &[Highlight],
    conceal: &impl Fn(&str) -> String,
) -> Result {
    let mut start = node.span().start;
    for (index, line) in node.text().split('\n').enumerate() {
        out.push_str(if index > 0 { "<br>\n" } else { "" });
        write!(out, "<bdi data-at=\"{start}\">")?;
        for piece in marked::pieces(line, start, marks, conceal) {
            let Ok(text) = escape(&piece.text, Html);
            match piece.mark {
                Some((class, label)) => {
                    let Ok(label) = escape(&label, Html);
                    write!(out, "<mark class=\"{class}\" title=\"{label}\">{text}</mark>")?;
                }
                None => write!(out, "{text}")?,
            }
        }
        out.push_str("</bdi>");
        start += line.len() + 1;
    }
    Ok(())
}
