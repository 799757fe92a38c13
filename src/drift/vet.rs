//! Whether a page is still the listing.
//!
//! Nothing here knows the words of an error page. A page is judged by how it differs from the last
//! one that was accepted, which works in any language.

use jiff::{ZonedDateTime, civil::Date};
use rustc_hash::FxHashSet;

use super::{Doubt, Fingerprint, Ground, is_upcoming};
use crate::{event::Record, extract::Reading, folding::folded, listing::ReadHow};

/// What was accepted before.
#[derive(Clone, Copy)]
pub struct Accepted<'a> {
    pub fingerprint: Option<&'a Fingerprint>,
    /// The page's records, and the whole site's.
    pub records: &'a [Record],
    pub listed: &'a [Record],
    pub confirmed_on: Option<Date>,
    /// The operator has rolled the pattern back, and no crawl has been accepted since.
    pub rolled_back: bool,
    /// The operator has changed the examples, so other records are to be expected.
    pub retaught: bool,
    /// The page is as it was, so other records are the work of another reader, as after an upgrade.
    pub is_same_page: bool,
}

/// Everything that speaks against a page, the plainest first.
pub fn vet_page(reading: &Reading, earlier: Accepted<'_>, now: &ZonedDateTime) -> Vec<Doubt> {
    // A feed that is cut off, or is no feed, has failed to parse already.
    let Some(fingerprint) = Fingerprint::of(reading) else {
        return Vec::from_iter(unsure(reading, earlier));
    };
    let mut doubts = Vec::new();
    let is_shell = reading.appearance.as_ref().is_some_and(|appearance| appearance.is_shell);
    let method = reading.listing.as_ref().map(|listing| listing.method);
    if earlier.fingerprint.is_some_and(|before| fingerprint.is_cut_short(before)) {
        doubts.push(Ground::CutOff.because("the page is cut off before its end"));
    }
    // A small page that has only lost its list has little text too.
    let is_itself = |before: &Fingerprint| {
        fingerprint.text_bytes > 0
            && !fingerprint.has_lost_frame(before)
            && !fingerprint.is_renamed(before)
    };
    if fingerprint.entries > reading.undated.len() {
        doubts.extend(
            vet_records(reading, &fingerprint, earlier, now).filter(|_| !earlier.is_same_page),
        );
    } else if fingerprint.entries > 0 {
        // Any page has links without dates.
        let is_new = earlier.fingerprint.filter(|_| !shares_titles(reading, earlier.records));
        doubts.extend(is_new.and_then(|before| vet_dateless(&fingerprint, before)));
    } else if is_shell
        && reading.next_pages.is_empty()
        && !earlier.fingerprint.is_some_and(is_itself)
    {
        doubts.push(Ground::Shell.because(
            "the page has scripts and next to no text: it is a bot challenge, or its scripts add \
             the events, which takes `render = true` and perhaps `wait_for`",
        ));
    } else if let Some(before) = earlier.fingerprint {
        doubts.extend(
            vet_dateless(&fingerprint, before).or_else(|| vet_emptiness(&fingerprint, before)),
        );
    }
    doubts.extend(unsure(reading, earlier));
    if earlier.rolled_back && method == Some(ReadHow::Relearned) {
        doubts.push(Ground::RolledBack.because("the pattern that was rolled back to does not fit"));
    }
    doubts
}

/// An unsure reading needs confirming once: by a person, or by agreeing with the stored events.
/// A page that was being published, and has only lost its pattern to an upgrade, is confirmed.
fn unsure(reading: &Reading, earlier: Accepted<'_>) -> Option<Doubt> {
    let (reason, listing) = (reading.unsure.as_ref()?, reading.listing.as_ref());
    let is_new =
        earlier.retaught || listing.is_some_and(|listing| listing.method == ReadHow::Relearned);
    let is_confirmed = !is_new && !earlier.records.is_empty()
        || shares_events(&reading.records, earlier.listed)
        || is_familiar(reading, earlier.records);
    let ignores_example = listing.is_some_and(|listing| listing.ignores_example);
    (ignores_example || !is_confirmed).then(|| Ground::Unsure.because(reason))
}

