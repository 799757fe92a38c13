//! Times of day, and the words that make one the doors, the start or the end.

use std::collections::VecDeque;

use super::{Read, Reader};
use crate::when::{
    atom::{Clock, Face, HOUR, Link, Role, Value},
    tokens::Form,
    words::{Kinds, kind::*},
};

/// Late shows are listed up to 29:59, under the day before.
const LAST_HOUR: i8 = 29;
/// "1h30" is a running time, unless something says otherwise.
const FIRST_LIKELY_HOUR: i8 = 6;

/// An hour and minutes as written.
#[derive(Clone, Copy)]
pub(super) struct Figure {
    pub hour: i8,
    pub minute: i8,
    pub is_padded: bool,
    /// It has a colon or a unit, so it can only be a time.
    pub is_marked: bool,
}

impl Reader<'_> {
    /// A time that needs no support from its neighbours.
    pub(super) fn time(&self, at: usize) -> Read<Clock> {
        let is_introduced = self.at(at).is(AT);
        let at = if is_introduced { self.skip_mark(at + 1, ".:") } else { at };
        let token = self.at(at);
        if token.is(NAMED_HOUR) {
            let clock = Clock {
                minutes: i32::from(token.sense.value) * HOUR,
                face: Face::Said,
                role: None,
                offset: None,
            };
            // "Midnight Oil" is a band.
            let is_name = self.at(at + 1).form == Form::Prose
                && !self.is_lower_case(at)
                && !self.before(at).is_mark("-~@,")
                && !self.before(at).is(TO | FILLER);
            return (!is_name).then_some((clock, at + 1));
        }
        // The German "am" heads a date, not a time.
        let leading = if token.is(FILLER) { 0 } else { token.sense.kinds & HALF_DAY };
        let figure_at = at + usize::from(leading != 0);
        let (figure, next) = self.figure(figure_at)?;
        let has_oclock = self.at(next).is(OCLOCK)
            || (self.at(next).is(HOUR_UNIT) && !self.at(next + 1).is_number());
        let next = if has_oclock { next + 1 } else { next };
        let (trailing, next) = self.half_day_after(figure_at, figure, next).unwrap_or((0, next));
        let half = if trailing == 0 { leading } else { trailing };
        let is_bare = !figure.is_marked && !has_oclock && trailing == 0;
        let is_date = self.at(next).is(ANY_MONTH | DAY_UNIT | MONTH_UNIT | ORDINAL | OF)
            || self.runs_on(next, "./");
        if is_bare
            && (is_date
                || self.is_counted(next)
                || (!is_introduced && leading == 0)
                || self.at(figure_at).digits() == 0)
        {
            return None;
        }
        let is_unlikely = self.at(figure_at + 1).is(HOUR_UNIT)
            && (self.at(figure_at).digits() == 0
                || (figure.hour < FIRST_LIKELY_HOUR
                    && !figure.is_padded
                    && self.spelling(figure_at + 1).len() == 1))
            && half == 0
            && !is_introduced
            && !self.placed.last().is_some_and(|last| last.next + 1 >= at);
        if is_unlikely
            || (self.at(figure_at).digits() > 2 && trailing == 0 && !has_oclock)
            || self.before(at).is_mark("$€£¥")
        {
            return None;
        }
        let mut clock = self.clock(figure, half)?;
        let mut next = self.skip_word(next, ZONE);
        if self.at(at).glued && self.is_time_designator(at.wrapping_sub(1)) {
            clock.face = Face::TwentyFour;
            (clock.offset, next) =
                self.offset(next).map_or((None, next), |(offset, next)| (Some(offset), next));
        }
        Some((clock, next))
    }

    /// The T of 2027-03-05T19:00.
    pub(super) fn is_time_designator(&self, at: usize) -> bool {
        self.at(at).glued && self.spelling(at) == "T" && self.before(at).is_number()
    }

    fn offset(&self, at: usize) -> Read<i16> {
        let at = if self.runs_on(at, ".") { at + 2 } else { at };
        if self.at(at).glued && self.spelling(at) == "Z" {
            return Some((0, at + 1));
        }
        let number = self.at(at + 1).number().filter(|_| self.runs_on(at, "+-"))?;
        let (minutes, next) = match self.at(at + 1).digits() {
            4 => (number / 100 * 60 + number % 100, at + 2),
            2 if self.runs_on(at + 2, ":") => {
                (number * 60 + i16::from(self.at(at + 3).small()?), at + 4)
            }
            _ => return None,
        };
        (minutes <= 14 * 60)
            .then(|| (if self.at(at).is_mark("-") { -minutes } else { minutes }, next))
    }

    pub(super) fn figure(&self, at: usize) -> Read<Figure> {
        let token = self.at(at);
        let number = token.number()?;
        let is_padded = token.digits() == 2 && number < 10;
        let figure = |minute, is_marked, next| {
            Some((Figure { hour: number.try_into().ok()?, minute, is_padded, is_marked }, next))
        };
        if token.digits() > 2 {
            // "730pm"
            let (hour, minute) = ((number / 100) as i8, (number % 100) as i8);
            let is_time = token.year().is_none() && minute % 5 == 0 && self.at(at + 1).glued;
            return is_time
                .then_some((Figure { hour, minute, is_padded, is_marked: false }, at + 1));
        }
        let (mark, minutes) = (self.at(at + 1), self.at(at + 2));
        if mark.is(HOUR_UNIT) {
            let (minute, next) = self.minutes_after_unit(at + 2).unwrap_or((0, at + 2));
            return figure(minute, true, next);
        }
        if mark.is_mark(":") && token.digits() > 0 {
            // Typing slips, "3:oo pm", "3:0 pm", "3: 00 pm" and "3:pm", show by their "pm".
            let is_said = self.at(at + 3).is(AM | PM);
            let is_exact = minutes.digits() == 2 && (minutes.glued == mark.glued || is_said);
            if is_exact
                || (is_said
                    && minutes.glued
                    && (minutes.small() == Some(0) || minutes.is(NAMED_MINUTES)))
            {
                let has_seconds = self.runs_on(at + 3, ":") && self.at(at + 4).digits() == 2;
                return figure(
                    minutes.small().unwrap_or(0),
                    true,
                    at + if has_seconds { 5 } else { 3 },
                );
            }
            if minutes.glued && minutes.is(AM | PM) {
                return figure(0, false, at + 2);
            }
        }
        if self.runs_on(at + 1, ".") && minutes.digits() == 2 {
            return figure(minutes.small()?, false, at + 3);
        }
        figure(0, false, at + 1)
    }

    /// The 30 of "20h30", 7時30分 or 7時半.
    pub(super) fn minutes_after_unit(&self, at: usize) -> Read<i8> {
        let token = self.at(at);
        if token.is(NAMED_MINUTES) {
            return Some((token.sense.value as i8, at + 1));
        }
        self.with_unit(at, MINUTE_UNIT).or_else(|| {
            let is_minutes = token.digits() == 2
                && (token.glued || !self.before(at).glued)
                && !self.at(at + 1).is(HOUR_UNIT | ANY_MONTH | MONTH_UNIT | DAY_UNIT);
            Some((token.small().filter(|_| is_minutes)?, at + 1))
        })
    }

    fn half_day_after(&self, figure_at: usize, figure: Figure, at: usize) -> Read<Kinds> {
        let token = self.at(at);
        if token.is(NAMED_HOUR) && figure.hour == 12 {
            return Some((if token.sense.value == 0 { AM } else { PM }, at + 1));
        }
        if token.is(AM_LETTER | PM_LETTER) {
            // "10a", but not "Room 10a" or "10 a day".
            let is_half = token.glued
                && figure.hour <= 12
                && (figure.is_marked
                    || (self.is_lower_case(at)
                        && !self.is_labelled(figure_at)
                        && self.dialect.is_english));
            return is_half.then_some((if token.is(AM_LETTER) { AM } else { PM }, at + 1));
        }
        // 午後 comes before its time, and the German "am" before a place or a day.
        let is_prefix = !self.spelling(at).starts_with(|c: char| c.is_ascii() || c >= '\u{ff00}');
        let is_preposition = token.is(FILLER) && (figure.hour > 12 || self.before(at).is(OCLOCK));
        (token.is(HALF_DAY) && !is_prefix && !is_preposition)
            .then_some((token.sense.kinds & HALF_DAY, at + 1))
    }

    pub(super) fn clock(&self, figure: Figure, half: Kinds) -> Option<Clock> {
        let Figure { hour, minute, .. } = figure;
        if hour > LAST_HOUR || minute > 59 {
            return None;
        }
        let (hour, face) = match hour {
            13.. => (hour, Face::TwentyFour),
            _ if half & AM != 0 => (hour % 12, Face::Said),
            _ if half & PM != 0 => (hour % 12 + 12, Face::Said),
            0..=4 | 12 if half & NIGHT != 0 => (hour % 12 + 24, Face::Said),
            _ if half & NIGHT != 0 => (hour + 12, Face::Said),
            0..=5 if half & MIDDAY != 0 => (hour + 12, Face::Said),
            _ if half != 0 => (hour, Face::Said),
            _ if hour == 0 || figure.is_padded => (hour, Face::TwentyFour),
            _ if self.dialect.is_english => (hour, Face::OpenTwelve),
            _ => (hour, Face::Open),
        };
        Some(Clock {
            minutes: i32::from(hour) * HOUR + i32::from(minute),
            face,
            role: None,
            offset: None,
        })
    }

    pub(super) fn label(&self, at: usize) -> Read<Value> {
        let roles = [(DOORS, Role::Doors), (START, Role::Start), (END, Role::End)];
        let (_, role) = roles.into_iter().find(|(kind, _)| self.at(at).is(*kind))?;
        // "7 pm Open Mic" is a title.
        let begins_phrase = self.at(at + 1).form == Form::Prose
            && self.spelling(at).is_ascii()
            && self.spelling(at + 1).starts_with(|c: char| c.is_ascii());
        (!begins_phrase).then_some((Value::Label(role), at + 1))
    }

    /// Gives each label to its time, whether they stand as "doors 7, show 8", as
    /// "7 doors, 8 show" or as "doors / show 7 / 8". A label that finds none stays a label.
    pub(super) fn give_roles(&mut self) {
        let mut first = 0;
        while first < self.placed.len() {
            let length = 1
                + (first + 1..self.placed.len())
                    .take_while(|&index| self.continues_times(index))
                    .count();
            self.give_roles_within(first..first + length);
            first += length;
        }
    }

    /// Labels on a line of their own head the times on the next.
    fn continues_times(&self, index: usize) -> bool {
        let (before, this) = (&self.placed[index - 1], &self.placed[index]);
        let heads = || {
            matches!(before.atom.value, Value::Label(_))
                && self.at(before.first).in_bare_line
                && this.first - before.next <= 4
                && (before.next..this.first)
                    .all(|at| !self.at(at).is_wording() && !self.at(at).is_number())
                && (index < 2 || !before.adjoins || self.placed[index - 2].atom.clock().is_none())
        };
        before.atom.date().is_none() && this.atom.date().is_none() && (this.adjoins || heads())
    }

    fn give_roles_within(&mut self, range: std::ops::Range<usize>) {
        let run = &mut self.placed[range];
        let is_label = |value: Option<Value>| matches!(value, Some(Value::Label(_)));
        let ends_in_label = is_label(run.last().map(|placed| placed.atom.value));
        let mut waiting = VecDeque::new();
        let mut unlabelled: Option<usize> = None;
        for index in 0..run.len() {
            let following = run.get(index + 1).map(|placed| placed.atom.value);
            let (role, target) = match run[index].atom.value {
                Value::Label(role) => match unlabelled.take() {
                    Some(time) if ends_in_label || is_label(following) => (role, time),
                    _ => {
                        waiting.push_back(role);
                        continue;
                    }
                },
                Value::Time(_) => match waiting.pop_front() {
                    // One time for "open / start" is the start.
                    Some(_) if following.is_none() && waiting.contains(&Role::Start) => {
                        (Role::Start, index)
                    }
                    Some(role) => (role, index),
                    None => {
                        let ends_range = run[index].atom.link == Link::To && unlabelled.is_some();
                        let has_own_label = matches!(following, Some(Value::Label(Role::End)));
                        if !ends_range || has_own_label {
                            unlabelled = Some(index);
                        }
                        continue;
                    }
                },
                _ => continue,
            };
            if let Value::Time(clock) = &mut run[target].atom.value {
                clock.role = Some(role);
            }
        }
    }
}
