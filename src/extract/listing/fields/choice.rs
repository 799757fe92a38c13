//! Chooses each record's title and place. A piece is judged by its own evidence and by that of
//! the pieces in the same slot of the list's other records.

use rustc_hash::{FxHashMap, FxHashSet};

use super::{
    Piece,
    cases::{is_before_address, place_case, shares_place_label, title_case},
    speaker::{is_speaker, may_name_person},
};
use crate::extract::listing::{
    evidence::{Case, OfPlace, OfTitle},
    lesson::Lesson,
    list::Member,
    look::Looks,
    survey::Prominence,
    vocabulary::Senses,
};

/// Only a score above this, which takes a label or markup, outranks an earlier place.
const SURE_PLACE: f32 = 3.5;
/// A piece's own evidence counts for this much, and its slot's for the rest.
const OWN_SHARE: f32 = 0.4;

/// Indices among a record's pieces.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(in crate::extract::listing) struct Choice {
    pub title: Option<usize>,
    pub place: Option<usize>,
}

/// A piece that could be a field, with the evidence of its own record.
#[derive(Clone)]
pub(in crate::extract::listing) struct Candidate {
    index: usize,
    title: Case<OfTitle>,
    place: Case<OfPlace>,
    /// It may name the speaker of a talk.
    is_person: bool,
}

#[derive(Default)]
struct Slot<'a> {
    count: usize,
    texts: FxHashSet<&'a str>,
    teaches_title: bool,
    teaches_place: bool,
    resemblance: f32,
    title_total: f32,
    place_total: f32,
    places: usize,
    people: usize,
    unknown: usize,
    known_titles: usize,
    known_places: usize,
}

/// What the best of a list's slots reach.
struct Standard {
    records: usize,
    known_titles: usize,
    known_places: usize,
    resemblance: f32,
}

type Slots<'a> = FxHashMap<u64, Slot<'a>>;

pub(in crate::extract::listing) fn choose(
    records: &mut [Member],
    lessons: &[Lesson],
    looks: &Looks,
) {
    let mut candidates: Vec<Vec<Candidate>> =
        records.iter().map(|it| it.candidates.clone()).collect();
    let mut slots = Slots::default();
    for (record, candidates) in records.iter().zip(&candidates) {
        count(&mut slots, record, candidates, lessons, looks);
    }
    let most = |count: fn(&Slot) -> usize| slots.values().map(count).fold(1, usize::max);
    let resemblances = slots.values().map(|slot| slot.resemblance);
    let standard = Standard {
        records: records.len(),
        known_titles: most(|slot| slot.known_titles),
        known_places: most(|slot| slot.known_places),
        resemblance: resemblances.fold(Looks::ALIKE * records.len() as f32, f32::max),
    };
    for (record, candidates) in records.iter().zip(&mut candidates) {
        note_speakers(&record.pieces, candidates, &slots);
        for candidate in candidates {
            if let Some(slot) = slots.get_mut(&record.pieces[candidate.index].slot) {
                slot.weigh(candidate, &record.pieces, &standard);
            }
        }
    }
    for (record, candidates) in records.iter_mut().zip(&candidates) {
        decide(record, candidates, &slots);
    }
}

