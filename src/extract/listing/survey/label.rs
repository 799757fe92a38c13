//! The labels that say what a text is: before it on its line, on the line above, or over its column.

use super::{Span, Survey, extent_of};
use crate::{
    extract::listing::vocabulary::{Senses, WORDS},
    hedge::Node,
};

const LONGEST_LABEL: usize = 48;
/// A label may stand this many letters from what it labels, besides small words.
const LABEL_REACH: usize = 3;
const ANY_LABEL: Senses =
    (Senses::LABEL.or(Senses::POSTING).or(Senses::NOT_EVENT)).or(Senses::ENDING.or(Senses::DOORS));

/// "＜一般発売＞" is a label; "【春の祭典】" is not.
fn is_bracketed_label(text: &str) -> bool {
    text.starts_with(['＜', '<', '【', '[', '▼', '■', '●'])
        && WORDS.senses(text).has(Senses::NOT_EVENT | Senses::POSTING)
}

impl Survey<'_> {
    /// The senses of the words that lead up to a span on its line.
    pub fn lead_in(&self, span: &Span) -> Senses {
        let line = &self.lines[self.line_at(span.start)].span;
        let from = self.text.ceil_char_boundary(span.start.saturating_sub(64).max(line.start));
        let before = self.between_mentions(&(from..span.start)).last().unwrap_or_default();
        let between = Senses::SMALL | Senses::DATE_LABEL | Senses::TIME_LABEL;
        let is_near = |end| WORDS.letters_besides(&before[end..], between) <= LABEL_REACH;
        let near =
            WORDS.find(before).filter(|word| word.senses.has(ANY_LABEL) && is_near(word.span.end));
        near.fold(Senses::NONE, |senses, word| senses | word.senses)
    }

    /// The senses of the rest of a span's line, where that is only a label: "7/8 更新".
    pub fn lead_out(&self, span: &Span) -> Senses {
        let rest = span.end..self.whole_lines(span).end;
        let next = self.mentions_in(&rest).iter().find(|mention| mention.has_day());
        let rest = self.slice(&(rest.start..next.map_or(rest.end, |next| next.span.start)));
        let senses = if next.is_some() {
            Senses::MOVED
        } else {
            Senses::POSTING | Senses::NOT_EVENT | Senses::ENDING
        };
        WORDS.wholly(rest, senses | Senses::FILLER).within(senses)
    }

    /// The label of a line from outside it.
    pub fn outer_label(&self, line: usize) -> Option<Span> {
        let node = self.lines[line].node;
        let value = node.lineage().take(5).find(|node| matches!(node.name(), "dd" | "td"));
        let row_label = value.and_then(|value| {
            let above = self.line_at(value.span().start).checked_sub(1)?;
            let label = self.lines[above].node.lineage().find(|n| n.parent() == value.parent())?;
            let is_term =
                matches!(label.name(), "dt" | "th") && self.mentions_in(&label.span()).is_empty();
            let is_short = extent_of(label.text()) <= LONGEST_LABEL;
            ((is_term && is_short) || self.is_label(above)).then(|| label.span())
        });
        let column = || self.column_heading(node).map(|heading| heading.span());
        let above = || {
            let above = line.checked_sub(1).filter(|&above| self.is_label(above))?;
            let label = &self.lines[above];
            let is_beside =
                |near: &[Node; 2]| near[0].lineage().take(4).any(|holder| holder.contains(near[1]));
            [[label.node, node], [node, label.node]]
                .iter()
                .all(is_beside)
                .then(|| label.span.clone())
        };
        row_label.or_else(column).or_else(above)
    }

    pub fn outer_senses(&self, line: usize) -> Senses {
        self.outer_label(line).map_or(Senses::NONE, |label| WORDS.senses(self.slice(&label)))
    }

    /// Whether a line only says what the next one is.
    pub fn is_label(&self, line: usize) -> bool {
        let span = &self.lines[line].span;
        let text = self.slice(span);
        text.len() <= 2 * LONGEST_LABEL
            && extent_of(text) <= LONGEST_LABEL
            && self.mentions_in(span).is_empty()
            && !text.ends_with(|c: char| c.is_numeric())
            && (text.ends_with([':', '：'])
                || is_bracketed_label(text)
                || WORDS.wholly(text, ANY_LABEL).has(ANY_LABEL))
    }
}
