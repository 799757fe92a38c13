//! Word's named styles, each of which may be based on another.

use roxmltree::Node;
use rustc_hash::FxHashMap;

use super::{attribute, child, children, value};

/// Styles can be based on each other in a circle.
const LONGEST_CHAIN: usize = 10;

/// What a style, a paragraph or a run sets. What it leaves unset is inherited.
#[derive(Clone, Copy, Default)]
pub(super) struct Formatting {
    pub size: Option<f64>,
    pub bold: Option<bool>,
    pub struck: Option<bool>,
    pub hidden: Option<bool>,
    /// Headings are 0 to 8, and body text is 9.
    pub outline: Option<usize>,
}

impl Formatting {
    pub fn of(node: Node<'_, '_>) -> Self {
        let run = child(node, "rPr");
        let switch = |name| {
            let value = attribute(child(run?, name)?, "val");
            Some(!matches!(value, Some("0" | "false" | "off")))
        };
        let half_points = run.and_then(|run| value(run, "sz")?.parse::<u16>().ok());
        Self {
            size: half_points.map(|size| f64::from(size) / 2.0),
            bold: switch("b"),
            struck: switch("strike").or(switch("dstrike")),
            hidden: switch("vanish"),
            outline: child(node, "pPr").and_then(|it| value(it, "outlineLvl")?.parse().ok()),
        }
    }

    pub fn or(self, inherited: Self) -> Self {
        Self {
            size: self.size.or(inherited.size),
            bold: self.bold.or(inherited.bold),
            struck: self.struck.or(inherited.struck),
            hidden: self.hidden.or(inherited.hidden),
            outline: self.outline.or(inherited.outline),
        }
    }
}

pub(super) struct Styles {
    named: FxHashMap<String, (Formatting, Option<String>)>,
    /// Of a paragraph that names no style.
    pub default: Formatting,
}

impl Styles {
    pub fn read(root: Node<'_, '_>) -> Self {
        let named = children(root, "style").filter_map(|style| {
            let parent = value(style, "basedOn").map(String::from);
            Some((attribute(style, "styleId")?.to_owned(), (Formatting::of(style), parent)))
        });
        let is_normal = |style: &Node<'_, '_>| {
            attribute(*style, "type") == Some("paragraph") && attribute(*style, "default").is_some()
        };
        let normal = children(root, "style").find(is_normal);
        let base = child(root, "docDefaults").and_then(|it| child(it, "rPrDefault"));
        let default = normal.into_iter().chain(base).map(Formatting::of).reduce(Formatting::or);
        Self { named: named.collect(), default: default.unwrap_or_default() }
    }

    pub fn named(&self, id: Option<&str>) -> Formatting {
        let first = id.and_then(|id| self.named.get(id));
        let chain = std::iter::successors(first, |(_, parent)| self.named.get(parent.as_ref()?));
        chain.take(LONGEST_CHAIN).map(|(own, _)| *own).fold(Formatting::default(), Formatting::or)
    }
}
