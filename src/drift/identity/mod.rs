//! Which stored sighting each record is.
//!
//! The surest pairs are made first, and each step sees only what the earlier ones left. On most
//! crawls the first step, a hash join, leaves one record or none.

mod keys;

use std::hash::Hash;

use jiff::{ZonedDateTime, civil::Date};
use rustc_hash::FxHashMap;

use self::keys::{Keys, is_extended, tally};
use super::{Sighting, is_upcoming};
use crate::{
    event::Record,
    folding::{are_related, folded, similarity},
};

/// What two entries of one day must score to be the same event. The weights follow.
const SAME_EVENT: f32 = 2.0;
/// Times the titles' similarity. The same title is enough alone, even at a new time.
const TITLE: f32 = 3.3;
/// Unrelated titles share about this much by chance.
const CHANCE_SIMILARITY: f32 = 0.2;
/// Few venues start two things at once.
const SAME_TIME: f32 = 1.0;
/// A title that has only gained or lost words outweighs this.
const OTHER_TIME: f32 = -0.4;
/// Of two showings, the nearer is the one that moved.
const EACH_HOUR_APART: f32 = -0.01;
/// A link that no other entry has names the event, whatever its title has become.
const SAME_LINK: f32 = 2.7;
/// Weak, since many links are made from the title and change with it.
const OTHER_LINK: f32 = -0.7;
const OTHER_PLACE: f32 = -0.5;
/// The only entry left at a start was retitled, not replaced, if its old title said little ("TBA"),
/// if it is over, or if the page was redesigned.
const SOLE_HEIR: f32 = 2.0;

/// A record is compared with this many sightings at most, so that a huge list stays linear.
const MOST_RIVALS: usize = 64;
/// Further than this, the same title is next year's edition.
const FURTHEST_MOVE_DAYS: i64 = 300;

/// A title that changes along with its day must keep this much of itself, and not move as far.
const KEPT_TITLE: f32 = 0.8;
const FURTHEST_RETITLED_MOVE_DAYS: i64 = 90;

/// For each record, the index of its sighting.
pub(super) fn pair(
    records: &[Record],
    stored: &[Sighting],
    redesigned: bool,
    now: &ZonedDateTime,
) -> Vec<Option<usize>> {
    let mut pairing = Identities {
        records,
        stored,
        now,
        partners: vec![None; records.len()],
        taken: vec![false; stored.len()],
    };
    pairing.join(|r| Some(r.essence()), |_, _| true);
    pairing.join(|r| Some((r.source_id.as_ref()?, r.starts_at)), |_, _| true);
    pairing.join(|r| Some((r.source_id.as_ref()?, r.starts_at.date())), |_, _| true);
    pairing.join(|r| Some((r.starts_at, folded(&r.title), &r.place)), |_, _| true);
    if pairing.partners.iter().all(Option::is_some) || pairing.taken.iter().all(|taken| *taken) {
        return pairing.partners;
    }
    // In a new zone, an event keeps either its instant or its time on the wall clock.
    pairing.join(|r| Some((r.starts_at.instant()?, &r.title, &r.place)), |_, _| true);
    pairing
        .join(|r| Some((r.starts_at.date(), r.starts_at.time()?, &r.title, &r.place)), |_, _| true);
    let paired = records.iter().zip(&pairing.partners);
    let same: Vec<_> =
        paired.filter_map(|(new, old)| Some((stored[(*old)?].record, new))).collect();
    let keys = Keys::of(records, stored, &same, redesigned);
    pairing.join_within_days(&keys, redesigned);
    pairing.join(|r| Some((r.ends_at?, &r.title)), |old, new| is_under_way(old, new, now));
    pairing.join_across_days(&keys);
    pairing.partners
}

/// A run that has begun, which the site now shows from a later day.
pub(super) fn is_under_way(old: &Record, new: &Record, now: &ZonedDateTime) -> bool {
    let (began, shown) = (old.starts_at.date(), new.starts_at.date());
    began < shown && shown <= now.date() && old.ends_at.is_some() && old.ends_at == new.ends_at
}

struct Identities<'a> {
    records: &'a [Record],
    stored: &'a [Sighting<'a>],
    now: &'a ZonedDateTime,
    partners: Vec<Option<usize>>,
    taken: Vec<bool>,
}

