//! The pieces of a record: the texts, besides its date, that could each be a field.

use xxhash_rust::xxh3::xxh3_64_with_seed;

use super::{
    cutting::{cuts, trimmed},
    label::{label_senses, leading_label},
    place::reads_as_place,
};
use crate::{
    extract::listing::{
        discover::Draft,
        survey::{Prominence, Span, Survey, cell_of, class_of, is_inline, link_around},
        vocabulary::{Senses, WORDS, is_figure, is_letter},
    },
    hedge::Node,
};

/// Fields are near the top of a record; the rest is an agenda or an abstract.
const MOST_LINES: usize = 24;
const MOST_PIECES: usize = 60;
const MOST_TITLE_LINES: usize = 3;

pub(in crate::extract::listing) struct Piece<'a> {
    pub span: Span,
    pub text: &'a str,
    pub line: usize,
    pub node: Node<'a>,
    /// The same for the pieces that stand in the same position in other records.
    pub slot: u64,
    /// The senses of its own words, of its label, and of the classes around it.
    pub words: Senses,
    pub label: Senses,
    pub markup: Senses,
    pub prominence: Prominence,
    pub follows_at: bool,
    /// It stands in round brackets.
    pub is_remark: bool,
    /// It says nothing of this event in particular.
    pub is_furniture: bool,
}

impl Piece<'_> {
    pub fn is_holiday(&self) -> bool {
        self.words.has(Senses::HOLIDAY)
            && WORDS.wholly(self.text, Senses::HOLIDAY).has(Senses::HOLIDAY)
    }

    pub fn is_price(&self) -> bool {
        const LONGEST_PRICE: usize = 120;
        let is_called_so = (self.label | self.markup).has(Senses::PRICE_LABEL);
        let is_amount = || self.text.contains(is_figure) || self.words.has(Senses::BADGE);
        self.text.len() < LONGEST_PRICE
            && (is_called_so && is_amount() || has_money(self.text))
            && !self.text.contains("://")
    }
}

/// A sign of currency next to a figure, as it is not in "Ke$ha".
fn has_money(text: &str) -> bool {
    text.match_indices(['$', '£', '€', '¥', '￥', '₩', '円', '원']).any(|(at, sign)| {
        text[..at].trim_end_matches([' ', ',', '-', '–']).ends_with(is_figure)
            || sign != "円" && text[at + sign.len()..].trim_start().starts_with(is_figure)
    })
}

pub(in crate::extract::listing) fn pieces<'a>(
    survey: &Survey<'a>,
    draft: &Draft<'a>,
) -> Vec<Piece<'a>> {
    let mut pieces: Vec<Piece> = Vec::new();
    for span in draft.spans() {
        for line in survey.lines_in(span).take(MOST_LINES) {
            let whole = &survey.lines[line].span;
            let own = whole.start.max(span.start)..whole.end.min(span.end);
            let (mut label, mut follows_at) = (Senses::NONE, false);
            for part in cuts(survey, draft, line, own).into_iter().take(MOST_PIECES) {
                let Some(piece) = piece(survey, draft, line, part, &mut label, &mut follows_at)
                else {
                    continue;
                };
                match pieces.last_mut() {
                    Some(last) if goes_on(survey, last, &piece) => {
                        last.span.end = piece.span.end;
                        last.text = survey.slice(&last.span);
                    }
                    _ => pieces.push(piece),
                }
            }
        }
    }
    pieces.truncate(MOST_PIECES);
    join_opponents(survey, &mut pieces);
    for index in (0..pieces.len()).rev() {
        let (slot, earlier) = (pieces[index].slot, &pieces[..index]);
        let ordinal =
            earlier.iter().filter(|piece| piece.slot == slot && !piece.is_furniture).count();
        pieces[index].slot = xxh3_64_with_seed(&ordinal.to_le_bytes(), slot);
    }
    pieces
}

