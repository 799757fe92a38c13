//! Parts the lines of a calendar's day into its entries, by where their times stand.

use crate::{
    document::text::{TextLine, has_words},
    when::Dialect,
};

#[derive(Default)]
pub(super) struct DayEntry {
    pub time: Option<TextLine>,
    pub lines: Vec<TextLine>,
    /// Its time came after its words, so the next line begins another.
    is_closed: bool,
}

pub(super) fn of(lines: &[TextLine], dialect: &Dialect) -> Vec<DayEntry> {
    let mut entries = Vec::<DayEntry>::new();
    for line in lines.iter().filter(|line| !line.is_blank()) {
        let text = line.text();
        let time = dialect.find(&text).into_iter().find(|it| it.has_time() && !it.has_day());
        let open = entries.last_mut().filter(|entry| !entry.is_closed);
        let Some(span) = time.map(|time| time.span) else {
            match open.filter(|entry| entry.time.is_some() || text.starts_with(['(', '（'])) {
                Some(entry) => entry.lines.push(line.clone()),
                None => entries.push(DayEntry { lines: vec![line.clone()], ..DayEntry::default() }),
            }
            continue;
        };
        let (before, after) = (line.words(..span.start), line.words(span.end..));
        let (time, is_closed) = (Some(line.part(span)), !before.is_blank());
        // One word before a time is the end of a title that was wrapped: "Choir / Rehearsal 7pm".
        let goes_on = !has_words(&after.text()) && !before.text().contains(' ');
        match open.filter(|entry| goes_on && entry.time.is_none()) {
            Some(entry) => {
                entry
                    .lines
                    .last_mut()
                    .into_iter()
                    .for_each(|last| last.continue_with(before.clone()));
                (entry.time, entry.is_closed) = (time, true);
            }
            None => entries.push(DayEntry { time, lines: vec![before, after], is_closed }),
        }
    }
    entries
        .retain(|entry| entry.time.is_some() || entry.lines.iter().any(|it| has_words(&it.text())));
    entries
}