impl<'a> Identities<'a> {
    /// The unpaired records and sightings that share each key, by index.
    fn groups<K: Hash + Eq>(
        &self,
        key: impl Fn(&'a Record) -> Option<K>,
    ) -> impl Iterator<Item = (Vec<usize>, Vec<usize>)> {
        let mut groups: FxHashMap<K, (Vec<usize>, Vec<usize>)> = FxHashMap::default();
        for (new, record) in self.records.iter().enumerate() {
            if let Some(key) = self.partners[new].is_none().then(|| key(record)).flatten() {
                groups.entry(key).or_default().0.push(new);
            }
        }
        for (old, sighting) in self.stored.iter().enumerate() {
            let key = (!self.taken[old] && !groups.is_empty()).then(|| key(sighting.record));
            if let Some(group) = key.flatten().and_then(|key| groups.get_mut(&key)) {
                group.1.push(old);
            }
        }
        groups.into_values().filter(|(_, olds)| !olds.is_empty())
    }

    fn link(&mut self, new: usize, old: usize) {
        if self.partners[new].is_none() && !self.taken[old] {
            self.partners[new] = Some(old);
            self.taken[old] = true;
        }
    }

    /// Pairs the members of each group in order.
    fn join<K: Hash + Eq>(
        &mut self,
        key: impl Fn(&'a Record) -> Option<K>,
        agree: impl Fn(&Record, &Record) -> bool,
    ) {
        let groups = self.groups(key).flat_map(|(news, olds)| news.into_iter().zip(olds));
        for (new, old) in groups.collect::<Vec<_>>() {
            if agree(self.stored[old].record, &self.records[new]) {
                self.link(new, old);
            }
        }
    }

    /// Pairs the members of each group, the best scores first.
    fn join_best<K: Hash + Eq>(
        &mut self,
        key: impl Fn(&'a Record) -> Option<K>,
        score: impl Fn(&Sighting, &Record, bool) -> Option<f32>,
    ) {
        let mut scored = Vec::new();
        for (news, olds) in self.groups(key) {
            let alone = news.len() == 1 && olds.len() == 1;
            for (rank, &new) in news.iter().enumerate() {
                let first = (rank * olds.len() / news.len()).saturating_sub(MOST_RIVALS / 2);
                for &old in olds.iter().skip(first).take(MOST_RIVALS) {
                    let score = score(&self.stored[old], &self.records[new], alone);
                    scored.extend(score.map(|score| (score, old, new)));
                }
            }
        }
        // Listed sightings come first in `stored`, so they win a tie.
        scored.sort_by(|a, b| b.0.total_cmp(&a.0).then((a.1, a.2).cmp(&(b.1, b.2))));
        scored.into_iter().for_each(|(_, old, new)| self.link(new, old));
    }

    /// An edited title, time, place or link.
    fn join_within_days(&mut self, keys: &Keys<'_>, redesigned: bool) {
        let now = self.now;
        let titles = tally(self.stored.iter().map(|old| old.record.title.as_str()));
        let score = |old: &Sighting, new: &Record, alone: bool| {
            let Sighting { record: old, listed, .. } = old;
            // An event that has begun cannot move to later in the day: that is another showing.
            if old.starts_at.is_before(now.into()) && is_upcoming(new.starts_at, now) {
                return None;
            }
            let says_little = titles.get(old.title.as_str()) > Some(&1) || old.title.len() <= 6;
            let is_over = old.starts_at.date() < now.date();
            let is_same_showing = old.starts_at == new.starts_at && old.title == new.title;
            if !is_over && !is_same_showing && keys.tell_apart(old, new) {
                return None;
            }
            let is_heir = alone && *listed && (redesigned || says_little || is_over);
            let link = keys.have_same_link(old, new).filter(|same| *same || !redesigned);
            let score = resemblance(old, new, link) + if is_heir { SOLE_HEIR } else { 0.0 };
            (score >= SAME_EVENT).then_some(score)
        };
        self.join_best(|r| Some(r.starts_at.date()), |old, new, _| score(old, new, false));
        self.join_best(|r| Some(r.starts_at), score);
        if redesigned {
            self.join_best(|r| Some(r.starts_at.date()), score);
        }
    }

    /// A move to another day, which only an event still to come can make.
    fn join_across_days(&mut self, keys: &Keys<'_>) {
        let now = self.now;
        let nearness = |old: &Sighting, new: &Record| {
            let days =
                old.record.starts_at.date().duration_until(new.starts_at.date()).as_hours() / 24;
            let may_move =
                is_upcoming(old.record.starts_at, now) && !keys.tell_apart(old.record, new);
            may_move.then_some(-days.abs())
        };
        // On the day itself, a site may already show the next of a series in the event's place.
        let is_today = |old: &Sighting| old.record.starts_at.date() == now.date();
        let nearest = |old: &Sighting, new: &Record| nearness(old, new).map(|near| near as f32);
        self.join_best(
            |r| r.source_id.as_ref(),
            |old, new, alone| nearest(old, new).filter(|_| alone),
        );
        self.join_best(
            |r| r.url.as_deref().filter(|url| keys.is_own_link(url)),
            |old, new, _| {
                let (was, is) = (folded(&old.record.title), folded(&new.title));
                nearest(old, new)
                    .filter(|_| are_related(&was, &is) && !(is_today(old) && was == is))
            },
        );

        // In a series, one date taken off and another added at the end is no move.
        let mut series: FxHashMap<String, Vec<Date>> = FxHashMap::default();
        for (record, _) in self.records.iter().zip(&self.partners).filter(|pair| pair.1.is_some()) {
            series.entry(folded(&record.title)).or_default().push(record.starts_at.date());
        }
        series.values_mut().for_each(|days| days.sort_unstable());
        self.join_best(
            |r| Some(folded(&r.title)),
            |old, new, _| {
                let days = series.get(&folded(&new.title)).map_or(&[][..], Vec::as_slice);
                let rank =
                    |record: &Record| days.partition_point(|day| *day < record.starts_at.date());
                let is_near = nearness(old, new)? >= -FURTHEST_MOVE_DAYS;
                let is_another = is_today(old) || !days.is_empty() && !old.listed;
                nearest(old, new)
                    .filter(|_| is_near && !is_another && rank(old.record) == rank(new))
            },
        );

        // A moved event is often marked as such in its title. Another word or another number in
        // place of the old one makes it another event.
        self.join_best(
            |_| Some(()),
            |old, new, _| {
                let is_near = old.listed && nearness(old, new)? >= -FURTHEST_RETITLED_MOVE_DAYS;
                if !is_near || keys.have_same_link(old.record, new) == Some(false) {
                    return None;
                }
                let (was, is) = (folded(&old.record.title), folded(&new.title));
                let mut digits = is.matches(char::is_numeric);
                let is_edit = is_extended(&was, &is)
                    && !series.contains_key(&was)
                    && !series.contains_key(&is)
                    && was.matches(char::is_numeric).all(|digit| digits.next() == Some(digit));
                is_edit.then(|| similarity(&was, &is)).filter(|kept| *kept >= KEPT_TITLE)
            },
        );
    }
}

fn resemblance(old: &Record, new: &Record, same_link: Option<bool>) -> f32 {
    let weigh = |same: Option<bool>, yes, no| same.map_or(0.0, |same| if same { yes } else { no });
    let similarity = similarity(&folded(&old.title), &folded(&new.title));
    let times = old.starts_at.time().zip(new.starts_at.time());
    let hours_apart = times.map(|(a, b)| a.duration_until(b).abs().as_secs_f32() / 3600.0);
    let places = old.place.as_ref().zip(new.place.as_ref());
    TITLE * ((similarity - CHANCE_SIMILARITY) / (1.0 - CHANCE_SIMILARITY)).max(0.0)
        + weigh(times.map(|(a, b)| a == b), SAME_TIME, OTHER_TIME)
        + hours_apart.unwrap_or(0.0) * EACH_HOUR_APART
        + weigh(same_link, SAME_LINK, OTHER_LINK)
        + weigh(
            places.map(|(a, b)| a == b || are_related(&folded(a), &folded(b))),
            0.0,
            OTHER_PLACE,
        )
}

#[cfg(test)]
mod tests;
