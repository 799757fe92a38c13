//! A page's tokens, in order.
//!
//! lol_html finds start tags, comments and doctypes. It hides stray end tags and copies text, so
//! those two are read from the source between its tokens.

use std::{borrow::Cow, cell::RefCell, ops::Range};

use html5ever::{LocalName, local_name, tokenizer::Doctype};
use lol_html::{
    HtmlRewriter, Settings, doc_comments, doctype, element, errors::RewritingError,
    html_content::Element,
};
use memchr::{memchr_iter, memmem};

use super::{Error, tags::any_of};

/// Takes tokens. Their text and values have their entities still encoded.
pub(super) trait Receiver<'a> {
    fn doctype(&mut self, doctype: Doctype) -> Result<(), Error>;
    fn start_tag(&mut self, tag: StartTag<'a, '_>) -> Result<(), Error>;
    fn end_tag(&mut self, name: LocalName) -> Result<(), Error>;
    fn text(&mut self, text: &'a str) -> Result<(), Error>;
    /// The content of the last start tag's element, which holds no markup.
    fn raw_text(&mut self, text: &'a str) -> Result<(), Error>;
}

pub(super) struct StartTag<'a, 'e> {
    pub name: LocalName,
    pub written: &'a str,
    /// It is not part of an SVG or MathML element.
    pub is_html: bool,
    pub is_self_closing: bool,
    /// Its content is raw text.
    pub is_raw: bool,
    source: &'a str,
    attributes: &'e [lol_html::html_content::Attribute<'e>],
}

impl<'a> StartTag<'a, '_> {
    /// Names are in lower case.
    pub fn attributes(&self) -> impl Iterator<Item = (Cow<'a, str>, &'a str)> {
        self.attributes.iter().filter_map(|attribute| {
            let name = self.source.get(attribute.name_source_location()?.bytes())?;
            let value =
                attribute.value_source_location().and_then(|value| self.source.get(value.bytes()));
            Some((lower_case(name), value.unwrap_or_default()))
        })
    }

    pub fn attribute(&self, name: &str) -> Option<&'a str> {
        self.attributes().find(|(own, _)| own == name).map(|(_, value)| value.trim_ascii())
    }
}

/// Passes each token on. Returns whether the markup ends within a tag or within raw text.
pub(super) fn scan<'a>(html: &'a str, receiver: &mut impl Receiver<'a>) -> Result<bool, Error> {
    let scanner = RefCell::new(Scanner { html, receiver, position: 0, raw: None });
    let settings = Settings::new()
        .with_strict(false)
        .append_element_content_handler(element!("*", |tag| Ok(scanner
            .borrow_mut()
            .start_tag(tag)?)))
        .append_document_content_handler(doc_comments!(|comment| {
            scanner.borrow_mut().advance(comment.source_location().bytes())?;
            Ok(())
        }))
        .append_document_content_handler(doctype!(|doctype| {
            let mut scanner = scanner.borrow_mut();
            scanner.advance(doctype.source_location().bytes())?;
            Ok(scanner.receiver.doctype(Doctype {
                name: doctype.name().map(Into::into),
                public_id: doctype.public_id().map(Into::into),
                system_id: doctype.system_id().map(Into::into),
                force_quirks: false,
            })?)
        }));
    let mut rewriter = HtmlRewriter::new(settings, |_: &[u8]| {});
    match rewriter.write(html.as_bytes()).and_then(move |()| rewriter.end()) {
        Ok(()) => scanner.into_inner().advance(html.len()..html.len()),
        Err(RewritingError::ContentHandlerError(cause)) => {
            Err(cause.downcast().map_or(Error::TooLarge, |error| *error))
        }
        Err(_) => Err(Error::TooLarge),
    }
}

struct Scanner<'a, 'r, R> {
    html: &'a str,
    receiver: &'r mut R,
    /// The end of the last token.
    position: usize,
    /// The element whose raw text comes next.
    raw: Option<LocalName>,
}

