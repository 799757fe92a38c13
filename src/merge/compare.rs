//! Finds the evidence for a pair of accounts, and adds it up.

use super::{
    Account,
    evidence::{CONTRADICTION, DOUBT, Evidence, Evidence::*, MATCH},
    lexicon::Kind,
    place::Likeness,
    timing::Gap,
    words::{Word, contrast},
};

/// How much a title's word still says when it only repeats the place.
const PLACE_WORD: f32 = 0.15;
/// How much of a shared common word counts as if it were rare: a long phrase of them is.
const COMMON_WORD: f32 = 0.3;
/// Titles that share less than this are unrelated.
const CHANCE_SHARE: f32 = 0.15;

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
    // Two "City Halls" are as likely two towns' as one.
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

/// One title's words, by weight, as the other account has or lacks them.
#[derive(Default)]
struct Coverage {
    all: f32,
    shared: f32,
    /// The part of `shared` that chance would not explain.
    telling: f32,
    own: f32,
    own_rare: f32,
    /// The rare words of its own that the other's description has.
    described: f32,
    has_aside: bool,
    has_extra: bool,
    is_qualified: bool,
}

impl Coverage {
    fn of(this: &Account, other: &Account) -> Self {
        let mut coverage = Self::default();
        for word in &this.title.list {
            let is_place = this.place.words.has(word) || other.place.words.has(word);
            let weight = if is_place { word.weight * PLACE_WORD } else { word.weight };
            let rare = if word.kind == Kind::Rare { weight } else { 0.0 };
            coverage.all += weight;
            if other.title.echoes(word, &this.title) {
                coverage.shared += weight;
                coverage.telling += if rare > 0.0 { rare } else { weight * COMMON_WORD };
            } else if !is_place {
                coverage.own += weight;
                coverage.own_rare += rare;
                if rare > 0.0 && other.description().has(word) {
                    coverage.described += rare;
                }
                coverage.has_aside |= word.kind == Kind::Aside;
                coverage.has_extra |= word.kind == Kind::Extra;
                coverage.is_qualified |= matches!(word.kind, Kind::Label | Kind::Contrast(_));
            }
        }
        coverage
    }

    /// From 0 to 1, which is two rare words or half of the title.
    fn unexplained(&self) -> f32 {
        let share = (self.own - self.described) / self.all.max(f32::EPSILON);
        (2.0 * share).max((self.own_rare - self.described) / 2.0)
    }

    fn share(&self) -> f32 {
        if self.all > 0.0 { self.shared / self.all } else { 0.0 }
    }
}

fn weigh_titles(
    a: &Account,
    b: &Account,
    is_one_site: bool,
    places: Likeness,
    note: &mut impl FnMut(Evidence, f32),
) {
    let (this, that) = (Coverage::of(a, b), Coverage::of(b, a));
    let (most, least) = if a.sighting.record.title == b.sighting.record.title {
        (1.0, 1.0)
    } else {
        (this.share().max(that.share()), this.share().min(that.share()))
    };
    note(TitleWithin, (most - CHANCE_SHARE) / (1.0 - CHANCE_SHARE));
    note(TitleWhole, least);
    note(RareWords, this.telling.min(that.telling) / 2.0);
    let own_words = this.unexplained().min(that.unexplained());
    note(OwnWords, own_words);
    if is_one_site {
        note(Qualified, f32::from(this.is_qualified || that.is_qualified));
        note(OwnWordsOnSite, this.own.min(that.own) * 2.0);
    } else {
        let described = |side: &Coverage| side.described / side.own_rare.max(2.0);
        note(TitleInText, described(&this).max(described(&that)) * (1.0 - most));
        let is_beside = [&this, &that].iter().any(|side| side.has_aside || side.has_extra);
        if own_words > 0.0 && matches!(places, Likeness::Same | Likeness::Alike) && !is_beside {
            note(SameAct, own_words.min(f32::from(is_one_act(a, b))));
        }
    }
    note(OwnOccasion, f32::from(a.timing.gap(b.timing) == Gap::During) * (1.0 - least) * 2.0);
    note(Contrast, f32::from(contrast(&a.title.list, &b.title.list)));
    note(Aside, f32::from(this.has_aside || that.has_aside));
    note(Extra, f32::from(this.has_extra || that.has_extra));
    let is_anywhere = match (a.could_be_anywhere(), b.could_be_anywhere()) {
        (true, true) => true,
        (false, false) => false,
        _ => a.timing.gap(b.timing) != Gap::None && places == Likeness::Unknown,
    };
    note(Anywhere, f32::from(is_anywhere && !is_one_site && !a.shares_host(b)));
}

/// Whether the main act of one is named by the other, at a time that leaves no room for two shows.
fn is_one_act(a: &Account, b: &Account) -> bool {
    let heads = |this: &Account, other: &Account| {
        let is_place = |word: &Word| this.place.words.has(word) || other.place.words.has(word);
        let mut lead = this.title.lead().iter().filter(|word| word.kind != Kind::Common);
        lead.clone().any(|word| word.kind == Kind::Rare && word.weight >= 0.5 && !is_place(word))
            && (lead.clone().all(|word| is_place(word) || other.title.echoes(word, &this.title))
                || lead.all(|word| is_place(word) || other.description().has(word)))
    };
    let is_one_show = match a.timing.gap(b.timing) {
        Gap::None | Gap::Slight | Gap::Unknown => true,
        Gap::Doors | Gap::Overlap => a.timing.is_evening() && b.timing.is_evening(),
        Gap::During | Gap::Wide => false,
    };
    is_one_show && (heads(a, b) || heads(b, a))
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
        Gap::None => SameStart,
        Gap::Unknown => NoTime,
        Gap::Slight if is_same_end => SlightGap,
        Gap::During if !is_one_site => DayOfRun,
        _ if a.is_retimed != b.is_retimed => Retimed,
        _ if is_one_site && clocks == Clocks::OneIsOff && is_shifted_copy(a, b) => ClockOff,
        _ if is_one_site => TwoShowings,
        Gap::Slight => SlightGap,
        _ if clocks == Clocks::OneIsOff => ClockOff,
        Gap::Doors => DoorsGap,
        Gap::Overlap => Overlap,
        Gap::During | Gap::Wide => WideGap,
    };
    // Of a matinee and an evening, it is the nearer that was moved.
    let nearness = 1.0 / (1.0 + a.timing.minutes_after(b.timing).abs() as f32 / 60.0);
    note(evidence, if evidence == Retimed { nearness } else { 1.0 });
    note(SameEnd, f32::from(is_same_end));
    let is_opening = a.timing.outlasts(b.timing) || b.timing.outlasts(a.timing);
    note(LongRun, f32::from(is_opening && evidence != DayOfRun));
    if evidence == TwoShowings {
        note(WideGap, f32::from(a.timing.gap(b.timing) == Gap::Wide));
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
