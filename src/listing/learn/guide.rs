//! What is known of a site's events: its examples, which must be honoured, and its stored events or
//! schema.org markup, which are hints. Both constrain the proposals; neither reads anything by itself.

use std::cell::OnceCell;

use super::{known_event::KnownEvent, likeness::Likeness, series::Judged, tried::Tried};
use crate::{
    event::Record,
    listing::{
        Example, Hints, Prepared,
        anchor::Anchor,
        cut::Extent,
        fields::{self, Column, ColumnKey, Origin, Role},
        pattern::{List, time_key},
        stats::{commonest, evenly, first_best, mean, share, variety},
        survey::Survey,
    },
};

/// So many stored events are looked for: a few on each of a few days.
const MOST_DAYS: usize = 12;
const MOST_A_DAY: usize = 3;
/// By how much a taught column is put ahead of its rivals, in log-odds.
const MARGIN: f32 = 1.5;

/// Enough for a column to be taken with no look at its rivals.
const LEAD: f32 = 1.0;

pub(in crate::listing) struct Guide<'a> {
    found: Vec<KnownEvent<'a>>,
    titles: Likeness,
    places: Likeness,
    /// The share of the stored events' titles that differ, if there are enough to tell.
    title_variety: f32,
}

impl<'a> Guide<'a> {
    pub(super) fn of(prepared: &Prepared<'a>, hints: &Hints, series: &[Judged]) -> Self {
        let mut known: Vec<&Record> =
            Vec::from_iter(if hints.known.is_empty() { hints.marked } else { hints.known });
        known.sort_by_key(|record| record.starts_at.date());
        let days: Vec<&[&Record]> =
            known.chunk_by(|a, b| a.starts_at.date() == b.starts_at.date()).collect();
        let is_shown = |day: &&[&Record]| {
            let date = day[0].starts_at.date();
            prepared.anchors.iter().any(|anchor| anchor.falls_on(Some(date.month()), date.day()))
        };
        let days: Vec<&[&Record]> =
            evenly(&days, 20 * MOST_DAYS).copied().filter(is_shown).collect();
        let advice = evenly(&days, MOST_DAYS).flat_map(|day| day.iter().take(MOST_A_DAY));
        let examples = hints.examples.iter().map(|example| (example.clone(), true));
        let events = examples.chain(advice.map(|record| (Example::of(record), false)));
        let folded_lines: Vec<OnceCell<String>> =
            vec![OnceCell::new(); prepared.survey.lines.len()];
        let found = events.filter_map(|(event, is_example)| {
            let found = KnownEvent::on(prepared, series, &folded_lines, event, is_example)?;
            // Once an event is over, a day without its title is another month's or another year's.
            let is_gone = found.lines[Role::Title].is_empty()
                && !found.texts[Role::Title].is_empty()
                && found.event.start()?.0 < hints.now.date()
                && !found.anchor.mention.has_year();
            (!is_gone).then_some(found)
        });
        let titles = hints.known.iter().map(|it| &*it.title);
        let places = hints.known.iter().filter_map(|it| it.place.as_deref());
        let title_variety = if hints.known.len() > 2 { variety(titles.clone()) } else { 0.0 };
        Self {
            found: found.collect(),
            title_variety,
            titles: Likeness::of(titles),
            places: Likeness::of(places),
        }
    }

