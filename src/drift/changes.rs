//! What a crawl's records would do to a site's sightings.

use jiff::{SignedDuration, Timestamp, ZonedDateTime, civil::Date};
use rustc_hash::{FxHashMap, FxHashSet};

use super::{
    Doubt, Ground, PushedOff, Sighting,
    identity::{is_under_way, pair},
    is_upcoming,
};
use crate::event::{Record, Status};

/// Fewer upcoming events than this can all be called off in the ordinary way.
pub const FEWEST_FOR_ALARM: usize = 3;
/// How long an upcoming event must be missing before it is withdrawn.
pub const GRACE: SignedDuration = SignedDuration::from_hours(24);

/// How the records were come by.
#[derive(Clone, Debug, Default)]
pub struct Circumstances {
    /// A new pattern read them, so any field may be given differently.
    pub redesigned: bool,
    /// The site's file has changed, perhaps to take a wrong field away.
    pub corrected: bool,
    /// A page could not be read, and any event may be on it.
    pub incomplete: bool,
    /// `max_pages` was reached, so later events may be on pages that were not read.
    pub truncated: bool,
    /// How many records filters that have just been edited left out.
    pub newly_filtered: usize,
    pub pushed_off: PushedOff,
    /// How many upcoming events the last few crawls have lost, less those that they gained.
    pub recent_losses: usize,
    /// When what is missing is to be withdrawn, if its absence did not begin with this crawl.
    pub withdraw_at: Option<Timestamp>,
}

#[derive(Debug, Default)]
pub struct SightingChanges {
    pub added: Vec<Record>,
    /// Sightings that have changed, or come back.
    pub edited: Vec<(i64, Record)>,
    /// How many of those have come back.
    pub returned: usize,
    /// Sightings that are no longer listed, and when each is withdrawn unless it comes back.
    pub missing: Vec<(i64, Option<Timestamp>)>,
    /// Unlisted sightings that the site now has room to show and does not, and when each is
    /// withdrawn unless it has such a time already.
    pub still_missing: Vec<(i64, Timestamp)>,
    /// The circumstances' recent losses, with this crawl's.
    pub losses: usize,
    /// Why the changes should not be made.
    pub doubt: Option<Doubt>,
}

impl SightingChanges {
    /// `stored` has the listed sightings first.
    pub fn new(
        mut records: Vec<Record>,
        stored: &[Sighting],
        circumstances: Circumstances,
        now: &ZonedDateTime,
    ) -> Self {
        drop_repeats(&mut records);
        let partners = pair(&records, stored, circumstances.redesigned, now);
        let edge = circumstances.truncated.then(|| last_day_read(&records)).flatten();
        let is_beyond = |old: &Sighting| edge.is_some_and(|day| old.record.starts_at.date() >= day);
        let is_pushed_off = |old: &Sighting| circumstances.pushed_off.has(old.record);
        // Events are pushed off the end by others, which leaves the list about as long.
        let listed = stored.iter().filter(|old| old.listed).count();
        let is_as_long = 2 * records.len() > listed;
        let is_awaited = |old: &Sighting| {
            let is_out_of_sight = is_pushed_off(old) || is_as_long && is_beyond(old);
            old.listed && is_upcoming(old.record.starts_at, now) && !is_out_of_sight
        };
        let mut count = Tally {
            records: records.len(),
            known: partners.iter().flatten().count(),
            listed,
            recent_losses: circumstances.recent_losses,
            upcoming: stored.iter().filter(|old| is_awaited(old)).count(),
            ..Tally::default()
        };

        let mut changes = Self::default();
        let mut seen = vec![false; stored.len()];
        let mut retitled: FxHashMap<String, FxHashSet<&String>> = FxHashMap::default();
        for (mut record, partner) in records.into_iter().zip(partners) {
            let Some(index) = partner else {
                changes.added.push(record);
                continue;
            };
            let old = &stored[index];
            seen[index] = true;
            if is_under_way(old.record, &record, now) && !is_upcoming(old.record.starts_at, now) {
                record.starts_at = old.record.starts_at;
            }
            if !circumstances.corrected && old.record.starts_at.date() < now.date() {
                keep_time_and_place(&mut record, old.record);
            }
            // In another zone, the same instant may fall on another day.
            let (was, is) = (old.record.starts_at, record.starts_at);
            let moved = was.date() != is.date()
                && (was.instant().is_none() || was.instant() != is.instant());
            count.moved += usize::from(moved && is_awaited(old));
            count.titled_by_place += usize::from(
                record.title != old.record.title
                    && Some(&record.title) == old.record.place.as_ref(),
            );
            if !circumstances.redesigned && record.title != old.record.title {
                retitled.entry(record.title.clone()).or_default().insert(&old.record.title);
            }
            changes.returned += usize::from(!old.listed);
            if !old.listed || differs(&mut record, old.record) {
                changes.edited.push((old.id, record));
            }
        }

        let tomorrow = now.saturating_add(GRACE);
        let withdraw_at = circumstances.withdraw_at.unwrap_or(tomorrow.timestamp());
        let unseen = stored.iter().zip(seen).filter(|(_, seen)| !seen && !circumstances.incomplete);
        for (old, _) in unseen {
            // Many sites drop an event some hours before it starts.
            let is_taken_off = is_upcoming(old.record.starts_at, &tomorrow)
                && !is_beyond(old)
                && !is_pushed_off(old);
            count.missing += usize::from(is_awaited(old));
            if old.listed {
                changes.missing.push((old.id, is_taken_off.then_some(withdraw_at)));
            } else if is_taken_off && old.record.status != Status::Withdrawn {
                changes.still_missing.push((old.id, withdraw_at));
            }
        }
        count.missing = count.missing.saturating_sub(circumstances.newly_filtered);
        changes.losses = (count.recent_losses + count.missing)
            .saturating_sub(changes.added.len() + changes.returned);
        count.titled_alike = retitled.values().map(FxHashSet::len).max().unwrap_or(0);
        changes.doubt = count.doubt();
        changes
    }

