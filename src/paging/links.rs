//! Links that lead to more of the same listing.

use std::sync::LazyLock;

use jiff::{civil::Date, tz::TimeZone};
use rustc_hash::{FxHashMap, FxHashSet};
use url::Url;

use super::{
    month_in,
    numbers::{self, page_number, shown_number},
};
use crate::{
    folding::folded,
    hedge::Node,
    page::Page,
    source::{Context, Reading, links::absolute},
    when::{Dialect, Part},
};

/// A label longer than this is a sentence or a title.
const LONGEST_LABEL: usize = 48;
const FORWARD_ARROWS: [char; 9] = ['>', '›', '»', '→', '▶', '＞', '≫', '►', '❯'];

#[derive(Clone, Copy, PartialEq, Eq)]
enum Step {
    /// The rest of this list.
    Page,
    /// An arrow or a "More", which may lead anywhere.
    Vague,
    /// The next month, week or year, which may have events even if this one has none.
    Period,
}

static STEPS: LazyLock<FxHashMap<String, Step>> = LazyLock::new(|| {
    let lines = numbers::WORDS.lines();
    let lists = lines.filter_map(|line| match line.split_once(": ")? {
        ("page", list) => Some((Step::Page, list)),
        ("vague", list) => Some((Step::Vague, list)),
        ("period", list) => Some((Step::Period, list)),
        _ => None,
    });
    lists
        .flat_map(|(step, list)| list.split(", ").map(move |words| (folded(words), step)))
        .collect()
});

/// The next page, and then the later months.
pub(crate) fn next_pages(
    page: &Page,
    url: &Url,
    base: &Url,
    reading: &Reading,
    context: Context<'_>,
) -> Vec<Url> {
    let today = context.now.date();
    let days = || reading.records.iter().map(|record| record.starts_at.date());
    let goes_into_the_past = days().next() > days().next_back() && days().all(|day| day < today);
    let goes_on = !goes_into_the_past && days().len() + reading.undated.len() > 0;
    let own_month = month_in(url);
    let language = context.options.language.as_deref().or(page.language.as_deref());

    // A link past the horizon is found too, so that the page is read again as that moves.
    let years = today.year()..=context.options.horizon.last_day(context.now).year() + 1;
    let years: Vec<String> = years.map(|year| year.to_string()).collect();

    let declared = page.links.iter().filter(|link| has_word(&link.rel, "next"));
    let declared = declared.filter_map(|link| Some((Step::Vague, absolute(&link.href, base)?)));
    let anchors =
        page.hedge.nodes().filter(|node| node.name() == "a" && node.text().len() <= LONGEST_LABEL);
    let linked = anchors.filter_map(|anchor| {
        let href = anchor.attribute("href")?;
        if let Some(step) = step_of(anchor) {
            return Some((step, absolute(href, base)?));
        }
        if points_to_month(anchor.text(), language, context) {
            return Some((Step::Period, absolute(href, base)?));
        }
        let number = shown_number(anchor.text());
        let has_year = || years.iter().any(|year| href.contains(year));
        let link = (number.is_some() || has_year()).then(|| absolute(href, base))??;
        if number.is_some_and(|number| numbers::leads_on(number, url, &link)) {
            return Some((Step::Page, link));
        }
        let month = month_in(&link).filter(|month| *month >= today.first_of_month())?;
        let is_shown = days().len() > 0 && days().all(|day| day.first_of_month() == month);
        (Some(month) != own_month && !is_shown && names_the_month(anchor.text(), month, language))
            .then_some((Step::Period, link))
    });
    let onward = declared.chain(linked).filter_map(|(step, mut link)| {
        link.set_fragment(None);
        let month = month_in(&link).filter(|month| Some(*month) != own_month);
        let leads_on = match (month, step) {
            (Some(month), _) => own_month.is_none_or(|own| month > own),
            (None, Step::Period) => true,
            (None, Step::Page) => goes_on,
            (None, Step::Vague) => goes_on && is_sibling(url, &link),
        };
        leads_on.then_some((month, link))
    });
    let mut onward: Vec<_> = onward.collect();
    onward.sort_by_key(|(month, _)| *month);
    let mut seen = FxHashSet::from_iter([url.clone()]);
    onward.into_iter().map(|(_, link)| link).filter(|link| seen.insert(link.clone())).collect()
}

