//! Turns the mentions of a list into moments.

use jiff::{Span, ZonedDateTime, civil::Date, tz::TimeZone};
use rustc_hash::FxHashSet;

use super::{
    Dialect, Mention, Moment, address,
    atom::{Atom, ClockTime, DAY, Length, PartialDate, TimeRole, Year},
    evenings, hours, midnight, months, plan,
    unresolved::{DatePlan, Pending},
    years,
};

/// What one record of a list says of its date.
#[derive(Clone, Debug, Default)]
pub struct RecordDate {
    /// In page order. They are combined: a day here and a time there.
    pub own: Vec<Mention>,
    /// Nearest first. These fill only what is missing.
    pub inherited: Vec<Mention>,
}

#[derive(Clone, Copy, Debug)]
pub struct Clues<'a> {
    /// The day of reading, in the page's zone.
    pub now: &'a ZonedDateTime,
    pub url: Option<&'a str>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Occurrence {
    pub starts_at: Moment,
    pub ends_at: Option<Moment>,
    /// Neither the entry, a heading nor the address gives the year.
    pub year_inferred: bool,
    /// Its start is when the doors open, since no other is given.
    pub is_doors: bool,
}

/// The occurrences of each entry of one list, given in page order. An entry with no day has none.
pub fn resolve(entries: &[RecordDate], clues: &Clues) -> Vec<Vec<Occurrence>> {
    let today = clues.now.date();
    let items = entries.iter().enumerate().flat_map(|(index, entry)| {
        entry.plans().into_iter().map(move |plan| entry.item(index, plan, today))
    });
    settle(items.collect(), entries.len(), clues)
}

/// The occurrences in one text.
pub fn read(text: &str, language: Option<&str>, now: &ZonedDateTime) -> Vec<Occurrence> {
    let own = Dialect::of_page(text, language, now.time_zone()).scan(text, true);
    resolve(&[RecordDate { own, inherited: Vec::new() }], &Clues { now, url: None }).concat()
}

/// Whole months, as in 3月から6ヶ月間, each from its first day to its last.
pub fn read_months(text: &str, language: Option<&str>, now: &ZonedDateTime) -> Vec<Occurrence> {
    let mentions = Dialect::of_page(text, language, now.time_zone()).scan(text, true);
    let plans = plan::of_atoms(&atoms_of(&mentions)).into_iter();
    let items =
        plans.filter(|plan| plan.first.month.is_some() && !plan.first.has_day()).map(|mut plan| {
            plan.last = plan.last.or(Some(plan.first));
            plan.first.day = Some(1);
            RecordDate::default().item(0, plan, now.date())
        });
    settle(items.collect(), 1, &Clues { now, url: None }).concat()
}

/// A showing on a day that is known in full.
pub(super) fn on(day: Date, hours: hours::Hours, zone: &TimeZone) -> Option<Occurrence> {
    let plan = DatePlan {
        first: PartialDate::of(None, day.month(), day.day())?,
        hours,
        ..DatePlan::default()
    };
    RecordDate::default().item(0, plan, day).occurrence(day.year(), zone)
}

fn atoms_of(mentions: &[Mention]) -> Vec<Atom> {
    mentions.iter().flat_map(|mention| &mention.atoms).copied().collect()
}

impl RecordDate {
    /// Counts "today", "tomorrow" and "now" from this day, in place of the day of reading.
    pub fn count_from(&mut self, today: Date) {
        self.own.iter_mut().chain(&mut self.inherited).for_each(|one| one.count_from(today));
    }