    pub fn is_empty(&self) -> bool {
        self.added.is_empty() && self.edited.is_empty() && self.missing.is_empty()
    }
}

/// A list of past events often gives less than was announced.
fn keep_time_and_place(record: &mut Record, old: &Record) {
    if record.starts_at.date() == old.starts_at.date() {
        if record.starts_at.time().is_none() && record.ends_at.is_none() {
            (record.starts_at, record.ends_at) = (old.starts_at, old.ends_at);
            record.is_doors = old.is_doors;
        }
        record.place = record.place.take().or_else(|| old.place.clone());
    }
}

/// The day on which a list breaks off, unless it runs backwards and so hides only the past.
fn last_day_read(records: &[Record]) -> Option<Date> {
    let days = records.iter().map(|record| record.starts_at.date());
    let steps = days.clone().zip(days.clone().skip(1));
    let forwards: i32 = steps.map(|(before, after)| after.cmp(&before) as i32).sum();
    days.max().filter(|_| forwards >= 0)
}

/// Pages overlap, and a page may show an event both as a highlight and in its list.
fn drop_repeats(records: &mut Vec<Record>) {
    let mut seen = FxHashSet::default();
    let is_first: Vec<_> = records.iter().map(|record| seen.insert(record.essence())).collect();
    let mut keep = is_first.into_iter();
    records.retain(|_| keep.next().unwrap_or(true));
}

/// A key alone is no change: some feeds make theirs up at each download.
fn differs(record: &mut Record, old: &Record) -> bool {
    record.year_inferred = old.year_inferred;
    let key = std::mem::replace(&mut record.source_id, old.source_id.clone());
    let differs = record != old;
    record.source_id = key;
    differs
}

#[derive(Default)]
struct Tally {
    records: usize,
    /// The records that are stored already.
    known: usize,
    /// The sightings that were listed, and those of them that are still to come.
    listed: usize,
    upcoming: usize,
    /// Upcoming events that are missing, and that are on another day.
    missing: usize,
    moved: usize,
    recent_losses: usize,
    titled_by_place: usize,
    /// The most titles that would become one and the same.
    titled_alike: usize,
}

