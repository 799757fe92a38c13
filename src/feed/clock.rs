//! Feeds that mean another clock than they write, such as local time with a `Z` after it.

use jiff::{
    civil::{DateTime, Time},
    tz::{Offset, TimeZone},
};
use rustc_hash::FxHashMap;

use super::{draft::Draft, times::Written};
use crate::{
    mapping::Slot,
    source::{Clock, Context},
    when::Dialect,
};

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

/// Whether the hours that the feed gives for people to read are those that it marks as UTC.
pub(super) fn is_shown_as_local(drafts: &[Draft], context: Context<'_>) -> bool {
    let site = context.now.time_zone();
    let mut agreements = in_utc(drafts, site)
        .take(20)
        .filter_map(|(draft, written, local)| {
            let text =
                draft.get(Slot::StartTime).filter(|text| text.contains(char::is_alphabetic))?;
            let shown = Dialect::of_page(text, None, site)
                .find(text)
                .into_iter()
                .find(|own| own.has_time())?;
            Some(
                shown.may_be_at(written.time())
                    && !shown.may_be_at(local.time())
                    && !text.contains("UTC"),
            )
        })
        .peekable();
    agreements.peek().is_some() && agreements.all(|agrees| agrees)
}

/// Why the times that are marked as UTC may be local, if anything suggests it.
pub(super) fn doubt(drafts: &[Draft], site: &TimeZone) -> Option<String> {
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
    } else if may_be_days(drafts, site) {
        "all are at midnight there, and may stand for whole days"
    } else {
        return None;
    };
    Some(format!(
        "its times are marked as UTC, but {sign}; check `timezone`, and if they are local, set `clock = \"local\"`"
    ))
}

/// In the Americas, midnight UTC is read as an evening, though it is also how a day is stored.
fn may_be_days(drafts: &[Draft], site: &TimeZone) -> bool {
    let is_bare_evening = |draft: &Draft| {
        let start = draft.get(Slot::StartsAt).and_then(Written::parse);
        let end = draft.get(Slot::EndsAt).and_then(Written::parse).and_then(Written::time);
        start.is_some_and(|start| start.time() == Some(Time::MIN) && start.is_evening(site))
            && end.is_none_or(|end| end == Time::MIN)
            && [Slot::StartTime, Slot::AllDay].iter().all(|slot| draft.get(*slot).is_none())
    };
    drafts.len() > 2 && drafts.iter().all(is_bare_evening)
}
