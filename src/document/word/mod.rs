//! The paragraphs and tables of a Word file (.docx).

mod paragraph;
mod styles;

use std::{
    io::{Cursor, Read},
    rc::Rc,
};

use roxmltree::{Document, Node};
use rustc_hash::FxHashMap;
use zip::ZipArchive;

use self::{paragraph::Paragraph, styles::Styles};
use super::{
    DocumentFormat, Error, MOST_TEXT_MEGABYTES,
    blocks::{Block, Table, TableCell},
    text::TextLine,
};

const DAMAGED: Error = Error::Damaged(DocumentFormat::Word);
/// As many as Word allows.
const MOST_COLUMNS: usize = 63;

type Archive<'a> = ZipArchive<Cursor<&'a [u8]>>;

/// What the body refers to by id.
struct Referenced {
    styles: Styles,
    targets: FxHashMap<String, Rc<str>>,
}

pub(super) fn read(bytes: &[u8]) -> Result<Vec<Block>, Error> {
    let mut archive = ZipArchive::new(Cursor::new(bytes)).map_err(|_| DAMAGED)?;
    // Word for the web calls the body "document2.xml".
    let mut names = archive.file_names().flatten().map(|name| name.to_string());
    let name =
        names.find_map(|name| Some(format!("document{}", name.strip_prefix("word/document")?)));
    drop(names);
    let name = name.ok_or(DAMAGED)?;
    let styles = part(&mut archive, "styles.xml")?;
    let relations = part(&mut archive, &format!("_rels/{name}.rels"))?;
    let target =
        |node| Some((attribute(node, "Id")?.to_owned(), attribute(node, "Target")?.into()));
    let parts = Referenced {
        styles: Styles::read(parse(&styles)?.root_element()),
        targets: parse(&relations)?.descendants().filter_map(target).collect(),
    };
    let text = part(&mut archive, &name)?;
    let document = parse(&text)?;
    let body = child(document.root_element(), "body").ok_or(DAMAGED)?;

    // The year and the organiser are often in the page's header alone.
    let mut content = Vec::new();
    let headers = child(body, "sectPr").into_iter().flat_map(|it| children(it, "headerReference"));
    for name in headers.filter_map(|header| parts.targets.get(attribute(header, "id")?)).take(3) {
        content.extend(blocks(parse(&part(&mut archive, name)?)?.root_element(), &parts));
    }
    content.dedup();
    content.extend(blocks(body, &parts));
    Ok(content)
}

/// A part that is missing reads as an empty one.
fn part(archive: &mut Archive<'_>, name: &str) -> Result<String, Error> {
    let Ok(file) = archive.by_name(&format!("word/{name}")) else { return Ok("<none/>".into()) };
    if file.size() > (MOST_TEXT_MEGABYTES as u64) << 20 {
        return Err(Error::TooLarge(MOST_TEXT_MEGABYTES, "MB of text"));
    }
    let (size, mut text) = (file.size(), String::new());
    file.take(size).read_to_string(&mut text).map_err(|_| DAMAGED)?;
    Ok(text)
}

fn parse(text: &str) -> Result<Document<'_>, Error> {
    Document::parse(text).map_err(|_| DAMAGED)
}

fn blocks(parent: Node<'_, '_>, parts: &Referenced) -> Vec<Block> {
    let (mut blocks, mut run) = (Vec::new(), Vec::new());
    for node in within(parent, &["p", "tbl"]) {
        if node.has_tag_name("tbl") {
            blocks.extend(laid_out(std::mem::take(&mut run)));
            blocks.extend(table(node, parts));
            continue;
        }
        let paragraph = Paragraph::read(node, parts);
        let boxes = within(node, &["txbxContent"]);
        match paragraph.level.filter(|_| !paragraph.lines.is_empty()) {
            None if !paragraph.lines.is_empty() => run.extend(paragraph.lines),
            level => {
                blocks.extend(laid_out(std::mem::take(&mut run)));
                let heading = |parts| Some(Block::Heading(level?, joined(parts)));
                blocks.extend(paragraph.lines.into_iter().filter_map(heading));
            }
        }
        if !boxes.is_empty() {
            blocks.extend(laid_out(std::mem::take(&mut run)));
            blocks.extend(boxes.into_iter().flat_map(|text| self::blocks(text, parts)));
        }
    }
    blocks.extend(laid_out(run));
    blocks
}