impl Tally {
    fn doubt(&self) -> Option<Doubt> {
        let Self {
            records, known, listed, upcoming, missing, titled_by_place, titled_alike, ..
        } = *self;
        let gone = missing + self.moved;
        let (lost, were_upcoming) = (missing + self.recent_losses, upcoming + self.recent_losses);
        let is_most = |some: usize, all: usize| some >= FEWEST_FOR_ALARM && 2 * some > all;
        if records == 0 && gone > 0 {
            let reason = format!("no events are listed, though {gone} had yet to happen");
            Some(Ground::MostGone.because(reason))
        } else if records == 1 && known == 0 && listed >= FEWEST_FOR_ALARM && gone > 0 {
            // An error message with a date in it reads as one event.
            let reason =
                format!("one new entry has replaced the list, of which {gone} had yet to happen");
            Some(Ground::MostGone.because(reason))
        } else if is_most(gone, upcoming) {
            let reason = format!("{gone} of the {upcoming} upcoming events went or moved at once");
            Some(Ground::MostGone.because(reason))
        } else if missing >= 2 && 4 * missing >= upcoming && is_most(lost, were_upcoming) {
            let reason = format!(
                "{lost} of the {were_upcoming} upcoming events have gone within a few crawls"
            );
            Some(Ground::MostGone.because(reason))
        } else if is_most(titled_by_place, records) {
            Some(Ground::WrongColumn.because(
                "most events would get their place as their title; add an [[example]] to say which \
                 is which",
            ))
        } else if is_most(titled_alike, records) {
            Some(
                Ground::WrongColumn
                    .because("most events would lose their titles to one and the same text"),
            )
        } else {
            None
        }
    }
}

#[cfg(test)]
mod tests {
    use super::{
        super::samples::{at, record, records, sightings},
        *,
    };

    const STORED: [&str; 5] = [
        "03-02 Bat walk",
        "03-12 Moth night",
        "03-14 Pond dip",
        "03-16 Hedge laying",
        "03-18 Fungi",
    ];

    fn changes(page: &[&str], circumstances: Circumstances) -> SightingChanges {
        SightingChanges::new(
            records(page),
            &sightings(&STORED),
            circumstances,
            &at("2031-03-10T12:00"),
        )
    }

    fn to_withdraw(changes: &SightingChanges) -> Vec<i64> {
        changes.missing.iter().filter_map(|(id, when)| when.map(|_| *id)).collect()
    }

    #[test]
    fn only_an_upcoming_event_is_to_be_withdrawn() {
        let changes = changes(&STORED[1..4], Circumstances::default());
        assert_eq!((changes.missing.len(), to_withdraw(&changes)), (2, vec![4]));
        assert!(changes.doubt.is_none() && changes.added.is_empty() && changes.edited.is_empty());
    }

    #[test]
    fn most_events_gone_or_moved_is_doubted() {
        let moved = ["04-12 Moth night", "04-14 Pond dip", "04-16 Hedge laying", "04-18 Fungi"];
        for page in [&STORED[..2], &[], &moved] {
            assert_eq!(
                changes(page, Circumstances::default()).doubt.unwrap().ground,
                Ground::MostGone
            );
        }
    }

    #[test]
    fn pages_that_were_not_read_withdraw_nothing() {
        let incomplete =
            changes(&STORED[..2], Circumstances { incomplete: true, ..<_>::default() });
        assert!(incomplete.missing.is_empty() && incomplete.doubt.is_none());
        let truncated = || Circumstances { truncated: true, ..<_>::default() };
        let forwards = changes(&[STORED[0], "03-11 Owls", STORED[2]], truncated());
        assert_eq!((to_withdraw(&forwards), forwards.doubt), (vec![1], None));
        assert_eq!(to_withdraw(&changes(&[STORED[3], STORED[2], STORED[1]], truncated())), [4]);
        assert!(changes(&STORED[..2], truncated()).doubt.is_some());
    }

    #[test]
    fn a_past_event_keeps_its_time_and_place_unless_the_site_is_being_corrected() {
        let starts_at = "2031-03-02T19:00:00+00:00".parse().unwrap();
        let announced = Record { starts_at, place: Some("Barn".into()), ..record(STORED[0]) };
        let stored = [Sighting { id: 0, record: &announced, listed: true }];
        let edits = |corrected| {
            let circumstances = Circumstances { corrected, ..<_>::default() };
            let now = at("2031-03-10T12:00");
            let past = Record { starts_at: "2031-03-02".parse().unwrap(), ..record(STORED[0]) };
            SightingChanges::new(vec![past], &stored, circumstances, &now).edited.len()
        };
        assert_eq!((edits(false), edits(true)), (0, 1));
    }

    #[test]
    fn a_run_shown_from_today_keeps_its_first_day() {
        let run = |line| Record { ends_at: "2031-04-30".parse().ok(), ..record(line) };
        let stored = [Sighting { id: 0, record: &run("03-01 Woodcuts"), listed: true }];
        let now = at("2031-03-10T12:00");
        let changes =
            SightingChanges::new(vec![run("03-10 Woodcuts")], &stored, <_>::default(), &now);
        assert!(changes.is_empty());
    }
}
