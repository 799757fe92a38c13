//! What a page says of itself, outside the text that it shows.

use std::borrow::Cow;

use html5ever::local_name;

use super::{HeadLink, Page, tags::any_of, tokens::StartTag};

/// What the raw text after a start tag is.
#[derive(Clone, Copy)]
pub(super) enum RawText {
    Title,
    Data,
    Script,
    Other,
}

impl Page {
    pub(super) fn note_tag(&mut self, tag: &StartTag<'_, '_>) -> RawText {
        let get = |name| tag.attribute(name).map(|value| decoded(value).into_owned());
        let lower = |name| tag.attribute(name).map(str::to_ascii_lowercase);
        match tag.name {
            local_name!("html") if self.language.is_none() => {
                self.language =
                    get("lang").or_else(|| get("xml:lang")).filter(|code| !code.is_empty());
            }
            local_name!("base") if self.base.is_none() => self.base = get("href"),
            local_name!("link") => self.links.extend(get("href").map(|href| HeadLink {
                rel: lower("rel").unwrap_or_default(),
                media_type: lower("type").unwrap_or_default(),
                href,
            })),
            any_of!("frame" "iframe") => self.frames.extend(get("data-src").or_else(|| get("src"))),
            local_name!("title") if self.title.is_none() => return RawText::Title,
            local_name!("script") if lower("type").is_some_and(|kind| kind.contains("json")) => {
                return RawText::Data;
            }
            local_name!("script") => {
                self.script_bytes += tag.written.len();
                return RawText::Script;
            }
            _ => {}
        }
        RawText::Other
    }

    pub(super) fn note_content(&mut self, content: RawText, text: &str) {
        match content {
            RawText::Title => {
                let title =
                    htmlize::unescape(text).split_whitespace().collect::<Vec<_>>().join(" ");
                self.title = Some(title).filter(|title| !title.is_empty());
            }
            RawText::Data => self.data_scripts.push(text.to_owned()),
            RawText::Script => self.script_bytes += text.len(),
            RawText::Other => {}
        }
    }
}

/// An attribute's value, trimmed and with its entities decoded.
pub(super) fn decoded(value: &str) -> Cow<'_, str> {
    htmlize::unescape_attribute(value.trim_ascii())
}
