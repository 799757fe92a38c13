//! The shortcut for a page on which only some words of its records have changed: the known
//! records take the new words, and the page is not parsed.
//!
//! Any change to the markup, to a date or to a text outside the records takes the full path, as
//! do words that discovery might read differently.

use std::ops::Range;

use jiff::tz::TimeZone;
use rustc_hash::{FxHashMap, FxHashSet};
use serde::{Deserialize, Serialize};

use super::{
    Options, Reading,
    listing::{Listing, keeps_apart, reads_alike, take_status},
    reconcile::are_alike,
    term::Field,
};
use crate::{
    event::Record,
    folding::folded,
    page::{Form, Shown},
};

const LONGEST_TEXT: usize = 300;
/// More changes than this are a new programme, which must be vetted.
const MOST_CHANGES: usize = 3;

/// A page as a form whose blanks are the texts of its records.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Wording {
    form: Form,
    /// A hash of what besides its bytes decided how the page read.
    context: u64,
    language: Option<String>,
    texts: Vec<(String, Role)>,
    /// Which text fills each blank.
    blanks: Vec<usize>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
enum Role {
    /// It is in no record's field.
    #[serde(rename = "u")]
    Unused,
    /// It is a whole title wherever it is used, and every such title comes from it.
    #[serde(rename = "t")]
    Title,
    /// The same, of descriptions.
    #[serde(rename = "d")]
    Description,
    /// Changing it could change more than itself.
    #[serde(rename = "f")]
    Firm,
}

impl Wording {
    pub fn of(shown: &Shown, context: u64, reading: &Reading, options: &Options) -> Option<Self> {
        let is_plain = !options.is_taught() && !options.filters() && reading.undated.is_empty();
        let listing =
            reading.listing.as_ref().filter(|_| is_plain && !reading.records.is_empty())?;
        let mut roles = roles(reading, listing);
        let nodes = reading.hedge.nodes().filter(|node| node.is_text());
        let mut unplaced: FxHashMap<&str, isize> = roles.keys().map(|&text| (text, 0)).collect();
        for node in nodes {
            unplaced.entry(node.text()).and_modify(|count| *count += 1);
        }
        let (form, filled) = Form::of(shown, reading.charset?, |text| {
            let (&text, _) = roles.get_key_value(text).filter(|(_, role)| **role != Role::Firm)?;
            Some(text)
        })?;
        // A text that the source has more or less often than the hedge is split or joined somewhere.
        filled.iter().for_each(|text| _ = unplaced.entry(text).and_modify(|count| *count -= 1));
        for (text, _) in unplaced.iter().filter(|(_, count)| **count != 0) {
            roles.insert(text, Role::Firm);
        }
        let (mut texts, mut places) = (Vec::new(), FxHashMap::default());
        let blanks = filled.iter().map(|&text| {
            *places.entry(text).or_insert_with(|| {
                texts.push((text.to_owned(), roles.get(text).copied().unwrap_or(Role::Firm)));
                texts.len() - 1
            })
        });
        let blanks = blanks.collect();
        let language = options.language.clone().or_else(|| reading.language.clone());
        Some(Self { form, context, language, texts, blanks })
    }

    /// The known records as a page now words them, and that page's wording.
    pub fn reworded(
        mut self,
        shown: &Shown,
        context: u64,
        known: &[Record],
        zone: &TimeZone,
    ) -> Option<(Vec<Record>, Self)> {
        let filled = self.form.filled(shown).filter(|_| context == self.context)?;
        let mut now: Vec<Option<&str>> = vec![None; self.texts.len()];
        for (&place, text) in self.blanks.iter().zip(&filled) {
            // Records are told apart by their words here, so like words must change alike.
            if now.get_mut(place)?.get_or_insert(text) != text {
                return None;
            }
        }
        let changed = (0..now.len()).filter_map(|place| Some((place, now[place]?)));
        let changed: Vec<_> = changed.filter(|&(place, new)| self.texts[place].0 != new).collect();
        let mut records = (changed.len() <= MOST_CHANGES).then(|| known.to_vec())?;
        for (place, new) in changed {
            let (old, role) = &self.texts[place];
            let is_new = self.texts.iter().all(|(text, _)| text != new)
                && known.iter().all(|record| record.title != new);
            if *role == Role::Firm
                || !is_new
                || !reads_alike(old, new, *role == Role::Title, self.language.as_deref(), zone)
            {
                return None;
            }
            match role {
                Role::Title => retitle(&mut records, old, new)?,
                Role::Description => {
                    let descriptions = records.iter_mut().filter_map(|it| it.description.as_mut());
                    descriptions.filter(|text| *text == old).for_each(|text| new.clone_into(text));
                }
                Role::Unused | Role::Firm => {}
            }
            self.texts[place].0 = new.to_owned();
        }
        Some((records, self))
    }
}