    fn plans(&self) -> Vec<DatePlan> {
        let mut atoms = atoms_of(&self.own);
        if !self.own.iter().any(Mention::has_day) {
            let Some(heading) = self.inherited.iter().find(|mention| mention.has_day()) else {
                return Vec::new();
            };
            let has_time = self.own.iter().any(|mention| mention.has_time() && !mention.is_doors());
            let borrowed = heading.atoms.iter().filter(|atom| !has_time || atom.clock().is_none());
            atoms.splice(..0, borrowed.copied());
        }
        let mut plans = plan::of_atoms(&atoms);
        let lacks_start = |plan: &DatePlan| plan.hours.start.is_none();
        if plans.iter().any(lacks_start) {
            let timed = self.inherited.iter().filter(|mention| mention.has_time());
            let times =
                timed.clone().find(|mention| !mention.is_doors()).or_else(|| timed.clone().next());
            if let Some(hours) =
                times.and_then(|mention| hours::showings(&mention.atoms).first().copied())
            {
                for plan in plans.iter_mut().filter(|plan| lacks_start(plan)) {
                    plan.hours = hours::Hours { end: plan.hours.end.or(hours.end), ..hours };
                }
            }
        }
        plans
    }

    fn item(&self, entry: usize, mut plan: DatePlan, today: Date) -> Pending {
        for parts in std::iter::once(&mut plan.first).chain(&mut plan.last) {
            *parts = parts.counted_from(today);
        }
        let mut outer = self.inherited.iter().flat_map(Mention::dates);
        let first = &mut plan.first;
        let borrows_month = first.month.is_none();
        first.month = first.month.or_else(|| outer.find_map(|parts| parts.month));
        let heading = self.inherited.iter().find_map(Mention::heading).map(|(year, month)| {
            // January under "December 2026" is in 2027.
            let turns = month >= Some(11) && first.month.is_some_and(|month| month <= 2);
            year.shifted(turns.into())
        });
        let heading = match heading {
            // Only the list can tell which era a short year counts in.
            Some(year @ Year::Short { maybe_era: true, .. }) => {
                first.year.get_or_insert(year);
                None
            }
            heading => heading,
        };
        Pending { entry, plan, heading, is_guessed: false, borrows_month }
    }
}

fn settle(mut items: Vec<Pending>, entries: usize, clues: &Clues) -> Vec<Vec<Occurrence>> {
    let has_year = |item: &Pending| item.plan.first.year.or(item.heading).is_some();
    let address = clues.url.and_then(address::year_and_month);
    let addressed_month = address.and_then(|(year, month)| Date::new(year, month?, 1).ok());
    // The page's own years outrank the address.
    let address = address.filter(|_| !items.iter().any(has_year));
    months::infer(&mut items, addressed_month, clues.now.date());
    items.retain(|item| item.plan.first.month.is_some() && item.plan.first.day.is_some());
    evenings::settle(&mut items);
    midnight::move_past_midnight(&mut items);
    years::open_season(&mut items);
    let mut viewpoint = clues.now.date();
    match address {
        // A month may be that of posting, so the list is read as it would have been then.
        Some((_, Some(_))) => viewpoint = addressed_month.unwrap_or(viewpoint),
        Some((year, None)) => {
            items.iter_mut().for_each(|item| item.heading = Some(Year::Full(year)))
        }
        None => {}
    }
    let mut occurrences = vec![Vec::new(); entries];
    for (item, year) in items.iter().zip(years::infer(&items, viewpoint)) {
        let year_inferred = address.is_none() && (item.is_guessed || !has_year(item));
        let occurrence = item.occurrence(year, clues.now.time_zone());
        occurrences[item.entry].extend(occurrence.map(|one| Occurrence { year_inferred, ..one }));
    }
    occurrences.iter_mut().filter(|list| list.len() > 1).for_each(drop_repeats);
    occurrences
}

/// A record often gives its date twice, once without the time or the end.
fn drop_repeats(list: &mut Vec<Occurrence>) {
    let is_full = |one: &Occurrence| one.starts_at.time().is_some() || one.ends_at.is_some();
    let full_days: FxHashSet<Date> =
        list.iter().filter(|one| is_full(one)).map(|one| one.starts_at.date()).collect();
    let ended: FxHashSet<Moment> =
        list.iter().filter(|one| one.ends_at.is_some()).map(|one| one.starts_at).collect();
    let mut seen = FxHashSet::default();
    list.retain(|one| {
        (is_full(one) || !full_days.contains(&one.starts_at.date()))
            && (one.ends_at.is_some() || !ended.contains(&one.starts_at))
            && seen.insert(one.starts_at)
    });
}

