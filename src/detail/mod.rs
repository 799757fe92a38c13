//! Detail pages: each is about one event, and has what the listing leaves out.

mod clues;
mod facts;
mod page;
mod pattern;
mod undated;

pub use facts::{Facts, complete, with_gaps};
pub use page::DetailPage;
pub use pattern::DetailPattern;
pub(super) use undated::{dateless_rows, undated};
use url::Url;

use crate::source::Context;

/// Whether a link is worth fetching as a page, by its ending.
pub fn is_page(url: &Url) -> bool {
    let files = [
        "pdf", "doc", "docx", "xls", "xlsx", "ppt", "pptx", "zip", "ics", "jpg", "jpeg", "png",
        "gif", "mp3", "mp4",
    ];
    let ending = url.path().rsplit_once('.').map_or("", |(_, ending)| ending);
    !files.iter().any(|file| file.eq_ignore_ascii_case(ending))
}

/// Each page's facts, and a new pattern if most of the pages no longer fit the site's.
pub fn read(
    pages: &[DetailPage],
    pattern: Option<&DetailPattern>,
    context: Context<'_>,
) -> (Vec<Facts>, Option<DetailPattern>) {
    let weigh = |pattern: Option<&DetailPattern>| -> Vec<_> {
        pages.iter().map(|page| pattern?.weigh(&page.hedge, &page.clues)).collect()
    };
    let mut weighed = weigh(pattern);
    let strays = pages.iter().zip(&weighed).filter(|(_, weighed)| weighed.is_none());
    let strays: Vec<_> = strays.map(|(page, _)| (&page.hedge, page.clues.as_slice())).collect();
    let learned =
        (strays.len() > 1 && 2 * strays.len() > pages.len()).then(|| DetailPattern::learn(&strays));
    if learned.is_some() {
        weighed = weighed
            .into_iter()
            .zip(weigh(learned.as_ref()))
            .map(|(old, new)| old.or(new))
            .collect();
    }
    let facts = pages
        .iter()
        .zip(weighed)
        .map(|(page, clues)| page.facts(clues.as_deref().unwrap_or(&page.clues), context.now));
    (facts.collect(), learned)
}
