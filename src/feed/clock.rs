//! Feeds that mean another clock than they write, such as local time with a `Z` after it.

use jiff::{
    civil::{DateTime, Time},
    tz::{Offset, TimeZone},
};
use rustc_hash::FxHashMap;

use super::{draft::Draft, times::Written};
use crate::{
    mapping::Slot,
    source::Clock,
    when::{Dialect, Mention},
};

/// How many starts are compared with the hours beside them.
const COMPARED: usize = 40;

impl Clock {
    pub(super) const ALL: [(Self, &str); 3] =
        [(Self::Local, "local"), (Self::Utc, "utc"), (Self::Written, "written")];

    /// Rewrites a draft's times to say what they mean.
    pub(super) fn correct(self, draft: &mut Draft) {
        match self {
            Self::Written => {}
            Self::Utc => draft.set(Slot::Timezone, "Etc/UTC"),
            Self::Local => {
                for slot in Slot::TIMES.into_iter().chain([Slot::Replaces, Slot::Doors]) {
                    if let Some(Written::Exact(local, _)) = draft.get(slot).and_then(Written::parse)
                    {
                        draft.set(slot, &local.to_string());
                    }
                }
                if draft.get(Slot::Timezone) == Some("Etc/UTC") {
                    draft.clear(Slot::Timezone);
                }
            }
        }
    }
}

/// The starts that claim to be in UTC, as written and on the site's clock, where those differ.
fn in_utc<'a>(
    drafts: &'a [Draft],
    site: &'a TimeZone,
) -> impl Iterator<Item = (&'a Draft, DateTime, DateTime)> {
    drafts.iter().filter_map(move |draft| match Written::parse(draft.get(Slot::StartsAt)?)? {
        Written::Exact(written, Offset::UTC) if written.time() != Time::MIN => {
            let local = site.to_datetime(Offset::UTC.to_timestamp(written).ok()?);
            (local != written).then_some((draft, written, local))
        }
        _ => None,
    })
}

/// For each of the first starts that has its hour in a field of its own too, whether that hour is
/// right on each of [`Clock::ALL`].
fn fitting_clocks(drafts: &[Draft], site: &TimeZone) -> Vec<[bool; 3]> {
    let compared = drafts.iter().take(COMPARED).filter_map(|draft| {
        let start = Written::parse(draft.get(Slot::StartsAt)?)?;
        // A midnight, there or here, stands for the day alone.
        let wall = start.time().filter(|time| *time != Time::MIN)?;
        start.moment(site, site)?.time().filter(|time| *time != Time::MIN)?;
        let text = draft.get(Slot::StartTime).filter(|text| Written::parse(text).is_none())?;
        let shown =
            Dialect::of_page(text, None, site).find(text).into_iter().find(Mention::has_time)?;
        let [utc, written] = [&TimeZone::UTC, site].map(|own| start.moment(own, site)?.time());
        Some([Some(wall), utc, written].map(|time| time.is_some_and(|time| shown.may_be_at(time))))
    });
    compared.collect()
}

/// The clock on which the starts agree with the hours beside them, if they do not as written.
pub(super) fn shown_by_hours(drafts: &[Draft], site: &TimeZone) -> Option<Clock> {
    // "18:00:00" beside "18:00:00Z" may be in UTC as well, but "6 PM" is for people to read.
    let is_for_people =
        |text: &str| text.contains(char::is_alphabetic) && !text.contains(['Z', 'U']);
    let mut hours = drafts.iter().filter_map(|draft| draft.get(Slot::StartTime)).take(COMPARED);
    let fits = fitting_clocks(drafts, site);
    let all_fit = |clock: usize| fits.iter().all(|fit| fit[clock]);
    match [0, 1, 2].map(all_fit) {
        [true, _, false] if hours.all(is_for_people) => Some(Clock::Local),
        [_, true, false] => Some(Clock::Utc),
        _ => None,
    }
}

/// Why the starts may have the wrong hours, if anything suggests it.
pub(super) fn doubt(drafts: &[Draft], site: &TimeZone) -> Option<String> {
    let fits = fitting_clocks(drafts, site);
    if 2 * fits.iter().filter(|fit| !fit.contains(&true)).count() > fits.len() {
        let advice = "check `timezone`, and give one event as an [[example]]";
        return Some(format!("its starts disagree with the hours beside them; {advice}"));
    }
    doubt_of_utc(drafts, site)
}

/// Why the times that are marked as UTC may be local, if anything suggests it.
fn doubt_of_utc(drafts: &[Draft], site: &TimeZone) -> Option<String> {
    let starts: Vec<_> = in_utc(drafts, site).collect();
    let is_night = |time: &DateTime| (1..6).contains(&time.hour());
    let at_night = starts.iter().filter(|(.., local)| is_night(local)).count();
    let is_by_day = !starts.iter().any(|(_, written, _)| is_night(written));
    // A weekly meeting keeps its local hour when the clocks change, and so changes its hour in UTC.
    let (mut last, mut steadiness) = (FxHashMap::default(), 0_i64);
    for (draft, written, local) in &starts {
        if let Some((was_written, was_local)) =
            last.insert(draft.get(Slot::Title), (written.time(), local.time()))
        {
            steadiness +=
                i64::from(was_written == written.time()) - i64::from(was_local == local.time());
        }
    }
    let sign = if at_night >= 2 && 3 * at_night > starts.len() && is_by_day {
        "many would be in the middle of the night"
    } else if steadiness >= 2 {
        "they would move by an hour when the clocks change"
    } else if bare_evenings(drafts, site).is_some() {
        "they are at midnight there, and may stand for whole days"
    } else {
        return None;
    };
    Some(format!(
        "its times are marked as UTC, but {sign}; check `timezone`, and if they are local, set `clock = \"local\"`"
    ))
}

/// In the Americas, midnight UTC is read as an evening, though it is also how a day is stored.
fn bare_evening(draft: &Draft, site: &TimeZone) -> Option<Written> {
    let start = Written::parse(draft.get(Slot::StartsAt)?)?;
    let end = draft.get(Slot::EndsAt).and_then(Written::parse).and_then(Written::time);
    let is_bare = end.is_none_or(|end| end == Time::MIN)
        && [Slot::StartTime, Slot::AllDay].iter().all(|slot| draft.get(*slot).is_none());
    (is_bare && start.time() == Some(Time::MIN) && start.is_evening(site)).then_some(start)
}

/// The local hours of those starts, if nearly all are such.
fn bare_evenings(drafts: &[Draft], site: &TimeZone) -> Option<Vec<Time>> {
    let starts = drafts.iter().filter_map(|draft| bare_evening(draft, site));
    let hours: Vec<_> = starts.filter_map(|start| start.moment(site, site)?.time()).collect();
    (hours.len() > 2 && 4 * hours.len() >= 3 * drafts.len()).then_some(hours)
}

/// Starts that stay at midnight UTC while the local clocks change are days.
pub(super) fn mark_days(drafts: &mut [Draft], site: &TimeZone) {
    if bare_evenings(drafts, site).is_none_or(|hours| hours.iter().all(|hour| *hour == hours[0])) {
        return;
    }
    for draft in drafts.iter_mut().filter(|draft| bare_evening(draft, site).is_some()) {
        for slot in [Slot::StartsAt, Slot::EndsAt] {
            if let Some(written) = draft.get(slot).and_then(Written::parse) {
                draft.set(slot, &written.date().to_string());
            }
        }
    }
}
