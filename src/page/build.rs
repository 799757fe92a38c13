//! Passes tokens to html5ever's tree builder, leaving out those that no reader needs.

use html5ever::{
    LocalName, local_name,
    tendril::StrTendril,
    tokenizer::{Doctype, Tag, TagKind, Token, TokenSink, TokenSinkResult},
    tree_builder::{TreeBuilder, TreeBuilderOpts, TreeSink},
};
use rustc_hash::FxHashMap;

use super::{
    Error, Options, Page,
    head::RawText,
    tags::{self, TagRole, any_of},
    tokens::{self, Receiver, StartTag},
    tree::{Attributes, BrowserTree, Id, ROOT, Sink, TreeNode},
};

/// Positions in a page and in its hedge are 32 bits wide.
const MOST_BYTES: usize = 1 << 30;
/// Real pages have at least about this many bytes for each node.
const BYTES_PER_NODE: usize = 48;

/// The page's tree, and everything of the page but its hedge.
pub(super) fn build<'a>(
    html: &'a str,
    options: &'a Options,
) -> Result<(BrowserTree<'a>, Page), Error> {
    if html.len() > MOST_BYTES {
        return Err(Error::TooLarge);
    }
    let settings =
        TreeBuilderOpts { scripting_enabled: !options.keeps("noscript"), ..Default::default() };
    let mut filter = TokenFilter {
        options,
        builder: TreeBuilder::new(Sink::with_capacity(html.len() / BYTES_PER_NODE), settings),
        tree: BrowserTree { nodes: Vec::new(), attributes: Vec::new(), unclosed_divs: 0 },
        page: Page::default(),
        content: RawText::Other,
        formatting: FxHashMap::default(),
        left_out: None,
        noscript: Noscript::Outside,
        is_after_block: true,
        awaits_end_tag: false,
    };
    let is_unfinished = tokens::scan(html, &mut filter)?;
    // To learn which elements are still open, add a comment and see where it lands.
    filter.send(Token::CommentToken(StrTendril::new()))?;
    let TokenFilter { builder, mut tree, mut page, .. } = filter;
    tree.nodes = builder.sink.finish();
    let parent =
        |node: &&TreeNode| (node.parent != ROOT).then(|| &tree.nodes[node.parent as usize]);
    let is_open = std::iter::successors(tree.nodes.last(), parent)
        .skip(1)
        .any(|node| !tags::may_stay_open(&node.name));
    page.cut_off = !page.has_end && (is_unfinished || is_open);

    Ok((tree, page))
}

struct TokenFilter<'a> {
    options: &'a Options,
    builder: TreeBuilder<Id, Sink>,
    tree: BrowserTree<'a>,
    page: Page,
    content: RawText,
    /// Formatting tags that are written alike share their attributes, so that they compare equal.
    formatting: FxHashMap<&'a str, Attributes>,
    /// The element with raw text whose start tag was not passed on.
    left_out: Option<LocalName>,
    noscript: Noscript,
    /// White space here would show nothing.
    is_after_block: bool,
    awaits_end_tag: bool,
}

/// lol_html gives the content of `<noscript>` as raw text. Where it is kept, it is scanned again.
#[derive(PartialEq)]
enum Noscript {
    Outside,
    Opened,
    Within,
}

