//! Whether 04/05/2031 is in April or in May.

use jiff::tz::TimeZone;

use crate::{
    feed::draft::Draft,
    mapping::Slot,
    when::{Dialect, Occurrence},
};

/// The first two numbers of a start such as 04/05/2031, and its text.
fn in_digits(draft: &Draft) -> Option<(u16, u16, &str)> {
    [draft.get(Slot::StartsAt), draft.second_start()].into_iter().flatten().find_map(|text| {
        let mut parts = text.split(['/', '-', '.', ' ']).map(|part| part.parse::<u16>().ok());
        parts.clone().nth(2)??;
        Some((parts.next()??, parts.next()??, text))
    })
}

/// A language with the order that the feed shows, if it also gives each date's month by itself.
pub(in crate::feed) fn shown_by_months(drafts: &[Draft]) -> Option<&'static str> {
    drafts.iter().take(50).find_map(|draft| {
        let (one, other, _) =
            in_digits(draft).filter(|(one, other, _)| one != other && *one <= 31)?;
        let name = draft.get(Slot::Month)?;
        let month = name.parse::<u16>().ok().or_else(|| {
            let date = format!("15 {name} 2001");
            let found = Dialect::of_page(&date, None, &TimeZone::UTC).find(&date);
            found.first()?.days().next()?.0?.try_into().ok()
        })?;
        [(one, "en-US"), (other, "en-GB")]
            .into_iter()
            .find(|(own, _)| *own == month)
            .map(|(_, tag)| tag)
    })
}

/// A warning, if no date such as 04/25/2031 shows the order.
pub(in crate::feed) fn doubt(drafts: &[Draft], dated: &[Vec<Occurrence>]) -> Option<String> {
    let numeric = drafts.iter().zip(dated).filter_map(|(draft, occurrences)| {
        Some((in_digits(draft)?, occurrences.first()?.starts_at.date()))
    });
    let is_settled = numeric.clone().any(|((one, other, _), _)| one.max(other) > 12);
    let ((.., text), day) =
        numeric.clone().find(|((one, other, _), _)| one != other && !is_settled)?;
    Some(format!(
        "{text:?} is read as {day}; to settle the order of day and month, set `language` to one \
         such as \"en-GB\" or \"en-US\""
    ))
}
