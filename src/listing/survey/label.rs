//! The labels that say what a text is: before it on its line, on the line above, or over its column.

use super::{Span, Survey, cell_of, link_around, width_of};
use crate::{
    hedge::Node,
    listing::vocabulary::{Senses, WORDS},
    when::Mention,
};

const LONGEST_LABEL: usize = 48;
const LONGEST_HEADING: usize = 300;
/// A label may stand this many letters from what it labels, besides small words.
const LABEL_REACH: usize = 3;
const ANY_LABEL: Senses = (Senses::LABEL.or(Senses::POSTING).or(Senses::NOT_EVENT))
    .or(Senses::ENDING.or(Senses::DOORS).or(Senses::MEASURE));

/// "＜一般発売＞" is a label; "【春の祭典】" and "【要申込】歴史講座" are not.
fn is_bracketed_label(text: &str) -> bool {
    text.starts_with(['＜', '<', '【', '[', '▼', '■', '●'])
        && WORDS.senses(text).has(Senses::NOT_EVENT | Senses::POSTING)
        && text
            .split_once(['＞', '>', '】', ']'])
            .is_none_or(|(_, rest)| WORDS.covers(rest, ANY_LABEL | Senses::FURNITURE))
}

impl Survey<'_> {
    /// The senses of the words that lead up to a span on its line.
    pub fn lead_in(&self, span: &Span) -> Senses {
        let line = &self.lines[self.line_at(span.start)].span;
        let from = self.text.ceil_char_boundary(span.start.saturating_sub(64).max(line.start));
        let before = self.between_mentions(&(from..span.start)).last().unwrap_or_default();
        let between = Senses::SMALL | Senses::DATE_LABEL | Senses::TIME_LABEL;
        let is_near = |end| !WORDS.says_more(&before[end..], between, LABEL_REACH);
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
        self.labelling(line).map(|(label, _)| label.clone())
    }

    pub fn outer_senses(&self, line: usize) -> Senses {
        self.labelling(line).map_or(Senses::NONE, |(_, senses)| *senses)
    }

    fn labelling(&self, line: usize) -> Option<&(Span, Senses)> {
        let find = || {
            let column = || self.column_heading(self.lines[line].node).map(Node::span);
            let label = self.row_label(line).or_else(column).or_else(|| self.label_above(line))?;
            (label.len() <= LONGEST_HEADING)
                .then(|| (label.clone(), WORDS.senses(self.slice(&label))))
        };
        self.lines[line].outer_label.get_or_init(find).as_ref()
    }

    /// The term or the cell before the one that holds a line. A page's menu is often such a
    /// cell, and labels nothing.
    fn row_label(&self, line: usize) -> Option<Span> {
        let mut holders = self.lines[line].node.lineage().take(5);
        let value = holders.find(|node| matches!(node.name(), "dd" | "td"))?;
        let above = self.line_at(value.span().start).checked_sub(1)?;
        let label = self.lines[above].node.lineage().find(|n| n.parent() == value.parent())?;
        let is_short =
            label.text().len() <= 3 * LONGEST_LABEL && width_of(label.text()) <= LONGEST_LABEL;
        let is_term =
            matches!(label.name(), "dt" | "th") && self.mentions_in(&label.span()).is_empty();
        let is_menu = || link_around(self.lines[above].node).is_some();
        (is_short
            && (is_term
                || label.span() == self.lines[above].span && self.is_label(above) && !is_menu()))
        .then(|| label.span())
    }

    fn label_above(&self, line: usize) -> Option<Span> {
        let above = line.checked_sub(1).filter(|&above| self.is_label(above))?;
        let (label, value) = (self.lines[above].node, self.lines[line].node);
        let is_near = |a: Node, b: Node| a.lineage().take(4).any(|holder| holder.contains(b));
        let is_item = |node: Node| {
            node.parent().is_some_and(|item| item.name() == "li" && item.span() == node.span())
        };
        let is_tag =
            is_item(label) && is_item(value) && self.senses(above).has(Senses::OTHER_LABEL);
        let is_link = link_around(label).is_some_and(|link| !link.contains(value));
        // "Closed" at the end of a dated row is about that row, and not the next.
        let row_of = |node| cell_of(node).and_then(Node::parent);
        let ends_row = row_of(label).is_some_and(|row| {
            !row.contains(value)
                && row.span().start < self.lines[above].span.start
                && self.mentions_in(&row.span()).iter().any(Mention::has_day)
        });
        (is_near(label, value) && is_near(value, label) && !ends_row && !is_tag && !is_link)
            .then(|| self.lines[above].span.clone())
    }

    /// Whether a line only says what the next one is.
    pub fn is_label(&self, line: usize) -> bool {
        let text = self.line_text(line);
        *self.lines[line].is_label.get_or_init(|| {
            let is_short = text.len() <= 2 * LONGEST_LABEL && width_of(text) <= LONGEST_LABEL;
            let has_value = || {
                text.ends_with(char::is_numeric)
                    || text.trim_end_matches([':', '：']).contains([':', '：'])
                    || !self.mentions_in(&self.lines[line].span).is_empty()
            };
            let is_worded_so = || {
                self.senses(line).has(ANY_LABEL)
                    && (is_bracketed_label(text) || WORDS.wholly(text, ANY_LABEL).has(ANY_LABEL))
            };
            is_short && !has_value() && (text.ends_with([':', '：']) || is_worded_so())
        })
    }
}
