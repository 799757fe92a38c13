//! How large a feed may become once it is parsed, which can be fifty times its size in bytes.

use crate::event::Record;

/// About twice what real data has in the largest download.
pub(super) const MOST_PARTS: usize = 2_000_000;
/// A table is read a row at a time, and most of its cells may be empty.
pub(super) const MOST_CELLS: usize = 10_000_000;
const MOST_EVENTS: usize = 200_000;
const MOST_BYTES: usize = 250_000_000;

/// What comes before each value of a JSON text.
pub(super) const JSON_MARKS: &[u8] = b",[{";

/// Counts the marks that part a format's values, before a parser spends memory on each.
pub(super) fn parts(text: &str, marks: &[u8]) -> usize {
    marks.iter().map(|mark| memchr::memchr_iter(*mark, text.as_bytes()).count()).sum()
}

pub(super) fn check(parts: usize, most: usize) -> Result<(), String> {
    if parts > most { Err(too_large(format!("{most} values"))) } else { Ok(()) }
}

/// The memory for one feed's events.
#[derive(Default)]
pub(super) struct Room {
    taken: usize,
}

impl Room {
    /// Makes room for one more event with these texts.
    pub(super) fn take<'a>(
        &mut self,
        texts: impl Iterator<Item = &'a String>,
    ) -> Result<(), String> {
        let bytes: usize = texts.map(|text| text.len() + size_of::<String>()).sum();
        self.taken += bytes.max(MOST_BYTES / MOST_EVENTS);
        match self.taken > MOST_BYTES {
            true => Err(too_large(format!(
                "{MOST_EVENTS} events or {} MB of text",
                MOST_BYTES / 1_000_000
            ))),
            false => Ok(()),
        }
    }

    pub(super) fn take_for(&mut self, record: &Record) -> Result<(), String> {
        let optional = [
            &record.source_id,
            &record.place,
            &record.url,
            &record.description,
            &record.image,
            &record.price,
            &record.address,
            &record.note,
        ];
        let links = record.links.iter().flat_map(|link| [&link.label, &link.url]);
        let texts = optional.into_iter().flatten().chain(links).chain(record.extra.values());
        self.take(texts.chain(&record.tags).chain([&record.title]))
    }
}

fn too_large(limit: String) -> String {
    format!("it has more than {limit}; give the address of a part of it")
}
