//! Groups neighbouring atoms into mentions.

use super::{Parser, PlacedAtom, links::link_of};
use crate::when::{
    Mention,
    atom::{Atom, AtomLink, AtomValue, ClockTime, Face, PartialDate, TimeRole, TimeStanding},
    tokens::TokenForm,
    words::kind::*,
};

impl Parser<'_> {
    pub(super) fn group_into(&self, mentions: &mut Vec<Mention>) {
        let mut rest = self.placed.as_slice();
        while !rest.is_empty() {
            let (group, after) = rest.split_at(group_length(rest));
            mentions.extend(self.mention(group));
            rest = after;
        }
    }

    fn mention(&self, group: &[PlacedAtom]) -> Option<Mention> {
        let is_label = |placed: &PlacedAtom| matches!(placed.atom.value, AtomValue::Label(_));
        // Labels belong to the mention only beside its times.
        let is_kept = |index: usize| {
            let near = index.saturating_sub(1)..group.len().min(index + 3);
            !is_label(&group[index])
                || group[near]
                    .iter()
                    .any(|placed| placed.atom.clock().is_some_and(|clock| clock.role.is_some()))
        };
        let first = (0..group.len()).find(|&index| is_kept(index))?;
        let last = (0..group.len()).rfind(|&index| is_kept(index))?;
        let group = &group[first..=last];
        let mut atoms: Vec<Atom> =
            group.iter().filter(|placed| !is_label(placed)).map(|placed| placed.atom).collect();
        let (mut first, mut next) = (group.first()?.first, group.last()?.next);

        let is_until = self.at(next).is(UNTIL)
            || (self.before(first).is_mark("~")
                && self.before(first - 1).form == TokenForm::LineEnd);
        if let [Atom { value: AtomValue::Time(clock), .. }] = atoms.as_mut_slice()
            && is_until
        {
            clock.role = Some(TimeRole::End);
        }
        // "Until 30 June" runs from now, unless the entry gives a start as well.
        let opens_line =
            self.before(first).is(ENDING) && self.before(first - 1).form == TokenForm::LineEnd;
        if opens_line
            && atoms.iter().filter_map(Atom::date).count() == 1
            && atoms[0].date().is_some_and(|parts| parts.day.is_some())
            && atoms[0].link == AtomLink::None
        {
            let now = PartialDate { from_today: Some(0), ..PartialDate::default() };
            atoms[0].link = AtomLink::To;
            atoms.insert(0, Atom { link: AtomLink::To, value: AtomValue::Date(now) });
            first -= 1;
        }
        // The number of a showing, as in "1st set" or 2回目, is no word of a title.
        let name = first.wrapping_sub(1 + usize::from(self.before(first).is_mark(":)")));
        if self.names_showing(name) && self.before(name).is_number() {
            first = name - 1;
        }
        // The open end of 19:00〜 or 19時から.
        let tail = self.at(next);
        if tail.is(UNTIL) || (link_of(tail) == AtomLink::To && tail.glued && !tail.is_mark("-")) {
            next += 1;
            if !tail.is(UNTIL) {
                relink_open_times(&mut atoms);
            }
        }
        relink_adjacent_times(group, &mut atoms);
        link_adjacent_ranges(&mut atoms);
        mark_row_of_times(&mut atoms);
        let count = |mark| (first..next).filter(|&at| self.at(at).is_mark(mark)).count();
        let (opened, closed) = (count("("), count(")"));
        if opened > closed && self.at(next).is_mark(")") {
            next += 1;
        } else if closed > opened && self.before(first).is_mark("(") {
            first -= 1;
        }
        let span = self.at(first).start..self.before(next).end;
        (!atoms.is_empty()).then_some(Mention { span, atoms: atoms.into() })
    }
}

/// 10:00〜 14:00〜 are two showings, each with an open end.
fn relink_open_times(atoms: &mut [Atom]) {
    let is_end = |atom: &&mut Atom| {
        atom.link == AtomLink::To && atom.clock().is_some_and(|clock| clock.role.is_none())
    };
    // What runs "from" a time starts then, though it is a closing session.
    if let [.., Atom { value: AtomValue::Time(clock), .. }] = atoms {
        clock.role.take_if(|role| *role == TimeRole::End);
    }
    atoms.iter_mut().rev().take_while(is_end).for_each(|atom| atom.link = AtomLink::And);
}

/// "9:00 AM 10:00 AM" is a range whose dash the style sheet draws.
fn relink_adjacent_times(group: &[PlacedAtom], atoms: &mut [Atom]) {
    let said = |placed: &PlacedAtom| placed.atom.clock().filter(|clock| clock.face == Face::Said);
    let is_range = |pair: &[PlacedAtom]| {
        pair[0].next == pair[1].first
            && said(&pair[0])
                .zip(said(&pair[1]))
                .is_some_and(|(from, to)| from.minutes < to.minutes)
    };
    if atoms.len() == group.len()
        && group.iter().filter_map(said).count() == 2
        && let Some(index) = group.windows(2).position(is_range)
    {
        atoms[index + 1].link = AtomLink::To;
    }
}

/// "10:00-11:00 14:00-15:00" are two showings.
fn link_adjacent_ranges(atoms: &mut [Atom]) {
    let is_plain = |atom: &Atom| atom.clock().is_some_and(|clock| clock.role.is_none());
    for at in 1..atoms.len().saturating_sub(1) {
        let three = &atoms[at - 1..=at + 1];
        let links = [AtomLink::To, AtomLink::None, AtomLink::To];
        if three.iter().all(is_plain) && three.iter().map(|atom| atom.link).eq(links) {
            atoms[at].link = AtomLink::And;
        }
    }
}

/// Three times in a row are a list, even on a line with other words.
fn mark_row_of_times(atoms: &mut [Atom]) {
    if atoms.iter().filter_map(Atom::clock).count() < 3 {
        return;
    }
    for atom in atoms {
        if let AtomValue::Time(clock @ ClockTime { standing: TimeStanding::InProse, .. }) =
            &mut atom.value
        {
            clock.standing = TimeStanding::Bare;
        }
    }
}

/// A date joins a mention if it is linked to its like, or adds a part that is missing.
fn group_length(placed: &[PlacedAtom]) -> usize {
    let mut known: Option<PartialDate> = None;
    for (index, this) in placed.iter().enumerate() {
        if index > 0 && !this.adjoins {
            return index;
        }
        let Some(parts) = this.atom.date() else { continue };
        known = Some(match known {
            Some(before) if this.atom.link != AtomLink::None && before.is_like(&parts) => parts,
            Some(before) if before.written() & parts.written() != 0 => return index,
            Some(mut before) => {
                before.fill(parts);
                before
            }
            None => parts,
        });
    }
    placed.len()
}