/// Fails where the new title might be another event, or a repeat of one.
fn retitle(records: &mut [Record], old: &str, new: &str) -> Option<()> {
    let days: FxHashSet<_> =
        records.iter().filter(|it| it.title == old).map(|it| it.starts_at.date()).collect();
    let mut others =
        records.iter().filter(|it| it.title != old && days.contains(&it.starts_at.date()));
    let is_edit = are_alike(&folded(old), &folded(new))
        && others.all(|other| keeps_apart(old, new, &other.title));
    records.iter_mut().filter(|it| it.title == old).for_each(|it| it.title = new.to_owned());
    is_edit.then_some(())
}

/// The part that each text within a record, or inherited by one, plays in the result.
fn roles<'a>(reading: &'a Reading, listing: &'a Listing) -> FxHashMap<&'a str, Role> {
    let hedge = &reading.hedge;
    let texts_in = |span: &Range<usize>| {
        let (first, end) = (hedge.node_at(span.start).map_or(0, |node| node.id()), span.end);
        let nodes = (first..hedge.len()).map(|id| hedge.node(id));
        nodes.take_while(move |node| node.span().start < end).filter(|node| node.is_text())
    };
    let mut roles: FxHashMap<&str, Role> = FxHashMap::default();
    for node in listing.settled.iter().flat_map(texts_in) {
        roles.insert(node.text(), Role::Unused);
    }
    let mut marked = Vec::new();
    let mut firm: Vec<&str> = listing.linking_titles.iter().map(String::as_str).collect();
    let own = listing.terms.iter().map(|term| {
        let next = listing.settled.partition_point(|record| record.end <= term.span.start);
        (term, listing.settled.get(next).is_some_and(|record| record.contains(&term.span.start)))
    });
    let terms = own.chain(listing.inherited.iter().map(|(term, _)| (term, true)));
    for (term, is_settled) in
        terms.filter(|(term, _)| !matches!(term.field, Field::Url | Field::Image))
    {
        let node = hedge.node(term.node);
        if term.field == Field::Title {
            marked.extend(Some(take_status(&term.text).0).filter(|title| *title != term.text));
        }
        let is_whole = is_settled && node.span() == term.span && node.text() == term.text;
        let role = match term.field {
            Field::Title if is_whole => Role::Title,
            Field::Description if is_whole => Role::Description,
            _ => Role::Firm,
        };
        if role == Role::Firm {
            firm.extend(texts_in(&term.span).map(|node| node.text()).chain([term.text.as_str()]));
        } else if roles
            .insert(node.text(), role)
            .is_some_and(|old| old != role && old != Role::Unused)
        {
            firm.push(node.text());
        }
    }
    // Markers, numbers and schema.org make fields of texts in ways that the terms do not show.
    let has_markup = !reading.notes.is_empty();
    let titles: FxHashSet<&str> = reading.records.iter().map(|it| it.title.as_str()).collect();
    for (text, role) in &mut roles {
        let is_traced = if *role == Role::Title { titles.contains(text) } else { !has_markup };
        if !is_traced || text.len() > LONGEST_TEXT {
            *role = Role::Firm;
        }
    }
    for text in firm.into_iter().chain(marked.iter().map(String::as_str)) {
        if let Some(role) = roles.get_mut(text) {
            *role = Role::Firm;
        }
    }
    roles
}
