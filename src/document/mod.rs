//! PDFs, Word files and workbooks to plain HTML.
//!
//! A document becomes a page of headings, paragraphs and tables, so everything that works on a web
//! page works on it: patterns, examples, rules and selectors.

mod blocks;
mod headings;
mod html;
mod pdf;
pub mod process;
mod schedule;
mod sheets;
mod text;

mod word;
mod workbook;

use std::fmt;

use memchr::memmem;

pub use self::sheets::{SheetCell, sheets};

pub const MOST_MEGABYTES: usize = 32;
const MOST_PAGES: usize = 200;
/// Of text and markup together, and of each part of a Word file once it is unpacked.
const MOST_TEXT_MEGABYTES: usize = 32;
const MOST_CELLS: usize = 300_000;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum DocumentFormat {
    Pdf,
    Word,
    Workbook,
}

impl DocumentFormat {
    const ALL: [Self; 3] = [Self::Pdf, Self::Word, Self::Workbook];

    /// Tells a document by its content. Both of Office's containers name their parts in the clear.
    pub fn of(bytes: &[u8]) -> Option<Self> {
        let has = |name: &str| memmem::find(bytes, name.as_bytes()).is_some();
        if bytes.starts_with(b"PK\x03\x04") {
            let is_workbook = || has("xl/workbook") || has("opendocument.spreadsheet");
            has("word/document").then_some(Self::Word).or(is_workbook().then_some(Self::Workbook))
        } else if bytes.starts_with(OLD_OFFICE) {
            // The kind of an encrypted file is unknown, and it is refused in any case.
            let is_workbook =
                || ["Book", "Workbook", ENCRYPTED].iter().any(|it| has_stream(bytes, it));
            let word = has_stream(bytes, "WordDocument").then_some(Self::Word);
            word.or_else(|| is_workbook().then_some(Self::Workbook))
        } else {
            // Some servers print a blank line or a byte order mark first.
            let start = bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(bytes);
            start.trim_ascii_start().starts_with(b"%PDF-").then_some(Self::Pdf)
        }
    }

    /// What a page was converted from, if it was.
    pub fn behind(page: &[u8]) -> Option<Self> {
        Self::ALL.into_iter().find(|format| page.starts_with(html::opening(*format).as_bytes()))
    }
}

impl fmt::Display for DocumentFormat {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Pdf => "a PDF",
            Self::Word => "a Word file",
            Self::Workbook => "a workbook",
        })
    }
}

/// How the files of Office 97 to 2003 begin, and those of any version that have a password.
const OLD_OFFICE: &[u8] = b"\xd0\xcf\x11\xe0";
const ENCRYPTED: &str = "EncryptedPackage";

fn has_stream(bytes: &[u8], name: &str) -> bool {
    let name: Vec<_> = name.encode_utf16().flat_map(u16::to_le_bytes).collect();
    memmem::find(bytes, &name).is_some()
}

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("it is not a PDF, a Word file or a workbook")]
    NoDocument,
    #[error("it is {0} that is damaged or cut off; check that it opens in a viewer")]
    Damaged(DocumentFormat),
    #[error("it is encrypted, and opens only with a password; ask for a copy without one")]
    Encrypted,
    #[error(
        "it is a PDF with no text, such as a scan; ask for the original, or add a text layer with \
         an OCR program"
    )]
    Scanned,
    #[error(
        "it is a PDF whose fonts do not say which letters they draw; ask for the original, or \
         replace its text layer with an OCR program"
    )]
    Unmapped,
    #[error("it is a Word file in the format of 2003 or before; save it as .docx or PDF")]
    OldWord,
    #[error("it has more than {0} {1}, the limit for a document; use a shorter one")]
    TooLarge(usize, &'static str),
}

/// Converts in this process, with no cap on time or memory. `process` adds those.
pub fn convert(bytes: Vec<u8>) -> Result<String, Error> {
    let format = DocumentFormat::of(&bytes).ok_or(Error::NoDocument)?;
    check_size(&bytes)?;
    if bytes.starts_with(OLD_OFFICE) && has_stream(&bytes, ENCRYPTED) {
        return Err(Error::Encrypted);
    }
    let blocks = match format {
        DocumentFormat::Pdf => pdf::read(bytes)?,
        DocumentFormat::Word if bytes.starts_with(OLD_OFFICE) => return Err(Error::OldWord),
        DocumentFormat::Word => word::read(&bytes)?,
        DocumentFormat::Workbook => workbook::read(&bytes)?,
    };
    let dialect = &schedule::dialect_of(&blocks);
    let blocks = schedule::rewrite(format, blocks, dialect);
    let page = html::page(format, &blocks, schedule::is_notice(&blocks, dialect));
    if page.len() > MOST_TEXT_MEGABYTES << 20 {
        return Err(Error::TooLarge(MOST_TEXT_MEGABYTES, "MB of text"));
    }
    Ok(page)
}

fn check_size(bytes: &[u8]) -> Result<(), Error> {
    match bytes.len() > MOST_MEGABYTES << 20 {
        true => Err(Error::TooLarge(MOST_MEGABYTES, "MB")),
        false => Ok(()),
    }
}
