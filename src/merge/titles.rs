//! The evidence that two accounts' titles give.

use super::{
    Account,
    evidence::{Evidence, Evidence::*},
    lexicon::WordKind,
    place::Likeness,
    timing::StartGap,
    words::{Word, contrast},
};

/// How much a title's word still says when it only repeats the place.
const PLACE_WORD: f32 = 0.15;
/// How much a shared common word counts towards rare ones: a long phrase of them is rare too.
const COMMON_WORD: f32 = 0.3;
/// Titles that share less than this are unrelated.
const CHANCE_SHARE: f32 = 0.15;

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
            let rare = if word.kind == WordKind::Rare { weight } else { 0.0 };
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
                coverage.has_aside |= word.kind == WordKind::Aside;
                coverage.has_extra |= word.kind == WordKind::Extra;
                coverage.is_qualified |=
                    matches!(word.kind, WordKind::Label | WordKind::Contrast(_));
            }
        }
        coverage
    }

    /// How much of the title the other account lacks: 1 for two rare words, or half of the title.
    fn unexplained(&self) -> f32 {
        let share = (self.own - self.described) / self.all.max(f32::EPSILON);
        (2.0 * share).max((self.own_rare - self.described) / 2.0)
    }

    fn share(&self) -> f32 {
        if self.all > 0.0 { self.shared / self.all } else { 0.0 }
    }
}

pub(super) fn weigh_titles(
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
    note(OwnOccasion, f32::from(a.timing.gap(b.timing) == StartGap::During) * (1.0 - least) * 2.0);
    note(Contrast, f32::from(contrast(&a.title.list, &b.title.list)));
    note(Aside, f32::from(this.has_aside || that.has_aside));
    note(Extra, f32::from(this.has_extra || that.has_extra));
    let is_anywhere = match (a.could_be_anywhere(), b.could_be_anywhere()) {
        (true, true) => true,
        (false, false) => false,
        _ => a.timing.gap(b.timing) != StartGap::None && places == Likeness::Unknown,
    };
    note(Anywhere, f32::from(is_anywhere && !is_one_site && !a.shares_host(b)));
}

/// Whether the main act of one is named by the other, at a time that leaves no room for two shows.
fn is_one_act(a: &Account, b: &Account) -> bool {
    let heads = |this: &Account, other: &Account| {
        let is_place = |word: &Word| this.place.words.has(word) || other.place.words.has(word);
        let mut lead = this.title.lead().iter().filter(|word| word.kind != WordKind::Common);
        lead.clone()
            .any(|word| word.kind == WordKind::Rare && word.weight >= 0.5 && !is_place(word))
            && (lead.clone().all(|word| is_place(word) || other.title.echoes(word, &this.title))
                || lead.all(|word| is_place(word) || other.description().has(word)))
    };
    let is_one_show = match a.timing.gap(b.timing) {
        StartGap::None | StartGap::Slight | StartGap::Unknown => true,
        StartGap::Doors | StartGap::Overlap => a.timing.is_evening() && b.timing.is_evening(),
        StartGap::During | StartGap::Wide => false,
    };
    is_one_show && (heads(a, b) || heads(b, a))
}
