//! Passes lol_html's tokens to html5ever's tree builder, and notes what the page says of itself.

use std::{borrow::Cow, cell::RefCell, ops::Range};

use html5ever::{
    LocalName, local_name,
    tendril::StrTendril,
    tokenizer::{Doctype, Tag, TagKind, Token, TokenSink, TokenSinkResult},
    tree_builder::{TreeBuilder, TreeBuilderOpts, TreeSink},
};
use lol_html::{
    HtmlRewriter, Settings, doc_comments, doc_text, doctype, element,
    errors::RewritingError,
    html_content::{Element, TextType},
};
use rustc_hash::FxHashMap;

use super::{
    Error, Link, Options, Page,
    tags::{self, Kind, any_of},
    tree::{Attributes, Id, ROOT, Sink, Tree},
};

/// Positions in a page and in its hedge are 32 bits wide.
const MOST_BYTES: usize = 1 << 30;
/// About the least that real pages spend on a node.
const BYTES_PER_NODE: usize = 48;

/// The page's tree, and everything of the page but its hedge.
pub(super) fn parse<'a>(html: &'a str, options: &'a Options) -> Result<(Tree<'a>, Page), Error> {
    if html.len() > MOST_BYTES {
        return Err(Error::TooLarge);
    }
    let reader = RefCell::new(Reader::new(html, options));
    let settings = Settings::new()
        .with_strict(false)
        .append_element_content_handler(element!("*", |tag| {
            Ok(reader.borrow_mut().start_tag(tag)?)
        }))
        .append_document_content_handler(doc_text!(|text| {
            Ok(reader.borrow_mut().text(text.source_location().bytes(), text.text_type())?)
        }))
        .append_document_content_handler(doc_comments!(|comment| {
            Ok(reader.borrow_mut().advance(comment.source_location().bytes())?)
        }))
        .append_document_content_handler(doctype!(|doctype| {
            let mut reader = reader.borrow_mut();
            reader.advance(doctype.source_location().bytes())?;
            Ok(reader.send(Token::DoctypeToken(Doctype {
                name: doctype.name().map(Into::into),
                public_id: doctype.public_id().map(Into::into),
                system_id: doctype.system_id().map(Into::into),
                force_quirks: false,
            }))?)
        }));
    let mut rewriter = HtmlRewriter::new(settings, |_: &[u8]| {});
    rewriter.write(html.as_bytes()).and_then(move |()| rewriter.end()).map_err(
        |error| match error {
            RewritingError::ContentHandlerError(cause) => {
                cause.downcast().map_or(Error::TooLarge, |error| *error)
            }
            _ => Error::TooLarge,
        },
    )?;
    reader.into_inner().finish()
}

/// Where the text of an element that holds no markup goes.
#[derive(Clone, Copy, PartialEq, Eq)]
enum RawText {
    Nowhere,
    Title,
    Data,
    Script,
}

struct Reader<'a> {
    html: &'a str,
    options: &'a Options,
    builder: TreeBuilder<Id, Sink>,
    tree: Tree<'a>,
    page: Page,
    /// The end of the last token.
    position: usize,
    /// Text that has not been passed on, since lol_html may give it in pieces.
    text: Range<usize>,
    /// The last start tag, if its element holds no markup and has not ended.
    raw: Option<RawText>,
    /// Formatting tags that are written alike share their attributes, so that they compare equal.
    formatting: FxHashMap<&'a str, Attributes>,
    /// White space here would show nothing.
    is_after_block: bool,
    awaits_end_tag: bool,
    has_ended: bool,
}

impl<'a> Reader<'a> {
    fn new(html: &'a str, options: &'a Options) -> Self {
        let sink = Sink::with_capacity(html.len() / BYTES_PER_NODE);
        Self {
            html,
            options,
            builder: TreeBuilder::new(sink, TreeBuilderOpts::default()),
            tree: Tree { nodes: Vec::new(), attributes: Vec::new() },
            page: Page::default(),
            position: 0,
            text: 0..0,
            raw: None,
            formatting: FxHashMap::default(),
            is_after_block: true,
            awaits_end_tag: false,
            has_ended: false,
        }
    }

