//! Which column of one table is which field.

use url::Url;

use super::{
    evidence::{Evidence, weight},
    tables::{Column, Table, Tables},
    taught::Taught,
};
use crate::extract::{
    Context,
    feed::{
        Fields,
        draft::Slot,
        examples::Known,
        names::{Meaning, Senses},
        object,
    },
};

/// Two columns that score within this of each other are as good as each other.
const TIE: f32 = 0.25;
/// What a column has to make up if it is wanted only because an example is in it.
const UNLIKELY: f32 = -3.0;

/// All that columns are chosen by.
#[derive(Clone, Copy)]
pub(super) struct Inquiry<'t> {
    pub tables: &'t Tables<'t>,
    pub fields: &'t Fields,
    pub examples: &'t [Known],
    pub url: &'t Url,
    pub context: Context<'t>,
    /// A page's data is mostly about other things, so there only the usual names count.
    pub is_in_page: bool,
}

/// The best column for the title or the start.
#[derive(Clone, Copy)]
pub(super) struct Choice<'t> {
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

type Ranked<'e, 't> = Vec<(f32, &'e Evidence<'t>)>;

impl<'t> Choice<'t> {
    fn without_column(score: f32) -> Self {
        Self { column: None, score, by_name: score, lead: score, within: &[] }
    }

    fn best(ranked: &Ranked<'_, 't>, by_name: fn(&Evidence<'t>) -> f32) -> Option<Self> {
        let (score, best) = ranked.first()?;
        // The same value in another spelling is no rival.
        let beginning = |column: &'t Column<'t>| column.cells[0].1.chars().take(10);
        let rival =
            ranked.iter().find(|(_, other)| beginning(other.column).ne(beginning(best.column)));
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

    pub fn has_rival(&self) -> bool {
        self.lead < TIE && !self.is_usual()
    }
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
        roles.take(Slot::EndsAt, index, ranked(&evidence, Evidence::as_end).first());
        roles.take(Slot::Url, index, ranked(&evidence, Evidence::as_url).first());
        if roles.title.is_some() || roles.start.is_some() {
            roles.choose_places(index, &evidence, &taught, inquiry);
        }
        let has_place = evidence.iter().any(|own| own.usual_rank(Slot::Place).is_some());
        let has = |slot| roles.columns.iter().any(|(own, ..)| *own == slot);
        let signs = [has(Slot::StartTime), has(Slot::EndsAt), has_place || has(Slot::Place)];
        roles.signs += signs.into_iter().filter(|is_so| *is_so).count();
        roles.columns.retain(|(slot, ..)| !inquiry.fields.has(*slot));
        roles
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
        let starts = ranked(evidence, |own| {
            let is_wanted = !inquiry.examples.is_empty() && own.values().dates > 0.0;
            let told = if is_wanted { taught.as_start(own.column) } else { 0.0 };
            with_example(own.as_start().filter(|_| !(is_post && own.column.keys == ["date"])), told)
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
        let stand_ins = starts
            .iter()
            .skip(1)
            .filter(|(_, own)| own.start_name() >= weight::WORD && !own.has(Senses::UTC));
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
        let chosen: Vec<_> = titles.iter().take(1).chain(stand_ins.take(3)).collect();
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
                let (score, best) =
                    *ranked(evidence, |own| with_example(own.as_place(sense), told(own)))
                        .first()?;
                Some((score, table, best.column))
            });
            self.columns.extend(best.map(|(_, table, column)| (slot, table, column)));
            self.is_place_taught |= best.is_some_and(|(score, ..)| score > weight::TOLD / 2.0);
        }
    }
}

impl<'t> Inquiry<'t> {
    fn evidence(&self, table: &'t Table<'t>) -> Vec<Evidence<'t>> {
        let all = table.columns.iter().map(|column| Evidence::of(column, table, self.context));
        all.filter(|own| {
            !self.is_in_page || matches!(own.usual, Some(Meaning::Field(..) | Meaning::Posted))
        })
        .collect()
    }

    /// The choice that the site's mapping makes, if it finds anything in the table's first rows.
    fn mapped(&self, table: usize, slots: &[Slot]) -> Option<Choice<'t>> {
        let rows = self.tables.list[table].rows.iter().take(20);
        let mut drafts = rows.map(|row| object::draft(row.value, self.fields, self.url));
        let is_found = drafts.any(|draft| slots.iter().any(|slot| draft.is_mapped(*slot)));
        is_found.then(|| Choice::without_column(weight::TOLD))
    }
}

fn with_example(score: Option<f32>, told: f32) -> Option<f32> {
    if told > 0.0 { Some(score.unwrap_or(UNLIKELY) + told) } else { score }
}

/// The columns with anything to be said for them, the best first.
fn ranked<'e, 't>(
    evidence: &'e [Evidence<'t>],
    score: impl Fn(&Evidence<'t>) -> Option<f32>,
) -> Ranked<'e, 't> {
    let scored =
        evidence.iter().filter_map(|own| Some((score(own).filter(|score| *score > 0.0)?, own)));
    let mut ranked: Vec<_> = scored.collect();
    ranked.sort_by(|one, other| other.0.total_cmp(&one.0));
    ranked
}
