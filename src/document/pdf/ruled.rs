//! Tables that are drawn with lines.

use hayro_interpret::kurbo::Rect;

use super::{
    PdfPage, flow,
    grid::grids,
    items::FlowItem,
    lines::{area_of, lines, pieces, text_of, without_furigana},
    small_months,
    words::PdfWord,
};
use crate::document::{
    blocks::{Table, TableCell},
    text::{opening, shared_opening},
};

/// A cell's place on the page, and what is in it.
type Filled = (Rect, Vec<FlowItem>);

/// Replaces the words that stand in a grid by its table.
pub(super) fn tables(mut page: PdfPage) -> Vec<FlowItem> {
    let mut items = small_months::take(&mut page);
    let PdfPage { words, rules, shades, .. } = page;
    items.extend(without_furigana(words).into_iter().map(FlowItem::Word));
    for mut cells in grids(&rules, &shades) {
        cells.extend(open_header(&cells, &items));
        let Some(area) = cells.iter().copied().reduce(|a, b| a.union(b)) else { continue };
        let mut inside = take_inside(&mut items, area);
        let filled: Vec<_> =
            cells.into_iter().map(|cell| (cell, take_inside(&mut inside, cell))).collect();
        items.append(&mut inside);
        if is_frame(&filled, area) {
            items.extend(filled.into_iter().flat_map(|(_, items)| items));
        } else {
            items.push(FlowItem::Table(area, table(filled)));
        }
    }
    items
}

/// Lines around one piece of text, or around rows whose columns are only aligned.
fn is_frame(cells: &[Filled], area: Rect) -> bool {
    let used: Vec<_> = cells.iter().filter(|(_, items)| !items.is_empty()).collect();
    let is_row = |(cell, items): &&&Filled| {
        cell.width() == area.width()
            && pieces(items.iter().filter_map(FlowItem::word).cloned().collect()).len() > 1
    };
    used.len() < 2 || 2 * used.iter().filter(is_row).count() > used.len()
}

/// A header may stand on top of a grid with no lines of its own, a name above most of the columns.
fn open_header(cells: &[Rect], items: &[FlowItem]) -> Vec<Rect> {
    let first_row = cells.iter().filter(|cell| cell.y0 == cells[0].y0);
    let words = || items.iter().filter_map(FlowItem::word);
    let is_above = |word: &PdfWord, cell: &Rect| {
        (0.0..1.3 * word.style.size).contains(&(cell.y0 - word.area.center().y))
            && (cell.x0..cell.x1).contains(&word.area.center().x)
    };
    let names: Vec<_> = (first_row.clone())
        .map(|cell| (cell, area_of(words().filter(|word| is_above(word, cell)))))
        .filter(|(_, name)| name.height() > 0.0)
        .collect();
    let are_apart = names.windows(2).all(|it| it[1].1.x0 - it[0].1.x1 > 0.5 * it[0].1.height());
    let fit = names.iter().all(|(cell, name)| cell.x0 <= name.x0 && name.x1 <= cell.x1);
    if names.len() < 3 || 3 * names.len() < 2 * first_row.clone().count() || !are_apart || !fit {
        return Vec::new();
    }
    let top = names.iter().map(|(_, name)| name.y0).fold(f64::MAX, f64::min);
    first_row.map(|cell| Rect { y0: top, y1: cell.y0, ..*cell }).collect()
}

fn take_inside(items: &mut Vec<FlowItem>, area: Rect) -> Vec<FlowItem> {
    items.extract_if(.., |item| area.contains(item.area().center())).collect()
}

fn table(mut cells: Vec<Filled>) -> Table {
    cells.sort_by(|(a, _), (b, _)| a.y0.total_cmp(&b.y0).then(a.x0.total_cmp(&b.x0)));
    let mut divided = Vec::new();
    for row in cells.chunk_by_mut(|(a, _), (b, _)| (a.y0, a.y1) == (b.y0, b.y1)) {
        let (key, cuts) = undrawn_lines(row).unwrap_or_default();
        for (column, (area, items)) in row.iter_mut().enumerate() {
            // What stands before the list, such as its month, goes with all of its rows.
            for &cut in cuts.iter().filter(|_| column >= key) {
                let above = items.extract_if(.., |item| item.area().center().y < cut).collect();
                divided.push((Rect { y1: cut, ..*area }, above));
                area.y0 = cut;
            }
            divided.push((*area, std::mem::take(items)));
        }
    }
    // `Table::new` numbers the rows and columns anew, so any scale will do.
    let origin = divided.iter().fold(Rect::ZERO, |all, (area, _)| all.union(*area)).origin();
    let steps = |from: f64, to: f64, origin: f64| {
        let step = |place: f64| (10.0 * (place - origin)) as usize;
        step(from)..step(to).max(step(from) + 1)
    };
    let cell = |(area, items): Filled| TableCell {
        rows: steps(area.y0, area.y1, origin.y),
        columns: steps(area.x0, area.x1, origin.x),
        content: flow::cell(items, area),
    };
    Table::new(divided.into_iter().map(cell).collect())
}

/// Some tables draw no line between the rows of a group. Such a group has a cell that is a list,
/// most often of days, and a later cell with a line beside each of its items.
///
/// Gives the place of the list in the row, and the heights at which to divide.
fn undrawn_lines(row: &[Filled]) -> Option<(usize, Vec<f64>)> {
    let cells: Vec<_> = (row.iter())
        .map(|(_, items)| lines(items.iter().filter_map(FlowItem::word).cloned().collect()))
        .collect();
    let key = cells.iter().position(|lines| lines.len() > 1 && list_items(lines).is_some())?;
    let items = list_items(&cells[key])?;
    let has_line_beside = |lines: &[Vec<PdfWord>], item: &Rect| {
        lines.iter().any(|line| (area_of(line).center().y - item.center().y).abs() < item.height())
    };
    let beside = cells[key + 1..].iter().find(|lines| {
        let matched = items.iter().filter(|item| has_line_beside(lines, item)).count();
        lines.len() >= matched && matched >= 2 && 3 * matched >= 2 * items.len()
    })?;
    // In a calendar's week, each cell is a list of its own.
    let first = |lines: &[Vec<PdfWord>]| opening(&text_of(&lines[0]));
    let are_alike =
        cells.iter().filter(|it| !it.is_empty()).all(|it| first(it) == first(&cells[key]));
    let is_centred = area_of(&beside[0]).center().y < items[0].y0;
    let cut = |pair: &[Rect]| if is_centred { pair[0].y1.midpoint(pair[1].y0) } else { pair[1].y0 };
    (!are_alike).then(|| (key, items.windows(2).map(cut).collect()))
}

fn list_items(lines: &[Vec<PdfWord>]) -> Option<Vec<Rect>> {
    let texts: Vec<_> = lines.iter().map(|line| text_of(line)).collect();
    // Two times in a cell are a start and an end.
    let shared =
        shared_opening(&texts).filter(|it| lines.len() > 2 || !it.contains([':', '：']))?;
    let items = lines.iter().zip(&texts).filter(|(_, text)| opening(text) == shared);
    Some(items.map(|(line, _)| area_of(line)).collect())
}
