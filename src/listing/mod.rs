//! A listing page to records.
//!
//! The page is surveyed for its lines and *mentions*, its dates and times. A mention of a day is an
//! *anchor*. The site's `pattern` gives each anchor its *extent* of the page, by a `cut`, and marks
//! which `pieces` of that are which `fields`. The marked extent is an *entry*. Its terms go through
//! the assembler, as those of a site's rules do, and come out as one record for each showing.
//!
//! Where there is no pattern, or it leaves something unread, one is learned first (`learn`), with a
//! fitted `model` to choose among the proposals. What words mean is in the `vocabulary`.

mod anchor;

mod common;
mod cut;
mod dittos;
mod entry;
mod example;
mod fields;
mod learn;
pub mod model;
mod outcome;
mod pattern;
mod pieces;
mod records;
mod repeats;
mod resolve;
mod ruled;
mod single;
mod stats;
mod status;
mod survey;
mod unshown_dates;
pub(super) mod vocabulary;

use std::cell::{Cell, RefCell};

use jiff::civil::Date;
use rustc_hash::FxHashSet;

use self::{
    anchor::Anchor,
    entry::Entry,
    learn::{Likeness, Old, Unread},
    pieces::Pieces,
    resolve::Resolved,
    stats::share,
    survey::Survey,
};
pub use self::{
    example::Example,
    outcome::{Listing, PassedOver, ReadHow},
    pattern::{MarkMemo, Memo, Pattern},
    single::SingleEvent,
    status::Markers,
};
use crate::{assemble::term::Range, event::Record, hedge::Hedge, when::Dialect};

/// What is known besides the page.
#[derive(Clone, Copy)]
pub struct Hints<'a> {
    pub url: &'a url::Url,
    /// The present, in the site's zone.
    pub now: &'a jiff::ZonedDateTime,
    /// The page's title, and how it writes dates.
    pub title: Option<&'a str>,
    pub dialect: &'a Dialect,
    pub examples: &'a [Example],
    /// The site's stored pattern, and the records of its last accepted crawl.
    pub pattern: Option<&'a Pattern>,
    pub known: &'a [Record],
    /// The events of the page's schema.org markup.
    pub marked: &'a [Record],
    /// From the page's last [`Listing`].
    pub first_seen: &'a [(u64, Date)],
    pub memo: Option<&'a MarkMemo>,
    /// What the site's rules or selectors found, if it has any.
    pub ruled: Option<&'a [Range]>,
}

/// A page made ready for reading: what learning and every pattern share.
struct Prepared<'a> {
    survey: &'a Survey<'a>,
    anchors: &'a [Anchor<'a>],
    pieces: &'a Pieces,
    /// The marks of the page's last version, and of this one.
    earlier: Option<&'a MarkMemo>,
    memo: RefCell<MarkMemo>,
    /// How many records have kept their marks.
    unchanged: Cell<usize>,
}

impl<'a> Prepared<'a> {
    fn new(survey: &'a Survey<'a>, anchors: &'a [Anchor<'a>], pieces: &'a Pieces) -> Self {
        let (memo, unchanged) = Default::default();
        Self { survey, anchors, pieces, earlier: None, memo, unchanged }
    }

    fn score(&self, anchor: &Anchor) -> f32 {
        anchor.score(self.survey, self.anchors)
    }
}

/// Days that only attributes give are written into the hedge, which the listing's spans are of.
pub fn read(hedge: &mut Hedge, hints: Hints<'_>) -> (Vec<Record>, Listing) {
    let survey = Survey::of(hedge, hints.dialect, hints.now.year());
    let fuller = hints.ruled.is_none().then(|| unshown_dates::written_out(&survey, hints.now));
    let Some(fuller) = fuller.flatten() else { return read_surveyed(&survey, &hints) };
    *hedge = fuller;
    read_surveyed(&Survey::of(hedge, hints.dialect, hints.now.year()), &hints)
}

fn read_surveyed(survey: &Survey, hints: &Hints) -> (Vec<Record>, Listing) {
    let (anchors, pieces) = (anchor::anchors(survey), Pieces::new(survey));
    let prepared = Prepared { earlier: hints.memo, ..Prepared::new(survey, &anchors, &pieces) };
    let Resolved { records, mut listing, .. } = match hints.ruled {
        Some(ruled) => ruled::read(&prepared, ruled, hints),
        None if hints.pattern.is_none() && hints.examples.is_empty() => {
            learn_as_stored(&prepared, hints)
        }
        None => read_or_learn(&prepared, hints),
    };
    let is_known = |record: &Record| hints.known.iter().any(|known| known.title == record.title);
    listing.likeness = match hints.known.is_empty() || records.iter().take(3).any(is_known) {
        true => 1.0,
        false => known_titles(hints).mean_resemblance(records.iter().map(|record| &*record.title)),
    };
    (records, listing)
}

