//! Finds columns that are read one after another, and tells them from the columns of a table.

use std::ops::Range;

use hayro_interpret::kurbo::Rect;

use super::{
    items::FlowItem,
    lines::{area_of, lines, size_of, text_of},
    words::PdfWord,
};
use crate::{
    document::text::{median, shared_opening},
    when,
};

const NARROWEST_GUTTER: f64 = 8.0;
/// Lines of this many ems are running text.
const PROSE: f64 = 16.0;

/// A blank strip down some bands.
struct Gutter {
    bands: Range<usize>,
    x: Range<f64>,
}

/// What is above the columns, in the first, in the others and below them; or the bands again.
pub(super) fn split(bands: Vec<Vec<FlowItem>>) -> Result<[Vec<FlowItem>; 4], Vec<Vec<FlowItem>>> {
    let size = |gutter: &Gutter| {
        let areas = bands[gutter.bands.clone()].iter().flatten().map(FlowItem::area);
        width(&gutter.x) * areas.reduce(|a, b| a.union(b)).unwrap_or_default().height()
    };
    let dividing = gutters(&bands).into_iter().filter(|gutter| divides(gutter, &bands));
    let Some(gutter) = dividing.max_by(|a, b| size(a).total_cmp(&size(b))) else {
        return Err(bands);
    };
    let mut parts: [Vec<FlowItem>; 4] = Default::default();
    for (index, band) in bands.into_iter().enumerate() {
        for item in band {
            let part = match index {
                _ if index < gutter.bands.start => 0,
                _ if index >= gutter.bands.end => 3,
                _ if item.area().x0 < gutter.x.start => 1,
                _ => 2,
            };
            parts[part].push(item);
        }
    }
    Ok(parts)
}

fn width(x: &Range<f64>) -> f64 {
    x.end - x.start
}

/// Each gap within a band, followed up and down for as long as it stays open.
fn gutters(bands: &[Vec<FlowItem>]) -> Vec<Gutter> {
    let blanks: Vec<_> = bands.iter().map(|band| blanks(band)).collect();
    let narrowed = |x: &Range<f64>, band: usize| {
        let shared = blanks.get(band)?.iter().map(|it| it.start.max(x.start)..it.end.min(x.end));
        shared.max_by(|a, b| width(a).total_cmp(&width(b))).filter(|x| width(x) >= NARROWEST_GUTTER)
    };
    let mut gutters = Vec::<Gutter>::new();
    for (band, own) in blanks.iter().enumerate() {
        for gap in &own[1..own.len() - 1] {
            let is_known = |it: &Gutter| it.bands.contains(&band) && gap.contains(&it.x.start);
            if gutters.iter().any(is_known) {
                continue;
            }
            let mut gutter = Gutter { bands: band..band + 1, x: gap.clone() };
            while let Some(x) = narrowed(&gutter.x, gutter.bands.end) {
                gutter = Gutter { bands: gutter.bands.start..gutter.bands.end + 1, x };
            }
            while let Some(x) =
                gutter.bands.start.checked_sub(1).and_then(|it| narrowed(&gutter.x, it))
            {
                gutter = Gutter { bands: gutter.bands.start - 1..gutter.bands.end, x };
            }
            gutters.push(gutter);
        }
    }
    gutters
}

/// The first and the last are the margins.
fn blanks(band: &[FlowItem]) -> Vec<Range<f64>> {
    let mut areas: Vec<_> = band.iter().map(FlowItem::area).collect();
    areas.sort_by(|a, b| a.x0.total_cmp(&b.x0));
    let (mut blanks, mut right) = (Vec::new(), f64::NEG_INFINITY);
    for area in areas {
        if area.x0 - right >= NARROWEST_GUTTER {
            blanks.push(right..area.x0);
        }
        right = right.max(area.x1);
    }
    blanks.push(right..f64::INFINITY);
    blanks
}

fn divides(gutter: &Gutter, bands: &[Vec<FlowItem>]) -> bool {
    let bands = &bands[gutter.bands.clone()];
    let is_left = |area: Rect| area.x0 < gutter.x.start;
    let tables = bands.iter().flatten().filter(|item| item.word().is_none());
    let (left, right): (Vec<_>, Vec<_>) = tables.partition(|table| is_left(table.area()));
    let has_months = || bands.iter().flatten().any(|item| matches!(item, FlowItem::Month(..)));
    match (left.len(), right.len()) {
        (0, 0) => {}
        (0, _) | (_, 0) if has_months() => return is_list_of_its_own(bands),
        // Text beside several tables is their notes, and each note stays with its table.
        (0, count) | (count, 0) => return count == 1,
        _ => return true,
    }

    let mut words: Vec<_> = bands.iter().flatten().filter_map(FlowItem::word).cloned().collect();
    words.sort_by_key(|word| word.order);
    let turns = words.chunk_by(|a, b| is_left(a.area) == is_left(b.area)).count();
    let (left, right): (Vec<_>, Vec<_>) = words.into_iter().partition(|word| is_left(word.area));
    let (left, right) = (lines(left), lines(right));
    let fewer = left.len().min(right.len());
    // Programs draw a table row by row, and columns one by one. But so they draw text boxes that
    // are placed to look like a table.
    let is_drawn_by_column = fewer >= 2 && turns <= 2 + fewer / 3;
    let is_list = |lines: &[Vec<PdfWord>]| {
        shared_opening(&lines.iter().map(|line| text_of(line)).collect::<Vec<_>>())
    };
    is_drawn_by_column
        && (5 * level_lines(&left, &right) < 4 * fewer
            || is_prose(&left) && is_prose(&right)
            || is_list(&left).is_some_and(|opening| Some(opening) == is_list(&right)))
}

/// Notes beside small calendars begin with days. Other text there, such as a list of whole dates,
/// is a column.
fn is_list_of_its_own(bands: &[Vec<FlowItem>]) -> bool {
    let lines = lines(bands.iter().flatten().filter_map(FlowItem::word).cloned().collect());
    let notes = lines.iter().filter(|line| when::opening_days(&text_of(line)).is_some());
    3 * notes.count() < lines.len()
}

/// How many lines on the left have one on the right at the same height.
fn level_lines(left: &[Vec<PdfWord>], right: &[Vec<PdfWord>]) -> usize {
    let right: Vec<_> = right.iter().map(area_of).collect();
    let is_level = |a: &Rect| right.iter().any(|b| (a.y1 - b.y1).abs() < 0.25 * a.height());
    left.iter().map(area_of).filter(is_level).count()
}

fn is_prose(lines: &[Vec<PdfWord>]) -> bool {
    median(lines.iter().map(|line| area_of(line).width() / size_of(line))) >= PROSE
}