pub(in crate::extract::listing) fn candidates(
    all: &[Piece],
    date_line: usize,
    is_talk: bool,
) -> Vec<Candidate> {
    let pieces = all.iter().enumerate().filter(|(_, piece)| !piece.is_furniture);
    let is_beside_date = |piece: &Piece| piece.line == date_line;
    let others = pieces.clone().filter(|(_, piece)| !is_beside_date(piece));
    let greatest =
        others.map(|(_, piece)| piece.prominence).max().filter(|&p| p > Prominence::Bold);
    let candidate = |(index, piece): (usize, &Piece)| {
        let mut title = title_case(piece);
        title.note(OfTitle::BesideDate, is_beside_date(piece));
        title.note(OfTitle::Foremost, Some(piece.prominence) == greatest && !is_beside_date(piece));

        let mut place = place_case(piece);
        let previous = all[..index].last();
        place
            .note(OfPlace::AfterName, previous.is_some_and(|name| shares_place_label(name, piece)));
        let is_person = is_talk && (is_speaker(piece) || may_name_person(piece.text));
        Candidate { index, title, place, is_person }
    };
    let mut candidates: Vec<Candidate> = pieces.map(candidate).collect();
    // A room or a town may lead the record.
    let first = candidates.iter().take(2).position(|it| it.place.score() <= 0.0).unwrap_or(0);
    if let Some(first) = candidates.get_mut(first) {
        first.title.note(OfTitle::First, true);
    }
    let names_speaker = |candidate: &Candidate| is_speaker(&all[candidate.index]);
    let could_be_talk = |candidate: &Candidate| {
        let words = all[candidate.index].words;
        candidate.title.score() > 0.0
            && candidate.place.score() <= 0.0
            && !words.has(Senses::AFFILIATION | Senses::UNKNOWN)
            && !names_speaker(candidate)
    };
    if candidates.iter().any(names_speaker) && candidates.iter().any(could_be_talk) {
        for candidate in &mut candidates {
            candidate.title.note(OfTitle::Speaker, names_speaker(candidate));
        }
    }
    candidates
}

/// Where a slot holds people, any other text that could be the talk is the likelier title.
fn note_speakers(pieces: &[Piece], candidates: &mut [Candidate], slots: &Slots) {
    let is_person =
        |it: &Candidate| slots.get(&pieces[it.index].slot).is_some_and(Slot::holds_people);
    let could_be_talk = |it: &Candidate| {
        !is_person(it)
            && it.place.score() <= 0.0
            && (it.title.score() >= 0.0 || it.title.has(OfTitle::Unknown))
    };
    if candidates.iter().any(could_be_talk) {
        for candidate in candidates.iter_mut().filter(|it| is_person(it)) {
            candidate.title.note(OfTitle::Speakers, true);
            // In such a column, whatever is in brackets is an affiliation.
            candidate
                .title
                .note(OfTitle::Speaker, pieces[candidate.index].text.ends_with([')', '）']));
        }
    }
}

fn count<'a>(
    slots: &mut Slots<'a>,
    record: &Member<'_, 'a>,
    candidates: &[Candidate],
    lessons: &[Lesson],
    looks: &Looks,
) {
    let taught = |likeness: fn(&Lesson, &str) -> f32| {
        let mut lessons = lessons.iter().filter(|lesson| lesson.is_of(record.draft));
        let index = lessons.find_map(|lesson| {
            best(record.pieces.iter().map(|piece| likeness(lesson, piece.text)).enumerate())
        })?;
        Some(record.pieces[index].slot)
    };
    let (title, place) = (taught(Lesson::title_likeness), taught(Lesson::place_likeness));
    for candidate in candidates {
        let piece = &record.pieces[candidate.index];
        let slot = slots.entry(piece.slot).or_default();
        slot.teaches_title |= title == Some(piece.slot);
        slot.teaches_place |= place == Some(piece.slot) && place != title;
        // "To be announced" says nothing of what its slot holds.
        if candidate.title.has(OfTitle::Unknown) {
            slot.unknown += 1;
            continue;
        }
        slot.count += 1;
        slot.people += usize::from(candidate.is_person);
        slot.texts.insert(piece.text);
        let familiarity = looks.familiarity(piece.text);
        slot.known_titles += usize::from(familiarity.is_title);
        slot.known_places += usize::from(familiarity.is_place);
        slot.places += usize::from(candidate.place.score() > 0.0);
        slot.resemblance += familiarity.as_title;
    }
}

