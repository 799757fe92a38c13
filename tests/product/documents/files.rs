//! Writes small PDFs, Word files and workbooks.

use std::io::{Cursor, Write};

use zip::{CompressionMethod, ZipWriter, write::SimpleFileOptions};

/// What one A4 page draws. Places are in points from its top left corner.
#[derive(Clone, Default)]
pub struct Sheet(pub String);

impl Sheet {
    pub fn text(self, x: i32, y: i32, text: &str) -> Self {
        self.sized(10, x, y, text)
    }

    pub fn sized(self, size: i32, x: i32, y: i32, text: &str) -> Self {
        self.in_font(if text.is_ascii() { "Latin" } else { "Japanese" }, size, x, y, text)
    }

    pub fn in_font(mut self, font: &str, size: i32, x: i32, y: i32, text: &str) -> Self {
        let (bytes, ..) = encoding_rs::SHIFT_JIS.encode(text);
        let hex: String = bytes.iter().map(|byte| format!("{byte:02x}")).collect();
        self.0 += &format!("BT /{font} {size} Tf {x} {} Td <{hex}> Tj ET\n", 842 - y);
        self
    }

    /// Draws row by row, `step` points apart, with each text at its column's x.
    pub fn rows(self, xs: &[i32], top: i32, step: i32, rows: &[&str]) -> Self {
        (0..).zip(rows).fold(self, |sheet, (number, row)| {
            let cells = xs.iter().zip(row.split('|'));
            cells.fold(sheet, |sheet, (x, text)| sheet.text(*x, top + number * step, text))
        })
    }

    pub fn line(mut self, (x0, y0): (i32, i32), (x1, y1): (i32, i32)) -> Self {
        self.0 += &format!("{x0} {} m {x1} {} l S\n", 842 - y0, 842 - y1);
        self
    }

    pub fn grid(self, xs: &[i32], ys: &[i32]) -> Self {
        let (right, bottom) = (xs[xs.len() - 1], ys[ys.len() - 1]);
        let sheet = xs.iter().fold(self, |sheet, &x| sheet.line((x, ys[0]), (x, bottom)));
        ys.iter().fold(sheet, |sheet, &y| sheet.line((xs[0], y), (right, y)))
    }
}

pub fn pdf(sheets: &[Sheet]) -> Vec<u8> {
    let streams: Vec<_> = sheets.iter().map(|sheet| ("", sheet.0.as_bytes())).collect();
    raw_pdf(&streams, "")
}

/// Each page is its stream's filter and bytes. No font is embedded, as in older Japanese files.
pub fn raw_pdf(pages: &[(&str, &[u8])], trailer: &str) -> Vec<u8> {
    let japanese = |encoding, collection| {
        format!(
            "<</Type/Font/Subtype/Type0/BaseFont/Ryumin-Light/Encoding/{encoding}/DescendantFonts[\
             <</Type/Font/Subtype/CIDFontType0/BaseFont/Ryumin-Light/W[231 389 500]\
             /CIDSystemInfo<</Registry(Adobe)/Ordering({collection})/Supplement 2>>>>]>>"
        )
    };
    let fonts = format!(
        "/Latin<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>\
         /Bold<</Type/Font/Subtype/Type1/BaseFont/Helvetica-Bold>>/Japanese{}/Vertical{}/Unmapped{}",
        japanese("90ms-RKSJ-H", "Japan1"),
        japanese("90ms-RKSJ-V", "Japan1"),
        japanese("Identity-H", "Identity"),
    );
    let kids: String = (0..pages.len()).map(|page| format!("{} 0 R ", 3 + 2 * page)).collect();
    let mut objects = vec![
        b"<</Type/Catalog/Pages 2 0 R>>".to_vec(),
        format!(
            "<</Type/Pages/Kids[{kids}]/Count {}/MediaBox[0 0 595 842]/Resources<</Font<<{fonts}>>>>>>",
            pages.len()
        )
        .into(),
    ];
    for (filter, bytes) in pages {
        objects
            .push(format!("<</Type/Page/Parent 2 0 R/Contents {} 0 R>>", objects.len() + 2).into());
        let head = format!("<<{filter}/Length {}>>stream\n", bytes.len());
        objects.push([head.as_bytes(), bytes, b"\nendstream"].concat());
    }
    let (mut file, mut places) = (b"%PDF-1.4\n".to_vec(), String::new());
    for (number, object) in (1..).zip(&objects) {
        places += &format!("{:010} 00000 n \n", file.len());
        file.extend([format!("{number} 0 obj\n").as_bytes(), object, b"\nendobj\n"].concat());
    }
    let (size, start) = (objects.len() + 1, file.len());
    let end = format!(
        "xref\n0 {size}\n0000000000 65535 f \n{places}trailer\n<</Size {size}/Root 1 0 R{trailer}>>\n\
         startxref\n{start}\n%%EOF\n"
    );
    [file, end.into()].concat()
}

