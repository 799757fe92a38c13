//! The address of an image. With lazy loading, `src` is a placeholder and the real one is elsewhere.

use crate::hedge::Node;

/// The attributes that may hold it, the likeliest first.
pub(super) const SOURCES: [&str; 7] = [
    "data-src",
    "data-lazy-src",
    "data-original",
    "data-srcset",
    "data-lazy-srcset",
    "src",
    "srcset",
];

pub fn picture_of(image: Node<'_>) -> Option<&str> {
    SOURCES.iter().find_map(|name| {
        let written = image.attribute(name)?.trim();
        let address = if name.ends_with("srcset") {
            written.split(' ').next()?.trim_end_matches(',')
        } else {
            written
        };
        Some(address).filter(|address| !address.is_empty() && !address.starts_with("data:"))
    })
}
