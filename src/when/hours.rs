//! Picks the start and end among the times of one day, and settles their half of the day.

use super::atom::{Atom, Clock, Face, HALF_DAY, HOUR, Length, Link, Role, Value};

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

/// The showings that some times describe.
pub(super) fn showings(atoms: &[Atom]) -> Vec<Hours> {
    let mut all: Vec<(Link, Hours)> = Vec::new();
    let mut closing = None;
    for atom in atoms {
        let open = all.last_mut().map(|(_, hours)| hours).filter(|hours| hours.end.is_none());
        match (atom.value, open) {
            (Value::Time(clock), _) if clock.role == Some(Role::End) => closing = Some(clock),
            (Value::Time(clock), Some(open)) if atom.link == Link::To && clock.role.is_none() => {
                open.end = Some(clock)
            }
            (Value::Time(clock), _) => {
                all.push((atom.link, Hours { start: Some(clock), end: None }))
            }
            (Value::Length(Length::Minutes(minutes)), Some(open)) => {
                *open = settled(*open, None, None);
                open.start = open.start.map(|start| Clock { face: Face::Said, ..start });
                open.end =
                    open.start.map(|start| Clock { minutes: start.minutes + minutes, ..start });
            }
            _ => {}
        }
    }
    let role = |hours: &Hours| hours.start.and_then(|start| start.role);
    if let [
        (_, Hours { start: Some(first), end: None }),
        (Link::Slash, Hours { start: Some(second), .. }),
    ] = &mut all[..]
        && first.role.or(second.role).is_none()
        && (1..=LONGEST_WAIT).contains(&(second.minutes - first.minutes))
    {
        first.role = Some(Role::Doors);
    }
    let doors = all
        .iter()
        .find(|(_, hours)| role(hours) == Some(Role::Doors))
        .and_then(|(_, hours)| hours.start);
    let best = [Some(Role::Start), None, Some(Role::Doors)]
        .into_iter()
        .find_map(|wanted| all.iter().position(|(_, hours)| role(hours) == wanted));
    let Some(best) = best else {
        return closing.map(|end| Hours { start: None, end: Some(end) }).into_iter().collect();
    };
    let mut chosen = vec![all[best].1];
    let listed = all[best + 1..].iter().take_while(|(link, hours)| {
        matches!(link, Link::And | Link::Slash) && role(hours).is_none()
    });
    chosen.extend(listed.map(|(_, hours)| *hours).take(MOST_SHOWINGS));
    // "19:00-21:00, start 19:00" states its end once.
    let same_start = all.iter().find(|(_, hours)| {
        hours.start.map(|start| start.minutes) == chosen[0].start.map(|start| start.minutes)
            && hours.end.is_some()
    });
    if let [only] = &mut chosen[..] {
        only.end = closing.or(only.end).or(same_start.and_then(|(_, hours)| hours.end));
    }
    let last_start = chosen.last().and_then(|hours| hours.start);
    chosen.into_iter().map(|hours| settled(hours, doors, last_start)).collect()
}

/// Lets a time whose half of the day is known decide that of the others.
fn settled(Hours { start, end }: Hours, doors: Option<Clock>, last_start: Option<Clock>) -> Hours {
    let Some(mut start) = start else { return Hours { start, end } };
    let is_open = |clock: Clock| matches!(clock.face, Face::Open | Face::OpenTwelve);
    let is_ambiguous =
        |clock: Clock| clock.face != Face::Said && (HOUR..HALF_DAY + HOUR).contains(&clock.minutes);
    let keeps_twelve_hours = start.face == Face::Said || is_ambiguous(start);
    if is_ambiguous(start) {
        let morning = start.minutes % HALF_DAY;
        let is_afternoon = match end.or(last_start).filter(|later| later.face == Face::Said) {
            // "6-8 pm" and "10-2 am", but not "11-1 pm".
            Some(later) => morning + HALF_DAY <= later.minutes || morning > later.minutes,
            None if !is_open(start) => false,
            None if doors.is_some_and(|doors| {
                doors.minutes >= HALF_DAY
                    && doors.minutes <= morning + HALF_DAY
                    && doors.minutes > start.minutes
            }) =>
            {
                true
            }
            None => {
                let is_show = doors.is_some()
                    && start.minutes < 10 * HOUR
                    && end.is_none()
                    && start.minutes % HALF_DAY >= 6 * HOUR
                    && doors.is_some_and(|doors| doors.minutes < EARLIEST_MORNING);
                start.face == Face::OpenTwelve
                    && (start.minutes < EARLIEST_MORNING || is_show)
                    && end.is_none_or(is_open)
            }
        };
        if is_afternoon {
            start.minutes = morning + HALF_DAY;
        }
    }
    let end = end.map(|mut end| {
        let may_move = is_open(end) || (start.face == Face::Said && is_ambiguous(end));
        if keeps_twelve_hours
            && may_move
            && end.minutes < start.minutes
            && end.minutes + HALF_DAY > start.minutes
        {
            end.minutes += HALF_DAY;
        }
        end
    });
    Hours { start: Some(start), end }
}
