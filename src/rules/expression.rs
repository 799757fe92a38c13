//! Edits, arithmetic and checks on a term's text (Miyake et al., sections 3.3 and 4).
//!
//! An expression gives any number of values. A check gives its text back, or nothing.

use std::ops::{Range as Span, RangeInclusive};

use super::{
    brackets,
    dates::{MOST_VALUES, is_kanji},
    fold::Folding,
    noun,
    search::Needle,
};
use crate::when;

/// Nested replacements could otherwise double a text many times over.
const MOST_GROWTH: usize = 4096;

#[derive(Clone, Debug)]
pub(super) enum Expression {
    Variable,
    Constant(String),
    /// Operations from the left, on a first operand.
    Chain(Box<Self>, Vec<(Operator, Self)>),
    Call(Box<Self>, Function),
}

#[derive(Clone, Copy, Debug)]
pub(super) enum Operator {
    Add,
    Subtract,
    Multiply,
    Divide,
    Remainder,
    Join,
}

#[derive(Clone, Debug)]
pub(super) enum Function {
    Length(RangeInclusive<i64>),
    Between(RangeInclusive<i64>),
    Kind(Vec<fn(char) -> bool>),
    Contains(Needles),
    Lacks(Needles),
    Before(Needles),
    After(Needles),
    Split(Needles),
    Match(Needles),
    Replace(Needles, String),
    Inside,
    Outside,
    Noun,
    Number,
    Narrow,
    Upper,
    Lower,
    Respell,
}

/// Any of several needles.
#[derive(Clone, Debug)]
pub(super) struct Needles {
    pub needles: Vec<Needle>,
    pub folding: Folding,
}

