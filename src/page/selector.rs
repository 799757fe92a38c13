//! CSS selectors on a hedge, through Servo's engine.

use std::fmt;

use cssparser::{ParserInput, ToCss};
use html5ever::LocalName;
use precomputed_hash::PrecomputedHash;
use selectors::{
    Element, OpaqueElement, SelectorImpl, SelectorList,
    attr::{AttrSelectorOperation, CaseSensitivity, NamespaceConstraint},
    bloom::BloomFilter,
    context::{
        MatchingContext, MatchingForInvalidation, MatchingMode, NeedsSelectorFlags, QuirksMode,
        SelectorCaches,
    },
    matching::{ElementSelectorFlags, matches_selector_list},
    parser::{NonTSPseudoClass, ParseRelative, Parser, PseudoElement, SelectorParseErrorKind},
};
use serde::Deserialize;

use crate::hedge::{Hedge, Node, NodeId};

/// The engine recurses on a selector's parts.
const LONGEST: usize = 1000;

#[derive(Clone, Debug, Deserialize)]
#[serde(try_from = "String")]
pub struct Selector(SelectorList<Css>);

impl TryFrom<String> for Selector {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        if text.len() > LONGEST || text.matches('(').count() > 32 {
            return Err(format!("a selector has at most {LONGEST} bytes and 32 parentheses"));
        }
        let mut input = ParserInput::new(&text);
        let list =
            SelectorList::parse(&Css, &mut cssparser::Parser::new(&mut input), ParseRelative::No);
        list.map(Self).map_err(|error| {
            format!(
                "{text:?} is not a CSS selector, from character {}; write one such as \
                 \"ul.events > li\"",
                error.location.column
            )
        })
    }
}

impl Selector {
    /// The elements that match, in document order.
    pub fn find<'a>(&self, hedge: &'a Hedge) -> Vec<Node<'a>> {
        let mut previous = vec![None; hedge.len()];
        for siblings in hedge.nodes().map(Node::children).chain([hedge.roots()]) {
            let mut last = None;
            for element in siblings.filter(|node| !node.is_text()) {
                previous[element.id()] = last.replace(element.id());
            }
        }
        let mut caches = SelectorCaches::default();
        let mut context = MatchingContext::new(
            MatchingMode::Normal,
            None,
            &mut caches,
            QuirksMode::NoQuirks,
            NeedsSelectorFlags::No,
            MatchingForInvalidation::No,
        );
        let matches = |&node: &Node<'a>| {
            matches_selector_list(&self.0, &Subject { node, previous: &previous }, &mut context)
        };
        hedge.nodes().filter(|node| !node.is_text()).filter(matches).collect()
    }
}

#[derive(Clone, Debug)]
struct Css;

impl SelectorImpl for Css {
    type ExtraMatchingData<'a> = ();
    type AttrValue = CssName;
    type Identifier = CssName;
    type LocalName = CssName;
    type NamespaceUrl = CssName;
    type NamespacePrefix = CssName;
    type BorrowedNamespaceUrl = CssName;
    type BorrowedLocalName = CssName;
    type NonTSPseudoClass = Never;
    type PseudoElement = Never;
}

impl<'i> Parser<'i> for Css {
    type Impl = Self;
    type Error = SelectorParseErrorKind<'i>;

    fn parse_is_and_where(&self) -> bool {
        true
    }

    fn parse_has(&self) -> bool {
        true
    }

    fn parse_nth_child_of(&self) -> bool {
        true
    }

    fn allow_forgiving_selectors(&self) -> bool {
        false
    }
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
struct CssName(LocalName);

impl From<&str> for CssName {
    fn from(text: &str) -> Self {
        Self(text.into())
    }
}

impl AsRef<str> for CssName {
    fn as_ref(&self) -> &str {
        &self.0
    }
}

impl ToCss for CssName {
    fn to_css<W: fmt::Write>(&self, out: &mut W) -> fmt::Result {
        cssparser::serialize_identifier(&self.0, out)
    }
}

impl PrecomputedHash for CssName {
    fn precomputed_hash(&self) -> u32 {
        self.0.precomputed_hash()
    }
}

/// A saved page has no states, such as `:hover`, and no pseudo-elements.
#[derive(Clone, Debug, PartialEq, Eq)]
enum Never {}

impl ToCss for Never {
    fn to_css<W: fmt::Write>(&self, _: &mut W) -> fmt::Result {
        match *self {}
    }
}

impl PseudoElement for Never {
    type Impl = Css;
}

impl NonTSPseudoClass for Never {
    type Impl = Css;

