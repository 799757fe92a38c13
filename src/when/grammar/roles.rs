//! The words that make a time the doors, the start, the end or a showing of its own.

use std::collections::VecDeque;

use super::{Parsed, Parser, PlacedAtom};
use crate::when::{
    atom::{AtomLink, AtomValue, TimeRole, TimeStanding},
    languages::Order,
    tokens::TokenForm,
    words::kind::*,
};

impl Parser<'_> {
    pub(super) fn label(&self, at: usize) -> Parsed<AtomValue> {
        let roles = [(DOORS, TimeRole::Doors), (START, TimeRole::Start), (END, TimeRole::End)];
        let (_, role) = roles.into_iter().find(|(kind, _)| self.at(at).is(*kind))?;
        // "7 pm Open Mic" is a title.
        let begins_phrase = self.at(at + 1).form == TokenForm::Prose
            && self.spelling(at).is_ascii()
            && self.spelling(at + 1).starts_with(|c: char| c.is_ascii());
        (!begins_phrase).then_some((AtomValue::Label(role), at + 1))
    }

    /// Gives each label to its time, whether they stand as "doors 7, show 8", as
    /// "7 doors, 8 show" or as "doors / show 7 / 8". A label that finds none stays a label.
    pub(super) fn give_roles(&mut self) {
        self.mark_doors_for_start();
        let mut first = 0;
        while first < self.placed.len() {
            let length = 1
                + (first + 1..self.placed.len())
                    .take_while(|&index| self.continues_times(index))
                    .count();
            if length > 1 {
                self.give_roles_within(first..first + length);
            }
            first += length;
        }
    }

    /// In Britain, "7 pm for 7.30 pm" gives the doors and the start.
    fn mark_doors_for_start(&mut self) {
        for index in 1..self.placed.len() {
            let (doors, start) = (self.placed[index - 1], self.placed[index]);
            let is_pair = doors.next + 1 == start.first
                && self.at(doors.next).is(LASTING)
                && start.atom.clock().is_some();
            if is_pair && let AtomValue::Time(clock) = &mut self.placed[index - 1].atom.value {
                clock.role = Some(TimeRole::Doors);
            }
        }
    }

    /// A word such as "matinee" holds for the times that follow it without a break.
    pub(super) fn mark_showings(&mut self) {
        let mut is_showing = false;
        for index in 0..self.placed.len() {
            let PlacedAtom { first, adjoins, .. } = self.placed[index];
            let from = index.checked_sub(1).map_or(0, |before| self.placed[before].next);
            let word = (from..first).rfind(|&at| self.at(at).is_wording());
            is_showing = word.is_some_and(|at| self.names_showing(at)) || (is_showing && adjoins);
            let is_bare = self.at(first).in_bare_line;
            match &mut self.placed[index].atom.value {
                AtomValue::Time(clock) if is_showing => clock.standing = TimeStanding::Showing,
                AtomValue::Time(clock) if is_bare => clock.standing = TimeStanding::Bare,
                _ => {}
            }
        }
    }

    /// Whether a token is a word such as "matinee", or ends the number of a set.
    pub(super) fn names_showing(&self, at: usize) -> bool {
        self.at(at).is(SHOWING) || self.at(at).is(ORDINAL) && self.numbers_a_set(at.wrapping_sub(1))
    }

    /// "1st 7pm / 2nd 9pm" are an evening's sets, not days. In Japan either is one by itself.
    pub(super) fn numbers_a_set(&self, at: usize) -> bool {
        const REACH: usize = 30;
        let number = |at: usize| {
            let number = self.at(at).small().filter(|number| (1..=3).contains(number))?;
            let next = self.skip_mark(self.skip_mark(at + 2, ".)"), ":(");
            let is_set = self.at(at + 1).is(ORDINAL)
                && self.spelling(at + 1).is_ascii()
                && (!self.before(at).is(ANY_MONTH | ANY_WEEKDAY | OF)
                    || self.before(at).is(DAY_UNIT))
                && (self.at(next).is(ROLE) || self.time(next).is_some());
            is_set.then_some(number)
        };
        let in_line = |at: &usize| self.at(*at).form != TokenForm::LineEnd;
        let earlier = (at.saturating_sub(REACH)..at).rev().take_while(in_line);
        let mut others = earlier.chain((at..).skip(1).take(REACH).take_while(in_line));
        number(at).is_some_and(|own| {
            self.dialect.order == Order::YearMonthDay
                || others.any(|other| number(other).is_some_and(|it| it.abs_diff(own) == 1))
        })
    }

    /// Labels on a line of their own head the times on the next.
    fn continues_times(&self, index: usize) -> bool {
        let (before, this) = (&self.placed[index - 1], &self.placed[index]);
        let heads = || {
            matches!(before.atom.value, AtomValue::Label(_))
                && self.at(before.first).in_bare_line
                && this.first - before.next <= 4
                && (before.next..this.first)
                    .all(|at| !self.at(at).is_wording() && !self.at(at).is_number())
                && (index < 2 || !before.adjoins || self.placed[index - 2].atom.clock().is_none())
        };
        let opens_showing = (before.next..this.first).any(|at| self.names_showing(at));
        before.atom.date().is_none()
            && this.atom.date().is_none()
            && !opens_showing
            && (this.adjoins || heads())
    }

    fn give_roles_within(&mut self, range: std::ops::Range<usize>) {
        // As in "13:30受付 14:00" or "7pm doors, 8pm".
        let closes_time = |label: &PlacedAtom| {
            let (word, next) = (self.at(label.first), self.at(label.next));
            next.is_mark(",") || word.glued && (!next.glued || next.is_mark("("))
        };
        let closes_time = Vec::from_iter(self.placed[range.clone()].iter().map(closes_time));
        let run = &mut self.placed[range];
        let is_label = |value: Option<AtomValue>| matches!(value, Some(AtomValue::Label(_)));
        let ends_in_label = is_label(run.last().map(|placed| placed.atom.value));
        let mut waiting = VecDeque::new();
        let mut unlabelled: Vec<usize> = Vec::new();
        for index in 0..run.len() {
            let following = run.get(index + 1).map(|placed| placed.atom.value);
            let (role, target) = match run[index].atom.value {
                // In "4pm - close" the word stands for a time.
                AtomValue::Label(TimeRole::End)
                    if run[index].atom.link == AtomLink::To && following.is_none() =>
                {
                    continue;
                }
                AtomValue::Label(role)
                    if !unlabelled.is_empty()
                        && (ends_in_label || is_label(following) || closes_time[index]) =>
                {
                    let skipped = usize::from(is_label(following) && unlabelled.len() > 1);
                    let time = unlabelled.remove(unlabelled.len() - 1 - skipped);
                    (role, time)
                }
                AtomValue::Label(role) => {
                    unlabelled.clear();
                    waiting.push_back(role);
                    continue;
                }
                AtomValue::Time(_) => match waiting.pop_front() {
                    // One time for "open / start" is the start.
                    Some(_) if following.is_none() && waiting.contains(&TimeRole::Start) => {
                        (TimeRole::Start, index)
                    }
                    Some(role) => (role, index),
                    None => {
                        let ends_range =
                            run[index].atom.link == AtomLink::To && !unlabelled.is_empty();
                        let has_own_label =
                            matches!(following, Some(AtomValue::Label(TimeRole::End)));
                        if !ends_range || has_own_label {
                            unlabelled.push(index);
                        }
                        continue;
                    }
                },
                _ => continue,
            };
            if let AtomValue::Time(clock) = &mut run[target].atom.value {
                clock.role = Some(role);
            }
        }
    }
}
