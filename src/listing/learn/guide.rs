//! What is known of a site's events: its examples, which must be honoured, and its stored events or
//! schema.org markup, which are hints. Both constrain the proposals; neither reads anything by itself.

use std::cell::OnceCell;

use super::{likeness::Likeness, series::Judged, tried::Tried};
use crate::{
    event::Record,
    folding::folded,
    listing::{
        Example, Hints, Prepared,
        anchor::Anchor,
        cut::{Extent, Split},
        example::likeness,
        fields::{self, ByRole, Column, ColumnKey, Role},
        pattern::{List, time_key},
        stats::{commonest, evenly, first_best, mean, ratio, share},
        survey::Survey,
        vocabulary::Senses,
    },
};

/// So many stored events are looked for: a few on each of a few days.
const MOST_DAYS: usize = 12;
const MOST_A_DAY: usize = 3;
/// A title is looked for this many lines from its date, and only then on the whole page.
const NEAR_LINES: usize = 30;
/// By how much a taught column is put ahead of its rivals, in log-odds.
const MARGIN: f32 = 1.5;

pub(in crate::listing) struct Guide<'a> {
    found: Vec<KnownEvent<'a>>,
    titles: Likeness,
    places: Likeness,
}

/// A known event whose day is on the page.
struct KnownEvent<'a> {
    event: Example,
    is_example: bool,
    anchor: &'a Anchor<'a>,
    /// The folded title and place, and the lines that show each.
    texts: ByRole<String>,
    lines: ByRole<Vec<usize>>,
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
        Self { found: found.collect(), titles: Likeness::of(titles), places: Likeness::of(places) }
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

    /// The log-odds that a list without a known event needs. An example has named the main list.
    pub(super) fn least_worth(&self) -> f32 {
        if self.found.iter().any(|found| found.is_example) { 0.5 } else { -0.6 }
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
                let details =
                    if has_other_days(at) { 0.0 } else { found.details_in(survey, extent) };
                (at, found.title_in(survey, extent) + details)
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
        self.lift_familiar(prepared.survey, list, records);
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
                let best = record.best(list, role);
                // A record always has a title, but a place only if it is likely.
                if best
                    .is_some_and(|(at, score)| at == holder && (role == Role::Title || score > 0.0))
                {
                    continue;
                }
                lift(list, record, holder, role);
                for other in records {
                    let own = other.candidates.all.iter().position(|it| it.key == key);
                    own.into_iter().for_each(|holder| lift(list, other, holder, role));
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
    fn lift_familiar(&self, survey: &Survey, list: &mut List, records: &[Tried]) {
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
        }
    }
}

/// Raises a candidate's column until the candidate leads its record.
fn lift(list: &mut List, record: &Tried, holder: usize, role: Role) {
    let key = record.candidates.all[holder].key;
    let (own, rivals): (Vec<_>, Vec<_>) =
        record.scored(list, role).partition(|(at, _)| *at == holder);
    let rivals = rivals.iter().filter(|(at, _)| record.candidates.all[*at].key != key);
    let Some(&(_, own)) = own.first() else { return };
    let rival = rivals.clone().map(|(_, score)| *score).fold(0.0, f32::max);
    let column_of = |key| list.columns.binary_search_by_key(&key, |it| it.key).ok();
    let score = |at: usize| list.columns[at].scores[role];
    let Some(at) = column_of(key) else { return };
    let rival_columns = rivals.filter_map(|(at, _)| column_of(record.candidates.all[*at].key));
    let rival_column = rival_columns.map(score).fold(f32::MIN, f32::max);
    if own > rival && score(at) >= rival_column {
        return;
    }
    let lifted = rival_column.max(score(at) + (rival + MARGIN - own).max(0.0) / Column::SHARE);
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
    set(key, lifted);
    set(key.unclosed(), lifted - 3.0 * MARGIN / Column::SHARE);
}

