//! Rebuilds a PDF's paragraphs and tables from where its glyphs and lines are drawn.
//!
//! | Step | Gives |
//! |---|---|
//! | `marks` | The glyphs and the straight lines of a page |
//! | `words` | Words, on a page turned so that they run from left to right |
//! | `margins` | The pages without what each of them repeats |
//! | `small_months` | The page without the numbers of a year planner's calendars |
//! | `grid`, `ruled` | Tables that are drawn with lines |
//! | `flow` | The rest in reading order: `columns`, tables that are only `aligned`, `paragraphs` |
//!
//! Distances are in points, or in ems where they depend on the size of the text. y grows downwards.

mod aligned;
mod characters;
mod columns;
mod flow;
mod grid;
mod items;
mod lines;
mod margins;
mod marks;
mod paragraphs;
mod rows;
mod ruled;
mod small_months;
mod words;

use hayro_interpret::{
    InterpreterCache,
    hayro_syntax::{LoadPdfError, Pdf},
    kurbo::Rect,
};

use self::{marks::Marks, words::PdfWord};
use super::{DocumentFormat, Error, MOST_PAGES, blocks::Block};

/// A page that has been turned upright.
struct PdfPage {
    area: Rect,
    words: Vec<PdfWord>,
    /// Horizontal and vertical lines, each as a thin rectangle.
    rules: Vec<Rect>,
    shades: Vec<Rect>,
}

pub(super) fn read(bytes: Vec<u8>) -> Result<Vec<Block>, Error> {
    // The parser salvages what it can of half a file, which would pass for a shorter schedule.
    if !is_whole(&bytes) {
        return Err(Error::Damaged(DocumentFormat::Pdf));
    }
    let pdf = Pdf::new(bytes).map_err(|error| match error {
        LoadPdfError::Decryption(_) => Error::Encrypted,
        LoadPdfError::Invalid => Error::Damaged(DocumentFormat::Pdf),
    })?;
    if pdf.pages().len() > MOST_PAGES {
        return Err(Error::TooLarge(MOST_PAGES, "pages"));
    }
    let cache = InterpreterCache::new();
    let (mut pages, mut mapped, mut unmapped, mut is_drawn_on) = (Vec::new(), 0, 0, false);
    for page in pdf.pages().iter() {
        if page.raw().contains_key(b"Contents") && page.page_stream().is_none() {
            return Err(Error::Damaged(DocumentFormat::Pdf));
        }
        let marks = Marks::of(page, &cache);
        mapped += marks.glyphs.iter().filter(|glyph| !glyph.is_space()).count();
        unmapped += marks.unmapped;
        is_drawn_on |= !marks.shades.is_empty();
        pages.push(words::page(marks));
    }
    match mapped {
        // Bullets and logos often stand for no letter.
        _ if 4 * unmapped > mapped => return Err(Error::Unmapped),
        0 if is_drawn_on => return Err(Error::Scanned),
        0 => return Err(Error::Damaged(DocumentFormat::Pdf)),
        _ => {}
    }

    let footer = margins::strip(&mut pages);
    let mut blocks = Vec::new();
    for page in pages {
        let mut more = flow::page(ruled::tables(page)).into_iter().peekable();
        if let Some(Block::Table(table)) = blocks.last_mut()
            && let Some(Block::Table(rest)) =
                more.next_if(|it| matches!(it, Block::Table(rest) if rest.width() == table.width()))
        {
            table.continue_with(rest);
        }
        blocks.extend(more);
    }
    blocks.extend(footer);
    Ok(blocks)
}

/// A PDF ends in `%%EOF`. One that is laid out for the web has another near its start, so the mark
/// must be in the second half, which still allows for a server that prints something after it.
fn is_whole(bytes: &[u8]) -> bool {
    memchr::memmem::rfind(&bytes[bytes.len() / 2..], b"%%EOF").is_some()
}
