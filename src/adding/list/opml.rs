//! OPML, as feed readers export it. Its folders and categories become tags.

use roxmltree::{Document, Node, ParsingOptions};

use super::Listed;

pub(super) fn entries(text: &str) -> Result<Vec<Listed>, String> {
    // Blank lines above the declaration are not XML, but are common.
    let skipped = text[..text.len() - text.trim_start().len()].matches('\n').count();
    let text = text.trim_start().to_owned();
    let options = ParsingOptions { allow_dtd: true, ..ParsingOptions::default() };
    let opml = Document::parse_with_options(&text, options)
        .map_err(|error| format!("it is OPML, but damaged or cut off: {error}"))?;
    let (mut line, mut counted) = (1 + skipped, 0);
    let entry = |outline: Node<'_, '_>| {
        let url = first_of(outline, &["xmlUrl", "url", "htmlUrl"])?;
        let start = outline.range().start.max(counted);
        line += text[counted..start].matches('\n').count();
        counted = start;
        let folders = outline.ancestors().skip(1).filter(is_outline).filter_map(name);
        let categories = first_of(outline, &["category"]).unwrap_or_default().split([',', '/']);
        Some(Listed {
            place: format!("line {line}"),
            url: url.to_owned(),
            name: name(outline).filter(|name| *name != url).unwrap_or_default().to_owned(),
            tags: folders.chain(categories).collect::<Vec<_>>().join(","),
            ..Listed::default()
        })
    };
    Ok(opml.descendants().filter(is_outline).filter_map(entry).collect())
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
