//! Known events that are still on the page or in the feed, with "Sold out" or "Cancelled" where
//! their date was.

use std::{cmp::Reverse, ops::Range};

use rustc_hash::{FxHashMap, FxHashSet};

use super::{Context, Reading};
use crate::{
    event::{Record, Status},
    hedge::{Hedge, Node},
    listing::vocabulary::{Senses, WORDS},
    source::DatelessRow,
};

const LONGEST_ENTRY: usize = 2000;
const LONGEST_REMARK: usize = 80;
/// Each missing event costs a search of the page, and each place that has its title a closer look.
const MOST_BYTES_SEARCHED: usize = 64 << 20;
const MOST_SOUGHT: usize = 64;
/// Putting a row back costs a pass over the feed's records.
const MOST_ROWS: usize = 1000;

/// Gives each such entry the date that it had, and its remark as a note or a status. `known` has
/// the events of all the site's pages, since entries move from one to the next.
pub fn keep_dateless<'a>(
    reading: &mut Reading,
    known: impl Iterator<Item = &'a Record>,
    context: Context<'_>,
) {
    if reading.listing.is_none() && reading.dateless.is_empty() {
        return;
    }
    let read: FxHashSet<_> =
        reading.records.iter().map(|new| (new.starts_at.date(), &new.title)).collect();
    let missing = known.filter(|old| {
        old.ends_at.unwrap_or(old.starts_at).date() >= context.now.date()
            && !read.contains(&(old.starts_at.date(), &old.title))
            && context.options.wants(old)
    });
    let missing: Vec<_> = missing.collect();
    match reading.listing {
        Some(_) => keep_entries(reading, &missing),
        None => keep_rows(reading, &missing),
    }
}

/// A feed's reader has set its dateless rows aside. Of several events with a row's title, it is the
/// one with its id or its link, or else the next.
fn keep_rows(reading: &mut Reading, missing: &[&Record]) {
    let mut by_title: FxHashMap<&str, Vec<&Record>> = FxHashMap::default();
    missing.iter().for_each(|old| by_title.entry(&old.title).or_default().push(old));
    for row in reading.dateless.iter().filter(|row| is_remarked(row)).take(MOST_ROWS) {
        let Some(namesakes) = by_title.get_mut(&*row.title) else { continue };
        let has_key = |old: &&Record| {
            row.source_id.is_some() && old.source_id == row.source_id
                || old.url.as_ref().zip(row.url.as_ref()).is_some_and(|(a, b)| a.ends_with(b))
        };
        if !namesakes.is_empty() {
            let old = namesakes.remove(namesakes.iter().position(has_key).unwrap_or(0));
            let record = with_remark(old, bare(&row.written));
            insert(&mut reading.records, Record { source_id: row.source_id.clone(), ..record });
            reading.warnings.retain(|warning| *warning != row.warning);
        }
    }
}

pub(super) fn is_remarked(row: &DatelessRow) -> bool {
    is_remark(bare(&row.written))
}

/// On a web page, each missing event is looked for by its title.
fn keep_entries(Reading { records, hedge, undated, .. }: &mut Reading, missing: &[&Record]) {
    let sought = missing.iter().copied().take(MOST_BYTES_SEARCHED / hedge.text().len().max(1));
    let found: Vec<_> =
        sought.filter(|old| hedge.text().contains(&old.title)).take(MOST_SOUGHT).collect();

    let mut used = Vec::new();
    for old in &found {
        let titles = hedge.text().match_indices(&old.title).take(MOST_SOUGHT);
        let mut titles: Vec<_> = titles.map(|(at, title)| at..at + title.len()).collect();
        if titles.len() <= records.iter().filter(|new| new.title.contains(&old.title)).count() {
            continue;
        }
        titles.retain(|title| !used.contains(title));
        let others: Vec<_> =
            records.iter().chain(found.iter().copied()).map(|it| &*it.title).collect();
        let remark_of =
            |title: &Range<usize>| remark_in(&entry_around(hedge, title, &others)?, old, records);
        let Some((title, remark)) =
            titles.into_iter().find_map(|it| remark_of(&it).map(|remark| (it, remark)))
        else {
            continue;
        };
        used.push(title);
        undated.retain(|link| link.title != old.title);
        insert(records, with_remark(old, remark));
    }
}