/// When all the dates are new, a body's meetings still keep their name. Keeping their hour or their
/// place says less, so it confirms only a reading that is more likely right than not.
fn is_familiar(reading: &Reading, known: &[Record]) -> bool {
    let titles: FxHashSet<_> = known.iter().map(|old| &old.title).collect();
    let places: FxHashSet<_> = known.iter().filter_map(|old| old.place.as_ref()).collect();
    let times: FxHashSet<_> = known.iter().filter_map(|old| old.starts_at.time()).collect();
    let is_likely = reading.listing.as_ref().is_some_and(|listing| listing.confidence >= 0.5);
    let familiar = reading.records.iter().filter(|new| {
        let has_habits = new.place.as_ref().is_some_and(|place| places.contains(place))
            || new.starts_at.time().is_some_and(|time| times.contains(&time));
        titles.contains(&new.title) || is_likely && has_habits
    });
    2 * familiar.count() > reading.records.len()
}

/// Signs that a page with no dated records is not the one that had them.
fn vet_dateless(fingerprint: &Fingerprint, before: &Fingerprint) -> Option<Doubt> {
    let reason = if fingerprint.text_bytes == 0 {
        "the page is blank".to_owned()
    } else if fingerprint.has_new_posts(before) && before.entries > 0 {
        "the page has dated posts, like news, and no events".to_owned()
    } else if fingerprint.is_renamed(before) {
        format!("the page has no events, and {}", fingerprint.renaming(before))
    } else if fingerprint.has_lost_frame(before) && fingerprint.shrinkage(before) > 0.0 {
        "the page has no events, and has lost the site's menus and most of its text".to_owned()
    } else {
        return None;
    };
    Some(Ground::AnotherPage.because(reason))
}

/// A list that has run out leaves its page shorter, with no dates in its place.
pub fn vet_emptiness(fingerprint: &Fingerprint, before: &Fingerprint) -> Option<Doubt> {
    let has_dates = before.entries > 0 && fingerprint.other_dates >= before.other_dates + 3;
    let is_as_long = before.entries >= 3 && fingerprint.text_bytes >= before.text_bytes;
    (has_dates || is_as_long).then(|| {
        Ground::Unread.because(
            "the page is not empty, but no events can be read from it; if it lists some, add one \
             as an [[example]]",
        )
    })
}

fn shares_titles(reading: &Reading, known: &[Record]) -> bool {
    let titles: FxHashSet<_> = known.iter().map(|record| &record.title).collect();
    reading.undated.iter().any(|entry| titles.contains(&entry.title))
}

/// The suspicion at which a page is held. A redesign shows several of the signs too, so none is
/// enough alone.
const TOO_SUSPECT: f32 = 3.0;