impl Pending {
    fn occurrence(&self, year: i16, zone: &TimeZone) -> Option<Occurrence> {
        let DatePlan { first, hours, .. } = self.plan;
        let mut day = Date::new(year, first.month?, first.day?).ok()?;
        if self.borrows_month {
            day = months::across_edge(&first, day);
        }
        // "Now – 30 June 2026" on a page that was left standing is over.
        if first.is_relative() {
            day = self.last_day(day).map_or(day, |last| last.min(day));
        }
        let starts_at = moment(day, hours.start, zone)?;
        let last_day = self.last_day(day).filter(|last| *last != day);
        let ends_at = match (last_day, hours.start, hours.end) {
            (None, Some(start), Some(mut end)) => {
                if end.minutes < start.minutes {
                    end.minutes += DAY;
                }
                moment(day, Some(end), zone)
            }
            (Some(last), Some(start), Some(mut end)) => {
                // "1-3 May 18:00-00:00" ends when the 3rd does.
                if end.minutes == 0 && end.role != Some(TimeRole::End) && start.minutes > 0 {
                    end.minutes += DAY;
                }
                moment(last, Some(end), zone)
            }
            (Some(last), _, end) => moment(last, end, zone),
            (None, ..) => None,
        };
        Some(Occurrence {
            starts_at,
            ends_at: ends_at.filter(|end| starts_at.is_before(*end)),
            year_inferred: false,
            is_doors: hours.start.is_some_and(|start| start.role == Some(TimeRole::Doors)),
        })
    }

    fn last_day(&self, first: Date) -> Option<Date> {
        match self.plan.length {
            Some(Length::Days(days)) => return add_days(first, days - 1),
            Some(Length::Months(months)) => {
                return add_days(first.checked_add(Span::new().try_months(months).ok()?).ok()?, -1);
            }
            _ => {}
        }
        let last = self.plan.last?;
        let on = |year, month| match last.day {
            Some(day) => Date::new(year, month, day).ok(),
            None => Date::new(year, month, 1).ok().map(Date::last_of_month),
        };
        let Some(month) = last.month else {
            let next = add_days(first.last_of_month(), 1)?;
            return on(first.year(), first.month())
                .filter(|end| *end >= first)
                .or_else(|| on(next.year(), next.month()));
        };
        match (last.year, self.plan.first.year) {
            (Some(Year::Short { digits, .. }), Some(Year::Short { digits: from, .. })) => {
                on(first.year() + (digits - from).rem_euclid(100), month)
            }
            (Some(year), _) => on(year.of_month(month), month),
            // An end a few days before the start is a slip, not a run of a year.
            (None, _) => on(first.year() + i16::from(month < first.month()), month),
        }
    }
}

fn add_days(date: Date, days: i32) -> Option<Date> {
    date.checked_add(Span::new().try_days(days).ok()?).ok()
}

fn moment(day: Date, clock: Option<ClockTime>, zone: &TimeZone) -> Option<Moment> {
    let Some(ClockTime { minutes, zone: own, .. }) = clock else { return Some(Moment::Day(day)) };
    let day = if minutes < DAY { day } else { add_days(day, minutes / DAY)? };
    let time =
        jiff::civil::Time::new((minutes % DAY / 60) as i8, (minutes % 60) as i8, 0, 0).ok()?;
    let Some(own) = own else { return Moment::local(day, Some(time), zone) };
    let instant = Moment::local(day, Some(time), &own.clock(zone)?)?.instant()?;
    Some(Moment::from(&instant.to_zoned_datetime(zone.clone())))
}
