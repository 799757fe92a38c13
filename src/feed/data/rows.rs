//! The rows of the chosen tables, as drafts.

use serde_json::Value;

use super::{
    choice::{BestColumn, Inquiry},
    layout::DataLayout,
};
use crate::{
    feed::{
        draft::{Draft, Drafts},
        object,
    },
    mapping::{Slot, VAGUE, member, names::KeySenses, one_or_many},
    source::Clock,
};

impl<'t> DataLayout<'t> {
    pub fn add_drafts(&self, table: usize, drafts: &mut Drafts) -> Result<(), String> {
        let mut way: Vec<_> =
            std::iter::successors(Some(table), |at| self.table(*at).parent).collect();
        way.reverse();
        self.add_within(&way, 0, &Draft::default(), drafts)
    }

    /// Adds the events that `way` leads to from one row, whose draft is `outer`.
    fn add_within(
        &self,
        way: &[usize],
        parent: usize,
        outer: &Draft,
        drafts: &mut Drafts,
    ) -> Result<(), String> {
        let Some((&table, onward)) = way.split_first() else { return Ok(()) };
        let rows = self.table(table).rows_of(parent);
        let outer = outer.shortened_for(rows.len());
        for row in rows {
            let Some(draft) = self.draft(table, row, &outer) else { continue };
            let before = drafts.list.len();
            self.add_within(onward, row, &draft, drafts)?;
            let is_wanted = match onward.last() {
                None => self.is_entry(table, &draft),
                // An event has its own date too, if its list is empty or only of further ones.
                Some(&dates) => {
                    let mut keys = self.table(dates).keys.iter();
                    let are_further = keys.any(|key| KeySenses::of(key).has(KeySenses::FURTHER));
                    (drafts.list.len() == before || are_further)
                        && draft.has_start()
                        && self.is_event(table)
                        && self.levels[table].roles.title.is_some()
                }
            };
            if is_wanted {
                drafts.push(draft)?;
            }
        }
        Ok(())
    }

    /// A list may mix events with other things. Where it does not, a row with no date is reported.
    fn is_entry(&self, table: usize, draft: &Draft) -> bool {
        let level = &self.levels[table];
        let dated =
            level.roles.start.and_then(|start| start.column).map(|column| column.cells.len());
        let is_uniform = dated.is_none_or(|dated| 2 * dated >= self.table(table).rows.len());
        let is_titled =
            level.title.is_none_or(|(own, _)| own == table) && draft.get(Slot::Title).is_some();
        draft.has_start() || draft.get(Slot::Replaces).is_some() || is_uniform && is_titled
    }

    /// What a row says by the usual names and the site's mapping.
    fn own_draft(&self, table: usize, row: &'t Value) -> Draft {
        let (level, Inquiry { fields, url, .. }) = (&self.levels[table], self.inquiry);
        let mapped = self.inquiry.mapped_object(row);
        let around = |choice: Option<BestColumn<'t>>| {
            let step = |value: &'t Value, key: &&str| one_or_many(&value[*key]).first();
            choice.filter(|own| own.column.is_some())?.within.iter().try_fold(row, step)
        };
        let (of_title, of_start) = (around(level.roles.title), around(level.roles.start));
        // What surrounds a lone event is its page's or its calendar's.
        let mut objects = vec![of_title.or(of_start).unwrap_or(mapped)];
        objects.extend(level.is_repeated.then_some(row).into_iter().chain(of_start));
        objects.dedup_by(|one, other| std::ptr::eq(*one, *other));
        let mut draft = Draft::default();
        objects.into_iter().for_each(|object| object::gather(object, fields, &mut draft));
        object::fill(fields, &mut draft, mapped, url);
        draft
    }

    fn draft(&self, table: usize, row: usize, outer: &Draft) -> Option<Draft> {
        let (level, value) = (&self.levels[table], self.table(table).rows.get(row)?.value);
        let (fields, roles) = (self.inquiry.fields, &level.roles);
        let mut draft = self.own_draft(table, value);

        // Evidence has weighed the usual names for these against the other columns.
        let is_in_parts = roles.start.is_some_and(|start| start.column.is_none());
        let weighed = [Slot::Title, Slot::StartsAt, Slot::StartTime].into_iter();
        let weighed = weighed
            .chain((!is_in_parts).then_some(Slot::Day))
            .chain([Slot::EndTime, Slot::Status].into_iter().filter(|slot| roles.has(*slot)))
            .chain(roles.is_place_taught.then_some(Slot::Place));
        weighed.filter(|slot| !fields.has(*slot)).for_each(|slot| draft.clear(slot));
        let has_title = level.title.is_some_and(|(own, _)| own == table);
        for (slot, own, column) in &roles.columns {
            if draft.get(*slot).is_none() && (has_title || *slot != Slot::Title) {
                let row =
                    if *own == table { Some(row) } else { self.table(*own).rows_of(row).next() };
                draft.offer_all(*slot, 1, &row.map(|row| column.in_row(row)).unwrap_or_default());
            }
        }
        if let (Some(home), Some(away)) = (draft.get(Slot::Title), roles.opponent)
            && let Some(away) = away.in_row(row).first()
        {
            draft.set(Slot::Title, &format!("{home} vs {away}"));
        }
        // A zone in the date's own object, as Outlook and PHP write it, is meant even if it is UTC.
        let keys = roles.start.and_then(|start| start.column?.keys.split_last());
        let date = keys.filter(|(_, outer)| {
            outer
                .last()
                .is_some_and(|key| KeySenses::of(key).has(KeySenses::START | KeySenses::DATE))
        });
        let date = date.map(|(_, outer)| outer.iter().fold(value, |value, key| &value[*key]));
        let zone = date.and_then(|date| member(date, "timezone").or(date.get("tz"))?.as_str());
        draft.offer(Slot::Timezone, VAGUE, zone.unwrap_or_default());
        let clock = roles.clock.or((zone == Some("UTC")).then_some(Clock::Utc));
        if let (Some(clock), None) = (clock, self.inquiry.context.options.clock) {
            clock.correct(&mut draft);
        }

        let parent = self.table(table).parent;
        let is_of_event = !has_title || parent.is_some_and(|parent| self.is_event(parent));
        let is_in_group = parent.is_some_and(|parent| self.levels[parent].is_repeated);
        let has_start = level.start.is_some_and(|(own, _)| own == table);
        draft.inherit(outer, |slot| match slot {
            Slot::Timezone => true,
            Slot::Month => is_in_group || !has_start,
            Slot::Year | Slot::Day => !has_start,
            Slot::Repeats => false,
            _ if Slot::TIMES.contains(&slot) => {
                !has_start && (is_of_event || slot == Slot::StartsAt)
            }
            _ => {
                is_of_event && level.title.is_some()
                    || is_in_group && (slot == Slot::Place || slot.is_of_venue())
            }
        });
        Some(draft)
    }
}
