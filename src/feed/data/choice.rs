//! Ranking the columns of a table for one field.

use serde_json::Value;
use url::Url;

use super::{
    evidence::{Evidence, has_usual_name, weight},
    tables::{Column, DataTable, Tables},
};
use crate::{
    feed::{examples::KnownEvent, object},
    mapping::{FieldMapping, Slot},
    source::Context,
};

/// Two columns that score within this of each other are as good as each other.
const TIE: f32 = 0.25;
/// The score of a column that nothing but an example speaks for, before the example counts.
const UNLIKELY: f32 = -1.0;
const DEEPEST_WRAPPER: usize = 6;

/// The tables, and what the site says about them.
#[derive(Clone, Copy)]
pub(super) struct Inquiry<'t> {
    pub tables: &'t Tables<'t>,
    pub fields: &'t FieldMapping,
    pub examples: &'t [KnownEvent],
    pub url: &'t Url,
    pub context: Context<'t>,
    /// A page's data is mostly about other things, so there only the usual names count.
    pub is_in_page: bool,
}

/// The best column for the title or the start.
#[derive(Clone, Copy)]
pub(super) struct BestColumn<'t> {
    /// None where the site's mapping finds it, or a date is given in parts.
    pub column: Option<&'t Column<'t>>,
    pub score: f32,
    /// The part of the score that its name gave.
    pub by_name: f32,
    /// How far the next best is behind.
    pub lead: f32,
    /// The keys that lead to the object that it belongs to.
    pub within: &'t [&'t str],
}

pub(super) type Ranked<'e, 't> = Vec<(f32, &'e Evidence<'t>)>;

impl<'t> BestColumn<'t> {
    pub(super) fn without_column(score: f32) -> Self {
        Self { column: None, score, by_name: score, lead: score, within: &[] }
    }

    pub(super) fn best(ranked: &Ranked<'_, 't>, by_name: fn(&Evidence<'t>) -> f32) -> Option<Self> {
        let (score, best) = ranked.first()?;
        let rival = ranked.iter().find(|(_, other)| !other.column.repeats(best.column));
        Some(Self {
            column: Some(best.column),
            score: *score,
            by_name: by_name(best),
            lead: score - rival.map_or(0.0, |(score, _)| *score),
            within: best.within,
        })
    }

    pub fn is_usual(&self) -> bool {
        self.by_name > weight::WORD + weight::OF_EVENT
    }

    pub fn is_constant(&self) -> bool {
        self.column.is_some_and(|column| column.cells.len() > 1 && column.is_constant())
    }

    pub fn has_rival(&self) -> bool {
        self.lead < TIE && !self.is_usual()
    }
}

impl<'t> Inquiry<'t> {
    pub(super) fn evidence(&self, table: &'t DataTable<'t>) -> Vec<Evidence<'t>> {
        let wanted =
            table.columns.iter().filter(|column| !self.is_in_page || has_usual_name(column));
        wanted.map(|column| Evidence::of(column, table, self.context)).collect()
    }

    /// The object of a row that the site's mapping is relative to. Where the events are searched
    /// for, it may lie within wrappers, as under `node` or `data.show`.
    pub(super) fn mapped_object(&self, row: &'t Value) -> &'t Value {
        let wanted = [Slot::Title, Slot::StartsAt].into_iter().find(|slot| self.fields.has(*slot));
        wanted
            .filter(|_| !self.tables.is_listed)
            .and_then(|slot| self.object_with(slot, row, 0))
            .unwrap_or(row)
    }

    fn object_with(&self, slot: Slot, value: &'t Value, depth: usize) -> Option<&'t Value> {
        let members = value.as_object().filter(|_| depth < DEEPEST_WRAPPER)?;
        match object::draft(value, self.fields, self.url).is_mapped(slot) {
            true => Some(value),
            false => members.values().find_map(|member| self.object_with(slot, member, depth + 1)),
        }
    }

    /// The choice that the site's mapping makes, if it finds anything in the table's first rows.
    pub(super) fn mapped(&self, table: usize, slots: &[Slot]) -> Option<BestColumn<'t>> {
        let rows = self.tables.list[table].rows.iter().take(20);
        let mut drafts =
            rows.map(|row| object::draft(self.mapped_object(row.value), self.fields, self.url));
        let is_found = drafts.any(|draft| slots.iter().any(|slot| draft.is_mapped(*slot)));
        is_found.then(|| BestColumn::without_column(weight::TOLD))
    }
}

pub(super) fn with_example(score: Option<f32>, told: f32) -> Option<f32> {
    if told > 0.0 { Some(score.unwrap_or(UNLIKELY).max(UNLIKELY) + told) } else { score }
}

/// The columns with anything to be said for them, the best first.
pub(super) fn ranked<'e, 't>(
    evidence: &'e [Evidence<'t>],
    score: impl Fn(&Evidence<'t>) -> Option<f32>,
) -> Ranked<'e, 't> {
    let scored =
        evidence.iter().filter_map(|own| Some((score(own).filter(|score| *score > 0.0)?, own)));
    let mut ranked: Vec<_> = scored.collect();
    ranked.sort_by(|one, other| other.0.total_cmp(&one.0));
    ranked
}
