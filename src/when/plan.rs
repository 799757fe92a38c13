//! Combines atoms into occurrences, sharing the parts that a range or a list leaves out.

use super::{
    atom::{Atom, AtomLink, AtomValue, Length, PartialDate, TimeRole},
    hours, midnight,
    unresolved::DatePlan,
};

/// More dates than a year has, in one entry, are not read.
const MOST_PLANS: usize = 400;

/// Dates that share their times.
#[derive(Default)]
struct DateGroup {
    plans: Vec<DatePlan>,
    times: Vec<Atom>,
    times_lead: bool,
    /// A range is open whose start has a time, so the next time or date is its end.
    is_closing: bool,
    /// The date was replaced, so a time that follows replaces the old one too.
    is_moved: bool,
}

/// The occurrences of the finest dates among the atoms: days if there are any, else months.
pub(super) fn of_atoms(atoms: &[Atom]) -> Vec<DatePlan> {
    let finest =
        atoms.iter().filter_map(Atom::date).min_by_key(|parts| parts.written().trailing_zeros());
    let Some(finest) = finest.filter(|parts| parts.weekday.is_none() || parts.has_day()) else {
        return Vec::new();
    };
    let mut builder = Gatherer::default();
    for (index, atom) in atoms.iter().enumerate().take(MOST_PLANS * 4) {
        match atom.value {
            AtomValue::Date(_) if is_needless(atoms, index) => {}
            AtomValue::Date(parts) if parts.is_like(&finest) => builder.add_date(atom.link, parts),
            AtomValue::Date(parts) => builder.add_coarser(atom.link, parts),
            AtomValue::Length(length @ (Length::Days(_) | Length::Months(_))) => {
                if let Some(plan) = builder.group.plans.last_mut() {
                    plan.length = Some(length);
                }
            }
            _ => builder.add_time(*atom),
        }
        builder.follows_time = atom.clock().is_some();
    }
    builder.end_group();
    let mut plans = builder.plans;
    share_parts(&mut plans);
    midnight::join_night(&mut plans);
    plans
}

/// The "today" of "Today, 5 March" or "5 March (today)", and the one that "until 30 June" implies
/// where a start has gone before.
fn is_needless(atoms: &[Atom], index: usize) -> bool {
    let is_stated = |other: usize| {
        let parts = atoms.get(other).and_then(Atom::date);
        parts.is_some_and(|parts| parts.has_day() && !parts.is_relative())
            && atoms[other.max(index)].link != AtomLink::To
    };
    let follows_start = || {
        atoms[index].link == AtomLink::To
            && atoms
                .get(index + 1)
                .is_some_and(|end| end.link == AtomLink::To && end.date().is_some())
            && atoms[..index].iter().filter_map(Atom::date).any(|parts| parts.has_day())
    };
    atoms[index].date().is_some_and(|parts| parts.is_relative())
        && (is_stated(index + 1) || is_stated(index.wrapping_sub(1)) || follows_start())
}

#[derive(Default)]
struct Gatherer {
    plans: Vec<DatePlan>,
    group: DateGroup,
    /// A year, month or weekday that waits for its day, and the link before it.
    waiting: PartialDate,
    waiting_link: Option<AtomLink>,
    follows_time: bool,
}

impl Gatherer {
    fn add_date(&mut self, link: AtomLink, mut parts: PartialDate) {
        parts.fill(std::mem::take(&mut self.waiting));
        let link = self.waiting_link.take().filter(|link| *link == AtomLink::To).unwrap_or(link);
        let group = &mut self.group;
        if let Some(open) = group.plans.last_mut() {
            if open.last.is_none()
                && (link == AtomLink::To || (group.is_closing && group.times_lead))
            {
                open.last = Some(parts);
                group.is_closing = !group.times.is_empty();
                return;
            }
            if link == AtomLink::Instead {
                *open = DatePlan { first: parts, ..DatePlan::default() };
                group.is_moved = true;
                return;
            }
            // "1日(土) 3回中山3日" names one day.
            if link == AtomLink::None && parts.written() == 1 && open.first.weekday.is_some() {
                return;
            }
            if !group.times.is_empty() && !group.times_lead {
                self.end_group();
            }
        }
        self.group.plans.push(DatePlan { first: parts, ..DatePlan::default() });
    }

