//! A year once inferred does not roll forward on a page left stale.

use jiff::{ToSpan, civil::Date, tz::TimeZone};
use rustc_hash::FxHashMap;

use crate::{
    event::Record,
    folding::{are_related, folded},
    when::Moment,
};

/// Gives records that state no year the year under which they are listed already.
///
/// A new programme may repeat a few fixed dates of the last, so this is done only where most of the
/// page is what it was.
pub fn keep_years(records: &mut [Record], known: &[Record], zone: &TimeZone) {
    let yearless = records.iter().filter(|record| record.year_inferred).count();
    if yearless == 0 {
        return;
    }
    let day_of_year = |date: Date| (date.month(), date.day());
    let mut by_day: FxHashMap<_, Vec<&Record>> = FxHashMap::default();
    for record in known {
        by_day.entry(day_of_year(record.starts_at.date())).or_default().push(record);
    }
    let shift_of = |record: &Record| {
        let date = record.starts_at.date();
        let same_day = by_day.get(&day_of_year(date))?;
        let shift = |old: &&Record| old.starts_at.date().year() - date.year();
        let least = |a: i16, b: i16| if a.abs() <= b.abs() { a } else { b };
        let unedited = same_day.iter().filter(|old| old.title == record.title);
        unedited.map(shift).reduce(least).or_else(|| {
            let title = folded(&record.title);
            same_day
                .iter()
                .filter(|old| are_related(&folded(&old.title), &title))
                .map(shift)
                .reduce(least)
        })
    };
    let shifts: Vec<_> =
        records.iter().map(|record| record.year_inferred.then(|| shift_of(record))?).collect();
    if 2 * shifts.iter().flatten().count() <= yearless.min(known.len()) {
        return;
    }
    for (record, years) in records.iter_mut().zip(shifts) {
        let Some(years) = years.filter(|years| *years != 0) else { continue };
        let shifted = |moment: Moment| {
            Moment::local(moment.date().checked_add(years.years()).ok()?, moment.time(), zone)
        };
        if let Some(start) = shifted(record.starts_at) {
            record.starts_at = start;
            record.ends_at = record.ends_at.and_then(shifted);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::{super::samples::records, *};

    fn years(known: &[&str], page: &[&str]) -> Vec<i16> {
        let mut page = records(page);
        page.iter_mut().for_each(|record| record.year_inferred = true);
        keep_years(&mut page, &records(known), &TimeZone::UTC);
        page.iter().map(|record| record.starts_at.date().year()).collect()
    }

    #[test]
    fn a_stale_page_keeps_its_year_through_an_edit_and_an_addition() {
        let page = ["2032-03-01 Bat walk", "2032-04-01 Moth night (full)", "2032-05-01 Bird count"];
        assert_eq!(years(&["03-01 Bat walk", "04-01 Moth night"], &page), [2031, 2031, 2032]);
    }

    #[test]
    fn a_new_programme_may_repeat_a_fixed_date() {
        let known = ["03-01 Bat walk", "04-01 Moth night", "05-01 May fair"];
        let page = ["2032-03-06 Bat walk", "2032-04-03 Moth night", "2032-05-01 May fair"];
        assert_eq!(years(&known, &page), [2032; 3]);
    }
}
