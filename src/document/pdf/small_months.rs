//! The small calendars of a year planner, which have only numbers. Their colours are lost in any
//! case, so each is replaced by its month's name, for the notes beside it.

use hayro_interpret::kurbo::Rect;

use super::{
    PdfPage,
    items::FlowItem,
    lines::{area_of, line_of, lines, size_of, text_of},
    words::PdfWord,
};
use crate::{document::text::has_words, when};

/// In ems, from centre to centre. Weeks that are further apart have room for entries.
const WIDEST_WEEK: f64 = 2.6;
const WIDEST_DAY: f64 = 4.5;
const FEWEST_DAYS: usize = 15;

/// Takes their words and lines off the page.
pub(super) fn take(page: &mut PdfPage) -> Vec<FlowItem> {
    let mut months = Vec::new();
    for (mut area, em) in grids(&page.words) {
        let is_in =
            |area: Rect, word: &PdfWord| area.inflate(em / 2.0, 0.0).contains(word.area.center());
        let inside = page.words.iter().filter(|word| is_in(area, word));
        if inside.filter(|word| has_words(&word.text)).count() > 2 {
            continue;
        }
        let line_above = |area: Rect| {
            let strip = Rect { y0: area.y0 - WIDEST_WEEK * em, y1: area.y0, ..area };
            lines(page.words.iter().filter(|word| is_in(strip, word)).cloned().collect()).pop()
        };
        let is_weekdays = |line: &Vec<PdfWord>| {
            line.len() >= 4
                || text_of(line).chars().count() >= 5 && when::lone_month(&text_of(line)).is_none()
        };
        if let Some(weekdays) = line_above(area).filter(is_weekdays) {
            area = area.union(area_of(&weekdays));
        }
        let name = line_above(area).filter(|line| when::lone_month(&text_of(line)).is_some());
        area = name.as_ref().map_or(area, |name| area.union(area_of(name)));
        page.words.retain(|word| !is_in(area, word));
        page.rules = page.rules.iter().flat_map(|rule| outside(*rule, area)).collect();
        months.push(FlowItem::Month(area, name.as_deref().map(line_of)));
    }
    months
}

/// The area and the type size of each group of numbers that rise by 1 rightwards and by 7 downwards.
fn grids(words: &[PdfWord]) -> Vec<(Rect, f64)> {
    let mut by_day: [Vec<&PdfWord>; 32] = Default::default();
    for word in words {
        if let Some(day) = word.text.parse::<usize>().ok().and_then(|day| by_day.get_mut(day)) {
            day.push(word);
        }
    }
    let mut grids = Vec::new();
    while let Some(seed) = (1..32).find_map(|day| Some((day, by_day[day].pop()?))) {
        let (mut members, mut weeks, mut seen) = (vec![seed], 0, 0);
        while let Some(&(day, word)) = members.get(seen) {
            for step in [-7, -1, 1, 7] {
                let other = day.wrapping_add_signed(step);
                let Some(others) = by_day.get_mut(other) else { continue };
                if let Some(at) = others.iter().position(|next| is_neighbour(word, next, step)) {
                    members.push((other, others.swap_remove(at)));
                    weeks += usize::from(step.abs() == 7);
                }
            }
            seen += 1;
        }
        let words = || members.iter().map(|(_, word)| *word);
        grids.extend(
            (members.len() >= FEWEST_DAYS && weeks >= 2)
                .then(|| (area_of(words()), size_of(words()))),
        );
    }
    grids
}

fn is_neighbour(word: &PdfWord, other: &PdfWord, step: isize) -> bool {
    let offset =
        (other.area.center() - word.area.center()) / word.style.size * step.signum() as f64;
    match step.abs() {
        1 => offset.y.abs() < 0.5 && (0.0..WIDEST_DAY).contains(&offset.x),
        _ => offset.x.abs() < 1.0 && (0.5..WIDEST_WEEK).contains(&offset.y),
    }
}

/// The parts of a line that lie outside an area.
fn outside(rule: Rect, area: Rect) -> Vec<Rect> {
    if !rule.overlaps(area) {
        return vec![rule];
    }
    let parts = match rule.width() > rule.height() {
        true => [Rect { x1: area.x0, ..rule }, Rect { x0: area.x1, ..rule }],
        false => [Rect { y1: area.y0, ..rule }, Rect { y0: area.y1, ..rule }],
    };
    parts.into_iter().filter(|part| part.width() >= 0.0 && part.height() >= 0.0).collect()
}
