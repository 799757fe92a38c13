//! OPML, as feed readers export it. Its folders and categories become tags.

use roxmltree::Node;

use super::Listed;
use crate::feed::parse_xml;

const DEEPEST_FOLDERS: usize = 8;

pub(super) fn entries(text: &str) -> Result<Vec<Listed>, String> {
    parse_xml(text, outlines)
}

fn outlines(opml: Node<'_, '_>) -> Vec<Listed> {
    let entry = |(number, outline): (usize, Node<'_, '_>)| {
        let url = first_of(outline, &["xmlUrl", "url", "htmlUrl"])?;
        let folders =
            outline.ancestors().skip(1).take(DEEPEST_FOLDERS).filter(is_outline).filter_map(name);
        let categories = first_of(outline, &["category"]).unwrap_or_default().split([',', '/']);
        Some(Listed {
            place: format!("outline {number}"),
            url: url.to_owned(),
            name: name(outline).filter(|name| *name != url).unwrap_or_default().to_owned(),
            tags: folders.chain(categories).collect::<Vec<_>>().join(","),
            ..Listed::default()
        })
    };
    (1..).zip(opml.descendants().filter(is_outline)).filter_map(entry).collect()
}

fn is_outline(node: &Node<'_, '_>) -> bool {
    node.has_tag_name("outline")
}

fn name<'a>(outline: Node<'a, '_>) -> Option<&'a str> {
    first_of(outline, &["text", "title"])
}

/// Programs differ in the case of these names.
fn first_of<'a>(outline: Node<'a, '_>, names: &[&str]) -> Option<&'a str> {
    let value = |name: &&str| {
        let attribute = outline.attributes().find(|it| it.name().eq_ignore_ascii_case(name))?;
        Some(attribute.value()).filter(|value| !value.trim().is_empty())
    };
    names.iter().find_map(value)
}
