//! The pieces that could be a record's title or place, and how each stands in that record.

use std::cell::OnceCell;

use serde_json::json;

use super::{ColumnKey, ColumnStats, Origin, Role};
use crate::{
    hedge::{Match, Node},
    listing::{
        Prepared,
        cut::Extent,
        model::{Features, Question, trace},
        pieces::Piece,
        stats::ratio,
        survey::{Prominence, Survey, cell_of, link_around},
        vocabulary::{Senses, names_person},
    },
};

const MOST_PIECES: usize = 120;

pub(in crate::listing) struct Candidate<'a> {
    pub piece: &'a Piece,
    pub key: ColumnKey,
    /// For a heading over the record: 1 for the nearest, and so on up.
    pub height: usize,
}

pub(in crate::listing) struct Candidates<'a> {
    /// The record's own in page order, then its headings'.
    pub all: Vec<Candidate<'a>>,
    rivals: OnceCell<Rivals<'a>>,
}

/// What the record offers as a whole.
struct Rivals<'a> {
    /// The parts that say something.
    parts: Vec<&'a Piece>,
    greatest: Prominence,
    longest: usize,
    /// It or a heading over it speaks of a seminar, a speaker or an abstract.
    is_talk: bool,
    /// The `href`, `alt` and `title` of its elements, in lower case.
    links: String,
    captions: String,
}

impl<'a> Candidates<'a> {
    pub fn of(prepared: &Prepared<'a>, extent: &Extent<'a>, matched: &Match) -> Self {
        let (survey, mut all) = (prepared.survey, Vec::<Candidate>::with_capacity(32));
        let own = extent.spans().flat_map(|span| prepared.pieces.within(survey, span));
        for piece in own.take(MOST_PIECES) {
            let key = ColumnKey::of(piece, matched, all.last().map(|it| (it.piece, it.key)));
            all.push(Candidate { piece, key, height: 0 });
        }
        for ((span, prominence), height) in extent.headings(survey).zip(1..) {
            // In a month grid the title is in the cell, not in a heading.
            if extent.anchor.is_bare_number() && all.first().is_some_and(|it| it.height == 0) {
                break;
            }
            let origin = prominence.map_or(Origin::ColumnHeading, Origin::Heading);
            let pieces = prepared.pieces.within(survey, &span).take(6);
            all.extend(pieces.map(|piece| Candidate {
                piece,
                key: ColumnKey::outside(piece, origin),
                height,
            }));
        }
        Self { all, rivals: OnceCell::new() }
    }

