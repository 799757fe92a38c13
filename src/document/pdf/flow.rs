//! Puts the words and ruled tables of a page or a cell in reading order.

use hayro_interpret::kurbo::Rect;

use super::{
    aligned, columns,
    items::{FlowItem, TextArea, bands},
};
use crate::document::blocks::Block;

pub(super) fn page(items: Vec<FlowItem>) -> Vec<Block> {
    let bands = bands(items, FlowItem::area);
    match columns::split(bands) {
        Ok(parts) => parts.into_iter().flat_map(page).collect(),
        Err(bands) => {
            let area = bands.iter().flatten().map(FlowItem::area).reduce(|a, b| a.union(b));
            column(bands, TextArea { width: area.unwrap_or_default().width(), is_cell: false })
        }
    }
}

pub(super) fn cell(items: Vec<FlowItem>, area: Rect) -> Vec<Block> {
    column(bands(items, FlowItem::area), TextArea { width: area.width(), is_cell: true })
}

fn column(bands: Vec<Vec<FlowItem>>, frame: TextArea) -> Vec<Block> {
    let (mut blocks, mut words) = (Vec::new(), Vec::new());
    for mut band in bands {
        put_in_order(&mut band);
        let mut has_table = false;
        for item in band {
            let block = match item {
                FlowItem::Word(word) => {
                    words.push(word);
                    continue;
                }
                FlowItem::Table(_, table) => Some(Block::Table(table)),
                FlowItem::Month(_, name) => name.map(|name| Block::Heading(3, name)),
            };
            blocks.extend(aligned::blocks(std::mem::take(&mut words), frame));
            has_table = matches!(block, Some(Block::Table(_)));
            blocks.extend(block);
        }
        if has_table {
            blocks.extend(aligned::blocks(std::mem::take(&mut words), frame));
        }
    }
    blocks.extend(aligned::blocks(words, frame));
    blocks
}

/// Notes beside a table are read before or after it, by the side that they are on. Those beside a
/// small calendar follow it from either side.
fn put_in_order(band: &mut [FlowItem]) {
    band.sort_by(|a, b| a.area().x0.total_cmp(&b.area().x0));
    let is_month = |item: &FlowItem| matches!(item, FlowItem::Month(..));
    let mut months: Vec<_> =
        band.iter().filter(|item| is_month(item)).map(FlowItem::area).collect();
    months.sort_by(|a, b| a.y0.total_cmp(&b.y0));
    if !months.is_empty() && months.is_sorted_by(|above, below| above.y1 <= below.y0) {
        let month_of = |item: &FlowItem| months[1..].partition_point(|it| it.y0 <= item.area().y1);
        band.sort_by_key(|item| (month_of(item), !is_month(item)));
    }
}
