//! Entries to records: each takes what its page states once, and repeats are dropped.

use jiff::civil::Date;
use xxhash_rust::xxh3::{xxh3_64, xxh3_64_with_seed};

use super::{
    Hints, Listing, Memo, PassedOver, Prepared, common, dittos,
    entry::{self, Entry},
    fields::Mark,
    records::{self, inherited_terms},
    repeats::{RankedRecord, without_repeats},
    survey::Survey,
    vocabulary::Senses,
};
use crate::{
    assemble::{
        Row,
        term::{Field, Range, Role},
        with_commons,
    },
    event::Record,
};

pub(super) struct Resolved {
    pub records: Vec<Record>,
    pub listing: Listing,
    /// The ranges that the records were assembled from.
    pub ranges: Vec<Range>,
}

pub(super) fn entries<'a>(prepared: &Prepared<'a>, all: &[Entry<'a>], hints: &Hints) -> Resolved {
    let (survey, entries) = (prepared.survey, entry::events(all, prepared.anchors));
    let (mut ranges, mut sources) = (Vec::new(), Vec::new());
    let common_title =
        hints.examples.iter().find_map(|it| common::taught_title(survey, &entries, it));
    for &entry in &entries {
        for mut terms in entry.terms(survey) {
            if let Some(Range { terms: above, .. }) = ranges.last() {
                dittos::fill(survey, &entry.extent, above, &mut terms);
            }
            if let Some(title) = common_title.as_ref().filter(|_| !entry.has(Mark::Title)) {
                terms.retain(|term| term.field != Field::Title);
                terms.push(title.clone());
            }
            ranges.push(Range {
                role: Role::Event,
                nodes: survey.nodes_of(&entry.extent.span),
                terms,
            });
            sources.push(entry);
        }
    }
    ranges.extend(common::remembered_time(survey, hints.known));
    ranges.extend(common::ranges(
        survey,
        &Vec::from_iter(all.iter().map(|entry| &entry.extent)),
        hints.examples,
    ));
    let mut rows = with_commons(survey.hedge, &ranges);
    for row in rows.iter_mut().filter(|row| sources[row.range].has(Mark::WeakPlace)) {
        let is_stated = row.inherited.iter().any(|term| term.field == Field::Place);
        row.own.retain(|term| !is_stated || term.field != Field::Place);
    }
    let first_seen: Vec<Option<(u64, Date)>> =
        sources.iter().map(|entry| first_seen(prepared, entry, hints)).collect();
    let origin = |row: &Row| (sources[row.range].list, first_seen[row.range].map(|(_, day)| day));
    let candidates =
        records::records(&rows, origin, survey, hints).into_iter().map(|(row, mut record)| {
            let entry = sources[rows[row].range];
            entry.complete(survey, &mut record);
            hints.examples.iter().for_each(|example| example.narrow(&mut record.title));
            candidate(survey, entry, &rows[row], record)
        });
    let records = without_repeats(candidates.collect());

    let mut is_used = vec![false; prepared.anchors.len()];
    all.iter().for_each(|entry| is_used[entry.extent.anchor.index] = true);
    let passed_over =
        prepared.anchors.iter().filter(|anchor| !is_used[anchor.index]).map(|anchor| PassedOver {
            span: anchor.span.clone(),
            reason: anchor.objection(survey),
            is_posting_date: anchor.is_posting_date(survey),
        });
    let listing = Listing {
        terms: rows.iter().flat_map(|row| &row.own).map(|&term| term.clone()).collect(),
        inherited: inherited_terms(&rows),
        extents: entries.iter().map(|entry| entry.extent.span.clone()).collect(),
        passed_over: passed_over.collect(),
        first_seen: first_seen.iter().flatten().copied().collect(),
        memo: Memo { marks: prepared.memo.take(), ..Memo::default() },
        unchanged: prepared.unchanged.take(),
        ..Listing::default()
    };
    Resolved { records, listing, ranges }
}

/// "Today" is the day on which its entry was first seen, so a page that is not updated does not
/// move the event each day. If the list's next written day changes, "today" counts afresh.
fn first_seen(prepared: &Prepared, entry: &Entry, hints: &Hints) -> Option<(u64, Date)> {
    let (survey, anchor) = (prepared.survey, entry.extent.anchor);
    anchor.mention.is_relative().then(|| {
        let later = prepared.anchors[anchor.index..].iter().take(100);
        let written =
            later.filter(|it| it.path == anchor.path).find(|it| !it.mention.is_relative());
        let seed = xxh3_64(written.map_or("", |it| survey.slice(&it.span)).as_bytes());
        let texts = [Some(&anchor.span), entry.title()].into_iter().flatten();
        let key =
            texts.fold(seed, |hash, span| xxh3_64_with_seed(survey.slice(span).as_bytes(), hash));
        let earlier = hints.first_seen.iter().find(|(earlier, _)| *earlier == key);
        earlier.copied().unwrap_or((key, hints.now.date()))
    })
}

fn candidate(survey: &Survey, entry: &Entry, row: &Row, record: Record) -> RankedRecord {
    let anchor = entry.extent.anchor;
    let line = &survey.lines[anchor.line].span;
    let is_document = line.len() < 300 && survey.senses(anchor.line).has(Senses::DOCUMENT)
        || !entry.has(Mark::Title)
            && survey.outline().subject(survey, anchor.line).has(Senses::DOCUMENT);
    let has_own_time =
        entry.has(Mark::Start) || row.own.iter().any(|term| term.field == Field::Time);
    let is_in_passing = !anchor.opens_line && line.len() > 160;
    RankedRecord {
        list: entry.list,
        written_at: [Some(&anchor.span), entry.title(), entry.get(Mark::Start)]
            .map(|span| Some(span?.start)),
        has_own_title: entry.has(Mark::Title),
        has_own_time: has_own_time && record.starts_at.time().is_some(),
        is_mention: is_document || is_in_passing || !entry.has(Mark::Title) && !has_own_time,
        is_in_grid: anchor.is_bare_number(),
        record,
    }
}
