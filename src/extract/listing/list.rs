//! The records of one layout, with the title and place chosen for each.

use std::collections::BTreeMap;

use super::{
    discover::{Discovery, Draft},
    empty_days,
    fields::{self, Candidate, Choice, Piece},
    lesson::Lesson,
    look::Looks,
    survey::{Survey, link_around},
    vocabulary::{Senses, WORDS},
};

pub(super) struct List<'d, 'a> {
    pub key: u64,
    pub members: Vec<Member<'d, 'a>>,
}

pub(super) struct Member<'d, 'a> {
    /// Its position among all the page's drafts.
    pub index: usize,
    pub draft: &'d Draft<'a>,
    pub pieces: Vec<Piece<'a>>,
    pub candidates: Vec<Candidate>,
    pub choice: Choice,
    /// How far its title's score is above that of the next best piece.
    pub title_lead: f32,
}

impl<'a> Member<'_, 'a> {
    pub fn title(&self) -> Option<&Piece<'a>> {
        self.pieces.get(self.choice.title?)
    }
}

/// From 0 to 1: how plainly the records' dates are events, and their titles are titles.
pub(super) fn confidence(members: &[&Member]) -> f32 {
    /// A record whose title is a toss-up, or is a heading's, is believed this much at most.
    const UNTITLED: f32 = 0.7;
    let belief = |member: &&Member| {
        let date = 1.0 / (1.0 + (-member.draft.anchor.case.score() / 2.0).exp());
        date * (1.0 - (1.0 - UNTITLED) * (-member.title_lead).exp())
    };
    members.iter().map(belief).sum::<f32>() / members.len().max(1) as f32
}

/// The lists of a page, the longest first.
pub(super) fn lists<'d, 'a>(
    survey: &Survey<'a>,
    found: &'d Discovery<'a>,
    page_title: Option<&str>,
    lessons: &[Lesson],
    looks: &Looks,
) -> Vec<List<'d, 'a>> {
    let is_of_talks = introduces_talks(survey, found, page_title);
    let mut members: BTreeMap<u64, Vec<Member>> = BTreeMap::new();
    for (index, draft) in found.drafts.iter().enumerate() {
        let pieces = fields::pieces(survey, draft);
        let is_talk = is_of_talks || is_talk(survey, found, draft, &pieces);
        let member = Member {
            index,
            draft,
            candidates: fields::candidates(&pieces, draft.anchor.line, is_talk),
            pieces,
            choice: Choice::default(),
            title_lead: 0.0,
        };
        members.entry(draft.list).or_default().push(member);
    }
    let mut lists: Vec<List> =
        members.into_iter().map(|(key, members)| List { key, members }).collect();
    for list in &mut lists {
        fields::choose(&mut list.members, lessons, looks);
    }
    empty_days::drop(survey, &mut lists);
    lists.sort_by_key(|list| std::cmp::Reverse(list.members.len()));
    lists
}

/// Whether the page's title, or what it says just above its first record, speaks of talks.
fn introduces_talks(survey: &Survey, found: &Discovery, page_title: Option<&str>) -> bool {
    const INTRODUCTION_LINES: usize = 4;
    let first = found.drafts.first().map_or(0, |draft| survey.line_at(draft.span.start));
    let introduction = first.saturating_sub(INTRODUCTION_LINES)..first;
    let mut prose = introduction.filter(|&line| link_around(survey.lines[line].node).is_none());
    WORDS.senses(page_title.unwrap_or_default()).has(Senses::TALKS)
        || prose.any(|line| survey.senses(line).has(Senses::TALKS))
}

/// Whether a record is under a heading for talks, or has a label such as "Abstract".
fn is_talk(survey: &Survey, found: &Discovery, draft: &Draft, pieces: &[Piece]) -> bool {
    let mut headings = found.outline.above(survey, draft.anchor.line);
    let label = |piece: &Piece| if piece.is_furniture { piece.words } else { piece.label };
    headings.any(|line| survey.senses(line).has(Senses::TALKS))
        || pieces.iter().any(|piece| label(piece).has(Senses::TALKS))
}