    /// A month, year or weekday completes the date before it, or else the next one.
    fn add_coarser(&mut self, link: AtomLink, parts: PartialDate) {
        let open =
            self.group.plans.last_mut().map(|plan| plan.last.as_mut().unwrap_or(&mut plan.first));
        match open {
            Some(open) if open.written() & parts.written() == 0 => open.fill(parts),
            _ => {
                let earlier = std::mem::replace(&mut self.waiting, parts);
                self.waiting.fill(earlier);
                self.waiting_link.get_or_insert(link);
            }
        }
    }

    fn add_time(&mut self, mut atom: Atom) {
        let follows_date = !self.follows_time && !self.group.plans.is_empty();
        if follows_date && self.group.times_lead {
            match atom.link {
                AtomLink::To => self.group.is_closing = true,
                AtomLink::And | AtomLink::Slash => self.end_group(),
                AtomLink::None | AtomLink::Instead => {}
            }
        }
        let group = &mut self.group;
        group.times_lead |= group.plans.is_empty();
        if std::mem::take(&mut group.is_moved) {
            group.times.clear();
        }
        if let AtomValue::Time(clock) = &mut atom.value {
            // "1-10 May 23:59" can only be the end.
            let is_last_minute = clock.minutes == 24 * 60 - 1
                && follows_date
                && group.plans.last().is_some_and(DatePlan::is_range);
            if group.is_closing || is_last_minute {
                clock.role = Some(TimeRole::End);
            } else if follows_date {
                atom.link = AtomLink::None;
            }
        }
        group.times.push(atom);
    }

    fn end_group(&mut self) {
        let DateGroup { plans, times, .. } = std::mem::take(&mut self.group);
        let showings = hours::showings(&times);
        for plan in plans {
            if showings.is_empty() {
                self.plans.push(plan);
            }
            // A run of days with several showings is still one event.
            let count = if plan.is_range() { 1 } else { showings.len() };
            self.plans.extend(showings.iter().take(count).map(|&hours| DatePlan { hours, ..plan }));
        }
        self.plans.truncate(MOST_PLANS);
    }
}

/// Hands months and years on: forwards in 3月14日～18日, backwards in "14-18 March 2027".
fn share_parts(plans: &mut [DatePlan]) {
    let mut dates: Vec<(&mut PartialDate, bool)> = Vec::new();
    if let [DatePlan { last: None, .. }] = plans {
        return;
    }
    for plan in plans {
        dates.push((&mut plan.first, false));
        dates.extend(plan.last.as_mut().map(|last| (last, true)));
    }
    for share in [share_month, share_year] {
        let first = dates.first().map(|(parts, _)| **parts).unwrap_or_default();
        let first_lacks = dates.iter().any(|(other, _)| share(first, **other, -1, false) != first);
        for step in if first_lacks { [-1, 1] } else { [1, -1] } {
            for index in 1..dates.len() {
                let later = if step > 0 { index } else { dates.len() - index };
                let (to, from) = if step > 0 { (later, later - 1) } else { (later - 1, later) };
                *dates[to].0 = share(*dates[to].0, *dates[from].0, step, dates[later].1);
            }
        }
    }
}

/// `step` is 1 if `parts` comes after `neighbour`, and -1 if before.
fn share_month(
    parts: PartialDate,
    neighbour: PartialDate,
    step: i8,
    is_range: bool,
) -> PartialDate {
    let (None, Some(day), Some(month), Some(other)) =
        (parts.month, parts.day, neighbour.month, neighbour.day)
    else {
        return parts;
    };
    if step < 0 && parts.trails_month {
        return parts;
    }
    let turns = (other - day) * step > if is_range { 0 } else { 14 };
    let month = if turns { (month - 1 + step).rem_euclid(12) + 1 } else { month };
    PartialDate { month: Some(month), ..parts }
}

fn share_year(parts: PartialDate, neighbour: PartialDate, step: i8, is_range: bool) -> PartialDate {
    let (None, Some(year), Some(month), Some(other)) =
        (parts.year, neighbour.year, parts.month, neighbour.month)
    else {
        return parts;
    };
    let turns = (other - month) * step > if is_range { 0 } else { 6 };
    PartialDate { year: Some(year.shifted(if turns { step.into() } else { 0 })), ..parts }
}
