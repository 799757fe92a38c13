//! A web page: what it shows, then the data that it carries, then where it leads.

use rustc_hash::FxHashSet;
use url::Url;

use super::{
    Appearance, Context, Error, Reading, Source, Undated,
    reconcile::{Additions, reconcile},
};
use crate::{
    detail,
    feed::{embedded, schema_org},
    find,
    listing::{self, Hints, MarkMemo, Memo, ReadHow},
    page::{self, Page},
    paging, recurring,
    source::{FEW, links::absolute},
    when::Dialect,
};

/// A page with less text than this has no room for a list of events.
const SHELL_TEXT: usize = 400;

/// Also gives the address that the page's links are relative to.
pub(crate) fn read(source: Source<'_>, context: Context<'_>) -> Result<(Reading, Url), Error> {
    let options = context.options;
    let mut page = page::read(source.bytes, source.charset, &options.page)?;
    let base = page.base.as_deref().and_then(|base| absolute(base, source.url));
    let base = base.unwrap_or_else(|| source.url.clone());
    let language = options.language.as_deref().or(page.language.as_deref());
    let Memo { dates, marks } = context.memo.and_then(Memo::from_bytes).unwrap_or_default();
    let dialect =
        Dialect::of_next_version(page.hedge.text(), language, context.now.time_zone(), dates);
    let mut reading = match options.json.is_set() {
        true => read_embedded(source, context)?,
        false => read_visible(&mut page, &dialect, &marks, source, context)?,
    };
    if let Some(listing) = &mut reading.listing {
        listing.memo.dates = dialect.take_memo();
    }
    if let Some(listing) = &reading.listing
        && options.details
        && !options.is_taught()
    {
        reading.undated = if reading.records.len() > FEW {
            detail::dateless_rows(&page.hedge, &reading.records, listing, source.url, &base)
        } else {
            let links = detail::undated(&page.hedge, source.url, &base);
            let is_listing =
                links.len() > 4 * reading.records.len() && are_expected(&links, context);
            if is_listing { links } else { Vec::new() }
        };
    }
    reading.next_pages = paging::next_pages(&page, source.url, &base, &reading, context);
    reading.next_pages.extend(paging::frames(&page, &base, reading.records.len()));
    if reading.records.len() <= FEW
        || reading.records.iter().all(|it| it.starts_at.date() < context.now.date())
    {
        reading.next_pages.extend(find::schedules(&page, source.url, &base, context));
    }
    reading.feeds = paging::feeds(&page, &base);
    let text_bytes = page.hedge.text().len();
    reading.appearance = Some(Appearance {
        is_shell: page.script_bytes > 0 && text_bytes < SHELL_TEXT && reading.records.is_empty(),
        title: page.title,
        text_bytes,
        cut_off: page.cut_off,
        has_end: page.has_end,
    });
    reading.language = page.language;
    reading.hedge = page.hedge;
    reading.charset = page.charset;
    Ok((reading, base))
}

/// Links count as undated events only if one has a known title. Otherwise a listing that has been
/// emptied would pass for a list of them.
fn are_expected(links: &[Undated], context: Context<'_>) -> bool {
    let upcoming = context.known.iter().filter(|old| old.starts_at.date() >= context.now.date());
    let mut upcoming = upcoming.peekable();
    let titles: FxHashSet<_> = links.iter().map(|entry| &entry.title).collect();
    upcoming.peek().is_none() || upcoming.any(|old| titles.contains(&old.title))
}