fn zipped(parts: &[(String, String)]) -> Vec<u8> {
    let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
    for (name, text) in parts {
        let options = SimpleFileOptions::default().compression_method(CompressionMethod::Stored);
        zip.start_file(name, options).unwrap();
        zip.write_all(text.as_bytes()).unwrap();
    }
    zip.finish().unwrap().into_inner()
}

/// The body is written without its `w:` prefixes. The style "Title1" is a heading.
pub fn docx(body: &str) -> Vec<u8> {
    let namespace = "xmlns='http://schemas.openxmlformats.org/wordprocessingml/2006/main'";
    let heading = "<style styleId='Title1'><pPr><outlineLvl val='0'/></pPr></style>";
    zipped(&[
        (
            "word/document.xml".into(),
            format!("<document {namespace}><body>{body}</body></document>"),
        ),
        ("word/styles.xml".into(), format!("<styles {namespace}>{heading}</styles>")),
    ])
}

/// Each sheet is rows of cells between bars. A number is a date or a time, as Excel stores them.
/// A sheet whose name begins with a dot is hidden.
pub fn xlsx(sheets: &[(&str, &[&str])]) -> Vec<u8> {
    const SCHEMAS: &str = "http://schemas.openxmlformats.org/officeDocument/2006/relationships";
    let (mut parts, mut names, mut relations) = (Vec::new(), String::new(), String::new());
    for (id, (name, rows)) in (1..).zip(sheets) {
        let state = if name.starts_with('.') { "hidden" } else { "visible" };
        names += &format!("<sheet name='{name}' sheetId='{id}' state='{state}' r:id='r{id}'/>");
        relations += &format!(
            "<Relationship Id='r{id}' Type='{SCHEMAS}/worksheet' Target='worksheets/{id}.xml'/>"
        );
        let mut data = String::new();
        for (row, cells) in (1..).zip(*rows) {
            let cell = |(column, text): (char, &str)| match text.parse::<f64>() {
                Ok(_) => format!("<c r='{column}{row}' s='1'><v>{text}</v></c>"),
                Err(_) => format!("<c r='{column}{row}' t='inlineStr'><is><t>{text}</t></is></c>"),
            };
            let cells: String = ('A'..).zip(cells.split('|')).map(cell).collect();
            data += &format!("<row r='{row}'>{cells}</row>");
        }
        let sheet = format!("<worksheet><sheetData>{data}</sheetData></worksheet>");
        parts.push((format!("xl/worksheets/{id}.xml"), sheet));
    }
    let root =
        format!("<Relationship Id='r' Type='{SCHEMAS}/officeDocument' Target='xl/workbook.xml'/>");
    let styles =
        "<styleSheet><cellXfs><xf numFmtId='0'/><xf numFmtId='14'/></cellXfs></styleSheet>";
    parts.extend([
        ("_rels/.rels".into(), format!("<Relationships>{root}</Relationships>")),
        (
            "xl/workbook.xml".into(),
            format!("<workbook xmlns:r='{SCHEMAS}'><sheets>{names}</sheets></workbook>"),
        ),
        (
            "xl/_rels/workbook.xml.rels".into(),
            format!("<Relationships>{relations}</Relationships>"),
        ),
        ("xl/styles.xml".into(), styles.into()),
    ]);
    zipped(&parts)
}

pub fn paragraph(text: &str) -> String {
    format!("<p><r><t>{}</t></r></p>", text.replace('\t', "</t><tab/><t>"))
}

/// Bars part the cells of a row, and slashes the lines of a cell.
pub fn word_table(rows: &[&str]) -> String {
    let cell =
        |text: &str| format!("<tc>{}</tc>", text.split('/').map(paragraph).collect::<String>());
    let row = |row: &&str| format!("<tr>{}</tr>", row.split('|').map(cell).collect::<String>());
    format!("<tbl>{}</tbl>", rows.iter().map(row).collect::<String>())
}