    /// The record's own pieces that do not overlap, and together cover its lines.
    pub fn parts(&self) -> impl Iterator<Item = &'a Piece> + Clone {
        self.all.iter().filter(|it| it.height == 0 && it.piece.is_part).map(|it| it.piece)
    }

    /// What the model is told of one candidate, given how its column is spread over the list.
    pub fn describe(
        &self,
        survey: &Survey<'a>,
        extent: &Extent<'a>,
        at: usize,
        stats: ColumnStats,
    ) -> Features<'a> {
        let candidate = &self.all[at];
        let mut features = candidate.piece.features(survey);
        self.add_position(survey, extent, candidate, &mut features);
        self.add_rivals(survey, extent, candidate, &mut features);
        stats.add_to(&mut features);
        features
    }

    /// The log-odds that a candidate, so described, is a field.
    pub fn score(
        &self,
        survey: &Survey,
        extent: &Extent,
        at: usize,
        features: &Features,
        role: Role,
    ) -> f32 {
        let question = match role {
            Role::Title => Question::Title,
            Role::Place => Question::Place,
        };
        trace::note(question, features, || (extent.key(), self.for_fitting(survey, extent, at)));
        question.score(features)
    }

    /// What the fitting tool compares with the labels.
    pub fn for_fitting(&self, survey: &Survey, extent: &Extent, at: usize) -> serde_json::Value {
        let (text, record) = (self.all[at].piece.text(survey), survey.slice(&extent.span));
        json!({ "date": extent.anchor.for_fitting(), "text": text, "record": record })
    }

    fn add_position(
        &self,
        survey: &Survey,
        extent: &Extent,
        candidate: &Candidate,
        features: &mut Features,
    ) {
        let (piece, anchor) = (candidate.piece, extent.anchor);
        let node = survey.node_at(piece.span.start);
        let climb = |from: Node, to: Node| {
            from.lineage().take(20).take_while(|it| !it.contains(to)).count()
        };
        let between =
            piece.span.start.min(anchor.span.end)..piece.span.start.max(anchor.span.start);
        let dates = survey
            .mentions_in(&between)
            .iter()
            .take(20)
            .filter(|it| it.has_day() && !anchor.span.contains(&it.span.start));
        features.add("height of its heading", candidate.height);
        features.add("heads the column", candidate.key.origin == Origin::ColumnHeading);
        features.add("has no variable", candidate.key.origin == Origin::Stray);
        features
            .add("is shared", candidate.height == 0 && !extent.span.contains(&piece.span.start));
        features.add(
            "lines after the date",
            (piece.line.cast_signed() - anchor.line.cast_signed()).clamp(-20, 20),
        );
        features.add("follows the date", piece.span.start >= anchor.span.end);
        features.add(
            "line in the record",
            piece.line.saturating_sub(survey.line_at(extent.span.start)),
        );
        features.add("lines of the record", survey.lines_in(&extent.span).len());
        features.add("dates between it and the date", dates.count());
        features.add("levels up to the date", climb(node, anchor.node));
        features.add("levels down to the date", climb(anchor.node, node));
        features.add(
            "is in the date's cell",
            cell_of(node).is_some_and(|cell| cell.contains(anchor.node)),
        );
        features.add(
            "the date is in its link",
            link_around(node).is_some_and(|link| link.contains(anchor.node)),
        );
    }

    fn add_rivals(
        &self,
        survey: &Survey<'a>,
        extent: &Extent<'a>,
        candidate: &Candidate,
        features: &mut Features,
    ) {
        let Rivals { parts, greatest, longest, is_talk, links, captions } =
            self.rivals.get_or_init(|| self.rivals(survey, extent));
        let (piece, text) = (candidate.piece, candidate.piece.text(survey));
        let others = || parts.iter().filter(|other| !other.overlaps(piece));
        let earlier = || others().filter(|other| other.span.start < piece.span.start);
        let has_role = |other: &Piece, role| (other.label | other.traits(survey).markup).has(role);
        let is_place = |other: &&&Piece| other.traits(survey).words.has(Senses::PLACE);
        let prominence = survey.prominence(piece.line);
        features.add("other parts", others().count());
        features.add("earlier parts", earlier().count());
        features.add(
            "earlier parts as prominent",
            earlier().filter(|it| survey.prominence(it.line) >= prominence).count(),
        );
        features.add(
            "prominence below the greatest",
            i32::from(greatest.rank()) - i32::from(prominence.rank()),
        );
        features.add("length against the longest", ratio(piece.span.len(), *longest));
        features.add(
            "others called a title",
            others().filter(|it| has_role(it, Senses::TITLE_LABEL)).count(),
        );
        features.add(
            "others called a place",
            others().filter(|it| has_role(it, Senses::PLACE_LABEL)).count(),
        );
        features.add(
            "others that name an event",
            others().filter(|it| it.traits(survey).words.has(Senses::EVENT)).count(),
        );
        features.add("others that name a place", others().filter(is_place).count());
        features.add("earlier parts that name a place", earlier().filter(is_place).count());
        features.add(
            "other links",
            others().filter(|it| link_around(survey.node_at(it.span.start)).is_some()).count(),
        );
        // A person's name is the title of a concert, but seldom of a talk.
        let is_speaker = |piece: &Piece| *is_talk && names_person(piece.text(survey));
        features.add("is in a talk", *is_talk);
        features.add("names a speaker", is_speaker(piece));
        features.add(
            "earlier parts that name a speaker",
            earlier().filter(|it| is_speaker(it)).count(),
        );
        features.add("is repeated", others().any(|other| other.text(survey) == text));
        let lower = text[..text.floor_char_boundary(80)].to_ascii_lowercase();
        let words = || {
            lower.split(|c: char| !c.is_ascii_alphabetic()).filter(|word| word.len() > 3).take(5)
        };
        features.add(
            "share of its words in a link",
            ratio(words().filter(|word| links.contains(word)).count(), words().count()),
        );
        features.add("is a picture's caption", captions.contains(&lower));
    }

    fn rivals(&self, survey: &Survey<'a>, extent: &Extent<'a>) -> Rivals<'a> {
        let parts: Vec<&Piece> =
            self.parts().filter(|part| !part.traits(survey).is_furniture).collect();
        let (mut links, mut captions) = (String::new(), String::new());
        let elements = extent.elements(survey).chain(link_around(extent.anchor.node));
        for (name, value) in elements.flat_map(Node::attributes) {
            let value = &value[..value.floor_char_boundary(160)];
            match name {
                "href" if links.len() < 600 => {
                    links.push_str(value.split('?').next().unwrap_or(value))
                }
                "alt" | "title" | "aria-label" if captions.len() < 600 => captions.push_str(value),
                _ => {}
            }
        }
        links.make_ascii_lowercase();
        captions.make_ascii_lowercase();
        Rivals {
            greatest: parts
                .iter()
                .map(|part| survey.prominence(part.line))
                .max()
                .unwrap_or(Prominence::Plain),
            longest: parts.iter().map(|part| part.span.len()).max().unwrap_or(0),
            is_talk: self.all.iter().any(|it| it.piece.traits(survey).words.has(Senses::TALKS)),
            parts,
            links,
            captions,
        }
    }
}
