//! Which column holds which field. Each piece is scored by itself first. Then each column is
//! judged as a whole, by its pieces' scores and by what else its records have: the text that is
//! left once a record has its title is often its place.

use std::{cell::LazyCell, collections::BTreeMap};

use memchr::memmem;
use serde_json::json;

use super::tried::{Depth, Tried};
use crate::listing::{
    fields::{Candidate, Column, ColumnKey, ColumnStats, Role, Scores},
    model::{Features, Question, trace},
    pieces::{Grain, Piece},
    stats::{evenly, mean, ratio, share, variety},
    survey::{Survey, link_around},
    vocabulary::{Senses, is_town, names_person},
};

/// A column whose pieces score below this for both fields is not judged again.
const HOPELESS: f32 = -3.5;
/// So many of its pieces are always scored.
const FIRST_LOOK: usize = 2;
/// From this score as a place, a column counts for less as a title.
const POSSIBLE_PLACE: f32 = -1.0;
/// Stands for the score of a rival where there is none.
const NO_RIVAL: f32 = -8.0;

/// A candidate, by the place of its record in the sample and its own place in that record.
type InSample = (usize, usize);

/// Scores every candidate of some records, and gives their columns in order of key.
pub(super) fn of<'a>(survey: &Survey<'a>, records: &mut [Tried<'a>], depth: Depth) -> Vec<Column> {
    let members = members(survey, records, depth);
    let columns: Vec<Column> =
        members.iter().map(|(&key, own)| score_pieces(survey, records, key, own)).collect();
    if depth == Depth::Glance {
        return columns;
    }
    let sample = Sample::of(survey, records, &columns);
    let judged = columns.iter().zip(members.values());
    judged
        .map(|(column, own)| Column { scores: exclusive(sample.judge(column, own)), ..*column })
        .collect()
}

/// A column that is likely to hold the places is so much the less likely to hold the titles.
fn exclusive(mut scores: Scores) -> Scores {
    scores[Role::Title] =
        rounded(scores[Role::Title] - (scores[Role::Place] - POSSIBLE_PLACE).max(0.0));
    scores
}

/// Scores are stored, so they are kept short.
fn rounded(score: f32) -> f32 {
    (score * 10.0).round() / 10.0
}

fn members(
    survey: &Survey,
    records: &mut [Tried],
    depth: Depth,
) -> BTreeMap<ColumnKey, Vec<InSample>> {
    let mut members: BTreeMap<ColumnKey, Vec<InSample>> = BTreeMap::new();
    for (record, tried) in records.iter_mut().enumerate() {
        tried.scores = vec![None; tried.candidates.all.len()];
        for (at, Candidate { piece, key, .. }) in tried.candidates.all.iter().enumerate() {
            let is_seen = depth == Depth::Full
                || piece.grain < Grain::Phrase
                || piece.line == tried.extent.anchor.line;
            if is_seen && !piece.traits(survey).is_furniture {
                members.entry(*key).or_default().push((record, at));
            }
        }
    }
    members
}

/// Gives each member its own scores, and the column their means.
fn score_pieces<'a>(
    survey: &Survey<'a>,
    records: &mut [Tried<'a>],
    key: ColumnKey,
    members: &[InSample],
) -> Column {
    let text = |&(record, at): &InSample| records[record].candidates.all[at].piece.text(survey);
    let texts: Vec<&str> = members.iter().map(text).collect();
    let byte = |value: f32| value.round() as u8;
    let stats = ColumnStats {
        records: byte(records.len().min(10) as f32),
        coverage: byte(100.0 * ratio(members.chunk_by(|a, b| a.0 == b.0).count(), records.len())),
        variety: byte(100.0 * variety(evenly(&texts, 10))),
        length: byte(mean(texts.iter().map(|text| text.len() as f32))),
    };
    let mut best = Scores::of(|_| f32::MIN);
    for (scored, &(record, at)) in members.iter().enumerate() {
        let Tried { extent, candidates, scores, .. } = &mut records[record];
        let features = LazyCell::new(|| candidates.describe(survey, extent, at, stats));
        // Most columns show at once that they are no field, and the rest of them is not scored.
        let own = Scores::of(|role| match scored >= FIRST_LOOK && best[role] < HOPELESS {
            true => best[role],
            false => candidates.score(survey, extent, at, &features, role),
        });
        best = Scores::of(|role| best[role].max(own[role]));
        scores[at] = Some(own);
    }
    let scores = || members.iter().filter_map(|&(record, at)| records[record].scores[at]);
    let scores = Scores::of(|role| mean(scores().map(|it| it[role])));
    Column { key, stats, scores, usual_place: scores[Role::Place].round() }
}

