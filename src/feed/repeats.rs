//! Drafts that repeat by a rule. They are written out as a calendar, which has the reader for that.

use std::fmt::Write;

use jiff::tz::TimeZone;
use rustc_hash::FxHashSet;

use super::{dating, draft::Draft, icalendar, times::Written};
use crate::{
    mapping::Slot,
    source::{Context, Reading},
    when::{Moment, Occurrence},
};

pub(super) const WEEKDAYS: [&str; 7] = ["MO", "TU", "WE", "TH", "FR", "SA", "SU"];

/// Puts all the occurrences of each repeating draft in place of its first, less the changed ones.
pub(super) fn expand(
    drafts: &[Draft],
    dated: &mut [Vec<Occurrence>],
    context: Context<'_>,
    reading: &mut Reading,
) -> Result<(), String> {
    let site = context.now.time_zone();
    let repeating = || (0..drafts.len()).filter(|at| drafts[*at].get(Slot::Repeats).is_some());
    // Some feeds list each occurrence, and give the rule with every one.
    let mut seen = FxHashSet::default();
    let mut unmapped =
        repeating().map(|at| &drafts[at]).filter(|own| !own.is_mapped(Slot::Repeats));
    if !unmapped.all(|draft| seen.insert((draft.get(Slot::Title), draft.get(Slot::Repeats)))) {
        return Ok(());
    }
    let mut firsts = vec![None; drafts.len()];
    let mut events = String::new();
    for at in repeating() {
        if let [first] = dated[at][..]
            && let Some(event) = as_vevent(at, &drafts[at], first, site)
        {
            events += &event;
            firsts[at] = dated[at].pop();
        }
    }
    if events.is_empty() {
        return Ok(());
    }
    let calendar = format!("BEGIN:VCALENDAR\n{events}END:VCALENDAR\n");
    let mut series = icalendar::read(&calendar, None, context)?;
    let changed: FxHashSet<_> = drafts
        .iter()
        .filter_map(|draft| {
            let was = Written::parse(draft.get(Slot::Replaces)?)?;
            Some((
                draft.get(Slot::Series)?,
                was.moment(&dating::own_zone(draft).unwrap_or_else(|| site.clone()), site)?,
            ))
        })
        .collect();
    for record in &series.records {
        let number =
            record.source_id.as_deref().and_then(|id| id.split('/').next()?.parse::<usize>().ok());
        if let Some((at, first)) = number.and_then(|at| Some((at, (*firsts.get(at)?)?)))
            && drafts[at].get(Slot::Id).is_none_or(|id| !changed.contains(&(id, record.starts_at)))
        {
            dated[at].push(Occurrence {
                starts_at: record.starts_at,
                ends_at: record.ends_at,
                ..first
            });
        }
    }
    reading.warnings.append(&mut series.warnings);
    reading.reread_at = reading.reread_at.or(series.reread_at);
    Ok(())
}

/// None if its text holds no rule or further date.
fn as_vevent(uid: usize, draft: &Draft, first: Occurrence, site: &TimeZone) -> Option<String> {
    let lines = draft.get(Slot::Repeats)?.split(['\r', '\n']).filter_map(|line| {
        let name = line.split([':', ';', '=']).next()?.trim();
        match name {
            "RRULE" | "EXRULE" | "RDATE" | "EXDATE" => Some(format!("{}\n", line.trim())),
            _ if line == icalendar::RULE_ALONE => Some(format!("{line}\n")),
            "FREQ" => Some(format!("RRULE:{}\n", line.trim())),
            _ => None,
        }
    });
    let rules = Some(lines.collect::<String>()).filter(|rules| !rules.is_empty())?;
    // It repeats on its own clock, which may not be the site's.
    let zone = dating::own_zone(draft).filter(|zone| zone.iana_name().is_some());
    let stamp = |moment: Moment| match (moment.instant(), &zone) {
        (None, _) => format!(";VALUE=DATE:{}", moment.date().strftime("%Y%m%d")),
        (Some(instant), zone) => {
            let name =
                zone.as_ref().and_then(TimeZone::iana_name).map(|name| format!(";TZID={name}"));
            let local = zone.as_ref().unwrap_or(site).to_datetime(instant);
            format!("{}:{}", name.unwrap_or_default(), local.strftime("%Y%m%dT%H%M%S"))
        }
    };
    let title = draft.get(Slot::Title).unwrap_or_default().replace(['\r', '\n', '\\'], " ");
    let mut event =
        format!("BEGIN:VEVENT\nUID:{uid}\nSUMMARY:{title}\nDTSTART{}\n", stamp(first.starts_at));
    match first.ends_at {
        Some(Moment::Day(last)) => {
            writeln!(event, "DTEND{}", stamp(Moment::Day(last.tomorrow().ok()?))).ok()?
        }
        Some(end) => writeln!(event, "DTEND{}", stamp(end)).ok()?,
        None => {}
    }
    Some(event + &rules + "END:VEVENT\n")
}