/// `Home` `v` `Away`, in three cells or elements, is one name.
fn join_opponents<'a>(survey: &Survey<'a>, pieces: &mut Vec<Piece<'a>>) {
    let is_match = |three: &[Piece]| {
        three[1].words.has(Senses::VERSUS)
            && WORDS.covers(three[1].text, Senses::VERSUS)
            && three
                .windows(2)
                .all(|pair| (pair[0].span.end..pair[0].span.end + 4).contains(&pair[1].span.start))
    };
    if let Some(home) = pieces.windows(3).position(is_match) {
        let span = pieces[home].span.start..pieces[home + 2].span.end;
        pieces.drain(home + 1..home + 3);
        let joined = &mut pieces[home];
        (joined.text, joined.span) = (survey.slice(&span), span);
        (joined.words, joined.label) = (Senses::EVENT, Senses::TITLE_LABEL);
    }
}

/// A part that is only a label or an "at" gives no piece, and leaves its sense to the next.
fn piece<'a>(
    survey: &Survey<'a>,
    draft: &Draft<'a>,
    line: usize,
    part: Span,
    label: &mut Senses,
    follows_at: &mut bool,
) -> Option<Piece<'a>> {
    let raw = survey.slice(&part);
    *follows_at |= raw.trim_start().starts_with(['@', '＠']);
    if !has_content(raw) {
        return None;
    }
    let mut span = trimmed(survey, part.clone());
    if let Some((senses, length)) = leading_label(survey.slice(&(span.start..part.end)), raw) {
        *label = senses;
        span = trimmed(survey, (span.start + length).min(span.end)..span.end);
    }
    let is_mid_line = part.start > survey.lines[line].span.start;
    let first_word = survey.slice(&span).split(' ').next().unwrap_or_default();
    if is_mid_line
        && first_word.len() == 2
        && first_word.starts_with(char::is_lowercase)
        && WORDS.senses(first_word).has(Senses::AT)
    {
        *follows_at = true;
        span = trimmed(survey, span.start + first_word.len()..span.end);
    }
    let text = survey.slice(&span);
    if !has_content(text) {
        return None;
    }
    let words =
        if span == survey.lines[line].span { survey.senses(line) } else { WORDS.senses(text) };
    let is_wholly = |senses| words.has(senses) && WORDS.wholly(text, senses).has(senses);
    let outer = label_senses(survey, line);
    // Under the heading "Event", "Talk" is a title.
    let is_named = outer.has(Senses::TITLE_LABEL)
        && words.has(Senses::EVENT)
        && survey.column_heading(survey.lines[line].node).is_some();
    let is_value = is_named || label.has(Senses::LABEL) || *follows_at || text.contains(is_figure);
    let is_label = !is_value && is_wholly(Senses::LABEL);
    if is_label && part.end < survey.lines[line].span.end {
        *label = words;
    }
    let node = survey.node_at(span.start);
    let is_plain_wording = !words.has(Senses::FURNITURE | Senses::DOORS)
        && text.contains(is_letter)
        && survey.mentions_in(&span).is_empty();

    let own_label = if is_label { Senses::NONE } else { std::mem::take(label) };
    let holders = node
        .lineage()
        .take_while(|holder| *holder != draft.item || holder.text().len() < 2 * text.len());
    let holders = holders.take_while(|holder| holder.text().len() <= 2 * text.len() + 60);
    Some(Piece {
        slot: slot(survey, draft, node, line, own_label | outer),
        words,
        label: if own_label.has(Senses::LABEL) { own_label } else { outer },
        markup: nearest_roles(holders.map(|holder| survey.markup(holder))),
        prominence: survey.prominence(line),
        follows_at: std::mem::take(follows_at),
        is_remark: survey.text[..span.start].ends_with(['(', '（'])
            && survey.text[span.end..].starts_with([')', '）']),
        is_furniture: is_label
            || is_wholly(Senses::POSTING)
            || (words.has(Senses::ORDINAL) || text.starts_with('#')) && is_ordinal(text)
            || survey.is_label(line) && !is_named && !text.contains(' ')
            || !is_plain_wording && says_nothing(survey, &span, line),
        span,
        text,
        line,
        node,
    })
}

