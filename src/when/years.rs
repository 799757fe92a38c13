//! Finds the years that a list leaves out.
//!
//! The list is cut into runs that go one way through one year. Each run then takes the year that
//! costs least, given its heading, its weekdays, its neighbours and the day of reading.

use std::ops::Range;

use jiff::civil::Date;

use super::{atom::Year, unresolved::Pending};

/// A wrong weekday. One is a slip of the pen; two outweigh a heading.
const WRONG_WEEKDAY: f32 = 1.5;
/// A year other than the heading's. The share of the list that a run holds is added, so that the
/// shorter side of a new year is the one to move.
const AGAINST_HEADING: f32 = 1.7;
/// Going back eleven months, where the list plainly passes from December to January.
const MISSED_NEW_YEAR: f32 = 3.0;
/// A change of year between neighbours that follow each other closely.
const BROKEN_SEQUENCE: f32 = 1.2;
/// A change of year between other neighbours: a list tends to be about one year.
const CHANGE_OF_YEAR: f32 = 0.3;
/// Lying in the future by more than a year or so, which few pages announce with no year.
const FAR_FUTURE: f32 = 0.6;
/// A listing looks ahead, so a day in the past counts double. Distance costs less than 1 in all.
const PAST_WEIGHT: f32 = 2.0;
/// A schedule for much of a year stays up after its last date, and an archive looks back.
const PAST_WEIGHT_OF_RECORD: f32 = 0.5;
/// Where a long list fits either way, it opens near the day of reading.
const OPENING_WEIGHT: f32 = 0.1;
/// How far back a weekday can date a page that was left standing.
const OLDEST: i16 = 7;
/// What must be added to the short years of Reiwa and Heisei.
const ERAS: [i16; 2] = [2018, 1988];

struct YearRun {
    items: Range<usize>,
    stated: Option<Year>,
    heading: Option<i16>,
    /// Rough days of the year, of the first and last item.
    from: i32,
    to: i32,
    /// It goes on from the run before, over a new year.
    follows_new_year: bool,
    /// Where the sequence that it opens ends, new years included.
    reach: i32,
}

/// "2027/28" turns in summer, but a council's year runs from May to April. A list that opens in
/// spring or autumn and goes on past the new year shows where its own turns.
pub(super) fn open_season(items: &mut [Pending]) {
    let Some(first) = items.first() else { return };
    let (Some(season @ Year::Straddling { year, .. }), first_month @ (3..=6 | 8..=10)) =
        (first.heading, first.month())
    else {
        return;
    };
    let mut later = items.iter().take_while(|it| it.heading == Some(season)).map(Pending::month);
    if season == Year::season(year)
        && direction(items) > 0
        && later.any(|month| month >= 9)
        && later.any(|month| month < first_month.min(7))
    {
        let own = items.iter_mut().filter(|it| it.heading == Some(season));
        own.for_each(|it| it.heading = Some(Year::Straddling { year, first_month }));
    }
}

/// The year of each item. All have a month and a day.
pub(super) fn infer(items: &[Pending], today: Date) -> Vec<i16> {
    let direction = direction(items);
    let runs = runs(items, direction);
    let mut undated =
        runs.iter().filter(|run| !run.is_anchored() && !run.follows_new_year).peekable();
    let first_undated = undated.peek().map_or(0, |run| run.items.start);
    let undated = undated.map(|run| run.items.len()).sum();
    let list = DatedList { items, today, direction, undated, first_undated };
    // For each run: its possible years, each with the least cost so far and the choice before it.
    let mut table: Vec<Vec<(i16, f32, usize)>> = Vec::with_capacity(runs.len());
    for (index, run) in runs.iter().enumerate() {
        let before = index.checked_sub(1).map(|before| (&runs[before], &table[before]));
        let row = list.candidates(&runs, index).into_iter().map(|year| {
            let ways = before.into_iter().flat_map(|(before, row)| {
                row.iter().map(move |&(earlier, cost, _)| {
                    cost + list.step_cost(before, run, year - earlier)
                })
            });
            let (way, cost) = cheapest(ways);
            (year, cost + list.cost(run, year), way)
        });
        table.push(row.collect());
    }
    let mut years = vec![0; items.len()];
    let mut choice = cheapest(table.last().into_iter().flatten().map(|(_, cost, _)| *cost)).0;
    for (run, row) in runs.iter().zip(&table).rev() {
        let (year, _, way) = row[choice];
        years[run.items.clone()].fill(year);
        choice = way;
    }
    years
}