/// The records of a trial, with their columns as the pieces' own scores have them.
struct Sample<'s, 'a> {
    survey: &'s Survey<'a>,
    records: &'s [Tried<'a>],
    /// For each record, the candidates that are in a column, each with that column.
    placed: Vec<Vec<(&'s Candidate<'a>, &'s Column)>>,
}

impl<'s, 'a> Sample<'s, 'a> {
    fn of(survey: &'s Survey<'a>, records: &'s [Tried<'a>], columns: &'s [Column]) -> Self {
        let placed = |record: &'s Tried<'a>| {
            let scored = record.candidates.all.iter().zip(&record.scores);
            let placed = scored.filter_map(|(candidate, scores)| {
                scores.and(Column::at(columns, candidate.key)).map(|column| (candidate, column))
            });
            placed.collect()
        };
        Self { survey, records, placed: records.iter().map(placed).collect() }
    }

    fn judge(&self, column: &Column, members: &[InSample]) -> Scores {
        if Role::ALL.iter().all(|&role| column.scores[role] < HOPELESS) {
            return Scores::of(|role| column.scores[role].round());
        }
        let mut features = Features::of_texts([]);
        column.stats.add_to(&mut features);
        for role in Role::ALL {
            self.add_standing(column, members, role, &mut features);
        }
        self.add_title(members, &mut features);
        self.add_texts(members, &mut features);
        self.add_rivals(column, members, &mut features);
        Scores::of(|role| {
            let question = match role {
                Role::Title => Question::Titles,
                Role::Place => Question::Places,
            };
            trace::note(question, &features, || {
                let for_fitting = |&(record, at): &InSample| {
                    let Tried { extent, candidates, .. } = &self.records[record];
                    candidates.for_fitting(self.survey, extent, at)
                };
                let list = self.records[0].extent.span.start as u64;
                (list, json!(Vec::from_iter(members.iter().map(for_fitting))))
            });
            rounded(question.score(&features))
        })
    }

    fn candidate(&self, &(record, at): &InSample) -> &'s Candidate<'a> {
        &self.records[record].candidates.all[at]
    }

    /// How a column scores for a field, by itself and against the others of its records.
    fn add_standing(&self, column: &Column, members: &[InSample], role: Role, to: &mut Features) {
        let own = || members.iter().filter_map(|&(record, at)| self.records[record].scores[at]);
        let lead = |overlaps: bool| {
            mean(members.iter().map(|member| {
                let piece = self.candidate(member).piece;
                let rivals = self.placed[member.0].iter().filter(|(other, _)| {
                    other.key != column.key && other.piece.overlaps(piece) == overlaps
                });
                let best = rivals.map(|(_, rival)| rival.scores[role]).fold(NO_RIVAL, f32::max);
                column.scores[role] - best
            }))
        };
        let leads_record = |&&(record, at): &&InSample| {
            let scores = &self.records[record].scores;
            let own = scores[at].map(|own| own[role]);
            scores.iter().flatten().all(|other| Some(other[role]) <= own)
        };
        let name = role.name();
        to.add_about(name, "mean score", column.scores[role]);
        to.add_about(name, "best score", own().map(|it| it[role]).fold(f32::MIN, f32::max));
        to.add_about(name, "worst score", own().map(|it| it[role]).fold(f32::MAX, f32::min));
        to.add_about(name, "lead over other texts", lead(false));
        to.add_about(name, "lead over other cuts of its text", lead(true));
        to.add_about(
            name,
            "share of records that it leads",
            share(members, |it| leads_record(&it)),
        );
    }

    /// Where a column stands to the likeliest title of each of its records.
    fn add_title(&self, members: &[InSample], features: &mut Features) {
        let beside = members.iter().filter_map(|member| {
            let placed = &self.placed[member.0];
            let score = |column: &Column| column.scores[Role::Title];
            let &(title, column) =
                placed.iter().min_by(|a, b| score(b.1).total_cmp(&score(a.1)))?;
            let piece = self.candidate(member).piece;
            let left = placed.iter().filter(|(other, _)| {
                other.height == 0
                    && other.piece.is_part
                    && !other.piece.overlaps(piece)
                    && !other.piece.overlaps(title.piece)
            });
            Some([
                piece.overlaps(title.piece).into(),
                (piece.span.start > title.piece.span.start).into(),
                (piece.line as f32 - title.piece.line as f32).clamp(-8.0, 8.0),
                left.clone().count() as f32,
                score(column),
                column.stats.variety.into(),
                title.height as f32,
                ratio(piece.span.len(), title.piece.span.len()),
                ratio(piece.span.len(), left.map(|(it, _)| it.piece.span.len()).max().unwrap_or(0)),
            ])
        });
        let beside: Vec<_> = beside.collect();
        let names = [
            "share within the title",
            "share after the title",
            "lines after the title",
            "parts besides it and the title",
            "the title's score",
            "variety of the title",
            "height of the title's heading",
            "length against the title",
            "length against the longest other part",
        ];
        for (at, name) in names.into_iter().enumerate() {
            features.add(name, mean(beside.iter().map(|measures| measures[at])));
        }
    }

    /// What else could name the records: a heading above them, or a text of their own that varies.
    fn add_rivals(&self, column: &Column, members: &[InSample], features: &mut Features) {
        let best = |role: Role, is_rival: &dyn Fn(&Candidate, &Column) -> bool| {
            mean(members.iter().map(|member| {
                let piece = self.candidate(member).piece;
                let rivals = self.placed[member.0]
                    .iter()
                    .filter(|(other, its)| !other.piece.overlaps(piece) && is_rival(other, its));
                rivals.map(|(_, its)| its.scores[role]).fold(NO_RIVAL, f32::max)
            }))
        };
        let is_own = |it: &Candidate| it.height == 0;
        features.add("best title among headings", best(Role::Title, &|it, _| !is_own(it)));
        features.add(
            "best title among varied texts",
            best(Role::Title, &|it, its| is_own(it) && its.stats.variety > 60),
        );
        features.add("best other place", best(Role::Place, &|it, _| is_own(it)));
        features
            .add("more title than place", column.scores[Role::Title] - column.scores[Role::Place]);
    }

    fn add_texts(&self, members: &[InSample], features: &mut Features) {
        /// The page is searched for so many of a column's texts, and so often for each.
        const SEARCHED: usize = 3;
        const MOST_COPIES: usize = 20;
        let survey = self.survey;
        let candidates = || members.iter().map(|member| self.candidate(member));
        features.add("height of its heading", mean(candidates().map(|it| it.height as f32)));
        let pieces = || candidates().map(|it| it.piece);
        let is_called =
            |role| share(pieces(), |it| (it.label | it.traits(survey).markup).has(role));
        let says = |senses| share(pieces(), |it| it.traits(survey).words.has(senses));
        let is_link = |piece: &Piece| link_around(survey.node_at(piece.span.start)).is_some();
        let prominence = |piece: &Piece| f32::from(survey.prominence(piece.line).rank());
        features.add("grain", mean(pieces().map(|it| f32::from(it.grain as u8))));
        features.add("prominence", mean(pieces().map(prominence)));
        features.add("share in a link", share(pieces(), is_link));
        features.add("share that are towns", share(pieces(), |it| is_town(it.text(survey))));
        features
            .add("share labelled a place", share(pieces(), |it| it.label.has(Senses::PLACE_LABEL)));
        features.add("share called a title", is_called(Senses::TITLE_LABEL));
        features.add("share called a place", is_called(Senses::PLACE_LABEL));
        features.add("share called something else", is_called(Senses::OTHER_LABEL));
        features.add("share that name a place", says(Senses::PLACE | Senses::STREET));
        features
            .add("share that name a person's post", says(Senses::HONORIFIC | Senses::AFFILIATION));
        features
            .add("share like a person's name", share(pieces(), |it| names_person(it.text(survey))));
        // Places and categories recur, and are often in the page's filters or its footer too.
        let first = self.records.iter().map(|it| it.extent.span.start).min().unwrap_or(0);
        let last = self.records.iter().map(|it| it.extent.span.end).max().unwrap_or(0);
        let copies = |member: &InSample| {
            let text = self.candidate(member).piece.text(survey);
            Vec::from_iter(memmem::find_iter(survey.text.as_bytes(), text).take(MOST_COPIES))
        };
        let copies: Vec<Vec<usize>> = evenly(members, SEARCHED).map(copies).collect();
        features.add("copies on the page", mean(copies.iter().map(|all| all.len() as f32)));
        features.add(
            "share also outside the list",
            share(&copies, |all| all.iter().any(|at| !(first..last).contains(at))),
        );
    }
}