    fn is_active_or_hover(&self) -> bool {
        match *self {}
    }

    fn is_user_action_state(&self) -> bool {
        match *self {}
    }
}

#[derive(Clone, Copy, Debug)]
struct Subject<'a> {
    node: Node<'a>,
    /// Each element's previous sibling element.
    previous: &'a [Option<NodeId>],
}

impl<'a> Subject<'a> {
    fn first_of(self, nodes: impl IntoIterator<Item = Node<'a>>) -> Option<Self> {
        nodes.into_iter().find(|node| !node.is_text()).map(|node| Self { node, ..self })
    }
}

impl Element for Subject<'_> {
    type Impl = Css;

    fn opaque(&self) -> OpaqueElement {
        OpaqueElement::new(&self.previous[self.node.id()])
    }

    fn parent_element(&self) -> Option<Self> {
        self.first_of(self.node.parent())
    }

    fn prev_sibling_element(&self) -> Option<Self> {
        self.first_of(self.previous[self.node.id()].map(|id| self.node.hedge().node(id)))
    }

    fn next_sibling_element(&self) -> Option<Self> {
        self.first_of(self.node.later_siblings())
    }

    fn first_element_child(&self) -> Option<Self> {
        self.first_of(self.node.children())
    }

    fn has_local_name(&self, name: &CssName) -> bool {
        self.node.name() == name.as_ref()
    }

    fn is_same_type(&self, other: &Self) -> bool {
        self.node.name() == other.node.name()
    }

    fn attr_matches(
        &self,
        _: &NamespaceConstraint<&CssName>,
        name: &CssName,
        operation: &AttrSelectorOperation<&CssName>,
    ) -> bool {
        self.node.attribute(name.as_ref()).is_some_and(|value| operation.eval_str(value))
    }

    fn has_id(&self, id: &CssName, _: CaseSensitivity) -> bool {
        self.node.attribute("id") == Some(id.as_ref())
    }

    fn has_class(&self, class: &CssName, _: CaseSensitivity) -> bool {
        let classes = self.node.attribute("class").unwrap_or_default();
        classes.split_ascii_whitespace().any(|own| own == class.as_ref())
    }

    fn is_empty(&self) -> bool {
        self.node.children().next().is_none()
    }

    fn is_root(&self) -> bool {
        self.node.parent().is_none()
    }

    fn is_html_element_in_html_document(&self) -> bool {
        true
    }

    fn has_namespace(&self, _: &CssName) -> bool {
        true
    }

    fn match_non_ts_pseudo_class(&self, never: &Never, _: &mut MatchingContext<Css>) -> bool {
        match *never {}
    }

    fn match_pseudo_element(&self, never: &Never, _: &mut MatchingContext<Css>) -> bool {
        match *never {}
    }

    fn apply_selector_flags(&self, _: ElementSelectorFlags) {}

    fn containing_shadow_host(&self) -> Option<Self> {
        None
    }

    fn imported_part(&self, _: &CssName) -> Option<CssName> {
        None
    }

    fn parent_node_is_shadow_root(&self) -> bool {
        false
    }

    fn is_pseudo_element(&self) -> bool {
        false
    }

    fn is_link(&self) -> bool {
        false
    }

    fn is_html_slot_element(&self) -> bool {
        false
    }

    fn has_custom_state(&self, _: &CssName) -> bool {
        false
    }

    fn is_part(&self, _: &CssName) -> bool {
        false
    }

    fn add_element_unique_hashes(&self, _: &mut BloomFilter) -> bool {
        false
    }
}
