//! Picks the starts and ends among the times of one day, and settles their half of the day.

use super::atom::{
    Atom, AtomLink, AtomValue, ClockTime, DAY, Face, HALF_DAY, HOUR, Length, TimeRole, TimeStanding,
};

/// Two times parted by a slash are the doors and the start if they are this close.
const LONGEST_WAIT: i32 = 90;
/// On a 12-hour clock, an unmarked time before this is in the afternoon.
const EARLIEST_MORNING: i32 = 8 * HOUR;
const MOST_SHOWINGS: usize = 24;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct Hours {
    pub start: Option<ClockTime>,
    pub end: Option<ClockTime>,
}

/// One time or range of times, and its link to the one before.
#[derive(Clone, Copy)]
struct TimeSlot {
    link: AtomLink,
    start: ClockTime,
    end: Option<ClockTime>,
    /// A time after it that is labelled as an end.
    closing: Option<ClockTime>,
}

/// The showings that some times describe.
pub(super) fn showings(atoms: &[Atom]) -> Vec<Hours> {
    let slots = slots(atoms);
    let closing =
        atoms.iter().filter_map(Atom::clock).rfind(|clock| clock.role == Some(TimeRole::End));
    let first_with = |role| slots.iter().position(|slot| slot.start.role == role);
    let Some(best) =
        [Some(TimeRole::Start), None, Some(TimeRole::Doors)].into_iter().find_map(first_with)
    else {
        return closing.map(|end| Hours { start: None, end: Some(end) }).into_iter().collect();
    };
    let doors = |index: usize| {
        let (before, after) = slots.split_at(index + 1);
        let mut near = before.iter().rev().chain(after).map(|slot| slot.start);
        near.find(|clock| clock.role == Some(TimeRole::Doors))
    };
    let others = other_showings(&slots, best);
    let Some(last) = others.last().map(|&index| slots[index].start) else {
        // A record may give its start twice and its end once.
        let start = slots[best].start;
        let mut alike = slots.iter().filter(|slot| slot.start.minutes == start.minutes);
        let end = closing.or_else(|| alike.find_map(|slot| slot.end));
        return vec![settled(start, end, end, doors(best))];
    };
    let mut showings: Vec<Hours> = Vec::new();
    for index in std::iter::once(best).chain(others) {
        let TimeSlot { mut start, end, closing, .. } = slots[index];
        let end = end.or(closing);
        start.zone = start.zone.or(last.zone);
        // The 9:45 of "4:30, 7:00, 9:45" is in the evening too.
        let before = showings.last().and_then(|hours| hours.start);
        if start.face == Face::OpenTwelve
            && before
                .is_some_and(|before| (1..HALF_DAY).contains(&(before.minutes - start.minutes)))
        {
            start = ClockTime { minutes: start.minutes + HALF_DAY, face: Face::Said, ..start };
        }
        showings.push(settled(start, end, end.or(Some(last)), doors(index)));
    }
    showings
}

/// The slots after the best that are further showings. Most times near a start are not: they are
/// the doors, the end, a part of the programme, or the start again on another clock.
fn other_showings(slots: &[TimeSlot], best: usize) -> Vec<usize> {
    let first = slots[best];
    let is_restated = |index: usize| {
        let this = slots[index].start;
        let is_same = |other: ClockTime| other.minutes == this.minutes;
        this.zone.zip(first.start.zone).is_some_and(|(this, first)| this != first)
            || slots[best..index].iter().any(|earlier| {
                is_same(earlier.start)
                    || (slots[index].link == AtomLink::None
                        && slots[index].end.is_none()
                        && earlier.end.is_some_and(is_same))
            })
    };
    let later = (best + 1..slots.len()).take(3 * MOST_SHOWINGS);
    let later: Vec<usize> = later.filter(|&index| !is_restated(index)).collect();
    let is_linked = |slot: &&TimeSlot| {
        matches!(slot.link, AtomLink::And | AtomLink::Slash) && slot.start.role.is_none()
    };
    let linked = best + slots[best + 1..].iter().take_while(is_linked).count();
    let is_alike = |index: usize| slots[index].start.role == first.start.role;
    let is_bare =
        |index: usize| is_alike(index) && slots[index].start.standing == TimeStanding::Bare;
    let bare: Vec<&TimeSlot> =
        later.iter().filter(|&&at| is_bare(at)).map(|&at| &slots[at]).collect();
    // Two bare times may be a start and an end, unless each is shown to be a start.
    let is_list = first.start.standing != TimeStanding::InProse
        && match bare[..] {
            [] => false,
            [second] => {
                first.start.role == Some(TimeRole::Start)
                    || first.closing.and(second.closing).is_some()
            }
            _ => true,
        };
    let doors = slots.iter().filter(|slot| slot.start.role == Some(TimeRole::Doors)).count();
    let each_has_doors = doors > 1 && first.start.role == Some(TimeRole::Start);
    let is_showing = |&index: &usize| {
        index <= linked
            || (is_list && is_bare(index))
            || (is_alike(index)
                && (each_has_doors || slots[index].start.standing == TimeStanding::Showing))
    };
    later.iter().copied().filter(is_showing).take(MOST_SHOWINGS - 1).collect()
}

