//! The records of one layout, with the title and place chosen for each.

use std::collections::BTreeMap;

use super::{
    discover::Draft,
    fields::{self, Choice, Piece},
    lesson::Lesson,
    look::Looks,
    survey::Survey,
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
    pub choice: Choice,
}

impl<'a> Member<'_, 'a> {
    pub fn title(&self) -> Option<&Piece<'a>> {
        self.pieces.get(self.choice.title?)
    }
}

/// The lists of a page, the longest first.
pub(super) fn lists<'d, 'a>(
    survey: &Survey<'a>,
    drafts: &'d [Draft<'a>],
    lessons: &[Lesson],
    looks: &Looks,
) -> Vec<List<'d, 'a>> {
    let mut members: BTreeMap<u64, Vec<Member>> = BTreeMap::new();
    for (index, draft) in drafts.iter().enumerate() {
        let member = Member {
            index,
            draft,
            pieces: fields::pieces(survey, draft),
            choice: Choice::default(),
        };
        members.entry(draft.list).or_default().push(member);
    }
    let mut lists: Vec<List> =
        members.into_iter().map(|(key, members)| List { key, members }).collect();
    for list in &mut lists {
        fields::choose(&mut list.members, lessons, looks);
    }
    lists.sort_by_key(|list| std::cmp::Reverse(list.members.len()));
    lists
}