fn known_titles(hints: &Hints) -> Likeness {
    Likeness::of(hints.known.iter().map(|record| &*record.title))
}

/// A site with stored events and no pattern, as after an upgrade, goes on being read as it was.
/// Where hints are not enough for that, a few of its events serve as examples.
fn learn_as_stored(prepared: &Prepared, hints: &Hints) -> Resolved {
    const EXAMPLES: usize = 3;
    let agreement = |resolved: &Resolved| {
        let name = |record: &Record| (record.starts_at.date(), record.title.clone());
        let read: FxHashSet<_> = resolved.records.iter().map(name).collect();
        share(hints.known, |known| read.contains(&name(known)))
    };
    let guided = read_or_learn(prepared, hints);
    if hints.known.is_empty() || agreement(&guided) >= 0.5 {
        return guided;
    }
    let examples = Vec::from_iter(stats::evenly(hints.known, EXAMPLES).map(Example::of));
    let taught = read_or_learn(prepared, &Hints { examples: &examples, ..*hints });
    if agreement(&taught) >= 0.5 { taught } else { guided }
}

/// Reads by the first of the pattern's layouts that leaves nothing unread.
fn read_or_learn(prepared: &Prepared, hints: &Hints) -> Resolved {
    let layouts = hints.pattern.map_or(&[][..], |pattern| &pattern.layouts);
    let mut nearest: Option<(usize, Vec<Entry>, Vec<Unread>)> = None;
    for (at, layout) in layouts.iter().enumerate() {
        let entries = layout.read(prepared);
        let is_last_chance = at + 1 == layouts.len() && nearest.is_none();
        if entries.is_empty() && !is_last_chance {
            continue;
        }
        let unread = layout.unread(prepared, &entries, hints);
        if unread.is_empty() {
            let mut resolved = resolve::entries(prepared, &entries, hints);
            (resolved.listing.method, resolved.listing.confidence) =
                (ReadHow::Matched, layout.confidence);
            return resolved;
        }
        if !entries.is_empty()
            && nearest.as_ref().is_none_or(|(_, most, _)| entries.len() > most.len())
        {
            nearest = Some((at, entries, unread));
        }
    }
    let old = nearest
        .as_ref()
        .map(|(at, entries, unread)| (*at, Old { layout: &layouts[*at], entries, unread }));
    learn_and_read(prepared, hints, old)
}

fn learn_and_read<'a>(
    prepared: &Prepared<'a>,
    hints: &Hints,
    old: Option<(usize, Old<'_, 'a>)>,
) -> Resolved {
    let learn::LearnedLayout { mut layout, entries, is_widened, evidence } =
        learn::learn(prepared, hints, old.map(|it| it.1));
    let mut resolved = resolve::entries(prepared, &entries, hints);
    let Resolved { records, listing, .. } = &mut resolved;
    let cause = old.and_then(|(_, old)| old.unread.first().copied()).unwrap_or(Unread::Page);
    let reason;
    (listing.method, reason) = match hints.pattern {
        None => (ReadHow::Discovered, "first learned".to_owned()),
        Some(_) if is_widened => (ReadHow::Widened, cause.to_string()),
        Some(_) => (ReadHow::Relearned, format!("{cause}{}", lost_fields(hints.known, records))),
    };
    if records.is_empty() {
        return resolved;
    }
    listing.confidence = match old.filter(|_| is_widened) {
        Some((_, old)) => old.layout.confidence,
        None => {
            let (confidence, doubts) = evidence.weigh(prepared, hints, &entries, records);
            listing.doubts = (confidence < model::bar()).then_some(doubts);
            confidence
        }
    };
    layout.confidence = listing.confidence;
    let replaced = old.filter(|_| is_widened).map(|(at, _)| at);
    listing.learned =
        Some((hints.pattern.cloned().unwrap_or_default().with(layout, replaced), reason));
    resolved
}

/// Names the fields that most events had, and that few have now.
fn lost_fields(known: &[Record], records: &[Record]) -> String {
    type Has = fn(&Record) -> bool;
    let fields: [(&str, Has); 6] = [
        ("time", |record| record.starts_at.time().is_some()),
        ("place", |record| record.place.is_some()),
        ("link", |record| record.url.is_some()),
        ("description", |record| record.description.is_some()),
        ("picture", |record| record.image.is_some()),
        ("price", |record| record.price.is_some()),
    ];
    let is_lost = |(_, has): &&(&str, Has)| share(known, has) > 0.5 && share(records, has) < 0.2;
    let lost: Vec<&str> = fields.iter().filter(is_lost).map(|(name, _)| *name).collect();
    if lost.is_empty() {
        String::new()
    } else {
        format!("; the events no longer have a {}", lost.join(" or a "))
    }
}