/// By its date, since a list's order tells which events it had no room for.
fn insert(records: &mut Vec<Record>, record: Record) {
    let before = records.iter().rposition(|other| !record.starts_at.is_before(other.starts_at));
    records.insert(before.map_or(0, |at| at + 1), record);
}

fn with_remark(old: &Record, remark: &str) -> Record {
    let (status, note) = match WORDS.senses(remark) {
        senses if senses.has(Senses::CANCELLED) => (Status::Cancelled, None),
        senses if senses.has(Senses::POSTPONED) => (Status::Postponed, None),
        _ if is_undecided(remark) => (Status::Postponed, Some(remark.to_owned())),
        _ => (Status::Scheduled, Some(remark.to_owned())),
    };
    Record { status, note, source_id: None, ..old.clone() }
}

/// The other texts of the entry that has a title, the likeliest to stand for its date first.
fn entry_around<'a>(
    hedge: &'a Hedge,
    title: &Range<usize>,
    titles: &[&str],
) -> Option<Vec<&'a str>> {
    let (text, node) = (hedge.text(), hedge.node_at(title.start)?);
    let beside = |node: Node<'_>| {
        let Range { start, end } = node.span();
        [text.get(start..title.start), text.get(title.end..end)].map(Option::unwrap_or_default)
    };
    // Words that run on from the title make it part of a sentence, or of another title.
    let [head, tail] = beside(node);
    if head.ends_with(char::is_alphanumeric) || tail.starts_with(char::is_alphanumeric) {
        return None;
    }
    let has_title = |text: &str| titles.iter().any(|title| text.contains(title));
    let is_entry =
        |it: &Node<'_>| it.text().len() <= LONGEST_ENTRY && !beside(*it).into_iter().any(has_title);
    let entry = node.lineage().take_while(is_entry).last().unwrap_or(node);
    let is_other_text = |it: &Node<'_>| it.is_text() && *it != node && !bare(it.text()).is_empty();

    let mut texts = vec![head, tail];
    if entry.text().trim() == node.text().trim() {
        // The entry is no element of its own: it may be a `dd` after a `dt`, or a line.
        let before = (0..node.id()).rev().map(|id| hedge.node(id)).find(is_other_text);
        let after = (node.id()..hedge.len()).map(|id| hedge.node(id)).find(is_other_text);
        texts.extend(before.into_iter().chain(after).map(Node::text));
    } else {
        texts.extend(entry.descendants().filter(is_other_text).map(Node::text));
        // A short badge, such as "Free" or "New", was probably there before.
        texts.sort_by_key(|text| Reverse((WORDS.senses(text).has(Senses::STATUS), text.len())));
    }
    Some(texts)
}

/// Nothing, if the entry is one that has been read: another of a series, or the event after a move.
fn remark_in<'a>(entry: &[&'a str], old: &Record, records: &[Record]) -> Option<&'a str> {
    let numbers = entry.iter().flat_map(|text| text.split(|c: char| !c.is_ascii_digit()));
    let numbers: Vec<i8> = numbers.filter_map(|number| number.parse().ok()).collect();
    let mut namesakes = records.iter().filter(|new| new.title.contains(&old.title));
    if namesakes.any(|new| numbers.contains(&new.starts_at.date().day())) {
        return None;
    }
    let mut texts = entry.iter().map(|text| bare(text));
    texts.find(|text| is_remark(text) && old.price.as_deref() != Some(text))
}

fn bare(text: &str) -> &str {
    text.trim_matches(|c: char| !c.is_alphanumeric())
}

/// A badge alone, or a few words that call the event off, but not "cancelled if wet".
fn is_remark(text: &str) -> bool {
    let senses = WORDS.senses(text);
    let is_badge = senses.has(Senses::BADGE) && WORDS.covers(text, Senses::BADGE);
    let is_status = senses.has(Senses::STATUS) && !senses.has(Senses::CONDITION);
    text.len() <= LONGEST_REMARK && (is_badge || is_status || is_undecided(text))
}

/// "Date TBC", but not "Venue TBC".
fn is_undecided(text: &str) -> bool {
    WORDS.wholly(text, Senses::UNKNOWN | Senses::DATE_LABEL).has(Senses::UNKNOWN)
}