impl<'a> KnownEvent<'a> {
    /// Looks for an event by its texts alone, whatever the model thinks of its date.
    fn on(
        prepared: &Prepared<'a>,
        series: &[Judged],
        folded_lines: &[OnceCell<String>],
        event: Example,
        is_example: bool,
    ) -> Option<Self> {
        let (survey, (date, _)) = (prepared.survey, event.start()?);
        let on_its_day = prepared.anchors.iter().filter(|anchor| {
            anchor.falls_on(Some(date.month()), date.day())
                && anchor.mention.year().is_none_or(|year| {
                    (year - date.year()).abs() <= i16::from(anchor.mention.is_range())
                })
        });
        let anchors: Vec<&Anchor> = on_its_day.take(100).collect();
        let texts = ByRole::of(|role| folded(event.text(role)));
        let lines = ByRole::of(|role| {
            let wanted = &texts[role];
            let shows = |&line: &usize| {
                let text = folded_lines[line].get_or_init(|| folded(survey.line_text(line)));
                text.contains(wanted)
                    || text.len() * 3 >= wanted.len() && is_much_of(is_example, wanted, text)
            };
            let is_near = |line: &usize| {
                anchors.iter().any(|anchor| anchor.line.abs_diff(*line) <= NEAR_LINES)
            };
            let all = (0..survey.lines.len()).filter(|_| !wanted.is_empty() && !anchors.is_empty());
            let near: Vec<usize> = all.clone().filter(is_near).filter(shows).collect();
            if near.is_empty() && role == Role::Title {
                all.filter(shows).take(20).collect()
            } else {
                near
            }
        });
        if lines[Role::Title].is_empty() && !texts[Role::Title].is_empty() && !is_example {
            return None;
        }
        let merit = |anchor: &Anchor| {
            let distance =
                lines[Role::Title].iter().map(|line| line.abs_diff(anchor.line)).min().unwrap_or(0);
            let near = survey.lines[anchor.line].span.start
                ..survey.lines[(anchor.line + 6).min(survey.lines.len() - 1)].span.end;
            let has_time =
                survey.mentions_in(&near).iter().take(30).any(|it| event.may_start_at(it));
            let of_series =
                series.iter().find(|it| it.key() == anchor.series).map_or(0.0, |it| it.score);
            of_series.midpoint(prepared.score(anchor)).clamp(-3.0, 2.0) + f32::from(has_time)
                - 1.5 * (distance as f32 + 2.0).ln()
        };
        let anchor = first_best(anchors.iter().map(|&anchor| (anchor, merit(anchor))))?.0;
        // With no title to confirm it, an unlikely date on that day is a coincidence.
        let is_confirmed = !lines[Role::Title].is_empty()
            || texts[Role::Title].is_empty()
            || prepared.score(anchor) > 0.0;
        is_confirmed.then_some(Self { event, is_example, anchor, texts, lines })
    }

    /// How far a record has its title.
    fn title_in(&self, survey: &Survey, extent: &Extent) -> f32 {
        let holds = |role: Role, span| {
            self.lines[role].iter().any(|line| survey.lines_in(span).contains(line))
        };
        match () {
            _ if holds(Role::Title, &extent.span) => self.share_of_title(survey, extent).max(0.5),
            _ if extent.shared.iter().any(|span| holds(Role::Title, span)) => 0.95,
            _ if survey
                .outline()
                .above(survey, extent.anchor.line)
                .any(|line| self.lines[Role::Title].contains(&line)) =>
            {
                0.95
            }
            _ => 0.2,
        }
    }

    /// A title that the page breaks over lines is whole only in a record that has them all.
    fn share_of_title(&self, survey: &Survey, extent: &Extent) -> f32 {
        let is_own = |line: &&usize| extent.spans().any(|it| survey.lines_in(it).contains(line));
        let own = self.lines[Role::Title].iter().filter(is_own);
        let length = own.map(|&line| folded(survey.line_text(line)).len()).sum();
        ratio(length, self.texts[Role::Title].len()).min(1.0)
    }

    /// How far a record has its time and its place.
    fn details_in(&self, survey: &Survey, extent: &Extent) -> f32 {
        // What the page says of all its events is inherited, so no record has to hold it.
        let has_time = fields::stated_times(survey, extent)
            .any(|time| self.event.may_start_at(time) && !fields::is_usual_time(survey, time))
            && !self.is_item_of_timetable(survey, extent);
        let has_place = self.lines[Role::Place].iter().any(|&line| {
            !survey.senses(line).has(Senses::HELD)
                && extent.spans().any(|span| survey.lines_in(span).contains(&line))
        });
        f32::midpoint(has_time.into(), has_place.into())
    }

    /// Whether a record is a whole timetable, and the event only one of its items: a time on a line
    /// of its own leads to the event's title, and other such times lead to other texts.
    fn is_item_of_timetable(&self, survey: &Survey, extent: &Extent) -> bool {
        const FEWEST_ITEMS: usize = 3;
        let items = Split::Times.parts(survey, extent);
        let is_item = |item: &&Extent| {
            let time = survey.mentions_in(&item.span).iter().find(|it| it.has_time());
            time.is_some_and(|time| !time.is_doors() && time.span.start == item.span.start)
                && !survey.is_only(&item.span, Senses::FURNITURE)
        };
        let is_own = |item: &Extent| {
            self.lines[Role::Title].iter().any(|line| survey.lines_in(&item.span).contains(line))
                && survey.mentions_in(&item.span).iter().any(|it| self.event.may_start_at(it))
        };
        let mut items = items.iter().filter(is_item);
        items.clone().count() >= FEWEST_ITEMS && items.any(is_own)
    }

    /// The candidate of a record that is most like one of its fields, and of those the likeliest.
    fn holder(&self, survey: &Survey, list: &List, record: &Tried, role: Role) -> Option<usize> {
        // A hint that is only part of a piece, or joins two, does not say which piece is meant.
        let least = if self.is_example { 0.0 } else { 0.8 };
        let scored = record.scored(list, role).filter_map(|(at, score)| {
            let likeness =
                likeness(&self.texts[role], record.candidates.all[at].piece.text(survey));
            (likeness > least).then_some((at, likeness + 0.01 * score.clamp(-8.0, 8.0)))
        });
        first_best(scored).map(|(at, _)| at)
    }
}

/// A person may mistype a title, or give one that the page breaks over lines.
fn is_much_of(is_typed: bool, wanted: &str, text: &str) -> bool {
    wanted.contains(text)
        || is_typed && text.len() <= 2 * wanted.len() && likeness(wanted, text) > 0.0
}