    fn source(&self, bytes: Range<usize>) -> &'a str {
        self.html.get(bytes).unwrap_or_default()
    }

    fn send(&mut self, token: Token) -> Result<(), Error> {
        // Within raw text html5ever takes nothing but text and an end tag, of any name.
        if !matches!(token, Token::CharacterTokens(_)) && std::mem::take(&mut self.awaits_end_tag) {
            let _ = self
                .builder
                .process_token(Token::TagToken(tag(TagKind::EndTag, local_name!("xmp"))), 1);
            if matches!(token, Token::TagToken(Tag { kind: TagKind::EndTag, .. })) {
                return Ok(());
            }
        }
        self.awaits_end_tag |=
            matches!(self.builder.process_token(token, 1), TokenSinkResult::RawData(_));
        self.builder.sink.check_limits()
    }

    fn start_tag(&mut self, element: &Element<'_, '_>) -> Result<(), Error> {
        let bytes = element.source_location().bytes();
        self.advance(bytes.clone())?;
        let written = self.source(bytes);
        let name = tag_name(written.get(1..).unwrap_or_default());
        let is_html = element.namespace_uri().ends_with("xhtml")
            && !(name == local_name!("title")
                && self.builder.adjusted_current_node_present_but_not_in_html_namespace());
        // Selectors count every sibling.
        let is_wanted =
            self.options.every_element || self.options.prunes() || self.options.keeps(&name);
        if is_html && !self.note(&name, element) && !is_wanted {
            return Ok(());
        }
        let is_hidden = name == local_name!("input")
            && element
                .get_attribute("type")
                .is_some_and(|kind| kind.eq_ignore_ascii_case("hidden"));
        let mut start =
            Tag { self_closing: element.is_self_closing(), ..tag(TagKind::StartTag, name) };
        if !tags::is_formatting(&start.name) {
            // A hidden input's value is often a token, which the digest passes over.
            let attributes = if is_html && !is_hidden { self.attributes(element) } else { 0..0 };
            self.builder.sink.arriving.set(Some((start.name.clone(), attributes)));
        } else {
            let attributes = match self.formatting.get(written) {
                Some(attributes) => attributes.clone(),
                None => self.attributes(element),
            };
            if !attributes.is_empty() {
                start.attrs.push(Sink::stand_in(&attributes));
                // A link closes the one before it, so links are never compared.
                if start.name != local_name!("a") {
                    self.formatting.insert(written, attributes);
                }
            }
        }
        self.is_after_block = tags::kind(&start.name) == Kind::Block;
        self.send(Token::TagToken(start))
    }

    /// Takes what a tag says of the page, and says whether its element belongs in the tree.
    fn note(&mut self, name: &LocalName, element: &Element<'_, '_>) -> bool {
        let get = |name| {
            Some(htmlize::unescape_attribute(element.get_attribute(name)?.trim()).into_owned())
        };
        let lower = |name| get(name).map(|value| value.to_ascii_lowercase());
        let page = &mut self.page;
        match *name {
            local_name!("html") => {
                page.language = page
                    .language
                    .take()
                    .or_else(|| get("lang").or_else(|| get("xml:lang")))
                    .filter(|language| !language.is_empty())
            }
            local_name!("base") => page.base = page.base.take().or_else(|| get("href")),
            local_name!("meta") => {
                let key = ["name", "property", "http-equiv"].into_iter().find_map(lower);
                page.metas.extend(key.zip(get("content")));
            }
            local_name!("link") => page.links.extend(get("href").map(|href| Link {
                rel: lower("rel").unwrap_or_default(),
                media_type: lower("type").unwrap_or_default(),
                href,
            })),
            any_of!("frame" "iframe") => page.frames.extend(get("data-src").or_else(|| get("src"))),
            _ => {}
        }
        self.raw = match *name {
            local_name!("title") if page.title.is_none() => Some(RawText::Title),
            local_name!("script") if lower("type").is_some_and(|kind| kind.contains("json")) => {
                Some(RawText::Data)
            }
            local_name!("script") => {
                page.script_bytes += element.source_location().bytes().len();
                Some(RawText::Script)
            }
            any_of!("title" "style" "textarea" "iframe" "noscript" "noembed" "noframes") => {
                Some(RawText::Nowhere)
            }
            _ => None,
        };
        match *name {
            any_of!("base" "meta" "link") => element.has_attribute("itemprop"),

            _ => self.raw.is_none(),
        }
    }

    fn attributes(&mut self, element: &Element<'_, '_>) -> Attributes {
        let first = self.tree.attributes.len() as u32;
        for attribute in element.attributes() {
            let Some(name) = attribute.name_source_location() else { continue };
            let name = lower_case(self.source(name.bytes()));
            if self.options.every_attribute || self.options.prunes() || tags::is_telling(&name) {
                let value = attribute.value_source_location();
                let value = value.map_or("", |value| self.source(value.bytes()));
                self.tree.attributes.push((name, value));
            }
        }
        first..self.tree.attributes.len() as u32
    }

    fn text(&mut self, bytes: Range<usize>, kind: TextType) -> Result<(), Error> {
        if bytes.is_empty() {
            return Ok(());
        }
        if bytes.start > self.position || self.text.is_empty() {
            self.advance(bytes.clone())?;
            self.text.start = bytes.start;
        }
        (self.text.end, self.position) = (bytes.end, bytes.end);
        if kind == TextType::Data {
            self.raw = None;
        }
        Ok(())
    }

    /// Moves past a token. lol_html hides stray end tags, so all end tags are read from the
    /// source between its tokens.
    fn advance(&mut self, token: Range<usize>) -> Result<(), Error> {
        self.pass_text()?;
        let mut between = self.source(self.position..token.start);
        self.position = token.end;
        while let Some(end) = memchr::memchr(b'>', between.as_bytes()) {
            let written;
            (written, between) = between.split_at(end + 1);
            let name = written.strip_prefix("</").map(tag_name).filter(|name| !name.is_empty());
            if let Some(name) = name.filter(|_| self.raw.take().is_none() || self.awaits_end_tag) {
                self.has_ended |= matches!(name, any_of!("body" "html"));
                self.is_after_block = tags::kind(&name) == Kind::Block;
                self.send(Token::TagToken(tag(TagKind::EndTag, name)))?;
            }
        }
        Ok(())
    }

    fn pass_text(&mut self) -> Result<(), Error> {
        let bytes = std::mem::take(&mut self.text);
        let text = self.source(bytes);
        match self.raw {
            _ if text.is_empty() => {}
            Some(RawText::Nowhere) => {}
            Some(RawText::Script) => self.page.script_bytes += text.len(),
            Some(RawText::Data) => self.page.data_scripts.push(text.to_owned()),
            Some(RawText::Title) => {
                let title =
                    htmlize::unescape(text).split_whitespace().collect::<Vec<_>>().join(" ");
                self.page.title = Some(title).filter(|title| !title.is_empty());
            }
            None => {}
        }
        let is_idle = text.is_empty() || self.is_after_block && text.trim_ascii_start().is_empty();
        if is_idle || self.raw.is_some() && !self.awaits_end_tag {
            return Ok(());
        }
        self.is_after_block = false;
        self.send(Token::CharacterTokens(StrTendril::from_slice(&htmlize::unescape(text))))
    }

    fn finish(mut self) -> Result<(Tree<'a>, Page), Error> {
        let is_within_tag = !self.source(self.position..self.html.len()).ends_with('>')
            && self.position < self.html.len();
        self.advance(self.html.len()..self.html.len())?;
        // A comment lands in whichever element is still open.
        self.send(Token::CommentToken(StrTendril::new()))?;
        self.tree.nodes = self.builder.sink.finish();
        let nodes = &self.tree.nodes;
        let parent =
            |node: &&super::tree::Node| (node.parent != ROOT).then(|| &nodes[node.parent as usize]);
        let mut open = std::iter::successors(nodes.last(), parent).skip(1);
        let is_open = open.any(|node| !tags::may_stay_open(&node.name));
        self.page.cut_off = !self.has_ended && (is_within_tag || self.raw.is_some() || is_open);
        self.page.has_end = self.has_ended;
        Ok((self.tree, self.page))
    }
}

fn tag(kind: TagKind, name: LocalName) -> Tag {
    Tag { kind, name, self_closing: false, attrs: Vec::new(), had_duplicate_attributes: false }
}

/// The name that a tag begins with, after its `<` or `</`.
fn tag_name(tag: &str) -> LocalName {
    let end =
        tag.bytes().position(|byte| byte.is_ascii_whitespace() || matches!(byte, b'/' | b'>'));
    LocalName::from(&*lower_case(&tag[..end.unwrap_or(tag.len())]))
}

fn lower_case(name: &str) -> Cow<'_, str> {
    match name.bytes().any(|byte| byte.is_ascii_uppercase()) {
        true => name.to_ascii_lowercase().into(),
        false => name.into(),
    }
}