fn cheapest(costs: impl Iterator<Item = f32>) -> (usize, f32) {
    costs.enumerate().min_by(|a, b| a.1.total_cmp(&b.1)).unwrap_or((0, 0.0))
}

const YEAR: i32 = 12 * 31;
const MONTH: i32 = 31;
/// A longer step may as well be a short one the other way, over a new year.
const LONG_STEP: i32 = 7 * MONTH;

fn position(item: &Pending) -> i32 {
    i32::from(item.month() - 1) * MONTH + i32::from(item.plan.first.day.unwrap_or(1))
}

/// 1 if the list runs forwards in time, and -1 if backwards.
fn direction(items: &[Pending]) -> i32 {
    let steps = items.windows(2).map(|pair| {
        let step = position(&pair[1]) - position(&pair[0]);

        if step.abs() > LONG_STEP { 0 } else { step.signum() }
    });
    if steps.sum::<i32>() < 0 { -1 } else { 1 }
}

fn runs(items: &[Pending], direction: i32) -> Vec<YearRun> {
    let mut runs: Vec<YearRun> = Vec::new();
    for (index, item) in items.iter().enumerate() {
        let stated = item.plan.first.year.map(|year| match year {
            Year::Straddling { .. } => Year::Full(year.of_month(item.month())),
            _ => year,
        });
        let heading =
            item.heading.filter(|_| stated.is_none()).map(|year| year.of_month(item.month()));
        let at = position(item);
        match runs.last_mut() {
            // A small step back is only disorder.
            Some(run)
                if (run.stated, run.heading) == (stated, heading)
                    && (-2 * MONTH..=LONG_STEP).contains(&((at - run.to) * direction)) =>
            {
                (run.items.end, run.to, run.reach) = (index + 1, at, at);
            }
            _ => runs.push(YearRun {
                items: index..index + 1,
                stated,
                heading,
                from: at,
                to: at,
                follows_new_year: false,
                reach: at,
            }),
        }
    }
    for index in (1..runs.len()).rev() {
        if is_new_year(&runs, index, direction) {
            runs[index].follows_new_year = true;
            runs[index - 1].reach = runs[index].reach + direction * YEAR;
        }
    }
    runs
}

fn is_new_year(runs: &[YearRun], index: usize, direction: i32) -> bool {
    let (before, run) = (&runs[index - 1], &runs[index]);
    let shares_heading =
        |index: usize| runs.get(index).is_some_and(|other| other.heading == run.heading);
    let is_second_list = match run.heading {
        // A heading covers one pass through less than a year; more is another list of that year.
        Some(_) if shares_heading(index - 1) => {
            (run.to - before.from) * direction >= 0
                || shares_heading(index.wrapping_sub(2))
                || shares_heading(index + 1)
        }
        _ if before.is_anchored() && run.is_anchored() => true,
        _ => {
            (run.from - before.from).abs() < MONTH + MONTH / 2
                && (run.to - run.from).abs() > 4 * MONTH
        }
    };
    (run.from - before.to) * direction < -LONG_STEP && !is_second_list
}

impl YearRun {
    fn is_anchored(&self) -> bool {
        self.stated.is_some() || self.heading.is_some()
    }
}

#[derive(Clone, Copy)]
struct DatedList<'a> {
    items: &'a [Pending],
    today: Date,
    direction: i32,
    /// How many items only the day of reading can place.
    undated: usize,
    first_undated: usize,
}

