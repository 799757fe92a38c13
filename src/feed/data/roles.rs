//! Which column of one table is which field.

use super::{
    choice::{Choice, Inquiry, ranked, with_example},
    evidence::{Evidence, weight},
    tables::Column,
    taught::Taught,
};
use crate::mapping::{Slot, names::Senses};

#[derive(Default)]
pub(super) struct Roles<'t> {
    pub title: Option<Choice<'t>>,
    pub start: Option<Choice<'t>>,
    /// Each with its table, which may be one within this. For a field, the best come first.
    pub columns: Vec<(Slot, usize, &'t Column<'t>)>,
    /// The start is in UTC by its name, and its values do not say so.
    pub is_utc: bool,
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
        let mut roles = Self::default();
        roles.choose_start(index, &evidence, &taught, inquiry);
        roles.choose_title(index, &evidence, &taught, inquiry);
        for slot in [Slot::StartTime, Slot::EndTime] {
            let hours = ranked(&evidence, |own| {
                let told = if slot == Slot::StartTime && own.values().times > 0.0 {
                    taught.as_time(own.column)
                } else {
                    0.0
                };
                with_example(own.as_time(slot), told)
            });
            roles.take(slot, index, hours.first());
        }
        let beside_start = |own: &Evidence<'t>| {
            let start = roles.start.and_then(|start| start.column).map_or(&[][..], |own| &own.keys);
            own.as_end().filter(|_| start.starts_with(own.within))
        };
        let ends = ranked(&evidence, beside_start);
        roles.take(Slot::EndsAt, index, ends.first());
        roles.take(Slot::Url, index, ranked(&evidence, Evidence::as_url).first());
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

    fn choose_start(
        &mut self,
        index: usize,
        evidence: &[Evidence<'t>],
        taught: &Taught<'_>,
        inquiry: Inquiry<'t>,
    ) {
        if inquiry.fields.has(Slot::StartsAt) || inquiry.fields.has(Slot::Day) {
            return self.start = inquiry.mapped(index, &[Slot::StartsAt, Slot::Day]);
        }
        // WordPress gives every post a `date` and a `date_gmt`.
        let is_post = evidence.iter().any(|own| own.column.keys == ["date_gmt"]);
        let has_hours = !ranked(evidence, |own| own.as_time(Slot::StartTime)).is_empty();
        let title = evidence.iter().find(|own| {
            own.usual_rank(Slot::Title).is_some() && own.as_title() > Some(weight::WORD)
        });
        let is_inner = |own: &Evidence<'t>| title.is_some_and(|title| own.is_inner_to(title));
        let score = |own: &Evidence<'t>| {
            let score =
                own.as_start(has_hours).filter(|_| !(is_post && own.column.keys == ["date"]))?;
            Some(if is_inner(own) { score + weight::INNER } else { score })
        };
        let best_named =
            ranked(evidence, |own| score(own).filter(|_| !is_inner(own)).map(|_| own.start_name()))
                .first()
                .map(|(_, own)| *own);
        let starts = ranked(evidence, |own| {
            // An hour is worth having only on the right day.
            let is_astray = || best_named.is_some_and(|named| own.column.contradicts(named.column));
            let score =
                score(own).map(|score| score - if is_astray() { weight::TIMED } else { 0.0 });
            let is_wanted = !inquiry.examples.is_empty() && own.values().dates > 0.0;
            let told = if is_wanted { taught.as_start(own.column) } else { 0.0 };
            with_example(score, told)
        });
        self.start = Choice::best(&starts, Evidence::start_name);
        let Some((_, best)) = starts.first() else {
            let has = |slot| {
                evidence.iter().find(|own| own.usual_rank(slot).is_some() && own.within.is_empty())
            };
            let is_in_parts =
                has(Slot::Month).and(has(Slot::Day)).is_some_and(|day| day.values().numbers > 0.0);
            let in_parts = is_in_parts.then(|| Choice::without_column(weight::VAGUE_WORD));
            let is_timed = inquiry.fields.has(Slot::StartTime) && !inquiry.is_in_page && index == 0;
            return self.start = in_parts
                .or_else(|| is_timed.then(|| inquiry.mapped(index, &[Slot::StartTime]))?);
        };
        // Rows that lack the best may have another, as an all-day event has a date and no time.
        let stand_ins = starts.iter().skip(1).filter(|(_, own)| {
            own.start_name() >= weight::WORD && !own.has(Senses::UTC) && !is_inner(own)
        });
        for start in starts.iter().take(1).chain(stand_ins.take(3)) {
            self.take(Slot::StartsAt, index, Some(start));
        }
        let values = best.values();
        self.is_utc = best.has(Senses::UTC) && values.with_offset == 0.0;
        let is_on_the_hour = values.timed > 0.5 && values.stamps == 0.0;
        self.signs += usize::from(!inquiry.is_in_page && values.ahead > 0.0)
            + usize::from(!inquiry.is_in_page && is_on_the_hour);
        // An upload has a title and a date too.
        let is_file = evidence.iter().any(|own| own.within == best.within && own.has(Senses::FILE));
        self.start = self.start.filter(|start| {
            !is_file
                || start.by_name >= weight::WORD
                || start.score > weight::TOLD / 2.0 + weight::WORD
        });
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
                    if Senses::of(key).has(Senses::DATE | Senses::EVENT | Senses::FILLER) =>
                {
                    -0.2
                }
                _ if inquiry.is_in_page => return None,
                Some(_) => -0.5,
                None => -1.0,
            };
            with_example(own.as_title().map(|score| score + apart), taught.as_title(own.column))
        });
        self.title = Choice::best(&titles, Evidence::title_name);
        let is_beside =
            |own: &Evidence<'_>| self.title.is_some_and(|title| title.within == own.within);
        let stand_ins = titles
            .iter()
            .skip(1)
            .filter(|(_, own)| own.usual_rank(Slot::Title).is_some() && is_beside(own));
        let mut chosen: Vec<_> = titles.iter().take(1).chain(stand_ins.take(3)).collect();
        // A `title` comes before a `name`, even if few rows have one.
        if self.title.is_some_and(|title| title.is_usual() && title.score < weight::TOLD) {
            chosen.sort_by_key(|(_, own)| own.usual_rank(Slot::Title));
        }
        chosen.into_iter().for_each(|title| self.take(Slot::Title, index, Some(title)));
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
                && !Senses::of_head(&tables[**child].keys)
                    .has(Senses::ASIDE | Senses::EVENT | Senses::OCCURRENCE | Senses::FILLER)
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
        for (slot, sense) in [(Slot::Place, Senses::PLACE), (Slot::Address, Senses::ADDRESS)] {
            let best = groups().find_map(|(table, evidence)| {
                let told = |own: &Evidence<'t>| {
                    if slot == Slot::Place { taught.as_place(own.column) } else { 0.0 }
                };
                let is_of_places =
                    table != index && Senses::of_head(&tables[table].keys).has(sense);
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
