//! Joins glyphs into words, and turns the page so that most of them run from left to right.
//!
//! Vertical Japanese runs downwards and its lines follow each other leftwards, so a quarter turn
//! makes it an ordinary page.

use hayro_interpret::kurbo::{Affine, Rect};

use super::{
    PdfPage,
    marks::{Glyph, Marks},
};
use crate::document::text::{Style, is_unspaced};

/// A wider gap than this, in ems, ends a word.
pub(super) const SPACE: f64 = 0.17;
/// This many characters, each drawn right under the last, are vertical text even on a horizontal page.
const SHORTEST_STACK: usize = 4;

#[derive(Clone)]
pub(super) struct PdfWord {
    pub text: String,
    pub area: Rect,
    pub style: Style,
    /// Its place in the order of drawing.
    pub order: usize,
    /// A space character was drawn before it.
    pub follows_space: bool,
}

pub(super) fn page(Marks { area, mut glyphs, rules, shades, .. }: Marks) -> PdfPage {
    let stacks = glyphs.chunk_by(is_stacked).map(<[Glyph]>::len);
    let is_vertical =
        2 * stacks.filter(|&length| length >= SHORTEST_STACK).sum::<usize>() > glyphs.len();
    let shortest = if is_vertical { 2 } else { SHORTEST_STACK };
    for stack in glyphs.chunk_by_mut(is_stacked).filter(|stack| stack.len() >= shortest) {
        stack.iter_mut().for_each(|glyph| glyph.turns = 1);
    }
    let count = |turns: &usize| glyphs.iter().filter(|glyph| glyph.turns == *turns).count();
    let usual = (0..4).rev().max_by_key(count).unwrap_or(0);

    let mut words = Vec::<PdfWord>::new();
    let mut last: Option<&Glyph> = None;
    for (order, glyph) in glyphs.iter().enumerate() {
        let before = last.replace(glyph);
        if glyph.is_space() {
            continue;
        }
        let area = turned(glyph.area, usual);
        match words.last_mut().filter(|_| before.is_some_and(|it| continues(it, glyph, usual))) {
            Some(word) => {
                word.text += &glyph.text;
                word.area = word.area.union(area);
            }
            None => words.push(PdfWord {
                text: glyph.text.clone(),
                area,
                style: glyph.style.clone(),
                order,
                follows_space: before.is_some_and(Glyph::is_space),
            }),
        }
    }
    let rules: Vec<_> = rules.into_iter().map(|rule| turned(rule, usual)).collect();
    let flat: Vec<_> = rules.iter().filter(|rule| rule.width() > 4.0 * rule.height()).collect();
    for word in &mut words {
        word.style.struck = flat.iter().any(|rule| strikes(rule, word));
    }
    let shades = shades.into_iter().map(|shade| turned(shade, usual)).collect();
    PdfPage { area: turned(area, usual), words, rules, shades }
}

/// Some programs set vertical text by placing each character as if it were a line.
fn is_stacked(above: &Glyph, below: &Glyph) -> bool {
    let step = (below.area.center() - above.area.center()) / above.style.size;
    [above, below].iter().all(|glyph| glyph.turns == 0 && glyph.text.starts_with(is_unspaced))
        && step.x.abs() < 0.1
        && (0.8..1.15).contains(&step.y)
}

fn continues(last: &Glyph, next: &Glyph, usual: usize) -> bool {
    let (a, b) = (turned(last.area, next.turns), turned(next.area, next.turns));
    // A line that runs across the others stays in one piece, since only words are put in order.
    let (widest, may_be_space) = if next.turns == usual { (SPACE, false) } else { (1.0, true) };
    let gap = (b.x0 - a.x1) / next.style.size;
    last.turns == next.turns
        && last.style == next.style
        && (may_be_space || !last.is_space())
        && b.x0 > a.x0
        && gap < widest
        && (a.y0 - b.y0).abs() < 0.3 * next.style.size
}

/// A table's border may run through text that overflows, but a line that strikes it out ends with it.
fn strikes(rule: &Rect, word: &PdfWord) -> bool {
    let (area, size) = (word.area, word.style.size);
    (rule.center().y - area.center().y).abs() < 0.17 * size
        && area.height() < 1.5 * size
        && rule.x0 < area.x0 + 0.3 * size
        && rule.x1 > area.x1 - 0.3 * size
}

/// Turns anticlockwise.
fn turned(area: Rect, turns: usize) -> Rect {
    let quarter = Affine::new([0.0, -1.0, 1.0, 0.0, 0.0, 0.0]);
    (0..turns).fold(area, |area, _| quarter.transform_rect_bbox(area))
}