/// Lines with no blank one between them are a paragraph, or a table if tabs divide them.
fn laid_out(lines: Vec<Vec<TextLine>>) -> Vec<Block> {
    let block = |lines: &[Vec<TextLine>]| {
        if lines.len() == 1 || lines[0].len() == 1 {
            return Block::Paragraph(lines.iter().cloned().map(joined).collect());
        }
        let row = |parts: &Vec<TextLine>| parts.iter().map(|part| vec![part.clone()]).collect();
        Block::Table(Table::of_lines(lines.iter().map(row)))
    };
    lines.chunk_by(|a, b| (a.len() > 1) == (b.len() > 1)).map(block).collect()
}

fn joined(parts: Vec<TextLine>) -> TextLine {
    let join = |mut line: TextLine, part: TextLine| {
        line.push(" ", &Default::default());
        line.spans.extend(part.spans);
        line
    };
    parts.into_iter().reduce(join).unwrap_or_default()
}

fn table(node: Node<'_, '_>, parts: &Referenced) -> Option<Block> {
    let mut cells = Vec::<TableCell>::new();
    let mut last_in_column = FxHashMap::<usize, usize>::default();
    for (row, tr) in within(node, &["tr"]).into_iter().enumerate() {
        let count = |node, properties, name| {
            let count: usize = value(child(node, properties)?, name)?.parse().ok()?;
            Some(count.min(MOST_COLUMNS))
        };
        let mut column = count(tr, "trPr", "gridBefore").unwrap_or(0);
        for tc in within(tr, &["tc"]) {
            let columns = column..column + count(tc, "tcPr", "gridSpan").unwrap_or(1).max(1);
            let merge = child(tc, "tcPr").and_then(|it| child(it, "vMerge"));
            let continues = merge.is_some_and(|it| attribute(it, "val") != Some("restart"));
            if let Some(&above) = last_in_column.get(&column).filter(|_| continues) {
                cells[above].rows.end = row + 1;
            } else {
                last_in_column.insert(column, cells.len());
                let content = blocks(tc, parts);
                cells.push(TableCell { rows: row..row + 1, columns: columns.clone(), content });
            }
            column = columns.end;
        }
    }
    Some(Table::new(cells)).filter(|table| !table.cells.is_empty()).map(Block::Table)
}

/// The outermost elements of these names, in order, less those that Word does not show: tracked
/// deletions, furigana, and the copy of a drawing that is kept for older versions.
fn within<'a, 'x>(parent: Node<'a, 'x>, names: &[&str]) -> Vec<Node<'a, 'x>> {
    let found = |node: Node<'a, 'x>| match node.tag_name().name() {
        name if names.contains(&name) => vec![node],
        "del" | "moveFrom" | "rt" | "Fallback" | "txbxContent" | "pPr" => Vec::new(),
        _ => within(node, names),
    };
    parent.children().flat_map(found).collect()
}

fn children<'a, 'x>(node: Node<'a, 'x>, name: &str) -> impl Iterator<Item = Node<'a, 'x>> {
    node.children().filter(move |child| child.tag_name().name() == name)
}

fn child<'a, 'x>(node: Node<'a, 'x>, name: &str) -> Option<Node<'a, 'x>> {
    children(node, name).next()
}

/// In any namespace, since the strict form of the format has its own.
fn attribute<'a>(node: Node<'a, '_>, name: &str) -> Option<&'a str> {
    node.attributes().find(|attribute| attribute.name() == name).map(|it| it.value())
}

/// A property is a child with a `val`.
fn value<'a>(properties: Node<'a, '_>, name: &str) -> Option<&'a str> {
    attribute(child(properties, name)?, "val")
}