fn has_content(text: &str) -> bool {
    text.contains(|c| is_letter(c) || is_figure(c))
}

/// A number says nothing either, unless it is a whole heading or link: "1984".
fn says_nothing(survey: &Survey, span: &Span, line: usize) -> bool {
    let is_numeric_name = || {
        let is_link =
            link_around(survey.node_at(span.start)).is_some_and(|link| link.span() == *span);
        span.len() == 4
            && survey.slice(span).bytes().all(|byte| byte.is_ascii_digit())
            && (is_link || survey.prominence(line) > Prominence::Plain)
    };
    survey.is_only(span, Senses::FURNITURE | Senses::DOORS) && !is_numeric_name()
}

/// "#42" or "第3回": which of a series, but not of what.
pub(in crate::extract::listing) fn is_ordinal(text: &str) -> bool {
    text.contains(is_figure)
        && (text.starts_with('#') && !text.contains(char::is_alphabetic)
            || WORDS.wholly(text, Senses::ORDINAL).has(Senses::ORDINAL))
}

/// The role of the nearest element that has one; any of them can hide it.
fn nearest_roles(markup: impl Iterator<Item = Senses>) -> Senses {
    let roles = Senses::LABEL | Senses::SUBTITLE;
    markup.fold(Senses::NONE, |found, outer| {
        let passes = if found.has(roles) {
            Senses::HIDDEN | Senses::PLACE_LABEL
        } else {
            roles | Senses::HIDDEN
        };
        found | outer.within(passes)
    })
}

fn slot(survey: &Survey, draft: &Draft, node: Node, line: usize, label: Senses) -> u64 {
    let is_outside = |holder: &Node| {
        holder.contains(draft.item) && !draft.item.is_text()
            || holder.span().len() > draft.span.len()
    };
    let holders = node.lineage().take_while(|holder| !is_outside(holder));
    let is_stressed = survey.line_text(line).ends_with(['.', '!', '。'])
        && node.parent().is_some_and(|parent| matches!(parent.name(), "b" | "strong"));
    let traits = [
        line == draft.anchor.line,
        label.has(Senses::PLACE_LABEL),
        label.has(Senses::TITLE_LABEL),
        is_stressed,
    ];
    let seed = traits.into_iter().fold(0, |seed, holds| seed << 1 | u64::from(holds));
    holders.fold(seed, |hash, holder| match class_of(holder) {
        _ if cell_of(holder) == Some(holder) => {
            let column = survey
                .column(holder)
                .filter(|_| holder.contains(draft.anchor.node) || draft.item.name() == "tr");
            xxh3_64_with_seed(&column.unwrap_or(0).to_le_bytes(), hash)
        }
        Some(class) if holder.name() != "a" => xxh3_64_with_seed(class.as_bytes(), hash),
        _ if is_inline(holder) || holder.name() == "p" => hash,
        _ => xxh3_64_with_seed(holder.name().as_bytes(), hash),
    })
}

/// Whether a piece is the next line of a title that was broken for its looks.
fn goes_on(survey: &Survey, last: &Piece, next: &Piece) -> bool {
    let is_next_line =
        survey.slice(&(last.span.end..next.span.start)).trim_matches(['-', ' ']) == "\n";
    let is_one_element = || {
        let shared = last.node.common_ancestor(next.node);
        let is_link_or_bold =
            shared.is_some_and(|shared| matches!(shared.name(), "a" | "b" | "strong"));
        let is_set_apart = is_link_or_bold
            || last.prominence > Prominence::Bold
            || last.markup.has(Senses::TITLE_LABEL);
        is_set_apart
            && last.node.parent() == next.node.parent()
            && shared.is_some_and(|shared| {
                survey.lines_in(&shared.span()).len() <= MOST_TITLE_LINES
                    && survey
                        .mentions_in(&shared.span())
                        .iter()
                        .all(|m| !m.has_day() && !m.has_time())
            })
    };
    is_next_line
        && !next.is_furniture
        && !last.is_furniture
        && is_one_element()
        && (next.prominence > Prominence::Bold || !reads_as_place(next.text))
}