impl DatedList<'_> {
    fn candidates(self, runs: &[YearRun], index: usize) -> Vec<i16> {
        let run = &runs[index];
        match run.stated {
            Some(Year::Short { digits, maybe_era }) => {
                let eras = ERAS.into_iter().filter(|_| maybe_era);
                return [2000, 1900].into_iter().chain(eras).map(|base| base + digits).collect();
            }
            Some(year) => return vec![year.of_month(1)],
            None => {}
        }
        let near = &runs[index.saturating_sub(2)..runs.len().min(index + 3)];
        let known =
            near.iter().filter_map(|run| run.stated.map(|year| year.of_month(1)).or(run.heading));
        let mut years: Vec<i16> = known.flat_map(|year| year - 1..=year + 1).collect();
        years.extend(self.today.year() - OLDEST..=self.today.year() + 2);
        years.sort_unstable();
        years.dedup();
        years
    }

    fn cost(self, run: &YearRun, year: i16) -> f32 {
        let items = &self.items[run.items.clone()];
        let is_wrong = |item: &&Pending| {
            let parts = item.plan.first;
            // 29 February is as telling as a weekday.
            (parts.weekday.is_some() || position(item) == MONTH + 29)
                && !Date::new(year, item.month(), parts.day.unwrap_or(1))
                    .is_ok_and(|date| parts.agrees_with(date))
        };
        let weekdays = WRONG_WEEKDAY * items.iter().filter(is_wrong).count() as f32;
        let heading = match run.heading {
            Some(heading) if heading == year => return weekdays,
            Some(_) => AGAINST_HEADING + items.len() as f32 / self.items.len() as f32,
            None => 0.0,
        };
        let share = match run.stated {
            // A sequence is placed as a whole, by the run that opens it.
            None if run.follows_new_year => 0.0,
            _ if run.is_anchored() => 1.0,
            // An archive opens near the present, however far back it goes.
            _ if self.direction < 0 => {
                if run.items.start == self.first_undated {
                    1.0
                } else {
                    0.0
                }
            }
            _ => items.len() as f32 / self.undated as f32,
        };
        weekdays + heading + share * self.distance_cost(run, year)
    }

    fn distance_cost(self, run: &YearRun, year: i16) -> f32 {
        let today = i32::from(self.today.month() - 1) * MONTH + i32::from(self.today.day());
        let shift = i32::from(year - self.today.year()) * YEAR - today;
        let last = &self.items[run.items.end - 1];
        // An exhibition that began long ago is current until it ends.
        let end = last
            .plan
            .last
            .and_then(|end| Some(i32::from(end.month? - 1) * MONTH + i32::from(end.day?)));
        let length = end.map_or(0, |end| (end - run.to).rem_euclid(YEAR));
        let (ahead, behind) =
            (run.from.min(run.reach) + shift, -(run.from.max(run.reach + length) + shift));
        let is_record =
            run.items.len() > 2 && (self.direction < 0 || run.reach - run.from > 5 * MONTH);
        let past_weight = if is_record { PAST_WEIGHT_OF_RECORD } else { PAST_WEIGHT };
        let days = ahead.max(0) as f32
            + behind.max(0) as f32 * past_weight
            + (run.from + shift).abs() as f32 * OPENING_WEIGHT;
        let years = days / YEAR as f32;
        let is_far = ahead > YEAR + 3 * MONTH && (run.stated.is_none() || ahead > 5 * YEAR);
        years / (1.0 + years) + if is_far { FAR_FUTURE } else { 0.0 }
    }

    /// The cost of `run` lying `years` after the run before it.
    fn step_cost(self, before: &YearRun, run: &YearRun, years: i16) -> f32 {
        let shares_heading = run.heading.is_some() && run.heading == before.heading;
        let (expected, cost) = match (run.from - before.to) * self.direction {
            _ if run.follows_new_year => (self.direction, MISSED_NEW_YEAR),
            _ if before.is_anchored() && run.is_anchored() && !shares_heading => return 0.0,
            0..=70 => (0, BROKEN_SEQUENCE),
            step if step > LONG_STEP && years != 0 => (-self.direction, CHANGE_OF_YEAR),
            _ => (0, CHANGE_OF_YEAR),
        };
        if i32::from(years) == expected { 0.0 } else { cost }
    }
}
