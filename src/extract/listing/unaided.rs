//! Reads a page that has no rules: by its stored patterns where they hold, else by discovery.

use super::{
    Hints, Listing,
    discover::{self, Discovery},
    evidence::OfDate,
    fields,
    lesson::Lesson,
    list::{self, Member},
    look::Guidance,
    records::{self, inherited_terms},
    repeats::{Candidate, without_repeats},
    survey::Survey,
    template,
    vocabulary::Senses,
};
use crate::{
    event::Record,
    extract::{
        assemble::{Row, assemble},
        term::{Field, Range, Role},
    },
};

pub(super) struct Unaided {
    pub records: Vec<Record>,
    pub listing: Listing,
    /// The ranges that the records were assembled from.
    pub ranges: Vec<Range>,
}

pub(super) fn read(
    survey: &Survey,
    hints: &Hints,
    lessons: &mut [Lesson],
    looks: &Guidance,
) -> Unaided {
    let learned = hints.template.map(|template| template.series()).unwrap_or_default();
    let found = discover::discover(survey, lessons, &learned);
    let mut lists = list::lists(survey, &found, hints.title, lessons, &looks.examples);
    let outcome = template::apply(hints.template, survey, &mut lists, lessons, &looks.history);
    let mut members: Vec<&Member> = lists.iter().flat_map(|list| &list.members).collect();
    members.sort_by_key(|member| member.index);

    let event = |member: &&Member| Range {
        role: Role::Event,
        nodes: survey.nodes_of(&member.draft.span),
        terms: fields::terms(survey, member, lessons),
    };
    let mut ranges: Vec<Range> = members.iter().map(event).collect();
    ranges.extend(discover::commons(survey, &found, lessons));
    let rows = assemble(survey.hedge, &ranges);
    let dated = records::records(&rows, |row| members[row.range].draft.list, survey, hints);
    let candidates = dated.into_iter().map(|(row, record)| {
        candidate(survey, &found, members[rows[row].range], &rows[row], record)
    });
    let (records, _) = without_repeats(candidates.collect());

    let listing = Listing {
        method: outcome.method,
        learned: outcome.learned,

        confidence: list::confidence(&members),
        terms: rows.iter().flat_map(|row| &row.own).map(|&term| term.clone()).collect(),
        inherited: inherited_terms(&rows),
        extents: members.iter().map(|member| member.draft.span.clone()).collect(),
        passed_over: found.passed_over,
        ..Listing::default()
    };
    Unaided { records, listing, ranges }
}

fn candidate(
    survey: &Survey,
    found: &Discovery,
    member: &Member,
    row: &Row,
    mut record: Record,
) -> Candidate {
    let ordinal =
        member.pieces.iter().find(|piece| piece.is_furniture && fields::is_ordinal(piece.text));
    if let Some(ordinal) = ordinal.filter(|_| member.title().is_none()) {
        record.title = format!("{} {}", record.title, ordinal.text);
    }
    let anchor = &member.draft.anchor;
    let has_own_time = record.starts_at.time().is_some()
        && (row.own.iter().any(|term| term.field == Field::Time)
            || survey.mentions_in(&member.draft.span).iter().any(|mention| mention.has_time()));
    let line = &survey.lines[anchor.line].span;
    let is_paper = line.len() < 300 && survey.senses(anchor.line).has(Senses::DOCUMENT)
        || member.title().is_none()
            && found.outline.subject(survey, anchor.line).has(Senses::DOCUMENT);
    let heads_several = !member.draft.span.contains(&anchor.span.start);
    let is_passing = !heads_several
        && [OfDate::Alone, OfDate::InProse, OfDate::InAside].iter().any(|&e| anchor.case.has(e));
    Candidate {
        record,
        list: member.draft.list,
        has_own_title: member.title().is_some(),
        has_own_time,
        is_echo: is_paper || is_passing,
        score: anchor.score,
    }
}
