//! The numbers of pages, in links and in addresses.

use url::{Position, Url};

use crate::folding::folded;

pub(super) const WORDS: &str = include_str!("../../data/paging-words.txt");

/// From "2", "[2]", "２" or "Page 2".
pub(super) fn shown_number(label: &str) -> Option<u32> {
    let label = label.contains(char::is_numeric).then(|| folded(label))?;
    let words = WORDS.lines().filter_map(|line| line.strip_prefix("number: "));
    let words = words.flat_map(|list| list.split(", "));
    words
        .fold(&label[..], |rest, word| rest.trim_start_matches(word).trim_end_matches(word))
        .parse()
        .ok()
}

/// Whether a link that shows a number is to the page after this one, or to a later offset in the
/// same list. Addresses may count pages from 0.
pub(super) fn leads_on(shown: u32, url: &Url, link: &Url) -> bool {
    if let Some(later) = offset(link) {
        return url.path() == link.path() && later > offset(url).unwrap_or(0);
    }
    page_number(link).is_some_and(|number| {
        (number..=number + 1).contains(&shown)
            && page_number(url).map_or(shown == 2, |own| number == own + 1)
    })
}

/// From `?page=3`, `/page/3/` or `index_3.html`.
pub(super) fn page_number(url: &Url) -> Option<u32> {
    let address = url[Position::BeforePath..Position::AfterQuery].to_ascii_lowercase();
    let marks = ["page", "paged", "pageno", "pg", "?p", "&p", "/p", "index", "list", "seite"];
    let after = marks.iter().flat_map(|mark| address.split(mark).skip(1));
    let mut numbers = after.filter_map(|rest| {
        let rest = rest.strip_prefix(['=', '/', '_', '-', ':']).unwrap_or(rest);
        rest.split(|c: char| !c.is_ascii_digit())
            .next()
            .filter(|digits| digits.len() < 4)?
            .parse()
            .ok()
    });
    numbers.next()
}

/// From `?start=20`: how many entries are passed over.
fn offset(url: &Url) -> Option<u16> {
    let is_offset = |name: &str| matches!(name, "start" | "offset" | "limitstart" | "skip");
    url.query_pairs().find(|(name, _)| is_offset(name))?.1.parse().ok()
}
