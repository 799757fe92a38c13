//! Folds width and case for comparing, and maps offsets in the result back to the page's own text.

use std::ops::Range as Span;

use unicode_normalization::{UnicodeNormalization, char::is_combining_mark};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Folding {
    pub width: bool,
    pub case: bool,
}

impl Folding {
    pub const ALL: Self = Self { width: true, case: true };
    pub const WIDTH: Self = Self { width: true, case: false };

    pub fn fold(self, text: &str) -> String {
        self.rewrite(text).text
    }

    pub fn rewrite(self, text: &str) -> Rewritten {
        let mut rewritten = Rewritten::default();
        let mut rest = text;
        while let Some(first) = rest.chars().next() {
            // Half-width kana carry their voicing as a character of its own.
            let is_mark = |c: char| is_combining_mark(c) || matches!(c, 'ﾞ' | 'ﾟ');
            let marks = &rest[first.len_utf8()..];
            let after = marks.trim_start_matches(|c: char| !c.is_ascii() && is_mark(c));
            let letter = &rest[..rest.len() - after.len()];
            let start = rewritten.text.len();
            self.push(letter, &mut rewritten.text);
            let new = &rewritten.text[start..];
            if letter.len() > 1 && new != letter {
                let old = text.len() - rest.len()..text.len() - after.len();
                rewritten.changes.push(Replacement { old, new: start..rewritten.text.len() });
            }
            rest = after;
        }
        rewritten
    }

    fn push(self, letter: &str, folded: &mut String) {
        let is_plain = letter.is_ascii();
        let mut push = |c: char| match self.case {
            true => folded.extend(c.to_lowercase()),
            false => folded.push(c),
        };
        match self.width && !is_plain {
            // Encodings disagree on which character is the wave dash.
            true => letter.nfkc().for_each(|c| push(if c == '〜' { '~' } else { c })),
            false => letter.chars().for_each(push),
        }
    }
}

/// A text with parts replaced. An offset within a replaced part has no counterpart, so a span
/// grows to take in the whole part.
#[derive(Default)]
pub(super) struct Rewritten {
    pub text: String,
    changes: Vec<Replacement>,
}

struct Replacement {
    old: Span<usize>,
    new: Span<usize>,
}

impl Rewritten {
    pub fn new(text: &str, replacements: Vec<(Span<usize>, String)>) -> Self {
        let (mut rewritten, mut copied) = (Self::default(), 0);
        for (old, replacement) in replacements {
            rewritten.text += text.get(copied..old.start).unwrap_or_default();
            let start = rewritten.text.len();
            rewritten.text += &replacement;
            copied = old.end;
            rewritten.changes.push(Replacement { old, new: start..rewritten.text.len() });
        }
        rewritten.text += text.get(copied..).unwrap_or_default();
        rewritten
    }

    pub fn old_span(&self, new: Span<usize>) -> Span<usize> {
        self.carry(new, |change| (&change.new, &change.old))
    }

    pub fn new_span(&self, old: Span<usize>) -> Span<usize> {
        self.carry(old, |change| (&change.old, &change.new))
    }

    fn carry(
        &self,
        span: Span<usize>,
        sides: fn(&Replacement) -> (&Span<usize>, &Span<usize>),
    ) -> Span<usize> {
        let carry = |offset: usize, is_end: bool| {
            let begun = self.changes.partition_point(|change| sides(change).0.start < offset);
            match self.changes[..begun].last().map(sides) {
                None => offset,
                Some((from, to)) if offset >= from.end => to.end + (offset - from.end),
                Some((_, to)) if is_end => to.end,
                Some((_, to)) => to.start,
            }
        };
        carry(span.start, false)..carry(span.end, true)
    }
}
