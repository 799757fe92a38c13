//! Which column of one table is which field.

use super::{
    choice::{BestColumn, Inquiry, ranked, with_example},
    evidence::{Evidence, weight},
    start::Start,
    tables::Column,
    taught::Taught,
};
use crate::{
    mapping::{Rank, Slot, names::KeySenses},
    source::Clock,
};

#[derive(Default)]
pub(super) struct Roles<'t> {
    pub title: Option<BestColumn<'t>>,
    pub start: Option<BestColumn<'t>>,
    /// Each with its table, which may be one within this. For a field, the best come first.
    pub columns: Vec<(Slot, usize, &'t Column<'t>)>,
    pub clock: Option<Clock>,
    pub is_start_disputed: bool,
    /// A column that may have the hours which the starts lack, in a form that is not read.
    pub unread_hours: Option<&'t Column<'t>>,
    /// The away team, where the title is the home team.
    pub opponent: Option<&'t Column<'t>>,
    /// The title is the name of something that the event only has, such as its `competition`.
    pub is_title_borrowed: bool,
    /// An example shows the place, so it outranks one with a usual name.
    pub is_place_taught: bool,
    /// How many things suggest that the dates are events': a place, an hour, an end, days to come.
    pub signs: usize,
}

impl<'t> Roles<'t> {
    pub fn of(index: usize, inquiry: Inquiry<'t>) -> Self {
        let table = &inquiry.tables.list[index];
        let evidence = inquiry.evidence(table);
        let taught = Taught::of(table, inquiry.examples, inquiry.context);
        let Start { choice, columns, clock, signs, is_timed, is_disputed } =
            Start::of(index, &evidence, &taught, inquiry);
        let columns = columns.into_iter().map(|column| (Slot::StartsAt, index, column)).collect();
        let mut roles = Self {
            start: choice,
            columns,
            clock,
            signs,
            is_start_disputed: is_disputed,
            ..Self::default()
        };
        roles.choose_title(index, &evidence, &taught, inquiry);
        let start_within = choice.map_or(&[][..], |start| start.within);
        for slot in [Slot::StartTime, Slot::EndTime] {
            let hours = ranked(&evidence, |own| {
                let told = if slot == Slot::StartTime && own.values().times > 0.0 {
                    taught.as_time(own.column)
                } else {
                    0.0
                };
                // Beside a start that has its hour, a vaguer time is that of something else.
                let is_other = slot == Slot::StartTime
                    && is_timed
                    && !(own.usual_rank(slot).is_some() && own.within == start_within);
                with_example(own.as_time(slot).filter(|_| !is_other), told)
            });
            roles.take(slot, index, hours.first());
        }
        let is_mapped =
            [Slot::StartsAt, Slot::StartTime].iter().any(|slot| inquiry.fields.has(*slot));
        if !is_timed && !roles.has(Slot::StartTime) && !is_mapped {
            let unread = evidence.iter().find(|own| own.may_count_time());
            roles.unread_hours = unread.map(|own| own.column);
        }
        let beside_start = |own: &Evidence<'t>| {
            let start = roles.start.and_then(|start| start.column).map_or(&[][..], |own| &own.keys);
            own.as_end().filter(|_| start.starts_with(own.within))
        };
        let ends = ranked(&evidence, beside_start);
        roles.take(Slot::EndsAt, index, ends.first());
        roles.take(Slot::Url, index, ranked(&evidence, Evidence::as_url).first());
        roles.take(Slot::Status, index, ranked(&evidence, Evidence::as_status).first());
        if roles.title.is_some() || roles.start.is_some() {
            roles.choose_places(index, &evidence, &taught, inquiry);
        }
        let has_place = evidence.iter().any(|own| own.usual_rank(Slot::Place).is_some());
        let has = |slot| roles.has(slot);
        let signs = [has(Slot::StartTime), has(Slot::EndsAt), has_place || has(Slot::Place)];
        roles.signs += signs.into_iter().filter(|is_so| *is_so).count();
        roles.columns.retain(|(slot, ..)| !inquiry.fields.has(*slot));
        roles
    }

    pub fn has(&self, slot: Slot) -> bool {
        self.columns.iter().any(|(own, ..)| *own == slot)
    }

    fn take(&mut self, slot: Slot, table: usize, best: Option<&(f32, &Evidence<'t>)>) {
        self.columns.extend(best.map(|(_, best)| (slot, table, best.column)));
    }

    fn choose_title(
        &mut self,
        index: usize,
        evidence: &[Evidence<'t>],
        taught: &Taught<'_>,
        inquiry: Inquiry<'t>,
    ) {
        if inquiry.fields.has(Slot::Title) {
            return self.title = inquiry.mapped(index, &[Slot::Title]);
        }
        let start = self.start.map_or(&[][..], |start| start.within);
        let titles = ranked(evidence, |own| {
            // A title is beside its date, or in an object around it.
            let apart = match start.strip_prefix(own.within) {
                Some([]) => 0.0,
                Some([key, ..])
                    if KeySenses::of(key)
                        .has(KeySenses::DATE | KeySenses::EVENT | KeySenses::FILLER) =>
                {
                    -0.2
                }
                _ if inquiry.is_in_page => return None,
                Some(_) => -0.5,
                // One name for all the rows is that of their calendar or their season.
                None if own.column.cells.len() > 1 && own.column.is_constant() => -2.5,
                None => -1.0,
            };
            with_example(own.as_title().map(|score| score + apart), taught.as_title(own.column))
        });
        self.title = BestColumn::best(&titles, Evidence::title_name);
        let Some(best) = self
            .title
            .filter(|best| best.is_usual() && start.starts_with(best.within))
            .or_else(|| self.name_by_teams(index, evidence))
        else {
            return;
        };
        let apart = best.within.iter().rfind(|key| !start.contains(key));
        let of_title = KeySenses::EVENT
            | KeySenses::BODY
            | KeySenses::TITLE
            | KeySenses::NAME
            | KeySenses::FILLER;
        self.is_title_borrowed = self.opponent.is_none()
            && self.start.is_some_and(|start| start.column.is_some())
            && best.score < weight::TOLD / 2.0 + weight::WORD
            && apart.is_some_and(|key| !KeySenses::of(key).has(of_title));
        let stand_ins = titles.iter().skip(1).filter(|(_, own)| {
            own.usual_rank(Slot::Title).is_some() && own.within == best.within
                || own.has(KeySenses::BODY) && !start.starts_with(best.within)
        });
        let mut chosen: Vec<_> = titles.iter().take(1).chain(stand_ins.take(3)).collect();
        // A `title` comes before a `name`, even if few rows have one.
        if self.title.is_some_and(|title| title.is_usual() && title.score < weight::TOLD) {
            chosen.sort_by_key(|(_, own)| own.usual_rank(Slot::Title).unwrap_or(Rank::MAX));
        }
        chosen.into_iter().for_each(|title| self.take(Slot::Title, index, Some(title)));
    }

    /// A match with no title of its own is named by its teams.
    fn name_by_teams(&mut self, index: usize, evidence: &[Evidence<'t>]) -> Option<BestColumn<'t>> {
        let [home, away] = [KeySenses::HOME, KeySenses::AWAY]
            .map(|side| ranked(evidence, |own| own.as_side(side)));
        let is_named = self.title.is_some_and(|title| {
            title.score >= weight::TOLD || title.by_name >= weight::WORD && title.within.is_empty()
        });
        if let (Some(home), Some((_, away)), false) = (home.first(), away.first(), is_named) {
            self.take(Slot::Title, index, Some(home));
            self.opponent = Some(away.column);
            self.title = Some(BestColumn {
                column: Some(home.1.column),
                ..BestColumn::without_column(weight::USUAL_NAME + 1.0)
            });
        }
        self.title
    }

    /// The venue may be the first of a list within the event.
    fn choose_places(
        &mut self,
        index: usize,
        evidence: &[Evidence<'t>],
        taught: &Taught<'_>,
        inquiry: Inquiry<'t>,
    ) {
        let tables = &inquiry.tables.list;
        let is_open = |child: &&usize| {
            !inquiry.is_in_page
                && !KeySenses::of_head(&tables[**child].keys).has(
                    KeySenses::ASIDE | KeySenses::EVENT | KeySenses::OCCURRENCE | KeySenses::FILLER,
                )
        };
        let within: Vec<_> = tables[index]
            .children
            .iter()
            .filter(is_open)
            .map(|child| (*child, inquiry.evidence(&tables[*child])))
            .collect();
        let groups = || {
            [(index, evidence)]
                .into_iter()
                .chain(within.iter().map(|(child, own)| (*child, &own[..])))
        };
        for (slot, sense) in [(Slot::Place, KeySenses::PLACE), (Slot::Address, KeySenses::ADDRESS)]
        {
            let best = groups().find_map(|(table, evidence)| {
                let told = |own: &Evidence<'t>| {
                    if slot == Slot::Place { taught.as_place(own.column) } else { 0.0 }
                };
                // A dated list under the name of a hall is of what is on there.
                let is_of_places = table != index
                    && KeySenses::of_head(&tables[table].keys).has(sense)
                    && evidence.iter().all(|own| own.as_start(false).is_none());
                let as_name = |own: &Evidence<'t>| {
                    own.as_title().filter(|_| is_of_places && own.usual_rank(Slot::Title).is_some())
                };
                let (score, best) = *ranked(evidence, |own| {
                    with_example(own.as_place(sense).or(as_name(own).map(|_| 1.0)), told(own))
                })
                .first()?;
                Some((score, table, best.column))
            });
            self.columns.extend(best.map(|(_, table, column)| (slot, table, column)));
            self.is_place_taught |= best.is_some_and(|(score, ..)| score > weight::TOLD / 2.0);
        }
    }
}
