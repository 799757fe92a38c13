//! Finds the evidence for a pair of accounts, and adds it up.

use super::{
    Account,
    evidence::{CONTRADICTION, DOUBT, Evidence, Evidence::*, MATCH},
    place::Likeness,
    timing::StartGap,
    titles::weigh_titles,
    words::Word,
};

/// The sum of the evidence.
#[derive(Clone, Copy, Debug, Default)]
pub struct Score {
    pub total: f32,
    /// The part that speaks against. A vague account lacks evidence but contradicts nothing.
    against: f32,
}

impl Score {
    pub fn is_contradiction(self) -> bool {
        let enough = if self.total < DOUBT { CONTRADICTION / 2.0 } else { CONTRADICTION };
        self.against <= enough && self.total < MATCH
    }
}

/// Whether to read a gap of whole hours as one site's wrong clock.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Clocks {
    Right,
    OneIsOff,
}

pub fn score(a: &Account, b: &Account, clocks: Clocks) -> Score {
    let mut score = Score::default();
    weigh(a, b, clocks, &mut |evidence, points| {
        score.total += points;
        if points < 0.0 && evidence != Prior {
            score.against += points;
        }
    });
    score
}

/// Reports each piece of evidence that applies, with its points.
pub fn weigh(a: &Account, b: &Account, clocks: Clocks, report: &mut impl FnMut(Evidence, f32)) {
    // Sums of floats depend on their order, and the score must not.
    let (a, b) = if a.id <= b.id { (a, b) } else { (b, a) };
    let mut note = |evidence: Evidence, strength: f32| {
        if strength > 0.0 {
            report(evidence, evidence.weight() * strength.min(1.0));
        }
    };
    let is_one_site = a.shares_site(b);
    note(Prior, 1.0);
    // Two places called "City Hall" may well be in two towns.
    let is_anywhere =
        a.could_be_anywhere() && b.could_be_anywhere() && !is_one_site && !a.shares_host(b);
    let likeness = match a.place.likeness(&b.place) {
        Likeness::Same | Likeness::Alike if is_anywhere => Likeness::Unknown,
        likeness => likeness,
    };
    weigh_titles(a, b, is_one_site, likeness, &mut note);
    weigh_times(a, b, is_one_site, clocks, &mut note);
    weigh_places(a, b, is_one_site, likeness, &mut note);
    // A site repeats its own links and blurbs for a whole series, so they count between sites only.
    if !is_one_site {
        note(SameLink, f32::from(a.own_page().is_some() && a.own_page() == b.own_page()));
        note(SameDescription, shared_description(a, b));
    }
    note(DecidedTogether, f32::from(are_decided_together(a, b)));
    note(DecidedApart, f32::from(a.sighting.decisions.apart.contains(&b.sighting.id)));
}

pub(super) fn are_decided_together(a: &Account, b: &Account) -> bool {
    let together = a.sighting.decisions.together;
    together.is_some() && together == b.sighting.decisions.together
}

fn weigh_times(
    a: &Account,
    b: &Account,
    is_one_site: bool,
    clocks: Clocks,
    note: &mut impl FnMut(Evidence, f32),
) {
    let end = a.timing.real_end();
    let is_same_end = end.is_some() && end == b.timing.real_end();
    let evidence = match a.timing.gap(b.timing) {
        StartGap::None => SameStart,
        StartGap::Unknown => NoTime,
        StartGap::Slight if is_same_end => SlightGap,
        StartGap::During if !is_one_site => DayOfRun,
        _ if a.is_retimed != b.is_retimed => Retimed,
        _ if is_one_site && clocks == Clocks::OneIsOff && is_shifted_copy(a, b) => ClockOff,
        _ if is_one_site => TwoShowings,
        StartGap::Slight => SlightGap,
        _ if clocks == Clocks::OneIsOff => ClockOff,
        StartGap::Doors => DoorsGap,
        StartGap::Overlap => Overlap,
        StartGap::During | StartGap::Wide => WideGap,
    };
    // If there is both a matinee and an evening, the nearer is likelier to be the one that moved.
    let nearness = 1.0 / (1.0 + a.timing.minutes_after(b.timing).abs() as f32 / 60.0);
    note(evidence, if evidence == Retimed { nearness } else { 1.0 });
    note(SameEnd, f32::from(is_same_end));
    let is_opening = a.timing.outlasts(b.timing) || b.timing.outlasts(a.timing);
    note(LongRun, f32::from(is_opening && evidence != DayOfRun));
    if evidence == TwoShowings {
        note(WideGap, f32::from(a.timing.gap(b.timing) == StartGap::Wide));
    }
}

/// Whether one site may list the event twice, once with UTC taken for local time.
pub(super) fn is_shifted_copy(a: &Account, b: &Account) -> bool {
    matches!(a.timing.clock_error(b.timing), Some((_, true)))
        && a.timing.minutes_after(b.timing) % 60 == 0
        && a.timing.lasts_as_long_as(b.timing)
        && a.sighting.record.title == b.sighting.record.title
}

fn weigh_places(
    a: &Account,
    b: &Account,
    is_one_site: bool,
    likeness: Likeness,
    note: &mut impl FnMut(Evidence, f32),
) {
    let names = |this: &Account, other: &Account| {
        let is_in = |text| other.place.share_in(text) >= 1.0;
        // A site's blurb for a series names all its venues.
        is_in(&this.title) || !is_one_site && is_in(this.description())
    };
    match likeness {
        Likeness::Same => note(SameVenue, 1.0),
        Likeness::Alike => note(AlikeVenue, 1.0),
        _ if a.could_be_anywhere() && b.could_be_anywhere() && likeness == Likeness::Unknown => {}
        _ if names(a, b) || names(b, a) => note(VenueInText, 1.0),
        Likeness::Unknown => {}
        Likeness::Unlike => note(UnlikeVenue, 1.0),
        Likeness::Different => note(OtherVenue, 1.0),
    }
    let differ = likeness != Likeness::Same && !a.place.is_missing() && !b.place.is_missing();
    if is_one_site && differ {
        note(TwoVenues, if likeness == Likeness::Alike { 0.6 } else { 1.0 });
    }
}

/// From 0, where under half of the shorter description is in the other, to 1.
fn shared_description(a: &Account, b: &Account) -> f32 {
    const FEWEST_WORDS: f32 = 4.0;
    if a.sighting.record.description.is_none() || b.sighting.record.description.is_none() {
        return 0.0;
    }
    let (these, those) = (a.description(), b.description());
    let (shorter, longer) =
        if these.list.len() <= those.list.len() { (these, those) } else { (those, these) };
    let weight = |word: &Word| word.weight;
    let shared: f32 = shorter.list.iter().filter(|word| longer.has(word)).map(weight).sum();
    let share = shared / shorter.list.iter().map(weight).sum::<f32>().max(FEWEST_WORDS);
    (share - 0.4) / 0.4
}
