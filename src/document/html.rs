//! Writes a document as HTML, which is also well-formed XML.

use htmlize::escape_attribute as escape;

use super::{
    DocumentFormat,
    blocks::{Block, Table},
    text::{StyledText, TextLine, usual_size},
};

/// Text this much smaller than the rest of its paragraph is a remark.
const SMALL: f64 = 0.85;

/// The byte order mark outranks any `encoding` that the site's file sets for its web pages.
pub(super) const fn opening(format: DocumentFormat) -> &'static str {
    match format {
        DocumentFormat::Pdf => "\u{feff}<html data-document=\"pdf\">",
        DocumentFormat::Word => "\u{feff}<html data-document=\"word\">",
        DocumentFormat::Workbook => "\u{feff}<html data-document=\"workbook\">",
    }
}

pub(super) fn page(format: DocumentFormat, blocks: &[Block], is_notice: bool) -> String {
    let mut out = format!("{}\n<body>\n<main role=\"document\">\n", opening(format));
    write_blocks(&mut out, blocks);
    // What a flyer sets larger than all else is its event's title.
    if is_notice && out.matches("<h1>").count() == 1 {
        out = out.replacen("<h1>", "<h1 class=\"title\">", 1);
    }
    out + "</main>\n</body>\n</html>\n"
}

fn write_blocks(out: &mut String, blocks: &[Block]) {
    for block in blocks {
        match block {
            Block::Heading(level, line) => {
                let mut line = line.clone();
                line.spans.iter_mut().for_each(|span| span.style.bold = false);
                write_element(out, &format!("h{level}"), &[line]);
            }
            Block::Paragraph(lines) => write_element(out, "p", lines),
            Block::Footer(lines) => write_element(out, "footer", lines),
            Block::Table(table) => write_table(out, table),
        }
    }
}

fn write_element(out: &mut String, name: &str, lines: &[TextLine]) {
    *out += &format!("<{name}>");
    write_lines(out, lines);
    *out += &format!("</{name}>\n");
}

fn write_table(out: &mut String, table: &Table) {
    // For each column, the first row that no cell covers yet.
    let mut taken_until = vec![0; table.width()];
    *out += "<table>\n";
    for (row, cells) in table.rows().enumerate() {
        *out += "<tr>";
        let mut cells = cells.iter().peekable();
        for column in 0..taken_until.len() {
            if let Some(cell) = cells.next_if(|cell| cell.columns.start <= column) {
                taken_until[cell.columns.clone()].fill(cell.rows.end);
                *out += "<td";
                for (name, span) in [("rowspan", cell.rows.len()), ("colspan", cell.columns.len())]
                {
                    if span > 1 {
                        *out += &format!(" {name}=\"{span}\"");
                    }
                }
                *out += ">";
                match &cell.content[..] {
                    [Block::Paragraph(lines)] => write_lines(out, lines),
                    blocks => write_blocks(out, blocks),
                }
                *out += "</td>";
            } else if taken_until[column] <= row {
                *out += "<td></td>";
            }
        }
        *out += "</tr>\n";
    }
    *out += "</table>\n";
}

fn write_lines(out: &mut String, lines: &[TextLine]) {
    let usual = lines.iter().map(|line| usual_size([line])).fold(0.0, f64::max);
    for (number, line) in lines.iter().enumerate() {
        if number > 0 {
            *out += "<br/>";
        }
        for spans in line.spans.chunk_by(|a, b| a.style.link == b.style.link) {
            match &spans[0].style.link {
                Some(link) => {
                    *out += &format!("<a href=\"{}\">", escape(printable(link)));
                    write_spans(out, spans, usual);
                    *out += "</a>";
                }
                None => write_spans(out, spans, usual),
            }
        }
    }
}

fn write_spans(out: &mut String, spans: &[StyledText], usual_size: f64) {
    let tags = |StyledText { text, style }: &StyledText| {
        let is_capitals = text.contains(char::is_uppercase) && !text.contains(char::is_lowercase);
        let is_small = style.size < SMALL * usual_size && !is_capitals;
        [("s", style.struck), ("b", style.bold), ("small", is_small)]
    };
    for alike in spans.chunk_by(|a, b| tags(a) == tags(b)) {
        let text: String = alike.iter().map(|span| span.text.as_str()).collect();
        let mut markup = escape(printable(&text)).into_owned();
        for (name, _) in tags(&alike[0]).iter().filter(|(_, applies)| *applies) {
            markup = format!("<{name}>{markup}</{name}>");
        }
        *out += &markup;
    }
}

/// Symbol fonts draw their bullets with private characters, which mean nothing in any other font.
fn printable(text: &str) -> String {
    let is_private = |c| matches!(c, '\u{e000}'..='\u{f8ff}' | '\u{fffe}' | '\u{ffff}');
    text.replace(|c: char| c.is_control() || is_private(c), " ")
}
