//! The tree that html5ever builds, in one arena. Attributes stay slices of the source and never
//! pass through html5ever, which would intern and copy each of them.

use std::{
    borrow::Cow,
    cell::{Cell, Ref, RefCell},
    ops::Range,
};

use html5ever::{
    Attribute, LocalName, Namespace, QualName, local_name, ns,
    tendril::StrTendril,
    tree_builder::{ElemName, ElementFlags, NodeOrText, QuirksMode, TreeSink},
};

use super::{DEEPEST, Error, MOST_NODES};

/// A node's place in the arena.
pub(super) type Id = u32;
/// The document, which is no node's child or sibling, so in those links it means "none".
pub(super) const ROOT: Id = 0;
/// Places in [`BrowserTree::attributes`].
pub(super) type Attributes = Range<u32>;

pub(super) struct BrowserTree<'a> {
    pub nodes: Vec<TreeNode>,
    /// Names and values, with their entities still encoded.
    pub attributes: Vec<(Cow<'a, str>, &'a str)>,
    /// How many more `<div>` than `</div>` tags the page has.
    pub unclosed_divs: isize,
}

impl<'a> BrowserTree<'a> {
    pub fn attributes(&self, places: &Attributes) -> &[(Cow<'a, str>, &'a str)] {
        &self.attributes[places.start as usize..places.end as usize]
    }

    pub fn node(&self, id: Id) -> &TreeNode {
        &self.nodes[id as usize]
    }

    pub fn class(&self, id: Id) -> Option<&'a str> {
        let attributes = self.attributes(&self.node(id).attributes);
        attributes.iter().find(|(name, _)| name == "class").map(|(_, class)| *class)
    }

    pub fn children(&self, parent: Id) -> impl Iterator<Item = Id> {
        self.siblings_from(self.node(parent).first_child)
    }

    /// A node and the siblings after it.
    pub fn siblings_from(&self, first: Id) -> impl Iterator<Item = Id> {
        let some = |id: Id| (id != ROOT).then_some(id);
        std::iter::successors(some(first), move |&id| some(self.node(id).next))
    }
}

#[derive(Debug, Default)]
pub(super) struct TreeNode {
    /// Empty for a text.
    pub name: LocalName,
    namespace: Namespace,
    pub attributes: Attributes,
    pub text: StrTendril,
    pub parent: Id,
    pub first_child: Id,
    pub next: Id,
    last_child: Id,
    previous: Id,
    depth: u32,
}

pub(super) struct Sink {
    pub nodes: RefCell<Vec<TreeNode>>,
    /// The start tag being read, whose element takes these attributes.
    pub arriving: Cell<Option<(LocalName, Attributes)>>,
    too_deep: Cell<bool>,
}

impl Sink {
    pub fn with_capacity(nodes: usize) -> Self {
        let mut nodes = Vec::with_capacity(nodes.min(MOST_NODES));
        nodes.push(TreeNode::default());
        Self { nodes: RefCell::new(nodes), arriving: Cell::new(None), too_deep: Cell::new(false) }
    }

    /// html5ever copies formatting elements such as `<b>`, and compares their attributes. So each is
    /// given one made-up attribute, whose value encodes where its real ones are, seven bits a byte.
    pub fn stand_in(places: &Attributes) -> Attribute {
        let bits = u64::from(places.start) << 24 | u64::from(places.end - places.start) & 0xff_ffff;
        let digits: [u8; 8] = std::array::from_fn(|digit| (bits >> (49 - 7 * digit)) as u8 & 0x7f);
        let value = str::from_utf8(&digits).unwrap_or_default().into();
        Attribute { name: QualName::new(None, ns!(), local_name!("id")), value }
    }

    fn stood_for(stand_in: &Attribute) -> Attributes {
        let bits = stand_in.value.bytes().fold(0, |bits, digit| bits << 7 | u64::from(digit));
        let start = (bits >> 24) as u32;
        start..start + (bits & 0xff_ffff) as u32
    }

    pub fn check_limits(&self) -> Result<(), Error> {
        if self.too_deep.get() {
            Err(Error::TooDeep)
        } else if self.nodes.borrow().len() > MOST_NODES {
            Err(Error::TooLarge)
        } else {
            Ok(())
        }
    }

    fn add(&self, node: TreeNode) -> Id {
        let mut nodes = self.nodes.borrow_mut();
        nodes.push(node);
        nodes.len() as Id - 1
    }