impl<'a> Receiver<'a> for TokenFilter<'a> {
    fn doctype(&mut self, doctype: Doctype) -> Result<(), Error> {
        self.send(Token::DoctypeToken(doctype))
    }

    fn start_tag(&mut self, start: StartTag<'a, '_>) -> Result<(), Error> {
        // lol_html takes the title of an SVG image for HTML.
        let is_html = start.is_html
            && !(start.name == local_name!("title")
                && self.builder.adjusted_current_node_present_but_not_in_html_namespace());
        self.content = if is_html { self.page.note_tag(&start) } else { RawText::Other };
        if is_html && !self.is_wanted(&start) {
            self.left_out = start.is_raw.then_some(start.name);
            return Ok(());
        }
        if start.name == local_name!("noscript")
            && self.options.keeps("noscript")
            && self.noscript == Noscript::Outside
        {
            self.noscript = Noscript::Opened;
        }
        self.tree.unclosed_divs += isize::from(start.name == local_name!("div"));
        let mut tag = Tag {
            self_closing: start.is_self_closing,
            ..tag(TagKind::StartTag, start.name.clone())
        };
        if tags::is_formatting(&start.name) {
            // A link closes the one before it, so links are never compared.
            let is_compared = start.name != local_name!("a");
            let known = is_compared.then(|| self.formatting.get(start.written).cloned()).flatten();
            let attributes = known.unwrap_or_else(|| self.attributes(&start));
            if !attributes.is_empty() {
                tag.attrs.push(Sink::stand_in(&attributes));
                self.formatting.extend(is_compared.then_some((start.written, attributes)));
            }
        } else {
            // `Shown` ignores hidden inputs, so their changing tokens must not reach the hedge.
            let is_hidden = start.name == local_name!("input")
                && start.attribute("type").is_some_and(|kind| kind.eq_ignore_ascii_case("hidden"));
            let attributes = if is_html && !is_hidden { self.attributes(&start) } else { 0..0 };
            self.builder.sink.arriving.set(Some((start.name, attributes)));
        }
        self.is_after_block = tags::role(&tag.name) == TagRole::Block;
        self.send(Token::TagToken(tag))
    }

    fn end_tag(&mut self, name: LocalName) -> Result<(), Error> {
        if self.left_out.take().is_some_and(|left_out| left_out == name) {
            return Ok(());
        }
        self.tree.unclosed_divs -= isize::from(name == local_name!("div"));
        self.page.has_end |= matches!(name, any_of!("body" "html"));
        self.is_after_block = tags::role(&name) == TagRole::Block;
        self.send(Token::TagToken(tag(TagKind::EndTag, name)))
    }

    fn text(&mut self, text: &'a str) -> Result<(), Error> {
        if self.is_after_block && text.trim_ascii_start().is_empty() {
            return Ok(());
        }
        self.is_after_block = false;
        self.send(Token::CharacterTokens(StrTendril::from_slice(&htmlize::unescape(text))))
    }

    fn raw_text(&mut self, text: &'a str) -> Result<(), Error> {
        self.page.note_content(self.content, text);
        if self.noscript == Noscript::Opened {
            self.noscript = Noscript::Within;
            tokens::scan(text, self)?;
            self.noscript = Noscript::Outside;
        } else if self.awaits_end_tag && !matches!(self.content, RawText::Script) {
            self.text(text)?;
        }
        Ok(())
    }
}

impl<'a> TokenFilter<'a> {
    fn is_wanted(&self, start: &StartTag<'_, '_>) -> bool {
        let shows = match start.name {
            any_of!("base" "meta" "link") => start.attribute("itemprop").is_some(),
            _ => !start.is_raw || start.name == local_name!("xmp"),
        };
        // Selectors count every sibling.
        shows
            || self.options.every_element
            || self.options.prunes()
            || self.options.keeps(&start.name)
    }

    fn attributes(&mut self, start: &StartTag<'a, '_>) -> Attributes {
        let first = self.tree.attributes.len() as u32;
        let are_all_wanted = self.options.every_attribute || self.options.prunes();
        let wanted = start
            .attributes()
            .filter(|(name, value)| are_all_wanted || tags::is_meaningful(name, value));
        self.tree.attributes.extend(wanted);
        // An editor's styled span may end within a word, so it must not look like a bare one.
        if start.name == local_name!("span") && self.tree.attributes.len() as u32 == first {
            self.tree.attributes.extend(start.attributes().take(1));
        }
        first..self.tree.attributes.len() as u32
    }

    fn send(&mut self, token: Token) -> Result<(), Error> {
        // Within raw text html5ever takes nothing but text and an end tag, of any name.
        if !matches!(token, Token::CharacterTokens(_)) && std::mem::take(&mut self.awaits_end_tag) {
            let end = Token::TagToken(tag(TagKind::EndTag, local_name!("xmp")));
            let _ = self.builder.process_token(end, 1);
            if matches!(token, Token::TagToken(Tag { kind: TagKind::EndTag, .. })) {
                return Ok(());
            }
        }
        let answer = self.builder.process_token(token, 1);
        self.awaits_end_tag |= matches!(answer, TokenSinkResult::RawData(_));
        self.builder.sink.check_limits()
    }
}

fn tag(kind: TagKind, name: LocalName) -> Tag {
    Tag { kind, name, self_closing: false, attrs: Vec::new(), had_duplicate_attributes: false }
}
