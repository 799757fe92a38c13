//! Which column of a table has the start, and on which clock.

use jiff::tz::{Offset, TimeZone};

use super::{
    choice::{BestColumn, Inquiry, Ranked, ranked, with_example},
    evidence::{Evidence, weight},
    tables::Column,
    taught::Taught,
};
use crate::{
    feed::times::Written,
    mapping::{Slot, names::KeySenses},
    source::Clock,
};

#[derive(Default)]
pub(super) struct Start<'t> {
    pub choice: Option<BestColumn<'t>>,
    /// The best, and then those for the rows that lack it, as an all-day event lacks a time.
    pub columns: Vec<&'t Column<'t>>,
    /// Where its times mean another clock than they are written on.
    pub clock: Option<Clock>,
    /// How many things suggest that its dates are events': days to come, and round hours.
    pub signs: usize,
    /// Every start has its hour.
    pub is_timed: bool,
    /// Its dates are all past, while another column that is called a start has days to come.
    pub is_disputed: bool,
}

impl<'t> Start<'t> {
    pub fn of(
        table: usize,
        evidence: &[Evidence<'t>],
        taught: &Taught<'_>,
        inquiry: Inquiry<'t>,
    ) -> Self {
        if inquiry.fields.has(Slot::StartsAt) || inquiry.fields.has(Slot::Day) {
            let choice = inquiry.mapped(table, &[Slot::StartsAt, Slot::Day]);
            return Self { choice, ..Self::default() };
        }
        let title = evidence.iter().find(|own| {
            own.usual_rank(Slot::Title).is_some() && own.as_title() > Some(weight::WORD)
        });
        let is_inner = |own: &Evidence<'t>| title.is_some_and(|title| own.is_inner_to(title));
        let starts = candidates(evidence, is_inner, taught, inquiry);
        let Some(&(_, best)) = starts.first() else {
            return Self::without_a_column_of_dates(table, evidence, inquiry);
        };
        let stand_ins = starts.iter().skip(1).map(|(_, own)| *own).filter(|own| {
            own.start_name() >= weight::WORD && !own.has(KeySenses::UTC) && !is_inner(own)
        });
        let chosen = all_dates(best, &starts).into_iter().chain([best]).chain(stand_ins.take(3));
        // An upload has a title and a date too.
        let is_file =
            evidence.iter().any(|own| own.within == best.within && own.has(KeySenses::FILE));
        let is_beyond_doubt = |start: &BestColumn<'t>| {
            start.by_name >= weight::WORD || start.score > weight::TOLD / 2.0 + weight::WORD
        };
        let values = best.values();
        // A post may be published on the hour too.
        let is_post = values.ahead == 0.0 && evidence.iter().any(|own| own.has(KeySenses::WRITER));
        let signs = [values.ahead > 0.0, values.timed > 0.5 && values.stamps == 0.0 && !is_post];
        Self {
            choice: BestColumn::best(&starts, Evidence::start_name)
                .filter(|start| !is_file || is_beyond_doubt(start)),
            columns: chosen.map(|own| own.column).collect(),
            is_timed: values.timed > 0.99,
            is_disputed: values.ahead == 0.0
                && inquiry.examples.is_empty()
                && starts.iter().any(|(_, own)| {
                    own.start_name() >= weight::WORD
                        && own.values().ahead > 0.0
                        && own.column.contradicts(best.column)
                }),
            clock: clock(best, &starts, inquiry.context.now.time_zone()),
            signs: signs.into_iter().filter(|is_so| *is_so && !inquiry.is_in_page).count(),
        }
    }

