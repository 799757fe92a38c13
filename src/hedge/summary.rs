//! What the alignment knows of a subtree without entering it. Items and symbols have the same.

use xxhash_rust::xxh3::xxh3_64;

use super::{
    Options, evidence,
    item::{Item, Kind},
    words::{self, Look},
};

/// Hashes of one node, leaving out its children. Zero stands for "none".
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) struct Head {
    pub name: u64,
    /// Of a text, or of an element's constant attributes.
    pub content: u64,
    /// A set of class names, hashed to bits.
    pub classes: u64,
    pub id: u32,
    pub first_word: u32,
    pub last_word: u32,
    pub look: Look,
}

fn hash(text: &str) -> u64 {
    if text.is_empty() { 0 } else { xxh3_64(text.as_bytes()) }
}

fn mix(hash: u64, next: u64) -> u64 {
    let product = u128::from(hash.rotate_left(23) ^ next ^ 1) * 0x9e37_79b9_7f4a_7c15;
    (product >> 64) as u64 ^ product as u64
}

impl Head {
    pub fn of_text(text: &str, options: Options) -> Self {
        let plain = Self { content: hash(text), ..Self::default() };
        if !options.is_extended() {
            return plain;
        }
        Self {
            first_word: hash(words::first_word(text)) as u32,
            last_word: hash(words::last_word(text)) as u32,
            look: words::look(text),
            ..plain
        }
    }

    pub fn of_element<'a>(
        name: &str,
        class: &str,
        id: &str,
        attributes: impl Iterator<Item = (&'a str, &'a str)>,
    ) -> Self {
        let bits = |hash: u64| 1 << (hash % 64) | 1 << (hash / 64 % 64);
        Self {
            name: hash(name),
            content: attributes.fold(0, |all, (name, value)| all ^ mix(hash(name), hash(value))),
            classes: class.split_ascii_whitespace().fold(0, |all, class| all | bits(hash(class))),
            id: hash(id) as u32,
            ..Self::default()
        }
    }

    pub fn of_kind(kind: &Kind, options: Options) -> Self {
        match kind {
            Kind::Element(element) => {
                let constants = element.attributes.iter().filter_map(|attribute| {
                    Some((attribute.name.as_str(), attribute.constant.as_deref()?))
                });
                Self::of_element(&element.name, &element.class, &element.id, constants)
            }
            Kind::Text(text) => Self::of_text(&text.seen, options),
            Kind::Run(_) => Self::default(),
        }
    }

    pub fn is_text(&self) -> bool {
        self.name == 0
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) struct Summary {
    /// The hash of a subtree in which nothing varies.
    pub ground: Option<u64>,
    /// The hash of its first text that does not vary.
    pub first_constant: Option<u64>,
    /// The nodes that every match has.
    pub size: usize,
    /// How many of those are landmarks.
    pub landmarks: usize,
    /// No pairing scores more.
    pub best: i64,
    /// It is a text, or elements around one text and nothing else.
    pub is_one_text: bool,
    /// The set of its names and classes, hashed to bits.
    pub shapes: u64,
    /// The set of its texts and their first words, hashed to bits.
    pub words: u64,
}

/// Stands for the best score of a repeat, which has no bound.
const UNBOUNDED: i64 = 1 << 50;

impl Summary {
    /// Of a node that has no children yet.
    pub fn of(head: &Head, options: Options) -> Self {
        let bit = |hash: u64| u64::from(hash != 0) << (hash % 64);
        let (shapes, words) = if head.is_text() {
            (0, bit(head.content) | bit(head.first_word.into()))
        } else {
            (bit(head.name) | bit(mix(head.name, head.classes)), 0)
        };
        Self {
            ground: Some(mix(mix(head.name, head.content), head.classes ^ u64::from(head.id))),
            first_constant: head.is_text().then_some(head.content),
            size: 1,
            landmarks: 0,
            best: evidence::best(head, options),
            is_one_text: head.is_text(),
            shapes,
            words,
        }
    }

    pub fn add_child(&mut self, child: &Self, is_only_child: bool) {
        self.ground = self.ground.zip(child.ground).map(|(own, child)| mix(own, child));
        self.first_constant = self.first_constant.or(child.first_constant);
        self.size += child.size;
        self.landmarks += child.landmarks;
        self.best = (self.best + child.best).min(UNBOUNDED);
        self.is_one_text = is_only_child && child.is_one_text;
        self.shapes |= child.shapes;
        self.words |= child.words;
    }

    pub fn is_identical(&self, other: &Self) -> bool {
        self.ground.is_some() && self.ground == other.ground
    }
}

impl Item {
    /// Renews the summary from the children's.
    pub fn summarise(&mut self, options: Options) {
        let mut summary = Summary::of(&self.head, options);
        let is_constant = match &self.kind {
            Kind::Element(element) => {
                !element.loose && element.attributes.iter().all(|one| one.constant.is_some())
            }
            Kind::Text(text) => {
                summary.landmarks = usize::from(text.is_landmark());
                text.is_constant()
            }
            Kind::Run(_) => {
                summary = Summary::default();
                false
            }
        };
        summary.ground = summary.ground.filter(|_| is_constant);
        summary.first_constant = summary.first_constant.filter(|_| is_constant);
        summary.size -= usize::from(self.is_loose());
        for child in &self.children {
            let mut part = child.summary;
            if !child.is_fixed() {
                part = Summary { ground: None, size: 0, landmarks: 0, ..part };
            }
            if child.repeat.is_some() {
                part = Summary { best: UNBOUNDED, is_one_text: false, ..part };
            }
            summary.add_child(&part, self.children.len() == 1);
        }
        self.summary = summary;
    }
}

/// What two sets of bits share, as a part of `whole`. Two empty sets are alike.
pub(super) fn overlap(one: u64, other: u64, whole: i64) -> i64 {
    if one == other {
        return whole;
    }
    whole * i64::from((one & other).count_ones()) / i64::from((one | other).count_ones())
}
