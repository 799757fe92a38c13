//! Picks the start and end among the times of one day, and settles their half of the day.

use super::atom::{Atom, Clock, DAY, Face, HALF_DAY, HOUR, Length, Link, Role, Value};

/// Two times parted by a slash are the doors and the start if they are this close.
const LONGEST_WAIT: i32 = 90;
/// On a 12-hour clock, an unmarked time before this is in the afternoon.
const EARLIEST_MORNING: i32 = 8 * HOUR;
const MOST_SHOWINGS: usize = 24;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct Hours {
    pub start: Option<Clock>,
    pub end: Option<Clock>,
}

/// One time or range of times, and its link to the one before.
#[derive(Clone, Copy)]
struct Slot {
    link: Link,
    start: Clock,
    end: Option<Clock>,
}

/// The showings that some times describe.
pub(super) fn showings(atoms: &[Atom]) -> Vec<Hours> {
    let slots = slots(atoms);
    let closing = atoms.iter().filter_map(Atom::clock).rfind(|clock| clock.role == Some(Role::End));
    let first_with = |role| slots.iter().position(|slot| slot.start.role == role);
    let Some(best) = [Some(Role::Start), None, Some(Role::Doors)].into_iter().find_map(first_with)
    else {
        return closing.map(|end| Hours { start: None, end: Some(end) }).into_iter().collect();
    };
    let doors = first_with(Some(Role::Doors)).map(|index| slots[index].start);
    let is_listed =
        |slot: &&Slot| matches!(slot.link, Link::And | Link::Slash) && slot.start.role.is_none();
    let later = slots[best + 1..].iter().take_while(is_listed).take(MOST_SHOWINGS - 1).count();
    let Slot { start, .. } = slots[best];
    if later == 0 {
        // A record may give its start twice and its end once.
        let mut alike = slots.iter().filter(|slot| slot.start.minutes == start.minutes);
        let end = closing.or_else(|| alike.find_map(|slot| slot.end));
        return vec![settled(start, end, end, doors)];
    }
    let last = slots[best + later].start;
    let each = slots[best..=best + later].iter();
    each.map(|slot| settled(slot.start, slot.end, slot.end.or(Some(last)), doors)).collect()
}

fn slots(atoms: &[Atom]) -> Vec<Slot> {
    let mut slots: Vec<Slot> = Vec::new();
    for &Atom { link, value } in atoms {
        match (value, slots.last_mut().filter(|slot| slot.end.is_none())) {
            (Value::Time(Clock { role: Some(Role::End), .. }), _) => {}
            (Value::Time(end @ Clock { role: None, .. }), Some(open)) if link == Link::To => {
                open.end = Some(end)
            }
            (Value::Time(start), _) => slots.push(Slot { link, start, end: None }),
            (Value::Length(Length::Minutes(minutes)), Some(open)) => {
                open.end = Some(Clock { minutes: open.start.minutes + minutes, ..open.start });
            }
            _ => {}
        }
    }
    if let [first @ Slot { end: None, .. }, second @ Slot { link: Link::Slash, .. }] =
        &mut slots[..]
        && first.start.role.or(second.start.role).is_none()
        && (1..=LONGEST_WAIT).contains(&(second.start.minutes - first.start.minutes))
    {
        first.start.role = Some(Role::Doors);
    }
    slots
}

/// Lets a time whose half of the day is known decide that of the others.
fn settled(
    mut start: Clock,
    end: Option<Clock>,
    later: Option<Clock>,
    doors: Option<Clock>,
) -> Hours {
    let keeps_twelve_hours = start.face == Face::Said || start.is_ambiguous();
    if start.is_ambiguous() && is_afternoon(start, later, doors) {
        start.minutes = start.minutes % HALF_DAY + HALF_DAY;
    }
    // The doors open at 23:30, and the show starts at 0:30.
    if doors.is_some_and(|doors| doors.minutes - start.minutes > DAY - 4 * HOUR) {
        start.minutes += DAY;
    }
    let end = end.map(|mut end| {
        let may_move = end.is_open() || (start.face == Face::Said && end.is_ambiguous());
        if keeps_twelve_hours && may_move && (1..HALF_DAY).contains(&(start.minutes - end.minutes))
        {
            end.minutes += HALF_DAY;
        }
        end
    });
    Hours { start: Some(start), end }
}

fn is_afternoon(start: Clock, later: Option<Clock>, doors: Option<Clock>) -> bool {
    let morning = start.minutes % HALF_DAY;
    let is_early_hour =
        |clock: Clock| clock.face == Face::OpenTwelve && clock.minutes < EARLIEST_MORNING;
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
        _ => is_early_hour(start) && later.is_none_or(Clock::is_open),
    }
}