fn slots(atoms: &[Atom]) -> Vec<TimeSlot> {
    let mut slots: Vec<TimeSlot> = Vec::new();
    for &Atom { link, value } in atoms {
        match (value, slots.last_mut().filter(|slot| slot.end.is_none())) {
            (AtomValue::Time(end @ ClockTime { role: Some(TimeRole::End), .. }), open) => {
                open.into_iter().for_each(|open| open.closing = Some(end))
            }
            (AtomValue::Time(end @ ClockTime { role: None, .. }), Some(open))
                if link == AtomLink::To =>
            {
                open.end = Some(end)
            }
            (AtomValue::Time(start), _) => {
                slots.push(TimeSlot { link, start, end: None, closing: None })
            }
            (AtomValue::Length(Length::Minutes(minutes)), Some(open)) => {
                open.end = Some(ClockTime { minutes: open.start.minutes + minutes, ..open.start });
            }
            _ => {}
        }
    }
    if slots.iter().all(|slot| slot.start.role.is_none()) {
        for run in slots.chunk_by_mut(|_, next| next.link == AtomLink::Slash) {
            if let [first @ TimeSlot { end: None, .. }, second] = run
                && first.start.zone.is_none()
                && (1..=LONGEST_WAIT).contains(&(second.start.minutes - first.start.minutes))
            {
                (first.start.role, second.start.role) =
                    (Some(TimeRole::Doors), Some(TimeRole::Start));
            }
        }
    }
    slots
}

/// Lets a time whose half of the day is known decide that of the others.
fn settled(
    mut start: ClockTime,
    end: Option<ClockTime>,
    later: Option<ClockTime>,
    doors: Option<ClockTime>,
) -> Hours {
    let keeps_twelve_hours = start.face == Face::Said || start.is_ambiguous();
    if start.is_ambiguous() && is_afternoon(start, later, doors) {
        start.minutes = start.minutes % HALF_DAY + HALF_DAY;
    }
    // The doors open at 23:30, and the show starts at 0:30.
    if doors.is_some_and(|doors| doors.minutes - start.minutes > DAY - 4 * HOUR) {
        start.minutes += DAY;
    }
    start.zone = start.zone.or(end.and_then(|end| end.zone));
    let end = end.map(|mut end| {
        end.zone = end.zone.or(start.zone);
        let may_move = end.is_open() || (start.face == Face::Said && end.is_ambiguous());
        if keeps_twelve_hours && may_move && (1..HALF_DAY).contains(&(start.minutes - end.minutes))
        {
            end.minutes += HALF_DAY;
        }
        end
    });
    Hours { start: Some(start), end }
}

fn is_afternoon(start: ClockTime, later: Option<ClockTime>, doors: Option<ClockTime>) -> bool {
    let morning = start.minutes % HALF_DAY;
    let is_early_hour =
        |clock: ClockTime| clock.face == Face::OpenTwelve && clock.minutes < EARLIEST_MORNING;
    match (later, doors) {
        // "6-8 pm" and "10-2 am", but not "11-1 pm".
        (Some(later), _) if later.face == Face::Said => {
            morning + HALF_DAY <= later.minutes || morning > later.minutes
        }
        // The start follows the doors.
        (_, Some(doors)) if is_early_hour(doors) => morning >= doors.minutes,
        (_, Some(doors)) if doors.minutes >= HALF_DAY => {
            start.is_open() && morning + HALF_DAY >= doors.minutes
        }
        _ => is_early_hour(start) && later.is_none_or(ClockTime::is_open),
    }
}