impl<'a, R: Receiver<'a>> Scanner<'a, '_, R> {
    fn start_tag(&mut self, element: &Element<'_, '_>) -> Result<(), Error> {
        let bytes = element.source_location().bytes();
        self.advance(bytes.clone())?;
        let written = self.html.get(bytes).unwrap_or_default();
        let name = tag_name(written.get(1..).unwrap_or_default());
        let is_html = element.namespace_uri().ends_with("xhtml");
        let is_raw = is_html
            && matches!(
                name,
                any_of!("script" "style" "title" "textarea" "iframe" "noscript" "noembed" "noframes" "xmp")
            );
        self.raw = is_raw.then(|| name.clone());
        self.receiver.start_tag(StartTag {
            name,
            written,
            is_html,
            is_self_closing: element.is_self_closing(),
            is_raw,
            source: self.html,
            attributes: element.attributes(),
        })
    }

    /// Passes on what lies before a token, and says whether that was left unfinished.
    fn advance(&mut self, token: Range<usize>) -> Result<bool, Error> {
        let mut rest = self.html.get(self.position..token.start).unwrap_or_default();
        self.position = token.end;
        if let Some(name) = self.raw.take() {
            let text;
            (text, rest) =
                rest.split_at(raw_text_end(rest.as_bytes(), &name).unwrap_or(rest.len()));
            self.receiver.raw_text(text)?;
            if rest.is_empty() {
                return Ok(true);
            }
        }
        while !rest.is_empty() {
            let bytes = rest.as_bytes();
            let is_tag = |at: &usize| {
                bytes.get(at + 1).is_some_and(|next| *next == b'/' || next.is_ascii_alphabetic())
            };
            let tag = if bytes.starts_with(b"</") {
                Some(0)
            } else {
                memchr_iter(b'<', bytes).find(is_tag)
            };
            let (text, markup) = rest.split_at(tag.unwrap_or(bytes.len()));
            if !text.is_empty() {
                self.receiver.text(text)?;
            }
            let Some(end) = markup.bytes().position(|byte| byte == b'>') else {
                return Ok(!markup.is_empty());
            };
            if let Some(name) =
                markup.strip_prefix("</").map(tag_name).filter(|name| !name.is_empty())
            {
                self.receiver.end_tag(name)?;
            }
            rest = &markup[end + 1..];
        }
        Ok(false)
    }
}

/// Where the end tag of an element with raw text starts.
pub(super) fn raw_text_end(text: &[u8], name: &str) -> Option<usize> {
    let is_end = |at: &usize| text.get(at + 1) == Some(&b'/') && is_named(&text[at + 2..], name);
    // After `<!--`, a script can write `<script>…</script>` without ending itself.
    let (mut is_escaped, mut is_within, mut last) = (false, false, 0);
    memchr_iter(b'<', text).find(|&at| {
        let passed = &text[std::mem::replace(&mut last, at)..at];
        if is_escaped && memmem::find(passed, b"-->").is_some() {
            (is_escaped, is_within) = (false, false);
        }
        is_escaped |= name == "script" && text[at..].starts_with(b"<!--");
        is_within |= is_escaped && is_named(&text[at + 1..], name);
        is_end(&at) && !std::mem::take(&mut is_within)
    })
}

/// Whether a tag, after its `<` or `</`, has this name.
pub(super) fn is_named(tag: &[u8], name: &str) -> bool {
    tag.split_at_checked(name.len()).is_some_and(|(start, rest)| {
        start.eq_ignore_ascii_case(name.as_bytes())
            && rest.first().is_some_and(|next| ends_name(*next))
    })
}

fn ends_name(byte: u8) -> bool {
    byte.is_ascii_whitespace() || matches!(byte, b'/' | b'>')
}

/// The name of a tag, after its `<` or `</`.
fn tag_name(tag: &str) -> LocalName {
    match &tag[..tag.bytes().position(ends_name).unwrap_or(tag.len())] {
        // Most of a page's tags are these, and looking up any other takes a SipHash.
        "a" => local_name!("a"),
        "p" => local_name!("p"),
        "li" => local_name!("li"),
        "ul" => local_name!("ul"),
        "td" => local_name!("td"),
        "tr" => local_name!("tr"),
        "div" => local_name!("div"),
        "span" => local_name!("span"),
        name => LocalName::from(lower_case(name)),
    }
}

fn lower_case(name: &str) -> Cow<'_, str> {
    match name.bytes().any(|byte| byte.is_ascii_uppercase()) {
        true => name.to_ascii_lowercase().into(),
        false => name.into(),
    }
}
