//! What each tag and attribute means to a reader.

use html5ever::{LocalName, local_name};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum TagRole {
    /// Stands on lines of its own.
    Block,
    /// Marks part of a line in a way that carries meaning.
    Inline,
    /// Only changes how its text looks.
    Presentational,
    /// Shows nothing, or nothing of an event.
    Unread,
}

macro_rules! any_of {
    ($($name:tt)+) => { $(local_name!($name))|+ };
}
pub(super) use any_of;

pub(super) fn role(name: &LocalName) -> TagRole {
    match *name {
        any_of!("div" "li" "p" "td" "tr" "br" "ul" "ol" "dl" "dt" "dd" "h1" "h2" "h3" "h4" "h5" "h6"
            "table" "caption" "thead" "tbody" "tfoot" "th" "hr" "address" "article" "aside" "body"
            "blockquote" "center" "details" "dialog" "dir" "fieldset" "figcaption" "figure" "footer"
            "form" "header" "hgroup" "html" "legend" "listing" "main" "marquee" "menu" "nav" "option"
            "plaintext" "pre" "search" "section" "summary" "xmp") => TagRole::Block,
        any_of!("font" "i" "em" "u" "small" "big" "sub" "sup" "tt" "nobr" "wbr" "mark" "ins" "bdi"
            "bdo" "blink" "cite" "code" "dfn" "kbd" "q" "samp" "var" "ruby" "rb" "picture"
            "basefont" "head") => TagRole::Presentational,
        any_of!("script" "style" "template" "noscript" "noembed" "noframes" "title" "svg"
            "iframe" "frameset" "embed" "audio" "video" "canvas" "source" "track" "param" "col"
            "colgroup" "input" "select" "textarea" "datalist" "rt" "rp" "rtc") => TagRole::Unread,
        _ => TagRole::Inline,
    }
}

/// Whether a whole page may end within the element: its end tag is optional, or often forgotten.
pub(super) fn may_stay_open(name: &LocalName) -> bool {
    is_formatting(name) || matches!(*name, any_of!("html" "body" "p" "li" "dt" "dd" "center"))
}

/// The elements that a browser opens again where other markup has closed them early.
pub(super) fn is_formatting(name: &LocalName) -> bool {
    matches!(
        *name,
        any_of!("a" "b" "big" "code" "em" "font" "i" "nobr" "s" "small" "strike" "strong" "tt" "u")
    )
}

/// Whether an attribute can say what an element is, where it leads or when it takes place.
pub(super) fn is_meaningful(attribute: &str, value: &str) -> bool {
    match attribute {
        "class" | "href" | "id" | "src" | "alt" | "title" | "rel" | "role" | "datetime"
        | "content" | "rowspan" | "colspan" | "itemprop" | "itemscope" | "itemtype"
        | "aria-label" => true,
        // A line through the text marks a cancellation.
        "style" => value.contains("line-through"),
        _ if super::picture::SOURCES.contains(&attribute) => true,
        _ => attribute.strip_prefix("data-").is_some_and(|name| {
            name.split(['-', '_']).any(|word| matches!(word, "date" | "datetime" | "day" | "start"))
        }),
    }
}