    /// Takes the series that hold known events.
    pub(super) fn teach(&self, prepared: &Prepared<'a>, all: &mut [Judged<'a>]) {
        for series in all {
            let key = series.key();
            let own: Vec<&KnownEvent> =
                self.found.iter().filter(|found| found.anchor.series == key).collect();
            let is_taught = own.iter().any(|it| it.is_example)
                || own.len() >= 2
                || own.len() == series.members.len();
            if is_taught {
                own.iter()
                    .for_each(|found| series.teach(prepared.score(found.anchor), found.is_example));
            }
        }
    }

    pub(super) fn vouches_for(&self, anchor: &Anchor) -> bool {
        self.found.iter().any(|found| found.anchor.index == anchor.index)
    }

    /// Each known event of a list with the record that is most like it, and how much of it is there.
    fn records<'g>(
        &'g self,
        survey: &Survey,
        extents: &[&Extent],
    ) -> Vec<(&'g KnownEvent<'a>, usize, f32)> {
        let mut pairs: Vec<(&KnownEvent, usize, f32)> = Vec::new();
        for found in &self.found {
            let is_free = |at: usize| {
                pairs.iter().all(|(other, taken, _)| {
                    *taken != at || other.texts[Role::Title] == found.texts[Role::Title]
                })
            };
            let on_its_day = extents
                .iter()
                .enumerate()
                .filter(|(at, it)| it.anchor.is_same_day(found.anchor) && is_free(*at));
            // A record of several days, such as the whole page, holds anything.
            let has_other_days = |at: usize| {
                let mut beside =
                    [at.wrapping_sub(1), at + 1].into_iter().filter_map(|at| extents.get(at));
                beside.any(|it| it.span == extents[at].span && !it.anchor.is_same_day(found.anchor))
            };
            let scored = on_its_day.take(200).map(|(at, extent)| {
                let title = found.title_in(survey, extent);
                match has_other_days(at) {
                    true => (at, title.min(0.9)),
                    false => (at, title + found.details_in(survey, extent)),
                }
            });
            if let Some((at, agreement)) = first_best(scored) {
                pairs.push((found, at, agreement));
            }
        }
        pairs
    }

    /// How well a cut's records hold the known events, and the records that a trial must include.
    pub(super) fn agreement(&self, survey: &Survey, extents: &[Extent]) -> (f32, Vec<usize>) {
        const EXAMPLE_WEIGHT: f32 = 100.0;
        const MOST_ADVICE: usize = 3;
        let pairs = self.records(survey, &Vec::from_iter(extents));
        let weights = pairs
            .iter()
            .map(|(found, _, share)| share * if found.is_example { EXAMPLE_WEIGHT } else { 1.0 });
        let examples = pairs.iter().filter(|(found, ..)| found.is_example).count();
        (weights.sum(), pairs.iter().take(examples + MOST_ADVICE).map(|(_, at, _)| *at).collect())
    }

    /// Puts the columns that hold the known titles, places and times ahead of the others.
    pub(super) fn lift_columns(
        &self,
        prepared: &Prepared<'a>,
        list: &mut List,
        records: &[Tried<'a>],
    ) {
        let pairs = self
            .records(prepared.survey, &Vec::from_iter(records.iter().map(|record| &record.extent)));
        for role in Role::ALL {
            let holders = pairs.iter().filter_map(|&(found, at, _)| {
                let holder = found.holder(prepared.survey, list, &records[at], role)?;
                Some((
                    found.is_example,
                    &records[at],
                    holder,
                    records[at].candidates.all[holder].key,
                ))
            });
            let holders: Vec<_> = holders.collect();
            let votes = commonest(holders.iter().map(|(.., key)| *key));
            let advised =
                votes.first().filter(|(_, count)| count * 2 > holders.len()).map(|(key, _)| *key);
            for &(_, record, holder, _) in
                holders.iter().filter(|it| !it.0 && Some(it.3) == advised)
            {
                lift(list, record, holder, role);
            }
            // An example that corrects its own record speaks for every one that has its column.
            for &(_, record, holder, key) in holders.iter().rev().filter(|it| it.0) {
                if !lift(list, record, holder, role) {
                    continue;
                }
                for other in records {
                    let own = other.candidates.all.iter().position(|it| it.key == key);
                    if let Some(holder) = own {
                        lift(list, other, holder, role);
                    }
                }
            }
        }
        for &(found, at, _) in pairs.iter().filter(|(found, ..)| found.is_example) {
            let Tried { extent, matched, .. } = &records[at];
            if !fields::times(prepared.survey, extent)
                .iter()
                .any(|time| found.event.may_start_at(time))
            {
                let time = fields::stated_times(prepared.survey, extent)
                    .find(|time| found.event.may_start_at(time));
                list.time = time.and_then(|time| time_key(prepared, matched, time)).or(list.time);
            }
        }
    }

    /// A page with none of the known events still has titles and places of the same kind.
    pub(super) fn lift_familiar(&self, survey: &Survey, list: &mut List, records: &[Tried]) {
        if self.titles.is_empty() {
            return;
        }
        for column in &mut list.columns {
            let candidates = records.iter().flat_map(|record| &record.candidates.all);
            let texts =
                candidates.filter(|it| it.key == column.key).map(|it| it.piece.text(survey));
            let titles = share(texts.clone(), |text| self.titles.knows(text));
            let places = share(texts.clone(), |text| self.places.knows(text));
            let resemblance = mean(texts.map(|text| self.titles.resemblance(text)));
            column.scores[Role::Title] +=
                3.0 * titles - 6.0 * (places - titles).max(0.0) + 2.0 * (resemblance - 0.5);
            column.scores[Role::Place] += 6.0 * places;
            // Events that each had a name will not now all share a heading.
            if titles == 0.0 && matches!(column.key.origin, Origin::Heading(_)) {
                column.scores[Role::Title] -=
                    5.0 * (self.title_variety - f32::from(column.stats.variety) / 100.0).max(0.0);
            }
        }
    }
}

/// Raises a candidate's column until the candidate leads its record. Says whether it had to.
fn lift(list: &mut List, record: &Tried, holder: usize, role: Role) -> bool {
    let key = record.candidates.all[holder].key;
    let (own, rivals): (Vec<_>, Vec<_>) =
        record.scored(list, role).partition(|(at, _)| *at == holder);
    let rivals = rivals.iter().filter(|(at, _)| record.candidates.all[*at].key != key);
    let Some(&(_, own)) = own.first() else { return false };
    // A record always has a title, but a place only if it is likely.
    let least = if role == Role::Place { 0.0 } else { f32::MIN };
    let rival = rivals.clone().map(|(_, score)| *score).fold(least, f32::max);
    let column_of = |key| list.columns.binary_search_by_key(&key, |it| it.key).ok();
    let score = |at: usize| list.columns[at].scores[role];
    let Some(at) = column_of(key) else { return false };
    let rival_columns = rivals.filter_map(|(at, _)| column_of(record.candidates.all[*at].key));
    let rival_column = rival_columns.map(score).fold(f32::MIN, f32::max);
    if own > rival && score(at) >= rival_column {
        return false;
    }
    let lifted =
        rival_column.max(score(at) + (rival.max(0.0) + MARGIN - own).max(0.0) / Column::SHARE);
    let model = list.columns[at];
    let mut set = |key: ColumnKey, score: f32| {
        let at =
            list.columns.binary_search_by_key(&key, |column| column.key).unwrap_or_else(|at| {
                list.columns.insert(at, Column { key, ..model });
                at
            });
        let own = &mut list.columns[at].scores[role];
        *own = own.max(score);
    };
    // A record without the mark that closes the known text has that text whole.
    set(key, lifted + LEAD);
    set(key.unclosed(), lifted);
    true
}