fn read_visible(
    page: &mut Page,
    dialect: &Dialect,
    marks: &MarkMemo,
    source: Source<'_>,
    context: Context<'_>,
) -> Result<Reading, Error> {
    let options = context.options;
    let ruled = options.ranges(&page.hedge);
    let Reading { records: marked, reread_at, .. } = schema_org::read(page, context);
    let hints = Hints {
        marked: &marked,
        url: source.url,
        now: context.now,
        title: page.title.as_deref(),
        dialect,
        examples: &options.examples,
        pattern: context.pattern,
        first_seen: context.first_seen,
        memo: Some(marks),
        known: context.known,
        ruled: ruled.as_deref(),
    };
    let (mut records, mut listing) = listing::read(&mut page.hedge, hints);
    let is_trusted =
        ruled.is_some() || records.len() > FEW || options.is_taught() && !records.is_empty();
    let outweighs = |found: usize| !is_trusted && found > 2 * records.len();
    let additions = if outweighs(marked.len()) {
        Additions::All
    } else if options.is_taught() {
        Additions::None
    } else {
        Additions::Shown(page.hedge.text())
    };
    if !is_trusted && additions != Additions::All {
        let embedded = read_embedded(source, context)?;
        if outweighs(embedded.records.len()) {
            return Ok(embedded);
        }
    }
    let note = (!marked.is_empty()).then(|| reconcile(&mut records, marked, additions));
    listing.warnings.extend(options.selector_misses(&page.hedge));
    let is_listed = additions != Additions::All;
    let unsure =
        listing.doubts.as_deref().filter(|_| is_listed && !options.is_taught()).map(next_step);
    let method = listing.method;
    // Scripts that hold no events today may tomorrow.
    let may_be_in_scripts = records.is_empty() && page.script_bytes > 0;
    let mut reading = Reading {
        records,
        warnings: std::mem::take(&mut listing.warnings),
        first_seen: std::mem::take(&mut listing.first_seen),
        notes: note.into_iter().collect(),
        unsure,
        listing: is_listed.then_some(listing),
        reread_at: reread_at.or(context.tomorrow().filter(|_| may_be_in_scripts)),
        ..Reading::default()
    };
    recurring::add_from_page(&mut reading, page, dialect, context);
    check_examples(&mut reading, method, page, dialect, context);
    Ok(reading)
}

fn next_step(doubts: &str) -> String {
    format!(
        "{doubts}; if the events are right, `hedgerow accept` confirms them, and if not, give one as an [[example]]"
    )
}

/// An example that is not honoured holds any pattern that is learned with it. One that has left the
/// page holds only a first reading, since every event leaves in the end. Once its day has passed, or
/// its site has edited it, it holds no later pattern.
fn check_examples(
    reading: &mut Reading,
    method: ReadHow,
    page: &Page,
    dialect: &Dialect,
    context: Context<'_>,
) {
    let examples = context.options.examples.iter().filter(|_| method != ReadHow::Rules);
    let faults = examples.filter_map(|example| {
        let (text, entries) =
            (page.hedge.text(), reading.listing.iter().flat_map(|it| &it.extents));
        let fault = example.fault(&reading.records, text, context.now.date())?;
        let entries = entries.filter_map(|span| text.get(span.clone()));
        let is_outdated = fault.has_passed || example.has_been_edited(entries, dialect);
        Some((fault, is_outdated))
    });
    let is_first = context.pattern.is_none() && context.known.is_empty();
    let mut holding = None;
    for (fault, is_outdated) in faults {
        let is_unmet = match (fault.is_absent, is_outdated) {
            (true, _) => is_first && !fault.has_passed,
            (false, true) => context.pattern.is_none(),
            (false, false) => method != ReadHow::Matched,
        };
        if is_unmet && holding.is_none() {
            holding = Some(fault.message);
        } else if is_first || !fault.has_passed {
            reading.warnings.push(fault.message);
        }
    }
    if let Some(listing) = &mut reading.listing {
        listing.ignores_example = holding.is_some();
    }
    reading.unsure = holding.or(reading.unsure.take());
}

fn read_embedded(source: Source<'_>, context: Context<'_>) -> Result<Reading, Error> {
    let html = page::decode(source.bytes, source.charset, &context.options.page)?;
    let mut reading = embedded::read(&html, source.url, context);
    reading.notes.push("The events are from JSON in the page's scripts.".into());
    // A page's digest leaves its scripts out, so it would not show that these have changed.
    reading.reread_at = Some(context.now.timestamp());
    Ok(reading)
}
