//! Bytes to a hedge.
//!
//! The bytes become text (`decode`), lol_html finds its `tokens`, and html5ever arranges them in a
//! `tree` as a browser would (`build`). That tree is cut down to what the site's file asks for
//! (`prune`) and mended (`unnest`). What a reader would see of it is copied into a hedge (`flatten`).

mod build;
mod decode;
mod flatten;
mod grid;
mod head;
mod options;
mod picture;
mod prune;
mod selector;
mod shown;
mod tags;
#[cfg(test)]
mod tests;
mod tokens;
mod tree;
mod unnest;

use std::borrow::Cow;

pub use decode::Charset;
pub use grid::Grid;
pub use options::{Options, TagName};
pub use picture::picture_of;
pub use selector::Selector;
pub use shown::Shown;

use crate::hedge::Hedge;

/// Building a browser's tree takes time in proportion to its depth for every tag.
const DEEPEST: u32 = 2048;
const MOST_NODES: usize = 1_000_000;

#[derive(Clone, Debug, Default)]
pub struct Page {
    /// What the page shows, under one `body`.
    pub hedge: Hedge,
    /// The encoding that it was read in.
    pub charset: Option<Charset>,
    pub title: Option<String>,
    /// The `lang` of the page, as written.
    pub language: Option<String>,
    /// The `href` of `<base>`, as written.
    pub base: Option<String>,
    pub links: Vec<HeadLink>,
    /// The `src` of each frame and iframe, as written.
    pub frames: Vec<String>,
    /// The text of each script that holds JSON or JSON-LD.
    pub data_scripts: Vec<String>,
    /// The size of the other scripts, with their start tags.
    pub script_bytes: usize,
    /// The markup ends within a tag, or within an element whose end tag is not optional.
    pub cut_off: bool,
    /// It has an end tag for the body or the document, which many whole pages lack.
    pub has_end: bool,
}

/// A `<link>`. Its `rel` and `type` are in lower case, and empty where it has none.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct HeadLink {
    pub rel: String,
    pub media_type: String,
    pub href: String,
}

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Error {
    #[error(
        "it is not valid {0}; save it as UTF-8, or set `encoding` to the one that it is written \
         in, such as \"shift_jis\" or \"windows-1252\""
    )]
    Encoding(&'static str),
    #[error("its elements are nested more than {DEEPEST} deep; check that it is the right page")]
    TooDeep,
    #[error("it has more than {MOST_NODES} elements and texts; give the address of a shorter page")]
    TooLarge,
    #[error("nothing on it matches `keep`; correct the selector, or remove it")]
    NothingKept,
}

/// The text of a source that is not read as a page. `charset` is that of the HTTP header.
pub fn decode<'a>(
    bytes: &'a [u8],
    charset: Option<&str>,
    options: &Options,
) -> Result<Cow<'a, str>, Error> {
    let decoded = decode::Decoded::new(bytes, charset, options.encoding);
    decoded.check(&decoded.text)?;
    Ok(decoded.text)
}

/// Reads a page. `charset` is that of the HTTP header.
pub fn read(bytes: &[u8], charset: Option<&str>, options: &Options) -> Result<Page, Error> {
    let decoded = decode::Decoded::new(bytes, charset, options.encoding);
    let (mut tree, mut page) = build::build(&decoded.text, options)?;
    if options.prunes() {
        prune::prune(&mut tree, options)?;
    }
    // Selectors are written for the tree that a browser shows.
    if !options.every_element {
        unnest::unnest(&mut tree);
    }
    page.hedge = flatten::flatten(&tree, options, |_| {});
    // A stray byte in a comment or a script garbles no event.
    decoded.check(page.hedge.text())?;
    page.charset = Some(decoded.charset());
    Ok(page)
}