impl Slot<'_> {
    /// Adds the slot's evidence to a piece's, and the piece's score to the slot's.
    fn weigh(&mut self, candidate: &mut Candidate, pieces: &[Piece], standard: &Standard) {
        let Candidate { index, title, place, .. } = candidate;
        let (piece, next) = (&pieces[*index], pieces.get(*index + 1));
        place.note(OfPlace::Taught, self.teaches_place);
        place.note(OfPlace::Known, self.known_places == standard.known_places);
        place.note(OfPlace::BeforeAddress, next.is_some_and(|next| is_before_address(piece, next)));
        let is_place = place.score() > 0.0;
        place.note(OfPlace::AmongPlaces, !is_place && self.holds_places());

        let is_constant = self.texts.len() == 1 && self.count >= 3;
        let is_plain = !piece.words.has(Senses::EVENT) && piece.prominence == Prominence::Plain;
        // A title may name a place, where no other in its slot does.
        let stands_out =
            [OfTitle::Link, OfTitle::Heading, OfTitle::Markup].iter().any(|&e| title.has(e));
        title
            .note(OfTitle::Place, is_place && !(stands_out && self.places == 1 && self.count >= 3));
        title.note(OfTitle::Taught, self.teaches_title);
        title.note(OfTitle::Known, self.known_titles == standard.known_titles);
        title.note(OfTitle::LooksKnown, self.resemblance >= standard.resemblance);
        title.note(OfTitle::WasPlace, place.has(OfPlace::Known) && self.known_titles == 0);
        title.note(OfTitle::Constant, is_constant);
        title.note(
            OfTitle::RepeatedLink,
            is_constant
                && title.has(OfTitle::Link)
                && !title.has(OfTitle::EventWords)
                && !title.has(OfTitle::Heading),
        );
        title.note(OfTitle::Category, is_plain && self.holds_categories());
        title.note(OfTitle::Rare, (self.count + self.unknown) * 3 < standard.records);
        title.note(OfTitle::AmongPlaces, self.holds_places());
        if !title.has(OfTitle::Unknown) {
            self.title_total += title.score();
            self.place_total += place.score();
        }
    }

    fn holds_places(&self) -> bool {
        self.places >= 2 && self.places * 5 >= self.count * 2
    }

    fn holds_people(&self) -> bool {
        self.people >= 2 && self.people * 10 >= self.count * 7
    }

    fn holds_categories(&self) -> bool {
        (2..=self.count / 2).contains(&self.texts.len())
    }
}

fn decide(record: &mut Member, candidates: &[Candidate], slots: &Slots) {
    let blend = |candidate: &Candidate| {
        let slot = slots.get(&record.pieces[candidate.index].slot)?;
        let blend = |own: f32, total: f32| match slot.count {
            0 => own,
            count => OWN_SHARE * own + (1.0 - OWN_SHARE) * total / count as f32,
        };
        // A title that is still to come stands where the others do, but yields to any real one.
        let own = if candidate.title.has(OfTitle::Unknown) && slot.count > 0 {
            0.0
        } else {
            candidate.title.score()
        };
        let title = blend(own, slot.title_total);
        Some((candidate.index, title, blend(candidate.place.score(), slot.place_total)))
    };
    let blended: Vec<(usize, f32, f32)> = candidates.iter().filter_map(blend).collect();
    let titles = blended.iter().filter(|(_, title, place)| title > place);
    let titles = titles.map(|&(index, title, _)| (index, title));
    let title = best(titles.clone());
    // Of a building, its room and its street, the first is the place's name.
    let places = blended.iter().filter(|&&(index, _, place)| Some(index) != title && place > 0.0);
    let place = best(places.map(|&(index, _, place)| (index, place.max(SURE_PLACE))));
    let score_of = |is_chosen: bool| {
        let scores = titles.clone().filter(|(index, _)| (Some(*index) == title) == is_chosen);
        scores.map(|(_, score)| score).fold(0.0, f32::max)
    };
    record.title_lead = score_of(true) - score_of(false);
    record.choice = Choice { title, place };
}

fn best(scores: impl Iterator<Item = (usize, f32)>) -> Option<usize> {
    let believed = scores.filter(|(_, score)| *score > 0.0);
    believed.min_by(|a, b| b.1.total_cmp(&a.1)).map(|(index, _)| index)
}
