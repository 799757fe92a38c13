//! The text of one of Word's paragraphs.

use roxmltree::Node;

use super::{Referenced, attribute, child, styles::Formatting, value, within};
use crate::document::text::{Style, TextLine};

/// What Word uses where nothing sets a size.
const DEFAULT_SIZE: f64 = 10.0;

pub(super) struct Paragraph {
    /// If it is a heading.
    pub level: Option<usize>,
    /// Each line as the parts that its tabs divide. None of them is blank.
    pub lines: Vec<Vec<TextLine>>,
}

impl Paragraph {
    pub fn read(node: Node<'_, '_>, parts: &Referenced) -> Self {
        let formatting = |node, properties, style| {
            let style = child(node, properties).and_then(|it| value(it, style));
            Formatting::of(node).or(parts.styles.named(style))
        };
        let inherited = formatting(node, "pPr", "pStyle").or(parts.styles.default);
        let mut lines = vec![vec![TextLine::default()]];
        for piece in within(node, &["t", "tab", "ptab", "br", "cr", "noBreakHyphen"]) {
            let own = formatting(piece.parent().unwrap_or(piece), "rPr", "rStyle").or(inherited);
            let link = piece.ancestors().find(|it| it.tag_name().name() == "hyperlink");
            let style = Style {
                size: own.size.unwrap_or(DEFAULT_SIZE),
                bold: own.bold == Some(true),
                struck: own.struck == Some(true),
                link: link.and_then(|link| parts.targets.get(attribute(link, "id")?).cloned()),
            };
            let Some(line) = lines.last_mut().filter(|_| own.hidden != Some(true)) else {
                continue;
            };
            match (piece.tag_name().name(), line.last_mut()) {
                ("br" | "cr", _) => lines.push(vec![TextLine::default()]),
                ("t", Some(part)) => part.push(piece.text().unwrap_or_default(), &style),
                ("noBreakHyphen", Some(part)) => part.push("-", &style),
                _ => line.push(TextLine::default()),
            }
        }
        lines.iter_mut().for_each(|line| line.retain(|part| !part.is_blank()));
        lines.retain(|line| !line.is_empty());
        let level = inherited.outline.filter(|&outline| outline < 9);
        Self { level: level.map(|outline| 1 + outline.min(5)), lines }
    }
}