fn named(text: &str) -> Option<Step> {
    let mut words = folded(text);
    words.retain(|c| !c.is_ascii_digit());
    STEPS.get(&words).copied()
}

fn step_of(anchor: Node<'_>) -> Option<Step> {
    let text = anchor.text();
    if text.contains(char::is_alphabetic) {
        let marks = ["rel", "class"].map(|name| anchor.attribute(name));
        let is_marked = marks.into_iter().flatten().any(|value| has_word(value, "next"));
        // A part that is hidden from sight may follow the word that a reader sees.
        let seen = || anchor.children().next().filter(|first| first.text() != text);
        let is_vague = is_marked || seen().is_some_and(|seen| named(seen.text()).is_some());
        let label = || named(anchor.attribute("aria-label")?);
        return named(text).or_else(label).or(is_vague.then_some(Step::Vague));
    }
    let parts = std::iter::once(anchor).chain(anchor.descendants().take(4));
    let mut labels = parts
        .clone()
        .flat_map(|node| ["aria-label", "title", "alt"].map(|name| node.attribute(name)));
    let marks = parts
        .chain(anchor.parent())
        .flat_map(|node| ["rel", "class", "id"].map(|name| node.attribute(name)));
    let is_marked = |word| marks.clone().flatten().any(|value| has_word(value, word));
    // Beside "›", "»" leads to the last page.
    let arrows = || anchor.lineage().nth(2).map_or("", Node::text).chars().rev().take(12);
    let is_last = is_marked("last") || text == "»" && arrows().any(|c| matches!(c, '›' | '>'));
    let is_arrow =
        !text.is_empty() && text.chars().all(|c| FORWARD_ARROWS.contains(&c)) && !is_last;
    labels
        .find_map(|label| named(label?))
        .or((is_marked("next") || is_arrow).then_some(Step::Vague))
}

fn has_word(value: &str, word: &str) -> bool {
    value.split([' ', '-', '_']).any(|own| own.eq_ignore_ascii_case(word))
}

/// Blogs declare the next post as `rel="next"`. A next page differs in its query or a number.
fn is_sibling(url: &Url, link: &Url) -> bool {
    url.path() == link.path()
        || page_number(link).is_some()
        || link
            .path()
            .strip_prefix(url.path())
            .is_some_and(|rest| rest.trim_matches('/').parse::<u8>().is_ok())
}

/// "March", "3", "3月" or "Mar 2027 »", but not a day or a title.
fn names_the_month(text: &str, month: Date, language: Option<&str>) -> bool {
    if let Ok(number) = text.parse::<i8>() {
        return number == month.month();
    }
    let dialect = Dialect::of_page(text, language, &TimeZone::UTC);
    let [mention] = &dialect.find(text)[..] else { return false };
    let rest = [&text[..mention.span.start], &text[mention.span.end..]].concat();
    mention.has_month()
        && !mention.has_day()
        && rest.chars().filter(|c| c.is_alphabetic()).count() <= 8
}

/// "February »" or "2月 >": a month alone and an arrow, unless its year is past or out of reach.
fn points_to_month(text: &str, language: Option<&str>, context: Context<'_>) -> bool {
    let Some(name) = text.strip_suffix(FORWARD_ARROWS) else { return false };
    let name = name.trim_end_matches(FORWARD_ARROWS).trim_end();
    let dialect = Dialect::of_page(name, language, &TimeZone::UTC);
    let whole = dialect.find(name).into_iter().find(|mention| mention.span == (0..name.len()));
    let years = context.now.year()..=context.options.horizon.last_day(context.now).year();
    let word =
        || dialect.read_as(Part::Month, name).filter(|_| name.chars().all(char::is_alphabetic));
    name.contains(char::is_alphabetic)
        && whole.or_else(word).is_some_and(|month| {
            month.has_month()
                && !month.has_day()
                && month.year().is_none_or(|year| years.contains(&year))
        })
}
