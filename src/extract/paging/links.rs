//! Links that lead to more of the same listing.

use std::sync::LazyLock;

use jiff::civil::Date;
use rustc_hash::{FxHashMap, FxHashSet};
use url::{Position, Url};

use super::months::month_in;
use crate::{
    event::Record,
    extract::{Context, feed::text::folded, finish::absolute},
    hedge::Node,
    page::Page,
    when::Dialect,
};

/// A label longer than this is a sentence or a title.
const LONGEST_LABEL: usize = 48;
const FORWARD_ARROWS: [char; 9] = ['>', '›', '»', '→', '▶', '＞', '≫', '►', '❯'];

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Step {
    /// The rest of this list.
    Page,
    /// The next month, week or year, which may have events even if this one has none.
    Period,
}

static WORDS: LazyLock<FxHashMap<String, Step>> = LazyLock::new(|| {
    let lines = include_str!("../../../data/paging-words.txt").lines();
    let lists = lines.filter_map(|line| match line.split_once(": ")? {
        ("page", list) => Some((Step::Page, list)),
        ("period", list) => Some((Step::Period, list)),
        _ => None,
    });
    lists
        .flat_map(|(step, list)| list.split(", ").map(move |words| (folded(words), step)))
        .collect()
});

/// The next page, then the later months.
pub(in crate::extract) fn next_pages(
    page: &Page,
    (url, base): (&Url, &Url),
    records: &[Record],
    has_entries: bool,
    context: Context<'_>,
) -> Vec<Url> {
    let today = context.now.date();
    let days = || records.iter().map(|record| record.starts_at.date());
    let (first, last) = (days().next(), days().next_back());
    let goes_into_the_past = first > last && days().all(|day| day < today);
    let own_month = month_in(url);

    let declared = page.links.iter().filter(|link| has_word(&link.rel, "next"));
    let declared =
        declared.filter_map(|link| absolute(&link.href, base)).filter(|link| is_sibling(url, link));
    let mut found: Vec<_> = declared.map(|link| (Step::Page, link)).collect();
    let mut dialect = None;
    let number = page_number(url).saturating_add(1);
    for anchor in
        page.hedge.nodes().filter(|node| node.name() == "a" && node.text().len() <= LONGEST_LABEL)
    {
        let Some(href) = anchor.attribute("href") else {
            continue;
        };
        let link = || absolute(href, base);
        if let Some(step) = step_of(anchor) {
            found.extend(link().map(|link| (step, link)));
        } else if anchor.text().parse() == Ok(number)
            && link().is_some_and(|link| page_number(&link) == number)
        {
            found.extend(link().map(|link| (Step::Page, link)));
        } else if href.contains("20")
            && let Some(link) = link()
                .filter(|link| month_in(link).is_some_and(|month| month >= today.first_of_month()))
        {
            let language = context.options.language.as_deref().or(page.language.as_deref());
            let dialect = dialect.get_or_insert_with(|| {
                Dialect::of_page(page.hedge.text(), language, context.now.time_zone())
            });
            if names_a_month(anchor.text(), dialect)
                && month_in(&link) != own_month.or(only_month(records))
            {
                found.push((Step::Period, link));
            }
        }
    }
    found.iter_mut().for_each(|(_, link)| link.set_fragment(None));
    found.retain(|(step, link)| match month_in(link).filter(|month| Some(*month) != own_month) {
        Some(month) => own_month.is_none_or(|own| month > own),
        None => *step == Step::Period || has_entries && !goes_into_the_past,
    });
    found.sort_by_cached_key(|(step, link)| (*step, month_in(link)));
    let mut seen = FxHashSet::from_iter([url.clone()]);
    found.into_iter().map(|(_, link)| link).filter(|link| seen.insert(link.clone())).collect()
}

fn step_of(anchor: Node<'_>) -> Option<Step> {
    let named = |text: &str| {
        let words = folded(text).replace(|c: char| c.is_ascii_digit(), "");
        WORDS.get(&words).copied()
    };
    let text = anchor.text();
    let is_declared = anchor.attribute("rel").is_some_and(|rel| has_word(rel, "next"));
    if text.contains(char::is_alphanumeric) {
        return named(text).or(is_declared.then_some(Step::Page));
    }
    let parts = std::iter::once(anchor).chain(anchor.descendants().take(4));
    let mut labels =
        parts.flat_map(|node| ["aria-label", "title", "alt"].map(|name| node.attribute(name)));
    let marks = anchor
        .lineage()
        .take(2)
        .flat_map(|node| ["rel", "class", "id"].map(|name| node.attribute(name)));
    let is_marked = |word| marks.clone().flatten().any(|value| has_word(value, word));
    // Beside "›", "»" leads to the last page.
    let arrows = || anchor.lineage().nth(2).map_or("", Node::text).chars().rev().take(12);
    let is_last = is_marked("last") || text == "»" && arrows().any(|c| matches!(c, '›' | '>'));
    let is_arrow =
        !text.is_empty() && text.chars().all(|c| FORWARD_ARROWS.contains(&c)) && !is_last;
    labels.find_map(|label| named(label?)).or((is_marked("next") || is_arrow).then_some(Step::Page))
}

fn has_word(value: &str, word: &str) -> bool {
    value.split([' ', '-', '_']).any(|own| own.eq_ignore_ascii_case(word))
}

/// Blogs declare the next post as `rel="next"`. A next page differs in its query or a number.
fn is_sibling(url: &Url, link: &Url) -> bool {
    url.path() == link.path() || page_number(link) > 1 || month_in(link).is_some()
}

/// From `?page=3`, `/page/3/` or `index_3.html`; 1 if there is none.
fn page_number(url: &Url) -> u32 {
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
    numbers.next().unwrap_or(1)
}

/// "March", "3月" or "Mar 2027 »", but not a day or a title.
fn names_a_month(text: &str, dialect: &Dialect) -> bool {
    let [mention] = &dialect.find(text)[..] else { return false };
    let rest = [&text[..mention.span.start], &text[mention.span.end..]].concat();
    mention.has_month()
        && !mention.has_day()
        && rest.chars().filter(|c| c.is_alphabetic()).count() <= 8
}

/// The month of a page whose address does not say, if it shows just one.
fn only_month(records: &[Record]) -> Option<Date> {
    let mut months = records.iter().map(|record| record.starts_at.date().first_of_month());
    let first = months.next()?;
    months.all(|month| month == first).then_some(first)
}
