//! A matching pattern, as the items that may come first, next and last (Glushkov's automaton).

use regex::Regex;

use super::search::Needle;

#[derive(Clone, Debug, Default)]
pub(super) struct MatchingPattern {
    pub steps: Vec<PatternStep>,
    pub whole: Subpattern,
}

#[derive(Clone, Debug)]
pub(super) struct PatternStep {
    pub item: PatternItem,
    /// The steps that may follow.
    pub next: Vec<usize>,
}

/// A stretch of a pattern, by the steps at its ends.
#[derive(Clone, Debug, Default)]
pub(super) struct Subpattern {
    pub first: Vec<usize>,
    pub last: Vec<usize>,
    pub is_optional: bool,
}

#[derive(Clone, Debug)]
pub(super) enum PatternItem {
    Tag(Tag),
    Text(Needle),
    /// The start of the page, or of the range that a term is in.
    Start,
    End,
}

#[derive(Clone, Debug, Default)]
pub(super) struct Tag {
    pub name: String,
    pub is_end: bool,
    pub ordinal: Option<usize>,
    pub conditions: Vec<Condition>,
    /// The attribute whose value is the term.
    pub taken: Option<String>,
}

#[derive(Clone, Debug)]
pub(super) struct Condition {
    pub attribute: String,
    pub value: AttributeValue,
    pub is_negated: bool,
}

/// What an attribute's folded value must be.
#[derive(Clone, Debug)]
pub(super) enum AttributeValue {
    Any,
    Exactly(String),
    Like(Regex),
}

impl AttributeValue {
    pub fn admits(&self, folded: &str) -> bool {
        match self {
            Self::Any => true,
            Self::Exactly(value) => value == folded,
            Self::Like(regex) => regex.is_match(folded),
        }
    }
}

impl PatternItem {
    pub fn tag(&self) -> Option<&Tag> {
        if let Self::Tag(tag) = self { Some(tag) } else { None }
    }

    pub fn ordinal(&self) -> Option<usize> {
        self.tag()?.ordinal
    }
}

impl Subpattern {
    pub fn or(mut self, other: Self) -> Self {
        self.first.extend(other.first);
        self.last.extend(other.last);
        Self { is_optional: self.is_optional || other.is_optional, ..self }
    }
}

impl MatchingPattern {
    pub fn add(&mut self, item: PatternItem) -> Subpattern {
        let step = self.steps.len();
        self.steps.push(PatternStep { item, next: Vec::new() });
        Subpattern { first: vec![step], last: vec![step], is_optional: false }
    }

    pub fn then(&mut self, mut before: Subpattern, mut after: Subpattern) -> Subpattern {
        self.link(&before, &after);
        if before.is_optional {
            before.first.extend(after.first);
        }
        if after.is_optional {
            after.last.extend(before.last);
        }
        let is_optional = before.is_optional && after.is_optional;
        Subpattern { first: before.first, last: after.last, is_optional }
    }

    pub fn link(&mut self, before: &Subpattern, after: &Subpattern) {
        for &step in &before.last {
            let next = &mut self.steps[step].next;
            next.extend(&after.first);
            next.sort_unstable();
            next.dedup();
        }
    }

    pub fn tags(&self) -> impl Iterator<Item = &Tag> {
        self.steps.iter().filter_map(|step| step.item.tag())
    }
}