/// A page with none of the known events may be a redesign or a new season, or any other page that
/// has dates.
fn vet_records(
    reading: &Reading,
    fingerprint: &Fingerprint,
    earlier: Accepted<'_>,
    now: &ZonedDateTime,
) -> Option<Doubt> {
    let (listing, before) = (reading.listing.as_ref()?, earlier.fingerprint?);
    let records = &reading.records;
    if earlier.retaught || records.is_empty() || shares_events(records, earlier.listed) {
        return None;
    }
    let sign = |shown: bool| f32::from(u8::from(shown));
    let is_new = matches!(listing.method, ReadHow::Relearned | ReadHow::Discovered);
    // A plain pattern fits any heading over a date, so it says nothing for a page that has lost the
    // rest of itself.
    let is_remnant = records.len() <= 2
        && fingerprint.has_lost_frame(before)
        && fingerprint.shrinkage(before) > 0.0;
    let new_pattern = sign(is_new || is_remnant);
    let any_upcoming = |records: &[Record]| records.iter().any(|r| is_upcoming(r.starts_at, now));
    let was_over = |record: &Record| Some(record.starts_at.date()) <= earlier.confirmed_on;
    let fewness = match (fingerprint.entries, before.entries) {
        (1, 0 | 2..) => 1.0,
        (2, 5..) => 0.6,
        _ => 0.0,
    };
    let (renamed, renaming) = (sign(fingerprint.is_renamed(before)), fingerprint.renaming(before));
    let in_frame = sign(fingerprint.has_frame_of(before));
    let is_bare = records.iter().all(|record| record.url.is_none() && record.place.is_none());
    let is_untitled = records.iter().all(|record| fingerprint.is_named(&record.title));
    let evidence = [
        // Error pages and other sections name themselves.
        (1.0, renamed, renaming.as_str()),
        // A redesign changes the menus too.
        (0.6, renamed * in_frame, "the rest of the site is as it was"),
        // A notice says when the site will be back, in few words; a listing repeats.
        (1.5, new_pattern * fewness, "it has next to no dates"),
        (1.5, new_pattern * fingerprint.shrinkage(before), "most of its text has gone"),
        // A notice takes the list's place within the old menus, and has no link or venue.
        (1.2, new_pattern * fewness * in_frame * sign(is_bare), "other text has replaced its list"),
        // A date in a sentence has no title of its own.
        (1.0, new_pattern * fewness * sign(is_untitled), "nothing but the page names its event"),
        // News and archives look back.
        (0.7, sign(!any_upcoming(records)), "all its dates are past"),
        // Events are listed before they happen, so an earlier crawl would have seen one of these.
        (1.7, sign(records.iter().all(was_over)), "none was listed before its day"),
        // A redesign keeps the events that are still to come.
        (2.0, sign(any_upcoming(earlier.records)), "none of the upcoming events is on it"),
        (1.0, sign(fingerprint.has_new_posts(before)), "it has dated posts"),
        (1.0, 1.0 - listing.likeness, "its entries are unlike the earlier ones"),
        (2.0, new_pattern * (1.0 - listing.confidence), "its entries do not read as events"),
        // Other pages seldom have the listing's markup.
        (-1.0, 1.0 - new_pattern, "the stored pattern fits"),
    ];
    let suspicion: f32 = evidence.iter().map(|(weight, degree, _)| weight * degree).sum();
    tracing::debug!(suspicion, ?evidence, "vetted a page of unknown events");
    (suspicion >= TOO_SUSPECT).then(|| {
        let shown = evidence
            .iter()
            .filter(|(weight, degree, _)| *weight > 0.0 && *degree > 0.5)
            .map(|sign| sign.2);
        let shown = shown.collect::<Vec<_>>().join("; ");
        Ground::AnotherPage.because(format!("the page does not look like the listing: {shown}"))
    })
}

/// Whether enough of the records are known events for this to be the same listing. A redesign may
/// change which text is the title, so an exact time counts as well.
fn shares_events(records: &[Record], known: &[Record]) -> bool {
    let named = |record: &Record| (record.starts_at.date(), folded(&record.title));
    // Nearly always the first two settle it.
    let is_same = |record: &Record| known.iter().any(|old| old.essence() == record.essence());
    if records.len() >= 2 && records.iter().take(2).all(is_same) {
        return true;
    }
    let names: FxHashSet<_> = known.iter().map(named).collect();
    let times: FxHashSet<_> = known.iter().filter_map(|old| old.starts_at.instant()).collect();
    let is_known = |record: &&Record| {
        names.contains(&named(record))
            || record.starts_at.instant().is_some_and(|time| times.contains(&time))
    };
    let shared = records.iter().filter(is_known).count();
    shared >= 2 || shared == 1 && known.len().min(records.len()) <= 3
}
