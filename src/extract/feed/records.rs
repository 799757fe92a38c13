//! Drafts to records.

use super::{
    dating,
    draft::{Draft, Slot},
    limits::Room,
    text,
};
use crate::{
    event::{Record, Status},
    extract::{
        Context, Reading, Undated,
        listing::{
            take_status,
            vocabulary::{Senses, WORDS},
        },
    },
    when::Occurrence,
};

/// Adds each draft to the reading: as records, as a link to follow for its date, or as a warning.
pub(super) fn add(
    drafts: &[Draft],
    context: Context<'_>,
    reading: &mut Reading,
) -> Result<(), String> {
    let mut room = Room::default();
    let dated = dating::occurrences(drafts, context);
    let doubt = doubtful_order(drafts, &dated).filter(|_| context.options.language.is_none());
    for (draft, occurrences) in drafts.iter().zip(dated) {
        let draft = &*draft.shortened_for(occurrences.len());
        let line = |slot| draft.get(slot).and_then(text::line);
        let (title, marked) = take_status(&line(Slot::Title).unwrap_or_default());
        let written = draft.get(Slot::StartsAt).or(draft.get(Slot::StartTime));
        let position =
            draft.position.as_ref().map(|position| format!("{position}: ")).unwrap_or_default();
        let Some(first) = occurrences.first() else {
            match (written, draft.get(Slot::Url)) {
                _ if title.is_empty() => {}
                (None, Some(url)) => reading.undated.push(Undated { title, url: url.to_owned() }),
                (None, None) => {
                    reading.warnings.push(format!("{position}skipped {title:?}: it has no date"))
                }
                (Some(date), _) => {
                    reading
                        .warnings
                        .push(format!("{position}skipped {title:?}: {date:?} is not a date"));
                }
            }
            continue;
        };
        let price = line(Slot::Price).map(|price| match draft.get(Slot::Currency) {
            Some(currency) if price.parse::<f64>().is_ok() => format!("{price} {currency}"),
            _ => price,
        });
        let record = Record {
            source_id: draft.get(Slot::Id).map(String::from),
            place: draft.get(Slot::Place).and_then(text::address),
            url: draft.get(Slot::Url).map(String::from),
            description: draft.get(Slot::Description).and_then(text::paragraphs),
            image: draft.get(Slot::Image).map(String::from),
            price,
            status: status(draft).unwrap_or(marked),
            tags: draft.tags.iter().filter_map(|tag| text::line(tag)).collect(),
            ..Record::new(title, first.starts_at)
        };
        for occurrence in &occurrences {
            room.take_for(&record)?;
            reading.records.push(Record {
                starts_at: occurrence.starts_at,
                ends_at: occurrence.ends_at,
                year_inferred: occurrence.year_inferred && draft.posted.is_none(),
                ..record.clone()
            });
        }
    }
    // The first warning is given as the cause if no event is left, which this one never is.
    if reading.records.iter().any(|record| !record.title.is_empty()) {
        reading.warnings.splice(..0, doubt);
    }
    reading.zone = reading.zone.take().or_else(|| drafts.iter().find_map(dating::own_zone));
    Ok(())
}

/// A warning, if no date such as 04/25/2031 shows whether 04/05/2031 is in April or in May.
fn doubtful_order(drafts: &[Draft], dated: &[Vec<Occurrence>]) -> Option<String> {
    let numeric = drafts.iter().zip(dated).filter_map(|(draft, occurrences)| {
        [draft.get(Slot::StartsAt), draft.second_start()].into_iter().flatten().find_map(|text| {
            let mut parts = text.split(['/', '-', '.', ' ']).map(|part| part.parse::<u16>().ok());
            parts.clone().nth(2)??;
            Some((parts.next()??, parts.next()??, text, occurrences.first()?.starts_at.date()))
        })
    });
    let is_settled = numeric.clone().any(|(one, other, ..)| one.max(other) > 12);
    let (.., text, day) = numeric.clone().find(|(one, other, ..)| one != other && !is_settled)?;
    Some(format!(
        "{text:?} is read as {day}; to settle the order of day and month, set `language` to one \
         such as \"en-GB\" or \"en-US\""
    ))
}

fn status(draft: &Draft) -> Option<Status> {
    if draft.is_set(Slot::Cancelled) {
        return Some(Status::Cancelled);
    }
    let name = draft.get(Slot::Status)?.rsplit(['/', ':']).next()?;
    let senses = WORDS.senses(name.trim_start_matches("Event"));
    if senses.has(Senses::CANCELLED) {
        return Some(Status::Cancelled);
    }
    // schema.org's rescheduled event has its new date, so it takes place as listed.
    (senses.has(Senses::POSTPONED) && name != "EventRescheduled").then_some(Status::Postponed)
}
