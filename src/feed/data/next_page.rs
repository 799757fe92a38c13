//! The address of a feed's next page.

use serde_json::Value;
use url::Url;

use crate::{
    mapping::{JsonMapping, scalar},
    source::links::with_parameter,
};

/// Where APIs give their next page's address.
const NEXT_ADDRESSES: [&str; 19] = [
    "/info/next",
    "/pagination/next_url",
    "/meta/next_page_url",
    "/d/__next",
    "/next_rest_url",
    "/next",
    "/next_url",
    "/next_page_url",
    "/nextPageUrl",
    "/@odata.nextLink",
    "/links/next",
    "/odata.nextLink",
    "/meta/links/next",
    "/links/next/href",
    "/_links/next/href",
    "/meta/next",
    "/paging/next",
    "/pagination/next",
    "/pagination/nextPageUrl",
];
/// Where they give this page's number and the number of pages.
const PAGE_NUMBERS: [(&str, &str); 8] = [
    ("/pagination/page", "/pagination/total_pages"),
    ("/pagination/current_page", "/pagination/total_pages"),
    ("/pagination/page_number", "/pagination/page_count"),
    ("/page/current", "/page/total"),
    ("/page", "/total_pages"),
    ("/page", "/totalPages"),
    ("/current_page", "/last_page"),
    ("/meta/current_page", "/meta/last_page"),
];

/// An empty page may name one too: Google Calendar's does.
pub(super) fn find(document: &Value, url: &Url, mapping: &JsonMapping) -> Option<Url> {
    if let Some(path) = &mapping.next {
        let found = path.0.query(document).first().filter(|found| !found.is_boolean());
        let found = scalar(found?)?;
        return match &mapping.next_parameter {
            Some(name) => Some(with_parameter(url, name, &found)),
            None => url.join(&found).ok(),
        };
    }
    let mut addresses = NEXT_ADDRESSES.iter().filter_map(|key| document.pointer(key)?.as_str());
    if let Some(address) = addresses.find(|address| address.contains(['/', '?'])) {
        let next = url.join(address).ok()?;
        // Squarespace links to the next page as HTML.
        let format = url.query_pairs().find(|(name, _)| name == "format");
        return Some(
            format
                .map_or_else(|| next.clone(), |(name, value)| with_parameter(&next, &name, &value)),
        );
    }
    if let Some(token) = document["nextPageToken"].as_str() {
        return Some(with_parameter(url, "pageToken", token));
    }
    // GraphQL's connections.
    let mut lists = document["data"].as_object().into_iter().flat_map(|data| data.values());
    if let Some(list) = lists.find(|list| list["pageInfo"]["hasNextPage"] == true) {
        return Some(with_parameter(url, "after", list["pageInfo"]["endCursor"].as_str()?));
    }
    let number = |key| document.pointer(key)?.as_u64();
    let (page, pages) =
        PAGE_NUMBERS.into_iter().find_map(|(page, pages)| number(page).zip(number(pages)))?;
    (page < pages).then(|| with_parameter(url, "page", &(page + 1).to_string()))
}
