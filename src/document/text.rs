//! Lines of text with their styles, whatever the format that they came from.

use std::{
    ops::{Bound, RangeBounds},
    rc::Rc,
};

use unicode_width::UnicodeWidthChar;

#[derive(Clone, Debug, Default, PartialEq)]
pub(super) struct TextLine {
    pub spans: Vec<StyledText>,
}

#[derive(Clone, Debug, PartialEq)]
pub(super) struct StyledText {
    pub text: String,
    pub style: Style,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub(super) struct Style {
    /// In points.
    pub size: f64,
    pub bold: bool,
    pub struck: bool,
    pub link: Option<Rc<str>>,
}

impl TextLine {
    pub fn plain(text: &str) -> Self {
        Self { spans: vec![StyledText { text: text.to_owned(), style: Style::default() }] }
    }

    pub fn push(&mut self, text: &str, style: &Style) {
        match self.spans.last_mut() {
            Some(last) if last.style == *style || text.trim().is_empty() => last.text += text,
            _ => self.spans.push(StyledText { text: text.to_owned(), style: style.clone() }),
        }
    }

    /// Joins on the rest of a sentence that was wrapped.
    pub fn continue_with(&mut self, next: Self) {
        let last = self.spans.last().and_then(|span| span.text.chars().next_back());
        let first = next.spans.first().and_then(|span| span.text.chars().next());
        if last.is_some_and(|c| c != '-' && !is_unspaced(c))
            && first.is_some_and(|c| !is_unspaced(c))
        {
            self.push(" ", &Style::default());
        }
        next.spans.iter().for_each(|span| self.push(&span.text, &span.style));
    }

    /// Some bytes of its text, in their styles.
    pub fn part(&self, bytes: impl RangeBounds<usize>) -> Self {
        let bound = |bound: Bound<&usize>, open| {
            if let Bound::Included(at) | Bound::Excluded(at) = bound { *at } else { open }
        };
        let (from, to) = (bound(bytes.start_bound(), 0), bound(bytes.end_bound(), usize::MAX));
        let (mut part, mut start) = (Self::default(), 0);
        for StyledText { text, style } in &self.spans {
            let own = from.saturating_sub(start)..to.saturating_sub(start).min(text.len());
            text.get(own).filter(|text| !text.is_empty()).inspect(|text| part.push(text, style));
            start += text.len();
        }
        part
    }

    /// As [`Self::part`], less the spaces and marks that set it off from a date or a time.
    pub fn words(&self, bytes: impl RangeBounds<usize>) -> Self {
        let is_mark = |c: char| c.is_whitespace() || "-–—:：,、@|~～…".contains(c);
        let part = self.part(bytes);
        let text = part.text();
        part.part(
            text.len() - text.trim_start_matches(is_mark).len()
                ..text.trim_end_matches(is_mark).len(),
        )
    }

    /// The new text takes the style of what stands before it.
    pub fn insert(&mut self, mut at: usize, text: &str) {
        for span in &mut self.spans {
            if at <= span.text.len() {
                return span.text.insert_str(at, text);
            }
            at -= span.text.len();
        }
    }

    pub fn text(&self) -> String {
        self.spans.iter().map(|span| span.text.as_str()).collect()
    }

    pub fn is_blank(&self) -> bool {
        self.spans.iter().all(|span| span.text.trim().is_empty())
    }

    pub fn size(&self) -> f64 {
        usual_size([self])
    }
}

/// The size of the median character.
pub(super) fn usual_size<'a>(lines: impl IntoIterator<Item = &'a TextLine>) -> f64 {
    let spans = lines.into_iter().flat_map(|line| &line.spans);
    median(spans.flat_map(|span| span.text.chars().map(|_| span.style.size)))
}

pub(super) fn median(values: impl IntoIterator<Item = f64>) -> f64 {
    let mut values: Vec<_> = values.into_iter().collect();
    values.sort_unstable_by(f64::total_cmp);
    values.get(values.len() / 2).copied().unwrap_or_default()
}

/// Japanese and Chinese put no spaces between words. Korean, which is as wide, does.
pub(super) fn is_unspaced(c: char) -> bool {
    c.width() == Some(2) && !('가'..='힣').contains(&c)
}

/// Whether a text has more than figures and a short code, such as "ED" or 休.
pub(super) fn has_words(text: &str) -> bool {
    text.chars().filter(|c| c.is_alphabetic()).filter_map(UnicodeWidthChar::width).sum::<usize>()
        > 2
}

/// How a text begins, as up to three kinds of character. The items of a list begin alike:
/// "4/12 Fair" and "11/3 Walk" are both "9/9", and "May 4, 2027" is "a9,".
pub(super) fn opening(text: &str) -> String {
    let kind = |c: char| match c {
        c if c.is_numeric() => '9',
        c if c.is_alphabetic() => 'a',
        c => c,
    };
    let mut kinds: Vec<_> = text.chars().filter(|c| !c.is_whitespace()).map(kind).collect();
    kinds.dedup();
    kinds.into_iter().take(3).collect()
}

/// The opening with a number in it that at least two thirds of the texts share.
pub(super) fn shared_opening(texts: &[String]) -> Option<String> {
    let mut openings: Vec<_> = texts.iter().map(|text| opening(text)).collect();
    openings.sort_unstable();
    let commonest = openings.chunk_by(|a, b| a == b).max_by_key(|same| same.len())?;
    (commonest.len() >= 2 && 3 * commonest.len() >= 2 * texts.len() && commonest[0].contains('9'))
        .then(|| commonest[0].clone())
}
