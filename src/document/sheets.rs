//! Reads the cells of a converted workbook back, for those who want its rows and not a page.
//!
//! Any site can send a page that claims to be one, so the converter's limits are applied again.

use roxmltree::{Document, Node, ParsingOptions};

use super::{DocumentFormat, MOST_CELLS};

/// A longer text in a merged cell is a description, and is not repeated.
const LONGEST_REPEATED: usize = 200;

#[derive(Clone, Debug, Default)]
pub struct SheetCell {
    pub text: String,
    pub link: Option<String>,
}

/// The rows of each table. A cell that is merged down several rows is in each of them. None for any
/// other page.
pub fn sheets(page: &[u8]) -> Option<Vec<Vec<Vec<SheetCell>>>> {
    DocumentFormat::behind(page).filter(|format| *format == DocumentFormat::Workbook)?;
    let options = ParsingOptions { nodes_limit: 5 * MOST_CELLS as u32, ..Default::default() };
    let page = Document::parse_with_options(str::from_utf8(page).ok()?, options).ok()?;
    let main = page.descendants().find(|node| node.has_tag_name("main"))?;
    let mut cells_left = MOST_CELLS;
    let tables = main.children().filter(|node| node.has_tag_name("table"));
    tables.map(|table| rows(table, &mut cells_left)).collect()
}

fn rows(table: Node<'_, '_>, cells_left: &mut usize) -> Option<Vec<Vec<SheetCell>>> {
    let mut rows = Vec::<Vec<SheetCell>>::new();
    // For each column, the first row that no cell covers yet.
    let mut taken_until = Vec::<usize>::new();
    for (number, row) in table.children().filter(Node::is_element).enumerate() {
        let (mut cells, mut written) = (Vec::new(), row.children());
        loop {
            let start = cells.len();
            if taken_until.get(start).is_some_and(|&end| end > number) {
                let above = rows.last().and_then(|above| above.get(start));
                let above = above.filter(|it| it.text.len() <= LONGEST_REPEATED);
                let text = above.map(|it| it.text.clone()).unwrap_or_default();
                cells.push(SheetCell { text, link: None });
            } else if let Some(cell) = written.next() {
                let span = |name| cell.attribute(name).and_then(|it| it.parse::<u16>().ok());
                let span = |name| usize::from(span(name).unwrap_or(1).max(1));
                let end = start + span("colspan");
                cells.push(content(cell));
                cells.resize(end, SheetCell::default());
                taken_until.resize(end.max(taken_until.len()), 0);
                taken_until[start..end].fill(number + span("rowspan"));
            } else {
                break;
            }
            *cells_left = cells_left.checked_sub(cells.len() - start)?;
        }
        rows.push(cells);
    }
    Some(rows)
}

fn content(cell: Node<'_, '_>) -> SheetCell {
    let texts = cell.descendants().filter(Node::is_text).filter_map(|node| node.text());
    let link = cell.descendants().find_map(|node| node.attribute("href"));
    SheetCell { text: texts.collect::<Vec<_>>().join("\n"), link: link.map(String::from) }
}
