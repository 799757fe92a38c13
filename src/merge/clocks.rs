//! Finds the sites whose clocks are off, as when a feed writes UTC as local time.
//!
//! Two sites that give one event starts some hours apart may mean two showings. Once several events
//! show the same gap, it is an error. Which of the two sites has it is a question of its own.

use xxhash_rust::xxh3::xxh3_64;

use super::Account;

/// One event's sign that a site's clock is off by some hours.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Vote {
    /// A hash of the site and the hours, and of the other site unless the hours are the zone's
    /// offset. An even number votes that there is such a gap, an odd one that this site is to blame.
    pub error: i64,
    /// A positive hash of the title, or [`Self::ABSTAINS`].
    pub title: i64,
}

impl Vote {
    /// For an event that shows nothing, but must be merged again if the result changes.
    pub const ABSTAINS: i64 = 0;

    /// How many different titles must vote for an error.
    pub fn needed_for(error: i64) -> usize {
        if error & 1 == 0 { 3 } else { 1 }
    }
}

/// What two accounts that would match, but for some hours, say of their sites.
pub(super) struct Ballot {
    sides: [Side; 2],
    title: i64,
    /// The gap is the zone's offset from UTC.
    is_usual: bool,
}

struct Side {
    /// The two values of [`Vote::error`] for this side.
    gap: i64,
    blame: i64,
    /// Its start is at night and the other's is not, or its own text gives the other's start.
    looks_wrong: bool,
    /// Its site also lists the other's start, so it may well have a matinee and an evening.
    lists_both: bool,
}

impl Ballot {
    pub fn of([a, b]: [&Account; 2], lists_both: [bool; 2]) -> Option<Self> {
        let side = |this: &Account, other: &Account, lists_both| {
            let (hours, is_usual) = this.timing.clock_error(other.timing)?;
            let witness = if is_usual { 0 } else { *other.sites.first()? };
            let error = [*this.sites.first()?, hours, witness].map(i64::to_le_bytes);
            let error = xxh3_64(error.as_flattened()).cast_signed();
            let looks_wrong = this.timing.is_odd_hour() && !other.timing.is_odd_hour()
                || this.states_start_of(other) && !this.states_start_of(this);
            Some(Side { gap: error & !1, blame: error | 1, looks_wrong, lists_both })
        };
        let title = a.title.joined().min(b.title.joined());
        Some(Self {
            sides: [side(a, b, lists_both[0])?, side(b, a, lists_both[1])?],
            title: (xxh3_64(title.as_bytes()) >> 1).cast_signed(),
            is_usual: a.timing.clock_error(b.timing)?.1,
        })
    }

    /// Neither site lists both starts.
    pub fn counts(&self) -> bool {
        !self.sides.iter().any(|side| side.lists_both)
    }

    pub fn votes(&self) -> [Vote; 4] {
        let vote = |error, is_shown| Vote {
            error,
            title: if is_shown && self.counts() { self.title } else { Vote::ABSTAINS },
        };
        let [a, b] = &self.sides;
        let blames = |side: &Side| vote(side.blame, side.looks_wrong);
        [vote(a.gap, true), vote(b.gap, true), blames(a), blames(b)]
    }

    /// Whether the gap is taken for an error, given the errors that have enough votes.
    pub fn is_excused(&self, errors: &[i64]) -> bool {
        let has_gap = |side: &Side| errors.contains(&side.gap);
        if self.counts() {
            let is_plain = self.is_usual && self.sides.iter().any(|side| side.looks_wrong);
            return is_plain || self.sides.iter().any(has_gap);
        }
        // Both starts are on one site. That is two showings, unless that very site mixes up UTC.
        let wrong = self.shifted(errors).map(|side| &self.sides[side]);
        wrong.is_some_and(|wrong| self.is_usual && wrong.lists_both && has_gap(wrong))
    }

    /// Which of the two has the wrong time, if that is known.
    pub fn shifted(&self, errors: &[i64]) -> Option<usize> {
        let [a, b] = self.sides.each_ref().map(|it| (errors.contains(&it.blame), it.looks_wrong));
        (a.0 != b.0 || a.0 && a != b).then_some(usize::from(b > a))
    }
}
