//! What a link says of where it leads.

use jiff::tz::TimeZone;
use percent_encoding::percent_decode_str;
use url::Url;

use super::words::SpacedText;
use crate::{hedge::Node, page::Page, source::links::absolute, when::Dialect};

/// A longer text is a whole card or paragraph.
const LONGEST_LABEL: usize = 200;
/// In nodes.
const LONGEST_SECTION: usize = 400;
const DOCUMENTS: [&str; 7] = ["pdf", "docx", "xlsx", "xlsm", "xlsb", "xls", "ods"];

pub(super) struct PageLink<'a> {
    pub node: Node<'a>,
    /// With no fragment.
    pub url: Url,
    pub label: &'a str,
    pub words: SpacedText,
    /// The last part of its path that is a name, with its query.
    pub name: SpacedText,
}

/// Those that pass a first test, which is given each one's element and text.
pub(super) fn links<'a>(
    page: &'a Page,
    base: &Url,
    is_wanted: fn(Node<'_>, &str) -> bool,
) -> impl Iterator<Item = PageLink<'a>> {
    let anchors = page.hedge.nodes().filter(|node| matches!(node.name(), "a" | "area"));
    anchors.filter_map(move |node| {
        let label = Some(label(node)).filter(|label| is_wanted(node, label))?;
        let mut url = absolute(node.attribute("href")?, base)?;
        url.set_fragment(None);
        let name =
            SpacedText::of(&decoded(&format!("{} {}", last_name(&url), url.query().unwrap_or(""))));
        Some(PageLink { node, url, label, words: SpacedText::of(label), name })
    })
}

fn label(link: Node<'_>) -> &str {
    let parts = std::iter::once(link).chain(link.descendants().take(4));
    let described =
        parts.flat_map(|it| ["aria-label", "alt", "title"].map(|name| it.attribute(name)));
    let text = [link.text()].into_iter().chain(described.flatten()).find(|text| !text.is_empty());
    let text = text.unwrap_or_default();
    &text[..text.floor_char_boundary(LONGEST_LABEL)]
}

/// By its address, or by a note such as "(PDF, 80 kB)".
pub(super) fn is_document(address: &str, label: &str) -> bool {
    let path = address.split(['?', '#']).next().unwrap_or_default().trim_end();
    let ending = path.rsplit_once('.').map_or("", |(_, ending)| ending);
    DOCUMENTS.iter().any(|known| known.eq_ignore_ascii_case(ending))
        || label.as_bytes().windows(3).any(|letters| letters.eq_ignore_ascii_case(b"pdf"))
}

fn last_name(url: &Url) -> &str {
    let stems = url.path().rsplit('/').map(|part| part.rsplit_once('.').map_or(part, |it| it.0));
    let is_name = |stem: &&str| !["", "index", "default"].contains(&stem.to_lowercase().as_str());
    stems.into_iter().find(is_name).unwrap_or_default()
}

pub(super) fn decoded(text: &str) -> String {
    percent_decode_str(text).decode_utf8_lossy().into_owned()
}

impl PageLink<'_> {
    pub fn has(&self, list: &str) -> bool {
        self.words.has(list) || self.name.has(list)
    }

    /// A link such as "See all" takes its words from the heading above it.
    pub fn with_heading(mut self, page: &Page) -> Self {
        if self.words.share("more") == Some(1.0) {
            let earlier =
                (0..self.node.id()).rev().take(LONGEST_SECTION).map(|id| page.hedge.node(id));
            let mut headings =
                earlier.filter(|node| matches!(node.name(), "h1" | "h2" | "h3" | "h4"));
            // An entry of the section has its own heading, in an element that has ended.
            let is_over = |heading: &Node<'_>| {
                let section = heading.lineage().find(|it| it.text().len() > heading.text().len());
                section.is_some_and(|section| self.node.lineage().any(|it| it == section))
            };
            if let Some(heading) =
                headings.find(is_over).filter(|it| it.text().len() <= LONGEST_LABEL)
            {
                self.words = SpacedText::of(heading.text());
            }
        }
        self
    }

    pub fn is_document(&self) -> bool {
        is_document(self.url.path(), self.label)
    }

    pub fn is_in_menu(&self) -> bool {
        let is_menu = |node: Node<'_>| {
            let names = ["class", "id", "role"].into_iter().filter_map(|name| node.attribute(name));
            matches!(node.name(), "nav" | "header")
                || names.into_iter().any(|name| name.contains("nav") || name.contains("menu"))
        };
        self.node.lineage().take(8).filter(|node| node.name() != "body").any(is_menu)
    }

    /// Whether it names one day, as a link to one event or meeting does.
    pub fn names_a_day(&self) -> bool {
        let mentions = Dialect::of_page(self.label, None, &TimeZone::UTC).find(self.label);
        mentions
            .iter()
            .any(|mention| mention.has_day() && mention.has_month() && !mention.is_range())
    }

    /// The last year that it covers: 2027 for "2026-27" and for 令和8年度.
    pub fn year(&self) -> Option<i16> {
        let mentions = Dialect::of_page(self.label, None, &TimeZone::UTC).find(self.label);
        let mentioned = mentions.iter().filter_map(|mention| mention.year()).max();
        let year = mentioned.max(last_year(&self.words)).or_else(|| last_year(&self.name))?;
        Some(year.saturating_add(self.has("fiscal").into()))
    }
}

fn last_year(words: &SpacedText) -> Option<i16> {
    let mut last: Option<i16> = None;
    for number in words.numbers().filter_map(|digits| digits.parse::<i16>().ok()) {
        last = match last {
            _ if (1990..2100).contains(&number) => last.max(Some(number)),
            Some(year) if number == (year + 1) % 100 => Some(year + 1),
            _ => last,
        };
    }
    last
}