pub(super) type CharacterKind = (&'static str, fn(char) -> bool);

pub(super) const KINDS: [CharacterKind; 6] = [
    ("DIGIT", |c| c.is_ascii_digit()),
    ("LETTER", |c| c.is_alphabetic() && c < '\u{2e80}'),
    ("HIRAGANA", |c| matches!(c, 'ぁ'..='ゟ' | 'ー')),
    ("KATAKANA", |c| matches!(c, '゠'..='ヿ')),
    ("KANJI", is_kanji),
    ("SYMBOL", |c| !c.is_alphanumeric()),
];

impl Expression {
    pub fn is_plain(&self) -> bool {
        match self {
            Self::Variable => true,
            Self::Call(text, function) => function.is_check() && text.is_plain(),
            _ => false,
        }
    }

    /// The values for a variable's text, trimmed, without the empty ones.
    pub fn values(&self, variable: &str) -> Vec<String> {
        let values = self.evaluate(variable).into_iter().map(|value| value.trim().to_owned());
        values.filter(|value| !value.is_empty()).collect()
    }

    fn evaluate(&self, variable: &str) -> Vec<String> {
        let mut values = match self {
            Self::Variable => vec![variable.to_owned()],
            Self::Constant(text) => vec![text.clone()],
            Self::Call(text, function) => {
                text.values(variable).iter().flat_map(|text| function.apply(text)).collect()
            }
            Self::Chain(first, rest) => {
                rest.iter().fold(first.evaluate(variable), |left, (operator, right)| {
                    let right = right.evaluate(variable);
                    let pairs =
                        left.iter().flat_map(|left| right.iter().map(move |right| (left, right)));
                    pairs
                        .take(MOST_VALUES)
                        .filter_map(|(left, right)| operator.apply(left, right))
                        .collect()
                })
            }
        };
        values.retain(|value| value.len() <= 4 * variable.len() + MOST_GROWTH);
        values.truncate(MOST_VALUES);
        values
    }
}

impl Operator {
    fn apply(self, left: &str, right: &str) -> Option<String> {
        let operation = match self {
            Self::Join => return Some(format!("{left}{right}")),
            Self::Add => i64::checked_add,
            Self::Subtract => i64::checked_sub,
            Self::Multiply => i64::checked_mul,
            Self::Divide => i64::checked_div,
            Self::Remainder => i64::checked_rem,
        };
        operation(number(left)?, number(right)?).map(|result| result.to_string())
    }
}

impl Function {
    fn is_check(&self) -> bool {
        matches!(
            self,
            Self::Length(_) | Self::Between(_) | Self::Kind(_) | Self::Contains(_) | Self::Lacks(_)
        )
    }

    fn apply(&self, text: &str) -> Vec<String> {
        let only_if = |passes: bool| Vec::from_iter(passes.then(|| text.to_owned()));
        let part = |span: Span<usize>| text.get(span).unwrap_or_default().to_owned();
        let between = |cuts: Vec<Span<usize>>| {
            let starts = [0].into_iter().chain(cuts.iter().map(|cut| cut.end));
            let ends = cuts.iter().map(|cut| cut.start).chain([text.len()]);
            starts.zip(ends).map(|(start, end)| part(start..end)).collect::<Vec<_>>()
        };
        match self {
            Self::Length(range) => only_if(range.contains(&(text.chars().count() as i64))),
            Self::Between(range) => {
                only_if(number(text).is_some_and(|number| range.contains(&number)))
            }
            Self::Kind(kinds) => only_if(
                Folding::WIDTH.fold(text).chars().all(|c| c == ' ' || kinds.iter().any(|is| is(c))),
            ),
            Self::Contains(search) => only_if(!search.find_in(text).is_empty()),
            Self::Lacks(search) => only_if(search.find_in(text).is_empty()),
            Self::Before(search) => {
                vec![part(0..search.separators(text).first().map_or(text.len(), |cut| cut.start))]
            }
            Self::After(search) => {
                Vec::from_iter(search.separators(text).first().map(|cut| part(cut.end..text.len())))
            }
            Self::Split(search) => between(search.separators(text)),
            Self::Match(search) => Vec::from_iter(search.first_group(text).map(part)),
            Self::Replace(search, with) => vec![between(search.find_in(text)).join(with)],
            Self::Inside => Vec::from_iter(
                brackets::outermost(text).into_iter().next().map(|(_, inside)| part(inside)),
            ),
            Self::Outside => {
                let rest = between(
                    brackets::outermost(text).into_iter().map(|(whole, _)| whole).collect(),
                );
                vec![rest.concat().split_whitespace().collect::<Vec<_>>().join(" ")]
            }
            Self::Noun => Vec::from_iter(noun::phrase(text).map(part)),
            Self::Number => Vec::from_iter(number(text).map(|number| number.to_string())),
            Self::Narrow => vec![Folding::WIDTH.fold(text)],
            Self::Upper => vec![text.to_uppercase()],
            Self::Lower => vec![text.to_lowercase()],
            Self::Respell => vec![when::normalise(text)],
        }
    }
}

impl Needles {
    /// The spans of the text itself, from the left, without overlaps.
    fn find_in(&self, text: &str) -> Vec<Span<usize>> {
        let folded = self.folding.rewrite(text);
        let spans = self.needles.iter().flat_map(|needle| needle.find_in(&folded.text));
        let mut spans: Vec<_> = spans.map(|span| folded.old_span(span)).collect();
        spans.sort_by_key(|span| (span.start, std::cmp::Reverse(span.end)));
        spans.dedup_by(|span, earlier| span.start < earlier.end);
        spans
    }

    /// A separator within brackets separates nothing.
    fn separators(&self, text: &str) -> Vec<Span<usize>> {
        let bracketed = brackets::outermost(text);
        let mut spans = self.find_in(text);
        spans.retain(|span| {
            let next =
                bracketed.get(bracketed.partition_point(|(_, inside)| inside.end <= span.start));
            next.is_none_or(|(_, inside)| span.start < inside.start)
        });
        spans
    }

    pub fn first_group(&self, text: &str) -> Option<Span<usize>> {
        let folded = self.folding.rewrite(text);
        self.needles.iter().find_map(|needle| {
            let found = needle.find_in(&folded.text).into_iter().next()?;
            Some(folded.old_span(needle.group(&folded.text, found)))
        })
    }
}

/// The first whole number in a text, in digits of either width or as a date would spell it.
fn number(text: &str) -> Option<i64> {
    let in_digits = |text: &str| {
        let text = Folding::WIDTH.fold(text);
        let start = text.find(|c: char| c.is_ascii_digit())?;
        let mut groups =
            text[start..].split(|c: char| !c.is_ascii_digit() && c != ',').next()?.split(',');
        let first = groups.next()?;
        let digits: String =
            [first].into_iter().chain(groups.take_while(|group| group.len() == 3)).collect();
        digits
            .parse::<i64>()
            .ok()
            .map(|number| if &text[..start] == "-" { -number } else { number })
    };
    in_digits(text)
        .or_else(|| in_digits(&when::normalise(text)))
        .or_else(|| when::number_in_words(text.trim()))
        .or_else(|| {
            in_digits(&when::normalise(&format!("{text} 2000"))).filter(|month| *month <= 12)
        })
}
