//! Reads the cells of a converted workbook back, for those who want its rows and not a page.

use roxmltree::{Document, Node};

use super::Format;

#[derive(Clone, Debug, Default)]
pub struct SheetCell {
    pub text: String,
    pub link: Option<String>,
}

/// The rows of each table, as a spreadsheet would save them in CSV: a merged cell's text is in its
/// first place. None for any other page.
pub fn sheets(page: &[u8]) -> Option<Vec<Vec<Vec<SheetCell>>>> {
    Format::behind(page).filter(|format| *format == Format::Workbook)?;
    let page = Document::parse(str::from_utf8(page).ok()?).ok()?;
    page.descendants().filter(|node| node.has_tag_name("table")).map(rows).collect()
}

/// None for a table too large to be a workbook's, since any site can send a page that claims to be one.
fn rows(table: Node<'_, '_>) -> Option<Vec<Vec<SheetCell>>> {
    let (mut rows, mut count) = (Vec::new(), 0);
    let mut taken_until = Vec::<usize>::new();
    for (number, row) in table.children().filter(Node::is_element).enumerate() {
        let mut cells = Vec::new();
        for cell in row.children() {
            while taken_until.get(cells.len()).is_some_and(|&end| end > number) {
                cells.push(SheetCell::default());
            }
            let span = |name| cell.attribute(name).and_then(|it| it.parse::<u16>().ok());
            let span = |name| usize::from(span(name).unwrap_or(1).max(1));
            let (start, end) = (cells.len(), cells.len() + span("colspan"));
            if count + end > super::MOST_CELLS {
                return None;
            }
            let texts = cell.descendants().filter(Node::is_text).filter_map(|node| node.text());
            let link = cell.descendants().find_map(|node| node.attribute("href"));
            let text = texts.collect::<Vec<_>>().join("\n");
            cells.push(SheetCell { text, link: link.map(String::from) });
            cells.resize(end, SheetCell::default());
            taken_until.resize(end.max(taken_until.len()), 0);
            taken_until[start..end].fill(number + span("rowspan"));
        }
        count += cells.len();
        rows.push(cells);
    }
    Some(rows)
}
