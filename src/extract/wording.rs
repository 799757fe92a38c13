//! The shortcut for a page on which only some words have changed: the known records take the new
//! words, and the page is not parsed.
//!
//! Any change to the markup or to a date takes the full path, as do words that discovery might
//! read differently.

use jiff::tz::TimeZone;
use rustc_hash::{FxHashMap, FxHashSet};
use serde::{Deserialize, Serialize};

use super::{
    Options, Reading,
    html::FEW,
    listing::{TextRole, keeps_apart, reads_alike},
    paging::is_step,
    reconcile::are_alike,
};
use crate::{
    event::Record,
    folding::folded,
    page::{Form, Shown},
};

/// More changes than this are a new programme, which must be vetted.
const MOST_CHANGES: usize = 3;

/// No text of a blank holds it, and JSON need not escape it.
const SEPARATOR: char = '\u{7f}';

/// A page as a form whose blanks are the texts that may be reworded.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Wording {
    form: Form,
    /// A hash of what besides its bytes decided how the page read.
    context: u64,
    language: Option<String>,
    /// Each once, with a [`SEPARATOR`] after it.
    texts: String,
    /// For each text. One with no role may not change after all.
    roles: Vec<Option<TextRole>>,
    /// Which text fills each blank.
    blanks: Vec<usize>,
}

/// The texts of a [`Wording`] that have changed since the page was read in full.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Rewordings(Vec<(usize, String)>);

impl Rewordings {
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }
}

/// A text that has a role, while a page's blanks are being found.
struct Loose {
    role: TextRole,
    /// How many more times the hedge has it than the source. If any, it is split or joined.
    unplaced: isize,
    place: Option<usize>,
}

impl Wording {
    pub fn of(shown: &Shown, context: u64, reading: &Reading, options: &Options) -> Option<Self> {
        if options.is_taught() || options.filters() || reading.records.is_empty() {
            return None;
        }
        let mut loose = loose_texts(reading)?;
        let (mut texts, mut roles, mut blanks) = (String::new(), Vec::new(), Vec::new());
        let form = Form::of(shown, reading.charset?, |text| {
            let Some(Loose { unplaced, place, .. }) = loose.get_mut(text) else { return false };
            *unplaced -= 1;
            blanks.push(*place.get_or_insert_with(|| {
                texts.push_str(text);
                texts.push(SEPARATOR);
                roles.push(None);
                roles.len() - 1
            }));
            true
        })?;
        for text in loose.values().filter(|text| text.unplaced == 0) {
            roles[text.place?] = Some(text.role);
        }
        let language = options.language.clone().or_else(|| reading.language.clone());
        Some(Self { form, context, language, texts, roles, blanks })
    }

    /// The known records as a page now words them. They already have the earlier rewordings.
    pub fn reworded(
        &self,
        shown: &Shown,
        context: u64,
        (known, earlier): (&[Record], &Rewordings),
        zone: &TimeZone,
    ) -> Option<(Vec<Record>, Rewordings)> {
        let mut texts: Vec<&str> = self.texts.split(SEPARATOR).collect();
        let usual = |blank: usize| texts.get(*self.blanks.get(blank)?).copied();
        let filled = self.form.filled(shown, usual).filter(|_| context == self.context)?;
        let mut now: Vec<Option<&str>> = vec![None; texts.len()];
        for (&place, text) in self.blanks.iter().zip(&filled) {
            // Records are told apart by their words here, so like words must change alike.
            if now.get_mut(place)?.get_or_insert(text) != text {
                return None;
            }
        }
        let differing = |texts: &[&str]| -> Vec<(usize, &str)> {
            let now = now.iter().enumerate().filter_map(|(place, new)| Some((place, (*new)?)));
            now.filter(|&(place, new)| texts[place] != new).collect()
        };
        let rewordings = Some(differing(&texts)).filter(|all| all.len() <= MOST_CHANGES)?;
        for (place, text) in &earlier.0 {
            *texts.get_mut(*place)? = text;
        }
        let mut records = known.to_vec();
        for (place, new) in differing(&texts) {
            let role = (*self.roles.get(place)?).filter(|_| !texts.contains(&new))?;
            self.reword(&mut records, (texts[place], new), role, zone)?;
            texts[place] = new;
        }
        let rewordings = rewordings.into_iter().map(|(place, new)| (place, new.to_owned()));
        Some((records, Rewordings(rewordings.collect())))
    }

    fn reword(
        &self,
        records: &mut [Record],
        (old, new): (&str, &str),
        role: TextRole,
        zone: &TimeZone,
    ) -> Option<()> {
        let is_new = records.iter().all(|record| record.title != new);
        let is_alike = reads_alike(old, new, role, self.language.as_deref(), zone);
        if !is_new || !is_alike || is_step(old) || is_step(new) {
            return None;
        }
        match role {
            TextRole::Title => retitle(records, old, new)?,
            TextRole::Description => {
                let descriptions = records.iter_mut().filter_map(|it| it.description.as_mut());
                descriptions.filter(|text| *text == old).for_each(|text| new.clone_into(text));
            }
            TextRole::Unused | TextRole::Outside => {}
        }
        Some(())
    }
}

/// The texts that the listing gives a role, less those that the rest of the reading depends on.
fn loose_texts(reading: &Reading) -> Option<FxHashMap<&str, Loose>> {
    let titles: FxHashSet<&str> = reading.records.iter().map(|it| it.title.as_str()).collect();
    let roles = &reading.listing.as_ref()?.roles;
    let mut loose = FxHashMap::with_capacity_and_hasher(roles.len(), Default::default());
    for &(node, role) in roles {
        let text = reading.hedge.node(node).text();
        // schema.org markup makes fields of texts in ways that the listing does not show.
        let is_loose = match role {
            TextRole::Title => titles.contains(text),
            // Beside so few records, any list of links may turn out to be the listing.
            TextRole::Outside => !reading.has_markup && reading.records.len() > FEW,
            TextRole::Unused | TextRole::Description => !reading.has_markup,
        };
        if is_loose {
            loose.entry(text).or_insert(Loose { role, unplaced: 0, place: None }).unplaced += 1;
        }
    }
    // An entry with no date is among the texts outside the records.
    if !reading.undated.is_empty() {
        loose.retain(|_, text| text.role != TextRole::Outside);
        reading.undated.iter().for_each(|entry| _ = loose.remove(entry.title.as_str()));
    }
    (reading.undated.is_empty() || reading.records.len() > FEW).then_some(loose)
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