    /// The date may be given in parts, by a mapped time, or within the title.
    fn without_a_column_of_dates(
        table: usize,
        evidence: &[Evidence<'t>],
        inquiry: Inquiry<'t>,
    ) -> Self {
        let part = |slot| {
            evidence.iter().find(|own| own.usual_rank(slot).is_some() && own.within.is_empty())
        };
        let mut start = Self::default();
        if part(Slot::Month).and(part(Slot::Day)).is_some_and(|day| day.values().numbers > 0.0) {
            start.choice = Some(BestColumn::without_column(weight::VAGUE_WORD));
        } else if inquiry.is_in_page {
            return start;
        } else if inquiry.fields.has(Slot::StartTime) && table == 0 {
            start.choice = inquiry.mapped(table, &[Slot::StartTime]);
        } else if let own = &inquiry.tables.list[table]
            && own.children.is_empty()
            && own.rows.len() > 1
        {
            start.choice = BestColumn::best(&ranked(evidence, Evidence::as_dated_title), |_| 0.0);
            start.columns.extend(start.choice.and_then(|choice| choice.column));
        }
        start
    }
}

fn candidates<'e, 't>(
    evidence: &'e [Evidence<'t>],
    is_inner: impl Fn(&Evidence<'t>) -> bool,
    taught: &Taught<'_>,
    inquiry: Inquiry<'t>,
) -> Ranked<'e, 't> {
    // WordPress gives every post a `date` and a `date_gmt`.
    let is_post = evidence.iter().any(|own| own.column.keys == ["date_gmt"]);
    let has_hours = !ranked(evidence, |own| own.as_time(Slot::StartTime)).is_empty();
    let alone = |own: &Evidence<'t>| {
        own.as_start(has_hours).filter(|_| !(is_post && own.column.keys == ["date"]))
    };
    let by_name =
        ranked(evidence, |own| alone(own).filter(|_| !is_inner(own)).map(|_| own.start_name()));
    let varies = by_name.iter().any(|(name, own)| {
        *name >= weight::VAGUE_WORD && own.values().stamps == 0.0 && !own.column.is_constant()
    });
    ranked(evidence, |own| {
        let score = alone(own).map(|score| {
            // An hour is worth having only on the right day.
            let is_astray =
                by_name.first().is_some_and(|(_, named)| own.column.contradicts(named.column));
            let is_constant = varies
                && own.column.cells.len() > 2
                && own.column.is_constant()
                && by_name.iter().any(|(_, other)| own.column.contradicts(other.column));
            let faults = [
                (is_inner(own), weight::INNER),
                (is_astray, -weight::TIMED),
                (is_constant, weight::CONSTANT),
            ];
            score + faults.iter().filter(|(is_so, _)| *is_so).map(|(_, cost)| cost).sum::<f32>()
        });
        let is_wanted = !inquiry.examples.is_empty() && own.values().dates > 0.0;
        with_example(score, if is_wanted { taught.as_start(own.column) } else { 0.0 })
    })
}

/// A list of all an event's dates, where the best column is only its first. A list of two may be
/// a start and an end.
fn all_dates<'e, 't>(best: &Evidence<'t>, starts: &Ranked<'e, 't>) -> Option<&'e Evidence<'t>> {
    starts.iter().skip(1).map(|(_, own)| *own).find(|own| {
        own.within == best.within
            && own.start_name() >= weight::VAGUE_WORD
            && own.values().timed >= best.values().timed
            && own.column.most_in_a_row() > 2
    })
}

/// The clock that a column's name shows, or the same starts written again in another column.
fn clock(best: &Evidence<'_>, starts: &Ranked<'_, '_>, site: &TimeZone) -> Option<Clock> {
    if best.has(KeySenses::UTC) {
        return (best.values().with_offset == 0.0).then_some(Clock::Utc);
    }
    starts.iter().skip(1).find_map(|(_, twin)| {
        let mut shown = best.column.dates_beside(twin.column).map(|(own, other)| {
            let (wall, offset) = match other? {
                // Another time with a `Z` may be the doors, an hour before.
                Written::Exact(_, Offset::UTC) if !twin.has(KeySenses::UTC) => return None,
                Written::Exact(wall, offset) => (wall, offset),
                Written::Local(wall) if twin.has(KeySenses::UTC) => (wall, Offset::UTC),
                _ => return None,
            };
            let instant = offset.to_timestamp(wall).ok()?;
            let (local, utc) = (site.to_datetime(instant), Offset::UTC.to_datetime(instant));
            match own? {
                _ if local == utc => None,
                Written::Exact(written, Offset::UTC) if written == local => Some(Clock::Local),
                Written::Local(written) if written == utc && wall == local => Some(Clock::Utc),
                _ => None,
            }
        });
        let first = shown.next()??;
        shown.all(|own| own == Some(first)).then_some(first)
    })
}