    /// Puts a node before `next`, or last if there is none.
    fn insert(&self, parent: Id, next: Id, child: NodeOrText<Id>) {
        let id = match child {
            NodeOrText::AppendNode(id) => id,
            NodeOrText::AppendText(text) => self.add(TreeNode { text, ..TreeNode::default() }),
        };
        let nodes = &mut *self.nodes.borrow_mut();
        let previous = std::mem::replace(link_before(nodes, parent, next), id);
        *link_after(nodes, parent, previous) = id;
        let depth = nodes[parent as usize].depth + 1;
        let node = &mut nodes[id as usize];
        (node.parent, node.previous, node.next, node.depth) = (parent, previous, next, depth);
        if depth > DEEPEST {
            self.too_deep.set(true);
        }
    }
}

fn link_before(nodes: &mut [TreeNode], parent: Id, next: Id) -> &mut Id {
    match next {
        ROOT => &mut nodes[parent as usize].last_child,
        _ => &mut nodes[next as usize].previous,
    }
}

fn link_after(nodes: &mut [TreeNode], parent: Id, previous: Id) -> &mut Id {
    match previous {
        ROOT => &mut nodes[parent as usize].first_child,
        _ => &mut nodes[previous as usize].next,
    }
}

#[derive(Debug)]
pub(super) struct NameOf<'a>(Ref<'a, TreeNode>);

impl ElemName for NameOf<'_> {
    fn ns(&self) -> &Namespace {
        &self.0.namespace
    }

    fn local_name(&self) -> &LocalName {
        &self.0.name
    }
}

impl TreeSink for Sink {
    type Handle = Id;
    type Output = Vec<TreeNode>;
    type ElemName<'a> = NameOf<'a>;

    fn finish(self) -> Vec<TreeNode> {
        self.nodes.into_inner()
    }

    fn get_document(&self) -> Id {
        ROOT
    }

    fn elem_name(&self, id: &Id) -> NameOf<'_> {
        NameOf(Ref::map(self.nodes.borrow(), |nodes| &nodes[*id as usize]))
    }

    fn create_element(&self, name: QualName, stand_in: Vec<Attribute>, _: ElementFlags) -> Id {
        let mut arriving = self.arriving.take();
        let own = arriving.take_if(|(arriving, _)| *arriving == name.local).map(|(_, own)| own);
        self.arriving.set(arriving);
        let attributes = stand_in.first().map(Self::stood_for).or(own).unwrap_or_default();
        self.add(TreeNode {
            name: name.local,
            namespace: name.ns,
            attributes,
            ..TreeNode::default()
        })
    }

    fn create_comment(&self, _: StrTendril) -> Id {
        self.add(TreeNode::default())
    }

    fn create_pi(&self, _: StrTendril, _: StrTendril) -> Id {
        self.add(TreeNode::default())
    }

    fn append(&self, parent: &Id, child: NodeOrText<Id>) {
        self.insert(*parent, ROOT, child);
    }

    fn append_before_sibling(&self, sibling: &Id, child: NodeOrText<Id>) {
        if let NodeOrText::AppendNode(id) = &child {
            self.remove_from_parent(id);
        }
        let parent = self.nodes.borrow()[*sibling as usize].parent;
        self.insert(parent, *sibling, child);
    }

    fn append_based_on_parent_node(&self, table: &Id, otherwise: &Id, child: NodeOrText<Id>) {
        let is_attached = self.nodes.borrow()[*table as usize].parent != ROOT;
        match is_attached {
            true => self.append_before_sibling(table, child),
            false => self.append(otherwise, child),
        }
    }

    fn remove_from_parent(&self, id: &Id) {
        let nodes = &mut *self.nodes.borrow_mut();
        let node = &mut nodes[*id as usize];
        let [parent, previous, next] =
            [&mut node.parent, &mut node.previous, &mut node.next].map(std::mem::take);
        if parent != ROOT {
            *link_after(nodes, parent, previous) = next;
            *link_before(nodes, parent, next) = previous;
        }
    }

    fn reparent_children(&self, from: &Id, to: &Id) {
        let first_child = || Some(self.nodes.borrow()[*from as usize].first_child);
        while let Some(child) = first_child().filter(|child| *child != ROOT) {
            self.remove_from_parent(&child);
            self.append(to, NodeOrText::AppendNode(child));
        }
    }

    fn get_template_contents(&self, template: &Id) -> Id {
        *template
    }

    fn same_node(&self, a: &Id, b: &Id) -> bool {
        a == b
    }

    fn parse_error(&self, _: Cow<'static, str>) {}
    fn append_doctype_to_document(&self, _: StrTendril, _: StrTendril, _: StrTendril) {}
    fn set_quirks_mode(&self, _: QuirksMode) {}
    fn add_attrs_if_missing(&self, _: &Id, _: Vec<Attribute>) {}
}
